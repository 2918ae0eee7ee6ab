"""The JSON that scripts rely on. Each key is written out here, so that renaming a field cannot change it.

Keys may be added, never renamed or dropped.
"""

import json
from typing import Any

Document = dict[str, Any]


def dumps(document: Any) -> str:
    return json.dumps(document, allow_nan=False) + "\n"


def strand_sign(strand: int) -> str:
    return "+" if strand > 0 else "-"
