"""Run the commands and examples that the docs show, and follow their links."""

import doctest
import os
import re
import shutil
import sys
import sysconfig

import pytest

from support import ROOT, posix_only, run, toolkit, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLES = [
    page for page in PAGES if re.search("^```(console|python)", page.read_text("utf-8"), re.M)
]


@posix_only
@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            write(folder / title, text)
        elif language in ("python", "console"):
            for release in re.findall(r"(?:ptxas[ =]|install |probe\(\")(1[0-9]\.[0-9])\b", text):
                toolkit(release)
            if language == "python":
                result = run(sys.executable, "-c", text, cwd=folder)
                assert result.returncode == 0, result.stderr
            for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                check_command(*session.split("\n", 1), cwd=folder, env=env)


def check_command(command, expected, **options):
    result = run("sh", "-c", f"exec 2>&1; {command}", **options)
    status = re.search(r"# exits ([0-9])$", command)
    assert result.returncode == (int(status[1]) if status else 0), f"{command}\n{result.stdout}"
    # A line of dots also stands for no line at all.
    pattern = re.sub(r"^\.\.\.\n", "...", expected, flags=re.MULTILINE)
    matches = doctest.OutputChecker().check_output(pattern, result.stdout, doctest.ELLIPSIS)
    assert matches, f"{command}\n{result.stdout}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
