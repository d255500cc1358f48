"""The test format of the bundled config."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lit import Test
from lit.formats.base import FileBasedTest

from ptxprobe.errors import BadInput, PtxprobeError
from ptxprobe.features.toolchain import tiers_for
from ptxprobe.inputs import FOLDER_DEPTH_LIMIT, TEST_LIMIT, is_special, read_file
from ptxprobe.launch.comments import has_launches, parse_plan
from ptxprobe.lit import variants
from ptxprobe.process.helper import stop_helpers
from ptxprobe.process.signals import exit_on_termination
from ptxprobe.ptx.header import LONE_CR, has_only_cr_line_ends
from ptxprobe.runner.execution import execute
from ptxprobe.runner.facts import facts_of, unresolved, with_facts
from ptxprobe.runner.lit_bridge.configs import timeout_of
from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.prepared import TestText
from ptxprobe.tools.registry import COMMANDS, SUBSTITUTIONS

DEFAULT_SECONDS = 300

_DIRECTIVES = re.compile(rb"(?:RUN|DEFINE|REQUIRES|UNSUPPORTED|XFAIL|FOR-EACH):.*")
_WORD = re.compile(r"(?<![\w./=-])%?[a-z][\w.{}-]*")
_LAUNCHER = re.compile(rb"%[gc]pu-run")

discovered: list[Any] = []
"""Every test found by this process, for the summary that follows lit's."""


class TemplateTest(Test.Test):  # type: ignore[misc]
    """One variant of a FOR-EACH file, or the file itself if no variant applies."""

    def __init__(
        self, suite: Any, path: tuple[str, ...], config: Any, variant: variants.Variant | None
    ) -> None:
        name = f"{path[-1]}@{variant.name}" if variant else path[-1]
        super().__init__(suite, (*path[:-1], name), config, suite.getSourcePath(path))
        self.variant = variant

    def getSourcePath(self) -> str:
        return str(self.file_path)


