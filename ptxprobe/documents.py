"""The JSON documents that commands print and users keep.

Each kind of document has its own schema number, which rises when a reader of the old schema would
misread the new one. The others' numbers stay, so that scripts which read them go on working.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ptxprobe.errors import BadInput
from ptxprobe.inputs import DOCUMENT_LIMIT, read_file

_RAISED_SCHEMAS = {"test": 2, "verify": 2}

Value = TypeVar("Value")
Document = dict[str, Any]
Migration = Callable[[Document], Document]


def schema_of(kind: str) -> int:
    """The schema number that documents of `kind` are written with."""
    return _RAISED_SCHEMAS.get(kind, 1)


def dump(kind: str, body: Mapping[str, Any]) -> str:
    """Write a document as JSON, with a line for each record of a list, so that it diffs well."""

    def field(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(record)}" for record in value) + "\n  ]"
        return json.dumps(value)

    document = {"schema": schema_of(kind), "kind": kind, **body}
    return "{\n" + ",\n".join(f'  "{key}": {field(v)}' for key, v in document.items()) + "\n}\n"


def load(
    path: str,
    kind: str,
    convert: Callable[[Document], Value],
    migrations: Mapping[int, Migration] | None = None,
) -> Value:
    """Read a saved document of `kind`, of the present schema or an earlier one.

    `migrations[n]` turns schema n into schema n + 1; a step that only added fields needs none.
    The migrations and `convert` may raise on data of the wrong shape.
    """
    try:
        document = json.loads(read_file(path, DOCUMENT_LIMIT))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is truncated or not JSON ({error}); save it again") from None
    if not isinstance(document, dict) or type(document.get("schema")) is not int:
        raise BadInput(f"{path} was not saved by ptxprobe: it has no schema number")
    if document.get("kind") != kind:
        raise BadInput(f"{path} is of kind {document.get('kind')!r}, where {kind!r} is needed")
    saved, present = document["schema"], schema_of(kind)
    if not 1 <= saved <= present:
        raise BadInput(
            f"{path} has schema {saved}, and this ptxprobe reads up to {present}; upgrade ptxprobe"
        )
    try:
        for schema in range(saved, present):
            if migrate := (migrations or {}).get(schema):
                document = migrate(document)
        return convert(document)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInput(f"{path} is damaged: {cause}; save it again") from None
