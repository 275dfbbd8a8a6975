"""A finished PROX, CMLE or MMLE estimation, as pandas tables."""

import os
from collections.abc import Hashable
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from moulton.data import Reading
from moulton.errors import DataError
from moulton.estimation.frames import results_frame
from moulton.files import refuse_own_input
from moulton.methods.conventions import conventions
from moulton.methods.running import Solved, finish
from moulton.methods.step import MethodStep
from moulton.methods.views import Views
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.methods.axes import SCORE
from moulton.rasch.methods.prox import Prox
from moulton.results import report
from moulton.results.explaining import iteration_number, tables_named
from moulton.results.notebook import run_html
from moulton.tables.explanations import Explanation


class MethodRun:
    """The measures, their errors, and every iteration that led to them. A figure that does not apply is None."""

    model = "dichotomous"

    def __init__(self, solved: Solved, reading: Reading, source: Path | None = None) -> None:
        self._solved, self._reading, self._source = solved, reading, source
        self._job, self._maths, self._values = solved.job, solved.method, solved.values
        self._views = Views(solved, reading)
        self.method = self._maths.name
        self.iterations = self._values.sizes[self._maths.axis]
        self.converged = bool(self._values[self._maths.finished])

    @cached_property
    def persons(self) -> pd.DataFrame:
        """One row a person, in the input's order, extremes included."""
        finish(self._solved, PERSON)
        return results_frame(self._job, self._values, self._maths.columns[PERSON], PERSON)

    @cached_property
    def items(self) -> pd.DataFrame:
        """One row an item, in the input's order. Under CMLE and MMLE an extreme item has no measure."""
        finish(self._solved, ITEM)
        return results_frame(self._job, self._values, self._maths.columns[ITEM], ITEM)

    @cached_property
    def score_table(self) -> pd.DataFrame | None:
        """The measure for each score, from CMLE or MMLE on complete data."""
        if isinstance(self._maths, Prox) or not self._maths.complete:
            return None
        finish(self._solved, PERSON)
        return self._views.columns(self._maths.by_score, SCORE).dropna().astype({"persons": int})

    @cached_property
    def history(self) -> pd.DataFrame:
        """One row an iteration."""
        return self._views.columns(self._maths.history, self._maths.axis)

    @cached_property
    def figures(self) -> dict[str, float]:
        """The log-likelihood, the population's mean and SD, or the one-pass expansion factors."""
        return {name: float(self._values[table]) for name, table in self._maths.figures.items()}

    @property
    def log_likelihood(self) -> float | None:
        return self.figures.get("log_likelihood")

    @property
    def mean(self) -> float | None:
        """Of the population, under MMLE."""
        return self.figures.get("mean")

    @property
    def sd(self) -> float | None:
        """Of the population, under MMLE."""
        return self.figures.get("sd")

    @property
    def status(self) -> str:
        """It begins with "Converged" only when that is true."""
        if not self.converged:
            return f"Not converged after {self.iterations} iterations: these measures are provisional."
        return f"Converged after {self.iterations} iterations.{self._values[self._maths.note]}"

    @property
    def conventions(self) -> dict[str, str]:
        return conventions(self.method)

    def iteration(self, number: int) -> MethodStep:
        """The tables of an iteration, counted from 1."""
        return MethodStep(self._views, self._maths.iterations[iteration_number(number, self.iterations)])

    def summary(self) -> str:
        """The status and the main tables, as text."""
        figures = {self._maths.figures[name].title: _shown(value) for name, value in self.figures.items()}
        return report.as_text({"status": self.status, "figures": figures, **self._sections()})

    def to_json(self) -> str:
        """Everything in `summary`, in full and unrounded."""
        basics = {name: getattr(self, name) for name in ("model", "method", "converged", "iterations", "status")}
        return report.as_json(basics | self.figures | self._sections())

    def _sections(self) -> dict[str, Any]:
        sections = {name: getattr(self, name) for name in ("items", "score_table", "persons", "conventions")}
        return {name: section for name, section in sections.items() if section is not None}

    def has_figure(self, name: str) -> bool:
        """Whether `explain` knows this name."""
        return bool(tables_named([*self._maths.columns.values(), self._maths.figures], name))

    def explain(
        self, table: str, person: Hashable = None, item: Hashable = None, category: int | None = None
    ) -> Explanation:
        """Where a final figure came from: a column of `persons` or `items`, or one of `figures`."""
        groups = [*self._maths.columns.values(), self._maths.figures]
        return self._views.explain(groups, table, {PERSON: person, ITEM: item}, category)

    def to_excel(self, path: str | os.PathLike[str], *, all_sheets: bool = False, force: bool = False) -> Path:
        """Writes the workbook of live formulas. `all_sheets` gives every iteration a sheet of its own."""
        from moulton.methods.workbook import method_workbook

        refuse_own_input(path, self._source)
        return method_workbook(self._solved, self._reading, all_sheets).save(path, force)

    def to_html(self, path: str | os.PathLike[str], *, force: bool = False) -> NoReturn:
        raise DataError(f"The projector page shows JMLE only. For {self.method.upper()}, write a workbook.")

    def __repr__(self) -> str:
        persons, items = self._job.shape
        return f"<{self.method.upper()} run: {persons:,} persons × {items:,} items. {self.status}>"

    def _repr_html_(self) -> str:
        return run_html(self.status, self.conventions, {"Items": self.items, "Persons": self.persons})


def _shown(value: float) -> str:
    return "none" if np.isnan(value) else f"{value:z.3f}"
