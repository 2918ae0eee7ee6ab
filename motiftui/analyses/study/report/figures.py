"""A study's plots."""

from motiftui.analyses.study.result import Family, Pair, Result, SetStudy
from motiftui.reports.logos import draw_logo
from motiftui.reports.plots import draw_bars, draw_positions, draw_predictions
from motiftui.reports.svg import Drawing, draw_caption, join_across, join_down


def draw_family_plots(study: SetStudy, family: Family) -> list[tuple[str, Drawing]]:
    """Each with a description."""
    plots = []
    if (test := family.centrality) and test.sites:
        drawing = draw_bars(test.positions, test.counts, "Distance from the centre", "Best sites", expected=test.curve)
        plots.append(("Sites by distance from the centre", drawing))
    elif len(family.motif.sites):
        plots.append(("Sites along their sequences", draw_positions(family.motif.sites, study.lengths)))
    if shares := family.by_rank:
        middles = [100 * (place + 0.5) / len(shares) for place in range(len(shares))]
        drawing = draw_bars(middles, [100 * each for each in shares], f"{study.ranking} (%)", "With a site (%)")
        plots.append(("Sequences with a site, by rank", drawing))
    return plots


def draw_gaps(pair: Pair) -> Drawing:
    """In the arrangement that has the preferred gap."""
    best = pair.spacing.gaps[0]
    own = [gap.gap for gap in pair.spacing.gaps if (gap.side, gap.strand) == (best.side, best.strand)]
    [counts] = [
        each.counts for each in pair.spacing.arrangements if (each.side, each.strand) == (best.side, best.strand)
    ]
    return draw_bars(range(len(counts)), counts, "Gap (red: p < 0.05)", "Pairs", marked=own)


def draw_logos(result: Result) -> Drawing:
    rows = [
        join_down([_caption(result, study, family), draw_logo(family.motif)])
        for study in result.sets
        for family in study.findings
    ]
    return join_down(rows or [draw_caption("No motif is significant.")])


def draw_plots(result: Result) -> Drawing:
    rows = []
    for study in result.sets:
        for family in study.findings:
            if plots := [drawing for _, drawing in draw_family_plots(study, family)]:
                rows += [_caption(result, study, family), join_across(plots)]
        if study.account:
            rows += [draw_caption(f"The binding model of {study.name}"), draw_predictions(study.account)]
        for pair in study.pairs:
            rows += [draw_caption(f"Spacing of {pair.first.name} and {pair.second.name}"), draw_gaps(pair)]
    return join_down(rows or [draw_caption("No motif is significant.")])


def draw_heat_map(result: Result) -> str | None:
    """As enrich draws it, which takes matplotlib. None where it would be empty."""
    if not (result.across and result.across.families):
        return None
    from motiftui.analyses.enrich.figure import draw

    return draw(result.across, "svg").decode()


def _caption(result: Result, study: SetStudy, family: Family) -> Drawing:
    return draw_caption(f"{family.number}. {family.name}" + (f", in {study.name}" if result.sets[1:] else ""))
