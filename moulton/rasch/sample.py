"""What the iterations work on: the marks that are left after screening, if they have a solution."""

from moulton.rasch.axes import ITEM, PERSON, RATER
from moulton.rasch.entries import Entries
from moulton.rasch.faults import Fault, Faults, none_of
from moulton.rasch.options import Options
from moulton.rasch.refinements.anchors import Anchoring
from moulton.rasch.screening.extremes import Screening
from moulton.rasch.screening.links import Links
from moulton.rasch.screening.scale import CategoryScale, RightWrongScale, Scale
from moulton.rasch.sums import out_of
from moulton.rasch.tallies import Tallies
from moulton.tables import Axis, Expr, Table, flag, when

Margins = dict[Axis, Table]
_AMONG = {PERSON: "on items kept", ITEM: "by persons kept", RATER: "on items kept"}


class Sample:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.entries = entries = Entries(options)
        self.tallies = Tallies(entries)
        self.screening = screening = Screening(entries, options)
        self.scale: Scale = CategoryScale(entries, screening) if options.polytomous else RightWrongScale(entries)
        self.anchoring = anchoring = (
            Anchoring(entries.anchors, entries, screening, self.scale) if entries.anchors else None
        )
        held = anchoring.held if anchoring else None
        # With raters, no chain of wins settles whether there is a solution. See screening/ties.py.
        self.links = links = None if options.rated else Links(screening, self.scale, held)

        persons = screening.verdict[PERSON].number_kept
        self.obstacles: Faults = [
            (entries.strays.sum() > 0, Fault.STRAY),
            *((given.strays > 0, Fault.STRAY_ANCHOR) for given in (entries.anchors, entries.rater_anchors) if given),
            ((persons + anchoring.alone if anchoring else persons).equals(0), Fault.NOTHING_LEFT),
            ((screening.done * links.done if links else screening.done) < 1, Fault.SCREENING_UNFINISHED),
            *([(links.unlinked > 0, Fault.UNLINKED), (links.broken > 0, Fault.SPLIT)] if links else []),
            *(anchoring.faults if anchoring else []),
        ]
        exists = Table("A solution exists", none_of(self.obstacles, flag(persons > 0)), digits=0)
        about = "1 if the marks have a solution. If this is blank, so is every iteration."
        self.solvable = Table("Solvable", when(exists > 0, 1), about, digits=0)
        self.taking_part = {
            axis: Table(
                "Kept",
                when(screening.kept[axis] > 0, 1).unless_blank(self.solvable),
                "1, or blank if set aside for a zero or perfect score.",
                digits=0,
                blank_because=f"this {axis.name} was set aside",
            )
            for axis in screening.kept
        }
        design = options.design
        lines = [self.taking_part[axis] for axis in design.lines]

        # Nothing is solvable beside a stray entry, and whoever is left out is not kept. So from here on, right and
        # wrong can be taken as they were typed.
        self.points = points = entries.marks if options.polytomous else entries.responses
        about = (
            "The points scored, counted from 0." if options.polytomous else "1 is right, 0 is wrong, blank is missing."
        )
        self.observed = Table("Observed", self.points.unless_blank(*lines), about, digits=0)

        self.score, self.possible, self.fewest = Margins(), Margins(), Margins()
        self.row_totals: dict[Table, Table] = {}  # with raters, what each margin of persons or raters gathers

        def margin(kind: Margins, axis: Axis, title: str, total: Expr, plainly: Expr, about: str) -> None:
            side = design.sides[axis]
            if not side.member:
                kind[axis] = Table(title, total.unless_blank(self.taking_part[axis]), about, digits=0).told_as(plainly)
                return
            if PERSON in kind:  # the raters gather the same rows
                rows = self.row_totals[kind[PERSON]]
            else:
                rows = Table(title, total.unless_blank(lines[0]), about, digits=0).told_as(plainly)
            about = f"The sum over this {axis.name}'s rows."
            kind[axis] = Table(title, side.add(rows, title).unless_blank(self.taking_part[axis]), about, digits=0)
            self.row_totals[kind[axis]] = rows

        noun = "Points" if options.polytomous else "Score"
        for axis, side in design.sides.items():
            along = side.along
            kept = [self.taking_part[along] > 0]
            score, most = points.sum(along, where=kept), out_of(points, self.scale.highest, along, kept)
            if options.polytomous:
                fewest = out_of(points, self.scale.lowest, along, kept)
                plainly = self._total_if_each_were(self.scale.lowest, along)
                margin(self.fewest, axis, "At least", fewest, plainly, "With every mark in the lowest category in use.")
            owner = design.row if side.member else axis
            marks = f"this {owner.name}'s marks, leaving out blanks and any {along.name} set aside."
            margin(self.score, axis, f"{noun} {_AMONG[axis]}", score, self.observed.sum(along), f"The sum of {marks}")
            plainly = self._total_if_each_were(self.scale.highest, along)
            margin(self.possible, axis, "Out of", most, plainly, f"The most points possible on {marks}")

    def _total_if_each_were(self, points: Table | int, along: Axis) -> Expr:
        marks = self.observed.count(along)
        if isinstance(points, int):
            return marks
        return points.unless_blank(self.observed).sum(along) if along in points.axes else marks * points
