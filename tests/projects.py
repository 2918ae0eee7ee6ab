"""Projects with finished runs, made without a search so that screens and listings are quick and stable."""

import dataclasses

import numpy as np

from motiftui.algorithms.common.columns import site_counts
from motiftui.formats.storage.motifs import PackedMotif
from motiftui.model.consensus import spell_consensus
from motiftui.model.motif import Motif, Rule, Score
from motiftui.model.sites import make_sites
from motiftui.project.forms import ImportOptions, PlantOptions
from motiftui.project.project import Project
from motiftui.project.results.runs import Request
from motiftui.project.sets.importing import import_file
from motiftui.project.sets.truth import plant_set
from motiftui.workers.directory import Outcome
from tests.data import SAMPLES


def motif_at(sequences, sites, held_out=True):
    counts = site_counts(sequences, sites, int(sites["end"][0] - sites["start"][0]))
    matrix = counts / counts.sum(axis=1, keepdims=True)
    score = Score(0.9, 0.1, 9.0, -12.0, 0.93, 8.0, held_out)
    consensus = spell_consensus(matrix, sequences.alphabet)
    rule = Rule("matrix", 8.0, "best", sequences.alphabet.nucleic)
    return Motif(consensus, sequences.alphabet, matrix, sequences.frequencies(), sites, -9.2, rule, score)


def finish(project, ids, motifs, status="done", **fields):
    outcome = Outcome(status, [PackedMotif.of(motif) for motif in motifs], seconds=0.41, **fields)
    project.job_queue.finish([(ticket, outcome) for ticket in project.job_queue.active() if ticket.id in ids])


def finished_run(project, info, motifs, algorithm="meme", name=None, status="done", **values):
    ids = project.runs.queue([Request.of(algorithm, info, values)], name, None)
    finish(project, ids, motifs, status)
    return project.runs.get(ids[0])


def crp_sites(project, info, trim=0, strand=1):
    """The true sites, from the headers."""
    starts = [[int(word) - 1 for word in text.split()] for text in project.sets.records(info).descriptions]
    owners, flat = np.repeat(range(len(starts)), list(map(len, starts))), np.concatenate(starts)
    return make_sites(owners, flat + trim, flat + 22 - trim, strand, -5.5)


def sample_project(path):
    """Runs 1 and 2 find the CRP site, on opposite strands and at two widths. Run 3 half finds a planted motif."""
    project = Project(path)
    crp = import_file(project.sets, str(SAMPLES / "crp.fa"), ImportOptions())
    sequences = project.sets.sequences(crp)
    other = dataclasses.replace(motif_at(sequences, make_sites([0, 1], [0, 9], [6, 15])), log10_evalue=4.0)
    finished_run(project, crp, [motif_at(sequences, crp_sites(project, crp)), other], width=22)
    finished_run(project, crp, [motif_at(sequences, crp_sites(project, crp, 3, -1))], "gibbs", width=16)
    planted = plant_set(project, PlantOptions(width=8, mismatches=1, sequences=6, length=60))
    sites = project.sets.truth(planted).copy()
    moved = (sites["start"][3:] + 26) % 52
    sites["start"][3:], sites["end"][3:] = moved, moved + 8
    finished_run(project, planted, [motif_at(project.sets.sequences(planted), sites)], width=8)
    return project
