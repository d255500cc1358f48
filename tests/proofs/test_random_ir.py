"""The same random IR on this machine's CPU, and through NVPTX and the interpreter.

A difference is a fault of the interpreter or a miscompile. `PTXPROBE_TEST_SEEDS=100:200` tries
other programs.
"""

import os

import numpy as np
import pytest

from real_kernels import on_host, random_ir
from real_kernels.launching import launch, nvptx

THREADS, STEPS = 64, 60
SEEDS = range(*map(int, os.environ.get("PTXPROBE_TEST_SEEDS", "0:48").split(":")))
# Half, bfloat and packed arithmetic are expanded for the older ones, and native on the newer.
TARGETS = ("sm_75", "sm_80", "sm_90", "sm_100")

KERNEL = """
define ptx_kernel void @rows(ptr %in, ptr %out, i32 %in.size, i32 %out.size) {
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.offset = mul i32 %row, %in.size
  %out.offset = mul i32 %row, %out.size
  %in.row = getelementptr i8, ptr %in, i32 %in.offset
  %out.row = getelementptr i8, ptr %out, i32 %out.offset
  call void @body(ptr %in.row, ptr %out.row)
  ret void
}
"""


@pytest.mark.parametrize("seed", SEEDS)
def test_interpreter_agrees_with_the_host(seed):
    program = random_ir.Program(seed, STEPS)
    inputs, size = program.data(THREADS), STEPS * random_ir.SLOT
    expected = on_host.run(program.text, inputs, size)
    actual = np.zeros_like(expected)
    ptx = nvptx(program.text + KERNEL, TARGETS[seed % len(TARGETS)])
    launch(ptx, "rows", 1, THREADS, inputs, actual, inputs.shape[1], size)
    actual, expected = (x.reshape(THREADS, STEPS, -1) for x in (actual, expected))
    for slot, name in enumerate(program.results):
        np.testing.assert_array_equal(actual[:, slot], expected[:, slot], err_msg=name)
