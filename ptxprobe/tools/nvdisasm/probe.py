"""Find an nvdisasm, and ask which SMs it reads."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from ptxprobe import cache
from ptxprobe.errors import BrokenTool
from ptxprobe.toolkits import find
from ptxprobe.tools import programs
from ptxprobe.tools.ptxas.listings import version_in
from ptxprobe.values.report import ToolReport
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version

NAME = "nvdisasm"

_INSTALL = "run `pip install nvidia-cuda-nvdisasm`, or choose one with --nvdisasm"
_RAW_OPTION = re.compile(r"^--binary\b.*?(?=^--|\Z)", re.MULTILINE | re.DOTALL)


def probe(choice: str | None) -> ToolReport:
    """The chosen nvdisasm, or else the newest: each reads the cubins of older toolkits too."""
    if choice == programs.OFF:
        return programs.switched_off(NAME)
    if choice:
        return report_of(programs.chosen_program(NAME, choice))
    working, cause = [], "no nvdisasm was found"
    for path, _ in find.cuda_programs(NAME):
        try:
            working.append(report_of(path))
        except BrokenTool as error:
            cause = str(error).partition("\n")[0].rstrip(".")
    absent = ToolReport(NAME, advice=f"{cause}; {_INSTALL}")
    return max(working, key=lambda report: Version(report.version), default=absent)


def report_of(path: str) -> ToolReport:
    """What the nvdisasm at `path` reads. Raises BrokenTool if it is no nvdisasm."""
    if not (identity := identity_of(path)):
        return _interrogate(path)
    entry = cache.key(NAME, identity)
    return replace(programs.remembered(entry, lambda: _interrogate(path)), path=path)


def identity_of(path: str) -> str:
    """Text that changes whenever the program does. A script has none: its target can change."""
    with open(path, "rb") as file:
        is_script = file.read(2) == b"#!"
    real = os.path.realpath(path)
    return "" if is_script or NAME not in os.path.basename(real) else f"{real} {cache.stamp(real)}"


def why_not_read(nvdisasm: ToolReport, sm: str) -> str:
    """Why `nvdisasm` cannot show code for `sm`, with the next step; empty if it can."""
    if not nvdisasm.features:
        return f"machine code needs nvdisasm: {nvdisasm.advice}"
    if f"{NAME}-{sm}" in nvdisasm.features:
        return ""
    return (
        f"nvdisasm {nvdisasm.version} reads {nvdisasm.facts[0]}, but not {sm}; "
        "choose one from a toolkit that has that SM with --nvdisasm"
    )


def sms_in_help(text: str) -> list[Target]:
    """The values that `--binary` takes, which are spelt `SM90a`."""
    option = _RAW_OPTION.search(text)
    numbers = re.findall(r"'SM([0-9]{2,4}[a-z]?)'", option[0] if option else "")
    return sorted({Target(f"sm_{number}") for number in numbers})


def _interrogate(path: str) -> ToolReport:
    from ptxprobe.process.run import Job, probe_timeout, run_together

    questions = [Job((path, option), probe_timeout()) for option in ("--version", "--help")]
    banner, manual = run_together(questions)
    version, sms = version_in(banner.text), sms_in_help(manual.text)
    if not (banner.ok and version and sms):
        symptom = "it lists no SM" if banner.ok else f"--version {banner.ending}"
        raise BrokenTool(
            f"{path} is not a working nvdisasm: {symptom}.\nChoose another with --nvdisasm."
        )
    facts = (f"{sms[0]} to {sms[-1]}",)
    return ToolReport(NAME, programs.features_of(NAME, sms), version, path, facts)
