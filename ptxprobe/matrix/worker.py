"""Run one test on every toolkit in turn, so that its compiler's work is done once."""

from __future__ import annotations

import contextlib
import re
import tempfile
import time
import traceback
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lit import Test
from lit.formats import ShTest

from ptxprobe.errors import BadInput
from ptxprobe.inputs import TEST_LIMIT, read_file
from ptxprobe.lit.format import Format
from ptxprobe.matrix.discovery import Discovery
from ptxprobe.matrix.results import FAILURES, Result
from ptxprobe.runner.execution import execute
from ptxprobe.runner.facts import facts_of, unresolved
from ptxprobe.runner.lit_bridge.configs import set_timeout, timeout_of
from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.other_formats import execute_in_its_format
from ptxprobe.runner.prepared import TestText
from ptxprobe.tools.ptxas.binary import check_unchanged
from ptxprobe.values.checks import tally_of
from ptxprobe.values.outcome import BREAKDOWN
from ptxprobe.values.report import BUG_PREFIX

_KNOWN_BUGS = "known-bugs/"


class Work(NamedTuple):
    """What every worker of a run needs."""

    discoveries: Sequence[Discovery]
    options: Sequence[RunOptions]
    """For each toolkit, the options of suites that have a config of their own."""
    groups: Mapping[str, contextlib.AbstractContextManager[object]]
    """A semaphore for each of lit's parallelism groups."""
    timeout: int | None
    """The seconds for each test, in place of its suite's limit."""
    keeps_every_log: bool


def run_everywhere(work: Work, name: str) -> list[Result]:
    """The result of the test `name` on each toolkit that has it."""
    tempfile.tempdir = work.options[0].scratch
    results = []
    for found, options in zip(work.discoveries, work.options, strict=True):
        if test := found.tests.get(name):
            group = test.config.parallelism_group
            turn = work.groups.get(group(test) if callable(group) else group)
            with turn or contextlib.nullcontext():
                results.append(_run(work, found, options, name))
    return results


def _run(work: Work, found: Discovery, options: RunOptions, name: str) -> Result:
    test = found.tests[name]
    start = time.perf_counter()
    try:
        outcome = _execute(work, test, found.lit_config, options)
    except BadInput as error:
        outcome = unresolved(test, error)
    except Exception:
        outcome = Test.Result(Test.UNRESOLVED, traceback.format_exc())
    check_unchanged(found.ptxas)
    test.setResult(outcome)  # Applies XFAIL.
    test.result = None
    if outcome.code.isFailure and outcome.code.name not in FAILURES:  # A suite's own code.
        outcome.code, outcome.output = Test.FAIL, f"{outcome.code.name}\n{outcome.output}"
    facts, has_failed = facts_of(outcome), outcome.code.isFailure
    is_told = has_failed or outcome.code is Test.UNSUPPORTED or work.keeps_every_log
    crash = facts.fault if facts.fault and facts.fault.kind == BREAKDOWN else None
    has_bug = name.startswith(_KNOWN_BUGS) and any(use.startswith(BUG_PREFIX) for use in facts.uses)
    return Result(
        name,
        found.ptxas.version,
        outcome.code.name,
        tally_of(facts.checks),
        facts.uses,
        outcome.output if is_told else "",
        _first_line(test) if has_bug and not has_failed else "",
        time.perf_counter() - start,
        checks=tuple(
            check._replace(module=None) if check.module else check for check in facts.checks
        ),
        error=facts.error if has_failed else "",
        beyond=facts.beyond,
        crashed=crash is not None,
        crash_reproducer=crash.reproducer if crash else "",
        lines=facts.lines,
        fast_lines=facts.fast_lines,
        modules=tuple(check.module for check in facts.checks if check.module),
    )


def _execute(work: Work, test: Any, lit_config: Any, options: RunOptions) -> Any:
    """Run `test` ourselves if its format is ours or a plain ShTest, and else by its format."""
    test_format = test.config.test_format
    options = test_format.options if isinstance(test_format, Format) else options
    options = options._replace(
        keeps_logs=work.keeps_every_log, is_one_of_many=len(work.options) > 1
    )
    if isinstance(test_format, Format):
        return test_format.execute_here(test, lit_config, options, work.timeout)
    if (
        isinstance(test_format, ShTest)
        and getattr(test_format.execute, "__func__", None) is ShTest.execute
    ):
        seconds = timeout_of(test.config, lit_config) if work.timeout is None else work.timeout
        text = TestText(read_file(test.getSourcePath(), TEST_LIMIT))
        return execute(test, lit_config, text, options, seconds)
    if work.timeout is not None:
        set_timeout(test.config, lit_config, work.timeout)
    return execute_in_its_format(test, lit_config, options)


def _first_line(test: Any) -> str:
    """What a test says of itself."""
    first_line = read_file(test.getFilePath(), TEST_LIMIT).partition(b"\n")[0]
    return re.sub(r"^[^\w(]+", "", first_line.decode(errors="replace")).strip()
