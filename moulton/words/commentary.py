"""All that is said of one analysis, and the columns that its results have."""

from collections.abc import Callable, Collection
from functools import cached_property

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import PERSON, RATER
from moulton.rasch.passes import Named
from moulton.tables import Axis, Table, cases, made_once
from moulton.words import dif, raters
from moulton.words.anchors import ANCHORS, anchors_sentence
from moulton.words.conventions import conventions
from moulton.words.dimensions import findings_of
from moulton.words.distractors import DISTRACTORS, key_words
from moulton.words.reading import PlainWords, alpha_basis
from moulton.words.standing import Standing
from moulton.words.status import state
from moulton.words.typing_faults import typing_faults

# Each gives a sentence of the reading. They stand in the order in which they are read.
TOPICS: dict[str, Callable[[Analysis], Table]] = {
    **raters.TOPICS,
    ANCHORS: anchors_sentence,
    "dif": dif.finding,
    "dimensions": lambda analysis: findings_of(analysis).dimensions,
    "dependence": lambda analysis: findings_of(analysis).dependence,
    DISTRACTORS: lambda analysis: key_words(analysis).sentence,
}
_NO_ALPHA = Table("Basis", "None: with raters, raw scores are not on one footing. Use the model reliability.")


class Commentary:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, method = analysis, analysis.method
        self.standing = {axis: Standing(axis, method) for axis in analysis.figures}
        self.reading = PlainWords(analysis)
        self.alpha_basis = alpha_basis(analysis.alpha) if analysis.alpha else _NO_ALPHA
        self.conventions = conventions(method)
        self.status = state(method, in_workbook=False)
        self.notes = self.reading.note | ({RATER: raters.note(analysis)} if analysis.habits else {})
        self.finding = made_once(lambda topic: TOPICS[topic](analysis))
        self.columns = {axis: self._columns(axis) for axis in analysis.figures}

    @cached_property
    def workbook_status(self) -> Table:
        own = state(self._analysis.method, in_workbook=True)
        return Table("Status", cases(*typing_faults(self._analysis.entries), otherwise=own))

    def sentences(self, topics: Collection[str]) -> list[Table]:
        """What every reading says, and then a sentence for each of these topics."""
        return [*self.reading.sentences, *(self.finding(topic) for topic in TOPICS if topic in topics)]

    def _columns(self, axis: Axis) -> Named:
        """By the names that they have in Python."""
        side = self._analysis.figures[axis]
        columns = {"measure": side.measure, "se": side.se, "score": side.score, "count": side.count}
        columns |= {"infit": side.infit, "outfit": side.outfit, "infit_z": side.infit_z, "outfit_z": side.outfit_z}
        columns |= {"status": self.standing[axis].reason, "real_se": side.real_se, "point_measure": side.point_measure}
        columns |= self._analysis.method.own_columns.get(axis, {})
        if axis is PERSON and (ranks := self._analysis.ranks):
            columns |= {"raw_rank": ranks.raw, "fair_rank": ranks.fair}
        columns |= {"displacement": side.displacement} if side.displacement else {}
        columns |= {"note": self.notes[axis]}
        return columns | ({"percent_right": side.percent_right} if side.percent_right else {})


@made_once
def commentary_for(analysis: Analysis) -> Commentary:
    return Commentary(analysis)
