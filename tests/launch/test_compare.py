"""Values as bits, and the comparison of results. numpy's own conversions are the reference."""

import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ptxprobe.launch import arrays, compare
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.elements import ELEMENTS, decode, encode, show


def buffer(element, length, values, data_dir="."):
    plan = parse_plan(f"BUFFER: x {element}[{length}] = {values}", data_dir=data_dir)
    return arrays.contents(plan.buffers["x"]).bits


def mismatch(element, expected, actual, data_dir="."):
    length = len(actual.split())
    text = f"BUFFER: x {element}[{length}]\nLAUNCH: k<<<1, 1>>>(x)\nEXPECT: x = {expected}"
    [expectation] = parse_plan(text, data_dir=data_dir).launches[0].expectations
    return compare.mismatch(expectation, buffer(element, length, actual).tobytes())


@given(st.sampled_from(["f16", "f32", "f64"]), st.floats(-65504, 65504))
def test_a_decimal_is_rounded_as_numpy_rounds_it(name, value):
    element = ELEMENTS[name]
    rounded = np.array(value).astype(f"f{element.size}")
    if rounded == 0 and value != 0:
        with pytest.raises(ValueError, match="does not fit"):
            encode(element, value.hex())
    else:
        assert encode(element, value.hex()) == rounded.view(f"u{element.size}")


@given(st.sampled_from(sorted(ELEMENTS)), st.binary(min_size=8, max_size=8))
def test_what_is_shown_reads_back_as_the_same_bits(name, noise):
    element = ELEMENTS[name]
    bits = int.from_bytes(noise[: element.size])
    decimal, pattern = show(element, bits).split()
    assert encode(element, pattern.strip("()")) == bits
    assert decimal == "nan" or encode(element, decimal) == bits


@given(st.integers(0, 0x7F7F))
def test_bf16_is_the_top_of_an_f32(bits):
    assert decode(ELEMENTS["bf16"], bits) == struct.unpack(">f", bits.to_bytes(2) + b"\0\0")[0]


@pytest.mark.parametrize(
    ("name", "text", "bits"),
    [
        ("i8", "-128", 0x80),
        ("i8", "0xff", 0xFF),
        ("u64", "18446744073709551615", 2**64 - 1),
        ("f32", "-0", 0x80000000),
        ("f32", "-inf", 0xFF800000),
        ("f16", "65519", 0x7BFF),
        ("f16", "6e-8", 1),
        ("bf16", "257", 0x4380),
        ("bf16", "259", 0x4382),
        # Just above a tie, by less than a double can hold.
        ("f32", "16777217.0000000000001", 0x4B800001),
        ("f32", "16777217", 0x4B800000),
    ],
)
def test_edge_values(name, text, bits):
    assert encode(ELEMENTS[name], text) == bits


@pytest.mark.parametrize(
    ("name", "start", "step"),
    [
        ("i8", -3, 2),
        ("u8", 200, -7),
        ("u64", 2**64 - 30, 1),
        ("i64", 5, -(2**58)),
        ("f16", 0, 0.1),
        ("bf16", 250, 1),
        ("bf16", -1e-39, 3e-40),
        ("f32", -1, 0.3),
        ("f64", 0.5, 0.25),
    ],
)
def test_iota_is_the_list_of_its_values(name, start, step):
    listed = " ".join(str(start + n * step) for n in range(20))
    assert buffer(name, 20, f"iota {start} {step}").tolist() == buffer(name, 20, listed).tolist()


def test_an_npy_file_is_read_in_c_order_whatever_its_layout(tmp_path):
    np.save(tmp_path / "x.npy", np.asfortranarray(np.array([[1, 2], [3, np.nan]], ">f4")))
    assert mismatch("f32", "@x.npy", "1 2 3 0x7fffffff", tmp_path) is None
    assert mismatch("f32", "@x.npy", "1 3 2 nan", tmp_path)


@pytest.mark.parametrize(
    ("element", "expected", "holds", "fails"),
    [
        ("f32", "0", "0", "-0"),
        ("f32", "0 ulp=0", "-0", "0x00000001"),
        ("f32", "nan", "0xffffffff", "inf"),
        ("f32", "nan", "0x7f800001", hex(ELEMENTS["f32"].poison)),
        ("bf16", "fill nan", "0x7fff", hex(ELEMENTS["bf16"].poison)),
        ("f32", "0x7fffffff", "0x7fffffff", "nan"),
        ("f32", "_ 1", "nan 1", "1 2"),
        ("f32", "1 abs=0.25", "0.75", "1.26"),
        ("f32", "1 abs=1e30", "-5", "nan"),
        ("f64", "-100 rel=0.01", "-99", "-98.9"),
        ("bf16", "2 rel=0.01", "2.015625", "2.03125"),
        ("f32", "0 100 abs=0.1 rel=0.01", "0.05 100.9", "0.05 101.05"),
        ("f16", "1 ulp=2", "0x3bfe", "0x3c03"),
        ("f16", "0x0001 ulp=2", "0x8001", "0x8002"),
        ("f16", "65504 ulp=100000", "-65504", "inf"),
        ("f64", "inf ulp=1 rel=1", "inf", "1.7976931348623157e308"),
        ("i8", "-1 abs=2", "1", "127"),
        ("u8", "0 abs=1", "1", "255"),
        ("i64", "9223372036854775807 abs=1", "9223372036854775806", "9223372036854775805"),
    ],
)
def test_comparison(element, expected, holds, fails):
    assert mismatch(element, expected, holds) is None
    assert mismatch(element, expected, fails)


def test_a_mismatch_shows_the_first_few():
    assert mismatch("i8", "iota abs=1", "0 1 -2 9 9 9 9 9 0 0").splitlines() == [
        "8 of 10 values of x differ by more than abs=1",
        "  x[2]: expected 2 (0x02), got -2 (0xfe)",
        *(f"  x[{at}]: expected {at} (0x0{at}), got 9 (0x09)" for at in (3, 4, 5, 6)),
        "  and 3 more",
    ]
