"""The results of a run, as values and as the JSON that `--output` saves."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ptxprobe import documents
from ptxprobe.values import report_json
from ptxprobe.values.checks import Check, Tally
from ptxprobe.values.report import Report
from ptxprobe.values.sent import Sent
from ptxprobe.values.version import Version

KIND = "test"
FAILURES = frozenset({"FAIL", "XPASS", "TIMEOUT", "UNRESOLVED"})


class Result(NamedTuple):
    test: str
    """The path within its suite, suite first."""
    toolkit: Version
    status: str
    """lit's word."""
    tally: Tally = Tally()
    uses: tuple[str, ...] = ()
    """The features that the test asks about and that hold."""
    log: str = ""
    """For a failure, its output; for an unsupported test, the reason."""
    known_bug: str = ""
    """What the test says of a ptxas bug that this toolkit is listed as having."""
    seconds: float = 0.0
    checks: tuple[Check, ...] = ()
    """Each check that ran, in order."""
    error: str = ""
    """For a failure, ptxas's error in a line."""
    beyond: str = ""
    """For a test that is unsupported because a built-in tool falls short: that tool's word."""
    crashed: bool = False
    """It failed because a tool crashed, which is another kind of failure than a refusal."""
    crash_reproducer: str = ""
    """After a crash of ptxas, the path of the saved module."""
    lines: int = 0
    """How many RUN lines ran."""
    fast_lines: int = 0
    """How many of those took the fast path."""
    modules: tuple[Sent, ...] = ()
    """Each module that ptxas accepted, if coverage was asked for."""
    has_only_counts: bool = False
    """It was saved in schema 1, which has no checks and does not count FileCheck's calls."""

    @property
    def failed(self) -> bool:
        return self.status in FAILURES


class Toolkit(NamedTuple):
    report: Report
    other_features: frozenset[str] = frozenset()
    """Those of the GPU, the compilers and the suite's own config."""
    advice: Mapping[str, str] = {}
    """For a companion, what to install or name to run the tests that need it."""

    @property
    def features(self) -> frozenset[str]:
        return self.report.features | self.other_features


class Selection(NamedTuple):
    """Which tests a run was meant to cover."""

    scopes: tuple[str, ...] = ()
    """The names of the suites, folders and files that were asked for."""
    filter: str = ""
    filter_out: str = ""
    shard: tuple[int, int] | None = None
    """This shard's number, from 1, and how many there are."""

    def passes_filters(self, test: str, *aliases: str) -> bool:
        names = (test, test.replace("/", " :: ", 1), *aliases)  # Ours, and lit's spelling.

        def matches(pattern: str) -> bool:
            return any(re.search(pattern, name, re.IGNORECASE) for name in names)

        return matches(self.filter) and not (self.filter_out and matches(self.filter_out))

    def covers(self, test: str) -> bool:
        return any(is_within(test, scope) for scope in self.scopes) and self.passes_filters(test)


def is_within(test: str, scope: str) -> bool:
    return not scope or f"{test}/".startswith((f"{scope}/", f"{scope}@"))


class Run(NamedTuple):
    toolkits: tuple[Toolkit, ...]
    results: tuple[Result, ...]
    """In order of test, then toolkit."""
    selection: Selection = Selection()
    paths: tuple[str, ...] = ()
    """As given to `ptxprobe test`: one for each scope, or none for the bundled suites."""
    options: tuple[str, ...] = ()
    """Those that a rerun needs."""


def to_json(run: Run, *, stable: bool) -> dict[str, Any]:
    """A `stable` document leaves out what differs between two runs that went alike."""
    failed = any(result.failed for result in run.results)
    return {
        "toolkits": [_toolkit_to_json(toolkit, stable) for toolkit in run.toolkits],
        "selection": run.selection._asdict(),
        **({"paths": run.paths, "options": run.options} if failed or not stable else {}),
        "results": [_result_to_json(result, stable) for result in run.results],
    }


def dump(run: Run) -> str:
    return documents.dump(KIND, to_json(run, stable=True))


def load(path: str) -> Run:
    return documents.load(path, KIND, _from_json)


def _toolkit_to_json(toolkit: Toolkit, stable: bool) -> dict[str, Any]:
    data = report_json.to_json(toolkit.report)
    if stable:
        del data["path"], data["origin"]
    return {**data, "other_features": sorted(toolkit.other_features)}


def _result_to_json(result: Result, stable: bool) -> dict[str, Any]:
    counts = result.tally._asdict()
    optional = {
        "rejected": counts["rejected"],
        "skipped": counts["skipped"],
        "uses": result.uses,
        "known_bug": result.known_bug,
        "log": result.log if result.failed or result.status == "UNSUPPORTED" else "",
    }
    return {
        "test": result.test,
        "toolkit": result.toolkit,
        "status": result.status,
        "assembled": counts["assembled"],
        "launched": counts["launched"],
        **{name: value for name, value in optional.items() if value},
        **({} if stable else {"cached": counts["cached"], "seconds": round(result.seconds, 4)}),
    }


def _from_json(data: Mapping[str, Any]) -> Run:
    toolkits = tuple(
        Toolkit(report_json.from_json(entry), frozenset(map(str, entry["other_features"])))
        for entry in data["toolkits"]
    )
    results = tuple(map(_result_from_json, data["results"]))
    if not {result.toolkit for result in results} <= {each.report.version for each in toolkits}:
        raise ValueError("it has results for a toolkit that it does not list")
    chosen = data["selection"]
    number, count = chosen["shard"] or (0, 0)
    shard = (int(number), int(count)) if count else None
    if shard and not 1 <= shard[0] <= shard[1]:
        raise ValueError(f"there is no shard {number} of {count}")
    filters = [str(chosen["filter"]), str(chosen["filter_out"])]
    selection = Selection(tuple(map(str, chosen["scopes"])), filters[0], filters[1], shard)
    paths, options = (tuple(map(str, data.get(name, ()))) for name in ("paths", "options"))
    return Run(toolkits, results, selection, paths, options)


def _result_from_json(entry: Mapping[str, Any]) -> Result:
    counts = {name: int(entry.get(name, 0)) for name in Tally._fields}
    counts |= {name: int(entry[name]) for name in ("assembled", "launched")}
    return Result(
        str(entry["test"]),
        Version(entry["toolkit"]),
        str(entry["status"]),
        Tally(**counts),
        tuple(map(str, entry.get("uses", ()))),
        str(entry.get("log", "")),
        str(entry.get("known_bug", "")),
        float(entry.get("seconds", 0)),
    )
