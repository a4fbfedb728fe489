"""Why: how each stretch of a text, and each feature, pulls between two candidates."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stylo_core.attribution.verdict import OTHER_WRITERS, Attribution
from stylo_core.corpus.words import word_offsets
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.design import Design
from stylo_core.features.encoder import Encoder
from stylo_core.features.rates import examples, rates_in
from stylo_core.features.scaling import CountBlock
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.runtime.cache import cached

_CLAUSE_END = re.compile(r"[.!?;:。！？]\W*$")
SHORTEST_STRETCH = 6
LONGEST_STRETCH = 40


@dataclass(frozen=True)
class Stretch:
    """A clause or so of a questioned text.

    Attributes
    ----------
    text, words
        The stretch, and its length.
    pull
        Above zero, towards the first of the answer's `pair`. The pulls add up to the gap between the two scores,
        which is given in log odds.
    """

    text: str
    words: int
    pull: float


def can_explain(answer: Attribution) -> bool:
    """Whether the text was judged by a model whose scores are sums over features."""
    return answer.is_judged and answer.model.scorer.is_linear


def shading(answer: Attribution) -> list[Stretch]:
    """Share the gap between the two leading candidates' scores among the stretches of the text.

    Parameters
    ----------
    answer
        From `attribute`, on a text and not on counts.

    Returns
    -------
    list of Stretch
        In order. Together they are the whole text.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> text = "It is upon the whole evident, that there would be no remedy in the case. " * 20
    >>> [answer] = stylo.attribute(stylo.load("federalist", pack=True), text)
    >>> stylo.shading(answer)[0].text
    'It is upon the whole evident, that there would be no remedy in the case. '
    """
    answer.text.need_text("Shading")
    return list(_stretches(answer))


@cached()
def _stretches(answer: Attribution) -> list[Stretch]:
    work = answer.text.works[0]
    pulls = word_pulls(answer)
    offsets = word_offsets(work).tolist()
    stretches = []
    start = 0
    for stop in range(1, len(offsets)):
        last_word = work.text[offsets[stop - 1] : offsets[stop]]
        ends_clause = stop - start >= SHORTEST_STRETCH and _CLAUSE_END.search(last_word)
        if ends_clause or stop - start == LONGEST_STRETCH or stop == len(pulls):
            text = work.text[offsets[start] : offsets[stop]]
            stretches.append(Stretch(text, stop - start, float(pulls[start:stop].sum())))
            start = stop
    return stretches


def encoder_shading(answer: Attribution) -> list[Stretch]:
    """Share the encoder's part of the gap among the passages that it read. It has no smaller units to show.

    Parameters
    ----------
    answer
        From `attribute` with an `encoder`, on a text and not on counts.

    Returns
    -------
    list of Stretch
        In order. Together they are the whole text. Empty if the verdict used no encoder.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> text = "It is upon the whole evident, that there would be no remedy in the case. " * 20
    >>> [answer] = stylo.attribute(stylo.load("english-12"), text, encoder="auto")  # doctest: +SKIP
    >>> [stretch.words for stretch in stylo.encoder_shading(answer)]  # doctest: +SKIP
    [50, 50, 50, 50, 50, 50]
    """
    answer.text.need_text("Shading")
    work = answer.text.works[0]
    design, weights = _contrast(answer)
    starts, parts = _encoder_parts(answer, design, weights)
    edges = [*starts.tolist(), answer.words]
    offsets = word_offsets(work)
    pulls = parts.sum(axis=0) / len(design)
    return [
        Stretch(work.text[offsets[start] : offsets[stop]], stop - start, float(pull))
        for start, stop, pull in zip(edges, edges[1:], pulls, strict=False)
    ]


def _encoder_parts(answer: Attribution, design: Design, weights: list[np.ndarray]) -> tuple[np.ndarray, Any]:
    """The first word of each passage that the encoder read, and windows by passages: their parts of the gap."""
    for extractor, block, own in zip(design.extractors, design.tables, weights, strict=True):
        if isinstance(extractor, Encoder):
            shares, vectors, starts = extractor.parts(answer.text, design.segments)
            along_gap = (extractor.whitened(vectors) - block.scaling.mean) @ (own * block.scaling.weight)
            return starts, shares * along_gap * block.unit[:, None]
    return np.zeros(0, int), np.zeros((len(design), 0))


def word_pulls(answer: Attribution) -> np.ndarray:
    """Each running word's part of the gap. What a window owes to features that it lacks is shared by its words."""
    design, weights = _contrast(answer)
    work = answer.text.works[0]
    windows = design.segments
    pulls = np.zeros(answer.words)
    from_ngrams = np.zeros(len(windows))
    for extractor, block, own in zip(design.extractors, design.tables, weights, strict=True):
        if not (isinstance(extractor, Vocabulary) and isinstance(block, CountBlock)):
            continue
        stream = extractor.stream(work)
        starts = extractor.layering.layer(extractor.layer, work).word_starts
        word_of_ngram = np.repeat(np.arange(answer.words), np.diff(starts))[: len(stream)]
        value = np.append(own * block.scaling.weight, 0)
        for row, (start, stop) in enumerate(zip(windows.start, windows.stop, strict=True)):
            ngrams = slice(starts[start], starts[stop])
            columns = stream[ngrams]
            # A feature's value is the root of its count, of which each occurrence has an equal part.
            parts = value[columns] / np.sqrt(np.bincount(columns)[columns]) * block.root[row] * block.unit[row]
            pulls[start:stop] += np.bincount(word_of_ngram[ngrams] - start, parts, stop - start)
            from_ngrams[row] += parts.sum()
    passage_starts, by_passage = _encoder_parts(answer, design, weights)
    if len(passage_starts):
        lengths = np.diff(passage_starts, append=answer.words)
        pulls += np.repeat(by_passage.sum(axis=0) / lengths, lengths)
    for row, rest in enumerate(_gaps(answer, answer.window_scores) - from_ngrams - by_passage.sum(axis=1)):
        pulls[windows.start[row] : windows.stop[row]] += rest / windows.words[row]
    return pulls / len(windows)


