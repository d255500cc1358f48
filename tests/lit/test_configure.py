"""`ptxprobe.lit.configure` in a user's own suite, under stock lit."""

import copy
import os
import shutil

import pytest
from lit.TestingConfig import TestingConfig as Config

import ptxprobe.lit
from ptxprobe.runner.lit_bridge.configs import new_lit_config
from support import kernel, lit, posix_only, ptx_test, toolkit, write

CONFIG = """
import lit.formats, ptxprobe.lit
config.name = "mine"
config.suffixes = [".ptx"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = lit_config.params.get("out")
config.substitutions.append(("%check", "%ptxas-verify -arch=sm_80"))
ptxprobe.lit.configure(config, lit_config)
config.substitutions.append(("%ptxas_flags", "-O1"))
"""


def suite(folder, *directives, module=None):
    write(folder / "lit.cfg.py", CONFIG)
    ptx_test(folder / "a.ptx", *directives, module=module)
    return folder


def configured(params=(), **options):
    lit_config = new_lit_config(dict(params))
    config = Config.fromdefaults(lit_config)
    vars(config).update(options.pop("settings", {}))
    before = copy.deepcopy(vars(config))
    ptxprobe.lit.configure(config, lit_config, **options)
    return config, before


@posix_only
def test_it_touches_only_features_substitutions_and_the_search_path():
    config, before = configured()
    changed = {name for name, value in vars(config).items() if before.get(name, 0) != value}
    assert changed == {"available_features", "substitutions", "environment", "ptxprobe_tiers"}
    first, rest = config.environment["PATH"].split(os.pathsep, 1)
    assert (os.listdir(first), rest) == (["ptxas"], before["environment"]["PATH"])
    assert ptxprobe.probe().features <= config.available_features
    assert "ptxas-has-wgmma" not in config.available_features


def test_slow_tiers_come_on_request():
    config, _ = configured({"ptxas": toolkit("12.4")}, instructions=True, nvvm=True)
    assert {"ptxas-has-wgmma-sm_90a", "nvvm-sm_80"} <= config.available_features


def test_the_parameter_beats_the_environment_which_beats_llvms_config(monkeypatch):
    llvm = {"ptxas_executable": toolkit("11.8")}
    monkeypatch.setenv("PTXPROBE_PTXAS", toolkit("12.0"))
    assert "ptxas-12.4" in configured({"ptxas": "12.4"}, settings=llvm)[0].available_features
    assert "ptxas-12.0" in configured(settings=llvm)[0].available_features
    monkeypatch.delenv("PTXPROBE_PTXAS")
    assert "ptxas-11.8" in configured(settings=llvm)[0].available_features


@pytest.mark.parametrize(("body", "status"), [("", 0), ("bogus;", 1)])
def test_llvms_run_lines_work_unchanged_and_leave_no_object(tmp_path, body, status):
    line = "RUN: %if ptxas-sm_80 && ptxas-isa-7.0 %{ cat %s | %ptxas-verify -arch=sm_80 %}"
    assert lit(suite(tmp_path, line, module=kernel(body=body))).returncode == status
    assert not list(tmp_path.rglob("*.o"))


def test_substitutions_mix_with_the_suites_own(tmp_path):
    lines = ["RUN: %check %ptxas_flags < %s", "RUN: %ptxas --version", "RUN: %ptxas-auto < %s"]
    assert lit(suite(tmp_path, *lines, module=kernel(target="sm_70"))).returncode == 0


def test_a_ptxas_with_an_odd_path_works(tmp_path):
    odd = tmp_path / "CUDA 12's %s é" / os.path.basename(toolkit("12.4"))
    odd.parent.mkdir()
    shutil.copy(toolkit("12.4"), odd)
    lines = ["REQUIRES: ptxas-12.4", "RUN: %check < %s", "RUN: %ptxas-auto < %s"]
    result = lit(suite(tmp_path / "suite", *lines), f"-Dptxas={odd}")
    assert result.returncode == 0 and "PASS" in result.stdout


def test_with_none_it_says_so_once_and_an_unguarded_use_fails(tmp_path):
    suite(tmp_path / "one", "RUN: %if ptxas %{ false %}")
    suite(tmp_path / "two", "RUN: not %ptxas-verify < %s")
    result = lit("-v", tmp_path / "one", tmp_path / "two", "-Dptxas=none")
    assert result.stderr.count("no ptxas is in use") == 1
    assert "PASS: mine" in result.stdout and "no-ptxas-is-in-use" in result.stdout


@pytest.mark.parametrize(
    ("params", "said"),
    [
        (["-Dptxas=none", "-Dptxas-require=ptxas"], "false with no ptxas"),
        (["-Dptxas=13.0", "-Dptxas-require=ptxas-sm_70"], "sm_70 ends with 12.9"),
        (["-Dptxas-require=ptxas-sm80"], "did you mean ptxas-sm_80"),
        (["-Dptxas=/no/ptxas"], "no ptxas at"),
    ],
)
def test_fatal_parameters(tmp_path, params, said):
    toolkit("13.0")
    result = lit(suite(tmp_path, "RUN: true"), *params)
    assert result.returncode == 2 and said in result.stderr and "Traceback" not in result.stderr
