"""A sheet as JUnit XML: one suite for each toolkit."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ptxprobe.reports.limits import both_ends
from ptxprobe.reports.sheet import BAD, SKIPPED, Cell, Sheet
from ptxprobe.reports.style import one_line, printable

# GitLab reads no JUnit file of more than 30 MB.
_LOGS_SIZE = 8 << 20


def render(sheet: Sheet) -> str:
    root = Element("testsuites", name=sheet.title)
    failures = sum(cell.tone == BAD for row in sheet.rows for cell in row.cells.values())
    longest_log = _LOGS_SIZE // max(failures, 1)
    for version in sheet.versions:
        cells = {row.name: row.cells[version] for row in sheet.rows if version in row.cells}
        _add_suite(root, f"ptxas {version}", cells, longest_log)
    if sheet.problem:
        _add_suite(root, sheet.title, {"the run": Cell("FAIL", BAD, sheet.problem)}, 0)
    _add_counts(root)
    indent(root)
    # In ASCII, with character references, it is right in any encoding that stdout may have.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode("ascii")}\n'


def _add_suite(root: Element, title: str, cells: dict[str, Cell], longest_log: int) -> None:
    suite = SubElement(root, "testsuite", name=title)
    # Jenkins takes what stands before a class name's last dot for a package.
    classname = title.replace(".", "_").replace(" ", "-")
    for name, cell in cells.items():
        time = f"{cell.seconds:.3f}"
        case = SubElement(suite, "testcase", classname=classname, name=one_line(name), time=time)
        message = printable(cell.detail)
        if cell.tone == BAD:
            failure = SubElement(case, "failure", type=cell.label, message=message)
            failure.text = printable(f"{both_ends(cell.log, longest_log)}\n{cell.rerun}".strip())
        elif cell.tone == SKIPPED or cell.rerun:  # A failure that the baseline excuses is no pass.
            SubElement(case, "skipped", message=message)
    _add_counts(suite)


def _add_counts(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    element.set("errors", "0")
