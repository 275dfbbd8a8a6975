"""Results in each order, where its figures lead when clicked, and labels that show whole."""

import re

import numpy as np
import pytest

import moulton
from moulton.api import template_plan
from moulton.excel.workbook import build
from moulton.rasch.axes import ITEM, ITERATION, PERSON
from moulton.rasch.diagnostics.sorting import ORDER
from tests.recalculation.test_template import paste
from tests.support.engines import ENGINES, IronCalc
from tests.support.live import Live, plan_of
from tests.support.shared import shared


def blocks_on(book, name, axis):
    (sheet,) = (sheet for sheet in book.sheets if sheet.name == name)
    return {block.table.title: block for block in sheet.blocks if block.place.down is axis}


def listed(live, axis, title):
    return live.read(blocks_on(live.book, "Results", axis)[title].table)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_order_keeps_rows_whole_and_spare_rows_last(tmp_path, engine):
    data = moulton.example("moulton")
    data.loc["Absent"], data.loc["Top"] = np.nan, 1
    run, live = moulton.fit(data), Live(template_plan(13, 12), tmp_path, engine)
    paste(live, data)
    for order in ("measure", " Misfit", "anything else"):
        live.type(ORDER, {}, order)
        assert live.check().startswith("Converged")
        for axis, table in ((PERSON, run.persons), (ITEM, run.items)):
            by = {"measure": table["measure"], " Misfit": table[["infit", "outfit"]].max(axis=1)}.get(order)
            expected = table if by is None else table.loc[(-by.round(4)).sort_values(kind="stable").index]
            assert [label or "" for label in listed(live, axis, axis.name.capitalize())] == [*expected.index, "", ""]
            expected = expected.where(expected["count"] > 0)  # without marks, there is no score to show
            for title in ("Measure", "SE", "Score", "Infit", "Outfit"):
                found = [np.nan if cell in ("", None) else cell for cell in listed(live, axis, title)[:-2]]
                np.testing.assert_allclose(found, expected[title.lower()].astype(float), atol=1e-9)
    assert listed(live, PERSON, "Note")[9:11] == ["no usable responses", "extreme: perfect score"]


def test_a_note_gives_both_the_reason_for_setting_aside_and_the_advice(tmp_path):
    live = Live(plan_of(moulton.fit(shared("files/faults/miskey-nobody.csv"))), tmp_path, IronCalc)
    live.status()
    assert "extreme: zero score; nobody right: check the key" in listed(live, ITEM, "Note")


@pytest.mark.parametrize("sheet", ["Results", "Details"])
@pytest.mark.parametrize("example", ["moulton", "rating-scale"])
def test_a_measure_is_two_clicks_from_the_last_iteration(sheet, example):
    run = moulton.fit(moulton.example(example), model="dichotomous" if example == "moulton" else example)
    plan = plan_of(run)
    book, method = build(plan).book, plan.job.method
    last = method.iterations[run.iterations].update
    for axis, history, new in (
        (PERSON, method.measure_history[PERSON], last.new_ability),
        (ITEM, method.difficulty_history, last.new_difficulty),
    ):
        _, formula = book.cell(blocks_on(book, sheet, axis)["Measure"].table, {axis: 0})
        start, _ = book.cell(history, {axis: 0, ITERATION: 0})
        assert f"INDEX({start}:" in formula.replace("$", "")
        _, onward = book.cell(history, {axis: 0, ITERATION: run.iterations - 1})
        assert onward.replace("$", "") == "=" + book.cell(new, {axis: 0})[0]


def test_errors_fit_and_correlations_read_only_the_cells_beside_them():
    plan = plan_of(moulton.fit(moulton.example("moulton")))
    book = build(plan).book
    for axis, side in plan.analysis.figures.items():
        for table, shape in (
            (side.se, r"1/SQRT\(\w+\)"),
            (side.infit, r"SUMSQ\(\w+:\w+\)/\w+\)"),
            (side.outfit, r"SUMSQ\(\w+:\w+\)/\w+\)"),
            (side.point_measure, r"CORREL\(\w+:\w+,\w+:\w+\)"),
        ):
            address, formula = book.cell(table, {axis: 0})
            assert address.startswith("Fit!") and re.search(shape, formula.replace("$", "")), formula
