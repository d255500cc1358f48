"""A run of tests as the JSON that `test` prints and `--output` saves."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ptxprobe import documents
from ptxprobe.matrix import checks_json
from ptxprobe.matrix.logs import collected
from ptxprobe.matrix.results import Result, Run, Selection, Toolkit
from ptxprobe.values import report_json
from ptxprobe.values.checks import Check, Tally
from ptxprobe.values.sent import Sent
from ptxprobe.values.version import Version

KIND = "test"


def dump(run: Run) -> str:
    """The document that `--output` saves."""
    return documents.dump(KIND, to_json(run, stable=True))


def load(path: str) -> Run:
    """Read what `--output` saved, in this release or an earlier one."""
    return documents.load(path, KIND, _from_json, {1: _from_schema_1})


def to_json(run: Run, *, stable: bool) -> dict[str, Any]:
    """The fields of a run. A `stable` one leaves out what differs between runs that went alike."""
    failed = any(result.failed for result in run.results)
    return {
        "toolkits": [_toolkit_to_json(toolkit, stable) for toolkit in run.toolkits],
        "selection": run.selection._asdict(),
        **({"paths": run.paths, "options": run.options} if failed or not stable else {}),
        **({"has_coverage": True} if run.has_coverage else {}),
        "results": [_result_to_json(result, stable) for result in collected(run.results)],
        "checks": checks_json.to_json(run.results),
    }


def _toolkit_to_json(toolkit: Toolkit, stable: bool) -> dict[str, Any]:
    data = report_json.to_json(toolkit.report)
    if stable:
        del data["path"], data["origin"]
    return {**data, "other_features": sorted(toolkit.other_features)}


def _result_to_json(result: Result, stable: bool) -> dict[str, Any]:
    tally = result.tally
    optional: dict[str, Any] = {
        "rejected": tally.rejected,
        "skipped": tally.skipped,
        "only_counts": result.has_only_counts,
        "uses": result.uses,
        "modules": [
            {"arch": sent.arch, "isa": sent.isa, "families": sorted(sent.families)}
            for sent in dict.fromkeys(result.modules)
        ],
        "known_bug": result.known_bug,
        "beyond": result.beyond,
        "crashed": result.crashed,
        "crash_reproducer": "" if stable else result.crash_reproducer,
        "error": result.error,
        "log": result.log if result.failed or result.status == "UNSUPPORTED" else "",
    }
    unstable = {
        "cached": tally.cached,
        "lines": result.lines,
        "fast_lines": result.fast_lines,
        "seconds": round(result.seconds, 4),
    }
    return {
        "test": result.test,
        "toolkit": result.toolkit,
        "status": result.status,
        "assembled": tally.assembled,
        "launched": tally.launched,
        "interpreted": tally.interpreted,
        "matched": tally.matched,
        **{name: value for name, value in optional.items() if value},
        **({} if stable else unstable),
    }


def _from_schema_1(document: documents.Document) -> documents.Document:
    """Schema 1 has no checks. Mark its results, so that the gate does not take that for none."""
    added = {"interpreted": 0, "matched": 0, "only_counts": True}
    return {**document, "results": [each | added for each in document["results"]], "checks": []}


def _from_json(data: Mapping[str, Any]) -> Run:
    toolkits = tuple(
        Toolkit(report_json.from_json(entry), frozenset(map(str, entry["other_features"])))
        for entry in data["toolkits"]
    )
    checks = checks_json.from_json(data["checks"])
    results = tuple(_result_from_json(entry, checks) for entry in data["results"])
    if not toolkits:
        raise ValueError("it lists no toolkit")
    if not {result.toolkit for result in results} <= {each.report.version for each in toolkits}:
        raise ValueError("it has results for a toolkit that it does not list")
    paths, options = (tuple(map(str, data.get(name, ()))) for name in ("paths", "options"))
    selection = _selection_from_json(data["selection"])
    return Run(toolkits, results, selection, paths, options, bool(data.get("has_coverage")))


def _selection_from_json(data: Mapping[str, Any]) -> Selection:
    number, count = data["shard"] or (0, 0)
    shard = (int(number), int(count)) if count else None
    if shard and not 1 <= shard[0] <= shard[1]:
        raise ValueError(f"there is no shard {number} of {count}")
    scopes = tuple(map(str, data["scopes"]))
    return Selection(scopes, str(data["filter"]), str(data["filter_out"]), shard)


def _result_from_json(
    entry: Mapping[str, Any], checks: Mapping[tuple[str, str], list[Check]]
) -> Result:
    counts = {name: int(entry.get(name, 0)) for name in Tally._fields}
    counts |= {name: int(entry[name]) for name in ("assembled", "launched")}
    test, toolkit = str(entry["test"]), Version(entry["toolkit"])
    return Result(
        test,
        toolkit,
        str(entry["status"]),
        Tally(**counts),
        uses=tuple(map(str, entry.get("uses", ()))),
        log=str(entry.get("log", "")),
        known_bug=str(entry.get("known_bug", "")),
        seconds=float(entry.get("seconds", 0)),
        checks=tuple(checks.get((test, toolkit), ())),
        error=str(entry.get("error", "")),
        beyond=str(entry.get("beyond", "")),
        crashed=bool(entry.get("crashed")),
        crash_reproducer=str(entry.get("crash_reproducer", "")),
        lines=int(entry.get("lines", 0)),
        fast_lines=int(entry.get("fast_lines", 0)),
        modules=tuple(
            Sent(str(each["arch"]), str(each["isa"]), frozenset(map(str, each["families"])))
            for each in entry.get("modules", ())
        ),
        has_only_counts=bool(entry.get("only_counts")),
    )
