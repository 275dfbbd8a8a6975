"""A run as the screen shows it: the reading, the tables that apply, and the map. Every figure is already text."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.diagnostics.wright_map import Map
from moulton.results import report
from moulton.results.dif import DifSections
from moulton.results.distractors import distractor_listing
from moulton.results.listing import Listing
from moulton.results.run import Run
from moulton.results.sections import Sections
from moulton.run.job import Job, as_text
from moulton.tables import Array, Axis, Table, Values, flag
from moulton.words.distractors import DISTRACTORS

MOST_ROWS = 1_000
_OF_A_SIDE = "score", "count", "measure", "se", "infit", "outfit", "fair_average", "raw_rank", "fair_rank"
_OF_DIF = "group1", "group2", "measure1", "measure2", "contrast", "se", "p", "ets", "verdict"
_HEADINGS = {"se": "SE", "se_mean": "SE", "mean_measure": "Mean ability", "percent": "%", "p": "p", "ets": "ETS class"}
_HEADINGS |= {"group1": "First group", "group2": "Second group", "measure1": "For the first"}
_HEADINGS |= {"measure2": "For the second", "item_a": "Item", "item_b": "With", "threshold_se": "SE"}
_HINTS = {
    "items": "A higher measure is harder. Infit and outfit are about 1 when the marks fit; red is clearly erratic.",
    "persons": "A higher measure is abler. SE is how uncertain the measure is.",
    "raters": "A higher measure is more severe. The fair average is what the average person would get.",
    "dif": "Each item's difficulty for two groups. A contrast above 0 is harder for the first.",
    "distractors": "Those who gave the right answer should be the ablest.",
    "categories": "The average measure should rise from each category to the next.",
    "loadings": "Items at opposite ends may ask for different things, if the reading finds a second dimension.",
    "pairs": "Q3 is the correlation between two items' residuals.",
}
_TITLES = {"dif": "DIF", "loadings": "Dimensions: the first contrast", "pairs": "Dimensions: the closest pairs"}


def findings(job: Job, values: Values) -> dict[str, Any]:
    run, sections = Run(job, values), Sections(job, values)
    sides = [_side(job, values, sections, axis) for axis in sorted(sections.sides, key=lambda axis: axis is not ITEM)]
    reading = [[topic, text] for topic, text in run.reading.items() if text]  # this also gives `values` the labels
    return {
        "status": run.status,
        "converged": run.converged,
        "reading": reading,
        "sides": sides,
        "map": _map(job, values),
        "diagnostics": [_table(name, listing) for name, listing in _diagnostics(job, values, run, sections).items()],
        "offersDimensions": not job.data.raters and "dimensions" not in job.topics,
    }


def _diagnostics(job: Job, values: Values, run: Run, sections: Sections) -> dict[str, Listing]:
    found = {}
    if len(job.groups) > 1:
        found["dif"] = DifSections(job, values).contrasts.only(_OF_DIF)
    if DISTRACTORS in job.topics:
        found["distractors"] = distractor_listing(job, values, brief=True)
    if categories := sections.categories:
        found["categories"] = categories
    if "dimensions" in job.topics:
        parts = run.dimensions.sections(with_chance=False)
        found |= {name: parts[name] for name in ("loadings", "pairs")}
    return found


def _side(job: Job, values: Values, sections: Sections, axis: Axis) -> dict[str, Any]:
    listing, alarming = sections.sides[axis], job.analysis.concerns.alarming
    said = zip(listing.columns["status"].tolist(), listing.columns["note"].tolist(), strict=True)
    notes = ["; ".join(text for text in both if text and text != "estimated") for both in said]
    shown = listing.only((*_OF_A_SIDE, "displacement"))
    shown = Listing(shown.names, shown.rows, {**shown.columns, "note": np.array(notes, object)})
    red = {
        name: values[Table("Alarming", flag(alarming[table]))]
        for name, table in sections.columns[axis].items()
        if table in alarming
    }
    return _table(f"{axis.name}s", shown, red)


def _table(name: str, listing: Listing, red: Mapping[str, Array] | None = None) -> dict[str, Any]:
    rows: list[Any] = list(islice(listing.rows, MOST_ROWS))
    labels = zip(*rows, strict=True) if len(listing.names) > 1 else [rows]
    columns: list[dict[str, Any]] = [
        {"heading": _heading(key), "kind": "label", "cells": list(map(as_text, cells)), "red": []}
        for key, cells in zip(listing.names, labels, strict=False)
    ]
    for key, figures in listing.columns.items():
        if any(cells := report.column_text(key, figures[:MOST_ROWS], 3 if key == "p" else 2)):
            kind = "text" if figures.dtype.kind not in "fi" else "result" if key == "measure" else "number"
            alarms = np.flatnonzero(red[key][:MOST_ROWS] > 0).tolist() if red and key in red else []
            columns.append({"heading": _heading(key), "kind": kind, "cells": cells, "red": alarms})
    title = _TITLES.get(name, name.capitalize())
    return {"name": name, "title": title, "hint": _HINTS[name], "columns": columns, "rows": len(listing.rows)}


def _heading(key: str) -> str:
    return _HEADINGS.get(key, key.replace("_", " ").capitalize())


def _map(job: Job, values: Values) -> dict[str, Any] | None:
    picture, figures = Map(job.analysis, job.sizes), job.analysis.figures
    if np.isnan(values[picture.mean[PERSON]]):
        return None
    return {
        "logits": [report.shown(logit, 1) for logit in values[picture.ruler.logit].tolist()],
        "persons": values[picture.columns[PERSON].count].astype(int).tolist(),
        "columns": [
            {"heading": heading, "cells": values[one.names(figures[one.axis].label, job.sizes[one.axis])].tolist()}
            for heading, one in picture.named_columns(job.codes[0]).items()
        ],
    }
