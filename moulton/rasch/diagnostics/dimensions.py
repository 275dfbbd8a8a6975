"""Whether one measure is all that the marks have in common. If it is, the residuals are noise, and do not correlate."""

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import ITEM, ITEM_NUMBER, OTHER, PERSON
from moulton.rasch.diagnostics.fit import FinalCharts
from moulton.rasch.diagnostics.sorting import CONCERN, Order, foremost
from moulton.rasch.sums import variance_of
from moulton.tables import (
    Axis,
    Chain,
    Input,
    Table,
    choose,
    flag,
    floor,
    greatest,
    made_once,
    position,
    present,
    sqrt,
    when,
)
from moulton.tables.expressions import BuiltIn

TOPIC_NAMES = frozenset({"dimensions", "dependence"})
PAIRED = Axis("paired item", rank=ITEM.rank + 0.25)  # the items again; persons stay last
PAIRED_NUMBER = position(PAIRED)
ROUND = Axis("round")
ROUNDS = 150  # of the power iteration, in a workbook
SETTLED = 0.0001  # no entry of the guess moves by more in a round
FEWEST_PERSONS = 3  # with two, every correlation is 1 or -1


@made_once
def paired(table: Table) -> Table:
    """The same figures, read for the second item of a pair."""
    return Table(table.title, table.at({ITEM: PAIRED_NUMBER}), digits=table.digits)


class Explained:
    """How much of the marks' variance the measures account for."""

    def __init__(self, final: FinalCharts) -> None:
        marks = Table("Marks used", when(final.residual.count() > 0, final.residual.count()), digits=0)
        total = Table("Variance of the marks", variance_of(final.observed).unless_blank(marks), digits=3)
        left = Table("Mean squared residual", (final.residual**2).sum() / marks, digits=3)
        about = "The share of the marks' variance that the measures account for."
        self.observed = Table("Variance explained", when(total > 1e-9, 1 - left / total), about)

        signal = Table(
            "Variance of the expected values", variance_of(final.model.expected).unless_blank(marks), digits=3
        )
        noise = Table("Mean variance", final.model.variance.sum() / marks, digits=3)
        about = "The share that these measures would explain if the marks fitted."
        self.expected = Table("Expected share", signal / (signal + noise), about)


class Correlations:
    """Pearson's correlation between the residuals of every two items."""

    def __init__(self, title: str, residual: Table, final: FinalCharts) -> None:
        self.chart = chart = Table(
            f"{residual.title}, or 0",
            choose(present(residual), residual, 0).unless_blank(*final.estimates.values()),
            "A missing mark counts as no surprise. Those set aside are left out.",
        )
        persons = Table("Persons kept", greatest(final.estimates[PERSON].count(), 1), digits=0)
        self.total = Table("Sum", chart.sum(PERSON))
        about_mean = (chart**2).sum(PERSON) - self.total**2 / persons
        about = "The squares about the column's mean, added. Blank if there is nothing to correlate."
        self.spread = Table("Spread", when((about_mean > 1e-9) & (persons >= FEWEST_PERSONS), about_mean), about)

        together = (chart * paired(chart)).sum(PERSON) - self.total * paired(self.total) / persons
        self.matrix = Table(
            title,
            BuiltIn("CORREL", [chart, paired(chart)], PERSON, together / sqrt(self.spread * paired(self.spread))),
            "Above 0, whoever did better than expected on one item tended to on the other as well.",
        )


class Round:
    """One round of the power iteration. Multiplying stretches the strongest pattern most, so it takes over."""

    def __init__(self, correlations: Table, guess: Table, start: Table) -> None:
        self.guess = guess
        self.multiplied = Table(
            "Multiplied",
            (correlations * paired(guess)).sum(PAIRED).unless_blank(start),
            "The item's row of correlations times the guess, added up.",
            digits=3,
        )
        about = "How much the guess was stretched. It settles at the eigenvalue."
        self.length = Table("Length", sqrt((self.multiplied**2).sum()), about, digits=4)
        self.new_guess = Table("New guess", self.multiplied / self.length, "Shrunk back to a length of 1.", digits=3)


