"""Which group each person is in. A group is read only when it is asked for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from moulton.data.grid import Column, Grid, Integers, first_rows, select
from moulton.data.marks import Marks
from moulton.data.options import ReadOptions
from moulton.data.phrases import counted, listed, shortened, stop
from moulton.data.reading import Responses
from moulton.data.spreadsheet import cell_text
from moulton.data.words import NO_ANSWER, number, token
from moulton.errors import DataError

MOST_GROUPS = 20
FEWEST_TO_HIDE_AMONG = 5  # persons in a group, under --anonymize


def group_column(grid: Grid, options: ReadOptions) -> Column | None:
    columns = select(grid.columns, [options.group] if options.group else [], "group")
    if len(columns) > 1:
        raise stop(f"--group takes one column, not {listed(column.title for column in columns)}.")
    return columns[0] if columns else None


def one_for_each_person(column: Column, persons: Integers) -> Column:
    """Of a table with one row a response, where the group may stand on only some of a person's rows."""
    keys = np.array(list(map(_key, column.texts)), dtype=object)[column.codes]
    filled = np.flatnonzero(keys != "")
    rows = first_rows(persons)
    rows[persons[filled]] = filled
    if len(others := filled[keys[filled] != keys[rows[persons[filled]]]]):
        cells = (column.address(int(row)) for row in (others[0], rows[persons[others[0]]]))
        raise DataError(f"Cells {' and '.join(map(str, cells))} put one person in two groups.")
    return column.take(rows)


def groups_in(marks: Marks, options: ReadOptions) -> tuple[str, ...] | None:
    """One of our workbooks brings its groups without being asked."""
    if marks.group is None:
        if options.group:
            raise stop(f"--group names {options.group!r}, but {marks.layout} like this has no such column.")
        return None
    if not options.group and (not (is_filled := any(map(_key, marks.group.used()))) or options.anonymize):
        marks.notes.extend(["Left out the groups. To keep them, give --group Group."] * is_filled)
        return None
    return _checked(marks.group.cells(), marks.notes, options.anonymize, at_least=2 if options.group else 0)


def with_groups(found: Responses, given: Any, data: Any, anonymize: bool) -> Responses:
    """`given` is a sequence in the persons' order, or a Series or a mapping that goes by their labels."""
    cells = _in_order(given, found, getattr(data, "index", None) if hasattr(data, "columns") else None)
    texts = {cell: cell_text(cell) for cell in set(cells) - {None}}
    notes: list[str] = []
    groups = _checked([texts.get(cell, "") for cell in cells], notes, anonymize, at_least=2)
    return replace(found, reading=replace(found.reading, groups=groups, lines=(*found.reading.lines, *notes)))


def _in_order(given: Any, found: Responses, rows: Any) -> list[Any]:
    persons = rows if rows is not None and len(rows) == len(found.persons) else found.persons
    is_series = hasattr(given, "isna") and hasattr(given, "items") and given.ndim == 1
    if isinstance(given, Mapping) or (is_series and not given.index.equals(persons)):
        by_label = {str(label): group for label, group in given.items()}
        absent = [label for label in map(str, persons) if label not in by_label]
        if not absent and len(by_label) == len(given):
            return [by_label[str(label)] for label in persons]
        if not is_series or given.index.tolist() != list(range(len(persons))):  # or its labels are only its order
            problem = f"lacks {listed(absent)}. Give None for no group" if absent else "has a label twice"
            raise DataError(f"group= goes by the persons' labels, but {problem}.")
    cells = np.asarray(given, dtype=object)
    if cells.shape != (len(persons),) or not all(map(_is_label, set(map(type, cells.tolist())))):
        raise DataError(f"group= takes a column's name, or one label for each of the {len(persons):,} persons.")
    return list(cells.tolist())


def _is_label(kind: type) -> bool:
    return not issubclass(kind, list | dict | set | np.ndarray)


def _key(label: str) -> str:
    """Empty for NA and the like."""
    return "" if token(label) in NO_ANSWER else " ".join(label.upper().split())


def _checked(cells: Sequence[str], notes: list[str], anonymize: bool, at_least: int) -> tuple[str, ...]:
    """Each group keeps the spelling that it has first."""
    spellings = {"": ""}
    names = {cell: spellings.setdefault(_key(cell), " ".join(cell.split())) for cell in dict.fromkeys(cells)}
    groups = tuple(map(names.__getitem__, cells))
    sizes = Counter(groups)
    without = sizes.pop("", 0)
    if not at_least <= len(sizes) <= MOST_GROUPS:
        raise DataError(f"Found {counted(len(sizes), 'group')}. DIF compares from 2 to {MOST_GROUPS}.")
    if anonymize and min(sizes.values()) < FEWEST_TO_HIDE_AMONG:
        raise stop(
            f"A group of fewer than {FEWEST_TO_HIDE_AMONG} would show who its persons are, in spite of --anonymize. "
            "Merge it with another, or leave out --group."
        )
    found = listed((f"{shortened(name)} ({sizes[name]:,})" for name in in_order(sizes)), MOST_GROUPS)
    rest = f" Measured, but in no group: {counted(without, 'person')}." if without else ""
    notes.append(f"Groups: {found}.{rest}")
    return groups


def in_order(labels: Iterable[str]) -> list[str]:
    """The groups' names: numbers by size, and then words."""
    return sorted(set(labels) - {""}, key=lambda name: (number(name) is None, number(name) or 0, name.upper()))
