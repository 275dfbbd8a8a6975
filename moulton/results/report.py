"""Results as text for the terminal, or as JSON."""

import json
import textwrap
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from moulton.data.phrases import shortened
from moulton.results.listing import USERS_LABELS, Listing
from moulton.run.job import as_text as label_text
from moulton.tables import Array

_WIDTH, _LONGEST_LABEL = 100, 40
_MOST_ROWS = 500  # in text; JSON has them all
_TITLES = {"kr20": "KR-20 (Cronbach's alpha)", "unexpected": "Most unexpected responses"}
_TITLES |= {"score_table": "Score to measure", "dif": "DIF (above 0 is harder for group1)"}
_TITLES |= {"explained": "Share of variance explained", "expected": "Share expected if the marks fitted"}
_TITLES |= {"loadings": "First contrast", "pairs": "Closest pairs of items", "chance": "Against simulated classes"}
_HEADERS = {"infit_z": "z", "outfit_z": "z", "point_measure": "pt-meas", "bias_corrected": "corrected"}
_HEADERS |= {
    "percent_right": "% right",
    "mean_measure": "mean ability",
    "se_mean": "se",
    "chance_of_more": "chance of more",
}
_WHOLE = ("score", "count", "points", "observed", "percent_right", "percent", "mark", "raw_rank", "fair_rank")


class Text(str):
    """Shows as it prints, in a notebook too."""

    def __repr__(self) -> str:
        return str(self)


def as_text(sections: Mapping[str, Any]) -> Text:
    parts = []
    for name, section in sections.items():
        title = _TITLES.get(name, name.replace("_", " ").capitalize())
        if isinstance(section, Listing):
            parts.append(f"{title}\n{table(section)}")
        elif isinstance(section, Mapping):
            lines = (f"{key}: {text}" for key, text in section.items())
            wrapped = (textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="    ") for line in lines)
            parts.append("\n".join([title, *wrapped]))
        elif isinstance(section, str):
            parts.append(textwrap.fill(section, _WIDTH))
        else:
            parts.append(f"{title}: {shown(section) or 'none'}")
    return Text("\n\n".join(parts))


def shown(value: Any, digits: int = 2) -> str:
    if not isinstance(value, float):
        return _short(label_text(value))
    return "" if value != value else f"{value:z.{digits}f}"


def column_text(name: str, values: Array, digits: int) -> list[str]:
    return [shown(value, digits * (name not in _WHOLE)) for value in values.tolist()]


def table(listing: Listing, digits: int = 2) -> str:
    """Labels at the left, and any column that is not empty."""
    corner = "" if listing.names in USERS_LABELS else " ".join(listing.names)
    labels = [corner, *(_short(label_text(label)) for label in islice(listing.rows, _MOST_ROWS))]
    columns = [_padded(labels, str.ljust)]
    for name, values in listing.columns.items():
        cells = column_text(name, values[:_MOST_ROWS], digits)
        if any(cells):
            columns.append(_padded([_HEADERS.get(name, str(name)), *cells], str.rjust))
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    left_out = len(listing.rows) - _MOST_ROWS
    return "\n".join(lines + [f"… and {left_out:,} more (--json gives them all)"] * (left_out > 0))


def _short(text: str) -> str:
    return shortened(text) if len(text) > _LONGEST_LABEL + 10 else text


def _padded(cells: list[str], pad: Any) -> list[str]:
    width = max(map(len, cells))
    return [pad(cell, width) for cell in cells]


def as_json(sections: Mapping[str, Any]) -> str:
    """Each table is a list of rows, one to a line. Blanks are null."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode

    def written(section: Any) -> str:
        if isinstance(section, Mapping) and any(isinstance(part, Listing) for part in section.values()):
            return as_json(section).replace("\n", "\n  ")
        if not isinstance(section, Listing):
            return encode(_or_none(section))
        return "[\n    " + ",\n    ".join(map(encode, _records(section))) + "\n  ]"

    return "{\n" + ",\n".join(f"  {encode(name)}: {written(section)}" for name, section in sections.items()) + "\n}"


def _records(listing: Listing) -> Iterable[dict[str, Any]]:
    keys = [*listing.names, *map(str, listing.columns)]
    labels = zip(*listing.rows, strict=True) if len(listing.names) > 1 else [listing.rows]
    columns = [list(map(_or_none, column.tolist())) for column in listing.columns.values()]
    return (dict(zip(keys, row, strict=True)) for row in zip(*labels, *columns, strict=True))


def _or_none(value: Any) -> Any:
    return value if value == value else None
