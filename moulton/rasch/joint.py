"""JMLE from start to finish: the plain step of `jmle.py`, repeated, with whichever refinements the case needs."""

from collections.abc import Mapping
from functools import cached_property

from moulton.rasch.axes import CATEGORY, ITEM, ITERATION, MEASURE_OF, PAIR, PERSON, RATER
from moulton.rasch.design import RATED
from moulton.rasch.faults import Fault
from moulton.rasch.jmle import Margin, Update, residuals
from moulton.rasch.method import Measured, Method
from moulton.rasch.passes import Named, Pass
from moulton.rasch.refinements.alternating import SecondHalf
from moulton.rasch.refinements.anchors import AnchoredUpdate, BlockStep, Held
from moulton.rasch.refinements.categories import CategoryCharts, Ladder, Measures, charts_at
from moulton.rasch.refinements.raters import Gathering, RaterStep, RaterUpdate, Rows
from moulton.rasch.refinements.thresholds import Drift, ThresholdStart, ThresholdStep, ladder_of
from moulton.rasch.sample import Sample
from moulton.rasch.screening.scale import CategoryScale
from moulton.rasch.searches import Extremes, ScoreTable, Solution, Span, Yardstick
from moulton.rasch.start import Start
from moulton.rasch.sums import total_size
from moulton.tables import Axis, Expr, Table, choose, flag, greatest, least, present, sqrt, when

CLASSIC_ITERATIONS = 9


