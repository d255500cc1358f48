"""What the interpreter refuses: launches that a driver would, too much work, and the unknown."""

import random
import re

import pytest

from interpreting import launch
from ptxprobe.errors import BadInput
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.interpreter import run
from ptxprobe.tools.cpu.run import interpret_module
from support import ROOT

VALUE, CLUSTER = "CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_INVALID_CLUSTER_SIZE"
LONG_LOOP = "mov.u64 d0, 0; L: add.u64 d0, d0, 1; setp.ne.u64 p1, d0, 0; @p1 bra L;"


@pytest.mark.parametrize(
    ("bounds", "shape", "error"),
    [
        ("", "1, 1025", VALUE),
        ("", "1, (1, 1, 65)", VALUE),
        ("", "0, 1", VALUE),
        ("", "(1, 65536), 1", VALUE),
        ("", "1, 1, 300000", VALUE),
        ("", "9, 1, cluster=9", CLUSTER),
        ("", "3, 1, cluster=2", CLUSTER),
        (".maxntid 128", "1, 129", VALUE),
        (".maxntid 128", "1, (16, 8)", None),
        (".reqntid 8, 4", "1, 32", VALUE),
        (".reqntid 8, 4", "1, 1", None),
        (".maxclusterrank 2", "4, 1, cluster=4", CLUSTER),
        (".reqnctapercluster 2", "3, 1", CLUSTER),
        (".reqnctapercluster 2", "4, 1", None),
    ],
)
def test_launch_bounds_give_the_drivers_errors(bounds, shape, error):
    found = launch("", shape, bounds=bounds)
    assert found.verdict == ("fault" if error else "ok")
    assert not error or f"k failed with {error}: " in found.message


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("frobnicate.b32 r2, t;", "frobnicate.b32 is not modelled"),
        ("add.novel.s32 r2, t, t;", "add.novel.s32 is not modelled"),
        ("add.s32 r2, t, t, t;", "add.s32 is not modelled"),
        ("mov.u32 r2, %smid;", "%smid is not modelled"),
        ("call elsewhere;", "elsewhere is not defined in the module"),
    ],
)
def test_what_is_not_known_is_named_and_never_guessed(body, named):
    found = launch(body, top=".extern .func elsewhere();")
    assert (
        found.verdict == "unsupported" and named in found.message and "PTX line 8" in found.message
    )
    assert launch(f"ret; {body}", top=".extern .func elsewhere();").verdict == "ok"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("mov.u32 r9, 1;", "r9 is not declared"),
        ("bra NOWHERE;", "label"),
        ("mov.u32 r2, (;", "line 8"),
    ],
)
def test_a_mistake_in_the_ptx_is_invalid(body, cause):
    found = launch(body)
    assert found.verdict == "invalid" and cause in found.message


def test_too_many_threads_are_refused_before_any_runs():
    found = launch("trap;", "1000000, 1024")
    assert found.verdict == "unsupported" and "1,024,000,000 threads pass" in found.message


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(run, "WORK_LIMIT", 10_000_000)
    found = launch(LONG_LOOP)
    assert found.verdict == "unsupported" and "units of work" in found.message


def test_the_callers_time_is_kept():
    assert launch(LONG_LOOP, timeout=0.05).verdict == "timeout"


def test_stacks_that_pass_the_memory_limit_are_refused():
    found = launch("alloca.u64 d0, 400000;", "32, 1024")
    assert found.verdict == "unsupported" and "256 MB" in found.message


def test_a_damaged_kernel_gets_a_verdict():
    """Words of the bundled kernels are swapped, which keeps most of them parseable."""
    chance, verdicts = random.Random(14), set()
    paths = sorted((ROOT / "test-suites/ptx/families").glob("*.ptx"))
    texts = [
        path.read_text("utf-8").replace("%{isa}", "9.0").replace("%{sm}", "sm_90a")
        for path in paths
    ]
    for text in [each for each in texts if "LAUNCH:" in each and "32768" not in each] * 4:
        comments, mark, code = text.partition("\n{")
        words = re.split(r"([%\w:]+)", code)
        at = chance.randrange(1, len(words), 2)
        alike = [
            words[n] for n in range(1, len(words), 2) if words[n - 1][-1:] == words[at - 1][-1:]
        ]
        words[at] = chance.choice(alike)
        try:
            found = interpret_module(
                (comments + mark + "".join(words)).encode(), parse_plan(text), 0.3
            )
        except BadInput:
            continue
        verdicts.add(found.verdict)
    assert {"ok", "mismatch", "hazard", "unsupported", "invalid"} <= verdicts
