"""What lint says of a test's guards, and the guard that `--fix` writes in place of a wrong one."""

# A table of commands reads best with one on each line.
# ruff: noqa: E501

import pytest
from lint_samples import (
    ISA83,
    LLC,
    LLC32,
    NARROW,
    PTX,
    SM50,
    SM70,
    SM80,
    SM90,
    errors,
    fixed,
    review,
    when,
)

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.guards import guard_for
from ptxprobe.ptx.header import Header
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version


@pytest.mark.parametrize(
    "text",
    [
        when("ptxas", f"{LLC} | %ptxas-verify"),
        when("ptxas", SM80),
        when("ptxas-isa-8.3", ISA83),
        when("ptxas-ge-12.3", ISA83),
        when("ptxas-sm_100 || ptxas-sm_90a", SM90),
        when("ptxas-has-wgmma", SM90),
        when("ptxas-sm_{{9.*}}", SM90),
        when("ptxas && !ptxas-ge-13.0", SM70),
        when("ptxas-ptr32", NARROW),
        when("ptxas-isa-9.0", f"{LLC} -mcpu=sm_75 | %ptxas-verify"),
        when("ptxas-sm_90", f"{LLC} -mcpu=sm_60 | %ptxas-verify -arch=compute_90"),
        when("ptxas-sm_110a", f"{LLC} -mcpu=sm_101a | %ptxas-verify -arch=sm_110a"),
        when("ptxas-sm_103", f"{LLC} -mcpu=sm_100f | %ptxas-verify -arch=sm_103"),
        when("ptxas-ge-12.5", f"{SM80} -Ofc=max"),
        when("ptxas-option-split-compile", f"{SM80} --split-compile=2"),
        when("ptxas", f"{LLC} -mattr=+ptx83 -mattr=-ptx83 | %ptxas-verify"),
        when("ptxas", f"{LLC} -mcpu=sm_70 | %ptxas-auto"),
        when("ptxas-sm_90 && target={{x86.*}} && !system-windows", SM90),
        when("!ptxas", "echo skipped"),
        when("ptxas", "%ptxas --version"),
        when("ptxas-12.0", "not --crash %ptxas-verify < %s"),
        when("ptxas", f"{SM90} || true"),
        when("ptxas", "echo %ptxas -arch=sm_90"),
        when("false", SM90),
        when("gpu-sm_90", f"{LLC} -mcpu=sm_80 | %gpu-run %s"),
        when("gpu-sm_90a", f"{LLC} -mcpu=sm_90a | %gpu-run %s"),
        when("nvvm-sm_90", "%nvvm -arch=compute_90 < %s | %ptxas-verify -arch=sm_90"),
        when("ptxas", f"{LLC} -mcpu=sm_50 | %ptxas-verify %if ptxas-sm_90 %{{-arch=sm_90%}}"),
        f"RUN: %if ptxas-sm_90 %{{ {SM90} %}} %else %{{ %if ptxas %{{ {SM70} %}} %}}",
        f"REQUIRES: asserts, ptxas-sm_90 && \\\nREQUIRES: ptxas-isa-8.3\nRUN: {ISA83}",
        f"REQUIRES: asserts\n{when('!asserts || ptxas-sm_90', SM90)}",
        f"UNSUPPORTED: ptxas-11.7, !ptxas\nRUN: {SM90}",
        f"XFAIL: ptxas-11.7\n{when('ptxas', SM90)}",
        f"XFAIL: *\n{when('ptxas', SM90)}",
        f"UNSUPPORTED: true\n{when('ptxas', SM90)}",
        f"RUN: true\nEND.\n{when('ptxas', SM90)}",
        f"RUN: echo %%if ptxas %%{{\n{when('ptxas', SM50)}",
        f"REQUIRES: ptxas-isa-8.3\nRUN: %ptxas -arch sm_90 -c %s -o %t.o{PTX}",
        f"RUN: {LLC} -mcpu=sm_90 -o %t\nRUN: {LLC} > %t\n{when('ptxas', '%ptxas-verify < %t')}",
        "REQUIRES: a ptxas, says this prose with no run line",
    ],
)
def test_a_sound_test_draws_no_finding(text):
    assert review(text).findings == ()


