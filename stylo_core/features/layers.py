"""Layers: a work as an array of codes, so that every n-gram family is one count over one layer.

A layer's *units* are characters, tokens or tags. Names are masked in every layer that could show them. A word that the
user leaves out becomes a gap, and no feature holds a gap.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stylo_core.corpus.words import tokens_of, word_offsets
from stylo_core.corpus.work import Corpus, Work
from stylo_core.features import characters, short_works
from stylo_core.features.lexicon import Lexicon, lexicon_of
from stylo_core.features.tagging import FUNCTION_TAGS, Tags, tagger_for, tags_of
from stylo_core.features.word_options import WordOptions
from stylo_core.runtime.cache import cached
from stylo_core.settings import Settings
from stylo_core.text.tokens import WORD, Rule, Tokens, code_points, codes_of, hash_spans

NAME = "Ⓝ"
"""Stands for a name."""
BLANK = "…"
"""Stands for a word that is not among the commonest."""
GAP = "␣"
"""Stands for a word that is left out."""
ENDING_LETTERS = 2

_NAME_CODE, _BLANK_CODE, _GAP_CODE = codes_of([NAME, BLANK, GAP])


@dataclass(frozen=True)
class Layer:
    """One view of one work, or of several end to end.

    Attributes
    ----------
    codes
        A number for each unit, the same in every work.
    word_starts
        Where each running word begins in `codes`, then the end.
    spell
        Gives the unit at a position, as it is written in a feature's name.
    """

    codes: np.ndarray
    word_starts: np.ndarray
    spell: Callable[[int], str]

    @property
    def nbytes(self) -> int:
        """With an allowance for the arrays that `spell` keeps alive."""
        return self.codes.nbytes + 4 * self.word_starts.nbytes

    @staticmethod
    def end_to_end(layers: Sequence[Layer]) -> Layer:
        """The layers of several works as one."""
        edges = np.cumsum([0, *(len(layer.codes) for layer in layers)])
        word_starts = [layer.word_starts[:-1] + edge for layer, edge in zip(layers, edges, strict=False)]

        def spell(position: int) -> str:
            work = int(np.searchsorted(edges, position, "right")) - 1
            return layers[work].spell(position - edges[work])

        codes = np.concatenate([layer.codes for layer in layers])
        return Layer(codes, np.concatenate([*word_starts, edges[-1:]], dtype=np.int32), spell)


@dataclass(frozen=True)
class Layering:
    """How any text becomes layers: by the token rule, the lexicon and the tagger of some known works.

    Attributes
    ----------
    known
        The works to learn from: texts or stored counts.
    mask
        How names are found: "capitals", "tagger" or "none".
    tagger
        A spaCy model. By default, the works' own tags, or else a model for their language.
    words
        Which words are counted.
    """

    known: Corpus
    mask: str = "capitals"
    tagger: str | None = None
    words: WordOptions = field(default_factory=WordOptions)

    @staticmethod
    def of(known: Corpus, settings: Settings) -> Layering:
        """The layering that some settings ask for, with their word lists and culling."""
        return Layering(known, settings.mask, settings.tagger, WordOptions.of(settings, known))

    def is_tagged(self, layer: str) -> bool:
        """Whether making this layer needs tags."""
        return self.mask == "tagger" or layer in TAGGED

    def layer(self, layer: str, *works: Work) -> Layer:
        """One of the `LAYERS` of any work. Of several works, it is their layers end to end."""
        return _layer(self, layer, works)

    def names(self, *works: Work) -> np.ndarray:
        """Whether each token of a work, or of several, is masked as a name."""
        return _names(self.known, self.mask, self.tagger, works)


@cached(bulky=True, labels=False)
def _layer(layering: Layering, layer: str, works: tuple[Work, ...]) -> Layer:
    if len(works) > 1 and (layering.is_tagged(layer) or _joined_tokens(works, layering.known.source.rule) is None):
        return Layer.end_to_end([layering.layer(layer, work) for work in works])
    return LAYERS[layer](_Text(works, layering))


@cached(bulky=True, labels=False)
def _joined_tokens(works: tuple[Work, ...], rule: Rule) -> Tokens | None:
    parts = [tokens_of(work, rule) for work in works]
    return short_works.joined(parts, [len(work.text) for work in works]) if short_works.can_be_joined(parts) else None


@cached(bulky=True, labels=False)
def _names(known: Corpus, mask: str, tagger: str | None, works: tuple[Work, ...]) -> np.ndarray:
    parts = [tokens_of(work, known.source.rule) for work in works]
    if mask == "tagger":
        tags = [tags_of(work, tagger_for(known, tagger)) for work in works]
        return np.concatenate(list(map(_proper_nouns, parts, tags, strict=True)))
    if mask == "none" or known.source.mask == "none":
        return np.zeros(sum(len(tokens.codes) for tokens in parts), bool)
    return lexicon_of(known).names(*parts)


def _proper_nouns(tokens: Tokens, tags: Tags) -> np.ndarray:
    return tags.having("PROPN")[tags.at(tokens.ends - 1)] & tokens.having(WORD)


@dataclass
class _Text:
    """A work, or several short ones that need no tags, with what its layers are made from."""

    works: tuple[Work, ...]
    layering: Layering

    @property
    def work(self) -> Work:
        [work] = self.works
        return work

    @cached_property
    def string(self) -> str:
        return "".join(work.text for work in self.works)

    @cached_property
    def tokens(self) -> Tokens:
        rule = self.layering.known.source.rule
        joined = _joined_tokens(self.works, rule) if len(self.works) > 1 else None
        return joined or tokens_of(self.work, rule)

    @cached_property
    def lexicon(self) -> Lexicon:
        return lexicon_of(self.layering.known)

    @cached_property
    def tags(self) -> Tags:
        return tags_of(self.work, tagger_for(self.layering.known, self.layering.tagger))

    @cached_property
    def masks(self) -> np.ndarray:
        """For each token, the code point of `NAME` or `GAP` if one stands for it, and else zero."""
        is_name = self.layering.names(*self.works)
        masks = is_name * np.uint32(ord(NAME))
        if self.layering.words.drops_words:
            masks[self.layering.words.dropped(np.where(is_name, _NAME_CODE, self.tokens.codes))] = ord(GAP)
        return masks

    @property
    def is_rare(self) -> np.ndarray:
        """Whether each token is a word that is neither masked nor among the commonest."""
        return self.tokens.having(WORD) & (self.masks == 0) & ~self.lexicon.common.holds(self.tokens.codes)

    def tagged_units(self, strings: list[str], ids: np.ndarray) -> tuple[list[str], np.ndarray]:
        """Some strings and an id for each of the tagger's tokens, with a gap where its form or lemma is left out."""
        if not self.layering.words.drops_words:
            return strings, ids
        codes = codes_of(self.tags.strings)
        is_dropped = self.layering.words.dropped(codes[self.tags.forms], codes[self.tags.lemmas])
        return [*strings, GAP], np.where(is_dropped, len(strings), ids)

    def tagged_layer(self, strings: list[str], ids: np.ndarray, offsets: np.ndarray) -> Layer:
        """A layer whose units are `strings[id]`, and lie at `offsets` in the text."""
        word_starts = np.searchsorted(offsets, word_offsets(self.work))
        return Layer(codes_of(strings)[ids], word_starts.astype(np.int32), lambda position: strings[ids[position]])


