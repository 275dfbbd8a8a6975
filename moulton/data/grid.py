"""A grid of text, whatever file it came from, whose cells remember their addresses."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moulton.data.limits import check_size
from moulton.data.phrases import listed, stop
from moulton.data.words import token
from moulton.errors import Remedy
from moulton.tables.formulas import column_letters

Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Rows = slice | Mask | Integers


@dataclass(frozen=True, eq=False)
class Column:
    """Cell `n` holds `texts[codes[n]]`, so a million marks are understood by reading two or three texts."""

    name: str
    texts: list[str]
    codes: Integers
    rows: Integers  # each cell's row in the file, from 1
    position: int | None = None  # the column in the file, from 0
    transposed: bool = False

    @classmethod
    def of(cls, name: str, cells: Iterable[str], rows: Integers, position: int | None = None) -> "Column":
        seen = _numbering()
        codes = np.fromiter(map(seen.__getitem__, cells), np.int32)
        return cls(name, list(seen), codes, rows, position)

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes.item(row)]

    def cells(self, rows: Rows = slice(None)) -> list[str]:
        return list(map(self.texts.__getitem__, self.codes[rows].tolist()))

    @cached_property
    def sample(self) -> list[str]:
        """The filled cells among a few hundred, spread down the column."""
        return [cell for cell in self.cells(slice(None, None, len(self.codes) // 200 + 1)) if cell]

    @cached_property
    def counts(self) -> Integers:
        """How many cells hold each of `texts`."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def used(self) -> list[str]:
        return [self.texts[code] for code in np.flatnonzero(self.counts)]

    @property
    def number(self) -> int:
        """As an option names it, counting from 1."""
        return (self.position or 0) + 1

    @property
    def place(self) -> str:
        """As an option names it beyond doubt, since a heading may itself be a number or a letter."""
        return f"@{self.number if self.transposed else column_letters(self.number)}"

    @property
    def option(self) -> str:
        """As a user would name it."""
        return self.name if self.name and "@" not in self.name else self.place

    def places(self, rows: Iterable[int]) -> list[str]:
        """As --skip names these rows: by letter, if they are the file's columns."""
        return [column_letters(int(n)) if self.transposed else str(n) for n in rows]

    def remedy(self, label: str, **options: object) -> Remedy:
        return Remedy(label, options, self.position)

    def ignoring(self, label: str) -> Remedy:
        return self.remedy(label, ignore=[self.option])

    def skipping(self, label: str, rows: Sequence[int] | Integers) -> Remedy:
        return Remedy(label, {"skip": self.places(rows)}, row=int(rows[0]) - 1)

    def repeats(self) -> bool:
        return 3 * len(set(self.used())) <= 2 * len(self.codes)

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.array([bool(test(text)) for text in self.texts], dtype=bool)[self.codes]

    def recoded(self, change: Callable[[str], str]) -> "Column":
        return replace(self, texts=[change(text) for text in self.texts])

    def take(self, rows: Rows) -> "Column":
        return Column(self.name, self.texts, self.codes[rows], self.rows[rows], self.position, self.transposed)

    def address(self, row: int) -> str | None:
        if self.position is None:
            return None
        if self.transposed:
            return f"{column_letters(int(self.rows[row]))}{self.position + 1}"
        return f"{column_letters(self.position + 1)}{self.rows[row]}"

    @property
    def title(self) -> str:
        """The heading, or else the place in the file."""
        if self.name or self.position is None:
            return self.name
        return f"row {self.position + 1}" if self.transposed else f"column {column_letters(self.position + 1)}"


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Column]
    widths: Integers | None = None  # how many cells each row of the file has

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "Grid":
        """Takes the rows a few at a time, so that a long file is never held as a text for each cell."""
        rows, widths = iter(rows), array("i")
        columns: list[tuple[dict[Any, int], array[int]]] = []  # each one's texts and codes
        while batch := list(islice(rows, 500)):
            width = max(len(columns), *map(len, batch))
            check_size(len(widths) + len(batch), width)
            while len(columns) < width:
                seen = _numbering()
                columns.append((seen, array("i", [seen[""] for _ in widths])))
            for (seen, codes), cells in zip(columns, zip_longest(*batch, [""] * width, fillvalue=""), strict=True):
                codes.fromlist(list(map(seen.__getitem__, cells[:-1])))  # the added row only made up the width
            widths.extend(map(len, batch))
        numbers = np.arange(1, len(widths) + 1)
        found = [
            Column("", list(map(str.strip, seen)), np.asarray(codes), numbers, position)
            for position, (seen, codes) in enumerate(columns)
        ]
        return cls(found, np.asarray(widths))

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    @property
    def rows(self) -> Integers:
        return self.columns[0].rows

    def row(self, row: int) -> list[str]:
        return [column[row] for column in self.columns]

    def take(self, rows: Rows) -> "Grid":
        return replace(self, columns=[column.take(rows) for column in self.columns])

    def without_empty_rows(self) -> "Grid":
        if any(all(column.texts) for column in reversed(self.columns)) or not self.columns:
            return self
        return self.take(np.logical_or.reduce([column.where(bool) for column in self.columns]))

    def below(self, row: int, names: Sequence[str] | None = None) -> "Grid":
        """The rows beneath `row`, headed by its cells or by `names`."""
        body = self.take(slice(row + 1, None))
        headed = zip(body.columns, names or self.row(row), strict=True)
        return replace(body, columns=[replace(column, name=" ".join(name.split())) for column, name in headed])

    def turned(self) -> "Grid":
        check_size(len(self.columns), len(self))
        columns = zip(Grid.of([column.cells() for column in self.columns]).columns, self.rows, strict=True)
        return Grid([replace(column, position=int(row) - 1, transposed=True) for column, row in columns])


