"""A pretrained encoder as features: each segment's mean vector, over the stretches of 50 words that it holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from stylo_core.corpus.source import StoredCounts
from stylo_core.corpus.words import language_of, tokens_of, word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.errors import StyloError
from stylo_core.features import characters
from stylo_core.features.dense import Vectors
from stylo_core.features.encoding.checkpoints import (
    Checkpoint,
    checkpoint_for,
    files_of,
    is_installed,
    local_files,
    width_of,
)
from stylo_core.features.encoding.network import METHOD
from stylo_core.features.encoding.running import STRETCH, vectors_of
from stylo_core.features.encoding.whitening import whitening
from stylo_core.features.layers import NAME, Layering
from stylo_core.features.segments import Segments
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import one_blas_thread
from stylo_core.settings import Settings

FAMILY = "encoder"
MOST_WORDS = 2_000_000
"""Of a larger corpus, the encoder reads a sample."""
STAND_IN = "Martin"
"""What the model reads for every name. It is a first name and a surname in many languages."""
CAUTION = (
    "The encoder may have read these texts when it was trained, and it knows subject as well as style. "
    "It has no words to show."
)
_NEARLY_ALL = 0.75


@dataclass(frozen=True)
class Encoder:
    """The extractor of a pretrained model's vectors.

    Attributes
    ----------
    layering
        How names are found.
    checkpoint
        The model.
    weight
        So many tables of counts weigh as much as it does.
    may_fetch
        Whether the user has asked for the model, so that it may be downloaded.
    one_in
        Of a text's stretches, one in so many is read.
    whitening
        What the vectors are multiplied by, once it is `fitted`.
    """

    layering: Layering
    checkpoint: Checkpoint
    weight: float = 1.0
    may_fetch: bool = False
    one_in: int = 1
    whitening: np.ndarray | None = field(default=None, repr=False)

    @staticmethod
    def of(layering: Layering, segments: Segments, number: int, settings: Settings) -> Encoder:
        """The encoder that `settings` name, or else the one for the known works' language."""
        if layering.words.drops_words:
            raise StyloError("The encoder reads whole passages, so no word can be left out; choose one or the other.")
        checkpoint = checkpoint_for(settings.encoder, language_of(layering.known))
        names_only = Layering(layering.known, layering.mask, layering.tagger)
        return Encoder(names_only, checkpoint, may_fetch=settings.encoder is not None)

    def fitted(self, segments: Segments) -> Encoder:
        """With the whitening that these segments of the known works give. They are encoded now."""
        read = self._overlaps(self.layering.known, segments).read
        return replace(self, whitening=_whitening(replace(self, weight=1.0), read))

    @property
    def label(self) -> str:
        """The family's name."""
        return FAMILY

    @property
    def key(self) -> str:
        """The name of its vectors in a pack."""
        return _key(self.checkpoint)

    def __len__(self) -> int:
        if self.whitening is not None:
            return len(self.whitening)
        return width_of(files_of(self.checkpoint, may_fetch=self.may_fetch))

    def names(self, columns: Iterable[int] | None = None) -> list[str]:
        """These dimensions, or all, by their numbers: they stand for no words."""
        return [f"dimension {column + 1}" for column in (range(len(self)) if columns is None else columns)]

    def prepare(self, corpus: Corpus, segments: Segments) -> None:
        """Encode what these segments need, and has not been encoded yet."""
        if corpus.source.has_text:
            self._of_texts(corpus, self._overlaps(corpus, segments).read)

    def count(self, corpus: Corpus, segments: Segments) -> Vectors:
        """The segments by the model's dimensions."""
        shares, vectors, _ = self.parts(corpus, segments)
        return Vectors(self.whitened(shares @ vectors), length=self.weight**0.5)

    @one_blas_thread
    def whitened(self, vectors: np.ndarray) -> np.ndarray:
        """The model's own vectors, as features."""
        return vectors if self.whitening is None else vectors @ self.whitening

    def parts(self, corpus: Corpus, segments: Segments) -> tuple[Any, np.ndarray, np.ndarray]:
        """What the segments' vectors are the means of. A pack's blocks stand for the stretches.

        Returns
        -------
        shares
            A SciPy sparse array of segments by stretches. A row sums to one.
        vectors
            Stretches by dimensions, before whitening.
        starts
            Each stretch's first word, in its work.
        """
        from scipy.sparse import csr_array

        overlaps = self._overlaps(corpus, segments)
        tables = self._tables(corpus, overlaps.read)
        vectors = np.concatenate(tables, dtype=np.float32) if tables else np.zeros((0, len(self)), np.float32)
        shares = overlaps.words / np.bincount(overlaps.rows, overlaps.words)[overlaps.rows]
        places = (overlaps.rows, overlaps.columns)
        matrix = csr_array((shares.astype(np.float32), places), shape=(len(segments), len(vectors)))
        return matrix, vectors, overlaps.starts

    def _overlaps(self, corpus: Corpus, segments: Segments) -> _Overlaps:
        if corpus.source.has_text:
            return _Overlaps.of(word_counts(corpus), segments, STRETCH, self.one_in)
        return _Overlaps.of(word_counts(corpus), segments, corpus.source.block, 1)

    def _tables(self, corpus: Corpus, read: dict[int, np.ndarray]) -> list[np.ndarray]:
        """For each work, the vectors of the stretches that are read."""
        if corpus.source.has_text:
            return self._of_texts(corpus, read)
        stored = self._stored(corpus)
        return [stored[np.array(corpus.works[work].blocks)[own]] for work, own in read.items()]

    def _of_texts(self, corpus: Corpus, read: dict[int, np.ndarray]) -> list[np.ndarray]:
        """All the works are encoded together, so that short ones fill a batch and there is one report of progress."""
        questions = [(self.layering, self.key, corpus.works[work], own) for work, own in read.items()]
        tables = [_vectors_in.peek(*question) for question in questions]
        waiting = [place for place, table in enumerate(tables) if table is None]
        stretches = []
        for place in waiting:
            _, _, work, numbers = questions[place]
            owner = work.owner or self.layering.known.owner
            stretches += [(text, owner) for text in stretch_texts(self.layering, work, numbers)]
        vectors = iter(vectors_of(stretches, self.checkpoint, may_fetch=self.may_fetch))
        for place in waiting:
            numbers = questions[place][-1]
            tables[place] = _vectors_in.put(np.stack([next(vectors) for _ in numbers]), *questions[place])
        return [table for table in tables if table is not None]

    def _stored(self, corpus: Corpus) -> np.ndarray:
        stored = corpus.stored_counts
        assert stored
        if self.key not in stored.encoders or self.layering.mask != stored.mask:
            masking = "" if self.layering.mask == stored.mask else " with this way of masking names"
            raise StyloError(
                f"The {stored.kind} {corpus.name} holds no vectors of the encoder {self.checkpoint.name}{masking}; "
                f"leave the encoder out, or {stored.remedy}."
            )
        return _stored_vectors(stored, self.key)


