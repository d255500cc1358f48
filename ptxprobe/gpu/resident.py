"""One process that runs the launches of a whole test run.

Contexts start one after another, so one for each lit worker or command would cap the run at a few
tests a second. Where no resident was started, a process keeps a pool of its own.
"""

from __future__ import annotations

import os
import threading
from functools import cache
from typing import Any, NamedTuple

from ptxprobe.errors import NotFound
from ptxprobe.gpu.plan import Plan
from ptxprobe.gpu.pool import Pool
from ptxprobe.gpu.results import Execution
from ptxprobe.probes import devices
from ptxprobe.probes.devices import Device, Inventory
from ptxprobe.process import service

CHANNEL_VARIABLE = "PTXPROBE_GPU_CHANNEL"

_own_pools: dict[object, Pool] = {}


class Gpus(NamedTuple):
    """The visible devices, and the way to them."""

    inventory: Inventory
    channel: str | None

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        if self.channel is None:
            pool = _own_pools.setdefault(devices.visibility(), Pool())
            return pool.execute(device, cubin, plan, timeout)
        execution: Execution = service.call(self.channel, "execute", device, cubin, plan, timeout)
        return execution


def start() -> None:
    """Share one resident with all that this process starts, until this process ends.

    It leaves no thread and no driver state here, so the caller may fork. The context is made in
    the background.
    """
    if not service.is_open(os.environ.get(CHANNEL_VARIABLE, "")):
        os.environ[CHANNEL_VARIABLE] = service.start(Resident, devices.inventory())


def gpus() -> Gpus:
    """Through the resident, unless this process is to see other devices than that one does."""
    if os.environ.get("PTXPROBE_GPU") == "none":
        raise NotFound("the GPU is switched off by PTXPROBE_GPU=none")
    if channel := os.environ.get(CHANNEL_VARIABLE):
        visibility, inventory = _greeting(channel)
        if visibility == devices.visibility():
            return Gpus(inventory, channel)
    return Gpus(devices.inventory(), None)


@cache
def _greeting(channel: str) -> Any:
    return service.call(channel, "greet")


class Resident(Pool):
    """Lives in the service's process, which never loads the driver itself."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self._inventory = inventory
        for device in inventory.devices[:1]:
            threading.Thread(target=self.warm_up, args=(device,), daemon=True).start()

    def greet(self) -> tuple[object, Inventory]:
        return devices.visibility(), self._inventory
