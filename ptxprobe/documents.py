"""The JSON documents that commands print and users keep."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ptxprobe.errors import BadInput
from ptxprobe.inputs import DOCUMENT_LIMIT, read_file

SCHEMA = 1

Value = TypeVar("Value")


def dump(kind: str, body: Mapping[str, Any]) -> str:
    """One line for each record of a list, so that a change shows as a few lines in git."""

    def field(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(record)}" for record in value) + "\n  ]"
        return json.dumps(value)

    document = {"schema": SCHEMA, "kind": kind, **body}
    return "{\n" + ",\n".join(f'  "{key}": {field(v)}' for key, v in document.items()) + "\n}\n"


def load(path: str, kind: str, convert: Callable[[dict[str, Any]], Value]) -> Value:
    """Read a saved document of `kind`. `convert` may raise on data of the wrong shape."""
    try:
        document = json.loads(read_file(path, DOCUMENT_LIMIT))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is truncated or not JSON ({error}); save it again") from None
    if not isinstance(document, dict) or type(document.get("schema")) is not int:
        raise BadInput(f"{path} was not saved by ptxprobe: it has no schema number")
    if document["schema"] != SCHEMA:
        raise BadInput(
            f"{path} has schema {document['schema']}, and this ptxprobe reads {SCHEMA}; "
            "upgrade ptxprobe"
        )
    if document.get("kind") != kind:
        raise BadInput(f"{path} is of kind {document.get('kind')!r}, where {kind!r} is needed")
    try:
        return convert(document)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInput(f"{path} is damaged: {cause}; save it again") from None
