"""`ptxprobe sass`."""

import json

import jsonschema
import pytest

from support import DATA, ROOT, cli, kernel, toolkit, write

NEG_MAX = DATA / "ptx" / "wrong_neg_max.ptx"
SCHEMA = json.loads((ROOT / "docs" / "schema.json").read_text())


def test_one_toolkit_gives_the_code_from_a_file_or_stdin():
    result = cli("sass", NEG_MAX, "--ptxas", toolkit("12.9"))
    lines = result.stdout.splitlines()
    assert (result.returncode, lines[0], lines[-1]) == (0, "reach:", "    EXIT ;")
    assert "    VIMNMX3 R5, R0, R0, R5, !PT ;" in lines
    piped = cli("sass", "-", "--ptxas", toolkit("12.9"), stdin=NEG_MAX.read_text())
    assert piped.stdout == result.stdout


def test_flags_and_arch_reach_ptxas():
    for options in (["-X=-O0"], ["--arch", "120"]):
        text = cli("sass", NEG_MAX, "--ptxas", toolkit("12.9"), *options).stdout
        assert "VIMNMX" in text and "VIMNMX3" not in text


def test_two_toolkits_give_only_what_changed_in_each_kernel(tmp_path):
    module = write(tmp_path / "two.ptx", NEG_MAX.read_text() + ".visible .entry idle() { ret; }\n")
    arguments = ("sass", module, "--ptxas", toolkit("12.5"), "--ptxas", toolkit("12.9"), "-U0")
    result = cli(*arguments)
    assert result.returncode == 0
    assert result.stdout.splitlines()[3:] == [
        "reach: 9 -> 8 instructions",
        "@@ -6,2 +6 @@",
        "-    IADD3 R4, -R0, RZ, RZ ;",
        "-    VIMNMX3 R5, R0, R4, R5, !PT ;",
        "+    VIMNMX3 R5, R0, R0, R5, !PT ;",
        "",
        "the same machine code in 1 of 2 functions",
    ]
    found = json.loads(cli(*arguments, "--kernel", "id*", "--format", "json").stdout)
    jsonschema.validate(found, SCHEMA)
    assert [(each["kernel"], each["change"]) for each in found["changes"]] == [("idle", "same")]
    assert [each["sass"][-1] for each in found["results"]] == ["EXIT ;"] * 2


@pytest.mark.parametrize(
    ("module", "options", "status", "said"),
    [
        (kernel(body="frobnicate;"), [], 1, "line 6"),
        (kernel(isa="9.0"), [], 1, "too-old"),
        ("", [], 1, "empty"),
        (kernel(target="sm_70"), [], 2, "but not sm_70"),
        (kernel(), ["--kernel", "j"], 2, "the module has k"),
        (kernel(), ["--nvdisasm", "none"], 2, "needs nvdisasm"),
        (kernel(), ["-U", "-1"], 2, "whole number"),
        (kernel().partition(".visible")[0], [], 2, "no kernel"),
    ],
)
def test_no_code_comes_with_its_cause(module, options, status, said):
    result = cli("sass", "-", "--ptxas", toolkit("12.9"), *options, stdin=module)
    assert (result.returncode, result.stdout) == (status, "") and said in result.stderr