class Format(FileBasedTest):  # type: ignore[misc]
    """Finds tests and fills in templates, and has `runner` run them."""

    def __init__(self, options: RunOptions) -> None:
        self.options = options

    def __deepcopy__(self, _: object) -> Format:
        return self  # lit copies the config for each lit.local.cfg; one toolchain serves all.

    def provide(self, tier: str, config: Any) -> None:
        """Probe `tier`, if that has not been done, and add its features to `config`."""
        if tier not in config.ptxprobe_tiers:
            config.ptxprobe_tiers.add(tier)
            config.available_features.update(self.options.toolchain.load(tier))

    def getTestsInDirectory(
        self, suite: Any, path: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[Any]:
        real = [os.path.realpath(suite.getSourcePath(path[:at])) for at in range(len(path) + 1)]
        if len(path) > FOLDER_DEPTH_LIMIT:
            lit_config.fatal(f"{real[-1]} is more than {FOLDER_DEPTH_LIMIT} folders deep")
        if real[-1] in real[:-1]:
            lit_config.fatal(f"{suite.getSourcePath(path)} is a symlink loop; remove the link")
        yield from super().getTestsInDirectory(suite, path, lit_config, config)

    def getTestsForPath(
        self, suite: Any, path: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[Any]:
        name = path[-1]
        is_test = name.lower().endswith(tuple(suffix.lower() for suffix in config.suffixes))
        if not is_test or name.startswith(".") or name in config.excludes:
            return
        plain = Test.Test(suite, path, config)
        if is_special(plain.getSourcePath()):
            return
        try:
            tests = self._tests_in(plain)
        except BadInput:
            tests = [plain]  # Running it will report the mistake.
        except PtxprobeError as error:
            lit_config.fatal(f"ptxprobe: {error}")
        discovered.extend(tests)
        yield from tests

    def _tests_in(self, plain: Any) -> list[Any]:
        config, ptxas = plain.config, self.options.toolchain.ptxas
        directives = _directives(plain.getSourcePath())
        text = directives.decode(errors="replace")
        # A substitution may bring in a tool that the directives do not name.
        brought = (
            str(value)
            for pattern, value in config.substitutions
            if pattern not in SUBSTITUTIONS and re.search(pattern, text)
        )
        for tier in _tiers_named(" ".join([text, *config.requires, *brought])):
            self.provide(tier, config)
        found = variants.variants(directives, ptxas, config.available_features)
        if found is None:
            return [plain]
        place = (plain.suite, plain.path_in_suite, config)
        return [TemplateTest(*place, variant) for variant in found] or [TemplateTest(*place, None)]

    def execute(self, test: Any, lit_config: Any) -> Any:
        exit_on_termination()  # That is how lit ends its workers on Ctrl-C.
        try:
            return self.execute_here(test, lit_config, self.options, None)
        except SystemExit as leaving:  # lit would take it for a result and carry on.
            stop_helpers()
            os._exit(int(leaving.code or 0))

    def execute_here(
        self, test: Any, lit_config: Any, options: RunOptions, seconds: int | None
    ) -> Any:
        """Run `test` in a process that sees to its own signals. `seconds` beats its limit."""
        if seconds is None:
            seconds = timeout_of(test.config, lit_config) or DEFAULT_SECONDS
        try:
            text = self._text_of(test)
            _check_launches(test.getFilePath(), text.content)
        except BadInput as error:
            return unresolved(test, error)
        test.requires += test.config.requires
        if isinstance(test, TemplateTest) and test.variant is None:
            test.requires.append("false")
        result = execute(test, lit_config, text, options, seconds)
        return _as_variant(test, result) if isinstance(test, TemplateTest) else result

    def _text_of(self, test: Any) -> TestText:
        content, ptxas = read_file(test.getFilePath(), TEST_LIMIT), self.options.toolchain.ptxas
        if has_only_cr_line_ends(content):
            raise BadInput(LONE_CR)
        if not isinstance(test, TemplateTest):
            # This raises the error that kept a template from being recognised.
            variants.variants(content, ptxas, test.config.available_features)
            return TestText(content)
        filled = (test.variant or variants.example(ptxas)).fill(content)
        name = test.path_in_suite[-1] + os.path.splitext(test.getFilePath())[1]
        return TestText(filled, name, (variants.directive(filled) or ())[1:])


def _as_variant(test: TemplateTest, result: Any) -> Any:
    """Add to `result` what its test owes to being a template."""
    variant, facts = test.variant, facts_of(result)
    if variant is None:
        if result.code is Test.UNSUPPORTED:
            result.output = "FOR-EACH matches nothing on this ptxas"
        return result
    # The value that is not the axis differs between toolkits, and the check is still the same.
    directives = _directives(test.getFilePath())
    checks = (
        check._replace(command=variant.unfill(check.command, directives)) for check in facts.checks
    )
    uses = sorted({*facts.uses, variant.feature} - {""})
    return with_facts(result, checks=tuple(checks), uses=tuple(uses))


@lru_cache(maxsize=1 << 16)
def _directives(path: str) -> bytes:
    """The lines of a test that lit reads. A matrix discovers each file once for each toolkit."""
    return b"\n".join(_DIRECTIVES.findall(read_file(path, TEST_LIMIT)))


@lru_cache(maxsize=1 << 12)
def _tiers_named(text: str) -> list[str]:
    """What must be probed for the features and commands that `text` mentions."""
    words = set(_WORD.findall(text))
    needs = (need for word in words & COMMANDS.keys() for need in COMMANDS[word].needs)
    return tiers_for(sorted({*words, *needs}))


@lru_cache(maxsize=8)
def _check_launches(path: str, content: bytes) -> None:
    """Raise BadInput for a mistake in a test's launch comments, whether or not they will run."""
    if not has_launches(content):
        return
    if not _LAUNCHER.search(content):
        raise BadInput("it has launch comments, but no RUN line with %gpu-run to act on them")
    try:
        parse_plan(content, path, os.path.dirname(path))
    except BadInput as error:
        raise BadInput(f"a mistake in its launch comments\n{error}") from None
