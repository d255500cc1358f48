"""Test files that run once for each SM or ISA.

    FOR-EACH: AXIS [if EXPRESSION]

The file is then a template in which `%{sm}` and `%{isa}` are filled in. The one that is not the
axis stands for the newest ISA, or the oldest SM, that the ptxas accepts.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Set
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.errors import BadInput
from ptxprobe.features.expression import holds
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, versions_up_to

KEYWORD = b"FOR-EACH:"
_DIRECTIVE = re.compile(r"\s*(?P<axis>[\w-]+)(?:\s+if\s+(?P<condition>.*\S))?\s*")


class Variant(NamedTuple):
    name: str
    sm: Target
    isa: Isa
    feature: str = ""
    """The feature that it exists for, if it is there because of one."""

    def fill(self, text: bytes) -> bytes:
        return text.replace(b"%{sm}", self.sm.encode()).replace(b"%{isa}", self.isa.encode())

    def unfill(self, text: str, template: bytes) -> str:
        """`text`, with each name that `template` uses back in the place of its value."""
        for name, value in (("%{sm}", self.sm), ("%{isa}", self.isa)):
            if name.encode() in template:
                text = re.sub(rf"(?<![\w.]){re.escape(value)}(?![\w.])", name, text)
        return text


def _sms(report: Report) -> Iterable[Variant]:
    return (Variant(sm, sm, report.isas[-1], f"ptxas-{sm}") for sm in report.sms)


def _isas(report: Report) -> Iterable[Variant]:
    return (Variant(isa, report.sms[0], isa, f"ptxas-isa-{isa}") for isa in report.isas)


def _absent_sms(report: Report) -> Iterable[Variant]:
    """A variant for each SM that this ptxas lacks: other toolkits', and the next to come."""
    following = Target(f"sm_{max(*report.sms, *atlas.targets()).number // 10 + 1}0")
    absent = {*atlas.targets(), following} - {*report.sms}
    return (Variant(sm, sm, report.isas[-1]) for sm in sorted(absent))


def _absent_isas(report: Report) -> Iterable[Variant]:
    """A variant for each ISA that this ptxas lacks.

    They are those of later toolkits, the next that may come, and the first gap after each major.
    """
    major, minor = report.isas[-1].parts
    unreleased = set(versions_up_to(report.isas[-1], 1)) - {*report.isas}
    gaps = {isa.parts[0]: isa for isa in sorted(unreleased, reverse=True)}.values()
    absent = {*atlas.isas(), *gaps, Isa(f"{major}.{minor + 1}")} - {*report.isas}
    return (Variant(isa, report.sms[0], isa) for isa in sorted(absent))


AXES: dict[str, Callable[[Report], Iterable[Variant]]] = {
    "sm": _sms,
    "isa": _isas,
    "absent-sm": _absent_sms,
    "absent-isa": _absent_isas,
}


def directive(text: bytes) -> tuple[str, str] | None:
    """The axis and the condition, or None if `text` is no template."""
    if KEYWORD not in text:
        return None
    _, rest, *more = text.split(KEYWORD)
    found = _DIRECTIVE.fullmatch(rest.partition(b"\n")[0].decode(errors="replace"))
    if more or not found or found["axis"] not in AXES:
        raise BadInput(f"a test takes one `FOR-EACH: {'|'.join(AXES)} [if EXPRESSION]`")
    return found["axis"], found["condition"] or "true"


def variants(text: bytes, report: Report | None, features: Set[str]) -> list[Variant] | None:
    """The variants of the template `text` on one ptxas, or None if `text` is no template."""
    found = directive(text)
    if found is None:
        return None
    axis, condition = found
    candidates = AXES[axis](report) if report else ()
    return [each for each in candidates if holds(each.fill(condition.encode()).decode(), features)]


def example(report: Report | None) -> Variant:
    """Any variant, with which to read a template to which none applies."""
    return next(iter(_sms(report or atlas.toolkits(families=False)[-1])))
