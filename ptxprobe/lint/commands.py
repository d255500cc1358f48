"""Follow the PTX through one shell command, from the tool that makes it to ptxas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lit.ShCommands import Seq
from lit.ShUtil import ShParser

from ptxprobe.lint import flags as flag_meanings
from ptxprobe.lint.branches import MARK
from ptxprobe.lint.flags import Flags, as_sm, is_hidden
from ptxprobe.lint.needs import Arch, Module
from ptxprobe.tools.ptxas.listings import asks_for_information


class Made(NamedTuple):
    """A tool's output: IR or PTX."""

    module: Module = Module()
    triple_from: Stream | None = None
    """Its input, if the address size comes from there."""


Stream = Made | str
"""A string is the content of the file of that name."""


class Write(NamedTuple):
    name: str
    content: Stream


class Split(NamedTuple):
    """`split-file`."""

    name: str
    folder: str


class Call(NamedTuple):
    word: int
    """Its place in `Expansion.words`."""
    source: Stream = Made()
    arch: str = Arch.UNKNOWN
    m32: bool = False
    output: str | None = None
    may_fail: bool = False
    assembles: bool = True


Step = Write | Split | Call

_DEFAULT_ARCH = {
    "%ptxas-verify": Arch.DEFAULT,
    "%ptxas": Arch.DEFAULT,
    "ptxas": Arch.DEFAULT,
    "ptxas.exe": Arch.DEFAULT,
    "%ptxas-auto": Arch.NEAREST,
    "%gpu-run": Arch.DEVICE,
}
_TOOL = re.compile(r"%?(?:.*[/\\])?(.*?)(?:-[0-9]+|_dwarf|\+\+|xx)?(?:\.exe)?")
_CARRY_THE_TRIPLE = ("opt", "llvm-as", "llvm-dis", "llvm-link", "llvm-extract")
_PREFIX = re.compile(r"not|!|env|--crash|\w+=.*")
_OTHER_SPELLINGS = re.compile(r"^%[/:]?(?:(p)|(?=[stST]))")


@lru_cache(maxsize=16384)
def steps_of(command: str) -> tuple[Step, ...] | None:
    """None if lit's shell cannot parse `command`; another shell may."""
    try:
        parsed = ShParser(command).parse()
    except (ValueError, IndexError, AssertionError, AttributeError):  # The last for an open quote.
        return None
    pipelines = []
    operator = ""
    while isinstance(parsed, Seq):
        pipelines.append((parsed.rhs, operator))
        parsed, operator = parsed.lhs, parsed.op
    pipelines.append((parsed, operator))
    commands = (command for pipeline, _ in pipelines for command in pipeline.commands)
    if any(isinstance(name, tuple) for command in commands for _, name in command.redirects):
        return None  # As in `< | x`, where the parser takes an operator for a file.
    return tuple(
        step
        for pipeline, following in reversed(pipelines)
        for step in _pipeline(pipeline.commands, may_fail=following == "||")
    )


def _pipeline(commands: list[Any], *, may_fail: bool) -> Iterator[Step]:
    stream: Stream = Made()
    for command in commands:
        words = [word if isinstance(word, str) else word.pattern for word in command.args]
        redirects = {
            operator[0]: _file(getattr(name, "pattern", name))
            for operator, name in command.redirects
            if operator[1:] in ((), (0,), (1,))
        }
        is_negated = False
        while len(words) > 1 and _PREFIX.fullmatch(words[0]):
            is_negated ^= words.pop(0) in ("not", "!")
        program, _, number = words[0].partition(MARK)
        flags = Flags(words[1:])
        files = [_file(name) for name in flags.files]
        source = redirects.get("<", stream)
        output = flags.last("o", "output-file")
        if number.isdecimal():
            if files and program != "%gpu-run":
                source = files[-1]
            yield _call(int(number), program, flags, source, may_fail or is_negated)
            stream = Made()
        elif (tool := _tool(program)) in ("cp", "mv") and len(files) == 2:
            stream, output = files[0], files[1]
        elif tool == "split-file" and len(files) == 2:
            yield Split(files[0], files[1])
        elif tool == "tee" or (tool == "sed" and flags.has("i")):
            stream = source if tool == "tee" else Made()
            yield from (Write(name, stream) for name in files)
        else:
            stream = Made() if is_negated else _output(tool, flags, files[0] if files else source)
        if output and output != "-":
            yield Write(_file(output), stream)
            stream = Made()
        for operator in (">", "&>", ">>"):
            if operator in redirects:
                yield Write(redirects[operator], Made() if operator == ">>" else stream)
                stream = Made()


def _call(word: int, program: str, flags: Flags, source: Stream, may_fail: bool) -> Call:
    if program not in _DEFAULT_ARCH:
        return Call(word, may_fail=may_fail)
    given = flags.last("arch", "gpu-name")
    arch: str = _DEFAULT_ARCH[program]
    if given is not None:
        arch = Arch.UNKNOWN if is_hidden(given) else as_sm(given)
    elif flags.has_hidden_flags and arch is Arch.DEFAULT:
        arch = Arch.UNKNOWN
    m32 = flags.has("m32") or flags.last("m", "machine") == "32"
    output = flags.last("o", "output-file")
    is_a_question = any(asks_for_information(f"-{name}") for name in flags.values)
    return Call(word, source, arch, m32, output, may_fail, not is_a_question)


def _output(tool: str, flags: Flags, source: Stream) -> Stream:
    if tool == "cat":
        return source
    # A hidden flag may name another triple.
    triple_from = None if flags.has_hidden_flags or flags.has("mtriple", "march") else source
    if tool == "llc":
        return Made(flag_meanings.from_llc(flags), triple_from)
    if tool in _CARRY_THE_TRIPLE:
        return Made(Module(address_size=flag_meanings.from_llc(flags).address_size), triple_from)
    if tool in ("clang", "clang_cc1"):
        if tool == "clang_cc1":
            flags.values["cc1"] = [""]
        return Made(flag_meanings.from_clang(flags))
    return Made(flag_meanings.from_libnvvm(flags)) if tool == "nvvm" else Made()


@lru_cache(maxsize=256)
def _tool(program: str) -> str:
    """`llc` for `%llc_dwarf`, `/usr/bin/llc-17` and `llc.exe`."""
    found = _TOOL.fullmatch(program)
    return found[1] if found else program


@lru_cache(maxsize=1024)
def _file(name: str) -> str:
    """`%/t` is `%t`, and `%p` is `%S`."""
    return _OTHER_SPELLINGS.sub(lambda found: "%S" if found[1] else "%", name)
