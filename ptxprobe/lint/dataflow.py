"""Follow the PTX through one shell command, from the tool that makes it to ptxas."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Sequence
from functools import lru_cache

from ptxprobe.lint import compilers, mlir
from ptxprobe.lint.branches import MARK
from ptxprobe.lint.command_line import CommandLine, file_name, is_hidden
from ptxprobe.lint.compilers import as_sm
from ptxprobe.lint.demand import Arch, KnownHeader
from ptxprobe.lint.effects import Effect, Made, PtxasCall, Split, Stream, Write
from ptxprobe.lint.options import uncommon_options
from ptxprobe.lint.shell import WrittenStage, stages_in
from ptxprobe.lint.wrappers import SHELLS, Unwrapped, tool_name, unwrapped
from ptxprobe.tools.ptxas.listings import asks_for_information

_DEFAULT_ARCH = {
    "%ptxas-verify": Arch.DEFAULT,
    "%ptxas": Arch.DEFAULT,
    "ptxas": Arch.DEFAULT,
    "ptxas.exe": Arch.DEFAULT,
    "%ptxas-auto": Arch.NEAREST,
    "%sass": Arch.NEAREST,
    "%gpu-run": Arch.DEVICE,
}
_CARRY_THE_TRIPLE = ("opt", "llvm-as", "llvm-dis", "llvm-link", "llvm-extract")
_SYCL = ("sycl", "icpx")
_ONLY_LOOK_AT_THEIR_ARGUMENTS = ("echo", "printf", "FileCheck", "grep", "test", "ls", "which")
_MARKED = re.compile(rf"(?<!\S)(\S*){MARK}([0-9]+)")


@lru_cache(maxsize=16384)
def effects_of(command: str, test_is_cuda: bool = False) -> tuple[Effect, ...] | None:
    """What `command` does, in order. None if it is past what lint can parse."""
    stages = stages_in(command)
    if stages is None or not all(stage.words for stage in stages):
        return None if command else ()
    effects: list[Effect] = []
    first = 0
    for at, following in enumerate([*(stage.operator for stage in stages[1:]), ""], 1):
        if following != "|":
            effects += _pipeline(stages[first:at], following == "||", test_is_cuda)
            first = at
    return tuple(effects)


def _pipeline(stages: list[WrittenStage], may_fail: bool, test_is_cuda: bool) -> Iterator[Effect]:
    stream: Stream = Made()
    for stage in stages:
        command = unwrapped(stage.words)
        redirects = {operator: file_name(name) for operator, name in stage.redirects.items()}
        given = CommandLine(command.arguments)
        call = PtxasCall(0, redirects.get("<", stream), may_fail=may_fail or command.is_negated)
        stream = yield from _stage(command, given, call, test_is_cuda)
        if (output := given.last("o", "output-file")) and output != "-":
            yield Write(file_name(output), stream)
            stream = Made()
        for operator in (">", ">>"):
            if operator in redirects:
                yield Write(redirects[operator], Made() if operator == ">>" else stream)
                stream = Made()


def _stage(
    command: Unwrapped, given: CommandLine, call: PtxasCall, test_is_cuda: bool
) -> Generator[Effect, None, Stream]:
    """Yield the effects of one stage, and return its output. `call.source` is its stdin."""
    program, _, number = command.program.partition(MARK)
    tool, files = tool_name(program), given.files
    call = call._replace(program=int(number) if number.isdecimal() else -1)
    if program in _DEFAULT_ARCH:
        is_file = files and program != "%gpu-run"
        yield _with_flags(call, given, _DEFAULT_ARCH[program])._replace(
            source=files[-1] if is_file else call.source
        )
    elif tool in ("cp", "mv") and len(files) == 2:
        yield Write(files[1], files[0])
    elif tool == "split-file" and len(files) == 2:
        yield Split(files[0], files[1])
    elif tool == "tee" or (tool == "sed" and given.has("i")):
        kept = call.source if tool == "tee" else Made()
        yield from (Write(name, kept) for name in files)
        return kept
    elif tool == "mlir-opt":
        call = call._replace(source=files[0] if files else call.source)
        return (yield from _mlir_opt(command.arguments, call))
    elif tool in ("clang", "clang_cc1", *_SYCL):
        if tool == "clang_cc1":
            given.values["cc1"] = [""]
        return (yield from _clang(given, call, tool == "sycl", test_is_cuda))
    elif "ptxas" in program and call.program >= 0:  # A substitution of the suite's own.
        yield call._replace(source=Made())
    else:
        if tool not in _ONLY_LOOK_AT_THEIR_ARGUMENTS:
            yield from _handed_to(tool, command.arguments, call)
        if tool == "llc" and not call.may_fail:
            yield compilers.from_llc(given)
        source = files[0] if files else call.source
        return Made() if command.is_negated else _output(tool, given, source)
    return Made()


def _with_flags(call: PtxasCall, given: CommandLine, arch: str) -> PtxasCall:
    """`call`, with what ptxas's flags say. `arch` stands where they give none."""
    if (named := given.last("arch", "gpu-name")) is not None:
        arch = Arch.UNKNOWN if is_hidden(named) else as_sm(named)
    elif given.has_hidden_flags and arch is Arch.DEFAULT:
        arch = Arch.UNKNOWN
    return call._replace(
        arch=arch,
        m32=given.has("m32") or given.last("m", "machine") == "32",
        options=uncommon_options(given.values),
        assembles=not any(asks_for_information(f"-{name}") for name in given.values),
    )


