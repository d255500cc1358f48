"""Run one test on one toolkit, as lit's ShTest would."""

from __future__ import annotations

import codecs
import contextlib
import functools
import os
import time
from collections.abc import Set
from pathlib import Path
from typing import Any, NamedTuple

from lit import Test

from ptxprobe.errors import BadInput, BrokenTool, NotFound
from ptxprobe.runner import placeholders, support
from ptxprobe.runner.attempt import Attempt, attempt, result_of
from ptxprobe.runner.dispatch import Dispatcher, Surroundings
from ptxprobe.runner.facts import unresolved, with_facts
from ptxprobe.runner.feature_names import check_decided, checked_names
from ptxprobe.runner.lit_bridge import script as scripts
from ptxprobe.runner.lit_bridge.lit_shell import update_test
from ptxprobe.runner.lit_bridge.script import Script
from ptxprobe.runner.log import SHOWN_OF_A_STREAM, log_of
from ptxprobe.runner.memory import memory_of
from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.room import Workplace, room_in
from ptxprobe.runner.shell import Shell
from ptxprobe.runner.stand_in import CHECK_ONLY, CPU_RUN, Imagined, StandIn, has_launch, imagine
from ptxprobe.runner.syntax import Line
from ptxprobe.runner.toolbox import Toolbox
from ptxprobe.tools.call import FOREVER
from ptxprobe.tools.registry import COMMANDS, SUBSTITUTIONS
from ptxprobe.tools.spelling import DATA_VARIABLE, substitution_words
from ptxprobe.values.checks import SKIPPED

_EVERY_FOLDER = 1000


class Source(NamedTuple):
    """The text of a test."""

    content: bytes
    copy_name: str = ""
    """For a filled-in template, the name of the file that is to hold `content`."""
    conditions: tuple[str, ...] = ()
    """Other expressions that decide whether it runs."""


def execute(test: Any, lit_config: Any, source: Source, options: RunOptions, seconds: int) -> Any:
    """Run `test` within `seconds`, if that is not 0, and return lit's Result with its facts."""
    if test.config.unsupported:
        return Test.Result(Test.UNSUPPORTED, "Test is unsupported")
    try:
        with workplace_for(test, options, has_dots=b".." in _run_lines(source.content)) as place:
            result = _Execution(test, lit_config, source, options, place, seconds).result()
            keep_files(test, options, place, result)
    except (BadInput, BrokenTool) as error:
        return unresolved(test, error)
    except NotFound as error:
        return Test.Result(Test.UNSUPPORTED, str(error))
    except OSError as error:
        return unresolved(test, f"{error.filename}: {error.strerror}")
    if result.code is Test.FAIL and source.content.startswith(codecs.BOM_UTF8):
        result.output += "note: the test starts with a byte order mark (BOM), which tools refuse\n"
    return result


def workplace_for(
    test: Any, options: RunOptions, *, has_dots: bool
) -> contextlib.AbstractContextManager[Workplace]:
    """A private stand-in for the folder that lit would run `test` in; with `..`, for all above."""
    room = room_in(options.scratch)
    if options.is_bundled:  # Its tests start in an empty folder.
        return room.workplace()
    return room.workplace(os.path.dirname(test.getExecPath()), _EVERY_FOLDER if has_dots else 0)


def keep_files(test: Any, options: RunOptions, place: Workplace, result: Any) -> None:
    """Move the test's files to where lit would have left them, if anybody will look."""
    if options.keeps_files or (result.code.isFailure and not options.is_bundled):
        ptxas = options.toolchain.ptxas
        toolkit = [ptxas.version] if ptxas and options.is_one_of_many else []
        folder = os.path.join(os.path.dirname(test.getExecPath()), "Output", *toolkit)
        with contextlib.suppress(OSError):  # The tree may be read-only.
            if place.move_to(folder):
                result.output = result.output.replace(place.output, folder)


def with_placeholders(own: scripts.Substitutions) -> scripts.Substitutions:
    """A suite's substitutions and then lit's, with placeholders for our commands and for paths."""
    ours = ((pattern, SUBSTITUTIONS.get(pattern), value) for pattern, value in own)
    table = (
        (pattern, placeholders.placeholder(word) if word else value)
        for pattern, word, value in ours
    )
    return (*table, *_for_paths())


