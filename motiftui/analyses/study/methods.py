"""A paragraph for a paper's methods, which names only what this study did."""

from motiftui.analyses.enrich.notes import describe_comparison, describe_comparisons
from motiftui.analyses.study.findings import name_control
from motiftui.analyses.study.result import Result
from motiftui.stats.comparison.similarity import SAME_MOTIF_SIMILARITY
from motiftui.units import format_count, format_probability


def describe_methods(result: Result) -> str:
    sets, sentences = result.sets, []
    sentences += [sentence for study in sets for sentence in study.history]
    sentences.append(f"The analysis used the study command of motiftui {result.version}, with seed {result.seed}.")
    sentences += [f"The {study.noun}s were compared with {name_control(result, study)}." for study in sets]
    sentences += [study.search for study in sets]
    if result.library:
        sentences += [
            f"The {format_count(result.library_size, 'known motif')} of {result.library} were tested for enrichment "
            "by counting the sequences with a site, at the best threshold for each motif, with a correction for that "
            "choice.",
            *(describe_comparison(sets[0].comparison) if len(sets) == 1 else ()),
        ]
    if any(study.known for study in sets):
        sentences.append(
            f"Motifs with a correlation of {SAME_MOTIF_SIMILARITY} or more were merged into families, and a family of "
            "known motifs alone was kept if it stayed enriched with the discovered motifs' sites masked, or had a "
            "fixed spacing with the lead."
        )
    if result.library and any(family.discovered and family.motif.naming for _, family in result.families):
        sentences.append("Discovered motifs were named by matching them against the library.")
    if any(family.centrality for _, family in result.families):
        sentences.append(
            "Central enrichment was tested with a binomial test on each sequence's best site, as in CentriMo."
        )
    if any(study.enriched and study.enriched[0].motif.alphabet.nucleic for study in sets):
        sentences.append("The lead motif was tested for a fixed spacing with each enriched family, as in SpaMo.")
    if len(sets) == 2:
        sentences.append("Motifs were also sought in each set with the other as its control.")
    if result.across and result.across.motifs:
        across = describe_comparisons(result.across.comparisons)[0]
        sentences.append(f"In the table of motifs by sets, {across[0].lower()}{across[1:]}")
    if result.annotation:
        sentences.append(f"Each sequence was assigned to the nearest transcription start in {result.annotation}.")
    sentences += [f"A finding needed an E-value below {format_probability(result.log10_cutoff)}.", result.credit]
    return " ".join(dict.fromkeys(filter(None, sentences)))
