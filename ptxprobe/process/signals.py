"""How this process takes signals."""

from __future__ import annotations

import signal
import sys


def exit_on_termination() -> None:
    """Make SIGTERM and a lost terminal unwind like Ctrl-C, to clean up children and drafts."""

    def leave(number: int, _: object) -> None:
        sys.exit(128 + number)

    signal.signal(signal.SIGTERM, leave)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As nohup.
        signal.signal(signal.SIGHUP, leave)


def ignores_children() -> bool:
    """Whether SIGCHLD is ignored.

    A daemon can hand this down. The system then discards exit statuses, and Python reads 0.
    """
    return sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN
