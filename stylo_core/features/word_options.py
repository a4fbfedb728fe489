"""Which words are counted: a list to keep, a list to drop, and culling, as in stylo."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from stylo_core.corpus.words import language_of
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.counting import Index
from stylo_core.settings import Settings
from stylo_core.text.language import language, languages
from stylo_core.text.tokens import codes_of, phrase_tokens


@dataclass(frozen=True)
class WordOptions:
    """Limits on the features of every family.

    Attributes
    ----------
    keep
        If there are any, the only tokens that are counted, in lower case.
    drop
        Tokens that are not counted.
    culling
        The per cent of the known works that a feature must occur in.
    """

    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    culling: float = 0

    @staticmethod
    def of(settings: Settings, known: Corpus) -> WordOptions:
        """The options that some settings ask for, with their words cut as the known works' are."""
        drop = list(settings.drop_words)
        if settings.drop_pronouns:
            drop += pronouns_of(language_of(known))
        return WordOptions(listed_tokens(settings.keep_words, known), listed_tokens(drop, known), settings.culling)

    @property
    def drops_words(self) -> bool:
        return bool(self.keep or self.drop)

    def blame(self) -> None:
        """Call this when too few features are left. It raises a `StyloError` if there are options to blame."""
        if self.drops_words or self.culling:
            raise StyloError("The word lists or the culling leave nothing to count; keep more words, or cull less.")

    def dropped(self, *forms: np.ndarray) -> np.ndarray:
        """Whether each token is left out. It counts as listed if any of its `forms`, which are codes, is."""

        def is_listed(words: tuple[str, ...]) -> np.ndarray:
            index = Index(codes_of(list(words)))
            return np.any([index.holds(codes) for codes in forms], axis=0)

        return is_listed(self.drop) | ~is_listed(self.keep) if self.keep else is_listed(self.drop)


def pronouns_of(code: str) -> list[str]:
    """The personal and possessive pronouns of the language with this ISO 639 code."""
    if pronouns := language(code).pronouns:
        return list(pronouns)
    listed = ", ".join(sorted(code for code, entry in languages().items() if entry.pronouns))
    raise StyloError(
        f"There is no list of pronouns for the corpus's language ({code}), only for {listed}; "
        "give them as a list of words to drop."
    )


def listed_tokens(words: Iterable[str], known: Corpus) -> tuple[str, ...]:
    """The distinct tokens of a word list. An entry such as *well-known* gives each of its tokens."""
    words = list(words)
    divided = bool(words) and known.is_divided
    tokens = set()
    for word in words:
        for apostrophe in "'’":
            written = word.replace("’", "'").replace("'", apostrophe)
            tokens.update(phrase_tokens(written, known.source.rule, divided=divided))
    return tuple(sorted(tokens))
