"""`%cpu-run`, `run --cpu`, the cache of their results, and whose fault a mismatch is."""

import json

import numpy as np
import pytest

from interpreting import module
from ptxprobe.errors import BadInput
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.interpreter import run as interpreter
from ptxprobe.tools.call import Call
from ptxprobe.tools.cpu.blame import whose_fault
from support import call_tool, cli, newest, results, write

COMMENTS = "// BUFFER: out u32[4]\n// LAUNCH: k<<<1, 4>>>(out)\n// EXPECT: out = iota\n"
RIGHT, WRONG = "st.b32 [mine], t;", "st.b32 [mine], 1;"
HAZARDOUS, UNKNOWN = "st.b32 [mine+4], t;", "mov.u32 r2, %smid;"


def cpu_run(path, *flags):
    return call_tool("%cpu-run", Call((str(path), *flags), path.read_bytes()))


@pytest.mark.parametrize(
    ("body", "verdict", "status"),
    [
        (RIGHT, "ok", 0),
        (WRONG, "mismatch", 1),
        (HAZARDOUS, "hazard", 1),
        (UNKNOWN, "unsupported", 2),
    ],
)
def test_run_cpu_needs_no_ptxas(tmp_path, body, verdict, status):
    path = write(tmp_path / "k.ptx", COMMENTS + module(body))
    done = cli("run", path, "--cpu", "--format", "json", "--ptxas", tmp_path / "absent")
    document = json.loads(done.stdout)
    assert (done.returncode, document["verdict"]) == (status, verdict)
    assert (document["launched"], document["interpreted"]) == (0, int(verdict == "ok"))


def test_plain_run_with_no_gpu_mentions_cpu(tmp_path):
    path = write(tmp_path / "k.ptx", COMMENTS + module(RIGHT))
    done = cli("run", path, "--ptxas", newest(), env={"PTXPROBE_GPU": "none"})
    assert done.returncode == 2 and "--cpu" in done.stderr


def test_launches_after_one_that_is_not_modelled_are_skipped(tmp_path):
    launches = "// LAUNCH: k<<<1, 5>>>(out)\n// EXPECT: out = iota\n" * 2
    body = f"setp.eq.u32 p1, t, 4; @p1 {UNKNOWN} {RIGHT}"
    outcome = cpu_run(
        write(tmp_path / "k.ptx", COMMENTS + launches + module(body)), "-O3", "--timeout=1"
    )
    assert [check.kind for check in outcome.checks] == ["interpreted", "skipped", "skipped"]
    assert outcome.checks[1].note == "the operand %smid is not modelled"
    assert (outcome.status, outcome.fault.kind) == (2, "unsupported")


def test_a_test_can_ask_for_the_interpreter(tmp_path):
    for name, body in {"right": RIGHT, "wrong": WRONG}.items():
        write(tmp_path / f"{name}.ptx", f"// RUN: %cpu-run %s < %s\n{COMMENTS}{module(body)}")
    status, found = results(tmp_path, "--ptxas", newest())
    assert status == 1
    assert {name: each["interpreted"] for name, each in found.items()} == {
        "right.ptx": 1,
        "wrong.ptx": 0,
    }


@pytest.fixture
def interpretations(monkeypatch, fresh_home):
    calls, real = [], interpreter.interpret
    monkeypatch.setattr(
        interpreter, "interpret", lambda *given: calls.append(given) or real(*given)
    )
    return calls


def test_the_same_ptx_and_comments_are_interpreted_once(tmp_path, interpretations):
    paths = [write(tmp_path / name, COMMENTS + module(WRONG)) for name in ("a/k.ptx", "b/k.ptx")]
    for path in paths:
        assert cpu_run(path).text.startswith(f"{path}:3: after k, 3 of 4 values")
    assert len(interpretations) == 1
    assert cpu_run(write(paths[0], COMMENTS.replace("iota", "fill 1") + module(WRONG))).ok
    assert cpu_run(write(paths[0], COMMENTS + module(RIGHT))).ok


def test_targets_share_a_result_only_where_warps_run_alike(tmp_path, interpretations):
    neighbours = """mov.u32 r2, s; mad.lo.u32 r3, t, 4, r2; st.shared.b32 [r3], t;
        ld.shared.b32 r4, [s];"""
    text = COMMENTS + module(neighbours + RIGHT, top=".shared .b32 s[4]; // For sm_100a.")
    paths = (
        write(tmp_path / sm, text.replace("sm_100a", sm)) for sm in ("sm_60", "sm_70", "sm_90a")
    )
    assert [cpu_run(path).ok for path in paths] == [True, False, False]
    assert len(interpretations) == 2


def test_a_changed_data_file_is_seen(tmp_path, interpretations):
    path = write(tmp_path / "k.ptx", COMMENTS.replace("iota", "@want.npy") + module(RIGHT))
    for first, holds in ((0, True), (9, False)):
        (tmp_path / "want.npy").unlink(missing_ok=True)
        np.save(tmp_path / "want.npy", np.array([first, 1, 2, 3], np.uint32))
        assert cpu_run(path).ok == holds


@pytest.mark.parametrize(
    ("body", "is_ptx_right", "message"),
    [
        (RIGHT, True, "so ptxas or the driver is at fault"),
        (WRONG, False, "so the compiler or the test is at fault"),
        (HAZARDOUS, False, "out of bounds"),
        (UNKNOWN, None, "cannot tell"),
    ],
)
def test_whose_fault_a_mismatch_is(body, is_ptx_right, message):
    later = "// LAUNCH: k<<<1, 4>>>(out)\n// EXPECT: out = fill 9\n"  # The GPU never got here.
    blame = whose_fault(module(body).encode(), parse_plan(COMMENTS + later), 0, 60)
    assert blame.is_ptx_right is is_ptx_right and message in blame.message


@pytest.mark.parametrize("separator", [" | ", "|", ", ", " or ", " "])
def test_expect_error_takes_alternatives(separator):
    errors = ("CUDA_ERROR_LAUNCH_FAILED", "CUDA_ERROR_ILLEGAL_INSTRUCTION")
    text = f"// LAUNCH: k<<<1, 1>>>()\n// EXPECT-ERROR: {separator.join(errors)}"
    assert parse_plan(text).launches[0].errors == errors
    with pytest.raises(BadInput, match="did you mean CUDA_ERROR_ILLEGAL_INSTRUCTION"):
        parse_plan(text[:-1])
