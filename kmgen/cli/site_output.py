"""What `build` and `serve` tell the user on the way."""

import contextlib
import sys
from collections.abc import Iterator

from kmgen.cli.output import hint, warn
from kmgen.core.terminal import is_fancy
from kmgen.site.compose import SHALLOW, Site
from kmgen.site.progress import Progress

_WORTH_TELLING = 200


@contextlib.contextmanager
def progress_shown() -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line for each step of a long build."""
    if not is_fancy(sys.stderr):
        told = set()

        def tell(step: str, done: int, total: int) -> None:
            if total >= _WORTH_TELLING and step not in told:
                told.add(step)
                hint(f"{step} ({total:,})")

        yield tell
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task("Reading notes", total=None)
        yield lambda step, done, total: bars.update(
            task, description=step, completed=done, total=total
        )


def warn_of_problems(site: Site, known: Site | None = None) -> None:
    """Those that the `known` site had are not repeated."""
    told = {(each.path, each.rule, each.subject) for each in known.problems} if known else set()
    for each in site.problems:
        if (each.path, each.rule, each.subject) not in told:
            warn(f"{each.path}:{each.line}: [{each.rule}] {each.message}")
    if site.shallow and not known:
        warn(SHALLOW)
