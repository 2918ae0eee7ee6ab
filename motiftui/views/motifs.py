"""One motif: its logo, figures and matrix."""

from collections.abc import Callable

from rich.text import Text

from motiftui.logos.terminal import colour_letters, render_logo
from motiftui.model.alphabet import Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, reverse_complement
from motiftui.model.motif import Motif, Score
from motiftui.model.names.matches import Naming
from motiftui.project.results.motifs import StoredMotif
from motiftui.stats.comparison.naming import may_be_chance
from motiftui.stats.significance import is_significant
from motiftui.units import blank_controls, format_count, format_probability, format_scalars
from motiftui.views.parts.charts import render_distribution
from motiftui.views.parts.text import (
    GOOD,
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    flow_cells,
    format_decimal,
    join_side_by_side,
    label_value,
    render_facts,
    render_heading,
    wrap_text,
)

MOTIF_COLUMNS = (
    Column("Motif", right=True),
    Column("Consensus", max_width=34, min_width=16),
    Column("Factor", max_width=40, min_width=12),
    Column("Sites", right=True, priority=1),
    Column("E-value", right=True),
    Column("AUROC", right=True, priority=1),
    Column("Targets", right=True, priority=2),
    Column("Controls", right=True, priority=2),
    Column("Flag", priority=0),
)


def format_motif_row(stored: StoredMotif) -> list[Cell]:
    motif, score = stored.motif, stored.motif.score
    return [
        stored.label,
        colour_letters(blank_controls(motif.consensus), motif.alphabet),
        render_factor(motif),
        f"{stored.site_count:,}",
        render_evalue(motif.log10_evalue),
        format_auroc(score.auroc, score.held_out) if score else "",
        f"{score.target_share:.0%}" if score else "",
        f"{score.control_share:.0%}" if score else "",
        Text(score.flag.split()[-1], WARNING) if score and score.flag else "",
    ]


def render_factor(motif: Motif) -> Text:
    """The family, then its likeliest members; nothing where no match is convincing."""
    if not motif.naming:
        return Text()
    return Text.assemble(
        ("seeded from " if motif.seeded else "", QUIET), (blank_controls(motif.naming.label), f"bold {GOOD}")
    )


def render_naming(naming: Naming | None, seeded: bool = False) -> Text:
    if not naming:
        return Text("no convincing match", QUIET)
    return Text.assemble(("seeded from " if seeded else "like ", QUIET), (blank_controls(naming.label), f"bold {GOOD}"))


def format_auroc(auroc: float, held_out: bool | None) -> str:
    """A fitted AUROC, from version 0.1.0, cannot be compared with the others in a list."""
    return f"{auroc:.3f}" if held_out else "-"


def render_evalue(log10_evalue: float | None) -> Text:
    """Greyed out if it is not significant."""
    return Text(format_probability(log10_evalue), "" if is_significant(log10_evalue) else QUIET)


def fit_logo(
    matrix: ProbabilityMatrix,
    alphabet: Alphabet,
    canvas: Canvas,
    max_height: int = 13,
    offset: int = 0,
    span: int | None = None,
    gap: Gap | None = None,
) -> list[Text]:
    height = min(max(canvas.height, 4), max_height)
    return render_logo(
        matrix, alphabet, width=canvas.width, height=height, ascii=canvas.ascii, offset=offset, span=span, gap=gap
    )


def fit_motif_logo(motif: Motif, canvas: Canvas, max_height: int = 13) -> list[Text]:
    return fit_logo(motif.matrix, motif.alphabet, canvas, max_height, gap=motif.gap)


def format_effect(effect: float) -> str:
    return f"{effect:+,.0f}" if abs(effect) >= 100 else f"{effect:+.3g}"


def render_headline(stored: StoredMotif, width: int) -> list[Text]:
    motif, score = stored.motif, stored.motif.score
    parts: list[Cell] = [
        Text.assemble((f"{stored.label} ", "bold"), colour_letters(blank_controls(motif.consensus), motif.alphabet)),
        render_naming(motif.naming, motif.seeded) if motif.naming else "",
        format_count(stored.site_count, "site"),
        label_value("effect", format_effect(motif.details["effect"])) if "effect" in motif.details else "",
        "" if motif.log10_evalue is None else Text.assemble(("E ", QUIET), render_evalue(motif.log10_evalue)),
        Text("may be chance", WARNING) if may_be_chance(motif) else "",
        Text(f"beware: {score.flag}", WARNING) if score and score.flag else "",
    ]
    return flow_cells(parts, width)


def render_scores(motif: Motif, width: int) -> list[Text]:
    if not (score := motif.score):
        return []
    parts: list[Cell] = [
        f"in {score.target_share:.0%} of targets, {score.control_share:.0%} of controls",
        label_value("enrichment", f"{format_decimal(score.enrichment, 1 if (score.enrichment or 0) < 100 else 0)}x"),
        label_value("p", format_probability(score.log10_pvalue)),
        label_value("AUROC", format_decimal(score.auroc)),
        Text(_describe_testing(score), QUIET),
    ]
    return flow_cells(parts, width)


