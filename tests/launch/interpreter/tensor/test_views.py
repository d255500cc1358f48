"""Tensor maps, textures and surfaces, as launch comments make them."""

import pytest

from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.interpreter.run import interpret
from real_kernels.by_hand import assembled, wait_for_phase


def execute(comments, body, view="image"):
    """One thread runs `body` with the view in %view. `out` gets %r0 to %r3."""
    declarations, _, expectations = comments.partition("|")
    lines = [*declarations.split(";"), "BUFFER: out i32[4]", f"LAUNCH: k<<<1, 1>>>({view}, out)"]
    ptx = f""".version 8.8
        .target sm_100a
        .address_size 64
        .visible .entry k(.param .u64 view, .param .u64 out) {{
        .shared .align 1024 .b32 box[64];
        .shared .align 8 .b64 done;
        .reg .b64 %view, %out; .reg .b32 %r<4>; .reg .pred %p;
        ld.param.u64 %view, [view];
        ld.param.u64 %out, [out];
        mov.b32 %r0, 0; mov.b32 %r1, 0; mov.b32 %r2, 0; mov.b32 %r3, 0;
        {body}
        st.global.v4.b32 [%out], {{%r0, %r1, %r2, %r3}};
        }}"""
    plan = parse_plan("".join(f"// {line}\n" for line in (*lines, *expectations.split(";"))))
    return interpret(assembled(ptx).encode(), plan)


def assert_holds(execution):
    assert (execution.verdict, execution.launched) == ("ok", 1), execution.message


ALL = "{%r0, %r1, %r2, %r3}"
TEXTURE = "BUFFER: x i16[12] = iota -3; TEXTURE: image = x dims(4, 3)"
SURFACE = "BUFFER: x i32[8] = iota 10; SURFACE: image = x dims(4, 2)"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"tex.2d.v4.s32.f32 {ALL}, [%view, {{0.99, -7.0}}];", "-3 _ _ _"),
        (f"tex.2d.v4.s32.f32 {ALL}, [%view, {{1.0, 0f7f800000}}];", "6 _ _ _"),
        (f"tex.2d.v4.s32.s32 {ALL}, [%view, {{1, 2}}], {{2, -1}};", "4 _ _ _"),
        (f"tex.level.2d.v4.s32.f32 {ALL}, [%view, {{2.5, 1.5}}], 3.0;", "3 _ _ _"),
        (f"tld4.r.2d.v4.s32.f32 {ALL}, [%view, {{2.25, 1.25}}];", "2 3 -1 -2"),
        ("txq.width.b32 %r0, [%view]; txq.height.b32 %r1, [%view];", "4 3 0 0"),
    ],
)
def test_texture(body, expected):
    assert_holds(execute(f"{TEXTURE} | EXPECT: out = {expected}", body))


def test_halves_are_fetched_as_floats():
    comments = (
        "BUFFER: x f16[4] = 1 2 -3 4; TEXTURE: image = x dims(4) | EXPECT: out[0] = 0xc0400000"
    )
    assert_holds(execute(comments, f"tex.1d.v4.f32.f32 {ALL}, [%view, {{2.5}}];"))


def test_a_texture_is_a_copy():
    ptx = """.version 8.8
        .target sm_90
        .address_size 64
        .visible .entry k(.param .u64 view, .param .u64 x) {
        .reg .b64 %view, %x; .reg .b32 %r<4>;
        ld.param.u64 %view, [view];
        ld.param.u64 %x, [x];
        st.global.b32 [%x], 1;
        tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%view, {0}];
        st.global.b32 [%x + 4], %r0;
        }"""
    comments = """// BUFFER: x i32[4] = 7 0 0 0
        // TEXTURE: image = x dims(4)
        // LAUNCH: k<<<1, 1>>>(image, x)
        // EXPECT: x = 1 7 0 0"""
    assert_holds(interpret(assembled(ptx).encode(), parse_plan(comments)))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("suld.b.2d.v2.b32.clamp {%r0, %r1}, [%view, {64, -1}];", "out = 12 13 0 0"),
        ("suld.b.2d.b32.zero {%r0}, [%view, {-4, 0}];", "out = 0 0 0 0"),
        ("sust.b.2d.b32.zero [%view, {16, 0}], {%r0};", "x = iota 10"),
        ("sust.b.2d.b32.clamp [%view, {16, 0}], {%r0};", "x[2:5] = 12 0 14"),
        ("mov.b32 %r0, -5; sured.b.min.2d.s32.trap [%view, {4, 1}], %r0;", "x[4:7] = 14 -5 16"),
        ("suq.width.b32 %r0, [%view];", "out[0] = 4"),
    ],
)
def test_surface(body, expected):
    assert_holds(execute(f"{SURFACE} | EXPECT: {expected}", body))


