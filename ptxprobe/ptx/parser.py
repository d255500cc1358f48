"""The PTX parser. It knows the shape of statements, and nothing of what an instruction means.

module      := (directive | declaration ";" | function | section)*
function    := QUALIFIER+ [parameters] NAME [parameters] directive* (block | ";")
parameters  := "(" [declaration ("," declaration)*] ")"
block       := "{" (LABEL ":" | directive | declaration ";" | instruction | block)* "}"
declaration := QUALIFIER+ variable ("," variable)*
variable    := NAME ("<" NUMBER ">" | ("[" [NUMBER] "]")*) ["=" operand]
instruction := ["@" ["!"] NAME] OPCODE [operand ("," operand)*] ";"
section     := ".section" NAME "{" TEXT "}"
"""

from __future__ import annotations

import re
import sys

from ptxprobe.errors import BadInput
from ptxprobe.ptx.operands import NAME, integer, parse_operands
from ptxprobe.ptx.syntax import (
    SPACES,
    Block,
    DebugSection,
    Declaration,
    Directive,
    Function,
    Instruction,
    Item,
    Label,
    Signed,
    Span,
    Statement,
    Symbol,
    Variable,
)

NESTING_LIMIT = 100


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII | re.DOTALL)


_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_NOT_CODE = _pattern(
    rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)|(?:#|@@DWARF)[^\n]*|\A\xef\xbb\xbf|\0+\Z"
)
_SPACE = _pattern(r"\s*+")
_LABEL_OR_INSTRUCTION = _pattern(
    rf"({NAME})\s*+:(?!:)|(?:@\s*+(!?)\s*+((?>{NAME}))\s*+)?"
    r"([a-z]\w*+(?:\s*+\.[A-Za-z_0-9](?:\w|::)*+)*+)([^;]*+);"
)
_QUALIFIER = _pattern(r"\s*+\.(?:align\s*+(\w+)|(attribute\s*+\((?:[^()]|\([^()]*+\))*+\))|(\w+))")
_VARIABLE = _pattern(rf"\s*+({NAME})\s*+(?:<\s*+(\w+)\s*+>|((?:\[[^]]*+\]\s*+)*+))\s*+")
_INITIALISER = _pattern(r"=(\s*+\{(?:[^;{}]*+\}|[^;=]*\})|[^;,]*+)")
_SECTION = _pattern(r"\.section\s++([.\w]++)\s*+\{([^{}]*+)\}")
_NAME = _pattern(NAME)
_BRACE = _pattern(rf"{_STRING}|[{{}}]")
_NUMBERS = r"(?:\s*+\d\w*+(?:\s*+,\s*+\d\w*+)*+)?"
# These end with no semicolon, so each needs its own shape.
_OPEN_DIRECTIVE = _pattern(
    rf"\.(version|address_size|target|file|loc)\b((?<=version)\s*+\d++\.\d++|(?<=size)\s*+\d++"
    rf"|(?<=target)\s*+\w++(?:\s*+,\s*+\w++)*+"
    rf"|(?<=file)\s*+\d++(?:\s*+{_STRING})++(?:\s*+,\s*+\d++)*+"
    r"|(?<=loc)(?:\s++\d++){2,3}"
    r"(?:\s*+,\s*+(?:function_name\s++[\w$.]++(?:\s*+\+\s*+\d++)?|inlined_at(?:\s++\d++){3}))*+)"
)
_CLOSED_DIRECTIVE = _pattern(rf'\.(\w++)((?:{_STRING}|[^;"{{}}])*+;)')
_FUNCTION_DIRECTIVE = _pattern(
    rf"\.(\w++)((?:\s*+{_STRING}\s*+,?)++\s*+(?:(?<=\S);(?=\s*+[.{{;]))?|{_NUMBERS})"
)


def parse(source: bytes, *, bodies: bool = True) -> tuple[Item, ...]:
    """The module's tree. Raises BadInput, as `line N: cause`.

    Without `bodies`, which is many times faster, each function's block is left empty and
    initialisers are left out.
    """
    parser = _Parser(without_comments(source).decode("latin-1"), bodies)
    try:
        return parser.module()
    except ValueError as error:
        raise BadInput(f"line {parser.line}: {error}") from None


def without_comments(source: bytes) -> bytes:
    """With spaces for comments and preprocessor lines, so that no offset or line changes."""
    return _NOT_CODE.sub(_blanked, source.decode("latin-1")).encode("latin-1")


def _blanked(match: re.Match[str]) -> str:
    text = match[0]
    return text if text[0] == '"' else "\n".join(" " * len(line) for line in text.split("\n"))


