"""Run a test whose suite has a format of its own, with the chosen ptxas and in a private folder."""

from __future__ import annotations

import copy
import os
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from lit import Test
from lit.formats import ShTest

from ptxprobe.inputs import TEST_LIMIT, read_file
from ptxprobe.runner.facts import with_facts
from ptxprobe.runner.feature_names import checked_names
from ptxprobe.runner.lit_bridge.script import read_script
from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.places import keep_files, workplace_for
from ptxprobe.runner.room import Workplace, room_in
from ptxprobe.runner.toolbox import Toolbox
from ptxprobe.runner.wrapped import with_entries
from ptxprobe.tools import ledger
from ptxprobe.tools.registry import SUBSTITUTIONS
from ptxprobe.tools.spelling import quoted
from ptxprobe.values.checks import Check
from ptxprobe.values.outcome import UNSUPPORTED, Outcome


def execute_in_its_format(test: Any, lit_config: Any, options: RunOptions) -> Any:
    """Leave `test` to its format. Our tools run as programs, and report through the ledger."""
    names, text = _names_and_script(test)
    toolbox, (config, suite) = Toolbox(options, room_in(options.scratch)), (test.config, test.suite)
    ledger.take(toolbox.room.ledger)
    with workplace_for(test, options, may_look_above=True) as place:
        test.config, test.suite = _config_for(config, toolbox, place), copy.copy(suite)
        test.suite.exec_root = os.path.normpath(place.cwd + "/.." * (len(test.path_in_suite) - 1))
        try:
            result = config.test_format.execute(test, lit_config)
        finally:
            test.config, test.suite = config, suite
        result = Test.Result(*result) if isinstance(result, tuple) else result
        _judge(test, result, ledger.take(toolbox.room.ledger), text)
        keep_files(test, options, place, result)
    uses = sorted(name for name in names if name in config.available_features)
    return with_facts(result, uses=tuple(uses))


def _names_and_script(test: Any) -> tuple[tuple[str, ...], str]:
    """The features that a test names and its RUN lines, if its format has such things."""
    if not isinstance(test.config.test_format, ShTest):
        return (), ""
    script = read_script(test.getSourcePath(), read_file(test.getSourcePath(), TEST_LIMIT))
    expressions = (*script.requires, *script.unsupported, *script.conditions, *script.xfails)
    return checked_names(expressions, test.config, is_bundled=False), script.text


def _config_for(config: Any, toolbox: Toolbox, place: Workplace) -> Any:
    private = copy.copy(config)
    private.environment = toolbox.environment(config.environment, place, "")
    private.substitutions = [
        (pattern, quoted(*toolbox.words_for(toolbox.use_of(word))))
        if (word := SUBSTITUTIONS.get(pattern))
        else (pattern, toolbox.with_launchers(value) if isinstance(value, str) else value)
        for pattern, value in config.substitutions
    ]
    return private


def _judge(test: Any, result: Any, entries: Sequence[ledger.LedgerEntry], script: str) -> None:
    """Add the tools' checks to `result`, and change its status if a fault of theirs decided it."""
    if result.code not in (Test.PASS, Test.FLAKYPASS, Test.FAIL):
        return
    has_passed = result.code is not Test.FAIL
    whole = with_entries(Outcome(int(not has_passed)), entries, ["the test", script])
    checks = tuple(_checks(entries, has_passed))
    with_facts(result, checks=checks, fault=whole.fault, error="" if has_passed else whole.error)
    if fault := whole.fault:
        result.output = f"{fault.message}\n{result.output}"
        if fault.kind == UNSUPPORTED:
            result.code, result.output = Test.UNSUPPORTED, fault.message
        else:
            result.code = Test.UNRESOLVED if test.isExpectedToFail() else Test.FAIL


def _checks(entries: Sequence[ledger.LedgerEntry], has_passed: bool) -> Iterator[Check]:
    for word, arguments, outcome in entries:
        options = [each for each in arguments if each.startswith("-") and os.sep not in each]
        command = shlex.join([word, *options])
        if outcome.ok or has_passed:
            yield from (check._replace(command=command) for check in outcome.checks)