# The directives with @ for the faulty part; what stands there; the rules; what --fix puts there.
MENDED = [
    (when("@", ISA83), "ptxas-isa-8.0", "too-weak", "ptxas-sm_90 && ptxas-isa-8.3"),
    (when("asserts && @ && !msan", SM90), "ptxas", "too-weak", "ptxas-sm_90"),
    (when("@", SM90), "ptxas-sm_90 || asserts", "too-weak", "(ptxas-sm_90 || asserts) && ptxas-sm_90"),
    (when("@ && !ptxas-ge-13.2", SM90), "ptxas", "too-weak", "ptxas-sm_90"),
    (when("@", NARROW), "ptxas && !ptxas-12.0", "exact-version", "ptxas-ptr32 && !ptxas-isa-8.0"),
    (when("@", SM80), "ptxas-11.8", "exact-version", "ptxas-sm_80 && ptxas-isa-7.8"),
    (when("@", SM80), "ptxas-12.6", "exact-version", "ptxas-ge-12.6 && ptxas-sm_80"),
    (when("@", SM50), "ptxas-11.4", "exact-version", "ptxas-isa-7.4"),
    (when("@", SM90), "ptxas-11.8", "exact-version", "ptxas-sm_90"),
    (when("@", ISA83), "ptxas-12.0", "exact-version", "ptxas-sm_90 && ptxas-isa-8.3"),
    (when("@", ISA83), "ptxas-sm_100 || ptxas-sm_90a", "too-weak", "(ptxas-sm_100 || ptxas-sm_90a) && ptxas-sm_90 && ptxas-isa-8.3"),
    (when("@", f"{SM80} -Ofc=max"), "ptxas", "too-weak", "ptxas-sm_80 && ptxas-isa-8.5"),
    (when("@", f"{SM80} --split-compile 2"), "ptxas", "too-weak", "ptxas-sm_80 && ptxas-isa-8.7"),
    (when("@", SM80), "ptxas-11.0", "exact-version", "ptxas-sm_80"),
    (when("@", SM90), "ptxas-12.7", "unknown-feature", "ptxas-sm_90 && ptxas-isa-8.7"),
    (when("@", SM90), "ptxas-sm_91", "unknown-feature", "ptxas-sm_90"),
    (when("@", SM90), "PTXAS_SM90", "unknown-feature", "ptxas-sm_90"),
    (when("@", SM90), "ptxas(sm_90)", "syntax", "ptxas-sm_90"),
    (when("@", "mlir-runner %s"), "ptxas-12.3", "exact-version", "ptxas-isa-8.3"),
    (when("@", "mlir-runner %s"), "ptxas-isa-83", "unknown-feature", "ptxas-isa-8.3"),
    (when("@", f"{SM90} && {SM90} -O0"), "ptxas", "too-weak", "ptxas-sm_90"),
    (when("@", "%python %s | %ptxas-verify -arch=sm_89"), "ptxas-12.2", "exact-version", "ptxas-sm_89 && ptxas-isa-8.2"),
    (when("@", f"{LLC} -mcpu=sm_90 | %ptxas-auto"), "ptxas", "too-weak", "ptxas-sm_90"),
    (when("@", f"{LLC} -mcpu=sm_90 | %gpu-run %s"), "gpu-sm_80", "too-weak", "gpu-sm_90"),
    (when("@", f"{LLC} -mcpu=sm_80 -mattr=+ptx83 | %gpu-run %s"), "gpu-sm_90", "too-weak", "gpu-sm_90 && ptxas-isa-8.3"),
    (when("@", f"{LLC} -mcpu=sm_130 -mattr=+ptx99 | %ptxas-verify -arch=sm_130"), "ptxas", "too-weak", "ptxas-sm_130 && ptxas-isa-9.9"),
    (when("@", "llc < %s | %ptxas-verify") + '\ntarget triple = "nvptx-nvidia-cuda"', "ptxas", "too-weak", "ptxas-ptr32"),
    (when("@", "opt -mtriple=nvptx-- -S %s | llc | %ptxas-verify"), "ptxas", "too-weak", "ptxas-ptr32"),
    (when("@", "llc %s -o - --mtriple nvptx64 --mattr +foo,+ptx81 | %ptxas -c -"), "ptxas", "too-weak", "ptxas-isa-8.1"),
    (when("@", "%clang_cc1 -triple nvptx64 -target-cpu sm_80 -target-feature +ptx81 -S -o - %s | %ptxas-verify --gpu-name sm_80"), "ptxas", "too-weak", "ptxas-sm_80 && ptxas-isa-8.1"),
    (when("@", "%clang --cuda-device-only --offload-arch=sm_90 --cuda-feature=+ptx80 -S -o - %s | %ptxas-auto"), "ptxas", "too-weak", "ptxas-isa-8.0"),
    (f"RUN: {LLC} -mattr=+ptx81 -o %t.ptx\n" + when("@", "%ptxas -c %/t.ptx -o %t.o"), "ptxas", "too-weak", "ptxas-isa-8.1"),
    (f"RUN: {LLC} -mattr=+ptx81 | tee %t | FileCheck %s\n" + when("@", "cat %t | %ptxas-verify"), "ptxas", "too-weak", "ptxas-isa-8.1"),
    ("RUN: split-file %s %t\n" + when("@", "%ptxas-auto < %t/b.ptx") + f"\n//--- a.ptx\n//--- b.ptx{PTX}", "ptxas", "too-weak", "ptxas-isa-8.3"),
    (when("ptxas-sm_100", f"{LLC} -o %t") + "\n" + when("@", "%ptxas-verify < %t"), "ptxas", "too-weak", "ptxas-sm_100"),
    (when("@", f"{SM70} -o %t.o") + "\n" + when("@", "nvdisasm %t.o"), "ptxas", "too-weak", "ptxas-sm_70"),
    (f"REQUIRES: asserts, @\nRUN: %ptxas-verify -arch=sm_90 < %s{PTX}", "ptxas", "too-weak", "ptxas-sm_90 && ptxas-isa-8.3"),
    (f"REQUIRES: @\nRUN: {SM90}", "ptxas-11.8", "exact-version", "ptxas-sm_90"),
    (f"DEFINE: %{{check}} = {SM90}\n" + when("@", "%{check}"), "ptxas", "too-weak", "ptxas-sm_90"),
    (when("ptxas", f"{LLC} -mcpu=sm_80 | %ptxas-verify@"), "", "missing-arch", " -arch=sm_80"),
    (when("ptxas", f"{LLC} -mcpu=sm_80 | %ptxas@ -c -"), "", "missing-arch", " -arch=sm_80"),
    (when("ptxas-isa-9.0", f"{LLC} -mcpu=sm_101a -mattr=+ptx90 | %ptxas-verify@"), "", "missing-arch", " -arch=sm_110a"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "wrong", "rules", "right"), MENDED)
