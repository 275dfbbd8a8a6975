"""Two sets of measures for the same items: the shift between their rulers, its error, and the items that drifted."""

from collections.abc import Sequence
from statistics import NormalDist

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import CATEGORY, ITEM, NUMBER, PERSON
from moulton.rasch.diagnostics.concerns import NOTABLE_DISPLACEMENT
from moulton.rasch.diagnostics.pathway import LONGEST_NAME
from moulton.rasch.diagnostics.pictures import END, Points
from moulton.rasch.diagnostics.sorting import order_along
from moulton.tables import Axis, Expr, Input, Table, choose, flag, greatest, position, present, sqrt, when

BAND = 1.96  # standard errors, for 95%
NOTABLE_DRIFT = NOTABLE_DISPLACEMENT
_MOST_NAMED = 20  # items; in a crowd, only those outside the bands are named


def limit_for(items: int) -> float:
    """The t that chance takes any of so many items past in one comparison in fifty (Bonferroni).

    JMLE's standard errors are a little small, most of all on a short test, so in practice it is nearer one in twenty.
    """
    return round(NormalDist().inv_cdf(1 - 0.01 / items), 2)


def linking_se(analysis: Analysis) -> Table:
    """An item's SE takes its thresholds as known. Under partial credit they are its own, and it is their mean."""
    se = analysis.figures[ITEM].se
    if not (analysis.categories and analysis.options.scale_axes):
        return se
    of_mean = sqrt((analysis.categories.se**2).sum(CATEGORY)) / greatest(analysis.sample.scale.length, 1)
    return Table("SE for linking", greatest(se, of_mean), "The standard error of the mean of the item's thresholds.")


class Pairs:
    """The items, or the persons, that both runs measured."""

    def __init__(self, axis: Axis) -> None:
        self.label = Input(axis.name.capitalize(), axis, text=True)
        self.typed = [Input(title, axis, digits=2) for title in ("First", "SE", "Second", "SE")]
        self.first, first_se, self.second, second_se = self.typed
        self.errors = first_se, second_se
        self.difference = Table(
            "Difference", _if_numbers(self.first, self.second, self.first - self.second), "First minus second."
        )
        self.joint_se = Table(
            "Joint SE",
            _if_numbers(first_se, second_se, sqrt(first_se**2 + second_se**2)),
            "The standard error of the difference.",
        )

    def t_of(self, gap: Table) -> Table:
        about = "Beyond ±2, chance alone gives it one time in twenty."
        return Table("t", when(self.joint_se > 0, gap / self.joint_se).unless_blank(gap), about)


class Link:
    def __init__(self) -> None:
        self.items = items = Pairs(ITEM)
        self.leave_out = Input("1 to leave out", ITEM)
        self.limit = Input("Limit for t", about="Stricter than 2, as every item has its chance to stray.", digits=2)

        left_out = choose(present(self.leave_out), self.leave_out, 0)
        self.used = used = Table(
            "In the link", when(left_out.equals(0), items.difference), "The difference, unless the item is left out."
        )
        self.number = Table("Items in the link", used.count(), "Those that are not left out.", digits=0)
        self.shift = Table(
            "Shift",
            when(self.number > 0, used.sum() / self.number),
            "Their mean difference. Add it to a second measure to put that on the first ruler.",
        )
        self.drift = Table("Drift", items.difference - self.shift, "Above 0, the item was easier in the second run.")
        squares = Table("Squared drift in the link", (self.drift**2).unless_blank(used), digits=3)
        self.sd = Table(
            "SD of the differences",
            when(self.number > 1, sqrt(squares.sum() / (self.number - 1))),
            "How far the items in the link disagree about the shift.",
        )
        self.error = Table(
            "Link error", self.sd / sqrt(self.number), "The standard error of the shift: SD ÷ √(items in the link)."
        )
        self.t = items.t_of(self.drift)

        notable = flag((abs(self.t) > self.limit) & (abs(self.drift) > NOTABLE_DRIFT))
        self.drifted = Table("Drifted", choose(present(self.t), choose(present(self.limit), notable, 0), 0), digits=0)

        self.persons = persons = Pairs(PERSON)
        self.equated = Table(
            "Second, shifted",
            when(present(persons.second), persons.second + self.shift),
            "The second measure on the first ruler.",
        )
        self.gain = Table("Gain", self.shift - persons.difference, "The shifted second measure minus the first.")
        self.person_t = persons.t_of(self.gain)


class CrossPlot:
    """The second measures against the first. An item lies outside the bands exactly when its t is beyond ±1.96."""

    def __init__(self, link: Link, labels: Sequence[str]) -> None:
        items, number = link.items, NUMBER[ITEM]
        first = Table("First", items.first.unless_blank(link.t))
        second = Table("Second", items.second.unless_blank(link.t))
        self.every = Points(number, first, second)
        crowded = len(labels) > _MOST_NAMED or max(map(len, labels)) > LONGEST_NAME
        self.names = self.every.named(choose(abs(link.t) > BAND, items.label, " ") if crowded else items.label)

        # The point of the line that is nearest to each item, and the bands on either side of it.
        middle = Table("Nearest on the line", first - link.drift / 2)
        reach = Table("Reach of the band", (BAND * items.joint_se / 2).unless_blank(middle))
        along = {ITEM: order_along(ITEM, middle).number}
        middle, reach = (Table(f"{table.title}, in order", table.at(along)) for table in (middle, reach))
        self.bands = [
            Points(number, Table("Band: first", x), Table("Band: second", y - link.shift))
            for x, y in ((middle - reach, middle + reach), (middle + reach, middle - reach))
        ]
        x, end = self.every.plotted[0], position(END)
        ends = Table("Line: first", choose(end > 1, x.max() + 0.5, x.min() - 0.5))
        self.line = ends, Table("Line: second", ends - choose(present(link.shift), link.shift, 0))


def _if_numbers(one: Input, other: Input, value: Expr) -> Expr:
    return when(present(one), when(present(other), value))
