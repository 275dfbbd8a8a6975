"""The workbook of two runs compared: the link through their common items, and the persons whom both measured."""

from collections.abc import Sequence
from dataclasses import replace

from moulton import pictures
from moulton.excel import panels, styles
from moulton.excel.layout import Area, Book, Sheet, Validation
from moulton.excel.shell import complete
from moulton.excel.styles import RESULT_TAB
from moulton.palette import GREY
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.diagnostics.linking import CrossPlot, Link, Pairs
from moulton.tables import Axis, Input, Table, Values, position
from moulton.words.linking import LINKED, LinkWords

_WIDTH, _CHART_COLUMNS, _CHART_ROWS = 7.2, 7, 21
_SENTENCE = replace(styles.PARAGRAPH, size=10)
_FURTHEST = 100  # logits
_PERSONS = (
    "Persons are matched by label, so check that they are the same people. Their t leaves out the link error, which "
    "they all share."
)


def link_book(link: Link, words: LinkWords, values: Values, names: Sequence[str]) -> Book:
    book, pairs = Book(values.sizes), {ITEM: link.items, PERSON: link.persons}
    book.labels = {axis: position(axis, axis.name.capitalize()) for axis in values.sizes}
    book.labels |= {axis: side.label for axis, side in pairs.items()}
    book.label_texts = {axis: values[side.label].tolist() for axis, side in pairs.items()}
    _link(book.add("Link", RESULT_TAB), link, words, names, len(str(values[words.in_common])))
    if values.sizes[PERSON]:
        sheet = book.add("Persons", RESULT_TAB)
        panels.title(sheet, "Persons", _PERSONS)
        own = [link.persons.difference, link.equated, link.gain, link.persons.joint_se, link.person_t]
        _list(sheet, 4, PERSON, link.persons, own)
        sheet.frozen = (4, 0)
    complete(book, book.add("Workings", GREY))
    return book


def _link(sheet: Sheet, link: Link, words: LinkWords, names: Sequence[str], in_common: int) -> None:
    book, items = sheet.book, link.items
    files = f"First: {names[0]}. Second: {names[1]}. " if all(names) else ""
    advice = "Type 1 beside an item to leave it out of the link. Select a number to see its rule."
    panels.title(sheet, "Linking two tests", files + advice)
    sheet.zoom = 90

    figures = {link.number: "", link.shift: "Shift", link.sd: "", link.error: "LinkError", link.limit: "Limit"}
    first_figure = 5 + len(words.sentences)
    top = first_figure + len(figures) + 1
    own = [items.difference, link.used, link.drift, items.joint_se, link.t, words.note]
    right = _list(sheet, top, ITEM, items, own, link.leave_out)
    switches = book.names["LeftOut"] = book.blocks[link.leave_out][0]
    sheet.validations.append(Validation(switches.area, "whole", ("0", "1"), "Type 1, or clear the cell."))
    note = book.blocks[words.note][0].area
    sheet.highlights.append((note, f'LEFT({replace(note, bottom=note.top).cells()},7)="drifted"', styles.STATUS))

    panels.figures(sheet, first_figure, 1, list(figures), value_columns=1)
    for table, name in figures.items():
        if name:
            book.name(table, name)
    for table in (link.shift, link.error):
        book.blocks[table][0].style = panels.style_for(table, styles.MARGIN, [table])
    sheet.validations.append(Validation(book.names["Limit"].area, "decimal", ("0", "10"), "Type from 0 to 10."))

    edge = right + 1 + _CHART_COLUMNS
    sheet.widths |= {right + 1: 2} | dict.fromkeys(range(right + 2, edge + 1), 9)
    panels.paragraph(sheet, 3, 1, edge, words.status, styles.STATUS, length=80)
    book.names["Status"] = status = sheet.blocks[-1]
    sheet.highlights.append((status.area, f'LEFT($A$3,{len(LINKED)})="{LINKED}"', styles.STATUS_CONVERGED))
    longest = 4 * book.longest_label(ITEM) + 170
    for row, (sentence, length) in enumerate(zip(words.sentences, (150, longest, in_common), strict=True), 4):
        sheet.text(row, 1, sentence.title, replace(_SENTENCE, bold=True))
        panels.paragraph(sheet, row, 2, edge, sentence, _SENTENCE, length)
    sheet.heights |= {first_figure - 1: 6, top - 1: 6}
    area = Area(first_figure, right + 2, first_figure + _CHART_ROWS, edge)
    sheet.charts.append((pictures.cross_plot(CrossPlot(link, book.label_texts[ITEM])), area))


def _list(sheet: Sheet, top: int, axis: Axis, pairs: Pairs, worked: Sequence[Table], *switches: Input) -> int:
    """Returns its last column."""
    typed = [*switches, *pairs.typed]
    sheet.text(top, 1, axis.name.capitalize(), styles.ROW_HEADER)
    panels.row_labels(sheet, axis, top + 1, 1)
    for column, table in enumerate([*typed, *worked], 2):
        panels.header(sheet, top, column, table.title, 17 if table.text else _WIDTH)
        style = panels.style_for(table, styles.TYPED if table in typed else styles.MARGIN)
        block = sheet.put(table, top + 1, column, style, down=axis)
        if table in pairs.typed:
            lowest = 0 if table in pairs.errors else -_FURTHEST
            sheet.validations.append(Validation(block.area, "decimal", (str(lowest), str(_FURTHEST)), "Type logits."))
    return column