def _describe_testing(score: Score) -> str:
    if score.held_out:
        return "on held-out sequences"
    if score.flag:  # a long repeat or a difference of composition, which no run holds out
        return "on the fitted sequences"
    return "on the fitted sequences; rerun to cross-validate"


def render_motif_card(stored: StoredMotif, canvas: Canvas, max_height: int = 13) -> list[Text]:
    top, bottom = render_headline(stored, canvas.width), render_scores(stored.motif, canvas.width)
    return top + fit_motif_logo(stored.motif, canvas.shorten(len(top + bottom)), max_height) + bottom


def orient_matrix(motif: Motif, reverse: bool) -> ProbabilityMatrix:
    return reverse_complement(motif.matrix) if reverse else motif.matrix


def render_logo_page(stored: StoredMotif, canvas: Canvas, reverse: bool = False) -> list[Text]:
    motif, width = stored.motif, canvas.width
    top, scores = render_headline(stored, width), render_scores(motif, width)
    both_strands = motif.alphabet.has_complement and canvas.height >= 36
    logo_canvas = Canvas(
        width, (canvas.height - 12) // 2 if both_strands else canvas.height - len(top + scores) - 3, canvas.ascii
    )
    lines = [
        *top,
        Text(),
        *fit_logo(
            orient_matrix(motif, reverse),
            motif.alphabet,
            logo_canvas,
            15 if both_strands else 21,
            gap=motif.oriented_gap(reverse),
        ),
        Text(),
        *scores,
    ]
    if both_strands:
        lines += [Text(), render_heading("As found" if reverse else "Reverse complement", width)]
        lines += fit_logo(
            orient_matrix(motif, not reverse), motif.alphabet, logo_canvas, 11, gap=motif.oriented_gap(not reverse)
        )
    if motif.gap:
        lines += [Text(), render_heading("Length of the gap", width), *_render_gap_lengths(motif.gap, width)]
    figures = {"width": str(motif.width), "relative entropy": f"{motif.relative_entropy:.2f} bits"}
    return [*lines, Text(), *render_facts(figures | format_scalars(motif.details), width)]


def _render_gap_lengths(gap: Gap, width: int) -> list[Text]:
    lengths = range(min(gap.lengths), max(gap.lengths) + 1)
    percentages = [round(100 * gap.lengths.get(length, 0)) for length in lengths]
    title = Text("% of sites, by gap", QUIET)
    return render_distribution(percentages, lengths, title, min(width, 6 * len(lengths) + 5), 8)


def render_matrix_page(motif: Motif, canvas: Canvas, reverse: bool = False) -> list[Text]:
    """Probabilities, or percentages where they would not fit, as with twenty letters."""
    matrix, letters = orient_matrix(motif, reverse), motif.alphabet.letters
    narrow = 7 * len(letters) + 12 > canvas.width
    cell = 3 if narrow else 7
    bits = column_entropies(matrix, motif.background[::-1] if reverse else motif.background)
    lines = [
        Text.assemble(
            ("Pos", QUIET),
            colour_letters("".join(f"{each:>{cell}}" for each in letters), motif.alphabet),
            ("   Bits", QUIET),
        )
    ]
    for position, (row, entropy) in enumerate(zip(matrix, bits, strict=True), 1):
        line = Text.assemble((f"{position:>3}", QUIET))
        for share in row:
            shown = _format_percentage(share) if narrow else f"{share:.3f}"
            style = QUIET if share < 0.1 else ""
            if share == row.max():
                style = "bold"
            line.append(f"{shown:>{cell}}", style)
        lines.append(Text.assemble(line, f"{entropy:7.2f}"))
    if narrow:
        return wrap_text("In percent, where * is 100 and a dot is 0.", canvas.width, QUIET) + lines
    return lines


def _format_percentage(share: float) -> str:
    percent = round(100 * share)
    return {0: ".", 100: "*"}.get(percent, str(percent))


def render_aligned_logos(
    members: list[tuple[list[Text], ProbabilityMatrix, int]], alphabet: Alphabet, canvas: Canvas
) -> list[Text]:
    """Each member is its caption, its matrix as it should read, and its offset. The logos share the height."""
    first = min(offset for *_, offset in members)
    span = max(offset + len(matrix) for _, matrix, offset in members) - first
    captions = max(len(caption) for caption, *_ in members)
    logo_canvas = Canvas(canvas.width, max(canvas.height // len(members) - captions, 4), canvas.ascii)
    return [
        line
        for caption, matrix, offset in members
        for line in (*caption, *fit_logo(matrix, alphabet, logo_canvas, 10, offset=offset - first, span=span))
    ]


def render_beside_logo(motif: Motif, plot: Callable[[int, int], list[Text]], canvas: Canvas) -> list[Text]:
    """`plot(width, height)`, with the logo to its left where there is room, and else below."""
    height = min(max(canvas.height, 6), 16)
    if canvas.width < 120:
        if canvas.height >= 14:  # both fit
            height = min(canvas.height - 4, height)
        return plot(canvas.width, height) + fit_motif_logo(motif, canvas.shorten(height))
    half = canvas.width // 2
    return join_side_by_side(fit_motif_logo(motif, Canvas(half - 2, height, canvas.ascii)), plot(half, height), half)
