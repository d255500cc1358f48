"""NVVM IR to PTX: `%nvvm [OPTION...] [FILE]`.

The options with two dashes and `-o` are this tool's. The rest go to libnvvm, which judges them.
"""

from __future__ import annotations

import argparse
import functools
import os
import re
from typing import NoReturn

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.process import fork
from ptxprobe.process.helper import Helper
from ptxprobe.toolkits.libraries import libdevice_beside
from ptxprobe.tools import files, helpers
from ptxprobe.tools.call import Call
from ptxprobe.tools.nvvm import cuda_core, libnvvm
from ptxprobe.tools.nvvm.libnvvm import IrFile, Program
from ptxprobe.values.outcome import MISTAKE, Fault, Outcome

# Enough for a matrix of the usual size to keep every libnvvm warm.
MOST_LIBRARIES = 8

# An SM that this release lacks is a refusal, which tests rightly expect.
_BAD_OPTION = re.compile(r"(?<!\S)(?!-arch=compute_[0-9]+[af]? )-\S+ is an unsupported option")

_helpers: dict[str, Helper] = {}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def run(call: Call) -> Outcome:
    options = tuple(filter(_is_for_libnvvm, call.arguments))
    asked = _parser().parse_args([word for word in call.arguments if word not in options])
    if asked.symbol and not asked.cuda_core:
        raise BadInput("--symbol is cuda.core's symbol mapping; add --cuda-core")
    library = os.path.abspath(os.path.join(call.cwd, call.program))
    program = Program(
        modules=(
            IrFile(asked.name or files.shown(asked.input), files.read(call, asked.input)),
            *(IrFile(name, files.read(call, name)) for name in asked.link),
        ),
        options=options,
        libdevice=_libdevice(library) if asked.libdevice else None,
        verify=asked.verify,
        stamp_ir_version=asked.stamp_ir_version,
        symbols=tuple(asked.symbol),
    )
    function = cuda_core.compile_apart if asked.cuda_core else libnvvm.compile_apart
    helper = _helper_for(library)
    outcome = helpers.call(helper, function, library, program, timeout=call.timeout)
    if outcome.crashed:  # It may abort without a word.
        notice = f"nvvm: error: libnvvm {outcome.ending}\n"
        outcome = outcome._replace(stderr=outcome.stderr + notice.encode())
    elif usage := _BAD_OPTION.search(outcome.text):
        outcome = outcome._replace(fault=Fault(MISTAKE, usage[0], quote=usage[0]))
    return files.deliver(call, asked.o, outcome)


def _helper_for(library: str) -> Helper:
    """The helper that holds `library`, since a process can hold only one libnvvm."""
    helper = _helpers.pop(library, None) or Helper(max_calls=None if fork.AVAILABLE else 1)
    _helpers[library] = helper
    if len(_helpers) > MOST_LIBRARIES:
        _helpers.pop(next(iter(_helpers))).stop()  # The one that has waited longest.
    return helper


def _is_for_libnvvm(word: str) -> bool:
    return word.startswith("-") and not word.startswith("--") and word not in ("-", "-o")


@functools.cache
def _parser() -> _Parser:
    parser = _Parser(prog="nvvm", add_help=False, allow_abbrev=False)
    parser.add_argument("input", nargs="?", default="-")
    parser.add_argument("-o", default="-")
    parser.add_argument("--name")
    parser.add_argument("--link", action="append", default=[])
    parser.add_argument("--symbol", action="append", default=[], type=_alias_and_name)
    for switch in ("--libdevice", "--verify", "--stamp-ir-version", "--cuda-core"):
        parser.add_argument(switch, action="store_true")
    return parser


def _alias_and_name(text: str) -> tuple[str, str]:
    alias, _, name = text.partition("=")
    if not (alias and name):
        raise BadInput(f"--symbol takes ALIAS=NAME, not '{text}'")
    return alias, name


def _libdevice(library: str) -> str:
    if found := libdevice_beside(library):
        return found
    raise NotFound(f"there is no libdevice beside {library}; guard the line with nvvm-libdevice")
