"""The rules about guards: each finds one kind of fault in a test."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.branches import Guard
from ptxprobe.lint.cases import Case, Test
from ptxprobe.lint.conditions import can_hold, mentions_ptxas, negation, renamed, written
from ptxprobe.lint.demand import Arch, Demand, contradiction, refusal_of, works_on
from ptxprobe.lint.findings import Finding, Fix, PtxasCommand, Rule
from ptxprobe.lint.intent import Intent, as_written
from ptxprobe.lint.mend.planner import Planner
from ptxprobe.lint.mend.renaming import Renamer
from ptxprobe.lint.silence import IsSilenced
from ptxprobe.lint.toolkit_sets import NO_PTXAS, Toolkits, described


def findings_in(test: Test, scope: Toolkits, is_silenced: IsSilenced) -> Iterator[Finding]:
    """The errors, notes and offers for the guards of `test`, on the toolkits of `scope`."""
    intent = Intent(test, is_silenced)
    planner = Planner(intent, scope)
    renamer = Renamer(intent, planner)
    yield from _wording(intent, renamer)
    yield from _never_true(intent, planner, scope)
    for case in () if test.always_xfails else test.cases:
        for finding in _failures(intent, planner, case, scope):
            if finding.rule != Rule.TOO_WEAK or not renamer.also_mends(case):
                yield finding
    yield from _dropped_sms(intent, planner, scope)


def commands_in(test: Test, scope: Toolkits) -> list[PtxasCommand]:
    """Each command of `test` that reaches ptxas, with the toolkits that run it."""
    commands: dict[tuple[int, int], PtxasCommand] = {}
    for case in test.cases:
        line, runs_on, blind_spot = commands.get(case.place) or (case.line, 0, None)
        runs_on |= can_hold(as_written(case.path)) & scope & ~NO_PTXAS
        commands[case.place] = PtxasCommand(line, runs_on, blind_spot or case.blind_spot)
    return list(commands.values())


def _wording(intent: Intent, renamer: Renamer) -> Iterator[Finding]:
    """Bad syntax, names that are never defined, and exact versions."""
    for guard in intent.guards:
        fix = renamer.fix_for(guard) if intent.is_misworded(guard) else None
        if guard.fault:
            yield Finding(guard.line, Rule.SYNTAX, guard.fault, fix)
        for fault in intent.name_faults.get(guard, ()):
            if fault.meant:
                advice = fix or Fix(written(renamed(guard.condition, {fault.name: fault.meant})))
                yield Finding(guard.line, fault.rule, fault.message, advice)
            else:
                yield Finding(guard.line, fault.rule, fault.message, is_error=False)


def _never_true(intent: Intent, planner: Planner, scope: Toolkits) -> Iterator[Finding]:
    """Guards, and then commands, that no toolkit gets past."""
    excused = {guard for guard in intent.guards if intent.is_misworded(guard)}
    excused |= intent.from_the_future
    for guard in intent.guards:
        if guard.keyword == "XFAIL" or guard in excused or not mentions_ptxas(guard.condition):
            continue
        around = intent.test.gate + guard.within if guard.keyword == "%if" else guard.within
        holds = can_hold(intent.along((*around, (guard, guard.keyword != "UNSUPPORTED"))))
        if not holds & (scope | NO_PTXAS) and can_hold(intent.along(around)) & (scope | NO_PTXAS):
            excused.add(guard)
            # What is false only within the chosen range is right as it stands.
            fix = None if holds else planner.retargeted(guard)
            # An -arch for toolkits older than the atlas switches no check off.
            is_error = not guard.argument.startswith(("-arch", "--gpu-name"))
            yield Finding(guard.line, Rule.NEVER_TRUE, _why_never(guard, scope), fix, is_error)

    # Each guard of a command can be fine, as in the `%else` of one that always holds.
    alive = {case.place for case in intent.test.cases if can_hold(intent.along(case.path)) & scope}
    for case in intent.test.cases:
        if case.place not in alive and excused.isdisjoint(guard for guard, _ in case.path):
            foreign = tuple(each for each in intent.along(case.path) if not mentions_ptxas(each))
            if can_hold(foreign) & scope:
                message = f"the guards let this command run on none of {described(scope)}"
                yield Finding(case.line, Rule.NEVER_TRUE, message)


def _why_never(guard: Guard, scope: Toolkits) -> str:
    among = described(scope & ~NO_PTXAS)
    if guard.keyword == "UNSUPPORTED":
        return f"UNSUPPORTED: {guard.text.value} leaves none of {among} to run this test"
    if can_hold((guard.condition,)) & scope:
        return f"`{guard.text.value}` is false wherever the guards around it hold"
    return f"`{guard.text.value}` holds on none of {among}"


def _failures(intent: Intent, planner: Planner, case: Case, scope: Toolkits) -> Iterator[Finding]:
    """A command that runs where it cannot work, for want of an `-arch` or of a stricter guard."""
    if not case.must_assemble or any(guard.fault for guard, _ in case.path):
        return
    demand, target = case.demand, case.demand.header.target
    given = (*intent.conditions_of(case), *(negation(intent.meant(x)) for x in intent.test.xfails))
    refused, small_gpu, no_input = (each & scope for each in intent.failures(case, demand, given))
    if refused and demand.arch is Arch.DEFAULT:
        demand, flag, edits = planner.arch_for(case)
        if lacking := refused & works_on(demand):
            defaults = dict.fromkeys(each.default_sm for each in toolkit_sets.members(lacking))
            message = (
                f".target {target} does not fit the default -arch ({', '.join(defaults)}), "
                f"so the command fails on {described(lacking)}"
            )
            yield Finding(case.line, Rule.MISSING_ARCH, message, Fix(flag, edits), toolkits=lacking)
            refused &= ~lacking
    failing = refused | small_gpu | no_input
    if not failing:
        return
    reasons = [*_refusals(demand, refused)]
    if small_gpu:
        reasons.append(f"{described(small_gpu)} (with a GPU that cannot run {target})")
    if no_input:
        reasons.append(f"{described(no_input)} (the line that writes its input did not run)")
    message = f"the command runs and fails on {'; '.join(reasons)}"
    if (cause := contradiction(demand)) and failing != NO_PTXAS:
        message = f"the command cannot work on any toolkit: {cause}"
    yield Finding(case.line, Rule.TOO_WEAK, message, planner.for_failure(case), toolkits=failing)


@lru_cache(maxsize=4096)
def _refusals(demand: Demand, toolkits: Toolkits) -> list[str]:
    """Why each of `toolkits` refuses the command, such as `11.8-12.2 (no PTX ISA 8.3)`."""
    groups: dict[object, Toolkits] = {}
    for bit, toolkit in toolkit_sets.each():
        if bit & toolkits:
            cause = refusal_of(demand, toolkit)
            groups[cause] = groups.get(cause, 0) | bit
    reasons = [f"{described(group)} ({cause})" for cause, group in groups.items()]
    return reasons + [described(NO_PTXAS)] * (toolkits & NO_PTXAS)


def _dropped_sms(intent: Intent, planner: Planner, scope: Toolkits) -> Iterator[Finding]:
    """Sound guards that turn a command off only because its `-arch` is gone."""
    for guard in intent.guards:
        holds = can_hold((guard.condition,))
        if holds & toolkit_sets.newest() or not holds or intent.is_misworded(guard):
            continue
        later = scope & -(1 << holds.bit_length())
        if later and (fix := planner.retargeted(guard)):
            message = f"`{guard.text.value}` turns the command off on {described(later)}"
            yield Finding(guard.line, Rule.DROPPED_SM, message, fix, is_error=False)
