"""Results: a reading in plain words, then the persons beside the items, with the few columns that a teacher needs."""

from dataclasses import replace

from moulton.excel import panels, styles
from moulton.excel.labels import show_whole
from moulton.excel.layout import Area, Block, Sheet, Validation
from moulton.excel.plan import Plan
from moulton.excel.sheets import dif
from moulton.palette import GREY, signed_scale
from moulton.rasch.axes import ITEM, PERSON, RATER
from moulton.rasch.diagnostics.sorting import CONCERNS_LISTED, ORDER, ORDERS, chosen_order
from moulton.tables import Axis, Table, flag
from moulton.words.anchors import ANCHORS
from moulton.words.before import with_old_fit, with_old_reliability

_COLUMNS = ["measure", "se", "score", "infit", "outfit", "displacement", "change", "note"]
_RATED_COLUMNS = [*_COLUMNS[:2], "raw_average", "fair_average", *_COLUMNS[3:]]  # scores are not on one footing
_ZOOM, _SCREEN = 90, 185  # percent; the digits that fit across a laptop
_WIDEST_LABEL = {PERSON: 20, ITEM: 30, RATER: 20}
_NOTE_WIDTH = {PERSON: 29, ITEM: 22, RATER: 22}  # an item's note can run on to the right
_RATED_NOTE = 20  # leaves the raters on the screen
_SENTENCE = replace(styles.PARAGRAPH, size=10)
_QUIET = replace(styles.CELL, size=9, colour=GREY)
# Spare rows have a number too, which would look like a class of nobodies.
_UNSEEN = styles.Style(colour="FFFFFF", fill="FFFFFF")
_ADVICE = "Infit and outfit near 1 are as expected, and red is unlikely to be chance. Details explains every column."


def fill(sheet: Sheet, plan: Plan) -> None:
    reading = plan.job.words.reading
    panels.title(sheet, "Results")
    row, sheet.zoom = len(plan.job.sentences) + 3, _ZOOM
    sheet.text(row, 1, "Choose the order", styles.Style(bold=True))
    sheet.widen(3, 10.5)
    choice = sheet.put(ORDER, row, 3, styles.TYPED_LABEL)
    sheet.validations.append(Validation(choice.area, "list", (f'"{",".join(ORDERS)}"',), "Pick one from the list."))
    sheet.text(row, 4, _ADVICE, replace(styles.NOTE, indent=2))  # clear of the drop-down's arrow
    sheet.heighten(row, 18)
    sheet.heighten(row + 1, 4)

    right, alarms = -1, []
    for axis in filter(plan.analysis.figures.__contains__, (PERSON, RATER, ITEM)):
        sheet.widen(right + 1 or 1, 2)
        right, red = _list(sheet, plan, axis, row + 2, right + 2)
        alarms += red
    sheet.widen(right + 1, 20)
    sheet.printed = Area(1, 1, sheet.extent.bottom, right + 1)
    _redden(sheet, alarms, row + 2, right + 2)

    edge = min(panels.span(sheet, 1, _SCREEN) - 1, right)
    panels.status_line(sheet, plan.job.words.workbook_status, 2, 1, edge)
    lengths = {listing: _longest_listing(sheet, axis) for axis, listing in reading.lists.items()}
    lengths |= {said: lengths[reading.lists[ITEM]] for said in plan.job.sentences if said not in reading.sentences}
    lengths |= {plan.job.words.finding(ANCHORS): 40 + len(plan.job.anchors_given)} if ANCHORS in plan.job.topics else {}
    lengths |= {reading.categories: 300} if reading.categories else {}
    lengths |= {plan.job.words.finding("dif"): dif.longest_finding(plan)} if "dif" in plan.job.topics else {}
    for line, sentence in enumerate(plan.job.sentences, 3):
        sheet.text(line, 1, sentence.title, replace(_SENTENCE, bold=True, wrap=False))
        if sentence is reading.reliability and plan.solved:
            now = plan.analysis.reliability[PERSON, True].model.reliability
            sentence = with_old_reliability(sentence, plan.before, now)
        panels.paragraph(sheet, line, 3, edge, sentence, _SENTENCE, length=lengths.get(sentence, 165))


