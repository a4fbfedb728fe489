"""Questioned texts, and what must be settled about each before it is scored."""

from collections.abc import Iterable

import numpy as np

from stylo_core.attribution.scorer import LeftOut
from stylo_core.audit.overlap import OVERLAP_SHARE, QUOTATION_SHARE, Spans, shared_text
from stylo_core.corpus.words import divided_like, language_of, tokens_of
from stylo_core.corpus.work import Corpus, Work
from stylo_core.errors import StyloError
from stylo_core.evaluation.known import Known
from stylo_core.features.layers import Layering
from stylo_core.features.lexicon import lexicon_of
from stylo_core.runtime.identity import NOBODY, Owner
from stylo_core.text.cleaning import clean
from stylo_core.text.garbling import refuse_garbled
from stylo_core.text.language import detect
from stylo_core.text.tokens import WORD

Texts = Corpus | str | Iterable[str]
"""A corpus, a string, or several strings."""

_NATIVE_SHARE = 0.4
"""With more of a corpus's commonest words than this, a text is in its language whatever a detector thinks."""


def as_corpus(texts: Texts, name: str = "text", *, fold: bool = True, owner: Owner = NOBODY) -> Corpus:
    """A corpus as it is; or strings, cleaned as files would be, and called "text 1", "text 2" and so on."""
    if isinstance(texts, Corpus):
        return texts
    works = []
    for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1):
        if not isinstance(text, str):
            raise StyloError(f"A {type(text).__name__} was given as a text; give strings, or a corpus from load().")
        refuse_garbled(text, name=f"{name.capitalize()} {number}")
        works.append(Work(f"{name} {number}", clean(text, fold=fold)[0], owner=owner, folded=fold))
    return Corpus(name, tuple(works))


def questioned_for(corpus: Corpus, texts: Texts | None) -> Corpus:
    """The texts, read as the corpus was; by default the corpus's own works without an author."""
    if texts is None:
        texts = corpus.having(work for work in corpus.works if work.author is None)
    questioned = as_corpus(texts, fold=corpus.is_folded, owner=corpus.owner)
    if not questioned.works:
        raise StyloError("There is no questioned text; give one, or add works without an author to the corpus.")
    if questioned.source.checksum != corpus.source.checksum:
        questioned.need_text("A questioned text")
    if not questioned.source.has_text:
        return questioned
    return questioned.having(divided_like(work, corpus) for work in questioned.works)


def works_holding_each(known: Known, whole_works: Corpus, texts: Corpus) -> list[tuple[LeftOut, Spans]]:
    """For each text, the known works to leave out; and where it contains an author's only work.

    A work that shares text with it is left out, with all that is held out together with that work. But a sample that
    was cut from a long text, and is all that is known of its author, stays: it can still show where the hand changes.
    """
    place = {work.file: at for at, work in enumerate(known.corpus.works)}
    groups = known.groups(None)
    # A lone author is judged by likeness, and one author's works are less alike than two texts that share a twentieth.
    least_share = QUOTATION_SHARE if len(known.classes) == 1 else OVERLAP_SHARE
    found = []
    for holdings in shared_text(whole_works, texts.works, least_share):
        is_out = np.isin(groups, [groups[place[holding.file]] for holding in holdings])
        loses_candidate = not np.isin(known.labels[is_out], known.labels[~is_out]).all()
        if loses_candidate and sum(holding.share for holding in holdings) < 0.5:
            found.append((LeftOut(), tuple(span for holding in holdings for span in holding.spans)))
        else:
            found.append((LeftOut(tuple(np.flatnonzero(is_out).tolist())), ()))
    return found


def in_other_language(texts: Corpus, layering: Layering) -> list[bool]:
    """For each text, whether it is in another language than the works that the layering was learnt from."""
    if not texts.source.has_text:
        return [False] * len(texts.works)
    common = lexicon_of(layering.known).common

    def is_foreign(work: Work) -> bool:
        tokens = tokens_of(work, layering.known.source.rule)
        is_common = common.holds(tokens.codes[tokens.flags & WORD > 0])
        return is_common.sum() < _NATIVE_SHARE * len(is_common) and detect(work.text) != language_of(layering.known)

    return list(map(is_foreign, texts.works))
