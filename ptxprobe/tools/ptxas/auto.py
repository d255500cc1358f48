"""`%ptxas-auto`: ptxas, with options chosen from the header. `assemble PATH OPTION... [FILE]`"""

from __future__ import annotations

import codecs
import os
from collections.abc import Sequence

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.ptx.header import Header, parse_header
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.binary import in_use
from ptxprobe.tools.ptxas.listings import asks_for_information
from ptxprobe.tools.ptxas.run import NO_OUTPUT, run_ptxas
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.target import Target, nearest_arch

BOM_CAUSE = "the module starts with a UTF-8 byte order mark (BOM), which ptxas cannot read"
_REJECTED = 255


def run(call: Call) -> Outcome:
    ptxas, flags = in_use(call.ptxas), call.arguments
    if flags and not call.stdin and os.path.isfile(path := os.path.join(call.cwd, flags[-1])):
        call, flags = call._replace(stdin=read_file(path, MODULE_LIMIT)), flags[:-1]
    try:
        header = parse_header(call.stdin)
    except BadInput as error:
        return _rejection(str(error))
    if call.stdin.startswith(codecs.BOM_UTF8):
        return _rejection(BOM_CAUSE)
    # With no -arch that fits, ptxas is left to say why in its own words.
    arch = nearest_arch(header.target, ptxas.sms) or header.target
    return run_ptxas(ptxas, call._replace(arguments=(*options_for(header, arch, flags), "-")))


def options_for(
    header: Header, arch: Target, flags: Sequence[str] = (), *, whole_program: bool = False
) -> tuple[str, ...]:
    """Everything but the input. The user's `flags` win, since a repeated option warns."""
    if asking := next(filter(asks_for_information, flags), None):
        raise BadInput(f"with {asking}, ptxas would not read the module")
    given = {flag.partition("=")[0] for flag in flags}
    options = []
    if header.allows_compile_only and not whole_program and not given & {"-c", "--compile-only"}:
        options.append("-c")
    if not given & {"-arch", "--gpu-name"}:
        options.append(f"-arch={arch}")
    if not given & {"-o", "--output-file"}:
        options += NO_OUTPUT
    return (*options, *flags)


def _rejection(cause: str) -> Outcome:
    return Outcome(_REJECTED, stderr=f"ptxas-auto: error: {cause}\n".encode())
