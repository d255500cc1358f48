"""Run one test on one toolkit, as lit's ShTest would."""

from __future__ import annotations

import codecs
import os
import re
import time
from typing import Any, NamedTuple

from lit import Test

from ptxprobe.errors import BadInput, BrokenTool, NotFound
from ptxprobe.runner import placeholders, support
from ptxprobe.runner.dispatch import Dispatcher, Surroundings
from ptxprobe.runner.facts import unresolved, with_facts
from ptxprobe.runner.feature_names import check_decided, checked_names
from ptxprobe.runner.lines import LinesRun, result_of, run_lines
from ptxprobe.runner.lit_bridge.lit_shell import update_test
from ptxprobe.runner.log import SHOWN_OF_A_STREAM, log_of
from ptxprobe.runner.memory import answers_of
from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.places import keep_files, workplace_for
from ptxprobe.runner.prepared import PreparedTest, TestText
from ptxprobe.runner.room import room_in
from ptxprobe.runner.shell import Shell
from ptxprobe.runner.stand_in import Imagined, StandIn, imagine
from ptxprobe.runner.syntax import Line
from ptxprobe.runner.toolbox import Toolbox
from ptxprobe.tools.call import FOREVER
from ptxprobe.tools.spelling import DATA_VARIABLE
from ptxprobe.values.checks import SKIPPED

_LOOKS_ABOVE = re.compile(rb"(?:RUN|DEFINE):.*\.\.")
_STARTS_ABOVE = re.compile(r"(?<![\w/.])(?:-\w)?(?:\./)?\.\.(?![\w.])")


class _Work(NamedTuple):
    """What one test has to run on one toolkit."""

    prepared: PreparedTest
    options: RunOptions
    lit_config: Any
    seconds: int
    lines: list[Line] | None
    """None if only a stand-in for the GPU can run the test."""
    why_not: str
    """Then, why it is unsupported here."""
    imagined: Imagined | None


def execute(test: Any, lit_config: Any, text: TestText, options: RunOptions, seconds: int) -> Any:
    """Run `test` within `seconds`, if that is not 0, and return lit's Result with its facts."""
    if test.config.unsupported:
        return Test.Result(Test.UNSUPPORTED, "Test is unsupported")
    may_look_above = not options.is_bundled and _may_look_above(test.config, text)
    try:
        with workplace_for(test, options, may_look_above=may_look_above) as place:
            prepared = PreparedTest(test, text, place, Toolbox(options, room_in(options.scratch)))
            result = _decide_and_run(prepared, options, lit_config, seconds)
            keep_files(test, options, place, result)
    except (BadInput, BrokenTool) as error:
        return unresolved(test, error)
    except NotFound as error:
        return Test.Result(Test.UNSUPPORTED, str(error))
    except OSError as error:
        return unresolved(test, f"{error.filename}: {error.strerror}")
    if result.code is Test.FAIL and text.content.startswith(codecs.BOM_UTF8):
        result.output += "note: the test starts with a byte order mark (BOM), which tools refuse\n"
    return result


def _may_look_above(config: Any, text: TestText) -> bool:
    """Whether a test, or a substitution or variable of its suite, has a relative path with `..`."""
    values = (*(value for _, value in config.substitutions), *config.environment.values())
    return bool(_LOOKS_ABOVE.search(text.content)) or any(
        isinstance(value, str) and ".." in value and _STARTS_ABOVE.search(value) for value in values
    )


def _decide_and_run(
    prepared: PreparedTest, options: RunOptions, lit_config: Any, seconds: int
) -> Any:
    test, features = prepared.test, prepared.test.config.available_features
    names = checked_names(prepared.expressions, test.config, is_bundled=options.is_bundled)
    uses = tuple(sorted(name for name in names if name in features))
    if getattr(test, "exclude_xfail", False) and test.isExpectedToFail():
        return Test.Result(Test.EXCLUDED, "excluding XFAIL tests")
    lines, why_not = prepared.lines_where(features)
    if lit_config.noExecute:
        return Test.Result(Test.UNSUPPORTED if why_not else Test.PASS, why_not)
    imagined = imagine(prepared, options.toolchain.ptxas, lines)
    if lines is None and imagined is None:
        return with_facts(Test.Result(Test.UNSUPPORTED, why_not), uses=uses)
    check_decided(prepared.expressions, features, options.toolchain)
    work = _Work(prepared, options, lit_config, seconds, lines, why_not, imagined)
    return with_facts(_run_with_retries(work), uses=uses)


