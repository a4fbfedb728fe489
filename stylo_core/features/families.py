"""The feature families, and reading a choice of them such as "char:3-5,word:1-2,topics:25"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.design import Extractor
from stylo_core.features.encoder import FAMILY as ENCODER
from stylo_core.features.encoder import Encoder
from stylo_core.features.layers import TAGGED, Layering
from stylo_core.features.segments import Segments
from stylo_core.features.topics import Topics
from stylo_core.features.vocabulary import SIZE, Vocabulary
from stylo_core.features.word_options import WordOptions
from stylo_core.features.wordlists import choose_words
from stylo_core.settings import Settings, one_of


@dataclass(frozen=True)
class Family:
    """A kind of feature that a user can choose.

    Attributes
    ----------
    title, help
        What a page calls it, and one line on what it counts.
    layer
        The layer that it is counted on.
    usual, limits
        The lowest and highest number: by default, and at all. A number is the order of an n-gram.
    build
        For a family that is no plain n-gram count, makes its extractor. Its number is then a size.
    """

    title: str
    help: str
    layer: str
    usual: tuple[int, int] = (1, 1)
    limits: tuple[int, int] = (1, 1)
    build: Callable[[Layering, Segments, int, Settings], Extractor] | None = None

    @property
    def is_tagged(self) -> bool:
        return self.layer in TAGGED


def _stop_words(layering: Layering, segments: Segments, number: int, settings: Settings) -> Vocabulary:
    return choose_words(layering, "stopwords")


def _commonest_words(layering: Layering, segments: Segments, number: int, settings: Settings) -> Vocabulary:
    return choose_words(layering, "all", number)


FAMILIES = {
    "char": Family("Characters", "Runs of n characters, spaces and punctuation included.", "char", (3, 5), (1, 8)),
    "word": Family("Words", "Runs of n words and punctuation marks.", "word", (1, 2), (1, 4)),
    "skeleton": Family("Skeleton", "Words, with all but the 150 commonest blanked.", "skeleton", (3, 4), (1, 4)),
    "ending": Family("Endings", "The skeleton, each blank keeping two last letters.", "ending", (2, 3), (1, 4)),
    "typed": Family(
        "Characters as typed", "Characters, with capitals, spacing and line breaks.", "typed", (3, 5), (1, 8)
    ),
    "blanked": Family("Blanked characters", "As typed, all but 150 words blanked.", "blanked", (3, 5), (1, 8)),
    "shape": Family("Word shapes", "As typed, with each word reduced to its shape.", "shape", (4, 6), (1, 8)),
    "lemma": Family("Lemmas", "Runs of n dictionary forms.", "lemma", (1, 2), (1, 4)),
    "pos": Family("Parts of speech", "Runs of n parts of speech.", "pos", (1, 3), (1, 4)),
    "skipgram": Family("Part-of-speech skip-bigrams", "Pairs of parts of speech, at most one apart.", "skipgram"),
    "function": Family("Function words", "Determiners, pronouns, prepositions and the like.", "function"),
    "stopwords": Family("Stop words", "The language's stop list.", "word", build=_stop_words),
    "mfw": Family(
        "Common words", "The most frequent words, as in stylo.", "word", (500, 500), (2, 5000), _commonest_words
    ),
    "topics": Family("Topics", "The shares of LDA topics.", "word", (25, 25), (2, 100), Topics.of),
    ENCODER: Family("Encoder", "How a pretrained language model reads the passage.", ENCODER, build=Encoder.of),
}
USUAL = "char:3-5,word:1-2"
ENCODER_SHARE = 1 / 3
"""The encoder's share of the Gram matrix, beside any number of other tables."""
_TERM = re.compile(r"([a-z]+)(?::(\d{1,9})(?:[-–](\d{1,9}))?)?")


def parse(features: str) -> list[tuple[str, int]]:
    """The tables that a choice of features asks for, each as its family and its number.

    Examples
    --------
    >>> parse("char:3-4,mfw:100")
    [('char', 3), ('char', 4), ('mfw', 100)]
    """
    tables: list[tuple[str, int]] = []
    for term in _terms(features):
        match = _TERM.fullmatch(term)
        if not match:
            raise StyloError(f"The features “{features}” cannot be read; write them like char:3-5,word:1-2,topics:25.")
        name, first, last = match.groups()
        one_of("feature family", name, FAMILIES)
        family = FAMILIES[name]
        low, high = (int(first), int(last or first)) if first else family.usual
        lowest, highest = family.limits
        if not lowest <= low <= high <= highest or (family.build and low != high):
            takes = "one number" if family.build else "a rising range"
            raise StyloError(f"“{term}” is out of range; {name} takes {takes} from {lowest} to {highest}.")
        tables += [(name, number) for number in range(low, high + 1)]
    return list(dict.fromkeys(tables))


