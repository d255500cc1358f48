"""Keep all cores busy with work that mostly waits for programs."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from ptxprobe.process.child import kill_children

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough queued work to ride out one slow item, without holding a future for every input.
_QUEUED_PER_THREAD = 256


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Generator[Result, None, None]:
    """`map`, on threads. An interrupt kills the programs that they are waiting for."""
    threads = jobs or core_count()
    queued: deque[Future[Result]] = deque()

    def take() -> Result:
        result = queued[0].result()
        queued.popleft()
        return result

    with ThreadPoolExecutor(threads) as pool:
        try:
            for item in items:
                queued.append(pool.submit(work, item))
                if len(queued) > threads * _QUEUED_PER_THREAD:
                    yield take()
            while queued:
                yield take()
        except BaseException as error:
            running = {future for future in queued if not future.cancel()}
            # After a plain error, other threads of the caller's may have programs of their own.
            while running and not isinstance(error, Exception):
                kill_children()
                running = wait(running, timeout=0.05).not_done
            raise
