"""Choose the `-arch` that keeps a command running on old and new toolkits, and write it."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.cases import Case
from ptxprobe.lint.demand import Arch, Demand, contradiction, with_own_arch, works_on
from ptxprobe.lint.findings import Rule
from ptxprobe.lint.intent import Intent, Proposal, grouped
from ptxprobe.lint.mend.dependence import Dependence, Node
from ptxprobe.lint.source import Edit, insertion
from ptxprobe.lint.toolkit_sets import Toolkits
from ptxprobe.lint.wrappers import SHELLS
from ptxprobe.values.target import Target, is_target, nearest_arch

_ARCH_FLAG = re.compile(r"(?<![^\s{])--?(?:arch|gpu-name)(?:=| +)(sm_[0-9]+[a-z]?)\b")
# A newer SM draws new warnings, as for `shfl` without `.sync`.
_FAIL_ON_WARNINGS = frozenset({"-Werror", "--warning-as-error", "-warning-as-error"})


class ArchChoice(NamedTuple):
    """The `-arch` that a command should have."""

    demand: Demand
    """What the command then demands."""
    flag: str = ""
    """Empty if the command is best as it is."""
    edits: tuple[Edit, ...] = ()


class _Site(NamedTuple):
    """Where in the file a flag goes."""

    start: int
    end: int
    prefix: str
    """What stands before the SM's name, where only that is to be replaced."""
    is_shared: bool
    """Whether that is in a DEFINE, and so counts for each of its uses."""


def dropped_arch(demand: Demand) -> Target | None:
    """The `-arch` that a command gives, if the newest toolkit no longer has it."""
    arch = demand.arch
    if isinstance(arch, Arch) or toolkit_sets.having(f"ptxas-{arch}") & toolkit_sets.newest():
        return None
    return Target(arch) if is_target(arch) else None


@lru_cache(maxsize=4096)
def best_arch(demand: Demand, wanted: Toolkits) -> ArchChoice:
    """The lowest `-arch` with which the command works on the most of `wanted`. It has no edits."""
    own = with_own_arch(demand)
    if works_on(demand) and not wanted & works_on(own) & ~works_on(demand):
        own = demand
    best = own
    if (old := dropped_arch(own)) and not contradiction(own):
        for new in _successors(old):
            other = own._replace(arch=new)
            if works_on(other) & wanted & ~works_on(best):
                if not works_on(best) & wanted & ~works_on(other):
                    best = other
                elif new == old.current_name and old == own.header.target:
                    either = f"%if ptxas-{new} %{{-arch={new}%}} %else %{{-arch={old}%}}"
                    return ArchChoice(own._replace(arch=Arch.NEAREST), either)
    return ArchChoice(best, "" if best == demand else f"-arch={best.arch}")


@lru_cache(maxsize=256)
def _successors(arch: Target) -> list[Target]:
    """The nearest `-arch` to `arch` on each toolkit, lowest first."""
    nearest = {nearest_arch(arch, toolkit.sms) for _, toolkit in toolkit_sets.each()}
    return sorted(each for each in nearest if each and each != arch)


class Arches:
    """The `-arch` for each command of one test."""

    def __init__(self, intent: Intent, dependence: Dependence) -> None:
        self._intent, self._dependence = intent, dependence
        self._agreed: dict[tuple[_Site, Proposal | None], str | None] = {}

    def choice_for(self, case: Case, proposal: Proposal | None = None) -> ArchChoice:
        """The best `-arch` that can be written into the command, given where it is to run.

        Where a missing flag cannot be written, the choice is advice. Where one that is there
        cannot be replaced, the command stays as it is.
        """
        is_missing = case.demand.arch is Arch.DEFAULT
        if not is_missing and not dropped_arch(case.demand):
            return ArchChoice(case.demand)
        wanted = self._where_any_runs(self._intent.variants[case.place], proposal)
        choice = best_arch(case.demand, wanted)
        if not choice.flag or (
            is_missing and self._intent.is_silenced(case.line, Rule.MISSING_ARCH)
        ):
            return choice
        node = self._dependence.node_of(case)
        site = node and (_site_to_add(case, node) if is_missing else _site_to_replace(case, node))
        if not site or self._flag_that_all_want(site, case, proposal) != choice.flag:
            return choice if is_missing else ArchChoice(case.demand)
        if is_missing:
            return choice._replace(edits=(insertion(site.start, f" {choice.flag}"),))
        text = choice.flag.replace("-arch=", site.prefix)
        return choice._replace(edits=(Edit(site.start, site.end, text),))

    def _flag_that_all_want(self, site: _Site, case: Case, proposal: Proposal | None) -> str | None:
        """The flag that suits every case which an edit at `site` would change, if there is one."""
        key = site, None if site.is_shared else proposal
        if key not in self._agreed:
            intent = self._intent
            cases = self._uses[case.program_end] if site.is_shared else intent.variants[case.place]
            live = [each for each in cases if intent.runs_on(each, key[1])] or cases
            wanted = self._where_any_runs(live, key[1])
            flags = {(best_arch(each.demand, wanted).flag, each.demand.arch) for each in live}
            flag = flags.pop()[0]
            # lit expands a `%if` before the substitutions, so none can stand in a DEFINE.
            fits = not flags and not (site.is_shared and flag.startswith("%if"))
            is_safe = site.start == site.end or all(map(self._may_change_arch, live))
            self._agreed[key] = flag if fits and is_safe else None
        return self._agreed[key]

    def _may_change_arch(self, case: Case) -> bool:
        """Whether the test asks no more of the command than that ptxas takes the module."""
        node = self._dependence.node_of(case)
        if not node or node.readers or node.hides_commands or not case.must_assemble:
            return False
        return _FAIL_ON_WARNINGS.isdisjoint(node.stage.words)

    def _where_any_runs(self, cases: list[Case], proposal: Proposal | None) -> Toolkits:
        toolkits = 0
        for case in cases:
            toolkits |= self._intent.runs_on(case, proposal)
        return toolkits

    @cached_property
    def _uses(self) -> dict[int, list[Case]]:
        return grouped(self._intent.test.cases, lambda case: case.program_end)


def _site_to_add(case: Case, node: Node) -> _Site:
    """After the program's name; or, if that is in a DEFINE, after its use where possible."""
    run, program = case.run, case.program
    before, after = run.text.value[program.start - 1], run.text.value[program.end :][:1]
    end = program.end + (before == after and before in "'\"" and node.tool not in SHELLS)
    for index in (end, *[node.stage.end] * (not node.stage.words[-1].count(" "))):
        is_in_another_branch = any(end < guard.start < index for guard in run.guards)
        if (offset := run.own_offset(index)) is not None and not is_in_another_branch:
            return _Site(offset, offset, "", False)
    offset = run.text.offset(end - 1) + 1
    return _Site(offset, offset, "", True)


def _site_to_replace(case: Case, node: Node) -> _Site | None:
    """The flag that gives the command its `-arch`, if it stands in one piece."""
    text = case.run.text
    flags = _ARCH_FLAG.finditer(text.value, case.program.end, node.stage.end)
    found = [flag for flag in flags if flag[1] == case.demand.arch]
    if len(found) != 1:
        return None
    [flag] = found
    start, end = text.offset(flag.start()), text.offset(flag.end() - 1) + 1
    is_shared = case.run.own_offset(flag.start() + 1) is None
    # A DEFINE that holds the flag without the program may serve other programs too.
    is_apart = is_shared and start - case.program_end != flag.start() - case.program.end
    if end - start != len(flag[0]) or is_apart:
        return None
    return _Site(start, end, flag[0].removesuffix(flag[1]), is_shared)
