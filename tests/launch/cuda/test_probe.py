"""The `gpu` features, and `ptxprobe run` as a user meets it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import ptxprobe
import standin
import support
from launch_scenarios import ANY_TRAP
from ptxprobe.launch import devices
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.tools.gpu import probe as gpu
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version

without_a_driver = pytest.mark.skipif(gpu.has_driver(), reason="this machine has a CUDA driver")


def machine(*sms, driver="13.0"):
    found = (Device(at, "GPU", Target(f"sm_{sm}")) for at, sm in enumerate(sms))
    return Inventory(tuple(found), Version(driver))


def toolkit(release):
    return ptxprobe.probe(support.toolkit(release))


def python(code, **options):
    result = support.run(sys.executable, "-c", code, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("release", "sms", "true", "false"),
    [
        ("13", [90], "sm_10 sm_52 sm_70 sm_89 sm_90 sm_90a", "sm_100 sm_100f"),
        ("11.8", [90], "sm_35 sm_90", "sm_90a"),
        ("11.7", [89], "sm_80 sm_86", "sm_87 sm_89"),
        ("13", [86], "sm_75 sm_86", "sm_87 sm_89 sm_90"),
        ("13", [103], "sm_90 sm_100 sm_100f sm_103a", "sm_90a sm_100a sm_110"),
        ("12.8", [103], "sm_100", "sm_100a sm_103"),
        ("13", [120], "sm_100 sm_120a sm_120f", "sm_100f sm_121"),
        ("13", [110], "sm_101 sm_101a sm_110a sm_110f", "sm_100f sm_120"),
        ("12.9", [101], "sm_101a", "sm_110 sm_103"),
        ("13", [80, 90], "sm_80 sm_90a", "sm_100"),
        ("11.7", [80, 90], "sm_80", "sm_86 sm_90"),
    ],
)
def test_features_follow_device_and_toolkit(release, sms, true, false):
    features = devices.describe(machine(*sms), toolkit(release)).features
    assert {"gpu", *(f"gpu-{sm}" for sm in true.split())} <= features
    assert not {f"gpu-{sm}" for sm in false.split()} & features
    assert features <= devices.possible_features(toolkit(release))


@pytest.mark.parametrize(
    ("release", "found", "advice"),
    [
        ("11.7", machine(90), "cannot build for sm_90; run `ptxprobe install --upgrade 13 &&"),
        ("12.9", machine(110), "cannot build for sm_110"),
        ("13", machine(70), "cannot build for sm_70; run `ptxprobe install --upgrade 12 &&"),
        ("13", machine(90, driver="12.8"), "driver is for CUDA 12.8"),
    ],
)
def test_a_device_that_the_toolkit_cannot_serve_is_reported_without_features(
    release, found, advice
):
    report = devices.describe(found, toolkit(release))
    assert not report.features
    assert advice in report.advice
    assert report.facts == (str(found.devices[0]), f"driver: CUDA {found.driver}")


@pytest.mark.parametrize(("release", "sm"), [("11.7", 89), ("12.9", 103), ("13", 110)])
def test_each_feature_is_a_target_that_assembles_for_its_placement(release, sm):
    ptxas, found = toolkit(release), machine(sm)
    for feature in devices.describe(found, ptxas).features - {"gpu"}:
        target = Target(feature.removeprefix("gpu-"))
        [arch] = devices.placements(found, ptxas, target).values()
        module = support.kernel(ptxas.isas[-1], target)
        result = support.run(ptxas.path, f"-arch={arch}", "-o", "/dev/null", "-", stdin=module)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("target", "ordinal", "arch"),
    [
        ("sm_52", 0, "sm_86"),
        ("sm_90", 1, "sm_90"),
        ("sm_90a", 1, "sm_90a"),
        ("sm_100f", 2, "sm_103f"),
    ],
)
def test_a_module_is_built_for_the_first_device_that_can_run_it(target, ordinal, arch):
    placements = devices.placements(machine(86, 90, 103), toolkit("13"), Target(target))
    device, chosen = next(iter(placements.items()))
    assert (device.ordinal, chosen) == (ordinal, arch)


@without_a_driver
def test_with_no_driver_the_probe_loads_nothing_heavy():
    code = """if True:
        import importlib, sys, ptxprobe.errors, ptxprobe.tools.gpu, ptxprobe.values.report
        import ptxprobe.storage
        before = set(sys.modules)
        from ptxprobe.tools.gpu import probe as gpu
        print(gpu.probe(None, None).advice, *sorted(set(sys.modules) - before))
    """
    names = ("launch", "launch.cuda", "launch.cuda.driver_setup", "tools.gpu.probe")
    loaded = (f"ptxprobe.{name}" for name in names)
    assert python(code) == f"{gpu.NO_DRIVER} {' '.join(loaded)}\n"


def test_the_driver_is_asked_once_and_in_another_process(tmp_path):
    driver = standin.StandIn(tmp_path, devices="86,90")
    code = """if True:
        import os, sys, ptxprobe
        from ptxprobe.tools.gpu import probe as gpu
        reports = [gpu.probe(ptxas, None) for ptxas in (None, ptxprobe.probe())]
        assert not reports[0].features and "gpu-sm_90a" in reports[1].features
        assert not gpu.probe(ptxprobe.probe(), "none").features
        assert "cuda.bindings" not in sys.modules
        print(*reports[1].facts, sep="; ")
    """
    facts = "device 0: Stand-in 86 (sm_86); device 1: Stand-in 90 (sm_90); driver: CUDA 13.0\n"
    assert python(code, env=driver.env) == facts
    [pid] = driver.pids("init")
    assert support.is_gone(pid)


def test_a_choice_other_than_none_is_an_error():
    with pytest.raises(ptxprobe.BadInput, match="CUDA_VISIBLE_DEVICES"):
        gpu.probe(None, "1")


@pytest.fixture
def saxpy(tmp_path):
    return standin.module(tmp_path / "saxpy.ptx", standin.SAXPY)


@pytest.mark.parametrize(
    ("settings", "env", "cause"),
    [
        ({}, {"CUDA_VISIBLE_DEVICES": ""}, "sees no GPU with CUDA_VISIBLE_DEVICES=''"),
        ({}, {"PTXPROBE_GPU": "none"}, "switched off"),
        ({"init": 803}, {}, "cannot start (CUDA_ERROR_SYSTEM_DRIVER_MISMATCH)"),
        ({"init": "crash"}, {}, "crashed (SIGABRT) while listing devices"),
        ({"init": "hang"}, {"PTXPROBE_TIMEOUT": 2}, "timed out while listing devices"),
        ({"devices": 70}, {}, "cannot build for sm_70"),
        ({"modes": 2}, {}, "compute mode Prohibited"),
    ],
)
def test_run_says_why_it_has_no_answer(tmp_path, saxpy, settings, env, cause):
    result = support.cli("run", saxpy, env=standin.StandIn(tmp_path, **settings).env | env)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2


@pytest.mark.parametrize(
    "source",
    ["int cuGetProcAddress_v2(void) { return 34; }", "int cuInit(void) { return 0; }"],
    ids=["a stub", "CUDA 11"],
)
def test_a_library_that_offers_no_functions_is_no_gpu_and_no_error(tmp_path, source):
    """Build containers often link the toolkit's stub under the driver's name."""
    env = standin.StandIn(tmp_path).env | {"LD_LIBRARY_PATH": tmp_path}
    support.run("gcc", "-shared", "-xc", "-", "-o", tmp_path / "libcuda.so.1", stdin=source)
    result = support.cli("require", "gpu", env=env)
    assert result.returncode == 1 and "stub, or older than CUDA 12" in result.stdout


def test_with_a_cuda_12_driver_the_run_names_the_command_that_launches(tmp_path):
    support.toolkit("12")
    folder = standin.module(tmp_path / "suite" / "a.ptx", standin.GUARDED + standin.SAXPY).parent
    env = standin.StandIn(tmp_path, version=12020).env
    said = " ".join(support.cli("test", folder, env=env).stdout.split())
    assert "run `ptxprobe install --upgrade 12 && ptxprobe test --ptxas 12`" in said
    status, results = support.results(folder, "--ptxas", "12", env=env)
    assert (status, results["a.ptx"]["launched"]) == (0, 1)


@without_a_driver
@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("SYSTEM_FOLDERS", "libcuda.so.1"),
        ("SYSTEM_FOLDERS", "libcuda.so.580.65.06"),
        ("MOUNT_FOLDERS", "libcuda.so.1"),
    ],
)
def test_a_driver_that_the_loader_does_not_know_is_found_and_loaded(tmp_path, place, name):
    env = standin.StandIn(tmp_path).env
    shutil.copy(Path(env["LD_LIBRARY_PATH"], "libcuda.so.1"), tmp_path / name)
    (tmp_path / "nvidiactl").touch()
    code = f"""if True:
        from ptxprobe.launch.cuda import driver_setup, in_helper
        assert not driver_setup.has_driver()
        driver_setup.{place}, driver_setup.DEVICE_FOLDER = [{str(tmp_path)!r}], {str(tmp_path)!r}
        print(*in_helper.list_devices().devices)"""
    assert python(code, env=env | {"LD_LIBRARY_PATH": None}) == "device 0: Stand-in 90 (sm_90)\n"


@without_a_driver
def test_run_with_no_driver_exits_2(saxpy):
    result = support.cli("run", saxpy)
    assert result.returncode == 2
    assert result.stderr.startswith(f"ptxprobe: error: {gpu.NO_DRIVER}; --cpu")


def test_run_follows_the_visible_devices(tmp_path):
    driver = standin.StandIn(tmp_path, devices="86,75,90")
    comments = "BUFFER: out u32[3]\nLAUNCH: cluster_shape<<<1, 1>>>(out)\nEXPECT: out = 1 1 1"
    path = standin.module(tmp_path / "hopper.ptx", comments, "hopper.ptx")
    env = driver.env | {"CUDA_VISIBLE_DEVICES": "0,2"}
    result = json.loads(support.cli("run", path, "--format", "json", env=env).stdout)
    assert (result["verdict"], result["launched"], result["arch"]) == ("ok", 1, "sm_90")
    assert result["device"] == {"ordinal": 1, "name": "Stand-in 90", "sm": "sm_90"}
    hidden = support.cli("run", path, env=driver.env | {"CUDA_VISIBLE_DEVICES": "0,1"})
    assert hidden.returncode == 2
    assert "no visible GPU (sm_75, sm_86) can run" in hidden.stderr


def test_a_trap_under_another_drivers_name_holds_with_alternatives(tmp_path):
    env = standin.StandIn(tmp_path, trap=715).env
    for errors, status in ((ANY_TRAP, 0), ("CUDA_ERROR_LAUNCH_FAILED", 1)):
        path = standin.module(
            tmp_path / "a.ptx", f"LAUNCH: trap<<<1, 1>>>()\nEXPECT-ERROR: {errors}"
        )
        assert support.cli("run", path, env=env).returncode == status


def test_run_takes_ptx_from_stdin_and_prints_only_the_kernels_output(tmp_path):
    comments = support.write(tmp_path / "greet.ll", "; LAUNCH: greet<<<1, 1>>>(i32 7)")
    ptx, env = (standin.FOLDER / "kernels.ptx").read_text(), standin.StandIn(tmp_path).env
    result = support.cli("run", comments, "--ptx", "-", stdin=ptx, env=env)
    assert (result.returncode, result.stdout) == (0, "hello 7\n")
    assert result.stderr.startswith("ok: 1 of 1 launch held on device 0")


def test_check_only_needs_neither_ptxas_nor_driver_and_claims_no_launch(tmp_path, saxpy):
    driver = standin.StandIn(tmp_path)
    env = driver.env | {"PTXPROBE_PTXAS": tmp_path / "absent"}
    result = json.loads(support.cli("run", saxpy, "--check-only", "--format=json", env=env).stdout)
    assert (result["verdict"], result["planned"], result["launched"]) == ("checked", 1, 0)
    assert not driver.pids("init")


def test_a_mistake_is_reported_before_the_lack_of_a_gpu(tmp_path):
    path = standin.module(tmp_path / "typo.ptx", standin.SAXPY.replace("saxpy", "daxpy"))
    result = support.cli("run", path, env={"PTXPROBE_GPU": "none"})
    assert result.returncode == 2
    assert f"{path}:3: unknown kernel daxpy; the PTX has saxpy" in result.stderr


def test_the_base_install_checks_comments_and_says_what_to_install(tmp_path, saxpy):
    code = f"""if True:
        import sys
        sys.modules["numpy"] = sys.modules["cuda"] = None
        from ptxprobe.cli import main
        sys.stderr = sys.stdout
        print(main(["run", {str(saxpy)!r}, "--check-only"]), main(["run", {str(saxpy)!r}]))
    """
    output = python(code, env=standin.StandIn(tmp_path).env)
    assert "run `pip install '.[launch]'` in a clone" in output and output.endswith("\n0 2\n")


def test_devices_are_kept_on_disk_until_the_machine_changes(tmp_path, fresh_home):
    boot = support.write(tmp_path / "boot_id", "first")
    code = f"""if True:
        from ptxprobe.launch.cuda import driver_setup, known_devices as known
        known.MACHINE_FILES, driver_setup.DEVICE_FOLDER = [{str(boot)!r}], {str(tmp_path)!r}
        print(*(device.sm for device in known.known_inventory().devices))"""

    def seen(devices, **env):
        return python(code, env={**standin.StandIn(tmp_path, devices=devices).env, **env}).split()

    assert seen("90") == seen("86") == ["sm_90"]
    assert seen("90", CUDA_VISIBLE_DEVICES="") == []
    boot.write_text("second")
    assert seen("86") == ["sm_86"]
    (tmp_path / "nvidia1").touch()
    assert seen("86,80") == ["sm_86", "sm_80"]
    mps = {"CUDA_MPS_PIPE_DIRECTORY": tmp_path}
    assert seen("75", **mps) == ["sm_75"]
    (tmp_path / "control").touch()
    assert seen("86,80", STANDIN_MODES="2", **mps) == ["sm_80"]
    assert seen("86,80", **mps) == ["sm_86", "sm_80"]
