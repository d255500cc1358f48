"""`.ci/check_mutants.py` passes a real test, and can fail."""

import sys

import pytest

import support

pytestmark = support.posix_only

LLC = "llc < %s -mtriple=nvptx64 -mcpu=sm_80"
ASSEMBLE = f"; RUN: {LLC} | %ptxas-verify -arch=sm_80\n"
CHECKED = f"; RUN: {LLC} | FileCheck %s\n"
CODE = "define ptx_kernel void @k() {\n  ret void\n}\n"


def check_mutants(folder, tests, **options):
    for name, text in tests.items():
        support.write(folder / name, ASSEMBLE + text + CODE)
    return support.run(sys.executable, support.ROOT / ".ci" / "check_mutants.py", folder, **options)


@pytest.mark.parametrize("filecheck", [None, "python"])
def test_tests_of_the_code_or_of_the_header_pass(tmp_path, filecheck):
    tests = {
        "code.ll": f"{CHECKED}; CHECK: .entry k(\n",
        "header.ll": f"; RUN: {LLC} -o %t\n; RUN: FileCheck %s --input-file %t\n; CHECK: sm_80\n",
    }
    result = check_mutants(tmp_path, tests, env={"PTXPROBE_FILECHECK": filecheck})
    assert result.stdout == "2 of 2 FileCheck calls fail without their input\n", result.stderr
    assert result.returncode == 0


def test_each_kind_of_vacuous_test_is_named(tmp_path):
    second_call = f"; RUN: {LLC} | FileCheck %s --check-prefix=WEAK\n; WEAK: .version\n"
    tests = {
        "only-not.ll": f"{CHECKED}; CHECK-NOT: trap\n",
        "second-call.ll": f"{CHECKED}; CHECK: .entry k(\n{second_call}",
        "unread.ll": "; CHECK: .entry k(\n",
        "broken.ll": f"{CHECKED}; CHECK: .entry other(\n",
        "skipped.ll": f"; REQUIRES: ptxas-sm_35\n{CHECKED}; CHECK: .entry k(\n",
    }
    result = check_mutants(tmp_path, tests)
    assert result.returncode == 1
    for line in (
        f"survives: FileCheck {tmp_path}/only-not.ll\n",
        f"survives: FileCheck {tmp_path}/second-call.ll --check-prefix=WEAK\n",
        f"no RUN line reads its CHECK lines: {tmp_path.name}/unread.ll\n",
        f"fails as it is: {tmp_path.name}/broken.ll",
        f"do not run here: {tmp_path.name}/skipped.ll\n",
        "1 of 3 FileCheck calls",
    ):
        assert line in result.stdout
