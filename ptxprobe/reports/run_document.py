"""The JSON that `test` and `merge` print: the saved fields, with the gate's decision."""

from __future__ import annotations

from ptxprobe import documents
from ptxprobe.gate.changes import Decision
from ptxprobe.matrix import results_json
from ptxprobe.matrix.coverage import coverage_of
from ptxprobe.matrix.results import Run


def render(run: Run, decision: Decision, conclusion: str) -> str:
    changes = [
        {
            "kind": change.kind,
            "test": change.name,
            "toolkit": change.toolkit,
            "detail": change.detail,
            "lost_features": change.lost_features,
            "notes": change.notes,
        }
        for change in decision.changes
    ]
    fields = {
        "passed": decision.passed,
        "conclusion": conclusion,
        "idle_toolkits": decision.idle_toolkits,
        "changes": changes,
        **({"coverage": [each._asdict() for each in coverage_of(run)]} if run.has_coverage else {}),
        **results_json.to_json(run, stable=False),
    }
    return documents.dump(results_json.KIND, fields)
