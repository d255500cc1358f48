"""The search and its passes, with a function of the text in place of ptxas."""

import random
import time

import pytest

from ptxprobe.ptx.parser import parse
from ptxprobe.ptx.printer import print_module
from ptxprobe.reduce import removals, simplifications, tidying
from ptxprobe.reduce.failures import CRASH, INTERNAL_ERROR, REJECTION, WARNING, failures_in
from ptxprobe.reduce.search import Search
from ptxprobe.values.outcome import Outcome

HEADER = ".version 8.0 .target sm_90 "


def tidy(code):
    return print_module(parse((HEADER + code).encode())).decode()


def search_of(code, *needed):
    def still_fails(module):
        return all(text.encode() in module for text in needed)

    return Search(parse((HEADER + code).encode()), print_module, still_fails, lambda _: None, 1)


@pytest.mark.parametrize("seed", range(20))
def test_exactly_the_needed_lines_stay(seed):
    chance = random.Random(seed)
    lines = tuple(b"<%d>\n" % number for number in range(chance.randint(1, 300)))
    needed = sorted(chance.sample(lines, min(chance.randint(0, 4), len(lines))), key=lines.index)
    tried = []

    def still_fails(text):
        tried.append(text)
        return all(line in text for line in needed)

    search = Search(lines, b"".join, still_fails, lambda _: None, 1)
    search.cut(removals.text_lines)
    assert list(search.form) == needed
    assert len(set(tried)) < 200


def test_the_result_does_not_depend_on_which_trial_ends_first():
    def result(jobs, seed):
        chance = random.Random(seed)

        def still_fails(text):  # Any three lines will do, so many answers are right.
            time.sleep(chance.random() / 1000)
            return text.count(b"\n") >= 3

        lines = tuple(b"%d\n" % number for number in range(40))
        search = Search(lines, b"".join, still_fails, lambda _: None, jobs)
        search.cut(removals.text_lines)
        return search.form

    assert len({result(jobs, seed) for jobs in (1, 2, 8) for seed in range(3)}) == 1


@pytest.mark.parametrize(
    ("parts_of", "before", "needed", "after"),
    [
        (
            removals.debug_data,
            '.file 1 "a" .entry k() { .loc 1 2 3\n ret; } .section .debug_str { .b8 0 }',
            "",
            ".entry k() { ret; }",
        ),
        (
            removals.functions,
            ".func f(); .func g() { exit; } .func f() { brkpt; } .entry k() { call f; trap; }",
            "trap",
            ".func f(); .func f() {} .entry k() { call f; trap; }",
        ),
        (
            removals.instructions,
            ".entry k() { { exit; { brkpt; } } L: trap; bra L; }",
            "trap",
            ".entry k() { L: trap; }",
        ),
        (
            removals.unused_names,
            ".global .u32 a, b; .func f(); .entry k() { .reg .b32 %r<9>, %s<2>, x; "
            ".reg .v2 .b32 v; A: B: ld.u32 %r7, [b]; mov.b32 v.x, 0; bra B; }",
            "",
            ".global .u32 b; .entry k() { .reg .b32 %r<9>; .reg .v2 .b32 v; "
            "B: ld.u32 %r7, [b]; mov.b32 v.x, 0; bra B; }",
        ),
        (
            removals.directives,
            '.entry k() .maxntid 1 .maxnreg 32 { .pragma "nounroll"; }',
            "maxnreg",
            ".entry k() .maxnreg 32 {}",
        ),
        (
            removals.section_lines,
            ".section .debug_info {\n.b8 1\n.b8 77\n.b8 2\n}",
            "77",
            ".section .debug_info {\n.b8 77\n}",
        ),
        (
            removals.initial_values,
            ".global .u8 a[3] = {1, 77, 2}; .global .u8 b[1] = {3};",
            "77",
            ".global .u8 a[3] = {77}; .global .u8 b[1];",
        ),
    ],
)
def test_a_cut(parts_of, before, needed, after):
    search = search_of(before, needed)
    search.cut(parts_of)
    assert print_module(search.form).decode() == tidy(after)


