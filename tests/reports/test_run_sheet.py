"""What the reports of `test` say of coverage, the fast path and very many failures."""

import json
import re
from xml.etree import ElementTree

import jsonschema
import pytest

from ptxprobe import probe
from ptxprobe.gate.runs import decide
from ptxprobe.matrix import results_json
from ptxprobe.matrix.logs import LOGS_LIMIT
from ptxprobe.matrix.results import Result, Run, Toolkit
from ptxprobe.reports import text
from ptxprobe.reports.formats import render
from ptxprobe.reports.run_sheet import sheet_of
from ptxprobe.reports.style import Style
from support import ROOT, cli, kernel, posix_only, ptx_test, toolkit

VERIFY = "RUN: %ptxas-auto < %s"


@pytest.fixture(scope="module")
def covered(tmp_path_factory):
    """A run with --coverage: its folder, with the saved results and the page, and its text."""
    folder = tmp_path_factory.mktemp("covered")
    suite = folder / "suite"
    ptx_test(suite / "sleep.ptx", VERIFY, module=kernel("7.1", "sm_86", "nanosleep.u32 1;"))
    volta = "RUN: %if ptxas-sm_70 %{ %ptxas-verify -arch=sm_70 < %s %}"
    ptx_test(suite / "volta.ptx", volta, module=kernel("6.0", "sm_70"))
    refused = kernel(body="griddepcontrol.wait;")
    ptx_test(suite / "refused.ptx", "RUN: not %ptxas-auto < %s", module=refused)
    ptx_test(suite / "idle.ptx", "RUN: true")
    files = (f"--output={folder / 'saved.json'}", f"--html={folder / 'page.html'}")
    done = cli(
        "test", suite, "--coverage", *files, "--ptxas", toolkit("12.9"), "--ptxas", toolkit("13.0")
    )
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_coverage_is_of_what_ptxas_accepted_and_survives_a_merge(covered):
    document = json.loads(cli("merge", covered[0] / "saved.json", "--format=json").stdout)
    jsonschema.validate(document, json.loads((ROOT / "docs" / "schema.json").read_text()))
    old, new = document["coverage"]
    assert old["families"] == new["families"] == {"nanosleep": 1}
    assert (old["sms"], new["sms"]) == ({"sm_70": 1, "sm_86": 1}, {"sm_86": 1})
    assert (old["isas"], new["isas"]) == ({"6.0": 1, "7.1": 1}, {"7.1": 1})
    assert "griddepcontrol" in new["never_families"] and "fabric" not in new["never_families"]
    assert "sm_80" in new["never_sms"] and "sm_70" not in new["never_sms"]
    assert old["tests_without_ptxas"] == ["suite/idle.ptx"]
    assert new["tests_without_ptxas"] == ["suite/idle.ptx", "suite/volta.ptx"]


def test_the_text_and_the_page_have_the_coverage(covered):
    folder, printed = covered
    for report in (printed, (folder / "page.html").read_text()):
        assert "Coverage of 13.0.88" in report and "sent: nanosleep" in report
        assert "1 of 4 tests, on every toolkit" in report and "volta.ptx on 13.0.88" in report


@posix_only
def test_the_last_line_has_the_share_of_the_fast_path(tmp_path):
    ptx_test(tmp_path / "a.ptx", VERIFY, VERIFY)
    assert cli("test", tmp_path).stdout.endswith("100% of 2 lines on the fast path\n")
    assert cli("test", tmp_path, "--no-fast-path").stdout.endswith(
        "; 0% of 2 lines on the fast path\n"
    )


@pytest.fixture(scope="module")
def many_failures():
    toolkits = tuple(Toolkit(probe(toolkit(release))) for release in ("12.9", "13.0"))
    results = tuple(
        Result(
            f"suite/{number:05}.ptx",
            each.report.version,
            "FAIL",
            log="an error\n" * 400,
            error=f"line {number}; error: cause {number % 2}",
        )
        for number in range(10_500)
        for each in toolkits
    )
    run = Run(toolkits, results, paths=("suite",))
    return run, sheet_of(run, decide(run, None))


def test_the_summary_of_many_failures_has_each_error_once_and_a_rerun_for_each_toolkit(
    many_failures,
):
    summary = text.render(many_failures[1], Style())
    assert summary.count("error: cause 0") == 1 and "and 5,247 more on 12.9.86, 13.0.88" in summary
    assert summary.count("ptxprobe test suite --ptxas") == 2 and summary.count("\n") < 600


def test_the_files_of_many_failures_stay_small_and_say_what_they_leave_out(many_failures):
    run, sheet = many_failures
    page = render("html", sheet)
    assert len(page) < 10 << 20 and "21,000 failures" in page
    assert re.search(r"Left out of this report.*500 rows.*19,000 logs", page)
    assert len(render("markdown", sheet)) < 1 << 20
    junit = render("junit", sheet)
    assert len(junit) < 30 << 20 and ElementTree.fromstring(junit).get("failures") == "21001"
    assert len(results_json.dump(run)) < 2 * LOGS_LIMIT
