"""`ptxprobe test` across toolkits: tables, baselines and shards."""

import json
import shlex

import pytest

from ptxprobe.gate.pairing import counterpart
from ptxprobe.values.version import Version
from support import cli, kernel, posix_only, ptx_test, results, toolkit, write

VERIFY = "RUN: %ptxas-auto < %s"
VOLTA = "RUN: %if ptxas-sm_70 %{ %ptxas-verify -arch=sm_70 < %s %}"


@pytest.fixture
def suite(tmp_path):
    folder = tmp_path / "suite"
    ptx_test(folder / "steady.ptx", VERIFY)
    ptx_test(folder / "old" / "volta.ptx", VOLTA, module=kernel("6.0", "sm_70"))
    return folder


def on(*releases):
    return [f"--ptxas={toolkit(release)}" for release in releases]


def changes(*arguments):
    done = cli(*arguments, "--format", "json")
    found = json.loads(done.stdout)["changes"]
    return done.returncode, {each["test"].partition("/")[2]: each for each in found}


def test_the_table_has_only_rows_that_fail_or_differ_and_a_rerun_for_each_failure(suite):
    broken = ptx_test(suite / "new (1).ptx", VERIFY, module=kernel("8.5"))
    text = cli("test", suite, *on("12.4", "13.0")).stdout
    rows = {
        line.split("  ")[0]: line.split()[-2:]
        for line in text.splitlines()
        if line.startswith("suite/")
    }
    assert rows == {"suite/new (1).ptx": ["FAIL", "PASS"], "suite/old/volta.ptx": ["PASS", "PASS*"]}
    [rerun] = [
        shlex.split(line)[1:] for line in text.splitlines() if line.startswith("  ptxprobe test")
    ]
    again = cli(*rerun)
    assert again.returncode == 1 and "Unsupported .version 8.5" in again.stdout
    ptx_test(broken, VERIFY)
    assert "PASSED: 1 module assembled" in cli(*rerun).stdout


@pytest.mark.parametrize(
    "test_format",
    [
        "lit.formats.ShTest()",
        "type('Mine', (lit.formats.ShTest,), {})()",
        pytest.param(
            "lit.formats.ShTest(); config.test_format.execute_external = True", marks=posix_only
        ),
    ],
)
def test_a_users_own_suite_keeps_its_format_and_is_counted(suite, test_format):
    config = "import lit.formats, ptxprobe.lit\nconfig.name, config.suffixes = 'own', ['.ptx']\n"
    config += f"print('not JSON')\nconfig.test_format = {test_format}\n"
    write(suite / "lit.cfg.py", config)
    assert "ptxprobe.lit.configure(config, lit_config)" in cli("test", suite).stderr
    write(suite / "lit.cfg.py", config + "ptxprobe.lit.configure(config, lit_config)")
    ptx_test(suite / "typo.ptx", "UNSUPPORTED: my-own-name", "RUN: %if ptxas-sm80 %{ false %}")
    ptx_test(suite / "unprobed.ptx", "REQUIRES: ptxas-has-wgmma", VERIFY)
    _, found = results(suite, *on("12.9"))
    assert {each["test"]: (each["status"], each["assembled"]) for each in found.values()} == {
        "own/old/volta.ptx": ("PASS", 1),
        "own/steady.ptx": ("PASS", 1),
        "own/typo.ptx": ("UNRESOLVED", 0),
        "own/unprobed.ptx": ("UNRESOLVED", 0),
    }


def test_a_suites_own_kind_of_failure_fails_the_run(suite):
    config = """
        import lit.formats, lit.Test, ptxprobe.lit
        config.name, config.suffixes, config.test_format = "own", [".ptx"], lit.formats.ShTest()
        missing = lit.Test.ResultCode("NOEXE", "Executable Missing", True)
        config.test_format.execute = lambda *_, code=missing: (code, "nothing was built")
        ptxprobe.lit.configure(config, lit_config)
        """
    write(suite / "lit.cfg.py", config)
    status, found = results(suite, "--allow-empty-runs")
    assert (status, found["steady.ptx"]["log"]) == (1, "NOEXE\nnothing was built")