def _run_with_retries(work: _Work) -> Any:
    prepared, xfails = work.prepared, list(work.prepared.test.xfails)
    result = _run_once(work, xfails)
    for _ in range(prepared.test.allowed_retries):
        if result.code is Test.FAIL:
            prepared.place.clear()
            prepared.write_copy()
            answers_of.cache_clear()
            result = _run_once(work, xfails)
            result.code = Test.FLAKYPASS if result.code is Test.PASS else result.code
    return result


def _run_once(work: _Work, xfails: list[str]) -> Any:
    test, shell, imagined = work.prepared.test, _new_shell(work), work.imagined
    stand_in = StandIn(shell, imagined, work.options.interpret) if imagined else None
    run = run_lines(shell, work.lines or [None] * len(imagined.lines if imagined else ()), stand_in)
    if imagined and stand_in and (stand_in.checks or run.is_stand_ins_failure):
        test.xfails = _xfails_after_a_stand_in(
            xfails, run, imagined, test.config.available_features
        )
    is_expected = bool(run.fault and test.xfails and test.isExpectedToFail())
    result = result_of(run, _log(work, run), work.seconds, is_expected_to_fail=is_expected)
    if result.code is Test.PASS and work.lines is None and stand_in and not stand_in.is_complete:
        result.code, result.output = Test.UNSUPPORTED, work.why_not
    if result.code is Test.FAIL and (failure := run.failure):
        spell = work.prepared.lasting_words
        lines = [placeholders.fill_for_a_shell(each.line.text, spell) for each in run.lines]
        result.output += update_test(test, work.lit_config, failure.words, failure.outcome, lines)
    return result


def _xfails_after_a_stand_in(
    xfails: list[str], run: LinesRun, imagined: Imagined, features: set[str]
) -> list[str]:
    """The XFAILs that still apply. No bug of ptxas or of a GPU can touch an interpreted launch."""
    if run.is_stand_ins_failure:
        holding = support.xfails_that_hold(xfails, imagined.features, but={"ptxas"})
        return [support.ALWAYS] if holding else []
    if run.failure or run.unchecked:
        return xfails
    if any(check.kind == SKIPPED for check in run.checks):  # That may be the one that fails.
        return []
    return support.xfails_that_hold(xfails, features, but={"ptxas", "gpu"})


def _new_shell(work: _Work) -> Shell:
    prepared = work.prepared
    test, config = prepared.test, prepared.test.config
    around = Surroundings(
        prepared.toolbox,
        prepared.place,
        prepared.paths,
        answers_of(test.getFilePath(), test.path_in_suite),
        frozenset(config.environment.items()),
        time.monotonic() + (work.seconds or FOREVER),
        work.options.is_fast,
        wants_bash=bool(getattr(config.test_format, "execute_external", False)),
    )
    env = prepared.toolbox.environment(config.environment, prepared.place, prepared.script.text)
    env["LIT_CURRENT_TESTCASE"] = test.getFullName()
    if prepared.text.copy_name:  # The copy lies apart from the `.npy` files that it names.
        env[DATA_VARIABLE] = os.path.dirname(test.getFilePath())
    if work.lit_config.per_test_coverage:
        env["LLVM_PROFILE_FILE"] = f"{'_'.join(test.path_in_suite)}-%p-%m.profraw"
    return Shell(Dispatcher(around, env), pipefail=config.pipefail)


def _log(work: _Work, run: LinesRun) -> str:
    if not (run.failure or run.unchecked or work.options.keeps_logs):
        return ""
    limit = int(work.lit_config.params.get("output_limit", SHOWN_OF_A_STREAM))
    return log_of(run.lines, work.prepared.lasting_words, limit)
