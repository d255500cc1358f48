"""llvmlite's NVPTX back end, driven as llc drives it. These functions run only in a helper."""

from __future__ import annotations

import functools
import os
from typing import Any, NamedTuple

from ptxprobe.errors import Unsupported
from ptxprobe.process import fork
from ptxprobe.tools import ir_text
from ptxprobe.values.outcome import Outcome

_ARCHES = ("nvptx", "nvptx64")
# Common options that `=0` undoes completely, which is much cheaper than a copy of the process.
_SWITCHES = frozenset({"-verify-machineinstrs", "-nvptx-short-ptr"})


class Codegen(NamedTuple):
    """One run of llc."""

    source: bytes = b""
    name: str = "<stdin>"
    triple: str = ""
    arch: str = ""
    cpu: str = ""
    features: str = ""
    level: int = 2
    verbose: bool = True
    verify: bool = True
    attributes: tuple[tuple[str, str], ...] = ()
    """Names and values, for each function that does not have them already."""
    options: tuple[str, ...] = ()
    """LLVM's own options, which last as long as the process."""


@functools.cache
def _binding() -> Any:
    from llvmlite import binding

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    return binding


def describe() -> Outcome:
    """What `llc --version` and then `llc -mcpu=help` print. LLVM lists only once in a process."""
    version = ".".join(map(str, _binding().llvm_version_info))
    try:
        _machine("nvptx64", Codegen(cpu="help")).close()
    except RuntimeError as error:
        return Outcome(1, stderr=str(error).encode())
    return Outcome(0, f"LLVM version {version} (llvmlite)\n".encode())


def list_options() -> None:
    """Print LLVM's options to stderr. LLVM then ends the process."""
    os.dup2(2, 1)
    _binding().set_option("llc", "-help-hidden")


def generate(job: Codegen, cwd: str) -> Outcome:
    """Compile a module to PTX.

    An LLVM option lasts as long as the process, so most need a fork of their own.
    """

    def with_options() -> Outcome:
        for option in job.options:
            _binding().set_option("llc", option)
        return _generate(job)

    def apart() -> Outcome:
        os.chdir(cwd)  # Some options name files.
        return with_options()

    _binding()  # Before any copy is made, so that it is loaded once.
    if not _SWITCHES.issuperset(job.options):
        return fork.in_a_copy(apart)
    try:
        return with_options()
    finally:
        for option in job.options:
            _binding().set_option("llc", f"{option}=0")


def _generate(job: Codegen) -> Outcome:
    # A context of its own, since a context keeps every type name and constant that it has seen.
    with _binding().create_context() as context:
        try:
            module, machine = _load(job, context)
        except RuntimeError as error:
            complaint = str(error).partition("\n")[2].replace("<string>", job.name, 1)
            return _rejected(complaint or str(error))
        with module, machine:
            try:
                if job.verify:
                    module.verify()
            except RuntimeError as error:
                return _rejected(f"'{job.name}': input module cannot be verified", str(error))
            try:
                return Outcome(0, machine.emit_assembly(module).encode())
            except UnicodeDecodeError as error:  # Inline assembly may hold any bytes.
                return Outcome(0, error.object)
            except RuntimeError as error:
                return _rejected(str(error))


def _load(job: Codegen, context: Any) -> tuple[Any, Any]:
    if job.source.startswith(ir_text.BITCODE_MAGICS):
        if job.attributes:
            raise Unsupported(f"-{job.attributes[0][0]} on bitcode needs a real llc; see --llc")
        module = _binding().parse_bitcode(job.source, context)
        module.triple = triple = _triple(module.triple, job)
        machine = _machine(triple, job)
        module.data_layout = str(machine.target_data)
    else:
        text = ir_text.as_ascii(job.source)
        triple = _triple(ir_text.definitions(text)[0].get("triple", ""), job)
        machine = _machine(triple, job)
        complete = ir_text.with_attributes(text, job.attributes)
        complete = ir_text.retargeted(complete, job.name, triple, str(machine.target_data))
        try:
            module = _binding().parse_assembly(complete, context)
        except RuntimeError:
            with _binding().create_context() as other:
                _binding().parse_assembly(text, other).close()  # To quote the user's own text.
            raise
    module.name = job.name.encode(errors="replace").decode()
    return module, machine


def _triple(own: str, job: Codegen) -> str:
    triple = ir_text.chosen_triple(own, job.triple, job.arch)
    if triple.partition("-")[0] not in _ARCHES:
        raise Unsupported(
            f"the built-in llc serves only NVPTX, and the triple is {triple or 'not given'}; "
            "pass -mtriple=nvptx64, or choose a real llc with --llc"
        )
    return triple


def _machine(triple: str, job: Codegen) -> Any:
    machine = (
        _binding()
        .Target.from_triple(triple)
        .create_target_machine(
            cpu=job.cpu, features=job.features, opt=job.level, codemodel="default"
        )
    )
    machine.set_asm_verbosity(job.verbose)
    return machine


def _rejected(message: str, details: str = "") -> Outcome:
    text = f"{details}llc: error: {message.rstrip()}\n"
    return Outcome(1, stderr=text.encode(errors="replace"))
