"""Reading Newick trees, and fitting them to a set's records."""

import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from Bio.Phylo import NewickIO

from motiftui.formats.text import normalise_text
from motiftui.model.errors import InputError
from motiftui.model.sets.tree import Tree
from motiftui.units import list_some

MOST_CHARACTERS = 5_000_000
MOST_NODES = 200_000
DEEPEST = 10_000

# Besides Newick's [comments], FootPrinter's trees have // comments, and people add # lines.
_TOKEN = re.compile(
    r"""(?P<comment> \[ [^\]]* \] | // [^\n]* | ^ [ \t]* \# [^\n]* )
      | (?P<quoted> ' (?: [^'\n] | '' )*+ ' | " [^"\n]* " )
      | (?P<mark> [(),:;] )
      | (?P<word> (?: [^\s(),:;\[\]/] | /(?!/) )++ )
      | (?P<stray> \S )""",
    re.VERBOSE | re.MULTILINE,
)
_CURLY_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def read_tree(text: str, names: Sequence[str]) -> Tree:
    """The tree of these records alone. Case does not matter, nor do spaces, dashes and dots for underscores.

    A leaf `NAME*` takes any record that starts with NAME and has no leaf of its own. Where the tree gives no branch
    lengths, each branch that is left after pruning has length 1.
    """
    newick, labels = _normalise_newick(text)
    clades = _postorder(next(NewickIO.parse(io.StringIO(newick))).root)
    leaves = {id(clade): labels[int(clade.name[1:])] for clade in clades if not clade.clades and clade.name}
    records = _match_records(leaves, names)
    parents: list[int] = []
    lengths: list[float] = []
    node_records: list[int] = []

    def add_node(record: int, children: Sequence[int] = ()) -> int:
        for child in children:
            parents[child] = len(parents)
        parents.append(-1)
        lengths.append(0.0)
        node_records.append(record)
        return len(parents) - 1

    nodes: dict[int, int] = {}
    for clade in clades:
        children = [nodes[id(child)] for child in clade.clades if id(child) in nodes]
        children += [add_node(record) for record in records.get(id(clade), ())]
        if children:
            node = nodes[id(clade)] = children[0] if len(children) == 1 else add_node(-1, children)
            lengths[node] += max(clade.branch_length or 0.0, 0.0)  # neighbour joining can give negative ones
    if not any(lengths[:-1]):
        lengths = [1.0] * len(lengths)
    return Tree(parents, [*lengths[:-1], 0.0], node_records)


def _normalise_newick(text: str) -> tuple[str, list[str]]:
    """The tree with each label as `n` and its index, and the labels.

    Biopython skips what it cannot read, and keeps only the last word of a name, so the grammar is checked here.
    """
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The tree is too large: the limit is {MOST_CHARACTERS / 1e6:.0f} MB.")
    text = normalise_text(text, "The tree").translate(_CURLY_QUOTES)
    if text.lstrip()[:6].upper() == "#NEXUS":
        raise InputError("The tree is in NEXUS format. Save it as Newick, such as ((human,mouse),chicken);")
    if text.count("(") + text.count(",") > MOST_NODES:
        raise InputError(f"The tree is too large: the limit is {MOST_NODES:,} nodes.")
    pieces: list[str] = []
    labels: list[str] = []
    last, last_end = "", 0  # the kind of the token before: a mark, "name" or "length"
    for token in _TOKEN.finditer(text):
        kind, word = token.lastgroup, token[0]
        if kind == "comment":
            continue
        if kind == "word" and last == "name" and "\n" not in text[last_end : token.start()] and len(labels[-1]) < 1000:
            labels[-1] += " " + word
        elif last == ":" and _is_length(word):
            pieces.append(f"{min(float(word), 1e100):e}")
            last = "length"
        elif kind in ("word", "quoted") and last in ("(", ",", ")"):
            pieces.append(f"n{len(labels)}")
            labels.append(word if kind == "word" else word[1:-1].replace("''", "'"))
            last = "name"
        elif kind == "mark" and last in _FOLLOWS[word]:
            pieces.append(word)
            last = word
        else:
            line = text.count("\n", 0, token.start()) + 1
            problem = "the file goes on after its first tree" if last == ";" else f"{word[:30]!r} is out of place"
            raise InputError(f"Cannot read the tree as Newick: on line {line}, {problem}.")
        last_end = token.end()
    _check_nesting([piece for piece in pieces if piece in "(),"], last)
    return "".join(pieces), labels


_NODE_ENDS = ("name", "length", ")")
_FOLLOWS = {"(": ("", "(", ","), ",": _NODE_ENDS, ")": _NODE_ENDS, ":": ("name", ")"), ";": _NODE_ENDS}


def _is_length(word: str) -> bool:
    try:
        return math.isfinite(float(word))
    except ValueError:
        return False


def _check_nesting(marks: list[str], last: str) -> None:
    depths = list(accumulate({"(": 1, ",": 0, ")": -1}[mark] for mark in marks))
    if not depths:
        raise InputError("The tree is empty. It must be Newick, such as ((human,mouse),chicken);")
    if max(depths) > DEEPEST:
        raise InputError(f"The tree is nested too deeply: the limit is {DEEPEST:,} levels.")
    if depths[-1] != 0 or min(depths[:-1], default=0) < 1 or last == ":":
        raise InputError(
            f"The tree's brackets do not pair up round one root: it has {marks.count('('):,} '(' and "
            f"{marks.count(')'):,} ')'."
        )


def _postorder(root: Any) -> list[Any]:
    """Biopython's own walks recurse, and so fail on deep trees."""
    order, stack = [], [root]
    while stack:
        order.append(stack.pop())
        stack += order[-1].clades
    return order[::-1]


def _normalise_name(name: str) -> str:
    return re.sub(r"[\s_.\-]+", "_", name.strip()).casefold()


def _match_records(leaves: dict[int, str], names: Sequence[str]) -> dict[int, list[int]]:
    exact, loose, by_prefix = defaultdict(list), defaultdict(list), defaultdict(list)
    for leaf, label in leaves.items():
        exact[label].append(leaf)
        loose[_normalise_name(label)].append(leaf)
        if "*" in label:
            by_prefix[_normalise_name(label.partition("*")[0])].append(leaf)
    # A FASTA id stops at the first space, where a leaf's name may go on.
    first_words = Counter(_normalise_name(label.partition(" ")[0]) for label in leaves.values())
    for leaf, label in leaves.items():
        if first_words[word := _normalise_name(label.partition(" ")[0])] == 1:
            loose.setdefault(word, [leaf])
    records, missing = defaultdict(list), []
    for record, name in enumerate(names):
        key = _normalise_name(name)
        prefixes = (key[:end] for end in range(min(len(key), 200), 0, -1))
        found = exact.get(name) or loose.get(key) or next(filter(None, map(by_prefix.get, prefixes)), [])
        if len(found) > 1:
            raise InputError(f"The tree has {len(found)} leaves that match the record {name}.")
        if found:
            records[found[0]].append(record)
        else:
            missing.append(name)
    if missing:
        raise InputError(
            f"The tree has no leaf for {list_some(missing, 10)}. Its leaves are {list_some(list(leaves.values()), 10)}."
        )
    return records
