"""Run one command in the cheapest way that is right: a tool here, a program, or lit's shell."""

from __future__ import annotations

import os
import re
import shlex
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput, BrokenTool
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.process import run as process
from ptxprobe.runner import placeholders
from ptxprobe.runner.launchers import Use, as_words
from ptxprobe.runner.lit_bridge import lit_shell
from ptxprobe.runner.lit_bridge.lit_shell import LitShell
from ptxprobe.runner.memory import Answers
from ptxprobe.runner.room import Workplace
from ptxprobe.runner.toolbox import Toolbox
from ptxprobe.runner.wrapped import with_entries
from ptxprobe.tools import ledger
from ptxprobe.tools.call import Call, no_answer, perform
from ptxprobe.tools.registry import COMMANDS
from ptxprobe.tools.spelling import DATA_VARIABLE
from ptxprobe.values.outcome import MISTAKE, UNSUPPORTED, Fault, Outcome

GPU_RUN = "%gpu-run"

_MATCHERS = ("grep", "egrep", "fgrep", "diff", "cmp")
_TAKE_TEXT = (*_MATCHERS, "cat", "echo", "rm")
# In this process, a name such as /dev/stdout would mean our own stream.
_OWN_STREAM = re.compile(r"(^|=|^-o)/(proc/|dev/(?!null$))")
# Our tools read these from their process, not from the call.
_PROCESS_VARIABLES = ("CUDA_", "PTXPROBE_")


class Request(NamedTuple):
    """One command to run, with its placeholders still in it."""

    words: Sequence[str]
    env: Mapping[str, str]
    stdin: bytes = b""
    merges_streams: bool = False
    is_piped: bool = False
    """It has neighbours in a pipeline."""


class Dispatched(NamedTuple):
    """How a command went."""

    words: tuple[str, ...]
    """As a log shows them."""
    outcome: Outcome
    is_matcher: bool = False
    """It checks text, as FileCheck and grep do."""
    is_fast: bool = True
    """No Python or shell had to be started for it."""


class Surroundings(NamedTuple):
    """What the commands of one run of a test share."""

    toolbox: Toolbox
    place: Workplace
    paths: Mapping[str, str]
    """The text of `%s`, `%t` and the rest."""
    answers: Answers
    suite_variables: Hashable
    """The suite's own environment, which may differ between toolkits."""
    deadline: float
    is_fast: bool
    wants_bash: bool
    """The suite asks for the external shell, and so for real programs in place of lit's."""


