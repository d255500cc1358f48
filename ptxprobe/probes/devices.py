"""Ask the driver for its devices, in a helper: a process that has called cuInit cannot fork."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from ptxprobe.errors import BrokenTool
from ptxprobe.probes.gpu import NO_DRIVER, has_driver
from ptxprobe.values.report import Report, ToolReport
from ptxprobe.values.target import RENAMED, Target, goes_to
from ptxprobe.values.version import Version

# The variables that decide which driver is loaded, and what it shows.
DEVICE_VARIABLES = ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "LD_LIBRARY_PATH")

# No longer an `-arch` everywhere, yet still a `.target`.
_OLD_TARGETS = (10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72)
# Tegra chips share machine code with no other chip.
_TEGRA = (32, 53, 62, 72, 87, 88, 110)


class Device(NamedTuple):
    ordinal: int
    """Its number among the visible devices."""
    name: str
    sm: Target
    is_exclusive: bool = False
    """It serves one process at a time."""

    def __str__(self) -> str:
        return f"device {self.ordinal}: {self.name} ({self.sm})"


class Inventory(NamedTuple):
    devices: tuple[Device, ...] = ()
    driver: Version | None = None
    """The newest CUDA release that the driver knows."""
    advice: str = ""
    """Why there are no devices."""


def inventory() -> Inventory:
    """The driver is asked once, however many toolkits are probed."""
    return _ask(*map(os.environ.get, DEVICE_VARIABLES))


@cache
def _ask(*_environment: str | None) -> Inventory:
    from ptxprobe.process.helper import Helper
    from ptxprobe.process.run import probe_timeout

    if not has_driver():
        return Inventory(advice=NO_DRIVER)
    if not all(map(importlib.util.find_spec, ("numpy", "cuda"))):
        return Inventory(
            advice="launches need cuda-bindings and numpy; run `pip install '.[cuda]'` in a clone"
        )
    reply = Helper(max_calls=1).call("ptxprobe.gpu.driver:inventory", timeout=probe_timeout())
    if not reply.outcome.ok:
        said = reply.outcome.text.strip().rpartition("\n")[2][:200]
        raise BrokenTool(
            f"the CUDA driver {reply.outcome.ending} while listing devices{said and ': '}{said}\n"
            "Check it with nvidia-smi, or go without a GPU by setting PTXPROBE_GPU=none."
        )
    found: Inventory = reply.value
    return found


def loadable_arches(found: Inventory, device: Device, ptxas: Report) -> list[Target]:
    """Each `-arch` of this ptxas whose cubin loads on the device."""
    if found.driver and ptxas.version.parts[0] > found.driver.parts[0]:
        return []
    return [arch for arch in ptxas.sms if _loads(arch.current_name, device.sm.current_name)]


def features(ptxas: Report, arches: Collection[Target]) -> frozenset[str]:
    """Those that hold when cubins for `arches` can run."""
    if not arches:
        return frozenset()
    former = {new: old for old, new in RENAMED.items()}
    targets = {
        *ptxas.sms,
        *(Target(f"sm_{number}") for number in _OLD_TARGETS),
        *(Target(f"sm_{former[sm.number]}{sm.suffix}") for sm in ptxas.sms if sm.number in former),
    }
    runnable = (sm for sm in targets if any(goes_to(sm, arch) for arch in arches))
    return frozenset({"gpu", *(f"gpu-{sm}" for sm in runnable)})


def describe(found: Inventory, ptxas: Report | None) -> ToolReport:
    facts = [*map(str, found.devices), *([f"driver: CUDA {found.driver}"] if found.driver else [])]
    names: frozenset[str] = frozenset()
    advice = found.advice
    if found.devices and ptxas:
        usable = [arch for each in found.devices for arch in loadable_arches(found, each, ptxas)]
        names = features(ptxas, usable)
        advice = "" if names else _why_unusable(found, ptxas)
    elif found.devices:
        advice = "with no ptxas, nothing can be built for the GPU"
    return ToolReport("gpu", names, found.driver or "", facts=tuple(facts), advice=advice)


def _loads(arch: Target, chip: Target) -> bool:
    if arch.number == chip.number:
        return True
    is_same_family = arch.number // 10 == chip.number // 10
    is_portable = arch.suffix != "a" and arch.number not in _TEGRA and chip.number not in _TEGRA
    return is_same_family and is_portable and arch.number < chip.number


def _why_unusable(found: Inventory, ptxas: Report) -> str:
    if found.driver and ptxas.version.parts[0] > found.driver.parts[0]:
        return (
            f"the driver is for CUDA {found.driver} and cannot load cubins of ptxas "
            f"{ptxas.version}; upgrade it, or choose --ptxas {found.driver.parts[0]}"
        )
    sms = " or ".join(sorted({device.sm for device in found.devices}))
    return f"ptxas {ptxas.version} cannot build for {sms}; choose another with --ptxas"
