"""Find where else a reduced module fails: on which toolkits, optimisation levels and SMs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.atlas.refusal import refusals
from ptxprobe.errors import PtxprobeError
from ptxprobe.process.threads import in_parallel
from ptxprobe.ptx.header import Header, parse_header
from ptxprobe.reduce.failures import COMMAND, Failure
from ptxprobe.reduce.trials import Setup
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas.binary import probe_binary
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, goes_to
from ptxprobe.values.version import Version

FAILS = "fails"
PASSES = "passes"
FAILS_OTHERWISE = "fails-otherwise"
CANNOT_TAKE = "cannot-take"
"""The toolkit lacks the module's ISA or SM."""

_LEVELS = ("-O0", "-O1", "-O2", "-O3")
_TARGET = re.compile(rb"^(\s*\.target\s[^\n]*?)\b(?:sm|compute)_\w+", re.MULTILINE)


class Survey(NamedTuple):
    """How the module fares when one thing is changed. Each value is one of the words above."""

    toolkits: dict[str, str]
    levels: dict[str, str]
    sms: dict[str, str]
    nearest_passing: Version | None


def survey(
    module: bytes,
    failure: Failure,
    setup: Setup,
    toolkits: Sequence[Report],
    run: Callable[[Setup, bytes], Outcome],
    jobs: int | None,
) -> Survey:
    """Try `module` on each of `toolkits`; and on its own toolkit, at each level and for each SM."""
    header = parse_header(module)

    def fate(case: tuple[Setup, bytes]) -> str:
        changed, text = case
        is_other_toolkit = changed.ptxas is not setup.ptxas
        if is_other_toolkit and not can_take(changed, header):
            return CANNOT_TAKE
        outcome = run(changed, text)
        if failure.is_shown_by(outcome):
            return FAILS
        if failure.kind == COMMAND:  # That it said no does not show that ptxas took the module.
            outcome = run(changed._replace(command=""), text)
        return PASSES if outcome.ok else FAILS_OTHERWISE

    def fates(cases: dict[str, tuple[Setup, bytes]]) -> dict[str, str]:
        return dict(zip(cases, in_parallel(fate, cases.values(), jobs), strict=True))

    by_toolkit = fates({each.version: (setup._replace(ptxas=each), module) for each in toolkits})
    by_level = fates({level: (setup.at_level(level), module) for level in _LEVELS})
    by_sm = fates(
        {sm: (setup._replace(arch=sm), _for_sm(module, header, sm)) for sm in setup.ptxas.sms}
    )
    versions = (each.version for each in nearest_first(toolkits, setup.ptxas))
    nearest = next((version for version in versions if by_toolkit[version] == PASSES), None)
    return Survey(by_toolkit, by_level, by_sm, nearest)


def having(fates: Mapping[str, str], wanted: str) -> list[str]:
    """The toolkits, levels or SMs that have the fate `wanted`."""
    return [name for name, fate in fates.items() if fate == wanted]


def toolkits_beside(ptxas: Report) -> list[Report]:
    """`ptxas` and every other one on this machine that works, oldest first, each version once."""

    def probed(path: str) -> Report:
        try:
            return probe_binary(path)
        except PtxprobeError:  # A broken one has no part in this.
            return ptxas

    paths = [*find.installed().values(), *(path for path, _ in find.discovered())]
    reports = {each.version: each for each in reversed([ptxas, *in_parallel(probed, paths)])}
    return [reports[version] for version in sorted(reports)]


def nearest_first(toolkits: Sequence[Report], ptxas: Report) -> list[Report]:
    """The other `toolkits`, the fewest releases away first, and of two as near, the newer."""
    own, *releases = (each.version.release for each in (ptxas, *toolkits))
    order = sorted({own, *releases, *atlas.releases()})

    def distance(other: Report) -> tuple[int, bool]:
        steps = abs(order.index(other.version.release) - order.index(own))
        return steps, other.version < ptxas.version

    return sorted((each for each in toolkits if each.version != ptxas.version), key=distance)


def can_take(setup: Setup, header: Header) -> bool:
    """Whether the toolkit has the SM and the ISA that a trial needs."""
    reasons = refusals(
        setup.ptxas,
        target=header.target,
        isa=header.isa,
        address_size=header.address_size,
        arch=setup.arch,
    )
    return not any(reasons)


def _for_sm(module: bytes, header: Header, sm: Target) -> bytes:
    """`module`, with `sm` as its target if its own does not go to that SM."""
    return module if goes_to(header.target, sm) else _TARGET.sub(rb"\1" + sm.encode(), module, 1)
