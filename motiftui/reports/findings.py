"""The sentences that open the report of a run, and of a comparison."""

from collections.abc import Mapping, Sequence

from motiftui.algorithms.affinity.account import Account
from motiftui.model.motif import Motif
from motiftui.model.results.report import Member, RunReport
from motiftui.stats.comparison.naming import may_be_chance
from motiftui.stats.significance import is_significant
from motiftui.units import format_count

_MOST_NAMED = 3


def is_doubtful(motif: Motif) -> bool:
    """Whether it failed its test, or may be an artefact."""
    return may_be_chance(motif) or bool(motif.score and motif.score.flag)


def describe_run(report: RunReport) -> list[str]:
    motifs = report.result.motifs
    sound = [motif for motif in motifs if not is_doubtful(motif)]
    if not motifs:
        return ["No motif was found."]
    if not sound:
        return ["No motif is both significant and free of signs of an artefact."]
    best = sound[0]
    first = f"The best motif is {best.consensus}"
    if best.naming:
        first += f", {'seeded from' if best.seeded else 'which matches'} {name_briefly(best)}"
    sentences = [f"{first}."]
    account = Account.from_details(report.result.details)
    if best.score and best.score.held_out and not (account and account.has_scores):
        sentences.append(f"It is in {describe_shares(best.score.target_share, best.score.control_share, 'sequence')}.")
    if best.log10_evalue is None:
        sentences.append("It has no E-value, so it may be chance.")
    elif others := [motif for motif in sound[1:] if motif.log10_evalue is not None]:
        sentences.append(f"Also significant: {list_motifs(others)}.")
    return sentences


def describe_shares(of_targets: float, of_controls: float, noun: str) -> str:
    targets, controls = (f"{each:.1%}" if 0 < each < 0.1 else f"{each:.0%}" for each in (of_targets, of_controls))
    return f"{targets} of the {noun}s and {controls} of the controls"


def describe_skill(account: Account) -> str:
    full = account.steps[-1]
    if not is_significant(account.log10_pvalue):
        return (
            f"A binding model predicts {'the scores of ' * account.has_scores}held-out sequences no better than chance."
        )
    if full.auroc is not None:
        return f"A binding model tells held-out sequences from their controls with an AUROC of {full.auroc:.3f}."
    return f"A binding model explains {max(full.explained, 0):.0%} of the variance of held-out sequences' scores."


def describe_agreement(
    runs: Mapping[int, RunReport], labels: Mapping[int, str], families: Sequence[Sequence[Member]]
) -> list[str]:
    """Only motifs that are not doubtful count."""
    shared: list[Motif] = []
    own: dict[int, list[Motif]] = {id: [] for id in runs}
    for family in families:
        sound = {
            each.run: motif
            for each in family[::-1]
            if not is_doubtful(motif := runs[each.run].result.motifs[each.motif])
        }
        if len(sound) == len(runs):
            shared.append(runs[family[0].run].result.motifs[family[0].motif])
        elif len(sound) == 1:
            [(id, motif)] = sound.items()
            own[id].append(motif)
    everyone = "both" if len(runs) == 2 else f"all {len(runs)}"
    sentences = [f"Found by {everyone}: {list_motifs(shared)}." if shared else f"No motif was found by {everyone}."]
    alone = [f"Only in {labels[id]}: {list_motifs(motifs)}." for id, motifs in own.items() if motifs]
    if len(alone) > _MOST_NAMED:
        alone = [f"{format_count(sum(map(len, own.values())), 'motif')} were each found only once."]
    return sentences + alone


def name_briefly(motif: Motif) -> str:
    """For a sentence: its likeliest factor, with the family, or else its consensus."""
    if not motif.naming:
        return motif.consensus
    factor, family = motif.naming.factors[0], motif.naming.family
    return f"{factor} ({family} family)" if family and family.upper() != factor.upper() else factor


def list_motifs(motifs: Sequence[Motif]) -> str:
    return list_names(list(map(name_briefly, motifs)))


def list_names(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > _MOST_NAMED + 1:
        distinct[_MOST_NAMED:] = [f"{len(distinct) - _MOST_NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(distinct[:-1]), distinct[-1]]))
