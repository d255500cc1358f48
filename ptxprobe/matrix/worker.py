"""Run one test on every toolkit in turn, so that its compiler's work is done once."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import tempfile
import time
import traceback
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lit import Test, TestRunner
from lit.formats import ShTest

from ptxprobe.errors import BadInput
from ptxprobe.inputs import TEST_LIMIT, read_file
from ptxprobe.lit import execution
from ptxprobe.lit.commands import Programs
from ptxprobe.lit.format import Format
from ptxprobe.lit.tally import steps_in_log
from ptxprobe.matrix.discovery import Discovery
from ptxprobe.matrix.results import FAILURES, Result
from ptxprobe.tools.ptxas.binary import check_unchanged

_KNOWN_BUGS = "known-bugs/"


class Work(NamedTuple):
    discoveries: Sequence[Discovery]
    groups: Mapping[str, contextlib.AbstractContextManager[object]]
    """A semaphore for each of lit's parallelism groups."""
    scratch: str
    """Removed after the run, with whatever a killed tool left in it."""
    fast: bool
    keeps_every_log: bool


def run_everywhere(work: Work, name: str) -> list[Result]:
    tempfile.tempdir = work.scratch
    results: list[Result] = []
    for found in work.discoveries:
        if test := found.tests.get(name):
            if results:
                _remove_temporary_files(test)
            group = test.config.parallelism_group
            with work.groups.get(
                group(test) if callable(group) else group, contextlib.nullcontext()
            ):
                results.append(_run(work, found, name))
    return results


def _remove_temporary_files(test: Any) -> None:
    """The toolkits share `%t`, and one must not pass on what another made."""
    folder, base = TestRunner.getTempPaths(test)
    prefix = f"{os.path.basename(base)}.tmp"
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.startswith(prefix):
            path = os.path.join(folder, name)
            (shutil.rmtree if os.path.isdir(path) and not os.path.islink(path) else os.unlink)(path)


def _run(work: Work, found: Discovery, name: str) -> Result:
    test = found.tests[name]
    start = time.perf_counter()
    try:
        outcome = _execute(
            test, found.lit_config, execution.Rules(Programs(found.ptxas.path), work.fast)
        )
    except BadInput as error:
        outcome = execution.mistake(test, error)
    except Exception:
        outcome = Test.Result(Test.UNRESOLVED, traceback.format_exc())
    check_unchanged(found.ptxas)
    test.setResult(outcome)  # Applies XFAIL.
    test.result = None
    if outcome.code.isFailure and outcome.code.name not in FAILURES:  # A suite's own code.
        outcome.code, outcome.output = Test.FAIL, f"{outcome.code.name}\n{outcome.output}"
    facts = execution.facts_of(outcome)
    is_told = outcome.code.isFailure or outcome.code is Test.UNSUPPORTED or work.keeps_every_log
    return Result(
        name,
        found.ptxas.version,
        outcome.code.name,
        facts.tally,
        facts.uses,
        outcome.output if is_told else "",
        _known_bug(test, outcome) if name.startswith(_KNOWN_BUGS) else "",
        time.perf_counter() - start,
    )


def _execute(test: Any, lit_config: Any, rules: execution.Rules) -> Any:
    """A user's suite keeps its format. Only a plain ShTest is known well enough to be sped up."""
    test_format = test.config.test_format
    if isinstance(test_format, Format):
        return test_format.execute_here(test, lit_config)
    names: tuple[str, ...] = ()
    if isinstance(test_format, ShTest):
        content = read_file(test.getSourcePath(), TEST_LIMIT)
        if type(test_format) is ShTest and not any(vars(test_format).values()):
            return execution.execute(test, lit_config, content, rules)
        names = execution.checked_outline(test, content, rules).names
    outcome = test_format.execute(test, lit_config)
    outcome = Test.Result(*outcome) if isinstance(outcome, tuple) else outcome
    steps = list(steps_in_log(outcome.output, outcome.code is Test.PASS))
    return execution.with_facts(outcome, test, names, steps, rules.programs)


def _known_bug(test: Any, outcome: Any) -> str:
    if outcome.code not in (Test.XFAIL, Test.UNSUPPORTED) or not test.isExpectedToFail():
        return ""
    first_line = read_file(test.getFilePath(), TEST_LIMIT).partition(b"\n")[0]
    return re.sub(r"^\W+", "", first_line.decode(errors="replace")).strip()
