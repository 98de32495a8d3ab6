"""Progress and warnings for `build` and `serve`."""

import contextlib
import sys
from collections.abc import Iterator

from kmgen.cli.output import hint, warn
from kmgen.core.terminal import supports_color
from kmgen.site.compose import SHALLOW, Site
from kmgen.site.progress import Progress

_MIN_ITEMS_TO_LOG = 200


@contextlib.contextmanager
def show_progress() -> Iterator[Progress]:
    """Show a progress bar on a terminal. Otherwise, log each step of a long build."""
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


def print_problems(site: Site, previous: Site | None = None) -> None:
    """Print the problems that the `previous` build did not already have."""
    reported = (
        {(each.path, each.rule, each.subject) for each in previous.problems} if previous else set()
    )
    for each in site.problems:
        if (each.path, each.rule, each.subject) not in reported:
            warn(f"{each.path}:{each.line}: [{each.rule}] {each.message}")
    if site.shallow and not previous:
        warn(SHALLOW)
