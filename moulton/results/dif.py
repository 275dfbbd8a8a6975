"""The tables of DIF: each group's sums, and the contrasts for each pair of groups."""

from functools import cached_property
from itertools import combinations

import numpy as np

from moulton.rasch.axes import ITEM
from moulton.rasch.diagnostics.dif import dif_for
from moulton.rasch.diagnostics.groups import GROUPS
from moulton.rasch.passes import Named
from moulton.results.listing import Listing
from moulton.run.dif import with_pair_chosen
from moulton.run.job import Job
from moulton.tables import Values
from moulton.words.dif import verdict

_IN_BRIEF = ["group1", "group2", "measure1", "measure2", "contrast", "se", "t", "p"]
_IN_BRIEF += ["mh_chisq", "mh_log_odds", "ets", "verdict"]


class DifSections:
    def __init__(self, job: Job, values: Values) -> None:
        self._job, self._values, self._dif = job, values, dif_for(job.analysis)

    @cached_property
    def groups(self) -> Listing:
        names, items = self._job.groups, self._job.labels(ITEM)
        order = [list(self._values[GROUPS.name]).index(name) for name in names]
        columns = {name: self._values[table][order].ravel() for name, table in self._dif.groups.columns.items()}
        return Listing(("group", "item"), [(name, item) for name in names for item in items], columns)

    @cached_property
    def contrasts(self) -> Listing:
        """The items over again for each pair: the first in sorted order, minus the second."""
        job, tables = self._job, self._columns()
        pairs = [with_pair_chosen(job, self._values, *pair) for pair in combinations(job.groups, 2)]
        items = job.labels(ITEM)
        columns = {
            name: np.array([np.broadcast_to(pair[table], len(items)) for pair in pairs]).ravel()
            for name, table in tables.items()
        }
        return Listing(("item",), items if len(pairs) == 1 else list(items) * len(pairs), columns)

    def _columns(self) -> Named:
        dif, pair, mh = self._dif, self._dif.chosen, self._dif.mh
        sides = {"group": pair.names, "measure": pair.measures, "se": pair.errors, "count": pair.counts}
        columns = {f"{name}{side}": table for name, both in sides.items() for side, table in enumerate(both, 1)}
        columns |= {"contrast": pair.contrast, "se": pair.se, "t": pair.t, "df": pair.df, "p": pair.p}
        columns |= {"mh_chisq": mh.chi_square, "mh_p": mh.p, "mh_log_odds": mh.log_odds}
        columns |= {"mh_se": mh.se} if mh.se else {}
        return columns | {"ets": dif.ets, "ets_contrast": dif.ets_contrast, "verdict": verdict(dif)}

    def report(self, in_full: bool) -> dict[str, Listing]:
        return {"dif": self.contrasts, "groups": self.groups} if in_full else {"dif": self.contrasts.only(_IN_BRIEF)}
