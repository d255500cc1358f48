"""Reading launch comments, and holding them against kernels."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import standin
from ptxprobe import BadInput
from ptxprobe.launch.comments import has_launches, parse_plan, read_plan
from ptxprobe.launch.plan import ANY, ANY_NAN, FAULTS, REFUSALS, Iota, Listed, Tolerance
from ptxprobe.launch.signatures import signatures
from ptxprobe.tools.launching import check_module

LINES = [line.strip() for line in standin.SAXPY.strip().splitlines()]
CLEAN = parse_plan("\n".join(LINES))
KERNELS = (standin.FOLDER / "kernels.ptx").read_bytes()
GIVEN = "BUFFER: x f32[4]\nBUFFER: n u8[32]\nLAUNCH: k<<<1, 1>>>(x, n)\n"


@pytest.mark.parametrize(
    "form",
    [
        "// {}",
        "//{}",
        "; {}",
        ";; {}",
        "# {}",
        "/* {} */",
        " * {}",
        "\t//\t{}  ",
        "/// {} // why",
        "; {} ; why",
        "L1: ret; // {}",
    ],
)
@pytest.mark.parametrize(("start", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_any_comment_marker_and_line_ending(form, start, newline):
    text = start + newline.join(form.format(line).encode() for line in LINES)
    assert has_launches(text)
    assert parse_plan(text + b"\n// caf\xe9") == CLEAN


@pytest.mark.parametrize(
    "line",
    [
        "// CHECK-LAUNCH: k<<<1, 1>>>()",
        "// LAUNCH-NEXT: k<<<1, 1>>>()",
        "// CHECK: // LAUNCH: k<<<1, 1>>>()",
        "; RUN: echo '// LAUNCH: k<<<1, 1>>>()' > %t",
        "RUN: echo '// LAUNCH: k<<<1, 1>>>()' > %t",
        "// The LAUNCH: line is below",
        "// Launch: one warp",
        "// expect x = 1 here",
        "LAUNCH:",
        "LAUNCH: mov.u32 a, 1;",
        "  launch k<<<1, 1>>>();",
    ],
)
def test_lines_that_are_not_ours(line):
    assert not has_launches(line.encode())
    assert not parse_plan(line).comments


def test_a_line_continues_on_the_next_with_its_keyword():
    text = "\n".join(LINES).replace("= 1 2", "= 1 \\\nsome code\nBUFFER: 2")
    assert parse_plan(text).buffers == CLEAN.buffers


def test_the_parts_of_a_launch_and_an_expectation():
    plan = parse_plan(
        """
        BUFFER: x f16[8] = iota -1 0.5
        TENSORMAP: map = x dims(8) box(8)
        LAUNCH: a$b<<<(1, 2, 3), (4, 5), 0x10, cluster=2>>>(map, &map, i8 -1, u16[2] 1 0xffff)
        EXPECT: x[2:5] = _ nan 0x3c00 abs=0.5 ulp=2
        EXPECT: x[7] = 0x1.8p1
        """
    )
    [launch] = plan.launches
    assert plan.buffers["x"].values == Iota(-1, 0.5)
    assert launch[1:6] == ("a$b", (1, 2, 3), (4, 5, 1), 16, (2, 1, 1))
    assert [argument.size for argument in launch.arguments] == [128, 8, 1, 4]
    first, second = launch.expectations
    assert (first.start, first.array.values) == (2, Listed((ANY, ANY_NAN, 0x3C00)))
    assert first.tolerance == Tolerance(abs=0.5, ulp=2)
    assert (second.start, second.array.values) == (7, Listed((0x4200,)))


@pytest.mark.parametrize(
    ("last_lines", "cause"),
    [
        ("EXPCET: x = fill 1", "'EXPCET:' should be 'EXPECT:'"),
        ("// Expect: x = 1 2 3 4", "should be 'EXPECT:'"),
        ("// EXPECT x = 1 2 3 4", "'EXPECT' should be"),
        ("// LAUCH: k<<<1, 1>>>()", "should be 'LAUNCH:'"),
        ("// EXPECT_ERROR: CUDA_ERROR_ASSERT", "should be 'EXPECT-ERROR:'"),
        ("EXPECT: x = 1 2 \\", "no EXPECT: line continues it"),
        ("EXPECT: y = 1", "unknown buffer y; above are x, n"),
        ("EXPECT: x = 1 2 3", "3 given for 4"),
        ("EXPECT: x = 1, 2, 3, 4", "has a comma"),
        ("EXPECT: x = fill 1e39", "1e39 does not fit in f32"),
        ("EXPECT: x = fill 1e999", "does not fit"),
        ("EXPECT: x = fill 1e-50", "does not fit"),
        ("EXPECT: x = fill __import__('os')", "is not a number"),
        ("EXPECT: n = fill 256", "256 does not fit in u8"),
        ("EXPECT: n = fill -1", "does not fit"),
        ("EXPECT: n = fill 0x100", "does not fit"),
        ("EXPECT: n = fill 1.5", "not a whole number"),
        ("EXPECT: n = iota 0 9", "iota reaches 279"),
        ("EXPECT: x = iota nan", "finite"),
        ("EXPECT: x = _ _ _ _", "checks nothing"),
        ("EXPECT: x[2:9] = fill 1", "is not a part of x"),
        ("EXPECT: x[2:2] = fill 1", "is not a part of x"),
        ("EXPECT: x = fill 1 tol=1", "give abs=X, rel=X or ulp=N"),
        ("EXPECT: x = fill 1 abs=-1", "not negative"),
        ("EXPECT: x = fill 1 abs=inf", "finite"),
        ("EXPECT: n = fill 1 ulp=1", "are for floats"),
        ("EXPECT: x = @absent.npy", "there is no file"),
        ("BUFFER: y f32[1]\nEXPECT: y = 1", "no launch above is given y"),
        ("BUFFER: x f32[1]", "defined twice"),
        ("BUFFER: y float[1]", "'float' is not a type"),
        ("BUFFER: y f32[0]", "must be positive"),
        ("BUFFER: y f32[1] = _", "only an EXPECT"),
        ("BUFFER: y f32[1] =", "0 given for 1"),
        ("BUFFER: y f32[99999999999] = iota", "larger than the limit of 256 MB"),
        ("\n".join(f"BUFFER: b{n} u8[0x10000000]" for n in range(4)), "limit of 1024 MB"),
        ("\n".join(["LAUNCH: k<<<1, 1>>>()"] * 1000), "at most 1,000 launches"),
        ("LAUNCH: k<<<1, 1>>>(u8[40000] fill 0)", "limit of 32,764 bytes"),
        ("LAUNCH: k<<1, 1>>()", "write LAUNCH:"),
        ("LAUNCH: k<<<1>>>()", "write <<<GRID, BLOCK"),
        ("LAUNCH: k<<<1, 1, 0, 2>>>()", "write <<<GRID, BLOCK"),
        ("LAUNCH: k<<<(1, 1, 1, 1), 1>>>()", "more than 3 dimensions"),
        ("LAUNCH: k<<<-1, 1>>>()", "not between 0 and"),
        ("LAUNCH: k<<<1, 1>>>(4)", "as in `u32 4`"),
        ("LAUNCH: k<<<1, 1>>>(&x)", "only for a tensor map"),
        ("EXPECT-ERROR: CUDA_ERROR_INVALD_VALUE", "did you mean CUDA_ERROR_INVALID_VALUE?"),
        ("EXPECT-ERROR: CUDA_ERROR_ASSERT\nEXPECT: x = fill 1", "no buffer can be read"),
        ("EXPECT-ERROR: CUDA_ERROR_ASSERT\nLAUNCH: k<<<1, 1>>>()", "put that launch last"),
        ("TEXTURE: t = x dims(4, 2)", "do not fit the 4 elements"),
        ("TENSORMAP: m = n dims(32)", "write TENSORMAP:"),
        ("TENSORMAP: m = n dims(16, 2) box(16)", "for each of the dims"),
        ("TENSORMAP: m = n dims(16, 2) box(8, 1)", "multiples of 16 bytes"),
        ("BUFFER: d f64[2]\nSURFACE: s = d dims(2)", "cannot hold f64"),
        ("EXPECT: n = fill 1\nLAUNCH: k<<<1, 1>>>(x)", "checks nothing; add an EXPECT on x"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_names_its_file_and_line(last_lines, cause):
    text = GIVEN + last_lines
    with pytest.raises(BadInput, match=re.escape(cause)) as caught:
        parse_plan(text, "a.ptx")
    assert str(caught.value).startswith(f"a.ptx:{len(text.splitlines())}: ")


def test_a_launch_may_feed_one_that_is_checked():
    feeding = GIVEN + "BUFFER: out u8[1]\nLAUNCH: k<<<1, 1>>>({}out)\nEXPECT: out = 1"
    assert len(parse_plan(feeding.format("x, ")).launches) == 2
    with pytest.raises(BadInput, match=":3: this launch checks nothing"):
        parse_plan(feeding.format(""))


def test_utf16_is_named():
    with pytest.raises(BadInput, match="UTF-16"):
        parse_plan(standin.SAXPY.encode("utf-16"))


def test_the_error_names_are_the_drivers():
    from cuda.bindings.driver import CUresult

    assert all(hasattr(CUresult, name) for name in REFUSALS + FAULTS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (np.zeros(4), "holds float64, not f32"),
        (np.zeros(5, "f4"), "5 in"),
        (np.array([None] * 4), "not a readable .npy"),
        (b"\x93NUMPY\x01\x00\x04\x00{((\n", "not a readable .npy"),
    ],
)
def test_an_npy_file_is_checked_beside_its_test(tmp_path, content, cause):
    if isinstance(content, bytes):
        (tmp_path / "x.npy").write_bytes(content)
    else:
        np.save(tmp_path / "x.npy", content)
    with pytest.raises(BadInput, match=cause):
        read_plan(standin.module(tmp_path / "a.ptx", "BUFFER: x f32[4] = @x.npy"))


def test_parameter_sizes():
    ptx = b"""
        // .entry commented(.param .u32 a)
        .file 1 "dir/*.entry quoted"
        .func helper(.param .u32 a) { ret; }
        .visible .entry bare { ret; }
        .entry mixed (
            .param .u64 .ptr .global .align 16 u8, /* .param .u8 gone, */
            .param .align 8 .b8 blob[24], .param .f16x2 pair, .param.b16 grid[2][0x3]
        ) .maxntid 1, 2 { ret; }
    """
    assert signatures(ptx) == {"bare": (), "mixed": (8, 24, 4, 12)}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("saxpy<", "vprintf<", ":4: unknown kernel vprintf"),
        ("f32 2, ", "", ":4: wrong number of arguments: saxpy takes 3, and is given 2"),
        ("f32 2", "f64 2", ":4: argument 1 (f64) has 8 bytes, and that parameter of saxpy has 4"),
        ("f32 2", "x", ":4: argument 1 (x) has 8 bytes"),
        (standin.SAXPY, "", "has no launch"),
    ],
)
def test_a_launch_must_fit_its_kernel(old, new, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        check_module(KERNELS, parse_plan(standin.SAXPY.replace(old, new)))


FRAGMENTS = [*"[]()<>,:=&@_-.\\ \n", "<<<", "0x", "1e400", "nan", "iota", "fill", "ulp=", "٣", "\0"]


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 6), st.sampled_from(FRAGMENTS))))
def test_damaged_comments_give_a_plan_or_a_message(edits):
    text = "\n".join(LINES) + " ulp=1\nTENSORMAP: m = x dims(4) box(4)"
    for at, length, fragment in edits[:4]:
        text = text[:at] + fragment + text[at + length :]
    try:
        check_module(KERNELS, parse_plan(text, "a.ptx"))
    except BadInput as error:
        assert str(error).startswith("a.ptx")
        assert "\n" not in str(error)