class _Parser:
    def __init__(self, text: str, bodies: bool) -> None:
        self._text, self._bodies = text, bodies
        self._at = self._counted = 0
        self.line = 1

    def module(self) -> tuple[Item, ...]:
        items: list[Item] = []
        while self._peek():
            start, line = self._at, self.line
            if section := self._match(_SECTION):
                lines = tuple(filter(None, map(str.strip, section[2].split("\n"))))
                items.append(DebugSection(Span(start, self._at, line), section[1], lines))
            elif not self._take(";"):
                items.append(self._dotted(start, line))
        return tuple(items)

    def _peek(self) -> str:
        """Move to the next token, and give its first character."""
        self._match(_SPACE)
        self.line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._text[self._at : self._at + 1]

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _take(self, character: str) -> bool:
        is_next = self._peek() == character
        self._at += is_next
        return is_next

    def _unexpected(self, wanted: str) -> ValueError:
        self._peek()
        found = self._text[self._at : self._at + 40].partition("\n")[0].strip()
        return ValueError(f"expected {wanted}, found {ascii(found) if found else 'the end'}")

    def _expect(self, character: str) -> None:
        if not self._take(character):
            raise self._unexpected(repr(character))

    def _dotted(self, start: int, line: int) -> Directive | Declaration | Function:
        """A statement that starts with a dot."""
        if directive := self._directive(_OPEN_DIRECTIVE):
            return directive
        qualifiers = self._qualifiers()
        if "entry" in qualifiers or "func" in qualifiers:
            return self._function(qualifiers, start, line)
        if not SPACES.isdisjoint(qualifiers):
            variables = [self._variable()]
            while self._take(","):
                variables.append(self._variable())
            self._expect(";")
            return Declaration(Span(start, self._at, line), qualifiers, tuple(variables))
        self._at = start
        if directive := self._directive(_CLOSED_DIRECTIVE):
            return directive
        raise self._unexpected("a directive, a declaration or a function")

    def _directive(self, pattern: re.Pattern[str]) -> Directive | None:
        if match := self._match(pattern):
            return Directive(Span(*match.span(), self.line), match[1], match[2].strip())
        return None

    def _qualifiers(self) -> tuple[str, ...]:
        found = []
        while match := self._match(_QUALIFIER):
            found.append(f"align {integer(match[1])}" if match[1] else match[2] or match[3])
        return tuple(found)

    def _variable(self) -> Variable:
        if not (match := self._match(_VARIABLE)):
            raise self._unexpected("a name")
        dims = tuple(map(_length, re.findall(r"\[([^]]*)\]", match[3] or "")))
        given = self._match(_INITIALISER)
        values = parse_operands(given[1]) if given and self._bodies else (None,)
        if len(values) != 1:
            raise ValueError(f"{match[1]} needs one initialiser")
        return Variable(match[1], dims, integer(match[2]) if match[2] else None, values[0])

    def _function(self, qualifiers: tuple[str, ...], start: int, line: int) -> Function:
        results = self._parameters()
        self._peek()
        if not (name := self._match(_NAME)):
            raise self._unexpected("the function's name")
        parameters, directives = self._parameters(), []
        while self._peek() == "." and (directive := self._directive(_FUNCTION_DIRECTIVE)):
            directives.append(directive)
        body = None
        if not self._take(";"):
            body = self._block(1) if self._bodies else self._skipped_block()
        span = Span(start, self._at, line)
        return Function(span, qualifiers, name[0], results, parameters, tuple(directives), body)

    def _parameters(self) -> tuple[Declaration, ...]:
        if not self._take("(") or self._take(")"):
            return ()
        found: list[Declaration] = []
        while not found or self._take(","):
            self._peek()
            start, qualifiers, variable = self._at, self._qualifiers(), self._variable()
            stop = start + len(self._text[start : self._at].rstrip())
            found.append(Declaration(Span(start, stop, self.line), qualifiers, (variable,)))
        self._expect(")")
        return tuple(found)

    def _block(self, depth: int) -> Block:
        if depth > NESTING_LIMIT:
            raise ValueError(f"blocks are nested more than {NESTING_LIMIT} deep")
        self._expect("{")
        start, line = self._at - 1, self.line
        statements: list[Statement] = []
        while (first := self._peek()) != "}":
            if first == "{":
                statements.append(self._block(depth + 1))
            elif first == ";":
                self._at += 1
            elif first != ".":
                statements.append(self._label_or_instruction())
            elif isinstance(statement := self._dotted(self._at, self.line), Function):
                raise ValueError(f"{statement.name} is inside another function; a }} is missing")
            else:
                statements.append(statement)
        self._at += 1
        return Block(Span(start, self._at, line), tuple(statements))

    def _skipped_block(self) -> Block:
        self._expect("{")
        start, depth = self._at - 1, 1
        for brace in _BRACE.finditer(self._text, self._at):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                self._at = brace.end()
                return Block(Span(start, self._at, self.line), ())
        raise ValueError("this { is never closed")

    def _label_or_instruction(self) -> Label | Instruction:
        if not (match := self._match(_LABEL_OR_INSTRUCTION)):
            raise self._unexpected("a statement or '}'")
        label, negation, condition, opcode, rest = match.groups()
        span = Span(*match.span(), self.line)
        if label:
            return Label(span, label)
        opcode = sys.intern("".join(opcode.split()))
        predicate = Symbol(condition) if condition else None
        operands = parse_operands(rest, is_call=opcode.startswith("call"))
        return Instruction(
            span, opcode, operands, Signed("!", predicate) if predicate and negation else predicate
        )


def _length(text: str) -> int | None:
    match parse_operands(text):
        case ():
            return None
        case (int(length),) if length >= 0:
            return length
    raise ValueError(f"[{text.strip():.40}] is not an array's length")
