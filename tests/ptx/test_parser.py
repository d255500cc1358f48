"""The PTX parser and printer."""

import contextlib
import random
import re

import pytest

import support
from ptxprobe.errors import BadInput
from ptxprobe.ptx import syntax
from ptxprobe.ptx.operands import parse_operands
from ptxprobe.ptx.parser import parse
from ptxprobe.ptx.printer import print_module
from ptxprobe.ptx.syntax import Address, Pair, Real, Signed, Symbol, Vector

VARIED = b"""\
// A comment with "quotes", ; and }
.version 8.0
.target sm_90a, debug
.address_size 64
.file 1 "dir//a;b.cu", 12, 34
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);
.extern .shared .align 16 .b8 dynamic[];
.global .attribute(.managed) .s32 table[2][2] = {{1, -2}, {0x10, 1 << 4}};
.global .align 8 .u64 pointers[] = {generic(table)+4, table};
.global .u8 bytes[2] = {0xFF(table), 0xFF00(table)};
.func stop() .noreturn { trap; }
.visible .entry k(.param .u64 .ptr .global .align 1 out, .param .align 16 .b8 big[32])
.maxntid 128, 1, 1
.pragma "nounroll";
{
    .reg.b32 %r<4>, t; /* two
    lines */ .reg .pred p;
    .loc 1 2 3 .loc 1 7 3, function_name $L__name, inlined_at 1 2 3
$L__loop: @!p ld.shared::cta.v2.b32 { %r0, %r1 }, [ %r2 + -8 ];
    { .param .b64 a; .param .b32 r;
      shape: .callprototype (.param .b32 _) _ (.param .b64 _, .param .b64 _);
      call.uni (r),
          vprintf, (a, a); }
    shfl.sync.up.b32 t|p, %r0, 1, 0, -1;
    ret;
}
.section .debug_str
{
$L__name:
.b8 107, 0
}
"""
MODULES = sorted(
    path
    for folder in (support.ROOT / "test-suites", support.DATA)
    for path in folder.rglob("*.ptx")
    if b"\n.version" in b"\n" + path.read_bytes()
)


def filled_in(path):
    """A family's test is a template."""
    return path.read_bytes().replace(b"%{isa}", b"9.0").replace(b"%{sm}", b"sm_90")


def without_spans(node):
    if isinstance(node, tuple):
        return type(node), [without_spans(e) for e in node if not isinstance(e, syntax.Span)]
    return node


def kernel_of(source):
    return next(item for item in parse(source) if getattr(item, "is_kernel", False))


def test_statements_have_their_lines_and_spans():
    statements = list(syntax.walk(kernel_of(VARIED).body.statements))
    instructions = [each for each in statements if isinstance(each, syntax.Instruction)]
    assert [(each.span.line, each.opcode) for each in instructions] == [
        (19, "ld.shared::cta.v2.b32"),
        (22, "call.uni"),
        (24, "shfl.sync.up.b32"),
        (25, "ret"),
    ]
    load = instructions[0]
    assert VARIED[load.span.start : load.span.stop].startswith(b"@!p ld.")
    assert VARIED[load.span.start : load.span.stop].endswith(b"-8 ];")
    assert load.predicate == Signed("!", Symbol("p"))
    assert load.operands == (Vector((Symbol("%r0"), Symbol("%r1"))), Address("%r2", -8))
    assert instructions[2].operands[0] == Pair(Symbol("t"), Symbol("p"))


def test_several_variables_of_a_declaration_have_initialisers():
    [declaration] = parse(b".global .u8 a[2] = {1, 2}, b[1][1] = {{3}}, c = 4, d;")
    found = [variable.initialiser for variable in declaration.variables]
    assert found == [Vector((1, 2)), Vector((Vector((3,)),)), 4, None]


def test_declarations_know_their_size_and_alignment():
    declarations = [each for each in parse(VARIED) if isinstance(each, syntax.Declaration)]
    found = [
        (each.space, each.size_of(each.variables[0]), each.alignment)
        for each in (*declarations[:3], *kernel_of(VARIED).parameters)
    ]
    assert found == [
        ("shared", 0, 16),
        ("global", 16, 4),
        ("global", 16, 8),
        ("param", 8, 8),
        ("param", 32, 16),
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("010 + 0b11 * 0x2U", 14),
        ("-7 / 2", -3),
        ("1 < 2 ? WARP_SZ : 5", 32),
        ("~0 & (1 << 4) - 1", 15),
        ("(.s64) 0xFFFFFFFFFFFFFFFF", -1),
        ("0xFF00(0x1234)", 0x12),
        ("-0f3F800000", Real(0xBF800000, 4)),
        ("1.5e0 * 2.", Real(0x4008000000000000, 8)),
        ("[a + 4 * 2 - 1]", Address("a", 7)),
        ("[t, {x}]", Address("t", 0, (Vector((Symbol("x"),)),))),
    ],
)
def test_constant_expressions_are_folded(text, value):
    assert parse_operands(text) == (value,)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("add.u32 a, b c;", "line 6: expected the end of an operand, found 'c'"),
        ("\nadd.u32 a, , c;", "line 7: an operand is missing"),
        ("mov.u32 a, 1 / 0;", "line 6: / cannot be computed"),
        (".reg .b32;", "line 6: expected a name"),
        ("{", "expected a statement or '}', found the end"),
        ("{" * 5000, "nested more than 100 deep"),
        ("mov.u32 a, " + "(" * 5000 + ";", "nested more than 50 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_its_line_and_cause(body, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        parse(support.kernel(body=body).encode())


def test_line_ends_a_bom_and_a_trailing_nul_change_nothing():
    saved_elsewhere = b"\xef\xbb\xbf" + VARIED.replace(b"\n", b"\r\n") + "// é\0".encode()
    assert print_module(parse(saved_elsewhere)) == print_module(parse(VARIED))


def test_printing_keeps_the_tree():
    assert len(MODULES) > 100
    for source in (VARIED, *map(filled_in, MODULES)):
        tree = parse(source)
        assert without_spans(parse(print_module(tree))) == without_spans(tree)


def test_ptxas_takes_what_is_printed(tmp_path):
    printed = tmp_path / "printed.ptx"
    printed.write_bytes(print_module(parse(VARIED.replace(b", debug", b""))))
    done = support.run(support.newest(), "-arch=sm_90a", printed, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr


def test_damaged_modules_are_parsed_or_refused():
    choices = random.Random(14)
    pieces = re.findall(rb"[\w$%]+|\s+|.", VARIED)
    parsed = 0
    for _ in range(2000):
        damaged = list(pieces)
        for _ in range(choices.randint(1, 3)):
            at = choices.randrange(len(damaged))
            new = choices.choice([[], [choices.choice(pieces)], [choices.randbytes(1)]])
            damaged[at : at + choices.randint(0, 2)] = new
        with contextlib.suppress(BadInput):
            parse(b"".join(damaged), bodies=False)
        try:
            tree = parse(b"".join(damaged))
        except BadInput as error:
            assert re.fullmatch(r"line \d+: .+", str(error))
            continue
        parsed += 1
        print_module(tree)
    assert 100 < parsed < 1900