def checkpoint_key(known: Corpus, settings: Settings) -> str:
    """What changes with the version of the model that `settings` name. Empty if they name none."""
    return checkpoint_for(settings.encoder, language_of(known)).key if settings.encoder else ""


def carries_vectors(corpus: Corpus) -> bool:
    """Whether a corpus is a pack with the vectors that "auto" would give, so that nothing need be installed."""
    return bool(corpus.source.encoders) and _key(checkpoint_for(None, language_of(corpus))) in corpus.source.encoders


def can_encode(corpus: Corpus) -> bool:
    """Whether the libraries, and the model that "auto" would choose, are on this machine."""
    return is_installed() and local_files(checkpoint_for(None, language_of(corpus))) is not None


def stretch_texts(layering: Layering, work: Work, numbers: np.ndarray) -> list[str]:
    """What the model reads for some of a work's stretches: one name for all, and none of the edition's line breaks."""
    tokens = tokens_of(work, layering.known.source.rule)
    codes, word_starts = characters.retype(work.text, tokens, layering.names(work) * np.uint32(ord(NAME)))
    text = codes.astype("<u4").tobytes().decode("utf-32-le", "replace")
    starts = word_starts[numbers * STRETCH].tolist()
    stops = word_starts[np.minimum((numbers + 1) * STRETCH, len(word_starts) - 1)].tolist()
    stretches = (" ".join(text[start:stop].split()) for start, stop in zip(starts, stops, strict=True))
    # To RoBERTa's tokenizer, the space before a word is part of it.
    return [" " + stretch.replace(NAME, STAND_IN) for stretch in stretches]


@dataclass(frozen=True)
class _Overlaps:
    """Where segments and stretches overlap.

    Attributes
    ----------
    read
        By work, the numbers of the stretches that are read. In that order they are the columns.
    rows, columns, words
        For each overlap: the segment, the stretch, and the words that they share.
    starts
        Each column's first word.
    """

    read: dict[int, np.ndarray]
    rows: np.ndarray
    columns: np.ndarray
    words: np.ndarray
    starts: np.ndarray

    @staticmethod
    def of(lengths: np.ndarray, segments: Segments, size: int, one_in: int) -> _Overlaps:
        step = size * one_in
        firsts = segments.start // step
        counts = -(-segments.stop // step) - firsts
        rows = np.repeat(np.arange(len(segments)), counts)
        steps = np.arange(len(rows)) + (firsts + counts - np.cumsum(counts))[rows]
        words = np.minimum((steps + 1) * step, segments.stop[rows]) - np.maximum(steps * step, segments.start[rows])

        steps_before = np.concatenate([[0], np.cumsum(-(-lengths // step))])
        places = steps_before[segments.work[rows]] + steps
        is_read = np.bincount(places, minlength=steps_before[-1]) > 0
        read = {}
        for work in np.unique(segments.work[rows]).tolist():
            own = is_read[steps_before[work] : steps_before[work + 1]]
            # Each segment size leaves out another rest. Reading it too lets them all share one table.
            own |= own.mean() >= _NEARLY_ALL
            read[work] = np.flatnonzero(own) * one_in
        starts = np.concatenate([np.zeros(0, int), *read.values()]) * size
        return _Overlaps(read, rows, np.cumsum(is_read)[places] - 1, words, starts)


def _key(checkpoint: Checkpoint) -> str:
    return f"{checkpoint.key}, {METHOD}, {STRETCH} words"


@cached(on_disk=True, labels=False)
def _whitening(encoder: Encoder, read: dict[int, np.ndarray]) -> np.ndarray:
    return whitening(encoder._tables(encoder.layering.known, read))


@cached(bulky=True, labels=False)
def _vectors_in(layering: Layering, key: str, work: Work, numbers: np.ndarray) -> np.ndarray:
    """Only `put` and `peek` are used."""
    raise LookupError(work.file)


@cached(bulky=True)
def _stored_vectors(source: StoredCounts, key: str) -> np.ndarray:
    return source.vectors(key)