def _character_layer(codes: np.ndarray, word_starts: np.ndarray) -> Layer:
    return Layer(codes, word_starts, lambda position: chr(codes[position]))


def _folded_characters(text: _Text) -> Layer:
    return _character_layer(*characters.respace(text.string, text.tokens, text.masks))


def _typed_characters(text: _Text) -> Layer:
    return _character_layer(*characters.retype(text.string, text.tokens, text.masks))


def _blanked_characters(text: _Text) -> Layer:
    blanks = characters.blanks(code_points(text.string))
    return _character_layer(*characters.retype(text.string, text.tokens, text.masks, text.is_rare, blanks))


def _word_shapes(text: _Text) -> Layer:
    shapes = characters.shapes(code_points(text.string))
    is_word = text.tokens.having(WORD)
    return _character_layer(*characters.retype(text.string, text.tokens, text.masks, is_word, shapes))


def _words(text: _Text) -> Layer:
    tokens = text.tokens
    source = text.string
    codes = tokens.codes.copy()
    masked = np.flatnonzero(text.masks)
    codes[masked] = np.where(text.masks[masked] == ord(NAME), _NAME_CODE, _GAP_CODE)
    masks = {_NAME_CODE: NAME, _GAP_CODE: GAP}

    def spell(position: int) -> str:
        return masks.get(codes[position]) or tokens.spell(source, position)

    return Layer(codes, tokens.word_starts.astype(np.int32), spell)


