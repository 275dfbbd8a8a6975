"""Rasch estimation that you can follow cell by cell."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from moulton.errors import DataError

if TYPE_CHECKING:
    from moulton.api import bias, compare, fit, newton, template
    from moulton.data import example, read, simulate
    from moulton.results.run import Run
    from moulton.results.step import Step

__all__ = ["DataError", "Run", "Step", "bias", "compare", "example", "fit", "newton", "read", "simulate", "template"]

# Imported on first use, so that `moulton --help` does not wait for pandas.
_HOMES = {
    "fit": "api",
    "template": "api",
    "newton": "api",
    "compare": "api",
    "bias": "api",
    "example": "data",
    "read": "data",
    "simulate": "data",
    "Run": "results.run",
    "Step": "results.step",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'moulton' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"moulton.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return __all__
