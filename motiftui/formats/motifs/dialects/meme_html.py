"""The web pages of MEME, STREME and DREME, which hold their results as JSON in a script."""

import json
import re
from collections.abc import Iterator

from motiftui.formats.motifs.entry import MotifEntry


def is_html(text: str) -> bool:
    return re.match(r"\s*<(!doctype\s+html|html)", text, re.IGNORECASE) is not None


def parse_meme_html(text: str) -> Iterator[MotifEntry]:
    start = re.search(r"\bvar\s+data\s*=\s*(?={)", text)
    if not start:
        raise ValueError("it is a web page, but not one from MEME 4.10 or later, STREME or DREME. Give the .txt file")
    try:
        data = json.JSONDecoder().raw_decode(text, start.end())[0]
        alphabet, options = data["alphabet"], data.get("options", {})
        letters = alphabet["symbols"]
        if not isinstance(letters, str):  # as it was before MEME 4.11
            letters = "".join(symbol["symbol"] for symbol in letters[: alphabet["ncore"]])
        frequencies = data.get("background", alphabet).get("freqs", ())
        both_strands = options.get("revcomp", options.get("strands", "both") == "both")
        for motif in data["motifs"]:
            yield MotifEntry(
                str(motif["id"]),
                str(motif.get("alt", "")),
                letters,
                [[float(share) for share in row] for row in motif["pwm"]],
                dict(zip(letters, map(float, frequencies), strict=False)),
                sites=str(motif.get("nsites", "")),
                evalue=str(motif.get("test_evalue") or motif.get("evalue", "")),
                probabilities=True,
                strands=2 if both_strands else 1,
            )
    except json.JSONDecodeError as error:
        raise ValueError(f"the page is damaged or cut short, at line {error.lineno}") from error
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("the page holds no matrices, as those of MEME, STREME and DREME do") from error
