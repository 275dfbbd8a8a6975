"""Builds a Python function from one line of source.

The source names no table and holds no text of a user's: whatever it needs is handed in, and it picks that by number.
So formulas of the same shape, such as those of every iteration, are compiled once between them.
"""

from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any, TypeAlias

Formula: TypeAlias = Callable[[Any], Any]  # from a `Values` to an array


class Program:
    """Its methods give pieces of source, in which `values` is the function's one argument."""

    def __init__(self) -> None:
        self._things: list[Any] = []
        self._variables = 0

    def name(self, thing: Any) -> str:
        self._things.append(thing)
        return f"things[{len(self._things) - 1}]"

    def variable(self) -> str:
        self._variables += 1
        return f"v{self._variables}"

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        return f"{self.name(function)}({', '.join(arguments)})"

    def once(self, source: str, key: object, *more_keys: str) -> str:
        """Calculated by the first formula that asks for it under these keys."""
        keys, found = f"({', '.join([self.name(key), *more_keys])})", self.variable()
        kept = f"values.shared.setdefault({keys}, {source})"
        return f"({found} if ({found} := values.shared.get({keys})) is not None else {kept})"

    def function(self, source: str) -> Formula:
        return MethodType(_compiled(source), tuple(self._things))


@cache
def _compiled(source: str) -> Any:
    return eval(f"lambda things, values: {source}", {})
