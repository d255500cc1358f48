"""docs/support.md, written from the atlas."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ptxprobe.atlas.layout import Row, Tables, for_reading, ranges
from ptxprobe.bugs.catalogue import EVIDENCE, known_bugs
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.values.report import Report
from ptxprobe.values.version import Version

_PAGE = """\
# Support tables

What each CUDA release's ptxas accepts, found by assembling with it. These tables are the *atlas*,
which gives `require` its hints and `lint` its rules. Features never come from it: they come from
the ptxas at hand, which `ptxprobe --instructions` shows.

`A-B` runs from A to B, and `A+` from A to the newest, in the order of the tables. A range of SMs
includes the `a` and `f` forms inside it, and `sm_100a/f` is sm_100a and sm_100f.

This page is generated. To regenerate it and the atlas, in a clone:

```sh
ptxprobe install --all
python -m ptxprobe.atlas            # --check compares instead, with the toolkits that are installed
```

## Toolkits

Each toolkit takes every ISA up to its newest. The ISAs are {isas}.

{toolkits}

## Targets

A target that is no longer an `-arch` can still head a module that is assembled for a later SM.

{targets}

## Instruction families

A family is `ptxas-has-NAME`, and on one SM `ptxas-has-NAME-sm_N`. Each release assembles it for
those of the listed SMs that it has. Where an SM's own lowest ISA is higher than the family's, the
SM's applies. A family is one entry in `tools/ptxas/families/families.toml`, and its test is
`test-suites/ptx/families/NAME.ptx`.

{families}

## Families that are only assembled

The test of every other family also has a launch, which runs on a GPU or else on
[the interpreter](interpreter.md).

`python .ci/check_launch_mutants.py` shows that those launches can fail. It drops each instruction
that a test is about, and changes its sign, rounding, type or operation. A launch must notice each
such mutant that ptxas accepts, unless `.ci/launch_mutants.toml` says why none can.

{only_assembled}

## Options

An option is `ptxas-option-NAME`. The table leaves out those that every release has.

{options}

## Known bugs

A bug is `ptxas-bug-NAME`. [Known bugs](bugs.md) says how each is found.

{bugs}
"""


def support_page(reports: Sequence[Report], tables: Tables, reasons: Mapping[str, str]) -> str:
    """The text of docs/support.md.

    `tables` are `reports`, packed. `reasons` says why a family's test has no launch.
    """
    toolkits = (
        (row["toolkit"], report.isas[-1], row["default_sm"], row["ptr32"] or "none")
        for row, report in zip(tables["toolkits"], reports, strict=True)
    )
    return _PAGE.format(
        isas=_isas([row["isa"] for row in tables["isas"]]),
        toolkits=_table(("ptxas", "Newest ISA", "Default `-arch`", "32-bit addressing"), toolkits),
        targets=_table(
            ("Target", "As `-arch`", "As `.target`", "Lowest ISA"), _targets(reports, tables)
        ),
        families=_table(
            ("Family", "Meaning", "Releases", "SMs", "Lowest ISA"), _families(tables["families"])
        ),
        only_assembled=_table(("Family", "Why"), ((f"`{n}`", why) for n, why in reasons.items())),
        options=_table(("Option", "Short", "Releases"), _options(tables)),
        bugs=_table(
            ("Bug", "What goes wrong", "Releases", "SMs", "Evidence", "Workaround"), _bugs(tables)
        ),
    )


def _isas(isas: Sequence[str]) -> str:
    majors = (list(run) for _, run in groupby(isas, lambda isa: isa.partition(".")[0]))
    return ", ".join("-".join(dict.fromkeys((run[0], run[-1]))) for run in majors)


def _targets(reports: Sequence[Report], tables: Tables) -> Iterable[Sequence[str]]:
    releases = [report.version.release for report in reports]
    as_arch = {row["sm"]: row["releases"] for row in tables["sms"]}
    for target, group in groupby(tables["targets"], lambda row: row["target"]):
        rows = list(group)
        known = [
            report.version.release for report in reports if target in (report.target_isas or {})
        ]
        lowest = [row["isa"] + (f" on {row['releases']}" if len(rows) > 1 else "") for row in rows]
        yield target, as_arch.get(target, "none"), ranges(known, releases), "; ".join(lowest)


def _families(rows: Sequence[Row]) -> Iterable[Sequence[str]]:
    for name, group in groupby(rows, lambda row: row["family"]):
        heading = f"`{name}`", catalogue()[name].description
        for row in group:
            yield *heading, row["releases"] or "none", for_reading(row["sms"]), row["isa"]
            heading = "", ""


def _options(tables: Tables) -> Iterable[Sequence[str]]:
    throughout = f"{Version(tables['toolkits'][0]['toolkit']).release}+"
    for row in tables["options"]:
        if row["releases"] != throughout:
            yield f"`--{row['option']}`", f"`-{row['short']}`", row["releases"]


def _bugs(tables: Tables) -> Iterable[Sequence[str]]:
    for row in tables["bugs"]:
        bug = known_bugs()[row["bug"]]
        name = f"[`{bug.name}`](../test-suites/known-bugs/{bug.name}.ptx)"
        facts = (row["releases"] or "none", bug.sms, EVIDENCE[bug.evidence], bug.workaround)
        yield name, bug.summary, *facts


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )
