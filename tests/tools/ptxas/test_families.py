"""The instruction tier, against what real toolkits answered one question at a time."""

import json
import os
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ptxprobe
import support
from ptxprobe import atlas
from ptxprobe.errors import BadInput, BrokenTool
from ptxprobe.process.run import run
from ptxprobe.ptx.header import Header
from ptxprobe.tools.ptxas.families import samples
from ptxprobe.tools.ptxas.families import tiers as instructions
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.tools.ptxas.families.elimination import assembly
from ptxprobe.tools.ptxas.families.tiers import with_families, with_lowest_isas
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa

TRUTH = {path.stem: json.loads(path.read_text()) for path in (support.DATA / "truth").iterdir()}
# Lowest ISAs take up to 15 s of CPU for each toolkit.
WITH_LOWEST_ISAS = sorted(TRUTH) if os.environ.get("PTXPROBE_TEST_EVERYTHING") else ["12.4.131"]
HOPPER = Target("sm_90a")
HEADER = Header(Isa("8.0"), HOPPER, 64)


def hopper_only(path):
    return replace(ptxprobe.probe(path), sms=(HOPPER,))


def on_hopper(report):
    return {name for name, sms in with_families(report).families.items() if HOPPER in sms}


def faulty(tmp_path, fault):
    """A real ptxas, behind a script that may first act on the module in $IN."""
    body = f"""
        case "$*" in *" -") ;; *) exec "$REAL" "$@" ;; esac
        IN="$TMPDIR/$$.in"; cat > "$IN"
        has() {{ grep -q "$1" "$IN"; }}
        {fault}
        exec "$REAL" "$@" < "$IN"
    """
    return hopper_only(support.script(tmp_path / "ptxas", body))


@pytest.fixture(scope="module")
def sound():
    return on_hopper(ptxprobe.probe(support.newest()))


@pytest.mark.parametrize("version", sorted(TRUTH))
def test_the_grid_is_the_truth(version):
    report = ptxprobe.probe(support.toolkit(version), instructions=True)
    expected = TRUTH[version]["instructions"]
    assert {name: report.families[name] for name in expected} == {
        name: tuple(isas) for name, isas in expected.items()
    }
    assert report.family_isas is None and report.target_isas is None


@pytest.mark.parametrize("version", WITH_LOWEST_ISAS)
def test_the_lowest_isas_are_the_truth(version):
    report = ptxprobe.probe(support.toolkit(version), lowest_isas=True)
    expected = TRUTH[version]["instructions"]
    assert {name: report.family_isas[name] for name in expected} == expected
    assert list(report.target_isas.items()) == list(TRUTH[version]["min_isa_per_target"].items())


def test_the_batch_agrees_with_one_assembly_for_each_family(sound):
    report = ptxprobe.probe(support.newest())
    header = Header(report.isas[-1], HOPPER, 64)
    alone = {
        name
        for name in catalogue()
        if run(assembly(report.path, header, samples.module(header, [name]).text)).ok
    }
    assert alone == sound
    assert "wgmma" in alone and "tcgen05-mma" not in alone


def test_a_withdrawn_form_is_found_with_its_last_isa():
    features = ptxprobe.probe(support.toolkit("13.0"), instructions=True).features
    assert "ptxas-has-shfl-legacy-sm_75" in features
    assert "ptxas-has-shfl-legacy-sm_80" not in features


def test_a_report_keeps_its_binary():
    report = ptxprobe.probe(support.newest())
    deeper = with_families(report)
    assert replace(deeper, families=None) == report
    assert (deeper.origin, deeper.identity) == (report.origin, report.identity)


def test_a_filled_report_is_returned_as_it_is():
    recorded = atlas.toolkits()[0]
    assert with_families(recorded) is recorded
    assert with_lowest_isas(recorded) is recorded


def test_a_saved_report_cannot_be_probed_further():
    with pytest.raises(BadInput, match="save it again with --instructions"):
        with_families(replace(atlas.toolkits()[0], families=None))


def test_the_cached_answer_needs_no_ptxas_and_no_toml(sound):
    program = (
        "import sys, ptxprobe\n"
        "print('ptxas-has-wgmma' in ptxprobe.probe(instructions=True).features,"
        " {'tomllib', 'ptxprobe.tools.ptxas.families.elimination'} & set(sys.modules))"
    )
    assert support.run(sys.executable, "-c", program).stdout.strip() == "True set()"


