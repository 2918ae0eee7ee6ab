"""A study's tables."""

import re
from operator import itemgetter

import numpy as np

from motiftui.analyses.columns import CONSENSUS, CONTROLS, EVALUE, FOLD, TARGETS, read_from
from motiftui.analyses.spacing.export import GAP_COLUMNS, find_best_gap
from motiftui.analyses.study.result import Result, SetStudy
from motiftui.model.results.table import Table, TableColumn, tabulate


def tabulate_families(result: Result) -> Table:
    return tabulate(
        result.families,
        [
            ("set", "Set", "text", lambda row: row[0].name),
            ("motif", "Motif", "count", lambda row: row[1].number),
            ("name", "Name", "text", lambda row: (naming := row[1].motif.naming) and naming.label),
            ("verdict", "Verdict", "text", lambda row: row[1].verdict),
            *read_from(itemgetter(1), CONSENSUS, TARGETS, CONTROLS),
            ("enrichment", "Fold", "number", lambda row: row[1].fold),
            *read_from(itemgetter(1), EVALUE),
            (
                "log10_central_evalue",
                "Central E",
                "log10",
                lambda row: (test := row[1].centrality) and test.log10_evalue,
            ),
            ("effect", "Effect", "number", lambda row: row[1].effect),
            ("source", "Source", "text", lambda row: "discovered" if row[1].discovered else "known"),
            ("reason", "Reason", "text", lambda row: row[1].reason),
        ],
        lambda row: row[1].labelled,
    )


def tabulate_known(result: Result) -> Table:
    """A motif has no family where it is enriched only weakly, or only through the sites of others."""
    numbers = {(study, label): family.number for study, family in result.families for label in family.members}
    return tabulate(
        [(study, known) for study in result.sets for known in study.known],
        [
            ("set", "Set", "text", lambda row: row[0].name),
            ("id", "Known motif", "text", lambda row: row[1].label),
            ("name", "Name", "text", lambda row: row[1].enrichment.name),
            ("consensus", "Consensus", "text", lambda row: row[1].consensus),
            ("motif", "Family", "count", lambda row: numbers.get((row[0], row[1].label))),
            *read_from(lambda row: row[1].enrichment, TARGETS, CONTROLS, FOLD, EVALUE),
        ],
        lambda row: row[1].motif,
    )


def tabulate_pairs(result: Result) -> Table:
    return tabulate(
        [(study, pair) for study in result.sets for pair in study.pairs],
        [
            ("set", "Set", "text", lambda row: row[0].name),
            ("first", "First's id", "text", lambda row: row[1].first.label),
            ("first_name", "First", "text", lambda row: row[1].first.name),
            ("second", "Second's id", "text", lambda row: row[1].second.label),
            ("second_name", "Second", "text", lambda row: row[1].second.name),
            *read_from(lambda row: find_best_gap(row[1].spacing), *GAP_COLUMNS),
            *read_from(itemgetter(1), EVALUE),
        ],
    )


def tabulate_sequences(study: SetStudy) -> Table:
    """Each sequence's place, score and nearest gene, where they are known, and its number of sites of each family."""
    columns = [TableColumn("sequence", "Sequence", "text", study.names)]
    if study.origins:
        starts = np.array([origin.start for origin in study.origins])
        columns += [
            TableColumn("chromosome", "Chromosome", "text", [origin.chromosome for origin in study.origins]),
            TableColumn("start", "Start", "position", starts.tolist()),
            TableColumn("end", "End", "count", (starts + study.lengths).tolist()),
        ]
    if study.scores is not None:
        columns.append(TableColumn("score", "Score", "number", study.scores.tolist()))
    if genes := study.genes:
        distances = [each if name else None for name, each in zip(genes.names, genes.distances.tolist(), strict=True)]
        columns += [
            TableColumn("nearest_gene", "Nearest gene", "text", genes.names),
            TableColumn("distance_to_tss", "Distance", "count", distances),
        ]
    for family in study.findings:
        counts = np.bincount(family.motif.sites["sequence"], minlength=len(study.names)).tolist()
        key = f"motif_{family.number}_{'_'.join(re.findall(r'[A-Za-z0-9]+', family.name))}"
        columns.append(TableColumn(key, f"Motif {family.number}", "count", counts))
    return Table(columns)
