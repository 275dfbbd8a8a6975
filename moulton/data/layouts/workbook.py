"""One of moulton's own workbooks, found by its named ranges wherever edits have moved them."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import cycle, islice, pairwise
from typing import NamedTuple

import numpy as np

from moulton.choices import MODELS
from moulton.data.anchors import anchor_value
from moulton.data.cells import accepted_by, choice_of
from moulton.data.grid import Column
from moulton.data.layouts.common import chosen
from moulton.data.limits import MAX_SHEET_CELLS, check_size
from moulton.data.marks import Item, Marks
from moulton.data.named_ranges import Range, named_ranges, refuse_other_workbooks
from moulton.data.options import ReadOptions
from moulton.data.spreadsheet import ZIP, Spreadsheet
from moulton.data.words import number, token
from moulton.errors import DataError

FORMAT_VERSION = 2  # 2 added the switches and the recode, which an older reader would pass over
_CALIBRATED = "CalibratedFrom", "CalibratedTo"


def marks(data: bytes, options: ReadOptions) -> Marks | None:
    names = named_ranges(data)
    if "FormatVersion" not in names:
        refuse_other_workbooks(names, "responses")
        # An xls file spells out its names, whatever its sheets are now called, but calamine cannot follow them.
        if not data.startswith(ZIP) and all(_spells(data, name) for name in ("FormatVersion", "PersonLabels")):
            raise DataError("A moulton workbook cannot be read from the old xls format. Save it as xlsx.")
        return None
    book = _Book(data, names)
    version = "".join(book.cells("FormatVersion"))
    if not version.isdecimal():
        raise DataError("The workbook's FormatVersion cell has been changed. Put back its number.")
    if int(version) > FORMAT_VERSION:
        raise DataError(
            f"The workbook has format version {version}, and this moulton reads up to {FORMAT_VERSION}. "
            "Install a newer moulton."
        )

    scores, persons, titles = book.block("Responses"), book.cells("PersonLabels"), book.cells("ItemLabels")
    left_out = ["1" * on for on in _switches(book, "PersonsLeftOut", len(persons))]
    if "RaterLabels" in names:
        persons, left_out = _by_row(book, "PersonOfRow", persons), _by_row(book, "PersonOfRow", left_out)
    if (len(persons), len(titles)) != (len(scores[0].codes), len(scores)):
        raise DataError("The workbook's labels no longer line up with its responses. Undo the cells moved.")
    notes: list[str] = []
    items, blank_is_wrong = [Item(column) for column in scores], False
    if "Choices" in names:
        items, blank_is_wrong = _choices_if_scored(book, scores, notes)
    elif "AnswersGiven" in names:
        items = _with_answers(items, book.block("AnswersGiven"))
    anchors = zip(_anchors(book, titles), _calibrated_on(book, titles), strict=True)
    items = [
        replace(item, column=replace(item.column, name=title), anchor=anchor, calibrated_on=ends)
        for item, title, (anchor, ends) in zip(items, titles, anchors, strict=True)
    ]
    switches = (_switches(book, name, len(titles)) for name in ("ItemsLeftOut", "ItemsReversed"))
    items = [
        replace(item, left_out=out, is_reversed=turned) for item, out, turned in zip(items, *switches, strict=True)
    ]
    model = "".join(book.cells("Model")).lower().replace(" ", "-") if "Model" in names else ""
    groups = _groups(book, scores[0], options)
    found = Marks(
        "a moulton workbook",
        chosen(items, options, notes, groups),
        [Column.of("", persons, scores[0].rows)],
        notes,
        group=groups[0] if groups and "group" not in map(token, options.ignore) else None,
        model=model if model in MODELS else MODELS[0],
        codes=_codes(book),
        left_out=Column.of("", left_out, scores[0].rows),
        recode=_recode(book),
        extreme_adjustment=number("".join(book.cells("ExtremeAdjustment"))) if "ExtremeAdjustment" in names else None,
        blank_is_wrong=blank_is_wrong,
    )
    return _with_raters(book, found, scores[0]) if "RaterLabels" in names else found


class Shown(NamedTuple):
    """A workbook's results, as they were last calculated."""

    status: str
    measures: list[float]  # of the items that have one
    likely_method: str