@support.posix_only
def test_a_changed_catalogue_is_probed_again(tmp_path, monkeypatch):
    log = tmp_path / "log"
    report = faulty(tmp_path, f"has dp4a && echo run >> '{log}'")
    with_families(report)
    with_families(report)
    runs = len(log.read_text().split())
    assert 0 < runs <= 6
    monkeypatch.setattr(instructions, "digest", lambda: "another")
    with_families(report)
    assert len(log.read_text().split()) == 2 * runs


@support.posix_only
class TestFaults:
    def test_a_crash_names_the_sample_and_is_not_cached(self, tmp_path, sound):
        cured = tmp_path / "cured"
        report = faulty(tmp_path, f"[ ! -e '{cured}' ] && has dp4a && kill -SEGV $$")
        with pytest.raises(
            BrokenTool, match=r"crashed \(SIGSEGV\) on the sample of dp4a for sm_90a"
        ):
            with_families(report)
        cured.touch()
        assert on_hopper(report) == sound

    def test_a_hang_names_the_sample(self, tmp_path, monkeypatch):
        report = faulty(tmp_path, "has add.f16x2 && exec sleep 60")
        monkeypatch.setattr("ptxprobe.tools.ptxas.families.probe.catalogue", lambda: {"f16": None})
        monkeypatch.setenv("PTXPROBE_TIMEOUT", "2")
        with pytest.raises(
            BrokenTool, match=r"timed out on the sample of f16(?s:.*)PTXPROBE_TIMEOUT"
        ):
            with_families(report)

    def test_samples_that_crash_only_together_are_asked_apart(self, tmp_path, sound):
        assert on_hopper(faulty(tmp_path, "has dp4a && has wgmma && kill -SEGV $$")) == sound

    def test_errors_printed_before_a_crash_stand(self, tmp_path, sound):
        fault = '"$REAL" "$@" < "$IN" && exit; has "reg .b32" && kill -SEGV $$'
        assert on_hopper(faulty(tmp_path, fault)) == sound

    def test_a_refusal_with_no_line_is_traced_to_its_sample(self, tmp_path, sound):
        fault = "has dp4a && { echo 'ptxas error   : not on this chip' >&2; exit 255; }"
        assert on_hopper(faulty(tmp_path, fault)) == sound - {"dp4a"}

    @pytest.mark.parametrize(
        "said",
        [
            "ptxas fatal   : (C7907) Internal compiler error.",
            "ptxas fatal   : Memory allocation failure",
            "",
        ],
    )
    def test_a_breakdown_is_no_refusal(self, tmp_path, said):
        with pytest.raises(BrokenTool, match="sample of dp4a"):
            with_families(faulty(tmp_path, f"has dp4a && {{ echo '{said}' >&2; exit 255; }}"))

    def test_a_ptxas_that_refuses_everything_is_broken(self, tmp_path):
        full = tmp_path / "full"
        report = faulty(tmp_path, f"[ -e '{full}' ] && {{ echo 'fatal : disk full'; exit 255; }}")
        full.touch()
        with pytest.raises(BrokenTool, match=r"refuses an empty kernel.*disk full"):
            with_families(report)

    def test_diagnostics_on_stdout_with_crlf_are_read(self, tmp_path, sound):
        log = tmp_path / "log"
        fault = (
            f"""echo run >> '{log}'; "$REAL" "$@" < "$IN" 2> "$IN.err"; status=$?; """
            """awk '{ printf "%s\\r\\n", $0 }' "$IN.err"; exit $status"""
        )
        assert on_hopper(faulty(tmp_path, fault)) == sound
        assert len(log.read_text().split()) < 15  # Halving would need far more.


NAMES = st.lists(st.sampled_from(list(catalogue())), min_size=1, unique=True)


@given(NAMES)
def test_every_sample_owns_the_line_that_it_stands_on(names):
    text, owners = samples.module(HEADER, names)
    lines = text.decode().splitlines()
    assert set(owners.values()) == set(names)
    for number, name in owners.items():
        family = catalogue()[name]
        parts = (family.body, family.top, family.attributes)
        assert any(part and part in lines[number - 1] for part in parts)


@given(NAMES, st.data())
def test_only_errors_in_the_input_blame_a_sample(names, data):
    owners = samples.module(HEADER, names).owners
    guilty = data.draw(st.sets(st.sampled_from(sorted(owners))))
    lines = [f"ptxas C:/a, b/tmpxft_1-0_stdin, line {n}; error   : no" for n in guilty]
    lines += [f"ptxas <macro util>, line {n}; error   : no" for n in owners]
    lines += [f"ptxas /tmp/tmpxft_1-0_stdin, line {n}; warning : old" for n in owners]
    text = "\n".join(data.draw(st.permutations(lines)))
    assert samples.blamed(text, owners) == {owners[n]: "no" for n in guilty}
