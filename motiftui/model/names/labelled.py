"""A motif under the label by which the user knows it."""

from dataclasses import dataclass

from motiftui.model.motif import Motif
from motiftui.model.names.factors import is_serial_name


@dataclass(frozen=True, eq=False)
class LabelledMotif:
    label: str  # such as 3.1, or a database's identifier
    motif: Motif
    # Of a motif that a run found:
    run_id: int | None = None
    searched: str | None = None  # the checksum of the run's set

    @property
    def name(self) -> str:
        return self.motif.display_name

    @property
    def factor(self) -> str | None:
        """The name that a run gave it, or that it has in a file or a library besides its label."""
        if self.motif.naming:
            return self.motif.naming.label
        is_named = self.run_id is None and self.motif.name not in (self.label, self.motif.consensus)
        return self.motif.name if is_named and not is_serial_name(self.motif.name) else None

    @property
    def title(self) -> str:
        return f"{self.label} {self.name}"
