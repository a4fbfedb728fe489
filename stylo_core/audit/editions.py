"""Whether the candidates come in different editions, and whose edition a questioned text shares.

A model names the candidate whose printer, editor or typist the questioned text shares, whoever wrote it. Editions
are told apart by their marks (`marks`) and by their spelling (`variants`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylo_core.audit.marks import FEWEST_WORDS, MARKS, Mark, measure_text
from stylo_core.audit.pairs import Cuts, cuts_of
from stylo_core.audit.profiles import Profiles, middle_of, ordinary_words, profiles_of
from stylo_core.audit.variants import FEWEST_PAIRS, Variants, find_variants, respellings
from stylo_core.corpus.words import divided_like, tokens_of
from stylo_core.corpus.work import Corpus, Finding, Work
from stylo_core.runtime.cache import cached
from stylo_core.text.phrases import joined, listed
from stylo_core.text.tokens import Tokens, codes_of

SPELLING = "spelling"
RESPELT_SHARE = 0.0075
"""Editions differ in spelling when this share of words does. British and American spelling stay well below."""
MARKED_SHARE = 1 / 3
"""Authors differ in a mark when the shares of their works that have it are this far apart."""
_COMMON_WORDS = 300
_QUESTIONED_TOKENS = 20_000


@dataclass(frozen=True)
class EditionMatch:
    """How a questioned text's edition stands to those of the candidates.

    Attributes
    ----------
    candidates_differ
        Whether the candidates differ in edition among themselves, so that a model can learn edition for style.
    shared_with
        The candidates whose edition the text shares: all of them, if no difference was found.
    differs_from
        The others. These may be all, also where the candidates are alike.
    differences
        What the editions differ in: "capitals", "punctuation", "verse lines", "accents" or "spelling".
    sentence
        All this for a reader, or "" if no difference was found.
    """

    candidates_differ: bool
    shared_with: tuple[str, ...]
    differs_from: tuple[str, ...]
    differences: tuple[str, ...]
    sentence: str


@dataclass(frozen=True)
class _Editions:
    """What the known works say about editions, ready for any number of questioned texts."""

    authors: list[str]
    marked: dict[Mark, np.ndarray]
    """For each mark, the share of each author's works that have it; NaN where none is clear."""
    words: list[str]
    codes: np.ndarray
    counts: np.ndarray
    variants: Variants
    common: Cuts

    @cached_property
    def dividing_marks(self) -> list[Mark]:
        return [
            mark
            for mark, shares in self.marked.items()
            if np.fmax.reduce(shares) - np.fmin.reduce(shares) > MARKED_SHARE
        ]

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(self.codes)

    def columns_of(self, codes: np.ndarray) -> np.ndarray:
        """Each code's place in `words`, or their number for a word that is not among them."""
        nearest = self._order.take(np.searchsorted(self.codes, codes, sorter=self._order), mode="clip")
        return np.where(self.codes[nearest] == codes, nearest, len(self.codes))

    @cached_property
    def differ_in_spelling(self) -> bool:
        return bool(self.variants.distances.max() >= RESPELT_SHARE)


def compare_editions(known: Corpus, questioned: Work) -> EditionMatch:
    """Compare the edition of a questioned text with those of the candidates.

    The known works are read once, so each further text costs about a millisecond.

    Parameters
    ----------
    known
        The candidates' works, as texts or a pack. A pack shows its spelling, accents and punctuation only, and a
        frequency table shows nothing.
    questioned
        One text. If it is very short, or has no text, it differs from nobody.

    Returns
    -------
    EditionMatch

    Examples
    --------
    >>> import stylo_core as stylo
    >>> papers = stylo.load("federalist", pack=True)
    >>> bare = Work("q.txt", "it is not to be doubted that the people will judge of this " * 30)
    >>> compare_editions(papers, bare).differences
    ('punctuation',)
    """
    editions = _editions_of(known)
    if editions is None:
        return EditionMatch(False, (), (), (), "")
    among_candidates = [mark.name for mark in editions.dividing_marks] + [SPELLING] * editions.differ_in_spelling

    tokens = middle_of(tokens_of(divided_like(questioned, known), known.source.rule), _QUESTIONED_TOKENS)
    differs = np.zeros(len(editions.authors), bool)
    differences = list(among_candidates)
    for name, unlike in _unlike_authors(editions, questioned.text, tokens):
        if unlike.any():
            differs |= unlike
            differences.append(name)

    shared_with = tuple(_named(editions, ~differs))
    differs_from = tuple(_named(editions, differs))
    differences = list(dict.fromkeys(differences))
    sentence = _sentence(shared_with, differs_from, differences)
    return EditionMatch(bool(among_candidates), shared_with, differs_from, tuple(differences), sentence)


def edition_findings(corpus: Corpus) -> Iterator[Finding]:
    """A finding for each way in which the authors' editions differ.

    Parameters
    ----------
    corpus
        Texts or a pack. Works without an author are not read.

    Yields
    ------
    Finding
        Of the kind "edition", with the files of the authors whom the message names first.
    """
    editions = _editions_of(corpus)
    if editions is None:
        return
    contrasts = [_contrast_of_mark(editions, mark) for mark in editions.dividing_marks]
    if editions.differ_in_spelling:
        contrasts.append(_contrast_of_spelling(editions))
    for authors, contrast in contrasts:
        files = tuple(work.file for work in corpus.works if work.author in authors)
        message = f"{contrast}, so a model can learn the edition for the author. Use like editions if you can."
        yield Finding("edition", files, message)


