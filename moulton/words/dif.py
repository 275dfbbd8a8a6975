"""What the groups' contrasts say. Where the groups are small, that is "cannot tell", and never "no DIF"."""

from moulton.rasch.analysis import Analysis
from moulton.rasch.axes import ITEM
from moulton.rasch.diagnostics.dif import GROUP_PAIR, LARGE, Dif, dif_for
from moulton.rasch.diagnostics.groups import GROUP_NUMBER, GROUPS
from moulton.rasch.diagnostics.sorting import foremost
from moulton.tables import Expr, Table, cases, choose, fixed, join, made_once, present, when
from moulton.words.reading import listed_by_severity

CANNOT_TELL = "cannot tell"


def finding(analysis: Analysis) -> Table:
    dif = dif_for(analysis)
    why = " Equally able persons differ by more than chance would give. Only reading an item can say if that is unfair."
    said = cases(
        (GROUPS.size.count() < 2, "There are not yet two groups to compare. Fill in the Group column on Observed."),
        (
            GROUPS.unplaced > 0,
            join(
                "There is room for ",
                GROUP_NUMBER.count(),
                " groups, and more were typed. Check their spelling, or save this and run “moulton workbook” on it.",
            ),
        ),
        (dif.groups.search.unfinished, "Not settled. Save this workbook and run “moulton workbook” on it."),
        (dif.tests.equals(0), "Cannot tell: no item has two marks from each of two groups."),
        otherwise=listed_by_severity(_mentions(analysis, dif), dif.severity, why, _nothing_found(dif)),
    )
    return Table("Groups (DIF)", said.unless_blank(analysis.method.solution.found))


def _mentions(analysis: Analysis, dif: Dif) -> Expr:
    item = foremost(ITEM, dif.severity)
    pair = Table("Its pair", dif.worst_pair.at({ITEM: item}), digits=0)
    contrast = Table("Its contrast", dif.pairs.contrast.at({GROUP_PAIR: pair, ITEM: item}))
    first, second = (name.at({GROUP_PAIR: pair}) for name in dif.pairs.names)
    groups = choose(contrast > 0, join(first, " than for ", second), join(second, " than for ", first))
    label = analysis.figures[ITEM].label.at({ITEM: item})
    return join(label, " (", fixed(abs(contrast), 1), " logits harder for ", groups, ")").unless_blank(contrast)


def _nothing_found(dif: Dif) -> Expr:
    doubtful, tested = dif.in_doubt.count(), dif.pairs.contrast.count()
    which = choose(doubtful < tested, join(doubtful, " of the ", tested, " contrasts"), "any contrast")
    unsure = join(
        "Cannot tell. No item stands out, but with groups of this size ",
        which,
        " could still be large: each is uncertain by about ",
        fixed(dif.in_doubt.sum() / doubtful, 1),
        " logits.",
    )
    clear = f"No item differs much: even allowing for error, every contrast is under {LARGE:.2f} logits."
    return choose(doubtful > 0, unsure, clear)


@made_once
def verdict(dif: Dif) -> Table:
    """On each item, for the two groups that are chosen."""
    pair = dif.chosen
    harder = join("harder for ", choose(pair.contrast > 0, *pair.names))
    tested = cases((pair.stands_out(dif.tests), harder), (pair.is_small, "small at most"), otherwise=CANNOT_TELL)
    starred = when(pair.extremes[0] + pair.extremes[1] > 0, " *")
    return Table("Verdict", join(choose(present(pair.p), tested, CANNOT_TELL), starred).unless_blank(pair.contrast))
