"""Which of a person's several attempts counts."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moulton.data.cells import Values, values_of
from moulton.data.grid import Column, Integers, Mask, first_rows, joined_cells, numbered_in_order, rows_named
from moulton.data.marks import Marks
from moulton.data.options import ReadOptions
from moulton.data.phrases import counted, stop
from moulton.data.times import readings_of
from moulton.data.words import ATTEMPT, DATE, FIRST_NAME, TOTAL, heading, names_persons, number, token
from moulton.errors import DataError, Remedy

FIRST_OR_LAST = [Remedy(f"The {which} counts", {"attempt": which}) for which in ("first", "last")]
NOBODY = {"", "0", "anonymous"}
_OF_ONE_ATTEMPT = re.compile(r"\b(attempt|time|timestamp|date|duration|comments?|notes?|feedback|status)\b")


def one_attempt_each(marks: Marks, options: ReadOptions) -> Marks:
    if not (marks.identity or marks.names) or options.attempt == "all":
        return marks
    # The first identity that is filled in decides, or else the name; a row with none is a person of its own.
    source = marks.items[0].column
    who = np.array([f"\n{row}" for row in range(len(source.codes))], dtype=object)
    by_name = np.ones(len(who), dtype=bool)
    whole_name = [Column.of("", joined_cells(marks.names), marks.names[0].rows)] if marks.names else []
    for column in [*whole_name, *reversed(marks.identity)]:
        known = column.where(lambda text: token(text) not in NOBODY)
        who[known] = _tokens(column)[known]
        by_name[known] = column not in marks.identity
    persons = numbered_in_order(who)
    if persons.max() + 1 == len(persons):
        return marks
    if options.attempt is None:
        check_details(persons, marks.details, marks.labels or marks.identity[:1])
        if marks.names:
            _check_same_name(persons, whole_name[0])
            named = marks.take(by_name)
            check_details(persons[by_name], named.hints, marks.labels)
            check_names(persons[by_name], named.names, named.order)
    return one_in_each(persons, marks, source, options)


def one_in_each(groups: Integers, marks: Marks, source: Column, options: ReadOptions) -> Marks:
    points = sum(np.nan_to_num(values_of(i, options), posinf=0, neginf=0)[i.column.codes] for i in marks.items)
    return marks.take(counting(groups, marks.order, np.asarray(points), source, options, marks.notes))


def lasting(columns: Sequence[Column]) -> list[Column]:
    """The columns, such as a class or a name, that would not change from one attempt to the next."""
    return [
        column
        for column in columns
        if not (TOTAL.fullmatch(heading(column.name)) or _OF_ONE_ATTEMPT.search(heading(column.name)))
        and not any(map(DATE.match, column.sample))
        and (column.repeats() or (names_persons(column.name) and not all(map(number, column.sample))))
    ]


def check_details(groups: Integers, details: Sequence[Column], who: Sequence[Column]) -> None:
    """Stop if rows that were matched as attempts differ in one of `details`."""
    _, starts, places = np.unique(groups, return_index=True, return_inverse=True)
    firsts = starts[places]
    for column in details:
        words = _tokens(column.recoded(lambda text: text.replace(" ", "")))
        if (differs := (words != words[firsts]) & (words != "") & (words[firsts] != "")).any():
            row = int(differs.argmax())
            apart = column.remedy("Different persons", id=[c.option for c in dict.fromkeys([*who, column])])
            raters = column.remedy("Raters", rater=column.option)
            raise _doubt(column, [firsts[row], row], f"they differ in {column.title}", apart, raters)


def _check_same_name(groups: Integers, names: Column) -> None:
    """A family may share an address, and an ID may be mistyped. Part of a name, or an initial, will do, though."""
    first: dict[int, tuple[int, set[str]]] = {}
    for row, (group, name) in enumerate(zip(groups.tolist(), names.cells(), strict=True)):
        words = {word for word in heading(name).split() if len(word) > 1 or not word.isascii() or word.isdigit()}
        earlier, known = first.setdefault(group, (row, words))
        if not (words <= known or known <= words):
            raise _doubt(names, [earlier, row], "they share an ID or an address, but not a name")
        first[group] = (earlier, known) if words <= known else (row, words)


def check_names(groups: Integers, names: Sequence[Column], order: Column | None) -> None:
    """Stop if rows are matched by a name that two persons may well share."""
    is_numbered = order is not None and ATTEMPT.fullmatch(heading(order.name))
    texts, times = joined_cells(names), order.cells() if order else []
    is_first_name = len(names) == 1 and FIRST_NAME.fullmatch(heading(names[0].name))
    latest: dict[int, int] = {}
    for row, group in enumerate(groups.tolist()):
        earlier, latest[group] = latest.get(group), row
        if earlier is None:
            continue
        if not is_numbered and (is_first_name or texts[row].replace("-", "").isalpha()):
            raise _doubt(names[0], [earlier, row], "only a single name matches")
        if order and times[row] and times[row] == times[earlier]:
            raise _doubt(names[0], [earlier, row], f"they have the same {order.title}")


def _doubt(source: Column, rows: list[int], reason: str, *others: Remedy) -> DataError:
    ways = [Remedy("Attempts", {"attempt": "first"}), *(others or [Remedy("Different persons", {"attempt": "all"})])]
    where = rows_named(source, source.rows[rows])
    hint = "" if others else "Or name the columns that tell them apart with --id."
    return stop(f"Cannot tell whether {where} are one person's attempts: {reason}.", *ways, otherwise=hint)


def _tokens(column: Column) -> NDArray[np.object_]:
    return np.array([token(text) for text in column.texts], dtype=object)[column.codes]


def counting(
    groups: Integers, order: Column | None, points: Values, source: Column, options: ReadOptions, notes: list[str]
) -> Mask:
    """Which rows count: one in each group."""

    def kept_by(times: Values) -> Mask:
        sequence = np.argsort(times, kind="stable")
        if options.attempt == "last":
            sequence = sequence[::-1]
        elif options.attempt == "best":
            sequence = sequence[np.argsort(-points[sequence], kind="stable")]
        kept = np.zeros(len(groups), dtype=bool)
        kept[sequence[first_rows(groups[sequence])]] = True
        return kept

    choices = [kept_by(times) for times in (readings_of(order) if order else [])]
    is_timed = bool(choices) and np.array_equal(choices[0], choices[-1])
    kept = choices[0] if is_timed else kept_by(np.arange(len(groups), dtype=float))
    basis = "" if options.attempt == "best" or is_timed else " in the order of the file"
    notes.append(
        f"Kept each person's {options.attempt or 'first'} attempt{basis} (see --attempt), and left out "
        f"{counted(int((~kept).sum()), 'other')}: {rows_named(source, source.rows[~kept])}."
    )
    if basis and order:
        notes.append(f"CHECK: the times in {order.title} could not be put in order, so the earliest must come first.")
    return kept
