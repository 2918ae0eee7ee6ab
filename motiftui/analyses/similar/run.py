"""Which motifs of past runs resemble these."""

from motiftui.analyses.inputs import Inputs, PastMotif
from motiftui.analyses.similar.result import PastMatch, QueryMatches, Result
from motiftui.analyses.similar.spec import Options
from motiftui.model.alphabet import parse_alphabet
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.names.labelled import LabelledMotif
from motiftui.runtime.context import Context
from motiftui.stats.comparison.similarity import most_similar


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    queries = inputs.motifs["motifs"]
    found = []
    for query in queries:
        found.append(QueryMatches(query, _find_matches(query, inputs.history, options)))
        context.report.progress(len(found) / len(queries), "comparing")
    return Result(found)


def _find_matches(query: LabelledMotif, history: list[PastMotif], options: Options) -> list[PastMatch]:
    alphabet = query.motif.alphabet
    comparable = {letters for letters in {past.letters for past in history} if parse_alphabet(letters).suits(alphabet)}
    others = [past for past in history if past.letters in comparable and past.label != query.label]
    matrices = [ProbabilityMatrix(past.matrix) for past in others]
    neighbours = most_similar(
        query.motif.matrix, matrices, alphabet.double_stranded, most=options.top, least=options.least
    )
    return [
        PastMatch(
            id=past.label,
            run_id=past.run_id,
            algorithm=past.algorithm,
            set_name=past.set_name,
            consensus=past.consensus,
            similarity=neighbour.similarity,
            offset=neighbour.offset,
            strand=neighbour.strand,
            matrix=matrices[neighbour.index],
        )
        for neighbour in neighbours
        for past in [others[neighbour.index]]
    ]
