"""What the proofs share: the compilers, and a launch on the interpreter with numpy arrays."""

import importlib.metadata
import math
import tempfile

import numpy as np

import real_kernels
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.interpreter.run import interpret
from ptxprobe.launch.signatures import check_plan
from ptxprobe.tools.call import Call
from support import call_tool, missing


def require(package):
    try:
        importlib.metadata.distribution(package)
    except importlib.metadata.PackageNotFoundError:
        missing(f"needs {package}, from the `proofs` extra")


def nvrtc_file(name, sm):
    require("nvidia-cuda-nvrtc")
    return real_kernels.cuda_module(name, sm)


def nvrtc_source(source, sm):
    require("nvidia-cuda-nvrtc")
    return real_kernels.nvrtc_ptx(source, sm)


def nvptx(text, sm):
    """The PTX that the built-in llc makes of IR."""
    outcome = call_tool("llc", Call(("-mtriple=nvptx64", f"-mcpu={sm}"), text.encode()))
    assert outcome.status == 0, outcome.text
    return outcome.stdout.decode()


class Triton:
    """Compiles with `cache` for Triton's cache, and launches as Triton's launcher does."""

    def __init__(self, cache):
        require("triton")
        self._cache = cache

    def compile(self, name, sm, pointers, **options):
        return real_kernels.triton_kernel(name, sm, self._cache, pointers, **options)

    @staticmethod
    def launch(compiled, programs, *arguments):
        launch(
            compiled.ptx, *triton_arguments(compiled, programs, *arguments), shared=compiled.shared
        )


def triton_arguments(compiled, programs, *arguments):
    """Those of `attempt` after the PTX. Triton adds scratch memory, and some for its profiler."""
    grid = (programs[0] * compiled.cluster, *programs[1:], 1)
    scratch = np.zeros(max(1, compiled.scratch * math.prod(grid)), np.uint8)
    return compiled.kernel, grid, compiled.threads, *arguments, scratch, "u64 0"


def attempt(ptx, kernel, grid, threads, *arguments, shared=0):
    """The execution of one launch. Each array is a buffer `bN`, and is updated in place if it ends.

    A Python integer is an i32, and a string stands as it is.
    """
    buffers = {f"b{at}": each for at, each in enumerate(arguments) if isinstance(each, np.ndarray)}
    given = ", ".join(
        f"b{at}" if f"b{at}" in buffers else f"i32 {each}" if isinstance(each, int) else each
        for at, each in enumerate(arguments)
    )
    comments = [
        *(f"BUFFER: {name} u8[{each.nbytes}] = @{name}.npy" for name, each in buffers.items()),
        f"LAUNCH: {kernel}<<<{grid}, {threads}, {shared}>>>({given})",
        *(f"EXPECT: {name}[0] = 0" for name in buffers),  # The parser wants them; dropped below.
    ]
    with tempfile.TemporaryDirectory() as folder:
        for name, each in buffers.items():
            np.save(f"{folder}/{name}", np.frombuffer(each.tobytes(), np.uint8))
        plan = parse_plan("".join(f"// {line}\n" for line in comments), kernel, folder)
        check_plan(plan, ptx.encode())
        launches = (plan.launches[0]._replace(expectations=()),)
        plan = plan._replace(launches=launches, returned=tuple(buffers))
        execution = interpret(ptx.encode(), plan)
    for name, data in execution.buffers.items():
        buffers[name].flat = np.frombuffer(data, buffers[name].dtype)
    return execution


def launch(*arguments, **options):
    """An `attempt` that must end with no hazard."""
    execution = attempt(*arguments, **options)
    assert execution.verdict == "ok", execution.message
