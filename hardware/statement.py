"""Saved records, and the docs' statement of what has run on hardware, which is made from them."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path

RECORDS = Path(__file__).resolve().parent / "records"
PAGE = RECORDS.parent.parent / "docs" / "launches.md"
NOTHING_YET = "**No launch has run on hardware yet.**"

_GENERATED = re.compile(r"(?s)(<!-- python hardware --write-docs -->\n).*?(<!-- end -->)")


def save(record: dict, path: Path | None) -> Path:
    """Write the record to `path`, or else under a new name in hardware/records."""
    if path is None:
        device = re.sub(r"\W+", "-", record["devices"][0].lower()).strip("-")
        stem = f"{record['date']}-{device}"
        path = RECORDS / f"{stem}-{len(list(RECORDS.glob(f'{stem}-*'))) + 1}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(record, indent=2) + "\n", "utf-8")
    return path


def saved_records() -> list[dict]:
    return [json.loads(path.read_text("utf-8")) for path in sorted(RECORDS.glob("*.json"))]


def statement(records: Sequence[dict]) -> str:
    """The last record for each set of devices. One that launched nothing real does not count."""
    real = [record for record in records if record["launched"] and not record["is_stand_in"]]
    latest = {tuple(each["devices"]): each for each in sorted(real, key=lambda each: each["date"])}
    return "\n\n".join(map(describe, latest.values())) or NOTHING_YET


def describe(record: dict) -> str:
    """One record as a sentence and a Markdown table."""
    commit = f" at {record['commit']}" if record["commit"] else ""
    suites = f", with the suites {' '.join(record['suites'])}" if record["suites"] else ""
    sentence = (
        f"On {record['date']}, ptxprobe {record['ptxprobe']}{commit} ran for {record['seconds']} s "
        f"on {' and '.join(dict.fromkeys(record['devices']))}, under a driver for "
        f"CUDA {record['driver']}{suites}:"
    )
    rows = (
        f"| {each['name']} | {each['status']} | {each['summary']} |" for each in record["stages"]
    )
    return "\n".join([sentence, "", "| Stage | Result | What ran |", "|---|---|---|", *rows])


def with_statement(page: str, records: Sequence[dict]) -> str:
    """The page's text, with its generated part made anew."""
    text, found = _GENERATED.subn(lambda old: f"{old[1]}{statement(records)}\n{old[2]}", page)
    if found != 1:
        raise SystemExit(f"{PAGE} must have one generated part, and has {found}")
    return text


def write_docs() -> None:
    PAGE.write_text(with_statement(PAGE.read_text("utf-8"), saved_records()), "utf-8")