def results_shown(data: bytes) -> Shown | None:
    names = named_ranges(data)
    if not {"FormatVersion", "ItemMeasures"} <= names.keys():
        return None
    book = _Book(data, names)
    measures = [value for value in map(number, book.cells("ItemMeasures")) if value is not None]
    telling = {"PopulationMean": "mmle", "LogLikelihood": "cmle", "StepSize": "jmle"}
    method = next((method for name, method in telling.items() if name in names), None)
    # Stored files have no other sign of this. It only says which method to try first: the measures decide.
    compares_methods = (place := names["ItemMeasures"]) and place.sheet == "Comparison"
    return Shown("".join(book.cells("Status")), measures, method or ("jmle" if compares_methods else "prox"))


def _spells(data: bytes, name: str) -> bool:
    return name.encode() in data or name.encode("utf-16-le") in data


class _Book:
    """Reads named ranges, and no sheet but theirs: the others may hold millions of formulas."""

    def __init__(self, data: bytes, names: dict[str, Range | None]) -> None:
        self.names = names
        self.sheet = cache(Spreadsheet(data, only="sharedStrings").cells)

    def block(self, name: str) -> list[Column]:
        if not (place := self.names.get(name)):
            raise DataError(f"The workbook has no range called {name}, or its cells have been deleted.")
        sheet = self.sheet(place.sheet)
        rows, positions = np.arange(place.top, place.bottom + 1), range(place.left - 1, place.right)
        check_size(len(rows), len(positions), MAX_SHEET_CELLS)
        lines = [sheet[row - 1] if row <= len(sheet) else [] for row in rows.tolist()]
        return [Column.of("", (line[n] if n < len(line) else "" for line in lines), rows, n) for n in positions]

    def cells(self, name: str) -> list[str]:
        return [cell for column in self.block(name) for cell in column.cells()]


def _by_row(book: _Book, name: str, cells: list[str]) -> list[str]:
    """From a cell for each person or rater, that of each row of marks."""
    places = [number(cell) for cell in book.cells(name)]
    if len(places) != len(book.block("Responses")[0].codes) or not set(places) <= set(range(1, len(cells) + 1)):
        raise DataError("The workbook's rows no longer say who marked whom. Undo the cells changed or moved.")
    return [cells[int(place or 0) - 1] for place in places]


def _with_raters(book: _Book, marks: Marks, like: Column) -> Marks:
    raters = [name or f"Rater {place}" for place, name in enumerate(book.cells("RaterLabels"), 1)]
    if twice := [name for name, times in Counter(raters).items() if times > 1]:
        raise DataError(f"On the sheet Raters, two raters are called {twice[0]}. Give each a name of their own.")
    anchors = book.cells("RaterAnchors") if "RaterAnchors" in book.names else [""] * len(raters)
    left_out = ["1" * on for on in _switches(book, "RatersLeftOut", len(raters))]
    rater, anchor, switch = (
        Column.of("Rater", _by_row(book, "RaterOfRow", cells), like.rows) for cells in (raters, anchors, left_out)
    )
    person = Column.of("Person no.", book.cells("PersonOfRow"), like.rows)  # two persons may share a name
    return replace(marks, rater=rater, rated=[person], rater_anchor=anchor, rater_left_out=switch)


def _switches(book: _Book, name: str, count: int) -> list[bool]:
    cells = book.cells(name) if name in book.names else [""] * count
    if len(cells) != count:
        raise DataError("The workbook's switches no longer line up with its responses. Undo the cells moved.")
    if strays := [cell for cell in cells if cell and number(cell) is None]:
        raise DataError(f"A yellow switch beside the marks holds {strays[0]!r}. It must be the number 1, or empty.")
    return [bool(number(cell)) for cell in cells]


def _recode(book: _Book) -> dict[int, int]:
    if "CountsAs" not in book.names:
        return {}
    codes, cells = _codes(book) or range(0), book.cells("CountsAs")
    if len(cells) != len(codes) or any(cell and number(cell) not in codes for cell in cells):
        raise DataError("On the sheet Recode, each category must count as one of the codes listed, or be left empty.")
    given = {code: int(number(cell) or 0) for code, cell in zip(codes, cells, strict=True) if cell}
    return {old: new for old, new in given.items() if old != new}


