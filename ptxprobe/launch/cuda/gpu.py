"""Choose a GPU for a plan, and run the plan there. The rest of ptxprobe uses only these two."""

from __future__ import annotations

from ptxprobe.launch import devices
from ptxprobe.launch.cuda import resident
from ptxprobe.launch.cuda.turns import on_first_free
from ptxprobe.launch.devices import Device
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target


def place(ptxas: Report, target: Target, plan: Plan) -> tuple[Device, Target]:
    """The first free device that can run `.target target`, and the `-arch` to assemble for.

    Raises NotFound if no device will do, which is SharedThroughMps if one would but for MPS.
    """
    pool = resident.pool()
    arches = devices.harmless_to_others(devices.placements(pool.inventory(), ptxas, target), plan)

    def take(device: Device) -> Device:
        if device.is_exclusive:  # Only an attempt shows that it is free.
            pool.reserve(device)
        return device

    device = on_first_free(list(arches), take) if len(arches) > 1 else next(iter(arches))
    return device, arches[device]


def execute(device: Device, cubin: bytes, plan: Plan, timeout: float) -> Execution:
    """Load the cubin, make the plan's launches and check them.

    `timeout` is for each launch; waiting for the device and starting it are not counted.
    """
    pool = resident.pool()
    return on_first_free([device], lambda free: pool.execute(free, cubin, plan, timeout))
