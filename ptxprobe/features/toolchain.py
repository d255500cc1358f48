"""A ptxas and its companions, each probed when a feature first needs it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ptxprobe.features.expression import holds, is_pattern, names_in
from ptxprobe.features.vocabulary import check_known, stem
from ptxprobe.tools.ptxas.selection import deepen
from ptxprobe.tools.registry import COMPANIONS, probe_companion
from ptxprobe.values.report import Report, ToolReport

INSTRUCTIONS = "instructions"


class Toolchain:
    def __init__(self, ptxas: Report | None, choices: Mapping[str, str] | None = None) -> None:
        """`choices` maps a companion's name to the user's `--NAME` or `-DNAME=`."""
        self.ptxas = ptxas
        self.companions: dict[str, ToolReport] = {}
        self._choices = {name: (choices or {}).get(name) for name in COMPANIONS}

    @property
    def features(self) -> frozenset[str]:
        """Those of the tiers that have been loaded."""
        own = self.ptxas.features if self.ptxas else frozenset()
        return own.union(*(report.features for report in self.companions.values()))

    def load(self, tier: str) -> frozenset[str]:
        """Probe INSTRUCTIONS or a companion, once, and return the features that come with it."""
        if tier == INSTRUCTIONS:
            self.ptxas = self.ptxas and deepen(self.ptxas, instructions=True)
            return self.ptxas.features if self.ptxas else frozenset()
        if tier not in self.companions:
            self.companions[tier] = probe_companion(tier, self.ptxas, self._choices[tier])
        return self.companions[tier].features

    def holds(self, expression: str) -> bool:
        """Raises BadInput on bad syntax or an unknown name."""
        names = names_in(expression)
        for tier in tiers_for(names):
            self.load(tier)
        features = self.features
        for name in names:
            if not is_pattern(name):
                check_known(name, features)
        return holds(expression, features)


def tiers_for(names: Iterable[str]) -> list[str]:
    """What must be probed, beyond the quick report, to evaluate `names`."""
    tiers = []
    for name in names:
        literal = name.partition("{{")[0]
        if name.startswith("ptxas-has-") or (is_pattern(name) and "ptxas-has-".startswith(literal)):
            tiers.append(INSTRUCTIONS)
        tiers += [
            tool
            for tool in COMPANIONS
            if tool == stem(name) or (is_pattern(name) and tool.startswith(literal))
        ]
    return list(dict.fromkeys(tiers))
