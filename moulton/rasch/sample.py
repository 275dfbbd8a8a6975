"""What the iterations work on: the marks that are left after screening, if they have a solution."""

from moulton.rasch.axes import CODE, ITEM, OTHER, PERSON
from moulton.rasch.entries import Entries
from moulton.rasch.links import Links
from moulton.rasch.options import Options
from moulton.rasch.scale import CategoryScale, RightWrongScale, Scale
from moulton.rasch.screening import Screening
from moulton.rasch.sums import out_of
from moulton.rasch.tallies import Tallies
from moulton.tables import Axis, Expr, Table, flag, when


class Sample:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.entries = entries = Entries(options)
        self.tallies = Tallies(entries)
        self.screening = screening = Screening(entries, options)
        self.scale: Scale = CategoryScale(entries, screening) if options.polytomous else RightWrongScale(entries)
        self.links = links = Links(screening, self.scale)

        self.anchors_idle = Table(
            "Anchors without marks",
            flag((entries.anchors.count() > 0) & screening.anchors_used.equals(0)),
            "1 if there are anchors, but nobody who is kept answered any of those items.",
            digits=0,
        )
        faults = links.broken + self.anchors_idle
        self.thresholds_half_anchored = None
        if options.polytomous:
            anchored = entries.threshold_anchors.count(CODE)
            self.thresholds_half_anchored = Table(
                "Thresholds partly anchored", flag((anchored > 0) & (anchored < self.scale.top)), digits=0
            )
            faults += self.thresholds_half_anchored.sum() if options.scale_axes else self.thresholds_half_anchored

        anyone_left = screening.verdict[PERSON].number_kept > 0
        self.solvable = Table(
            "Solvable",
            when((screening.done * links.done > 0) & anyone_left & faults.equals(0), 1),
            "1 if a finite solution exists. If this is blank, so is every iteration.",
            digits=0,
        )
        self.taking_part = {
            axis: Table("Takes part", when(screening.kept[axis] > 0, 1).given(self.solvable), digits=0)
            for axis in OTHER
        }
        self.observed = Table(
            "Observed",
            self.scale.points.given(*self.taking_part.values()),
            "The points scored, counted from 0." if options.polytomous else "1 is right, 0 is wrong, blank is missing.",
            digits=0,
        )

        def margin(title: str, axis: Axis, total: Expr, screened: Table) -> Table:
            # With marks of 0 and 1, the last round of screening has found the same total.
            same_as = None if options.polytomous else screened.given(self.taking_part[axis])
            return Table(title, total.given(self.taking_part[axis]), digits=0, same_as=same_as)

        title, verdict = "Points from 0" if options.polytomous else "Score", screening.verdict
        self.score = {
            axis: margin(title, axis, self.observed.sum(along), verdict[axis].score) for axis, along in OTHER.items()
        }
        self.possible = {
            axis: margin("Out of", axis, out_of(self.observed, self.scale.top, along), verdict[axis].most)
            for axis, along in OTHER.items()
        }
        self.free = Table("Free", self.taking_part[ITEM] - screening.anchored, "1 unless anchored.", digits=0)
