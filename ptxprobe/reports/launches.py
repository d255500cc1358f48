"""The result of `ptxprobe run`. With --check-only there is neither a ptxas nor a result."""

from __future__ import annotations

from ptxprobe import documents
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import RunResult
from ptxprobe.reports.style import Style, count, printable
from ptxprobe.values.report import Report


def as_text(plan: Plan, ptxas: Report | None, result: RunResult | None, style: Style) -> str:
    planned = count(len(plan.launches), "launch", "launches")
    if ptxas is None or result is None:
        return f"{style('checked', 'yellow')}: the comments fit the PTX; {planned} not run"
    verdict = style(result.execution.verdict, "green" if result.ok else "red")
    return (
        f"{printable(result.diagnostics)}{verdict}: {result.execution.launched} of {planned} held "
        f"on {printable(str(result.device))}, with ptxas {ptxas.version} -arch={result.arch}"
    )


def as_json(plan: Plan, ptxas: Report | None, result: RunResult | None) -> str:
    body: dict[str, object] = {
        "file": plan.name,
        "toolkit": ptxas and ptxas.version,
        "verdict": result.execution.verdict if result else "checked",
        "planned": len(plan.launches),
        "launched": result.execution.launched if result else 0,
    }
    if result:
        device, triage = result.device, result.triage
        body |= {
            "arch": result.arch,
            "device": {"ordinal": device.ordinal, "name": device.name, "sm": device.sm},
            "message": result.diagnostics.rstrip(),
            "stdout": result.execution.stdout.decode(errors="replace"),
            "passes_at_O0": triage.blames_optimiser if triage else None,
            "reproducer": str(triage.reproducer) if triage and triage.reproducer else None,
        }
    return documents.dump("run", body)
