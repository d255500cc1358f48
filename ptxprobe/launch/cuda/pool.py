"""A helper process for each device, which keeps its context and is replaced when that is lost."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Iterator

from ptxprobe.errors import PtxprobeError
from ptxprobe.launch.cuda.discovery import broken_driver, list_devices
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, Step, Verdict
from ptxprobe.process.helper import Helper
from ptxprobe.process.run import probe_timeout

_SESSION = "ptxprobe.launch.cuda.session"
# About what a new context costs. Behind a launch that lasts longer, the queue moves to one.
_PATIENCE_SECONDS = 0.5
_POLL_SECONDS = 0.1


class _Worker:
    def __init__(self) -> None:
        self.helper = Helper(env={"OPENBLAS_NUM_THREADS": "1"})  # numpy starts faster so.
        self.lock = threading.Lock()
        self._launch_began = math.inf

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self._launch_began > _PATIENCE_SECONDS

    def prepare(self, function: str, device: Device, *arguments: object) -> None:
        timeout = probe_timeout()
        _, outcome = self.helper.call(
            f"{_SESSION}:{function}", device.ordinal, *arguments, timeout=timeout
        )
        if not outcome.ok:
            raise broken_driver(outcome, f"preparing {device}")

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        self.prepare("begin", device, cubin, plan)
        stdout, stderr = bytearray(), bytearray()
        verdict, message, launched = Verdict.OK, "", 0
        while verdict is Verdict.OK and launched < len(plan.launches):
            step: Step
            self._launch_began = time.monotonic()
            try:
                step, outcome = self.helper.call(f"{_SESSION}:advance", launched, timeout=timeout)
            finally:
                self._launch_began = math.inf
            launch = plan.launches[launched]
            if outcome.timed_out:
                cause = f"{launch.kernel} timed out after {timeout:.3g} s, and was killed"
                step = Step(Verdict.TIMEOUT, f"{plan.name}:{launch.line}: {cause}", False)
            elif not outcome.ok:
                raise broken_driver(outcome, f"running {plan.name}:{launch.line}")
            if not step.is_reusable:
                self.helper.stop()
            stdout += outcome.stdout
            stderr += outcome.stderr
            verdict, message = step.verdict, step.message
            launched += verdict is Verdict.OK
        return Execution(verdict, message, launched, bytes(stdout), bytes(stderr))


class Pool:
    """For any number of threads. A device runs one plan at a time."""

    def __init__(self) -> None:
        """The process that lists the devices stays, to serve the first of them."""
        first = _Worker()
        self.inventory: Inventory = list_devices(first.helper)
        self._workers = dict.fromkeys(self.inventory.devices[:1], first)
        self._lock = threading.Lock()
        if not self._workers:
            first.helper.stop()

    def warm_up(self, device: Device) -> None:
        """A failure here is left for the first launch to meet and report."""
        with contextlib.suppress(PtxprobeError), self._turn(device) as worker:
            worker.prepare("warm_up", device)

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        """`timeout` is for each launch; waiting for the device and starting it are not counted."""
        with self._turn(device) as worker:
            return worker.execute(device, cubin, plan, timeout)

    @contextlib.contextmanager
    def _turn(self, device: Device) -> Iterator[_Worker]:
        worker = self._wait_for(device)
        try:
            yield worker
        except BaseException:
            worker.helper.stop()
            raise
        finally:
            with self._lock:
                is_replaced = self._workers[device] is not worker
            if is_replaced:
                worker.helper.stop()
            worker.lock.release()

    def _wait_for(self, device: Device) -> _Worker:
        while True:
            with self._lock:
                worker = self._workers.get(device)
                if worker is None or (worker.is_stuck and not device.is_exclusive):
                    worker = self._workers[device] = _Worker()
            if worker.lock.acquire(timeout=_POLL_SECONDS):
                if self._workers[device] is worker:
                    return worker
                worker.lock.release()
