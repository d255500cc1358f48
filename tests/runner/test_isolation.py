"""No file and no remembered answer of one toolkit's run changes another's result."""

import json
import os
import sys

import pytest

from compilers import llvm_program
from ptxprobe.runner.room import Room
from support import (
    DATA,
    cli,
    kernel,
    own_suite,
    posix_only,
    ptx_test,
    results,
    script,
    toolkit,
    write,
)

VERIFY = "%ptxas-verify -arch=sm_80"


def on_both(folder, *options):
    """The exit status on 12.9 and 13.0, and each test's status on each."""
    both = ("--ptxas", toolkit("12.9"), "--ptxas", toolkit("13.0"))
    done = cli("test", folder, *both, "--format=json", *options)
    statuses = {}
    for each in json.loads(done.stdout)["results"]:
        statuses.setdefault(each["test"].rpartition("/")[2], []).append(each["status"])
    return done.returncode, statuses


@posix_only
@pytest.mark.parametrize(("folder", "test"), [("memo", "elf.ptx"), ("leftover", "k.ptx")])
def test_a_test_fails_in_a_matrix_as_it_does_alone(folder, test):
    status, found = on_both(DATA / "runner" / "matrix" / folder)
    assert (status, found[test]) == (1, ["PASS", "FAIL"])


def test_a_toolkit_on_which_nothing_was_assembled_fails_the_run():
    assert on_both(DATA / "runner" / "matrix" / "empty") == (1, {"volta.ptx": ["PASS", "PASS"]})


@posix_only
@pytest.mark.parametrize("test_format", [None, "lit.formats.ShTest()", "Own()"])
def test_nothing_that_a_run_wrote_is_there_for_the_next(tmp_path, test_format):
    suite = tmp_path / "above" / "suite"
    places = {"t": "%t.a", "here": "made", "output": "Output/made", "tmpdir": "$TMPDIR/made"}
    places["above"] = "../made"
    for name, place in places.items():
        lines = (f"%if ptxas-sm_70 %{{ sh -c 'echo > {place}' %}}", f"sh -c 'test -f {place}'")
        ptx_test(suite / f"{name}.ptx", f"RUN: {VERIFY} < %s", *(f"RUN: {line}" for line in lines))
    if test_format:
        own_suite(suite, test_format)
    _, found = on_both(suite, "-j1")
    assert found == {f"{name}.ptx": ["PASS", "FAIL"] for name in places}


@posix_only
def test_a_suites_tests_see_the_files_of_lits_folder_and_a_failure_keeps_its_own(tmp_path):
    suite = own_suite(tmp_path / "suite")
    write(tmp_path / "above.txt", kernel())
    write(suite / "Inputs" / "beside.txt", kernel())
    ptx_test(suite / "a.ptx", f"RUN: {VERIFY} < Inputs/beside.txt", f"RUN: {VERIFY} < ../above.txt")
    ptx_test(suite / "b.ptx", "RUN: echo kept > %t", "RUN: rm -r Inputs", "RUN: not cat %t")
    ptx_test(suite / "c.ptx", f"RUN: {VERIFY} < Inputs/beside.txt")
    _, found = results(suite, "-j1")
    assert [each["status"] for each in found.values()] == ["PASS", "FAIL", "PASS"]
    kept = suite / "Output" / "b.ptx.tmp"
    assert kept.read_text() == "kept\n" and str(kept) in found["b.ptx"]["log"]


@posix_only
def test_a_substitution_may_lead_to_the_folder_above(tmp_path):
    write(tmp_path / "above.txt", kernel())
    more = "config.substitutions.append(('%above', '../above.txt'))"
    test = ptx_test(own_suite(tmp_path / "suite", more=more) / "a.ptx", f"RUN: {VERIFY} < %above")
    assert results(test)[1]["a.ptx"]["assembled"] == 1


@posix_only
def test_a_file_that_was_there_before_is_not_written_through(tmp_path):
    stale = write(own_suite(tmp_path) / "k.cubin", "stale")
    lines = ("%if ptxas-sm_70 %{ %ptxas -arch=sm_80 %s -o k.cubin %}", "not grep stale k.cubin")
    ptx_test(tmp_path / "a.ptx", *(f"RUN: {line}" for line in lines))
    assert on_both(tmp_path)[1] == {"a.ptx": ["PASS", "FAIL"]} and stale.read_text() == "stale"


