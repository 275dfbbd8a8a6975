"""What the page shows at each stop of its slider: the charts, their margins, and the steps that reveal them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from moulton.palette import ColourScale, score_scale, signed_scale, variance_scale
from moulton.rasch.axes import CATEGORY, ITEM, PERSON
from moulton.rasch.jmle import Charts
from moulton.rasch.joint import Iteration, Joint
from moulton.rasch.refinements.alternating import SecondHalf
from moulton.tables import Axis, Table
from moulton.tables.explanations import words
from moulton.words.captions import chart_captions

ALL_FOUR = "All four"


@dataclass(frozen=True)
class Edge:
    table: Table
    result: bool = False  # tinted, as in the workbook
    unless_same_as: Table | None = None  # left out while it would only repeat that table
    withheld: bool = False  # its place is kept, but it belongs to the other half of the iteration
    title: str | None = None  # unless it is the table's


@dataclass(frozen=True)
class Panel:
    title: str
    body: Table | None
    colours: ColourScale | None = None
    right: Sequence[Edge] = ()
    below: Sequence[Edge] = ()
    figures: Sequence[Table] = ()
    down: Axis = PERSON
    across: Axis | None = ITEM
    editable: bool = False
    numbered: bool = False  # its items go by their numbers, since the chart above has their names


@dataclass(frozen=True)
class Reveal:
    name: str
    caption: str
    shows: Sequence[Table]  # the first says which chart to look at
    person: Table  # where the ruler stands once the step is taken
    item: Table
    thresholds: Table | None = None  # unless they are still those that the scene starts from
    rater: Table | None = None


@dataclass(frozen=True)
class Scene:
    caption: str
    views: dict[str, Sequence[Panel]]
    steps: Sequence[Reveal] = ()
    half: str = ""
    starts_from: dict[str, Table] = field(default_factory=dict)
    stride: Table | None = None
    thresholds: Table | None = None  # the new ones


def _margins(*tables: Table) -> list[Edge]:
    return [Edge(table) for table in tables]


def _observed(joint: Joint, body: Table, top: int, right: list[Edge], below: list[Edge]) -> Panel:
    title = "Chart 1  Observed" + (", in points from 0" if joint.sample.options.polytomous else "")
    return Panel(title, body, score_scale(top), right, below, editable=True)


def first_guess(joint: Joint, axis: Axis) -> list[Edge]:
    start, logit = joint.start, joint.start.logit[axis]
    working = dict.fromkeys([joint.sample.score[axis], start.proportion[axis], logit, start.guess.get(axis, logit)])
    return [*_margins(*working), Edge(start.first[axis], result=True)]


def start_scene(joint: Joint, top: int) -> Scene:
    sample, start = joint.sample, joint.start
    right, below = first_guess(joint, PERSON), first_guess(joint, ITEM)
    caption = "First guesses: each score as a proportion, and each proportion as a logit."
    thresholds = joint.thresholds.first if joint.thresholds else None
    return Scene(
        caption,
        {"Observed": [_observed(joint, sample.observed, top, right, below)]},
        [Reveal("First guesses", caption, [sample.observed], start.ability, start.difficulty, thresholds)],
    )


def unsolved_scene(joint: Joint, top: int) -> Scene:
    sample, links = joint.sample, joint.sample.links
    right, below = (
        _margins(sample.tallies.score[axis], *([links.group[axis]] if links else [])) for axis in (PERSON, ITEM)
    )
    chart = _observed(joint, sample.observed, top, right, below)
    return Scene("", {"Observed": [replace(chart, down=sample.options.design.row)]})


def iteration_scenes(joint: Joint, step: Iteration, top: int) -> list[Scene]:
    """One scene, or two where the charts are rebuilt between the persons' update and the items'."""
    whole = IterationScene(joint, step, top)
    return [whole.persons_half(), whole.items_half(step.second_half)] if step.second_half else [whole.together()]


@dataclass
class IterationScene:
    joint: Joint
    step: Iteration
    top: int

    def together(self) -> Scene:
        step = self.step
        sums = "Add along each row and down each column. At the solution, every residual sum is 0."
        update = f"Each step is {self.step_words}: added for a person, subtracted for an item."
        steps = [
            *self.opening_steps(),
            Reveal("Sums", sums, [*self._sums(PERSON), *self._sums(ITEM)], step.ability, step.difficulty),
            Reveal(
                "Update",
                update,
                [*self._update(PERSON), *self._update(ITEM)],
                step.update.new_ability,
                step.update.moved,
            ),
            *self.closing_steps(),
        ]
        caption = "Whoever scored more than expected moves up. An item answered better than expected moves down."
        if step.stride:
            caption = "Each step is now multiplied by a stride, to reach the same solution sooner."
        return self._scene(caption, steps, step.model, step.residual, step.ability, [])

    def persons_half(self) -> Scene:
        step = self.step
        sums = "Add along each row. At the solution, every residual sum is 0."
        update = f"Add to each ability its step, {self.step_words}. The items wait."
        steps = [
            *self.opening_steps(),
            Reveal("Sums", sums, self._sums(PERSON), step.ability, step.difficulty),
            Reveal("Update", update, self._update(PERSON), step.update.new_ability, step.difficulty),
        ]
        withheld = [*self._sums(ITEM), *self._update(ITEM), step.update.new_difficulty, step.update.centre]
        caption = "The persons move first, while the items stand still."
        return replace(self._scene(caption, steps, step.model, step.residual, step.ability, withheld), half="persons")

    def items_half(self, half: SecondHalf) -> Scene:
        step, charts, ability = self.step, half.model, self.step.update.new_ability
        sums = "Add down each column. At the solution, every residual sum is 0."
        update = f"Subtract from each difficulty its step, {self.step_words}."
        steps = [
            *self._charts_steps(charts, half.residual, ability, "Start again, from the new abilities."),
            Reveal("Sums", sums, self._sums(ITEM), ability, step.difficulty),
            Reveal("Update", update, self._update(ITEM), ability, step.update.moved),
            *self.closing_steps(),
        ]
        withheld = [*self._sums(PERSON), *self._update(PERSON)]
        caption = "The charts are rebuilt from the new abilities, and then the items move."
        return replace(self._scene(caption, steps, charts, half.residual, ability, withheld), half="items")

    def opening_steps(self) -> list[Reveal]:
        step = self.step
        source = "the first guesses" if step.number == 1 else "the measures that the last iteration ended with"
        return self._charts_steps(step.model, step.residual, step.ability, f"Start from the marks and from {source}.")

    @property
    def step_words(self) -> str:
        return words(self.step.persons.step) + (", times the stride" if self.step.stride else "")

    def _sums(self, axis: Axis) -> list[Table]:
        margin = self.step.persons if axis is PERSON else self.step.items
        check = [self.step.row_squares] if axis is PERSON else []
        return [margin.residual_sum, margin.variance_sum, margin.expected_score, *check]

    def _update(self, axis: Axis) -> list[Table]:
        step = self.step
        if axis is ITEM:
            return [step.items.step, step.item_step, step.update.moved]
        return [
            step.persons.step,
            step.person_step,
            step.update.new_ability,
            *([step.stride.length] if step.stride else []),
        ]

    def _charts_steps(self, charts: Charts, residual: Table, ability: Table, opening: str) -> list[Reveal]:
        expected, variance, missed = chart_captions(charts, residual)
        said = {
            "Observed": (opening, self.step.observed),
            "Expected": (expected, charts.expected),
            "Variance": (variance, charts.variance),
            "Residuals": (missed, residual),
        }
        return [
            Reveal(name, caption, [table], ability, self.step.difficulty) for name, (caption, table) in said.items()
        ]

    def closing_steps(self) -> list[Reveal]:
        step = self.step
        ends = step.update.new_ability, step.update.new_difficulty
        centre = "Shift all the items alike, so that " + (
            "the anchors are back in place." if step.block else "their average is 0 again."
        )
        steps = [Reveal("Centre", centre, [step.update.new_difficulty, step.update.centre], *ends)]
        if step.thresholds and step.new_thresholds:
            caption = "Where a category is expected too often, next to the one below, its threshold rises."
            shows = [step.new_thresholds, step.thresholds.taken]
            steps.append(Reveal("Thresholds", caption, shows, *ends, step.new_thresholds))
        return steps

    def _scene(
        self, caption: str, steps: list[Reveal], charts: Charts, residual: Table, ability: Table, withheld: list[Table]
    ) -> Scene:
        step, top, score = self.step, self.top, self.joint.sample.score
        persons, items = step.persons, step.items
        repeats = {step.person_step: persons.step, step.item_step: items.step}

        def margins(*tables: Table) -> list[Edge]:
            ends = (step.update.new_ability, step.update.new_difficulty)
            return [Edge(table, table in ends, repeats.get(table), table in withheld) for table in tables]

        figures = [step.row_squares, step.update.centre, *([step.stride.length] if step.stride else [])]
        four = {
            "Observed": _observed(
                self.joint, step.observed, top,
                _margins(score[PERSON], ability), _margins(score[ITEM], step.difficulty),
            ),
            "Expected": Panel(
                "Chart 2  Expected", charts.expected, score_scale(top),
                margins(persons.expected_score), margins(items.expected_score),
            ),
            "Variance": Panel(
                "Chart 3  Variance", charts.variance, variance_scale(top),
                margins(persons.variance_sum), margins(items.variance_sum),
                [table for table in figures if table not in withheld],
            ),
            "Residuals": Panel(
                "Chart 4  Residuals", residual, signed_scale(top**0.5),
                margins(persons.residual_sum, persons.step, step.person_step, step.update.new_ability),
                margins(items.residual_sum, items.step, step.item_step, step.update.moved, step.update.new_difficulty),
            ),
        }  # fmt: skip
        views: dict[str, Sequence[Panel]] = {ALL_FOUR: list(four.values())}
        views |= {name: [chart] for name, chart in four.items()}
        # Alone, Chart 4 needs the sums that its steps are divided by.
        chart = four["Residuals"]
        right, below = (
            [edges[0], *margins(side.variance_sum), *edges[1:]]
            for edges, side in ((chart.right, persons), (chart.below, items))
        )
        views["Residuals"] = [replace(chart, right=right, below=below)]
        if thresholds := self._threshold_charts():
            views["Thresholds"] = thresholds
        starts_from = {PERSON.name: ability, ITEM.name: step.difficulty}
        if step.thresholds:
            starts_from[CATEGORY.name] = step.thresholds.threshold
        stride = step.stride.length if step.stride else None
        return Scene(caption, views, steps, starts_from=starts_from, stride=stride, thresholds=step.new_thresholds)

    def _threshold_charts(self) -> list[Panel]:
        update, start, new = self.step.thresholds, self.joint.thresholds, self.step.new_thresholds
        if not (update and start and new):
            return []
        if ITEM in new.axes:
            tables = [start.count, update.count, update.threshold, new]
            return [Panel(f"{table.title}, by points", table, down=CATEGORY) for table in tables]
        right = [*_margins(update.threshold, start.count, update.count, update.taken), Edge(new, result=True)]
        return [Panel("Thresholds, by points", None, right=right, down=CATEGORY, across=None)]
