"""Devices, and what a ptxas can build for them."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ptxprobe.errors import NotFound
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
    if _is_driver_older(found, ptxas):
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


def possible_features(ptxas: Report) -> frozenset[str]:
    """Every feature that holds with this ptxas on some device."""
    return features(ptxas, ptxas.sms)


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


def _is_driver_older(found: Inventory, ptxas: Report) -> bool:
    """A driver loads the cubins of every release of its major version, and of earlier ones."""
    return found.driver is not None and found.driver.parts[0] < ptxas.version.parts[0]


def _loads(arch: Target, chip: Target) -> bool:
    if arch.number == chip.number:
        return True
    is_same_family = arch.number // 10 == chip.number // 10
    is_portable = arch.suffix != "a" and arch.number not in _TEGRA and chip.number not in _TEGRA
    return is_same_family and is_portable and arch.number < chip.number


def _why_unusable(found: Inventory, ptxas: Report) -> str:
    if found.driver and _is_driver_older(found, ptxas):
        return (
            f"the driver is for CUDA {found.driver} and cannot load cubins of ptxas "
            f"{ptxas.version}; upgrade it, or choose --ptxas {found.driver.parts[0]}"
        )
    sms = " or ".join(sorted({device.sm for device in found.devices}))
    return f"ptxas {ptxas.version} cannot build for {sms}; choose another with --ptxas"
