"""Checks what the user asked for, and turns it into a job."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from moulton.choices import MODELS, STARTS, UPDATES, check_choice
from moulton.data import Reading, read_anchors
from moulton.data.limits import MAX_SCORE
from moulton.data.phrases import listed
from moulton.errors import DataError
from moulton.estimation.job import Job
from moulton.rasch.analysis import analysis_for
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.entries import ANCHOR_LIMIT
from moulton.rasch.options import Options
from moulton.tables import Array

Anchors: TypeAlias = "Mapping[Any, float | Sequence[float]] | pd.Series[float] | pd.DataFrame | str | os.PathLike[str]"


def prepare(
    responses: pd.DataFrame,
    options: Options,
    reading: Reading,
    anchors: "Anchors | None" = None,
    step_size: float = 1,
    step_cap: float = 1,
    codes: range | None = None,
) -> Job:
    for name, allowed in (("model", MODELS), ("start", STARTS), ("update", UPDATES)):
        check_choice(name, getattr(options, name), allowed)
    entries = analysis_for(options).entries
    for setting, value in ((entries.step_size, step_size), (entries.step_cap, step_cap)):
        if not setting.lowest <= value <= setting.highest:
            raise DataError(f"The {setting.typed.title.lower()} must be from {setting.lowest} to {setting.highest}.")

    rows = _anchor_rows(anchors, reading)
    codes = codes or _codes(responses, options)
    if options.polytomous and codes[0] == 0:  # anchors may reach a top category that this sample never used
        anchored = [np.flatnonzero(~np.isnan(row)).max(initial=0) for row in rows.values()]
        codes = range(max([len(codes), *(min(top, MAX_SCORE) + 1 for top in anchored)]))
    marks = _copied(responses)  # tables are calculated on first use, and the caller's data may change by then
    labels, items = {PERSON: responses.index, ITEM: responses.columns}, len(marks)
    threshold_shape = (len(codes), items) if options.scale_axes else (len(codes),)
    no_anchors = np.full(items, np.nan), np.full(threshold_shape, np.nan)
    job = Job(marks, labels, options, codes, *no_anchors, step_size, step_cap)
    if options.classic and (options.polytomous or rows or (options.start, options.update) != (STARTS[0], UPDATES[0])):
        raise DataError("--classic is Moulton's own sheet: right/wrong data, his start and update, and no anchors.")
    for label, (measure, *thresholds) in rows.items():
        _set_anchor(job, label, measure, thresholds)
    return job


def _copied(responses: pd.DataFrame) -> Array:
    """As floats, each item's side by side. Turning a long array in pieces is several times quicker than at once."""
    marks = responses.to_numpy()
    copy = np.empty(marks.shape, order="F")
    piece = len(marks) if marks.flags.f_contiguous else 500
    for start in range(0, len(marks), piece):
        copy[start : start + piece] = marks[start : start + piece]
    return copy.T


def _codes(responses: pd.DataFrame, options: Options) -> range:
    if not options.polytomous:
        return range(2)
    marks = responses.to_numpy()
    lowest, highest = np.fmin.reduce(marks, axis=None), np.fmax.reduce(marks, axis=None)
    if np.isnan(lowest):
        return range(2)
    return range(int(lowest), int(max(highest, lowest + 1)) + 1)


def _anchor_rows(anchors: "Anchors | None", reading: Reading) -> dict[Any, Sequence[float]]:
    """For each item, its measure and then its thresholds, with NaN for whatever is free."""
    if anchors is None:
        return {
            item: (reading.anchors.get(item, math.nan), *reading.threshold_anchors.get(item, ()))
            for item in reading.anchors | reading.threshold_anchors
        }
    if isinstance(anchors, str | os.PathLike):
        return dict(read_anchors(anchors))
    if isinstance(anchors, pd.DataFrame):
        table = anchors[["measure"]] if "measure" in anchors and "status" in anchors else anchors
        anchors = dict(zip(table.index, table.to_numpy().tolist(), strict=True))
    if not hasattr(anchors, "items"):
        raise DataError('Anchors must name their items, as in {"Q1": -0.4}.')
    rows = {}
    for item, value in anchors.items():
        try:
            rows[item] = np.atleast_1d(np.asarray(value, dtype=float)).tolist()
        except (TypeError, ValueError):
            raise DataError(f"The anchor of item {item} is {value!r}, not a number.") from None
    return rows


def _set_anchor(job: Job, label: Any, measure: float, thresholds: list[float]) -> None:
    item = job.position(ITEM, label)
    if any(abs(value) > ANCHOR_LIMIT for value in (measure, *thresholds)):
        raise DataError(f"The anchor of item {label} is beyond ±{ANCHOR_LIMIT}. Anchors are in logits.")
    job.anchors[item] = measure
    while thresholds and math.isnan(thresholds[-1]):
        thresholds.pop()
    if not thresholds:
        return
    if not job.options.polytomous:
        raise DataError(f"Item {label} has threshold anchors. Choose --model rating-scale or partial-credit.")
    if len(thresholds) >= len(job.codes):
        raise DataError(
            f"Item {label} has {len(thresholds)} threshold anchors, "
            f"but the data have only the categories {listed(job.codes, 12)}."
        )
    column = job.threshold_anchors[:, item] if job.options.scale_axes else job.threshold_anchors
    wanted = np.full(len(column), np.nan)
    wanted[1 : len(thresholds) + 1] = thresholds
    if not (np.isnan(column).all() or np.array_equal(column, wanted, equal_nan=True)):
        raise DataError(
            f"Item {label} has other threshold anchors than the items before it. A rating scale has one set."
        )
    column[:] = wanted
