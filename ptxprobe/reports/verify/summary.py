"""All that the reports of a `verify` run are made from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ptxprobe.gate.assemblies import GatedBuilds, Rules
from ptxprobe.values.report import Report
from ptxprobe.values.version import Version
from ptxprobe.verify.request import INSIDE
from ptxprobe.verify.results import Assembly

if TYPE_CHECKING:
    from ptxprobe.features.difference import BugChange


class BugStep(NamedTuple):
    """The known bugs that come and go between two toolkits."""

    old: Version
    new: Version
    changes: Sequence[BugChange]


class Summary(NamedTuple):
    results: Sequence[Assembly]
    """By module, then by SM, then by toolkit."""
    toolkits: Sequence[Report]
    rules: Rules
    review: GatedBuilds
    left_out: Sequence[str] = ()
    bugs: Sequence[BugStep] = ()

    def by_module(self) -> Mapping[str, list[Assembly]]:
        """The results of each module and SM, on one toolkit after another."""
        modules: dict[str, list[Assembly]] = {}
        for result in self.results:
            modules.setdefault(result.name, []).append(result)
        return modules

    def common_container(self) -> str:
        """The start of every module's name, such as `my.whl::`, if all are inside one file."""
        start = self.results[0].container + INSIDE
        return start if all(result.file.startswith(start) for result in self.results) else ""

    def labels(self) -> dict[Version, str]:
        """Each toolkit's shortest name: its release, unless another has that too."""
        saved = (old for _, old in self.review.decision.pairing.pairs)
        versions = {*(toolkit.version for toolkit in self.toolkits), *saved}
        builds = Counter(version.release for version in versions)
        return {each: each.release if builds[each.release] == 1 else each for each in versions}