def _mlir_opt(arguments: Sequence[str], call: PtxasCall) -> Generator[Effect, None, Stream]:
    passes = mlir.passes_in(arguments)
    made = Made(tuple(each.header for each in passes.attached), targets_from=call.source)
    if passes.writes_ptx and not call.may_fail:
        yield from passes.attached
    if passes.may_assemble:
        call = _with_flags(call, CommandLine(passes.ptxas_flags), Arch.TARGET)
        yield call._replace(
            source=made,
            may_fail=call.may_fail or any("verify-diagnostics" in each for each in arguments),
            is_compiler=True,
            doubt="a substitution hides its format" if is_hidden(passes.format or "") else "",
        )
    return made


def _clang(
    given: CommandLine, call: PtxasCall, always_assembles: bool, test_is_cuda: bool
) -> Generator[Effect, None, Stream]:
    codegens = compilers.from_clang(given)
    made = Made(tuple(each.header for each in codegens))
    # With `-verify`, the errors that the test expects stop clang before its backend.
    if given.has("S") and not given.has("emit-llvm", "verify") and not call.may_fail:
        yield from codegens
    if always_assembles or compilers.clang_assembles(given, test_is_cuda):
        call = _with_flags(call, CommandLine(given.listed("Xcuda-ptxas")), Arch.TARGET)
        yield call._replace(source=made, is_compiler=True)
    return made


def _handed_to(tool: str, arguments: Sequence[str], call: PtxasCall) -> Iterator[Effect]:
    """The effects of a script that `sh -c` runs, or a doubtful call for each `%ptxas` argument."""
    if tool in SHELLS and "-c" in arguments[:-1]:
        for effect in effects_of(arguments[arguments.index("-c") + 1]) or ():
            if isinstance(effect, PtxasCall):
                source = call.source if effect.source == Made() else effect.source
                yield effect._replace(source=source, may_fail=effect.may_fail or call.may_fail)
            else:
                yield effect
        return
    for program, number in _MARKED.findall(" ".join(arguments)):
        if program.startswith("%") and tool_name(program) not in ("clang", *_SYCL):
            doubt = f"{tool} starts it, and lint does not know how"
            yield PtxasCall(int(number), may_fail=call.may_fail, doubt=doubt)


def _output(tool: str, given: CommandLine, source: Stream) -> Stream:
    """What a tool that does not start ptxas writes."""
    if tool == "cat" or (tool == "mlir-ptx" and not given.has("object")):
        return source
    if tool == "nvvm":
        return Made((compilers.from_libnvvm(given).header,))
    if tool != "llc" and tool not in _CARRY_THE_TRIPLE:
        return Made()
    header = compilers.from_llc(given).header
    # A hidden flag may name another triple.
    triple_from = None if given.has_hidden_flags or given.has("mtriple", "march") else source
    kept = header if tool == "llc" else KnownHeader(address_size=header.address_size)
    return Made((kept,), triple_from)
