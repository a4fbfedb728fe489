"""A background: passages by many other writers of the same language, which show what variation is ordinary."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylo_core.audit.names import same_person
from stylo_core.audit.overlap import shared_text
from stylo_core.corpus.sampling import sampled
from stylo_core.corpus.words import language_of, word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.errors import StyloError
from stylo_core.features.segments import Segments
from stylo_core.features.windows import separate_windows
from stylo_core.io.loading import load
from stylo_core.io.pack import SUFFIX, read_pack
from stylo_core.runtime.cache import cached
from stylo_core.runtime.paths import DATA

BUNDLED_BACKGROUNDS = {"en": "eltec-english", "fr": "french-25", "de": "eltec-german"}
AUTO = "auto"
NONE = "none"
FEWEST_WRITERS = 5
MOST_WINDOWS = 1500
_MOST_WORDS = 1_000_000

BackgroundChoice = str | os.PathLike[str] | Corpus | None
""""auto", "none" or None, a bundled name, a path, or a corpus."""


@dataclass(frozen=True)
class Background:
    """Other writers' works.

    Attributes
    ----------
    name
        What an answer calls it.
    corpus
        The works, of which a large corpus gives a sample.
    whole
        The works before sampling, in which shared text is looked for.
    """

    name: str
    corpus: Corpus
    whole: Corpus

    @cached_property
    def names(self) -> list[str]:
        """Its writers. A work without an author counts as a writer of its own."""
        return list(dict.fromkeys(map(_writer_of, self.corpus.works)))

    @cached_property
    def writers(self) -> np.ndarray:
        """Each work's writer, by their place in `names`."""
        number = {name: place for place, name in enumerate(self.names)}
        return np.array([number[_writer_of(work)] for work in self.corpus.works])

    @property
    def usual_words(self) -> float:
        """The median length of its works."""
        return float(np.median(word_counts(self.corpus)))

    def windows(self, size: int) -> Segments:
        """Its passages of one length."""
        return separate_windows(self.corpus, size, MOST_WINDOWS)

    def writers_named(self, authors: Iterable[str]) -> set[int]:
        """The writers who may be one of these authors."""
        authors = list(authors)
        labelled = set(self.corpus.authors)
        return {
            place
            for place, name in enumerate(self.names)
            if name in labelled and any(same_person(name, author) for author in authors)
        }

    def writers_holding(self, texts: Corpus) -> list[set[int]]:
        """For each text, the writers whose works share text with it. Counts without their text show none."""
        if not texts.source.has_text:
            return [set() for _ in texts.works]
        writer_of = {work.file: int(writer) for work, writer in zip(self.corpus.works, self.writers, strict=True)}
        return [{writer_of[one.file] for one in holdings} for holdings in shared_text(self.whole, texts.works)]

    def writers_of(self, known: Corpus) -> tuple[int, ...]:
        """The writers who must be left out beside these works: their authors, by name or by shared text."""
        return _writers_of(self, known)


def background_for(texts: Corpus, choice: BackgroundChoice = AUTO) -> Background | None:
    """The background that was asked for.

    Parameters
    ----------
    texts
        The known works, whose language decides for "auto", and whose typography a path is read with.
    choice
        "auto" for the bundled background of that language, "none" or None, a bundled name, a path, or a corpus.
        A bundled name always means a pack, so that no answer depends on what has been downloaded.
    """
    if choice == AUTO:
        choice = BUNDLED_BACKGROUNDS.get(language_of(texts))
    choice = read_background(choice, fold=texts.is_folded)
    if isinstance(choice, Corpus):
        return _sample_of(choice, choice.name)
    return None if choice in (None, NONE) else _bundled(str(choice))


def read_background(choice: BackgroundChoice, *, fold: bool) -> BackgroundChoice:
    """The same choice, with a path read into a corpus, so that many texts need not each read it again."""
    if isinstance(choice, Corpus) or choice in (None, AUTO, NONE, *BUNDLED_BACKGROUNDS.values()):
        return choice
    assert choice is not None
    return load(choice, pack=True, fold=fold)


def rows_without(writers: np.ndarray, left_out: Sequence[int]) -> np.ndarray:
    """The places in `writers` that are not left out."""
    return np.flatnonzero(~np.isin(writers, left_out))


@cached()
def _writers_of(background: Background, known: Corpus) -> tuple[int, ...]:
    return tuple(sorted(background.writers_named(known.authors).union(*background.writers_holding(known))))


@cached()
def _sample_of(corpus: Corpus, name: str) -> Background:
    if not corpus.works:
        raise StyloError("The background holds no work; give other writers' texts, or none.")
    words_of_a_work = max(_MOST_WORDS // len(corpus.works), 1000)
    return Background(name, sampled(corpus, words_of_a_work), corpus)


@cached()
def _bundled(name: str) -> Background:
    corpus = read_pack((DATA / "backgrounds" / (name + SUFFIX)).read_bytes(), name)
    return Background(name, corpus, corpus)


def _writer_of(work: Work) -> str:
    return work.author or work.label("volume_of") or work.file
