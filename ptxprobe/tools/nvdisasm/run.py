"""`%sass [OPTION...] [FILE]`: assemble as `%ptxas-auto` does, and print the machine code."""

from __future__ import annotations

import os
import time
from pathlib import Path

from ptxprobe.errors import BadInput, BrokenTool, Unsupported
from ptxprobe.process.scratch import scratch_folder
from ptxprobe.tools.call import Call
from ptxprobe.tools.nvdisasm.disassembly import Stalled, disassemble
from ptxprobe.tools.nvdisasm.listing import as_text
from ptxprobe.tools.nvdisasm.probe import report_of, why_not_read
from ptxprobe.tools.ptxas import auto
from ptxprobe.tools.ptxas.options import options_in
from ptxprobe.values.outcome import Outcome


def run(call: Call) -> Outcome:
    if any(option.name == "output-file" for option in options_in(call.arguments)):
        raise BadInput("it writes no cubin; redirect its output, or use %ptxas-auto -o")
    deadline = time.monotonic() + call.timeout
    with scratch_folder() as folder:
        output = Path(folder, "module.cubin")
        outcome = auto.run(call._replace(arguments=("-o", os.fspath(output), *call.arguments)))
        if not outcome.ok:
            return outcome
        if not (output.is_file() and (cubin := output.read_bytes())):
            raise BadInput("with those options, ptxas makes no machine code")
    try:
        listings = disassemble(call.program, cubin, max(deadline - time.monotonic(), 0))
    except Stalled as stalled:
        return stalled.outcome
    except BrokenTool:
        if cause := why_not_read(report_of(call.program), sm_of(cubin)):
            raise Unsupported(cause) from None
        raise
    return outcome._replace(stdout=outcome.stdout + as_text(listings).encode())


def sm_of(cubin: bytes) -> str:
    """The SM, without its suffix, from the ELF header's flags. ABI 8 moved it up by a byte."""
    flags = 48 if cubin[4] == 2 else 36
    return f"sm_{cubin[flags + (cubin[8] >= 8)]}"
