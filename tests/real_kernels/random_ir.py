"""Seeded random LLVM IR whose results are defined to the bit, on any target.

A program is a function `@body(ptr %in, ptr %out)`. Both arguments are arrays of 16-byte slots.
Nothing in it is undefined or poison, and every NaN is made canonical before its bits can be seen.
"""

import random
import re
from typing import NamedTuple

import ml_dtypes
import numpy as np

SLOT = 16
FLOATS = {"half": np.float16, "bfloat": ml_dtypes.bfloat16, "float": np.float32, "double": float}


class Type(NamedTuple):
    element: str
    lanes: int = 1

    def __str__(self):
        return self.element if self.lanes == 1 else f"<{self.lanes} x {self.element}>"

    @property
    def is_float(self):
        return self.element in FLOATS

    @property
    def bits(self):
        """Those of one element."""
        if self.is_float:
            return 8 * np.dtype(FLOATS[self.element]).itemsize
        return int(self.element[1:])

    @property
    def suffix(self):
        """Its spelling in the name of an intrinsic."""
        element = f"{'b' * (self.element == 'bfloat')}f{self.bits}"
        return f"v{self.lanes}" * (self.lanes > 1) + (element if self.is_float else self.element)

    def of(self, element):
        return Type(element, self.lanes)


TYPES = [
    *(Type(name) for name in ("i8", "i16", "i32", "i64", "i128", *FLOATS)),
    *(Type(name, 2) for name in ("i16", "i32", "half", "bfloat", "float")),
    Type("i8", 4),
]

# `T` is the type, and `@name` the intrinsic llvm.name for it. a, b and c are any values. `n` is a
# legal shift, `d` a divisor that is neither 0 nor -1, `p` a condition.
INTEGER_FORMS = [
    *(f"{op} T a, b" for op in ("add", "sub", "mul", "and", "or", "xor")),
    *(f"{op} T a, n" for op in ("shl", "lshr", "ashr")),
    *(f"{op} T a, d" for op in ("udiv", "sdiv", "urem", "srem")),
    *(f"call T @{sign}{op}(T a, T b)" for sign in "su" for op in ("min", "max")),
    *(f"call T @{sign}{op}.sat(T a, T b)" for sign in "su" for op in ("add", "sub")),
    *(f"call T @{op}(T a, i1 false)" for op in ("abs", "ctlz", "cttz")),
    *(f"call T @{op}(T a)" for op in ("ctpop", "bitreverse")),
    *(f"call T @{op}(T a, T b, T c)" for op in ("fshl", "fshr")),
    "select p, T a, T b",
]
FLOAT_FORMS = [
    *(f"{op} T a, b" for op in ("fadd", "fsub", "fmul", "fdiv")),
    *(f"call T @{op}(T a)" for op in ("fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round")),
    *(f"call T @{op}(T a, T b)" for op in ("minimum", "maximum", "copysign")),
    "call T @fma(T a, T b, T c)",
    "fneg T a",
    "select p, T a, T b",
]
INTEGER_RELATIONS = ["eq", "ne", *(s + r for s in "su" for r in ("lt", "le", "gt", "ge"))]
FLOAT_RELATIONS = [s + r for s in "ou" for r in ("eq", "ne", "lt", "le", "gt", "ge")] + ["uno"]


def awkward_bits(rng, kind):
    """One element's bits: often at an edge of its type, or where rounding ties."""
    width = kind.bits
    if not kind.is_float:
        power = 1 << rng.randrange(width)
        top = 1 << width - 1
        edges = (0, 1, -1, top, top - 1, power, power - 1, -power, rng.randrange(-70, 70))
        return rng.choice((rng.choice(edges), rng.getrandbits(width))) % (1 << width)
    info = ml_dtypes.finfo(FLOATS[kind.element])
    edges = (0, 1, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal, info.eps / 2)
    magnitudes = (
        rng.choice(edges),
        rng.randrange(64) / 4,
        rng.random() * 2.0 ** rng.randrange(-4, 12),
        2.0 ** rng.choice((7, 8, 15, 16, 31, 32, 63, 64)) - rng.randrange(2),
    )
    with np.errstate(over="ignore"):
        value = np.array(rng.choice((1, -1)) * float(rng.choice(magnitudes)), info.dtype)
    return rng.choice((int(value.view(f"u{width // 8}")),) * 3 + (rng.getrandbits(width),))


