"""What the user's clang can do. Never kept on disk: its libraries can change while it does not."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from dataclasses import replace

from ptxprobe.errors import BrokenTool
from ptxprobe.probes import programs
from ptxprobe.process.run import Job, probe_timeout, run_together
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import Report, ToolReport
from ptxprobe.values.version import Version

NAMES = ("clang", "clang-{n}", "clang-ge-{n}", "clang-{sm}", "clang-isa-{isa}", "clang-cir")

_DEVICE = ("-x", "cuda", "--cuda-device-only", "-nogpuinc", "-nogpulib", "-S")
_LIST_TARGETS = ("-cc1", "-triple", "nvptx64", "-target-feature", "+help", "-S", "-x", "ir")
_KERNEL = b"__attribute__((global)) void kernel() {}\n"


def probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("clang")
    if choice:
        return _interrogate(programs.chosen_program("clang", choice))
    return _newest(tuple(programs.installed_programs("clang")))


@functools.cache
def _newest(paths: tuple[str, ...]) -> ToolReport:
    advice = "no clang was found"
    for path in sorted(paths, key=_age, reverse=True) if len(paths) > 1 else paths:
        try:
            return _interrogate(path)
        except BrokenTool as error:
            advice = str(error).partition("\n")[0].rstrip(".")
    return ToolReport("clang", advice=f"{advice}; install clang 22, or choose one with --clang")


def _age(path: str) -> tuple[int, ...]:
    with contextlib.suppress(BrokenTool):
        if version := programs.version_in(_ask(path, ("--version",))[0].text, "clang"):
            return version.parts
    return ()


@functools.cache
def _interrogate(path: str) -> ToolReport:
    # `-fclangir` alone is accepted, and ignored, by a clang that was built without it.
    banner, listing = _ask(path, ("--version",), (*_LIST_TARGETS, "-o", os.devnull, "-"))
    version: Version | None = programs.version_in(banner.text, "clang")
    sms, isas = programs.targets_in(listing.text), programs.isas_in(listing.text)
    if not (version and sms and isas):
        raise BrokenTool(
            f"{path} is not a clang with the NVPTX back end.\nChoose another with --clang."
        )
    # The driver has its own list of SMs, and names the first that is not on it.
    cir, *answers = _ask(
        path,
        ("-cc1", "-triple", "nvptx64", "-fclangir", "-emit-cir", "-x", "c", "-o", "-", "-"),
        (*_DEVICE, "-###", *(f"--offload-arch={sm}" for sm in sms), "-"),
    )
    sms = [sm for sm in sms if not re.search(rf"error: .*\b{sm}\b", answers[0].text)]
    extras = ["cir"] if cir.ok and "cir." in cir.text else []
    return replace(programs.compiler_report("clang", version, sms, isas, extras), path=path)


def _ask(path: str, *questions: tuple[str, ...]) -> list[Outcome]:
    answers = run_together([Job((path, *question), probe_timeout()) for question in questions])
    return [programs.answered(path, answer, "clang") for answer in answers]
