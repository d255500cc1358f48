"""Devices, and what a ptxas can build for them."""

from __future__ import annotations

import os
from collections.abc import Collection
from typing import NamedTuple

from ptxprobe.errors import BadInput, BrokenTool, NotFound
from ptxprobe.launch.plan import Plan
from ptxprobe.values.report import Report, ToolReport
from ptxprobe.values.target import RENAMED, Target, goes_to
from ptxprobe.values.version import Version

# No longer an `-arch` everywhere, yet still a `.target`.
_OLD_TARGETS = (10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 82)
# Tegra chips share machine code with no other chip.
_TEGRA = (32, 53, 62, 72, 87, 88, 101, 110)
MPS_FEATURE = "gpu-mps"


class DeviceTaken(BrokenTool):
    """Another process has a device that is in exclusive mode."""


class SharedThroughMps(NotFound):
    """A launch that is meant to fault was withheld, since it could end other people's jobs."""


class Device(NamedTuple):
    ordinal: int
    """Its number among the visible devices."""
    name: str
    sm: Target
    is_exclusive: bool = False
    """It serves one process at a time."""
    has_mps: bool = False
    """NVIDIA's Multi-Process Service runs our kernels and other people's in one context."""

    def __str__(self) -> str:
        return f"device {self.ordinal}: {self.name} ({self.sm})"


class Inventory(NamedTuple):
    """What the driver shows."""

    devices: tuple[Device, ...] = ()
    driver: Version | None = None
    """The newest CUDA release that the driver knows."""
    advice: str = ""
    """Why there are no devices."""
    prohibited: tuple[Device, ...] = ()
    """Those that are visible, but whose compute mode allows no context."""


def placements(found: Inventory, ptxas: Report, target: Target) -> dict[Device, Target]:
    """Each device that can run `.target target` -> the `-arch` closest to that device.

    Raises NotFound if there is none.
    """
    closest = {}
    for device in found.devices:
        if arches := [sm for sm in loadable_arches(found, device, ptxas) if goes_to(target, sm)]:
            closest[device] = max(arches, key=lambda sm: (sm.number, sm.suffix == target.suffix))
    if closest:
        return closest
    sms = ", ".join(sorted({device.sm for device in found.devices}))
    raise NotFound(
        describe(found, ptxas).advice
        or f"no visible GPU ({sms}) can run what ptxas {ptxas.version} makes of .target {target}; "
        f"guard the launch with gpu-{target}"
    )


def harmless_to_others(arches: dict[Device, Target], plan: Plan) -> dict[Device, Target]:
    """The placements in which `plan` endangers no other job. Raises SharedThroughMps for none."""
    faulting = next((launch for launch in plan.launches if launch.fault), None)
    if faulting is None:
        return arches
    if harmless := {device: arch for device, arch in arches.items() if not _has_bystanders(device)}:
        return harmless
    raise SharedThroughMps(
        f"{faulting.kernel} is meant to fault, which under MPS can end every other job on the GPU; "
        "set PTXPROBE_MPS=alone if there is no other"
    )


def loadable_arches(found: Inventory, device: Device, ptxas: Report) -> list[Target]:
    """Each `-arch` of this ptxas whose cubin loads on the device."""
    if _is_driver_older(found, ptxas):
        return []
    return [arch for arch in ptxas.sms if _loads(arch, device.sm)]


def features(ptxas: Report, arches: Collection[Target]) -> frozenset[str]:
    """The features that hold when cubins for `arches` can run."""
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


def possible_features(ptxas: Report) -> frozenset[str]:
    """Every feature that holds with this ptxas on some device."""
    return features(ptxas, ptxas.sms)


def describe(found: Inventory, ptxas: Report | None) -> ToolReport:
    """The `gpu` features, and the lines of the report, for these devices with this ptxas."""
    facts = [
        *(f"{device}{_sharing(device)}" for device in found.devices),
        *(f"{device}, prohibited" for device in found.prohibited),
        *([f"driver: CUDA {found.driver}"] if found.driver else []),
    ]
    names: frozenset[str] = frozenset()
    advice = found.advice
    if found.devices and ptxas:
        usable = [arch for each in found.devices for arch in loadable_arches(found, each, ptxas)]
        names = features(ptxas, usable)
        advice = "" if names else _why_unusable(found, ptxas)
    elif found.devices:
        advice = "with no ptxas, nothing can be built for the GPU"
    if names and any(map(_has_bystanders, found.devices)):
        names |= {MPS_FEATURE}
    return ToolReport("gpu", names, found.driver or "", facts=tuple(facts), advice=advice)


def _sharing(device: Device) -> str:
    return ", shared through MPS" if device.has_mps else ", exclusive" * device.is_exclusive


def _has_bystanders(device: Device) -> bool:
    """Whether a fault or a kill on this device may reach other people's jobs."""
    claim = os.environ.get("PTXPROBE_MPS", "")
    if claim not in ("", "alone"):
        raise BadInput(f"PTXPROBE_MPS is {claim!r}; set it to `alone`, or unset it")
    return device.has_mps and not claim


def _is_driver_older(found: Inventory, ptxas: Report) -> bool:
    """Whether the driver is of an older major release than ptxas, and so loads none of its code."""
    return found.driver is not None and found.driver.parts[0] < ptxas.version.parts[0]


def _loads(arch: Target, chip: Target) -> bool:
    """Whether a cubin for `arch` loads on `chip`.

    sm_101 and sm_110 count as different: ptxas takes the one `.target` for the other `-arch`, but
    nobody has seen a driver do the same for a cubin.
    """
    if arch.number == chip.number:
        return True
    is_same_family = arch.number // 10 == chip.number // 10
    is_portable = arch.suffix != "a" and arch.number not in _TEGRA and chip.number not in _TEGRA
    return is_same_family and is_portable and arch.number < chip.number


def _why_unusable(found: Inventory, ptxas: Report) -> str:
    """Why no cubin of this ptxas loads, and the command that tests with one whose cubins do."""
    driver = found.driver or ptxas.version
    sms = sorted({device.sm for device in found.devices})
    cause, major = f"ptxas {ptxas.version} cannot build for {' or '.join(sms)}", driver.parts[0]
    if _is_driver_older(found, ptxas):
        cause = f"the driver is for CUDA {driver} and cannot load cubins of ptxas {ptxas.version}"
    elif sms[-1] < ptxas.sms[0]:  # Chips are dropped only by a new major release.
        major = ptxas.version.parts[0] - 1
    return f"{cause}; run `ptxprobe install --upgrade {major} && ptxprobe test --ptxas {major}`"
