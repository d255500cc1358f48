"""The test format of the bundled config."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from lit import Test
from lit.formats.base import FileBasedTest

from ptxprobe.errors import BadInput, PtxprobeError
from ptxprobe.features.toolchain import INSTRUCTIONS, Toolchain
from ptxprobe.inputs import FOLDER_DEPTH_LIMIT, TEST_LIMIT, is_special, read_file
from ptxprobe.launch.comments import has_launches, read_plan
from ptxprobe.lit import variants, words
from ptxprobe.lit.execution import Rules, execute, facts_of, mistake
from ptxprobe.process.helper import stop_helpers
from ptxprobe.process.signals import exit_on_termination
from ptxprobe.ptx.header import LONE_CR, has_only_cr_line_ends
from ptxprobe.tools.registry import COMPANIONS, TOOLS

_DIRECTIVES = re.compile(rb"(?:RUN|DEFINE|REQUIRES|UNSUPPORTED|XFAIL|FOR-EACH):.*")
# Slow tiers, and the sign that a test needs one.
_ON_DEMAND = {
    INSTRUCTIONS: re.compile(r"ptxas-has|ptxas[-a-z]*\{\{"),
    **{
        name: re.compile(rf"(?<![\w./=-])(?:{name}|{name})(?![\w.])")
        for name in COMPANIONS
        if TOOLS[name].is_slow
    },
}

# Every test found by this process, for the summary that follows lit's.
discovered: list[Any] = []


class TemplateTest(Test.Test):  # type: ignore[misc]
    """One variant of a FOR-EACH file. Its source is the filled-in copy."""

    def __init__(
        self, suite: Any, path: tuple[str, ...], config: Any, variant: variants.Variant | None
    ) -> None:
        name = f"{path[-1]}@{variant.name}" if variant else path[-1]
        super().__init__(suite, (*path[:-1], name), config, suite.getSourcePath(path))
        self.variant = variant

    def getSourcePath(self) -> str:
        folder, name = os.path.split(self.getExecPath())
        return os.path.join(folder, "Output", "filled", name + os.path.splitext(self.file_path)[1])


class Format(FileBasedTest):  # type: ignore[misc]
    """lit's ShTest, plus templates, checked feature names, counts and the fast path."""

    def __init__(self, toolchain: Toolchain, rules: Rules) -> None:
        self.toolchain = toolchain
        self.rules = rules

    def __deepcopy__(self, _: object) -> Format:
        return self  # lit copies the config for each lit.local.cfg; one toolchain serves all.

    def provide(self, tier: str, config: Any) -> None:
        """Add the features of `tier` to `config` and, for a program, its name."""
        if tier in config.ptxprobe_tiers:
            return
        config.ptxprobe_tiers.add(tier)
        config.available_features.update(self.toolchain.load(tier))
        if tier in COMPANIONS and (
            word := next((c.word for c in TOOLS[tier].commands if c.word[0] != "%"), None)
        ):
            report = self.toolchain.companions[tier]
            command = words.quoted(report.path) if report.path else words.tool(tier)
            alone = rf"(?<![^\s|;&(]){word}(?![^\s|;&)<>])"
            config.substitutions.append(
                (alone, command if report.features else f"no-{tier}-was-found")
            )
            filters = self.rules.programs.filters | ({report.path} - {""})
            self.rules = self.rules._replace(programs=self.rules.programs._replace(filters=filters))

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
        for plain in super().getTestsForPath(suite, path, lit_config, config):
            if is_special(plain.getSourcePath()):
                continue
            try:
                tests = self._tests_in(plain)
            except BadInput:
                tests = [plain]  # Running it will report the mistake.
            except PtxprobeError as error:
                lit_config.fatal(f"ptxprobe: {error}")
            discovered.extend(tests)
            yield from tests

    def _tests_in(self, plain: Any) -> list[Any]:
        config = plain.config
        directives = _directives(plain.getSourcePath())
        values = (str(value) for _, value in config.substitutions)
        local = (value for value in values if words.TOOL_COMMAND[-1] not in value)
        wishes = " ".join([directives.decode(errors="replace"), *config.requires, *local])
        for tier, sign in _ON_DEMAND.items():
            if tier not in config.ptxprobe_tiers and sign.search(wishes):
                self.provide(tier, config)
        found = variants.variants(directives, self.toolchain.ptxas, config.available_features)
        if found is None:
            return [plain]
        place = (plain.suite, plain.path_in_suite, config)
        return [TemplateTest(*place, variant) for variant in found] or [TemplateTest(*place, None)]

    def execute(self, test: Any, lit_config: Any) -> Any:
        exit_on_termination()  # That is how lit ends its workers on Ctrl-C.
        try:
            return self.execute_here(test, lit_config)
        except SystemExit as leaving:  # lit would take it for a result and carry on.
            stop_helpers()
            os._exit(int(leaving.code or 0))

    def execute_here(self, test: Any, lit_config: Any) -> Any:
        """In a process that sees to its own signals."""
        try:
            content = read_file(test.getFilePath(), TEST_LIMIT)
            if has_only_cr_line_ends(content):
                raise BadInput(LONE_CR)
            if isinstance(test, TemplateTest):
                return self._execute_variant(test, lit_config, content)
            variants.variants(content, self.toolchain.ptxas, test.config.available_features)
            _check_launches(test, content)
        except BadInput as error:
            return mistake(test, error)
        return execute(test, lit_config, content, self.rules)

    def _execute_variant(self, test: TemplateTest, lit_config: Any, template: bytes) -> Any:
        content = (test.variant or variants.example(self.toolchain.ptxas)).fill(template)
        copy = Path(test.getSourcePath())
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        _check_launches(test, content)
        if test.variant is None:
            test.requires.append("false")
        result = execute(test, lit_config, content, self.rules)
        if test.variant is None and result.code is Test.UNSUPPORTED:
            result.output = "FOR-EACH matches nothing on this ptxas"
        elif test.variant and test.variant.feature:
            facts = facts_of(result)
            result.ptxprobe = facts._replace(
                uses=tuple(sorted({*facts.uses, test.variant.feature}))
            )
        return result


@lru_cache(maxsize=1 << 16)
def _directives(path: str) -> bytes:
    """A matrix discovers each file once for each toolkit."""
    return b"\n".join(_DIRECTIVES.findall(read_file(path, TEST_LIMIT)))


def _check_launches(test: Any, content: bytes) -> None:
    if has_launches(content):
        if b"%gpu-run" not in content:
            raise BadInput("it has launch comments, but no RUN line with %gpu-run to act on them")
        _check_plan(test.getFilePath(), test.getSourcePath(), content)


@lru_cache(maxsize=8)
def _check_plan(shown: str, path: str, content: bytes) -> None:
    try:
        read_plan(path, os.path.dirname(shown))
    except BadInput as error:
        raise BadInput(
            f"a mistake in its launch comments\n{str(error).replace(path, shown)}"
        ) from None
