"""The visible GPUs, and what a ptxas can build for them.

Every lit run imports this, so a machine with no driver is told by its files, and loads no more.
"""

from __future__ import annotations

from ptxprobe.errors import BadInput
from ptxprobe.launch.cuda.driver_setup import NO_DRIVER, has_driver
from ptxprobe.values.report import Report, ToolReport


def probe(ptxas: Report | None, choice: str | None = None) -> ToolReport:
    if choice == "none":
        return ToolReport("gpu", advice="the GPU is switched off by the choice `none`")
    if choice:
        raise BadInput(
            f"the only choice for the GPU is `none`, not {choice!r}; "
            "pick devices with CUDA_VISIBLE_DEVICES"
        )
    if not has_driver():
        return ToolReport("gpu", advice=NO_DRIVER)
    from ptxprobe.launch.cuda.known_devices import known_inventory
    from ptxprobe.launch.devices import describe

    return describe(known_inventory(), ptxas)