@pytest.mark.parametrize(
    ("edits_of", "before", "needed", "after"),
    [
        (simplifications.blocks, ".entry k() { { { trap; } } }", "", ".entry k() { trap; }"),
        (
            simplifications.calls,
            ".func (.reg .b32 r) f(.param .b32 a) { trap; } .entry k() { call (x), f, (y); }",
            "trap",
            ".visible .entry f(.param .b32 a) { .reg .b32 r; trap; }",
        ),
        (
            simplifications.parameters,
            ".func (.reg .b32 r) f(.reg .b32 a, .reg .b32 b) { st.b32 [0], b; }"
            ".entry k(.param .b32 p) { call (x), f, (y, z); }",
            "",
            ".func f(.reg .b32 b) { st.b32 [0], b; } .entry k() { call f, (z); }",
        ),
        (
            simplifications.chains,
            ".entry k() { .reg .b32 %r<4>; add.s32 %r2, %r1, 1; st.b32 [%r2+4], %r2; }",
            "",
            ".entry k() { .reg .b32 %r<4>; st.b32 [%r1+4], %r1; }",
        ),
        (
            simplifications.operands,
            ".entry k() { .reg .f32 f; @!p st.volatile.global.f32 [a+4], f; bar.sync.b32 0; }",
            "global",
            ".entry k() { .reg .f32 f; st.global.f32 [a], 0f00000000; bar.sync.b32 0; }",
        ),
        (
            tidying.registers,
            ".entry k() { .reg .b32 %r<90>; .reg .pred %p<9>; @%p8 add.s32 %r80, %r0, %r80; }",
            "",
            ".entry k() { .reg .b32 %r<2>; .reg .pred %p<1>; @%p0 add.s32 %r0, %r1, %r0; }",
        ),
        (
            tidying.declarations,
            ".entry k() { .reg .b32 a; trap; .reg .pred p; .reg .b32 b; }",
            "",
            ".entry k() { .reg .b32 a, b; .reg .pred p; trap; }",
        ),
        (
            tidying.long_names,
            ".shared .b8 _ZZ1s[4]; .entry _Z1kPi(.param .b64 _Z1kPi_param_0) "
            "{ ld.param.b64 kernel0, [_Z1kPi_param_0]; mov.b32 a, _ZZ1s; }",
            "",
            ".shared .b8 shared0[4]; .entry kernel1(.param .b64 param0) "
            "{ ld.param.b64 kernel0, [param0]; mov.b32 a, shared0; }",
        ),
    ],
)
def test_an_edit(edits_of, before, needed, after):
    search = search_of(before, needed)
    search.edit(edits_of)
    assert print_module(search.form).decode() == tidy(after)


def said(status, *messages):
    return Outcome(status, stderr="".join(f"ptxas {each}\n" for each in messages).encode())


TOO_MUCH = "error   : Entry function 'k' uses too much shared data (0x{} bytes, 0xc000 max)"
UNKNOWN = "m.ptx, line {}; error   : Unknown symbol '{}'"
INTERNAL = "fatal   : (C7907) Internal compiler error."


@pytest.mark.parametrize(
    ("original", "kind", "later", "is_the_same"),
    [
        (said(-11), CRASH, said(-11), True),
        (said(-11), CRASH, said(-6), False),
        (said(-11), CRASH, said(-11, UNKNOWN.format(1, "a")), False),
        (said(255, UNKNOWN.format(9, "a")), REJECTION, said(255, UNKNOWN.format(2, "a")), True),
        (said(255, UNKNOWN.format(9, "a")), REJECTION, said(255, UNKNOWN.format(9, "b")), False),
        (said(255, UNKNOWN.format(9, "a")), REJECTION, said(-11, UNKNOWN.format(9, "a")), False),
        (said(255, TOO_MUCH.format("d000")), REJECTION, said(255, TOO_MUCH.format("c004")), True),
        (said(255, UNKNOWN.format(9, "a"), INTERNAL), INTERNAL_ERROR, said(255, INTERNAL), True),
        (said(0, "warning : a"), WARNING, said(0, "warning : b", "warning : a"), True),
        (said(0, "warning : a"), WARNING, said(255, "warning : a", "error   : b"), False),
    ],
)
def test_what_counts_as_the_same_failure(original, kind, later, is_the_same):
    failure = failures_in(original)[0]
    assert (failure.kind, failure.is_shown_by(later)) == (kind, is_the_same)
