"""What Windows has in place of process groups, and the paths that its older programs can open."""

from __future__ import annotations

import ctypes
import struct
import subprocess
import sys
import time
import weakref
from ctypes.wintypes import HANDLE

from ptxprobe.errors import BadInput

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4

_NO_ERROR_DIALOGS = 0x8003
_ACCOUNTING, _EXTENDED_LIMITS = 1, 9
_KILL_ON_JOB_CLOSE = 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION's LimitFlags, on 64-bit Windows: the only kind with ptxas.
_LIMIT_FLAGS = struct.Struct("16xI124x")
# JOBOBJECT_BASIC_ACCOUNTING_INFORMATION's ActiveProcesses.
_ACTIVE_PROCESSES = struct.Struct("40xI4x")
_SECONDS_TO_DIE = 5
_LONGEST_PATH = 32768

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = HANDLE
_native = ctypes.WinDLL("ntdll")

# Programs inherit this. One that crashes or lacks a DLL would otherwise wait for a click.
_kernel.SetErrorMode(_kernel.GetErrorMode() | _NO_ERROR_DIALOGS)


class Tree:
    """A program and all that it starts, as a job object. It ends with this process at the latest.

    The program must be started with CREATE_SUSPENDED, so that nothing of it escapes the job.
    """

    def __init__(self, popen: subprocess.Popen[bytes]) -> None:
        process = HANDLE(popen._handle)  # type: ignore[attr-defined]
        self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
        weakref.finalize(self, _kernel.CloseHandle, self._job).atexit = False
        limits = _LIMIT_FLAGS.pack(_KILL_ON_JOB_CLOSE)
        if not (
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits))
            and _kernel.AssignProcessToJobObject(self._job, process)
        ):
            error = ctypes.WinError(ctypes.get_last_error())
            popen.kill()
            raise error
        _native.NtResumeProcess(process)

    def kill(self) -> None:
        """Kill every program of the tree, and wait until they are gone.

        A folder cannot be removed while a dying program is still in it.
        """
        _kernel.TerminateJobObject(self._job, 1)
        deadline = time.monotonic() + _SECONDS_TO_DIE
        while self._is_alive() and time.monotonic() < deadline:
            time.sleep(0.005)

    def _is_alive(self) -> bool:
        counts = ctypes.create_string_buffer(_ACTIVE_PROCESSES.size)
        _kernel.QueryInformationJobObject(self._job, _ACCOUNTING, counts, len(counts), None)
        return any(_ACTIVE_PROCESSES.unpack(counts.raw))


def within_code_page(temporary: str) -> str:
    """The folder `temporary` by a name that ptxas can open: it knows only the ANSI code page."""
    if temporary.isascii():
        return temporary
    short = ctypes.create_unicode_buffer(_LONGEST_PATH)
    _kernel.GetShortPathNameW(temporary, short, len(short))
    name = short.value or temporary
    try:
        name.encode("mbcs")
    except UnicodeEncodeError:
        raise BadInput(
            f"ptxas cannot open files in {temporary}; set TEMP to a folder with an ASCII name"
        ) from None
    return name
