"""DIF: two groups' difficulties side by side. Groups: the sums that they come from."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from moulton import pictures
from moulton.excel import panels, styles
from moulton.excel.labels import ROOM
from moulton.excel.layout import Area, Sheet
from moulton.excel.methods.base import charts_in
from moulton.excel.plan import Plan
from moulton.excel.sheets.curves import list_from
from moulton.excel.shell import Shell
from moulton.palette import signed_scale
from moulton.rasch.axes import ITEM
from moulton.rasch.diagnostics.dif import LARGE, LARGE_SIZE, MODERATE, MODERATE_SIZE, Dif, dif_for
from moulton.rasch.diagnostics.group_curves import GroupCurves
from moulton.rasch.diagnostics.groups import GROUP, GROUP_SEARCH, GROUPS
from moulton.rasch.diagnostics.mantel_haenszel import STRATUM
from moulton.rasch.diagnostics.sorting import CONCERNS_LISTED
from moulton.tables import Input, Table, choose, join, present, same_text
from moulton.words.dif import verdict

_HEADER, _CHART_ROWS, _CHART_COLUMNS = 6, 20, 7
_NEWS = replace(styles.PARAGRAPH, bold=True)
_VERDICTS = {
    "harder for …": f"The contrast is at least {MODERATE:.2f} logits, and p stays under 0.05 when it is multiplied by "
    "the number of contrasts. Chance alone marks an item so in at most about one class in twenty.",
    "small at most": f"Even two joint SEs further from 0, the contrast would be under {LARGE:.2f} logits.",
    "cannot tell": "The groups are too small to say either. It does not mean that there is no DIF.",
    "*": "A group has a zero or perfect score on the item, so its difficulty is a convention.",
}


def add(shell: Shell, plan: Plan) -> None:
    book, dif = shell.book, dif_for(plan.analysis)
    contrasts = shell.add("DIF", styles.RESULT_TAB, "Is an item harder for one group than for another?", early=True)
    sums = shell.add("Groups", styles.RESULT_TAB, "Each group's share of the charts, behind DIF.", early=True)
    book.labels[GROUP], book.label_texts[GROUP] = GROUPS.name, plan.job.groups or [ROOM]
    for number in range(1, book.sizes[GROUP_SEARCH] + 1):
        book.inliner.leave_out(charts_in(dif.groups.search.rounds[number].charts), *dif.groups.search.asked)
    curves = GroupCurves(plan.analysis)
    first, second, *_ = *plan.job.groups, "", ""
    shell.inputs |= {dif.first.typed: first, dif.second.typed: second, curves.pick.typed: _most_different(plan, dif)}
    _sums(sums, dif)
    _contrasts(contrasts, plan, dif, curves)


def longest_finding(plan: Plan) -> int:
    """In characters."""
    item, group = (max(map(len, names or [ROOM])) for names in (plan.job.label_texts(ITEM), plan.job.groups))
    return 130 + CONCERNS_LISTED * (item + 2 * group + 36)


def _most_different(plan: Plan, dif: Dif) -> str:
    sizes = np.nan_to_num(abs(plan.solved[dif.pairs.t])).max(axis=0) if plan.solved else [0]
    return plan.job.label_texts(ITEM)[np.argmax(sizes)]


def _contrasts(sheet: Sheet, plan: Plan, dif: Dif, curves: GroupCurves) -> None:
    pair, mh, book = dif.chosen, dif.mh, sheet.book
    sheet.zoom = 80
    panels.title(sheet, "DIF: is an item harder for one group, at the same ability?")
    tests = [pair.contrast, pair.se, pair.t, pair.df, pair.p, mh.chi_square, mh.log_odds, dif.ets]
    columns = [*pair.measures, *pair.errors, *tests, verdict(dif)]
    titles = dict.fromkeys([*pair.measures, *pair.errors], "Difficulty for a group")
    area = panels.grid(sheet, _HEADER, 1, ITEM, None, right=columns, results=[pair.contrast], titles=titles)
    longest = book.longest_label(GROUP)
    sheet.widths |= dict.fromkeys([2, 3], min(max(longest, 11), 16)) | dict.fromkeys(range(4, area.right), 7.6)
    sheet.widths[area.right] = max(min(longest, 30) * 0.8 + 13, 17)
    sheet.heighten(_HEADER, 14 * (2 + longest // 8))
    for column, (figure, name) in enumerate(product(["Difficulty", "SE"], pair.names), 2):
        del sheet.texts[_HEADER, column]
        sheet.put(Table("Heading", join(f"{figure} for ", name)), _HEADER, column, styles.HEADER)
    book.blocks[dif.ets][0].style = styles.CELL
    sheet.scales[signed_scale(2)].append(book.blocks[pair.contrast][0].area)
    verdicts = book.blocks[columns[-1]][0].area
    top = replace(verdicts, bottom=verdicts.top).cells()
    sheet.highlights.append((verdicts, f'LEFT({top},6)="harder"', styles.STATUS))

    left, right = area.right + 2, area.right + 1 + _CHART_COLUMNS
    sheet.widths |= {left - 1: 2} | dict.fromkeys(range(left, right + 1), 9)
    finding = plan.job.words.finding("dif")
    news = Table("News", choose(same_text(finding, ""), plan.job.words.workbook_status, finding))
    panels.paragraph(sheet, 2, 1, right, news, _NEWS, length=longest_finding(plan))
    sheet.text(4, 1, "Compare", styles.ROW_HEADER)
    for column, choice in enumerate((dif.first, dif.second), 2):
        list_from(sheet, _picker(sheet, choice.typed, column), GROUP)
    sheet.text(4, 4, "Choose two groups. The contrast is the first minus the second.", replace(styles.NOTE, indent=2))
    sheet.text(4, left, "Item", styles.ROW_HEADER)
    list_from(sheet, _picker(sheet, curves.pick.typed, left + 1), ITEM)
    sheet.put(curves.pick.label, 4, left + 2, replace(styles.NOTE, indent=2, number_format='"Showing: "@'))
    sheet.heights |= {3: 4, 5: 6}

    charts = pictures.group_curves(curves, len(plan.job.codes) - 1), pictures.group_difficulties(curves)
    for index, chart in enumerate(charts):
        row = _HEADER + index * (_CHART_ROWS + 1)
        sheet.charts.append((chart, Area(row, left, row + _CHART_ROWS - 1, right)))
    terms = {table.title: table.about for table in tests}
    panels.banner(sheet, area.bottom + 2, 1, area.right, "What the columns mean")
    row = panels.meanings(sheet, area.bottom + 3, area.right, terms | _VERDICTS)
    limits = {MODERATE_SIZE: "ModerateSize", LARGE_SIZE: "LargeSize", dif.tests: "Contrasts"}
    panels.figures(sheet, row + 1, 1, list(limits), value_columns=1)
    for table, defined in limits.items():
        book.name(table, defined)


def _picker(sheet: Sheet, typed: Input, column: int) -> Area:
    return sheet.put(typed, 4, column, styles.TYPED_LABEL).area


def _sums(sheet: Sheet, dif: Dif) -> None:
    groups, mh = dif.groups, dif.mh
    panels.title(sheet, "Groups", "Everyone is measured together. Here each item's column is added up for each group.")
    sheet.zoom, sheet.frozen, row = 85, (0, 1), 4

    def chart(table: Table, **looks: Any) -> None:
        nonlocal row
        down = GROUP if GROUP in table.axes else STRATUM
        area = panels.grid(sheet, row, 1, down, ITEM, table, heading=table.title, caption=table.about, **looks)
        row = area.bottom + 2

    chart(groups.residual_sum, colours=signed_scale(10), right=[GROUPS.size])
    for table in (groups.variance_sum, groups.step, groups.measure, groups.se, groups.score, groups.count):
        chart(table, results=[groups.measure])

    sheet.text(row, 1, "Mantel-Haenszel", styles.TITLE)
    sheet.heighten(row, 26)
    room = "A stratum is the persons of one ability. These are for the two groups that are chosen on DIF."
    full = "Edits have made more strata than there is room for. Save this, and run “moulton workbook” on it."
    sheet.put(Table("Note", choose(present(mh.strata.fit), room, full)), row + 1, 1, styles.NOTE)
    row += 3
    totals = {mh.deviation: mh.deviation_sum, mh.variance: mh.variance_sum, **mh.odds_terms}
    for table, total in totals.items():
        chart(table, below=[total], titles={total: "Sum"}, right=[mh.strata.ability])
    for tally in mh.tallies:
        chart(tally.count)
        chart(tally.score)
