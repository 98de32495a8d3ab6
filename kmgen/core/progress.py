"""Progress reporting for long commands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the number of items done and the total."""


def silent(step: str, done: int, total: int) -> None:
    """Ignore progress."""
