"""The tools around ptxas. Every module in this package is one, and nothing else lists them.

The module's name is the stem of its features and of its `--NAME`, `-DNAME=` and `PTXPROBE_NAME`.
It has:

    probe(ptxas: Report | None, choice: str | None) -> ToolReport
        A tool that is merely absent gives a report with no features and some advice; a choice
        that does not work raises a PtxprobeError.
    FEATURES: tuple[str, ...]
        All that it can define, with {sm}, {isa}, {release} or {n} for what varies.
    CHOICE: str
        What its option takes, for `--help`.
    COMMAND: str | None
        The word that runs it in the bundled config. A report with no path means `tools.NAME`.
    IS_SLOW: bool
        The bundled config then probes it only once a test names it.
"""

from __future__ import annotations

import importlib
import os
from types import ModuleType

from ptxprobe import storage
from ptxprobe.values.report import Report, ToolReport

COMPANIONS = storage.modules_beside(__file__)


def companion(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")


def probe_companion(name: str, ptxas: Report | None, choice: str | None = None) -> ToolReport:
    choice = choice or os.environ.get(f"PTXPROBE_{name.upper()}") or None
    report: ToolReport = companion(name).probe(ptxas, choice)
    return report