class Contrast:
    """The first contrast: the strongest pattern in the correlations, which sets some items against others."""

    def __init__(self, correlations: Correlations) -> None:
        about = "Almost any uneven numbers would do."
        self.start = Table("First guess", sqrt(ITEM_NUMBER).unless_blank(correlations.spread), about, digits=3)
        self.rounds: Chain[Round] = Chain(
            ROUND, lambda _, before: Round(correlations.matrix, before.new_guess if before else self.start, self.start)
        )
        self.found = Table("There is a contrast", when(self.start.count() > 1, 1), digits=0)
        self.guess = self.rounds.last(lambda one: one.new_guess, "Last guess")
        self.length = self.rounds.last(lambda one: one.length, "Last length")
        moved = Table("Last move", abs(self.guess - self.rounds.last(lambda one: one.guess)), digits=5)
        self.settled = Table("Settled", flag(moved.max() < SETTLED), "1 once the guess has stopped moving.", digits=0)

        about = "The strength of the first contrast, in items."
        self.eigenvalue = Table("Eigenvalue", self.length.unless_blank(self.found), about)
        about = "Which side is plus is a choice: the largest loading is made positive."
        self.sign = Table("Sign", choose(self.guess.max() + self.guess.min() > -1e-9, 1, -1), about, digits=0)
        about = "How far the item's residuals go with the contrast, from −1 to 1."
        self.loading = Table("Loading", self.sign * self.guess * sqrt(self.eigenvalue), about)
        self.sides = [  # the items furthest out
            foremost(ITEM, Table("Loading on one side", when(size > 0, size))) for size in (self.loading, -self.loading)
        ]


class Pairs:
    """Yen's Q3, which correlates the plain residuals, and the pairs for which it is highest."""

    def __init__(self, q3: Table) -> None:
        self.q3 = Table("Q3", when(ITEM_NUMBER > PAIRED_NUMBER, q3), "Each pair once.")
        about = "Below 0 in marks that fit, because each person's residuals add up to 0."
        self.average = Table("Average Q3", when(self.q3.count() > 0, self.q3.mean()), about)
        about = "How far the most closely tied pair of items stands above the average pair."
        self.largest = Table("Largest Q3 above average", self.q3.max() - self.average, about)

        items, self.rank = Table("Items", ITEM_NUMBER.count(), digits=0), position(CONCERN)
        cell = (ITEM_NUMBER - 1) * items + PAIRED_NUMBER
        order = Order(self.q3, cell, Table("Room for pairs", items**2, digits=0), self.rank).number
        self.first = Table("Column", (order - 1) % items + 1, digits=0)
        self.second = Table("Row", floor((order - 1) / items) + 1, digits=0)
        self.highest = Table("Q3", self.q3.at({ITEM: self.second, PAIRED: self.first}))
        self.above_average = Table("Above average", self.highest - self.average)


class Limits:
    """What chance alone reaches. Formulas cannot simulate, so these are given, with the measures that they are for."""

    def __init__(self, analysis: Analysis) -> None:
        about = "Only one simulated class in twenty went higher."
        self.eigenvalue = Input("Chance limit of the eigenvalue", about=about, digits=2)
        self.q3 = Input("Chance limit of Q3 above average", about=about, digits=2)
        self.classes = Input("Classes simulated", blanks=False)
        self.marks = Input("Marks when simulated", blanks=False)
        self.measures = {
            axis: Input(f"{axis.name.capitalize()}'s measure when simulated", axis, digits=2) for axis in OTHER
        }
        persons, items = (
            Table("Moved since", abs(analysis.figures[axis].measure - then), digits=3)
            for axis, then in self.measures.items()
        )
        moved = greatest(persons.max(), items.max()) > 0.005
        self.outdated = Table(
            "Outdated", flag(moved | (abs(analysis.entries.marks.count() - self.marks) > 0)), digits=0
        )


class Dimensionality:
    def __init__(self, analysis: Analysis) -> None:
        final = analysis.method.final
        self.explained = Explained(final)
        self.standardised = Correlations("Residual correlation", final.standardised, final)
        self.plain = Correlations("Q3", final.residual, final)
        self.contrast, self.pairs = Contrast(self.standardised), Pairs(self.plain.matrix)
        self.limits = Limits(analysis)
        self.second_dimension = _beyond(self.contrast.eigenvalue, self.limits.eigenvalue)
        self.dependent = _beyond(self.pairs.largest, self.limits.q3)
        self.dependent_pair = _beyond(self.pairs.above_average, self.limits.q3)


def _beyond(figure: Table, limit: Table) -> Table:
    """A tiny class can tie with its simulations, and rounding must not decide that."""
    return Table("Beyond chance", flag(figure > limit + 1e-6), "1 if above the chance limit.", digits=0)


@made_once
def dimensionality_of(analysis: Analysis) -> Dimensionality:
    return Dimensionality(analysis)
