"""A sheet as JUnit XML: one suite for each toolkit."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ptxprobe.reports.sheet import BAD, SKIPPED, Cell, Sheet
from ptxprobe.reports.style import printable


def render(sheet: Sheet) -> str:
    root = Element("testsuites", name=sheet.title)
    for version in sheet.versions:
        cells = {row.name: row.cells[version] for row in sheet.rows if version in row.cells}
        _add_suite(root, f"ptxas {version}", cells)
    if sheet.problem:
        _add_suite(root, sheet.title, {"the run": Cell("FAIL", BAD, sheet.problem)})
    _add_counts(root)
    indent(root)
    # In ASCII, with character references, it is right in any encoding that stdout may have.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode("ascii")}\n'


def _add_suite(root: Element, title: str, cells: dict[str, Cell]) -> None:
    suite = SubElement(root, "testsuite", name=title)
    for name, cell in cells.items():
        time = f"{cell.seconds:.3f}"
        case = SubElement(suite, "testcase", classname=title, name=printable(name), time=time)
        message = printable(cell.detail)
        if cell.tone == BAD:
            failure = SubElement(case, "failure", type=cell.label, message=message)
            failure.text = printable(f"{cell.log}\n{cell.rerun}".strip())
        elif cell.tone == SKIPPED or cell.rerun:  # A failure that the baseline excuses is no pass.
            SubElement(case, "skipped", message=message)
    _add_counts(suite)


def _add_counts(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    element.set("errors", "0")
