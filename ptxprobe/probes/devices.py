"""Ask the driver for its devices, in a helper: a process that has called cuInit cannot fork."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.probes.gpu import NO_DRIVER, has_driver
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report, ToolReport
from ptxprobe.values.target import RENAMED, Target, goes_to
from ptxprobe.values.version import Version

# No longer an `-arch` everywhere, yet still a `.target`.
_OLD_TARGETS = (10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 82)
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
    return _ask(os.environ.get("LD_LIBRARY_PATH"), *visibility())


def visibility() -> tuple[str | None, ...]:
    """The settings that decide which devices the driver shows."""
    return tuple(map(os.environ.get, ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")))


@cache
def _ask(*_environment: str | None) -> Inventory:
    from ptxprobe.process.helper import Helper
    from ptxprobe.process.run import probe_timeout

    if not has_driver():
        return Inventory(advice=NO_DRIVER)
    # In this order, since looking inside a package that is absent raises.
    if not all(map(importlib.util.find_spec, ("numpy", "cuda", "cuda.bindings"))):
        return Inventory(
            advice="launches need cuda-bindings and numpy; run `pip install '.[cuda]'` in a clone"
        )
    reply = Helper(max_calls=1).call("ptxprobe.gpu.driver:inventory", timeout=probe_timeout())
    if not reply.outcome.ok:
        raise broken_driver(reply.outcome, "listing devices")
    found: Inventory = reply.value
    return found


def broken_driver(outcome: Outcome, activity: str) -> BrokenTool:
    said = outcome.text.strip().rpartition("\n")[2][:200]
    return BrokenTool(
        f"the CUDA driver {outcome.ending} while {activity}{said and ': '}{said}\n"
        "Check it with nvidia-smi, or go without a GPU by setting PTXPROBE_GPU=none."
    )


def why_no_device(error: str) -> str:
    if error != "CUDA_ERROR_NO_DEVICE":
        return f"the CUDA driver cannot start ({error}); check it with nvidia-smi"
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    hidden = "" if visible is None else f" with CUDA_VISIBLE_DEVICES={visible!r}"
    return f"the CUDA driver sees no GPU{hidden}; `nvidia-smi -L` lists the machine's"


def placement(found: Inventory, ptxas: Report, target: Target) -> tuple[Device, Target]:
    """The first device that can run `.target target`, and the `-arch` closest to that device."""
    for device in found.devices:
        if arches := [sm for sm in loadable_arches(found, device, ptxas) if goes_to(target, sm)]:
            return device, max(arches, key=lambda sm: (sm.number, sm.suffix == target.suffix))
    sms = ", ".join(sorted({device.sm for device in found.devices}))
    raise NotFound(
        describe(found, ptxas).advice
        or f"no visible GPU ({sms}) can run what ptxas {ptxas.version} makes of .target {target}; "
        f"guard the launch with gpu-{target}"
    )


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
