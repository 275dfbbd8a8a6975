"""The comparison workbook: one set of marks, and all four methods live."""

from collections.abc import Mapping

from moulton.data import Reading
from moulton.estimation.job import Job
from moulton.excel import panels
from moulton.excel.layout import Sheet
from moulton.excel.plan import Plan
from moulton.excel.styles import RESULT_TAB
from moulton.excel.workbook import check_shape
from moulton.methods.running import ANALYSIS, Solved
from moulton.methods.sheets.base import chart, heading, picture_area
from moulton.methods.sheets.conditional import ConditionalSheets
from moulton.methods.sheets.results import status_heading
from moulton.methods.shell import SCORES_AND_COUNTS, Shell
from moulton.methods.workbook import sheets_for, sizes_with_spares, stack
from moulton.palette import GREY, SERIES
from moulton.pictures import Chart, Series
from moulton.rasch.axes import ITEM, ITEM_NUMBER, ITERATION, PERSON
from moulton.rasch.methods.comparison import TITLES, SideBySide
from moulton.rasch.pictures import Points
from moulton.tables import Axis, Values

_PURPOSE = (
    "PROX, JMLE, CMLE and MMLE on the same marks. They put the items in the same order and differ in how far they "
    "spread them. JMLE spreads them too far, by about L ÷ (L − 1) for L items, which its correction takes back."
)
_TO_TRY = {
    "Read the tilt": "On Comparison, JMLE's points rise from left to right: easy items too easy, hard ones too hard. "
    "Does the correction flatten them?",
    "Shorten the test": "On Observed, clear a few whole columns, and compare the SDs of the items again.",
    "The persons": "On Comparison, find the highest score. MMLE pulls it toward the population; the others do not.",
}


def comparison_workbook(job: Job, reading: Reading, joint: Values, solved: Mapping[str, Solved]) -> Shell:
    check_shape(*job.shape)
    sizes: dict[Axis, int] = {}
    for one in solved.values():
        sizes |= sizes_with_spares(one, cells_for_spares=1200)
    sizes |= Plan(job, joint).sizes
    sizes[ITERATION] = min(sizes[ITERATION], joint.sizes[ITERATION] + 10)
    together = SideBySide(ANALYSIS, {name: one.method for name, one in solved.items()})
    shell = Shell(job, reading, sizes, together.status)
    main = shell.add("Comparison", RESULT_TAB, "The measures side by side, with a chart.")
    shell.add_data(ConditionalSheets.missing_marks, SCORES_AND_COUNTS, screened=True)

    sheet = shell.add("JMLE", GREY, "JMLE's iterations. Each method's own workbook shows it more gently.")
    panels.title(sheet, "JMLE")
    row = 3
    for number in range(1, sizes[ITERATION] + 1):
        step = ANALYSIS.iterations[number]
        row = panels.workings(
            sheet, row, f"Iteration {number}", {"": [step.done, step.new_ability, step.new_difficulty]}
        )
    for name, one in solved.items():
        sheets = sheets_for(one.method)
        sheet = shell.add(TITLES[name], GREY, f"{TITLES[name]}'s iterations.")
        row = stack(sheet, sheets, range(1, sizes[one.method.axis] + 1), sheets.iteration_contents)
        sheets.at_the_solution(sheet, row)
    _main(main, together)
    shell.close("Four ways to the same ruler", _PURPOSE, _TO_TRY)
    return shell


def _main(sheet: Sheet, together: SideBySide) -> None:
    row = status_heading(sheet, together.status, "Every method puts the average item at 0.")
    markers = ("diamond", "circle", "square", "triangle")
    series = [
        Series(TITLES[name], *Points(ITEM_NUMBER, together.measures[ITEM]["cmle"], y).plotted, colour, False, marker)
        for (name, y), colour, marker in zip(together.differences.items(), SERIES, markers, strict=False)
    ]
    picture = Chart("How far each method is from CMLE", "Difficulty by CMLE (logits)", "Difference (logits)", series)
    sheet.charts.append((picture, picture_area(row, 1, 10)))
    row = heading(sheet, row + 19, "The SD of the items")
    row = panels.figures(sheet, row, 1, together.spreads, value_columns=1) + 1
    for axis, caption in (
        (ITEM, "The correction multiplies JMLE by (L − 1) ÷ L."),
        (PERSON, "CMLE's persons are measured against its items afterwards. MMLE's are posterior means."),
    ):
        measures, noun = together.measures[axis], axis.name.capitalize()
        row = chart(
            sheet,
            row,
            f"{noun}s",
            axis,
            right=[ANALYSIS.sample.tallies.score[axis], *measures.values()],
            caption=caption,
        )
        sheet.book.names[f"{noun}Measures"] = sheet.book.blocks[measures["jmle"]][0]
