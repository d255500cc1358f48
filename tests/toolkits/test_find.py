import json
import os
import signal
import socket
import subprocess
import sys
import zipfile

import pytest

import ptxprobe
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas import selection
from support import cli, eventually, is_gone, posix_only, script, toolkit

pytestmark = posix_only


def place(path, release="12.4"):
    return str(script(path, 'exec "$REAL" "$@"', toolkit(release)))


def test_the_search_order_is_the_documented_one(tmp_path, monkeypatch):
    site = tmp_path / "site"
    places = [
        ("PTXPROBE_PTXAS", "a/ptxas"),
        ("LLVM_PTXAS_EXECUTABLE", "b/ptxas"),
        ("config.ptxas_executable", "c/ptxas"),
        ("CUDA_HOME", "home/bin/ptxas"),
        ("CUDA_PATH", "path/bin/ptxas"),
        ("PATH", "bin/ptxas"),
        ("NVIDIA wheel", "site/nvidia/cu13/bin/ptxas"),
        ("NVIDIA wheel", "site/nvidia/cuda_nvcc/bin/ptxas"),
        ("conda", "conda/bin/ptxas"),
        ("system", "system/bin/ptxas"),
        ("Triton", "site/triton/backends/nvidia/bin/ptxas"),
        ("Triton", "site/triton/backends/nvidia/bin/ptxas-blackwell"),
        ("PyTorch", "site/torch/bin/ptxas"),
        ("ptxprobe install", "own/toolkits/12.10.1/bin/ptxas"),
        ("ptxprobe install", "own/toolkits/12.9.1/bin/ptxas"),
    ]
    expected = [(place(tmp_path / path), origin) for origin, path in places]
    settings = {"CUDA_HOME": "home", "CUDA_PATH": "path", "PATH": "bin", "CONDA_PREFIX": "conda"}
    for name, path in {**dict(places[:2]), **settings, "PTXPROBE_HOME": "own"}.items():
        monkeypatch.setenv(name, str(tmp_path / path))
    monkeypatch.setattr(sys, "path", [str(site)])
    monkeypatch.setattr(find, "_system_roots", lambda: [str(tmp_path / "system")])
    assert [*find.choices(expected[2][0]), *find.discovered()] == expected


def test_an_explicit_choice_that_fails_is_never_replaced(tmp_path):
    for env in (
        {"PTXPROBE_PTXAS": "/no/ptxas"},
        {"PTXPROBE_PTXAS": None, "LLVM_PTXAS_EXECUTABLE": "/no/ptxas"},
    ):
        result = cli(env=env)
        assert result.returncode == 2 and "/no/ptxas" in result.stderr


def test_cmakes_not_found_is_no_choice(monkeypatch):
    monkeypatch.delenv("PTXPROBE_PTXAS")
    assert list(find.choices("LLVM_PTXAS_EXECUTABLE-NOTFOUND")) == []


def test_with_no_ptxas_the_error_says_where_it_looked(monkeypatch):
    monkeypatch.delenv("PTXPROBE_PTXAS")
    monkeypatch.setattr(find, "discovered", lambda: iter(()))
    with pytest.raises(ptxprobe.NotFound, match=r"CUDA_HOME.*\n.*ptxprobe install"):
        ptxprobe.probe()


def test_a_toolkit_is_chosen_by_version_folder_or_path():
    path = toolkit("12.4")
    root = os.path.dirname(os.path.dirname(path))
    for name in ("12.4", "12.4.131", root, path):
        assert os.path.samefile(ptxprobe.probe(name).path, path)
    with pytest.raises(ptxprobe.NotFound, match=r"ptxprobe install 12\.7"):
        ptxprobe.probe("12.7")


def test_a_matrix_is_sorted_and_has_each_toolkit_once(tmp_path):
    chosen = selection.select(["13.0", "11.8", toolkit("11.8")])
    assert [report.version.release for report in chosen] == ["11.8", "13.0"]
    with pytest.raises(ptxprobe.BadInput, match="are both 12"):
        selection.select(["12.4", place(tmp_path / "ptxas")])


def test_toolkits_lists_broken_ones_too_and_says_which_wins(tmp_path):
    script(tmp_path / "cuda" / "bin" / "ptxas", "exit 0")
    env = {"PTXPROBE_PTXAS": place(tmp_path / "mine"), "CUDA_HOME": tmp_path / "cuda"}
    first, second, *rest = json.loads(cli("toolkits", "--format=json", env=env).stdout)["toolkits"]
    assert (first["toolkit"], first["origin"], first["wins"]) == (
        "12.4.131",
        "PTXPROBE_PTXAS",
        True,
    )
    assert second["origin"] == "CUDA_HOME" and "not a working ptxas" in second["error"]
    assert rest and not any(entry["wins"] for entry in (second, *rest))
    assert "wins, since PTXPROBE_PTXAS" in cli("toolkits", env=env).stdout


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
    install = start_install(env)
    with server.accept()[0]:
        pips = psutil.Process(install.pid).children(recursive=True)
        install.send_signal(number)
        errors = install.communicate(timeout=30)[1]
    assert install.returncode == 128 + number and "Traceback" not in errors
    assert pips and eventually(lambda: all(is_gone(pip.pid) for pip in pips))
    assert list((env["PTXPROBE_HOME"] / "toolkits").iterdir()) == []