@pytest.mark.parametrize(
    ("view", "body", "verdict", "message"),
    [
        (TEXTURE, f"tex.2d.v4.s32.s32 {ALL}, [%view, {{0, 0}}];", "hazard", "a channel that the"),
        (
            TEXTURE,
            f"tex.2d.v4.f32.s32 {ALL}, [%view, {{0, 0}}];",
            "unsupported",
            "i16 that is read as",
        ),
        (TEXTURE, f"tex.1d.v4.s32.s32 {ALL}, [%view, {{0}}];", "unsupported", "not modelled"),
        (SURFACE, "txq.width.b32 %r0, [%view];", "hazard", "no handle of a texture"),
        (SURFACE, "suld.b.2d.b32.trap {%r0}, [%view, {0, 2}];", "fault", "beyond its surface"),
        (SURFACE, "suld.b.2d.b32.trap {%r0}, [%view, {2, 0}];", "hazard", "not aligned to 4 bytes"),
    ],
)
def test_misuse_of_an_image(view, body, verdict, message):
    execution = execute(f"{view} | EXPECT: out = fill 0", body)
    assert execution.verdict == verdict
    assert message in execution.message


CUBE = "BUFFER: x i32[128] = iota; TENSORMAP: map = x dims(8, 4, 4) box(4, 2, 2)"


def load(corner, size=64, to="box", wait=True, rank=3):
    return f"""mbarrier.init.shared.b64 [done], 1;
        mbarrier.arrive.expect_tx.shared.b64 _, [done], {size};
        cp.async.bulk.tensor.{rank}d.shared::cta.global.mbarrier::complete_tx::bytes
            [{to}], [%view, {{{corner}}}], [done];
        {wait_for_phase(0) * wait}
        ld.shared.b32 %r0, [box]; ld.shared.b32 %r1, [box + 16];
        ld.shared.b32 %r2, [box + {size - 16}]; ld.shared.b32 %r3, [box + {size - 4}];"""


def replace(field, value, width=32):
    return f"tensormap.replace.tile.{field}.global.b1024.b{width} [%view], {value};"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (load("4, 1, 2"), "76 84 116 119"),
        (load("4, -1, 0"), "0 4 36 39"),
        (load("4, 3, 3"), "124 0 0 0"),
        (
            replace("box_dim", "1, 4") + replace("element_stride", "1, 3") + load("0, 0, 1"),
            "32 56 88 91",
        ),
        (replace("global_stride", "1, 64", 64) + load("0, 0, 2"), "32 40 56 59"),
    ],
    ids=("inside", "before", "beyond", "steps", "stride"),
)
def test_box_is_loaded(body, expected):
    assert_holds(execute(f"{CUBE} | EXPECT: out = {expected}", body, "&map"))


FILL = "mov.b32 %r0, 125;" + "".join(
    f"st.shared.v4.b32 [box + {at}], {ALL};" for at in range(0, 64, 16)
)
STORE = "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%view, {4, 3, 3}], [box];"
STORED = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        (STORE, "123 125 0 0 0"),
        (STORE.replace("cp.", "cp.reduce.").replace("cta.", "cta.max."), "123 125 125 126 127"),
        (STORE.replace("cp.", "cp.reduce.").replace("cta.", "cta.xor."), "123 1 125 126 127"),
    ],
)
def test_store_drops_what_is_outside(instruction, expected):
    comments = f"{CUBE} | EXPECT: x[0:123] = iota; EXPECT: x[123:128] = {expected}"
    assert_holds(execute(comments, FILL + instruction + STORED, "&map"))


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        (load("0, 0, 0", wait=False), "hazard", "before the wait for the asynchronous instruction"),
        (load("0, 0, 0", size=80), "hazard", "0 arrivals and 16 bytes"),
        (load("0, 0, 0", to="box + 64"), "hazard", "not aligned to 128 bytes"),
        (load("0, 0, 0", to="box + 256"), "hazard", "out of bounds"),
        (load("0, 0", rank=2), "hazard", "does not have 2 dimensions"),
        (
            replace("global_dim", "2, 9") + load("0, 0, 4"),
            "hazard",
            "of x (512 bytes), which is out",
        ),
        (replace("global_stride", "0, 24", 64) + load("0, 0, 0"), "hazard", "not 16-byte aligned"),
        (replace("box_dim", "1, 257") + load("0, 0, 0"), "hazard", "too large a box"),
        (FILL + STORE + "st.shared.b32 [box], 0;" + STORED, "hazard", "before the wait"),
        (replace("interleave_layout", "1") + load("0, 0, 0"), "unsupported", "not modelled"),
    ],
    ids=lambda value: value if ";" not in value else "",
)
def test_misuse_of_a_tensor_map(body, verdict, message):
    execution = execute(f"{CUBE} | EXPECT: out = fill 0", body, "&map")
    assert execution.verdict == verdict
    assert message in execution.message
