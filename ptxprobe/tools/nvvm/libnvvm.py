"""One libnvvm, loaded by its path. These functions run only in a helper.

This uses ctypes because cuda.bindings cannot be told which library to load.
"""

from __future__ import annotations

import ctypes
import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ptxprobe.errors import BrokenTool
from ptxprobe.process import fork
from ptxprobe.tools.ir_text import BITCODE_MAGICS
from ptxprobe.values.outcome import Outcome

_NUMBERED_METADATA = re.compile(rb"!([0-9]{1,9})\s*=")
_HAS_IR_VERSION = re.compile(rb"^\s*!nvvmir\.version\s*=", re.MULTILINE)


class IrFile(NamedTuple):
    """NVVM IR, as text or bitcode."""

    name: str
    content: bytes


class Program(NamedTuple):
    """One run of libnvvm."""

    modules: tuple[IrFile, ...]
    options: tuple[str, ...] = ()
    libdevice: str | None = None
    verify: bool = False
    stamp_ir_version: bool = False
    symbols: tuple[tuple[str, str], ...] = ()
    """Alias and name, for cuda.core's symbol mapping."""


class _Refused(Exception):
    """A call of libnvvm failed. The argument is its nvvmResult."""


@functools.cache
def load(library: str) -> ctypes.CDLL:
    try:
        nvvm = ctypes.CDLL(library)
        nvvm.nvvmGetErrorString.restype = ctypes.c_char_p
    except (OSError, AttributeError) as error:
        raise BrokenTool(f"cannot load {library} ({error}); reinstall the toolkit") from None
    return nvvm


def ir_version(library: str) -> tuple[int, ...]:
    """Major and minor of the IR, then of its debug metadata."""
    numbers = [ctypes.c_int() for _ in range(4)]
    load(library).nvvmIRVersion(*map(ctypes.byref, numbers))
    return tuple(number.value for number in numbers)


def describe(library: str) -> Outcome:
    return Outcome(0, json.dumps(ir_version(library)).encode())


def modules_of(library: str, program: Program) -> list[IrFile]:
    if not program.stamp_ir_version:
        return list(program.modules)
    return [_stamped(module, ir_version(library)) for module in program.modules]


def compile_apart(library: str, program: Program) -> Outcome:
    """Compile a program in a fork of this process.

    Some releases number their call sequences on from one program to the next.
    """
    load(library)
    return fork.in_a_copy(lambda: compile_program(library, program))


def compile_program(library: str, program: Program) -> Outcome:
    nvvm, handle = load(library), ctypes.c_void_p()
    options = (ctypes.c_char_p * len(program.options))(*map(_encoded, program.options))
    nvvm.nvvmCreateProgram(ctypes.byref(handle))
    log = b""
    try:
        for name, content in modules_of(library, program):
            size = ctypes.c_size_t(len(content))
            _check(nvvm.nvvmAddModuleToProgram(handle, content, size, _encoded(name)))
        if program.libdevice:
            content = Path(program.libdevice).read_bytes()
            size = ctypes.c_size_t(len(content))
            _check(nvvm.nvvmLazyAddModuleToProgram(handle, content, size, b"libdevice"))
        if program.verify:
            _check(nvvm.nvvmVerifyProgram(handle, len(options), options))
            log = _log(nvvm, handle)
        _check(nvvm.nvvmCompileProgram(handle, len(options), options))
        code = _fetch(nvvm, handle, "CompiledResult")
        is_binary = "-gen-lto" in program.options
        return Outcome(0, code if is_binary else code.rstrip(b"\0"), _log(nvvm, handle) or log)
    except _Refused as refusal:
        reason = nvvm.nvvmGetErrorString(*refusal.args)
        return Outcome(1, stderr=_log(nvvm, handle) + b"nvvm: error: %s\n" % reason)
    finally:
        nvvm.nvvmDestroyProgram(ctypes.byref(handle))


def _stamped(module: IrFile, version: Sequence[int]) -> IrFile:
    text = module.content
    if text.startswith(BITCODE_MAGICS) or _HAS_IR_VERSION.search(text):
        return module
    node = max(map(int, _NUMBERED_METADATA.findall(text)), default=-1) + 1
    fields = ", ".join(f"i32 {number}" for number in version)
    stamp = f"\n!nvvmir.version = !{{!{node}}}\n!{node} = !{{{fields}}}\n"
    return module._replace(content=text + stamp.encode())


def _check(result: int) -> None:
    if result:
        raise _Refused(result)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _log(nvvm: ctypes.CDLL, handle: ctypes.c_void_p) -> bytes:
    log = _fetch(nvvm, handle, "ProgramLog").rstrip(b"\0\n")
    return log and log + b"\n"


def _fetch(nvvm: ctypes.CDLL, handle: ctypes.c_void_p, what: str) -> bytes:
    size = ctypes.c_size_t()
    getattr(nvvm, f"nvvmGet{what}Size")(handle, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    getattr(nvvm, f"nvvmGet{what}")(handle, buffer)
    return buffer.raw
