"""The features gained and lost between two toolkits, and the bugs that come and go. Pure."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ptxprobe.values.report import BUG_PREFIX, UNKNOWN, Report


class BugChange(NamedTuple):
    """A known bug whose status differs between two toolkits, or is unknown on either."""

    bug: str
    before: str
    after: str


class Difference(NamedTuple):
    old: Report
    new: Report
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    bugs: tuple[BugChange, ...] = ()

    @property
    def loses_an_ability(self) -> bool:
        """Whether any feature is lost, other than a bug or the name of the old release."""
        release = f"ptxas-{self.old.version.release}"
        return any(name != release and not name.startswith(BUG_PREFIX) for name in self.lost)


def difference(old: Report, new: Report) -> Difference:
    """Compare two reports. What only one of them has an answer for is neither gained nor lost."""
    bugs = tuple(bug_changes(old, new))
    old, new = _comparable(old, new), _comparable(new, old)
    gained = tuple(name for name in new.feature_names() if name not in old.features)
    lost = tuple(name for name in old.feature_names() if name not in new.features)
    return Difference(old, new, gained, lost, bugs)


def bug_changes(old: Report, new: Report) -> list[BugChange]:
    """The bugs that come, go or may have, of those that both toolkits were probed for."""
    before, after = old.bugs or {}, new.bugs or {}
    both = (BugChange(name, before[name], after[name]) for name in after if name in before)
    return [each for each in both if each.before != each.after or each.after == UNKNOWN]


def _comparable(report: Report, other: Report) -> Report:
    """`report`, without the families, options and bugs that `other` has no answer for."""
    families, bugs = (report.families or {}).items(), (report.bugs or {}).items()
    decided = {name for name, status in (other.bugs or {}).items() if status != UNKNOWN}
    return replace(
        report,
        families={name: sms for name, sms in families if name in (other.families or ())},
        options=None if other.options is None else report.options,
        bugs={name: status for name, status in bugs if name in decided},
    )
