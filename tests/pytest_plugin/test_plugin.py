import pytest

from support import kernel, toolkit

TESTS = f"""
import pytest

@pytest.mark.ptxas("ptxas-has-wgmma && ptxas-sm_90a")
def test_marked():
    pass

def test_fixture(ptxas):
    assert ptxas.assemble({kernel()!r}).arch == "sm_80"
    assert ptxas.assemble({kernel()!r}, flags="-O1 -lineinfo").verdict == "ok"
    assert ptxas.assemble("nonsense", check=False).verdict == "invalid"
    assert ptxas.supports("ptxas-sm_35") == (ptxas.report.version < "12.0")

def test_unrelated():
    pass
"""


def test_the_option_parametrises_only_tests_that_use_ptxas(pytester):
    pytester.makepyfile(TESTS)
    result = pytester.runpytest_subprocess(
        "-v", "-rs", f"--ptxas={toolkit('11.8')}", f"--ptxas={toolkit('12.4')}"
    )
    result.assert_outcomes(passed=4, skipped=1)
    result.stdout.fnmatch_lines(
        ["*test_fixture[[]ptxas-11.8.89[]] PASSED*", "*first appears in 12.0*"]
    )


def test_without_the_option_the_default_ptxas_serves(pytester):
    pytester.makepyfile(TESTS)
    pytester.runpytest_subprocess().assert_outcomes(passed=3)
    pytester.runpytest_subprocess("--ptxas=none").assert_outcomes(passed=1, skipped=2)


def test_mistakes_fail_and_a_launch_with_no_gpu_skips(pytester, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    pytester.makepyfile(f"""
        import pytest

        @pytest.mark.ptxas("ptxas-sm90")
        def test_misspelt():
            pass

        def test_bad_module(ptxas):
            ptxas.assemble({kernel(body="bogus;")!r})

        def test_bad_launch(ptxas):
            ptxas.run({kernel()!r}, "// LAUNCH: other<<<1, 1>>>()")

        def test_no_launch(ptxas):
            ptxas.run({kernel()!r})

        def test_launch(ptxas):
            ptxas.run({kernel()!r}, "// LAUNCH: k<<<1, 1>>>()")
    """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(errors=1, failed=3, skipped=1)
    result.stdout.fnmatch_lines(["*did you mean ptxas-sm_90?*"])


@pytest.mark.parametrize("option", ["--ptxas=12.7", "--ptxas-require=ptxas-sm_35"])
def test_a_choice_that_cannot_be_met_stops_the_run(pytester, option):
    pytester.makepyfile(TESTS)
    assert pytester.runpytest_subprocess(option).ret == pytest.ExitCode.USAGE_ERROR


def test_a_run_that_does_not_use_it_loads_nothing_else(pytester):
    pytester.makepyfile("""
        import sys

        def test_modules():
            loaded = {name for name in sys.modules if name.startswith(("ptxprobe", "lit"))}
            assert loaded == {"ptxprobe", "ptxprobe.pytest_plugin"}
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
