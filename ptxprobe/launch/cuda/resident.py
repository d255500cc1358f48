"""One process that runs the launches of a whole test run.

Contexts start one after another, so one for each lit worker or command would cap the run at a few
tests a second. Where no resident was started, a process keeps a pool of its own.
"""

from __future__ import annotations

import os
from functools import cache
from typing import NamedTuple

from ptxprobe.errors import NotFound
from ptxprobe.launch.cuda import discovery
from ptxprobe.launch.cuda.driver_setup import driver_choice, visibility
from ptxprobe.launch.cuda.pool import Pool
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution
from ptxprobe.process import service


def start() -> None:
    """Start a resident for this process and all that it starts. It ends when this process does.

    This waits for no driver and leaves no thread here, so the caller may fork. Called before the
    GPU is probed, it saves that probe a start of the driver.
    """
    if not service.is_open(os.environ.get(discovery.CHANNEL_VARIABLE, "")):
        os.environ[discovery.CHANNEL_VARIABLE] = service.start(Resident)


def pool() -> Pool | SharedPool:
    """The pool for this process's launches: the resident's if there is one, or else its own."""
    if os.environ.get("PTXPROBE_GPU") == "none":
        raise NotFound("the GPU is switched off by PTXPROBE_GPU=none")
    channel = discovery.shared_channel()
    return SharedPool(channel) if channel else _own_pool(driver_choice())


@cache
def _own_pool(_driver_choice: object) -> Pool:
    return Pool()


class Resident(Pool):
    """The pool in the service's process, which never loads the driver itself."""

    def __init__(self) -> None:
        super().__init__(expects_more=True)

    def visibility(self) -> object:
        return visibility()


class SharedPool(NamedTuple):
    """The resident's pool, seen from another process."""

    channel: str

    def inventory(self) -> Inventory:
        return discovery.inventory()

    def reserve(self, device: Device) -> None:
        service.call(self.channel, "reserve", device)

    def execute(self, device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
        execution: Execution = service.call(self.channel, "execute", device, cubin, plan, timeout)
        return execution