def _groups(book: _Book, like: Column, options: ReadOptions) -> list[Column]:
    if "Groups" not in book.names or token(options.group or "group") != "group":
        return []
    if len(cells := book.cells("Groups")) != len(like.codes):
        raise DataError("The workbook's groups no longer line up with its responses. Undo the cells moved.")
    return [Column.of("Group", cells, like.rows)]


def _codes(book: _Book) -> range | None:
    if "HighestCode" in book.names:
        lowest, highest = (number("".join(book.cells(name))) for name in ("LowestCode", "HighestCode"))
        return None if lowest is None or highest is None else range(int(lowest), int(highest) + 1)
    if not (place := book.names.get("ThresholdAnchors")):
        return None
    # Early files of format 1 have only the lowest code's caption, beneath the threshold anchors.
    beneath = book.sheet(place.sheet)[place.bottom :]
    cells = [cell for row in beneath for caption, cell in pairwise(row) if caption == "Lowest code"]
    lowest = next((int(cell) for cell in cells if cell.removeprefix("-").isdecimal()), None)
    return None if lowest is None else range(lowest, lowest + place.bottom - place.top + 2)


def _with_answers(items: list[Item], answers: list[Column]) -> list[Item]:
    if (len(answers), len(answers[0].codes)) != (len(items), len(items[0].column.codes)):
        raise DataError("The workbook's answers no longer line up with its marks. Undo the cells moved.")
    return [replace(item, answers=column) for item, column in zip(items, answers, strict=True)]


def _choices_if_scored(book: _Book, scores: list[Column], notes: list[str]) -> tuple[list[Item], bool]:
    """The choices and the key, if the scores still follow from them; and whether blanks are wrong."""
    choices, key = book.block("Choices"), book.cells("Key")
    if len(key) == len(choices) == len(scores) and len(choices[0].codes) == len(scores[0].codes):
        picks = [column.recoded(choice_of) for column in choices]
        used = np.logical_or.reduce([column.where(bool) for column in picks])  # a template has spare rows
        items = [Item(column, key=answer) for column, answer in zip(choices, key, strict=True)]
        outcomes = {
            (choice in accepted if choice else None, token(score))
            for picked, accepted, scored in zip(picks, map(accepted_by, items), scores, strict=True)
            for choice, score, is_used in zip(picked.cells(), scored.cells(), used, strict=True)
            if choice or score not in ("", "0") or (any(accepted) and is_used)
        }
        not_calculated = all(not score for _, score in outcomes)  # saved by a library, with no values
        for blank in ("", "0"):
            if not_calculated or outcomes <= {(True, "1"), (False, "0"), (None, blank)}:
                return items, bool(blank)
    if "Disturbance" in book.names and (disturbance := "".join(book.cells("Disturbance"))):
        raise DataError(
            f"The workbook's scores no longer follow from its choices and key. {disturbance} "
            "If it is too late to undo, copy the key and the choices into a new file."
        )
    notes.append("Some scores do not follow from the choices and the key, so only the scores were read.")
    return [Item(column) for column in scores], False


def _calibrated_on(book: _Book, titles: list[str]) -> list[tuple[float, ...]]:
    """A workbook without these cells puts no condition on its anchors but to start at the lowest code."""
    if "CalibratedFrom" not in book.names:
        return [(codes[0], math.nan) if (codes := _codes(book)) else ()] * len(titles)
    ends = [[anchor_value(cell, f"A cell of {name}") for cell in book.cells(name)] for name in _CALIBRATED]
    return list(islice(cycle(zip(*ends, strict=False)), len(titles)))  # a rating scale has one pair for all


def _anchors(book: _Book, titles: list[str]) -> list[tuple[float, ...]]:
    measures = book.cells("Anchors") if "Anchors" in book.names else [""] * len(titles)
    thresholds = [c.cells() for c in book.block("ThresholdAnchors")] if "ThresholdAnchors" in book.names else [[]]
    if len(thresholds) == 1:
        thresholds *= len(titles)
    if not len(measures) == len(thresholds) == len(titles):
        raise DataError("The workbook's anchors no longer line up with its items. Undo the cells moved.")
    anchors = []
    for title, measure, steps in zip(titles, measures, thresholds, strict=True):
        cells = [measure, *steps]
        while cells and not cells[-1]:
            cells.pop()
        anchors.append(tuple(anchor_value(cell, f"An anchor cell of item {title}") for cell in cells))
    return anchors
