"""What a run asks of SLURM."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from motiftui.model.errors import ParameterError
from motiftui.parameters import Form, Option

_NAME = r"[^\s\x00-\x1f\x7f]{1,200}"
_PATTERNS = {
    "partition": (_NAME, "must be a name, or several with commas between, without spaces"),
    "account": (_NAME, "must be a name without spaces"),
    "time": (
        r"(?=.*[1-9])(\d{1,4}-)?\d{1,7}(:\d{1,4}){0,2}",
        "must be like 30 (minutes), 2:00:00 or 1-12, and above 0",
    ),
    # A bare number would mean megabytes, and 0 a whole node: both are more often slips than meant.
    "memory": (r"[1-9]\d{0,8}[MGT]B?|default", "must be like 4G or 500M, or default for the cluster's own"),
}


@dataclass(frozen=True, kw_only=True)
class SlurmOptions(Form):
    partition: Annotated[str | None, Option("The SLURM partition.", empty="the cluster's default")] = None
    account: Annotated[str | None, Option("The account to charge.", empty="your default")] = None
    time: Annotated[str, Option("Each run's time limit: minutes, H:MM:SS or D-HH.")] = "1:00:00"
    memory: Annotated[str, Option("Each run's memory, such as 4G or 500M; or default, to ask for none.")] = "4G"
    cores: Annotated[int, Option("Each run's cores.", 1, 1024)] = 1

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        options = super().parse(values)
        for name, (pattern, problem) in _PATTERNS.items():
            value = getattr(options, name)
            if value is not None and not re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE):
                raise ParameterError(name, f"{problem}, not {value!r}")
        return options
