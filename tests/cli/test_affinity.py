import numpy as np
import pytest

from tests.data import SAMPLES, random_strings

TOY = SAMPLES / "toy"


def test_a_table_is_learned_stored_and_used(cli, tmp_path):
    run = cli.json("run", "affinity", TOY / "reporter.tsv")
    assert [motif["details"]["effect"] > 0 for motif in run["motifs"]] == [True, False]
    assert all(text in cli("show", 1).stdout for text in ("+ first motif", "effect -", "predicted against measured"))
    assert cli("show", 1, "--ascii").stdout.isascii()

    (path := tmp_path / "new.fa").write_text(
        f">plain\n{'AC' * 25}\n>site\n{'AC' * 10}ATGACGTCAT{'AC' * 10}\n>blank\nNNNN\n"
    )
    plain, site, blank = cli.json("predict", 1, path, "--explain")["scores"]
    assert (plain["sequence"], blank["score"]) == ("plain", None)
    assert site["score"] > plain["score"] + 1
    assert 20 <= np.argmax(site["contributions"]) < 30
    assert len(cli("export", "a1", "--format", "tsv").stdout.splitlines()) == 105
    assert "<svg" in cli("export", "a1", "--format", "svg").stdout
    assert "each letter's contribution" in cli("show", "a1").stdout
    assert "fitted to this set" not in cli("show", "a1").stdout
    assert "fitted to this set" in cli("predict", 1, "reporter").stdout

    words = TOY / "variants.vcf", "--genome", TOY / "genome.fa.gz"
    by_model, by_matrix = cli.json("variants", 1, *words), cli.json("variants", "1.2", *words)
    assert len(by_model["variants"]) == by_model["scored"] > len(by_matrix["variants"])
    assert by_model["variants"][0]["change"] < 0 < by_matrix["variants"][0]["change"]  # a repressor's site is gained


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("kind", "high", "numeric column"),
        ("a\tb", "{0}.5\t{0}.25", "several columns"),
        ("signal", "7", "one constant value"),
    ],
)
def test_a_table_without_usable_scores_is_refused_with_the_flag(cli, tmp_path, header, cells, cause):
    rows = [f"{text}\t{cells.format(number)}" for number, text in enumerate(random_strings(1, 40, 30))]
    (path := tmp_path / "table.tsv").write_text("\n".join([f"sequence\t{header}", *rows]))
    error = " ".join(cli.error("run", "affinity", path).split())
    assert all(text in error for text in (cause, "--scores COLUMN", "--learn control"))
