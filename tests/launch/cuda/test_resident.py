"""One driver process for a whole run, under stock lit and `ptxprobe test`, on the stand-in."""

import json
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import psutil
import pytest

import ptxprobe
import standin
import support
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.cuda import discovery as driver
from ptxprobe.launch.cuda import resident
from ptxprobe.process import service
from ptxprobe.tools.gpu.run import run_module
from standin import STOCK_CONFIG, suite

SPIN = "LAUNCH: spin<<<1, 1>>>()"


@pytest.fixture
def gpu(tmp_path):
    return standin.StandIn(tmp_path)


@pytest.fixture
def channel(gpu, monkeypatch):
    gpu.apply(monkeypatch)
    monkeypatch.setenv(driver.CHANNEL_VARIABLE, "")
    resident.start()
    yield Path(os.environ[driver.CHANNEL_VARIABLE])
    service.stop_services()


def launch(comments, **options):
    ptx = (standin.FOLDER / "kernels.ptx").read_bytes()
    return run_module(ptxprobe.probe(), ptx, parse_plan(comments), **options).execution


def test_the_channel_is_private_and_gone_afterwards(channel, gpu):
    assert stat.S_IMODE(channel.stat().st_mode) == 0o700
    with pytest.raises(AuthenticationError):
        Client(str(channel / "socket"), authkey=b"another key")
    resident.start()
    assert os.environ[driver.CHANNEL_VARIABLE] == str(channel)
    assert launch(standin.SAXPY).launched == 1
    service.stop_services()
    assert not channel.exists()
    assert all(map(support.is_gone, gpu.pids("context")))
    with pytest.raises(ptxprobe.BrokenTool, match="has ended"):
        service.call(str(channel), "inventory")


def test_a_channel_that_others_can_enter_is_refused(channel):
    channel.chmod(0o755)
    with pytest.raises(ptxprobe.BrokenTool, match="is not yours"):
        service.call(str(channel), "inventory")
    assert driver.shared_channel() is None


def test_a_probe_after_the_start_shares_the_driver_process(channel, gpu):
    assert [device.sm for device in driver.inventory().devices] == ["sm_90"]
    assert launch(standin.SAXPY).launched == 1
    assert len(set(gpu.pids("init"))) == 1


def test_a_driver_that_crashes_in_the_resident_is_an_error(monkeypatch, request):
    monkeypatch.setenv("STANDIN_INIT", "crash")
    request.getfixturevalue("channel")
    with pytest.raises(ptxprobe.BrokenTool, match="crashed"):
        driver.inventory()


def test_a_long_tmpdir_still_gives_a_channel(tmp_path, monkeypatch, request):
    deep = tmp_path / ("long" * 40)
    deep.mkdir()
    monkeypatch.setenv("TMPDIR", str(deep))
    request.getfixturevalue("channel")
    assert launch(standin.SAXPY).launched == 1


def test_hiding_the_devices_from_one_command_hides_them(channel, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(ptxprobe.NotFound, match="sees no GPU"):
        launch(standin.SAXPY)


def test_others_pass_a_kernel_that_spins(channel, gpu):
    with ThreadPoolExecutor() as threads:
        spinning = threads.submit(launch, SPIN, timeout=120)
        assert support.eventually(lambda: gpu.pids("launch"))
        waiting = [threads.submit(launch, standin.SAXPY, timeout=5) for _ in range(3)]
        assert [future.result().verdict for future in waiting] == ["ok"] * 3
        assert not spinning.done()
        assert len(gpu.pids("context")) == 2
        os.kill(gpu.pids("launch")[0], signal.SIGKILL)
        assert isinstance(spinning.exception(), ptxprobe.BrokenTool)


def test_stock_lit_shares_one_context_among_its_commands(tmp_path, gpu):
    folder = suite(tmp_path, **dict.fromkeys("abcd", standin.SAXPY))
    support.write(folder / "lit.cfg.py", support.BUNDLED_CONFIG)
    result = support.lit("-v", "-j2", "-Dfast-path=0", folder, env=gpu.env)
    assert result.returncode == 0, result.stdout + result.stderr
    assert (len(gpu.pids("launch")), len(gpu.pids("context"))) == (4, 1)
    assert all(map(support.is_gone, gpu.pids("init")))


def test_a_users_own_suite_launches_under_stock_lit_and_is_counted_under_test(tmp_path, gpu):
    folder = suite(tmp_path, right=standin.SAXPY, wrong=standin.SAXPY.replace("7 9", "7 8"))
    support.write(folder / "lit.cfg.py", STOCK_CONFIG)
    said = support.lit(folder, env=gpu.env).stdout
    assert "PASS: stock :: right" in said and "FAIL: stock :: wrong" in said
    assert len(gpu.pids("context")) == 2
    _, found = support.results(folder, env=gpu.env)
    assert [each["launched"] for each in found.values()] == [1, 0]
    assert len(gpu.pids("context")) == 2 + 1


def test_only_the_guilty_tests_fail(tmp_path, gpu):
    innocent = dict.fromkeys(("a", "c", "e", "g", "h"), standin.SAXPY)
    wrong = standin.SAXPY.replace("7 9", "7 8")
    folder = suite(tmp_path, b="LAUNCH: trap<<<1, 1>>>()", f=wrong, **innocent)
    standin.module(folder / "d.ptx", standin.GUARDED.replace("%s <", "--timeout=1 %s <") + SPIN)
    result = support.cli("test", folder, "-j3", "--format", "json", env=gpu.env)
    rows = {Path(row["test"]).stem: row for row in json.loads(result.stdout)["results"]}
    failed = {name: row["status"] for name, row in rows.items() if row["status"] != "PASS"}
    assert (result.returncode, failed) == (1, {"b": "FAIL", "d": "TIMEOUT", "f": "FAIL"})
    assert [rows[name]["launched"] for name in innocent] == [1] * 5
    assert all(map(support.is_gone, gpu.pids("init")))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, 9])
@pytest.mark.parametrize("command", ["run", "test"])
def test_nothing_outlives_its_owner(tmp_path, tmp_path_factory, gpu, monkeypatch, command, number):
    folder = suite(tmp_path, a=SPIN, b=SPIN)
    scratch = tmp_path_factory.mktemp("t")
    gpu.apply(monkeypatch)
    arguments = [folder / "a.ptx"] if command == "run" else [folder, "-j2"]
    with subprocess.Popen(
        [sys.executable, "-m", "ptxprobe", command, *arguments],
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as owner:
        assert support.eventually(lambda: gpu.pids("launch"))
        family = [each.pid for each in psutil.Process(owner.pid).children(recursive=True)]
        owner.send_signal(number)
    assert gpu.pids("launch")[0] in family
    assert support.eventually(lambda: all(map(support.is_gone, family + gpu.pids("init"))), 8)
    assert not list(scratch.glob("*/key"))
