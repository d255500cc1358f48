"""The rules: each finds one kind of fault in a test."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from ptxprobe.lint import mend, toolkit_sets
from ptxprobe.lint.branches import Guard
from ptxprobe.lint.cases import Case, Test
from ptxprobe.lint.conditions import (
    can_hold,
    can_hold_on_a_gpu_without,
    mentions_ptxas,
    negation,
)
from ptxprobe.lint.findings import Command, Finding, Fix, Rule
from ptxprobe.lint.needs import Arch, Needs, contradiction, obstacle, with_arch, works_on
from ptxprobe.lint.reading import Reading, as_written
from ptxprobe.lint.silence import IsSilenced
from ptxprobe.lint.toolkit_sets import NO_PTXAS, Toolkits, described

_MARCH = re.compile(r"\b(?:llc|opt)\b([^|;&]*?\s--?march[= ]+(nvptx(?:64)?)\b[^|;&]*)")


def findings_in(test: Test, scope: Toolkits, is_silenced: IsSilenced) -> list[Finding]:
    reading = Reading(test, is_silenced)
    found = [Finding(line, Rule.SYNTAX, fault) for line, fault in test.faults]
    found += _wording(reading)
    found += _never_true(reading, scope)
    if not test.always_xfails:
        for case in test.cases:
            found += _failures(reading, case, scope)
    found += march_notes(test)
    unique = {finding[:3]: finding for finding in found if not is_silenced(*finding[:2])}
    return sorted(unique.values(), key=lambda finding: finding.line)


def commands_in(test: Test, scope: Toolkits) -> list[Command]:
    commands: dict[tuple[int, int], Command] = {}
    for case in test.cases:
        line, runs_on, blind_spot = commands.get(case.place) or Command(case.line, 0)
        runs_on |= can_hold(as_written(case.path)) & scope & ~NO_PTXAS
        commands[case.place] = Command(line, runs_on, blind_spot or case.blind_spot)
    return list(commands.values())


def march_notes(test: Test) -> Iterator[Finding]:
    for directive in test.directives:
        found = "march" in directive.text.value and _MARCH.search(directive.text.value)
        if found and "mtriple" not in found[1]:
            message = f"-march={found[2]} keeps the rest of the host's triple"
            yield Finding(directive.line, Rule.MARCH, message, Fix(f"-mtriple={found[2]}"), False)


def _wording(reading: Reading) -> Iterator[Finding]:
    for guard in reading.guards:
        fix = mend.reworded(reading, guard) if reading.is_misworded(guard) else None
        if guard.fault:
            yield Finding(guard.line, Rule.SYNTAX, guard.fault, fix)
        for fault in reading.name_faults.get(guard, ()):
            is_error = fault.meant is not None
            yield Finding(
                guard.line, fault.rule, fault.message, fix if is_error else None, is_error
            )


def _never_true(reading: Reading, scope: Toolkits) -> Iterator[Finding]:
    excused = {guard for guard in reading.guards if reading.is_misworded(guard)}
    excused |= reading.from_the_future
    for guard in reading.guards:
        if guard.keyword == "XFAIL" or guard in excused or not mentions_ptxas(guard.condition):
            continue
        around = reading.test.gate + guard.within if guard.keyword == "%if" else guard.within
        own = ((guard, guard.keyword != "UNSUPPORTED"),)
        holds = can_hold(reading.along(around + own))
        if not holds & (scope | NO_PTXAS) and can_hold(reading.along(around)) & (scope | NO_PTXAS):
            excused.add(guard)
            # What is false only within the chosen range is right as it stands.
            fix = None if holds else mend.revived(reading, guard)
            message = _why_never(reading, guard, scope)
            # An -arch for toolkits older than the atlas switches no check off.
            is_error = not guard.argument.startswith(("-arch", "--gpu-name"))
            yield Finding(guard.line, Rule.NEVER_TRUE, message, fix, is_error)

    # Each guard of a command can be fine, as in the `%else` of one that always holds.
    alive = {
        case.place for case in reading.test.cases if can_hold(reading.along(case.path)) & scope
    }
    for case in reading.test.cases:
        if case.place not in alive and excused.isdisjoint(guard for guard, _ in case.path):
            foreign = tuple(c for c in reading.along(case.path) if not mentions_ptxas(c))
            if can_hold(foreign) & scope:
                message = f"the guards let this command run on none of {described(scope)}"
                yield Finding(case.line, Rule.NEVER_TRUE, message)


def _why_never(reading: Reading, guard: Guard, scope: Toolkits) -> str:
    among = described(scope & ~NO_PTXAS)
    if guard.keyword == "UNSUPPORTED":
        return f"UNSUPPORTED: {guard.text.value} leaves none of {among} to run this test"
    if can_hold((guard.condition,)) & scope:
        return f"`{guard.text.value}` is false wherever the guards around it hold"
    return f"`{guard.text.value}` holds on none of {among}{mend.way_out(reading, guard)}"


def _failures(reading: Reading, case: Case, scope: Toolkits) -> Iterator[Finding]:
    if not case.must_assemble or any(guard.fault for guard, _ in case.path):
        return
    needs, target = case.needs, case.needs.module.target
    conditions = (*reading.of(case), *(negation(reading.meant(x)) for x in reading.test.xfails))
    failing = can_hold(conditions) & scope & ~works_on(needs)
    if lacking := failing & works_on(with_arch(needs)):
        defaults = dict.fromkeys(toolkit.default_sm for toolkit in toolkit_sets.members(lacking))
        message = (
            f".target {target} does not fit the default -arch ({', '.join(defaults)}), "
            f"so the command fails on {described(lacking)}"
        )
        flag = mend.added_arch(reading, case)
        yield Finding(case.line, Rule.MISSING_ARCH, message, flag, toolkits=lacking)
    failing &= ~lacking
    reasons = _obstacles(with_arch(needs), failing) if failing else []
    small = target and needs.arch is Arch.DEVICE and can_hold_on_a_gpu_without(target, conditions)
    if small := (small or 0) & scope & ~failing:
        reasons = [*reasons, f"{described(small)} (with a GPU that cannot run {target})"]
        failing |= small
    if starved := reading.without_input(case, conditions) & scope & ~failing:
        reasons = [*reasons, f"{described(starved)} (the line that writes its input did not run)"]
        failing |= starved
    if failing and not ((guard := mend.holder(reading, case)) and reading.is_misworded(guard)):
        message = f"the command runs and fails on {'; '.join(reasons)}"
        if (cause := contradiction(needs)) and failing != NO_PTXAS:
            message = f"the command cannot work on any toolkit: {cause}"
        fix = mend.tightened(reading, case)
        yield Finding(case.line, Rule.TOO_WEAK, message, fix, toolkits=failing)


@lru_cache(maxsize=4096)
def _obstacles(needs: Needs, toolkits: Toolkits) -> list[str]:
    """Such as `11.8-12.2 (no PTX ISA 8.3)`."""
    groups: dict[str | None, Toolkits] = {}
    for bit, toolkit in toolkit_sets.each():
        if bit & toolkits:
            cause = obstacle(needs, toolkit)
            groups[cause] = groups.get(cause, 0) | bit
    reasons = [f"{described(group)} ({cause})" for cause, group in groups.items()]
    return reasons + [described(NO_PTXAS)] * (toolkits & NO_PTXAS)
