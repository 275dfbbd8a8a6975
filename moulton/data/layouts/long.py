"""One row a response: a column each for the person, the item and the score."""

import re
from dataclasses import replace

import numpy as np

from moulton.data.attempts import FIRST_OR_LAST, check_names, counting, lasting
from moulton.data.cells import is_mark, numbers_in, values_of
from moulton.data.grid import Column, Grid, Integers, combinations, first_rows, joined_cells, numbered_in_order, select
from moulton.data.groups import group_column, one_for_each_person
from moulton.data.keys import keyed
from moulton.data.labels import identifiers, label_columns
from moulton.data.layouts.blocks import PARTS, filled
from moulton.data.layouts.common import chosen, named
from moulton.data.layouts.full_marks import with_full_marks
from moulton.data.layouts.odd_columns import doubt
from moulton.data.layouts.sums import is_sum, totals_among
from moulton.data.limits import check_size
from moulton.data.marks import Item, Marks
from moulton.data.options import ReadOptions
from moulton.data.phrases import listed, stop
from moulton.data.raters import check_repeats, rater_column, unspelled
from moulton.data.special_rows import SpecialRows
from moulton.data.words import (
    ATTEMPT,
    IDENTIFIER,
    ITEM,
    NOT_ASKED,
    heading,
    names_no_item,
    names_persons,
    number,
    token,
)
from moulton.errors import DataError, Remedy

SCORE = r"(item )?scores?|(is )?correct|marks?|points|result|rating"
ANSWER = r"resp|response|answer|choice|value"
ITEMS = rf"{ITEM.pattern}|q ?(#|no|number)"


def marks(grid: Grid, options: ReadOptions) -> Marks | None:
    notes: list[str] = []
    found = _columns(grid, options) and _columns(grid := SpecialRows(options, notes).peeled(grid), options)
    if not found:
        return None
    who, item, score = found
    parts = [c for c in named(grid, "(question )?part|sub ?question") if c not in who and not options.long][:1]
    parts = parts or select(grid.columns, options.long, "long")[2:-1]
    raters = [rater] if (rater := rater_column(grid, options)) else []
    who, named_by = [column for column in who if column is not rater] or who, [item, *parts]
    for role, some in {"person": who, "rater": raters, "item name": named_by, "score": [score]}.items():
        options.roles.give(role, some)
    labels = select(grid.columns, options.id, "id") or label_columns(who) or who[:1]
    for column in (who[0], item):
        if (blank := column.where(lambda text: not text)).any():
            message = f"Cell {column.address(int(blank.argmax()))} is empty, but each row needs a person and an item."
            raise stop(message, column.skipping("Leave out such rows", column.rows[blank]))
    attempts, maxima = named(grid, ATTEMPT.pattern)[:1], [] if options.key else named(grid, PARTS["maximum"])[:1]
    # A quiz tool's attempts count as a whole, and it may give each option of a question a row.
    sittings = [column.recoded(token) for column in attempts if maxima and not raters]
    for column in sittings:
        if (odd := column.where(lambda text: not text.isdecimal())).any():
            raise DataError(f"Cell {column.address(int(odd.argmax()))} needs the number of the attempt.")
    for text in named(grid, "q(uestion)? text")[:1] if sittings and not options.long else []:
        if combinations([item, text]).max() > combinations([item]).max():
            notes.append(f"The questions differ in order between persons, so they were matched by {text.title}.")
            options.roles.give("item name", [item := text])
    for part in parts:
        item = Column.of(item.name, joined_cells([item, part]), item.rows, item.position)

    persons, items = combinations([*who, *map(unspelled, raters), *sittings]), combinations([item])
    check_size(persons.max() + 1, items.max() + 1)
    pairs = persons * (items.max() + 1) + items
    rows = np.arange(len(grid))
    if sittings:
        rows = first_rows(pairs)
        _check_one_score(pairs, score)
    elif _has_repeats(pairs):
        if options.attempt == "all" or (options.attempt == "best" and options.key):
            raise stop("Some persons answer an item more than once. If they are namesakes, see --id.", *FIRST_OR_LAST)
        points = np.nan_to_num(values_of(Item(score), options), nan=-np.inf)[score.codes]
        order = next(iter(attempts or named(grid, "timestamp|date|time")), None)
        if options.attempt is None:
            answers = named(grid, f"{SCORE}|{ANSWER}")
            details = lasting([c for c in grid.columns if c not in (*named_by, score, *answers)])
            check_repeats(numbered_in_order(pairs.tolist()), details, who, options, [*named_by, score])
            if not identifiers(who):
                check_names(pairs, who, order)
        rows = rows[counting(pairs, order, points, score, options, notes)]

    # Each item's column takes its cells from these rows; -1, where there is none, finds the blank.
    sources = np.full((items.max() + 1, persons.max() + 1), -1, dtype=np.int32)
    sources[items[rows], persons[rows]] = rows
    tidy = Column.of("", [*score.cells(), ""], np.append(score.rows, 0), score.position)
    columns = [replace(tidy.take(source), name=item[int(source.max())]) for source in sources]
    firsts = first_rows(persons)
    if sittings:  # a question with no row was not drawn
        columns = [filled(column, column.rows == 0, NOT_ASKED) for column in columns]
    wanted = chosen([Item(column) for column in columns], options, notes, grid.columns)
    if not options.items:
        wanted = _without_totals(wanted, notes)
    for stated in maxima:
        options.roles.give("maximum", maxima)
        full = {column: stated[int(source.max())] for column, source in zip(columns, sources, strict=True)}
        if worthless := [each.column.name for each in wanted if number(full[each.column]) == 0]:
            notes.append(f"Left out, as worth no points: {listed(worthless)}.")
        wanted = [each for each in wanted if number(full[each.column]) != 0] or wanted
        wanted = with_full_marks(wanted, [full[each.column] for each in wanted], options)
    labels = [column.take(firsts) for column in labels]
    if group := group_column(grid, options):
        group = one_for_each_person(group, persons)
    wide = Marks("a table with one row a response", keyed(wanted, options), labels, notes, group=group)
    for order in sittings:
        identity = Column.of("", map(str, combinations(who) + 1), grid.rows)
        wide = replace(wide, identity=[identity.take(firsts)], order=order.take(firsts))
    return replace(wide, rater=rater and rater.take(firsts), rated=[c.take(firsts) for c in who])


