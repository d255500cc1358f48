"""Which FileCheck serves: LLVM's where there is one, otherwise the `filecheck` package."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
from collections.abc import Iterator

from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.toolkits import find
from ptxprobe.tools import programs
from ptxprobe.tools.program_answers import query_program
from ptxprobe.values.report import Report, ToolReport

BUILT_IN = "python"


def probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("filecheck")
    if choice and choice != BUILT_IN:
        return _native(programs.chosen_program("filecheck", choice))
    if not choice and (found := _llvms(tuple(_candidates()))):
        return found
    if programs.package_folder("filecheck"):
        return ToolReport("filecheck", frozenset({"filecheck"}), facts=("the filecheck package",))
    advice = "the filecheck package is not installed; run `pip install filecheck`"
    if choice:
        raise NotFound(advice)
    return ToolReport("filecheck", advice=advice)


def _candidates() -> Iterator[str]:
    """The one beside the chosen llc, that of `llvm-testing-tools`, and then the machine's."""
    llc = find.program(os.environ.get("PTXPROBE_LLC", ""))
    folders = programs.folders_beside(llc) if llc else []
    if package := programs.package_folder("llvm_testing_tools"):
        folders.append(os.path.join(package, "binaries"))
    yield from filter(None, (shutil.which("FileCheck", path=folder) for folder in folders))
    yield from programs.installed_programs("FileCheck")


@functools.cache
def _llvms(paths: tuple[str, ...]) -> ToolReport | None:
    """The report of the first of `paths` that is LLVM's FileCheck and that runs here.

    Where file names ignore case, the package's own script is among `paths`.
    """
    for path in paths:
        with contextlib.suppress(BrokenTool):
            if "filecheck-llvm" in (report := _native(path)).features:
                return report
    return None


@functools.cache
def _native(path: str) -> ToolReport:
    [banner] = query_program("filecheck", path)
    if not banner.ok:
        raise BrokenTool(
            f"{path} --version {banner.ending}: {banner.first_line}\n"
            f"Give --filecheck a working FileCheck, or `{BUILT_IN}` for the package."
        )
    version = programs.version_in(banner.text, "LLVM")
    features = programs.features_of("filecheck", ["llvm"] if version else [])
    return ToolReport("filecheck", features, version or "", path, ("LLVM's",) if version else ())
