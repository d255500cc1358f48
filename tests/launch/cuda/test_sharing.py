"""Manners on a GPU that others use too: exclusive mode, MPS, and no context without a launch."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import standin
import support
from ptxprobe.errors import BrokenTool
from ptxprobe.launch.cuda import turns
from ptxprobe.launch.devices import Device, DeviceTaken
from ptxprobe.values.target import Target
from standin import SAXPY, STOCK_CONFIG, StandIn, suite

EXCLUSIVE, PROHIBITED = "3", "2"
TRAP = "LAUNCH: trap<<<1, 1>>>()\nEXPECT-ERROR: CUDA_ERROR_LAUNCH_FAILED"
DEVICE = Device(0, "GPU", Target("sm_90"), is_exclusive=True)

pytestmark = pytest.mark.usefixtures("fresh_home")


@pytest.fixture
def saxpy(tmp_path):
    return standin.module(tmp_path / "saxpy.ptx", SAXPY)


def ordinal_used(path, env):
    result = support.cli("run", path, "--format=json", env=env)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["device"]["ordinal"]


def test_stock_lit_takes_turns_on_an_exclusive_device(tmp_path):
    gpu = StandIn(tmp_path, modes=EXCLUSIVE)
    folder = suite(tmp_path, **dict.fromkeys("abcd", SAXPY))
    support.write(folder / "lit.cfg.py", STOCK_CONFIG)
    with ThreadPoolExecutor() as threads:
        with gpu.taken(0):  # Until all four are waiting.
            run = threads.submit(support.lit, "-v", "-j4", folder, env=gpu.env)
            assert support.eventually(lambda: len(set(gpu.pids("refusal"))) == 4, 60)
        assert run.result().returncode == 0, run.result().stdout
    assert len(gpu.pids("launch")) == 4


def test_pytests_workers_leave_an_exclusive_device_after_each_launch(tmp_path, saxpy):
    gpu = StandIn(tmp_path, modes=EXCLUSIVE)
    test = f"""
        import pathlib, pytest
        @pytest.mark.parametrize("number", range(6))
        def test_launch(ptxas, number):
            ptxas.run(pathlib.Path({str(saxpy)!r}))
    """
    support.write(tmp_path / "test_mine.py", test)
    result = support.run(sys.executable, "-m", "pytest", "-n2", cwd=tmp_path, env=gpu.env)
    assert "6 passed" in result.stdout, result.stdout
    assert len(gpu.pids("release")) == 6
    assert len(set(gpu.pids("context"))) == 2


def test_a_run_leaves_an_exclusive_device_while_it_has_nothing_to_launch(tmp_path):
    gpu = StandIn(tmp_path, modes=EXCLUSIVE)
    wait = f"RUN: sh -c 'until grep -q release {gpu.env['STANDIN_LOG']}; do sleep 0.1; done'\n"
    folder = suite(tmp_path, a=wait + standin.GUARDED + SAXPY)
    status, results = support.results(folder, "--timeout=60", env=gpu.env)
    assert (status, results["a.ptx"]["launched"], len(gpu.pids("context"))) == (0, 2, 2)


def test_a_free_device_is_used_and_gets_its_own_machine_code(tmp_path, saxpy):
    gpu = StandIn(tmp_path, devices="86,90", modes="3,3")
    with gpu.taken(0):
        assert ordinal_used(saxpy, gpu.env) == 1
    assert (gpu.details("context"), gpu.details("launch")) == ([90], [90])


def test_a_device_that_stays_taken_is_an_error_that_says_so(tmp_path, saxpy):
    gpu = StandIn(tmp_path, modes=EXCLUSIVE)
    with gpu.taken(0):
        result = support.cli("run", saxpy, env=gpu.env | {"PTXPROBE_GPU_WAIT": 0.2})
    assert result.returncode == 2
    assert "have held device 0: Stand-in 90 (sm_90) in exclusive mode" in result.stderr


def test_a_long_job_on_the_device_costs_a_run_one_wait(monkeypatch):
    monkeypatch.setenv("PTXPROBE_GPU_WAIT", "0.3")
    attempts = []

    def refuse(device):
        attempts[-1] += 1
        raise DeviceTaken

    for _ in range(3):
        attempts.append(0)
        with pytest.raises(BrokenTool, match="PTXPROBE_GPU_WAIT"):
            turns.on_first_free([DEVICE], refuse)
    assert attempts[0] > 1 and attempts[1:] == [1, 1]


def test_time_behind_our_own_launches_does_not_count_as_waiting(monkeypatch):
    monkeypatch.setenv("PTXPROBE_GPU_WAIT", "1")
    free_at = time.monotonic() + 1.5

    def lose_to_another_test(device):
        if time.monotonic() > free_at:
            return "ran"
        turns.on_first_free([DEVICE], str)
        raise DeviceTaken

    assert turns.on_first_free([DEVICE], lose_to_another_test) == "ran"


def test_a_prohibited_device_is_no_gpu(tmp_path, saxpy):
    gpu = StandIn(tmp_path, devices="90,86", modes=PROHIBITED)
    assert ordinal_used(saxpy, gpu.env) == 1
    assert support.cli("require", "gpu-sm_86 && !gpu-sm_90", env=gpu.env).returncode == 0


def test_a_run_with_no_launch_makes_no_context(tmp_path):
    gpu = StandIn(tmp_path)
    test = support.ptx_test(tmp_path / "suite" / "a.ptx", "REQUIRES: gpu", "RUN: %ptxas-auto < %s")
    status, results = support.results(test.parent, env=gpu.env)
    assert (status, results["a.ptx"]["status"]) == (0, "PASS")
    assert gpu.pids("init") and not gpu.pids("context")


def test_under_mps_a_deliberate_fault_is_skipped_and_other_launches_run(tmp_path):
    gpu = StandIn(tmp_path, mps=1, modes=EXCLUSIVE)
    folder = suite(tmp_path, saxpy=SAXPY, trap=TRAP, spin="UNSUPPORTED: gpu-mps\n" + TRAP)
    status, results = support.results(folder, env=gpu.env)
    assert (status, len(gpu.pids("launch"))) == (0, 1)
    assert [results["trap.ptx"][count] for count in ("launched", "skipped")] == [0, 1]
    assert results["spin.ptx"]["status"] == "UNSUPPORTED"
    status, results = support.results(folder, env=gpu.env | {"PTXPROBE_MPS": "alone"})
    assert (status, [each["launched"] for each in results.values()]) == (0, [1, 1, 1])


def test_under_mps_stock_lit_passes_a_trap_without_launching_it(tmp_path):
    gpu = StandIn(tmp_path, mps=1)
    support.write(suite(tmp_path, trap=TRAP) / "lit.cfg.py", STOCK_CONFIG)
    result = support.lit("-v", tmp_path / "suite", env=gpu.env)
    assert (result.returncode, gpu.pids("context")) == (0, []), result.stdout


def test_a_deliberate_fault_goes_to_a_device_without_mps(tmp_path):
    trap = standin.module(tmp_path / "trap.ptx", TRAP)
    assert ordinal_used(trap, StandIn(tmp_path, devices="90,90", mps="1,0").env) == 1


def test_a_driver_too_old_to_say_is_taken_to_use_the_mps_that_is_running(tmp_path):
    trap = standin.module(tmp_path / "trap.ptx", TRAP)
    env = StandIn(tmp_path, version=12020).env | {"PTXPROBE_PTXAS": support.toolkit("12.4")}
    env |= {"CUDA_MPS_PIPE_DIRECTORY": tmp_path}
    assert ordinal_used(trap, env) == 0
    (tmp_path / "control").touch()
    result = support.cli("run", trap, env=env)
    assert result.returncode == 2 and "trap is meant to fault" in result.stderr
