"""What the figures say, in a teacher's words."""

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import CATEGORY, ITEM, ITEM_NUMBER, PERSON, POINTS
from moulton.rasch.diagnostics.concerns import FEWEST_TO_JUDGE, Concerns
from moulton.rasch.diagnostics.coverage import Coverage
from moulton.rasch.diagnostics.figures import Figures
from moulton.rasch.diagnostics.reliability import Alpha, Reliability
from moulton.rasch.diagnostics.sorting import CONCERN, CONCERNS_LISTED, ablest_choice, foremost
from moulton.rasch.sample import Sample
from moulton.rasch.screening.scale import UNUSED, CategoryScale
from moulton.rasch.searches import Solution
from moulton.tables import (
    Axis,
    Expr,
    Operand,
    Table,
    among,
    as_text,
    cases,
    choose,
    count,
    fixed,
    join,
    present,
    same_text,
    tidy,
    when,
)

SMALL_CLASS = 30
POORLY_SERVED = 1 / 5  # of the persons


class PlainWords:
    def __init__(self, analysis: Analysis) -> None:
        sample, solution, figures, concerns = (
            analysis.sample,
            analysis.method.solution,
            analysis.figures,
            analysis.concerns,
        )
        persons, ratings, coverage = analysis.reliability[PERSON, True], sample.options.polytomous, analysis.coverage
        miskey = "check for reversed scoring" if ratings else "check the key"
        notes = {
            concerns.backwards: miskey,
            concerns.unsolved: "nobody above the lowest mark" if ratings else "nobody right: check the key",
            concerns.displaced: "check the anchor",
            concerns.noise[ITEM]: "erratic",
        }
        item_note = cases(*((size > 0, notes[size]) for size in concerns.worst_first), otherwise="")
        self.note = {ITEM: Table("Note", item_note), PERSON: Table("Note", when(concerns.noise[PERSON] > 0, "erratic"))}
        self.lists = {
            ITEM: Table("Items to look at", self._items(sample, figures, concerns).unless_blank(solution.found)),
            PERSON: Table(
                "Persons to look at", self._persons(sample, figures[PERSON], concerns).unless_blank(solution.found)
            ),
        }
        items = solution.known_difficulty.mean().unless_blank(solution.found)
        self.reliability = Table("Reliability", _reliability(persons).unless_blank(solution.found))
        size = _class_size(sample, analysis.method.kept[PERSON].sum())
        self.sentences = [
            self.reliability,
            Table("Targeting", _targeting(Table("Class above the items", persons.mean - items), persons, coverage)),
            *self.lists.values(),
            Table("Class size", join(size, _left_out(sample)).unless_blank(solution.found)),
        ]
        self.categories = None
        if isinstance(sample.scale, CategoryScale):
            said = _categories(sample, sample.scale, solution, figures[ITEM].label)
            self.categories = Table("Categories", said.unless_blank(solution.found))
            self.sentences.append(self.categories)

    def _items(self, sample: Sample, figures: dict[Axis, Figures], concerns: Concerns) -> Expr:
        worst = foremost(ITEM, concerns.severity[ITEM])
        note: Expr = self.note[ITEM].at({ITEM: worst})
        if sample.options.keyed:
            rival = ablest_choice(sample.entries, figures[PERSON].measure, worst)
            key = tidy(as_text(sample.entries.key.at({ITEM: worst})))
            doubted = Table("Key in doubt", concerns.backwards + concerns.unsolved).at({ITEM: worst}) > 0
            is_right = same_text(rival, key) | among(rival, sample.entries.alternatives.at({ITEM: worst}))
            instead = choose(is_right | same_text(rival, ""), "", join("; the ablest chose ", rival))
            note = join(note, when(doubted, instead))
        mention = join(figures[ITEM].label.at({ITEM: worst}), " (", note, ")").unless_blank(worst)
        if sample.options.polytomous:
            backwards = " Where persons who are high on the rest are low on an item, it may be worded in reverse."
            unsolved = " An item on which nobody rises tells no one apart."
            erratic = " An erratic item may be ambiguous, or about something else."
        else:
            backwards = " Where weaker persons did better than stronger ones, a wrong key is the likeliest cause."
            unsolved = " An item that nobody got right is very hard, or has a wrong key."
            erratic = " An erratic item may be ambiguous, open to guessing, or about something else."
        reasons = {concerns.backwards: backwards, concerns.unsolved: unsolved, concerns.noise[ITEM]: erratic}
        displaced = " The marks put an item far from its anchor. Free the first, and look again."
        why = cases(*((size.max() > 0, reasons.get(size, displaced)) for size in concerns.worst_first), otherwise="")
        none = choose(
            figures[ITEM].count.max() < FEWEST_TO_JUDGE,
            "There are too few persons to judge the items by.",
            "None stands out: no item runs backwards or is clearly erratic.",
        )
        return listed_by_severity(mention, concerns.severity[ITEM], why, none)

    def _persons(self, sample: Sample, persons: Figures, concerns: Concerns) -> Expr:
        worst = foremost(PERSON, concerns.severity[PERSON])
        causes = "careless answers or an unusual view" if sample.options.polytomous else "guessing or slips"
        why = f" Erratic marks can come from {causes}. Chance alone makes a few persons in a hundred look so."
        none = choose(
            persons.infit.count() > 0,
            "None stands out: nobody's marks are clearly erratic.",
            "Extreme scores have no fit.",
        )
        return listed_by_severity(persons.label.at({PERSON: worst}), concerns.severity[PERSON], why, none)


