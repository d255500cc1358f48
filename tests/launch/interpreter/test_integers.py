"""Integer instructions, against Python's own integers, one value at a time."""

import operator
import random

import pytest

import support
from interpreting import HEADER, apply, output, scalar_kernel


def signed(bits, width):
    return (bits + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def value(bits, kind):
    width = int(kind[1:])
    return signed(bits, width) if kind[0] == "s" else bits % (1 << width)


def clamp(number, kind):
    width = int(kind[1:])
    lowest = -(1 << width - 1) if kind[0] == "s" else 0
    return max(lowest, min(number, lowest + (1 << width) - 1))


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def extract(a, start, length, width, is_signed):
    start, length = start & 255, length & 255
    sign = a >> min(start + length - 1, width - 1) & 1 if is_signed and length else 0
    bits = (
        a >> start + at & 1 if at < length and start + at < width else sign for at in range(width)
    )
    return sum(bit << at for at, bit in enumerate(bits))


def insert(field, into, start, length):
    mask = (1 << (length & 255)) - 1 << (start & 255)
    return into & ~mask | field << (start & 255) & mask


def permute(a, b, selector):
    octets = (b << 32 | a).to_bytes(8, "little")
    digits = [selector >> 4 * at & 15 for at in range(4)]
    return int.from_bytes(
        bytes(255 * (octets[d & 7] > 127) if d & 8 else octets[d] for d in digits), "little"
    )


def parts(bits, kind):
    width = int(kind[1:])
    return [value(bits >> at, kind) for at in range(0, 32, width)]


def packed(function, kind):
    width = int(kind[1:])

    def apply_to_each(a, b, *_):
        results = map(function, parts(a, kind), parts(b, kind))
        return sum(int(each) % (1 << width) << at * width for at, each in enumerate(results))

    return apply_to_each


def forms():
    """Each opcode, the types of its result and operands, and what it computes."""
    for kind in ("s16", "u16", "s32", "u32", "s64", "u64"):
        width = int(kind[1:])
        three, four = [kind] * 3, [kind] * 4
        for name, function in {
            "add": operator.add,
            "sub": operator.sub,
            "min": min,
            "max": max,
        }.items():
            yield f"{name}.{kind}", three, function
        yield f"mul.lo.{kind}", three, operator.mul
        yield f"mul.hi.{kind}", three, lambda a, b, w=width: a * b >> w
        yield f"mad.hi.{kind}", four, lambda a, b, c, w=width: (a * b >> w) + c
        yield f"div.{kind}", three, quotient
        yield f"rem.{kind}", three, lambda a, b: a - b * quotient(a, b)
        yield f"sad.{kind}", four, lambda a, b, c: abs(a - b) + c
        yield f"shr.{kind}", [kind, kind, "u32"], lambda a, count: a >> min(count, 64)
        for name in ("eq", "ne", "lt", "le", "gt", "ge"):
            yield f"setp.{name}.{kind}", ["u1", kind, kind], getattr(operator, name)
        for to in ("s8", "u8", "s16", "u32", "s64", "u64"):
            held = f"{to[0]}{max(int(to[1:]), 16)}"
            yield f"cvt.{to}.{kind}", [held, kind], lambda a, to=to: value(a, to)
            if any(clamp(each, to) != each for each in (clamp(-(2**70), kind), clamp(2**70, kind))):
                yield f"cvt.sat.{to}.{kind}", [held, kind], lambda a, to=to: clamp(a, to)
        if width < 64:
            wide = f"{kind[0]}{2 * width}"
            yield f"mad.wide.{kind}", [wide, kind, kind, wide], lambda a, b, c: a * b + c
        if width > 16:
            yield f"bfind.{kind}", ["u32", kind], lambda a: max(a, ~a).bit_length() - 1
            yield (
                f"bfe.{kind}",
                [kind, kind, "u32", "u32"],
                lambda *given, how=(width, kind[0] == "s"): extract(*given, *how),
            )
        if kind[0] == "s":
            yield f"abs.{kind}", [kind] * 2, abs
            yield f"neg.{kind}", [kind] * 2, operator.neg
    for width in (32, 64):
        kind = f"u{width}"
        yield f"shl.b{width}", [kind, kind, "u32"], lambda a, count: a << min(count, 64)
        yield f"popc.b{width}", ["u32", kind], int.bit_count
        yield f"clz.b{width}", ["u32", kind], lambda a, w=width: w - a.bit_length()
        yield f"brev.b{width}", [kind] * 2, lambda a, w=width: int(f"{a:0{w}b}"[::-1], 2)
        yield f"bfi.b{width}", [kind] * 3 + ["u32"] * 2, insert
        yield f"cnot.b{width}", [kind] * 2, operator.not_
    s, u = ["s32"], ["u32"]
    yield "add.sat.s32", s * 3, lambda a, b: clamp(a + b, "s32")
    yield "sub.sat.s32", s * 3, lambda a, b: clamp(a - b, "s32")
    yield "mad.hi.sat.s32", s * 4, lambda a, b, c: clamp((a * b >> 32) + c, "s32")
    yield "mul24.hi.s32", s * 3, lambda a, b: signed(a, 24) * signed(b, 24) >> 16
    yield "mad24.lo.u32", u * 4, lambda a, b, c: a % 2**24 * (b % 2**24) + c
    yield "max.relu.s32", s * 3, lambda a, b: max(a, b, 0)
    yield "shf.l.wrap.b32", u * 4, lambda a, b, n: (b << 32 | a) << n % 32 >> 32
    yield "shf.r.clamp.b32", u * 4, lambda a, b, n: (b << 32 | a) >> min(n, 32)
    yield "prmt.b32", u * 4, permute
    yield "prmt.b32.f4e", u * 4, lambda a, b, n: (b << 32 | a) >> 8 * (n & 3)
    yield "bfind.shiftamt.u32", u * 2, lambda a: 32 - a.bit_length() if a else -1
    yield "bmsk.clamp.b32", u * 3, lambda start, n: (1 << min(n, 32)) - 1 << min(start, 32)
    yield "szext.wrap.s32", s * 2 + u, lambda a, n: signed(a, n % 32) if n % 32 else 0
    yield "szext.clamp.u32", u * 3, lambda a, n: a % (1 << min(n, 32))
    yield "slct.u32.s32", u * 3 + s, lambda a, b, c: a if c >= 0 else b
    yield "set.lo.u32.u32", u * 3, lambda a, b: -(a < b)
    yield "set.gt.xor.f32.s32", u + s * 2 + ["u1"], lambda a, b, c: 0x3F800000 * ((a > b) ^ c)
    yield "add.u16x2", u * 3, packed(operator.add, "u16")
    yield "min.relu.s16x2", u * 3, packed(lambda a, b: max(min(a, b), 0), "s16")
    yield "vadd4.s32.s32.s32.sat", u * 4, packed(lambda a, b: clamp(a + b, "s8"), "s8")
    yield "vsub2.u32.u32.u32", u * 4, packed(operator.sub, "u16")
    yield "vset4.s32.s32.lt", u * 4, packed(operator.lt, "s8")
    yield (
        "vavrg2.s32.s32.s32",
        u * 4,
        packed(lambda a, b: quotient(a + b, 2) + (a + b) % 2 * (1 if a + b > 0 else -1), "s16"),
    )
    yield (
        "vabsdiff4.u32.u32.u32.add",
        u * 4,
        lambda a, b, c: (
            c + sum(abs(x - y) for x, y in zip(parts(a, "u8"), parts(b, "u8"), strict=True))
        ),
    )
    yield (
        "dp4a.s32.u32",
        u * 4,
        lambda a, b, c: c + sum(map(operator.mul, parts(a, "s8"), parts(b, "u8"))),
    )
    yield (
        "dp2a.hi.u32.s32",
        u * 4,
        lambda a, b, c: c + sum(map(operator.mul, parts(a, "u16"), parts(b, "s8")[2:])),
    )


FORMS = list(forms())


def widths_of(kinds):
    return [int(kind[1:]) for kind in kinds]


def sample(chance, width):
    near_an_edge = (1 << chance.choice([0, 5, 7, 8, 15, 16, width - 1, width])) + chance.randint(
        -2, 1
    )
    return chance.choice([near_an_edge, chance.randrange(70), chance.getrandbits(width)]) % (
        1 << width
    )


@pytest.mark.parametrize(("opcode", "kinds", "function"), FORMS, ids=[form[0] for form in FORMS])
def test_an_instruction_computes_what_python_does(opcode, kinds, function):
    chance, widths = random.Random(opcode), widths_of(kinds)
    rows = [[sample(chance, width) for width in widths[1:]] for _ in range(300)]
    rows = [row for row in rows if row[-1] or not opcode.startswith(("div", "rem"))]
    expected = [function(*map(value, row, kinds[1:])) % (1 << widths[0]) for row in rows]
    assert apply(opcode, widths, rows) == expected


def test_ptxas_takes_every_form(tmp_path):
    kernels = (scalar_kernel(f"k{at}", f[0], widths_of(f[1])) for at, f in enumerate(FORMS))
    source = support.write(tmp_path / "all.ptx", HEADER + "".join(kernels))
    done = support.run(support.newest(), "-arch=sm_100a", "-O0", source, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr


def test_a_carry_runs_through_three_words():
    a, b = 0x00000001_FFFFFFFF_FFFFFFFF, 0x00000002_00000000_00000001
    (a0, a1, a2), (b0, b1, b2) = ([n >> at & 0xFFFFFFFF for at in (0, 32, 64)] for n in (a, b))
    words = output(
        f"""add.cc.u32 r0, {a0}, {b0}; addc.cc.u32 r1, {a1}, {b1}; addc.u32 r2, {a2}, {b2};
        sub.cc.u32 r3, {b0}, {a0}; subc.cc.u32 r4, {b1}, {a1}; subc.u32 r5, {b2}, {a2};
        mad.lo.cc.u32 r6, {a0}, {a0}, {a0}; madc.hi.u32 r7, {a0}, {a0}, 0;
        st.v4.b32 [base], {{r0, r1, r2, r3}}; st.v4.b32 [base+16], {{r4, r5, r6, r7}};""",
        "1, 1",
        out="u32[8]",
    )
    whole = sum(word << 32 * at for at, word in enumerate(words))
    assert whole == a + b | b - a << 96 | a0 * a0 + a0 << 192


def test_lop3_follows_its_table():
    body = "lop3.b32 r2, 0xF0, 0xCC, 0xAA, 0x96; and.b32 r2, r2, 255; st.b32 [mine], r2;"
    assert output(body, "1, 1", out="u32[1]") == [0x96]


def test_fns_counts_set_bits_in_both_directions():
    rows = [
        (0xAAAAAAAA, 3, 1),
        (0xAAAAAAAA, 3, 2**32 - 1),
        (0xAAAAAAAA, 2, 2),
        (0xAAAAAAAA, 2, 2**32 - 1),
    ]
    rows += [(0xAAAAAAAA, 2, 0), (0xAAAAAAAA, 3, 0), (1, 1, 1)]
    assert apply("fns.b32", [32] * 4, rows) == [3, 3, 5, 1, 2**32 - 1, 3, 2**32 - 1]
