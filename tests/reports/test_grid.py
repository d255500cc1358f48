"""The family and SM grid, read back as a person would: by the heading above each cell."""

import re
from dataclasses import replace

import pytest

from ptxprobe import atlas
from ptxprobe.errors import BadInput
from ptxprobe.reports.grid import grid_markdown, grid_text
from ptxprobe.reports.style import WIDTH, Style
from ptxprobe.values.target import Target

REPORT = next(report for report in atlas.toolkits() if report.version.release == "13.0")
PLAIN = Style()


def read(text):
    """(family, SM) -> the cell, for every cell that is not a dot."""
    cells = {}
    for block in text.split("\n\n")[:-1]:
        head, *rows = block.splitlines()
        numbers = {found.start(): found[0] for found in re.finditer(r"[0-9]+", head)}
        columns = {at: f"sm_{number}" for at, number in numbers.items()}
        if rows[0].startswith(" "):
            columns = {
                form.start(): columns[max(at for at in numbers if at <= form.start())]
                + form[0].strip("-")
                for form in re.finditer(r"\S", rows.pop(0))
            }
        for row in rows:
            for at, sm in columns.items():
                if (cell := re.match(r"[0-9]+\.[0-9]|[x.]", row[at:])[0]) != ".":
                    cells[row.split()[0], sm] = cell
    return cells


def marks(report):
    return {(name, sm): "x" for name, sms in report.families.items() for sm in sms}


@pytest.mark.parametrize("report", atlas.toolkits(), ids=lambda report: report.version)
def test_every_toolkit_fits_side_by_side_and_reads_back(report):
    text = grid_text(replace(report, family_isas=None), PLAIN, [], [])
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= WIDTH
    assert text.count("\nwgmma ") == 1
    assert read(text) == marks(report)


def test_more_sms_than_fit_go_into_a_second_grid():
    sms = tuple(Target(f"sm_{n}{suffix}") for n in range(100, 140) for suffix in ("", "a", "f"))
    report = replace(REPORT, sms=sms, families={"f16": sms[::5]}, family_isas=None)
    text = grid_text(report, PLAIN, [], [])
    assert max(map(len, text.splitlines())) <= WIDTH
    assert read(text) == marks(report)


def test_lowest_isas_are_shown_where_they_fit():
    assert read(grid_text(REPORT, PLAIN, ["cvt-fp8", "wg*"], ["sm_8[09]", "90*"])) == {
        ("cvt-fp8", "sm_89"): "8.1",
        ("cvt-fp8", "sm_90"): "7.8",
        ("cvt-fp8", "sm_90a"): "8.0",
        ("wgmma", "sm_90a"): "8.0",
    }


def test_marks_stand_in_where_they_do_not():
    text = grid_text(REPORT, PLAIN, [], [])
    assert read(text) == marks(REPORT)
    assert "choose fewer SMs" in text


def test_colour_moves_nothing():
    coloured = grid_text(REPORT, Style(True), [], [])
    assert "\x1b[" in coloured
    bare = re.sub(r"\x1b\[[0-9]+m", "", coloured)
    assert read(bare) == marks(REPORT)


def test_markdown():
    assert grid_markdown(REPORT, ["wgmma"], ["sm_90*"]) == (
        "| Family | sm_90 | sm_90a |\n| --- | :-: | :-: |\n| `wgmma` |  | 8.0 |\n"
    )
    assert grid_markdown(replace(REPORT, family_isas=None), ["wgmma"], ["90a"]).endswith("| x |\n")


@pytest.mark.parametrize(
    ("families", "sms", "message"),
    [
        (["f16", "wgma"], [], "no instruction family matches 'wgma'; did you mean wgmma?"),
        (["tcgen05"], [], "did you mean 'tcgen05-*'?"),
        ([], ["sm90a"], "no SM of ptxas 13.0.88 matches 'sm90a'; did you mean sm_90a?"),
        (["\x1b["], [], r"matches '\x1b['; leave the filter out"),
    ],
)
def test_a_filter_that_matches_nothing_is_an_error(families, sms, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        grid_text(REPORT, PLAIN, families, sms)


def test_a_report_without_families_has_no_grid():
    with pytest.raises(BadInput, match="--instructions"):
        grid_markdown(replace(REPORT, families=None), [], [])
