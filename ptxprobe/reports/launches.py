"""The result of `ptxprobe run`: on a GPU, on the interpreter, or with only the comments checked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ptxprobe import documents
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, RunResult, Verdict
from ptxprobe.reports.style import Style, count, printable
from ptxprobe.values.report import Report

_COLOURS = {Verdict.OK: "green", Verdict.UNSUPPORTED: "yellow", "checked": "yellow"}


class Shown(NamedTuple):
    plan: Plan
    verdict: str
    summary: str
    details: Mapping[str, object]
    """For JSON."""
    diagnostics: str = ""
    stdout: bytes = b""


def checked(plan: Plan) -> Shown:
    return Shown(plan, "checked", f"the comments fit the PTX; {_planned(plan)} not run", {})


def interpreted(plan: Plan, execution: Execution) -> Shown:
    details = {"interpreted": execution.launched}
    return _ran(plan, execution, "the interpreter", details, execution.diagnostics)


def launched(plan: Plan, ptxas: Report, result: RunResult) -> Shown:
    device, triage = result.device, result.triage
    details = {
        "toolkit": ptxas.version,
        "launched": result.execution.launched,
        "arch": result.arch,
        "device": {"ordinal": device.ordinal, "name": device.name, "sm": device.sm},
        "ptx_is_right": triage.is_ptx_right if triage else None,
        "passes_at_O0": triage.passes_unoptimised if triage else None,
        "reproducer": str(triage.reproducer) if triage and triage.reproducer else None,
    }
    where = f"{printable(str(device))}, with ptxas {ptxas.version} -arch={result.arch}"
    return _ran(plan, result.execution, where, details, result.diagnostics)


def as_text(shown: Shown, style: Style) -> str:
    verdict = style(shown.verdict, _COLOURS.get(shown.verdict, "red"))
    return f"{printable(shown.diagnostics)}{verdict}: {shown.summary}"


def as_json(shown: Shown) -> str:
    plan = shown.plan
    body = {"file": plan.name, "toolkit": None, "verdict": shown.verdict}
    counts = {"planned": len(plan.launches), "launched": 0, "interpreted": 0}
    return documents.dump("run", {**body, **counts, **shown.details})


def _ran(
    plan: Plan, execution: Execution, where: str, details: Mapping[str, object], diagnostics: str
) -> Shown:
    summary = f"{execution.launched} of {_planned(plan)} held on {where}"
    said = {"message": diagnostics.rstrip(), "stdout": execution.stdout.decode(errors="replace")}
    return Shown(
        plan, execution.verdict, summary, {**details, **said}, diagnostics, execution.stdout
    )


def _planned(plan: Plan) -> str:
    return count(len(plan.launches), "launch", "launches")