def test_a_fault_is_named_and_mended(text, wrong, rules, right):
    assert errors(text.replace("@", wrong)) == rules.split()
    assert fixed(text.replace("@", wrong)) == text.replace("@", right)
    assert errors(text.replace("@", right)) == []


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        (when("ptxas", f"{LLC} -mcpu=sm_90 | %ptxas-verify -arch=sm_80"), "too-weak", "give -arch=sm_90"),
        (when("ptxas", f"{LLC} -mcpu=sm_90a | %ptxas-verify -arch=sm_100"), "too-weak", "does not fit"),
        (when("ptxas", f"{LLC} | %ptxas-verify -arch=sm90"), "too-weak", "not an SM"),
        (when("ptxas", f"{LLC} -mattr=+ptx89 | %ptxas-verify"), "too-weak", "no PTX ISA 8.9"),
        ("RUN: %ptxas-auto < %s\n.version 7.0\n.target sm_90", "too-weak", "needs PTX ISA 7.8"),
        (when("ptxas-has-wgmm", "mlir-runner %s"), "unknown-feature", "mean ptxas-has-wgmma?"),
        (when("!ptxas-12.6", "mlir-runner %s"), "exact-version", "that one release"),
        (when("ptxas && !ptxas-12.0", SM50), "exact-version", "that one release"),
        (when("ptxas-sm_35 && ptxas-sm_100", SM90), "never-true", "holds on none"),
        (when("ptxas >= 12.3", SM90), "syntax", "cannot parse"),
        (f"UNSUPPORTED: ptxas-sm100\n{when('ptxas', SM50)}", "unknown-feature", "mean ptxas-sm_100?"),
        ("XFAIL: ptxas-12.7\nRUN: true", "unknown-feature", "ptxas-12.7"),
        (f"RUN: %if ptxas %{{ true %}} %else %{{ {SM50} %}}", "never-true", "run on none"),
        (f"REQUIRES: ptxas-sm_90\nUNSUPPORTED: ptxas\nRUN: {SM50}", "never-true", "leaves none"),
        (f"REQUIRES: ptxas-ptr32\n{when('ptxas-sm_100', 'true')}", "never-true", "around it"),
        ("RUN: FileCheck %s %if ptxas-sm_35 && ptxas-sm_100 %{-DX=1%}", "never-true", "none"),
        (when("ptxas && asserts && !asserts", "true"), "never-true", "holds on none"),
        (f"RUN: %if ptxas %{{ {SM50}", "syntax", "'%}' is missing"),
        (f"RUN: %if ptxas {SM50}", "syntax", "'%{' is missing"),
        (f"RUN: %if(ptxas) %{{ {SM50} %}}", "syntax", "a space"),
        (f"{when('ptxas', SM50)} %}}", "syntax", "closes nothing"),
        (f"{when('ptxas', SM50)} %else true", "syntax", "missing for %else"),
        (f"{when('ptxas', SM50)} \\", "syntax", "no RUN line follows"),
        (when("ptxas & asserts", SM50), "syntax", "cannot parse"),
        (f"DEFINE: check = {SM50}\nRUN: true", "syntax", "%{name} = value"),
    ],
)  # fmt: skip
def test_a_fault_that_needs_a_person_is_left_as_it_is(text, rule, words):
    [finding] = review(text).findings
    assert (finding.rule, finding.severity) == (rule, "error")
    assert words in finding.message
    assert fixed(text) == text


