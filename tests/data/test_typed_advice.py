"""Where a stop names an option and leaves its value to the user, typing the true value gives the right matrix."""

import pandas as pd
import pyreadstat
import pytest
from openpyxl import Workbook

from moulton.data.preview import preview

MARKS = ["Name,Q1,Q2,Q3", "Ann,1,1,0", "Bo,0,1,0", "Cy,1,0,1"]
CHOICES = ["Name,Q1,Q2,Q3", "Ann,A,B,A", "Bo,B,B,A", "Cy,A,C,C"]
NUMBERED = ["Name,Q1,Q2,Q3", "Ann,1,2,1", "Bo,2,2,1", "Cy,1,3,3"]
WORDS = ["Name,Q1,Q2,Q3", "Ann,hit,hit,miss", "Bo,miss,hit,miss", "Cy,hit,miss,hit"]
POINTS = ["Name,Q1,Q2,Q3", "Ann,50,50,0", "Bo,0,50,0", "Cy,50,0,50"]
FAR_OPTIONS = ["Name,Q1,Q2,Q3", "Ann,1,2,1", "Bo,2,2,1", "Cy,1,40,3"]
RESPONSES = [
    "Wer,Was,Punkte",
    *(f"{row.split(',')[0]},{item},{row.split(',')[n]}" for row in MARKS[1:] for n, item in enumerate("xyz", 1)),
]
WINSTEPS = ["NI=3", "ITEM1=1", "NAME1=5", "CODES=01", "&END", "Q1", "Q2", "Q3", "END NAMES", "110 A", "010 B", "101 C"]
NAMESAKES = ["Name,Q1,Q2,Q3,Date", "Ann,1,1,0,2026-03-02", "Bo,0,1,0,2026-03-02", "Ann,1,0,1,2026-03-09"]
BY_RATER = ["Total,Judge,Q1,Q2,Q3", "Ann,Lee,1,1,0", "Ann,Kim,0,1,0", "Bo,Lee,1,0,1"]
KEY_ABOVE = [CHOICES[0], "Key,A,B,C"]


def beside(lines, *column):
    return [f"{line},{cell}" for line, cell in zip(lines, column, strict=True)]


def google_sheet(lines):
    return [f"Timestamp,Score,{lines[0]}", *(f"1/2/2026 9:00:00,2 / 3,{line}" for line in lines[1:])]


# The file, the options given, a part of the stop's message, and what the user then types.
CASES = [
    (CHOICES, {}, "not a score", {"key": "ABC"}),
    (WORDS, {}, "not a score", {"categories": "miss,hit"}),
    (NUMBERED, {}, "If they are the answers chosen", {"key": "1,2,3"}),
    (FAR_OPTIONS, {}, "far from the other scores", {"key": "1,2,3"}),
    (POINTS, {}, "far from the other scores", {"part_marks": "wrong"}),
    (WORDS, {"categories": "wrong,hit"}, "not among --categories", {"categories": "miss,hit"}),
    (WORDS, {"categories": "hit"}, "--categories takes", {"categories": "miss,hit"}),
    (WORDS, {"categories": "miss,hit,hit"}, "same entry twice", {"categories": "miss,hit"}),
    (CHOICES, {"key": "ABC", "categories": "A,B,C"}, "cannot go with", {"categories": None}),
    (CHOICES, {"key": "AB"}, "--key has 2 answers", {"key": "ABC"}),
    (beside(CHOICES, "Q4", *"ABC"), {"key": "ABC"}, "--key has 3 answers", {"items": "Q1:Q3"}),
    (google_sheet(CHOICES), {}, "Google Sheet", {"key": "ABC"}),
    (google_sheet(MARKS), {}, "Google Sheet", {"items": "Q1:Q3"}),
    ([*KEY_ABOVE, "Key,B,B,A", *CHOICES[1:]], {}, "second key", {"skip": "3"}),
    ([*KEY_ABOVE, *CHOICES[1:], "Key,B,B,A", "Di,B,B,A"], {}, "second key", {"skip": "6-7"}),
    (beside([MARKS[0], "Out of,1,1,1", *MARKS[1:]], "Q4", "", *"101"), {}, "no full marks", {"items": "Q1:Q3"}),
    (WINSTEPS, {"group": "Set"}, "no such column", {"group": None}),
    (WINSTEPS, {"rater": "Judge"}, "no such column", {"rater": None}),
    (MARKS, {"items": "Q1:Q9"}, "not a column", {"items": "Q1:Q3"}),
    ([*MARKS, "Di,1,1,1"], {"skip": "last"}, "takes numbers or ranges", {"skip": "5"}),
    (NAMESAKES, {}, "only a single name matches", {"id": "Name,Date"}),
    (BY_RATER, {"rater": "Judge", "items": "Q1:Q3"}, "Name it with --id", {"id": "Total"}),
    (MARKS, {"header": 9}, "--header names row 9", {"header": 1}),
    (MARKS, {"items": "Q1"}, "Only one item", {"items": "Q1:Q3"}),
    (RESPONSES, {"id": "Wer,Was"}, "Only one item", {"id": None, "long": "Wer,Was,Punkte"}),
    (RESPONSES, {"long": "Wer,Was"}, "--long takes three", {"long": "Wer,Was,Punkte"}),
    (["Name,Score,Total,Grade", *MARKS[1:]], {}, "No items were found", {"items": "Score:Grade"}),
    (["Name,Date,Class,Total", *MARKS], {"header": 1}, "No items were found", {"header": 2}),
    (beside(MARKS, "Year,Town", "a,Ely", "b,Rye", "a,Rye"), {"group": "Year:Town"}, "takes one", {"group": "Year"}),
    (beside(MARKS, "Set", *"aba"), {"group": "Set", "anonymize": True}, "leave out --group", {"group": None}),
    ([*MARKS[:3], "Zoë,1,0,1"], {"encoding": "ascii"}, "cannot be read as ascii", {"encoding": "utf-8"}),
]


def assert_leads_to_the_marks(path, given, cause, typed):
    stop = preview(path, **given).stop
    assert cause in str(stop)
    assert typed.keys() & {option for way in stop.remedies if way.needs_typing for option in way.options}
    seen = preview(path, **given | typed)
    assert not seen.stop, str(seen.stop)
    assert seen.responses.marks.tolist() == [[1, 1, 0], [0, 1, 0], [1, 0, 1]]


@pytest.mark.parametrize(("lines", "given", "cause", "typed"), CASES)
def test_typing_what_a_stop_asks_for(file, lines, given, cause, typed):
    assert_leads_to_the_marks(file(*lines), given, cause, typed)


def test_naming_the_encoding_of_wide_characters(file):
    path = file(*MARKS, encoding="utf-16-le")
    assert_leads_to_the_marks(path, {"encoding": "utf-8"}, "is not utf-8 text", {"encoding": "utf-16-le"})


def test_correcting_a_sheets_name(tmp_path):
    book = Workbook()
    book.active.title = "Quiz"
    for line in MARKS:
        book.active.append(line.split(","))
    book.save(path := tmp_path / "marks.xlsx")
    assert_leads_to_the_marks(path, {"sheet": "Test"}, "the sheets are Quiz", {"sheet": "Quiz"})


def test_correcting_the_encoding_of_an_spss_file(file, tmp_path):
    pyreadstat.write_sav(pd.read_csv(file(*MARKS[:3], "Zoë,1,0,1")), path := tmp_path / "marks.sav")
    assert_leads_to_the_marks(path, {"encoding": "ascii"}, "needs --encoding", {"encoding": "utf-8"})
