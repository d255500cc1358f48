"""What `verify` prints and draws."""

import json
import shutil
import zipfile

import jsonschema
import pytest

from ptxprobe.verify.names import short_name
from support import ROOT, cli, missing, posix_only, shown_by, toolkit, write
from verifying import INPUTS, entry, module, on

SPILLER = "_ZN2ns6crowdyILi4EEEvPf"


def spilling(name, live):
    return entry(name, live=live, directives=".maxnreg 32")


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """A folder whose kernels have changed in several ways since its baseline, and the output."""
    folder = tmp_path_factory.mktemp("changed")
    path = folder / "<b>&.ptx"
    same, bound = entry("same"), ".maxntid 256"
    before = (entry("a"), entry("b"), entry("c", directives=bound), spilling(SPILLER, 20), same)
    write(path, module(*before))
    cli("verify", ".", "-o", "saved.json", cwd=folder)
    after = (
        entry("a", body="membar.gl;"),
        entry("b", live=90),
        entry("c", live=60, directives=bound),
    )
    write(path, module(*after, spilling(SPILLER, 50), same))
    reports = ("--html=report.html", "--markdown=report.md")
    return folder, cli("verify", ".", "--baseline=saved.json", *reports, cwd=folder).stdout


def test_changes_come_worst_first_with_demangled_names(changed):
    folder, text = changed
    titles = ["More spills", "Lower occupancy", "Other registers", "Other code"]
    for report in (text, (folder / "report.md").read_text("utf-8")):
        assert sorted(titles, key=report.index) == titles
    assert "ns::crowdy<4> in <b>&.ptx: " in text and "same" not in text
    assert text.endswith("2 regressions\n")


def test_the_documents_match_the_published_schema(changed):
    folder, _ = changed
    schema = json.loads((ROOT / "docs" / "schema.json").read_text("utf-8"))
    printed = cli("verify", ".", INPUTS, "--baseline=saved.json", "--format=json", cwd=folder)
    for text in (printed.stdout, (folder / "saved.json").read_text()):
        jsonschema.validate(json.loads(text), schema)


def test_the_page_draws_and_sorts_in_a_real_browser(changed, tmp_path):
    browser = shutil.which("chromium") or missing("needs chromium")
    shutil.copy(changed[0] / "report.html", tmp_path)
    # The page's own policy allows no other script, so a second page drives it through a frame.
    (tmp_path / "driver.html").write_text("""<iframe src="report.html"></iframe><pre id="out"></pre>
    <script>onload = () => {
      const page = frames[0].document, table = page.getElementById("kernels");
      const names = () => [...table.tBodies[0].rows].map(row => row.textContent[0]).join("");
      const click = column => (table.tHead.rows[0].cells[column].firstChild.click(), names());
      const drawn = shapes => [...page.querySelectorAll(shapes)]
        .filter(shape => shape.getBoundingClientRect().width).length;
      out.textContent = JSON.stringify({
        first: names(), byName: click(0), reversed: click(0), byRegisters: click(2).slice(0, 3),
        bars: drawn(".bar"), dots: drawn("circle"), markup: page.querySelectorAll("b").length,
      });
    }</script>""")
    assert shown_by(browser, tmp_path / "driver.html") == {
        "first": "ncbas",
        "byName": "abcns",
        "reversed": "sncba",
        "byRegisters": "bcn",
        "bars": 5,
        "dots": 5,
        "markup": 0,
    }


def test_a_large_run_fits_a_screen_and_still_shows_each_advisory(tmp_path):
    """Most of these are refused from their header, so that the test needs few builds."""
    for number in range(1400):
        target = f"sm_{(35, 37, 50, 52, 53, 60, 61, 62, 70, 72)[number % 10]}"
        write(tmp_path / f"{number}.ptx", module(entry(f"k{number}"), target=target, isa="9.0"))
    for name in ("wgmma_serial.ptx", "setmaxnreg_ignored.ptx", "libdevice_missing.ptx"):
        shutil.copy(INPUTS / name, tmp_path)
    result = cli("verify", ".", *on("12.8", "13.0"), cwd=tmp_path)
    assert len(result.stdout.splitlines()) <= 45
    for text in ("C7514", "C7508", "Unresolved extern", "139 more like it", "1,400 dropped"):
        assert text in result.stdout
    assert "420 more modules with other messages; -v lists them" in result.stdout


def test_repeated_changes_share_a_line(tmp_path):
    for number in range(6):
        write(tmp_path / f"{number}.ptx", module(spilling("k", 20)))
    cli("verify", ".", "-o", "saved.json", cwd=tmp_path)
    for number in range(6):
        write(tmp_path / f"{number}.ptx", module(spilling("k", 50)))
    brief, full = (
        cli("verify", ".", "--baseline=saved.json", *v, cwd=tmp_path).stdout for v in ([], ["-v"])
    )
    assert "k in 0.ptx and 5 more: " in brief
    assert (brief.count("spill stores 0 ->"), full.count("spill stores 0 ->")) == (1, 6)


def test_instances_of_a_template_in_one_wheel_share_a_short_line(tmp_path):
    names = [f"_Z4sortI60{'x' * 60}Li{number}EEvPf" for number in range(4)]

    def verify_wheel(live, *options):
        with zipfile.ZipFile(tmp_path / "my.whl", "w") as wheel:
            wheel.writestr("k.ptx", module(*(spilling(name, live) for name in names)))
        return cli("verify", "my.whl", *options, cwd=tmp_path).stdout

    verify_wheel(20, "--output=saved.json")
    assert "    sort<...> (4 instances) in k.ptx: " in verify_wheel(50, "--baseline=saved.json")
    assert "xxx, 3> in k.ptx: " in verify_wheel(50, "--baseline=saved.json", "-v")


def test_the_bugs_that_come_and_go_across_toolkits():
    toolkits = [f"--ptxas={toolkit(release)}" for release in ("12.4", "12.8", "13.5")]
    text = cli("verify", "-", *toolkits, "-v", stdin=module()).stdout
    assert (
        "neg-max comes with 12.8, goes with 13.5" in text and "shared-limit goes with 12.8" in text
    )


@posix_only
def test_a_name_cannot_start_a_line_of_its_own(tmp_path):
    write(tmp_path / "a\n::error::b.ptx", module(entry(body="bogus;")))
    write(tmp_path / "c\n::error::d.ptx", module())
    lines = cli("verify", ".", "-v", cwd=tmp_path).stdout.splitlines()
    assert not any(line.lstrip().startswith("::") for line in lines)


@pytest.mark.parametrize(
    ("mangled", "short"),
    [
        ("plain", "plain"),
        ("_Znonsense", "_Znonsense"),
        ("_Z4fillPfi", "fill"),
        ("_ZN12_GLOBAL__N_14fillEPFviE", "(anonymous namespace)::fill"),
        (
            f"_ZN3cub10CUB_2007004sortINS0_6policyI60{'x' * 60}EEEEvT_",
            "cub::sort<cub::policy<...>>",
        ),
    ],
)
def test_a_long_name_is_shortened_from_the_inside(mangled, short):
    assert short_name(mangled) == short
