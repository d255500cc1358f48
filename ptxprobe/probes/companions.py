"""The tools around ptxas. A new one is a module in this package and a line in COMPANIONS.

Each module has:
    probe(ptxas: Report | None, choice: str | None) -> ToolReport
        `choice` is the user's `--NAME` or `-DNAME=`. A tool that is merely absent gives a report
        with no features and some advice; a choice that does not work raises a PtxprobeError.
    NAMES: tuple[str, ...]
        Every feature that it can define, with {sm}, {isa}, {release} or {n} for what varies.
"""

from __future__ import annotations

import importlib
import os

from ptxprobe.values.report import Report, ToolReport

# Each name, and what its option takes.
COMPANIONS = {
    "gpu": "only `none`; CUDA_VISIBLE_DEVICES chooses among devices",
    "nvvm": "a libnvvm, in place of the one beside ptxas",
    "llc": "an llc, in place of llvmlite's back end",
    "clang": "a clang, in place of the newest found",
    "filecheck": "LLVM's FileCheck, or `python` for the filecheck package",
}


def probe_companion(name: str, ptxas: Report | None, choice: str | None = None) -> ToolReport:
    choice = choice or os.environ.get(f"PTXPROBE_{name.upper()}") or None
    report: ToolReport = importlib.import_module(f"ptxprobe.probes.{name}").probe(ptxas, choice)
    return report


def name_patterns(name: str) -> tuple[str, ...]:
    patterns: tuple[str, ...] = importlib.import_module(f"ptxprobe.probes.{name}").NAMES
    return patterns
