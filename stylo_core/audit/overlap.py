"""Finding works that share text, so that a copy is never an unseen work.

A *shingle* is the hash of a run of words. A work's *fingerprint* keeps the shingles whose hash is small, so two works
keep the same ones of any passage that they share, wherever it stands in each.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from stylo_core.corpus.source import Overlap
from stylo_core.corpus.words import divided_like, each_work, tokens_of, word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.runtime.cache import cached
from stylo_core.text.tokens import RUNNING, WORD, Tokens, ngram_keys

SHINGLE = 8
"""The words in a shingle."""
ONE_IN = 8
"""A fingerprint keeps one shingle in this many."""
OVERLAP_SHARE = 0.1
OVERLAP_WORDS = 1000
"""Two works overlap when they have that share of the smaller in common, or this many words."""
QUOTATION_SHARE = 0.01
"""A smaller share, for a comparison that a mere quotation would sway."""
FEWEST_SHINGLES = 4
BOILERPLATE_AUTHORS = 4
BOILERPLATE_WORKS = 50
"""A passage under that many names or in this many works is boilerplate, which ties no works together."""
VOLUME_OF = "volume_of"
"""The metadata column that ties volumes together."""
_LONGEST_GAP = 12
"""A shared stretch ends where this many kept shingles could be expected, and none is found."""

Spans = tuple[tuple[int, int], ...]
"""Stretches of a text, each as its first running word and the word after its last."""


@dataclass(frozen=True)
class Holding:
    """A work that shares text with a questioned one.

    Attributes
    ----------
    file
        The work's file.
    share
        How much of the questioned text it holds, from 0 to 1.
    spans
        The shared stretches, in running words of the questioned text. An end may fall short by about 8 words, or
        against a pack by 32 or 128.
    """

    file: str
    share: float
    spans: Spans

    @property
    def start(self) -> int:
        """Where the first shared stretch begins."""
        return self.spans[0][0]

    @property
    def stop(self) -> int:
        """Where the last one ends."""
        return self.spans[-1][1]


def fingerprint(tokens: Tokens) -> np.ndarray:
    """The shingles that are kept of a text, each once, in sorted order."""
    shingles = _shingles(tokens)
    return np.unique_counts(shingles[_is_kept(shingles, ONE_IN)]).values


def thinned(shingles: np.ndarray, one_in: int) -> np.ndarray:
    """What a pack keeps of a fingerprint: one shingle in `one_in`, and 32 bits of each."""
    return (shingles[_is_kept(shingles, one_in)] >> np.uint64(27)).astype(np.uint32)


@cached(labels=False)
def fingerprints(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The shingles of every work in sorted order, and the place of the work that each is from."""
    if stored := corpus.stored_counts:
        nothing = np.zeros(0, np.uint32)
        prints = [stored.shingles.get(work.file, nothing) for work in corpus.works]
    else:
        nothing = np.zeros(0, np.uint64)
        prints = each_work(lambda work: fingerprint(tokens_of(work)), corpus.works)
    shingles = np.concatenate([nothing, *prints])
    sizes = np.array([len(own) for own in prints], np.int64)
    places = np.repeat(np.arange(len(prints), dtype=np.int32), sizes)
    order = np.argsort(shingles)
    return shingles[order], places[order]


def holders(corpus: Corpus) -> Counter[tuple[int, ...]]:
    """For each set of two works or more, by their places, the number of shingles that just those works hold."""
    shingles, places = fingerprints(corpus)
    changes = np.flatnonzero(shingles[1:] != shingles[:-1]) + 1
    edges = np.concatenate([[0], changes, [len(shingles)]])
    shared = np.flatnonzero(np.diff(edges) > 1)
    return Counter(tuple(sorted(places[edges[run] : edges[run + 1]].tolist())) for run in shared)


def is_boilerplate(corpus: Corpus, works: tuple[int, ...]) -> bool:
    """Whether a passage that the works at these places hold is too widespread to make copies of them."""
    if len(works) >= BOILERPLATE_WORKS:
        return True
    authors = {corpus.works[work].author for work in works} - {None}
    return len(authors) >= BOILERPLATE_AUTHORS


def is_overlap(shared: int, smaller: int, least_share: float = OVERLAP_SHARE) -> bool:
    """Whether `shared` shingles, of the `smaller` work's, are more than a quotation or a formula."""
    if shared < min(FEWEST_SHINGLES, smaller):
        return False
    return shared >= min(least_share * smaller, OVERLAP_WORDS / ONE_IN)


def overlaps(corpus: Corpus) -> list[Overlap]:
    """The pairs of works that share text.

    Parameters
    ----------
    corpus
        Texts or a pack, of any number of works.

    Returns
    -------
    list of Overlap
    """
    if stored := corpus.stored_counts:
        files = {work.file for work in corpus.works}
        return [pair for pair in stored.overlaps if {pair.smaller, pair.larger} <= files]
    return _overlaps(corpus)


def shared_text(corpus: Corpus, questioned: Iterable[Work], least_share: float = OVERLAP_SHARE) -> list[list[Holding]]:
    """For each questioned text, the works that share text with it, how much, and where.

    Parameters
    ----------
    corpus
        Texts or a pack.
    questioned
        Texts. A work of that same pack has no text, so it is taken whole: each span then covers all of it.
    least_share
        The share of the smaller text from which two overlap.

    Returns
    -------
    list of lists of Holding
        One list for each questioned text, the work that holds most first.
    """
    index = _Index(corpus, least_share)
    return [index.holding_work(work) for work in questioned]


