"""`--fix` never makes a suite worse: what it changes around a command, and what it leaves."""

# A table of commands reads best with one on each line.
# ruff: noqa: E501

import sys

import pytest
from lint_samples import (
    ISA83,
    LLC,
    LLC32,
    NARROW,
    SM70,
    SM70_AS_75,
    SM90,
    errors,
    fixed,
    guarded,
    review,
    when,
)

MAKE = f"{LLC} -mcpu=sm_90"
CHECK = "%ptxas-verify -arch=sm_90"


def only_on_sm_90(text):
    """`text`, with what stands between « and » behind a guard."""
    return text.replace("«", "%if ptxas-sm_90 %{ ").replace("»", " %}")


@pytest.mark.parametrize(
    "text",
    [
        f"RUN: {MAKE} «| {CHECK}»",
        f"RUN: {MAKE} | tee %t «| {CHECK}»\nRUN: FileCheck %s < %t",
        f"RUN: {MAKE} -o %t && FileCheck %s < %t «&& {CHECK} < %t»",
        f"RUN: {MAKE} -o %t «&& {CHECK} < %t» «; {CHECK} -O0 < %t» && FileCheck %s < %t",
        f"RUN: {MAKE} -o %t\nRUN: «{CHECK} < %t»",
        f"RUN: {MAKE} \\\nRUN:   «| timeout 9 {CHECK} \\\nRUN:   -O0»",
        f"RUN: {MAKE} «| {CHECK} %if asserts %{{-g%}}»",
        f"RUN: {MAKE} «| {CHECK}» %if asserts %{{ && FileCheck %s < %s %}}",
        f"RUN: %if asserts %{{ {MAKE} «| {CHECK}» %}} %else %{{ {MAKE} «| {CHECK}» %}}",
        f"DEFINE: %{{check}} = {CHECK}\nRUN: {MAKE} «| %{{check}}»",
        f"REQUIRES: ptxas\nRUN: {MAKE} | FileCheck %s\nRUN: {MAKE} «| {CHECK}»",
        when("ptxas", f"{MAKE} -o %t && FileCheck %s < %t «&& {CHECK} < %t»"),
        when("ptxas", f"{MAKE} | tee %t «| {CHECK}»") + "\n" + when("ptxas", "FileCheck %s < %t"),
        when("ptxas", f"{LLC} | %ptxas-verify && {MAKE} «| {CHECK}»"),
        when("ptxas", f"{MAKE} «| {CHECK}»") + " %else %{ echo skipped %}",
    ],
)
def test_only_ptxas_goes_behind_a_new_guard(text):
    before = text.replace("«", "").replace("»", "")
    assert fixed(before) == only_on_sm_90(text)
    assert errors(only_on_sm_90(text)) == []


def test_a_first_command_leaves_something_in_its_place():
    text = f"RUN: {MAKE} -o %t\nRUN: @ && FileCheck %s < %t"
    new = guarded("ptxas-sm_90", f"{CHECK} < %t") + " %else %{ true %}"
    assert fixed(text.replace("@", f"{CHECK} < %t")) == text.replace("@", new)


@pytest.mark.parametrize(
    "text",
    [
        when("@", f"{MAKE} -o %t && {CHECK} < %t"),
        when("@", f"{SM90} -v 2>&1 | FileCheck %s"),
        when("@", f"{SM90} -o %t.o") + "\n" + when("@", "nvdisasm %t.o > %t.sass") + "\n" + when("@", "FileCheck %s < %t.sass"),
        f"REQUIRES: @\nRUN: mkdir -p %t\nRUN: {SM90} -o %t/a.o\nRUN: nvdisasm %t/a.o | FileCheck %s",
        f"RUN: {MAKE} %if @ %{{ | {CHECK} %}}",
    ],
)  # fmt: skip
def test_a_guard_is_narrowed_where_all_behind_it_depends_on_ptxas(text):
    assert fixed(text.replace("@", "ptxas")) == text.replace("@", "ptxas-sm_90")


