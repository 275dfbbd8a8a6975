"""What a comparison of two runs says, in a teacher's words."""

from collections.abc import Mapping

from moulton.data.calibration import Calibration
from moulton.data.phrases import counted, listed
from moulton.rasch.axes import ITEM
from moulton.rasch.diagnostics.linking import BAND, NOTABLE_DRIFT, Link
from moulton.rasch.diagnostics.sorting import foremost
from moulton.tables import Expr, Input, Table, cases, choose, fixed, join, present, when
from moulton.words.anchors import near_misses
from moulton.words.reading import listed_by_severity

LINKED = "Linked"
FEW_TO_LINK = 5  # items


class LinkWords:
    def __init__(self, link: Link, with_persons: bool) -> None:
        typed = [*link.items.typed, link.leave_out, *(link.persons.typed if with_persons else ())]
        strays = Table("Stray entries", sum(table.filled() - table.count() for table in typed), digits=0)
        self.status = Table(
            "Status",
            cases(
                (strays > 0, "Check the yellow cells: one holds something that is not a number."),
                (link.number.equals(0), "No link: every item is left out, or lacks a measure."),
                otherwise=join(f"{LINKED} by ", link.number, " of the ", link.items.label.filled(), " common items."),
            ),
        )
        way = choose(link.drift > 0, "easier", "harder")
        note = cases((link.drifted > 0, join("drifted ", way)), otherwise=when(abs(link.t) > BAND, "outside the bands"))
        self.note = Table("Note", note.unless_blank(link.t))
        self.in_common = Input("In common", text=True)
        self.sentences = [
            Table("Shift", _shift(link).unless_blank(link.shift)),
            Table("Drift", _drift(link, way).unless_blank(link.shift)),
            self.in_common,
        ]


def _shift(link: Link) -> Expr:
    error = choose(present(link.error), join(", give or take ", fixed(link.error), " (the link error)"), "")
    few = when(link.number < FEW_TO_LINK, f" Fewer than {FEW_TO_LINK} items make a weak link.")
    verb = choose(link.shift < 0, "subtract ", "add ")
    return join(
        "To put a second measure on the first ruler, ", verb, fixed(abs(link.shift)), " logits", error, ".", few
    )


def _drift(link: Link, way: Expr) -> Expr:
    size = Table("Size of t if drifted", when(link.drifted > 0, abs(link.t)))
    worst = foremost(ITEM, size)
    how = Table("How it drifted", join(fixed(abs(link.drift)), " logits ", way, " in the second run"))
    mention = join(link.items.label.at({ITEM: worst}), " (", how.at({ITEM: worst}), ")").unless_blank(worst)
    in_link = Table("Drifted, and in the link", link.drifted.unless_blank(link.used), digits=0).sum()
    advice = choose(
        in_link > 0,
        " Drift pulls the shift. Leave the worst such item out of the link, and look again.",
        " No drifted item is in the link.",
    )
    smallest = Table("Smallest drift that would show", (link.limit * link.items.joint_se).unless_blank(link.t))
    unseen = when(
        smallest.max() > 2 * NOTABLE_DRIFT,
        join(" With so few persons, a drift of up to ", fixed(smallest.max(), 1), " logits could go unseen."),
    )
    none = cases(
        (link.t.count() < 2, "Cannot tell: it takes two items, with their standard errors, to see drift."),
        otherwise=join("No item has clearly drifted.", unseen),
    )
    return choose(present(link.limit), listed_by_severity(mention, size, advice, none), "Type a limit for t.")


def in_common(first: Calibration, second: Calibration, common: Mapping[str, tuple[int, int]]) -> str:
    """Which items could be compared, and anything that makes the two runs unlike."""
    ours, theirs = (list(map(str, run.items.labels)) for run in (first, second))
    said = f"{len(common):,} of the first run's {counted(len(ours), 'item')}, and of the second's {len(theirs):,}."
    both = set(ours) & set(theirs)
    estimated = first.calibrated.keys() & second.calibrated.keys()
    if unmeasured := [label for label in ours if label in both and label not in estimated]:
        said += f" Extreme or not measured in one run, so not compared: {listed(unmeasured)}."
    if unlike := [label for label in ours if label in estimated and label not in common]:
        said += f" Measured on different ranges of categories, so not compared: {listed(unlike)}."
    said += near_misses(*([label for label in labels if label not in both] for labels in (ours, theirs)))
    if held := [label for label, (a, b) in common.items() if "anchored" in (first.statuses[a], second.statuses[b])]:
        said += f" An anchored item cannot show its drift, so compare runs without anchors: {listed(held)}."
    if rescaled := [label for label, (a, b) in common.items() if first.categories(a) != second.categories(b)]:
        said += f" A different range of categories moves a difficulty by itself: {listed(rescaled)}."
    if first.method != second.method:
        said += " The runs used different methods, which spread the items differently."
    return said
