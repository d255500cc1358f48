"""The workers that hold the devices' contexts, and whose turn it is on each."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Iterator

from ptxprobe.launch.cuda.discovery import list_devices
from ptxprobe.launch.cuda.worker import Worker
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution

POLL_SECONDS = 0.05
"""How often a device that is taken is tried again."""
# On an exclusive device a context shuts everybody else out, so it is kept only this long when
# idle, and only this long in all before others get a chance.
_IDLE_SECONDS = 0.5
_TURN_SECONDS = 5.0


class Pool:
    """Runs plans for any number of threads, one plan at a time on each device.

    It loads the driver only when it is asked something, and makes a context only for a launch.
    """

    def __init__(self, *, expects_more: bool = False) -> None:
        """With `expects_more`, an exclusive device is kept a moment for the next plan."""
        self._expects_more = expects_more
        self._inventory: Inventory | None = None
        self._workers: dict[Device, Worker] = {}
        self._lock = threading.Lock()

    def inventory(self) -> Inventory:
        """The visible devices. The process that lists them stays, to serve the first."""
        with self._lock:
            if self._inventory is None:
                first = Worker()
                self._inventory = list_devices(first.helper)
                self._workers = dict.fromkeys(self._inventory.devices[:1], first)
                if not self._workers:
                    first.helper.stop()
            return self._inventory

    def reserve(self, device: Device) -> None:
        """Open the device for a plan that is about to come. Raises DeviceTaken."""
        with self._turn(device, keeps_context=True):
            pass

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        """Run a plan, with `timeout` seconds for each launch. Raises DeviceTaken."""
        with self._turn(device, keeps_context=self._expects_more) as worker:
            return worker.execute(device, cubin, plan, timeout)

    @contextlib.contextmanager
    def _turn(self, device: Device, *, keeps_context: bool) -> Iterator[Worker]:
        """The device's worker, with its context open, for this thread alone."""
        worker = self._wait_for(device)
        try:
            if device.is_exclusive and worker.seconds_open > _TURN_SECONDS:
                worker.close(device)
                time.sleep(3 * POLL_SECONDS)
            worker.open(device)
            yield worker
        finally:
            try:
                self._leave(device, worker, keeps_context)
            finally:
                worker.lock.release()

    def _wait_for(self, device: Device) -> Worker:
        while True:
            with self._lock:
                worker = self._workers.get(device)
                if worker is None or (worker.is_stuck and not device.is_exclusive):
                    worker = self._workers[device] = Worker()
            if worker.lock.acquire(timeout=POLL_SECONDS):
                if self._workers[device] is worker:
                    return worker
                worker.lock.release()

    def _leave(self, device: Device, worker: Worker, keeps_context: bool) -> None:
        with self._lock:
            is_replaced = self._workers[device] is not worker
        if is_replaced:
            worker.stop()
        elif device.is_exclusive and keeps_context:
            worker.close_if_idle_for(device, _IDLE_SECONDS)
        elif device.is_exclusive:
            worker.close(device)
