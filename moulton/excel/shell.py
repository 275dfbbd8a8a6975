"""What every estimation workbook has, whatever its method: its first sheets, its workings, and what is typed in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from moulton.data import FORMAT_VERSION
from moulton.excel import panels, prompts
from moulton.excel.export import save
from moulton.excel.labels import ROOM
from moulton.excel.layout import Book, Sheet
from moulton.excel.limits import check_size
from moulton.excel.sheets import checks, choices, facet_lists, observed, recode, screening, start_here
from moulton.excel.styles import INPUT_TAB, RESULT_TAB
from moulton.palette import GREY, NAVY, PERSON_COLOUR
from moulton.rasch.axes import CATEGORY, POINTS
from moulton.rasch.methods.axes import EVERY_SCORE, NODE, NODE_NUMBER, RAW_SCORE
from moulton.rasch.options import EXTREME_ADJUSTMENT
from moulton.run.job import Job
from moulton.tables import Axis, Table, Values, position

Workings: TypeAlias = Iterable[tuple[str, Mapping[str, Sequence[Table]]]]  # headings, each over named groups
_EARLY = "early"
_TAB_ORDER = [NAVY, INPUT_TAB, _EARLY, PERSON_COLOUR, RESULT_TAB, GREY]  # the machinery is grey, and last


class Shell:
    """Tabs stand in order of their colour, and then as added. A table's formula goes where it is first put."""

    def __init__(self, job: Job, sizes: Mapping[Axis, int], status: Table) -> None:
        self.job, self.status, entries = job, status, job.analysis.entries
        self.inputs: dict[Table, Any] = job.inputs() | job.text_inputs()
        self.inputs |= {strip: np.full(sizes[strip.axes[0]], np.nan) for strip in entries.beyond}
        self.inputs |= {start_here.MODEL: job.options.model, start_here.VERSION: FORMAT_VERSION}
        self.inputs[start_here.INWARD] = job.options.extreme_adjustment

        self.book = book = Book(sizes)
        book.stored_decimals = 9
        book.labels = {axis: position(axis, axis.name.capitalize()) for axis in sizes}
        book.labels |= {CATEGORY: POINTS, EVERY_SCORE: RAW_SCORE, NODE: NODE_NUMBER, job.method.axis: job.method.number}
        book.labels |= entries.labels
        book.label_texts = {axis: [text or ROOM for text in job.label_texts(axis)] for axis in entries.labels}
        self.contents: dict[Sheet, str] = {}
        self._ranks: dict[Sheet, int] = {}
        self.first = self.add("Start here", NAVY)
        start_here.show_status(self.first, status)

    def add(self, name: str, colour: str, contents: str = "", early: bool = False) -> Sheet:
        """An `early` sheet stands straight after those that are typed in."""
        sheet = self.book.add(name, colour)
        self._ranks[sheet] = _TAB_ORDER.index(_EARLY if early else colour)
        if contents:
            self.contents[sheet] = contents
        return sheet

    def add_data(self, contents: str, margins: observed.Margins, screened: bool) -> Sheet:
        """Choices, Observed, Persons, Raters, Recode and Screening, as far as the case has them. Returns Observed."""
        job, letters, verdicts = self.job, None, None
        if job.options.keyed:
            letters = self.add("Choices", INPUT_TAB, "The letters chosen, and the key. Correct it, and all follows.")
            del self.inputs[job.analysis.entries.responses]
        elif job.data.reading.answers:
            letters = self.add("Choices", INPUT_TAB, "The answers that were given.")
        data = self.add("Observed", INPUT_TAB, contents)
        lists = {
            axis: self.add(f"{axis.name.capitalize()}s", INPUT_TAB, facet_lists.contents(axis))
            for axis, side in job.options.design.sides.items()
            if side.member
        }
        changes = job.analysis.entries.changes
        recoding = changes.recode and self.add(recode.NAME, INPUT_TAB, recode.CONTENTS)
        if screened:
            verdicts = self.add(
                "Screening", GREY, "Who is set aside for an extreme score, and whether a solution exists."
            )
            screening.verdicts(verdicts, job, self.status)
        if letters:
            choices.fill(letters, job, self.status)
        observed.fill(data, job, self.status, margins)
        for axis, sheet in lists.items():
            facet_lists.fill(sheet, axis, job.analysis.entries, self.status, margins)
        if recoding and changes.recode:
            recode.fill(recoding, job, changes.recode, self.status)
        if verdicts:
            screening.rounds_and_links(verdicts, job)
        return data

    def address(self, table: Table, cell: Mapping[Axis, int] | None = None) -> str:
        """Without its sheet."""
        return self.book.area(self.book.blocks[table][0], cell or {}).cells()

    def close(self, page: start_here.Page, workings: Workings = ()) -> "Shell":
        """Adds the sheet that takes every table that has no place yet, fills the first, and locks them all."""
        book = self.book
        sheet = self.add("Workings", GREY, "Everything else that a formula needs.")
        book.sheets.sort(key=self._ranks.__getitem__)
        contents = {other.name: self.contents[other] for other in book.sheets if other in self.contents}
        start_here.fill(
            self.first,
            page,
            contents,
            self.job.data.reading.lines,
            self.job.options.extreme_adjustment != EXTREME_ADJUSTMENT,
        )

        complete(book, sheet, workings)
        return self

    def save(self, path: str | os.PathLike[str], force: bool) -> Path:
        return save(self.book, Values(self.inputs, self.book.sizes), path, force)


def complete(book: Book, sheet: Sheet, workings: Workings = ()) -> None:
    """Puts every table that has no place yet on this sheet, and adds the prompts, the checks and the locks."""
    panels.title(sheet, "Workings", "Nothing here needs reading. A formula on another sheet may lead you here.")
    row, sheet.frozen = 4, (0, 1)
    for heading, groups in workings:
        row = panels.workings(sheet, row, heading, groups)
    for other in book.sheets:
        parts = [
            part for chart, _ in other.charts for one in chart.series for part in (one.x, one.y, one.names, one.name)
        ]
        plotted = [part for part in parts if isinstance(part, Table)]
        wanted = [*(block.table for block in other.blocks), *plotted]
        row = panels.workings(sheet, row, f"For {other.name}", {"": wanted})
    for other in book.sheets:
        prompts.add(other)
    checks.add(book)
    check_size(book)
