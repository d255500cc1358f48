"""A ptxas and its companions, each probed when a feature first needs it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set

from ptxprobe.bugs import probe as bugs
from ptxprobe.features.expression import deciders, holds, is_pattern, names_in
from ptxprobe.features.vocabulary import check_known, stem
from ptxprobe.tools.ptxas.selection import deepen
from ptxprobe.tools.registry import COMPANIONS, probe_companion
from ptxprobe.values.report import BUG_PREFIX, Report, ToolReport

INSTRUCTIONS = "instructions"
BUGS = "bugs"

_PREFIXES = {INSTRUCTIONS: "ptxas-has-", BUGS: BUG_PREFIX}


class Toolchain:
    def __init__(self, ptxas: Report | None, choices: Mapping[str, str] | None = None) -> None:
        """`choices` maps a companion's name to the user's `--NAME` or `-DNAME=`."""
        self.ptxas = ptxas
        self.companions: dict[str, ToolReport] = {}
        self._choices = {name: (choices or {}).get(name) for name in COMPANIONS}

    @property
    def features(self) -> frozenset[str]:
        """The features of the ptxas and of each companion that has been probed so far."""
        own = self.ptxas.features if self.ptxas else frozenset()
        return own.union(*(report.features for report in self.companions.values()))

    def load(self, tier: str) -> frozenset[str]:
        """Probe INSTRUCTIONS, BUGS or a companion, once, and return the features that it brings."""
        if tier in _PREFIXES:
            if self.ptxas and tier == BUGS:
                self.ptxas = bugs.with_bugs(self.ptxas, self._choices["nvdisasm"])
            elif self.ptxas:
                self.ptxas = deepen(self.ptxas, instructions=True)
            return self.ptxas.features if self.ptxas else frozenset()
        if tier not in self.companions:
            self.companions[tier] = probe_companion(tier, self.ptxas, self._choices[tier])
        return self.companions[tier].features

    def holds(self, expression: str) -> bool:
        """Evaluate `expression`, probing what it names.

        Raises BadInput on bad syntax or a misspelt name, and whatever `check_decided` raises.
        """
        names = names_in(expression)
        for tier in tiers_for(names):
            self.load(tier)
        features = self.features
        for name in names:
            if not is_pattern(name):
                check_known(name, features)
        self.check_decided(expression, features)
        return holds(expression, features)

    def check_decided(self, expression: str, features: Set[str]) -> None:
        """Refuse an expression whose value hangs on a bug that is `unknown` on this ptxas.

        Raises NotFound where no nvdisasm can show the canary's code, and BrokenTool where the
        canary ended in neither its bad nor its good way.
        """
        if not (self.ptxas and (unknown := self.ptxas.unknown_features)):
            return
        if names := deciders(expression, features, unknown):
            [diagnoses] = bugs.examine([self.ptxas], self._choices["nvdisasm"])
            raise next(each.as_error() for each in diagnoses if BUG_PREFIX + each.bug == names[0])


def tiers_for(names: Iterable[str]) -> list[str]:
    """What must be probed, beyond the quick report, to evaluate `names`."""
    tiers = []
    for name in names:
        literal = name.partition("{{")[0]
        tiers += [
            tier
            for tier, prefix in _PREFIXES.items()
            if name.startswith(prefix) or (is_pattern(name) and prefix.startswith(literal))
        ]
        tiers += [
            tool
            for tool in COMPANIONS
            if tool == stem(name) or (is_pattern(name) and tool.startswith(literal))
        ]
    return list(dict.fromkeys(tiers))
