"""The object behind the `ptxas` fixture."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pytest

from ptxprobe.errors import NotFound
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version
from ptxprobe.verify import STDIN, Assembly, Settings, Source, assemble

if TYPE_CHECKING:
    from ptxprobe.launch.results import RunResult

Module = str | bytes | os.PathLike[str]
"""PTX text, or a path object that leads to it."""
Flags = str | Sequence[str]


class Ptxas:
    def __init__(self, report: Report, toolchain: Toolchain) -> None:
        self.report = report
        self._toolchain = toolchain

    def __repr__(self) -> str:
        return f"<ptxas {self.version} at {self.report.path}>"

    @property
    def version(self) -> Version:
        return self.report.version

    @property
    def features(self) -> frozenset[str]:
        """Those of the quick probe. `supports` knows the rest, and refuses a misspelt name."""
        return self.report.features

    def supports(self, expression: str) -> bool:
        return self._toolchain.holds(expression)

    def assemble(
        self,
        module: Module,
        arch: str | None = None,
        *,
        flags: Flags = (),
        whole_program: bool = False,
        check: bool = True,
    ) -> Assembly:
        """As `ptxprobe verify` does. With `check`, any verdict but ok or warning fails the test."""
        __tracebackhide__ = True
        settings = Settings(Target(arch) if arch else None, whole_program, _words(flags))
        result = assemble(Source(*_name_and_content(module)), self.report, settings)
        if check and not result.ok:
            pytest.fail(f"{result.verdict} on ptxas {self.version}: {result.message}")
        return result

    def run(
        self,
        module: Module,
        comments: str | None = None,
        *,
        flags: Flags = (),
        check: bool = True,
    ) -> RunResult:
        """As `ptxprobe run` does, by `comments` or the module's own. With no GPU it skips."""
        __tracebackhide__ = True
        from ptxprobe.launch.comments import parse_plan
        from ptxprobe.tools.gpu.run import run_module

        name, ptx = _name_and_content(module)
        plan = parse_plan(ptx if comments is None else comments, name, os.path.dirname(name))
        try:
            result = run_module(self.report, ptx, plan, flags=_words(flags))
        except NotFound as reason:
            pytest.skip(str(reason))
        if check and not result.ok:
            pytest.fail(result.diagnostics)
        return result


def _words(flags: Flags) -> tuple[str, ...]:
    return tuple(shlex.split(flags) if isinstance(flags, str) else flags)


def _name_and_content(module: Module) -> tuple[str, bytes]:
    if isinstance(module, os.PathLike):
        return os.fspath(module), read_file(module, MODULE_LIMIT)
    return STDIN, module.encode() if isinstance(module, str) else module
