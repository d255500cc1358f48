"""A running program that cannot hang, flood or outlive its owner."""

from __future__ import annotations

import contextlib
import os
import select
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
_UNWATCHED_MILLISECONDS = 100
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


def _own_peak_memory() -> int:
    """The most bytes that this process has held, on Linux. getrusage would add our parent's."""
    with contextlib.suppress(OSError), open("/proc/self/status", "rb", buffering=0) as status:
        return int(status.read().partition(b"VmHWM:")[2].partition(b"kB")[0] or 0) * 1024
    return 0


def _size_of(files: Sequence[IO[bytes]]) -> int:
    return sum(os.fstat(file.fileno()).st_size for file in files)


class Child:
    """A started program. Its output goes to files, so no grandchild can block a reader."""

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
        self.seconds, self.peak_memory, self._start = 0.0, 0, time.monotonic()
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

        def watch() -> None:
            while not finished.acquire(timeout=_POLL_SECONDS):
                self.timed_out = time.monotonic() > deadline and self._is_running()
                if self.timed_out or _size_of(outputs) > limit:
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
        self.flooded = _size_of(outputs) > limit

    def wait(self, deadline: float, outputs: Sequence[IO[bytes]], limit: int) -> None:
        """Wait for its end, within the limits that `watched` takes."""
        if not self._has_ended_soon():
            with self.watched(deadline, outputs, limit):
                self.reap()
        else:
            self.reap()
            self.flooded = _size_of(outputs) > limit

    def reap(self) -> None:
        """Wait for its end, and note the time and memory that it took."""
        if sys.platform == "win32":
            self.popen.wait()
            self.seconds = time.monotonic() - self._start
            return
        _, status, usage = os.wait4(self.popen.pid, 0)
        self.popen.returncode = os.waitstatus_to_exitcode(status)
        self.seconds = usage.ru_utime + usage.ru_stime
        # The system starts a child's peak at its parent's, so a lower one cannot be seen.
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        self.peak_memory = peak if peak > _own_peak_memory() else 0

    def _is_running(self) -> bool:
        """Whether it has not ended. Its status is left for `reap`."""
        if sys.platform == "win32":
            return self.popen.poll() is None
        if sys.platform == "darwin":
            return self.popen.returncode is None
        with contextlib.suppress(ChildProcessError):
            return not os.waitid(os.P_PID, self.popen.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return False

    def _has_ended_soon(self) -> bool:
        """Wait a moment for its end. Most programs need no longer, which saves their watcher."""
        if sys.platform != "linux" or not hasattr(os, "pidfd_open"):
            return False
        try:
            handle = os.pidfd_open(self.popen.pid)
        except OSError:
            return False
        try:
            waiting = select.poll()
            waiting.register(handle, select.POLLIN)
            return bool(waiting.poll(_UNWATCHED_MILLISECONDS))
        finally:
            os.close(handle)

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
        return Outcome(
            status,
            printed,
            drain(stderr, most),
            self.timed_out,
            self.flooded,
            seconds=self.seconds,
            peak_memory=self.peak_memory,
        )


def kill_children() -> None:
    """Kill every Child, whichever thread waits for it."""
    for child in list(_alive):
        child.kill()


def kill_descendants() -> None:
    """Kill all processes below this one, including those that others started."""
    import multiprocessing

    try:
        import psutil
    except ImportError:  # It is not pure Python, so a machine with no network may lack it.
        kill_children()
        for worker in multiprocessing.active_children():
            worker.terminate()
        return
    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()
