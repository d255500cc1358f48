"""The JSON that `verify` prints and saves."""

from __future__ import annotations

from typing import Any

from ptxprobe import documents
from ptxprobe.gate.kernels import KernelDifference
from ptxprobe.reports.verify.guards import guarded_command
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.verify import saved


def render(summary: Summary, conclusion: str, *, is_saved: bool) -> str:
    """A saved document has only the results, and nothing that differs between equal runs."""
    records = []
    for results in summary.by_module().values():
        found = guarded_command(results, summary.toolkits)
        guard = found.guard if found else None
        records += [saved.record_of(result, guard, is_saved=is_saved) for result in results]
    decision = summary.review.decision
    if is_saved:
        return documents.dump(saved.KIND, {"passed": decision.passed, "results": records})
    fields = {
        "passed": decision.passed,
        "conclusion": conclusion,
        "changes": [
            {"kind": c.kind, "file": c.name, "toolkit": c.toolkit, "detail": c.detail}
            for c in decision.changes
        ],
        "differences": list(map(_difference, summary.review.differences)),
        "bugs": [
            {"from": step.old, "to": step.new, **change._asdict()}
            for step in summary.bugs
            for change in step.changes
        ],
        "left_out": summary.left_out,
        "results": records,
    }
    return documents.dump(saved.KIND, fields)


def _difference(difference: KernelDifference) -> dict[str, Any]:
    return {
        "kind": difference.kind,
        "file": difference.module.file,
        "sm": difference.module.sm,
        "kernel": difference.kernel or None,
        "from": difference.before.toolkit if difference.before else None,
        "to": difference.after.toolkit if difference.after else None,
        "detail": difference.detail,
    }
