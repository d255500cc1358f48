"""A sheet as one self-contained page. All foreign text is escaped here; the script only filters."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Iterable, Sequence
from importlib import resources

from ptxprobe.reports.limits import within_limits
from ptxprobe.reports.sheet import GOOD, SKIPPED, Cell, Row, Section, Sheet
from ptxprobe.reports.style import printable
from ptxprobe.reports.text import LEGEND
from ptxprobe.values.report import Report

_SHADES = 4
_MOST_OPEN_LINES = 12


def render(sheet: Sheet) -> str:
    sheet, panel = within_limits(sheet), sheet.panel()
    style, script = (
        resources.files(__package__).joinpath(name).read_text("ascii") + added
        for name, added in (("page.css", panel.style), ("page.js", panel.script))
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    word, tone = ("Passed", "good") if sheet.passed else ("Failed", "bad")
    heading, *body = sheet.counts
    page = f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{_text(sheet.title)}: {word.lower()}</title>
<style>{style}</style>
</head>
<body>
<h1>{_text(sheet.title)} <span class="badge {tone}">{word}</span></h1>
<p>{_text(sheet.conclusion)}</p>
{_table("counts", heading, (_plain_row(row) for row in body))}
{panel.overview}
{"".join(map(_section, sheet.sections))}
<form id="controls">
<input id="filter" type="search" placeholder="Filter by name" aria-label="Filter by name">
<label><input id="notable" type="checkbox"> only rows that fail or differ</label>
<output id="shown"></output>
</form>
{panel.markup}
<main>
<section><h2>Results</h2>
{_table("results", (sheet.noun, *sheet.versions), _result_rows(sheet))}
<p class="legend">{_text(LEGEND)}</p></section>
<section><h2>Features</h2>
{_table("features", ("feature", *sheet.versions), _feature_rows(sheet.toolkits))}</section>
</main>
<script>{script}</script>
</body>
</html>
"""
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _text(text: str) -> str:
    return html.escape(printable(text))


def _table(name: str, heading: Sequence[str], rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{_text(word)}</th>' for word in heading)
    body = "\n".join(rows)
    return f'<table id="{name}"><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>'


def _plain_row(row: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<td>{_text(word)}</td>' for word in row)}</tr>"


def _section(section: Section) -> str:
    items = "".join(
        ('<li class="note">' if line.startswith("  ") else "<li>") + f"{_text(line.strip())}</li>"
        for line in section.lines
    )
    state = " open" if len(section.lines) <= _MOST_OPEN_LINES else ""
    return f"<details{state}><summary>{_text(section.title)}</summary><ul>{items}</ul></details>"


def _result_rows(sheet: Sheet) -> Iterable[str]:
    for row in sorted(sheet.rows, key=lambda row: not row.has_failed):
        cells = "".join(_cell(row.cells.get(version)) for version in sheet.versions)
        yield _row(row.name, row.is_notable, cells + "</tr>" + _logs(row, len(sheet.versions) + 1))


def _row(name: str, is_notable: bool, rest: str) -> str:
    classes = "row notable" if is_notable else "row"
    return f'<tr class="{classes}"><th scope="row">{_text(name)}</th>{rest}'


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "<td>-</td>"
    label = "skipped" if cell.label == "UNSUPPORTED" else cell.label
    return f'<td class="{cell.tone}" title="{_text(cell.detail)}">{_text(label)}</td>'


def _logs(row: Row, width: int) -> str:
    logs = "".join(
        f"<details><summary>{_text(f'{version}: {cell.detail}')}</summary>"
        f"<pre>{_text(cell.log)}\n{_text(cell.rerun)}</pre></details>"
        for version, cell in row.cells.items()
        if cell.log and cell.tone not in (GOOD, SKIPPED)
    )
    return f'<tr class="logs"><td colspan="{width}">{logs}</td></tr>' if logs else ""


def _feature_rows(toolkits: Sequence[Report]) -> Iterable[str]:
    """An SM or ISA is there or not. 32-bit and each family show on how many SMs they work."""
    sms = sorted({sm for toolkit in toolkits for sm in toolkit.sms})
    isas = sorted({isa for toolkit in toolkits for isa in toolkit.isas})
    oldest_newest = min(toolkit.isas[-1] for toolkit in toolkits)
    names = [f"ptxas-{sm}" for sm in sms] + [f"ptxas-isa-{n}" for n in isas if n >= oldest_newest]
    for name in names:
        having = [name in toolkit.features for toolkit in toolkits]
        cells = "".join('<td class="good">yes</td>' if has else "<td>no</td>" for has in having)
        yield _row(name, not all(having), f"{cells}</tr>")
    yield _heat_row("ptxas-ptr32", [toolkit.ptr32_sms for toolkit in toolkits], toolkits)
    for family in dict.fromkeys(name for toolkit in toolkits for name in toolkit.families or ()):
        per_toolkit = [(toolkit.families or {}).get(family, ()) for toolkit in toolkits]
        yield _heat_row(f"ptxas-has-{family}", per_toolkit, toolkits)


def _heat_row(name: str, per_toolkit: Sequence[Sequence[str]], toolkits: Sequence[Report]) -> str:
    cells = ""
    for sms, toolkit in zip(per_toolkit, toolkits, strict=True):
        shade = -(-_SHADES * len(sms) // len(toolkit.sms))
        label = f"{len(sms)}/{len(toolkit.sms)}" if sms else "no"
        cells += f'<td class="heat{shade}" title="{" ".join(sms)}">{label}</td>'
    return _row(name, len({bool(sms) for sms in per_toolkit}) > 1, f"{cells}</tr>")
