"""Run mlir-opt and mlir-translate for a RUN line."""

from __future__ import annotations

import os
import re

from ptxprobe.errors import NotFound
from ptxprobe.toolkits import find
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


def run(call: Call) -> Outcome:
    """Run `call.program`, and mark a failure that is no refusal of its input."""
    outcome = run_native(call)
    if outcome.rejected and not outcome.fault:
        for kind, sign in _NOT_ABOUT_THE_INPUT.items():
            if complaint := sign.search(outcome.text):
                return outcome._replace(fault=Fault(kind, complaint[0]))
    return outcome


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
