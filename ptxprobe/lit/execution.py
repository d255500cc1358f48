"""Run one test: check its names, run its lines, rehearse its launches, and count."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Set
from typing import Any, NamedTuple

from lit import Test, TestRunner

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import holds, names_in, relevant
from ptxprobe.lit import compat, script, words
from ptxprobe.lit.commands import Programs
from ptxprobe.lit.names import check_names
from ptxprobe.lit.rehearsal import rehearse
from ptxprobe.lit.shell import Shell, parse
from ptxprobe.lit.tally import Step, steps_in_log, tally
from ptxprobe.lit.variants import directive
from ptxprobe.values.checks import Tally

# What stands in a command for a tool that is not there, and the feature that says so.
_ABSENT_TOOL = re.compile(rf"({words.NO_PTXAS})|({words.NO_LIBNVVM})|\bno-(\w+)-was-found\b")
_LAUNCH = re.compile(r"command\.py.* launch '?--ptxas=")


class Rules(NamedTuple):
    programs: Programs
    fast: bool = True
    owns_config: bool = False
    """Under the bundled config, every feature and tool is ours to judge."""
    possible_gpu_features: frozenset[str] = frozenset()


class Facts(NamedTuple):
    """Travels on lit's Result, as `result.ptxprobe`."""

    tally: Tally = Tally()
    uses: tuple[str, ...] = ()
    """The features that the test asks about and that hold."""


def facts_of(result: Any) -> Facts:
    facts: Facts = getattr(result, "ptxprobe", Facts())
    return facts


def execute(test: Any, lit_config: Any, content: bytes, rules: Rules) -> Any:
    """Like lit's ShTest with the internal shell. `content` is the test's text."""
    try:
        source = checked_outline(test, content, rules)
        result, steps = _execute(test, lit_config, content, source, rules)
    except BadInput as error:
        return mistake(test, error)
    except OSError as error:  # lit's shell lets this out when it cannot open a redirection.
        return mistake(test, f"{error.filename}: {error.strerror}")
    finally:
        compat.cancel_timers()
    if result.code is Test.FAIL and content.startswith(codecs.BOM_UTF8):
        result.output += "note: the test starts with a byte order mark (BOM), which tools refuse\n"
    return with_facts(result, test, source.names, steps, rules.programs)


def mistake(test: Any, cause: object) -> Any:
    """Not FAIL, which an XFAIL would excuse."""
    return Test.Result(Test.UNRESOLVED, f"{test.getFilePath()}: {cause}")


def checked_outline(test: Any, content: bytes, rules: Rules) -> script.Outline:
    source = script.outline(test.getSourcePath(), content)
    if rules.owns_config:
        template = directive(content)
        conditions = [*test.config.requires, *(template[1:] if template else ())]
        names = (*source.names, *(name for each in conditions for name in names_in(each)))
        source = source._replace(names=tuple(dict.fromkeys(names)))
    check_names(source.names, test.config, owns_config=rules.owns_config)
    return source


def with_facts(
    result: Any, test: Any, names: tuple[str, ...], steps: list[Step], programs: Programs
) -> Any:
    uses = sorted(name for name in names if name in test.config.available_features)
    result.ptxprobe = Facts(tally(steps, programs, os.path.dirname(test.getExecPath())), (*uses,))
    return result


def _execute(
    test: Any, lit_config: Any, content: bytes, source: script.Outline, rules: Rules
) -> tuple[Any, list[Step]]:
    if test.config.unsupported:
        return Test.Result(Test.UNSUPPORTED, "Test is unsupported"), []
    features = test.config.available_features
    test.requires += test.config.requires if rules.owns_config else ()
    try:
        parsed = TestRunner.parseIntegratedTestScript(test)
    except ValueError as error:  # `*` means something in XFAIL only.
        raise BadInput(str(error)) from None
    result = parsed if isinstance(parsed, Test.Result) else None
    if result and result.code is not Test.UNSUPPORTED:
        return result, []
    if lit_config.noExecute:
        return result or Test.Result(Test.PASS), []

    lines = [] if result else script.expand(test, source, features, _extra(test))
    if not result and (missing := _missing_tools(lines, features, rules)):
        test.requires += missing
        message = f"Test requires the following unavailable features: {', '.join(missing)}"
        result, lines = Test.Result(Test.UNSUPPORTED, message), []
    folder, temporary = TestRunner.getTempPaths(test)
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)

    shell = Shell(test, lit_config, content, rules.programs)
    steps: list[Step] = []
    if not result and (not rules.fast or _needs_lits_runner(test, lit_config)):
        commands = [TestRunner.buildPdbgCommand(*line).rstrip() for line in lines]
        result = TestRunner._runShTest(test, lit_config, False, commands, temporary)
        if "\n# error: command reached timeout: True" in result.output:
            result.code = Test.TIMEOUT  # lit 18 lets `not` turn the kill into a pass.
        steps += steps_in_log(result.output, result.code is Test.PASS)
    elif not result:
        all(map(shell.run, parse(lines, test.config.pipefail)))
        result = shell.result()

    if not result.code.isFailure:
        unrun = [line for line in _lines_with_a_gpu(test, source, rules) if line not in lines]
        if not rehearse(shell, parse(unrun, test.config.pipefail), rules.programs):
            cause = f"a launch cannot work, on any GPU\n{shell.result().output}"
            result = mistake(test, cause)
    return result, steps + shell.steps


def _needs_lits_runner(test: Any, lit_config: Any) -> bool:
    is_updating = getattr(lit_config, "update_tests", False)  # Not in lit 18.
    return bool(test.allowed_retries or lit_config.per_test_coverage or is_updating)


def _extra(test: Any) -> list[words.Substitution]:
    """A filled-in template lies elsewhere than the `.npy` files that it names."""
    if test.getFilePath() == test.getSourcePath():
        return []
    data = words.quoted(f"--data={os.path.dirname(test.getFilePath())}")
    return [(words.pattern("%gpu-run"), f"%gpu-run {data}")]


def _missing_tools(lines: list[script.Line], features: Set[str], rules: Rules) -> list[str]:
    """The features that a test requires just by using a tool."""
    text = "\n".join(line.command for line in lines)
    missing = ["gpu"] if "gpu" not in features and _LAUNCH.search(text) else []
    if rules.owns_config and "no-" in text:
        for ptxas, nvvm, other in _ABSENT_TOOL.findall(text):
            missing.append("ptxas" if ptxas else "nvvm" if nvvm else other)
    return list(dict.fromkeys(missing))


def _lines_with_a_gpu(test: Any, source: script.Outline, rules: Rules) -> list[script.Line]:
    """What the test would run on a GPU that takes every target this ptxas can build."""
    if "%gpu-run" not in source.text or not rules.possible_gpu_features:
        return []
    expressions = [*test.requires, *test.unsupported]
    names = (*source.names, *(name for each in expressions for name in names_in(each)), "gpu")
    features = relevant(names, test.config.available_features)
    features |= relevant(names, rules.possible_gpu_features)
    can_run = all(holds(expression, features) for expression in test.requires)
    if not can_run or any(holds(expression, features) for expression in test.unsupported):
        return []
    lines = script.expand(test, source, features, _extra(test))
    return [] if _missing_tools(lines, features, rules) else lines
