"""What `diff` found."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from ptxprobe import documents
from ptxprobe.bugs.catalogue import known_bugs
from ptxprobe.features.difference import BugChange, Difference
from ptxprobe.reports import markdown
from ptxprobe.reports.style import Style, labelled, printable
from ptxprobe.values.report import PRESENT, UNKNOWN


def as_text(found: Difference, style: Style) -> str:
    lines = [style(f"ptxas {found.old.version} -> {found.new.version}", "bold")]
    for title, look, rows in _sides(found):
        lines += ["", style(title, look)]
        for label, names in rows:
            lines += labelled(label, printable(" ".join(names)), style)
    if found.bugs:
        lines += ["", style("Known bugs", "yellow")]
        lines += [line for row in _bug_rows(found.bugs) for line in labelled(*row, style)]
    return "\n".join(lines if len(lines) > 1 else [*lines, "no difference"]) + "\n"


def as_markdown(found: Difference, _: Style) -> str:
    blocks = [f"## ptxas {found.old.version} to {found.new.version}"]
    for title, _look, rows in _sides(found):
        items = (f"- {label}: {' '.join(map(markdown.code, names))}" for label, names in rows)
        blocks += [f"### {title}", "\n".join(items)]
    if found.bugs:
        items = (f"- {markdown.escape(line)}" for line in bug_lines(found.bugs))
        blocks += ["### Known bugs", "\n".join(items)]
    return "\n\n".join(blocks if len(blocks) > 1 else [*blocks, "No difference."]) + "\n"


def as_json(found: Difference, _: Style) -> str:
    versions = {"from": found.old.version, "to": found.new.version}
    bugs = [change._asdict() for change in found.bugs]
    return documents.dump(
        "diff", {**versions, "gained": found.gained, "lost": found.lost, "bugs": bugs}
    )


def bug_lines(changes: Sequence[BugChange]) -> list[str]:
    """A line for each bug that comes or goes, and one for all that are unknown on either side."""
    return [f"{label}: {text}" for label, text in _bug_rows(changes)]


FORMATS: dict[str, Callable[[Difference, Style], str]] = {
    "text": as_text,
    "json": as_json,
    "markdown": as_markdown,
}

_TOPICS = {
    "SMs": r"ptxas-sm_.*",
    "PTX ISA": r"ptxas-isa-.*",
    "32-bit": r"ptxas-ptr32.*",
    "families": r"ptxas-has-.*",
    "options": r"ptxas-option-.*",
    "release": r"ptxas-(ge-)?[0-9.]+",
}


def _bug_rows(changes: Sequence[BugChange]) -> list[tuple[str, str]]:
    rows, unknown = [], []
    for name, before, after in changes:
        if UNKNOWN in (before, after):
            unknown.append(name)
        else:
            bug = known_bugs().get(name)  # A report of a later ptxprobe may know more.
            text = f"{name}: {bug.summary}" if bug else name
            rows.append(("comes" if after == PRESENT else "goes", text))
    rows.sort()
    if unknown:
        rows.append(("unknown", f"{', '.join(unknown)}; `ptxprobe bugs` says why"))
    return [(label, " ".join(printable(text).split())) for label, text in rows]


def _sides(found: Difference) -> list[tuple[str, str, list[tuple[str, list[str]]]]]:
    sides = [("Gained", "green", _by_topic(found.gained)), ("Lost", "red", _by_topic(found.lost))]
    return [side for side in sides if side[2]]


def _by_topic(names: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Group feature names by topic, less each `ptxas-has-X-sm_N` that another name implies."""
    changed = set(names)

    def is_implied(name: str) -> bool:
        ability, _, number = name.rpartition("-sm_")
        return ability.startswith("ptxas-") and bool({ability, f"ptxas-sm_{number}"} & changed)

    telling = [name for name in names if not is_implied(name)]
    rows = [(topic, [n for n in telling if re.fullmatch(p, n)]) for topic, p in _TOPICS.items()]
    return [row for row in rows if row[1]]
