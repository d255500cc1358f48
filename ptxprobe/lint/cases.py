"""A lit test, reduced to its guards and the ways in which it can reach ptxas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ptxprobe.errors import BadInput
from ptxprobe.lint.branches import MARK, Expansion, Guard, GuardPath, ProgramName, tree_of
from ptxprobe.lint.dataflow import effects_of
from ptxprobe.lint.demand import Arch, Demand, KnownHeader
from ptxprobe.lint.effects import PtxasCall, Split, Write
from ptxprobe.lint.mlir import SERIALISING_PASSES
from ptxprobe.lint.script_lines import EXPRESSION_KEYWORDS, Definitions, LitDirective, directives_in
from ptxprobe.lint.source import Text, encoded
from ptxprobe.lint.workspace import Content, Neighbours, Workspace

EXPRESSION_LIMIT = 500

_SIGN_OF_FILES = re.compile(r">|-o[\s=]|(?:output|split)-file|(?:cp|mv|tee|sed|mkdir)\s|elf\.o")
_SIGN_OF_PTXAS = re.compile(r"ptxas|%if|%gpu|%sass|clang|mlir-opt|%sycl|icpx")
_SIGN_OF_A_GPU_BUILD = re.compile("|".join((*SERIALISING_PASSES, "-arch[= ]sm_")))
_ITEM = re.compile(r"[^,]+")


@dataclass(eq=False, slots=True)
class RunLine:
    """One RUN line."""

    directive: LitDirective
    text: Text
    """With the test's own substitutions made."""
    guards: Sequence[Guard] = ()
    programs: Sequence[ProgramName] = ()

    def own_offset(self, index: int) -> int | None:
        """The place in the file of `index` in the text; None if that is inside a DEFINE."""
        own = self.directive.text
        first, last = own.offset(0), own.offset(len(own.value))
        # Where the use of a DEFINE starts, only the character before it is the line's own.
        both = (self.text.offset(index), self.text.offset(max(index - 1, 0)) + 1)
        return next((offset for offset in both if first <= offset <= last), None)


@dataclass(eq=False, slots=True)
class Case:
    """One command that reaches ptxas, with one value for each `%if` that bears on it."""

    run: RunLine
    program: ProgramName
    path: GuardPath
    """The file's guards, and then those of the RUN line."""
    call: PtxasCall
    content: Content
    demand: Demand

    @property
    def line(self) -> int:
        return self.run.directive.line

    @property
    def place(self) -> tuple[int, int]:
        """The line and column of the command, which all its cases share."""
        return self.run.directive.line, self.program.start

    @property
    def program_end(self) -> int:
        """The offset in the file that follows the program's name. Uses of a DEFINE share it."""
        return self.run.text.offset(self.program.end - 1) + 1

    @property
    def must_assemble(self) -> bool:
        """Whether the test is sure to fail if ptxas refuses the module."""
        call = self.call
        return call.assembles and not call.may_fail and not call.doubt

    @property
    def blind_spot(self) -> str | None:
        """Why the command cannot be judged in full."""
        if self.call.may_fail:
            return "it is meant to fail"
        if self.call.doubt or self.demand.is_complete or not self.call.assembles:
            return self.call.doubt or None
        parts = zip(("SM", "ISA", "address size"), self.demand.header, strict=True)
        unknown = [name for name, value in parts if value is None]
        unknown += ["-arch"] * (self.demand.arch is Arch.UNKNOWN)
        return f"cannot tell its {', '.join(unknown)}"


@dataclass
class Test:
    """All that lint reads in one file."""

    directives: list[LitDirective]
    is_cuda: bool = False
    """Whether clang takes the file for CUDA by its suffix."""
    gate: GuardPath = ()
    """What REQUIRES and UNSUPPORTED ask."""
    xfails: list[Guard] = field(default_factory=list)
    always_xfails: bool = False
    passes_files: bool = False
    """Whether one command may write a file for another."""
    runs: list[RunLine] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)
    """Lines that lit cannot read, and why."""

    @property
    def guards(self) -> list[Guard]:
        inner = (guard for run in self.runs for guard in run.guards)
        return [*(guard for guard, _ in self.gate), *self.xfails, *inner]


