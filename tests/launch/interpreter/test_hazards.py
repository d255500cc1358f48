"""Each hazard is reported with its line, thread and buffer, and goes once the kernel is mended."""

import pytest

import support
from interpreting import launch, module

SHARED = ".shared .align 16 .b32 s[64]; .shared .align 8 .b64 m;"
SLOTS = """mov.u32 r2, s; mad.lo.u32 r3, t, 4, r2; xor.b32 r4, t, {partner};
mad.lo.u32 r4, r4, 4, r2; setp.eq.u32 p0, t, 0;"""
ACROSS, WITHIN = SLOTS.format(partner=32), SLOTS.format(partner=1)
POLL = "W: mbarrier.try_wait.parity.shared.b64 p1, [m], 0; @!p1 bra W;"
KEEP = "st.b32 [mine], r5;"
BULK = "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [base], 256, [m];"
EXPECT_BYTES = "@p0 mbarrier.arrive.expect_tx.shared.b64 _, [m], 256;"

# The kernel is right with what stands between « and », and wrong without it.
CASES = {
    "past the end": (
        "«setp.lt.u32 p1, t, 63; @p1» st.b32 [mine+4], t;",
        "thread 63 of block 0 writes 4 bytes at offset 256 of out (256 bytes), "
        "which is out of bounds",
    ),
    "before the start": ("«setp.gt.u32 p1, t, 0; @p1» ld.b32 r2, [mine+-4];", "offset -4 of out"),
    "past a shared array": (
        f"{ACROSS} «setp.lt.u32 p1, t, 63; @p1» st.shared.b32 [r3+4], t;",
        "offset 256 of s (256 bytes), which is out of bounds",
    ),
    "past the stack": (
        ".local .b32 a[2]; st.local.b32 [a+8«-4»], t;",
        "offset 8 of its stack, which is out of bounds",
    ),
    "misaligned": ("ld.b64 d0, [base+4«+4»];", "offset 4 of out (256 bytes), which is misaligned"),
    "a shared address as a generic one": (
        "mov.u64 d0, s; «cvta.shared.u64 d0, d0;» st.b32 [d0], 1;",
        "at address 0x400, which is out of bounds",
    ),
    "unwritten shared memory": (
        f"{ACROSS} «st.shared.b32 [r3], t;» ld.shared.b32 r5, [r3]; {KEEP}",
        "the result depends on an undefined value: "
        "thread 0 of block 0 reads 4 bytes at offset 0 of s",
    ),
    "a branch on unwritten memory": (
        """.local .b32 a; «st.local.b32 [a], 0;» ld.local.b32 r2, [a]; setp.gt.s32 p1, r2, 0;
        @p1 st.b32 [mine], 7;""",
        "offset 0 of its stack, where nothing was ever written",
    ),
    "a division by zero": (f"add.u32 r2, t, 0«+1»; div.u32 r5, 9, r2; {KEEP}", "divides by zero"),
    "a shuffle from a lane that has left": (
        f"setp.eq.u32 p1, t, 3«+99»; @p1 ret; shfl.sync.idx.b32 r5, t, 3, 31, -1; {KEEP}",
        "shuffles from a lane that does not take part",
    ),
    "a read after a write": (
        f"{ACROSS} st.shared.b32 [r3], t; «bar.sync 0;» ld.shared.b32 r5, [r4];",
        "thread 0 of block 0 reads 4 bytes at offset 128 of s (256 bytes), in a race with "
        "thread 32 of block 0, which writes there at PTX line 9",
    ),
    "a write after a read": (
        f"""{ACROSS} st.shared.b32 [r3], t; bar.sync 0; ld.shared.b32 r5, [r4];
        ld.shared.b32 r6, [r3]; «bar.sync 0;» st.shared.b32 [r3], r5;""",
        "in a race with thread 32 of block 0, which reads there",
    ),
    "a write after a broadcast": (
        f"""{ACROSS} st.shared.b32 [r3], t; bar.sync 0; ld.shared.b32 r5, [s]; «bar.sync 0;»
        setp.eq.u32 p1, t, 63; @p1 st.shared.b32 [s], 9;""",
        "thread 63 of block 0 writes",
    ),
    "two writes at once": (f"{ACROSS} «@p0» st.shared.b32 [s], t;", "in a race with thread 63"),
    "a byte of a word": (
        f"{ACROSS} st.shared.b32 [r3], t; «bar.sync 0;» ld.shared.u8 r5, [r4+3];",
        "reads 1 byte at offset 131 of s",
    ),
    "within a warp": (
        f"{WITHIN} st.shared.b32 [r3], t; «bar.warp.sync -1;» ld.shared.b32 r5, [r4];",
        "in a race with thread 1 of block 0",
    ),
    "a warp's barrier for a block's": (
        f"{ACROSS} st.shared.b32 [r3], t; bar.warp.sync -1; «bar.sync 0;» ld.shared.b32 r5, [r4];",
        "in a race with thread 32",
    ),
    "a barrier of half the block": (
        f"""{ACROSS} st.shared.b32 [r3], t; shr.u32 r6, t, 5«+1»; bar.sync r6, 32«+32»;
        ld.shared.b32 r5, [r4];""",
        "in a race with thread 32",
    ),
    "a read of a sum that is not complete": (
        f"""{ACROSS} @p0 st.shared.b32 [s], 0; bar.sync 0; red.shared.add.u32 [s], 1;
        «bar.sync 0;» ld.shared.b32 r5, [s];""",
        "in a race with",
    ),
    "a flag with no fence": (
        f"""{ACROSS} @p0 st.shared.b32 [s], 0; bar.sync 0; @!p0 bra WAIT;
        st.shared.b32 [s+4], 5; «membar.cta;» st.volatile.shared.b32 [s], 1; ret;
        WAIT: ld.volatile.shared.b32 r5, [s]; setp.eq.u32 p1, r5, 0; @p1 bra WAIT;
        ld.shared.b32 r5, [s+4];""",
        "in a race with thread 0",
    ),
    "a copy with no wait": (
        f"""{ACROSS} cp.async.ca.shared.global [r3], [mine], 4; cp.async.commit_group;
        cp.async.wait_group 1«-1»; ld.shared.b32 r5, [r3];""",
        "before the wait for the asynchronous instruction at PTX line 9, which writes there",
    ),
    "another thread's copy": (
        f"""{ACROSS} cp.async.ca.shared.global [r3], [mine], 4; cp.async.wait_all; «bar.sync 0;»
        ld.shared.b32 r5, [r4];""",
        "in a race with thread 32",
    ),
    "copies that an mbarrier tracks": (
        f"""{ACROSS} @p0 mbarrier.init.shared.b64 [m], 64; bar.sync 0;
        cp.async.ca.shared.global [r3], [mine], 4; cp.async.mbarrier.arrive.noinc.shared.b64 [m];
        «{POLL}» ld.shared.b32 r5, [r4];""",
        "before the wait",
    ),
    "a block's barrier for a bulk copy's": (
        f"""{ACROSS} @p0 mbarrier.init.shared.b64 [m], 1; {EXPECT_BYTES} @p0 {BULK} bar.sync 0;
        «{POLL}» ld.shared.b32 r5, [r3];""",
        "before the wait",
    ),
    "a bulk copy's source is reused": (
        f"""{ACROSS} @!p0 ret; st.shared.v4.b32 [s], {{1, 2, 3, 4}};
        cp.async.bulk.global.shared::cta.bulk_group [base], [s], 16; cp.async.bulk.commit_group;
        «cp.async.bulk.wait_group.read 0;» st.shared.b32 [s], 9;""",
        "which reads there",
    ),
    "a bulk copy's result is read": (
        f"""{ACROSS} @!p0 ret; st.shared.v4.b32 [s], {{1, 2, 3, 4}};
        cp.async.bulk.global.shared::cta.bulk_group [base], [s], 16; cp.async.bulk.commit_group;
        cp.async.bulk.wait_group.read 0; «cp.async.bulk.wait_group 0;» ld.b32 r5, [base];""",
        "offset 0 of out (256 bytes) before the wait",
    ),
    "an mbarrier that is never initialised": (
        f"""{ACROSS} «@p0 mbarrier.init.shared.b64 [m], 64;» bar.sync 0;
        mbarrier.arrive.shared.b64 _, [m];""",
        "uses an mbarrier that is not initialised",
    ),
    "an mbarrier that is used at once": (
        f"""{ACROSS} @p0 mbarrier.init.shared.b64 [m], 64;
        «bar.sync 0;» mbarrier.arrive.shared.b64 _, [m];""",
        "of m (8 bytes), in a race with thread 0",
    ),
    "an mbarrier that lacks an arrival": (
        f"""{ACROSS} @p0 mbarrier.init.shared.b64 [m], 65«-1»; bar.sync 0;
        mbarrier.arrive.shared.b64 _, [m]; {POLL}""",
        "waits for ever for the 1 arrivals and 0 bytes that end an mbarrier's phase 0",
    ),
    "an mbarrier that lacks bytes, polled with a counter": (
        f"""{ACROSS} @!p0 ret; mbarrier.init.shared.b64 [m], 1;
        {EXPECT_BYTES} «{BULK}» mov.u32 r5, 0;
        W: add.u32 r5, r5, 1; setp.gt.u32 p2, r5, 1000000; @p2 trap;
        mbarrier.try_wait.parity.shared.b64 p1, [m], 0; @!p1 bra W;""",
        "0 arrivals and 256 bytes",
    ),
    "two barriers": (
        "setp.lt.u32 p1, t, 32; @p1 bar.sync 0; @!p1 bar.sync 1«-1»;",
        "thread 0 of block 0 waits for ever for 64 threads at barrier 0, where 32 have arrived; "
        "thread 32 of block 0 waits at PTX line 8",
    ),
    "a lane that never comes": (
        "setp.eq.u32 p1, t, 5«+99»; @!p1 bar.warp.sync -1; bar.sync 0;",
        "waits for ever for the lanes of its mask",
    ),
    "a mask without the lane": ("bar.warp.sync 1«-2»;", "thread 1 of block 0 is not in the mask"),
    "a loop that counts and never ends": (
        "mov.u32 r2, 0; mov.u32 r3, 0; L: add.u32 r3, r3, 1; st.b32 [mine], r3;"
        "«add.u32 r2, r2, 1;» setp.lt.u32 p1, r2, 3; @p1 bra L;",
        "thread 0 of block 0 is in an endless loop",
    ),
    "a flag that nobody sets": (
        """setp.eq.u32 p0, t, 63; «@p0 bra SET;»
        L: ld.volatile.b32 r2, [base]; setp.eq.u32 p1, r2, 0; @p1 bra L; ret;
        SET: st.volatile.b32 [base], 1;""",
        "is in an endless loop",
    ),
}