def test_a_command_that_no_toolkit_takes_stops_failing_but_is_still_reported():
    command = f"{LLC32} -mcpu=sm_90 | %ptxas-verify -arch=sm_90"
    assert fixed(when("ptxas-ptr32", command)) == when("ptxas-ptr32-sm_90", command)
    assert errors(when("ptxas-ptr32-sm_90", command)) == ["never-true"]


def test_each_writer_of_a_file_is_followed():
    text = f"RUN: {LLC} -o %t\n{when('ptxas-sm_90', f'{LLC} -mattr=+ptx81 -o %t')}\n"
    [finding] = review(text + when("ptxas", "%ptxas-verify < %t")).findings
    assert toolkit_sets.described(finding.toolkits) == "11.8-12.0"


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (when("ptxas-sm_130", f"{LLC} -mcpu=sm_130 | %ptxas-verify -arch=sm_130"), "unknown-feature"),
        (when("ptxas-isa-9.9", f"{LLC} -mattr=+ptx99 | %ptxas-verify"), "unknown-feature"),
        ("RUN: llc < %s -march=nvptx64 | FileCheck %s", "march"),
        (when("ptxas-sm_90 && !ptxas-12.0", SM90), "exact-version"),
        (when("ptxas", "llc < %s --march nvptx64 | %ptxas-verify"), "march"),
    ],
)  # fmt: skip
def test_a_note_is_no_error_and_changes_nothing(text, rule):
    assert [(each.rule, each.severity) for each in review(text).findings] == [(rule, "note")]
    assert fixed(text) == text


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("%python %s | %ptxas-verify", "cannot tell its SM, ISA, address size"),
        (f"{LLC} %{{flags}} | %ptxas-verify", "cannot tell its SM, ISA"),
        (f"{LLC} -mcpu=sm_90 | sed s/90/50/ | %ptxas-verify", "cannot tell its SM, ISA, address size"),
        (f"{LLC} -mcpu=sm_80 | %ptxas-verify %arch", "cannot tell its -arch"),
        ("llc < %s | %ptxas-verify", "cannot tell its address size"),
        (f"{LLC} -mcpu=sm_80 | %ptxas_check", "cannot tell its SM, ISA, address size, -arch"),
        (f"{LLC} -x='a | %ptxas-verify", "cannot tell its SM, ISA, address size, -arch"),
        ("llc < | %ptxas-verify", "cannot tell its SM, ISA, address size, -arch"),
        (f"{LLC} -mcpu=sm_90 | not %ptxas-verify", "it is meant to fail"),
        (f"{LLC} -mcpu=sm_90 | retry 3 %ptxas-verify", "retry starts it, and lint does not know how"),
    ],
)  # fmt: skip
def test_what_cannot_be_seen_is_counted_and_not_guessed(command, reason):
    found = review(when("ptxas", command))
    assert found.findings == ()
    assert [command.blind_spot for command in found.commands] == [reason]


