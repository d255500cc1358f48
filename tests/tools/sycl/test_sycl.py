"""Finding a SYCL compiler, building with it, and reusing its builds.

SYCL's headers take five seconds to read, so most programs here declare their kernels without them.
"""

import os
import re
import shlex
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import support
from compilers import llvm_program, run_native
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.tools import programs
from ptxprobe.tools.call import Call
from ptxprobe.tools.sycl import probe as finding
from ptxprobe.tools.sycl import reuse
from ptxprobe.tools.sycl.build import prerequisites
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, UNSUPPORTED

pytestmark = support.posix_only

SUITE = support.ROOT / "test-suites" / "sycl"
LAUNCH = "template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &f) { f(); }\n"
PINNED = ("--cuda-gpu-arch=sm_75", "--cuda-feature=+ptx70")


@pytest.fixture(scope="module")
def icpx():
    folder = os.environ.get("PTXPROBE_TEST_SYCL")
    found = folder and shutil.which("icpx", path=os.path.join(folder, "bin"))
    return found or support.missing("needs DPC++ 2025.3 in the folder PTXPROBE_TEST_SYCL")


@pytest.fixture
def sycl(icpx, tmp_path):
    """Run `%sycl` in `tmp_path`, with nothing in its environment."""

    def run(*arguments, ptxas=None):
        call = Call(arguments, cwd=str(tmp_path), env={"PATH": ""}, program=icpx)
        return support.call_tool("%sycl", call._replace(ptxas=str(ptxas or support.newest())))

    return run


@pytest.fixture
def builds(icpx, monkeypatch):
    """The arguments of each build that really runs."""
    finding.probe(icpx)
    seen, build = [], reuse.build
    monkeypatch.setattr(
        reuse, "build", lambda call, *rest: seen.append(call.arguments) or build(call, *rest)
    )
    return seen


def program(path, *bodies, top=""):
    """A program with the kernels `_ZTS2k0`, `_ZTS2k1` and so on, each given `float *out`."""
    names = "".join(f"class k{number};\n" for number in range(len(bodies)))
    calls = "".join(f"launch<k{at}>([=] {{ {body}; }});\n" for at, body in enumerate(bodies))
    support.write(path, f"{top}\n{LAUNCH}{names}int main() {{ float *out = nullptr;\n{calls}}}\n")
    return path.name


def test_features_follow_what_it_builds(icpx, sycl, tmp_path):
    report = finding.probe(os.environ["PTXPROBE_TEST_SYCL"])
    assert report.path == icpx
    assert report.version.startswith("2025.3")
    assert {"sycl", "sycl-isa-8.8", "sycl-bug-reqntid-3d"} <= report.features
    source = program(tmp_path / "a.cpp", "*out = 1")
    # The back end knows both.
    for sm, is_known in (("sm_90a", True), ("sm_100f", False)):
        assert (f".target {sm}" in sycl(source, f"--cuda-gpu-arch={sm}").text) == is_known
        assert (f"sycl-{sm}" in report.features) == is_known


def test_the_bug_is_probed_and_not_taken_from_the_version(icpx, tmp_path):
    without = "-Dreqd_work_group_size=work_group_size_hint"
    configuration = shlex.quote(icpx.removesuffix("icpx") + "x86_64-conda-linux-gnu-icpx.cfg")
    body = f'ICPXCFG={configuration} exec {shlex.quote(icpx)} {without} "$@"'
    real, other = finding.probe(icpx), finding.probe(str(support.script(tmp_path / "icpx", body)))
    assert other.version == real.version
    assert real.features - other.features == {"sycl-bug-reqntid-3d"}


