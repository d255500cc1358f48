"""What llc can do: llvmlite's by default, or the program that the user chose."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Mapping
from dataclasses import replace

from ptxprobe import cache
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.tools import programs
from ptxprobe.tools.program_answers import answered, query_program
from ptxprobe.values.report import Report, ToolReport

BUILT_IN = "llvmlite"

_ADVICE = f"{programs.INSTALL_EXTRA}, or choose an llc with --llc"
# A line of `-help-hidden`. The value of `-name[=<value>]` can only follow an equals sign.
_OPTION = re.compile(r"^  --?([\w.-]+)(=<| <)?", re.MULTILINE)


def probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("llc")
    if choice and choice != BUILT_IN:
        return _native(programs.chosen_program("llc", choice))
    if choice and not built_in().features:
        raise NotFound(built_in().advice)
    return built_in()


@functools.cache
def built_in() -> ToolReport:
    if not (stamps := _llvmlite_stamps()):
        return ToolReport("llc", advice=f"llvmlite is not installed; {_ADVICE}")
    try:
        return programs.remembered(cache.key("llc", *stamps), _ask_llvmlite)
    except NotFound as error:
        return ToolReport("llc", advice=str(error))


@functools.cache
def library_options() -> Mapping[str, bool]:
    """The options that llvmlite's LLVM knows -> whether each needs a value."""
    entry = cache.key("llc options", *_llvmlite_stamps())
    if stored := cache.load_json(entry):
        return dict(stored)
    from ptxprobe.process.run import probe_timeout
    from ptxprobe.tools import helpers
    from ptxprobe.tools.llc import llvm

    listing = helpers.call_once(llvm.list_options, timeout=probe_timeout())
    text = answered(BUILT_IN, listing, "llc").text
    options = {name: bool(value) for name, value in _OPTION.findall(text)}
    if not options:
        raise BrokenTool(f"llvmlite lists no options; {_ADVICE}")
    cache.store_json(entry, options)
    return options


def _llvmlite_stamps() -> list[str]:
    package = programs.package_folder("llvmlite")
    if not package or not os.path.isdir(binding := os.path.join(package, "binding")):
        return []
    names = sorted(name for name in os.listdir(binding) if "llvmlite" in name)
    return [binding, *(cache.stamp(os.path.join(binding, name)) for name in names)]


def _ask_llvmlite() -> ToolReport:
    from ptxprobe.process.run import probe_timeout
    from ptxprobe.tools import helpers
    from ptxprobe.tools.llc import llvm

    answer = helpers.call_once(llvm.describe, timeout=probe_timeout())
    report = _report(answered(BUILT_IN, answer, "llc").text, ["llvmlite"])
    if not report:
        reason = answer.last_line
        raise NotFound(f"this llvmlite cannot generate PTX ({reason}); {_ADVICE}")
    return replace(report, facts=("from llvmlite", *report.facts))


@functools.cache
def _native(path: str) -> ToolReport:
    banner, listing = query_program("llc", path, ["-mtriple=nvptx64", "-mcpu=help"])
    if report := _report(banner.text + listing.text, []):
        return replace(report, path=path)
    raise BrokenTool(
        f"{path} is not an llc with the NVPTX back end; it says {listing.first_line!r}.\n"
        "Build it with NVPTX in LLVM_TARGETS_TO_BUILD, or leave out --llc."
    )


def _report(text: str, extras: list[str]) -> ToolReport | None:
    version = programs.version_in(text, "LLVM")
    sms, isas = programs.targets_in(text), programs.isas_in(text)
    if not (version and sms and isas):
        return None
    return programs.compiler_report("llc", version, sms, isas, extras)
