"""The numbers of a set of tables, calculated on request and remembered."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from moulton.tables.arithmetic import calculation_of
from moulton.tables.blanks import ALL_BLANK, Array, blanks_among, has_blanks
from moulton.tables.expressions import Axes, Axis, Expr, Reduce, Table
from moulton.tables.failures import raising_failures, second_try
from moulton.tables.totals import collapse_of


class Values:
    """Any table may be supplied instead of calculated. Arrays hold their axes in the order of `table.axes`.

    With `weights`, a row along that axis stands for that many identical rows in every sum.
    """

    def __init__(
        self, supplied: Mapping[Any, Any], sizes: Mapping[Axis, int], weights: Mapping[Axis, Array] | None = None
    ) -> None:
        self.known: dict[Expr, Array] = {}
        self.shared: dict[Hashable, Any] = {}  # by-products that several formulas use
        self.ruled_out: set[Table] = set()  # causes of blanks that these numbers have been found not to have
        self.sizes = dict(sizes)
        self.weights = dict(weights or {})
        self.supply(supplied)

    def supply(self, supplied: Mapping[Any, Any]) -> None:
        self.shared.clear()
        self.ruled_out.clear()
        for table, value in supplied.items():
            # A lone number is several times quicker as a scalar than as an array.
            self.known[table] = np.asarray(value, object) if table.text else np.asarray(value, float)[()]

    def __getitem__(self, table: Table) -> Array:
        known = self.known.get(table)
        return self.calculate([table])[0] if known is None else known

    @raising_failures
    def calculate(self, tables: Sequence[Table]) -> list[Array]:
        return [self.table(table) for table in tables]

    def arranged(self, table: Table, *axes: Axis) -> Array:
        """The table with its axes in this order."""
        return self[table].transpose([table.axes.index(axis) for axis in axes])

    def forget(self, tables: Iterable[Expr]) -> None:
        for table in tables:
            self.known.pop(table, None)
        self.shared.clear()

    def shape(self, axes: Axes) -> tuple[int, ...]:
        return tuple([self.sizes[axis] for axis in axes])

    def table(self, table: Table) -> Array:
        value = self.known.get(table)
        if value is None:
            try:
                value = table.compiled(self) if table.compiled else self._first_use(table)
            except FloatingPointError as error:
                value = second_try(error, lambda: calculation_of(table, careful=True)(self))
            self.known[table] = value
        return value

    def _first_use(self, table: Table) -> Any:
        # A workbook's spare iterations are blank, and not worth compiling.
        if not table.text and blanks_among(self, table.formula.gates, table.axes) is ALL_BLANK:
            return np.full(self.shape(table.axes), np.nan)[()]
        return calculation_of(table)(self)

    def collapse(self, expr: Reduce) -> Array:
        try:
            total: Array = (expr.compiled or collapse_of(expr))(self)
        except FloatingPointError as error:
            total = second_try(error, lambda: collapse_of(expr, careful=True)(self))
        return total

    def has_blanks(self, table: Table) -> bool:
        """One table without blanks rules out their causes in every other, as a guard does in a spreadsheet."""
        if table.causes <= self.ruled_out:
            return False
        if has_blanks(self.table(table)):
            return True
        self.ruled_out |= table.causes
        return False
