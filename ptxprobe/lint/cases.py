"""A lit test, reduced to its guards and the ways in which it can reach ptxas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lint.branches import MARK, Expansion, Guard, Path, Word, tree_of
from ptxprobe.lint.commands import Call, Split, Write, steps_of
from ptxprobe.lint.directives import EXPRESSION_KEYWORDS, Definitions, Directive, directives_in
from ptxprobe.lint.needs import Arch, Module, Needs
from ptxprobe.lint.source import Text, encoded
from ptxprobe.lint.workspace import Content, Neighbours, Workspace

EXPRESSION_LIMIT = 500

_SIGNS_OF_WRITING = ("-o ", "-o=", "-o\t", ">", "split-file", "cp ", "mv ", "tee ", "sed ")
_ITEM = re.compile(r"[^,]+")


class Run(NamedTuple):
    directive: Directive
    text: Text
    """With the test's own substitutions made."""
    guards: Sequence[Guard] = ()
    words: Sequence[Word] = ()


class Case(NamedTuple):
    """One command that reaches ptxas, with one value for each `%if` that bears on it."""

    run: Run
    word: Word
    path: Path
    """The file's guards, and then those of the RUN line."""
    call: Call
    content: Content
    needs: Needs

    @property
    def line(self) -> int:
        return self.run.directive.line

    @property
    def place(self) -> tuple[int, int]:
        """The same for all cases of one command."""
        return self.line, self.word.start

    @property
    def word_end(self) -> int:
        """The offset in the file that follows the word."""
        return self.run.text.offset(self.word.end - 1) + 1

    @property
    def must_assemble(self) -> bool:
        return self.call.assembles and not self.call.may_fail

    @property
    def blind_spot(self) -> str | None:
        """Why the command cannot be judged in full."""
        if self.call.may_fail:
            return "it is meant to fail"
        if self.needs.is_complete or not self.call.assembles:
            return None
        parts = zip(("SM", "ISA", "address size"), self.needs.module, strict=True)
        unknown = [name for name, value in parts if value is None]
        unknown += ["-arch"] * (self.needs.arch is Arch.UNKNOWN)
        return f"cannot tell its {', '.join(unknown)}"


@dataclass
class Test:
    directives: list[Directive]
    gate: Path = ()
    """What REQUIRES and UNSUPPORTED ask."""
    xfails: list[Guard] = field(default_factory=list)
    always_xfails: bool = False
    runs: list[Run] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)
    """Lines that lit cannot read, and why."""

    @property
    def guards(self) -> list[Guard]:
        inner = (guard for run in self.runs for guard in run.guards)
        return [*(guard for guard, _ in self.gate), *self.xfails, *inner]


def read_test(content: str, neighbours: Neighbours) -> Test:
    """Raises BadInput only past a limit."""
    test = Test(directives_in(content))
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
            _add_run(test, directive, definitions.expand(directive.text), workspace)
        elif directive.keyword.endswith("DEFINE") and (fault := definitions.add(directive)):
            test.faults.append((directive.line, fault))
    return test


def _add_expressions(test: Test, directive: Directive) -> None:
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


def _add_run(test: Test, directive: Directive, text: Text, workspace: Workspace) -> None:
    may_write = any(map(text.value.__contains__, _SIGNS_OF_WRITING))
    is_of_interest = "ptxas" in text.value or "%if" in text.value or "%gpu" in text.value
    if not (may_write or is_of_interest):
        test.runs.append(Run(directive, text))
        return
    try:
        tree = tree_of(text, directive.line)
    except BadInput as error:
        test.faults += [(directive.line, str(error))] * is_of_interest
        return
    run = Run(directive, text, tree.guards, tree.words)
    test.runs.append(run)
    if not tree.expansions:
        test.cases += [_opaque(run, word, test.gate + word.within) for word in tree.words]
    for expansion in tree.expansions:
        if may_write or MARK in expansion.command:
            _add_expansion(test, run, expansion, workspace)


def _add_expansion(test: Test, run: Run, expansion: Expansion, workspace: Workspace) -> None:
    words, path = run.words, test.gate + expansion.path
    steps = steps_of(expansion.command.strip())
    if steps is None:
        test.cases += [_opaque(run, w, path) for w in words if set(w.within) <= set(path)]
    for step in steps or ():
        if isinstance(step, Write):
            workspace.write(step.name, step.content, expansion.path)
        elif isinstance(step, Split):
            workspace.split(step.name, step.folder)
        elif step.word < len(words):
            for content in workspace.read(step.source):
                needs = Needs(content.module, step.arch, step.m32)
                test.cases.append(Case(run, words[step.word], path, step, content, needs))


def _opaque(run: Run, word: Word, path: Path) -> Case:
    return Case(run, word, path, Call(0), Content(Module()), Needs(Module(), Arch.UNKNOWN))
