"""The names of factors and of their families, as people say them. Libraries spell them in ways of their own."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from motiftui.model.names.matches import Naming

_MAX_FACTORS = 10

# The large families of RNA-binding proteins.
_RNA_BINDING = re.compile(
    r"HNRNP|SRSF|RBM\d|RBMS|RBFOX|ELAV|CELF|PTBP|PCBP|PABP|PUM|IGF2BP|KHDRBS|MBNL|NOVA|QKI|TIAL?1|CPEB|MSI\d|TRA2|U2AF",
    re.IGNORECASE,
)
_MIN_COLLECTION, _MIN_RNA_SHARE = 5, 0.1

_SERIAL_NAME = re.compile(r"(MEME|STREME|DREME|motif)[-_]?\d+(-.*)?|\d+-[A-Z]+(,BestGuess.*)?|\d*")
# Each finds the factor in a motif's name.
_FACTOR_PATTERNS = [
    r"([^()/]+)\([^/]*\)/.*",  # HOMER: GATA3(Zf)/iTreg-Gata3-ChIP-Seq/Homer
    r"\(([^()]+)\)_\(.*",  # CIS-BP, in MEME's format: (Arid3a)_(Mus_musculus)_(DBD_1.00)
    r"([^_]+?)(?:_HUMAN|_MOUSE|\.H\d\d[A-Z]+\.).*",  # HOCOMOCO: AHR_HUMAN, AHR.H12CORE.0.P.B
    r"([^_]+)_(?:[A-Z]{1,2}|primary|secondary)",  # ATtRACT: PUM2_G. UniPROBE: Arid3a_primary
]
# JASPAR's families follow TFClass and Plant-TFClass. The first pattern that is found gives the usual name.
_FAMILY_NAMES = {
    r"^Three-zinc finger Kruppel": "KLF/SP/EGR",
    r"[Zz]inc finger|zinc ribbon|C2H2|^(Unknown|Uncharacterized)$": "",  # a fold, whose members share no motif
    r"^([Gg]roup )?[A-KS]$": "bZIP",
    r"^(Type II|MIKC)$": "MADS",
    r"^C6 zinc cluster": "Zn cluster",
    r"^(Fos|Jun|B-ATF)-related": "AP-1/ATF",
    r"^Interferon-regulatory": "IRF",
    r"^Nuclear factor 1": "NFI",
    r"^Heteromeric CCAAT": "NFY",
    r"^Regulators of differentiation": "MEF2",
    r"^Responders to external": "SRF",
    r"^Early B-Cell": "EBF",
    r"^TEF-1|^TEA domain": "TEAD",
    r"^Tal-|^Helix-Loop": "bHLH",
    r"^C4-GATA": "GATA",
    r"^Paired (domain|plus|box)": "PAX",
    r"^(TBX\d|Brachyury|TBrain)-": "T-box",
}
# Zinc-finger proteins that do share a motif, by the subfamilies of TFClass, which JASPAR leaves out.
_SUBFAMILIES = {
    r"YY[12](-2)?|ZFP42|PHOL?": "YY1-like",
    r"SNAI\d|SCRT\d": "Snail-like",
    r"GLIS?\d|ZIC\d": "GLI-like",
    r"IKZF\d": "Ikaros",
}


@cache
def factor_name(name: str) -> str:
    for pattern in _FACTOR_PATTERNS:
        if found := re.fullmatch(pattern, name):
            return found[1]
    return name


def is_serial_name(name: str) -> bool:
    """Whether it is empty, or only the number that a search gave the motif, such as MEME-1 or HOMER's 1-TGACTCAT."""
    return bool(_SERIAL_NAME.fullmatch(name))


def are_rna_binding(names: Sequence[str]) -> bool:
    """Whether these are the names of a collection of RNA-binding proteins."""
    count = sum(bool(_RNA_BINDING.match(name)) for name in names)
    return len(names) >= _MIN_COLLECTION and count >= _MIN_RNA_SHARE * len(names)


@cache
def family_name(family: str) -> str:
    """A dimer's two families have :: between them."""
    if "::" in family:
        return "::".join(dict.fromkeys(filter(None, map(family_name, family.split("::")))))
    for pattern, name in _FAMILY_NAMES.items():
        if re.search(pattern, family):
            return name
    if abbreviation := re.search(r"\((\w+)\)", family):
        return abbreviation[1]
    return re.sub(r"-related|-type| DNA-binding| domain| factors?", "", family)


@cache
def name_known_motif(name: str, family: str) -> Naming:
    """From the name and the family that its library gives it."""
    factor = factor_name(name)
    subfamilies = (each for pattern, each in _SUBFAMILIES.items() if re.fullmatch(pattern, factor.upper()))
    return Naming(family_name(family) or next(subfamilies, ""), (factor,))


def merge_namings(namings: Sequence[Naming]) -> Naming:
    """The commonest family, with its factors in the order given. Of families that are as common, the first."""
    [(family, _)] = Counter(each.family for each in namings).most_common(1)
    spellings: dict[str, str] = {}  # Max and MAX are one factor of two species
    for factor in (factor for each in namings if each.family == family for factor in each.factors):
        spellings.setdefault(factor.upper(), factor)
    return Naming(family, tuple(spellings.values())[:_MAX_FACTORS])
