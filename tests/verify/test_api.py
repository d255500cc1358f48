import pytest

import ptxprobe
from support import kernel, toolkit, write
from verifying import INPUTS, RELEASES, module


def test_a_build_has_its_cubin_and_kernels_also_from_the_cache(fresh_home):
    first, again = (ptxprobe.assemble(INPUTS / "spill.ptx", toolkit("13.5")) for _ in range(2))
    assert (first.verdict, first.message, first.kernels[0].spill_stores) == ("ok", "", 236)
    assert first.cubin.startswith(b"\x7fELF") and again == first._replace(cached=True)


def test_a_module_that_does_not_build_is_a_result():
    result = ptxprobe.assemble(kernel(body="bogus;"))
    assert (result.ok, result.verdict, result.cubin, result.kernels) == (False, "invalid", b"", ())
    assert result.message.startswith("<stdin>, line 6; error")


def test_arguments_in_the_forms_that_people_have(tmp_path):
    path = write(tmp_path / "a.ptx", module())
    for given in (path, str(path), module(), module().encode()):
        assert ptxprobe.assemble(given).ok
    for arch in (90, (9, 0), 9.0, "90", "9.0", "sm_90", "compute_90"):
        assert ptxprobe.assemble(path, arch=arch).arch == "sm_90"
    for ptxas in ("12.8", 12.8, (12, 8), toolkit("12.8"), ptxprobe.probe("12.8")):
        assert ptxprobe.assemble(path, ptxas).toolkit.release == "12.8"
    version = ptxprobe.probe("12.8").version
    assert version >= (12, 8) and version < (12, 10) and version < 13 and (12, 4) < version  # noqa: SIM300


@pytest.mark.parametrize(
    "mistake",
    [
        {"module": None},
        {"module": "absent.ptx"},
        {"arch": "hopper"},
        {"arch": 9},
        {"arch": (9, 0, 1)},
        {"arch": True},
        {"ptxas": ...},
        {"flags": "-arch=sm_90"},
        {"flags": 3},
        {"flags": "--version"},
        {"isa": 8},
        {"block_size": 0},
        {"timeout": "soon"},
    ],
    ids=repr,
)
def test_anything_else_is_bad_input(mistake):
    with pytest.raises(ptxprobe.BadInput):
        ptxprobe.assemble(**{"module": module(), **mistake})


def test_a_comparison_with_nonsense_is_bad_input():
    with pytest.raises(ptxprobe.BadInput):
        _ = ptxprobe.Version("12.8") >= None
    with pytest.raises(ptxprobe.BadInput):
        ptxprobe.Target(90)


@pytest.mark.parametrize(
    ("capability", "release", "expected"),
    [
        ((9, 0), "11.8", ("sm_90", "7.8", False)),
        ((9, 0), "12.4", ("sm_90a", "8.4", False)),
        (89, "11.7", ("sm_87", "7.7", False)),
        ((12, 0), "12.4", ("sm_90", "8.4", True)),
        ((10, 3), "12.8", ("sm_100", "8.7", False)),
        ((10, 7), "12.9", ("sm_103f", "8.8", False)),
        ((11, 0), "12.9", ("sm_101a", "8.8", False)),
        ((10, 1), "13.0", ("sm_110a", "9.0", False)),
    ],
)
def test_the_best_target(capability, release, expected):
    assert ptxprobe.best_target(capability, toolkit(release)) == expected


@pytest.mark.parametrize("release", RELEASES[::4])
def test_the_best_target_and_isa_always_build(release):
    for capability in (75, 86, 89, 90, 100, 103, 110, 120, 121, 130):
        for portable in (False, True):
            best = ptxprobe.best_target(capability, toolkit(release), portable=portable)
            assert not (portable and best.target.suffix)
            assert ptxprobe.assemble(kernel(best.isa, best.target), toolkit(release)).ok


def test_a_gpu_that_is_too_old_has_no_target():
    with pytest.raises(ptxprobe.NotFound, match="older toolkit"):
        ptxprobe.best_target(70, toolkit("13.0"))
