"""JMLE with raters: the same sheets, with a row for each person and rater."""

from dataclasses import replace

from moulton.excel.layout import Book
from moulton.excel.methods.joint import JointSheets
from moulton.excel.sheets.observed import Margins
from moulton.excel.shell import Shell, Workings
from moulton.rasch.axes import NUMBER, PAIR, PERSON
from moulton.rasch.design import MEMBER
from moulton.rasch.rated import Rated
from moulton.rasch.screening.ties import ELIMINATION


class RatedSheets(JointSheets):
    method: Rated
    title = "Rasch estimation with raters, one cell at a time"
    purpose = (
        "This workbook turns marks into measures: an ability for each person, a severity for each rater and a "
        "difficulty for each item, on one ruler whose unit is the logit. It guesses, compares the marks it would "
        "expect with the real ones, corrects the guess, and repeats. Click any number to see where it came from."
    )
    observed_contents = "The marks, with a row for each person and rater, and the first guess at each difficulty."
    iteration_contents = "The four charts, and a step for each rater, item and person. Each later tab repeats them."

    def margins(self) -> Margins:
        margins, sample = super().margins(), self.method.sample
        totals = [sample.row_totals[table] for table in margins.tables[PERSON] if table in sample.row_totals]
        tables = {**margins.tables, PAIR: [sample.taking_part[PAIR], *MEMBER.values(), *totals]}
        for axis in MEMBER:
            kept, *others = tables[axis]
            tables[axis] = [kept, NUMBER[axis], *others]
        advice = f"{self.missing_marks} Who marked whom is fixed. Names and switches are on Persons and Raters."
        return replace(margins, advice=advice, tables=tables, rater_figures=self.method.start.rater_figures)

    def to_try(self, shell: Shell) -> dict[str, str]:
        expected = shell.address(self.method.iterations[1].model.expected, self.plan.typical_cell())
        return {
            "Follow one": f"On Iteration 1, Chart 2 has {expected}, one expected mark. Trace works it out from an "
            "ability, a severity and a difficulty.",
            "Watch it settle": "On Watch, choose 1, 2, 3… in the yellow cell and keep your eye on the raters. "
            "Their residual sums shrink toward 0 as their severities settle.",
            "Compare": "On Results, find a person whose fair average is well above the raw one. "
            "Then look on Observed: who marked that person?",
        }

    def workings(self, book: Book) -> Workings:
        yield from super().workings(book)
        ties = self.method.ties
        pivots = {f"Pivot {n}": [ties.eliminations[n].pivot] for n in range(1, book.sizes[ELIMINATION] + 1)}
        yield "Do the marks tie every rater and item to the rest?", {"": [ties.information]} | pivots
