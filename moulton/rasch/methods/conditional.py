"""Conditional maximum likelihood.

The raw score holds all that the marks say about a person. Given the scores, what is left depends on the
items alone, so they are estimated with no abilities at all. The persons are measured afterwards.
"""

from moulton.rasch.axes import ITEM, OTHER, PERSON
from moulton.rasch.charts import Measures
from moulton.rasch.faults import screening_faults
from moulton.rasch.methods.axes import BOOKLET, RAW_SCORE, SCORE
from moulton.rasch.methods.covariance import Covariance
from moulton.rasch.methods.method import REBUILD, STEP_CAP, Method, Pass
from moulton.rasch.methods.symmetric import GivenScore
from moulton.rasch.sample import Sample
from moulton.rasch.searches import Goal, Search, inside_limits
from moulton.rasch.start import Start
from moulton.rasch.sums import out_of
from moulton.tables import Axis, Input, Table, clamp, count, ln, sqrt, when

NO_EXTREME_ITEMS = "In logits. An item with a zero or perfect score has none."
INCOMPLETE = (
    "Check Observed: a mark is missing, and this workbook groups persons by score, which needs complete data. "
    "Fill it in, or clear that whole row. “moulton fit” takes missing marks."
)


class ConditionalPass(Pass):
    def __init__(self, number: int, cmle: "Conditional", before: "ConditionalPass | None") -> None:
        super().__init__(number, cmle.solvable, before)
        persons, score = cmle.persons_at, cmle.sample.score[ITEM]
        difficulty = self.carried("Difficulty", cmle.start.difficulty, before.new_difficulty if before else None)
        self.given = given = GivenScore(difficulty, self.live, cmle.asked)

        expected = Table(
            "Expected score",
            (persons * given.probability).sum(*persons.axes).given(difficulty),
            "The persons at each score times their chance of a right answer, added up.",
        )
        residual = Table(
            "Residual sum", score - expected, "Observed minus expected. At the solution it is 0.", digits=3
        )
        variance = Table(
            "Variance sum",
            (persons * given.variance).sum(*persons.axes).given(difficulty),
            "How many points the expected score changes for one logit.",
        )
        share = Table(
            "Share of the step",
            1 - variance / variance.sum(),
            "1 less this item's part of all the variance. The other items move too, and go the rest of the way.",
        )
        step = Table(
            "Step",
            clamp(share * residual / variance, STEP_CAP),
            "Newton's step, shortened because the other items move to meet this one.",
            digits=3,
        )
        self.take_stock([(step, residual)], before)
        self.move_items(difficulty, step)
        log_likelihood = Table(
            "Log-likelihood",
            (-(score * difficulty).sum() - (persons * given.log_gamma).sum()).given(self.live),
            "Of the marks, given every person's score.",
            digits=4,
        )

        self.outcome = [self.new_difficulty]
        self.charts = {
            "symmetric_functions": given.sums.table,
            "probabilities": given.probability,
            "variance": given.variance,
        }
        self.margins = {
            ITEM: {"measure": difficulty, "score": score, "expected_score": expected, "residual_sum": residual}
            | {"variance_sum": variance, "share": share, "step": step}
            | {"moved": self.moved, "new_measure": self.new_difficulty},
            SCORE: {"persons": persons, "gamma": given.gamma},
        }
        self.figures = {"log_likelihood": log_likelihood, "gap": self.gap, "largest_step": self.largest_step}


class Conditional(Method[ConditionalPass]):
    """With missing marks, persons are grouped by booklet as well as by score, and those groups are supplied."""

    name = "cmle"

    def __init__(self, sample: Sample, start: Start, complete: bool) -> None:
        self.start, self.complete = start, complete
        self.obstacles = screening_faults(sample, REBUILD.format(self.name))
        solvable, tallies = sample.solvable, sample.tallies
        self.asked: Table | None = None
        if complete:
            self.obstacles.insert(0, (tallies.missing > 0, INCOMPLETE))
            solvable = Table("Complete and solvable", when(tallies.missing.equals(0), solvable), digits=0)
            with_score = count(PERSON, where=[sample.score[PERSON].equals(RAW_SCORE)])
            self.persons_at = Table("Persons kept", with_score, "How many of those kept have this score.", digits=0)
        else:
            self.asked = Input("Asked", ITEM, BOOKLET, blanks=False)
            self.persons_at = Input("Persons kept", SCORE, BOOKLET, blanks=False)
        super().__init__(sample, solvable, lambda number, before: ConditionalPass(number, self, before))

        difficulty = Table("Measure", self.difficulty_history.at({self.axis: self.used}), NO_EXTREME_ITEMS)
        last_charted = self.last(self.iterations.history(lambda step: step.margins[ITEM]["measure"]))
        self.covariance = Covariance(last_charted, self.persons_at, self.asked, solvable)
        self.figures = {"log_likelihood": self.last(self.history["log_likelihood"])}
        self.report(
            {ITEM: (difficulty, self.covariance.se), PERSON: self._persons(difficulty)},
            {axis: sample.screening.verdict[axis].reason for axis in OTHER},
        )
        unfinished = "Not finished: measuring the persons needs more rounds than this file holds. "
        self.shortfalls = [(self.search.largest_step > 0.001, unfinished + REBUILD.format(self.name))]

    def _persons(self, difficulty: Table) -> tuple[Table, Table]:
        """The ability at which each score is expected, with the items held still."""
        marks, kept = self.sample.entries.marks, self.sample.screening.kept[ITEM]
        self.person_score = Table(
            "Score on items kept", marks.sum(ITEM, where=[kept > 0]).given(self.tallies.count[PERSON]), digits=0
        )
        score = RAW_SCORE if self.complete else self.person_score
        met = difficulty.count() if self.complete else out_of(marks, 1, ITEM, [kept > 0])
        possible = Table("Out of", when(met > 0, met), digits=0)
        target = Table("Target score", when(score <= possible, inside_limits(score, possible)))
        first = Table("First trial", ln(target / (possible - target)))
        reach = Table("Search range", 4 + difficulty.max() - difficulty.min())
        goal, asked = Goal(ITEM, target, possible, first), [] if self.complete else [marks]
        self.search = Search(Axis("round"), [goal], Measures(first, difficulty), reach, *asked)

        about = "The ability at which this score is expected. For an extreme score it is a convention."
        measure = Table("Measure", self.search.measure[ITEM], about)
        se = Table("SE", 1 / sqrt(self.search.variance[ITEM]), "It takes the items as known.")
        everybody = Table("Persons", count(PERSON, where=[self.person_score.equals(RAW_SCORE)]), digits=0)
        self.by_score = {"persons": everybody, "measure": measure, "se": se} if self.complete else {}
        if not self.complete:
            return measure, se
        return for_each_person(measure, self.person_score), for_each_person(se, self.person_score)


def for_each_person(by_score: Table, score: Table) -> Table:
    return Table(by_score.title, by_score.at({SCORE: score + 1}), by_score.about)
