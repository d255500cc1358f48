"""The condition under which some commands work, once each has its best `-arch`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.lint.cases import Case
from ptxprobe.lint.conditions import Condition, can_hold, conjuncts, negation
from ptxprobe.lint.demand import Arch
from ptxprobe.lint.intent import Intent, Proposal, grouped
from ptxprobe.lint.mend.arch import ArchChoice, Arches
from ptxprobe.lint.mend.wording import joint_terms, merged
from ptxprobe.lint.source import Edit
from ptxprobe.lint.toolkit_sets import NO_PTXAS


class Narrowing(NamedTuple):
    """A sound condition for some commands, and the changes of `-arch` that it counts on."""

    condition: Condition
    arch_edits: tuple[Edit, ...]
    replaced_flags: tuple[str, ...]
    """The flags that take the place of an `-arch` that is gone."""


def narrowed(
    intent: Intent,
    arches: Arches,
    cases: Sequence[Case],
    proposal: Proposal | None,
    floors: tuple[str, ...],
) -> Narrowing | None:
    """The condition of `proposal` with what `cases` demand; with no proposal, a new condition.

    None if no condition is sound for all of `cases` and lets each run wherever it works.
    """
    live = [case for case in cases if intent.runs_on(case, proposal)] or cases
    choices = {case: arches.choice_for(case, proposal) for case in live}
    terms = joint_terms(tuple(dict.fromkeys(choice.demand for choice in choices.values())))
    if terms is None:
        return None
    base = proposal[1] if proposal else "ptxas"
    condition = merged(base, terms, floors)
    for case in live:  # A reader must not run where the writer of its input does not.
        given = (*intent.conditions_of(case, proposal), condition)
        if (written := intent.input_of(case)) and can_hold((*given, negation(written))) & ~NO_PTXAS:
            condition = merged(condition, tuple(conjuncts(written)))
    if _turns_off_what_works(intent, choices, proposal, condition):
        return None
    replacing = (each for case, each in choices.items() if case.demand.arch is not Arch.DEFAULT)
    return Narrowing(
        condition,
        tuple(edit for choice in choices.values() for edit in choice.edits),
        tuple(dict.fromkeys(choice.flag for choice in replacing if choice.flag)),
    )


def _turns_off_what_works(
    intent: Intent, choices: dict[Case, ArchChoice], proposal: Proposal | None, condition: Condition
) -> bool:
    # A compiler that builds for several SMs has a case for each, and works only where all do.
    together = grouped(choices, lambda case: (case.place, case.path, case.content.provided))
    for cases in together.values():
        given = intent.conditions_of(cases[0], proposal)
        working = intent.runs_on(cases[0], proposal)
        for case in cases:
            failures = intent.failures(case, choices[case].demand, given)
            working &= ~failures.refused & ~failures.no_input
        if working & ~can_hold((*given, condition)):
            return True
    return False
