"""Float instructions, against exact fractions that are rounded by searching the format's values."""

import bisect
import math
import random
from fractions import Fraction

import pytest

import support
from interpreting import HEADER, apply, scalar_kernel

# The bits of the exponent and of the fraction.
LAYOUTS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52), "e5m2": (5, 2)}
LAYOUTS |= {"e4m3": (4, 3), "tf32": (8, 10)}
MODES = ("rn", "rz", "rm", "rp")


def width(kind):
    return 1 + sum(LAYOUTS[kind]) if kind in LAYOUTS else int(kind[1:])


def sign_bit(kind):
    return 1 << width(kind) - 1


def infinity(kind):
    """The first code that is not finite."""
    return sign_bit(kind) - (1 if kind == "e4m3" else 1 << LAYOUTS[kind][1])


def size_of(code, kind):
    exponent_bits, fraction_bits = LAYOUTS[kind]
    exponent, fraction = divmod(code, 1 << fraction_bits)
    significand = fraction + (bool(exponent) << fraction_bits)
    return significand * Fraction(2) ** (
        max(exponent, 1) - (1 << exponent_bits - 1) + 1 - fraction_bits
    )


def exact(bits, kind):
    size = size_of(bits % sign_bit(kind), kind)
    return -size if bits >= sign_bit(kind) else size


def rounded(number, kind, mode, squared=False):
    """The bits for a fraction that is not zero; with `squared`, for its square root."""
    size, is_negative = abs(number), number < 0

    def measure(code):
        return size_of(code, kind) ** (1 + squared)

    low = bisect.bisect_right(range(infinity(kind)), size, key=measure) - 1
    middle = ((size_of(low, kind) + size_of(low + 1, kind)) / 2) ** (1 + squared)
    goes_up = {
        "rn": size > middle or (size == middle and low % 2 == 1),
        "rna": size >= middle,
        "rz": False,
        "rm": is_negative,
        "rp": not is_negative,
    }[mode]
    return low + (goes_up and measure(low) != size) + is_negative * sign_bit(kind)


