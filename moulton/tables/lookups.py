"""Picks cells out of arrays by position, by rank or by pass."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from moulton.tables.blanks import Array
from moulton.tables.expressions import Axes, Passes
from moulton.tables.failures import Guards, require_unneeded
from moulton.tables.programs import Formula

if TYPE_CHECKING:
    from moulton.tables.values import Values

Located: TypeAlias = tuple[Any, Any]  # indexes from 0, and wherever they lie outside the table

_OUTSIDE = "A position lies outside its table."


def located(position: Any, size: int) -> Located:
    inside = (position >= 1) & (position <= size)
    if np.count_nonzero(inside) == inside.size:
        return position.astype(int) - 1, None
    return np.where(inside, position, 1).astype(int) - 1, ~inside


def looked_up(cells: Array, guards: Guards, *along: Located) -> Any:
    for _, outside in along:
        if outside is not None:
            require_unneeded(outside, guards)
    return _as_cells(cells[tuple([indexes for indexes, _ in along])])


def taken(cells: Array, along: Located, axis: int) -> Any:
    indexes, outside = along
    if outside is not None:
        raise FloatingPointError(_OUTSIDE)
    return _as_cells(cells.take(indexes, axis))


def one_of(cells: Array, position: float, axis: int) -> Any:
    """The row or the column at one position."""
    if not 1 <= position <= cells.shape[axis]:
        raise FloatingPointError(_OUTSIDE)
    return _as_cells(cells[(slice(None),) * axis + (int(position) - 1,)])


def run_of(cells: Array, counter: Array, axis: int) -> Array:
    """The rows or the columns at positions that count up by one. A block of rows may start at any."""
    first, last = int(counter[0]), int(counter[-1])
    if last > cells.shape[axis] or last - first + 1 != len(counter):
        raise FloatingPointError("These positions are no run within the table.")  # so each is looked up
    return cells[(slice(None),) * axis + (slice(first - 1, last),)]


def _as_cells(found: Any) -> Any:
    return np.array(found, object) if isinstance(found, str) else found


def largest(numbers: Array, ranks: Array) -> Any:
    falling = np.append(-np.sort(-numbers, axis=None), np.nan)
    return falling[np.where(ranks <= numbers.size, ranks, 0).astype(int) - 1]


def every_pass(values: Values, passes: Passes, frame: Axes, formula_for: Callable[[int], Formula]) -> Any:
    # In order even for the last alone, or a long chain would overflow the stack.
    each = [formula_for(number)(values) for number in range(1, values.sizes[passes.axis] + 1)]
    if passes.last:
        return each[-1]
    shape = [values.sizes[axis] if axis in passes.axes else 1 for axis in frame]
    together = np.empty(shape, object if passes.text else float)
    for index, one in enumerate(each):
        together[(slice(None),) * frame.index(passes.axis) + (slice(index, index + 1),)] = one
    return together
