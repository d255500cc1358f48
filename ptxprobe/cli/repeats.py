"""Make it an error to give an option two values, where argparse would keep only the last."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from ptxprobe.errors import BadInput

_GIVEN = "_given_options"


class _StoreOnce(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault(_GIVEN, {})
        if option_string and given.setdefault(self.dest, values) != values:
            raise argparse.ArgumentError(self, "takes one value, and was given twice")
        setattr(namespace, self.dest, values)


def refuse_repeats(parser: argparse.ArgumentParser) -> None:
    """Apply the rule to each option that is added to `parser` with no action of its own."""
    for action in (None, "store"):
        parser.register("action", action, _StoreOnce)


def parameters(definitions: Iterable[str], from_options: dict[str, str]) -> dict[str, str]:
    """Join lit's `-D NAME=VALUE` parameters with those that options such as `--llc` stand for."""
    found = dict(from_options)
    for name, _, value in (definition.partition("=") for definition in definitions):
        if found.setdefault(name, value) != value:
            raise BadInput(f"{name} was given twice, as {found[name]!r} and as {value!r}")
    return found
