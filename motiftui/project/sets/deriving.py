"""Making a set from another."""

from dataclasses import replace

from motiftui.datasets import derive
from motiftui.model.errors import InputError
from motiftui.project.forms import DeriveOptions
from motiftui.project.project import Project
from motiftui.project.results.references import resolve_motifs
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.selecting import select_by_motif
from motiftui.project.sets.sets import NewSet


def derive_set(project: Project, parent: SetInfo, options: DeriveOptions) -> SetInfo:
    """The steps that are asked for, in the order of the options."""
    sets = project.sets
    records, suffixes = sets.records(parent), []
    for reference, present in ((options.with_motif, True), (options.without_motif, False)):
        if reference:
            motifs = resolve_motifs(project, reference)
            records = select_by_motif(records, parent.checksum, reference, motifs, options.pvalue, present=present)
            suffixes.append("with" if present else "without")
    if options.top:
        records = derive.keep_top(records, options.top)
        suffixes.append(f"top{options.top}")
    if options.trim:
        records = derive.trim(records, options.trim)
        suffixes.append(f"trim{options.trim}")
    if options.mask_repeats:
        records = derive.mask_repeats(records)
        suffixes.append("masked")
    if options.drop_duplicates:
        records = derive.drop_duplicates(records)
        suffixes.append("unique")
    if options.shuffle:
        records = derive.shuffle(records, options.seed)
        suffixes.append("shuffled")
    if options.gc_matched:
        records = derive.match_in_genome(records, options.gc_matched, options.seed)
        suffixes.append("controls")
    if not suffixes:
        raise InputError(
            "Choose at least one step: with-motif, without-motif, top, "
            "trim, mask-repeats, drop-duplicates, shuffle or gc-matched."
        )
    # Groups are found afresh: trimming, masking or leaving out a go-between can part related sequences.
    records = replace(records, groups=None)
    name, source = "-".join([parent.name, *suffixes]), f"derived from {parent.name}"
    return sets.add(NewSet(records, options.name, name, source, library=parent.library))
