"""Parse operands and initialisers, folding constant expressions. Mistakes raise ValueError.

operand := "{" list "}" | "[" sum ("," operand)* "]" | NAME "=" operand | sum ["|" NAME]
sum     := an expression in C's syntax over numbers, which may add a constant to one NAME
"""

from __future__ import annotations

import operator
import re
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ptxprobe.ptx.syntax import (
    Address,
    Arguments,
    Field,
    Indexed,
    Operand,
    Pair,
    Real,
    Signed,
    Symbol,
    Vector,
)

NAME = r"[A-Za-z_$%][\w$]*"
DEPTH_LIMIT = 50

_TOKEN = re.compile(
    rf"{NAME}(?:\.\w+)*|0[xXfFdDbB]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?U?"
    r"|\(\.[su]64\)|<<|>>|[<>=!]=|&&|\|\||\S",
    re.ASCII,
)
_IS_NAME = re.compile(r"[A-Za-z_$]|%[\w$]").match
_FLOAT_BITS = re.compile(r"0(?:[fF][0-9a-fA-F]{8}|[dD][0-9a-fA-F]{16})")
_NESTED = re.compile(r"[{(]|\[[^]]*,")
_WORD = 1 << 64


def _quotient(left: Any, right: Any) -> Any:
    if isinstance(left + right, float):
        return left / right
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


# From the loosest binding to the tightest.
_LEVELS: tuple[dict[str, Callable[[Any, Any], Any]], ...] = (
    {"||": lambda left, right: bool(left or right)},
    {"&&": lambda left, right: bool(left and right)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda left, right: left << right % 64, ">>": lambda left, right: left >> right % 64},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _quotient, "%": lambda left, right: left % _WORD % (right % _WORD)},
)
_BINARY = {
    sign: (rank, apply) for rank, level in enumerate(_LEVELS) for sign, apply in level.items()
}


def parse_operands(text: str, *, is_call: bool = False) -> tuple[Operand, ...]:
    """A list with commas. In a call, parentheses hold arguments; elsewhere they group."""
    if not text or text.isspace():
        return ()
    if _NESTED.search(text):
        return _Parser(text, is_call).items_until("")
    return tuple(map(_simple, text.split(",")))


@lru_cache(maxsize=1 << 14)
def _simple(text: str) -> Operand:
    """Most operands are a register that was seen before."""
    parser = _Parser(text, is_call=False)
    operand = parser.operand()
    parser.expect("")
    return operand


