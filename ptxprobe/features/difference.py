"""The features gained and lost between two toolkits. Pure."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ptxprobe.values.report import Report


class Difference(NamedTuple):
    old: Report
    new: Report
    gained: tuple[str, ...]
    lost: tuple[str, ...]

    @property
    def loses_an_ability(self) -> bool:
        """Being the old release is none."""
        return bool(set(self.lost) - {f"ptxas-{self.old.version.release}"})


def difference(old: Report, new: Report) -> Difference:
    """A family that only one report was asked about is neither gained nor lost."""
    shared = [name for name in new.families or () if name in (old.families or ())]
    old, new = (
        replace(report, families={name: (report.families or {})[name] for name in shared})
        for report in (old, new)
    )
    gained = tuple(name for name in new.feature_names() if name not in old.features)
    lost = tuple(name for name in old.feature_names() if name not in new.features)
    return Difference(old, new, gained, lost)
