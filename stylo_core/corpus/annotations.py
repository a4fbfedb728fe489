"""The lemmas and tags that an edition gives its words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from stylo_core.runtime.identity import digest


@dataclass(frozen=True, repr=False)
class Annotations:
    """A tagged edition's tokens, in the order of the text. The four tuples have one item for each token.

    Attributes
    ----------
    starts, ends
        Token `i` is `text[starts[i]:ends[i]]`. The parts of a contraction, such as French *du*, share one span.
    lemmas, tags
        Each token's lemma and part of speech, as the edition writes them, or "" where it gives none.
    """

    starts: tuple[int, ...]
    ends: tuple[int, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]

    @classmethod
    def of(cls, tokens: Iterable[tuple[int, int, str, str]]) -> Annotations | None:
        """Gather tokens, each given as (start, end, lemma, tag). No tokens give None."""
        columns = tuple(zip(*tokens, strict=True))
        return cls(*columns) if columns else None

    def identity(self, labels: bool) -> object:
        """What stands for it in the cache."""
        return digest(self.starts, self.ends, self.lemmas, self.tags)

    def within(self, start: int, end: int, shift: int) -> list[tuple[int, int, str, str]]:
        """The tokens that lie wholly between two offsets, each moved by `shift` characters."""
        first = bisect_left(self.starts, start)
        stop = bisect_right(self.ends, end)
        return [
            (self.starts[index] + shift, self.ends[index] + shift, self.lemmas[index], self.tags[index])
            for index in range(first, stop)
        ]