@pytest.mark.parametrize(
    "text",
    [
        f"RUN: {SM90} -v 2>&1 | FileCheck %s",
        f"RUN: {SM90} -o %t.o\nRUN: nvdisasm %t.o | FileCheck %s",
        f"RUN: {SM90}\nRUN: nvdisasm elf.o",
        f"RUN: {SM90} 2> %t.log\nRUN: FileCheck --input-file=%t.log %s",
        when("ptxas", f"{SM90} -o %t.o") + "\nRUN: nvdisasm %t.o",
        when("ptxas", f"{SM90} -o %t.o") + "\n" + when("ptxas", "nvdisasm %t.o && FileCheck %s < %s"),
        f"REQUIRES: ptxas\nRUN: {MAKE} | FileCheck %s\nRUN: {SM90} -o %t.o\nRUN: nvdisasm %t.o",
        f"RUN: false || {CHECK} < %s",
        f"RUN: sh -c '{SM90} && FileCheck %s < %s'",
        f"DEFINE: %{{all}} = {SM90}\nRUN: %{{all}}",
        when("ptxas", f"{LLC} -mattr=+ptx70 %if asserts %{{-mattr=+ptx83%}} | %ptxas-verify"),
        f"XFAIL: ptxas-ge-13.0\n{when('ptxas', f'{LLC} -mattr=+ptx83 | %ptxas-verify -arch=sm_70')}",
        f"XFAIL: *\n{when('ptxas-12.3', SM90)}",
        when("ptxas-12.3", f"{MAKE} | %ptxas-verify -arch=sm_80 -v"),
        when("ptxas-12.3", f"FileCheck %s < %s && {SM70} -v 2>&1 | FileCheck %s"),
        when("ptxas-sm_70", f"{LLC} -o %t") + "\n" + when("ptxas-12.3", "FileCheck %s < %t"),
        when("asserts", guarded("ptxas", f"{SM90} -o %t.o")) + "\n" + when("ptxas", "nvdisasm %t.o"),
        when("ptxas && !ptxas-12.0", f"FileCheck %s < %s && {NARROW}"),
    ],
)  # fmt: skip
def test_an_error_is_left_to_a_person_where_every_edit_would_do_harm(text):
    assert errors(text)
    assert not any(finding.is_fixable for finding in review(text).findings)


def test_a_floor_is_not_put_right_around_a_guard_that_still_lets_a_failure_in():
    line = when("ptxas && !ptxas-12.0", f"FileCheck %s < %s && {NARROW}")
    assert fixed(f"REQUIRES: ptxas-11.8\n{line}") == f"REQUIRES: ptxas-11.8\n{line}"