def test_work_dir_keeps_each_toolkits_files(tmp_path):
    ptx_test(tmp_path / "suite" / "a.ptx", "RUN: %ptxas -arch=sm_80 %s -o %t.cubin")
    on_both(tmp_path / "suite", "--work-dir", tmp_path / "work")
    cubins = sorted((tmp_path / "work").rglob("a.ptx.tmp.cubin"))
    assert [path.parent.name[:4] for path in cubins] == ["12.9", "13.0"]
    assert cubins[0].read_bytes() != cubins[1].read_bytes()


@posix_only
def test_a_users_llc_runs_once_in_a_matrix_and_again_in_the_next_run(tmp_path):
    calls, module = tmp_path / "calls", write(tmp_path / "out.txt", kernel())
    llc = script(tmp_path / "bin" / "llc", f"echo >> {calls}; cat {module}")
    suite = own_suite(tmp_path / "suite", more=f"config.substitutions.append(('llc', '{llc}'))")
    lines = (f"llc < %s | {VERIFY}", "llc < %s | sed s/k/j/ | %ptxas-auto")
    ptx_test(suite / "a.ptx", *(f"RUN: {line}" for line in lines))
    assert on_both(suite)[0] == 0 and len(calls.read_text()) == 1
    module.write_text("broken")
    assert on_both(suite)[0] == 1


@posix_only
def test_a_test_that_generates_its_input_does_so_once_unless_it_asks_ptxas(tmp_path):
    calls, suite = (
        tmp_path / "calls",
        own_suite(tmp_path / "suite", first="config.suffixes = ['a.py', 'b.py']"),
    )
    code = f"open({str(calls)!r}, 'a').write('x'); print({kernel()!r})"
    write(suite / "a.py", f"# RUN: {sys.executable} %s > %t\n# RUN: {VERIFY} < %t\n{code}")
    asking = "import os; os.system('ptxas --version')"
    write(suite / "b.py", f"# RUN: {sys.executable} %s | grep 'release 12'\n{asking}")
    assert on_both(suite)[1] == {"a.py": ["PASS", "PASS"], "b.py": ["PASS", "FAIL"]}
    assert calls.read_text() == "x"


@posix_only
def test_an_answer_that_depends_on_the_toolkit_is_not_shared(tmp_path):
    suite = own_suite(tmp_path, more="config.environment['RELEASE'] = str(ptxas.version)")
    script(tmp_path / "bin" / "clang", 'echo made; [ "${RELEASE%%.*}" = 12 ]')
    ptx_test(suite / "a.ptx", f"RUN: {tmp_path}/bin/clang")
    assert on_both(suite)[1] == {"a.ptx": ["PASS", "FAIL"]}
    own_suite(tmp_path)
    script(tmp_path / "bin" / "clang", "ptxas --version")
    ptx_test(suite / "a.ptx", f"RUN: {tmp_path}/bin/clang | grep 'release 12'")
    assert on_both(suite)[1] == {"a.ptx": ["PASS", "FAIL"]}


@posix_only
def test_a_precompiled_header_is_made_again_for_each_toolkit(tmp_path):
    lines = (
        "echo 'int f(void);' > %t.h",
        "touch -t 20200101%if ptxas-sm_70 %{1200%} %else %{1300%} %t.h",
        "clang -x c-header %t.h -o %t.pch",
        "timeout 60 clang -include-pch %t.pch -fsyntax-only -x c /dev/null",
    )
    ptx_test(tmp_path / "a.ptx", *(f"RUN: {line}" for line in lines))
    assert on_both(tmp_path, f"--clang={llvm_program('clang')}")[1] == {"a.ptx": ["PASS", "PASS"]}


@posix_only
def test_clearing_a_workplace_reads_no_folder_that_the_test_left_alone(tmp_path, monkeypatch):
    """That keeps a suite's time linear in its tests, which all lie in such a folder."""
    room, suite = Room(str(tmp_path)), write(tmp_path / "suite" / "a.ptx", "").parent
    with room.workplace(str(suite)):
        listed = []
        for name in ("scandir", "listdir"):
            real = getattr(os, name)
            monkeypatch.setattr(os, name, lambda path, real=real: listed.append(path) or real(path))
    with room.workplace(str(suite)) as place:
        open(os.path.join(place.output, "a.tmp"), "w").close()
    assert listed == [place.output] and os.listdir(place.output) == []
