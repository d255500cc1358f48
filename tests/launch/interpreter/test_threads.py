"""Threads that part and meet: branches, calls, warps, barriers, atomics and system calls."""

import ctypes
import itertools
import struct
import sys

import numpy as np
import pytest

from interpreting import launch, output

ALL = 0xFFFFFFFF
STORE = "st.b32 [mine], r5;"


def test_threads_meet_again_after_a_loop_whose_exit_is_laid_out_first():
    body = f"""and.b32 r2, t, 3; bra LOOP;
        DONE: activemask.b32 r5; {STORE} ret;
        LOOP: setp.eq.u32 p1, r2, 0; @p1 bra DONE; sub.u32 r2, r2, 1; bra LOOP;"""
    assert output(body, "1, 40", out="u32[40]") == [ALL] * 32 + [0xFF] * 8


def test_a_loop_with_two_entries_and_a_table_of_branches():
    body = f"""and.b32 r2, t, 1; mov.u32 r5, 0; T: .branchtargets A, B; brx.idx r2, T;
        A: add.u32 r5, r5, 1; B: add.u32 r5, r5, 10; setp.lt.u32 p1, r5, 30; @p1 bra A; {STORE}"""
    assert output(body, "1, 2", out="u32[2]") == [33, 32]


def test_labels_and_registers_belong_to_their_block():
    part = """{ .reg .b32 t; mov.u32 t, 0; L: add.u32 t, t, 1; add.u32 r5, r5, t;
        setp.lt.u32 p1, t, 3; @p1 bra L; }"""
    assert output(f"mov.u32 r5, t; {part} {part} {STORE}", "1, 2", out="u32[2]") == [12, 13]


def test_lanes_shuffle_across_the_two_sides_of_a_branch():
    body = f"""and.b32 r2, t, 1; setp.eq.u32 p1, r2, 0; @p1 bra EVEN;
        add.u32 r3, t, 100; shfl.sync.bfly.b32 r5, r3, 1, 31, -1; {STORE} ret;
        EVEN: shfl.sync.bfly.b32 r6, t, 1, 31, -1; st.b32 [mine], r6;"""
    assert output(body) == [t ^ 1 if t % 2 else (t ^ 1) + 100 for t in range(64)]


def test_tiles_of_a_warp_vote_and_shuffle_apart():
    body = f"""and.b32 r2, t, 24; shl.b32 r2, 255, r2; setp.lt.u32 p1, t, 12;
        vote.sync.ballot.b32 r5, p1, r2; shfl.sync.up.b32 r3|p2, t, 2, 0x1800, r2;
        @!p2 mov.u32 r3, 0; add.u32 r5, r5, r3; {STORE}"""
    expected = [(0xFFF & 255 << (t & 24)) + (t - 2) * (t % 8 >= 2) for t in range(32)]
    assert output(body, "1, 32", out="u32[32]") == expected


def test_a_barrier_reduces_over_the_threads_that_are_left():
    body = f"""setp.ge.u32 p1, t, 50; @p1 ret; setp.lt.u32 p1, t, 40; bar.red.popc.u32 r5, 0, !p1;
        bar.red.and.pred p2, 0, p1; bar.red.or.pred p3, 0, p1; @p2 add.u32 r5, r5, 100;
        @p3 add.u32 r5, r5, 1000; {STORE}"""
    assert output(body, out="u32[64] = fill 0") == [1010] * 50 + [0] * 14


def test_a_lock_lets_each_thread_through():
    body = """L: atom.acquire.gpu.cas.b32 r2, [base], 0, 1; setp.ne.u32 p1, r2, 0; @p1 bra L;
        ld.b32 r3, [base+4]; add.u32 r3, r3, 1; st.b32 [base+4], r3;
        st.release.gpu.b32 [base], 0;"""
    assert output(body, "2, 40", out="u32[2] = fill 0") == [0, 80]


def test_blocks_wait_for_each_other_while_one_wave_holds_them():
    body = """red.add.u32 [base], 1; mov.u32 r3, %nctaid.x;
        L: ld.volatile.b32 r2, [base]; setp.lt.u32 p1, r2, r3; @p1 bra L;"""
    assert output(body, "100, 1", out="u32[1] = 0") == [100]
    beyond = launch(body, "5000, 1", out="u32[1] = 0")
    assert beyond.verdict == "unsupported" and "later block" in beyond.message