@pytest.mark.parametrize("name", ["reqd-work-group-size-3d.cpp", "property-work-group-size-3d.cpp"])
def test_an_expected_failure_fails_by_its_bug_alone(sycl, name):
    test = str(SUITE / name)
    wrong = sycl(test, *PINNED).stdout
    mended = wrong.replace(b".reqntid 3, 5", b".reqntid 7, 5, 3")
    for ptx, status in ((wrong, 1), (mended, 0)):
        assert run_native("FileCheck", [test], ptx).returncode == status
        launched = support.call_tool("%cpu-run", Call((test,), ptx, ptxas=support.newest()))
        assert launched.status == status, launched.text
    assert [check.kind for check in launched.checks if check.subject] == ["interpreted"] * 2


def test_a_choice_that_does_not_work_is_an_error(tmp_path):
    assert not finding.probe("none").features
    with pytest.raises(NotFound, match="--sycl"):
        finding.probe("no-such-icpx")
    with pytest.raises(NotFound, match="has no icpx or clang"):
        finding.probe(str(tmp_path))
    with pytest.raises(BrokenTool, match="hands no PTX to ptxas"):
        finding.probe(str(support.script(tmp_path / "idle", "true")))
    with pytest.raises(BrokenTool, match="SIGSEGV"):
        finding.probe(str(support.script(tmp_path / "crashes", "kill -SEGV $$")))


def test_a_clang_without_sycl_for_nvidia_says_why():
    with pytest.raises(BrokenTool, match=r"cannot build SYCL for NVIDIA GPUs; it says .*fsycl-t"):
        finding.probe(llvm_program("clang++"))


def test_with_none_the_advice_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "_folders", list)
    monkeypatch.setattr(finding, "_ONEAPI", str(tmp_path / "icpx"))
    report = finding.probe(None)
    assert not report.features
    assert "install conda-forge's dpcpp_linux-64" in report.advice


def test_the_chosen_ptxas_judges_one_build(sycl, builds, tmp_path):
    source = program(tmp_path / "a.cpp", "*out = 1")
    volta = (source, "--cuda-gpu-arch=sm_70", "--cuda-feature=+ptx70")
    old, new = (sycl(*volta, ptxas=support.toolkit(release)) for release in ("11.8", "13"))
    assert ".entry _ZTS2k0(" in old.text
    assert [check.kind for check in old.checks + new.checks] == ["assembled", "rejected"]
    assert "'sm_70' is not defined" in new.text
    assert not (new.stdout or new.fault)
    assert len(builds) == 1


@pytest.mark.parametrize(("release", "isa", "sm"), [("11.8", "7.8", "52"), ("13", "8.8", "75")])
def test_the_default_target_is_one_that_both_have(sycl, tmp_path, release, isa, sm):
    made = sycl(program(tmp_path / "a.cpp", "*out = 1"), ptxas=support.toolkit(release))
    assert f".version {isa}\n.target sm_{sm}\n" in made.text


def test_ptxas_gets_the_compilers_options_and_each_split_module(sycl, tmp_path):
    source = program(tmp_path / "a.cpp", "*out = 1", "*out = 2")
    log = tmp_path / "logs" / "ptxas.log"
    ptxas = support.script(log.with_name("ptxas"), f'echo "$@" >> "{log}"; exec "$REAL" "$@"')
    split = (
        source,
        *PINNED,
        "-fsycl-device-code-split=per_kernel",
        "-Xcuda-ptxas",
        "-maxrregcount=40",
    )
    second = sycl("--kernel=_ZTS2k1", *split, ptxas=ptxas)
    assert re.findall(r"\.entry (\w+)", second.text) == ["_ZTS2k1"]
    assert len(second.checks) == len(re.findall("sm_75 .*-maxrregcount=40", log.read_text())) == 2
    absent = sycl("--kernel=k1", *split)
    assert absent.fault.kind == MISTAKE
    assert "_ZTS2k0" in absent.text