def wrong(body):
    return "".join(
        part.partition("»")[2] or "" if "»" in part else part for part in body.split("«")
    )


def right(body):
    return body.replace("«", "").replace("»", "")


@pytest.mark.parametrize("name", CASES)
def test_a_hazard_is_reported_and_its_mended_kernel_holds(name):
    body, message = CASES[name]
    found = launch(wrong(body), top=SHARED, out="u32[64] = fill 0")
    assert found.verdict == "hazard", found.message
    assert message in found.message
    assert found.message.startswith("t:1: in k, ") and "\n  PTX line " in found.message
    mended = launch(right(body), top=SHARED, out="u32[64] = fill 0")
    assert mended.verdict == "ok", mended.message


HARMLESS = {
    "all store one value, and read it": f"st.shared.b32 [s], 7; ld.shared.b32 r5, [s]; {KEEP}",
    "one warp after the other stores one value": f"""setp.lt.u32 p1, t, 32;
        @p1 st.shared.b32 [s], 7;
        @!p1 st.shared.b32 [s], 7; ld.shared.b32 r5, [s]; {KEEP}""",
    "a plain load before a compare-and-swap loop": f"""{ACROSS} @p0 st.shared.b32 [s], 0;
        bar.sync 0;
        L: ld.shared.b32 r5, [s]; add.u32 r6, r5, 1; atom.shared.cas.b32 r7, [s], r5, r6;
        setp.ne.u32 p1, r7, r5; @p1 bra L;""",
    "a register that was never written is moved": "mov.b32 r5, r8; st.b32 [mine], t;",
    "padding is loaded, and masked off": f""".local .align 4 .b8 a[4]; st.local.b8 [a], t;
        ld.local.b32 r5, [a]; and.b32 r5, r5, 255; {KEEP}""",
    "an unwritten value is not selected": f"""ld.shared.b32 r5, [s]; setp.gt.u32 p1, t, 99;
        selp.b32 r5, r5, t, p1; {KEEP}""",
    "a warp exits before the barrier": "setp.lt.u32 p1, t, 32; @p1 ret; bar.sync 0;",
    "a thread waits for its own copy, which an mbarrier tracks too": f"""{ACROSS}
        @p0 mbarrier.init.shared.b64 [m], 64; bar.sync 0; cp.async.ca.shared.global [r3], [mine], 4;
        cp.async.mbarrier.arrive.shared.b64 [m]; cp.async.wait_all; ld.shared.b32 r5, [r3];""",
    "a slow producer": f"""{ACROSS} @p0 mbarrier.init.shared.b64 [m], 1; bar.sync 0; @p0 bra SLOW;
        {POLL} ret; SLOW: mov.u32 r5, 0; L: nanosleep.u32 9; add.u32 r5, r5, 1;
        setp.lt.u32 p2, r5, 2100; @p2 bra L; mbarrier.arrive.shared.b64 _, [m];""",
}


