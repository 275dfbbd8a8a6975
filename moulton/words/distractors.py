"""What the answers chosen say about the key."""

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import ITEM, OPTION
from moulton.rasch.diagnostics.distractors import LISTED, ROW, Suspects, distractors_for
from moulton.rasch.diagnostics.sorting import foremost
from moulton.tables import Table, choose, flag, join, made_once, when
from moulton.words.reading import listed_by_severity

DISTRACTORS = "distractors"  # the topic
_WHY = " Those who gave such an answer are about as able as those marked right, or abler. Read the question again."
_NONE = "No wrong answer drew abler persons than chance explains. A small class can hide a wrong key from this check."


class KeyWords:
    def __init__(self, analysis: Analysis) -> None:
        self.table = distractors_for(analysis, True)
        self.suspects = suspects = Suspects(analysis, self.table)
        self.note = Table("Note", choose(suspects.miskey > 0, "may be the real key", "may be right too"))

        strongest = suspects.suspicion.max(OPTION)
        self.severity = Table("Suspicion", when(strongest > 0, strongest))
        row = Table("Row if most suspect", flag(suspects.suspicion.equals(self.severity)) * ROW, digits=0)
        answer = {OPTION: Table("Most suspect row", row.max(OPTION).unless_blank(self.severity), digits=0)}
        said = join(analysis.figures[ITEM].label, " (", LISTED.at(answer), " ", self.note.at(answer), ")")
        mention = Table("Mention", said.unless_blank(self.severity))
        self.worst = foremost(ITEM, self.severity)
        sentence = listed_by_severity(mention.at({ITEM: self.worst}), self.severity, _WHY, _NONE)
        self.sentence = Table("Distractors", sentence.unless_blank(analysis.method.solution.found))


key_words = made_once(KeyWords)
