"""Which known bugs a ptxas has. They are probed on request, and then cached."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ptxprobe import cache
from ptxprobe.bugs import catalogue
from ptxprobe.bugs.diagnosis import MISHAP, Diagnosis
from ptxprobe.errors import BadInput
from ptxprobe.tools.nvdisasm.probe import identity_of
from ptxprobe.tools.ptxas.binary import is_wrapped
from ptxprobe.tools.registry import probe_companion
from ptxprobe.values.report import Report, ToolReport


def with_bugs(ptxas: Report, nvdisasm: str | None = None) -> Report:
    """`ptxas`, with the status of each known bug. `nvdisasm` is the user's choice of that tool."""
    return all_with_bugs([ptxas], nvdisasm)[0]


def all_with_bugs(toolkits: Sequence[Report], nvdisasm: str | None = None) -> list[Report]:
    """Each report with the status of its bugs, found much faster than one by one."""
    found = iter(examine([ptxas for ptxas in toolkits if ptxas.bugs is None], nvdisasm))
    return [
        replace(ptxas, bugs={each.bug: each.status for each in next(found)})
        if ptxas.bugs is None
        else ptxas
        for ptxas in toolkits
    ]


def examine(toolkits: Sequence[Report], nvdisasm: str | None = None) -> list[list[Diagnosis]]:
    """For each toolkit, a diagnosis of each known bug."""
    if not toolkits:
        return []
    reader = probe_companion("nvdisasm", None, nvdisasm)
    entries = [_cache_entry(ptxas, reader) for ptxas in toolkits]
    stored = [cache.load_json(entry) if entry else None for entry in entries]
    found = [list(map(Diagnosis._make, answers or ())) for answers in stored]
    if due := [at for at, answers in enumerate(stored) if answers is None]:
        from ptxprobe.bugs.canaries import diagnose

        bugs = list(catalogue.known_bugs().values())
        fresh = diagnose([toolkits[at] for at in due], bugs, reader)
        for at, diagnoses in zip(due, fresh, strict=True):
            found[at] = diagnoses
            if entries[at] and not any(each.obstacle == MISHAP for each in diagnoses):
                cache.store_json(entries[at], diagnoses)
    return found


def _cache_entry(ptxas: Report, nvdisasm: ToolReport) -> str:
    """The cache key of the diagnoses; empty for a wrapper, which may change the code unseen."""
    if not ptxas.identity:
        raise BadInput(f"the saved report of {ptxas.version} has no bugs; save it with --bugs")
    reader = identity_of(nvdisasm.path) if nvdisasm.path else nvdisasm.advice
    if is_wrapped(ptxas) or not reader:
        return ""
    return cache.key("bugs", ptxas.identity, reader, catalogue.digest())
