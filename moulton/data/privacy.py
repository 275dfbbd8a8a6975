"""Keeps addresses, and under --anonymize names too, out of the text that a read hands on besides the labels."""

import re
from collections import Counter
from dataclasses import replace

from moulton.data.cells import accepted_by, choice_of
from moulton.data.grid import Column, joined_cells
from moulton.data.keys import answers_to
from moulton.data.labels import labels_at, numbered
from moulton.data.marks import Item, Marks
from moulton.data.options import ReadOptions
from moulton.data.phrases import counted
from moulton.data.reading import POOLED
from moulton.data.words import EMAIL, number

_ADDRESS = re.compile(rf"{EMAIL.pattern}…?|[\w.+-]+@[\w.-]*…")  # a report may have cut it short
_WORD = re.compile(r"\w+")
_LONGEST_NAME = 6  # words
_FEWEST_ALIKE, _LONGEST_OPTION = 3, 200  # persons; characters
_LONGEST_PLAIN_NUMBER = 3  # characters; a longer one could be an ID or a telephone number


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("(e-mail address)", text)


class Aliases:
    """Replaces the persons' full names in headings and reports. One word alone, such as Max, may be no name."""

    def __init__(self, marks: Marks) -> None:
        rows = marks.items[0].column.rows
        names = joined_cells(marks.labels) if marks.labels else []
        if marks.in_memory and not names:
            names = list(map(str, labels_at(marks.in_memory.persons, rows - 1)))
        self._aliases: dict[tuple[str, ...], str] = {
            words: alias
            for name, alias in zip(names, numbered(len(rows)), strict=False)
            if len(words := _words(name)) > 1
        }

    def put_in(self, text: str) -> str:
        places = [word.span() for word in _WORD.finditer(text)]
        for first, (start, _) in enumerate(places):
            for _, end in reversed(places[first + 1 : first + _LONGEST_NAME]):
                if alias := self._aliases.get(_words(text[start:end])):
                    return text[:start] + alias + self.put_in(text[end:])
        return text


def _words(name: str) -> tuple[str, ...]:
    """Sorted, so that `Lee, Ann` is `Ann Lee`."""
    return tuple(sorted(_WORD.findall(name.casefold())))


def without_private_answers(marks: Marks, options: ReadOptions) -> list[Item]:
    """A person may type anything, so each wrong answer that could tell who they are gets a stand-in."""
    items, replaced, keys = [], 0, {key for item in marks.items for key in accepted_by(item)}
    for item in marks.items:
        answers = answers_to(item, options)
        private = [answer for answer, _ in answers.most_common() if answer not in keys and _is_private(answer, options)]
        is_lettered = all(len(key) == 1 and key.isalpha() for key in accepted_by(item))
        # Among letters, only * can be read back.
        stand_ins = {answer: "*" if is_lettered else f"(OTHER {n})" for n, answer in enumerate(private, 1)}
        texts = [stand_ins.get(choice_of(text), text) for text in item.column.texts]
        items.append(replace(item, column=replace(item.column, texts=texts)))
        replaced += sum(answers[answer] for answer in private)
    if replaced:
        reason = "a name" if options.anonymize else "an e-mail address"
        marks.notes.append(f"Hid the text of {counted(replaced, 'wrong answer')} that could hold {reason}.")
    return items


def shared_answers(column: Column, options: ReadOptions) -> Column:
    """An export does not say which questions had options. So an answer that few gave is taken as typed, and pooled."""
    column = column.recoded(choice_of)
    counts: Counter[str] = Counter()
    for text, count in zip(column.texts, column.counts.tolist(), strict=True):
        counts[text] += count
    shown = {POOLED: POOLED}
    for answer, count in counts.most_common():
        if _is_plain(answer):
            shown[answer] = answer
        elif count >= _FEWEST_ALIKE and len(answer) <= _LONGEST_OPTION:
            shown.setdefault(answer, f"(ANSWER {len(shown)})" if _is_private(answer, options) else answer)
    return column.recoded(lambda answer: shown.get(answer, POOLED))


def _is_private(answer: str, options: ReadOptions) -> bool:
    return not _is_plain(answer) if options.anonymize else bool(EMAIL.search(answer))


def _is_plain(answer: str) -> bool:
    return len(answer) <= (1 if number(answer) is None else _LONGEST_PLAIN_NUMBER)