class Program:
    """`text` is the function, and `results` names the value that each output slot holds."""

    def __init__(self, seed, steps):
        self.rng = random.Random(seed)
        self.lines, self.results, self.block = ["entry:"], [], "entry"
        self.inputs = TYPES * 3
        self.pool = {kind: [] for kind in TYPES}
        for slot, kind in enumerate(self.inputs):
            self.pool[kind].append(self.emit(f"load {kind}, ptr {self.slot('%in', slot)}"))
        for _ in range(steps):
            kind = self.rng.choice(TYPES)
            value = self.rng.choices((self.chain, self.branch, self.loop), (12, 1, 1))[0](kind)
            self.pool[kind].append(value)
            place = self.slot("%out", len(self.results))
            self.lines.append(f"store {kind} {self.canonical(kind, value)}, ptr {place}")
            self.results.append(value)
        self.text = "\n".join(
            ["define internal void @body(ptr %in, ptr %out) {", *self.lines, "ret void", "}\n"]
        )

    def data(self, rows):
        """Bytes for `%in`, a row for each call."""
        slots = (
            b"".join(
                awkward_bits(self.rng, kind).to_bytes(kind.bits // 8, "little")
                for _ in range(kind.lanes)
            ).ljust(SLOT, b"\0")
            for kind in self.inputs * rows
        )
        return np.frombuffer(bytearray().join(slots), np.uint8).reshape(rows, -1)

    def emit(self, instruction):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def slot(self, base, index):
        return self.emit(f"getelementptr i8, ptr {base}, i64 {index * SLOT}")

    def constant(self, kind, bits):
        whole = Type(f"i{kind.bits}", kind.lanes)
        literal = bits if kind.lanes == 1 else f"splat ({whole.element} {bits})"
        return f"bitcast ({whole} {literal} to {kind})" if kind.is_float else str(literal)

    def any(self, kind):
        if self.rng.random() < 0.2:
            return self.constant(kind, awkward_bits(self.rng, kind))
        return self.rng.choice(self.pool[kind])

    def canonical(self, kind, value):
        if not kind.is_float:
            return value
        is_nan = self.emit(f"fcmp uno {kind} {value}, {value}")
        nan = self.constant(kind, (1 << kind.bits - 1) - 1)
        return self.emit(f"select {kind.of('i1')} {is_nan}, {kind} {nan}, {kind} {value}")

    def condition(self, lanes):
        kind = self.rng.choice([each for each in TYPES if each.lanes == lanes])
        relation = self.rng.choice(FLOAT_RELATIONS if kind.is_float else INTEGER_RELATIONS)
        operands = f"{self.rng.choice(self.pool[kind])}, {self.any(kind)}"
        return self.emit(f"{'if'[kind.is_float]}cmp {relation} {kind} {operands}")

    def chain(self, kind, value=None):
        """Up to three operations, whose inner values have one use, so that patterns can fuse."""
        value = value or self.rng.choice((self.conversion, self.any))(kind)
        for _ in range(self.rng.randint(1, 3)):
            if not kind.is_float and self.rng.random() < 0.15:
                value = self.rng.choice((self.overflow, self.high_product))(kind, value)
            else:
                value = self.operation(kind, value)
        return value

    def operation(self, kind, a):
        form = self.rng.choice(FLOAT_FORMS if kind.is_float else INTEGER_FORMS)
        if "@fma" in form and kind.element == "bfloat":
            form = "fmul T a, b"  # The host would round it twice.
        fills = {
            "T": lambda: str(kind),
            "a": lambda: a,
            "b": lambda: self.canonical(kind, self.any(kind)) if "sign" in form else self.any(kind),
            "c": lambda: self.any(kind),
            "n": lambda: self.emit(
                f"and {kind} {self.any(kind)}, {self.constant(kind, kind.bits - 1)}"
            ),
            "d": lambda: self.divisor(kind),
            "p": lambda: f"{kind.of('i1')} {self.condition(kind.lanes)}",
        }
        filled = re.sub(r"\b[Tabcndp]\b", lambda found: fills[found[0]](), form)
        return self.emit(re.sub(r"@([a-z.]+)", rf"@llvm.\1.{kind.suffix}", filled))

    def divisor(self, kind):
        if self.rng.random() < 0.3:
            return self.constant(kind, self.rng.choice((2, 3, 7, 10, 64, -2, -5)))
        value = self.any(kind)
        above = self.emit(f"add {kind} {value}, {self.constant(kind, 1)}")
        is_safe = self.emit(f"icmp ugt {kind} {above}, {self.constant(kind, 1)}")
        three = self.constant(kind, 3)
        return self.emit(f"select {kind.of('i1')} {is_safe}, {kind} {value}, {kind} {three}")

    def overflow(self, kind, a):
        """`a` plus whether an operation on it overflows."""
        name = self.rng.choice("su") + self.rng.choice(("add", "sub", "mul"))
        pair = f"{{{kind}, {kind.of('i1')}}}"
        operands = f"{kind} {a}, {kind} {self.any(kind)}"
        both = self.emit(f"call {pair} @llvm.{name}.with.overflow.{kind.suffix}({operands})")
        flag = self.emit(f"extractvalue {pair} {both}, 1")
        carry = self.emit(f"zext {kind.of('i1')} {flag} to {kind}")
        return self.emit(f"add {kind} {a}, {carry}")

    def high_product(self, kind, a):
        wide, extend = kind.of(f"i{2 * kind.bits}"), self.rng.choice(("sext", "zext"))
        left, right = (self.emit(f"{extend} {kind} {x} to {wide}") for x in (a, self.any(kind)))
        product = self.emit(f"mul {wide} {left}, {right}")
        high = self.emit(f"lshr {wide} {product}, {self.constant(wide, kind.bits)}")
        return self.emit(f"trunc {wide} {high} to {kind}")

    def conversion(self, kind):
        """A value of `kind`, made from one of another type."""
        size = kind.bits * kind.lanes
        source = self.rng.choice(
            [
                other
                for other in TYPES
                if other != kind and (other.lanes == kind.lanes or other.bits * other.lanes == size)
            ]
        )
        value, sign = self.rng.choice(self.pool[source]), self.rng.choice("su")
        same_size = source.bits * source.lanes == size
        must_keep_bits = source.lanes != kind.lanes or source.is_float == kind.is_float
        if same_size and (must_keep_bits or self.rng.random() < 0.3):
            return self.emit(f"bitcast {source} {self.canonical(source, value)} to {kind}")
        if source.is_float == kind.is_float:
            grow = "fpext" if kind.is_float else self.rng.choice(("sext", "zext"))
            op = grow if kind.bits > source.bits else "fp" * kind.is_float + "trunc"
            return self.emit(f"{op} {source} {value} to {kind}")
        if "i128" in (source.element, kind.element):
            return self.any(kind)  # NVPTX has no runtime library to convert it.
        if source.is_float:
            name = f"llvm.fpto{sign}i.sat.{kind.suffix}.{source.suffix}"
            return self.emit(f"call {kind} @{name}({source} {value})")
        if kind.element == "bfloat" and source.bits > 16:
            return self.any(kind)  # The host would round it twice.
        return self.emit(f"{sign}itofp {source} {value} to {kind}")

    def enter(self, label):
        self.lines.append(f"{label}:")
        self.block = label

    def branch(self, kind):
        """A diamond, at which threads part."""
        condition, at = self.condition(1), len(self.lines)
        self.lines.append(f"br i1 {condition}, label %yes{at}, label %no{at}")
        incoming = []
        for arm in (f"yes{at}", f"no{at}"):
            self.enter(arm)
            incoming.append(f"[{self.chain(kind)}, %{arm}]")
            self.lines.append(f"br label %join{at}")
        self.enter(f"join{at}")
        return self.emit(f"phi {kind} {', '.join(incoming)}")

    def loop(self, kind):
        """One to four rounds, as each thread's data has it."""
        rounds, at = self.emit(f"and i32 {self.any(Type('i32'))}, 3"), len(self.lines)
        first, before = self.any(kind), self.block
        self.lines.append(f"br label %loop{at}")
        self.enter(f"loop{at}")
        left = self.emit(f"phi i32 [{rounds}, %{before}], [%left{at}, %loop{at}]")
        carried = self.emit(f"phi {kind} [{first}, %{before}], [%next{at}, %loop{at}]")
        last = self.chain(kind, carried)
        self.lines += [f"%next{at} = freeze {kind} {last}", f"%left{at} = sub i32 {left}, 1"]
        is_done = self.emit(f"icmp eq i32 {left}, 0")
        self.lines.append(f"br i1 {is_done}, label %after{at}, label %loop{at}")
        self.enter(f"after{at}")
        return last
