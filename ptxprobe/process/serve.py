"""The helper's side of `helper.py`."""

from __future__ import annotations

import ctypes
import os
import pickle
import queue
import sys
import threading
from typing import IO, Any

from ptxprobe.errors import PtxprobeError
from ptxprobe.process.child import anonymous_file, drain, kill_children

Request = tuple[Any, tuple[Any, ...]]


def serve() -> None:
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    stdout = anonymous_file()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(stdout.fileno(), 1)
    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    _forgo_core_files()
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    while True:
        function, arguments = requests.get()
        value = error = None
        try:
            value = function(*arguments)
        except PtxprobeError as raised:
            error = raised
        sys.stdout.flush()
        sys.stderr.flush()
        c_library.fflush(None)
        pickle.dump((value, error, drain(stdout)), outgoing)
        outgoing.flush()


def _listen(incoming: IO[bytes], requests: queue.SimpleQueue[Request]) -> None:
    """Queue each request, and end the process when its owner is gone.

    It has a thread of its own, so that it can end even a call that never returns.
    """
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        kill_children()
        os._exit(0)


def _forgo_core_files() -> None:
    """Turn core files off. An abort is routine here, and must not litter the user's folder."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    try:
        serve()
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
        os._exit(1)  # A normal exit would wait for the listening thread's lock on stdin.
