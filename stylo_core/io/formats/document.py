"""What every reader gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from stylo_core.corpus.annotations import Annotations
from stylo_core.corpus.divisions import Division
from stylo_core.corpus.spelling import Respelling
from stylo_core.corpus.work import Work
from stylo_core.errors import StyloError
from stylo_core.text.alignment import realigned


class OwnOutputError(StyloError):
    """The file is one of Stylo Lab's results. Among other files it is passed over without a word."""

    def __init__(self, message: str = "It is one of Stylo Lab's own results; give the texts themselves.") -> None:
        # Like any error, it must be possible to make it again from its message, as pickle does.
        super().__init__(message)


@dataclass(frozen=True)
class Document:
    """One text of a file, before it has a place in a corpus.

    Attributes
    ----------
    text
        The running text.
    cut
        The number of words left out, such as notes and running heads.
    labels
        What the file says of the text: author, title, year, gender.
    typography
        The signs that it used before they were folded.
    name
        What tells it from the other texts of its file, if the file holds several.
    headings
        The level and the words of each paragraph that is styled as a heading.
    divisions, annotations, respellings
        As in a Work.
    """

    text: str = field(repr=False)
    cut: int = 0
    labels: Mapping[str, str] = field(default_factory=dict)
    typography: Mapping[str, str] = field(default_factory=dict)
    name: str = ""
    headings: tuple[tuple[int, str], ...] = ()
    divisions: tuple[Division, ...] = ()
    annotations: Annotations | None = None
    respellings: tuple[Respelling, ...] = ()

    def respaced(self, text: str) -> Document:
        """The document with a text that differs from its own only in spaces, dashes and typography."""
        return self.moved(text, realigned(self.text, text, spans_of(self)))

    def moved(self, text: str, spans: Sequence[tuple[int, int]]) -> Document:
        """The document with another text. `spans` replace those of `spans_of`, and any that is empty is dropped."""
        remaining = iter(spans)
        divisions = [
            Division(old.kind, old.label, start, end)
            for old, (start, end) in zip(self.divisions, remaining, strict=False)
            if start < end
        ]
        respellings: list[Respelling] = []
        for old, (start, end) in zip(self.respellings, remaining, strict=False):
            if start < end and (not respellings or respellings[-1].end <= start):
                respellings.append(Respelling(old.spelling, old.text, start, end))
        annotations = None
        if tagged := self.annotations:
            tokens = zip(remaining, tagged.lemmas, tagged.tags, strict=True)
            annotations = Annotations.of((start, end, lemma, tag) for (start, end), lemma, tag in tokens if start < end)
        return replace(
            self, text=text, divisions=tuple(divisions), annotations=annotations, respellings=tuple(respellings)
        )


def spans_of(text: Document | Work) -> list[tuple[int, int]]:
    """The (start, end) of a text's divisions, then of its respellings, then of its tagged tokens."""
    spans = [(division.start, division.end) for division in text.divisions]
    spans += [(respelling.start, respelling.end) for respelling in text.respellings]
    if text.annotations:
        spans += zip(text.annotations.starts, text.annotations.ends, strict=True)
    return spans
