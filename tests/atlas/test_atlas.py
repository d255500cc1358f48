"""The atlas: its data, the command that makes it, and the hints drawn from it."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import support
from ptxprobe import atlas, documents
from ptxprobe.atlas import __main__ as command
from ptxprobe.atlas import layout
from ptxprobe.atlas.hints import explain
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

RECORDED = {report.version: report for report in atlas.toolkits()}
CHEAPEST = RECORDED["12.4.131"]


@pytest.mark.parametrize("version", ["11.8.89", "12.0.140", "12.4.131", "12.8.93", "13.0.88"])
def test_the_atlas_is_the_truth(version):
    truth = json.loads((support.DATA / "truth" / f"{version}.json").read_text())
    report = RECORDED[version]
    assert truth == {
        "version": report.version,
        "sms": list(report.sms),
        "isas": list(report.isas),
        "default_sm": report.default_sm,
        "ptr32_sms": list(report.ptr32_sms),
        "min_isa_per_target": report.target_isas,
        "instructions": {name: report.family_isas[name] for name in truth["instructions"]},
    }


def test_the_quick_lists_agree_with_the_reports():
    reports = atlas.toolkits()
    assert list(atlas.releases()) == sorted({report.version.release for report in reports})
    assert list(atlas.isas()) == sorted({isa for report in reports for isa in report.isas})
    assert list(atlas.targets()) == sorted({sm for report in reports for sm in report.target_isas})


def test_some_toolkit_assembles_every_sample():
    """Otherwise a slip in a sample would pass for an instruction that nothing has."""
    assembled = {name for known in RECORDED.values() for name, sms in known.families.items() if sms}
    assert assembled == set(catalogue())


def test_the_files_are_what_the_command_writes():
    assert atlas.FILE.read_text() == documents.dump("atlas", layout.pack(atlas.toolkits()))
    assert command.PAGE.read_text() == command.page(atlas.toolkits())


@given(st.sets(st.sampled_from(atlas.targets())))
def test_a_range_reads_back(chosen):
    assert layout.members(layout.ranges(chosen, atlas.targets()), atlas.targets()) == sorted(chosen)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(list(RECORDED)), min_size=1, max_size=5, unique=True), st.data())
def test_any_grid_survives_packing(versions, data):
    def scrambled(report):
        sms = sorted(data.draw(st.sets(st.sampled_from(report.sms))))
        choices = {sm: [isa for isa in report.isas if isa >= report.target_isas[sm]] for sm in sms}
        lowest = {sm: data.draw(st.sampled_from(isas)) for sm, isas in choices.items()}
        return replace(report, families={"f16": tuple(sms)}, family_isas={"f16": lowest})

    reports = tuple(scrambled(RECORDED[version]) for version in sorted(versions))
    assert layout.unpack(layout.pack(reports)) == reports


class TestCommand:
    @pytest.fixture(autouse=True)
    def one_toolkit(self, tmp_path, monkeypatch):
        """An atlas of one release, in files of the test's own, and that toolkit installed."""
        self.installed = {CHEAPEST.version: support.toolkit(CHEAPEST.version)}
        self.recorded = [CHEAPEST]
        monkeypatch.setattr(find, "installed", lambda: self.installed)
        monkeypatch.setattr(atlas, "toolkits", lambda: tuple(self.recorded))
        monkeypatch.setattr(atlas, "releases", lambda: [r.version.release for r in self.recorded])
        monkeypatch.setattr(atlas, "FILE", tmp_path / "atlas.json")
        monkeypatch.setattr(command, "PAGE", tmp_path / "support.md")
        command.PAGE.write_text(command.page(self.recorded))

    def test_it_writes_what_the_toolkit_says(self):
        command.PAGE.unlink()
        assert command.main([]) == 0
        assert layout.unpack(json.loads(atlas.FILE.read_text())) == (CHEAPEST,)
        assert "| `wgmma` | Asynchronous matrix product" in command.PAGE.read_text()
        assert command.main(["--check"]) == 0

    def test_it_does_not_drop_a_release_that_is_not_installed(self, capsys):
        self.recorded.append(RECORDED["13.0.88"])
        assert command.main([]) == 2
        assert "ptxprobe install 13.0" in capsys.readouterr().err
        assert not atlas.FILE.exists()

    def test_check_names_a_wrong_answer(self, capsys):
        wrong = {**CHEAPEST.family_isas, "wgmma": {Target("sm_90a"): Isa("8.1")}}
        self.recorded[0] = replace(CHEAPEST, family_isas=wrong)
        command.PAGE.write_text(command.page(self.recorded))
        assert command.main(["--check"]) == 1
        assert "wgmma on sm_90a: the atlas says 8.1, ptxas says 8.0" in capsys.readouterr().out

    def test_check_notices_an_edited_page(self, capsys):
        command.PAGE.write_text(command.PAGE.read_text().replace("sm_90a", "sm_90"))
        assert command.main(["--check"]) == 1
        assert "docs/support.md" in capsys.readouterr().err

    def test_check_notices_a_new_family(self, capsys):
        self.recorded[0] = replace(CHEAPEST, families={"f16": ()})
        assert command.main(["--check"]) == 1
        assert "families.toml" in capsys.readouterr().err

    def test_check_reports_a_newer_release_and_passes(self, capsys):
        self.installed[Version("13.0.88")] = support.toolkit("13.0")
        assert command.main(["--check"]) == 0
        assert "13.0: not in the atlas yet" in capsys.readouterr().out

    def test_check_with_nothing_to_compare_is_no_pass(self):
        self.installed.clear()
        assert command.main(["--check"]) == 2


