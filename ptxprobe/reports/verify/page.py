"""The kernels' part of the HTML page: a picture of the changes, and a table that can be sorted."""

from __future__ import annotations

import html
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import resources

from ptxprobe.gate import kernels
from ptxprobe.reports.sheet import Panel
from ptxprobe.reports.style import count, one_line
from ptxprobe.reports.verify.kernel_rows import (
    COLUMNS,
    KINDS,
    SAME,
    KernelRow,
    has_comparison,
    kernel_rows,
    shown,
)
from ptxprobe.reports.verify.sections import TITLES
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.values.kernels import Kernel
from ptxprobe.verify.names import FULL, demangled, short_name

MOST_ROWS = 2_000

_LONGEST_TOOLTIP = 600
_NAMES = {**{kind: title.lower() for kind, title in TITLES.items()}, SAME: "same code"}
_WIDTH, _HEIGHT, _MARGIN = 420, 150, 34


def panel_of(summary: Summary) -> Panel:
    if not (rows := kernel_rows(summary)):
        return Panel()
    labels, is_compared = summary.labels(), has_comparison(summary)
    new = labels[summary.toolkits[-1].version]
    old = "the baseline" if summary.rules.baseline else labels[summary.toolkits[0].version]
    title = f"Kernels, from {old} to {new}" if is_compared else f"Kernels on {new}"
    pictures = f'<div id="pictures">{_bars(rows)}{_scatter(rows, old, new)}</div>'
    table = f"<section><h2>{_text(title)}</h2>{_table(rows, is_compared)}</section>"
    files = resources.files(__package__)
    style, script = (files.joinpath(name).read_text("ascii") for name in ("page.css", "page.js"))
    return Panel(table, style, script, overview=pictures if is_compared else "")


def _text(text: str) -> str:
    return html.escape(one_line(text))


def _bars(rows: Sequence[KernelRow]) -> str:
    """How many kernels each kind of change befell."""
    counts = Counter(row.kind for row in rows)
    most = max(counts.values())
    bars = "".join(
        f'<tr><th scope="row">{_NAMES[kind]}</th><td>{counts[kind]:,}</td>'
        f'<td><div class="bar {kind}" style="width: {counts[kind] / most:.1%}"></div></td></tr>'
        for kind in KINDS
        if counts[kind]
    )
    caption = f"<figcaption>The worst change to each of {count(len(rows), 'kernel')}</figcaption>"
    return f'<figure>{caption}<table id="bars">{bars}</table></figure>'


def _scatter(rows: Sequence[KernelRow], old: str, new: str) -> str:
    """A plot of the registers that each kernel gains, against those that it had."""
    dots: dict[tuple[int, int, str], list[Kernel]] = {}
    for row in reversed(rows):  # Kernels alike share a dot, and the worst is drawn last.
        if row.before and row.after:
            gain = row.after.registers - row.before.registers
            dots.setdefault((row.before.registers, gain, row.kind), []).append(row.after)
    if not dots:
        return ""
    right = 32 * (max(had for had, _, _ in dots) // 32 + 1)
    top = 4 * (max(abs(gain) for _, gain, _ in dots) // 4 + 1)

    def x(had: int) -> str:
        return f"{_MARGIN + _WIDTH * had / right:.1f}"

    def y(gain: int) -> str:
        return f"{8 + _HEIGHT * (top - gain) / (2 * top):.1f}"

    parts = []
    for had in range(0, right + 1, 32 if right > 64 else 8):
        parts.append(f'<path class="grid" d="M{x(had)} {y(top)}V{y(-top)}"/>')
        parts.append(f'<text x="{x(had)}" y="{y(-top)}" dy="14">{had}</text>')
    for gain in range(-top, top + 1, top // 2):
        parts.append(
            f'<path class="{"grid" if gain else "zero"}" d="M{x(0)} {y(gain)}H{x(right)}"/>'
        )
        parts.append(
            f'<text x="{x(0)}" y="{y(gain)}" dx="-16" dy="4">{f"{gain:+}" if gain else 0}</text>'
        )
    parts.append(
        f'<text x="{x(right // 2)}" y="{y(-top)}" dy="30">registers on {_text(old)}</text>'
    )
    for (had, gain, kind), alike in dots.items():
        who = count(len(alike), "kernel") if alike[1:] else short_name(alike[0].name)
        tip = _text(f"{who}: {had} -> {had + gain} registers, {_NAMES[kind]}")
        radius = min(3.5 + math.log2(len(alike)), 9)
        shape = f'class="{kind}" cx="{x(had)}" cy="{y(gain)}" r="{radius:.1f}"'
        parts.append(f"<circle {shape}><title>{tip}</title></circle>")
    size = f'width="{_MARGIN + _WIDTH + 16}" height="{_HEIGHT + 44}"'
    caption = _text(f"Registers gained on {new}")
    picture = f'<svg {size} role="img" aria-label="{caption}">{"".join(parts)}</svg>'
    return f"<figure><figcaption>{caption}</figcaption>{picture}</figure>"


def _table(rows: Sequence[KernelRow], is_compared: bool) -> str:
    names = ("kernel", *["change"] * is_compared, *(c.replace("_", " ") for c in COLUMNS))
    head = "".join(f'<th scope="col"><button type="button">{name}</button></th>' for name in names)
    body = "\n".join("".join(_cells(row, is_compared)) for row in rows[:MOST_ROWS])
    legend = "Sizes are in bytes. Click a heading to sort by it"
    legend += "; with Shift, by how much it changed." if is_compared else "."
    if rows[MOST_ROWS:]:
        legend += f" These are the first {MOST_ROWS:,} of {len(rows):,}; --format json has all."
    table = f'<table id="kernels"><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>'
    return f'<div id="scroller">{table}</div><p class="legend">{legend}</p>'


def _cells(row: KernelRow, is_compared: bool) -> Iterator[str]:
    is_notable = row.kind not in (SAME, kernels.CODE) or not is_compared
    name, tip = short_name(row.kernel.name, FULL), demangled(row.kernel.name)[:_LONGEST_TOOLTIP]
    yield f'<tr class="row{" notable" * is_notable}"><th scope="row" title="{_text(tip)}">'
    yield f"{_text(name)} <small>{_text(row.module)}</small></th>"
    if is_compared:
        rank = len(KINDS) - KINDS.index(row.kind)
        yield f'<td data-value="{rank}"><i class="{row.kind}"></i>{_NAMES[row.kind]}</td>'
    for column in COLUMNS:
        value, text = getattr(row.kernel, column), shown(row.kernel, column)
        was = getattr(row.before, column) if row.before and row.after else None
        if was is None or value is None or was == value or not row.before:
            yield f'<td data-value="{-1 if value is None else value}">{text}</td>'
            continue
        look = "worse" if (value > was) != (column == "occupancy") else "better"
        numbers = f'data-value="{value}" data-change="{value - was:.4g}"'
        yield f'<td class="{look}" {numbers}>{shown(row.before, column)} &rarr; {text}</td>'
    yield "</tr>"
