"""Sorted views of the responses: by measure, and by surprise."""

from functools import reduce
from operator import add

from moulton.rasch.axes import ITEM, ITEM_NUMBER, NUMBER, PERSON
from moulton.rasch.diagnostics.figures import Figures
from moulton.rasch.diagnostics.fit import FinalCharts
from moulton.rasch.entries import Entries
from moulton.rasch.options import Options
from moulton.rasch.sample import Sample
from moulton.tables import (
    Axis,
    Expr,
    Input,
    Table,
    as_text,
    cases,
    choose,
    flag,
    floor,
    greatest,
    least,
    position,
    present,
    rounded,
    same_text,
    tidy,
    when,
)

SURPRISE, CONCERN, ABLEST = Axis("surprise"), Axis("concern"), Axis("able person")
CONCERNS_LISTED, ABLEST_ASKED = 4, 5
SIZES = {SURPRISE: 10, CONCERN: CONCERNS_LISTED, ABLEST: ABLEST_ASKED}
ORDERS = ("as entered", "measure", "misfit")
ORDER = Input("Order", about="The order of both lists. It changes no figure.", text=True)
_LAST = -999  # sorts below any measure
# Counted once: a count in every row would take time in the square of the persons.
_ROOM = {axis: Table(f"Room for {axis.name}s", NUMBER[axis].count(), digits=0) for axis in NUMBER}


class Order:
    """Which number comes at each rank, largest value first. Ties keep their order; blanks drop out.

    A spreadsheet can find the k-th largest number but not where it was, so each value is rounded to a whole
    number that carries its own place in its last digits.
    """

    def __init__(self, value: Expr, number: Expr, total: Table, rank: Table) -> None:
        self.key = Table("Sort key", rounded(value * 10_000) * total - number, digits=0)
        keys = Table("Number to sort", self.key.count(), digits=0)
        self.number = Table("Sorted", when(rank <= keys, (-self.key.largest(rank) - 1) % total + 1), digits=0)


def order_along(axis: Axis, value: Expr, rank: Table | None = None) -> Order:
    return Order(value, NUMBER[axis], _ROOM[axis], rank or NUMBER[axis])


def foremost(axis: Axis, size: Expr) -> Table:
    """The numbers of the few that a sentence has room to name, largest first."""
    return order_along(axis, size, position(CONCERN)).number


def chosen_order(axis: Axis, side: Figures) -> Table:
    """Who stands in each row of a list, in the order that the reader picks. Spare rows come last."""
    by_measure, by_misfit = (same_text(tidy(as_text(ORDER)), name.upper()) for name in ORDERS[1:])
    sorting = Table("Order chosen", cases((by_measure, 1), (by_misfit, 2), otherwise=0), digits=0)
    misfit = least(greatest(side.infit, side.outfit), -_LAST)  # a larger one would overflow its key
    value = choose(
        sorting.equals(1),
        choose(present(side.measure), side.measure, _LAST),
        choose(present(side.infit), misfit, _LAST),
    )
    spare = same_text(side.label, "")
    order = order_along(axis, Table("Sorted by", when(sorting > 0, choose(spare, 2 * _LAST, value)))).number
    return Table("No.", choose(present(order), order, NUMBER[axis]), "The place in the order entered.", digits=0)


def ablest_choice(entries: Entries, ability: Table, item: Table) -> Table:
    """The commonest choice of the few ablest persons on each of these items. A tie goes to the abler."""
    rank = position(ABLEST)
    person = order_along(PERSON, ability, rank).number
    choice = Table(
        "Choice of an able person",
        tidy(as_text(entries.choices.at({PERSON: person, ITEM: item}))).unless_blank(person, item),
    )
    agreeing = [flag(same_text(choice, choice.at({ABLEST: other}))) for other in range(1, ABLEST_ASKED + 1)]
    support = Table("Support", choose(same_text(choice, ""), 0, reduce(add, agreeing)) * ABLEST_ASKED - rank, digits=0)
    winner = Table("Best supported", (-support.max(ABLEST) - 1) % ABLEST_ASKED + 1, digits=0)
    return Table("Choice of the ablest", choice.at({ABLEST: winner}))


class Guttman:
    """The ablest person first and the easiest item first, so that surprises stand out."""

    def __init__(self, entries: Entries, figures: dict[Axis, Figures], options: Options) -> None:
        self.order, self.label, self.measure = {}, {}, {}
        for axis, sign in ((PERSON, 1), (ITEM, -1)):
            side = figures[axis]
            # Marks without a measure still belong in the picture; they go last.
            value = Table(
                "Sorted by", choose(present(side.measure), sign * side.measure, _LAST).unless_blank(side.count)
            )
            self.order[axis] = order_along(axis, value).number
            self.label[axis] = Table(side.label.title, side.label.at({axis: self.order[axis]}))
            self.measure[axis] = Table("Measure", side.measure.at({axis: self.order[axis]}))
        self.marks = Table("Sorted responses", as_typed(entries, options).at(self.order), digits=0)


def as_typed(entries: Entries, options: Options) -> Table:
    if options.polytomous:
        return Table("Mark as typed", entries.marks + entries.lowest_code, digits=0)
    return entries.marks


class Surprises:
    """The responses with the largest standardised residuals."""

    def __init__(self, entries: Entries, sample: Sample, final: FinalCharts) -> None:
        self.rank = position(SURPRISE, "No.")
        row = sample.options.design.row
        items, cells = _ROOM[ITEM], Table("Room for marks", _ROOM[row] * _ROOM[ITEM], digits=0)
        cell = (NUMBER[row] - 1) * items + ITEM_NUMBER
        order = Order(abs(final.standardised), cell, cells, self.rank).number
        where = {
            row: Table("Row", floor((order - 1) / items) + 1, digits=0),
            ITEM: Table("Column", (order - 1) % items + 1, digits=0),
        }
        self.where = where
        self.label = {
            axis: Table(entries.labels[axis].title, entries.labels[axis].at({axis: where[axis]})) for axis in where
        }
        self.observed = Table("Points" if sample.options.polytomous else "Observed", final.marks.at(where), digits=0)
        self.expected = Table("Expected", final.model.expected.at(where))
        self.standardised = Table("Standardised residual", final.standardised.at(where))
