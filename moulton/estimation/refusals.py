"""Says, with names, why data cannot be estimated."""

from typing import NoReturn

import numpy as np

from moulton.data.phrases import listed
from moulton.errors import DataError
from moulton.estimation.job import Job
from moulton.rasch import faults
from moulton.rasch.axes import ITEM, PERSON
from moulton.rasch.thresholds import WIDEST_CATEGORY
from moulton.tables import Array, Axis, Values


def refuse(job: Job, values: Values) -> NoReturn:
    sample = job.analysis.sample
    links = sample.links
    if np.isnan(job.responses).all():
        raise DataError("There are no responses.")
    if not values[sample.screening.verdict[PERSON].number_kept]:
        raise DataError(faults.NOTHING_LEFT)
    if values[links.broken]:
        groups = [
            f"Group {number}: "
            + "; ".join(
                f"{axis.name}s {names}"
                for axis in (PERSON, ITEM)
                if (names := _names(job, axis, values[links.group[axis]] == number))
            )
            + "."
            for number in (1, 2)
        ]
        cause, remedy = (
            (faults.UNLINKED, faults.UNLINKED_REMEDY) if values[links.unlinked] else (faults.SPLIT, faults.SPLIT_REMEDY)
        )
        raise DataError("\n".join([cause, *groups, remedy]))
    if values[sample.anchors_idle]:
        raise DataError(faults.ANCHORS_IDLE)

    half_anchored = sample.thresholds_half_anchored
    if half_anchored and values[half_anchored].any():
        message, at_fault = faults.HALF_ANCHORED, values[half_anchored] > 0
    else:
        message = faults.DRIFTING
        at_fault = np.fmax.reduce(values[job.analysis.solution.width]) > WIDEST_CATEGORY
    raise DataError(message + (f"\nItems: {_names(job, ITEM, at_fault)}." if job.options.scale_axes else ""))


def _names(job: Job, axis: Axis, chosen: Array) -> str:
    return listed(job.labels(axis)[chosen])
