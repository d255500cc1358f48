"""A family, a tool and a report format each take one place, in a copy of the package."""

import json
import shutil

import pytest

from support import ROOT, cli, posix_only, ptx_test, results, script, write


@pytest.fixture
def package(tmp_path, monkeypatch):
    for folder in ("ptxprobe", "lit-config", "test-suites/known-bugs"):
        shutil.copytree(ROOT / folder, tmp_path / "copy" / folder)
    monkeypatch.chdir(tmp_path / "copy")  # `python -m` looks here first.
    return tmp_path / "copy" / "ptxprobe"


def test_a_family_is_an_entry_in_the_catalogue(package, tmp_path):
    assert cli("require", "ptxas-has-popc").returncode == 2
    with (package / "tools/ptxas/families/families.toml").open("a") as catalogue:
        catalogue.write('\n[popc]\ndescription = "Count bits"\nbody = "popc.b32 r0, r1;"\n')
    assert cli("require", "ptxas-has-popc-sm_80").returncode == 0
    assert "\npopc " in cli("--family=popc").stdout
    ptx_test(tmp_path / "suite" / "a.ptx", "REQUIRES: ptxas-has-popc", "RUN: %ptxas-auto < %s")
    assert results(tmp_path / "suite")[1]["a.ptx"]["assembled"] == 1


TOOL = """
    from ptxprobe.tools.declaration import Command, Tool
    from ptxprobe.tools.native import run_native
    from ptxprobe.values.report import ToolReport

    def probe(ptxas, choice):
        if not choice:
            return ToolReport("linker", advice="name a linker")
        return ToolReport("linker", frozenset({"linker", "linker-sm_80"}), "1.0", choice)

    TOOL = Tool(
        commands=(Command("link-it", run_native, needs=("linker",)),),
        probe=probe,
        features=("linker", "linker-{sm}"),
        choice="a device linker",
        is_slow=True,
    )
    """


@posix_only
def test_a_tool_is_a_folder_among_the_tools(package, tmp_path):
    write(package / "tools" / "linker" / "__init__.py", TOOL)
    program = script(tmp_path / "bin" / "any-name", "echo NOP")
    assert "a device linker" in cli("test", "--help").stdout
    assert "name a linker" in cli().stdout
    answers = [
        cli("require", f"linker-{sm}", "--linker", program) for sm in ("sm_80", "sm_90", "sm90")
    ]
    assert [each.returncode for each in answers] == [0, 1, 2]
    lines = ("RUN: %ptxas-auto < %s", "RUN: link-it | FileCheck %s", "CHECK: NOP")
    ptx_test(tmp_path / "suite" / "a.ptx", *lines)
    for env, status in (({"PTXPROBE_LINKER": program}, "PASS"), ({}, "UNSUPPORTED")):
        assert results(tmp_path / "suite", env=env)[1]["a.ptx"]["status"] == status


def test_a_report_format_is_a_module_among_the_formats(package, tmp_path):
    module = "def render(sheet):\n    return f'1..{len(sheet.rows)}\\n'\n"
    write(package / "reports" / "formats" / "tap.py", module)
    suite = ptx_test(tmp_path / "suite" / "a.ptx", "RUN: %ptxas-auto < %s").parent
    for command in ("test", "verify"):
        assert cli(command, suite, "--format=tap").stdout == "1..1\n"
    saved = tmp_path / "results.tap"
    assert json.loads(cli("test", suite, "--format=json", "--tap", saved).stdout)["passed"]
    assert saved.read_text() == "1..1\n"
