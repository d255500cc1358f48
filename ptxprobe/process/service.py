"""An object in a process of its own, whose methods this user's other processes can call.

The channel is a folder that only the user can enter, with a key and a socket. The service ends
when its stdin does, which is when its owner does, however that comes about.

The standard library's `multiprocessing.managers` does not serve here. Its process outlives an owner
that is killed, and would keep the GPU. A proxy whose call was interrupted takes that call's reply
for the next one's, which would give a test another's verdict; and a new proxy for each call costs
six connections where this costs one.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any

from ptxprobe.errors import BrokenTool, PtxprobeError
from ptxprobe.process.child import Child, anonymous_file
from ptxprobe.process.helper import start_module
from ptxprobe.process.run import DIAGNOSTICS_LIMIT, probe_timeout
from ptxprobe.process.signals import exit_on_termination

_KEY = "key"
# A socket's whole path must fit in about 100 bytes.
_LONGEST_PARENT = 64
_BACKLOG = 256
_SECONDS_TO_END = 5

_owned: dict[str, Child] = {}


def start(make: Callable[[], object]) -> str:
    """Serve `make()`, and return the channel."""
    with anonymous_file() as stderr:
        child = start_module(__name__, stderr)
        assert child.popen.stdin and child.popen.stdout
        deadline = time.monotonic() + probe_timeout()
        try:
            with child.watched(deadline, [stderr], DIAGNOSTICS_LIMIT), child.popen.stdout:
                pickle.dump(make, child.popen.stdin)
                child.popen.stdin.flush()
                channel: str = pickle.load(child.popen.stdout)
        except (OSError, EOFError):
            child.close()
            said = child.outcome(1, stderr).last_line
            raise BrokenTool(f"the resident process did not start: {said or 'timed out'}") from None
    _owned[channel] = child
    return channel


def is_open(channel: str) -> bool:
    """Whether the channel exists and is this user's alone. Replies are pickles, so it must be."""
    try:
        status = os.lstat(channel)
    except OSError:
        return False
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)


def call(channel: str, method: str, *arguments: object) -> Any:
    """Call a method of the served object. A PtxprobeError that it raises is raised here."""
    lost = BrokenTool(f"the resident process at {channel} has ended or is not yours; run again")
    if not is_open(channel):
        raise lost
    try:
        with Client(_address(channel), authkey=Path(channel, _KEY).read_bytes()) as connection:
            connection.send((method, arguments))
            value, error = connection.recv()
    except (OSError, EOFError, AuthenticationError):
        raise lost from None
    if error:
        raise error
    return value


def stop_services() -> None:
    """End the services that this process started, and remove their channels."""
    for channel, child in _hang_up().items():
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.popen.wait(_SECONDS_TO_END)
        child.close()
        shutil.rmtree(channel, ignore_errors=True)


def _hang_up() -> dict[str, Child]:
    """Close each service's stdin. A fork must close its copies, or no service would see the end."""
    owned = dict(_owned)
    _owned.clear()
    for child in owned.values():
        assert child.popen.stdin
        child.popen.stdin.close()
    return owned


def _address(channel: str) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\{os.path.basename(channel)}"
    return os.path.join(channel, "socket")


def _serve() -> None:
    make = pickle.load(sys.stdin.buffer)
    is_short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_PARENT
    parent = None if is_short or sys.platform == "win32" else "/tmp"
    with tempfile.TemporaryDirectory(prefix="ptxprobe-", dir=parent) as channel:
        key = os.urandom(32)
        Path(channel, _KEY).write_bytes(key)
        with Listener(_address(channel), backlog=_BACKLOG) as listener:
            _in_background(_accept, listener, key, make())
            pickle.dump(channel, sys.stdout.buffer)
            sys.stdout.flush()
            sys.stdin.buffer.read()


def _in_background(function: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _accept(listener: Listener, key: bytes, served: object) -> None:
    with listener:  # After a failure here, callers are refused instead of left waiting.
        while True:
            _in_background(_answer, listener.accept(), key, served)


def _answer(connection: Any, key: bytes, served: object) -> None:
    """Serve one call. The key is checked here, so that a caller that stalls holds up no other."""
    with connection, contextlib.suppress(OSError, EOFError, AuthenticationError):
        deliver_challenge(connection, key)
        answer_challenge(connection, key)
        method, arguments = connection.recv()
        try:
            connection.send((getattr(served, method)(*arguments), None))
        except PtxprobeError as error:
            connection.send((None, error))


atexit.register(stop_services)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_hang_up)

if __name__ == "__main__":
    exit_on_termination()
    _serve()