def test_a_config_that_raises_is_one_line(suite):
    write(suite / "lit.cfg.py", "import no_such_module")
    result = cli("test", suite)
    assert result.returncode == 2 and "no_such_module" in result.stderr


def test_filters_and_require(suite):
    assert list(results(suite, "--filter", "suite :: stea")[1]) == ["steady.ptx"]
    assert list(results(suite, "--filter-out", "volta")[1]) == ["steady.ptx"]
    assert cli("test", suite, "--filter", "absent").returncode == 2
    lacking = cli("test", suite, "--require", "gpu", "--gpu", "none")
    assert lacking.returncode == 1 and "gpu is false" in lacking.stderr


def test_saved_results_are_the_same_on_every_run(suite, tmp_path, fresh_home):
    for name, jobs in (("a.json", "-j1"), ("b.json", "-j2")):
        cli("test", suite, *on("13.0", "12.9"), jobs, "--output", tmp_path / name)
    text = (tmp_path / "a.json").read_text()
    assert text == (tmp_path / "b.json").read_text() and str(tmp_path.parent) not in text
    assert sum('"test": ' in line for line in text.splitlines()) == 4 + 2  # Results, checks.


def test_an_upgrade_that_switches_a_check_off_fails_and_names_the_feature(suite, tmp_path):
    each_sm = ["FOR-EACH: sm", VERIFY]
    ptx_test(suite / "each.ptx", *each_sm, module=kernel("%{isa}", "%{sm}"))
    baseline = tmp_path / "baseline.json"
    cli("test", suite, *on("12.9"), "--output", baseline)
    assert changes("test", suite, *on("12.9"), "--baseline", baseline) == (0, {})
    assert cli("test", suite, *on("13.0")).returncode == 0
    status, found = changes("test", suite, *on("13.0"), "--baseline", baseline)
    assert status == 1 and {each["kind"] for each in found.values()} == {"lost-coverage"}
    assert found["old/volta.ptx"]["lost_features"] == ["ptxas-sm_70"]
    assert found["each.ptx@sm_101a"]["lost_features"] == ["ptxas-sm_101a"]
    assert "each.ptx@sm_80" not in found
    text = cli("test", suite, *on("13.0"), "--baseline", baseline).stdout
    assert "suite/old/volta.ptx on 13.0.88: assembled 1 -> 0; lost ptxas-sm_70" in text


def test_only_new_failures_fail_and_a_deleted_test_is_lost(suite, tmp_path):
    baseline = tmp_path / "baseline.json"
    known = ptx_test(suite / "known.ptx", "RUN: false")
    gate = ["test", suite, *on("12.9"), "--baseline", baseline]
    cli("test", suite, *on("12.9"), "--output", baseline)
    assert changes(*gate)[0] == 0
    ptx_test(known, VERIFY)
    ptx_test(suite / "added.ptx", "RUN: false")
    ptx_test(suite / "old" / "also.ptx", VERIFY)
    (suite / "old" / "volta.ptx").unlink()
    status, found = changes(*gate)
    kinds = {"known.ptx": "fixed", "added.ptx": "new-failure", "old/volta.ptx": "lost-coverage"}
    assert (status, {name: each["kind"] for name, each in found.items()}) == (1, kinds)
    assert changes(*gate, "--filter", "steady") == (0, {})


def test_a_launch_that_no_longer_runs_is_lost_coverage(suite, tmp_path):
    baseline = tmp_path / "baseline.json"
    cli("test", suite, *on("12.9"), "--output", baseline)
    baseline.write_text(baseline.read_text().replace('"launched": 0', '"launched": 2', 1))
    status, found = changes("test", suite, *on("12.9"), "--baseline", baseline)
    assert status == 1 and found["old/volta.ptx"]["detail"] == "launched 2 -> 0"


