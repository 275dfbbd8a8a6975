"""The pictures as matplotlib figures. matplotlib is an optional extra."""

from collections.abc import Hashable
from io import BytesIO
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as PlainFigure
from matplotlib.ticker import MaxNLocator

from moulton import pictures
from moulton.errors import DataError
from moulton.palette import GREY, ITEM_COLOUR, NAVY, PERSON_COLOUR, score_scale
from moulton.pictures import Picture, Series
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.diagnostics.dif import dif_for
from moulton.rasch.diagnostics.group_curves import GroupCurves
from moulton.rasch.diagnostics.pathway import Pathway
from moulton.rasch.diagnostics.pictures import Convergence, Curves
from moulton.rasch.diagnostics.wright_map import Map
from moulton.run.dif import with_pair_chosen
from moulton.run.job import Job
from moulton.tables import Values

_MARKERS = {None: "", "circle": "o", "square": "s", "diamond": "D"}
_MOST_LABELS = 60


class Figure(PlainFigure):
    """Shows in a notebook even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png")
        return picture.getvalue()


def convergence(job: Job, values: Values) -> Figure:
    history = Convergence(job.method)
    return _figure(values, pictures.falling(history), pictures.spreading(history))


def item(job: Job, values: Values, label: Hashable) -> Figure:
    curves, text = Curves(job.analysis), job.label_texts(ITEM)[job.position(ITEM, label)]
    if np.isnan(values[job.method.solution.measures.difficulty][job.position(ITEM, label)]):
        raise DataError(f"Item {text} was set aside, so it has no curve.")
    values.supply({curves.pick.typed: text})
    charts = [pictures.item_curve(curves, len(job.codes) - 1)]
    figure = _figure(values, *charts, *([pictures.category_curves(curves, job.codes)] if curves.probability else []))
    _title(figure.axes[0], f"Item {text}")
    return figure


def dif(job: Job, values: Values, label: Hashable) -> Figure:
    """Of the first two groups."""
    if len(job.groups) < 2:
        raise DataError("This figure needs two groups of persons. Give group= to fit.")
    curves, text = GroupCurves(job.analysis), job.label_texts(ITEM)[job.position(ITEM, label)]
    values = with_pair_chosen(job, values, *job.groups[:2])
    if np.isnan(values[dif_for(job.analysis).chosen.contrast][job.position(ITEM, label)]):
        raise DataError(f"Item {text} was set aside or lacks a group, so it has no curves.")
    values.supply({curves.pick.typed: text})
    figure = _figure(values, pictures.group_curves(curves, len(job.codes) - 1), pictures.group_difficulties(curves))
    _title(figure.axes[0], f"Item {text}")
    return figure


def information(job: Job, values: Values) -> Figure:
    return _figure(values, pictures.information(Curves(job.analysis)))


def fit(job: Job, values: Values) -> Figure:
    figure = _figure(values, *pictures.pathways(Pathway(job.analysis, max(map(len, job.label_texts(ITEM))))))
    figure.set_size_inches(13, min(max(5, job.sizes[ITEM] / 5), 12))
    return figure


def cross_plot(values: Values, picture: Picture) -> Figure:
    figure = _figure(values, picture)
    figure.set_size_inches(6.5, 6)
    return figure


def wright_map(job: Job, values: Values) -> Figure:
    picture, labels = Map(job.analysis, job.sizes), job.analysis.entries.labels
    columns = picture.named_columns(job.codes[0])
    width = 36 if picture.thresholds else 70  # characters
    names = [
        [fill(text, width) for text in values[one.names(labels[one.axis], job.sizes[one.axis])]]
        for one in columns.values()
    ]
    lines = max(text.count("\n") + 1 for column in names for text in column)
    inches = [2.5, *(max(1.2, 0.075 * max(len(line) for text in one for line in text.split("\n"))) for one in names)]
    figure = Figure((sum(inches) + 1.5, max(6.5, 1 + 3.3 * lines)), layout="constrained")
    left, *others = figure.subplots(1, len(inches), sharey=True, width_ratios=inches)
    logits = values[picture.ruler.logit]
    left.barh(
        logits, values[picture.columns[PERSON].count], 0.85 * values[picture.ruler.width], color=f"#{PERSON_COLOUR}"
    )
    left.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    left.set(xlabel="Persons", ylabel="Logits: abler and harder upward")
    left.invert_xaxis()
    left.spines["top"].set_visible(False)
    for axes, heading, column in zip(others, columns, names, strict=True):
        axes.set(xlabel=heading, xticks=[])
        axes.spines[["top", "right"]].set_visible(False)
        for logit, text in zip(logits, column, strict=True):
            axes.text(0.03, logit, text, va="center", fontsize=9, parse_math=False, in_layout=False)
    for axes, axis, colour in ((left, PERSON, GREY), (others[0], ITEM, ITEM_COLOUR)):
        axes.axhline(float(values[picture.mean[axis]]), color=f"#{colour}", linestyle=":", label=f"Mean {axis.name}")
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    _title(left, "Person-item map")
    return figure


def guttman(job: Job, marks: pd.DataFrame) -> Figure:
    persons, items = marks.shape
    figure = Figure((min(3 + items * 0.28, 14), min(1.8 + persons * 0.22, 12)), layout="constrained")
    axes = figure.subplots()
    colours = LinearSegmentedColormap.from_list("marks", [f"#{colour}" for _, colour in score_scale()])
    axes.imshow(marks, colours.with_extremes(bad="#DDDDDD"), aspect="auto", vmin=job.codes[0], vmax=job.codes[-1])
    for ticks, labels, turn in ((axes.set_xticks, marks.columns, 90), (axes.set_yticks, marks.index, 0)):
        shown = [_short(str(label)) for label in labels] if len(labels) <= _MOST_LABELS else []
        ticks(range(len(shown)), shown, parse_math=False, rotation=turn * (max(map(len, shown), default=0) > 2))
    if max(persons, items) <= _MOST_LABELS:
        for (row, column), mark in np.ndenumerate(marks.to_numpy()):
            axes.text(column, row, "" if np.isnan(mark) else f"{mark:g}", ha="center", va="center", fontsize=8)
    axes.set(xlabel="Items, easiest first", ylabel="Persons, ablest first")
    _title(axes, "Sorted responses")
    return figure


def _figure(values: Values, *charts: Picture) -> Figure:
    figure = Figure((5.6 * len(charts), 4.2), layout="constrained")
    for axes, chart in zip(figure.subplots(1, len(charts), squeeze=False)[0], charts, strict=True):
        for series in chart.series:
            y = values[series.y][tuple(series.which.get(axis, slice(None)) for axis in series.y.axes)]
            axes.plot(
                values[series.x],
                y,
                color=f"#{series.colour}",
                label=_name(series, values) if series.in_legend else None,
                marker=_MARKERS[series.marker],
                markersize=3 if series.line else 7,
                linestyle="-" if series.line else "",
                clip_on=False,
            )
            for name, *point in zip(values[series.names], values[series.x], y, strict=True) if series.names else ():
                at = point[0], point[1]
                axes.annotate(name, at, (0, 6), textcoords="offset points", ha="center", size=9, parse_math=False)
        axes.set(xlabel=chart.x_title, ylabel=chart.y_title, yscale="log" if chart.logarithmic else "linear")
        axes.set_ylim(*chart.y_range)
        axes.spines[["top", "right"]].set_visible(False)
        _title(axes, chart.title)
        if chart.has_legend:
            axes.legend(
                frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2 + 2 * (len(chart.series) < 10)
            )
    return figure


def _name(series: Series, values: Values) -> str:
    """A dollar sign would start a formula, and an underscore in front would hide the name."""
    return series.name if isinstance(series.name, str) else " " + str(values[series.name]).replace("$", r"\$")


def _title(axes: Axes, text: str) -> None:
    axes.set_title(_short(text, 64), color=f"#{NAVY}", weight="bold", parse_math=False, pad=10)


def _short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