@pytest.mark.parametrize(
    ("feature", "version", "hint"),
    [
        ("sm_121a", "12.4.131", "sm_121a first appears in 12.9"),
        ("sm_70", "13.0.88", "sm_70 ends with 12.9"),
        ("sm_70", "99.0.1", "sm_70 ends with 12.9"),
        ("sm_90", "11.2.152", "sm_90 first appears in 11.8"),
        ("sm_101a", "13.0.88", "sm_101a is sm_110a from 13.0"),
        ("sm_101a", "12.4.131", "sm_101a first appears in 12.8 and ends with 12.9"),
        ("sm_110a", "12.9.86", "sm_110a first appears in 13.0; 12.9 calls it sm_101a"),
        ("sm_20", "12.4.131", "sm_20 is only a .target, not an -arch, from 11.7 on"),
        ("sm_990", "13.0.88", "no release from 11.7 to {newest} has sm_990"),
        ("sm_75", "99.0.1", "sm_75 is in 11.7-{newest}, but not in 99.0.1"),
        ("isa-8.7", "12.4.131", "ISA 8.7 first appears in 12.8"),
        ("isa-8.9", "13.0.88", "no release from 11.7 to {newest} has ISA 8.9"),
        ("ptr32", "12.4.131", "32-bit addressing ends with 12.0"),
        ("ptr32-sm_80", "13.0.88", "32-bit addressing on sm_80 ends with 12.0"),
        ("ptr32-sm_90", "12.0.140", "32-bit addressing is only on sm_35 to sm_89"),
        ("12.4", "13.0.88", "this is 13.0, not 12.4"),
        ("ge-12.6", "12.4.131", "12.4 is older than 12.6"),
        ("has-wgmma", "11.8.89", "wgmma first appears in 12.0"),
        ("has-wgmma-sm_100a", "13.0.88", "wgmma is only on sm_90a"),
        ("has-dp4a-sm_50", "12.0.140", "dp4a is only on sm_61 and later"),
        ("has-cvt-fp8-sm_89", "12.0.140", "cvt-fp8 on sm_89 first appears in 12.1"),
        ("has-dp4a-sm_61", "13.0.88", "sm_61 ends with 12.9"),
        ("has-tcgen05-mma-sm_101a", "13.0.88", "sm_101a is sm_110a from 13.0"),
        (
            "has-fabric-sm_101",
            "12.9.86",
            "no release has both fabric (13.3-{newest}) and sm_101 (12.8-12.9)",
        ),
        ("has-warp9-sm_80", "13.0.88", "no release from 11.7 to {newest} has warp9"),
    ],
)
def test_hints(feature, version, hint):
    assert explain(f"ptxas-{feature}", Version(version)) == hint.format(newest=atlas.releases()[-1])


@given(
    st.sampled_from(["", "-ptr32", "-isa-8.", "-ge-", "-", *(f"-has-{n}" for n in catalogue())]),
    st.sampled_from(["", "7", "-sm_", *(f"-{sm}" for sm in atlas.targets())]),
    st.sampled_from([*RECORDED, Version("10.2.89"), Version("99.0.1")]),
)
def test_every_name_gets_one_phrase(ability, sm, version):
    assert len(explain(f"ptxas{ability}{sm}", version).splitlines()) == 1
