"""Differential item functioning: is an item harder for one group than for equally able persons of another?"""

from moulton.rasch.analysis import Analysis
from moulton.rasch.diagnostics.groups import GROUP, GROUP_NUMBER, GROUPS, GroupMeasures
from moulton.rasch.diagnostics.mantel_haenszel import MantelHaenszel
from moulton.tables import (
    Axis,
    Expr,
    Input,
    Table,
    as_text,
    cases,
    choose,
    flag,
    floor,
    made_once,
    position,
    present,
    same_text,
    sqrt,
    t_tails,
    tidy,
    when,
)

GROUP_PAIR = Axis("pair of groups", rank=GROUP.rank - 0.25)
ALPHA = 0.05
MODERATE, LARGE = 1 / 2.35, 1.5 / 2.35  # logits; ETS counts in units of 1/2.35 logit
MODERATE_SIZE = Table("Moderate", MODERATE, "Logits. A smaller contrast seldom matters.")
LARGE_SIZE = Table("Large", LARGE, "Logits. Both limits are those of ETS, the Educational Testing Service.")


def room_for(groups: int) -> dict[Axis, int]:
    return {GROUP: groups, GROUP_PAIR: groups * (groups - 1) // 2}


class Contrast:
    """Between the groups with these numbers."""

    def __init__(self, groups: GroupMeasures, first: Table, second: Table) -> None:
        def both(table: Table) -> list[Table]:
            sides = {"first": first, "second": second}.items()
            return [Table(f"{table.title}, {side} group", table.at({GROUP: at}), table.about) for side, at in sides]

        self.names, self.measures, self.extremes = both(GROUPS.name), both(groups.measure), both(groups.extreme)
        self.errors, self.counts = (se1, se2), (n1, n2) = both(groups.se), both(groups.count)
        self.contrast = Table(
            "Contrast", self.measures[0] - self.measures[1], "Above 0, the item is harder for the first group."
        )
        self.se = Table("Joint SE", sqrt(se1**2 + se2**2), "How far chance alone typically moves the contrast.")
        self.t = Table("t", self.contrast / self.se, "The contrast in standard errors.")
        welch = self.se**4 / (se1**4 / (n1 - 1) + se2**4 / (n2 - 1))
        self.df = Table("df", when((n1 > 1) & (n2 > 1), welch), "Degrees of freedom, by Welch's formula.", digits=1)
        self.p = Table("p", t_tails(self.t, self.df), "How often chance alone gives a t this far from 0.", digits=3)

    def stands_out(self, tests: Table) -> Expr:
        """Large enough to matter, and beyond chance even for the largest of so many contrasts (Bonferroni)."""
        return (abs(self.contrast) >= MODERATE_SIZE) & (self.p * tests < ALPHA)

    @property
    def is_small(self) -> Expr:
        """Even allowing for error."""
        return abs(self.contrast) + 2 * self.se < LARGE_SIZE


def ets_class(size: Table, se: Table, p: Table) -> Expr:
    return cases(
        ((abs(size) < MODERATE_SIZE) | (p >= ALPHA), "A"),
        ((abs(size) >= LARGE_SIZE) & ((abs(size) - MODERATE_SIZE) / se > 1.645), "C"),
        otherwise="B",
    ).unless_blank(se)


class Choice:
    """A group that is picked by name, or else another."""

    def __init__(self, title: str, besides: Table | None = None) -> None:
        self.typed = Input(title, text=True)
        named = flag(same_text(tidy(GROUPS.name), tidy(as_text(self.typed)))) * GROUP_NUMBER
        found = Table("Number if chosen", choose(present(GROUPS.size), named, 0), digits=0).max()
        number = choose(found > 0, found, 1)
        if besides:
            number = choose(found.equals(0) | found.equals(besides), choose(besides > 1, 1, 2), found)
        self.number = Table(title, number, digits=0)


class Dif:
    def __init__(self, analysis: Analysis) -> None:
        self.groups = groups = GroupMeasures(analysis)

        # The reading looks at every pair: 1 and 2, then 1 and 3, 2 and 3, and so on.
        pair = position(GROUP_PAIR)
        second = Table("Second group", floor((3 + sqrt(8 * pair - 6)) / 2), digits=0)
        self.pairs = pairs = Contrast(groups, Table("First group", pair - (second - 1) * (second - 2) / 2), second)
        self.tests = Table("Contrasts", pairs.p.count(), "One for each item and pair of groups.", digits=0)
        self.flagged = Table("Size of t if it stands out", when(pairs.stands_out(self.tests), abs(pairs.t)))
        self.severity = Table("Largest such t", when(self.flagged.count(GROUP_PAIR) > 0, self.flagged.max(GROUP_PAIR)))
        at_worst = Table("Pair if so", when(self.flagged >= self.severity, pair), digits=0)
        self.worst_pair = Table(
            "Pair that differs most", at_worst.min(GROUP_PAIR).unless_blank(self.severity), digits=0
        )
        self.in_doubt = Table("Joint SE if in doubt", when(flag(pairs.is_small).equals(0), pairs.se))

        self.first = Choice("First group")
        self.second = Choice("Second group", besides=self.first.number)
        self.chosen = chosen = Contrast(groups, self.first.number, self.second.number)
        self.mh = mh = MantelHaenszel(analysis, self.first.number, self.second.number)
        about = "A is not shown to matter, B is moderate and C is large. Small groups nearly always get A."
        self.ets_contrast = Table("ETS class", ets_class(chosen.contrast, chosen.se, chosen.p), about)
        self.ets = Table("ETS class", ets_class(mh.log_odds, mh.se, mh.p), about) if mh.se else self.ets_contrast


@made_once
def dif_for(analysis: Analysis) -> Dif:
    return Dif(analysis)