@functools.cache
def _for_paths() -> scripts.Substitutions:
    return tuple((name, placeholders.placeholder(name)) for name in scripts.path_names())


def _run_lines(content: bytes) -> bytes:
    return b"".join(part.partition(b"\n")[0] for part in content.split(b"RUN:")[1:])


class _Execution:
    """One test on one toolkit."""

    def __init__(
        self,
        test: Any,
        lit_config: Any,
        source: Source,
        options: RunOptions,
        place: Workplace,
        seconds: int,
    ) -> None:
        self._test, self._lit_config, self._source = test, lit_config, source
        self._options, self._place, self._seconds = options, place, seconds
        self._format = test.config.test_format
        self._features: Set[str] = test.config.available_features
        self._toolbox = Toolbox(options, room_in(options.scratch))
        path = self._write_copy() or test.getSourcePath()
        self._script = self._read(path)
        temporary = os.path.join(place.output, os.path.basename(test.getExecPath()))
        self._paths = scripts.Paths(path, os.path.dirname(test.getFilePath()), temporary)
        extra = getattr(self._format, "extra_substitutions", ())
        self._table = with_placeholders((*extra, *test.config.substitutions))

    def result(self) -> Any:
        test, script = self._test, self._script
        conditions = (*test.requires, *test.unsupported, *script.conditions)
        expressions = (*conditions, *script.xfails, *self._source.conditions)
        names = checked_names(expressions, test.config, is_bundled=self._options.is_bundled)
        uses = sorted(name for name in names if name in self._features)
        if getattr(test, "exclude_xfail", False) and test.isExpectedToFail():
            return Test.Result(Test.EXCLUDED, "excluding XFAIL tests")
        lines, reason = self._lines_where(self._features)
        if self._lit_config.noExecute:
            return Test.Result(Test.UNSUPPORTED if reason else Test.PASS, reason)
        imagined = self._imagined(lines, names)
        if lines is None and imagined is None:
            return with_facts(Test.Result(Test.UNSUPPORTED, reason), uses=tuple(uses))
        check_decided(expressions, self._features, self._options.toolchain)
        xfails = list(test.xfails)
        for number in range(test.allowed_retries + 1):
            if number:
                self._place.clear()
                self._write_copy()
                memory_of.cache_clear()
            result = self._try(lines, imagined, xfails, reason)
            if result.code is not Test.FAIL:
                break
        if number and result.code is Test.PASS:
            result.code = Test.FLAKYPASS
        return with_facts(result, uses=tuple(uses))

    def _write_copy(self) -> str:
        if not self._source.copy_name:
            return ""
        copy = Path(self._place.output, self._source.copy_name)
        copy.write_bytes(self._source.content)
        return str(copy)

    def _read(self, path: str) -> Script:
        """Read the test's directives, and note its conditions on the test, where lit looks."""
        test, script = self._test, scripts.read_script(path, self._source.content)
        if preamble := getattr(self._format, "preamble_commands", ()):
            script = scripts.with_preamble(script, preamble)
        if not scripts.has_commands(script):
            raise BadInput("Test has no 'RUN:' line")
        suites = getattr(test.config, "requires", ()) if self._options.is_bundled else ()
        test.requires += (*suites, *script.requires)
        test.unsupported += script.unsupported
        test.xfails += script.xfails
        test.allowed_retries = test.allowed_retries if script.retries is None else script.retries
        return script

    def _lines_where(self, features: Set[str]) -> tuple[list[Line] | None, str]:
        """The test's lines where `features` hold, or None and why it is unsupported there."""
        if reason := support.why_unsupported(self._test, features):
            return None, reason
        limit = self._test.config.recursiveExpansionLimit
        lines = scripts.expand(self._script, self._table, features, limit)
        text = "\n".join(line.text for line in lines)
        if missing := self._toolbox.missing_features(text, features):
            return None, support.requires(missing)
        return lines, ""

    def _imagined(self, lines: list[Line] | None, names: tuple[str, ...]) -> Imagined | None:
        """The test as it would run on a GPU, if it has launches."""
        ptxas, script = self._options.toolchain.ptxas, self._script
        may_launch = lines is None or any(name.startswith("gpu") for name in names)
        if not ptxas or not (may_launch or any(map(has_launch, lines or ()))):
            return None
        negative = (
            *self._test.unsupported,
            *(each for each in (*self._test.requires, *script.conditions) if "!" in each),
        )
        is_choosy = any("gpu-" in each for each in negative)
        return imagine(
            ptxas, self._features, lambda f: self._lines_where(f)[0], is_choosy=is_choosy
        )

    def _try(
        self, lines: list[Line] | None, imagined: Imagined | None, xfails: list[str], reason: str
    ) -> Any:
        test, shell = self._test, self._new_shell()
        stand_in = imagined and self._stand_in(shell, imagined)
        tried = attempt(shell, lines or [None] * len(imagined.lines if imagined else ()), stand_in)
        if imagined and stand_in and (stand_in.checks or tried.is_stand_ins_failure):
            test.xfails = self._xfails_with_no_gpu(xfails, tried, imagined)
        log = self._log(tried)
        is_expected = bool(tried.fault and test.xfails and test.isExpectedToFail())
        result = result_of(tried, log, self._seconds, is_expected_to_fail=is_expected)
        if result.code is Test.PASS and lines is None and stand_in and not stand_in.is_complete:
            result.code, result.output = Test.UNSUPPORTED, reason
        if result.code is Test.FAIL and tried.failure:
            commands = [placeholders.fill(run.line.text, self._shown) for run in tried.runs]
            words, outcome = tried.failure.words, tried.failure.outcome
            result.output += update_test(test, self._lit_config, words, outcome, commands)
        return result

    def _xfails_with_no_gpu(
        self, xfails: list[str], tried: Attempt, imagined: Imagined
    ) -> list[str]:
        """The XFAILs that apply after a stand-in, which no bug of ptxas or a GPU can touch."""
        if tried.is_stand_ins_failure:
            holding = support.xfails_that_hold(xfails, imagined.features, but={"ptxas"})
            return [support.ALWAYS] if holding else []
        if tried.failure or tried.unchecked:
            return xfails
        # What was only skipped may be the very launch that is expected to fail.
        is_proven = all(check.kind != SKIPPED for check in tried.checks)
        return (
            support.xfails_that_hold(xfails, self._features, but={"ptxas", "gpu"})
            if is_proven
            else []
        )

    def _stand_in(self, shell: Shell, imagined: Imagined) -> StandIn:
        toolbox, interpret = self._toolbox, self._options.interpret
        can_interpret = interpret != "no" and not toolbox.missing_features(
            placeholders.placeholder(CPU_RUN), self._features
        )
        use = toolbox.use_of(CPU_RUN) if can_interpret else CHECK_ONLY
        return StandIn(
            shell, imagined.lines, use, repeats_launches=can_interpret and interpret == "always"
        )

    def _new_shell(self) -> Shell:
        test, config = self._test, self._test.config
        around = Surroundings(
            self._toolbox,
            self._place,
            self._paths,
            memory_of(test.getExecPath() if not self._options.is_bundled else test.getFullName()),
            frozenset(config.environment.items()),
            time.monotonic() + (self._seconds or FOREVER),
            self._options.is_fast,
            wants_bash=bool(getattr(self._format, "execute_external", False)),
        )
        env = self._toolbox.environment(config.environment, self._place, self._script.text)
        env["LIT_CURRENT_TESTCASE"] = test.getFullName()
        if self._source.copy_name:  # The copy lies apart from the `.npy` files that it names.
            env[DATA_VARIABLE] = os.path.dirname(test.getFilePath())
        if self._lit_config.per_test_coverage:
            env["LLVM_PROFILE_FILE"] = f"{'_'.join(test.path_in_suite)}-%p-%m.profraw"
        return Shell(Dispatcher(around, env), pipefail=config.pipefail)

    def _log(self, tried: Attempt) -> str:
        if not (tried.failure or tried.unchecked or self._options.keeps_logs):
            return ""
        limit = int(self._lit_config.params.get("output_limit", SHOWN_OF_A_STREAM))
        return log_of(tried.runs, self._spelt, limit)

    def _spelt(self, name: str) -> tuple[str, ...]:
        """A placeholder's words, in a command that still works after the run."""
        if name not in COMMANDS:
            return (self._paths[name],)
        return substitution_words(name, self._toolbox.ptxas, self._toolbox.use_of(name).program)

    def _shown(self, name: str) -> str:
        return name if name in COMMANDS else self._paths[name]
