import html.parser
import json
import shutil
from xml.etree import ElementTree

import jsonschema
import pytest

from support import DATA, ROOT, cli, missing, ptx_test, shown_by, toolkit

HOSTILE = "<script>document.title='run'</script> ]]> ``` | \x1b[31m \x01 é"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    suite = folder / "suite"
    ptx_test(suite / "good.ptx", "RUN: %ptxas-auto < %s")
    ptx_test(suite / "later.ptx", "REQUIRES: ptxas-has-tcgen05-mma", "RUN: %ptxas-auto < %s")
    ptx_test(suite / "bad & [x](y).ptx", "RUN: cat %s && false", module=HOSTILE)
    files = [f"--{name}={folder / name}" for name in ("junit", "markdown", "html", "output")]
    done = cli("test", suite, "--ptxas", toolkit("12.4"), "--ptxas", toolkit("13.0"), "-v", *files)
    assert done.returncode == 1 and "\x1b" not in done.stdout and "\\x1b[31m" in done.stdout
    return folder


def test_junit_is_well_formed_whatever_a_tool_prints(reports):
    root = ElementTree.parse(reports / "junit").getroot()
    assert [root.get(name) for name in ("tests", "failures", "skipped")] == ["6", "2", "1"]
    assert [suite.get("name") for suite in root] == ["ptxas 12.4.131", "ptxas 13.0.88"]
    assert "<script>document.title='run'</script> ]]>" in root.find(".//failure").text


def test_markdown_keeps_logs_and_names_as_text(reports):
    text = (reports / "markdown").read_text("utf-8")
    assert "| `suite/bad & [x](y).ptx` | **FAIL** | **FAIL** |" in text and "good.ptx" not in text
    outside_fences = text.split("\n````")[::2]
    assert "<script>" in text and not any("<script>" in part for part in outside_fences)


def test_the_page_is_self_contained_and_has_one_script(reports):
    tags = []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed((reports / "html").read_text("ascii"))
    assert [tag for tag, _ in tags].count("script") == 1
    assert not any({"src", "href"} & attributes.keys() for _, attributes in tags)


def test_the_page_filters_in_a_real_browser(reports, tmp_path):
    browser = shutil.which("chromium") or missing("needs chromium")
    (tmp_path / "report.html").write_bytes((reports / "html").read_bytes())
    # The page's own policy allows no other script, so a second page drives it through a frame.
    (tmp_path / "driver.html").write_text("""<iframe src="report.html"></iframe><pre id="out"></pre>
    <script>onload = () => {
      const page = frames[0].document, filter = page.getElementById("filter");
      const shown = () => [...page.querySelectorAll(".row")].filter(row => row.offsetHeight)
        .map(row => row.cells[0].textContent);
      const type = text => {
        filter.value = text;
        filter.dispatchEvent(new Event("input", {bubbles: true}));
        return shown();
      };
      const seen = {title: page.title, later: type("LATER"), feature: type("has-wgmma")};
      type("suite/"); page.getElementById("notable").click();
      out.textContent = JSON.stringify({...seen, notable: shown().length});
    }</script>""")
    assert shown_by(browser, tmp_path / "driver.html") == {
        "title": "ptxprobe test: failed",
        "later": ["suite/later.ptx"],
        "feature": ["ptxas-has-wgmma"],
        "notable": 2,
    }


def test_documents_match_the_published_schema(reports):
    schema = json.loads((ROOT / "docs" / "schema.json").read_text())
    commands = [
        ["--lowest-isa", "--ptxas", toolkit("12.4")],
        ["verify", DATA / "ptx"],
        ["test", reports / "suite", "--baseline", reports / "output"],
        ["lint", DATA / "guards"],
        ["require", "ptxas-sm_35"],
        ["diff", toolkit("12.4"), toolkit("13.0")],
        ["toolkits"],
    ]
    documents = [json.loads(cli(*command, "--format", "json").stdout) for command in commands]
    for document in [*documents, json.loads((reports / "output").read_text())]:
        jsonschema.validate(document, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"schema": 1, "kind": document["kind"]}, schema)


def test_verify_has_the_same_reports():
    root = ElementTree.fromstring(cli("verify", DATA / "ptx", "--format", "junit").stdout)
    assert root.get("tests") == "13" and int(root.get("failures")) > 0
