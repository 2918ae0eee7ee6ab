"""The JSON columns of a project file. A key may be added; to change one needs a migration.

Motifs and their matches, which workers write too, are in formats/storage/.
"""

from typing import Any

from motiftui.model.sets.history import Step
from motiftui.project.sets.answer import PlantedAnswer
from motiftui.project.sets.summary import ScoreSummary, Summary
from motiftui.stats.comparison.accuracy import Accuracy
from motiftui.workers.slurm.options import SlurmOptions

Json = dict[str, Any]


def summary_to_json(summary: Summary) -> Json:
    return {
        "letters": summary.letters,
        "sequences": summary.sequences,
        "total_length": summary.total_length,
        "shortest": summary.shortest,
        "median": summary.median,
        "longest": summary.longest,
        "letter_counts": summary.letter_counts,
        "masked": summary.masked,
        "duplicates": summary.duplicates,
        "in_genome": summary.in_genome,
        "notes": summary.notes,
        "groups": summary.groups,
        "overlapping": summary.overlapping,
        "scores": _scores_to_json(summary.scores) if summary.scores else None,
        "why_unscored": summary.why_unscored,
        "unknown_letters": summary.unknown_letters,
        "controls": summary.controls,
    }


def summary_from_json(stored: Json) -> Summary:
    return Summary(
        letters=stored["letters"],
        sequences=stored["sequences"],
        total_length=stored["total_length"],
        shortest=stored["shortest"],
        median=stored["median"],
        longest=stored["longest"],
        letter_counts=stored["letter_counts"],
        masked=stored["masked"],
        duplicates=stored["duplicates"],
        in_genome=stored["in_genome"],
        notes=stored["notes"],
        groups=stored.get("groups"),
        overlapping=stored.get("overlapping", 0),
        scores=_scores_from_json(stored["scores"]) if stored.get("scores") else None,
        why_unscored=stored.get("why_unscored", ""),
        unknown_letters=stored.get("unknown_letters", ""),
        controls=stored.get("controls", 0),
    )


def _scores_to_json(scores: ScoreSummary) -> Json:
    return {"name": scores.name, "lowest": scores.lowest, "highest": scores.highest, "missing": scores.missing}


def _scores_from_json(stored: Json) -> ScoreSummary:
    return ScoreSummary(stored["name"], stored["lowest"], stored["highest"], stored["missing"])


def step_to_json(step: Step) -> Json:
    return {"action": step.action, "text": step.text, "values": step.values}


def step_from_json(stored: Json) -> Step:
    return Step(stored["action"], stored["text"], stored["values"])


def answer_to_json(answer: PlantedAnswer) -> Json:
    return {
        "consensus": answer.consensus,
        "width": answer.width,
        "sites": answer.site_count,
        "mismatches": answer.mismatches,
        "log10_chance_motifs": answer.log10_chance_motifs,
    }


def answer_from_json(stored: Json) -> PlantedAnswer:
    return PlantedAnswer(
        consensus=stored["consensus"],
        width=stored["width"],
        site_count=stored["sites"],
        mismatches=stored["mismatches"],
        log10_chance_motifs=stored["log10_chance_motifs"],
    )


def accuracy_from_json(stored: Json) -> Accuracy:
    """It is stored as its public JSON, which `accuracy_document` writes."""
    return Accuracy(
        tp=stored["tp"],
        fp=stored["fp"],
        fn=stored["fn"],
        tn=stored["tn"],
        site_tp=stored["site_tp"],
        site_fp=stored["site_fp"],
        site_fn=stored["site_fn"],
    )


def slurm_to_json(options: SlurmOptions) -> Json:
    return {
        "partition": options.partition,
        "account": options.account,
        "time": options.time,
        "memory": options.memory,
        "cores": options.cores,
    }


def slurm_from_json(stored: Json) -> SlurmOptions:
    """Unchecked, so that a run with bad options can still be listed. They are checked when it is staged."""
    default = SlurmOptions()
    return SlurmOptions(
        partition=stored.get("partition", default.partition),
        account=stored.get("account", default.account),
        time=stored.get("time", default.time),
        memory=stored.get("memory", default.memory),
        cores=stored.get("cores", default.cores),
    )
