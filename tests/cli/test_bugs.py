"""`ptxprobe bugs`, and bugs in `report`, `require`, `diff` and pytest."""

import json

import jsonschema
import pytest

from support import ROOT, cli, toolkit

SCHEMA = json.loads((ROOT / "docs" / "schema.json").read_text())


def document(*arguments):
    result = cli(*arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    jsonschema.validate(found := json.loads(result.stdout), SCHEMA)
    return found


def test_the_text_says_what_where_how_sure_and_what_to_do():
    result = cli("bugs", "--ptxas", toolkit("12.9"))
    present, absent = " ".join(result.stdout.split()).split(" Absent ")
    assert result.returncode == 0 and present.startswith("ptxas 12.9.")
    assert (
        "neg-max max(max(v, -v), floor) loses its negation sm_90, sm_100; seen on hardware; "
        "fixed in 13.4 workaround: use abs.s32"
    ) in present
    assert "read from the code; fixed in 13.1" in present
    assert "shared-limit" in absent and "neg-max" not in absent


def test_json_has_a_result_for_each_bug_and_toolkit():
    toolkits = ("--ptxas", toolkit("13.5"), "--ptxas", toolkit("12.9"))
    results = document("bugs", "ptxas-bug-neg-max", "stmatrix*", *toolkits)["results"]
    assert [(each["toolkit"][:4], each["bug"], each["status"]) for each in results] == [
        ("12.9", "neg-max", "present"),
        ("12.9", "stmatrix-at-zero", "absent"),
        ("13.5", "neg-max", "absent"),
        ("13.5", "stmatrix-at-zero", "present"),
    ]
    table = cli("bugs", "neg-max", *toolkits, "--format", "markdown").stdout
    assert "| `neg-max` | present |" in table and "present on 12.9." in table


def test_an_unknown_bug_says_why():
    text = cli("bugs", "neg16", "--ptxas", toolkit("13.5"), "--nvdisasm", "none").stdout
    assert "0 of 1 known bug, and 1 cannot be told" in text
    assert "unknown: machine code needs nvdisasm" in text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["negmax"], "no known bug is called negmax"),
        (["--nvdisasm", "absent"], "no program absent"),
    ],
)
def test_a_mistake_is_named(arguments, said):
    result = cli("bugs", *arguments)
    assert (result.returncode, result.stdout) == (2, "") and said in result.stderr


@pytest.mark.parametrize(
    ("release", "options", "status", "said"),
    [
        ("12.9", [], 1, "is true: max(max(v, -v), floor) loses its negation"),
        ("13.5", [], 0, "holds"),
        ("13.5", ["--nvdisasm", "none"], 2, "ptxas-bug-neg-max is unknown"),
    ],
)
def test_require(release, options, status, said):
    result = cli("require", "!ptxas-bug-neg-max", "--ptxas", toolkit(release), *options)
    assert result.returncode == status and said in result.stdout + result.stderr


def test_diff_says_which_bugs_and_options_come_and_go(tmp_path):
    text = " ".join(cli("diff", toolkit("12.9"), toolkit("13.5")).stdout.split())
    assert "goes neg-max: max(max" in text and "comes stmatrix-at-zero" in text
    assert "ptxas-option-list-arch" in text and "keyword-name" not in text

    others = [f"--{name}=none" for name in ("llc", "clang", "nvvm", "mlir", "sycl", "gpu")]
    saved = tmp_path / "old.json"
    saved.write_text(json.dumps(document("--bugs", "--ptxas", toolkit("12.9"), *others)))
    change = {"bug": "neg-max", "before": "present", "after": "absent"}
    assert change in document("diff", saved, toolkit("13.5"))["bugs"]


def test_a_pytest_marker_skips_where_the_bug_is(pytester):
    pytester.makepyfile(
        """
        import pytest

        @pytest.mark.ptxas("!ptxas-bug-neg-max")
        def test_reach(ptxas):
            assert ptxas.report.version.release == "13.5"
        """
    )
    result = pytester.runpytest("--ptxas", toolkit("12.9"), "--ptxas", toolkit("13.5"))
    result.assert_outcomes(passed=1, skipped=1)
