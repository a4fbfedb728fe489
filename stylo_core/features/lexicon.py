"""What a corpus knows about words: which are ordinary, which are names and which are the commonest.

A lexicon is learnt from the known works, or read from a pack. With it and a text's own nearby words, the names in that
text are found. No other text has a say.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylo_core.corpus.sampling import surveyed
from stylo_core.corpus.source import StoredCounts
from stylo_core.corpus.words import each_work, tokens_of, word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.capitals import PAGE, Capitals, Cues, caseless, count_same_nearby, find_capitals
from stylo_core.features.counting import Index, frequencies
from stylo_core.features.short_works import bundled, concatenated
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import each
from stylo_core.text.language import Language, languages
from stylo_core.text.tokens import CAPITAL, MID_SENTENCE, WORD, Rule, Tokens, codes_of

SKELETON_WORDS = 150
NEVER_NAMES = 20
"""So many of the commonest words are no names, wherever they stand."""
DOUBTFUL_WEIGHT = 0.1
"""What a capital counts for when it may have another cause. About one word in ten begins a line of verse."""
BARE_NOUN_WEIGHT = 1 / 3
"""The same where nouns have capitals. A word is a noun if a quarter of its uses follow a determiner."""
_TOKENS_FOR_LANGUAGE = 2000


@dataclass(frozen=True)
class Lexicon:
    """The words of a corpus, by their codes.

    Attributes
    ----------
    ordinary
        Words that are more often used as ordinary words than as names.
    proper
        Words that are more often used as names.
    common
        The commonest words, commonest first.
    language
        The determiners and titles that the corpus's language has.
    rule
        The rule by which names are found.
    """

    ordinary: Index
    proper: Index
    common: Index
    language: Language
    rule: Rule = Rule.CURRENT

    @cached_property
    def cues(self) -> Cues:
        return _cues_of(self.language)

    def names(self, *texts: Tokens) -> np.ndarray:
        """Whether each token of a text is a name. Of several texts, each is read alone, and the results are joined."""
        tokens = _kept_apart(texts)
        is_name = tokens.having(CAPITAL)
        if self.rule == Rule.FORMAT_1:
            # Any capital inside a sentence; and at its start, any that is not an ordinary word.
            opening = np.flatnonzero(is_name & ~tokens.having(MID_SENTENCE))
            is_name[opening] = ~self.ordinary.holds(tokens.codes[opening])
        elif is_name.any():
            capitals = find_capitals(tokens, self.cues, self.common)
            is_name[capitals.positions] = self._are_names(capitals, tokens)
        if len(texts) == 1:
            return is_name
        is_padding = tokens.ends == 0
        return is_name[~is_padding]

    def _are_names(self, capitals: Capitals, tokens: Tokens) -> np.ndarray:
        """The context decides where it can. Elsewhere the word's nearby uses do, and then the lexicon."""
        rank = self.common.find(capitals.codes)
        is_common = rank < len(self.common)
        may_be_name = ~capitals.is_title & (rank >= min(NEVER_NAMES, len(self.common)))
        is_rare = may_be_name & ~is_common

        # "Mr. Brown", "said Rose". In verse, a common word after a title most often begins the next line.
        is_sure = may_be_name & (capitals.after_title | capitals.is_unexplained)
        is_sure &= is_rare | ~capitals.in_verse

        lower_uses = _lower_case_uses_nearby(capitals, is_rare, tokens)
        noun_uses = capitals.uses_nearby(capitals.is_noun)
        determined_uses = capitals.uses_nearby(capitals.after_determiner & ~capitals.among_nouns)
        ordinary_uses = lower_uses + noun_uses + determined_uses
        is_name_here = capitals.uses_nearby(is_sure) > ordinary_uses
        # In verse no capital is sure, but an ordinary word does not begin line after line and appear nowhere else.
        bare_uses = capitals.uses_nearby(capitals.is_bare & ~capitals.among_nouns)
        is_name_here |= (bare_uses > 2) & (ordinary_uses == 0)

        is_proper = self.proper.holds(capitals.codes)
        is_new = ~is_proper & ~self.ordinary.holds(capitals.codes) & (lower_uses == 0)
        new_uses = capitals.uses_nearby(is_new)
        is_new &= noun_uses < BARE_NOUN_WEIGHT * (new_uses - noun_uses)
        # In a passage in capitals, a word that is new is most often just rare, unless it keeps coming back.
        is_new &= ~capitals.is_caseless | (new_uses > 1)
        return is_sure | (is_rare & (is_name_here | is_proper | is_new))


def _kept_apart(texts: Sequence[Tokens]) -> Tokens:
    """Texts as one, with more padding between them than any window spans."""
    return concatenated(texts, PAGE) if len(texts) > 1 else texts[0]


def _lower_case_uses_nearby(capitals: Capitals, is_wanted: np.ndarray, tokens: Tokens) -> np.ndarray:
    """For each wanted capital, how often its word stands in lower case within a page."""
    is_sought = np.zeros(len(capitals.distinct) + 1, bool)
    is_sought[capitals.words[is_wanted]] = True
    words = capitals.distinct.find(tokens.codes)
    positions = np.flatnonzero(is_sought.take(words) & ~tokens.having(CAPITAL))
    return count_same_nearby(positions, words[positions], capitals.positions, capitals.words, PAGE)


@cached(labels=False)
def lexicon_of(known: Corpus) -> Lexicon:
    """The lexicon of some known works: learnt from their texts, or as their pack stores it."""
    if stored := known.stored_counts:
        return _read(stored)
    return _learn(surveyed(known))