class Iteration(Pass):
    fewest = plain = 10
    update: Update

    def __init__(self, number: int, joint: "Joint", before: "Iteration | None") -> None:
        super().__init__(number, joint.solvable, before)
        sample, start, anchoring = joint.sample, joint.start, joint.sample.anchoring

        # Chart 1, and the measures that the last iteration ended with.
        carried, limits = self._latest(joint, before), sample.entries.limits
        lead = self.ability = self.carried("Ability", start.ability, carried.get(PERSON))
        self.difficulty = self.carried("Difficulty", start.difficulty, carried.get(ITEM))
        self.starts_from = {PERSON: self.ability, ITEM: self.difficulty}
        self.rows = None
        if sample.options.rated:
            self.starts_from[RATER] = self.carried("Severity", start.first[RATER], carried.get(RATER))
            self.rows = Rows(self.ability, self.starts_from[RATER])
            lead = self.rows.lead
        self.observed = sample.observed.worked_as(sample.points.unless_blank(lead, self.difficulty))
        self.ladder = None
        if joint.thresholds:
            threshold = self.carried("Threshold", joint.thresholds.first, carried.get(CATEGORY))
            self.ladder = ladder_of(threshold, joint.thresholds.scale)
        measures = Measures(lead, self.difficulty, self.ladder)

        # Charts 2, 3 and 4. Moulton's own sheet has an expected value and a variance for a missing mark too.
        self.model = charts_at(measures) if sample.options.classic else charts_at(measures, self.observed)
        self.residual = residuals(self.observed, self.model)

        # A step for each person, then for each item, then for each threshold.
        self.persons = self.row_sums = Margin(lead, self.model, self.residual, along=ITEM)
        self.raters = None
        if self.rows:
            anchors = sample.entries.rater_anchors
            self.persons = Gathering(RATED.sides[PERSON], self.ability, self.row_sums)
            self.raters = RaterStep(self.starts_from[RATER], self.row_sums, limits, anchors.typed if anchors else None)
        self.person_step = limits.step_taken(self.persons.step)
        alternates = sample.options.update == "alternating" and number <= self.plain
        self.second_half = SecondHalf(self.observed, measures, self._early_step()) if alternates else None
        latest = self.second_half or self
        self.items = Margin(self.difficulty, latest.model, latest.residual, along=sample.options.design.row)
        self.held = held = Held(anchoring.typed, self.difficulty) if anchoring else None
        self.block = BlockStep(held, self.items) if held else None
        self.item_step = limits.step_taken(self.block.step if self.block else self.items.step)
        self.thresholds = None
        if joint.thresholds and isinstance(latest.model, CategoryCharts):
            self.thresholds = ThresholdStep(sample, joint.thresholds, threshold, latest.model, self.needed)

        self._take_stock(sample, before)
        moves = self.ability, self.difficulty, self.stretched(self.person_step), self.stretched(self.item_step)
        self.update = AnchoredUpdate(*moves, held) if held else Update(*moves)
        self.rater_update = None
        if self.raters:
            step = self.stretched(self.raters.taken)
            self.rater_update = RaterUpdate(self.starts_from[RATER], step, self.raters.held)
            if shift := self.rater_update.shift:
                self.update.new_ability = self.update.new_ability.worked_as(self.update.new_ability.formula + shift)
        self.ends_with = {PERSON: self.update.new_ability, ITEM: self.update.new_difficulty}
        self.ends_with |= {RATER: self.rater_update.new_severity} if self.rater_update else {}
        self.new_thresholds: Table | None = None
        if joint.thresholds and self.thresholds:
            moved = threshold + self.stretched(self.thresholds.taken)
            self.new_thresholds = Table("New threshold", moved, "The threshold plus its step.")
            self.hopeless = Drift(self.new_thresholds, joint.thresholds).drifting
            self.ends_with[CATEGORY] = self.new_thresholds
        self.outcome = list(self.ends_with.values())
        self._name_tables(sample)

    def _latest(self, joint: "Joint", before: "Iteration | None") -> Mapping[Axis, Table]:
        """The measures and thresholds so far. Where there is none, the first guess stands."""
        return before.ends_with if before else {}

    def _early_step(self) -> Expr:
        return self.person_step

    def _take_stock(self, sample: Sample, before: "Iteration | None") -> None:
        persons, items = self.persons.residual_sum, self.items.residual_sum
        steps = [(self.person_step, persons), (self.item_step, items)]
        gap, squares = total_size(persons) + total_size(items), items**2
        if sample.anchoring and self.block:  # anchored items match their scores only as a block
            gap = total_size(persons) + total_size(items, [sample.anchoring.free > 0]) + abs(self.block.residual_sum)
            squares *= sample.anchoring.free
        if self.raters:
            steps.append((self.raters.taken, self.raters.residual_sum))
            gap += self.raters.gap
        if self.thresholds:
            steps.append((self.thresholds.taken, self.thresholds.residual_sum))
            gap += total_size(self.thresholds.residual_sum)
        self.take_stock(steps, gap, before, sample.entries.limits.cap.value)
        about = "Moulton's check: the persons' residual sums, squared and added. It falls toward 0."
        self.row_squares = Table("Squared row sums", (persons**2).sum().unless_blank(self.needed), about, digits=4)
        self.column_squares = Table("Squared column sums", squares.sum().unless_blank(self.needed), digits=4)

    def _name_tables(self, sample: Sample) -> None:
        model, update = self.model, self.update
        self.charts = {"observed": self.observed, "expected": model.expected, "variance": model.variance}
        self.charts["residuals"] = self.residual

        def margin(axis: Axis, sums: Margin, taken: Table) -> Named:
            named = {
                "score": sample.score[axis],
                "measure": self.starts_from[axis],
                "expected_score": sums.expected_score,
            }
            named |= {"variance_sum": sums.variance_sum, "residual_sum": sums.residual_sum}
            return named | {"step": sums.step, "step_taken": taken}

        self.margins = {
            PERSON: margin(PERSON, self.persons, self.person_step) | {"new_measure": update.new_ability},
            ITEM: margin(ITEM, self.items, self.item_step)
            | {"moved": update.moved, "new_measure": update.new_difficulty},
        }
        if self.raters and (raters := self.rater_update):
            sums = self.row_sums
            self.margins[PAIR] = {"expected_score": sums.expected_score, "variance_sum": sums.variance_sum}
            self.margins[PAIR]["residual_sum"] = sums.residual_sum
            self.margins[RATER] = margin(RATER, self.raters, self.raters.taken)
            self.margins[RATER] |= {"moved": raters.moved, "new_measure": raters.new_severity}
        if isinstance(model, CategoryCharts) and self.thresholds and self.new_thresholds:
            self.charts |= {"total_odds": model.total_odds, "probabilities": model.probability}
            self.margins[CATEGORY] = self.thresholds.columns | {"new_threshold": self.new_thresholds}
        self.figures = {"row_squares": self.row_squares, "column_squares": self.column_squares, "gap": self.gap}
        self.figures["largest_step"] = self.largest_step
        self.figures["stride"] = self.stride.length if self.stride else Table("Stride", self.needed, "1: none yet.")


