"""The scenes with raters: the same charts with a row for each person and rater, and a view for each one's step."""

from collections.abc import Sequence
from dataclasses import replace

from moulton.page import scenes
from moulton.page.scenes import ALL_FOUR, Edge, Panel, Reveal, Scene
from moulton.rasch.axes import PAIR, PERSON, RATER
from moulton.rasch.joint import Iteration, Joint
from moulton.tables import Axis, Table


def _listing(axis: Axis, about: str, edges: Sequence[Edge], *figures: Table) -> dict[str, Sequence[Panel]]:
    name = f"{axis.name.capitalize()}s"
    return {name: [Panel(f"{name}: {about}", None, right=edges, figures=figures, down=axis, across=None)]}


def _row_score(joint: Joint) -> Edge:
    return Edge(joint.sample.row_totals[joint.sample.score[PERSON]], title="Row total")


def start_scene(joint: Joint, top: int) -> Scene:
    scene, start = scenes.start_scene(joint, top), joint.start
    right = [_row_score(joint), *(Edge(start.first[axis], result=True) for axis in (PERSON, RATER))]
    views: dict[str, Sequence[Panel]] = {"Observed": [replace(scene.views["Observed"][0], down=PAIR, right=right)]}
    for axis in (PERSON, RATER):
        views |= _listing(axis, "first guesses", scenes.first_guess(joint, axis))
    return replace(scene, views=views, steps=[replace(step, rater=start.first[RATER]) for step in scene.steps])


def iteration_scenes(joint: Joint, step: Iteration, top: int) -> list[Scene]:
    plain = scenes.IterationScene(joint, step, top)
    scene = plain.together()
    caption = "Whoever scored more than expected moves up. A rater who gave more than expected moves down."
    return [
        replace(
            scene,
            caption=scene.caption if step.stride else caption,
            views=_views(scene, joint, step),
            steps=_steps(plain),
            starts_from=scene.starts_from | {RATER.name: step.starts_from[RATER]},
        )
    ]


def _views(scene: Scene, joint: Joint, step: Iteration) -> dict[str, Sequence[Panel]]:
    """A table of persons or raters that stands beside a chart gives each row its owner's figure."""
    assert step.rows and step.raters and step.rater_update
    sums, lead = step.row_sums, Edge(step.rows.lead, title="Ability − severity")
    steps = Edge(step.persons.step, title="Person’s step"), Edge(step.raters.step, title="Rater’s step")
    right = {
        "Observed": [Edge(step.ability), Edge(step.starts_from[RATER]), lead],
        "Expected": [_row_score(joint), Edge(sums.expected_score)],
        "Variance": [Edge(sums.variance_sum)],
        "Residuals": [Edge(sums.residual_sum), *steps],
    }
    four = [
        replace(chart, down=PAIR, right=edges, numbered=place > 1)
        for place, (chart, edges) in enumerate(zip(scene.views[ALL_FOUR], right.values(), strict=True))
    ]
    views: dict[str, Sequence[Panel]] = {ALL_FOUR: four}
    views |= {name: [replace(scene.views[name][0], down=PAIR, right=edges)] for name, edges in right.items()}
    for axis, figures in ((PERSON, []), (RATER, [step.rater_update.centre])):
        named = step.margins[axis]
        repeats, titles = {named["step_taken"]: named["step"]}, {named["score"]: "Observed score"}
        order = "measure", "score", "expected_score", "residual_sum", "variance_sum", "step", "step_taken", "moved"
        tables = dict.fromkeys(named[name] for name in order if name in named)
        edges = [Edge(table, unless_same_as=repeats.get(table), title=titles.get(table)) for table in tables]
        views |= _listing(axis, "each one’s rows, added", [*edges, Edge(named["new_measure"], result=True)], *figures)
    return views | {name: charts for name, charts in scene.views.items() if name not in views}


def _steps(plain: scenes.IterationScene) -> list[Reveal]:
    """In place of the plain Sums and Update: the rows and columns, and then each side in turn."""
    step, rule = plain.step, plain.step_words
    assert step.raters and step.rater_update
    rows, items, update, raters = step.row_sums, step.items, step.update, step.rater_update
    severity = step.starts_from[RATER]

    def gathered(axis: Axis) -> list[Table]:
        shown = "residual_sum", "variance_sum", "expected_score", "step", "step_taken", "moved", "new_measure"
        return [step.margins[axis][name] for name in shown if name in step.margins[axis]]

    centring = "put the anchors back in place" if step.raters.held else "put the average rater at 0"
    before = [
        *plain.opening_steps(),
        Reveal(
            "Sums",
            "Add along each row and down each column. A row is one person, as marked by one rater.",
            [table for one in (rows, items) for table in (one.residual_sum, one.variance_sum, one.expected_score)],
            step.ability,
            step.difficulty,
        ),
        Reveal(
            "Persons",
            f"Add up each person’s rows. The ability gains the step, {rule}.",
            [*gathered(PERSON), step.row_squares, *([step.stride.length] if step.stride else [])],
            update.new_ability,
            step.difficulty,
        ),
    ]
    after = [
        Reveal(
            "Raters",
            f"Add up each rater’s rows. More points than expected mean less severe: subtract the step, and {centring}.",
            [*gathered(RATER), raters.centre],
            update.new_ability,
            step.difficulty,
        ),
        Reveal(
            "Items",
            f"Subtract from each difficulty its step, {rule}.",
            [items.step, step.item_step, update.moved],
            update.new_ability,
            update.moved,
        ),
        *plain.closing_steps(),
    ]
    return [replace(one, rater=severity) for one in before] + [replace(one, rater=raters.new_severity) for one in after]