def test_an_excluded_release_keeps_its_meaning_when_the_guard_is_narrowed():
    assert fixed(when("ptxas && !ptxas-12.0", SM90)) == when("ptxas-sm_90 && !ptxas-12.0", SM90)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (when("ptxas", SM70), when("ptxas-sm_75", SM70_AS_75)),
        (f"RUN: {SM70}", f"RUN: {SM70_AS_75}"),
        (when("ptxas", f"{LLC} -mcpu=sm_70 | %ptxas-verify"), when("ptxas", SM70_AS_75)),
        (when("ptxas-12.2", SM70), when("ptxas-sm_75 && ptxas-isa-8.2", SM70_AS_75)),
        (when("ptxas-sm_70 && ptxas-isa-9.0", SM70), when("ptxas-sm_75 && ptxas-isa-9.0", SM70_AS_75)),
        (when("ptxas", f"{LLC} | %ptxas -c --gpu-name sm_35 -"), when("ptxas-sm_75", f"{LLC} | %ptxas -c --gpu-name sm_75 -")),
        # Where the guard rules out 13, the nearest SM is an older one.
        (when("ptxas-sm_50", f"{LLC} | %ptxas-verify -arch=sm_35"), when("ptxas-sm_50", f"{LLC} | %ptxas-verify -arch=sm_50")),
        (when("ptxas", f"{LLC32} -mcpu=sm_60 | %ptxas-verify"), when("ptxas-sm_60 && ptxas-ptr32", f"{LLC32} -mcpu=sm_60 | %ptxas-verify -arch=sm_60")),
        # No one name serves old and new toolkits.
        (
            when("ptxas", f"{LLC} -mcpu=sm_101a | %ptxas-verify -arch=sm_101a"),
            when("ptxas-isa-8.6", f"{LLC} -mcpu=sm_101a | %ptxas-verify %if ptxas-sm_110a %{{-arch=sm_110a%}} %else %{{-arch=sm_101a%}}"),
        ),
        # The test looks at what ptxas makes of that very SM.
        (when("ptxas", f"{SM70} -v 2>&1 | FileCheck %s"), when("ptxas-sm_70", f"{SM70} -v 2>&1 | FileCheck %s")),
        (when("ptxas", f"{SM70} -Werror"), when("ptxas-sm_70", f"{SM70} -Werror")),
        (
            f"DEFINE: %{{sm}} = sm_70\n{when('ptxas', LLC + ' -mcpu=%{sm} | %ptxas-verify -arch=%{sm}')}",
            f"DEFINE: %{{sm}} = sm_70\n{when('ptxas-sm_70', LLC + ' -mcpu=%{sm} | %ptxas-verify -arch=%{sm}')}",
        ),
        (
            f"DEFINE: %{{go}} = {SM70}\n{when('ptxas', '%{go}')}",
            f"DEFINE: %{{go}} = {SM70_AS_75}\n{when('ptxas-sm_75', '%{go}')}",
        ),
        (
            f"REQUIRES: ptxas-11.0\nRUN: {SM70}\nRUN: {SM90}",
            f"REQUIRES: ptxas-isa-7.0\nRUN: {SM70_AS_75}\n" + only_on_sm_90(f"RUN: {MAKE} «| {CHECK}»"),
        ),
    ],
)  # fmt: skip
def test_a_command_on_a_dropped_sm_keeps_running_wherever_it_can(before, after):
    assert fixed(before) == after
    assert errors(after) == []


def test_a_fix_is_right_outside_the_chosen_toolkits_too():
    text = when("ptxas", f"{LLC} -mcpu=sm_70 | %ptxas-verify")
    assert fixed(text, toolkits=["12"]) == when("ptxas", SM70_AS_75)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (when("ptxas-sm_70", SM70), when("ptxas-sm_75", SM70_AS_75)),
        (when("asserts && ptxas-sm_70 && ptxas-isa-8.2", SM70), when("asserts && ptxas-sm_75 && ptxas-isa-8.2", SM70_AS_75)),
        (f"REQUIRES: ptxas-sm_70\nRUN: {SM70}", f"REQUIRES: ptxas-sm_75\nRUN: {SM70_AS_75}"),
    ],
)  # fmt: skip
def test_a_sound_guard_is_retargeted_on_request_only(before, after):
    assert (len(review(before).offers), fixed(before)) == (1, before)
    assert fixed(before, "dropped-sm") == after


