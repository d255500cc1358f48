"""`ptxprobe install`, with the real pip on small indexes of our own."""

import importlib.util
import json
import os
import platform
import signal
import socket
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import packaging
import pytest

import ptxprobe
from ptxprobe.toolkits import install, pip
from ptxprobe.values.version import Version
from support import ROOT, cli, eventually, is_gone, posix_only, run, script, toolkit, write

pytestmark = posix_only


def wheel(folder, project, version, files):
    name = f"{project.replace('-', '_')}-{version}"
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as archive:
        metadata = f"Metadata-Version: 2.1\nName: {project}\nVersion: {version}\n"
        archive.writestr(f"{name}.dist-info/METADATA", metadata)
        archive.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        for path, content in files.items():
            archive.writestr(path, content)


@pytest.fixture
def index(tmp_path):
    """A folder of small wheels in NVIDIA's layouts, and an empty home. `.ci/run` uses real ones."""
    wheels = tmp_path / "wheels"

    def ptxas(release):
        return f'#!/bin/sh\nexec "{toolkit(release)}" "$@"\n'

    twelve = {"nvidia/cuda_nvcc/bin/ptxas": ptxas("12.4"), "nvidia/x/nvvm/lib64/libnvvm.so": "x"}
    wheel(wheels, "nvidia-cuda-nvcc-cu12", "12.4.131", twelve)
    wheel(wheels, "nvidia-cuda-nvcc-cu12", "12.4.99", {})
    wheel(wheels, "nvidia-cuda-nvcc", "13.0.88.post1", {"nvidia/cu13/bin/ptxas": ptxas("13.0")})
    wheel(wheels, "nvidia-cuda-nvcc", "13.1.115", {"nvidia/cu13/bin/ptxas": ptxas("13.0")})
    wheel(wheels, "nvidia-nvvm", "13.0.88", {"nvidia/cu13/lib/libnvvm.so.4": "x"})
    home = tmp_path / "home"
    return {
        "PTXPROBE_HOME": home,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": wheels,
        "PIP_CONFIG_FILE": os.devnull,
    }


def contents(index):
    root = index["PTXPROBE_HOME"] / "toolkits"
    return sorted(str(path.relative_to(root)) for path in root.rglob("*") if not path.is_dir())


def test_install_brings_libnvvm_and_fetches_only_once(index):
    result = cli("install", "12.4", "13.0.88", env=index)
    assert result.returncode == 0 and "downloading" in result.stderr
    assert contents(index) == [
        "12.4.131/bin/ptxas",
        "12.4.131/nvvm/lib64/libnvvm.so",
        "13.0.88/bin/ptxas",
        "13.0.88/nvvm/lib64/libnvvm.so.4",
    ]
    again = cli("install", "12.4", "--format=json", env={**index, "PIP_FIND_LINKS": None})
    assert json.loads(again.stdout)["toolkits"][0]["fetched"] is False


@pytest.mark.parametrize(
    ("version", "cause"),
    [
        ("12.7", "no CUDA 12.7"),
        ("13.1", "no CUDA 13.1"),
        ("12.4.99", "holds no ptxas"),
        ("10.2", "oldest"),
    ],
)
def test_a_failed_install_leaves_no_half_toolkit(index, version, cause):
    result = cli("install", version, env=index)
    assert result.returncode == 2 and cause in result.stderr
    assert not list((index["PTXPROBE_HOME"] / "toolkits").glob("*"))


def test_rules_for_this_pythons_packages_do_not_bind_a_toolkit(index, tmp_path):
    pins = tmp_path / "constraints.txt"
    pins.write_text("nvidia-cuda-nvcc-cu12==12.4.99\n")
    result = cli("install", "12.4", env={**index, "PIP_CONSTRAINT": pins})
    assert "12.4.131 installed" in result.stdout


@pytest.fixture
def in_this_process(index, monkeypatch):
    for name, value in index.items():
        monkeypatch.setenv(name, str(value))


