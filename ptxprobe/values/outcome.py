"""How a program, or a tool that stands for one, ended."""

from __future__ import annotations

import signal
import sys
from typing import NamedTuple

from ptxprobe.values.checks import Check

_WINDOWS_MINUS_ONE = 0xFFFFFFFF
_NTSTATUS_FAILURE = 0x80000000
# A wrapper script that does not `exec` reports its child's signal as 128 + N.
_FATAL_SIGNALS = {4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV"}
_FATAL_STATUSES = {128 + number: name for number, name in _FATAL_SIGNALS.items()}
if sys.platform == "win32":
    _FATAL_STATUSES[3] = "abort"  # The C runtime's status, which LLVM's `not` reads so too.


MISTAKE = "mistake"
"""The command line is wrong: an unknown option, say, or a file that is not there."""
UNSUPPORTED = "unsupported"
"""A built-in tool cannot do what was asked."""
BREAKDOWN = "breakdown"
"""The tool crashed, ran out of memory or could not be started."""


class Fault(NamedTuple):
    """Why a failure says nothing about the tool's input. `not` and XFAIL never accept one."""

    kind: str
    message: str
    quote: str = ""
    """For a mistake, a line that the tool printed. A test that checks that line meant to err."""
    reproducer: str = ""
    """After a crash of ptxas, the path of the saved module."""


class Outcome(NamedTuple):
    status: int
    """The exit status; on POSIX, minus the signal that killed the program."""
    stdout: bytes = b""
    stderr: bytes = b""
    timed_out: bool = False
    flooded: bool = False
    """It was stopped for printing more than the limit."""
    cached: bool = False
    checks: tuple[Check, ...] = ()
    """What the tool assembled, refused, matched or launched."""
    fault: Fault | None = None
    error: str = ""
    """ptxas's error, in a line, for summaries."""
    seconds: float = 0.0
    """The program's processor time; on Windows, its time by the clock."""
    peak_memory: int = 0
    """The most bytes that it held, or 0 if that was no more than this process has held."""

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.timed_out and not self.flooded

    @property
    def crashed(self) -> bool:
        if self.timed_out:
            return False
        return (
            self.flooded
            or self.status < 0
            or self.status in _FATAL_STATUSES
            or _NTSTATUS_FAILURE <= self.status < _WINDOWS_MINUS_ONE
        )

    @property
    def rejected(self) -> bool:
        """Whether it ran to its end and said no. A crash or a timeout says nothing."""
        return not (self.ok or self.crashed or self.timed_out)

    @property
    def text(self) -> str:
        """All that it printed, since ptxas for Windows prints its errors to stdout."""
        return (self.stdout + self.stderr).decode(errors="replace").replace("\r\n", "\n")

    @property
    def ending(self) -> str:
        """A phrase that follows the program's name, such as `crashed (SIGSEGV)`."""
        if self.timed_out:
            return "timed out"
        if self.flooded:
            return "flooded its output"
        if not self.crashed:
            return f"exited with status {self.status}"
        if self.status >= _NTSTATUS_FAILURE:
            return f"crashed (0x{self.status:08X})"
        if self.status > 0:
            return f"crashed ({_FATAL_STATUSES[self.status]})"
        names = {int(member): member.name for member in signal.Signals}
        return f"crashed ({names.get(-self.status, f'signal {-self.status}')})"

    @property
    def first_line(self) -> str:
        """The start of what it printed, safe to quote in a one-line message."""
        return _quotable(self.text[:4096].strip().partition("\n")[0])

    @property
    def last_line(self) -> str:
        """The end of what it printed, where Python and pip give their reason; safe to quote."""
        return _quotable(self.text.strip().rpartition("\n")[2])


def _quotable(line: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in line[:200])