class Joint(Method[Iteration]):
    name = "jmle"

    def __init__(self, sample: Sample) -> None:
        self.start, self.obstacles = Start(sample), sample.obstacles
        self.most = CLASSIC_ITERATIONS if sample.options.classic else 2000
        self.thresholds = ThresholdStart(sample, sample.scale) if isinstance(sample.scale, CategoryScale) else None
        super().__init__(sample, sample.solvable, lambda number, before: Iteration(number, self, before), ITERATION)
        self.measure_history = {axis: self._history_of(axis) for axis in sample.options.design.sides}
        self.difficulty_history = self.measure_history[ITEM]
        self.solution = self._solution()
        self._measure_everyone()

    def _history_of(self, axis: Axis) -> Table:
        return self.iterations.history(lambda step: step.ends_with[axis])

    def _measure_everyone(self) -> None:
        sample, solution = self.sample, self.solution
        yardstick, span = Yardstick(sample, solution), Span(solution)
        self.extremes, self.scores = (
            Extremes(sample, solution, yardstick, span),
            ScoreTable(sample, solution, yardstick, span),
        )
        self.yardstick, self.span = yardstick, span
        self.searches = [self.extremes.search, self.scores.search]
        self.shortfalls = [(search.unfinished, Fault.SEARCH_UNFINISHED) for search in self.searches]
        self.by_score = {"score": self.scores.score, "measure": self.scores.measure, "se": self.scores.se}
        self.measured = {axis: self._measured(axis) for axis in self.measure_history}
        self.own_columns = {axis: {"bias_corrected": self._corrected(axis)} for axis in self.measured}

    @cached_property
    def classic_shortfall(self) -> Table:
        """How far Moulton's last iteration is from the solution, judged by how slowly his steps shrink."""
        last, earlier = (self.iterations[CLASSIC_ITERATIONS - back].largest_step for back in (0, 2))
        ratio = Table("Step ratio", least(sqrt(last / greatest(earlier, 1e-12)), 0.999), "Each step over the last.")
        return Table("Distance left", last * ratio / (1 - ratio), "The sum of all the steps still to come.")

    def _solution(self) -> Solution:
        anchoring = self.sample.anchoring
        found: Expr = present(self.solvable)
        thresholds = ladder = width = None
        if self.thresholds:
            self.threshold_history = self._history_of(CATEGORY)
            thresholds = self.last(self.threshold_history, "Threshold")
            drift = Drift(thresholds, self.thresholds)
            self.failures, width = [(drift.drifting > 0, Fault.DRIFTING)], drift.width
            found &= drift.drifting.equals(0)
            if anchoring:
                thresholds = Table("Threshold", choose(anchoring.alone > 0, anchoring.thresholds, thresholds))
            ladder = ladder_of(thresholds, self.thresholds.scale)
        if anchoring:
            found |= anchoring.alone > 0
            self.finished = self.finished.worked_as(choose(anchoring.alone > 0, 1, self.finished))
        found = Table("Solution found", when(self._and_tied(found, ladder), 1), digits=0)
        self.last_used = Table("Last iteration used", self.used.unless_blank(found), digits=0)

        estimates = self._after(self.last_used)
        ability, difficulty = estimates[PERSON], estimates[ITEM]
        known = difficulty
        if anchoring:
            difficulty = difficulty.worked_as(anchoring.or_else(difficulty).unless_blank(difficulty))
            known = Table(
                "Difficulty if known",
                choose(anchoring.calibrated > 0, anchoring.difficulty, difficulty).unless_blank(found),
            ).told_as(Table("Difficulty", anchoring.or_else(difficulty)))
            known.nameless = True
        lead = Rows(ability, estimates[RATER]).lead if RATER in estimates else ability
        measures = Measures(lead, difficulty, ladder)
        return Solution(found, measures, known, thresholds, width, estimates | {ITEM: difficulty})

    def _after(self, iteration: Table) -> dict[Axis, Table]:
        return {
            axis: Table(
                MEASURE_OF[axis],
                history.at({ITERATION: iteration}),
                "From the last iteration used.",
                blank_because=f"this {axis.name} was set aside",
            )
            for axis, history in self.measure_history.items()
        }

    def _and_tied(self, found: Expr, ladder: Ladder | None) -> Expr:
        """Without raters, screening has shown beforehand that the marks tie all the measures together."""
        return found

    def _measured(self, axis: Axis) -> Measured:
        search, anchors, history = (
            self.extremes.search,
            self.sample.entries.anchors_of(axis),
            self.measure_history[axis],
        )

        def measure(row: Table | None = None) -> Expr:
            def own(table: Table) -> Expr:
                return table.at({axis: row}) if row else table

            estimate = history.at({ITERATION: self.last_used} | ({axis: row} if row else {}))
            found = choose(own(self.kept[axis]) > 0, estimate, own(search.measure[axis]))
            if anchors:
                held = Table("Anchored", flag(present(anchors)), digits=0)
                return choose(own(held) > 0, own(anchors), found).unless_blank(self.solution.found)
            return found

        variance_sum = self.final.variance_sum[axis]
        if_extreme = Table("SE of an extreme score", 1 / sqrt(search.variance[axis]), nameless=True)
        se = choose(present(variance_sum), 1 / sqrt(variance_sum), if_extreme)
        return Measured(
            Table("Measure", measure(), "In logits. For an extreme score it is a convention, not an estimate."),
            Table("SE", se, "The standard error of the measure: 1 over the square root of the variance sum."),
            measure,
        )

    def _corrected(self, axis: Axis) -> Table:
        """JMLE spreads the measures a little too far. Shrink them toward the mean item, which is usually 0."""
        number, measure = self.sample.screening.verdict[axis].number_kept, self.measured[axis].measure
        shrunk = measure * (number - 1) / number
        if anchoring := self.sample.anchoring:
            origin = Table("Mean difficulty", self.solution.measures.difficulty.mean().unless_blank(self.solvable))
            held = present(anchoring.difficulty) if axis is ITEM else anchoring.free.sum().equals(0)
            shrunk = choose(held, measure, origin + (measure - origin) * (number - 1) / number).unless_blank(measure)
        return Table("Bias-corrected", shrunk, "The measure times (n − 1)/n, where n counts those kept.")
