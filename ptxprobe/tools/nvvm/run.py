"""NVVM IR to PTX: `%nvvm [OPTION...] [FILE]`.

The options with two dashes and `-o` are this tool's. The rest go to libnvvm, which judges them.
"""

from __future__ import annotations

import argparse
import functools
import os
from typing import NoReturn

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.toolkits.libraries import libdevice_beside
from ptxprobe.tools import files, helpers
from ptxprobe.tools.call import Call
from ptxprobe.tools.requests import Module, Program
from ptxprobe.values.outcome import Outcome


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
            Module(asked.name or files.shown(asked.input), files.read(call, asked.input)),
            *(Module(name, files.read(call, name)) for name in asked.link),
        ),
        options=options,
        libdevice=_libdevice(library) if asked.libdevice else None,
        verify=asked.verify,
        stamp_ir_version=asked.stamp_ir_version,
        symbols=tuple(asked.symbol),
    )
    function = "nvvm.cuda_core:compile_apart" if asked.cuda_core else "nvvm.libnvvm:compile_apart"
    helper = helpers.for_library(library)
    outcome = helpers.call(helper, function, library, program, timeout=call.timeout)
    if outcome.crashed:  # It may abort without a word.
        notice = f"nvvm: error: libnvvm {outcome.ending}\n"
        outcome = outcome._replace(stderr=outcome.stderr + notice.encode())
    return files.deliver(call, asked.o, outcome)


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