def works_holding(corpus: Corpus, tokens: Tokens) -> list[str]:
    """The files of the works that share text with one questioned text. `shared_text` tells more, and takes many."""
    return [holding.file for holding in _Index(corpus).holding_tokens(tokens)]


def work_groups(corpus: Corpus, pairs: list[Overlap]) -> np.ndarray:
    """Number the works so that those that must share a fold have one number.

    Parameters
    ----------
    corpus
        Its works are volumes of one where they have one author and one value of `VOLUME_OF`.
    pairs
        Works that share text. They tie works together through a third too. Files not in `corpus` are passed over.

    Returns
    -------
    numpy.ndarray
        For each work, the place of a work of its group.
    """
    places = {work.file: place for place, work in enumerate(corpus.works)}
    first_volumes: dict[object, int] = {}
    groups = np.arange(len(corpus.works))
    for place, work in enumerate(corpus.works):
        if whole := work.label(VOLUME_OF):
            groups[place] = first_volumes.setdefault((work.author, whole), place)
    for pair in pairs:
        if pair.smaller in places and pair.larger in places:
            groups[groups == groups[places[pair.smaller]]] = groups[places[pair.larger]]
    return groups


def shared_passage(corpus: Corpus, works: tuple[int, ...]) -> str:
    """A few words that all the works at these places hold."""
    first = corpus.works[works[0]]
    tokens = tokens_of(first)
    common = fingerprint(tokens)
    for work in works[1:BOILERPLATE_WORKS]:
        common = np.intersect1d(common, fingerprint(tokens_of(corpus.works[work])))
    start = np.isin(_shingles(tokens), common).argmax()
    words = np.flatnonzero(tokens.flags & WORD)[start : start + SHINGLE]
    return " ".join(first.text[tokens.starts[words[0]] : tokens.ends[words[-1]]].split())


def _shingles(tokens: Tokens) -> np.ndarray:
    return ngram_keys(tokens.codes[tokens.flags & WORD > 0], SHINGLE)


def _is_kept(shingles: np.ndarray, one_in: int) -> np.ndarray:
    return shingles < np.uint64(2**64 // one_in)


@cached(on_disk=True)
def _overlaps(corpus: Corpus) -> list[Overlap]:
    shared: Counter[tuple[int, int]] = Counter()
    for works, count in holders(corpus).items():
        if not is_boilerplate(corpus, works):
            shared.update(dict.fromkeys(combinations(works, 2), count))

    _, places = fingerprints(corpus)
    sizes = np.bincount(places, minlength=len(corpus.works))
    words = word_counts(corpus)
    found = []
    for pair, count in sorted(shared.items()):
        small, large = sorted(pair, key=lambda work: (words[work], -work))
        if is_overlap(count, sizes[small]):
            found.append(Overlap(corpus.works[small].file, corpus.works[large].file, float(count / sizes[small])))
    return found


class _Index:
    """The fingerprints of a corpus, for looking up one text after another."""

    def __init__(self, corpus: Corpus, least_share: float = OVERLAP_SHARE) -> None:
        self.corpus = corpus
        self.least_share = least_share
        self.stored = corpus.stored_counts
        self.one_in = self.stored.one_in if self.stored else ONE_IN
        self.shingles, self.places = fingerprints(corpus)
        self.sizes = np.bincount(self.places, minlength=len(corpus.works))

    def holding_work(self, work: Work) -> list[Holding]:
        if not self.stored or not work.blocks:
            return self.holding_tokens(tokens_of(divided_like(work, self.corpus), self.corpus.source.rule))
        wanted = self.stored.shingles.get(work.file, self.shingles[:0])
        whole = ((0, int(self.stored.block_words[list(work.blocks)].sum())),)
        return [Holding(file, len(found) / len(wanted), whole) for file, found in self._look_up(wanted)]

    def holding_tokens(self, tokens: Tokens) -> list[Holding]:
        shingles = _shingles(tokens)
        starts = np.flatnonzero(_is_kept(shingles, self.one_in))
        wanted = thinned(shingles, self.one_in) if self.stored else shingles[starts]
        return [
            Holding(file, len(found) / len(wanted), self._spans(tokens, starts[found]))
            for file, found in self._look_up(wanted)
        ]

    def _look_up(self, wanted: np.ndarray) -> list[tuple[str, list[int]]]:
        """The files that overlap a text with these shingles, each with the places in `wanted` of those it has."""
        firsts = np.searchsorted(self.shingles, wanted)
        lasts = np.searchsorted(self.shingles, wanted, "right")
        found = defaultdict(list)
        for place in np.flatnonzero(lasts > firsts).tolist():
            works = tuple(self.places[firsts[place] : lasts[place]].tolist())
            if not is_boilerplate(self.corpus, works):
                for work in works:
                    found[work].append(place)

        # A refrain counts once, however often the text repeats it.
        distinct = len(set(wanted.tolist())) if found else 0
        return [
            (self.corpus.works[work].file, places)
            for work, places in sorted(found.items(), key=lambda item: -len(item[1]))
            if is_overlap(len(set(wanted[places].tolist())), min(distinct, self.sizes[work]), self.least_share)
        ]

    def _spans(self, tokens: Tokens, starts: np.ndarray) -> tuple[tuple[int, int], ...]:
        """The stretches that shingles at these word tokens cover, in running words."""
        running = np.cumsum(tokens.flags & RUNNING > 0)[tokens.flags & WORD > 0]
        breaks = np.flatnonzero(np.diff(starts) > _LONGEST_GAP * self.one_in) + 1
        return tuple(
            (max(int(running[stretch[0]]) - 1, 0), int(running[stretch[-1] + SHINGLE - 1]))
            for stretch in np.split(starts, breaks)
        )
