"""Run mlir-opt and mlir-translate for a RUN line."""

from __future__ import annotations

import codecs
import os
import re

from ptxprobe.errors import NotFound
from ptxprobe.toolkits import find
from ptxprobe.tools import files
from ptxprobe.tools.call import Call
from ptxprobe.tools.native import run_native
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, Fault, Outcome

_TRANSLATOR = "mlir-translate"
# MLIR exits with 1 for each of these, as it does when it refuses its input.
_NOT_ABOUT_THE_INPUT = {
    MISTAKE: re.compile(
        r"<Pass-Options-Parser>: .*|MLIR Textual PassPipeline Parser:.*"
        r"|error: Invalid format specified.*|Translations to perform option: .*"
    ),
    BREAKDOWN: re.compile(r"Couldn't find the `\w+` binary|`\w+` invocation failed, error .*"),
}
_BAD_FIRST_BYTE = re.compile(r"^(.+):1:1: error: unexpected character", re.MULTILINE)
_BOM_CAUSE = b"note: it starts with a UTF-8 byte order mark (BOM), which MLIR cannot read\n"


def run(call: Call) -> Outcome:
    """Run `call.program`, and mark a failure that is no refusal of its input."""
    outcome = run_native(call)
    if outcome.rejected and not outcome.fault:
        for kind, sign in _NOT_ABOUT_THE_INPUT.items():
            if complaint := sign.search(outcome.text):
                return outcome._replace(fault=Fault(kind, complaint[0]))
        if (found := _BAD_FIRST_BYTE.search(outcome.text)) and _has_bom(call, found[1]):
            return outcome._replace(stderr=outcome.stderr + _BOM_CAUSE)
    return outcome


def _has_bom(call: Call, name: str) -> bool:
    if name == "<stdin>":
        return call.stdin.startswith(codecs.BOM_UTF8)
    is_file = os.path.isfile(os.path.join(call.cwd, name))
    return is_file and files.read(call, name).startswith(codecs.BOM_UTF8)


def translate(call: Call) -> Outcome:
    """Run mlir-translate. `call.program` is that program itself, or the chosen mlir-opt."""
    if _TRANSLATOR in os.path.basename(call.program):
        return run(call)
    if translator := translator_beside(call.program):
        return run(call._replace(program=translator))
    raise NotFound(f"there is no {_TRANSLATOR} beside {call.program}")


def translator_beside(optimiser: str) -> str | None:
    """The mlir-translate of the same build: `mlir-translate-22` for `mlir-opt-22`.

    Links are followed first, since what lies beside a link may be of another release.
    """
    for path in (os.path.realpath(optimiser), optimiser):
        folder, name = os.path.split(path)
        sibling = name.replace("mlir-opt", _TRANSLATOR) if "mlir-opt" in name else _TRANSLATOR
        if found := find.program(os.path.join(folder, sibling)):
            return found
    return None
