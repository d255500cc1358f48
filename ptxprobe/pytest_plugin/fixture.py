"""The object behind the `ptxas` fixture."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

import pytest

from ptxprobe.errors import NotFound
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.values.report import Report
from ptxprobe.values.target import TargetLike
from ptxprobe.values.version import Version, VersionLike
from ptxprobe.verify.api import Flags, ModuleLike, source_of, split_flags
from ptxprobe.verify.results import Assembly

if TYPE_CHECKING:
    from ptxprobe.launch.results import RunResult

Assembler = Callable[[Report, ModuleLike, dict[str, object]], Assembly]
"""Builds a module, given the keyword arguments of `ptxprobe.assemble`."""


class Ptxas:
    """One toolkit, as a test sees it."""

    def __init__(self, report: Report, toolchain: Toolchain, assembler: Assembler) -> None:
        self.report = report
        self._toolchain, self._assembler = toolchain, assembler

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
        module: ModuleLike,
        arch: TargetLike | None = None,
        *,
        flags: Flags = (),
        relocatable: bool = False,
        retarget: bool = False,
        isa: VersionLike | None = None,
        lowest_isa: bool = False,
        block_size: int | None = None,
        whole_program: bool = True,
        strict: bool = False,
        check: bool = True,
    ) -> Assembly:
        """Build a module as `ptxprobe.assemble` does.

        With `check`, the test fails if it does not build; with `strict`, also on a warning.
        """
        __tracebackhide__ = True
        options: dict[str, object] = {
            "arch": arch,
            "flags": flags,
            "relocatable": relocatable or not whole_program,
            "retarget": retarget,
            "isa": isa,
            "lowest_isa": lowest_isa,
            "block_size": block_size,
        }
        result = self._assembler(self.report, module, options)
        if check and (not result.ok or (strict and result.verdict != "ok")):
            pytest.fail(f"{result.verdict} on ptxas {self.version}: {result.message}")
        return result

    def run(
        self,
        module: ModuleLike,
        comments: str | None = None,
        *,
        flags: Flags = (),
        check: bool = True,
    ) -> RunResult:
        """As `ptxprobe run` does, by `comments` or the module's own. With no GPU it skips."""
        __tracebackhide__ = True
        from ptxprobe.launch.comments import parse_plan
        from ptxprobe.tools.gpu.run import run_module

        source = source_of(module)
        name, ptx = source.name, source.read()
        plan = parse_plan(ptx if comments is None else comments, name, os.path.dirname(name))
        try:
            result = run_module(self.report, ptx, plan, flags=split_flags(flags))
        except NotFound as reason:
            pytest.skip(str(reason))
        if check and not result.ok:
            pytest.fail(result.diagnostics)
        return result
