"""What `Simulation.render` gives."""

import pathlib
from dataclasses import dataclass, field

from ._arguments import Path


@dataclass(frozen=True)
class Picture:
    """A PNG image, which a notebook shows."""

    png: bytes = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes it to a file."""
        pathlib.Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png