def _longest_listing(sheet: Sheet, axis: Axis) -> int:
    """In characters: the longest labels, each item's with its note, and the advice after them."""
    longest = sorted(map(len, sheet.book.label_texts[axis]))[-CONCERNS_LISTED:]
    return 120 + sum(longest) + len(longest) * (45 if axis is ITEM else 2)


def _list(sheet: Sheet, plan: Plan, axis: Axis, top: int, left: int) -> tuple[int, list[tuple[Block, Table]]]:
    """Returns its last column, and each column that can turn red with a table that says where."""
    words, side, alarming = plan.job.words, plan.analysis.figures[axis], plan.analysis.concerns.alarming
    columns = words.columns[axis] | {"note": words.standing[axis].with_note(words.notes[axis])}
    if plan.solved:
        columns |= {"change": plan.before.change[axis], "note": with_old_fit(columns["note"], plan.before, axis, side)}
    number = chosen_order(axis, side)
    note_width = _RATED_NOTE if plan.job.options.rated and axis is PERSON else _NOTE_WIDTH[axis]

    def place(table: Table, column: int, style: styles.Style, width: float) -> Block:
        panels.header(sheet, top + 1, column, table.title, width)
        return sheet.put(table, top + 2, column, style, down=axis)

    def in_order(table: Table) -> Table:
        formula_at = plan.job.method.measured[axis].formula_at if table is side.measure else None
        return table.worked_as(formula_at(number) if formula_at else table.at({axis: number}))

    numbers = place(number, left, _QUIET, 4.5).area
    labels = place(in_order(side.label), left + 1, styles.LABEL, 12 if axis is PERSON else 8)
    show_whole(sheet, labels, axis, widest=_WIDEST_LABEL[axis])
    sheet.highlights.append((numbers, f'{Area(top + 2, left + 1, top + 2, left + 1).cells()}=""', _UNSEEN))

    alarms, wanted = [], _RATED_COLUMNS if plan.job.options.rated else _COLUMNS
    for column, name in enumerate([name for name in wanted if name in columns], left + 2):
        table = columns[name]
        if table.text:
            place(in_order(table), column, replace(styles.WORDS, size=9, indent=0), note_width)
            continue
        block = place(in_order(table), column, panels.style_for(table, styles.MARGIN, [side.measure]), 6.6)
        if table in alarming:
            alarm = Table(f"{table.title} of {axis.name}", flag(alarming[table]), digits=0)
            alarms.append((block, in_order(alarm)))
        if name == "change":
            sheet.scales[signed_scale(1)].append(block.area)
    panels.banner(sheet, top, left, column, f"{axis.name.capitalize()}s")
    if axis is RATER:
        spread = plan.analysis.reliability[RATER, False].model.separation
        titles, row = {spread: "Separation"}, numbers.bottom + 2
        panels.figures(sheet, row, left, [spread], titles=titles, notes=False, label_columns=2, value_columns=1)
        sheet.text(row, left + 3, "  Above 2, the raters really differ in severity. Here, low is good.", styles.NOTE)
    return column, alarms


def _redden(sheet: Sheet, alarms: list[tuple[Block, Table]], top: int, left: int) -> None:
    """Some programs colour a cell only by others on the same sheet, so the verdicts stand off to the right."""
    sheet.text(top, left, "1 turns a cell red", styles.NOTE)
    for column, (block, alarm) in enumerate(alarms, left):
        sheet.text(top + 1, column, alarm.title, styles.NOTE)
        sheet.widen(column, len(alarm.title))
        sheet.put(alarm, block.area.top, column, _QUIET, down=block.place.down)
        sheet.highlight_where(block, alarm > 0, styles.STATUS)
