"""Reading the SM, ISA and instruction families of a module that went through ptxas."""

import pytest

from ptxprobe.atlas import family_tests
from ptxprobe.tools.ptxas.coverage import families_in, sent_of, spellings
from ptxprobe.tools.ptxas.families.catalogue import catalogue


@pytest.mark.parametrize("name", catalogue())
def test_a_family_is_seen_in_its_sample_and_in_its_bundled_test(name):
    family = catalogue()[name]
    sample = f"{family.top} .entry k() {family.attributes} {{ {family.body} }}"
    assert name in families_in(sample.encode()), "add its spelling to spellings.toml"
    assert name in families_in(family_tests.path_of(name).read_bytes())


def test_every_spelling_has_a_family():
    assert set(spellings()) <= set(catalogue())


@pytest.mark.parametrize(
    ("code", "families"),
    [
        ("add.f32 f0, f1, f2; ld.global.v4.u32 {a,b,c,d}, [p]; ret;", ""),
        ('// tanh.approx.f32 a, b;\n/* elect.sync a|p, -1; */ .pragma "dp4a.u32.u32";', ""),
        ("call.uni (r), tanh, (x); bra match;", ""),
        ("min.f32 a, b, c; add.f32 a, b, c;", ""),
        ("L:@!p\tmax.f32 a,\r\n b, c, d;", "min3-f32"),
        ("shfl.sync.up.b32 a, b, 1, 0, -1;", "shfl-sync"),
        ("cvt.f32.bf16 a, b;", ""),
        ("redux.sync.max.f32 a, b, -1;", "redux-f32"),
        ("mov.u32 a, %clusterid.x;", "cluster-sreg"),
        ("red.release.sys.global.add.f64 [p], a;", "atom-scope atom-sem atom-f64"),
    ],
)
def test_only_code_counts_and_near_spellings_are_told_apart(code, families):
    assert families_in(code.encode()) == set(families.split())


def test_the_isa_is_the_modules_and_the_sm_is_the_one_assembled_for():
    module = b".version 7.8\n.target sm_70\n.entry k() { nanosleep.u32 1; }"
    assert sent_of(module, "sm_80") == ("sm_80", "7.8", {"nanosleep"})
