"""What the tab "Your data" asks for. Each call names the file and the options, since a cancel forgets them."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from moulton.app.findings import findings
from moulton.app.reading_view import reading_view
from moulton.app.samples import sample_file
from moulton.app.zips import zipped
from moulton.data import Responses
from moulton.data.limits import check_bytes
from moulton.data.preview import Preview, preview
from moulton.errors import DataError
from moulton.excel.limits import check_shape
from moulton.page.export import check_size
from moulton.progress import progress_bar
from moulton.results.run import Run
from moulton.run.job import Job
from moulton.run.loop import estimate
from moulton.run.preparation import prepare, with_dimensions
from moulton.tables import Values

Options = dict[str, Any]


def admit(name: str, size: int) -> bool:
    """Refuses too large a file before the browser loads it."""
    check_bytes(size, name)
    return True


def example(name: str) -> dict[str, Any]:
    data, options = sample_file(name)
    return {"name": f"{name}.csv", "data": data, "options": options}


def read(name: str, data: bytes, options: Options, place: int | None = None, role: str = "") -> dict[str, Any]:
    """How the file reads, once the column at `place`, if any, has been given `role`."""
    if place is not None:
        options = _preview(data, json.dumps(options), name).with_role(place, role)
    return reading_view(_preview(data, json.dumps(options), name))


def results(name: str, data: bytes, options: Options, dimensions: bool = False) -> dict[str, Any]:
    """The findings, or under "refusal" why these marks have no measures."""
    try:
        return findings(*_estimated(data, json.dumps(options), name, dimensions))
    except DataError as refusal:
        if dimensions:  # the findings without them still stand
            raise
        return {"refusal": str(refusal)}


def output(kind: str, name: str, data: bytes, options: Options, dimensions: bool = False) -> dict[str, Any]:
    """The "workbook", the "page" or the "tables", under the name that the command would give it."""
    given = data, json.dumps(options), name
    if check := {"workbook": check_shape, "page": check_size}.get(kind):
        check(*_responses(*given).marks.shape)
    run, stem = Run(*_estimated(*given, dimensions)), Path(name).stem
    with TemporaryDirectory() as folder:
        if kind == "tables":
            return {"name": f"{stem}-tables.zip", "data": zipped(sorted(run.to_csv(folder).iterdir()))}
        write, suffix = {"workbook": (run.to_excel, "xlsx"), "page": (run.to_html, "html")}[kind]
        return {"name": f"{stem}-jmle.{suffix}", "data": write(Path(folder, f"made.{suffix}")).read_bytes()}


@lru_cache(1)
def _preview(data: bytes, options: str, name: str) -> Preview:
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(data)
        return preview(path, **json.loads(options))


def _responses(data: bytes, options: str, name: str) -> Responses:
    seen = _preview(data, options, name)
    if seen.stop:
        raise seen.stop
    assert seen.responses
    return replace(seen.responses, source=Path(name))


@lru_cache(1)
def _estimated(data: bytes, options: str, name: str, dimensions: bool) -> tuple[Job, Values]:
    job = prepare(_responses(data, options, name))
    job = with_dimensions(job) if dimensions else job
    with progress_bar("Estimating", "iterations") as advance:
        return job, estimate(job, advance)
