"""`ptxas-bug-*` and `%sass` in lit tests, under our runner and under stock lit."""

import pytest

from support import DATA, lit, posix_only, ptx_test, results, script, toolkit, write

NEG_MAX = (DATA / "ptx" / "wrong_neg_max.ptx").read_text()
KEEPS_NEGATION = ("RUN: %sass < %s | FileCheck %s", "CHECK-LABEL: reach:", "CHECK: -R0")


@pytest.mark.parametrize(("release", "status"), [("12.9", "XFAIL"), ("13.5", "PASS")])
def test_xfail_follows_the_bug(tmp_path, release, status):
    ptx_test(tmp_path / "a.ptx", "XFAIL: ptxas-bug-neg-max", *KEEPS_NEGATION, module=NEG_MAX)
    code, found = results(tmp_path, "--ptxas", toolkit(release))
    assert (code, found["a.ptx"]["status"]) == (0, status)


def test_without_nvdisasm_a_guard_on_a_miscompile_is_unsupported(tmp_path):
    ptx_test(tmp_path / "guarded.ptx", "RUN: %if !ptxas-bug-neg-max %{ %ptxas-auto < %s %}")
    ptx_test(tmp_path / "code.ptx", *KEEPS_NEGATION, module=NEG_MAX)
    ptx_test(tmp_path / "plain.ptx", "REQUIRES: ptxas-bug-keyword-name", "RUN: %ptxas-auto < %s")
    _, found = results(tmp_path, "--ptxas", toolkit("13.5"), "--nvdisasm", "none")
    statuses = {name: record["status"] for name, record in found.items()}
    assert statuses == {
        "guarded.ptx": "UNSUPPORTED",
        "code.ptx": "UNSUPPORTED",
        "plain.ptx": "PASS",
    }


@posix_only
def test_a_guard_on_a_canary_that_ended_strangely_is_unresolved(tmp_path):
    body = 'case "$*" in *canary.cubin*) exit 255;; esac\nexec "$REAL" "$@"'
    ptxas = script(tmp_path / "bin" / "ptxas", body)
    ptx_test(tmp_path / "tests" / "a.ptx", "REQUIRES: !ptxas-bug-neg16", "RUN: %ptxas-auto < %s")
    code, found = results(tmp_path / "tests", "--ptxas", ptxas)
    assert (code, found["a.ptx"]["status"]) == (1, "UNRESOLVED")


def test_a_suite_of_ones_own_gets_the_features_and_sass(tmp_path):
    write(
        tmp_path / "lit.cfg.py",
        """
        import lit.formats, ptxprobe.lit
        config.name, config.suffixes, config.test_format = "mine", [".ptx"], lit.formats.ShTest()
        ptxprobe.lit.configure(config, lit_config, bugs=True)
        """,
    )
    lines = ("REQUIRES: ptxas-bug-neg-max", "RUN: %sass < %s | grep 'VIMNMX3 R5, R0, R0'")
    ptx_test(tmp_path / "a.ptx", *lines, module=NEG_MAX)
    result = lit("-v", tmp_path, f"-Dptxas={toolkit('12.9')}")
    assert "PASS: mine :: a.ptx" in result.stdout, result.stdout + result.stderr