def read_test(content: str, neighbours: Neighbours, *, is_cuda: bool = False) -> Test:
    """Read the text of a test. Raises BadInput only past a limit."""
    test = Test(directives_in(content), is_cuda)
    if not any(directive.keyword == "RUN" for directive in test.directives):
        return Test([])
    test.faults += [(each.line, each.fault) for each in test.directives if each.fault]
    readable = [each for each in test.directives if not each.fault]
    for directive in readable:
        if directive.keyword in EXPRESSION_KEYWORDS:
            _add_expressions(test, directive)
    definitions, workspace = Definitions(), Workspace(encoded(content), neighbours)
    for directive in readable:
        if directive.keyword == "RUN":
            _add_run(test, RunLine(directive, definitions.expand(directive.text)), workspace)
        elif directive.keyword.endswith("DEFINE") and (fault := definitions.add(directive)):
            test.faults.append((directive.line, fault))
    return test


def _add_expressions(test: Test, directive: LitDirective) -> None:
    for item in _ITEM.finditer(directive.text.value):
        text = directive.text.stripped(*item.span())
        if len(test.gate) + len(test.xfails) > EXPRESSION_LIMIT:
            raise BadInput(f"it has more than the limit of {EXPRESSION_LIMIT} expressions")
        if text.value == "*":
            test.always_xfails |= directive.keyword == "XFAIL"
        elif text.value and directive.keyword == "XFAIL":
            test.xfails.append(Guard(directive.keyword, directive.line, text, ()))
        elif text.value:
            guard = Guard(directive.keyword, directive.line, text, test.gate)
            test.gate += ((guard, directive.keyword == "REQUIRES"),)


def _add_run(test: Test, run: RunLine, workspace: Workspace) -> None:
    test.runs.append(run)
    may_write, is_of_interest = _signs_in(run.text.value)
    test.passes_files |= may_write
    if not (may_write or is_of_interest):
        return
    try:
        run.guards, run.programs, expansions = tree_of(run.text, run.directive.line)
    except BadInput as error:
        test.faults += [(run.directive.line, str(error))] * is_of_interest
        return
    if not expansions:
        for program in run.programs:
            _add_unreadable(test, run, program, test.gate + program.within)
    for expansion in expansions:
        if may_write or MARK in expansion.command:
            _add_expansion(test, run, expansion, workspace)


@lru_cache(maxsize=8192)
def _signs_in(line: str) -> tuple[bool, bool]:
    """Whether a RUN line may pass a file on, and whether it may have a guard or reach ptxas."""
    return bool(_SIGN_OF_FILES.search(line)), bool(_SIGN_OF_PTXAS.search(line))


def _add_expansion(test: Test, run: RunLine, expansion: Expansion, workspace: Workspace) -> None:
    path = test.gate + expansion.path
    effects = effects_of(expansion.command.strip(), test.is_cuda)
    if effects is None:
        for program in run.programs:
            if set(program.within) <= set(path):
                _add_unreadable(test, run, program, path)
    for effect in effects or ():
        if isinstance(effect, Write):
            workspace.write(effect.name, effect.content, expansion.path)
        elif isinstance(effect, Split):
            workspace.split(effect.name, effect.folder)
        elif isinstance(effect, PtxasCall) and 0 <= effect.program < len(run.programs):
            program = run.programs[effect.program]
            for content in workspace.read(effect.source):
                demand = Demand(content.header, effect.arch, effect.m32, effect.options)
                test.cases.append(Case(run, program, path, effect, content, demand))


def _add_unreadable(test: Test, run: RunLine, program: ProgramName, path: GuardPath) -> None:
    """Add a case about which nothing is known, for a command that lint cannot parse."""
    if not program.is_compiler or _SIGN_OF_A_GPU_BUILD.search(run.text.value):
        unknown = KnownHeader()
        demand = Demand(unknown, Arch.UNKNOWN)
        test.cases.append(Case(run, program, path, PtxasCall(0), Content(unknown), demand))
