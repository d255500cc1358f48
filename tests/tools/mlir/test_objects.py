"""`%mlir-ptx`: the PTX inside the output of `gpu-module-to-binary`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import support
from compilers import run_native
from ptxprobe.tools.call import Call
from ptxprobe.tools.mlir.objects import ptx_in
from ptxprobe.values.outcome import MISTAKE

HEADER = b".version 7.0\n"


def binary(*assemblies):
    """MLIR for objects that hold `assemblies`, with every byte escaped."""
    strings = ("".join(f"\\{byte:02X}" for byte in assembly) for assembly in assemblies)
    objects = ", ".join(f'#gpu.object<#nvvm.target, assembly = "{text}">' for text in strings)
    return f"gpu.binary @m [{objects}]\n".encode()


def extract(*arguments, stdin=b"", cwd="."):
    return support.call_tool("%mlir-ptx", Call(arguments, stdin, str(cwd)))


@given(st.lists(st.binary().map(lambda body: HEADER + body + b"}"), min_size=1, max_size=3))
def test_any_bytes_come_back(modules):
    assert ptx_in(binary(*modules)) == modules


@pytest.mark.parametrize("style", [[], ["--mlir-print-op-generic", "--mlir-print-debuginfo"]])
def test_every_byte_comes_back_as_mlir_prints_it(style):
    module = HEADER + bytes(range(256)) + b'\\0A \\" // assembly = "'
    printed = run_native("mlir-opt", style, binary(module))
    assert ptx_in(printed.stdout) == [module], printed.stderr


def test_only_objects_with_ptx_count():
    decoys = b"// " + binary(HEADER + b"comment") + rb'"op"() {a = "assembly = \".version 1.0\""}'
    assert ptx_in(decoys + binary(b".amdgcn_target", HEADER + b"\0")) == [HEADER]


def test_objects_are_chosen_by_number_from_a_file_as_users_save_it(tmp_path):
    first, second = HEADER + b"// one\n", HEADER + b"// two\n"
    saved = b"\xef\xbb\xbf// \xc3\xa9\n" + binary(first, second).replace(b" = ", b"\t=\n")
    (tmp_path / "données.mlir").write_bytes(saved.replace(b"\n", b"\r\n"))
    assert extract("données.mlir", cwd=tmp_path).stdout == first + second
    assert extract("--object=2", "données.mlir", cwd=tmp_path).stdout == second
    assert extract("--object", "1", stdin=saved).stdout == first


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ((), b"", "format=isa"),
        ((), b'gpu.binary @m [#gpu.object<#nvvm.target, bin = "\\7FELF">]', "format=isa"),
        (("--object=2",), binary(HEADER), "from 1 to 1, not '2'"),
        (("--arch=sm_80",), binary(HEADER), "unknown option -arch=sm_80"),
        (("a", "b"), b"", "one file"),
        (("absent.mlir",), b"", "absent.mlir"),
    ],
)
def test_a_mistake_is_named(arguments, stdin, cause):
    outcome = extract(*arguments, stdin=stdin)
    assert outcome.fault.kind == MISTAKE
    assert cause in outcome.text
