import json
import os
import sys

import pytest

import ptxprobe
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas import selection
from support import cli, posix_only, script, toolkit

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