def sample(chance, kind):
    """A finite number that is not zero, often extreme, near one, or with few bits."""
    exponent_bits, fraction_bits = LAYOUTS[kind]
    top = (1 << exponent_bits) - 2
    near_one = max(0, min(top, top // 2 + chance.randint(-fraction_bits, fraction_bits)))
    exponent = chance.choice([0, 1, top, top // 2, near_one, near_one, chance.randint(0, top)])
    dropped = chance.choice([0, chance.randrange(fraction_bits)])
    fraction = chance.choice([chance.getrandbits(fraction_bits), -1, 1]) % (1 << fraction_bits)
    return (exponent << fraction_bits | fraction >> dropped << dropped or 1) + chance.choice(
        [0, sign_bit(kind)]
    )


ARITHMETIC = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "fma": lambda a, b, c: a * b + c,
    "div": lambda a, b: a / b,
    "rcp": lambda a: 1 / a,
    "sqrt": lambda a: a,
}
OPERATIONS = [
    (name, mode, kind) for name in ARITHMETIC for mode in MODES for kind in ("f32", "f64")
]
OPERATIONS += [(name, "rn", kind) for name in ("add", "mul", "fma") for kind in ("f16", "bf16")]
NARROWINGS = [("f32", "f64"), ("f16", "f64"), ("f16", "f32"), ("bf16", "f32"), ("bf16", "f64")]
NARROWINGS += [(to, source) for to in ("f16", "f32", "f64") for source in ("s32", "s64", "u64")]


def operand_count(name):
    return ARITHMETIC[name].__code__.co_argcount


@pytest.mark.parametrize(("name", "mode", "kind"), OPERATIONS)
def test_arithmetic_is_rounded_once(name, mode, kind):
    chance, count = random.Random(f"{name}{mode}{kind}"), operand_count(name)
    rows = [[sample(chance, kind) for _ in range(count)] for _ in range(120)]
    if name == "sqrt":
        rows = [[row[0] % sign_bit(kind)] for row in rows]
    for row in rows[:30] if name == "fma" else ():  # The addend cancels most of the product.
        nearly = rounded(-exact(row[0], kind) * exact(row[1], kind), kind, "rz")
        row[2] = nearly if nearly % sign_bit(kind) else row[2]
    truths = (ARITHMETIC[name](*(exact(each, kind) for each in row)) for row in rows)
    zero = sign_bit(kind) * (mode == "rm")
    expected = [rounded(truth, kind, mode, name == "sqrt") if truth else zero for truth in truths]
    assert apply(f"{name}.{mode}.{kind}", [width(kind)] * (count + 1), rows) == expected


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("to", "source"), NARROWINGS)
def test_a_conversion_is_rounded_once(to, source, mode):
    chance = random.Random(to + source + mode)
    if source in LAYOUTS:
        # Just beside a tie, where rounding twice goes wrong.
        codes = [sample(chance, to) % sign_bit(to) for _ in range(20)]
        ties = [rounded((size_of(n, to) + size_of(n + 1, to)) / 2, source, "rn") for n in codes]
        given = [sample(chance, source) for _ in range(40)] + [
            n + chance.randint(-1, 1) for n in ties
        ]
        numbers = [exact(each, source) for each in given]
    else:
        shifts = [chance.randrange(width(source)) for _ in range(60)]
        given = [chance.getrandbits(width(source)) >> shift << shift | 1 for shift in shifts]
        given += [chance.getrandbits(17) | 1 for _ in range(10)]
        numbers = [n - (source[0] == "s") * (n & 1 << width(source) - 1) * 2 for n in given]
    found = apply(f"cvt.{mode}.{to}.{source}", [width(to), width(source)], [[n] for n in given])
    assert found == [rounded(Fraction(number), to, mode) for number in numbers]


@pytest.mark.parametrize("to", ["e4m3", "e5m2"])
def test_every_half_saturates_to_eight_bits(to):
    halves = range(1, infinity("f16"), 37)
    expected = [min(rounded(size_of(half, "f16"), to, "rn"), infinity(to) - 1) for half in halves]
    found = apply(
        f"cvt.rn.satfinite.{to}x2.f16x2", [16, 32], [[half * 0x10001 | 1 << 31] for half in halves]
    )
    assert found == [code * 0x101 | 0x8000 for code in expected]


def test_tf32_rounds_ties_away():
    chance = random.Random(1)
    given = [sample(chance, "f32") | 0x1000 for _ in range(100)]
    expected = [rounded(exact(each, "f32"), "tf32", "rna") << 13 for each in given]
    assert apply("cvt.rna.tf32.f32", [32, 32], [[each] for each in given]) == expected


WHOLE = {"rni": round, "rzi": math.trunc, "rmi": math.floor, "rpi": math.ceil}


@pytest.mark.parametrize("mode", WHOLE)
@pytest.mark.parametrize("to", ["s16", "u32", "s64", "u64"])
@pytest.mark.parametrize("source", ["f16", "f32", "f64"])
def test_a_float_saturates_to_an_integer(to, source, mode):
    chance, bits = random.Random(to + source), width(to)
    given = [sample(chance, source) for _ in range(100)]
    given += [
        rounded(Fraction(2) ** n, source, "rz") - less for n in (bits - 1, bits) for less in (0, 1)
    ]
    lowest = -(1 << bits - 1) if to[0] == "s" else 0
    wholes = (WHOLE[mode](exact(each, source)) for each in given)
    expected = [max(lowest, min(whole, lowest + (1 << bits) - 1)) % (1 << bits) for whole in wholes]
    assert (
        apply(f"cvt.{mode}.{to}.{source}", [bits, width(source)], [[n] for n in given]) == expected
    )


ONE, TWO, INF, QNAN, MINUS = 0x3F800000, 0x40000000, 0x7F800000, 0x7FFFFFFF, 1 << 31
D_ONE, D_INF, D_MINUS = 0x3FF << 52, 0x7FF << 52, 1 << 63
SPECIAL_CASES = [
    ("add.rn.f32", 32, [INF, INF | MINUS], QNAN),
    ("add.rn.f32", 32, [MINUS, MINUS], MINUS),
    ("add.rm.f32", 32, [0, 0], 0),
    ("add.rz.f32", 32, [INF, ONE], INF),
    ("add.rz.f64", 64, [D_INF, D_ONE], D_INF),
    ("add.ftz.f32", 32, [1, 0x00800000], 0x00800000),
    ("add.sat.f32", 32, [ONE, ONE], ONE),
    ("add.sat.f32", 32, [QNAN, ONE], 0),
    ("mul.ftz.f32", 32, [0x00800000 | MINUS, 0x3F000000], MINUS),
    ("fma.rn.f32", 32, [INF, 0, ONE], QNAN),
    ("fma.rn.f64", 64, [D_MINUS, D_ONE, D_MINUS], D_MINUS),
    ("fma.rn.f64", 64, [D_INF - 1, D_INF - 1, D_INF | D_MINUS], D_INF | D_MINUS),
    ("fma.rm.f64", 64, [0, D_ONE, 0], 0),
    ("fma.rn.relu.f16x2", 32, [0x3C00BC00, 0x40004000, 0], 0x40000000),
    ("div.rz.f64", 64, [D_ONE, 0], D_INF),
    ("div.rz.f32", 32, [ONE, MINUS], INF | MINUS),
    ("div.approx.f32", 32, [0x7F000000, 0x7F000000], 0),
    ("div.full.f32", 32, [0x7F000000, 0x7F000000], ONE),
    ("sqrt.rn.f32", 32, [ONE | MINUS], QNAN),
    ("sqrt.rp.f64", 64, [D_MINUS], D_MINUS),
    ("rcp.approx.ftz.f64", 64, [0x4008 << 48], 0x3FD55555 << 32),
    ("rsqrt.approx.f32", 32, [0], INF),
    ("lg2.approx.f32", 32, [TWO], ONE),
    ("ex2.approx.f16x2", 32, [0xFC003C00], 0x4000),
    ("min.f32", 32, [0, MINUS], MINUS),
    ("max.f32", 32, [MINUS, 0], 0),
    ("min.f32", 32, [0x7FC00001, TWO], TWO),
    ("min.NaN.f32", 32, [0x7FC00001, TWO], QNAN),
    ("max.xorsign.abs.f32", 32, [ONE, TWO | MINUS], TWO | MINUS),
    ("neg.bf16x2", 32, [0x80003F80], 0xBF80),
    ("abs.ftz.f32", 32, [1 | MINUS], 0),
    ("copysign.f32", 32, [MINUS, TWO], TWO | MINUS),
    ("cvt.rzi.s32.f32", 32, [QNAN], 0),
    ("cvt.rzi.s64.f64", 64, [D_INF + 1], D_MINUS),
    ("cvt.rpi.ftz.s32.f32", 32, [1], 0),
    ("cvt.rni.f32.f32", 32, [0xBE800000], MINUS),
    ("cvt.rn.satfinite.f16x2.f32", 32, [INF, ONE], 0x7BFF3C00),
    ("cvt.rn.relu.bf16x2.f32", 32, [QNAN, ONE | MINUS], 0x7FFF0000),
    ("set.ltu.u32.f32", 32, [QNAN, ONE], 0xFFFFFFFF),
    ("set.ne.u32.f32", 32, [QNAN, ONE], 0),
    ("set.eq.f16x2.f16x2", 32, [0x3C008000, 0], 0x3C00),
    ("set.gt.u32.f16x2", 32, [0x3C008000, 0], 0xFFFF0000),
]


@pytest.mark.parametrize(("opcode", "bits", "operands", "expected"), SPECIAL_CASES)
def test_special_values(opcode, bits, operands, expected):
    assert apply(opcode, [bits] * (1 + len(operands)), [operands]) == [expected]


def test_ptxas_takes_every_form(tmp_path):
    forms = [(f"{n}.{m}.{k}", [width(k)] * (operand_count(n) + 1)) for n, m, k in OPERATIONS]
    forms += [(f"cvt.{m}.{a}.{b}", [width(a), width(b)]) for a, b in NARROWINGS for m in MODES]
    forms += [(case[0], [case[1]] * (1 + len(case[2]))) for case in SPECIAL_CASES]
    kernels = (scalar_kernel(f"k{at}", *form) for at, form in enumerate(forms))
    source = support.write(tmp_path / "all.ptx", HEADER + "".join(kernels))
    done = support.run(support.newest(), "-arch=sm_100a", "-O0", source, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
