"""Decides how many passes of each calculation a workbook holds: those its data need, and spares for edits."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from moulton.errors import DataError
from moulton.excel.limits import check_shape, refuse_above
from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import (
    CATEGORY,
    EXTREME_SEARCH,
    ITEM,
    ITERATION,
    LINKING,
    PERSON,
    RATER,
    SCORE,
    SCORE_SEARCH,
    SCREENING,
)
from moulton.rasch.chosen import Chosen
from moulton.rasch.diagnostics.before import Before, remembered
from moulton.rasch.diagnostics.dif import room_for
from moulton.rasch.diagnostics.groups import GROUP_SEARCH
from moulton.rasch.diagnostics.mantel_haenszel import STRATUM
from moulton.rasch.diagnostics.pathway import Pathway
from moulton.rasch.diagnostics.pictures import Convergence, Curves
from moulton.rasch.diagnostics.sorting import ORDER, ORDERS
from moulton.rasch.diagnostics.wright_map import Map
from moulton.rasch.joint import Joint
from moulton.rasch.methods.axes import BOOKLET, NODE
from moulton.rasch.methods.conditional import Conditional
from moulton.rasch.methods.marginal import Marginal
from moulton.rasch.screening.ties import ELEMENT
from moulton.run.chance import chance_limits
from moulton.run.dif import strata_needed
from moulton.run.job import Job
from moulton.run.loop import estimate, finish
from moulton.run.raters import refuse_raters
from moulton.tables import Axis, Table, Values
from moulton.words.trace import Trace

_FEWEST_SPARES, _FEWEST_SHEETS = 6, 2
_CLASS_SIZED = 60 * 30  # marks; above this, the charts of the iteration sheets share a number of cells
_CELLS_FOR_SHEETS = 64_000
# With its spares, enough for all but about 1 in 400 simulated classes. More would slow every edit.
_TEMPLATE_NEEDS = {ITERATION: 30, SCREENING: 2, LINKING: 4, EXTREME_SEARCH: 5, SCORE_SEARCH: 7}


@dataclass
class Plan:
    """What the sheets are made from. `solved` is the estimation, or None for an empty template."""

    job: Job
    solved: Values | None
    all_sheets: bool = False
    sheets: int | None = None  # for iterations
    pupil: str | None = None  # whom the Pupil sheet opens at; None for no such sheet

    def __post_init__(self) -> None:
        analysis, method = self.analysis, self.job.method
        self.row = self.job.options.design.row
        if self.job.options.rated:
            self._check_raters()
        if self.solved:
            finish(self.job, self.solved)
        needed = {**self.job.sizes, **(self.solved.sizes if self.solved else _TEMPLATE_NEEDS)}
        self.sizes = needed | self._with_spares(needed)
        self.own_sheets = self._own_sheets(needed)
        self.convergence, self.map, self.curves = Convergence(method), Map(analysis, self.sizes), Curves(analysis)
        self.pathway = Pathway(analysis, max(map(len, self.job.label_texts(ITEM))))
        self.before = Before(analysis)

    def _check_raters(self) -> None:
        if self.pupil is not None:
            refuse_raters(self.job, "The Pupil sheet")
        if self.job.data.reading.groups:
            refuse_raters(self.job, "Comparing groups")
        sizes = self.job.sizes
        check_shape(sizes[self.row], sizes[ITEM])
        refuse_above(
            sizes[ELEMENT] * (sizes[ELEMENT] ** 2 + 2 * sizes[self.row] + 2 * sizes[PERSON]), "at least "
        )  # ties

    @property
    def analysis(self) -> Analysis:
        return self.job.analysis

    @cached_property
    def trace(self) -> Trace:
        assert isinstance(self.job.method, Joint)
        return Trace(self.analysis, self.job.method, self.sizes)

    @cached_property
    def chosen(self) -> Chosen:
        assert isinstance(self.job.method, Joint)
        return Chosen(self.job.method)

    def _own_sheets(self, needed: dict[Axis, int]) -> int:
        method = self.job.method
        used = needed[method.axis]
        usual: int = method.iterations[1].fewest
        if self.all_sheets or self.job.options.classic:
            return used
        if self.sheets is not None:
            return min(self.sheets, used)
        if not isinstance(method, Joint) or needed[self.row] * needed[ITEM] <= _CLASS_SIZED:
            return usual
        return min(max(_CELLS_FOR_SHEETS // self._chart_cells(needed), _FEWEST_SHEETS), usual)

    def _chart_cells(self, sizes: dict[Axis, int]) -> int:
        """Of one iteration of JMLE."""
        return sizes[self.row] * sizes[ITEM] * (4 + (sizes[CATEGORY] + 1) * self.job.options.polytomous)

    def _with_spares(self, needed: dict[Axis, int]) -> dict[Axis, int]:
        method, persons, items = self.job.method, needed[PERSON], needed[ITEM]
        if BOOKLET in needed:
            raise DataError(
                "CMLE in a workbook needs complete data, because it groups the persons by score. "
                "Count the gaps as wrong with --blank wrong, or use “moulton fit”, which takes missing marks."
            )
        # One edit changes a large data set little, and spares cost it most.
        if isinstance(method, Joint):
            cells, allowed, most = self._chart_cells(needed), 70_000, 25
        elif isinstance(method, Marginal):
            cells, allowed, most = needed[NODE] * (4 * items + 3 * (items if method.complete else persons)), 30_000, 20
        elif isinstance(method, Conditional):
            cells, allowed, most = 5 * items**2, 30_000, 20
        else:
            cells, allowed, most = 5 * (persons + items), 30_000, 40
        refuse_above(
            cells * (self._own_sheets(needed) if isinstance(method, Joint) else needed[method.axis]), "at least "
        )
        spares, longest_chain = min(max(allowed // cells, _FEWEST_SPARES), most), min(persons, items) + 1
        longest_chain += needed.get(RATER, 0)

        sizes = {method.axis: min(needed[method.axis] + spares, method.most)}
        for search in method.searches:  # a first trial that is far off takes a round or two more
            sizes[search.rounds.axis] = max(needed[search.rounds.axis], 5) + 3 * isinstance(method, Conditional)
        if method.screens:
            sizes[SCREENING] = needed[SCREENING] + min(spares, longest_chain, 12)
        if method.screens and method.sample.links:
            sizes[LINKING] = min(needed[LINKING] + min(spares, 10), longest_chain)
        return sizes | (self._room_for_groups(needed) if self.job.data.reading.groups else {})

    def _room_for_groups(self, needed: dict[Axis, int]) -> dict[Axis, int]:
        """A missing mark can make a stratum of its own."""
        strata = strata_needed(self.job, self.solved) if self.solved else needed[SCORE]
        sizes = {STRATUM: min(strata + 25, needed[PERSON]), GROUP_SEARCH: max(needed.get(GROUP_SEARCH, 0), 6)}
        return sizes | room_for(len(self.job.groups) + 2 if len(self.job.groups) > 1 else 6)

    def as_solved(self, table: Table) -> list[float]:
        """Empty in a template."""
        return list(self.solved[table]) if self.solved else []

    def inputs(self) -> dict[Table, Any]:
        typed: dict[Table, Any] = {self.curves.pick.typed: self.typical_labels()[ITEM], ORDER: ORDERS[0]}
        typed |= {labels: self.job.label_texts(axis) for axis, labels in self.before.labels.items()}
        job, values = self._unchanged()
        for stored, table in zip(self.before.stored.values(), remembered(job.analysis), strict=True):
            typed[stored] = values[table] if values else np.full([self.sizes[axis] for axis in table.axes], np.nan)
        if self.solved and "dimensions" in self.job.topics:
            typed |= chance_limits(self.job, self.solved)
        return typed

    def _unchanged(self) -> tuple[Job, Values | None]:
        """With nothing left out or recoded, if that has a solution."""
        with suppress(DataError):
            if self.solved and (job := self.job.unchanged):
                return job, estimate(job)
        return self.job, self.solved

    def typical_cell(self) -> dict[Axis, int]:
        """A person and item to point the learner at: the first person's answer on the item nearest 0."""
        final = self.job.method.final
        ability = self.job.method.solution.measures.ability
        if not self.solved or np.isnan(self.solved[ability]).all():
            return {self.row: 0, ITEM: 0}
        person = int(np.argmax(~np.isnan(self.solved[ability])))
        distance = abs(self.solved[final.estimates[ITEM]]).round(6) + 0 * self.solved[final.marks][:, person]
        return {self.row: person, ITEM: int(np.nanargmin(distance))}

    def typical_labels(self) -> dict[Axis, str]:
        return {axis: self.job.label_texts(axis)[at] for axis, at in self.typical_cell().items()}
