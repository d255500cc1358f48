"""Which commands of a test stand behind which guards, and which of them use another's output."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ptxprobe.lint.branches import Guard, GuardPath
from ptxprobe.lint.cases import Case, RunLine, Test
from ptxprobe.lint.command_line import CommandLine, file_name
from ptxprobe.lint.conditions import Conditions
from ptxprobe.lint.intent import as_written
from ptxprobe.lint.shell import WrittenStage, stages_in
from ptxprobe.lint.wrappers import SHELLS, tool_name, unwrapped

_CHECK_NOTHING = ("mkdir", "rm", "cd", "split-file")
_SCRIPT_OF_SEVERAL_COMMANDS = re.compile(r"&&|;|FileCheck")
_PTXAS_DEFAULT_OUTPUT = "elf.o"


@dataclass(eq=False, slots=True)
class Node:
    """One stage of a RUN line, linked to those that it feeds and those that feed it."""

    run: RunLine
    stage: WrittenStage
    within: GuardPath
    """The `%if`s around its start."""
    readers: list[Node] = field(default_factory=list)
    writers: list[Node] = field(default_factory=list)

    @property
    def tool(self) -> str:
        return tool_name(unwrapped(self.stage.words).program)

    @property
    def hides_commands(self) -> bool:
        """Whether it is an `sh -c` whose script does more than to feed ptxas."""
        is_shell = "-c" in self.stage.words and self.tool in SHELLS
        return is_shell and any(map(_SCRIPT_OF_SEVERAL_COMMANDS.search, self.stage.words))


class Dependence:
    """The stages of one test as a graph, through pipes and files."""

    def __init__(self, test: Test) -> None:
        self._test = test
        self._nodes: dict[RunLine, list[Node]] = {}
        self._behind: dict[Guard, list[Node]] = {}
        self._has_read_files = False

    def node_of(self, case: Case) -> Node | None:
        """The stage that starts ptxas; None if its line cannot be parsed."""
        at = case.program.start
        return next((n for n in self._line(case.run) if n.stage.start <= at < n.stage.end), None)

    def behind(self, guards: Iterable[Guard]) -> list[Node]:
        """The stages that run only where one of `guards` lets them."""
        found: list[Node] = []
        for guard in guards:
            if guard.keyword == "%if":
                self._line(self._runs[guard.line])
                found += self._behind.get(guard, ())
            else:
                found += (node for run in self._test.runs for node in self._line(run))
        return found

    def guards_to_narrow_with(self, guards: list[Guard], cases: list[Case]) -> list[Guard] | None:
        """The guards that must change along with `guards`: those on readers of ptxas's output.

        None if to narrow `guards` would turn off a command that does not depend on `cases`, or
        leave one without its input.
        """
        assemblers = [self.node_of(case) for case in cases]
        needed = _downstream(filter(None, assemblers))
        behind = set(self.behind(guards))
        is_whole_test = guards[0].keyword != "%if"
        if None in assemblers or (is_whole_test and not all(map(self._line, self._test.runs))):
            return None
        for node in behind:
            is_preparation = node in needed or node.readers or node.tool in _CHECK_NOTHING
            feeds_others = node not in needed and not behind.issuperset(node.readers)
            if not is_preparation or feeds_others or node.hides_commands:
                return None
        others: dict[Guard, None] = {}
        for node in needed - behind:
            alike = [other for other, truth in node.within if truth and _follows(other, guards[0])]
            if not alike or not needed.issuperset(self.behind(alike)):
                return None
            others[alike[0]] = None
        return sorted(others, key=lambda guard: guard.line)

    def guards_of_inputs(self, guard: Guard) -> set[Guard]:
        """The other `%if`s around the writers of what the commands behind `guard` read."""
        return {
            other
            for node in self.behind([guard])
            for writer in node.writers
            for other, truth in writer.within
            if truth and writer.run is not node.run and guard.keyword == "%if"
        }

    @cached_property
    def _runs(self) -> dict[int, RunLine]:
        return {run.directive.line: run for run in self._test.runs}

    def _line(self, run: RunLine) -> list[Node]:
        """The stages of one line. Other lines are read only if files may link them to it."""
        if not self._has_read_files:
            self._has_read_files = True
            if self._test.passes_files:
                _link_through_files(node for each in self._test.runs for node in self._line(each))
        if run not in self._nodes:
            self._nodes[run] = _nodes_of(run)
            for node in self._nodes[run]:
                for guard, truth in node.within:
                    if truth:
                        self._behind.setdefault(guard, []).append(node)
        return self._nodes[run]


def _follows(reader: Guard, writer: Guard) -> bool:
    """Whether `reader` says what `writer` does, and is reached only where `writer` is."""
    is_reached_alike = set(as_written(writer.within)) <= set(as_written(reader.within))
    return reader.condition == writer.condition and is_reached_alike


def _link_through_files(nodes: Iterable[Node]) -> None:
    """Link each of `nodes`, which are in order, to the last writers of the files that it names."""
    # A write under the same conditions, or under none, replaces an earlier one.
    last_writers: dict[str, dict[Conditions, Node]] = {}
    for node in nodes:
        written = _files_written(node)
        for name in _files_named(node.stage) - written if last_writers else ():
            for writer in last_writers.get(name, {}).values():
                _link(writer, node)
        for name in written:
            kept = last_writers.get(name, {}) if node.within else {}
            last_writers[name] = {**kept, as_written(node.within): node}


def _nodes_of(run: RunLine) -> list[Node]:
    nodes: list[Node] = []
    for stage in stages_in(_without_conditionals(run)) or ():
        if stage.words:
            within = tuple(
                (guard, not is_else)
                for guard in run.guards
                for is_else, (start, end) in enumerate(guard.branches)
                if start <= stage.start < end
            )
            nodes.append(Node(run, stage, within))
            if stage.operator == "|" and len(nodes) > 1:
                _link(nodes[-2], nodes[-1])
    return nodes


def _without_conditionals(run: RunLine) -> str:
    """The line with every branch in it, and with spaces for the syntax of its `%if`s.

    A `;` parts two branches that each start a command.
    """
    value = run.text.value
    characters = list(value) if run.guards else []
    ends_of_commands = set()
    for guard in run.guards:
        edges = [guard.start, *(at for branch in guard.branches for at in branch), guard.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            characters[start:end] = " " * (end - start)
        before = value[: guard.start].rstrip()
        follows_a_command = len(before) in ends_of_commands
        if follows_a_command:
            characters[guard.start] = ";"
        if follows_a_command or not before or before.endswith(("%{", "|", "&", ";")):
            ends_of_commands.add(guard.end)
            if len(guard.branches) > 1:
                characters[guard.branches[0][1]] = ";"
    return "".join(characters) or value


def _files_written(node: Node) -> set[str]:
    stage = node.stage
    names = [name for operator, name in stage.redirects.items() if operator.endswith(">")]
    program, arguments, _ = unwrapped(stage.words)
    tool = tool_name(program)
    if tool in ("tee", "cp", "mv", "split-file", "mkdir"):
        names += CommandLine(arguments).files[0 if tool in ("tee", "mkdir") else -1 :]
    elif any(argument.startswith(("-o", "--o")) for argument in arguments):
        names += CommandLine(arguments).listed("o", "output-file")
    elif "ptxas" in tool:
        names.append(_PTXAS_DEFAULT_OUTPUT)
    return {file_name(name) for name in names} - {"-", "/dev/null"}


def _files_named(stage: WrittenStage) -> set[str]:
    """Each word that could be a file, and each folder above it."""
    names = set()
    for word in (*stage.words, *stage.redirects.values()):
        name = file_name(word.rpartition("=")[2])
        while name:
            names.add(name)
            name = name.rpartition("/")[0]
    return names


def _link(writer: Node, reader: Node) -> None:
    writer.readers.append(reader)
    reader.writers.append(writer)


def _downstream(nodes: Iterable[Node]) -> set[Node]:
    """`nodes`, and all that use their output, directly or not."""
    found, pending = set(), list(nodes)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += node.readers
    return found
