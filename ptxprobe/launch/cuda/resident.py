"""One process that runs the launches of a whole test run.

Contexts start one after another, so one for each lit worker or command would cap the run at a few
tests a second. Where no resident was started, a process keeps a pool of its own.
"""

from __future__ import annotations

import os
import threading
from concurrent.futures import Future
from functools import cache
from typing import NamedTuple

from ptxprobe.errors import NotFound
from ptxprobe.launch.cuda import discovery as driver
from ptxprobe.launch.cuda.driver_setup import settings, visibility
from ptxprobe.launch.cuda.pool import Pool
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution
from ptxprobe.process import service


def start() -> None:
    """Share one resident with all that this process starts, until this process ends.

    It waits for no driver and leaves no thread here, so the caller may fork. Called before the GPU
    is probed, it saves that probe a start of the driver.
    """
    if not service.is_open(os.environ.get(driver.CHANNEL_VARIABLE, "")):
        os.environ[driver.CHANNEL_VARIABLE] = service.start(Resident)


def pool() -> Pool | SharedPool:
    if os.environ.get("PTXPROBE_GPU") == "none":
        raise NotFound("the GPU is switched off by PTXPROBE_GPU=none")
    channel = driver.shared_channel()
    return SharedPool(channel, driver.inventory()) if channel else _own_pool(settings())


@cache
def _own_pool(_settings: object) -> Pool:
    return Pool()


class SharedPool(NamedTuple):
    """The resident's pool, seen from another process."""

    channel: str
    inventory: Inventory

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        execution: Execution = service.call(self.channel, "execute", device, cubin, plan, timeout)
        return execution


class Resident:
    """Lives in the service's process, which never loads the driver itself."""

    def __init__(self) -> None:
        self._pool: Future[Pool] = Future()
        threading.Thread(target=self._warm_up, daemon=True).start()

    def greet(self) -> tuple[object, Inventory]:
        return visibility(), self._pool.result().inventory

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        return self._pool.result().execute(device, cubin, plan, timeout)

    def _warm_up(self) -> None:
        try:
            ready = Pool()
        except Exception as error:  # Each caller gets it, where it would otherwise wait for ever.
            self._pool.set_exception(error)
            return
        self._pool.set_result(ready)
        for device in ready.inventory.devices[:1]:
            ready.warm_up(device)