def test_the_range_of_toolkits_decides():
    assert errors(when("ptxas", SM70), "11.8-12.9") == []
    assert errors(when("ptxas", SM70), "12", "13.0") == ["too-weak"]
    assert errors(when("ptxas-sm_70", SM70), "13-") == ["never-true"]
    assert errors(f"RUN: {SM50}") == []
    assert errors(f"RUN: {SM50}", "all", "none") == ["too-weak"]
    assert errors(when("ptxas", SM50), "all", "none") == []


def test_a_comment_silences_the_next_directive_or_the_file():
    weak = when("ptxas", SM70)
    assert [f.line for f in review(f"ptxprobe: ignore\n{weak}\n{weak}").findings] == [3]
    assert errors(f"ptxprobe: ignore[march]\n{weak}") == ["too-weak"]
    assert errors(f"{weak}\n{weak}\nptxprobe: ignore-file[march, too-weak]") == []
    # Once allowed, an exact version means just that release.
    assert errors(f"ptxprobe: ignore[exact-version]\n{when('ptxas-12.4', SM70)}") == []
    assert errors(f"ptxprobe: ignore[exact-version]\n{when('ptxas-13.0', SM70)}") == ["too-weak"]


def test_a_template_is_judged_for_each_variant_and_never_edited():
    body = "\nRUN: %ptxas-verify@ < %s\n.version %{isa}\n.target %{sm}\n.address_size 64"
    head = "FOR-EACH: sm if ptxas-has-wgmma-%{sm}"
    assert errors(head + body.replace("@", " -arch=%{sm}")) == []
    bare = head + body.replace("@", "")
    assert errors(bare) == ["missing-arch"]
    assert errors(f"ptxprobe: ignore-file\n{bare}") == []
    assert errors(bare.replace("RUN", "ptxprobe: ignore\nRUN")) == []
    assert errors(bare.replace("wgmma", "wgmm")) == ["unknown-feature"]
    assert errors(bare.replace("if ", "if ptxas-sm_35 && ")) == ["never-true"]
    assert errors(bare.replace("sm if", "size if")) == ["syntax"]
    assert fixed(bare) == bare


@pytest.mark.parametrize(
    ("isa", "target", "size", "arch", "guard"),
    [
        ("7.0", "sm_80", 64, None, "ptxas"),
        ("6.0", "sm_70", 64, None, "ptxas"),
        ("6.0", "sm_70", 32, "sm_70", "ptxas-sm_70 && ptxas-ptr32"),
        ("7.8", "sm_90", 64, None, "ptxas-sm_90"),
        ("7.8", "sm_90", None, "sm_90", "ptxas-sm_90 && !ptxas-ptr32"),
        ("8.6", "sm_101a", 64, None, "ptxas-isa-8.6"),
        ("9.9", "sm_130", 64, None, "ptxas-sm_130 && ptxas-isa-9.9"),
        ("7.0", "sm_80", 64, "sm_75", "false"),
    ],
)
def test_the_guard_for_a_module(isa, target, size, arch, guard):
    assert guard_for(Header(Isa(isa), Target(target), size), arch and Target(arch)) == guard


def test_the_guard_for_a_module_takes_in_options_and_releases_to_avoid():
    header, arch = Header(Isa("8.0"), Target("sm_90"), 64), Target("sm_90")
    crashing = [Version(f"12.{minor}.1") for minor in (0, 1, 2)]
    assert guard_for(header, arch, ["-O3", "-Ofc=mid"]) == "ptxas-sm_90 && ptxas-isa-8.8"
    assert guard_for(header, arch, without=crashing) == "ptxas-sm_90 && ptxas-isa-8.3"


@pytest.mark.parametrize(
    "wrapper",
    ["timeout 60", "timeout -s KILL 1m", "env -u A B=1", "nice -n 5 time", "/usr/bin/env", "A=1", "not not", "stdbuf -o0"],
)  # fmt: skip
def test_ptxas_is_seen_behind_a_wrapper(wrapper):
    command = f"{LLC} -mcpu=sm_90 | {wrapper} %ptxas-verify -arch=sm_90"
    assert fixed(when("ptxas", command)) == when("ptxas-sm_90", command)


def test_ptxas_is_seen_in_the_script_of_a_shell():
    command = f"{LLC} -mcpu=sm_90 | sh -c '%ptxas-verify@'"
    mended = when("ptxas-sm_90", command.replace("@", " -arch=sm_90"))
    assert fixed(when("ptxas", command.replace("@", ""))) == mended
