"""Whether an expression holds on each toolkit."""

from __future__ import annotations

from collections.abc import Sequence

from ptxprobe import documents
from ptxprobe.features.requirement import Judgement
from ptxprobe.reports.style import Style, printable


def as_text(judgements: Sequence[Judgement], style: Style) -> str:
    lines = []
    for each in judgements:
        lines.append(style(printable(each.headline), "green" if each.holds else "red"))
        lines += [f"  {printable(reason)}" for reason in each.reasons]
    return "".join(f"{line}\n" for line in lines)


def as_json(judgements: Sequence[Judgement]) -> str:
    results = [
        {**each._asdict(), "failed": [term._asdict() for term in each.failed]}
        for each in judgements
    ]
    holds = all(each.holds for each in judgements)
    return documents.dump("require", {"holds": holds, "results": results})