def test_every_block_of_several_waves_has_its_own_shared_memory():
    body = f"""setp.eq.u32 p1, t, 0; mov.u32 r2, %ctaid.x; @p1 st.shared.b32 [s], r2; bar.sync 0;
        ld.shared.b32 r5, [s]; {STORE}"""
    found = output(body, "1500, 33", out="u32[49500]", top=".shared .b32 s;")
    assert found == [i // 33 for i in range(49500)]


@pytest.mark.parametrize(
    ("opcode", "combine"),
    [
        ("add.u32", lambda old, new: (old + new) & ALL),
        ("max.u32", max),
        ("xor.b32", lambda old, new: old ^ new),
        ("exch.b32", lambda _, new: new),
        ("inc.u32", lambda old, new: 0 if old >= new else old + 1),
        ("dec.u32", lambda old, new: new if old == 0 or old > new else old - 1),
    ],
)
def test_atomics_take_turns(opcode, combine):
    body = f"""rem.u32 r2, t, 3; mad.wide.u32 d0, r2, 4, base; mul.lo.u32 r3, t, 37;
        rem.u32 r3, r3, 11;
        atom.{opcode} r5, [d0], r3; st.b32 [mine+12], r5;"""
    cells, found = [5, 5, 5], []
    for t in range(64):
        found.append(cells[t % 3])
        cells[t % 3] = combine(cells[t % 3], t * 37 % 11)
    assert output(body, out="u32[67] = fill 5") == cells + found


@pytest.mark.parametrize("cells", [1, 32])
def test_a_float_sum_is_rounded_at_each_turn(cells):
    body = f"""rem.u32 r2, t, {cells}; mad.wide.u32 d0, r2, 4, base; cvt.rn.f32.u32 r3, t;
        mul.f32 r3, r3, 0.1; red.add.f32 [d0], r3;"""
    sums = np.full(cells, 1e5, np.float32)
    for t in range(64):
        sums[t % cells] += np.float32(t) * np.float32(0.1)
    assert output(body, out=f"f32[{cells}] = fill 1e5") == sums.view(np.uint32).tolist()


def test_compare_and_swap_sees_the_swaps_before_it():
    body = (
        "shr.u32 r2, t, 1; add.u32 r3, r2, 1; atom.cas.b32 r5, [base], r2, r3; st.b32 [mine+4], r5;"
    )
    assert output(body, "1, 6", out="u32[7] = fill 0") == [3, 0, 1, 1, 2, 2, 3]


FIBONACCI = """.func (.reg .b32 f) fib(.reg .b32 n) { .reg .b32 a, b; .reg .pred small;
        .local .b32 kept;
    mov.u32 f, n; setp.lt.u32 small, n, 2; @small ret; sub.u32 a, n, 1; call (a), fib, (a);
    st.local.b32 [kept], a; sub.u32 b, n, 2; call (b), fib, (b);
        ld.local.b32 a, [kept]; add.u32 f, a, b; }"""


def test_each_thread_recurses_to_its_own_depth():
    found = output(f"call (r5), fib, (t); {STORE}", "1, 10", out="u32[10]", top=FIBONACCI)
    assert found == [0, 1, 1, 2, 3, 5, 8, 13, 21, 34]


def test_endless_recursion_and_a_wild_call_are_hazards():
    assert "1,000 calls deep" in launch("call f;", "1, 1", top=".func f() { call f; }").message
    wild = "P: .callprototype _ (); mov.u64 d0, 8; call d0, (), P;"
    assert "calls address 0x8, where there is no function" in launch(wild).message


def test_initialisers_hold_numbers_and_addresses():
    top = """.const .b32 table[2][3] = {{1, 2}, {4}}; .global .f32 half = 0.5;
        .global .u64 links[] = {generic(table)+12, half};"""
    body = """ld.global.v2.u64 {d0, d1}, [links]; ld.b32 r2, [d0]; ld.global.b32 r3, [d1];
        ld.const.b32 r4, [table+8]; ld.const.b32 r5, table[1];
        st.v4.b32 [base], {r2, r3, r4, r5};"""
    assert output(body, "1, 1", out="u32[4]", top=top) == [4, 0x3F000000, 0, 2]


def test_one_generic_access_reaches_three_spaces():
    body = f""".local .b32 a; cvta.local.u64 d0, a; cvta.shared.u64 d1, s; setp.eq.u32 p1, t, 1;
        setp.eq.u32 p2, t, 2; @p1 mov.b64 d0, d1; @p2 mov.b64 d0, mine; add.u32 r2, t, 7;
        st.b32 [d0], r2; ld.b32 r5, [d0]; isspacep.shared p3, d0;
        @p3 add.u32 r5, r5, 100; {STORE}"""
    assert output(body, "1, 3", out="u32[3]", top=".shared .b32 s;") == [7, 108, 9]


HEAP = ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 p);"
MALLOC = """{{ .param .b64 n; .param .b64 r; st.param.b64 [n], {};
        call (r), malloc, (n); ld.param.b64 d0, [r]; }}"""
FREE = "{ .param .b64 p; st.param.b64 [p], d0; call free, (p); }"


