"""The helper processes that hold the compilers."""

from __future__ import annotations

import threading

from ptxprobe.process import fork
from ptxprobe.process.helper import Helper
from ptxprobe.values.outcome import Outcome

# Enough for a matrix of the usual size to keep every libnvvm warm.
MOST_LIBRARIES = 6

# LLVM is not built to run for ever, so now and then it starts afresh.
llvm = Helper(max_calls=5000)
llvm_with_options = llvm if fork.AVAILABLE else Helper(max_calls=1)
checks = Helper()

_by_library: dict[str, Helper] = {}
_lock = threading.Lock()


def for_library(library: str) -> Helper:
    """A process can hold only one libnvvm. The helper that has waited longest makes room."""
    with _lock:
        helper = _by_library.pop(library, None) or Helper(max_calls=None if fork.AVAILABLE else 1)
        _by_library[library] = helper
        if len(_by_library) > MOST_LIBRARIES:
            _by_library.pop(next(iter(_by_library))).stop()
        return helper


def call(helper: Helper, function: str, *arguments: object, timeout: float) -> Outcome:
    """Call a function of this package that returns an Outcome, and add what native code printed."""
    reply = helper.call(f"{__package__}.{function}", *arguments, timeout=timeout)
    result: Outcome | None = reply.value
    if result is None:
        return reply.outcome
    return result._replace(
        stdout=reply.outcome.stdout + result.stdout, stderr=reply.outcome.stderr + result.stderr
    )


def call_once(function: str, *arguments: object, timeout: float) -> Outcome:
    """The same, in a helper that serves nothing else."""
    return call(Helper(max_calls=1), function, *arguments, timeout=timeout)