class Dispatcher:
    """Runs the commands of one run of a test."""

    def __init__(self, around: Surroundings, env: Mapping[str, str]) -> None:
        self.around = around
        self.shell = LitShell(around.place.cwd, env, around.toolbox.room.top)
        self.stand_in: Use | None = None
        """What runs in place of `%gpu-run`."""
        self._first_env = env

    def lookup(self, name: str) -> str:
        """The text of a placeholder inside a word."""
        return shlex.join(self.words_for(name)) if name in COMMANDS else self.around.paths[name]

    def words_for(self, name: str) -> tuple[str, ...]:
        """The words that a placeholder stands for, to a program that is not ours."""
        if name not in COMMANDS:
            return (self.around.paths[name],)
        toolbox = self.around.toolbox
        return toolbox.words_for(self._standing_in(toolbox.use_of(name)))

    def run(self, request: Request) -> Dispatched:
        toolbox, first = self.around.toolbox, request.words[0]
        name = placeholders.command_word(first) or placeholders.fill(first, self.lookup)
        program = None if name in COMMANDS and name[0] == "%" else self._find(name, request.env)
        use = toolbox.identify(first, program)
        # A path that is only printed or matched stays as it is written.
        is_text = COMMANDS[use.word].is_matcher if use else os.path.basename(name) in _TAKE_TEXT
        given = request.words[1:]
        arguments = tuple(
            self._filled(given if is_text else map(toolbox.word_with_launchers, given))
        )
        if use:
            return self._run_tool(self._standing_in(use), arguments, request)
        if outcome := self._run_builtin(name, arguments, request):
            return Dispatched((name, *arguments), outcome)
        is_lits = name in ("cat", "diff") and not (self.around.wants_bash and program)
        if not program and not is_lits:
            return Dispatched((name, *arguments), self._absent(name))
        words = (name if is_lits else str(program), *arguments)
        if _is_generator(name, given) and not self._needs_lit(words):
            return Dispatched((name, *arguments), self._run_generator(words, request))
        outcome, is_fast = self.start(words, request, by_lit=is_lits)
        is_matcher = os.path.basename(name) in _MATCHERS
        if is_matcher and _could_not_compare(outcome, is_lits=is_lits):
            complaint = outcome.last_line
            fault = Fault(MISTAKE, complaint or f"{name} {outcome.ending}", quote=complaint)
            outcome = outcome._replace(fault=fault)
        return Dispatched((name, *arguments), outcome, is_matcher, is_fast)

    def start(
        self, words: Sequence[str], request: Request, *, by_lit: bool = False
    ) -> tuple[Outcome, bool]:
        """Start a program. Returns its outcome, with what our tools did for it, and `is_fast`."""
        left = self.around.deadline - time.monotonic()
        stdin, merges = request.stdin, request.merges_streams
        by_lit = by_lit or self._needs_lit(words)
        if by_lit:
            outcome = self.shell.run_program(words, request.env, stdin, merges, left)
        else:
            job = process.Job(words, left, stdin, self.shell.cwd, request.env, MODULE_LIMIT, merges)
            try:
                outcome = process.run(job)
            except BrokenTool as error:
                outcome = lit_shell.not_started(str(error))
        entries = ledger.take(self.around.toolbox.room.ledger)
        return with_entries(outcome, entries, words), not (by_lit or entries)

    def _run_tool(self, use: Use, arguments: tuple[str, ...], request: Request) -> Dispatched:
        around, command = self.around, COMMANDS[use.word]
        is_program = use.program and use.word[0] != "%"
        shown = (use.program if is_program else use.word, *use.arguments, *arguments)
        changes = self._changes_to(request.env)
        if self._needs_a_process(arguments, changes):
            words = (*as_words(use, around.toolbox.ptxas, around.toolbox.room), *arguments)
            return Dispatched(shown, self.start(words, request)[0], command.is_matcher, False)
        call = Call(
            (*use.arguments, *arguments),
            request.stdin,
            self.shell.cwd,
            around.deadline - time.monotonic(),
            request.env,
            use.program,
            around.toolbox.ptxas,
            request.env.get(DATA_VARIABLE, ""),
            request.merges_streams,
        )

        def run() -> tuple[Outcome, bool]:
            outcome = perform(command, call)
            entries = ledger.take(around.toolbox.room.ledger) if use.program else []
            return with_entries(outcome, entries, shown), not entries

        if not command.is_repeatable:
            return Dispatched(shown, run()[0], command.is_matcher)
        may_assemble = bool(use.program) and not command.is_matcher
        outcome = self._remembered(use.word, call, run, may_assemble=may_assemble)
        return Dispatched(shown, outcome, command.is_matcher)

    def _run_generator(self, words: Sequence[str], request: Request) -> Outcome:
        program, *arguments = words
        call = Call(
            tuple(arguments),
            request.stdin,
            self.shell.cwd,
            env=request.env,
            program=program,
            merges_streams=request.merges_streams,
        )
        return self._remembered("", call, lambda: self.start(words, request), may_assemble=True)

    def _remembered(
        self, word: str, call: Call, run: Callable[[], tuple[Outcome, bool]], *, may_assemble: bool
    ) -> Outcome:
        """The outcome of `run`, or of the same call earlier in this test on any toolkit."""
        around = self.around
        # Where a ptxas can start unseen, a program's answer may hold for this toolkit alone.
        ptxas = around.toolbox.ptxas if may_assemble and not around.toolbox.sees_every_ptxas else ""
        changes = self._changes_to(call.env or {})
        context = (word, call.merges_streams, around.suite_variables, changes, ptxas)
        return around.answers.recall_or_run(context, call, around.place, run)

    def _run_builtin(self, name: str, arguments: Sequence[str], request: Request) -> Outcome | None:
        """The outcome of a command that needs no process, or None if this is not one."""
        is_plain = self.around.is_fast and not any(map(_is_more_than_text, arguments))
        if is_plain and name == "echo":
            return Outcome(0, os.fsencode(" ".join(arguments) + "\n"))
        if is_plain and name == "cat":
            return _concatenated(arguments, self.shell.cwd, request.stdin)
        is_lits_own = name in lit_shell.FILE_BUILTINS or (name == "echo" and not request.is_piped)
        # lit's `rm` follows a link, and would remove what the workplace only mirrors.
        if name == "rm" and any(os.path.islink(os.path.join(self.shell.cwd, a)) for a in arguments):
            return None
        if name in lit_shell.STATE_BUILTINS or (is_lits_own and not self.around.wants_bash):
            if request.is_piped:
                return lit_shell.not_started(f"'{name}' cannot be part of a pipeline")
            return self.shell.run_builtin((name, *arguments))
        return None

    def _find(self, name: str, env: Mapping[str, str]) -> str | None:
        return self.around.toolbox.find(
            name, self.shell.cwd, env if "PATH" in env else self.shell.env
        )

    def _absent(self, name: str) -> Outcome:
        if tool := self.around.toolbox.lacking_relative(name):
            advice = f"there is none beside {tool} or on PATH; choose a full LLVM with --{tool}"
            return no_answer(name, UNSUPPORTED, advice)
        return lit_shell.not_started(f"{name!r}: command not found")

    def _filled(self, words: Sequence[str] | Iterator[str]) -> Iterator[str]:
        for word in words:
            if name := placeholders.command_word(word):
                yield from self.words_for(name)
            else:
                yield from placeholders.fill_words([word], self.lookup, self.shell.cwd)

    def _standing_in(self, use: Use) -> Use:
        return self.stand_in if self.stand_in and use.word == GPU_RUN else use

    def _changes_to(self, env: Mapping[str, str]) -> frozenset[tuple[str, str]]:
        """Each variable that the test has set or unset."""
        first = self._first_env
        return frozenset(() if env == first else env.items() ^ first.items())

    def _needs_a_process(
        self, arguments: Sequence[str], changes: frozenset[tuple[str, str]]
    ) -> bool:
        return (
            self._needs_lit(arguments)
            or any(map(_OWN_STREAM.search, arguments))
            or any(name.startswith(_PROCESS_VARIABLES) for name, _ in changes)
        )

    def _needs_lit(self, words: Sequence[str]) -> bool:
        if not self.around.is_fast or self.shell.has_limits:
            return True
        # On Windows, lit puts a real file in place of /dev/null.
        return os.name == "nt" and any("/dev/null" in word for word in words)


def _could_not_compare(outcome: Outcome, *, is_lits: bool) -> bool:
    """Whether a matcher met a missing file or a bad option, and not a mismatch."""
    if is_lits:  # lit's `diff` exits with 1 for both.
        return outcome.rejected and outcome.text.startswith(("Error: ", "Unsupported: "))
    return outcome.status == 2


def _is_generator(name: str, arguments: Sequence[str]) -> bool:
    """Whether a command is Python running the test's own file, which then writes the test's IR."""
    is_python = os.path.basename(name).startswith("python")
    return is_python and placeholders.placeholder("%s") in arguments[:1]


def _is_more_than_text(word: str) -> bool:
    return word.startswith(("-", "/dev/", "/proc/"))


def _concatenated(names: Sequence[str], cwd: str, stdin: bytes) -> Outcome | None:
    """What `cat` prints. None leaves a file that cannot be read to the real one."""
    try:
        parts = [read_file(os.path.join(cwd, name), MODULE_LIMIT) for name in names]
    except BadInput:
        return None
    return Outcome(0, b"".join(parts) if names else stdin)
