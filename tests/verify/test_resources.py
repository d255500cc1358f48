"""The numbers of each kernel, beside what bare `ptxas -v` prints."""

import re

import pytest

import ptxprobe
from support import cli, posix_only, run, script, toolkit, write
from verifying import INPUTS, RELEASES, entry, module, on, verify

CALLED = """
.const .align 4 .b8 table[64];
.func (.reg .b32 r) helper(.reg .b32 x)
{
.local .align 4 .b8 array[48];
.reg .b64 q;
mov.u64 q, array;
mad.wide.u32 q, x, 4, q;
st.local.u32 [q], x;
ld.local.u32 r, [array];
ret;
}
"""
MIXED = module(
    CALLED,
    entry("plain"),
    entry("stacked", stack=64),
    entry("tiled", shared=4096, directives=".reqntid 16, 4"),
    entry("spilling", live=60, directives=".maxnreg 32"),
    entry("reading", body="ld.const.u32 i, [table+4];\nst.global.u32 [p], i;"),
)


def printed_by(ptxas, path):
    """Each kernel's numbers, read from the log with no code of ptxprobe's."""
    log = run(ptxas, "-v", "-arch=sm_80", path, "-o", path.with_suffix(".cubin")).stderr
    kernels = {}
    for part in log.split("Compiling entry function '")[1:]:

        def number(unit, part=part):
            return sum(map(int, re.findall(rf"(\d+) {unit}", part)))

        kernels[part.partition("'")[0]] = {
            "registers": number("registers"),
            "spill_stores": number("bytes spill stores"),
            "spill_loads": number("bytes spill loads"),
            "stack": number("bytes stack frame"),
            "shared": number("bytes smem"),
            "constant": number("bytes cmem"),
        }
    return kernels


@pytest.mark.parametrize("release", RELEASES)
def test_the_numbers_are_those_of_ptxas_v(release, tmp_path):
    path = write(tmp_path / "mixed.ptx", MIXED)
    expected, result = printed_by(toolkit(release), path), ptxprobe.assemble(path, toolkit(release))
    assert {
        kernel.name: {name: getattr(kernel, name) for name in expected[kernel.name]}
        for kernel in result.kernels
    } == expected
    assert expected["spilling"]["spill_stores"] and expected["stacked"]["stack"] == 64
    assert expected["tiled"]["shared"] == 4096 and result.constant == 64
    assert {k.name: k.threads for k in result.kernels if k.threads} == {"tiled": 64}
    assert result.message == "" and len({kernel.code for kernel in result.kernels}) == 5


def test_the_known_spill():
    _, [result] = verify(INPUTS / "spill.ptx", *on("13.5"))
    [kernel] = result["kernels"]
    assert (kernel["name"], kernel["registers"], kernel["spill_stores"]) == ("crowded", 64, 236)


def test_the_hash_follows_the_machine_code_and_nothing_else():
    def code(source, **options):
        return ptxprobe.assemble(source, **options).kernels[0].code

    assert code(module()) == code("// A comment\n" + module(entry("other_name")))
    assert code(module()) != code(module(), flags="-O0")


def test_a_device_function_has_a_stack_of_its_own():
    caller = entry(body="call (i), helper, (v0);\nst.global.u32 [p], i;")
    result = ptxprobe.assemble(module(CALLED, caller), flags="-g")
    assert [(each.name, each.stack >= 48) for each in result.functions] == [("helper", True)]


def test_the_numbers_and_the_cost_are_cached_with_the_verdict(fresh_home):
    large = module(*(entry(f"k{number}", live=100) for number in range(20)))
    first, again = (verify("-", stdin=large)[1][0] for _ in range(2))
    assert (first.pop("cached"), again.pop("cached")) == (False, True) and first == again
    assert first["seconds"] > 0 and 5 << 20 < first["peak_memory"] < 1 << 30


@posix_only
def test_one_call_of_ptxas_gives_everything(tmp_path):
    counting = script(tmp_path / "ptxas", f'echo "$@" >> {tmp_path}/calls; exec "$REAL" "$@"')
    assert verify(INPUTS / "spill.ptx", "--ptxas", counting)[1][0]["kernels"]
    assert (tmp_path / "calls").read_text().count("spill.ptx") == 1


@posix_only
@pytest.mark.parametrize(
    "garbling",
    ["grep -v Used", "grep -v spill", "sed 's/bytes smem/B smem/'", "cat > /dev/null"],
)
def test_statistics_that_cannot_be_read_are_an_error_and_never_zeros(tmp_path, garbling):
    body = f'case "$*" in *a.ptx) "$REAL" "$@" 2>&1 | {garbling}; exit 0;; esac; exec "$REAL" "$@"'
    path = write(tmp_path / "a.ptx", module(entry(shared=64)))
    result = cli("verify", path, "--ptxas", script(tmp_path / "ptxas", body))
    assert result.returncode == 2 and "cannot read what `ptxas -v` says" in result.stderr
