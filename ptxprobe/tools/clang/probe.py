"""What the user's clang can do."""

from __future__ import annotations

import contextlib
import functools
import re
from dataclasses import replace

from ptxprobe.errors import BrokenTool
from ptxprobe.tools import programs
from ptxprobe.tools.program_answers import query_program
from ptxprobe.values.report import Report, ToolReport

_SOURCE = b"void f(void) {}\n"
_FRONT_END = ("-cc1", "-triple", "nvptx64", "-x", "c", "-", "-o", "-")
_LIST_TARGETS = (*_FRONT_END, "-S", "-target-feature", "+help")
# `-fclangir` alone is accepted, and ignored, by a clang that was built without it.
_EMIT_CIR = (*_FRONT_END, "-fclangir", "-emit-cir")
# Its complaint names the SMs of the driver and the front end, which lag behind the back end's.
_UNKNOWN_CPU = (*_FRONT_END, "-S", "-target-cpu", "unknown-to-all")


def probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("clang")
    if choice:
        return _interrogate(programs.chosen_program("clang", choice))
    return _newest(tuple(programs.installed_programs("clang")))


@functools.cache
def _newest(paths: tuple[str, ...]) -> ToolReport:
    advice = "no clang was found"
    for path in sorted(paths, key=_version, reverse=True) if len(paths) > 1 else paths:
        try:
            return _interrogate(path)
        except BrokenTool as error:
            advice = str(error).partition("\n")[0].rstrip(".")
    return ToolReport("clang", advice=f"{advice}; install clang 22, or choose one with --clang")


def _version(path: str) -> tuple[int, ...]:
    with contextlib.suppress(BrokenTool):
        if version := programs.version_in(query_program("clang", path)[0].text, "clang"):
            return version.parts
    return ()


@functools.cache
def _interrogate(path: str) -> ToolReport:
    questions = (_LIST_TARGETS, _UNKNOWN_CPU, _EMIT_CIR)
    banner, listing, cpus, cir = query_program("clang", path, *questions, stdin=_SOURCE)
    version = programs.version_in(banner.text, "clang")
    sms, isas = programs.targets_in(listing.text), programs.isas_in(listing.text)
    sms = [sm for sm in sms if re.search(rf"\b{sm}\b", cpus.text)]
    if not (version and sms and isas):
        raise BrokenTool(
            f"{path} is not a clang with the NVPTX back end.\nChoose another with --clang."
        )
    extras = ["cir"] if cir.ok and "cir.func" in cir.text else []
    return replace(programs.compiler_report("clang", version, sms, isas, extras), path=path)
