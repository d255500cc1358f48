"""With one kind of wait taken out of a real kernel, the interpreter must report a hazard.

Its results would still be right here, since asynchronous work is done at once.
"""

import re

import numpy as np
import pytest

from ptxprobe.launch.comments import read_plan
from ptxprobe.launch.interpreter.run import interpret
from real_kernels.launching import attempt, nvptx, triton_arguments
from support import ROOT

TOO_EARLY = "before (the wait|waiting) for the asynchronous"
FAKE_WAIT = r"mov.pred \1, 1;"


@pytest.mark.parametrize(
    ("name", "sm", "dropped", "put", "message"),
    [
        ("matmul", 80, r"cp\.async\.wait_group[^;]*;", "", TOO_EARLY),
        ("matmul", 80, r"bar\.sync[^;]*;", "", "in a race with"),
        ("matmul", 90, r"wgmma\.wait_group[^;]*;", "", TOO_EARLY),
        ("matmul", 90, r"wgmma\.commit_group[^;]*;", "", TOO_EARLY),
        ("matmul", 100, r"mbarrier\.try_wait\S* (\w+)[^;]*;", FAKE_WAIT, TOO_EARLY),
        ("matmul", 100, r"tcgen05\.wait::st[^;]*;", "", TOO_EARLY),
        ("matmul", 100, r"(@%p\d+ )?tcgen05\.commit[^;]*;", "", "waits for ever"),
        ("matmul", 100, r"(@%p\d+ )?tcgen05\.dealloc[^;]*;", "", "never freed"),
        ("matmul_by_descriptors", 90, r"mbarrier\.try_wait\S* (\w+)[^;]*;", FAKE_WAIT, TOO_EARLY),
    ],
)
def test_missing_wait(triton, rng, name, sm, dropped, put, message):
    options = {"TA": False, "TB": False} if name == "matmul" else {"SPLIT": False}
    kernel = triton.compile(name, sm, ("fp16", "fp16", "fp32"), BM=128, BN=64, BK=32, **options)
    ptx, count = re.subn(dropped, put, kernel.ptx)
    assert count
    a, b = (rng.standard_normal(shape).astype(np.float16) for shape in ((128, 160), (160, 64)))
    given = triton_arguments(kernel, (1, 1), a, b, np.zeros((128, 64), np.float32), 128, 64, 160)
    execution = attempt(ptx, *given, shared=kernel.shared)
    assert execution.verdict == "hazard"
    assert re.search(message, execution.message), execution.message


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("va-arg-from-local", "reads local memory through a generic address"),
        ("vector-load-past-barrier", "of tile (128 bytes), in a race with"),
    ],
)
def test_known_miscompile_fails_for_the_reason_that_it_gives(name, message):
    path = ROOT / "test-suites" / "nvptx" / "known-bugs" / f"{name}.ll"
    execution = interpret(nvptx(path.read_text("utf-8"), "sm_75").encode(), read_plan(path))
    assert execution.verdict == "hazard"
    assert message in execution.message
