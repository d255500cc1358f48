"""Kernels of our own, compiled to PTX by Triton and NVRTC. Neither compiler needs a GPU.

The interpreter's proofs run these, and the benchmarks use them as real inputs. They need the
`proofs` extra, and raise ImportError without it.
"""

import functools
import importlib.metadata
import os
from pathlib import Path
from typing import NamedTuple
from unittest import mock

HERE = Path(__file__).parent


class Compiled(NamedTuple):
    """A module of one kernel, and what its launch needs."""

    ptx: str
    kernel: str
    threads: int
    shared: int
    """Bytes of dynamic shared memory."""
    scratch: int
    """Bytes of global memory for each block, where Triton builds its tensor maps."""
    cluster: int
    """Blocks that share each of the grid's programs."""


def triton_kernel(name, sm, cache, pointers, num_warps=4, num_stages=3, num_ctas=1, **constants):
    """Compile a function of `triton_sources` or `gluon_sources` for SM number `sm`.

    `cache` is a folder for Triton. `pointers` has the element types of the leading parameters, in
    Triton's spelling. The other parameters are `constants`, or else i32. Pointers and integers are
    multiples of 16.
    """
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.experimental.gluon import GluonASTSource

    from real_kernels import gluon_sources, triton_sources

    function = getattr(triton_sources, name, None) or getattr(gluon_sources, name)
    source_of = GluonASTSource if function.is_gluon() else triton.compiler.ASTSource
    signature = dict.fromkeys(function.arg_names, "i32")
    signature |= {key: f"*{element}" for key, element in zip(signature, pointers, strict=False)}
    signature |= dict.fromkeys(constants, "constexpr")
    multiples = {
        (index,): [["tt.divisibility", 16]]
        for index, key in enumerate(signature)
        if key not in constants
    }
    with mock.patch.dict(os.environ, TRITON_CACHE_DIR=str(cache), TRITON_DEFAULT_FP_FUSION="1"):
        done = triton.compile(
            source_of(function, signature, constants, multiples),
            target=GPUTarget("cuda", sm, 32),
            options={"num_warps": num_warps, "num_stages": num_stages, "num_ctas": num_ctas},
        )
    facts = done.metadata
    threads, scratch = facts.num_warps * 32, facts.global_scratch_size
    return Compiled(done.asm["ptx"], facts.name, threads, facts.shared, scratch, num_ctas)


def triton_standard(sm, cache):
    """Matmul, attention and softmax in their usual forms, by name."""
    build = functools.partial(triton_kernel, sm=sm, cache=cache)
    tiles = {"BM": 128, "BN": 64, "BK": 32}
    return {
        "matmul": build("matmul", pointers=("fp16", "fp16", "fp32"), **tiles, TA=False, TB=False),
        "attention": build("attention", pointers=("fp16",) * 4, BM=128, BN=64, D=64, num_stages=2),
        "softmax": build("softmax", pointers=("fp32", "fp32"), BLOCK=1024),
    }


@functools.cache
def cuda_module(name, sm):
    """The PTX that NVRTC makes of `name`.cu in this folder, for SM number `sm`."""
    return nvrtc_ptx((HERE / f"{name}.cu").read_text(encoding="utf-8"), sm)


def nvrtc_ptx(source, sm):
    """The PTX that NVRTC makes of CUDA C++, which may include CCCL's and the runtime's headers."""
    from cuda.bindings import nvrtc  # cuda.core would want a driver

    headers = importlib.metadata.distribution("nvidia-cuda-cccl").locate_file("nvidia/cu13/include")
    options = [f"-arch=compute_{sm}", "-std=c++17", f"-I{headers}", f"-I{headers / 'cccl'}"]
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernels.cu", 0, [], [])

    def text(measure, copy):
        room = b" " * measure(program)[1]
        copy(program, room)
        return room.rstrip(b"\0").decode()

    try:
        if nvrtc.nvrtcCompileProgram(program, len(options), list(map(str.encode, options)))[0]:
            raise RuntimeError(text(nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog))
        return text(nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX)
    finally:
        nvrtc.nvrtcDestroyProgram(program)
