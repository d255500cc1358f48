"""Why a `ptxas*` feature is false on a toolkit, and where it would be true."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxprobe import atlas
from ptxprobe.atlas.layout import for_reading, ranges
from ptxprobe.values.report import BUG_PREFIX, OPTION_PREFIX
from ptxprobe.values.spans import spans
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version, is_version

_FEATURE = re.compile(r"ptxas-(?:(?P<what>.+?)-?)??(?P<sm>sm_[0-9]{1,4}[a-z]?)?")


def explain(feature: str, version: Version) -> str:
    """Why `feature` is false on `version`, in a phrase such as `sm_70 ends with 12.9`."""
    if feature == "ptxas":
        return "no ptxas is in use"
    if feature.startswith(OPTION_PREFIX):
        return _when(f"--{feature.removeprefix(OPTION_PREFIX)}", _releases_with(feature), version)
    if feature.startswith(BUG_PREFIX):
        return _when("that bug", _releases_with(feature), version)
    parts = _FEATURE.fullmatch(feature)
    what = (parts and parts["what"]) or ""
    sm = Target(parts["sm"]) if parts and parts["sm"] else None
    if sm and not what:
        return _explain_sm(sm, version)
    if what == "ptr32" or what.startswith("has-"):
        subject = "32-bit addressing" if what == "ptr32" else what.removeprefix("has-")
        if sm and _releases_with(f"ptxas-{what}"):
            return _explain_on_sm(what, subject, sm, version)
        return _when(subject, _releases_with(feature), version)
    kind, _, number = what.rpartition("-")
    if is_version(number) and not sm:
        if kind == "":
            return f"this is {version.release}, not {number}"
        if kind == "ge":
            return f"{version.release} is older than {number}"
        if kind == "isa":
            return _when(f"ISA {number}", _releases_with(feature), version)
    return _when(feature, [], version)


def _explain_sm(sm: Target, version: Version) -> str:
    having = _releases_with(f"ptxas-{sm}")
    if not having and sm in atlas.targets():
        return f"{sm} is only a .target, not an -arch, from {atlas.releases()[0]} on"
    if having and sm.current_name != sm and version.release > having[-1]:
        return f"{sm} is {sm.current_name} from {_releases_with(f'ptxas-{sm.current_name}')[0]}"
    old_names = (old for old in atlas.targets() if old != sm and old.current_name == sm)
    for old in old_names:
        if version.release in _releases_with(f"ptxas-{old}"):
            return f"{_when(sm, having, version)}; {version.release} calls it {old}"
    return _when(sm, having, version)


def _explain_on_sm(ability: str, subject: str, sm: Target, version: Version) -> str:
    with_sm = _releases_with(f"ptxas-{sm}")
    having = _releases_with(f"ptxas-{ability}-{sm}")
    went_with_its_sm = (
        having and version.release > having[-1] == with_sm[-1] != atlas.releases()[-1]
    )
    if not with_sm or went_with_its_sm:
        return _explain_sm(sm, version)
    if having:
        return _when(f"{subject} on {sm}", having, version)
    able = [report for report in atlas.toolkits() if f"ptxas-{ability}" in report.features]
    arches = sorted({arch for report in able for arch in report.sms})
    if sm not in arches:
        first, second = (_span(found) for found in (_releases_with(f"ptxas-{ability}"), with_sm))
        return f"no release has both {subject} ({first}) and {sm} ({second})"
    where = ranges([arch for arch in arches if _releases_with(f"ptxas-{ability}-{arch}")], arches)
    in_words = for_reading(where).replace("+", " and later").replace("-", " to ")
    return f"{subject} is only on {in_words}"


def _when(subject: str, having: Sequence[Version], version: Version) -> str:
    known, release = atlas.releases(), version.release
    if not having:
        return f"no release from {known[0]} to {known[-1]} has {subject}"
    has_ended = having[-1] != known[-1]
    if release < having[0] != known[0]:
        end = f" and ends with {having[-1]}" if has_ended else ""
        return f"{subject} first appears in {having[0]}{end}"
    if release > having[-1] and has_ended:
        return f"{subject} ends with {having[-1]}"
    return f"{subject} is in {_span(having)}, but not in {version}"


def _span(releases: Sequence[Version]) -> str:
    return spans(releases, atlas.releases())


def _releases_with(feature: str) -> list[Version]:
    return [report.version.release for report in atlas.toolkits() if feature in report.features]
