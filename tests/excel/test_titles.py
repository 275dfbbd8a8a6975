"""A title is only for show: with every table called the same, each kind of workbook holds the same figures."""

import subprocess
import sys

import openpyxl
import pytest

from moulton.teaching.materials import make

# In a process of its own, since some tables are made on import.
RETITLED = """
import sys
from pathlib import Path
from moulton.tables import Table

as_written = Table.__init__
Table.__init__ = lambda self, title, *rest, **more: as_written(self, "All the same", *rest, **more)
from moulton.teaching.materials import make

make(sys.argv[1], Path(sys.argv[2]))
"""


def workings(path):
    book = openpyxl.load_workbook(path, data_only=True)
    figures = {
        sheet.title: sorted(cell for row in sheet.values for cell in row if isinstance(cell, int | float))
        for sheet in book
        if sheet.title != "Checks"  # which measures where things stand
    }
    limits = [(rule.formula1, rule.formula2) for sheet in book for rule in sheet.data_validations.dataValidation]
    return set(book.defined_names), [pair for pair in limits if pair[1]], figures


@pytest.mark.parametrize("name", ["essays.xlsx", "dif.xlsx", "link.xlsx", "newton.xlsx"])
def test_retitling_every_table_changes_no_name_limit_or_figure(name, tmp_path):
    subprocess.run([sys.executable, "-c", RETITLED, name, tmp_path / "retitled"], check=True)
    assert workings(tmp_path / "retitled" / name) == workings(make(name, tmp_path))