def listed_by_severity(mentions: Expr, severity: Table, why: Operand, none: Operand) -> Expr:
    mention, flagged = Table("Mention", mentions), Table("Number to look at", severity.count(), digits=0)
    others = [when(flagged >= rank, join(", ", mention.at({CONCERN: rank}))) for rank in range(2, CONCERNS_LISTED + 1)]
    more = when(flagged > CONCERNS_LISTED, join(" and ", flagged - CONCERNS_LISTED, " more"))
    return choose(flagged > 0, join(Table("Named", join(mention.at({CONCERN: 1}), *others, more)), ".", why), none)


def _reliability(persons: Reliability) -> Expr:
    value, error = persons.model.reliability, fixed(persons.model.rmse, 1)
    verdict = cases(
        (value >= 0.9, "the test tells these persons apart very well."),
        (value >= 0.8, "the test tells these persons apart well."),
        (value >= 0.7, "good enough to tell stronger from weaker, but not for fine distinctions."),
        (value >= 0.5, "only large differences between persons can be trusted. More items would help."),
        otherwise="the differences between persons are mostly chance. More items would help.",
    )
    return choose(
        present(value),
        join(fixed(value), ": ", verdict, " A typical measure is uncertain by ", error, " logits."),
        join("None for one person, as it compares persons. The measure is uncertain by ", error, " logits."),
    )


def _targeting(lead: Table, persons: Reliability, coverage: Coverage) -> Expr:
    number, unserved, in_gaps = persons.number, coverage.unserved, coverage.in_gaps
    who, distance = choose(number > 1, "this class, which is ", "this person, who is "), fixed(abs(lead), 1)
    poorly_served = unserved > POORLY_SERVED * number
    overall = cases(
        (lead > 1, join("The test is easy for ", who, distance, " logits above the average item.")),
        (lead < -1, join("The test is hard for ", who, distance, " logits below the average item.")),
        (poorly_served, join("The items leave holes for ", who, "within one logit of their average.")),
        otherwise=join("The test suits ", who, "within one logit of the average item."),
    )
    gaps = when(in_gaps > 0, join(": ", in_gaps, " in gaps of up to ", fixed(coverage.widest_gap, 1), " logits"))
    holes = join(" No item is within one logit of ", unserved, " of the ", number, " persons", gaps, ".")
    return join(overall, when(poorly_served & (number > 1), holes)).unless_blank(lead)


def _class_size(sample: Sample, persons: Expr) -> Expr:
    few = join("With only ", persons, choose(persons > 1, " persons", " person"), " to go on, take all this as hints")
    said = choose(
        persons < SMALL_CLASS,
        join(few, f": items need about {SMALL_CLASS} to settle."),
        join(persons, " persons are enough for a first reading of the items."),
    )
    if not sample.anchoring:
        return said
    estimated = sample.screening.kept[ITEM].sum(ITEM, where=[sample.anchoring.calibrated < 1])
    return choose(
        estimated > 0, said, "The items are anchored, so nobody's measure depends on who else is in the class."
    )


def _left_out(sample: Sample) -> Expr:
    def said(axis: Axis) -> Expr:
        number = Table(f"{axis.name.capitalize()}s left out", sample.entries.changes.left_out[axis].on.sum(), digits=0)
        return when(number > 0, join(" ", number, f" {axis.name}", choose(number > 1, "s are", " is"), " left out."))

    return join(*map(said, sample.entries.changes.left_out))


def _categories(sample: Sample, scale: CategoryScale, solution: Solution, labels: Table) -> Expr:
    entries = sample.entries
    assert solution.width
    disordered = Table("Disordered thresholds", count(where=[solution.width < 0]), digits=0)
    order = cases(
        (
            disordered > 0,
            join("Thresholds out of order: ", disordered, ". The category between is never the most likely one."),
        ),
        (solution.width.count() > 0, "The estimated thresholds are in order."),
        otherwise="There are no estimated thresholds to compare.",
    )
    if anchoring := sample.anchoring:
        start = Table("Lowest anchored category", (entries.codes - 1).unless_blank(anchoring.thresholds), digits=0)
        anchors = cases(
            (start.count() > 0, join(" The anchors' scale starts at category ", start.min(), ".")),
            (anchoring.number > 0, " The anchors must come from a run that used the same categories."),
            otherwise="",
        )
        order = join(order, anchors)

    skipped = Table("Unused categories", scale.skipped.sum(), digits=0)
    points = Table("Points if unused", scale.skipped * POINTS, digits=0)
    example: Expr = entries.lowest_code + points.max()
    if sample.options.scale_axes:
        item = {ITEM: Table("Last item with one", Table("Item if so", scale.skipped * ITEM_NUMBER).max(), digits=0)}
        on_item = Table("Points if unused", points.max(CATEGORY), digits=0).at(item)
        example = join(entries.lowest_code + on_item, " on ", labels.at(item))
    unused = join(
        join(" Nobody kept got a ", example, when(skipped > 1, join(" (", skipped, " unused categories in all)"))),
        f". Marks keep their values; only the sum of the thresholds around it, shown with ±{UNUSED}, is estimated.",
    )
    return join(order, when(skipped > 0, unused))


def alpha_basis(alpha: Alpha) -> Table:
    share = join(alpha.persons, " of the ", alpha.everyone, " persons")
    return Table(
        "Basis",
        cases(
            (present(alpha.value), join("From the ", share, " who have no missing mark.")),
            (alpha.typical, "None: it needs scores that differ, on two items or more."),
            otherwise=join("None: only ", share, " have no missing mark. The model reliability uses them all."),
        ),
    )
