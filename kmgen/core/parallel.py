"""Spread pure, CPU-bound work over the machine's cores.

It forks directly, because importing `multiprocessing` costs a commit a tenth of its time, and a
pool's workers can outlive a killed hook and keep git waiting.
"""

import contextlib
import marshal
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
V = TypeVar("V")

_MIN_ITEMS_PER_PROCESS = 20
_MAX_PROCESSES = 8


def map_on_all_cores(
    function: Callable[[T], V],
    items: Sequence[T],
    report: Callable[[int, int], None] = lambda done, total: None,
) -> list[V]:
    """Return `function` of each item, in order. It must return plain values, and change nothing."""
    count = _process_count(len(items))
    results: list[V] = []
    with contextlib.ExitStack() as stack:
        shares = [items[index::count] for index in range(1, count)]
        collectors = [stack.enter_context(_forked(function, share)) for share in shares]
        for item in items[::count]:
            results.append(function(item))
            report(min(len(results) * count, len(items)), len(items))
        parts = [results, *(collect() for collect in collectors)]
    return [parts[index % count][index // count] for index in range(len(items))]


def _process_count(items: int) -> int:
    # Windows can't fork, and a fork copies the locks that other threads hold.
    if not hasattr(os, "fork") or threading.active_count() > 1:
        return 1
    return max(1, min(os.cpu_count() or 1, _MAX_PROCESSES, items // _MIN_ITEMS_PER_PROCESS))


@contextlib.contextmanager
def _forked(function: Callable[[T], V], items: Sequence[T]) -> Iterator[Callable[[], list[V]]]:
    """Start the work in a child process, and yield a function that waits for its results."""
    reader, writer = os.pipe()
    child = None
    with contextlib.suppress(OSError):  # At the limit of processes, `collect` does the work.
        child = os.fork()
    if child == 0:
        try:
            os.close(reader)
            with open(writer, "wb") as pipe:
                pipe.write(marshal.dumps([function(item) for item in items]))
        finally:
            os._exit(0)
    os.close(writer)

    def collect() -> list[V]:
        try:
            return list(marshal.loads(answer.read()))
        except EOFError:
            return [function(item) for item in items]  # Raises here what stopped the child.

    try:
        with open(reader, "rb") as answer:
            yield collect
    finally:
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
