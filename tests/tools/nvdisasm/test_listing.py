"""Listings, from what the real nvdisasm prints."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ptxprobe
from ptxprobe.errors import BrokenTool
from ptxprobe.tools.nvdisasm.comparison import FunctionCode, code_changes
from ptxprobe.tools.nvdisasm.disassembly import disassemble, disassemble_pieces
from ptxprobe.tools.nvdisasm.listing import instructions_in, listings_of_cubin
from ptxprobe.tools.nvdisasm.probe import probe
from ptxprobe.tools.ptxas.cubin import machine_code
from support import kernel, posix_only, script, toolkit

# A loop, a jump table and a call, each of which holds an address.
BRANCHES = """
.visible .entry {name}(.param .u64 buf)
{{
    .reg .b64 p; .reg .b32 i; .reg .f32 v; .reg .pred more;
    ld.param.u64 p, [buf];
    {first}
WAIT:
    ld.volatile.global.u32 i, [p];
    setp.gt.u32 more, i, 3;
    @more bra WAIT;
    cases: .branchtargets A, B, C, D;
    brx.idx i, cases;
A:  st.volatile.global.u32 [p+4], 1;
B:  st.volatile.global.u32 [p+8], 2;
C:  st.volatile.global.u32 [p+12], 3;
D:  ld.volatile.global.f32 v, [p];
    rcp.rn.f32 v, v;
    st.global.f32 [p], v;
    ret;
}}
"""


def cubin_of(module, release="13.5"):
    return ptxprobe.assemble(module, toolkit(release)).cubin


@pytest.mark.parametrize(("release", "sm"), [("11.8", "sm_80"), ("13.5", "sm_90")])
def test_one_more_instruction_changes_no_other_line(release, sm):
    header = f".version 7.8\n.target {sm}\n.address_size 64\n"
    longer = BRANCHES.format(name="b", first="pmevent 1;")
    cubin = cubin_of(header + BRANCHES.format(name="a", first="") + longer, release)
    a, b = (
        [re.sub(r"\$\S*\$|`\([ab]\)", "", line) for line in listing]
        for listing in disassemble(probe(None).path, cubin).values()
    )
    assert sorted(line for line in b if "PMTRIG" not in line) == sorted(a) != sorted(b)
    assert all(word in "".join(a) for word in ("BRX", "CALL.REL", ".return", "BRA .L0 ;"))
    assert not any("NOP" in line or "/*" in line for line in a)


def test_raw_pieces_read_as_their_cubins_do():
    cubins = [cubin_of(kernel(body=body)) for body in ("trap;", "pmevent 1;", "trap;")]
    nvdisasm = probe(None).path
    pieces = disassemble_pieces(nvdisasm, "sm_80", [machine_code(each)["k"] for each in cubins])
    whole = instructions_in(disassemble(nvdisasm, cubins[1])["k"])
    assert instructions_in(pieces[1])[: len(whole)] == whole
    assert pieces[0] == pieces[2] != pieces[1]


def test_a_cubin_that_was_read_before_starts_nothing(monkeypatch):
    nvdisasm, cubin = probe(None).path, cubin_of(kernel(body="pmevent 1;"))
    first = disassemble(nvdisasm, cubin)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert disassemble(probe(None).path, cubin) == first


@posix_only
@pytest.mark.parametrize(
    ("action", "said"),
    [("exit 0", "no code for k"), ("kill -SEGV $$", "SIGSEGV"), ("echo no >&2; exit 1", ": no")],
)
def test_an_nvdisasm_that_shows_nothing_is_broken(tmp_path, action, said):
    broken = str(script(tmp_path / "nvdisasm", action))
    with pytest.raises(BrokenTool, match=said):
        disassemble(broken, cubin_of(kernel()))
    with pytest.raises(BrokenTool, match="cannot read the machine code"):
        disassemble_pieces(broken, "sm_80", [bytes(16)])


def test_each_kind_of_change():
    exit_, trap = ("    EXIT ;",), ("    BPT.TRAP 0x1 ;",)
    old = dict.fromkeys(("changed", "removed", "rescheduled", "same"), FunctionCode(exit_, b"1"))
    new = {
        "added": FunctionCode(trap, b"2"),
        "changed": FunctionCode(trap, b"2"),
        "rescheduled": FunctionCode(exit_, b"3"),
        "same": FunctionCode(exit_, b"1"),
    }
    changes = code_changes(old, new)
    assert [each.kind for each in changes] == [each.name for each in changes] == sorted(old | new)
    assert [len(each.hunks(3)) for each in changes] == [2, 3, 2, 0, 0]


@given(st.lists(st.sampled_from(["BRA", "label", "FADD"]), max_size=12), st.integers(0, 999))
def test_a_listing_does_not_depend_on_where_its_function_lies(kinds, shift):
    def printed(first):
        lines = ['\t.section\t.text.k,"ax",@progbits', "k:", f".L_x_{first}:"]
        for at, kind in enumerate([*kinds, "EXIT"], first + 1):
            text = f"BRA `(.L_x_{first})" if kind == "BRA" else kind
            lines.append(f".L_x_{at}:" if kind == "label" else f"  /*{16 * at:04x}*/   {text} ;")
        return "\n".join(lines)

    listings = listings_of_cubin(printed(shift))
    assert listings == listings_of_cubin(printed(0))
    assert len(instructions_in(listings["k"])) >= kinds.count("FADD") + 1
