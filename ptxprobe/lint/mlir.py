"""The NVVM targets in MLIR and in mlir-opt's passes, and whether those passes start ptxas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.lint.command_line import is_hidden
from ptxprobe.lint.compilers import CompilerFlags, address_size, from_backend

SERIALISING_PASSES = ("gpu-module-to-binary", "gpu-lower-to-nvvm-pipeline")

_DEFAULT_CHIP = "sm_50"  # Up to MLIR 22.
_FORMATS_WITHOUT_PTX = ("llvm", "offloading")
_FORMATS_WITHOUT_PTXAS = ("isa", "assembly", *_FORMATS_WITHOUT_PTX)

# `--pass=options` as one argument, or `pass{options}` inside a `--pass-pipeline`.
_PASS = re.compile(
    rf"(nvvm-attach-target|{'|'.join(SERIALISING_PASSES)})(?![\w-])(?:=(.*)|\{{([^{{}}]*)\}})?"
)
_PASS_OPTION = re.compile(r"""([\w-]+)=('[^']*'|"[^"]*"|\S*)""")
_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_MODULE_TARGETS = re.compile(r"\bgpu\.module\s[^{\n\[]*\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]")
_ALIAS = re.compile(r"^(#[\w.$]+)\s*=\s*(#nvvm\.target\b.*)", re.MULTILINE)
_PARAMETER = re.compile(r'\b(chip|features|triple)\s*=\s*"([^"]*)"')


class Passes(NamedTuple):
    """What one run of mlir-opt does about NVVM targets."""

    attached: tuple[CompilerFlags, ...] = ()
    format: str | None = None
    """That in which it serialises the GPU modules, if it does."""
    ptxas_flags: tuple[str, ...] = ()

    @property
    def writes_ptx(self) -> bool:
        return self.format is not None and self.format not in _FORMATS_WITHOUT_PTX

    @property
    def may_assemble(self) -> bool:
        return self.format is not None and self.format not in _FORMATS_WITHOUT_PTXAS


def passes_in(arguments: Sequence[str]) -> Passes:
    """What mlir-opt does when it is given `arguments`."""
    attached, format_, flags = [], None, []
    for found in (each for argument in arguments for each in _PASS.finditer(argument)):
        pairs = _PASS_OPTION.findall(found[2] or found[3] or "")
        given = {name.removeprefix("cubin-"): value.strip("'\"") for name, value in pairs}
        if found[1] != "gpu-module-to-binary":
            attached.append(_codegen(given))
        if found[1] in SERIALISING_PASSES:
            format_ = given.get("format", "fatbin")
        flags += given.get("ptxas-cmd-options", given.get("opts", "")).split()
    return Passes(tuple(attached), format_, tuple(flags))


def targets_in(text: str) -> list[CompilerFlags]:
    """Each `#nvvm.target` of the GPU modules in `text`."""
    code = _COMMENT.sub("", text)
    aliases = dict(_ALIAS.findall(code))
    listed = " ".join(_MODULE_TARGETS.findall(code))
    spelt_out = re.sub(r"#[\w.$]+", lambda use: aliases.get(use[0], use[0]), listed)
    attributes = re.findall(r"#nvvm\.target\b([^#]*)", spelt_out)
    return [_codegen(dict(_PARAMETER.findall(each))) for each in attributes]


def _codegen(given: dict[str, str]) -> CompilerFlags:
    chip, features = given.get("chip", _DEFAULT_CHIP), given.get("features", "").split(",")
    return from_backend(
        chip, features, address_size(given.get("triple", "nvptx64")), is_hidden(chip)
    )
