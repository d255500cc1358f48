"""A running program that cannot hang, flood or outlive its owner."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from ptxprobe.errors import BrokenTool
from ptxprobe.process.signals import ignores_children
from ptxprobe.values.outcome import Outcome

_POLL_SECONDS = 0.02
_KEPT_OF_A_FLOOD = 1 << 16

_alive: set[Child] = set()
if sys.platform == "win32":
    from ptxprobe.process.windows import CREATE_SUSPENDED as _CREATION_FLAGS
    from ptxprobe.process.windows import Tree
else:
    _CREATION_FLAGS = 0
    os.register_at_fork(after_in_child=_alive.clear)


def anonymous_file() -> IO[bytes]:
    """A file with no name to leave behind; in memory where the system can."""
    if hasattr(os, "memfd_create"):  # Even on Linux, conda's Python is built without it.
        return open(os.memfd_create("ptxprobe"), "w+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def drain(file: IO[bytes], most: int = -1) -> bytes:
    """Take what a program wrote to `file`, and leave it empty."""
    file.seek(0)
    data = file.read(most)
    file.seek(0)
    file.truncate()
    return data


class Child:
    """Its output goes to files, so a grandchild that keeps them open blocks nobody."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        stdin: IO[bytes] | int,
        stdout: IO[bytes] | int,
        stderr: IO[bytes] | int,
        cwd: str | None,
        env: Mapping[str, str] | None,
    ) -> None:
        self.timed_out = self.flooded = False
        if ignores_children():
            raise BrokenTool(
                f"SIGCHLD is ignored here, so every run of {command[0]} would seem to succeed; "
                "restore it with `env --default-signal=CHLD`"
            )
        try:
            self.popen = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=cwd,
                env=env,
                start_new_session=True,
                creationflags=_CREATION_FLAGS,
            )
            if sys.platform == "win32":
                self._tree = Tree(self.popen)
        except OSError as error:
            raise BrokenTool(f"cannot start {command[0]}: {error.strerror}") from None
        _alive.add(self)

    @contextlib.contextmanager
    def watched(self, deadline: float, outputs: Sequence[IO[bytes]], limit: int) -> Iterator[None]:
        """Kill it if the block lasts past `deadline`, or `outputs` grow past `limit` bytes."""
        finished = threading.Lock()

        def is_flooding() -> bool:
            return sum(os.fstat(file.fileno()).st_size for file in outputs) > limit

        def watch() -> None:
            while not finished.acquire(timeout=_POLL_SECONDS):
                self.timed_out = time.monotonic() > deadline and self.popen.poll() is None
                if self.timed_out or is_flooding():
                    self.kill()
                    return

        finished.acquire()
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.release()
            watcher.join()
        self.flooded = is_flooding()

    def kill(self) -> None:
        """Kill it and all that it started."""
        if sys.platform == "win32":
            self._tree.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)

    def close(self) -> None:
        if self in _alive:
            self.kill()
            self.popen.wait()
            _alive.discard(self)

    def outcome(self, status: int, stderr: IO[bytes], stdout: IO[bytes] | None = None) -> Outcome:
        most = _KEPT_OF_A_FLOOD if self.flooded else -1
        printed = drain(stdout, most) if stdout else b""
        return Outcome(status, printed, drain(stderr, most), self.timed_out, self.flooded)


def kill_children() -> None:
    """Kill every Child, whichever thread waits for it."""
    for child in list(_alive):
        child.kill()


def kill_descendants() -> None:
    """Kill all processes below this one, including those that others started."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()
