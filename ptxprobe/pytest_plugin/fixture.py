"""The object behind the `ptxas` fixture."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.pytest_plugin import INTERPRET_CHOICES, INTERPRETED, LAUNCHED
from ptxprobe.pytest_plugin.lookahead import Lookahead
from ptxprobe.values.report import Report
from ptxprobe.values.target import TargetLike
from ptxprobe.values.version import Version, VersionLike
from ptxprobe.verify.api import Flags, ModuleLike, source_of, split_flags
from ptxprobe.verify.results import Assembly

if TYPE_CHECKING:
    from ptxprobe.pytest_plugin.launching import Arrays, Launches


class Ptxas:
    """One toolkit, as a test sees it."""

    def __init__(
        self,
        report: Report,
        toolchain: Toolchain,
        request: pytest.FixtureRequest,
        lookahead: Lookahead,
    ) -> None:
        self.report = report
        self._toolchain, self._request, self._lookahead = toolchain, request, lookahead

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
        result = self._lookahead.assemble(self._request.node, self.report, module, options)
        if check and (not result.ok or (strict and result.verdict != "ok")):
            pytest.fail(f"{result.verdict} on ptxas {self.version}: {result.message}")
        return result

    def run(
        self,
        module: ModuleLike,
        comments: str | None = None,
        *,
        arrays: Arrays | None = None,
        flags: Flags = (),
        interpret: str | None = None,
        check: bool = True,
    ) -> Launches:
        """Make the launches of `comments`, or of the module's own comments, and check them.

        Each of `arrays` is a buffer of that name, and the result has its final contents. Where no
        GPU can run the launches they are interpreted; where that cannot either, the test skips.
        """
        __tracebackhide__ = True
        from ptxprobe.pytest_plugin.launching import LaunchOrder, launch

        interpret = interpret or self._request.config.getoption("ptxas_interpret")
        if interpret not in INTERPRET_CHOICES:
            raise BadInput(f"interpret takes {', '.join(INTERPRET_CHOICES)}, not {interpret!r}")
        source, given = source_of(module), split_flags(flags)
        order = LaunchOrder(self.report, source, comments, arrays or {}, given, interpret)
        try:
            result = launch(order, self._new_folder)
        except NotFound as reason:
            pytest.skip(str(reason))
        counts = {LAUNCHED: result.launched, INTERPRETED: result.interpreted}
        self._request.node.user_properties += [pair for pair in counts.items() if pair[1]]
        if check and not result.ok:
            pytest.fail(result.diagnostics)
        return result

    def _new_folder(self) -> Path:
        """A folder that outlasts the test, since a reproducer may refer to the arrays in it."""
        factory: pytest.TempPathFactory = self._request.getfixturevalue("tmp_path_factory")
        return factory.mktemp("ptxprobe")
