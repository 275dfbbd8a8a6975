"""Who gave the marks. With raters, a row of marks belongs to a person and a rater together."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from moulton.data.anchors import anchor_value
from moulton.data.attempts import FIRST_OR_LAST, one_in_each
from moulton.data.grid import Column, Grid, Integers, combinations, first_rows, rows_named, select
from moulton.data.groups import one_for_each_person
from moulton.data.labels import numbered, text_labels
from moulton.data.marks import Marks
from moulton.data.options import ReadOptions
from moulton.data.phrases import listed, stop
from moulton.data.reading import Raters, Reading
from moulton.data.words import IDENTIFIER, PERSON, heading, number, token
from moulton.errors import Remedy

RATER = re.compile(r"\b(rater|judge|marker|grader|scorer|examiner|assessor|reviewer|observer)")
_PUNCTUATION = re.compile(r"(?<!\d)[ .,;:!?'’\"()_/–—-]|[ .,;:!?'’\"()_/–—-](?!\d)")


def rater_column(grid: Grid, options: ReadOptions) -> Column | None:
    columns = select(grid.columns, options.rater, "rater")
    if len(columns) > 1:
        raise stop(
            "--rater takes one column: the facets are persons, items and raters, and no more. Make any other facet "
            "a part of the items.",
            *(column.remedy(f"Raters in {column.title}", rater=column.option) for column in columns),
        )
    return columns[0] if columns else None


def unspelled(raters: Column) -> Column:
    """Without the case, spacing and punctuation in which one name is typed differently. 1.1 stays apart from 11."""
    return raters.recoded(lambda text: _PUNCTUATION.sub("", token(text) if number(text) is None else text) or text)


def telling_who(labels: list[Column], others: list[Column]) -> list[Column]:
    """The labels and the IDs, bar an ID that is new on every row or an address, which may be the rater's."""
    ids = [column for column in others if IDENTIFIER.fullmatch(heading(column.name))]
    return labels + [column for column in ids if column.counts.max() > 1 or PERSON.match(heading(column.name))]


def telling_apart(keys: Integers, columns: Sequence[Column]) -> list[Column]:
    """The columns that differ between rows with the same key, the likeliest to hold raters first."""
    gains = {column: combinations([column], keys).max() - keys.max() for column in columns}
    return sorted(filter(gains.get, columns), key=lambda c: (not RATER.search(heading(c.name)), -gains[c]))


def check_repeats(
    keys: Integers,
    others: Sequence[Column],
    who: Sequence[Column],
    options: ReadOptions,
    long: Sequence[Column] = (),
    scores: Sequence[Column] = (),
) -> None:
    """Stop where one of `others` tells apart rows with one key. `long` is a long table's item and score columns.

    `scores` are the columns that could be the score, should a wide table turn out to have one row a response.
    """
    if options.attempt or not (apart := telling_apart(keys, others)):
        return
    column = apart[0]
    finer = combinations([column], keys)
    firsts = first_rows(keys)[keys]
    row = int((finer != finer[firsts]).argmax())
    # Each remedy also settles what the reader only guessed.
    is_index, items = who[0].position is None, [c.number for c in options.roles.having("item", "undecided")]
    is_guessed = not (is_index or long or options.roles.columns[who[0].number - 1] == "label")
    named = {"id": [who[0].option]} if is_guessed else {}
    unused = {"ignore": [column.option]} if column.number in items else {}
    ways = [column.remedy("Raters", rater=column.option, **named)] * (not options.rater)
    if is_index:  # of a DataFrame
        ways.append(column.remedy("Different persons", attempt="all", **unused))
    else:
        if options.rater and long:
            joined = [c.option for c in (who[0], *long[:-1], column, long[-1])]
            ways.append(column.remedy(f"An item for each {column.title}", long=joined))
        ways.append(Remedy("Attempts", {"attempt": "first", **named, **unused}))
        ways.append(column.remedy("Different persons", id=[c.option for c in (*who, column)]))
        for score in () if RATER.search(heading(column.name)) else scores:
            stacked = [c.option for c in (who[0], column, score)]
            ways.append(score.remedy(f"One row a response, scored in {score.title}", long=stacked))
    where = rows_named(column, column.rows[[firsts[row], row]])
    same = "person and the rater are" if options.rater else "person is"
    limit = " The facets are persons, items and raters, and no more." * bool(options.rater)
    raise stop(f"The {same} the same in {where} but they differ in {column.title}.{limit}", *ways)


def with_rater_cells(reading: Reading, marks: Marks, raters: Raters) -> Reading:
    """A workbook's switches and anchors."""
    firsts = first_rows(raters.rater_of_row)

    def filled(column: Column | None) -> dict[str, str]:
        cells = zip(raters.labels, column.cells(firsts), strict=True) if column else ()
        return {str(rater): cell for rater, cell in cells if cell}

    left_out = filled(marks.rater_left_out)
    anchors = {
        rater: anchor_value(cell, f"The anchor of rater {rater}") for rater, cell in filled(marks.rater_anchor).items()
    }
    said = {"left out": list(left_out), "anchored": list(anchors)}
    lines = [f"Raters {what}, as in the file: {listed(some)}." for what, some in said.items() if some]
    return replace(reading, lines=(*reading.lines, *lines), raters_left_out=frozenset(left_out), rater_anchors=anchors)


def with_raters(marks: Marks, options: ReadOptions) -> tuple[Marks, Marks, Raters]:
    """The marks with a row for each person and rater, the same with a row for each person, and the raters."""
    if marks.rater is None:
        raise stop(f"--rater names {listed(options.rater)}, but {marks.layout} like this has no such column.")
    who, rater = marks.rated or marks.labels, marks.rater
    if not who:
        raise stop("With raters, a column must say which person each row is. Name it with --id.")
    if (blank := rater.where(lambda text: not text) | np.all([c.where(lambda text: not text) for c in who], 0)).any():
        way = rater.skipping("Leave out those rows", rater.rows[blank])
        raise stop(f"There is no person or no rater in {rows_named(rater, rater.rows[blank])}.", way)
    pairs = combinations([*who, unspelled(rater)])
    if pairs.max() + 1 < len(pairs):
        if options.attempt == "all" or not (options.attempt or marks.order):
            twice = rows_named(rater, rater.rows[pairs == np.bincount(pairs).argmax()])
            raise stop(f"The same person and rater have {twice}.", *FIRST_OR_LAST)
        return with_raters(one_in_each(pairs, marks, rater, options), options)
    persons, raters = combinations(who), combinations([unspelled(rater)])
    names = rater.cells(first_rows(raters))
    labels = numbered(len(names), "R") if options.anonymize else text_labels(names, "rater", marks.notes)
    marks.notes.append(f"Raters are in {rater.title}: {listed(labels)}.")
    label_of = dict(zip(unspelled(Column.of("", names, rater.rows)).texts, labels, strict=True))
    for text, key in zip(rater.texts, unspelled(rater).texts, strict=True):
        if key in label_of and text not in names:
            marks.notes.append(f"Took {'another spelling' if options.anonymize else text} for rater {label_of[key]}.")
    each = marks.take(first_rows(persons))
    each = replace(each, group=marks.group and one_for_each_person(marks.group, persons))
    return marks, each, Raters(labels, persons, raters)
