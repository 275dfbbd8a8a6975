"""How arrays line up with axes. While a formula is calculated, one number may stand for a whole row or table."""

from functools import cache
from typing import Any

import numpy as np

from moulton.tables.expressions import Apply, Axes, Choose, Expr, Given, Lookup, Passes

NUMBER, TEXT = np.dtype(float), np.dtype(object)


@cache
def spread(axes: Axes, frame: Axes) -> tuple[slice | None, ...]:
    """The index that makes an array over `axes` broadcast over `frame`. numpy lines up trailing axes by itself."""
    if axes == frame[len(frame) - len(axes) :]:
        return ()
    return tuple(slice(None) if axis in axes else None for axis in frame)


def whole(value: Any, shape: tuple[int, ...], kind: np.dtype[Any] = NUMBER) -> Any:
    if value.shape == shape:
        return value if value.dtype is kind else value.astype(kind, copy=False)
    cells = np.empty(shape, kind)
    cells[...] = value
    return cells


def fills_its_axes(expr: Expr) -> bool:
    """Whether it is sure to give a number of its own for every cell, so that `whole` has nothing to do."""
    match expr:
        case _ if expr.text:
            return False
        case Apply():
            return not expr.operation.is_test and all(map(fills_its_axes, expr.parts))
        case Given():
            return not expr.axes and fills_its_axes(expr.value)
        case Choose():
            return not expr.axes and fills_its_axes(expr.then) and fills_its_axes(expr.otherwise)
        case Lookup():
            return not expr.axes
        case Passes():
            return not expr.last or fills_its_axes(expr.pick(1))
    return True
