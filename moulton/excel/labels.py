"""Makes room for the labels of persons and items. A row does not grow by itself to fit what a formula gives."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from moulton.excel.layout import LINE_HEIGHT, Block, Sheet
from moulton.excel.styles import varied
from moulton.tables import Axis, Input

WIDEST = 36  # letters
_TALLEST = 22  # letters, standing on end
UPRIGHT = 6  # letters that a narrow column can hold
ROOM = "Nnnnnnnnnn Nnnnnnnnn"  # stands for a label that is not typed yet
_BOLD_LETTER, _LETTER_ON_END, _LINE_ON_END = 1.1, 6, 2.6  # in digits; in points; in digits
_LINES_FOR_ALL = 3  # a label may move to any row, but one very long question should not stretch them all


def show_whole(sheet: Sheet, block: Block, axis: Axis, order: Iterable[float] = (), widest: int = WIDEST) -> None:
    """The block holds labels of the axis. If they can move, they start in this `order`."""
    if not (entered := sheet.book.label_texts.get(axis)):
        return
    texts = [entered[int(number) - 1] if number > 0 else "" for number in order] or entered
    longest = max(entered, key=len)
    moving = block.table is not sheet.book.labels[axis] and not isinstance(block.table, Input)
    if block.place.down:
        _in_rows(sheet, block, texts, longest, widest, moving)
    elif len(longest) > UPRIGHT:
        _on_end(sheet, block, texts, longest, moving)


def _lines(texts: Sequence[str], longest: str, letters: int, moving: bool) -> list[int]:
    fewest = min(len(wrap(longest, letters)), _LINES_FOR_ALL) if moving else 1
    return [max(len(wrap(text, letters)), fewest) for text in texts]


def _in_rows(sheet: Sheet, block: Block, texts: Sequence[str], longest: str, widest: int, moving: bool) -> None:
    area = block.area
    sheet.widen(area.left, min(len(longest), widest) * _BOLD_LETTER + 2)
    if len(longest) > widest:
        block.style = varied(block.style, wrap=True, vertical="top")
        letters = int(sheet.widths[area.left])
        for row, lines in zip(range(area.top, area.bottom + 1), _lines(texts, longest, letters, moving), strict=False):
            sheet.heighten(row, LINE_HEIGHT * lines)


def _on_end(sheet: Sheet, block: Block, texts: Sequence[str], longest: str, moving: bool) -> None:
    # The narrowest column has room for two lines.
    lengths = range(min(max(len(word) for text in texts for word in text.split() or [""]), _TALLEST) or 1, _TALLEST)
    letters = next((length for length in lengths if max(_lines(texts, longest, length, moving)) <= 2), _TALLEST)
    wraps = len(longest) > letters
    block.style = varied(block.style, rotated=True, wrap=wraps, vertical="bottom", align="left" if wraps else "center")
    sheet.heighten(block.area.top, letters * _LETTER_ON_END + 6)
    for column, lines in enumerate(_lines(texts, longest, letters, moving), block.area.left):
        sheet.widen(column, lines * _LINE_ON_END + 1)
