"""Keep all cores busy with Python work, in processes that leave nothing running."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from ptxprobe.errors import BrokenTool
from ptxprobe.process.child import kill_descendants

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_LARGEST_BATCH = 8
_MOST_ON_WINDOWS = 61
_PR_SET_CHILD_SUBREAPER = 36

# Forking spares each worker the imports, and what they share the pickling.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")

_shared: Any = None


def in_workers(
    work: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item] | Mapping[Item, float],
    jobs: int,
) -> Generator[Result, None, None]:
    """Yield `work(shared, item)` for each item, as they finish. Each worker gets `shared` once.

    A mapping gives each item's expected cost, and the dearest start first.
    """
    jobs = min(jobs, len(items), _MOST_ON_WINDOWS if os.name == "nt" else jobs)
    if not jobs:
        return
    _adopt_orphans()
    with ProcessPoolExecutor(jobs, _CONTEXT, _start, (shared,)) as pool:
        try:
            batches = [pool.submit(_do, work, batch) for batch in _batches(items, jobs)]
            for finished in as_completed(batches):
                yield from finished.result()
        except BrokenProcessPool:
            kill_descendants()
            raise BrokenTool("a worker was killed, perhaps for memory; try fewer --jobs") from None
        except BaseException:
            kill_descendants()
            raise


def semaphore(places: int) -> AbstractContextManager[object]:
    """A semaphore that the workers can share."""
    made: AbstractContextManager[object] = _CONTEXT.BoundedSemaphore(places)
    return made


def _adopt_orphans() -> None:
    """Keep what a killed worker had started among our descendants, where it can be found."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _batches(items: Sequence[Item] | Mapping[Item, float], jobs: int) -> Iterator[list[Item]]:
    """Group the items: many at once while much is left, to save messages, and singly at the end."""
    costs = list(items.items()) if isinstance(items, Mapping) else [(item, 1.0) for item in items]
    left, batch, cost = sum(each for _, each in costs), [], 0.0
    for item, its_cost in sorted(costs, key=lambda pair: -pair[1]):
        batch.append(item)
        left, cost = left - its_cost, cost + its_cost
        if len(batch) == _LARGEST_BATCH or cost + its_cost > left / (8 * jobs):
            yield batch
            batch, cost = [], 0.0
    yield from [batch] if batch else ()


def _start(shared: object) -> None:
    global _shared
    _shared = shared
    # These reach the parent too, which ends the run. Programs would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    if sys.platform != "win32" and callable(signal.getsignal(signal.SIGHUP)):
        signal.signal(signal.SIGHUP, lambda *_: None)
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave(*_: object) -> None:
    kill_descendants()
    os._exit(1)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _leave()


def _do(work: Callable[[Any, Item], Result], batch: Sequence[Item]) -> list[Result]:
    return [work(_shared, item) for item in batch]
