"""What becomes of a calculation that fails, such as 0/0.

As in a spreadsheet, it does no harm in a branch that is not taken. Anywhere else it raises `FloatingPointError`.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from moulton.tables.blanks import Array

Narrowing: TypeAlias = Callable[[Array, Any], Array]  # from some cells and a guard, to those that it lets by
Guards: TypeAlias = Sequence[tuple[Any, Narrowing]]  # the conditions and gates around a formula

raising_failures = np.errstate(all="raise", under="ignore")


class NeededCellError(FloatingPointError):
    """A failure that has been looked into."""


def where_true(cells: Array, holds: Array) -> Array:
    return cells & holds


def where_false(cells: Array, holds: Array) -> Array:
    return cells & ~holds


def where_there(cells: Array, gates: Sequence[Array] | None) -> Array:
    for gate in gates or ():
        cells = cells & (gate == gate)
    return cells


def second_try(error: FloatingPointError, calculate: Callable[[], Array]) -> Array:
    """A failure here is final, so that the formulas that wait on it do not each try again."""
    if isinstance(error, NeededCellError):
        raise error
    try:
        return calculate()
    except FloatingPointError as failure:
        raise NeededCellError(*failure.args) from None


def where_sound(compute: Callable[..., Any], guards: Guards, *operands: Array) -> Any:
    """Blank in the cells where the calculation fails, provided that none of them is needed."""
    try:
        return compute(*operands)
    except FloatingPointError:
        with np.errstate(all="ignore"):
            result = compute(*operands)
    if result.dtype != float:
        return result  # text and comparisons raise the flag merely by looking at a blank
    sound = np.isfinite(result)
    require_unneeded(~sound, [*guards, (operands, where_there)])
    return np.where(sound, result, np.nan)


def require_unneeded(failed: Array, guards: Guards) -> None:
    for guard, narrow in guards:
        if not np.count_nonzero(failed := narrow(failed, guard)):
            return
    raise FloatingPointError("A formula failed in a cell that is needed.")
