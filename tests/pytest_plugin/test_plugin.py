import pytest

from support import kernel, toolkit
from verifying import INPUTS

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


def test_mistakes_fail_and_a_launch_with_no_gpu_and_no_interpreter_skips(pytester, monkeypatch):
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
    result = pytester.runpytest_subprocess("--ptxas-interpret=no")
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


def test_every_requirement_counts(pytester):
    pytester.makepyfile(TESTS)
    options = ("--ptxas-require=ptxas-sm_35", "--ptxas-require=ptxas")
    assert pytester.runpytest_subprocess(*options).ret == pytest.ExitCode.USAGE_ERROR


def test_the_fixture_builds_as_verify_does(pytester):
    pytester.makepyfile(f"""
        import pathlib, pytest

        INPUTS = pathlib.Path({str(INPUTS)!r})

        def test_it(ptxas):
            undefined, volta = INPUTS / "libdevice_missing.ptx", {kernel("6.0", "sm_70")!r}
            assert ptxas.assemble(undefined, check=False).verdict == "invalid"
            assert ptxas.assemble(undefined, whole_program=True, check=False).verdict == "invalid"
            assert ptxas.assemble(undefined, relocatable=True).flags == ("-c",)
            assert ptxas.assemble(volta, check=False).verdict == "dropped"
            assert ptxas.assemble(volta, retarget=True).arch == "sm_75"
            assert ptxas.assemble(volta, (9, 0)).cubin and ptxas.version >= (13, 0)
            assert ptxas.assemble(INPUTS / "spill.ptx").kernels[0].spill_stores == 236
            with pytest.raises(pytest.fail.Exception, match="C7514"):
                ptxas.assemble(INPUTS / "wgmma_serial.ptx", strict=True)
    """)
    pytester.runpytest_subprocess(f"--ptxas={toolkit('13.5')}").assert_outcomes(passed=1)


AHEAD = f"""
import pathlib, threading, pytest
from ptxprobe.pytest_plugin import lookahead

lookahead.core_count = lambda: 2
threads, build = [], lookahead.build_one

def watched(*arguments):
    threads.append(threading.current_thread() is threading.main_thread())
    return build(*arguments)

lookahead.build_one = watched

def module(name):
    return {kernel()!r}.replace(" k(", f" {{name}}(")

@pytest.mark.parametrize("arch", [80, 90])
@pytest.mark.parametrize("text", [module(name) for name in "abc"])
def test_foreseen(ptxas, text, arch):
    result = ptxas.assemble(text, arch)
    assert (result.toolkit, result.arch) == (ptxas.version, f"sm_{{arch}}")
    assert module(result.kernels[0].name) == text

def test_each_was_built_once_and_only_the_first_in_its_own_time(request):
    is_off = request.config.getoption("ptxas_no_lookahead")
    assert sorted(threads) == [is_off] * 11 + [True]

@pytest.mark.parametrize("path", [pathlib.Path(f"{{name}}.ptx") for name in "def"])
def test_a_file_that_is_rewritten_is_built_anew(ptxas, path):
    for name in "def":
        pathlib.Path(f"{{name}}.ptx").write_text(module(f"for_{{path.stem}}"))
    assert ptxas.assemble(path).kernels[0].name == f"for_{{path.stem}}"
"""


@pytest.mark.parametrize("options", [[], ["--ptxas-no-lookahead"]])
def test_the_next_cases_are_built_ahead(pytester, fresh_home, options):
    pytester.makepyfile(AHEAD)
    toolkits = [f"--ptxas={toolkit(release)}" for release in ("12.4", "13.5")]
    pytester.runpytest_subprocess(*toolkits, *options).assert_outcomes(passed=19)
