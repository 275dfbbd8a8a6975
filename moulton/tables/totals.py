"""Sums, counts and extremes along axes, as lines of Python over numpy arrays. All of them leave blanks out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from moulton.tables.arithmetic import Writer, signature
from moulton.tables.blanks import Array, zero_filled
from moulton.tables.expressions import Apply, Axes, Axis, Constant, Expr, Reduce, Table
from moulton.tables.programs import Formula, Program
from moulton.tables.shapes import whole

if TYPE_CHECKING:
    from moulton.tables.values import Values

_SMALL = 9000  # cells; above this BLAS starts threads of its own, which get in the way of ours


def collapse_of(expr: Reduce, careful: bool = False) -> Formula:
    program, write = Program(), {"max": _extreme, "min": _extreme, "sum": _sum}.get(expr.kind, _count)
    expr.compiled = function = program.function(write(Writer(program, expr.within, careful), expr))
    return function


def _extreme(writer: Writer, expr: Reduce) -> str:
    along = tuple(expr.within.index(axis) for axis in expr.over)
    extreme, find = (np.fmax, np.ndarray.argmax) if expr.kind == "max" else (np.fmin, np.ndarray.argmin)

    def calculate(cells: Array) -> Any:
        if cells.ndim and not expr.axes and (found := cells.flat[find(cells)]) == found:
            return found
        # As in a spreadsheet, the largest of no numbers is 0.
        return zero_filled(extreme.reduce(cells, axis=along, initial=np.nan))

    return writer.program.call(calculate, writer.write(expr.operand))


def _sum(writer: Writer, expr: Reduce) -> str:
    """A sum of products, with 0 for a blank and for a condition that fails."""
    factors = [factor for factor in expr.factors if not (expr.where and _is_one(factor))]
    terms = [_without_blanks(writer, factor) for factor in factors] + [_holds(writer, each) for each in expr.where]
    return _sum_of_products(writer.program, terms, [part.axes for part in (*factors, *expr.where)], expr)


def _count(writer: Writer, expr: Reduce) -> str:
    program, operand = writer.program, writer.write(expr.operand)
    presence = program.once(program.call(_presence, operand), (expr.operand, "present"))
    cell_by_cell = _sum_of_products(program, [presence], [expr.within], expr)
    if expr.operand.text or not isinstance(expr.operand, Table):
        return cell_by_cell
    every_cell = program.call(np.float64, " * ".join(map(writer.size, expr.over)) or "1")
    if expr.axes:
        every_cell = program.call(whole, every_cell, writer.shape(expr.axes))
    return f"({cell_by_cell} if values.weights or {writer.has_blanks(expr.operand)} else {every_cell})"


def _presence(cells: Array) -> Any:
    return (cells != "" if cells.dtype.hasobject else cells == cells).astype(float)


def _sum_of_products(program: Program, terms: Sequence[str], axes: Sequence[Axes], expr: Reduce) -> str:
    along = [term for term, its in zip(terms, axes, strict=True) if its == expr.over]
    wider = [term for term, its in zip(terms, axes, strict=True) if its != expr.over]
    if len(expr.over) != 1 or len(expr.within) > 2 or (wider and axes.count(expr.within) != len(wider)) or wider[1:]:
        subscripts = ",".join(_letters(expr, some) for some in axes), "->" + _letters(expr, expr.axes)
        return program.call(partial(_by_einsum, expr, *subscripts), "values", *terms)

    # The usual case is a chart or a list, times lists: a dot product, with a fraction of einsum's overhead.
    (axis,), (body, *lists) = expr.over, [*wider, *along]
    is_down = expr.within[-1] is not axis
    return program.call(_dot_product, "values", program.name(axis), str(is_down), body, " * ".join(lists) or "None")


def _dot_product(values: Values, axis: Axis, is_down: bool, cells: Array, by: Array | None) -> Any:
    if axis in values.weights:
        by = values.weights[axis] if by is None else values.weights[axis] * by
    if cells.size > _SMALL:
        alone, weighted = ("ab->b", "ab,a") if is_down else ("...b->...", "...b,b")
        return np.einsum(alone, cells) if by is None else np.einsum(weighted, cells, by)
    if by is None:
        by = _ones(values.sizes[axis])
    return by.dot(cells) if is_down else cells.dot(by)


def _by_einsum(expr: Reduce, given: str, wanted: str, values: Values, *arrays: Array) -> Any:
    for axis, weights in values.weights.items():
        if axis in expr.over:
            arrays, given = (*arrays, weights), f"{given},{_letters(expr, (axis,))}"
    return np.einsum(given + wanted, *arrays)


def _letters(expr: Reduce, axes: Axes) -> str:
    return "".join("abcdef"[expr.within.index(axis)] for axis in axes)


@lru_cache(maxsize=16)
def _ones(length: int) -> Array:
    return np.ones(length)


def _is_one(expr: Expr) -> bool:
    return isinstance(expr, Constant) and expr.value == 1


def _without_blanks(writer: Writer, expr: Expr) -> str:
    program, source = writer.program, writer.over(expr.axes).write(expr)
    if isinstance(expr, Table) and not expr.causes:
        return source
    filled = program.call(zero_filled, source)
    if len(expr.axes) > 1:
        filled = program.once(filled, (expr, "filled"))
    if isinstance(expr, Table):
        return f"({filled} if {writer.has_blanks(expr)} else {source})"
    return program.call(whole, filled, writer.shape(expr.axes))


def _holds(writer: Writer, comparison: Apply) -> str:
    source = writer.over(comparison.axes).write(comparison)
    return writer.program.once(f"{source}.astype(float)", (signature(comparison), "holds"))
