"""The reasons for which a kernel stops early. The scheduler adds the PTX line and the thread."""

from __future__ import annotations


class Stop(Exception):
    def __init__(self, cause: str, lane: int | None = None, error: str | None = None) -> None:
        """With a `lane`, the cause follows that thread's name. `error` is what a driver reports."""
        super().__init__(cause)
        self.cause, self.lane, self.error = cause, lane, error


class Hazard(Stop):
    """The kernel does something whose result is undefined, which a GPU may or may not show."""


class Trap(Stop):
    """The kernel ends the launch on purpose, or the driver refuses to start it."""


class NotModelled(Stop):
    """The interpreter does not know what this means, or it passes a limit."""


class InvalidPtx(Stop):
    """No ptxas would take this, as with a register that was never declared."""


class OutOfTime(Stop):
    """The time that the caller gave has passed."""
