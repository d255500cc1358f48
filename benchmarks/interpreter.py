"""`run --cpu` beside Numba's CUDA simulator, and beside its own budgets. Hazard checks are on."""

import contextlib
import io
import os
import sys
import time
from functools import partial
from unittest import mock

import memory
import timing
from ptxprobe import cache, cli
from ptxprobe.launch.interpreter import run as interpreter

BLOCK = 256
LAUNCHES_BUDGET = 10

_PTX = """// BUFFER: x f32[{threads}] = fill 3
// BUFFER: y f32[{threads}] = fill 1
// LAUNCH: k<<<{blocks}, 256>>>(f32 2, x, y)
// EXPECT: y = fill {result}
.version 7.0
.target sm_80
.address_size 64
.visible .entry k(.param .f32 a, .param .u64 x, .param .u64 y)
{{
    .shared .align 4 .f32 s[256];
    .reg .pred p; .reg .u32 t, b, i, n, mine, other; .reg .f32 f, g, h; .reg .u64 px, py;
    mov.u32 t, %tid.x; mov.u32 b, %ctaid.x; mov.u32 n, %ntid.x; mad.lo.u32 i, b, n, t;
    ld.param.u64 px, [x]; mad.wide.u32 px, i, 4, px; ld.global.f32 g, [px];
    ld.param.u64 py, [y]; mad.wide.u32 py, i, 4, py;
    {body}
    st.global.f32 [py], h;
}}
"""
_NUMBA = """import os
os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
import numpy as np
from numba import cuda

@cuda.jit
def k(a, x, y):
    t, i = cuda.threadIdx.x, cuda.grid(1)
    {body}

x, y = np.full({threads}, 3, np.float32), np.ones({threads}, np.float32)
k[{blocks}, 256](np.float32(2), x, y)
assert (y == {result}).all()
"""
# Each kernel's result, its PTX, and its Python.
KERNELS = {
    "saxpy": (
        7,
        "ld.param.f32 f, [a]; ld.global.f32 h, [py]; fma.rn.f32 h, f, g, h;",
        "y[i] = a * x[i] + y[i]",
    ),
    "a sum in shared memory": (
        3 * BLOCK,
        """mov.u32 mine, s; mad.lo.u32 mine, t, 4, mine; st.shared.f32 [mine], g;
    HALVE: bar.sync 0; shr.u32 n, n, 1; setp.lt.u32 p, t, n; @!p bra NEXT;
    mad.lo.u32 other, n, 4, mine; ld.shared.f32 f, [other]; add.f32 g, g, f;
    st.shared.f32 [mine], g;
    NEXT: setp.ne.u32 p, n, 0; @p bra HALVE; ld.shared.f32 h, [s];""",
        """s = cuda.shared.array(256, np.float32)
    s[t] = x[i]
    for n in (128, 64, 32, 16, 8, 4, 2, 1, 0):
        cuda.syncthreads()
        if t < n:
            s[t] += s[t + n]
    y[i] = s[0]""",
    ),
}


def measure():
    few, many = (512, 2048) if timing.QUICK else (1 << 20, 1 << 22)
    with timing.scratch() as folder:
        for name, threads in zip(
            KERNELS, (512, 256) if timing.QUICK else (65_536, 4096), strict=True
        ):
            ours = partial(_command, folder, name)
            simulated = timing.seconds(sys.executable, "-c", _source(_NUMBA, name, threads))
            label = f"`run --cpu`, {name}"
            yield f"{label}, {threads:,} threads, beside Numba", simulated, _cold(ours(threads))
            start_up = _cold(ours(BLOCK))
            if not timing.QUICK:  # Tiny launches take no time beside the start.
                short, long = (_cold(ours(size), 2) - start_up for size in (few, many))
                yield f"{label}, {many:,} threads, beside 4 x {few:,}", 4 * short, long
            cache.clear()
            yield memory.row(f"{label}, {many:,} threads", *ours(many))
        yield _bundled_launches(folder / "log")


def _source(template, name, threads):
    result, ptx, python = KERNELS[name]
    body = ptx if template is _PTX else python
    return template.format(threads=threads, blocks=threads // BLOCK, result=result, body=body)


def _command(folder, name, threads):
    path = folder / f"{threads}.ptx"
    path.write_text(_source(_PTX, name, threads))
    return (*timing.PTXPROBE, "run", path, "--cpu", "--format=json")


def _cold(command, times=5):
    return timing.best(partial(timing.cold_seconds, *command), times)


def _bundled_launches(log):
    """The CPU time inside the interpreter, parsing included, during a run of the suites."""
    real = interpreter.interpret

    def timed(*arguments):
        start = time.process_time()
        execution = real(*arguments)
        with open(log, "a") as file:  # The suites run in forks of this process.
            print(execution.launched, time.process_time() - start, file=file)
        return execution

    cache.clear()
    tools = (f"--{name}={timing.llvm(name)}" for name in ("llc", "clang"))
    arguments = ["test", *["ptx/launch"] * timing.QUICK, f"--ptxas={timing.RELEASES[-1]}", *tools]
    with (
        mock.patch.object(interpreter, "interpret", timed),
        mock.patch.dict(os.environ),
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())),
    ):
        if status := cli.main([*arguments, "--gpu=none"]):
            sys.exit(f"the suites exited {status}")
    counts, seconds = zip(*map(str.split, log.read_text().splitlines()), strict=True)
    label = f"the {sum(map(int, counts))} distinct bundled launches on the interpreter: CPU"
    return label, LAUNCHES_BUDGET, sum(map(float, seconds))
