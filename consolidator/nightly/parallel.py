"""Works on several items at once, and hands the results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_AHEAD = 4  # items a worker, so that one slow item does not leave the others idle
_WAKING_SECONDS = 0.2


def in_order(
    items: Iterable[Item], work: Callable[[Item], Iterable[Result]], workers: int
) -> Iterator[tuple[Item, Iterable[Result]]]:
    """An item's error is raised when its results are iterated. One worker means no thread and no looking ahead."""
    if workers == 1:
        yield from ((item, work(item)) for item in items)
        return
    # Unlike an executor, this pool does not wait for its threads, so a signal ends the run at once.
    with ThreadPool(workers) as pool:
        started: deque[tuple[Item, Iterable[Result]]] = deque()
        for item in items:
            started.append((item, _awaited(pool.apply_async(lambda each: list(work(each)), (item,)))))
            if len(started) >= workers * _AHEAD:
                yield started.popleft()
        yield from started


def _awaited(pending: "AsyncResult[list[Result]]") -> Iterator[Result]:
    while not pending.ready():  # a signal that another thread receives does not end an endless wait
        pending.wait(_WAKING_SECONDS)
    yield from pending.get()
