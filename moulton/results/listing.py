"""Tables with their labels, ready to be printed, or to become DataFrames. Only that last step needs pandas."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import TYPE_CHECKING, Any

import numpy as np

from moulton.data import as_index
from moulton.rasch.axes import CATEGORY, ITEM, OPTION, PAIR, PERSON, RATER
from moulton.rasch.methods.axes import BOOKLET, EVERY_SCORE, NODE
from moulton.run.job import Job
from moulton.tables import Array, Axis, Table, Values

if TYPE_CHECKING:
    import pandas as pd

_OUTERMOST_FIRST = (BOOKLET, NODE, ITEM, OPTION, CATEGORY, EVERY_SCORE, PERSON, PAIR)
USERS_LABELS = ("person",), ("item",), ("rater",)


@dataclass(frozen=True)
class Listing:
    names: tuple[str, ...]  # of the rows' labels. With several, each label is a tuple
    rows: Sequence[Hashable]
    columns: Mapping[Any, Array]

    def where(self, chosen: Array) -> "Listing":
        columns = {name: column[chosen] for name, column in self.columns.items()}
        return replace(self, rows=list(compress(self.rows, chosen)), columns=columns)

    def having(self, column: str) -> "Listing":
        return self.where(~np.isnan(self.columns[column]))

    def only(self, names: Iterable[str]) -> "Listing":
        """With those of these columns that it has, in this order."""
        return replace(self, columns={name: self.columns[name] for name in names if name in self.columns})

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns, _index(self.names, self.rows))


def _index(names: tuple[str, ...], rows: Sequence[Any]) -> "pd.Index[Any]":
    import pandas as pd

    if names in USERS_LABELS:
        return as_index(rows)
    return pd.MultiIndex.from_tuples(rows, names=names) if len(names) > 1 else pd.Index(rows, name=names[0])


@dataclass(frozen=True)
class Lister:
    job: Job
    values: Values
    by_code: bool = False  # categories go by their codes, not by their points

    def name(self, axis: Axis) -> str:
        return "points" if axis is CATEGORY and not self.by_code else axis.name

    def labels(self, axis: Axis) -> Sequence[Hashable]:
        if axis in (PERSON, ITEM, RATER, PAIR):
            return self.job.labels(axis)
        first = self.job.codes[0] * self.by_code if axis is CATEGORY else int(axis is not EVERY_SCORE)
        return range(first, first + self.values.sizes[axis])

    def listing(self, columns: Mapping[str, Table]) -> Listing:
        """A row for each cell of these tables."""
        tables = list(columns.values())
        axes = _in_order(max((table.axes for table in tables), key=len))
        self.values.calculate(tables)  # together, so that large data share their sweeps
        cells = {name: self._spread(table, axes).flatten() for name, table in columns.items()}
        return Listing(*self._rows(axes), cells)

    def chart(self, table: Table) -> "pd.DataFrame":
        """As in the workbook: persons or nodes down, and a third axis repeats the rows."""
        import pandas as pd

        axes = _in_order(table.axes)
        across = ITEM if ITEM in axes and {PERSON, PAIR} & set(axes) else axes[-1]
        down = [axis for axis in axes if axis is not across]
        cells = self.values.arranged(table, *down, across).reshape(-1, self.values.sizes[across])
        return pd.DataFrame(cells, _index(*self._rows(down)), _index(*self._rows([across])), copy=True)

    def _spread(self, table: Table, axes: Sequence[Axis]) -> Array:
        cells = self.values.arranged(table, *(axis for axis in axes if axis in table.axes))
        lacking = [place for place, axis in enumerate(axes) if axis not in table.axes]
        return np.broadcast_to(np.expand_dims(cells, lacking), [self.values.sizes[axis] for axis in axes])

    def _rows(self, axes: Sequence[Axis]) -> tuple[tuple[str, ...], Sequence[Hashable]]:
        labels = [self.labels(axis) for axis in axes]
        names = tuple(map(self.name, axes))
        if axes[-1] is PAIR:  # which is labelled by a person and a rater
            pairs: Any = labels.pop()
            rows = [(*outer, *pair) for outer in product(*labels) for pair in pairs]
            return (*names[:-1], PERSON.name, RATER.name), rows
        return names, labels[0] if len(axes) == 1 else list(product(*labels))


def _in_order(axes: Sequence[Axis]) -> list[Axis]:
    return sorted(axes, key=lambda axis: _OUTERMOST_FIRST.index(axis) if axis in _OUTERMOST_FIRST else -1)