@cached(on_disk=True)
def _editions_of(corpus: Corpus) -> _Editions | None:
    if not corpus.authors or not corpus.source.has_lengths:
        return None
    profiles = profiles_of(corpus)
    return _Editions(
        authors=profiles.authors,
        marked={mark: _marked_shares(profiles, mark) for mark in MARKS},
        words=profiles.words,
        codes=codes_of(profiles.words),
        counts=profiles.counts,
        variants=find_variants(profiles.words, profiles.counts, profiles.totals),
        common=cuts_of(profiles.words[:_COMMON_WORDS]),
    )


def _marked_shares(profiles: Profiles, mark: Mark) -> np.ndarray:
    shares = np.full(len(profiles.authors), np.nan)
    for row, works in enumerate(profiles.measures):
        readings = [reading for reading in map(mark.read, works) if reading is not None]
        if len(readings) >= len(works) / 2:
            shares[row] = sum(readings) / len(readings)
    return shares


def _unlike_authors(editions: _Editions, text: str, tokens: Tokens) -> Iterator[tuple[str, np.ndarray]]:
    """For each thing that editions differ in, which authors the text is unlike."""
    if tokens.words < FEWEST_WORDS:
        return
    measures = measure_text(text, tokens)
    for mark, shares in editions.marked.items():
        reading = mark.read(measures)
        if reading is not None:
            alike = shares if reading else 1 - shares
            closest = np.fmax.reduce(alike)
            yield mark.name, alike < closest - MARKED_SHARE if closest else np.ones(len(alike), bool)

    if not editions.words:
        return
    places = ordinary_words(tokens)
    columns = editions.columns_of(tokens.codes[places])
    is_known = columns < len(editions.words)
    counts = np.bincount(columns[is_known], minlength=len(editions.words))
    if editions.differ_in_spelling:
        yield SPELLING, _unlike_in_spelling(editions, counts)
    if _is_spelt_like_nobody(editions, text, tokens, places[~is_known], counts):
        yield SPELLING, np.ones(len(editions.authors), bool)


def _unlike_in_spelling(editions: _Editions, counts: np.ndarray) -> np.ndarray:
    """The authors whose spelling differs from that of the author who best predicts the text's choice of forms."""
    forms = editions.variants.forms
    others = editions.variants.others
    if counts[forms].sum() + counts[others].sum() < FEWEST_PAIRS / 2:
        return np.zeros(len(editions.authors), bool)
    shares = (editions.counts[:, forms] + 0.5) / (editions.counts[:, forms] + editions.counts[:, others] + 1)
    log_likelihoods = np.log(shares) @ counts[forms] + np.log1p(-shares) @ counts[others]
    return editions.variants.distances[log_likelihoods.argmax()] >= RESPELT_SHARE / 2


def _is_spelt_like_nobody(
    editions: _Editions, text: str, tokens: Tokens, unknown: np.ndarray, counts: np.ndarray
) -> bool:
    """Whether the text has its own forms for many common words. One text is little evidence, so the bar is higher."""
    _, firsts, frequencies = np.unique(tokens.codes[unknown], return_index=True, return_counts=True)
    spans = zip(tokens.starts[unknown[firsts]].tolist(), tokens.ends[unknown[firsts]].tolist(), strict=True)
    words = [text[start:end].lower() for start, end in spans]
    forms, _ = respellings(editions.common, words, counts == 0)
    return bool(frequencies[forms].sum() >= 3 * RESPELT_SHARE * tokens.words)


def _named(editions: _Editions, chosen: np.ndarray) -> list[str]:
    return [editions.authors[row] for row in np.flatnonzero(chosen)]


def _sentence(shared: Sequence[str], others: Sequence[str], differences: list[str]) -> str:
    if not differences:
        return ""
    what = joined(differences)
    if shared and others:
        return (
            f"In its {what}, this text is like the works of {listed(shared)} and unlike those of {listed(others)}; "
            "that may be the edition's doing, and not the author's."
        )
    if others:
        return f"This text differs from the works of every candidate in its {what}, as another edition would."
    return f"The candidates' works differ in their {what}, as different editions do."


def _contrast_of_mark(editions: _Editions, mark: Mark) -> tuple[list[str], str]:
    shares = editions.marked[mark]
    lowest = np.fmin.reduce(shares)
    marked = _named(editions, shares > lowest + MARKED_SHARE)
    plain = _named(editions, shares == lowest)
    fewer = "fewer or none" if lowest else "none"
    return marked, f"Works by {listed(marked)} are {mark.description}, and {fewer} by {listed(plain)} are"


def _contrast_of_spelling(editions: _Editions) -> tuple[list[str], str]:
    variants = editions.variants
    is_apart = variants.distances >= RESPELT_SHARE
    odd = (variants.distances * is_apart).sum(axis=1).argmax()
    alike = _named(editions, variants.distances[odd] < RESPELT_SHARE / 2)

    own = editions.counts[odd]
    theirs = editions.counts[is_apart[odd]].sum(axis=0)
    examples: list[str] = []
    for form, other in zip(variants.forms.tolist(), variants.others.tolist(), strict=True):
        lean = own[form] * theirs[other] - own[other] * theirs[form]
        if lean and len(examples) < 3:
            first, second = (form, other) if lean > 0 else (other, form)
            examples.append(f"“{editions.words[first]}” for “{editions.words[second]}”")
    others = listed(_named(editions, is_apart[odd]))
    return alike, f"Works by {listed(alike)} are spelt otherwise than those by {others} ({', '.join(examples)})"
