"""The known bugs of one toolkit or several, in each format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptxprobe import atlas, documents
from ptxprobe.bugs.catalogue import EVIDENCE, known_bugs
from ptxprobe.bugs.diagnosis import Diagnosis
from ptxprobe.reports import markdown
from ptxprobe.reports.style import Style, count, labelled
from ptxprobe.values.report import ABSENT, PRESENT, UNKNOWN
from ptxprobe.values.spans import spans
from ptxprobe.values.version import Version

_GROUPS = {PRESENT: "red", UNKNOWN: "yellow", ABSENT: "green"}


class BugSurvey(NamedTuple):
    diagnoses: Sequence[Diagnosis]
    """By toolkit, oldest first, and then by bug."""
    in_full: bool = False
    """Describe the absent bugs as fully as the others."""

    @property
    def toolkits(self) -> list[str]:
        return list(dict.fromkeys(each.toolkit for each in self.diagnoses))

    @property
    def bugs(self) -> list[str]:
        """The miscompiles first, since nothing else tells a user of them."""
        names = dict.fromkeys(each.bug for each in self.diagnoses)
        return sorted(names, key=lambda name: known_bugs()[name].evidence == "verdict")

    def having(self, bug: str, status: str) -> list[Diagnosis]:
        return [each for each in self.diagnoses if (each.bug, each.status) == (bug, status)]

    def gravest(self, bug: str) -> str:
        return next(status for status in _GROUPS if self.having(bug, status))


def as_text(survey: BugSurvey, style: Style) -> str:
    lines = [style(_headline(survey), "bold")]
    width = max(map(len, survey.bugs)) + 2
    for status, look in _GROUPS.items():
        if names := [name for name in survey.bugs if survey.gravest(name) == status]:
            lines += ["", style(status.capitalize(), look)]
        for name in names:
            lines += labelled(name, known_bugs()[name].summary, style, width)
            if status != ABSENT or survey.in_full:
                details = _details(survey, name)
                lines += [line for text in details for line in labelled("", text, style, width)]
    return "\n".join(lines) + "\n"


def as_markdown(survey: BugSurvey, _: Style) -> str:
    rows: list[Sequence[str]] = [("Bug", "Status", "What goes wrong", "Details")]
    for status in _GROUPS:
        for name in (name for name in survey.bugs if survey.gravest(name) == status):
            texts = (known_bugs()[name].summary, "; ".join(_details(survey, name)))
            rows.append((markdown.code(name), status, *map(markdown.escape, texts)))
    return f"## {_headline(survey)}\n\n{markdown.table(rows)}\n"


def as_json(survey: BugSurvey, _: Style) -> str:
    return documents.dump("bugs", {"results": list(map(_record, survey.diagnoses))})


FORMATS: dict[str, Callable[[BugSurvey, Style], str]] = {
    "text": as_text,
    "json": as_json,
    "markdown": as_markdown,
}


def _record(diagnosis: Diagnosis) -> dict[str, str | None]:
    bug = known_bugs()[diagnosis.bug]
    affected = Version(diagnosis.toolkit) if diagnosis.status == PRESENT else None
    return {
        "bug": bug.name,
        "toolkit": diagnosis.toolkit,
        "status": diagnosis.status,
        "reason": diagnosis.reason,
        "symptom": bug.symptom,
        "summary": bug.summary,
        "sms": bug.sms,
        "evidence": bug.evidence,
        "workaround": bug.workaround or None,
        "fixed_in": atlas.first_release_without(bug.name, affected),
        "report": bug.report or None,
    }


def _headline(survey: BugSurvey) -> str:
    statuses = list(map(survey.gravest, survey.bugs))
    found = f"{statuses.count(PRESENT)} of {count(len(statuses), 'known bug')}"
    unknown = sum(bool(survey.having(name, UNKNOWN)) for name in survey.bugs)
    first, *others = survey.toolkits
    subject = f"{len(others) + 1} toolkits have" if others else f"ptxas {first} has"
    return f"{subject} {found}{f', and {unknown} cannot be told' if unknown else ''}"


def _details(survey: BugSurvey, name: str) -> list[str]:
    bug, present = known_bugs()[name], survey.having(name, PRESENT)
    fixed = atlas.first_release_without(name, Version(present[-1].toolkit) if present else None)
    facts = [
        "all SMs" if bug.sms == "all" else bug.sms,
        EVIDENCE[bug.evidence],
        f"fixed in {fixed}" if fixed else "no fix is known",
    ]
    lines = ["; ".join([*_where(survey, present, "present"), *facts])]
    lines += [f"workaround: {bug.workaround}"] if bug.workaround else []
    lines += [bug.report] if bug.report and survey.in_full else []
    unknown = survey.having(name, UNKNOWN)
    for reason in dict.fromkeys(each.reason for each in unknown):
        alike = [each for each in unknown if each.reason == reason]
        lines.append(f"{''.join(_where(survey, alike, 'unknown')) or 'unknown'}: {reason}")
    return lines


def _where(survey: BugSurvey, diagnoses: Sequence[Diagnosis], status: str) -> list[str]:
    """A phrase such as `present on 12.6.85-13.3.73`, unless there is only one toolkit."""
    if not diagnoses or len(survey.toolkits) == 1:
        return []
    return [f"{status} on {spans([each.toolkit for each in diagnoses], survey.toolkits)}"]