def spec(name: str, low: int, high: int) -> str:
    """The term for a family and a range of numbers, such as "char:3-5"."""
    if FAMILIES[name].limits == (1, 1):
        return name
    return f"{name}:{low}-{high}" if high > low else f"{name}:{low}"


def has_encoder(features: str | None) -> bool:
    """Whether a choice of features includes the encoder."""
    return bool(features) and (ENCODER, 1) in parse(features or "")


def needs_tags(features: str | None, layering: Layering) -> bool:
    """Whether counting these features needs a tagger."""
    return any(layering.is_tagged(FAMILIES[family].layer) for family, _ in parse(features or ""))


def with_encoder(features: str, settings: Settings) -> str:
    """These features, and the encoder too if `settings` name one."""
    return f"{features},{ENCODER}" if settings.encoder and not has_encoder(features) else features


def without_encoder(features: str) -> str:
    """Those of these features that are counted. Empty if there is only the encoder."""
    return ",".join(term for term in _terms(features) if not has_encoder(term))


def describe(features: str) -> str:
    """A choice of features in words, such as "Characters 3–5, 100 common words"."""
    phrases = []
    for term in _terms(features):
        name, _, numbers = term.partition(":")
        family = FAMILIES[name]
        title = family.title.lower()
        if name == ENCODER:
            continue
        if not numbers:
            phrases.append(title)
        elif family.build:
            phrases.append(f"{numbers} {title}")
        else:
            phrases.append(f"{title} {numbers.replace('-', '–')}")
    parts = [", ".join(phrases), "the encoder" if has_encoder(features) else ""]
    return " and ".join(filter(None, parts)).capitalize()


def holds(corpus: Corpus, features: str) -> bool:
    """Whether a corpus can give all these features. Text always can."""
    for name, number in parse(features):
        family = FAMILIES[name]
        if name == ENCODER:
            if not (corpus.source.has_text or corpus.source.encoders):
                return False
        elif not corpus.source.holds(f"{family.layer}:{1 if family.build else number}"):
            return False
    return True


def drops_words(settings: Settings) -> bool:
    """Whether some words are left out."""
    return bool(settings.keep_words or settings.drop_words or settings.drop_pronouns)


def held(corpus: Corpus, features: str, settings: Settings | None = None) -> str:
    """Those of these features that a corpus can give. If it can give none, all of them, so that counting says why.

    With `settings` that leave words out, stored counts can give only the families that count whole words.
    """
    only_words = settings is not None and drops_words(settings) and not corpus.source.has_text
    numbers: dict[str, list[int]] = {}
    for name, number in parse(features):
        if holds(corpus, spec(name, number, number)) and (FAMILIES[name].layer == "word" or not only_words):
            numbers.setdefault(name, []).append(number)
    terms = []
    for name, own in numbers.items():
        if own == list(range(own[0], own[-1] + 1)):
            terms.append(spec(name, own[0], own[-1]))
        else:
            terms += [spec(name, number, number) for number in own]
    return ",".join(terms) or features


def extractors(
    layering: Layering,
    segments: Segments,
    settings: Settings,
    size: int = SIZE,
    *,
    one_in: int = 1,
    encoder_share: float | None = None,
) -> list[Extractor]:
    """Make what counts each table that some settings ask for.

    Parameters
    ----------
    layering
        The known works, the mask and the tagger.
    segments
        The known works' segments, which topics and an encoder's whitening are learnt from.
    settings
        The features, and the word lists and culling, which apply to every family.
    size
        The most n-grams in each table.
    one_in
        An encoder reads one in so many stretches.
    encoder_share
        An encoder's share of the Gram matrix, if not `ENCODER_SHARE`.

    Returns
    -------
    list
        One extractor for each table. A table that the word lists or the culling leave empty is left out.
    """
    options = WordOptions.of(settings, layering.known)
    layering = replace(layering, words=options)
    made: list[Extractor] = []
    features = settings.features or held(layering.known, USUAL, settings)
    for name, number in parse(with_encoder(features, settings)):
        family = FAMILIES[name]
        if family.build:
            made.append(family.build(layering, segments, number, settings))
            continue
        vocabulary = Vocabulary(layering, family.layer, number, size)
        if options == WordOptions() or len(vocabulary):
            made.append(vocabulary)
    if not made:
        options.blame()
    share = encoder_share or ENCODER_SHARE
    other_tables = len(made) - 1
    weight = other_tables * share / (1 - share) if other_tables else 1.0
    return [
        replace(one, weight=weight, one_in=one_in).fitted(segments) if isinstance(one, Encoder) else one for one in made
    ]


def _terms(features: str) -> list[str]:
    return features.lower().replace(" ", "").split(",")
