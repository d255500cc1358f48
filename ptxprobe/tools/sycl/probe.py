"""Find a SYCL compiler, and learn what it can do by building with it."""

from __future__ import annotations

import functools
import os

from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.toolkits import find
from ptxprobe.tools import programs
from ptxprobe.values.report import ToolReport

_INSTALL = "install conda-forge's dpcpp_linux-64, or choose a SYCL compiler with --sycl"
_IN_A_FOLDER = ("bin/icpx", "icpx", "bin/clang++", "clang++")
_ONEAPI = "/opt/intel/oneapi/compiler/latest/bin/icpx"


def probe(choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("sycl")
    if choice:
        return report_of(_chosen(choice))
    advice = "no SYCL compiler was found"
    for path in filter(find.program, (*programs.installed_programs("icpx"), _ONEAPI)):
        try:
            return report_of(path)
        except BrokenTool as error:
            advice = str(error).partition("\n")[0].rstrip(".")
    return ToolReport("sycl", advice=f"{advice}; {_INSTALL}")


@functools.cache
def report_of(path: str) -> ToolReport:
    from ptxprobe.tools.sycl.trials import interrogate  # With no compiler, none of that is loaded.

    return interrogate(path)


def _chosen(choice: str) -> str:
    if not os.path.isdir(folder := os.path.expanduser(choice)):
        return programs.chosen_program("sycl", choice)
    for name in _IN_A_FOLDER:
        if found := find.program(os.path.join(folder, name)):
            return os.path.abspath(found)
    raise NotFound(f"the folder {choice} has no icpx or clang++; give --sycl the compiler's path")
