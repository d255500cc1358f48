"""A warm Python process for libraries that abort or keep state: compilers and the CUDA driver.

Requests and replies are pickles on the helper's own stdin and stdout, which no other process
holds. What native code prints is captured for each call.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from typing import IO, Any, NamedTuple

from ptxprobe import storage
from ptxprobe.process.child import Child, anonymous_file
from ptxprobe.process.run import DIAGNOSTICS_LIMIT
from ptxprobe.values.outcome import Outcome

_running: set[Helper] = set()


class Reply(NamedTuple):
    value: Any
    """What the function returned; None unless `outcome.ok`."""
    outcome: Outcome
    """What it printed and, if the helper was lost, how."""


class Helper:
    """A Python process that runs functions for us.

    It starts at the first call, and again after it has died, timed out or been stopped.
    """

    def __init__(self, env: Mapping[str, str] | None = None, max_calls: int | None = None) -> None:
        """`env` adds to the environment. `max_calls` bounds what a leaking library can hold."""
        self._env = dict(env or {})
        self._max_calls = max_calls
        self._child: Child | None = None
        self._lock = threading.RLock()

    def call(self, function: Callable[..., object], *arguments: object, timeout: float) -> Reply:
        """Call a module's `function` in the helper. A PtxprobeError from it is raised here."""
        with self._lock:
            child = self.start()
            assert child.popen.stdin and child.popen.stdout
            self._calls += 1
            answer = None
            try:
                with (
                    child.watched(time.monotonic() + timeout, [self._stderr], DIAGNOSTICS_LIMIT),
                    contextlib.suppress(OSError, EOFError, pickle.UnpicklingError),
                ):
                    pickle.dump((function, arguments), child.popen.stdin)
                    child.popen.stdin.flush()
                    answer = pickle.load(child.popen.stdout)
                if answer is None or child.timed_out or child.flooded:
                    answer = None
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        child.popen.wait(1)  # Its own status says more than our kill's.
                    child.close()
                    return Reply(None, child.outcome(child.popen.returncode or 1, self._stderr))
                outcome = child.outcome(0, self._stderr)
            finally:
                if answer is None or self._calls == self._max_calls:
                    self.stop()
            value, error, stdout = answer
            if error:
                raise error
            return Reply(value, outcome._replace(stdout=stdout))

    def start(self) -> Child:
        """Start it now, if it is not running, so that it warms up beside other work."""
        with self._lock:
            if self._child and self._child.popen.poll() is None:
                return self._child
            self.stop()
            self._stderr = anonymous_file()
            self._calls = 0
            self._child = start_module("ptxprobe.process.serve", self._stderr, self._env)
            _running.add(self)
            return self._child

    def stop(self) -> None:
        if child := self._child:
            child.close()
            for file in (child.popen.stdin, child.popen.stdout, self._stderr):
                with contextlib.suppress(OSError):
                    assert file
                    file.close()
            self._child = None
            _running.discard(self)

    def _disown(self) -> None:
        self._lock = threading.RLock()
        self.stop()  # After a fork the Child is not ours, so this only closes our copies.


def start_module(module: str, stderr: IO[bytes], env: Mapping[str, str] | None = None) -> Child:
    """Run `module` in a Python that finds what this one does, with pipes for stdin and stdout."""
    path = os.pathsep.join([str(storage.PACKAGE.parent), *filter(None, sys.path)])
    return Child(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        cwd=None,
        env={**os.environ, "PYTHONPATH": path, **(env or {})},
    )


def stop_helpers() -> None:
    for helper in list(_running):
        helper.stop()


def _disown_helpers() -> None:
    for helper in list(_running):
        helper._disown()


atexit.register(stop_helpers)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_helpers)