def _check_one_score(pairs: Integers, score: Column) -> None:
    _, starts, places = np.unique(pairs, return_index=True, return_inverse=True)
    points = combinations([score])
    if len(rows := np.flatnonzero(points != points[starts[places]])):
        cells = f"{score.address(starts[places[rows[0]]])} and {score.address(rows[0])}"
        way = score.skipping("The first counts", score.rows[rows])
        raise stop(f"Cells {cells} give two scores for one question in one attempt.", way)


def _without_totals(items: list[Item], notes: list[str]) -> list[Item]:
    """Totals and group codes come along when a wide table is stacked into a long one."""
    captioned = [item.column for item in items if names_no_item(item.column.name)]
    tops = {i.column: np.nanmax(numbers_in(i.column), initial=0) for i in items if i.column not in captioned}
    exact, near = totals_among(list(tops), tops)
    parts = [column for column in tops if column not in exact + near]
    if unsure := near + [column for column in captioned if len(parts) < 2 or not is_sum(column, parts)]:
        raise doubt(unsure, "They are named like totals or background, or nearly add up the other marks.")
    if totals := captioned + exact:
        notes.append(f"Ignored the totals in {listed(column.name for column in totals)}.")
    return [item for item in items if item.column not in totals]


def is_headed(grid: Grid, options: ReadOptions) -> bool:
    """Whether these are the headings of such a table. Its columns of words can hide that from `header_row`."""
    if options.long:
        return {*map(heading, options.long)} <= {heading(c.name) for c in grid.columns if len(c.name) > 1}
    return not options.id and _by_headings(grid, options) is not None


def _by_headings(grid: Grid, options: ReadOptions) -> tuple[list[Column], Column, Column] | None:
    items, answers = named(grid, ITEMS), named(grid, ANSWER)
    scores = (answers if options.key else named(grid, SCORE)) or answers
    who = select(grid.columns, options.id, "id")
    if not who:  # an ID that is new on every row numbers the responses, not the persons
        candidates = [c for c in grid.columns if names_persons(c.name) or re.search("mail|^player$", heading(c.name))]
        who = [c for c in candidates if not IDENTIFIER.fullmatch(heading(c.name)) or c.repeats()]
    return (who, items[0], scores[0]) if items and scores and who and items[0].repeats() else None


def _columns(grid: Grid, options: ReadOptions) -> tuple[list[Column], Column, Column] | None:
    """The columns that tell persons apart, the item column and the score column."""
    if options.long:
        columns = select(grid.columns, options.long, "long")
        if len(columns) < 3:
            raise stop("--long takes three columns: the person, the item and the score.")
        return list(dict.fromkeys([columns[0], *select(grid.columns, options.id, "id")])), columns[1], columns[-1]
    if found := _by_headings(grid, options):
        return found
    used = [column for column in grid.columns if any(column.sample)]
    if len(used) != 3 or options.items or options.rater or len(grid) < 6:
        return None
    person, item, score = used
    if not (person.repeats() and item.repeats()) or _has_repeats(combinations([person, item])):
        return None
    if not any(is_mark(text, options) for text in item.sample) or names_persons(person.name):
        return [person], item, score
    if len(grid) < 25:  # so few pairs of ratings may all differ by chance
        return None
    names = [column.option for column in used]
    ways = Remedy("Three items", {"items": names}), Remedy("One row a response", {"long": names})
    raise stop("This could be three items, or one row a response.", *ways)


def _has_repeats(numbers: Integers) -> bool:
    return not np.diff(np.sort(numbers)).all()
