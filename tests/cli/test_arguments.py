"""Every command reads a path as the system does, drops no option, and prints names as text."""

import argparse
import importlib
import json

import pytest

from ptxprobe.cli import COMMANDS
from ptxprobe.cli.repeats import refuse_repeats
from support import cli, kernel, posix_only, ptx_test, toolkit, write

VERIFY = "RUN: %ptxas-auto < %s"
UNGUARDED = (
    "; RUN: %if ptxas %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}\n"
)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@posix_only
@pytest.mark.parametrize(
    ("command", "name", "good", "bad"),
    [
        ("verify", "k.ptx", kernel(), kernel(body="nonsense;")),
        ("lint", "t.ll", "; RUN: true\n", UNGUARDED),
        ("test", "t.ptx", f"// {VERIFY}\n{kernel()}", "// RUN: false\n"),
    ],
    ids=["verify", "lint", "test"],
)
def test_dots_after_a_link_lead_where_the_system_goes(command, name, good, bad, tmp_path):
    write(tmp_path / name, good)
    write(tmp_path / "real" / name, bad)
    (tmp_path / "real" / "sub").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real" / "sub")
    assert [cli(command, path).returncode for path in (name, f"link/../{name}")] == [0, 1]


@pytest.mark.parametrize("command", ["verify", "test", "lint"])
def test_a_folder_that_yields_nothing_is_an_error(command, tmp_path):
    ptx_test(tmp_path / "good" / "a.ptx", VERIFY)
    (tmp_path / "empty").mkdir()
    done = cli(command, "good", "empty")
    assert done.returncode == 2 and "empty" in done.stderr


@pytest.mark.parametrize("command", ["verify", "test"])
def test_a_suffix_in_capitals_is_read(command, tmp_path):
    ptx_test(tmp_path / "suite" / "a.ptx", VERIFY)
    ptx_test(tmp_path / "suite" / "UPPER.PTX", VERIFY, module=kernel(body="nonsense;"))
    done = cli(command, "suite")
    assert done.returncode == 1 and "UPPER.PTX" in done.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_no_option_keeps_only_its_last_value(command):
    parser = argparse.ArgumentParser()
    refuse_repeats(parser)
    importlib.import_module(f"ptxprobe.cli.{command}").add_arguments(parser)
    assert [each.dest for each in parser._actions if type(each) is argparse._StoreAction] == []


def test_repeated_options_add_up_or_are_an_error(tmp_path):
    ptx_test(tmp_path / "a.ptx", VERIFY)
    built = json.loads(
        cli("verify", "a.ptx", "--arch=sm_80", "--arch=sm_86", "--format=json").stdout
    )
    assert [result["arch"] for result in built["results"]] == ["sm_80", "sm_86"]
    required = ("-Dptxas-require=ptxas-sm_70", "-Dptxas-require=ptxas")
    unmet = cli("test", "a.ptx", "--ptxas", toolkit("13.0"), *required)
    assert unmet.returncode == 1 and "sm_70" in unmet.stderr
    for twice in (["--filter=a", "--filter=b"], ["-Dx=1", "-Dx=2"], ["--llc=none", "-Dllc=llc"]):
        done = cli("test", "a.ptx", *twice)
        assert done.returncode == 2 and "given twice" in done.stderr


def test_pytests_requirements_add_up(pytester):
    pytester.makepyfile("def test_nothing(): pass")
    required = ("--ptxas-require=ptxas-sm_70", "--ptxas-require=ptxas")
    done = pytester.runpytest_subprocess("--ptxas", toolkit("13.0"), *required)
    assert done.ret != 0 and "sm_70" in done.stdout.str() + done.stderr.str()


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "suite", "-a", "--coverage"],
        ["test", "suite", "--format=markdown"],
        ["verify", "suite", "-v"],
        ["lint", "suite"],
        ["reduce", "suite/a\n::error::obeyed.ptx", "-o", "b\n::error::obeyed.ptx"],
        ["verify", "absent\n::error::obeyed.ptx"],
    ],
    ids=lambda arguments: " ".join(arguments[:1] + arguments[2:3]),
)
def test_a_name_cannot_start_a_command_to_the_ci_service(arguments, tmp_path):
    weak = "RUN: %if ptxas %{ %ptxas-verify -arch=sm_90 < %s %}"
    name = "a\n::error::obeyed.ptx"
    ptx_test(tmp_path / "suite" / name, weak, module=kernel("7.8", "sm_90", "nonsense;"))
    done = cli(*arguments, env={"GITHUB_ACTIONS": None})
    printed = done.stdout + done.stderr
    assert "obeyed" in printed
    assert not any(line.lstrip().startswith("::") for line in printed.splitlines())