def test_each_of_many_threads_has_its_own_piece_of_the_heap():
    body = f"{MALLOC.format(8)} st.b32 [d0+4], i; bar.sync 0; ld.b32 r5, [d0+4]; {FREE} {STORE}"
    assert output(body, "10, 256", out="u32[2560]", top=HEAP) == list(range(2560))


def test_the_heap_is_finite_and_is_used_again():
    once = f"{MALLOC.format(5 << 20)} setp.ne.u64 p1, d0, 0; @p1 add.u32 r5, r5, 1; {FREE}"
    body = f"""mov.u32 r5, 0; mov.u32 r2, 0; L: {once} add.u32 r2, r2, 1;
        setp.lt.u32 p2, r2, 20; @p2 bra L; {STORE}"""
    assert output(body, "1, 2", out="u32[2]", top=HEAP) == [20, 0]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("st.b32 [d0+8], 1;", "offset 8 of memory from malloc (8 bytes), which is out of bounds"),
        (f"{FREE} st.b32 [d0], 1;", "memory that was freed"),
        (FREE * 2, "frees it twice"),
        (f"ld.b32 r5, [d0]; {STORE}", "where nothing was ever written"),
    ],
)
def test_misuse_of_the_heap_is_a_hazard(rest, message):
    found = launch(MALLOC.format(8) + rest, top=HEAP)
    assert found.verdict == "hazard" and message in found.message


def text_named(name, text):
    return f".global .b8 {name}[] = {{{', '.join(map(str, text.encode() + bytes(1)))}}};"


def printed(template, stores, shape="1, 1"):
    top = ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);"
    top += text_named("format", template) + text_named("word", "héllo")
    body = f""".local .align 8 .b8 a[32]; {stores} cvta.local.u64 d1, a; cvta.global.u64 d0, format;
        {{ .param .b64 f; .param .b64 v; .param .b32 r; st.param.b64 [f], d0; st.param.b64 [v], d1;
        call (r), vprintf, (f, v); }}"""
    execution = launch(body, shape, top=top)
    assert execution.verdict == "ok", execution.message
    return execution.stdout.decode()


def test_printf_aligns_its_arguments_and_goes_thread_by_thread():
    stores = """st.local.b32 [a], t; cvta.global.u64 d2, word; st.local.b64 [a+8], d2;
        st.local.b32 [a+16], 65; st.local.b64 [a+24], -5;"""
    assert printed("%d%% %s %c %lld\n", stores, "1, 2") == "0% héllo A -5\n1% héllo A -5\n"


@pytest.mark.skipif(sys.platform != "linux", reason="compares with glibc")
def test_printf_formats_as_the_c_library_does():
    integers = ("%u", "%+5d", "%-4d|", "%#x", "%#o", "%06.3d", "%.0d", "%hhd", "%+u")
    floats = ("%f", "%.2e", "%g", "%#g", "%010.3f", "%+G")
    cases = [
        *itertools.product(integers, (0, -200)),
        *itertools.product(floats, (-1.5e-5, float("inf"))),
    ]
    for template, number in cases:
        is_float, buffer = isinstance(number, float), ctypes.create_string_buffer(64)
        ctypes.CDLL(None).snprintf(
            buffer, 64, template.encode(), ctypes.c_double(number) if is_float else number
        )
        [bits] = struct.unpack("q", struct.pack("d" if is_float else "q", number))
        assert printed(template, f"st.local.b64 [a], {bits};") == buffer.value.decode(), template


def test_a_failed_assertion_is_told_in_the_drivers_words():
    top = """.extern .func __assertfail(.reg .b64 a, .reg .b64 b, .reg .b32 c,
        .reg .b64 d, .reg .b64 e);"""
    top += text_named("what", "t < 3") + text_named("file", "k.cu")
    body = """setp.lt.u32 p1, t, 3; @p1 ret; mov.u64 d0, what; mov.u64 d1, file; mov.u32 r2, 12;
        call __assertfail, (d0, d1, r2, d1, 1);"""
    found = launch(body, top=top, comments="// EXPECT-ERROR: CUDA_ERROR_ASSERT")
    assert found.verdict == "ok"
    assert (
        found.stderr
        == b"k.cu:12: k.cu: block: [0,0,0], thread: [3,0,0] Assertion `t < 3` failed.\n"
    )


def test_a_bulk_copy_writes_only_the_bytes_of_its_mask():
    body = """st.shared.v4.b32 [s], {-1, -1, -1, -1}; mov.b16 h0, 0x80F3;
        cp.async.bulk.global.shared::cta.bulk_group.cp_mask [base], [s], 16, h0;"""
    found = output(body, "1, 1", out="u32[4] = fill 0", top=".shared .align 16 .b32 s[4];")
    assert found == [0xFFFF, ALL, 0, 0xFF000000]
