"""Scoring both alleles of each variant, and ranking the changes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.scan.sources import choose_background, describe_background
from motiftui.analyses.spec import asks_both_strands
from motiftui.analyses.variants.alleles import Alleles, Tally, build_alleles
from motiftui.analyses.variants.binding import AffinityAlleleModel
from motiftui.analyses.variants.export import write_json, write_tsv
from motiftui.analyses.variants.models import AlleleModel, Effects, MatrixModel
from motiftui.analyses.variants.ranking import Ranking
from motiftui.analyses.variants.result import Result
from motiftui.analyses.variants.spec import Options
from motiftui.formats.sequences.genome import Genome, open_genome
from motiftui.formats.vcf import Variant, read_variants
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.runtime.context import Context
from motiftui.scanning.scan import DEFAULT_PVALUE, check_alphabet, matrix_finder
from motiftui.units import list_some

KEPT_CHANGES = 100_000
_BY_MODEL = (
    "Scores are the binding model's predictions: stronger and weaker say how a variant changes the prediction. Each "
    "variant is listed under the motif that matches best at its position."
)


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    matrices, notes = _build_matrix_model(options, inputs)
    model: AlleleModel = matrices
    unit = "bits"
    if arrays := inputs.models.get("motifs"):
        binding = BindingModel.from_arrays(arrays)
        model, unit = AffinityAlleleModel(binding, matrices, len(inputs.motifs["motifs"])), binding.link.unit
        notes.insert(0, _BY_MODEL)
    context.report.progress(0.0, "opening the genome")
    ranking, tally = rank_variants(
        model, read_variants(inputs.paths["vcf"]), open_genome(inputs.paths["genome"]), context
    )
    if not tally.outcomes["scored"]:
        raise InputError(" ".join([f"{options.vcf} has no variant that can be scored.", *tally.describe()]))
    has_site = ranking.effects["is_site"]
    result = Result(
        inputs.motifs["motifs"],
        ranking.rows(0, KEPT_CHANGES),
        change_count=len(ranking.effects),
        gains=int(np.count_nonzero(has_site[:, 1] > has_site[:, 0])),
        losses=int(np.count_nonzero(has_site[:, 0] > has_site[:, 1])),
        variant_count=tally.outcomes["scored"],
        mismatched=tally.outcomes["wrong"] + tally.outcomes["swapped"],
        notes=tally.describe() + notes,
        unit=unit,
    )
    if inputs.output:
        write = write_json if inputs.output.format == "json" else write_tsv
        inputs.output.write(map(str.encode, write(result, ranking.blocks())))
    elif result.change_count > KEPT_CHANGES:
        note = f"Only the largest {KEPT_CHANGES:,} changes are listed. Give --output to write them all."
        return replace(result, notes=[*result.notes, note])
    return result


def rank_variants(
    model: AlleleModel, variants: Iterable[Variant], genome: Genome, context: Context
) -> tuple[Ranking, Tally]:
    tally = Tally()

    def score_batches() -> Iterator[tuple[Alleles, Effects]]:
        done = 0
        for alleles, effects in context.map(
            lambda each: (each, model.score(each)), build_alleles(variants, genome, model.flank, tally)
        ):
            done += len(alleles.variants)
            context.report.progress(0.0, f"{done:,} variants scored")
            yield alleles, effects

    return Ranking(score_batches()), tally


def _build_matrix_model(options: Options, inputs: Inputs) -> tuple[MatrixModel, list[str]]:
    motifs, both_strands = inputs.plain_motifs(), asks_both_strands(options.strands)
    for motif in motifs:
        check_alphabet(motif, DNA)
    background = choose_background(options.background, inputs, DNA)
    # A wide, sharp motif reaches p = 1e-4 with words that fit it worse than they fit the background.
    pvalue, floor = (DEFAULT_PVALUE, 0.0) if options.pvalue is None else (options.pvalue, -np.inf)
    # A VCF does not say which strand is transcribed, so every motif is sought on both.
    finder = matrix_finder(
        motifs, DNA, pvalue, both_strands is not False, background, best_words=True, any_score=True, floor=floor
    )
    positive = " and a positive score" if floor == 0 else ""
    notes = [f"A site has p <= {pvalue:g}{positive}, against {describe_background(options.background)}."]
    short = np.flatnonzero(10.0**finder.least_log10_pvalues > pvalue * (1 + 1e-5)).tolist()
    if short:
        names = list_some([motifs[index].display_name for index in short])
        notes.append(f"No match to {names} can reach that p-value, so a perfect match counts as a site.")
    return MatrixModel(finder), notes
