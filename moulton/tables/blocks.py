"""Evaluates long tables a block of rows at a time, so that they stay in the processor's cache and are never stored."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from moulton.memory import keep_freed_memory
from moulton.tables.blanks import Array
from moulton.tables.expressions import Axes, Axis, Expr, Passes, Reduce, Table, sources
from moulton.tables.failures import raising_failures
from moulton.tables.values import Values

CELLS_A_BLOCK = 100_000
_THREADS = min(os.cpu_count() or 1, 4)


class Rows(Values):
    """Some of the rows of `whole` along an axis. Tables that `inherits` accepts are cut from there."""

    def __init__(self, whole: Values, axis: Axis, rows: slice) -> None:
        super().__init__({}, {**whole.sizes, axis: len(range(whole.sizes[axis])[rows])})
        self.whole, self.axis, self.rows = whole, axis, rows
        self.weights = {along: self._cut(weights, (along,)) for along, weights in whole.weights.items()}

    def _cut(self, value: Array, axes: Axes) -> Array:
        return value[(slice(None),) * axes.index(self.axis) + (self.rows,)] if self.axis in axes else value

    def table(self, table: Table) -> Array:
        if table not in self.known and (table in self.whole.known or not is_long(table.axes, self.axis)):
            self.known[table] = self._cut(self.whole.table(table), table.axes)
        return super().table(table)

    def collapse(self, expr: Reduce) -> Array:
        if is_long(expr.axes, self.axis):
            return super().collapse(expr)
        return self._cut(self.whole.collapse(expr), expr.axes)

    def share_of(self, expr: Reduce) -> Array:
        return super().collapse(expr)


def is_long(axes: Axes, axis: Axis) -> bool:
    return axis in axes and len(axes) > 1


def _stages(expr: Expr, sizes: Mapping[Axis, int]) -> Sequence[Expr]:
    """The tables, sums and passes that a formula is made from, looking through the arithmetic between them."""
    if isinstance(expr, Passes):
        return sources(expr, sizes)
    if expr.stages is None:
        found: list[Expr] = []
        parts = expr.sum_and_count if isinstance(expr, Reduce) and expr.kind == "mean" else expr.parts
        for part in [expr.same_as] if isinstance(expr, Table) and expr.same_as else parts:
            is_stage = isinstance(part, Table | Passes) or (isinstance(part, Reduce) and part.kind != "mean")
            found += [part] if is_stage else _stages(part, sizes)
        expr.stages = tuple(dict.fromkeys(found))
    return expr.stages


class BlockValues(Values):
    """Gives the same numbers as `Values`. Tables asked for together share their sweeps through the rows."""

    def __init__(
        self,
        supplied: Mapping[Any, Any],
        sizes: Mapping[Axis, int],
        weights: Mapping[Axis, Array] | None,
        axis: Axis,
        row_length: int,
    ) -> None:
        super().__init__(supplied, sizes, weights)
        keep_freed_memory()
        self.axis = axis
        self.promised: dict[Expr, Callable[[], Array]] = {}  # short tables that come from elsewhere, on request
        # Threads want large blocks; a single one does better with blocks that fit its own cache.
        self.threaded = self.sizes[axis] * row_length > 4 * CELLS_A_BLOCK
        self.block = max(CELLS_A_BLOCK // (1 if self.threaded else 3) // row_length, 64)

    @raising_failures
    def calculate(self, tables: Sequence[Table]) -> list[Array]:
        while ready := self._ready(Expr(tables), {}):
            self._sweep(ready)
        return super().calculate(tables)

    def table(self, table: Table) -> Array:
        if table in self.promised and table not in self.known:
            self.known[table] = self.promised[table]()
        return super().table(table)

    def collapse(self, expr: Reduce) -> Array:
        if not self._is_swept(expr):
            return super().collapse(expr)
        if expr not in self.known:
            self._sweep([expr])
        return self.known[expr]

    def _is_swept(self, expr: Reduce) -> bool:
        return is_long(expr.within, self.axis) and not is_long(expr.axes, self.axis)

    def _ready(self, expr: Expr, waiting: dict[Expr, bool]) -> list[Reduce]:
        """The sums that `expr` needs, and that wait on no other such sum. `waiting` records what was searched."""
        ready: list[Reduce] = []
        waits = False
        for source in _stages(expr, self.sizes):
            if source not in self.known and source not in self.promised:
                if source not in waiting:
                    ready += self._ready(source, waiting)
                waits |= waiting[source]
        if not waits and isinstance(expr, Reduce) and self._is_swept(expr):
            ready, waits = [expr], True
        waiting[expr] = waits
        return ready

    def _sweep(self, sums: Sequence[Reduce]) -> None:
        @raising_failures  # in each thread
        def shares(start: int) -> list[Array]:
            rows = Rows(self, self.axis, slice(start, start + self.block))
            return [rows.share_of(expr) for expr in sums]

        first, *others = range(0, self.sizes[self.axis], self.block)
        blocks = [shares(first)]  # alone, since it also calculates the short tables that all blocks need
        if not self.threaded:
            blocks += map(shares, others)
        else:
            with ThreadPoolExecutor(_THREADS) as pool:
                blocks += pool.map(shares, others)
        for expr, parts in zip(sums, zip(*blocks, strict=True), strict=True):
            if self.axis not in expr.over:
                self.known[expr] = np.concatenate(parts, expr.axes.index(self.axis))
            elif expr.kind in ("max", "min"):
                self.known[expr] = super().collapse(expr)  # an empty block's 0 would spoil it
            else:
                self.known[expr] = np.sum(parts, axis=0)
