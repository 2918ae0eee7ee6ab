"""The figures that COSMO reports."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.details import Details, Key
from motiftui.algorithms.common.trees.details import StoredAlignment, StoredTree


@dataclass(frozen=True)
class MotifDetails(Details):
    """Of one window of the alignment."""

    first_column: Annotated[int, Key("first column")]  # counted from 1
    parsimony_score: Annotated[int, Key("parsimony score")]
    expected_score: Annotated[float, Key("expected score")]  # given the amino acids and codon usage
    log10_pvalue: Annotated[float, Key("log10 p-value")]
    amino_acids: Annotated[str, Key("amino acids")]  # the commonest at each codon that the window touches
    alignment: StoredAlignment


@dataclass(frozen=True)
class SearchDetails(Details):
    """Of the whole search, and the fitted codon model."""

    windows_tested: Annotated[int, Key("windows tested")]
    kappa: Annotated[float, Key("transition ratio")]
    omega: Annotated[float, Key("dN/dS")]
    substitutions_per_codon: Annotated[float, Key("substitutions per codon")]  # over the whole tree
    tree: StoredTree