def _masked_words(text: _Text) -> Layer:
    """What the word layer hides: each masked token as it is written, and a blank for every other."""
    tokens = text.tokens
    source = text.string
    codes = np.where(text.masks > 0, tokens.codes, _BLANK_CODE)

    def spell(position: int) -> str:
        return BLANK if codes[position] == _BLANK_CODE else tokens.spell(source, position)

    return Layer(codes, tokens.word_starts.astype(np.int32), spell)


def _skeleton(text: _Text, letters: int = 0) -> Layer:
    """Punctuation and the commonest words. Each other word is a blank, followed by its last `letters`."""
    tokens = text.tokens
    words = text.layering.layer("word", *text.works)
    is_rare = text.is_rare
    codes = words.codes.copy()
    if letters:
        ends = tokens.ends[is_rare]
        starts = np.maximum(tokens.starts[is_rare], ends - letters)
        codes[is_rare] = hash_spans(tokens.lower_case(text.string), starts, ends, _BLANK_CODE)
    else:
        codes[is_rare] = _BLANK_CODE

    def spell(position: int) -> str:
        word = words.spell(position)
        if not is_rare[position]:
            return word
        return BLANK + word[-letters:] if letters else BLANK

    return Layer(codes, words.word_starts, spell)


def _lemmas(text: _Text) -> Layer:
    tags = text.tags
    tags.require_lemmas(text.work.file)
    token_of_tag = np.searchsorted(text.tokens.starts, tags.starts, "right") - 1
    is_name = text.layering.names(text.work)[token_of_tag] & ~tags.having("PUNCT", strict=False)
    strings, ids = text.tagged_units([*tags.strings, NAME], np.where(is_name, len(tags.strings), tags.lemmas))
    return text.tagged_layer(strings, ids, tags.starts)


def _parts_of_speech(text: _Text) -> Layer:
    tags = text.tags
    tags.require_parts(text.work.file)
    strings, ids = text.tagged_units(tags.strings, tags.parts)
    return text.tagged_layer(strings, ids, tags.starts)


def _function_words(text: _Text) -> Layer:
    tags = text.tags
    is_function_word = tags.having(*FUNCTION_TAGS)
    strings, ids = text.tagged_units(tags.strings, tags.forms)
    return text.tagged_layer(strings, ids[is_function_word], tags.starts[is_function_word])


def _skipgrams(text: _Text) -> Layer:
    """Pairs of parts of speech that are next to each other, or one apart."""
    tags = text.tags
    tags.require_parts(text.work.file)
    strings, ids = text.tagged_units(tags.strings, tags.parts)
    firsts = np.repeat(ids[:-2], 2).astype(np.int64)
    seconds = np.column_stack([ids[1:-1], ids[2:]]).ravel()
    pairs, pair_ids = np.unique(firsts * len(strings) + seconds, return_inverse=True)
    names = [f"{strings[pair // len(strings)]}+{strings[pair % len(strings)]}" for pair in pairs.tolist()]
    return text.tagged_layer(names, pair_ids, np.repeat(tags.starts[:-2], 2))


OF_CHARACTERS = {
    "char": _folded_characters,
    "typed": _typed_characters,
    "blanked": _blanked_characters,
    "shape": _word_shapes,
}
"""The layers whose units are characters."""
TAGGED = {"lemma": _lemmas, "pos": _parts_of_speech, "function": _function_words, "skipgram": _skipgrams}
"""The layers that need tags."""
WITH_BLANKS = ("skeleton", "ending", "blanked")
"""The layers whose meaning depends on which words are the commonest."""
LAYERS: dict[str, Callable[[_Text], Layer]] = {
    "word": _words,
    "masked": _masked_words,
    "skeleton": _skeleton,
    "ending": functools.partial(_skeleton, letters=ENDING_LETTERS),
    **OF_CHARACTERS,
    **TAGGED,
}
