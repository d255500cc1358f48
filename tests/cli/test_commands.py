"""The report, `require` and `diff`."""

import json
import os
import re
import subprocess
import sys

import pytest

import ptxprobe
from ptxprobe.cli import COMMANDS
from ptxprobe.features.vocabulary import Standing, nearest, standing
from support import cli, kernel, lit, posix_only, toolkit, write


def test_the_report_fits_one_screen_and_is_plain_in_a_pipe():
    lines = cli("--ptxas", toolkit("12.0")).stdout.splitlines()
    assert lines[0] == "ptxas 12.0.140"
    assert len(lines) <= 30 and "\x1b" not in "".join(lines)
    assert any("32-bit" in line and "sm_50 to sm_89" in line for line in lines)


@posix_only
def test_the_report_is_in_colour_on_a_terminal():
    import pty

    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([sys.executable, "-m", "ptxprobe"], stdout=theirs, env=env, check=True)
    assert os.read(ours, 100).startswith(b"\x1b[1mptxas")


def test_the_formats_agree():
    report = ptxprobe.probe()
    document = json.loads(cli("--format", "json").stdout)
    names = cli("report", "--format", "features").stdout.split()
    assert (document["schema"], document["toolkit"]) == (1, report.version)
    assert document["features"] == names
    assert {name for name in names if name.startswith("ptxas")} == report.features
    assert f"## ptxas {report.version}" in cli("--format", "markdown").stdout


def test_the_lit_snippet_needs_no_ptxprobe(tmp_path):
    snippet = cli("--format", "lit", "--instructions").stdout
    config = "import sys, lit.formats\nsys.modules['ptxprobe'] = None\n"
    config += "config.suffixes = ['.ptx']\nconfig.test_format = lit.formats.ShTest()\n"
    write(tmp_path / "lit.cfg.py", config + snippet)
    directives = "// REQUIRES: ptxas-has-wgmma-sm_90a\n// RUN: %ptxas-verify -arch=sm_80 < %s\n"
    write(tmp_path / "a.ptx", directives + kernel())
    result = lit(tmp_path)
    assert result.returncode == 0 and "PASS" in result.stdout


def test_instructions_can_be_filtered():
    text = cli("--ptxas", toolkit("12.4"), "--family", "wgmma").stdout
    assert "wgmma" in text and "dp4a" not in text


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(command):
    result = cli(command, "--help")
    assert result.returncode == 0 and "example" in result.stdout
    assert cli("help", command).stdout == result.stdout
    listed = result.stdout.partition("\noptions:")[2]
    examples = re.findall(r"\bptxprobe\b.*?(?=   |$)", result.stdout.partition("example")[2], re.M)
    for option in re.findall(r" (--[\w-]+)", " ".join(examples)):
        assert re.search(rf"{option}\b", listed), option


def test_version_and_overview():
    assert cli("--version").stdout == f"ptxprobe {ptxprobe.__version__}\n"
    assert all(command in cli("--help").stdout for command in ["examples:", *COMMANDS])


