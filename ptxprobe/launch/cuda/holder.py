"""A helper process that holds a device's context, and is replaced when that context is lost."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Callable

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.cuda import in_helper
from ptxprobe.launch.cuda.discovery import broken_driver
from ptxprobe.launch.devices import Device, DeviceTaken
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import DriverError, Execution, LaunchEnding, Verdict
from ptxprobe.process.helper import Helper
from ptxprobe.process.run import probe_timeout

# About what a new context costs. Behind a launch that lasts longer, the queue moves to one.
_PATIENCE_SECONDS = 0.5
# How drivers refuse a context on an exclusive device that another process has.
_TAKEN = ("CUDA_ERROR_DEVICE_UNAVAILABLE", "CUDA_ERROR_INVALID_DEVICE")


class Holder:
    """The process that holds one context. Only the thread that has `lock` may call its methods."""

    def __init__(self) -> None:
        self.helper = Helper(env={"OPENBLAS_NUM_THREADS": "1"})  # numpy starts faster so.
        self.lock = threading.Lock()
        self._launch_began = self._opened = math.inf
        self._idle_timer: threading.Timer | None = None

    @property
    def is_stuck(self) -> bool:
        """Whether its launch has lasted so long that a new context would serve the queue sooner."""
        return time.monotonic() - self._launch_began > _PATIENCE_SECONDS

    @property
    def seconds_open(self) -> float:
        """The age of its context; negative if it has none."""
        return time.monotonic() - self._opened

    def open(self, device: Device) -> None:
        """Make the context, unless there is one. Raises DeviceTaken."""
        if self._idle_timer:
            self._idle_timer.cancel()
            self._idle_timer = None
        try:
            self._prepare(in_helper.open_device, device)
        except BaseException as error:
            if device.is_exclusive and isinstance(error, DriverError) and error.name in _TAKEN:
                raise DeviceTaken(f"another process has {device}") from None
            self.stop()
            raise
        self._opened = min(self._opened, time.monotonic())

    def close(self, device: Device) -> None:
        """Destroy the context, and keep the process for the next one."""
        if self.seconds_open >= 0:
            self._opened = math.inf
            try:
                self._prepare(in_helper.close_device, device)
            except BrokenTool:  # The end of the process frees the device too.
                self.stop()

    def close_if_idle_for(self, device: Device, seconds: float) -> None:
        """Destroy the context after `seconds`, unless it has been used again by then."""

        def close() -> None:
            with self.lock:
                if self._idle_timer is timer:
                    self.close(device)

        timer = self._idle_timer = threading.Timer(seconds, close)
        timer.daemon = True
        timer.start()

    def stop(self) -> None:
        self._opened = math.inf
        self.helper.stop()

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        """Run a plan in the open context, and leave nothing of it for the next."""
        with contextlib.ExitStack() as on_error:
            on_error.callback(self.stop)
            self._prepare(in_helper.begin, device, cubin, plan)
            execution = self._launch_all(plan, timeout)
            on_error.pop_all()
        # What a kernel takes from the device's heap stays taken for as long as the context lasts.
        if b"malloc" in cubin:
            self.close(device)
        return execution

    def _prepare(self, function: Callable[..., None], device: Device, *arguments: object) -> None:
        _, outcome = self.helper.call(function, device.ordinal, *arguments, timeout=probe_timeout())
        if not outcome.ok:
            raise broken_driver(outcome, f"preparing {device}")

    def _launch_all(self, plan: Plan, timeout: float) -> Execution:
        stdout, stderr = bytearray(), bytearray()
        step, launched = LaunchEnding(Verdict.OK, "", True), 0
        while step.verdict is Verdict.OK and launched < len(plan.launches):
            self._launch_began = time.monotonic()
            try:
                step, outcome = self.helper.call(in_helper.advance, launched, timeout=timeout)
            finally:
                self._launch_began = math.inf
            launch = plan.launches[launched]
            if outcome.timed_out:
                cause = f"{launch.kernel} timed out after {timeout:.3g} s, and was killed"
                step = LaunchEnding(Verdict.TIMEOUT, f"{plan.name}:{launch.line}: {cause}", False)
            elif not outcome.ok:
                raise broken_driver(outcome, f"running {plan.name}:{launch.line}")
            if not step.is_reusable:
                self.stop()
            stdout += outcome.stdout
            stderr += outcome.stderr
            launched += step.verdict is Verdict.OK
        printed = bytes(stdout), bytes(stderr)
        return Execution(step.verdict, step.message, launched, *printed, step.buffers)
