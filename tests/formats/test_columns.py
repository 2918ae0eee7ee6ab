import numpy as np

from motiftui.formats.writing.columns import (
    format_counts,
    format_decimals,
    format_names,
    format_powers,
    format_texts,
    join_columns,
)
from motiftui.formats.writing.numbers import format_scientific
from motiftui.formats.writing.tables import write_table
from motiftui.model.results.table import Table, TableColumn

RANDOM = np.random.default_rng(1)


def lines(column, rows):
    return join_columns([column], rows).splitlines()


def test_counts_are_as_python_writes_them():
    values = np.concatenate(
        [[0, 9, 9999, 10_000, 10**8, 10**8 + 7, 2**40], (10 ** RANDOM.uniform(0, 10, 500)).astype(int)]
    )
    assert lines(format_counts(values), len(values)) == list(map(str, values))


def test_decimals_have_six_figures():
    values = np.concatenate(
        [[0, 1, -2, 7.25, 0.1, 100.001, 9.9999999], RANDOM.choice([1, -1], 500) * 10 ** RANDOM.uniform(-1, 5.9, 500)]
    )
    assert lines(format_decimals(values), len(values)) == [f"{value:.6g}" for value in values]
    assert lines(format_decimals(np.array([np.nan, -1e-9, 0.000012, -np.inf]), b"."), 4) == [".", "0", "0.000012", "."]


def test_powers_are_as_single_ones_are_written():
    logs = np.concatenate([[0, -3, -3.0001, -1000.5, 2.301], RANDOM.uniform(-120, 0, 2000).round(4)])
    assert lines(format_powers(logs), len(logs)) == list(map(format_scientific, logs))


def test_columns_of_any_script_and_of_no_rows():
    names = format_names(["unused", "é", "", "名前"], np.array([3, 1, 2]))
    assert join_columns([names, b"x", [b"p=", format_powers(np.array([-2, np.nan, 0]))]], 3) == (
        "名前\tx\tp=1.00e-02\né\tx\tp=\n\tx\tp=1.00e+00\n"
    )
    assert join_columns([format_counts(np.empty(0, int)), format_decimals(np.empty(0))], 0) == ""


def test_an_empty_cell_stays_empty_beside_one_that_needs_escaping():
    assert lines(format_texts(["=a", "", "b"]), 3) == ["'=a", "", "b"]


def test_a_heading_made_from_a_users_name_stays_one_cell_of_text():
    table = Table([TableColumn(key, "", "count", [1]) for key in ("=1+1_count", "fold_in_a\tb")])
    assert "".join(write_table(table)) == "'=1+1_count\tfold_in_a b\n1\t1\n"
