"""One page about one person. It names nobody else, so that it can be handed to them."""

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.diagnostics.pupil import Pupil
from moulton.rasch.diagnostics.sorting import CONCERN, foremost
from moulton.tables import Expr, Operand, Table, cases, choose, fixed, join, made_once, present, when
from moulton.words.reading import listed_by_severity

SUCCESS, FAILURE, NEXT = "surprising success", "surprising failure", "learn next"


class PupilWords:
    def __init__(self, analysis: Analysis) -> None:
        self.pupil = pupil = Pupil(analysis)
        labels, ratings = analysis.figures[ITEM].label, analysis.options.polytomous

        def named(size: Table, why: Operand, none: Operand) -> Expr:
            first = foremost(ITEM, size)
            return listed_by_severity(labels.at({ITEM: first}), size, why, none).unless_blank(pupil.measure)

        nearest = Table("Nearest", foremost(ITEM, pupil.open).at({CONCERN: 1}), digits=0)
        nothing_near = choose(
            present(nearest),
            join("Nothing here is within easy reach. The nearest is ", labels.at({ITEM: nearest}), "."),
            "Nothing new among the items answered. Try harder ones.",
        )
        gain = "a higher mark is" if ratings else "success is"
        unusual = "a special strength or view" if ratings else "a special strength, or a lucky guess"
        self.sentences = [
            Table("Measure", _measure(analysis, pupil)),
            Table("Surprising successes", named(pupil.success, f" Better than expected: {unusual}.", "None.")),
            Table("Surprising failures", named(pupil.failure, " Worse than expected: a slip, or a gap.", "None.")),
            Table("Learn next", named(pupil.next, f" Here {gain} within reach, the likeliest first.", nothing_near)),
        ]
        self.note = Table(
            "Note",
            cases(
                (present(pupil.success), SUCCESS),
                (present(pupil.failure), FAILURE),
                (present(pupil.next), NEXT),
                otherwise="",
            ),
        )
        lowest = analysis.entries.lowest_code
        mark, expected = pupil.mark, pupil.expected
        self.columns = {
            "difficulty": pupil.difficulty,
            "mark": mark.worked_as(mark + lowest) if ratings else mark,
            "expected": Table("Expected", expected + lowest, "The mean mark at this measure.") if ratings else expected,
            "z": Table("Surprise", pupil.z, pupil.z.about),
            "chance_of_more": pupil.chance,
            "note": self.note,
        }


def _measure(analysis: Analysis, pupil: Pupil) -> Expr:
    measure, se = pupil.measure, pupil.se
    scored = " has a total of " if analysis.options.polytomous else " got "
    out_of = " on " if analysis.options.polytomous else " right out of "
    kept = Table("Pupil kept", analysis.method.kept[PERSON].at({PERSON: pupil.pick.number}), digits=0)
    said = join(
        join(pupil.pick.label, scored, pupil.score, out_of, pupil.count, choose(pupil.count > 1, " items", " item")),
        join(". The measure is ", fixed(measure), " logits"),
        choose(
            kept > 0,
            join(", and probably between ", fixed(measure - 2 * se, 1), " and ", fixed(measure + 2 * se, 1), "."),
            ", which is only a convention: the score is extreme, so these items cannot show how far it goes.",
        ),
    )
    none = join("There is no measure", when(present(pupil.count), join(" for ", pupil.pick.label)), ". See Results.")
    return choose(present(measure), said, none)


pupil_words = made_once(PupilWords)
