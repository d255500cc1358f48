"""`%ptxas-auto [OPTION...] [FILE]`: ptxas, with `-arch` and `-c` chosen from the module."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Sequence

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.ptx.header import Header, parse_header
from ptxprobe.tools.call import Call
from ptxprobe.tools.ptxas.arguments import STDIN, parse_arguments
from ptxprobe.tools.ptxas.binary import in_use
from ptxprobe.tools.ptxas.run import NO_OUTPUT, run_ptxas
from ptxprobe.values.checks import REJECTED, Check
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.target import Target, nearest_arch

BOM_CAUSE = "the module starts with a UTF-8 byte order mark (BOM), which ptxas cannot read"

_REFUSED = 255
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)
_EXTERNAL = re.compile(rb"\.extern\s[^;]*")
# These need no linker: dynamic shared memory, and the functions that the driver supplies.
_SUPPLIED = re.compile(
    rb"\.shared\b.*\[\s*\]|\.func\b.*\b(?:vprintf|malloc|free|__assertfail)\s*\(", re.DOTALL
)


def run(call: Call) -> Outcome:
    ptxas, given = in_use(call.ptxas), parse_arguments(call.arguments, call.cwd)
    if given.is_question:
        raise BadInput("with that option, ptxas would not read the module; use %ptxas")
    if len(given.inputs) > 1:
        raise BadInput(f"give one module, not {' and '.join(given.inputs)}")
    module = call.stdin
    if given.inputs and given.inputs != (STDIN,):
        module = read_file(os.path.join(call.cwd, given.inputs[0]), MODULE_LIMIT)
    elif not module:
        raise BadInput("there is no module: stdin is empty, and no argument names a file")
    try:
        header = parse_header(module)
    except BadInput as error:
        return _refusal(str(error))
    if module.startswith(codecs.BOM_UTF8):
        return _refusal(BOM_CAUSE)
    # With no -arch that fits, ptxas is left to say why in its own words.
    arch = nearest_arch(header.target, ptxas.sms) or header.target
    flags = [word for word in call.arguments if word not in given.inputs]
    options = options_for(header, arch, flags, whole_program=not has_undefined_symbols(module))
    return run_ptxas(ptxas, call._replace(arguments=(*options, STDIN), stdin=module))


def has_undefined_symbols(module: bytes) -> bool:
    """Whether `module` declares something that only a linker could supply."""
    if b".extern" not in module:
        return False
    return not all(map(_SUPPLIED.search, _EXTERNAL.findall(_COMMENT.sub(b"", module))))


def options_for(
    header: Header, arch: Target, flags: Sequence[str] = (), *, whole_program: bool = False
) -> tuple[str, ...]:
    """All of ptxas's arguments but the input. The user's `flags` win: a repeated option warns."""
    given = parse_arguments(flags, os.curdir)
    if given.is_question:
        raise BadInput(f"with {' '.join(flags)}, ptxas would not read the module")
    options = []
    if header.allows_compile_only and not whole_program and "compile-only" not in given.options:
        options.append("-c")
    if "gpu-name" not in given.options:
        options.append(f"-arch={arch}")
    if "output-file" not in given.options:
        options += NO_OUTPUT
    return (*options, *flags)


def _refusal(cause: str) -> Outcome:
    stderr = f"ptxas-auto: error: {cause}\n".encode()
    return Outcome(_REFUSED, stderr=stderr, checks=(Check(REJECTED),), error=cause)