def _numbering() -> dict[Any, int]:
    """Gives each key that it has not seen the next number."""
    return defaultdict(count().__next__)


def numbered_in_order(values: Iterable[Hashable]) -> Integers:
    """0, 1, 2… for each distinct value, in order of first appearance."""
    return np.fromiter(map(_numbering().__getitem__, values), np.int64)


def first_rows(numbers: Integers) -> Integers:
    """Where each distinct number first stands, lowest number first."""
    return np.unique(numbers, return_index=True)[1]


def combinations(columns: Sequence[Column], within: Integers | None = None) -> Integers:
    """0, 1, 2… for each distinct combination of cells, in order of first appearance."""
    numbers = np.zeros(len(columns[0].codes), dtype=np.int64) if within is None else within
    for column in columns:
        codes = numbered_in_order(token(text) if text[:1].isalpha() else text for text in column.texts)
        numbers = numbered_in_order((numbers * len(column.texts) + codes[column.codes]).tolist())
    return numbers


def joined_cells(columns: Sequence[Column]) -> list[str]:
    """Each row's cells as one text, such as a first and a last name."""
    return [" ".join(cells).strip() for cells in zip(*(column.cells() for column in columns), strict=True)]


def rows_named(column: Column, numbers: Iterable[int]) -> str:
    """`row 4` or `rows 4, 9`, as the file has them."""
    places = column.places(numbers)
    return f"{'column' if column.transposed else 'row'}{'s' * (len(places) > 1)} {listed(places)}"


def select(columns: Sequence[Column], wanted: Sequence[str], option: str) -> list[Column]:
    """The columns that an option names: by heading, number or letter, or as a range such as `Q1:Q9`."""
    if not wanted:
        return []
    places: dict[str, list[int]] = {}
    for place, column in enumerate(columns):
        places.setdefault(_squeezed(column.name), []).append(place)
        places.setdefault(column.place.lower(), []).append(place)
    for place in range(len(columns)):
        places.setdefault(str(place + 1), [place])
        places.setdefault(column_letters(place + 1).lower(), [place])

    def find(entry: str) -> Iterable[int]:
        if entry and _squeezed(entry) in places:
            return places[_squeezed(entry)]
        for sign in ":-":
            first, _, last = map(_squeezed, entry.partition(sign))
            if first and last and first in places and last in places and places[first] <= places[last]:
                return range(places[first][0], places[last][-1] + 1)
        titles = listed((column.title for column in columns), 30)
        raise stop(f"--{option} names {entry!r}, which is not a column. The columns are {titles}.")

    whole = ",".join(wanted)  # a heading may itself hold commas
    entries = [whole] if _squeezed(whole) in places else wanted
    return [columns[place] for place in dict.fromkeys(place for entry in entries for place in find(entry))]


def _squeezed(name: str) -> str:
    return "".join(part for piece in name.split(",") for part in [*token(piece).split(), ","])[:-1]
