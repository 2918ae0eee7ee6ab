"""The search of DNA, RNA and custom alphabets: find the best motif, mask its sites, and repeat."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.notes import note_groups
from motiftui.algorithms.common.profile import trim_flanks, with_sites
from motiftui.algorithms.common.repeats.profile import Repeat, trace_repeat
from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.algorithms.discover.controls.composition import describe_composition, log10_composition_evalue
from motiftui.algorithms.discover.details import BACKGROUND, GIVEN_CONTROLS, OWN_CONTROLS, SearchDetails
from motiftui.algorithms.discover.ranking import is_duplicate, is_significant
from motiftui.algorithms.discover.repeats import describe_repeat, find_commonest_repeat
from motiftui.algorithms.discover.rounds import Finding, Round
from motiftui.algorithms.discover.sets import cut_long, prepare_sets
from motiftui.algorithms.discover.settings import SHARED
from motiftui.algorithms.discover.spec import Parameters
from motiftui.datasets.controls import sample_sequences
from motiftui.datasets.groups.adapters import mask_adapters
from motiftui.datasets.groups.find import with_groups
from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.scan import find_sites
from motiftui.stats.artefacts import LONG_REPEAT, shape_flag
from motiftui.stats.significance import LOG10_SIGNIFICANT

_SEARCH_COST = 40  # nats, roughly, of a motif that is tested against controls


def find_motifs(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    return _Search(with_groups(sequences), parameters, context).run()


class _Search:
    def __init__(self, sequences: SequenceSet, parameters: Parameters, context: Context) -> None:
        self.sequences, self.parameters, self.context = sequences, parameters, context
        self.rng = np.random.default_rng(parameters.seed)
        self.widths = parameters.widths(sequences.shape)
        asked = parameters.strands and parameters.strands == "both"
        self.both_strands = sequences.alphabet.uses_both_strands(asked)
        controls = context.sets.get("control") or sequences.default_control
        self.inserts = mask_adapters(sequences)
        self.unmasked = self.sets = prepare_sets(self.inserts, controls, parameters.seed)
        self.findings: list[Finding] = []
        self.sites: dict[Motif, Sites] = {}  # in the whole set
        self.repeat: Motif | None = None
        self.notes: list[str] = []
        self.tried_known = False

    @property
    def motifs(self) -> list[Motif]:
        return [finding.motif for finding in self.findings]

    def run(self) -> Result:
        if self.sequences.alphabet.nucleic:
            self._mask_common_repeats()
        done, failures = 0.0, 0
        for _ in range(self.parameters.motifs + SHARED.spare_rounds):
            remaining = self.parameters.motifs - sum(map(self._counts, self.motifs))
            # With real controls, the thorough search may first turn up a motif that they share.
            if remaining == 0 or failures == (1 if self.sets.controls is None else 2):
                break
            start, done = done, done + (1 - done) / (remaining + 0.2)
            findings = self._search_round(staged(self.context, f"motif {len(self.motifs) + 1}", start, done))
            if not findings:
                break
            earlier = self.motifs  # the parts of one blend are alike, but no duplicates of each other
            taken = [self._take(finding, earlier) for finding in findings]
            failures += not any(taken)
        return self._report()

    def _search_round(self, stage: Context) -> list[Finding]:
        """The best motif that is left, or the motifs that are blended in it."""
        if not any(self.sets.targets.shape.letter_counts):
            return []
        use_known = self.parameters.known and self.sequences.alphabet == DNA
        search = Round(self.sets, self.both_strands, self.widths, use_known, self.rng, stage)
        finding = search.search_quickly()
        is_leftover = (
            finding and finding.is_significant and is_duplicate(finding.motif.matrix, self.motifs, self.both_strands)
        )
        if not (finding and (finding.is_beyond_doubt or is_leftover)):
            finding = search.search_thoroughly(finding)
            self.tried_known |= search.tries_known
        if not self.motifs and (finding is None or finding.evidence < SHARED.firm_evidence):
            word = search.search_subtle_word()
            if word and (finding is None or word.evidence > finding.evidence):
                finding = word
        is_open = self.both_strands and self.parameters.strands is None and not self.motifs
        if is_open and finding and finding.is_significant and search.keeps_to_one_strand(finding.motif):
            self.both_strands = False
            self.notes.append(
                "The first motif's sites are on one strand, so only the given strand was searched. To search "
                "both, use --strands both."
            )
            return self._search_round(Context(stage.threads))
        return search.part(finding) if finding else []

    def _take(self, finding: Finding, earlier: list[Motif]) -> bool:
        """Mask the finding, and list it if it is new and good enough. False if nothing better can be expected.

        A matrix may separate the sets well and yet be explained by the background: then the search goes on.
        """
        motif = replace(finding.motif, log10_evalue=finding.log10_evalue)
        assert motif.rule is not None and motif.log10_evalue is not None
        self.context.report.log(f"{motif.consensus} has log10 E = {motif.log10_evalue:.1f}.")
        repeat = None
        if self.sequences.alphabet.nucleic and not shape_flag(motif.matrix):
            sites = find_sites(motif, self.sets.targets, self.context)
            repeat = trace_repeat(self.sets.intact, sites, motif.width, motif.log10_evalue)
        if repeat:
            self._set_aside(repeat)
            self.sets = self.sets.mask_target_sites(repeat.sites, SHARED.repeat_margin)
            if not repeat.explains(motif):
                return True
        self.sets = self.sets.mask_motif(finding.core or motif, self.context)
        if repeat:
            return True
        is_listed = finding.log10_evalue < (0 if self.motifs else SHARED.max_log10_evalue)
        if is_listed and not is_duplicate(motif.matrix, earlier, self.both_strands):
            self.findings.append(finding._replace(motif=self._trim(motif, finding.is_word)))
            self.context.report.found([self._with_sites(each) for each in self._rank()])
        return is_significant(motif) or finding.separation > SHARED.chance_separation

    def _mask_common_repeats(self) -> None:
        """They are looked for in the whole set, as most of their copies are already missing from the search's."""
        sample = sample_sequences(cut_long(self.inserts), SHARED.repeat_letters, self.parameters.seed)
        for _ in range(SHARED.repeat_searches):
            if not (repeat := find_commonest_repeat(sample, self.context)):
                break
            self._set_aside(repeat)
            sample = repeat.mask(sample, self.context)

    def _set_aside(self, repeat: Repeat) -> None:
        self.sets = self.sets.mask(lambda sequences: repeat.mask(sequences, self.context))
        self.repeat = self.repeat or describe_repeat(repeat, self.sequences, self.widths)

    def _trim(self, motif: Motif, is_word: bool) -> Motif:
        """With its sites in the sequences that were searched. A word keeps all its letters."""
        motif = replace(motif, sites=find_sites(motif, self.unmasked.targets, self.context))
        if is_word:
            return motif
        return trim_flanks(motif, self.unmasked.targets, self.widths[0], self.context)

    def _with_sites(self, motif: Motif, scored: Motif | None = None) -> Motif:
        if motif not in self.sites:
            self.sites[motif] = find_sites(motif, self.sequences, self.context)
        return with_sites(scored or motif, self.sites[motif])

    def _compare_composition(self) -> Motif | None:
        """It is a finding only if it remains once the motifs are masked."""
        if "control" not in self.context.sets:
            return None
        assert self.sets.controls is not None and self.unmasked.controls is not None
        pairs = (self.unmasked.targets, self.unmasked.controls), (self.sets.targets, self.sets.controls)
        log10_evalues = [log10_composition_evalue(*pair) for pair in pairs]
        if max(log10_evalues) >= LOG10_SIGNIFICANT:
            return None
        motif, note = describe_composition(*pairs[0], log10_evalues[0], self.widths[-1], self.both_strands)
        self.notes.append(note)
        return motif

    def _counts(self, motif: Motif) -> bool:
        """Whether it is one of the motifs that were asked for. A simple one is, if it beat real controls."""
        return is_significant(motif) and (self.sets.controls is not None or not shape_flag(motif.matrix))

    def _rank(self) -> list[Motif]:
        """Against real controls, by evidence. A Bayes factor favours long, rare motifs, so otherwise by separation."""

        def order(finding: Finding) -> tuple[bool, bool, float]:
            merit = finding.separation if self.sets.controls is None else finding.evidence
            return not finding.is_significant, not self._counts(finding.motif), -merit

        return [finding.motif for finding in sorted(self.findings, key=order)][: self.parameters.motifs]

    def _report(self) -> Result:
        """Significant motifs; then a difference of composition, any best guess and a long repeat, if there is room."""
        ranked, targets, controls = self._rank(), self.unmasked.targets, self.unmasked.controls
        found = sum(map(is_significant, ranked))
        listed = list(filter(None, [*ranked[:found], self._compare_composition(), *ranked[found:], self.repeat]))
        listed = listed[: self.parameters.motifs]
        motifs = []
        for motif, scored in zip(
            listed, score_motifs(listed, targets, controls, self.context, seed=self.parameters.seed), strict=True
        ):
            assert scored.score is not None
            score = scored.score
            if motif is self.repeat:
                score = replace(score, log10_pvalue=None, held_out=False, flag=LONG_REPEAT)
            elif motif.score is None:  # the E-value has allowed for composition, so only its shape can flag it
                score = replace(score, flag=shape_flag(motif.matrix))
            motifs.append(self._with_sites(motif, replace(scored, score=score)))
        details = SearchDetails(
            sequences_searched=len(targets),
            compared_with=self._name_comparison(),
            known_motifs_tried="JASPAR CORE" if self.tried_known else None,
            confirmed=any(each.is_confirmed and each.motif in listed for each in self.findings),
        )
        return Result(motifs, self.notes + self._list_notes(), details.to_json())

    def _name_comparison(self) -> str:
        if self.sets.controls is None:
            return BACKGROUND
        return GIVEN_CONTROLS if "control" in self.context.sets else OWN_CONTROLS

    def _has_few_controls(self) -> bool:
        """Whether a site in every target and in no control would hardly pay for the search."""
        assert self.unmasked.controls is not None
        targets, controls = len(self.unmasked.targets), len(self.unmasked.controls)
        return targets * np.log1p(controls / targets) < _SEARCH_COST

    def _list_notes(self) -> list[str]:
        assert self.sequences.groups is not None
        notes = note_groups(len(self.sequences), len(np.unique(self.sequences.groups)))
        if "control" in self.context.sets and self._has_few_controls() and not any(map(is_significant, self.motifs)):
            notes.append("There are too few controls to find a significant motif. Give more, or omit --control.")
        if self.inserts is not self.sequences:
            notes.append("The constant ends of the sequences, such as a library's primers, were left out.")
        if self.repeat:
            notes.append("A long repeat, such as a transposon, was masked. It has no E-value: its copies count once.")
        if self.sets.coding:
            notes.append("The sequences seem to be coding, so the search's shuffles kept their reading frames.")
        if self.sequences.shape.longest > SHARED.max_uncut_length:
            notes.append(
                f"Long sequences were cut into pieces, and the percentages are of those {len(self.unmasked.targets):,} "
                "pieces."
            )
        return notes
