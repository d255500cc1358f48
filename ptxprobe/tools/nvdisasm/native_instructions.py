"""`%sass-native TABLE FIRST [LAST]`: check that families become their own machine instructions.

TABLE is a TOML file in the form of test-suites/sass/Inputs/native.toml. The check covers each SM
that the ptxas has from FIRST to LAST, and on it each family of the table that assembles there.
"""

from __future__ import annotations

import fnmatch
import itertools
import re
import time
import tomllib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput, Unsupported
from ptxprobe.inputs import TEST_LIMIT
from ptxprobe.ptx.header import Header
from ptxprobe.tools import files
from ptxprobe.tools.call import Call
from ptxprobe.tools.nvdisasm.disassembly import Stalled, disassemble_pieces
from ptxprobe.tools.nvdisasm.listing import Listing, as_text, instructions_in
from ptxprobe.tools.nvdisasm.probe import report_of, why_not_read
from ptxprobe.tools.ptxas.binary import in_use
from ptxprobe.tools.ptxas.build import build_cubin
from ptxprobe.tools.ptxas.cubin import machine_code
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.tools.ptxas.families.samples import live_module
from ptxprobe.tools.ptxas.selection import deepen
from ptxprobe.values.checks import ASSEMBLED, MATCHED, Check
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, is_target

_PREDICATE = r"(?:@\S+ )?"


class Native(NamedTuple):
    """A family's own machine instruction."""

    pattern: str
    emulated: Sequence[str] = ()
    """Wildcards for the SMs that do without it."""

    def is_due_on(self, sm: Target) -> bool:
        return not any(fnmatch.fnmatchcase(sm, wildcard) for wildcard in self.emulated)

    def is_in(self, listing: Listing) -> bool:
        pattern = re.compile(f"{_PREDICATE}(?:{self.pattern})")
        return any(map(pattern.match, instructions_in(listing)))


class _Sample(NamedTuple):
    sm: Target
    family: str
    code: bytes


def run(call: Call) -> Outcome:
    if not (2 <= len(call.arguments) <= 3 and all(map(is_target, call.arguments[1:]))):
        raise BadInput(
            "give a table, the first SM and perhaps the last, as in `x.toml sm_80 sm_89`"
        )
    name, *bounds = call.arguments
    table = parse_table(files.read(call, name, TEST_LIMIT), name)
    ptxas, deadline = deepen(in_use(call.ptxas), instructions=True), time.monotonic() + call.timeout
    first, last = Target(bounds[0]), Target(bounds[1]) if bounds[1:] else ptxas.sms[-1]
    sms = [sm for sm in ptxas.sms if first.number <= sm.number <= last.number]
    for sm in sms:
        if cause := why_not_read(report_of(call.program), sm):
            raise Unsupported(cause)

    samples, checks = [], []
    for sm in sms:
        if not (families := _due(table, ptxas, sm)):
            continue
        module = live_module(Header(ptxas.isas[-1], sm, 64), families)
        build = build_cubin(ptxas, module, [f"-arch={sm}"], deadline - time.monotonic())
        if not build.outcome.ok:
            return build.outcome
        code = machine_code(build.cubin)
        samples += [_Sample(sm, family, code[f"k{at}"]) for at, family in enumerate(families)]
        checks += [Check(ASSEMBLED, sm, cached=build.outcome.cached), Check(MATCHED, sm)]
    if not samples:
        raise Unsupported(f"ptxas {ptxas.version} has no family of {name} on {' to '.join(bounds)}")
    try:
        listings = _listings(call.program, samples, deadline)
    except Stalled as stalled:
        return stalled.outcome
    complaints = [
        as_text({f"{family} on {sm} has no {table[family].pattern}": listing})
        for (sm, family, _), listing in zip(samples, listings, strict=True)
        if not table[family].is_in(listing)
    ]
    if complaints:
        return Outcome(1, stderr="\n".join(complaints).encode())
    found = "".join(f"{sm} {family}\n" for sm, family, _ in samples)
    return Outcome(0, found.encode(), checks=tuple(checks))


def parse_table(content: bytes, name: str) -> dict[str, Native]:
    try:
        rows = tomllib.loads(content.decode("utf-8-sig"))["native"]
        table = {family: _native(row) for family, row in rows.items()}
    except (KeyError, ValueError, TypeError, AttributeError, re.error) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInput(f"{name} is not a table of native instructions: {cause}") from None
    if strange := [family for family in table if family not in catalogue()]:
        raise BadInput(f"{name} names {strange[0]}, which is no instruction family")
    return table


def _native(row: str | Mapping[str, str]) -> Native:
    native = Native(row) if isinstance(row, str) else Native(row["native"], row["emulated"])
    if isinstance(native.emulated, str):
        raise TypeError("`emulated` is not a list")
    re.compile(native.pattern)
    return native


def _due(table: Mapping[str, Native], ptxas: Report, sm: Target) -> list[str]:
    families = ptxas.families or {}
    return [name for name, native in table.items() if sm in families[name] and native.is_due_on(sm)]


def _listings(nvdisasm: str, samples: Sequence[_Sample], deadline: float) -> list[Listing]:
    """One run of nvdisasm serves sm_100, sm_100f and sm_100a: the last has all of the others."""
    listings = []
    for _, group in itertools.groupby(samples, lambda sample: sample.sm.number):
        alike = list(group)
        richest = max((each.sm for each in alike), key=lambda sm: (sm.suffix == "a", sm.suffix))
        pieces = [each.code for each in alike]
        listings += disassemble_pieces(nvdisasm, richest, pieces, deadline - time.monotonic())
    return listings
