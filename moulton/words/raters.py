"""What the reading says of raters, and of the ranks that their severity changes."""

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import PERSON, RATER
from moulton.rasch.diagnostics.sorting import foremost
from moulton.tables import Expr, Table, choose, fixed, join, made_once, present, same_text, when
from moulton.words.reading import listed_by_severity


@made_once
def note(analysis: Analysis) -> Table:
    habits, noise = analysis.habits, analysis.concerns.noise[RATER]
    assert habits
    said: Expr = join(when(habits.severe > 0, "severe"), when(habits.lenient > 0, "lenient"))
    for size, word in ((noise, "erratic"), (habits.middling, "keeps to the middle")):
        if size:
            so_far = Table("Note so far", said)
            said = join(so_far, when(size > 0, join(choose(same_text(so_far, ""), "", ", "), word)))
    return Table("Note", said)


def raters_sentence(analysis: Analysis) -> Table:
    habits, raters = analysis.habits, analysis.figures[RATER]
    assert habits
    size = habits.severe + habits.lenient + analysis.concerns.noise[RATER] + (habits.middling or 0)
    concern = Table("Concern", when(size > 0, size))
    worst = {RATER: foremost(RATER, concern)}
    mention = join(raters.label.at(worst), " (", note(analysis).at(worst), ")").unless_blank(worst[RATER])
    fair = analysis.method.own_columns[RATER]["fair_average"]
    spread = join(" The average person would average ", fixed(fair.min(), 1), " from the most severe, and ")
    spread = join(spread, fixed(fair.max(), 1), " from the most lenient.")
    why = " The measures allow for severity, but for no other habit."
    none = "None stands out: no rater is clearly severe, lenient or erratic."
    said = join(listed_by_severity(mention, concern, why, none), when(fair.count() > 1, spread))
    return Table("Raters", said.unless_blank(analysis.method.solution.found))


def ranks_sentence(analysis: Analysis) -> Table:
    ranks, labels = analysis.ranks, analysis.figures[PERSON].label
    assert ranks
    moved = Table("Places moved", when(present(ranks.rise), when(abs(ranks.rise) > 0, abs(ranks.rise))), digits=0)
    most = {PERSON: foremost(PERSON, moved)}
    raw, fair = (rank.worked_as(rank.at(most)) for rank in (ranks.raw, ranks.fair))
    mention = join(labels.at(most), " (", raw, " to ", fair, ")").unless_blank(most[PERSON])
    why = " The first place is by raw average, and the second once severity is allowed for."
    said = listed_by_severity(mention, moved, why, "Nobody changes place once severity is allowed for.")
    return Table("Ranks that change", said.unless_blank(analysis.method.solution.found))


TOPICS = {"raters": raters_sentence, "ranks": ranks_sentence}