def test_a_python_with_no_pip_installs_from_the_index_that_uv_was_given(index, tmp_path):
    venv.create(tmp_path / "bare", with_pip=False, symlinks=True)
    python, site = tmp_path / "bare" / "bin" / "python", tmp_path / "site"
    site.mkdir()
    (site / "packaging").symlink_to(Path(packaging.__file__).parent)
    [file] = index["PIP_FIND_LINKS"].glob("*12.4.131*")
    link = f'<!DOCTYPE html><a href="{file.as_uri()}">{file.name}</a>'
    write(tmp_path / "simple" / "nvidia-cuda-nvcc-cu12" / "index.html", link)
    env = dict.fromkeys(("PIP_NO_INDEX", "PIP_FIND_LINKS", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"))
    env |= {"PATH": python.parent, "PYTHONPATH": os.pathsep.join(map(str, (ROOT, site)))}
    env = {**index, **env, "UV_DEFAULT_INDEX": f"ours={(tmp_path / 'simple').as_uri()}"}
    assert "No module named pip" in run(python, "-m", "pip", env=env).stderr
    result = run(python, "-m", "ptxprobe", "install", "12.4", env=env)
    assert "12.4.131 installed" in result.stdout, result.stderr


@pytest.mark.parametrize(("program", "own_words"), [("pip3", 0), ("uv", 4)])
def test_a_python_without_ensurepip_uses_a_program_on_path(
    in_this_process, tmp_path, monkeypatch, program, own_words
):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(pip, "_wheel_of_ensurepip", lambda: None)
    monkeypatch.delenv("UV", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    with pytest.raises(ptxprobe.NotFound, match="needs pip or uv"):
        install.install(Version("12.4"), print)
    script(tmp_path / "bin" / program, f'shift {own_words}; exec "{sys.executable}" -m pip "$@"')
    assert install.install(Version("12.4"), print) == "12.4.131"


def test_on_aarch64_a_missing_release_is_explained(in_this_process, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    with pytest.raises(ptxprobe.NotFound, match=r"12\.1 for aarch64.*\n.*11\.7 or 12\.0 to 12\.2"):
        install.install(Version("12.1"), print)


def start_install(env):
    merged = {**os.environ, **{name: str(value) for name, value in env.items()}}
    command = [sys.executable, "-m", "ptxprobe", "install", "12.4"]
    return subprocess.Popen(
        command, env=merged, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_two_installs_of_one_toolkit_both_succeed(index):
    installs = [start_install(index) for _ in range(2)]
    assert ["12.4.131" in each.communicate()[0] for each in installs] == [True, True]
    assert contents(index) == ["12.4.131/bin/ptxas", "12.4.131/nvvm/lib64/libnvvm.so"]


@pytest.fixture
def silent_index(index):
    """Our own port on loopback. Until `listen` is called, it refuses connections."""
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{server.getsockname()[1]}/simple"
        settings = {"PIP_NO_INDEX": "0", "PIP_FIND_LINKS": "", "PIP_EXTRA_INDEX_URL": ""}
        yield (
            server,
            {
                **index,
                **settings,
                "PIP_INDEX_URL": url,
                "PIP_RETRIES": "0",
                "no_proxy": "127.0.0.1",
            },
        )


def test_install_with_no_network_says_what_to_check(silent_index):
    result = cli("install", "12.4", env=silent_index[1])
    assert result.returncode == 2 and "the network" in result.stderr
    assert contents(silent_index[1]) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_install_leaves_nothing(silent_index, number):
    import psutil

    server, env = silent_index
    server.listen()
    server.settimeout(60)
    running = start_install(env)
    with server.accept()[0]:
        pips = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(number)
        errors = running.communicate(timeout=30)[1]
    assert running.returncode == 128 + number and "Traceback" not in errors
    assert pips and eventually(lambda: all(is_gone(pip.pid) for pip in pips))
    assert list((env["PTXPROBE_HOME"] / "toolkits").iterdir()) == []
