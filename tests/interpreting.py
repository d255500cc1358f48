"""Small kernels for the interpreter's tests."""

import numpy as np

from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.interpreter.run import interpret

HEADER = ".version 8.8\n.target sm_100a\n.address_size 64\n"
# `t` is the thread's number, `i` its number in the grid, and `mine` the address of out[i].
_OPENING = """.reg .b32 t, i, r<9>; .reg .b64 base, mine, d<9>; .reg .pred p<5>; .reg .b16 h<5>;
mov.u32 t, %tid.x; mov.u32 r0, %ctaid.x; mov.u32 r1, %ntid.x; mad.lo.u32 i, r0, r1, t;
ld.param.u64 base, [out]; mad.wide.u32 mine, i, 4, base;"""
_REGISTERS = {1: "pred", 8: "b8", 16: "b16", 32: "b32", 64: "b64"}


def module(body, top="", bounds=""):
    """A kernel `k(out)`. Its body begins on line 8 if `top` has one line."""
    return f"{HEADER}{top}\n.entry k(.param .u64 out) {bounds} {{ {_OPENING}\n{body}\n}}\n"


def launch(body, shape="1, 64", *, out="u32[64]", comments="", timeout=60, **parts):
    """Interpret `k`. Unless `comments` check something, all of `out` is its result."""
    text = f"// LAUNCH: k<<<{shape}>>>(out)\n{comments}"
    if "EXPECT:" in comments:
        plan = parse_plan(f"// BUFFER: out {out}\n{text}", "t")
    else:
        plan = parse_plan(text, "t", returned={"out": out})
    return interpret(module(body, **parts).encode(), plan, timeout)


def output(body, shape="1, 64", **options):
    """What a launch that holds leaves in `out`, as a list."""
    execution = launch(body, shape, **options)
    assert execution.verdict == "ok", execution.message
    return np.frombuffer(execution.buffers["out"], np.uint32).tolist()


def scalar_kernel(name, opcode, widths):
    """Thread N applies `opcode` to row N of a table. `widths` has the result's bits first."""
    lines = [f".entry {name}(.param .u64 rows) {{ .reg .b64 row, wide; .reg .b32 t;"]
    lines += [f".reg .{_REGISTERS[width]} v{at};" for at, width in enumerate(widths)]
    lines += [
        f"ld.param.u64 row, [rows]; mov.u32 t, %tid.x; mad.wide.u32 row, t, {8 * len(widths)}, row;"
    ]
    for at, width in enumerate(widths[1:], 1):
        if width == 1:
            lines += [f"ld.b64 wide, [row+{8 * at}]; setp.ne.u64 v{at}, wide, 0;"]
        else:
            lines += [f"ld.b{width} v{at}, [row+{8 * at}];"]
    lines += [f"{opcode} {', '.join(f'v{at}' for at in range(len(widths)))};"]
    is_flag = widths[0] == 1
    lines += [
        "selp.b64 wide, 1, 0, v0; st.b64 [row], wide;" if is_flag else f"st.b{widths[0]} [row], v0;"
    ]
    return "\n".join([*lines, "}\n"])


def apply(opcode, widths, rows):
    """The bits that an instruction gives for each row of operands' bits."""
    table = " ".join(hex(value) for row in rows for value in (0, *row))
    returned = {"rows": f"u64[{len(rows) * len(widths)}] = {table}"}
    plan = parse_plan(f"// LAUNCH: k<<<1, {len(rows)}>>>(rows)", returned=returned)
    execution = interpret((HEADER + scalar_kernel("k", opcode, widths)).encode(), plan)
    assert execution.verdict == "ok", execution.message
    return np.frombuffer(execution.buffers["rows"], np.uint64)[:: len(widths)].tolist()
