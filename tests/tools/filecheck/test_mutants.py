"""`.ci/check_mutants.py` passes a real test, and can fail."""

import re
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
        "header.ll": f"; RUN: {LLC} -o %t\n; RUN: FileCheck %s --input-file %t\n; CHECK: sm_80\n"
        "; RUN: echo written again > %t\n",
        "kinds.ll": f"{CHECKED}; RUN: {LLC} | FileCheck %s --check-prefix CHECK-END\n"
        "; CHECK: .target [[SM:sm_80]]\n; CHECK-NEXT: .address_size\n; CHECK-EMPTY:\n"
        "; CHECK-NOT: trap\n; CHECK{LITERAL}: k(\n; CHECK-END: ret;\n; COM: CHECK: a remark\n",
    }
    result = check_mutants(tmp_path, tests, env={"PTXPROBE_FILECHECK": filecheck})
    assert result.stdout == (
        "4 of 4 FileCheck calls fail without their input\n"
        "8 of 8 CHECK lines fail when made impossible\n"
    ), result.stderr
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
        f"survives: FileCheck {tmp_path}/second-call.ll -check-prefix=WEAK\n",
        f"no RUN line reads its CHECK lines: {tmp_path.name}/unread.ll\n",
        f"fails as it is: {tmp_path.name}/broken.ll",
        f"do not run or pass here: {tmp_path.name}/skipped.ll\n",
        "1 of 3 FileCheck calls",
    ):
        assert line in result.stdout


@pytest.mark.parametrize("filecheck", [None, "python"])
def test_each_line_that_filecheck_passes_over_is_named(tmp_path, filecheck):
    ignored = ["CHECK-NXT: trap", "CHECK-NEXT trap", "CHECK : trap", "CHECK-SM90: trap"]
    lines = "".join(f"; {line}\n" for line in ["CHECK: .entry k(", *ignored])
    result = check_mutants(
        tmp_path, {"typos.ll": CHECKED + lines}, env={"PTXPROBE_FILECHECK": filecheck}
    )
    assert result.returncode == 1
    survivors = re.findall(r"survives: .*typos.ll:(\d+)", result.stdout)
    assert survivors == ["4", "5", "6", "7"], result.stdout + result.stderr
    assert "1 of 5 CHECK lines" in result.stdout
