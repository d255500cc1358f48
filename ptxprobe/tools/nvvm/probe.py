"""What the libnvvm of the chosen ptxas can do, from the cache where it has been asked before."""

from __future__ import annotations

import functools
import os
import sys

from ptxprobe import cache
from ptxprobe.errors import NotFound
from ptxprobe.toolkits.libraries import libdevice_beside, libnvvm_beside
from ptxprobe.tools import programs
from ptxprobe.values.report import Report, ToolReport
from ptxprobe.values.target import Target


def probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("nvvm")
    if choice and not os.path.isfile(os.path.expanduser(choice)):
        raise NotFound(f"there is no file {choice}; choose a libnvvm by its path")
    if not ptxas:
        return ToolReport("nvvm", advice="libnvvm comes with a ptxas; run `ptxprobe install 13`")
    library = os.path.abspath(os.path.expanduser(choice)) if choice else libnvvm_beside(ptxas.path)
    if not library:
        advice = (
            f"{ptxas.path} has no libnvvm of its own; "
            f"{_fetch_and_choose(ptxas)} uses a toolkit that has"
        )
        return ToolReport("nvvm", advice=advice)
    files = filter(None, (library, libdevice_beside(library), *_cuda_packages()))
    stamps = [f"{path} {cache.stamp(path)}" for path in files]
    report = _report(cache.key("nvvm", *stamps, *ptxas.sms), library, ptxas.sms)
    if choice or report.version.startswith(f"{ptxas.version.release}.") or not report.version:
        return report
    # pip lets the wheels of ptxas and libnvvm drift apart in one folder.
    advice = (
        f"the libnvvm beside ptxas {ptxas.version} is {report.version}; "
        f"{_fetch_and_choose(ptxas)} uses a matching pair"
    )
    return ToolReport("nvvm", advice=advice)


def _fetch_and_choose(ptxas: Report) -> str:
    release = ptxas.version.release
    return f"`ptxprobe install {release} && ptxprobe test --ptxas {release}`"


@functools.cache
def _report(entry: str, library: str, sms: tuple[Target, ...]) -> ToolReport:
    def try_it() -> ToolReport:
        from ptxprobe.tools.nvvm.trials import interrogate

        return interrogate(library, sms)

    return programs.remembered(entry, try_it)


def _cuda_packages() -> list[str]:
    """The files that decide whether cuda.core works; finding them by import would be slow."""
    names = ("core", "bindings", "pathfinder")
    paths = (os.path.join(at, "cuda", name, "__init__.py") for at in sys.path for name in names)
    return [path for path in paths if os.path.isabs(path) and os.path.isfile(path)]
