"""What came of running a module."""

from __future__ import annotations

import enum
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.devices import Device
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.target import Target


class DriverError(BrokenTool):
    def __init__(self, function: str, name: str) -> None:
        super().__init__(function, name)
        self.function, self.name = function, name

    def __str__(self) -> str:
        return f"the CUDA driver answered {self.function} with {self.name}"


class Verdict(enum.StrEnum):
    OK = "ok"
    MISMATCH = "mismatch"
    OVERRUN = "overrun"
    FAULT = "fault"
    """A launch failed, or did not fail as it was expected to."""
    TIMEOUT = "timeout"
    INVALID = "invalid"
    """ptxas, or the interpreter, rejected the module."""
    CRASH = "crash"
    """ptxas crashed."""
    HAZARD = "hazard"
    """The interpreter saw the kernel do something whose result is undefined."""
    UNSUPPORTED = "unsupported"
    """The interpreter cannot run the launch. This is no answer."""


class LaunchEnding(NamedTuple):
    """One launch, as the process that ran it saw it."""

    verdict: Verdict
    message: str
    is_reusable: bool
    """Whether that process may serve another plan."""
    buffers: Mapping[str, bytes] = {}
    """Those of `Plan.returned`, once the last launch has held."""


class Execution(NamedTuple):
    """How far a plan got. It stops at the first launch that does not hold."""

    verdict: Verdict = Verdict.OK
    message: str = ""
    launched: int = 0
    """Launches that ran and held."""
    stdout: bytes = b""
    """What the kernels printed."""
    stderr: bytes = b""
    """What the driver printed, such as a failed assertion."""
    buffers: Mapping[str, bytes] = {}
    """Those of `Plan.returned`, after the last launch, if all held."""

    @property
    def diagnostics(self) -> str:
        """What the driver said, then why the run failed, if it did."""
        parts = (self.stderr.decode(errors="replace"), self.message)
        return "".join(f"{part.rstrip()}\n" for part in parts if part)


class Triage(NamedTuple):
    """A wrong result on a GPU, tried again on the interpreter and at -O0."""

    is_ptx_right: bool | None
    """Whether the interpreter gives the expected values; None if it cannot tell."""
    passes_unoptimised: bool | None
    message: str
    reproducer: Path | None = None


class RunResult(NamedTuple):
    device: Device
    arch: Target
    assembly: Outcome
    execution: Execution
    triage: Triage | None = None

    @property
    def ok(self) -> bool:
        return self.execution.verdict is Verdict.OK

    @property
    def diagnostics(self) -> str:
        """What ptxas and the driver said, then why the run failed, if it did."""
        parts = (
            self.assembly.text,
            self.execution.diagnostics,
            self.triage.message if self.triage else "",
        )
        return "".join(f"{part.rstrip()}\n" for part in parts if part)
