"""The results of `verify` as JSON, and back. Pure but for `load`."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple, TypeVar

from ptxprobe import documents
from ptxprobe.values.kernels import FunctionResources, Kernel
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version
from ptxprobe.verify.results import VERDICTS, Assembly

KIND = "verify"

Record = TypeVar("Record", Kernel, FunctionResources)

_TYPES: dict[str, type | tuple[type, ...]] = {
    "name": str,
    "code": str,
    "threads": (int, type(None)),
    "occupancy": (int, float, type(None)),
}


class Baseline(NamedTuple):
    """The results that an earlier run saved."""

    results: tuple[Assembly, ...]
    has_kernels: bool
    """False for a file of schema 1, which holds only verdicts and messages."""

    @property
    def toolkits(self) -> list[Version]:
        return sorted({result.toolkit for result in self.results})


def record_of(result: Assembly, guard: str | None, *, is_saved: bool) -> dict[str, Any]:
    """A saved record leaves out what differs between two runs of the same builds."""
    record = {
        "file": result.file,
        "toolkit": result.toolkit,
        "sm": result.sm,
        "arch": result.arch,
        "verdict": result.verdict,
        "message": result.message,
        "warnings": result.warnings,
        "flags": result.flags,
        "retargeted": result.retargeted,
        "isa": result.isa,
        "lowest_isa": result.lowest_isa,
        "reproducer": result.reproducer,
        "guard": guard,
        "constant": result.constant,
        "kernels": [kernel._asdict() for kernel in result.kernels],
        "functions": [function._asdict() for function in result.functions],
    }
    costs = {"cached": result.cached, "seconds": result.seconds, "peak_memory": result.peak_memory}
    return record if is_saved else record | costs


def load(path: str) -> Baseline:
    return documents.load(path, KIND, _baseline_from, {1: _from_schema_1})


def _from_schema_1(document: documents.Document) -> documents.Document:
    """Schema 1 has no kernels, and only the SM that was built for."""
    added = {"kernels": [], "functions": [], "constant": 0, "flags": []}
    results = [{**record, **added, "sm": record["arch"]} for record in document["results"]]
    return {**document, "results": results, "has_kernels": False}


def _baseline_from(document: documents.Document) -> Baseline:
    loaded = list(map(_assembly_from, document["results"]))
    builds = Counter((result.file, result.toolkit) for result in loaded)
    results = tuple(r._replace(is_variant=builds[r.file, r.toolkit] > 1) for r in loaded)
    return Baseline(results, document.get("has_kernels", True))


def _assembly_from(record: dict[str, Any]) -> Assembly:
    if record["verdict"] not in VERDICTS:
        raise ValueError(f"{record['verdict']!r} is not a verdict")
    return Assembly(
        _field(record, "file", str),
        Version(record["toolkit"]),
        record["verdict"],
        _field(record, "message", str),
        Target(record["sm"]) if record["sm"] else None,
        Target(record["arch"]) if record["arch"] else None,
        tuple(map(str, record["flags"])),
        tuple(_checked(Kernel, each) for each in record["kernels"]),
        tuple(_checked(FunctionResources, each) for each in record["functions"]),
        _field(record, "constant", int),
    )


def _checked(kind: type[Record], record: dict[str, Any]) -> Record:
    return kind._make(_field(record, name, _TYPES.get(name, int)) for name in kind._fields)


def _field(record: dict[str, Any], name: str, kind: type | tuple[type, ...]) -> Any:
    if not isinstance(record[name], kind):
        raise TypeError(f"{name} is {record[name]!r:.40}")
    return record[name]
