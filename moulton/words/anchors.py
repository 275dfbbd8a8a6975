"""Says which of the anchors that were given took part."""

from collections.abc import Sequence

from moulton.data.phrases import listed
from moulton.data.words import heading
from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import ITEM
from moulton.tables import Input, Table, join

ANCHORS, HEADING = "anchors", "Anchors"  # the topic, and its key in a run's reading
AS_GIVEN = Input("Anchors as given", text=True)


def anchors_sentence(analysis: Analysis) -> Table:
    assert analysis.entries.anchors
    held, items = analysis.entries.anchors.difficulty.count(), analysis.figures[ITEM].count.count()
    return Table(HEADING, join("Anchored: ", held, " of the ", items, " items. ", AS_GIVEN))


def as_given(common: Sequence[str], absent: Sequence[str], labels: Sequence[str]) -> str:
    said = f"In common with the anchors given: {listed(common)}."
    if absent:
        said += f" Not in these data, so not used: {listed(absent)}."
    return said + near_misses(absent, [label for label in labels if label not in common])


def near_misses(these: Sequence[str], those: Sequence[str]) -> str:
    """Points out labels that differ only in capitals, spaces or punctuation."""

    def squeezed(label: str) -> str:
        return heading(label).replace(" ", "")

    spellings = {squeezed(label): label for label in those}
    pairs = [f"“{label}” and “{spellings[squeezed(label)]}”" for label in these if squeezed(label) in spellings]
    return f" If these are one item, spell them alike: {listed(pairs, 3)}." if pairs else ""
