"""Tables by item and score in which each cell is made from its neighbours.

A rule is a plain function, so the same line gives the spreadsheet's formula and runs numpy's loop.
A neighbour is a table seen from a row or a column away: it has values, but no cells of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from moulton.rasch.methods.axes import SCORE
from moulton.tables import Array, Expr, Table
from moulton.tables.expressions import Apply
from moulton.tables.operations import Operation

Rule: TypeAlias = Callable[..., Any]


@dataclass(frozen=True)
class Recursion:
    table: Table
    neighbours: dict[Table, tuple[int, int]]  # how many items and how many scores away each one is


def beside(title: str, cells: Expr, scores: int) -> Table:
    """The cell at the next score down (-1) or up (1), with 0 past either end."""
    earlier_axes = (slice(None),) * cells.axes.index(SCORE)
    source, target = [(*earlier_axes, part) for part in (slice(1, None), slice(-1))][::scores]

    def shifted(array: Array) -> Array:
        moved = np.zeros(array.shape)
        moved[target] = array[source]
        return moved

    return Table(title, _by_numpy(title, shifted, cells))


def item_by_item(title: str, about: str, rule: Rule, first: Table, by: Table) -> Recursion:
    """`rule` takes the cell above, the cell above and to the left, and `by`. Above the top row stands `first`."""
    cells = _by_numpy(title, partial(_down_the_items, rule), first, by)
    above = Table("The cell above", _by_numpy("The cell above", _moved_down, first, cells))
    diagonal = beside("The cell above and to the left", above, -1)
    table = Table(title, rule(above, diagonal, by), about, digits=3, same_as=cells)
    return Recursion(table, {above: (-1, 0), diagonal: (-1, -1)})


class BothWays:
    """One rule, worked from the lowest score up and from the highest down. It takes the cell before, and a factor."""

    def __init__(self, rule: Rule, upward: Expr, downward: Expr) -> None:
        self._rule, self._factors = rule, (upward, downward)
        self._cells = _by_numpy("Both ways", partial(_along_the_scores, rule), upward, downward, shared=True)

    def upward(self, title: str, about: str) -> Recursion:
        return self._one_way(title, about, 0, "The cell to the left", -1)

    def downward(self, title: str, about: str) -> Recursion:
        return self._one_way(title, about, 1, "The cell to the right", 1)

    def _one_way(self, title: str, about: str, which: int, neighbour: str, scores: int) -> Recursion:
        cells = _by_numpy(title, itemgetter(which), self._cells)
        before = beside(neighbour, cells, scores)
        table = Table(title, self._rule(before, self._factors[which]), about, digits=3, same_as=cells)
        return Recursion(table, {before: (0, scores)})


def _by_numpy(title: str, compute: Callable[..., Any], *operands: Expr, shared: bool = False) -> Expr:
    return Apply(Operation(title, compute, "", title.lower(), strict=False, shared=shared), *operands)


def _down_the_items(rule: Rule, first: Array, by: Array) -> Array:
    rows = np.zeros((len(by) + 1, first.size + 1, *by.shape[2:]))  # with `first` on top, and zeros at the left
    cells, to_the_left = rows[:, 1:], rows[:, :-1]
    cells[0] = row = first
    for item in range(len(by)):
        cells[item + 1] = row = rule(row, to_the_left[item], by[item, 0, ...])
    return cells[1:]


def _moved_down(top: Array, rows: Array) -> Array:
    return np.insert(rows[:-1], 0, top, axis=0)


def _along_the_scores(rule: Rule, upward: Array, downward: Array) -> tuple[Array, Array]:
    """One loop serves both, since its length is what takes the time."""
    items, before = len(upward), 0.0
    cells = np.concatenate([upward, downward[:, ::-1]])  # factors, until each column is reached
    for column in cells.swapaxes(0, 1):
        column[...] = before = rule(before, column)
    return cells[:items], cells[items:, ::-1]
