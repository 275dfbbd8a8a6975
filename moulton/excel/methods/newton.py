"""The Newton-Raphson workbook."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from moulton.excel import panels, styles
from moulton.excel.layout import Area, Sheet, Validation
from moulton.excel.methods.base import chart, heading, picture_area
from moulton.excel.sheets.observed import Margins
from moulton.excel.sheets.start_here import Page
from moulton.excel.shell import Shell
from moulton.excel.styles import INPUT_TAB
from moulton.palette import GREY, ITEM_COLOUR, PERSON_COLOUR
from moulton.pictures import Picture, Series
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.methods.newton import STEP, TRIAL, Newton, Typed
from moulton.rasch.methods.tangents import SIZES, Tangents
from moulton.run.job import Job
from moulton.tables import Table
from moulton.words.newton import rule, workbook_status

_PURPOSE = (
    "Why is JMLE's step the residual sum over the variance sum? Hold every other measure still, and one measure is "
    "left to find: the top of its log-likelihood. The residual sum is the slope of that curve, the variance sum is "
    "how sharply it bends, and the step goes to where the slope would be 0."
)
_RIGHT = 13
_WILD_STEP_WIDTH = 15.5


def newton_workbook(job: Job, newton: Newton, typed: Mapping[Table, Any]) -> Shell:
    shell = Shell(job, {**job.sizes, **SIZES}, workbook_status(newton))
    shell.inputs |= typed
    shell.book.labels[TRIAL] = newton.trial
    main = shell.add("Newton", INPUT_TAB, "The start, the cap, the curves and every step. Work here.")
    advice = "The held measures are JMLE's from when this file was made. They change only if you type over them."
    margins = Margins(advice, {newton.axis: [], newton.along: [newton.held.cells]})
    _validate(shell.add_data("The marks, and the measures that are held still.", margins, screened=False), newton.held)
    _steps(shell.add("Steps", PERSON_COLOUR, "What each response adds to the sums of each step."), newton)
    _main(main, newton, shell.status)
    _curves(shell.add("Curves", GREY, "The same sums at each point of the curves."), newton)

    start, cap = (shell.address(setting.cells) for setting in newton.settings[:2])
    first = shell.address(newton.discrimination.cells, {ITEM: 0})
    weights = (
        "On Observed, swap a 1 and a 0 in the chosen row: the measure stays. On Newton, set the discrimination of one "
        f"of those two items to 2 (that row starts at {first}), and swap back: now it moves. That is the 2PL. "
        "Guessing gives the 3PL."
        if newton.axis is PERSON
        else f"Set the chosen item's discrimination to 2 (that row starts at {first}): the 2PL. Then set its guessing "
        "to 0.2: the 3PL. On Steps, the weights now differ, so it matters who was right."
    )
    to_try = {
        "Start far off": f"On Newton, type -6 in {start}. The capped steps walk to the same top.",
        "Overshoot": f"Now clear the cap in {cap}, and follow the first tangent. How near must the start be?",
        "Leave Rasch": weights,
    }
    return shell.close(Page("Newton-Raphson: why the step is residual over variance", _PURPOSE, to_try))


def _validate(sheet: Sheet, typed: Typed) -> None:
    limits = (f"{typed.lowest:.8f}", f"{typed.highest:g}")
    sheet.validations.append(Validation(sheet.book.blocks[typed.cells][0].area, "decimal", limits, f"{rule(typed)}."))


def _main(sheet: Sheet, newton: Newton, status: Table) -> None:
    book = sheet.book
    panels.title(sheet, "Newton-Raphson")
    sheet.widths |= {1: 24} | dict.fromkeys(range(2, _RIGHT + 1), 11.5) | dict.fromkeys((6, 7, 8), _WILD_STEP_WIDTH)
    panels.status_line(sheet, status, 2, 1, _RIGHT)
    sheet.heighten(3, 6)
    sheet.text(4, 1, f"Choose the {newton.axis.name}", styles.ROW_HEADER)
    book.names["Chosen"] = sheet.put(newton.pick.typed, 4, 2, replace(styles.TYPED_LABEL, align="center"))
    for row, (name, setting) in enumerate(zip(("Start", "StepCap", "Tolerance"), newton.settings, strict=True), 5):
        sheet.text(row, 1, setting.cells.title, styles.ROW_HEADER)
        book.names[name] = sheet.put(setting.cells, row, 2, styles.TYPED)
        sheet.text(row, 3, f"  {setting.cells.about}", styles.NOTE)
        _validate(sheet, setting)
    results = [newton.measure, newton.se, newton.score, newton.weighted_score]
    row = panels.figures(sheet, 8, 1, results, value_columns=1) + 1
    book.names |= {"Estimate": book.blocks[newton.measure][0], "StandardError": book.blocks[newton.se][0]}

    top, slope, bend = _pictures(newton)
    sheet.charts += [(top, picture_area(row, 1, 5, 16)), (slope, picture_area(row, 6, _RIGHT - 2, 16))]
    typed = {"Discrimination": newton.discrimination, "Guessing": newton.guessing}
    marks = [newton.data.mark, newton.data.held] if newton.axis is PERSON else []
    row = heading(sheet, row + 17, "The items", "Discrimination 1 and guessing 0 make the Rasch model.", _RIGHT)
    below = panels.grid(sheet, row, 1, None, ITEM, below=marks, titles={newton.data.held: "Held difficulty"}).bottom
    for row, (name, one) in enumerate(typed.items(), below + 1):
        sheet.text(row, 1, one.cells.title, styles.ROW_HEADER)
        book.names[name] = sheet.put(one.cells, row, 2, styles.TYPED, across=ITEM)
        _validate(sheet, one)

    caption = "Newton's step = slope ÷ (−curvature). Under the Rasch model that is the residual sum ÷ the variance sum."
    row = heading(sheet, row + 2, "The steps", caption, _RIGHT)
    area = panels.grid(sheet, row, 1, STEP, None, right=list(newton.history.values()))
    sheet.charts.append((bend, Area(row + 1, area.right + 1, row + 15, _RIGHT)))
    labels = (f"{newton.axis.name.capitalize()}Labels",)
    sheet.validations.append(Validation(book.names["Chosen"].area, "list", labels, "Pick one from the list."))
    sheet.frozen, sheet.pages_down = (2, 0), 1


def _pictures(newton: Newton) -> tuple[Picture, Picture, Picture]:
    curve, tangents = newton.curve, Tangents(newton)
    ruler = "Ability (logits)" if newton.axis is PERSON else "Difficulty (logits)"

    def picture(title: str, y: Table, *more: Series) -> Picture:
        return Picture(title, ruler, y.title, [Series(y.title, newton.trial, y, PERSON_COLOUR), *more])

    guesses = Series("Guesses", *tangents.heights.plotted, ITEM_COLOUR, line=False, marker="circle")
    path = Series("Tangent at each guess", *tangents.path.plotted, ITEM_COLOUR, marker="circle")
    return (
        picture("The measure is at the top", curve.log_likelihood, guesses),
        picture("There the slope is 0", curve.slope, path),
        picture("The curvature gives the error", curve.curvature),
    )


def _steps(sheet: Sheet, newton: Newton) -> None:
    panels.title(sheet, "Steps", "Under the Rasch model every weight is 1, and these are one line of JMLE's charts.")
    row, sheet.frozen = 4, (0, 1)
    sheet.widen(2, _WILD_STEP_WIDTH)
    for number in range(1, SIZES[STEP] + 1):
        step = newton.steps[number]
        columns = [newton.data.mark, newton.data.held, *step.terms.columns.values()]
        row = panels.figures(sheet, heading(sheet, row, f"Step {number}"), 1, [step.guess], value_columns=1)
        area = panels.grid(sheet, row, 1, newton.along, None, right=columns, titles={columns[1]: "Held"})
        row = panels.figures(sheet, area.bottom + 1, 1, [*step.columns.values(), step.done][1:], value_columns=1) + 1


def _curves(sheet: Sheet, newton: Newton) -> None:
    curve = newton.curve
    panels.title(sheet, "Curves", "Each row tries one measure.")
    row = chart(sheet, 4, "The curves", TRIAL, right=[curve.log_likelihood, curve.slope, curve.curvature])
    for table in curve.columns.values():
        row = chart(sheet, row, table.title, TRIAL, newton.along, table)
    sheet.frozen = (0, 1)
