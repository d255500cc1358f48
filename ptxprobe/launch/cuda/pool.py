"""A context holder for each device, and the queue of threads that want to launch on it."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Iterator

from ptxprobe.launch.cuda.discovery import list_devices
from ptxprobe.launch.cuda.holder import Holder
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
        """Make an empty pool. With `expects_more`, it keeps an exclusive device between plans."""
        self._expects_more = expects_more
        self._inventory: Inventory | None = None
        self._holders: dict[Device, Holder] = {}
        self._lock = threading.Lock()

    def inventory(self) -> Inventory:
        """The visible devices. The process that lists them stays, to serve the first."""
        with self._lock:
            if self._inventory is None:
                first = Holder()
                self._inventory = list_devices(first.helper)
                self._holders = dict.fromkeys(self._inventory.devices[:1], first)
                if not self._holders:
                    first.helper.stop()
            return self._inventory

    def reserve(self, device: Device) -> None:
        """Open the device for a plan that is about to come. Raises DeviceTaken."""
        with self._turn(device, keeps_context=True):
            pass

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        """Run a plan, with `timeout` seconds for each launch. Raises DeviceTaken."""
        with self._turn(device, keeps_context=self._expects_more) as holder:
            return holder.execute(device, cubin, plan, timeout)

    @contextlib.contextmanager
    def _turn(self, device: Device, *, keeps_context: bool) -> Iterator[Holder]:
        """The device's holder, with its context open, for this thread alone."""
        holder = self._wait_for(device)
        try:
            if device.is_exclusive and holder.seconds_open > _TURN_SECONDS:
                holder.close(device)
                time.sleep(3 * POLL_SECONDS)
            holder.open(device)
            yield holder
        finally:
            try:
                self._leave(device, holder, keeps_context)
            finally:
                holder.lock.release()

    def _wait_for(self, device: Device) -> Holder:
        while True:
            with self._lock:
                holder = self._holders.get(device)
                if holder is None or (holder.is_stuck and not device.is_exclusive):
                    holder = self._holders[device] = Holder()
            if holder.lock.acquire(timeout=POLL_SECONDS):
                if self._holders[device] is holder:
                    return holder
                holder.lock.release()

    def _leave(self, device: Device, holder: Holder, keeps_context: bool) -> None:
        with self._lock:
            is_replaced = self._holders[device] is not holder
        if is_replaced:
            holder.stop()
        elif device.is_exclusive and keeps_context:
            holder.close_if_idle_for(device, _IDLE_SECONDS)
        elif device.is_exclusive:
            holder.close(device)
