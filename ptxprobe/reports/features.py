"""The feature report, in each of its formats."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from ptxprobe import documents
from ptxprobe.reports import markdown
from ptxprobe.reports.style import WIDTH, Style, labelled, printable
from ptxprobe.tools import spelling
from ptxprobe.values.report import PRESENT, UNKNOWN, Report, ToolReport
from ptxprobe.values.report_json import to_json
from ptxprobe.values.spans import spans

KIND = "report"


class Subject(NamedTuple):
    ptxas: Report
    companions: Sequence[ToolReport]
    families: Sequence[str] = ()
    """Patterns that narrow the grid."""
    sms: Sequence[str] = ()

    @property
    def feature_names(self) -> list[str]:
        others = (name for tool in self.companions for name in sorted(tool.features))
        return [*self.ptxas.feature_names(), *others]


def as_text(subjects: Sequence[Subject], style: Style) -> str:
    return "\n".join(_text(subject, style) for subject in subjects)


def as_json(subjects: Sequence[Subject], _: Style) -> str:
    bodies = [
        {
            **to_json(subject.ptxas),
            "features": subject.feature_names,
            "tools": [
                {**vars(tool), "features": sorted(tool.features)} for tool in subject.companions
            ],
        }
        for subject in subjects
    ]
    if len(bodies) == 1:
        return documents.dump(KIND, bodies[0])
    return documents.dump("reports", {"reports": bodies})


def as_features(subjects: Sequence[Subject], _: Style) -> str:
    """The features, one to a line. For several toolkits, those that all of them have."""
    first, *others = (subject.feature_names for subject in subjects)
    common = set(first).intersection(*others)
    return "".join(f"{name}\n" for name in first if name in common)


def as_markdown(subjects: Sequence[Subject], _: Style) -> str:
    blocks = []
    for subject in subjects:
        rows = [("path", subject.ptxas.path), *_ptxas_rows(subject.ptxas)]
        rows += _companion_rows(subject.companions)
        cells = [(label, markdown.escape(text)) for label, text in rows]
        blocks += [f"## ptxas {subject.ptxas.version}", markdown.table([("", "Supports"), *cells])]
        if subject.ptxas.families is not None:
            from ptxprobe.reports.grid import grid_markdown

            blocks.append(grid_markdown(subject.ptxas, subject.families, subject.sms).rstrip())
    return "\n\n".join(blocks) + "\n"


def as_lit(subjects: Sequence[Subject], _: Style) -> str:
    """A lit config that needs no ptxprobe: the ptxas features, `%ptxas` and `%ptxas-verify`."""
    ptxas = subjects[0].ptxas
    names = textwrap.fill(" ".join(ptxas.feature_names()), WIDTH - 4, break_on_hyphens=False)
    substitutions = [
        (spelling.pattern_of(word), spelling.quoted(*spelling.substitution_words(word, ptxas.path)))
        for word in ("%ptxas-verify", "%ptxas")
    ]
    return (
        f"# For ptxas {ptxas.version}, from `ptxprobe --format lit`. "
        "Make it again when ptxas changes.\n"
        f'config.available_features.update("""\n{textwrap.indent(names, "    ")}\n""".split())\n'
        + "".join(f"config.substitutions.append({each!a})\n" for each in substitutions)
    )


FORMATS: dict[str, Callable[[Sequence[Subject], Style], str]] = {
    "text": as_text,
    "json": as_json,
    "features": as_features,
    "markdown": as_markdown,
    "lit": as_lit,
}


def _text(subject: Subject, style: Style) -> str:
    ptxas = subject.ptxas
    lines = [style(f"ptxas {ptxas.version}", "bold"), f"  {printable(ptxas.path)}"]
    for label, text in _ptxas_rows(ptxas):
        lines += labelled(label, printable(text), style)
    for title, is_device in (("Devices", True), ("Compilers and checkers", False)):
        if tools := [tool for tool in subject.companions if (tool.name == "gpu") == is_device]:
            lines += ["", style(title, "bold")]
        for label, text in _companion_rows(tools):
            lines += labelled(label, printable(text), style)
    if ptxas.families is None:
        hint = "`--format features` lists the lit features; `--instructions` adds instructions."
        return "\n".join([*lines, "", style(hint, "dim"), ""])
    from ptxprobe.reports.grid import grid_text

    return "\n".join(
        [*lines, "", grid_text(ptxas, style, subject.families, subject.sms).rstrip(), ""]
    )


def _ptxas_rows(ptxas: Report) -> list[tuple[str, str]]:
    majors = (list(isas) for _, isas in groupby(ptxas.isas, lambda isa: isa.parts[0]))
    isas = ", ".join(spans(group, _all_minors(group[-1].parts)) for group in majors)
    suffixes = (("portable", ""), ("one family", "f"), ("one chip", "a"))
    sms = [(label, [sm for sm in ptxas.sms if sm.suffix == end]) for label, end in suffixes]
    sms.append(("other", [sm for sm in ptxas.sms if sm.suffix not in "af"]))
    return [
        ("found by", ptxas.origin),
        *((label, " ".join(names)) for label, names in sms if names),
        ("default", ptxas.default_sm),
        ("PTX ISA", isas),
        ("32-bit", spans(ptxas.ptr32_sms, ptxas.sms).replace("-", " to ") or "no"),
        *_bug_rows(ptxas),
    ]


def _bug_rows(ptxas: Report) -> list[tuple[str, str]]:
    if ptxas.bugs is None:
        return []
    present, unknown = (
        " ".join(name for name, own in ptxas.bugs.items() if own == status)
        for status in (PRESENT, UNKNOWN)
    )
    return [("bugs", present or "none found"), *([("unknown", unknown)] if unknown else [])]


def _all_minors(last: tuple[int, ...]) -> list[str]:
    return [f"{last[0]}.{minor}" for minor in range(last[1] + 1)]


def _companion_rows(tools: Sequence[ToolReport]) -> list[tuple[str, str]]:
    """A line for each device, and one for each other tool."""
    rows = []
    for tool in tools:
        facts = ", ".join(filter(None, (tool.version, *tool.facts)))
        texts = filter(None, (*(tool.facts if tool.name == "gpu" else [facts]), tool.advice))
        rows += [("" if at else tool.name, text) for at, text in enumerate(texts)]
    return rows
