"""Features that are not counts: a full table of real numbers, such as topic shares or an encoder's vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Vectors:
    """A dense table of segments by features.

    Attributes
    ----------
    values
        One row a segment. They may be negative, unless they are shares.
    totals
        If each row holds shares of a whole, the number of words in that whole. None for signed values.
    length
        The length of a row once it is scaled. Its square is the table's weight beside a table of counts.
    """

    values: np.ndarray
    totals: np.ndarray | None = None
    length: float = 1.0

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: np.ndarray) -> Vectors:
        return Vectors(self.values[rows], None if self.totals is None else self.totals[rows], self.length)

    @property
    def width(self) -> int:
        """The number of features."""
        return self.values.shape[1]

    @property
    def is_signed(self) -> bool:
        """Whether the values are free real numbers, which cannot be read as frequencies."""
        return self.totals is None

    def transformed(self) -> np.ndarray:
        """The values as they are scaled: shares by their square roots, as frequencies are, and others as they are."""
        values = self.values.astype(np.float32, copy=False)
        return values if self.is_signed else np.sqrt(values)

    @staticmethod
    def stack(parts: Sequence[Vectors]) -> Vectors:
        """The rows of all the parts, in order."""
        values = np.vstack([part.values for part in parts])
        totals = [part.totals for part in parts if part.totals is not None]
        return Vectors(values, np.concatenate(totals) if totals else None, parts[0].length)