def test_a_baseline_that_cannot_serve_is_refused_and_nothing_is_overwritten(suite, tmp_path):
    baseline, output = tmp_path / "baseline.json", write(tmp_path / "out.json", "precious")
    cli("test", suite / "old", *on("12.9"), "--output", baseline)
    whole = baseline.read_text()
    for text, cause in [
        (whole.replace("volta", "turing").replace("suite/", "other/"), "none of these tests"),
        (whole[:-20], "truncated"),
        (whole.replace('"assembled":', '"a":'), "lacks 'assembled'"),
        (cli("--format=json").stdout, "of kind 'report'"),
    ]:
        baseline.write_text(text)
        result = cli("test", suite, "--baseline", baseline, "--output", output)
        assert result.returncode == 2 and cause in result.stderr
    assert output.read_text() == "precious"


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("12.4.99", "12.4.131"),
        ("12.9.86", "12.4.131"),
        ("13.5.1", "13.0.88"),
        ("11.7.1", "11.8.89"),
    ],
)
def test_a_toolkit_is_held_against_the_one_it_upgrades(version, expected):
    saved = list(map(Version, ["11.8.89", "12.4.131", "13.0.88"]))
    assert counterpart(Version(version), saved) == expected


def test_shards_merge_into_the_results_of_one_run(suite, tmp_path):
    toolkit("12.9"), toolkit("13.0")
    ptx_test(suite / "third.ptx", VERIFY)
    matrix = json.loads(cli("shards", "4", "--ptxas", "12.9", "--ptxas", "13.0").stdout)
    files = [tmp_path / f"shard-{job['shard']}.json" for job in matrix["include"]]
    for job, file in zip(matrix["include"], files, strict=True):
        assert cli("test", suite, *job["args"].split(), "--output", file).returncode == 0
    cli("test", suite, *on("12.9", "13.0"), "--output", tmp_path / "whole.out")
    merged = cli(
        "merge", tmp_path, "--baseline", tmp_path / "whole.out", "-o", tmp_path / "merged.out"
    )
    assert merged.returncode == 0
    assert (tmp_path / "merged.out").read_text() == (tmp_path / "whole.out").read_text()
    for parts, cause in [(files[:3], "shard 4 of 4"), ([*files, files[1]], "duplicated")]:
        result = cli("merge", *parts)
        assert result.returncode == 2 and cause in result.stderr


def test_a_toolkit_whose_job_never_ran_is_missed(suite, tmp_path):
    baseline, part = tmp_path / "baseline.json", tmp_path / "part.json"
    cli("test", suite, *on("12.4", "12.9"), "--output", baseline)
    alone = cli("test", suite, *on("12.9"), "--baseline", baseline, "--output", part)
    assert alone.returncode == 0 and "12.4.131 was not run" in alone.stdout
    merged = cli("merge", part, "--baseline", baseline)
    assert merged.returncode == 2 and "12.4.131" in merged.stderr


OWN = """
import lit.formats, ptxprobe.lit
config.name, config.suffixes, config.test_format = {name!r}, [".ptx"], lit.formats.ShTest()
"""
CONFIGURE = "ptxprobe.lit.configure(config, lit_config)\n"


def test_a_nested_suite_is_gated_too(suite, tmp_path):
    write(suite / "lit.cfg.py", OWN.format(name="outer") + CONFIGURE)
    write(suite / "old" / "lit.cfg.py", OWN.format(name="nested"))
    assert "nested does not call configure" in results(suite)[1]["volta.ptx"]["log"]
    write(suite / "old" / "lit.cfg.py", OWN.format(name="nested") + CONFIGURE)
    gone = ptx_test(suite / "old" / "gone.ptx", VERIFY, "CHECK-FOR-EACH: not ours")
    assert cli("test", suite, "--output", tmp_path / "baseline.json").returncode == 0
    gone.unlink()
    status, found = changes("test", suite, "--baseline", tmp_path / "baseline.json")
    assert (status, list(found)) == (1, ["gone.ptx"])


@posix_only
def test_parallelism_groups_are_honoured(tmp_path):
    group = "lit_config.parallelism_groups['gpu'] = 1\nconfig.parallelism_group = 'gpu'"
    write(tmp_path / "lit.cfg.py", OWN.format(name="own") + CONFIGURE + group)
    for name in "abcd":
        alone = "RUN: sh -c 'mkdir lock && sleep 0.2 && rmdir lock'"
        ptx_test(tmp_path / f"{name}.ptx", alone, VERIFY)
    assert cli("test", tmp_path, "-j4").returncode == 0
