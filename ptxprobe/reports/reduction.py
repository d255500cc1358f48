"""What `reduce` prints when it ends."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ptxprobe import documents
from ptxprobe.reduce import survey
from ptxprobe.reduce.reduction import FINISHED, INTERRUPTED, OUT_OF_TIME, Reduction, line_count
from ptxprobe.reports.style import Style, count, labelled, one_line, printable
from ptxprobe.values.spans import spans

_MOST_SHOWN_LINES = 40
_FATES = {
    survey.FAILS: "fails on",
    survey.PASSES: "passes on",
    survey.FAILS_OTHERWISE: "fails in another way on",
    survey.CANNOT_TAKE: "has an ISA or SM unknown to",
}
_STOPS = {OUT_OF_TIME: "The time limit was reached", INTERRUPTED: "It was interrupted"}


def as_text(reduction: Reduction, output: str, lit_test: str | None, style: Style) -> str:
    """`output` and `lit_test` are the paths that were written."""
    lines = []
    if line_count(reduction.module) <= _MOST_SHOWN_LINES:
        lines += [printable(reduction.module.decode(errors="replace")).rstrip(), ""]
    setup = reduction.setup
    who = f"ptxas {setup.ptxas.version}" if setup.uses_ptxas else "The module"
    lines.append(style(one_line(f"{who} {reduction.failure}"), "bold"))
    for label, text in _facts(reduction):
        lines += labelled(label, text, style)
    for label, unbroken in (("repeat", setup.command_for(output)), ("lit test", lit_test)):
        if unbroken:
            lines.append(f"  {style(label.ljust(12), 'dim')}{one_line(unbroken)}")
    lines += ["", *_remarks(reduction)]
    before, after = map(line_count, (reduction.original, reduction.module))
    lines.append(
        f"Wrote {one_line(output)}: {count(after, 'line')} from {before:,}, "
        f"in {reduction.seconds:.1f} s and {count(reduction.trials, 'trial')}"
    )
    return "\n".join(lines) + "\n"


def _facts(reduction: Reduction) -> Iterator[tuple[str, str]]:
    if found := reduction.survey:
        yield "releases", _by_fate(found.toolkits)
        nearest = found.nearest_passing
        yield "nearest", f"{nearest} passes" if nearest else "no installed release passes"
        yield "levels", _by_fate(found.levels)
        yield "SMs", _by_fate(found.sms)
    if reduction.valid_on:
        yield "valid on", reduction.valid_on


def _by_fate(fates: Mapping[str, str]) -> str:
    return "; ".join(
        f"{phrase} {spans(names, list(fates)) if names[4:] else ', '.join(names)}"
        for fate, phrase in _FATES.items()
        if (names := survey.having(fates, fate))
    )


def _remarks(reduction: Reduction) -> Iterator[str]:
    if reduction.ending != FINISHED:
        yield f"{_STOPS[reduction.ending]}, so this is the best result so far."
    elif not reduction.valid_on:
        yield "No installed toolkit accepts the module, so it may be invalid PTX and no bug."
    if reduction.is_text:
        yield "It was cut by lines: it cannot be parsed, or it fails only as it is laid out."
    failed, runs = reduction.failed_runs or (0, 0)
    if failed < runs:
        yield f"The result fails only sometimes: in {failed} of {count(runs, 'run')}."
    if reduction.setup.command and b";" not in reduction.module and b"{" not in reduction.module:
        yield "Nothing but the header is left. Does --test read the file that it is given?"


def as_json(reduction: Reduction, output: str, lit_test: str | None) -> str:
    setup, found = reduction.setup, reduction.survey
    fields = {
        "ending": reduction.ending,
        "toolkit": setup.ptxas.version,
        "options": setup.options,
        "failure": {"kind": reduction.failure.kind, "message": reduction.failure.message},
        "output": output,
        "lit_test": lit_test,
        "command": setup.command_for(output),
        "lines_before": line_count(reduction.original),
        "lines": line_count(reduction.module),
        "valid_on": reduction.valid_on,
        "survey": found and found._asdict(),
        "remarks": list(_remarks(reduction)),
        "trials": reduction.trials,
        "seconds": round(reduction.seconds, 2),
    }
    return documents.dump("reduce", fields)