def value_of(real: Real) -> float:
    value: float = struct.unpack("<fd"[:: real.size // 4], real.bits.to_bytes(real.size, "little"))[
        0
    ]
    return value


def integer(text: str) -> int:
    """A literal: decimal, hexadecimal, binary or, after a zero, octal."""
    digits = text.removesuffix("U")
    try:
        number = int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a number") from None
    if number >= _WORD:
        raise ValueError(f"{text[:40]} does not fit in 64 bits")
    return number


class _Parser:
    def __init__(self, text: str, is_call: bool) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._is_call = is_call
        self._depth = 0

    def _take(self, token: str) -> bool:
        if is_next := self._tokens[-1] == token:
            self._tokens.pop()
        return is_next

    def expect(self, token: str) -> None:
        if not self._take(token):
            wanted, found = (
                repr(each[:40]) if each else "the end" for each in (token, self._tokens[-1])
            )
            raise ValueError(f"expected {wanted} of an operand, found {found}")

    def items_until(self, closing: str) -> tuple[Operand, ...]:
        if self._take(closing):
            return ()
        items = [self.operand()]
        while self._take(","):
            items.append(self.operand())
        self.expect(closing)
        return tuple(items)

    def _deeper(self, parse: Callable[..., Any], *arguments: object) -> Any:
        self._depth += 1
        if self._depth > DEPTH_LIMIT:
            raise ValueError(f"an operand is nested more than {DEPTH_LIMIT} deep")
        parsed = parse(*arguments)
        self._depth -= 1
        return parsed

    def operand(self) -> Operand:
        if self._take("{"):
            vector = Vector(self._deeper(self.items_until, "}"))
            return Pair(vector, self._term()) if self._take("|") else vector
        if self._is_call and self._take("("):
            return Arguments(self._deeper(self.items_until, ")"))
        if self._take("["):
            match self._deeper(self.items_until, "]"):
                case (Symbol(name, offset), *rest):
                    return Address(name, offset, tuple(rest))
                case (int(offset), *rest):
                    return Address(None, offset, tuple(rest))
            raise ValueError("an address is a name, a number, or their sum")
        value = self._expression()
        if isinstance(value, Symbol) and self._take("="):
            return Field(value.name, self._expression())
        return value

    def _expression(self, lowest: int = 0) -> Operand:
        left = self._term()
        while (sign := self._tokens[-1]) in _BINARY and _BINARY[sign][0] >= lowest:
            self._tokens.pop()
            left = _combined(left, sign, self._deeper(self._expression, _BINARY[sign][0] + 1))
        if not lowest and self._take("?"):
            if_true: Operand = self._deeper(self._expression)
            self.expect(":")
            if_false: Operand = self._deeper(self._expression)
            return if_true if _number(left) else if_false
        return left

    def _term(self) -> Operand:
        if not self._tokens[-1]:
            raise ValueError("an operand is missing")
        token = self._tokens.pop()
        if token == "WARP_SZ":
            return 32
        if token == "generic" and self._take("("):
            return _symbol(self._closed_by(")"))._replace(is_generic=True)
        if _IS_NAME(token):
            return Indexed(token, self._closed_by("]")) if self._take("[") else Symbol(token)
        if token == "(":
            return self._closed_by(")")
        if token in ("-", "+", "!", "~", "(.s64)", "(.u64)"):
            return _unary(token, self._deeper(self._term))
        literal = _literal(token)
        if not (isinstance(literal, int) and literal and self._take("(")):
            return literal
        masked = self._closed_by(")")
        if isinstance(masked, int):
            return (masked & literal) // (literal & -literal)
        return _symbol(masked)._replace(mask=literal)

    def _closed_by(self, closing: str) -> Operand:
        inner: Operand = self._deeper(self._expression)
        self.expect(closing)
        return inner


def _literal(token: str) -> int | Real:
    if _FLOAT_BITS.fullmatch(token):
        return Real(int(token[2:], 16), len(token[2:]) // 2)
    if re.fullmatch(r"[\d.]+[eE][-+]?\d+|\d+\.\d*|\.\d+", token):
        return _constant(float(token))
    return integer(token)


def _constant(number: float) -> int | Real:
    if isinstance(number, float):
        return Real(int.from_bytes(struct.pack(">d", number)), 8)
    return int(number) if -_WORD // 2 <= number < _WORD else number % _WORD


def _number(operand: Operand) -> Any:
    if not isinstance(operand, int | Real):
        raise ValueError("only numbers can be computed with; a name takes only `+ NUMBER`")
    return value_of(operand) if isinstance(operand, Real) else operand


def _symbol(operand: Operand) -> Symbol:
    if not isinstance(operand, Symbol):
        raise ValueError("a variable's name is needed here")
    return operand


def _unary(sign: str, operand: Operand) -> Operand:
    match sign, operand:
        case "!" | "-", Symbol(_, 0) as symbol:
            return Signed(sign, symbol)
        case "-", Real(bits, size):
            return Real(bits ^ 1 << 8 * size - 1, size)
        case "+", Real():
            return operand
        case _, int(number):
            signed = (number + _WORD // 2) % _WORD - _WORD // 2
            results = {"-": -number, "+": number, "!": not number, "~": ~signed, "(.s64)": signed}
            return _constant(results.get(sign, number % _WORD))
    raise ValueError(f"{sign} does not apply to this operand")


def _combined(left: Operand, sign: str, right: Operand) -> Operand:
    match left, sign, right:
        case Symbol(), "|", Symbol():
            return Pair(left, right)
        case Symbol() as symbol, "+" | "-", int(number):
            return symbol._replace(offset=symbol.offset + (number if sign == "+" else -number))
    try:
        return _constant(_BINARY[sign][1](_number(left), _number(right)))
    except (ArithmeticError, TypeError):
        raise ValueError(f"{sign} cannot be computed for these numbers") from None
