"""libdevice's functions, compiled by NVRTC, on the interpreter, against numpy and exact fractions.

They are long chains of fused multiply-adds, conversions and bit tricks that are tuned to the last
place, so one wrong rounding takes them past the errors that CUDA's programming guide allows.
"""

import functools
import math
import operator
from fractions import Fraction

import numpy as np
import pytest

from real_kernels.launching import launch, nvrtc_source

COUNT = 512


def of_doubles(function):
    """A function that only `math` has. It is itself a unit or two out, for a double."""

    def total(x):
        try:
            return function(x)
        except (ValueError, OverflowError):
            return None

    return lambda x: np.ma.masked_object(np.array([total(float(each)) for each in x]), None)


# The reference, and the most units in the last place by which a float and a double may be off.
UNARY = {
    "sin": (np.sin, 2, 2),
    "cos": (np.cos, 2, 2),
    "tan": (np.tan, 4, 2),
    "asin": (np.arcsin, 2, 2),
    "acos": (np.arccos, 2, 2),
    "atan": (np.arctan, 2, 2),
    "sinh": (np.sinh, 3, 2),
    "cosh": (np.cosh, 2, 1),
    "tanh": (np.tanh, 2, 1),
    "asinh": (np.arcsinh, 3, 3),
    "acosh": (np.arccosh, 4, 3),
    "atanh": (np.arctanh, 3, 2),
    "exp": (np.exp, 2, 1),
    "exp2": (np.exp2, 2, 1),
    "exp10": (lambda x: 10**x, 2, 1),
    "expm1": (np.expm1, 1, 1),
    "log": (np.log, 1, 1),
    "log2": (np.log2, 1, 1),
    "log10": (np.log10, 2, 1),
    "log1p": (np.log1p, 1, 1),
    "cbrt": (np.cbrt, 1, 1),
    "rsqrt": (lambda x: 1 / np.sqrt(x), 2, 1),
    "erf": (of_doubles(math.erf), 2, 3),
    "erfc": (of_doubles(math.erfc), 4, 7),
    "tgamma": (of_doubles(math.gamma), 5, 12),
    "rint": (np.rint, 0, 0),
    "floor": (np.floor, 0, 0),
    "round": (lambda x: np.trunc(x + np.copysign(0.5, x)), 0, 0),
}
BINARY = {
    "atan2": (np.arctan2, 3, 2),
    "pow": (np.power, 4, 2),
    "hypot": (np.hypot, 3, 2),
    "fmod": (np.fmod, 0, 0),
}
PRECISIONS = {"float": np.float32, "double": np.float64}

# What each of the intrinsics with a rounding mode computes, before it rounds.
ROUNDED = {
    "add": operator.add,
    "mul": operator.mul,
    "div": operator.truediv,
    "fma": lambda a, b, c: a * b + c,
}
MODES = {"rn": round, "rz": math.trunc, "rd": math.floor, "ru": math.ceil}


def kernel(name, element, function, arity):
    arguments = ", ".join(f"in[{place * COUNT} + i]" for place in range(arity))
    return f"""extern "C" __global__ void {name}_{element}(const {element} *in, {element} *out) {{
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      out[i] = {function}({arguments});
    }}"""


@functools.cache
def module(element):
    is_float = element == "float"
    kernels = [
        kernel(name, element, name + "f" * is_float, 1 + (name in BINARY))
        for name in UNARY | BINARY
    ]
    for name in ROUNDED:
        stem = name + "f" * is_float if name == "fma" else element[0] + name
        kernels += (
            kernel(f"{name}_{mode}", element, f"__{stem}_{mode}", 2 + (name == "fma"))
            for mode in MODES
        )
    return nvrtc_source("\n".join(kernels), 80)


def computed(name, element, inputs):
    out = np.zeros(COUNT, inputs.dtype)
    launch(module(element), f"{name}_{element}", COUNT // 128, 128, inputs, out)
    return out


def samples(rng, dtype):
    """Edges, then values of everyday sizes, then values of any size."""
    info = np.finfo(dtype)
    edges = [0, 0.5, 1, 2, 2.5, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal]
    everyday = rng.standard_normal(COUNT * 5 // 8) * rng.choice((0.3, 2, 30), COUNT * 5 // 8)
    exponents = rng.integers(info.minexp - info.nmant, info.maxexp, COUNT)
    wide = np.ldexp(rng.uniform(-1, 1, COUNT), exponents)
    values = np.concatenate([edges, np.negative(edges), everyday, wide])[:COUNT]
    return rng.permutation(values).astype(dtype)


def ranks(values):
    """Each float's place in the order of all floats of its type."""
    bits = values.view(f"i{values.itemsize}").astype(object)
    return np.where(bits < 0, -(2 ** (8 * values.itemsize - 1)) - bits, bits)


@pytest.mark.parametrize("element", PRECISIONS)
@pytest.mark.parametrize("name", UNARY | BINARY)
def test_function_is_within_its_documented_error(rng, name, element):
    reference, *bounds = (UNARY | BINARY)[name]
    dtype = PRECISIONS[element]
    inputs = np.array([samples(rng, dtype) for _ in range(1 + (name in BINARY))])
    with np.errstate(all="ignore"):
        precise = reference(*inputs.astype(np.longdouble))
        known = ~np.ma.getmaskarray(precise)
        expected = np.asarray(precise[known]).astype(dtype)
    actual = computed(name, element, inputs)[known]
    np.testing.assert_array_equal(np.isnan(actual), np.isnan(expected))
    errors = np.where(np.isnan(expected), 0, abs(ranks(actual) - ranks(expected)))
    worst = errors.argmax()
    case = (inputs[:, known][:, worst], actual[worst], expected[worst])
    assert errors[worst] <= bounds[element == "double"], case


def rounded(value, mode, dtype):
    """A fraction as a float."""
    info, size = np.finfo(dtype), abs(value)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    result = MODES[mode](value / unit) * unit
    if abs(result) <= Fraction(float(info.max)):
        return float(result)
    is_away = mode in ("rn", "ru" if value > 0 else "rd")
    return (np.inf if is_away else info.max) * (1 if value > 0 else -1)


@pytest.mark.parametrize("element", PRECISIONS)
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", ROUNDED)
def test_directed_rounding_is_exact(rng, name, mode, element):
    dtype = PRECISIONS[element]
    inputs = np.array([samples(rng, dtype) for _ in range(2 + (name == "fma"))])
    inputs[~np.isfinite(inputs) | (inputs == 0)] = 3
    if name == "fma":  # Cancel the product's leading bits, so that its last ones decide.
        with np.errstate(all="ignore"):
            inputs[2, ::4] = np.nan_to_num(-inputs[0, ::4] * inputs[1, ::4])
    precise = (ROUNDED[name](*(Fraction(float(x)) for x in given)) for given in inputs.T)
    expected = np.array([rounded(value, mode, dtype) for value in precise], dtype)
    np.testing.assert_array_equal(computed(f"{name}_{mode}", element, inputs), expected)
