"""Ask the driver for its devices, in a helper: a process that has called cuInit cannot fork."""

from __future__ import annotations

import importlib.util
import os
from functools import cache

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.cuda.driver_setup import NO_DRIVER, has_driver, settings, visibility
from ptxprobe.launch.devices import Inventory
from ptxprobe.process import service
from ptxprobe.process.helper import Helper
from ptxprobe.process.run import probe_timeout
from ptxprobe.values.outcome import Outcome

CHANNEL_VARIABLE = "PTXPROBE_GPU_CHANNEL"


def inventory() -> Inventory:
    """The driver is asked once, however many toolkits are probed."""
    channel = shared_channel()
    return _greeting(channel)[1] if channel else _ask_once(settings())


def shared_channel() -> str | None:
    """That of the run's resident, unless this process is to see other devices than it does."""
    channel = os.environ.get(CHANNEL_VARIABLE, "")
    return channel if service.is_open(channel) and _greeting(channel)[0] == visibility() else None


def list_devices(helper: Helper) -> Inventory:
    if not has_driver():
        return Inventory(advice=NO_DRIVER)
    # In this order, since looking inside a package that is absent raises.
    if not all(map(importlib.util.find_spec, ("numpy", "cuda", "cuda.bindings"))):
        return Inventory(
            advice="launches need cuda-bindings and numpy; run `pip install '.[cuda]'` in a clone"
        )
    reply = helper.call("ptxprobe.launch.cuda.driver:inventory", timeout=probe_timeout())
    if not reply.outcome.ok:
        raise broken_driver(reply.outcome, "listing devices")
    found: Inventory = reply.value
    return found


@cache
def _ask_once(_settings: object) -> Inventory:
    return list_devices(Helper(max_calls=1))


@cache
def _greeting(channel: str) -> tuple[object, Inventory]:
    greeting: tuple[object, Inventory] = service.call(channel, "greet")
    return greeting


def broken_driver(outcome: Outcome, activity: str) -> BrokenTool:
    said = outcome.last_line
    return BrokenTool(
        f"the CUDA driver {outcome.ending} while {activity}{said and ': '}{said}\n"
        "Check it with nvidia-smi, or go without a GPU by setting PTXPROBE_GPU=none."
    )
