"""Wright's map: persons, items and thresholds sorted into the bands of one ruler, highest first."""

from collections.abc import Mapping
from functools import reduce

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import CATEGORY, ITEM, NUMBER, OTHER, PERSON
from moulton.rasch.diagnostics.pictures import BAND
from moulton.rasch.diagnostics.sorting import order_along
from moulton.rasch.screening.scale import CategoryScale
from moulton.tables import Axis, Expr, Table, count, fixed, floor, greatest, join, least, position, rounded, when

LONGEST_BAR = 10  # blocks
MOST_NAMES = 90  # in one band; more would pass Excel's limit on the length of a formula


class Ruler:
    def __init__(self, measures: list[Table]) -> None:
        band = position(BAND)
        highest = Table("Highest measure", rounded(reduce(greatest, [table.max() for table in measures]), 4))
        lowest = Table("Lowest measure", rounded(reduce(least, [table.min() for table in measures]), 4))
        self.width = Table("Band width", (floor(10 * (highest - lowest) / (band.count() - 2)) + 1) / 10)
        middle = rounded((highest + lowest) / 2 / self.width)
        self.band = Table("Bands above 0", middle + band.count() / 2 - band + 1, digits=0)
        self.logit = Table("Logits", self.band * self.width, "The middle of the band.", digits=1)

    def band_of(self, measure: Table) -> Table:
        return Table("Bands above 0", floor(rounded(rounded(measure, 6) / self.width, 6) + 0.5), digits=0)


class Column:
    """Who falls in each band of the ruler."""

    def __init__(self, ruler: Ruler, measure: Table) -> None:
        (self.axis,) = measure.axes
        self.noun, band = f"{self.axis.name.capitalize()}s", ruler.band_of(measure)
        self.count = Table(self.noun, count(self.axis, where=[band.equals(ruler.band)]), digits=0)
        self._above = Table(f"{self.noun} higher up", count(self.axis, where=[band > ruler.band]), digits=0)
        self._order = order_along(self.axis, band).number

    def names(self, labels: Table, most: int) -> Table:
        ranked, most = Table("Highest first", labels.at({self.axis: self._order})), min(most, MOST_NAMES)
        first, *others = (ranked.at({self.axis: self._above + slot}) for slot in range(1, most + 1))
        names = [when(self.count >= slot, join(", ", name)) for slot, name in enumerate(others, 2)]
        more = when(self.count > most, join(" and ", self.count - most, " more"))
        return Table(self.noun, join(when(self.count > 0, first), *names, more))


class Map:
    def __init__(self, analysis: Analysis, sizes: Mapping[Axis, int]) -> None:
        self.figures = figures = analysis.figures
        thresholds = _thresholds(analysis, sizes[CATEGORY])
        self.ruler = ruler = Ruler([*(side.measure for side in figures.values()), *thresholds])
        self.columns = {axis: Column(ruler, side.measure) for axis, side in figures.items()}
        self.thresholds = [Column(ruler, threshold) for threshold in thresholds]
        self.mean = {
            axis: Table(f"Mean {axis.name}", when(figures[axis].estimate.count() > 0, figures[axis].estimate.mean()))
            for axis in OTHER
        }
        persons = self.columns[PERSON].count
        self.block = Table("Persons to a block", floor(greatest(persons.max() - 1, 0) / LONGEST_BAR) + 1, digits=0)
        self.bar = Table("Bar", join(*(when(persons > self.block * full, "█") for full in range(LONGEST_BAR))))
        self.item_number = Table("Item number", join("", NUMBER[ITEM]))

    def named_columns(self, lowest_code: int) -> dict[str, Column]:
        """All but the persons', by heading."""
        sides = {column.noun: column for axis, column in self.columns.items() if axis is not PERSON}
        return sides | {f"Threshold {low}–{low + 1}": column for low, column in enumerate(self.thresholds, lowest_code)}

    def marker(self, axis: Axis, before: str, after: str) -> Table:
        """The mean, written in its own band."""
        mean = self.mean[axis]
        return Table("Mean", when(self.ruler.band_of(mean).equals(self.ruler.band), join(before, _text(mean), after)))


def _text(number: Table) -> Expr:
    return fixed(rounded(number, 2) + 0)  # never "-0.00"


def _thresholds(analysis: Analysis, categories: int) -> list[Table]:
    """For each pair of neighbouring categories, where on the ruler an item makes them equally likely."""
    scale = analysis.sample.scale
    if not analysis.categories or not isinstance(scale, CategoryScale):
        return []
    # Beside an unused category, a threshold is a convention and lies far off the ruler.
    real = Table("Threshold mapped", when(scale.rise.equals(1), analysis.categories.threshold))
    return [
        Table(f"Difficulty plus threshold {number}", analysis.figures[ITEM].measure + threshold)
        for number in range(1, categories)
        for threshold in [Table(f"Threshold {number}", real.at({CATEGORY: number + 1}))]
    ]
