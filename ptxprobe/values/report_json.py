"""A Report as JSON data, for caches and saved reports."""

from __future__ import annotations

from collections.abc import Mapping

from ptxprobe.values.report import ABSENT, PRESENT, UNKNOWN, Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from typing import Any

# Every number below a release becomes a `ptxas-ge-*` feature.
_LARGEST_PART = 9999


def to_json(report: Report) -> dict[str, Any]:
    data: dict[str, Any] = {
        "toolkit": report.version,
        "path": report.path,
        "origin": report.origin,
        "sms": report.sms,
        "default_sm": report.default_sm,
        "isas": report.isas,
        "ptr32_sms": report.ptr32_sms,
    }
    if report.options is not None:
        data["options"] = dict(report.options)
    if report.bugs is not None:
        data["bugs"] = dict(report.bugs)
    if report.families is not None:
        data["families"] = dict(report.families)
    if report.family_isas is not None:
        data["family_isas"] = {name: dict(isas) for name, isas in report.family_isas.items()}
    if report.target_isas is not None:
        data["target_isas"] = dict(report.target_isas)
    return data


def from_json(data: Mapping[str, Any]) -> Report:
    """Raises KeyError, TypeError, AttributeError or ValueError on data of another shape."""
    families = family_isas = None
    if "families" in data:
        families = {name: tuple(map(Target, sms)) for name, sms in data["families"].items()}
    if "family_isas" in data:
        family_isas = {name: _isas_by_target(isas) for name, isas in data["family_isas"].items()}
    report = Report(
        version=Version(data["toolkit"]),
        sms=tuple(map(Target, data["sms"])),
        default_sm=Target(data["default_sm"]),
        isas=tuple(map(Isa, data["isas"])),
        ptr32_sms=tuple(map(Target, data["ptr32_sms"])),
        options=_texts(data["options"]) if "options" in data else None,
        bugs=_texts(data["bugs"]) if "bugs" in data else None,
        families=families,
        family_isas=family_isas,
        target_isas=_isas_by_target(data["target_isas"]) if "target_isas" in data else None,
        path=str(data.get("path", "")),
        origin=str(data.get("origin", "")),
    )
    if not (report.sms and report.isas):
        raise ValueError("it lists no SM or no ISA")
    if strange := set((report.bugs or {}).values()) - {PRESENT, ABSENT, UNKNOWN}:
        raise ValueError(f"{min(strange)!r} is not the status of a bug")
    for version in (report.version, *report.isas):
        if "." not in version or max(version.parts[:2]) > _LARGEST_PART:
            raise ValueError(f"{version} is not a version such as 12.4")
    return report


def _texts(data: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in data.items()}


def _isas_by_target(data: Mapping[str, str]) -> Mapping[Target, Isa]:
    return {Target(target): Isa(isa) for target, isa in data.items()}