def test_libdevice_is_that_of_the_chosen_toolkit(sycl, tmp_path):
    top = 'extern "C" __attribute__((sycl_device)) float __nv_erff(float);'
    source = program(tmp_path / "a.cpp", "*out = __nv_erff(*out)", top=top)
    linked = sycl(source, *PINNED, ptxas=support.toolkit("12.4"))
    assert linked.ok
    assert "ex2.approx" in linked.text
    alone = sycl(source, *PINNED, ptxas=support.script(tmp_path / "ptxas", 'exec "$REAL" "$@"'))
    assert alone.fault.kind == UNSUPPORTED
    assert "calls __nv_erff" in alone.text


def test_only_an_answer_about_the_source_is_a_refusal(sycl, tmp_path):
    refused = sycl(program(tmp_path / "bad.cpp", "*out = undeclared"))
    assert refused.rejected
    assert not refused.fault
    assert "undeclared identifier" in refused.text
    source = program(tmp_path / "a.cpp", "*out = 1")
    for line in ([source, "-o", "x"], [source, "--no-such"], [source, "-fsyntax-only"], ["no.cpp"]):
        assert sycl(*line).fault.kind == MISTAKE, line
    crashing = program(tmp_path / "crash.cpp", top="#pragma clang __debug crash")
    assert sycl(crashing, "-fno-crash-diagnostics").fault.kind == BREAKDOWN


def test_a_build_is_reused_until_something_that_it_read_changes(sycl, builds, tmp_path):
    folder = tmp_path / "a $trange #folder"
    program(folder / "a.cpp", "*out = VALUE", top='#include "value.h"')
    neighbour = support.write(folder / "b.cpp", "")
    header = support.write(tmp_path / "include" / "value.h", "#define VALUE 1")

    def stored(*options):
        reuse._in_memory.clear()  # As in a new run.
        made = sycl(str(folder / "a.cpp"), *PINNED, "-Iinclude", *options)
        return re.search(r"st\.global.*, (\d+);", made.text)[1], len(builds)

    one, two, four = "1065353216", "1073741824", "1082130432"
    assert stored() == stored() == (one, 1)
    support.write(folder / "b.new", "// saved by an editor").replace(neighbour)
    assert stored() == (one, 1)
    header.write_text("#define VALUE 2")
    assert stored() == (two, 2)
    support.write(folder / "value.h", "#define VALUE 4")
    assert stored() == (four, 3)
    assert stored("-DOTHER") == (four, 4)


def test_a_build_of_several_sources_is_never_reused(sycl, builds, tmp_path):
    support.write(tmp_path / "other.cpp", "void other() {}")
    line = (program(tmp_path / "a.cpp", "*out = 1"), "other.cpp", *PINNED)
    assert sycl(*line).ok
    assert sycl(*line).ok
    assert len(builds) == 2


def test_a_user_gives_only_the_path(icpx, tmp_path):
    top = """// RUN: %sycl %s | FileCheck %s
             // CHECK: .entry _ZTS2k0("""
    program(tmp_path / "suite" / "store.cpp", "*out = 1", top=top)
    support.write(tmp_path / "suite" / "lit.local.cfg.py", 'config.suffixes = [".cpp"]')
    bare = {"PATH": "/nonexistent", "CONDA_PREFIX": None, "LD_LIBRARY_PATH": None}
    status, results = support.results(tmp_path / "suite", f"--sycl={icpx}", env=bare)
    assert (status, results["store.cpp"]["assembled"]) == (0, 1)
    if not os.path.exists(finding._ONEAPI):
        done = support.cli("test", tmp_path / "suite", env=bare)
        assert "install conda-forge's dpcpp_linux-64" in done.stdout


@given(st.lists(st.text("ab/. #$:é", min_size=1), min_size=1), st.sampled_from([" ", " \\\n  "]))
def test_names_in_a_make_rule_come_back(names, gap):
    escaped = (re.sub("[ #]", r"\\\g<0>", name).replace("$", "$$") for name in names)
    assert prerequisites(f"a.out: {gap.join(escaped)}\n") == names
