"""Ask the driver for its devices, in a helper: a process that has called cuInit cannot fork."""

from __future__ import annotations

import importlib.util
import os
from functools import cache

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.cuda import in_helper
from ptxprobe.launch.cuda.driver_setup import NO_DRIVER, driver_choice, has_driver, visibility
from ptxprobe.launch.devices import Inventory
from ptxprobe.process import service
from ptxprobe.process.helper import Helper
from ptxprobe.process.run import probe_timeout
from ptxprobe.values.outcome import Outcome

CHANNEL_VARIABLE = "PTXPROBE_GPU_CHANNEL"
_NO_BINDINGS = "launches need cuda-bindings and numpy; run `pip install '.[launch]'` in a clone"


def inventory() -> Inventory:
    """The visible devices. The driver is asked once, however many toolkits are probed."""
    channel = shared_channel()
    return _inventory_of_resident(channel) if channel else _own_inventory(driver_choice())


def shared_channel() -> str | None:
    """The channel to the run's resident; None if there is none, or it sees other devices."""
    channel = os.environ.get(CHANNEL_VARIABLE, "")
    is_usable = service.is_open(channel) and _visibility_of_resident(channel) == visibility()
    return channel if is_usable else None


def list_devices(helper: Helper) -> Inventory:
    """Start the driver in `helper`, which makes no context, and return what it shows."""
    if not has_driver():
        return Inventory(advice=NO_DRIVER)
    # In this order, since looking inside a package that is absent raises.
    if not all(map(importlib.util.find_spec, ("numpy", "cuda", "cuda.bindings"))):
        return Inventory(advice=_NO_BINDINGS)
    reply = helper.call(in_helper.list_devices, timeout=probe_timeout())
    if not reply.outcome.ok:
        raise broken_driver(reply.outcome, "listing devices")
    found: Inventory = reply.value
    return found


def broken_driver(outcome: Outcome, activity: str) -> BrokenTool:
    """The error for a helper that was lost during `activity`."""
    said = outcome.last_line
    return BrokenTool(
        f"the CUDA driver {outcome.ending} while {activity}{said and ': '}{said}\n"
        "Check it with nvidia-smi, or go without a GPU by setting PTXPROBE_GPU=none."
    )


@cache
def _own_inventory(_driver_choice: object) -> Inventory:
    return list_devices(Helper(max_calls=1))


@cache
def _inventory_of_resident(channel: str) -> Inventory:
    found: Inventory = service.call(channel, "inventory")
    return found


@cache
def _visibility_of_resident(channel: str) -> object:
    return service.call(channel, "visibility")