def strongest_features(answer: Attribution, count: int = 10) -> pd.DataFrame:
    """The n-grams that pull hardest towards each of the two leading candidates.

    Parameters
    ----------
    answer
        From `attribute`.
    count
        How many to give each way.

    Returns
    -------
    DataFrame
        `feature`, `family`, `towards`, `pull`, then its rate in 10,000 words here and in each candidate's works, and
        from full texts an example in each.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> answers = stylo.attribute(stylo.load("federalist", pack=True), features="word:1")
    >>> "upon" in stylo.strongest_features(answers[5]).feature.tolist()
    True
    """
    return _strongest_features(answer, count).copy()


@cached()
def _strongest_features(answer: Attribution, count: int) -> pd.DataFrame:
    design, weights = _contrast(answer)
    averaging = np.full((len(design), 1), 1 / len(design), np.float32)
    by_block = zip(design.extractors, design.tables, weights, strict=True)
    pulls = np.concatenate(
        [block.transposed_times(averaging)[:, 0] * own * isinstance(one, Vocabulary) for one, block, own in by_block]
    )
    chosen = np.concatenate([_strongest(design, pulls, count), _strongest(design, -pulls, count)])

    sides = {name: _works_of(answer, name) for name in answer.pair}
    block_numbers = np.searchsorted(design.edges, chosen, "right") - 1
    tables = []
    for number in np.unique(block_numbers):
        vocabulary = design.extractors[number]
        assert isinstance(vocabulary, Vocabulary)
        own = chosen[block_numbers == number]
        columns = (own - design.edges[number]).tolist()
        table: dict[str, object] = {"feature": vocabulary.names(columns), "family": vocabulary.label}
        table |= {"towards": [answer.pair[int(pull < 0)] for pull in pulls[own]], "pull": pulls[own].astype(float)}
        table["rate here"] = rates_in(answer.text, vocabulary, columns)
        table |= {f"rate in {name}": rates_in(works, vocabulary, columns) for name, works in sides.items()}
        readable = {name: works for name, works in sides.items() if works.source.has_text}
        table |= {f"example in {name}": examples(works, vocabulary.keep(columns)) for name, works in readable.items()}
        tables.append(pd.DataFrame(table))
    if not tables:
        return pd.DataFrame(columns=["feature", "family", "towards", "pull"])
    return pd.concat(tables).sort_values("pull", ascending=False, ignore_index=True)


def _strongest(design: Design, pulls: np.ndarray, count: int) -> np.ndarray:
    """The columns with the largest pulls above zero. Of features that are written alike, only the first is kept."""
    columns = np.argsort(-pulls, kind="stable")[: 3 * count]
    columns = columns[pulls[columns] > 0]
    by_spelling: dict[str, int] = {}
    for column, (_, name) in zip(columns.tolist(), design.names(columns.tolist()), strict=True):
        by_spelling.setdefault(name.strip(), column)
    return np.array(list(by_spelling.values())[:count], int)


def _works_of(answer: Attribution, name: str) -> Corpus:
    known = answer.model.known
    background = answer.model.recipe.background
    if name == OTHER_WRITERS and background:
        return background.corpus
    places = np.setdiff1d(np.flatnonzero(known.labels == known.classes.index(name)), answer.without.works)
    return known.corpus.having(known.corpus.works[place] for place in places)


def _gaps(answer: Attribution, by_candidate: np.ndarray) -> np.ndarray:
    """The first of the pair's column less the second's, in log odds. Writers at large score zero."""
    classes = answer.model.known.classes
    first, second = answer.pair
    of_second = by_candidate[:, classes.index(second)] if second in classes else 0
    return (by_candidate[:, classes.index(first)] - of_second) * answer.model.calibration(answer.words).slope


def _contrast(answer: Attribution) -> tuple[Design, list[np.ndarray]]:
    """The text's windows, and for each block the coefficients of the gap."""
    if not answer.is_judged:
        raise StyloError(f"There is no evidence to show for {answer.file}. {answer.sentence()}")
    model = answer.model
    if not can_explain(answer):
        raise StyloError(f"The model “{model.recipe.settings.model}” has no weights to show; use the default model.")
    design = model.scorer.space.place(answer.text, model.windows(answer.text))
    weights = _gaps(answer, model.scorer.coefficients(design, answer.without)) * design.share
    return design, np.split(weights, design.edges[1:-1])