def word_lists(known: Corpus) -> dict[str, list[str]]:
    """The lexicon of some texts, spelt out as a pack stores it."""
    lexicon = lexicon_of(known)
    works = surveyed(known)
    return {
        "ordinary": sorted(_spell(lexicon.ordinary, works)),
        # Names are stored as their codes, so that a pack that is shared does not list its people.
        "proper": [f"{code:016x}" for code in lexicon.proper.keys[:-1].tolist()],
        "common": _spell(lexicon.common, works),
        "determiners": list(lexicon.language.determiners),
        "titles": list(lexicon.language.titles),
        "capitalised": ["nouns"] if lexicon.language.capitalises_nouns else [],
    }


def _read(stored: StoredCounts) -> Lexicon:
    def index(member: str) -> Index:
        return Index(codes_of(stored.strings(member)))

    if stored.rule == Rule.FORMAT_1:
        return Lexicon(index("ordinary"), Index(codes_of([])), index("common"), Language(), stored.rule)
    language = Language(
        determiners=tuple(stored.strings("determiners")),
        titles=tuple(stored.strings("titles")),
        capitalises_nouns="nouns" in stored.strings("capitalised"),
    )
    try:
        proper = np.array([int(code, 16) for code in stored.strings("proper")], np.uint64)
    except (ValueError, OverflowError) as error:
        raise StyloError("The pack's list of names is damaged; get a fresh copy, or export it again.") from error
    return Lexicon(index("ordinary"), Index(proper), index("common"), language, stored.rule)


def _learn(known: Corpus) -> Lexicon:
    """Weigh each word's uses as an ordinary word against its uses as a name."""
    works = each_work(tokens_of, known.works)
    plain, plain_counts = frequencies(_plain_words(works))
    common = Index(plain[np.argsort(-plain_counts, kind="stable")[:SKELETON_WORDS]])
    language = _likeliest_language(works)
    cues = _cues_of(language)

    bundles = [[works[place] for place in places] for places in bundled(word_counts(known))]
    found = each(lambda bundle: find_capitals(_kept_apart(bundle), cues, common), bundles)
    capitalised = np.concatenate([capitals.codes for capitals in found])
    words = Index(frequencies([plain, capitalised])[0])
    places = words.find(capitalised)
    as_name = np.bincount(places, np.concatenate([_name_weights(capitals) for capitals in found]), len(words))
    as_noun = np.bincount(places, np.concatenate([capitals.is_noun for capitals in found]), len(words))
    determined = np.bincount(places, np.concatenate([capitals.after_determiner for capitals in found]), len(words))
    in_lower_case = np.bincount(words.find(plain), plain_counts, len(words))
    # "The State" counts as the ordinary word only as far as "state" vouches for it; "the Thames" has no such witness.
    as_word = in_lower_case + np.maximum(as_noun, np.minimum(determined, in_lower_case))

    codes = words.keys[:-1]
    # One use as a name is no evidence: a known work would then be masked by what it alone holds.
    is_proper = (as_name >= as_word) & (as_name > 1)
    return Lexicon(Index(codes[as_word > as_name]), Index(codes[is_proper]), common, language)


def _plain_words(works: list[Tokens]) -> list[np.ndarray]:
    """The codes of the words in lower case; and of those in works in capitals, unless one work alone has them."""
    lower_case = each(lambda tokens: tokens.codes.compress(tokens.flags & (WORD | CAPITAL) == WORD), works)
    # A few headings or lists of names must not teach that names are ordinary words.
    in_capitals = [
        _caseless_words(tokens)
        for tokens, lower in zip(works, lower_case, strict=True)
        if np.count_nonzero(tokens.flags & CAPITAL) > len(lower)
    ]
    words, work_counts = frequencies(np.unique(codes) for codes in in_capitals)
    widespread = Index(words[work_counts >= min(2, len(works))])
    return lower_case + [codes[widespread.holds(codes)] for codes in in_capitals]


def _caseless_words(tokens: Tokens) -> np.ndarray:
    positions = np.flatnonzero(tokens.having(CAPITAL))
    return tokens.codes[positions[caseless(tokens, positions)]]


def _name_weights(capitals: Capitals) -> np.ndarray:
    """How far each capital shows that its word is a name."""
    return np.select(
        [
            capitals.after_title | capitals.is_unexplained,
            capitals.is_bare & ~capitals.in_verse,
            capitals.is_inside & ~capitals.is_noun,
        ],
        [1.0, BARE_NOUN_WEIGHT, DOUBTFUL_WEIGHT],
    )


def _likeliest_language(works: list[Tokens]) -> Language:
    """The language with the most determiners and pronouns in the texts. Loading a detector would cost far more."""
    codes = np.concatenate([tokens.codes[:_TOKENS_FOR_LANGUAGE] for tokens in works])

    def hits(language: Language) -> int:
        listed = Index(np.unique(codes_of([*language.determiners, *language.pronouns])))
        return int(listed.holds(codes).sum())

    return max(languages().values(), key=hits)


def _cues_of(language: Language) -> Cues:
    return Cues(language.determiners, language.titles, language.capitalises_nouns)


def _spell(index: Index, corpus: Corpus) -> list[str]:
    """How each word of an index is written."""
    spellings = [""] * len(index)
    is_missing = np.append(np.ones(len(index), bool), False)
    for work in corpus.works:
        tokens = tokens_of(work)
        places = index.find(tokens.codes)
        positions = np.flatnonzero(is_missing[places])
        new_places, firsts = np.unique(places[positions], return_index=True)
        is_missing[new_places] = False
        for place, position in zip(new_places.tolist(), positions[firsts].tolist(), strict=True):
            spellings[place] = tokens.spell(work.text, position)
    return spellings