@pytest.mark.parametrize("arguments", [["verfy"], ["--format", "xml"], ["require"], ["--ptxas"]])
def test_bad_usage_is_status_2_in_two_lines(arguments):
    result = cli(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert 1 <= len(result.stderr.splitlines()) <= 2


@pytest.mark.parametrize(
    ("release", "expression", "status", "said"),
    [
        ("12.4", "ptxas-sm_90a && !ptxas-ptr32", 0, "holds"),
        ("12.4", "ptxas-sm_{{9.*}} && ptxas-has-wgmma", 0, "holds"),
        ("12.4", "ptxas-sm_80 && ptxas-sm_121a", 1, "sm_121a first appears in 12.9"),
        ("13.0", "ptxas-sm_70", 1, "sm_70 ends with 12.9"),
        ("13.0", "ptxas-sm_101a", 1, "sm_101a is sm_110a from 13.0"),
        ("13.0", "ptxas-sm_70 && ptxas-isa-9.0", 1, "no toolkit from 11.7"),
        ("13.0", "!ptxas-sm_110", 1, "ptxas-sm_110 is true"),
        ("12.0", "ptxas-ge-12.7", 1, "it holds on 12.8-"),
        ("12.4", "ptxas-sm_200", 1, "ptxas-sm_200 is false"),
        ("12.4", "ptxas || ptxas-sm90", 2, "did you mean ptxas-sm_90?"),
        ("12.4", "ptxas(sm_70)", 2, "cannot parse"),
        ("12.4", "(" * 500 + "ptxas" + ")" * 500, 2, "nests deeper"),
    ],
)
def test_require(release, expression, status, said):
    result = cli("require", expression, "--ptxas", toolkit(release))
    assert result.returncode == status and said in result.stdout + result.stderr


def test_require_blames_only_the_terms_that_matter():
    expression = "(ptxas-sm_35 || ptxas-sm_80) && !(ptxas-12.4 || ptxas-13.0) && ptxas-isa-9.0"
    result = cli("require", expression, "--ptxas", toolkit("12.4"), "--format", "json")
    [judgement] = json.loads(result.stdout)["results"]
    assert [term["name"] for term in judgement["failed"]] == ["ptxas-12.4", "ptxas-isa-9.0"]
    assert judgement["satisfied_by"][0] == "13.1"


def test_require_probes_instructions_only_when_it_must(fresh_home):
    def entries():
        return len(list(fresh_home.glob("cache/*/*")))

    cli("require", "ptxas-sm_80", "--ptxas", toolkit("12.4"))
    assert entries() == 1
    cli("require", "ptxas-has-dp4a", "--ptxas", toolkit("12.4"))
    assert entries() > 1


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("ptxas-sm90", "ptxas-sm_90"),
        ("ptxas_isa_8.0", "ptxas-isa-8.0"),
        ("sm_80", "ptxas-sm_80"),
        ("ptxas-wgmma", "ptxas-has-wgmma"),
        ("ptxas-has-wgma-sm_90a", "ptxas-has-wgmma-sm_90a"),
        ("gpu-sm80", "gpu-sm_80"),
        ("ptxas-ge-12", "ptxas-ge-12.0"),
        ("pxtas", "ptxas"),
    ],
)
def test_a_misspelt_name_gets_the_nearest(name, meant):
    assert (standing(name), nearest(name)) == (Standing.UNKNOWN, meant)


@pytest.mark.parametrize("name", ["ptxas-12.7", "ptxas-isa-8.9", "ptxas-sm_91", "ptxas-sm_80a"])
def test_a_name_between_real_ones_is_unknown(name):
    assert standing(name) is Standing.UNKNOWN


def test_an_upgrade_that_only_gains_loses_no_ability():
    result = cli("diff", toolkit("12.4"), toolkit("12.8"), "--fail-on-loss")
    assert result.returncode == 0 and "ptxas-12.4" in result.stdout


def test_diff_between_a_saved_report_and_a_toolkit(tmp_path):
    saved = tmp_path / "old.json"
    saved.write_text(cli("--ptxas", toolkit("12.9"), "--instructions", "--format", "json").stdout)
    found = json.loads(cli("diff", saved, toolkit("13.0"), "--format", "json").stdout)
    assert {"ptxas-sm_70", "ptxas-sm_101a", "ptxas-has-dp4a-sm_70"} <= set(found["lost"])
    assert {"ptxas-sm_110a", "ptxas-isa-9.0", "ptxas-has-blocksareclusters"} <= set(found["gained"])
    text = cli("diff", saved, toolkit("13.0"), "--fail-on-loss")
    assert text.returncode == 1 and "ptxas-sm_70" in text.stdout and "dp4a" not in text.stdout
    assert "no difference" in cli("diff", saved, toolkit("12.9"), "--fail-on-loss").stdout


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:200], "truncated"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[1]", "no schema"),
        (lambda text: text.replace('"schema": 1', '"schema": 2'), "upgrade ptxprobe"),
        (lambda text: text.replace('"report"', '"verify"'), "of kind 'verify'"),
        (lambda text: text.replace('"sms"', '"s"'), "lacks 'sms'"),
    ],
)
def test_a_bad_saved_report_is_refused_with_its_cause(tmp_path, edit, cause):
    saved = tmp_path / "old.json"
    saved.write_text(edit(cli("--format", "json").stdout))
    result = cli("diff", saved, saved)
    assert result.returncode == 2 and cause in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_redirected_by_powershell_opens(tmp_path, encoding):
    saved = tmp_path / "old.json"
    saved.write_text(cli("--format", "json").stdout, encoding, newline="\r\n")
    assert "no difference" in cli("diff", saved, os.environ["PTXPROBE_PTXAS"]).stdout
