"""A test's guards as their author meant them.

A misspelt name or an exact version is reported once, and then read as what should stand there.
Otherwise one slip would hide the other faults of a command, or show as several.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

from ptxprobe.lint import conditions
from ptxprobe.lint.branches import Guard, Path
from ptxprobe.lint.cases import Case, Test
from ptxprobe.lint.conditions import Condition, Conditions, all_of, negation
from ptxprobe.lint.names import NameFault, faults_in
from ptxprobe.lint.needs import Needs
from ptxprobe.lint.silence import IsSilenced
from ptxprobe.lint.source import Text
from ptxprobe.lint.toolkit_sets import Toolkits

Key = TypeVar("Key")
Item = TypeVar("Item")


class Reading:
    def __init__(self, test: Test, is_silenced: IsSilenced) -> None:
        self.test = test
        self.guards = test.guards
        self.name_faults: dict[Guard, tuple[NameFault, ...]] = {}
        self.from_the_future: set[Guard] = set()
        """Those that name something newer than the atlas."""
        self._meant: dict[Guard, Condition] = {}
        self._governed: dict[Guard, list[Case]] = {}
        for case in test.cases:
            for guard, truth in case.path + case.content.writer:
                if truth:
                    self._governed.setdefault(guard, []).append(case)
        for guard in self.guards:
            if faults_in(guard.condition, may_be_exact=False):
                self._read_names(guard, is_silenced)

    def governed_by(self, guard: Guard) -> list[Case]:
        """The cases that run, or get their input, only where `guard` holds."""
        return self._governed.get(guard, [])

    @cached_property
    def twins(self) -> dict[Text, list[Guard]]:
        """A guard in a DEFINE is met again at each use."""
        return _grouped(self.guards, lambda guard: guard.text)

    @cached_property
    def by_word(self) -> dict[int, list[Case]]:
        """By `Case.word_end`, which the uses of a DEFINE share."""
        return _grouped(self.test.cases, lambda case: case.word_end)

    @cached_property
    def needs(self) -> set[Needs]:
        return {case.needs for case in self.test.cases}

    def is_misworded(self, guard: Guard) -> bool:
        return bool(guard.fault) or guard in self._meant

    def meant(self, guard: Guard) -> Condition:
        return self._meant.get(guard, guard.condition)

    def along(self, path: Path) -> Conditions:
        return tuple(self.meant(g) if truth else negation(self.meant(g)) for g, truth in path)

    def of(self, case: Case) -> Conditions:
        """What holds where the case runs."""
        writers = ((all_of(self.along(path)), ran) for path, ran in case.content.provided)
        return (*self.along(case.path), *(c if ran else negation(c) for c, ran in writers))

    def input_of(self, case: Case) -> Condition | None:
        """Where the file that the case reads has been written, if the toolkit decides that."""
        writer = case.content.writer
        if not writer or case.content.provided or any(self.is_misworded(g) for g, _ in writer):
            return None
        written = all_of(self.along(writer))
        return written if conditions.mentions_ptxas(written) else None

    def without_input(self, case: Case, given: Conditions) -> Toolkits:
        """Where `given` holds and nothing has written the file that the case reads."""
        written = self.input_of(case)
        return conditions.can_hold((*given, negation(written))) if written else 0

    def _read_names(self, guard: Guard, is_silenced: IsSilenced) -> None:
        faults = faults_in(guard.condition, may_be_exact=self._may_be_exact(guard))
        if any(fault.meant is None for fault in faults):
            self.from_the_future.add(guard)
        self.name_faults[guard] = tuple(f for f in faults if not is_silenced(guard.line, f.rule))
        if meant := {fault.name: fault.meant for fault in self.name_faults[guard] if fault.meant}:
            self._meant[guard] = conditions.renamed(guard.condition, lambda n: meant.get(n, n))

    def _may_be_exact(self, guard: Guard) -> bool:
        """A test of one release's bug, or of its `--version`, does mean that release."""
        cases = self.governed_by(guard)
        is_about_a_release = bool(cases) and not any(case.must_assemble for case in cases)
        return guard.keyword in ("XFAIL", "UNSUPPORTED") or is_about_a_release


def as_written(path: Path) -> Conditions:
    return tuple(guard.condition if truth else negation(guard.condition) for guard, truth in path)


def _grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