@pytest.mark.parametrize(
    "text",
    [
        when("ptxas-sm_70 && !ptxas-ge-13.0", SM70),
        when("ptxas-sm_70", f"{SM70} -v 2>&1 | FileCheck %s"),
        when("ptxas-sm_70", f"{SM70} && {SM70} -Werror"),
        when("ptxas-sm_70", f"{LLC} | not %ptxas-verify -arch=sm_70"),
        when("ptxas-sm_70", SM70) + " %else %{ FileCheck %s < %s %}",
        when("ptxas-sm_70 && ptxas-ptr32", f"{LLC32} | %ptxas-verify -arch=sm_70"),
        when("ptxas-sm_70", f"{LLC} -o %t") + "\n" + when("ptxas-sm_70", "%ptxas-verify -arch=sm_70 < %t"),
        f"XFAIL: ptxas-12.4\n{when('ptxas-sm_70', SM70)}",
    ],
)  # fmt: skip
def test_no_newer_sm_is_offered_where_it_would_gain_nothing_or_change_the_test(text):
    assert (review(text).offers, fixed(text, "dropped-sm")) == ((), text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            when("ptxas-12.2", f"{MAKE} -o %t") + "\n" + when("ptxas-12.2", f"{CHECK} < %t"),
            when("ptxas-isa-8.2", f"{MAKE} -o %t") + "\n" + when("ptxas-sm_90 && ptxas-isa-8.2", f"{CHECK} < %t"),
        ),
        (
            f"RUN: %if ptxas && \\\nRUN:   !ptxas-12.0%{{ \\\nRUN: {NARROW} %}}",
            f"RUN: %if ptxas-ptr32 && !ptxas-isa-8.0 \\\nRUN:   %{{ \\\nRUN: {NARROW} %}}",
        ),
        (
            when("ptxas", f"{LLC} | %ptxas-verify %if !ptxas-11.0 %{{-arch=sm_30%}}"),
            when("ptxas", f"{LLC} | %ptxas-verify %if !ptxas-isa-7.0 %{{-arch=sm_30%}}"),
        ),
        (
            f"DEFINE: %{{sm}} = sm_80\nDEFINE: %{{go}} = {LLC} -mcpu=%{{sm}} | %ptxas-verify\n"
            f"{when('ptxas', '%{go}')}\nREDEFINE: %{{sm}} = sm_90\n{when('ptxas', '%{go}')}",
            f"DEFINE: %{{sm}} = sm_80\nDEFINE: %{{go}} = {LLC} -mcpu=%{{sm}} | %ptxas-verify\n"
            f"{when('ptxas', '%{go} -arch=sm_80')}\nREDEFINE: %{{sm}} = sm_90\n"
            + when("ptxas-sm_90", "%{go} -arch=sm_90"),
        ),
    ],
)  # fmt: skip
def test_mending_that_takes_several_edits(before, after):
    assert fixed(before) == after
    assert errors(after) == []


def continued(guard, column):
    lines = [f"RUN: %if {guard} %{{", "RUN:   llc < %s -mtriple=nvptx64", "RUN:   -mattr=+ptx83"]
    lines += ["RUN:   -mcpu=sm_90 | %ptxas-verify", "RUN:   -arch=sm_90"]
    return "".join(f"{line.ljust(column)}\\\n" for line in lines) + "RUN: %}"


@pytest.mark.parametrize(("before", "after"), [(60, 60), (41, 41), (35, 41)])
def test_backslashes_stay_in_one_column(before, after):
    assert fixed(continued("ptxas", before)) == continued("ptxas-sm_90 && ptxas-isa-8.3", after)


def test_backslashes_that_were_not_aligned_get_no_padding():
    text = f"RUN: %if @ %{{ \\\nRUN: {ISA83} \\\nRUN: %}}"
    assert fixed(text.replace("@", "ptxas")) == text.replace("@", "ptxas-sm_90 && ptxas-isa-8.3")


def calls_to_mend(text):
    """The work that mending takes, counted in function calls so that no clock is needed."""
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        mended = fixed(text)
    finally:
        sys.setprofile(None)
    assert mended != text
    return calls


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("", when("ptxas", f"{SM90} -o %t#")),
        ("", when("ptxas-12.3", f"{SM90} -o %t.o") + "\n" + when("ptxas-12.3", "nvdisasm %t.o -#")),
        ("", f"RUN: {MAKE} -o %t#\nRUN: {CHECK} < %t#"),
        ("REQUIRES: ptxas-12.3", f"RUN: {SM70} -o %t#"),
        ("REQUIRES: ptxas-12.3\nRUN: FileCheck %s < %s", f"RUN: {SM70} -o %t#"),
        (f"DEFINE: %{{go}} = {SM70}", when("ptxas", "%{go} -o %t#")),
    ],
)
def test_the_work_is_linear_in_a_files_lines(head, line):
    def work(numbers):
        return calls_to_mend("\n".join([head, *(line.replace("#", str(n)) for n in numbers)]))

    work(range(3))  # The first review reads the atlas.
    assert work(range(1000, 1120)) < 3.3 * work(range(2000, 2040))
