"""nvdisasm's probe, `%sass` and `%sass-native`."""

import tomllib

import pytest

import ptxprobe
from ptxprobe.errors import BrokenTool
from ptxprobe.ptx.header import Header
from ptxprobe.tools.call import Call
from ptxprobe.tools.nvdisasm.disassembly import disassemble
from ptxprobe.tools.nvdisasm.native_instructions import parse_table
from ptxprobe.tools.nvdisasm.probe import probe
from ptxprobe.tools.ptxas.families import samples
from ptxprobe.tools.ptxas.families.catalogue import Family, catalogue
from ptxprobe.values.checks import tally_of
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa
from support import DATA, ROOT, call_tool, kernel, posix_only, script, toolkit, write

TABLE = ROOT / "test-suites" / "sass" / "Inputs" / "native.toml"
NEG_MAX = (DATA / "ptx" / "wrong_neg_max.ptx").read_text()


def called(word, *arguments, stdin="", release="12.4"):
    call = Call(tuple(map(str, arguments)), stdin.encode(), ptxas=toolkit(release))
    return call_tool(word, call._replace(program=probe(None).path))


def test_the_features_are_the_sms_that_it_reads():
    features = probe(None).features
    assert {"nvdisasm", "nvdisasm-sm_75", "nvdisasm-sm_90a", "nvdisasm-sm_120f"} <= features
    assert "nvdisasm-sm_70" not in features and not probe("none").features


@posix_only
def test_the_newest_working_nvdisasm_wins(tmp_path, monkeypatch):
    real = probe(None)
    older = '[ "$1" = --version ] && { echo V12.4.1; exit 0; }; exec "$REAL" "$@"'
    script(tmp_path / "older" / "nvdisasm", older, real.path)
    broken = script(tmp_path / "broken" / "nvdisasm", "exit 1")
    monkeypatch.setenv("PATH", f"{tmp_path / 'broken'}:{tmp_path / 'older'}", prepend=":")
    assert probe(None) == real
    with pytest.raises(BrokenTool, match="not a working nvdisasm"):
        probe(str(broken))


def test_sass_prints_the_code_that_ptxass_options_give():
    assert b"VIMNMX3" in called("%sass", stdin=NEG_MAX).stdout
    outcome = called("%sass", "-O0", stdin=NEG_MAX)
    assert outcome.ok and outcome.stdout.startswith(b"reach:\n") and not outcome.stderr
    assert b"VIMNMX " in outcome.stdout and b"VIMNMX3" not in outcome.stdout


def test_sass_passes_a_refusal_on():
    outcome = called("%sass", stdin=kernel(body="frobnicate;"))
    assert outcome.rejected and not outcome.fault and "line 6" in outcome.text


@pytest.mark.parametrize(
    ("arguments", "release", "kind", "said"),
    [
        (["-o", "k.cubin"], "12.4", "mistake", "writes no cubin"),
        (["-arch=compute_80"], "12.4", "mistake", "no machine code"),
        (["-arch=sm_70"], "12.4", "unsupported", "but not sm_70"),
        (["-arch=sm_70"], "12.9", "unsupported", "but not sm_70"),
    ],
)
def test_sass_never_prints_nothing_and_passes(arguments, release, kind, said):
    outcome = called("%sass", *arguments, stdin=kernel(target="sm_70"), release=release)
    assert outcome.fault.kind == kind and said in outcome.fault.message


def test_every_family_has_a_native_instruction_or_a_reason():
    tables = tomllib.loads(TABLE.read_text())
    assert sorted([*tables["native"], *tables["other"]]) == sorted(catalogue())


def test_no_pattern_matches_the_code_around_a_sample(monkeypatch):
    registers = "/* r0 r1 r2 r3 f0 f1 f2 f3 h0 h1 d0 d1 d2 d3 */"
    empty = {"own": Family("", registers), "shared": Family("", f"{registers} /* [ */")}
    monkeypatch.setattr(samples, "catalogue", lambda: empty)
    module = samples.live_module(Header(Isa("8.0"), Target("sm_90"), 64), list(empty))
    cubin = ptxprobe.assemble(module, toolkit("12.4"), flags="-O1").cubin
    table = parse_table(TABLE.read_bytes(), "native.toml")
    for listing in disassemble(probe(None).path, cubin).values():
        assert [name for name, native in table.items() if native.is_in(listing)] == []


def test_an_emulated_family_fails_unless_the_table_says_so(tmp_path):
    rows = "[native]\nwgmma = 'HGMMA'\nmma-s4 = "
    table = write(tmp_path / "native.toml", rows + "'IMMA.8832.S4'")
    outcome = called("%sass-native", table, "sm_89")
    assert outcome.rejected and not outcome.fault
    assert "mma-s4 on sm_90a has no IMMA.8832.S4:\n" in outcome.text and "sm_89" not in outcome.text

    write(table, rows + "{ native = 'IMMA.8832.S4', emulated = ['sm_9*'] }")
    outcome = called("%sass-native", table, "sm_89")
    assert outcome.ok and outcome.stdout == b"sm_89 mma-s4\nsm_90a wgmma\n"
    assert (tally_of(outcome.checks).assembled, tally_of(outcome.checks).matched) == (2, 2)


@pytest.mark.parametrize(
    ("rows", "bounds", "kind", "said"),
    [
        ("[native]\nwgmma = 'HGMMA'", ["sm_80", "sm_89"], "unsupported", "has no family"),
        ("[native]\nf16 = 'HADD2'", ["sm_70"], "unsupported", "but not sm_70"),
        ("[native]\nwgma = 'HGMMA'", ["sm_90"], "mistake", "no instruction family"),
        ("[native]\nwgmma = '('", ["sm_90"], "mistake", "not a table"),
        ("wgmma = 'HGMMA'", ["sm_90"], "mistake", "lacks 'native'"),
        ("[native]\nwgmma = 'HGMMA'", ["90"], "mistake", "the first SM"),
    ],
)
def test_sass_native_never_checks_nothing_and_passes(tmp_path, rows, bounds, kind, said):
    outcome = called("%sass-native", write(tmp_path / "native.toml", rows), *bounds)
    assert outcome.fault.kind == kind and said in outcome.fault.message
