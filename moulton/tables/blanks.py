"""Arrays in which NaN stands for a blank cell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from moulton.tables.expressions import Axes, Table
from moulton.tables.shapes import spread

if TYPE_CHECKING:
    from moulton.tables.values import Values

Array: TypeAlias = NDArray[Any]

ALL_BLANK = object()


def has_blanks(value: Any) -> Any:
    # argmax stops at the first NaN, and has a third of the overhead of any other search.
    cell = value.item(value.argmax()) if value.ndim else value
    return cell != cell


def zero_filled(value: Any) -> Any:
    return np.fmax(value, np.fmin(value, 0.0)) if has_blanks(value) else value


def blanks_among(values: Values, gates: Sequence[Table], frame: Axes) -> Any:
    """None if no gate has a blank, or ALL_BLANK, or else an array for each gate that has some."""
    found = []
    for gate in gates:
        if values.has_blanks(gate):
            cells = values.table(gate)
            if not np.count_nonzero(cells == cells):
                return ALL_BLANK
            found.append(cells[spread(gate.axes, frame)])
    return found or None


def blanked(cells: Array, gates: Sequence[Array] | None) -> Any:
    """The cells, but blank wherever a gate is."""
    for gate in gates or ():
        # Adding 0 × NaN is several times quicker than choosing cell by cell.
        cells = np.where(gate == gate, cells, "") if cells.dtype.hasobject else cells + 0 * gate
    return cells