@pytest.mark.parametrize("name", HARMLESS)
def test_correct_code_raises_none(name):
    found = launch(HARMLESS[name], top=SHARED, out="u32[64] = fill 0")
    assert found.verdict == "ok", found.message


def test_ptxas_takes_these_kernels(tmp_path):
    bodies = [
        *(form(body) for body, _ in CASES.values() for form in (wrong, right)),
        *HARMLESS.values(),
    ]
    kernels = (
        module(body).split("\n", 3)[3].replace(" k(", f" k{at}(") for at, body in enumerate(bodies)
    )
    source = support.write(tmp_path / "all.ptx", module("", top=SHARED) + "".join(kernels))
    done = support.run(support.newest(), "-arch=sm_100a", "-O0", source, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr


def test_the_undefined_value_that_matters_is_the_one_named():
    body = "ld.shared.b32 r2, [s];\nld.shared.b32 r5, [s+4];\nld.shared.b32 r3, [s+8];\n" + KEEP
    assert launch(body, top=SHARED).message.endswith("PTX line 9: ld.shared.b32 r5, [s+4];")


def test_only_values_that_are_expected_count_as_results():
    body = "ld.shared.b32 r5, [s]; st.b32 [base], r5; st.b32 [base+4], 1;"
    verdicts = [
        launch(
            body, "1, 1", top=SHARED, out="u32[2]", comments=f"// EXPECT: out = {first} 1"
        ).verdict
        for first in ("_", "0xffffffff")
    ]
    assert verdicts == ["ok", "hazard"]


def test_an_output_that_is_never_written_is_a_mismatch_and_to_read_it_a_hazard():
    expect = "// EXPECT: out = fill 1"
    assert launch("", comments=expect).verdict == "mismatch"
    assert (
        "of out (256 bytes), where nothing"
        in launch("red.add.u32 [mine], 1;", comments=expect).message
    )


PEER = """mov.u32 r2, %cluster_ctarank; xor.b32 r2, r2, 1; mov.u32 r3, s;
mapa.shared::cluster.u32 r3, r3, r2; st.shared.b32 [s], r2;"""
CLUSTER_SYNC = "barrier.cluster.arrive; barrier.cluster.wait;"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            f"{PEER} bar.sync 0; «{CLUSTER_SYNC}» ld.shared::cluster.b32 r5, [r3]; {CLUSTER_SYNC}",
            "race with thread 0 of block 1",
        ),
        (
            f"""{PEER} {CLUSTER_SYNC} setp.eq.u32 p1, r2, 0; @p1 bra END; L: nanosleep.u32 1;
            not.pred p1, p1; @p1 bra L; ld.shared::cluster.b32 r5, [r3]; END: «{CLUSTER_SYNC}»""",
            "a block that has exited",
        ),
        ("«barrier.cluster.arrive;» barrier.cluster.wait;", "without arriving"),
    ],
)
def test_hazards_between_the_blocks_of_a_cluster(body, message):
    options = {"shape": "2, 1, cluster=2", "top": SHARED}
    assert message in launch(wrong(body), **options).message
    assert launch(right(body), **options).verdict == "ok"


def test_a_test_can_expect_the_error_that_a_gpu_gives():
    def verdict(body, errors):
        return launch(body, comments=f"// EXPECT-ERROR: {errors}").verdict

    illegal, failed = "CUDA_ERROR_ILLEGAL_ADDRESS", "CUDA_ERROR_LAUNCH_FAILED"
    assert verdict("mov.u64 d0, 0; st.b32 [d0], 1;", illegal) == "ok"
    assert verdict("st.b32 [base+1], 1;", "CUDA_ERROR_MISALIGNED_ADDRESS") == "ok"
    assert verdict("st.b32 [base+256], 1;", illegal) == "hazard"  # A GPU would not notice.
    assert verdict("trap;", f"{illegal} | {failed}") == "ok"
    assert verdict("trap;", illegal) == "fault"
    assert verdict("", f"CUDA_ERROR_ILLEGAL_INSTRUCTION | {failed}") == "fault"
    assert verdict("", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES") == "unsupported"
