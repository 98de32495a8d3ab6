"""Progress of long commands, on stderr."""

import contextlib
import sys
from collections.abc import Iterator

from kmgen.cli.output import hint
from kmgen.core.progress import Progress
from kmgen.core.terminal import supports_color

_MIN_ITEMS_TO_LOG = 200


@contextlib.contextmanager
def show_progress() -> Iterator[Progress]:
    """Show a progress bar on a terminal. Otherwise, log each step of a long run."""
    if not supports_color(sys.stderr):
        reported = set()

        def log_step(step: str, done: int, total: int) -> None:
            if total >= _MIN_ITEMS_TO_LOG and step not in reported:
                reported.add(step)
                hint(f"{step} ({total:,})")

        yield log_step
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task("Reading notes", total=None)
        yield lambda step, done, total: bars.update(
            task, description=step, completed=done, total=total
        )
