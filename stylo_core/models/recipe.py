"""Everything that a verdict's model is made from, and whether a background can be part of it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from stylo_core.constants import CONSTANTS, Constants
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features import common_ground
from stylo_core.features.background import FEWEST_WRITERS, Background, rows_without
from stylo_core.features.design import Design, Extractor, Space
from stylo_core.features.encoder import MOST_WORDS, checkpoint_key
from stylo_core.features.families import (
    USUAL,
    drops_words,
    extractors,
    has_encoder,
    held,
    holds,
    needs_tags,
    with_encoder,
    without_encoder,
)
from stylo_core.features.kind import Profiles
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.windows import covering_windows, window_size
from stylo_core.settings import Settings

UNLIKE = "it does not resemble the known texts"
MOST_WINDOWS = 4000
"""Of 1,000 words. Shorter windows are quicker to compare, so up to `_MOST_SHORT_WINDOWS` of them are taken."""
_MOST_SHORT_WINDOWS = 6500
_WORKS_FOR_RESEMBLANCE = 100
_WORDS_READ_FOR_A_TRAIT = 250


@dataclass(frozen=True)
class Recipe:
    """What a model learns from.

    Attributes
    ----------
    corpus
        The known works.
    labels
        Each work's candidate, from 0.
    groups
        The same number for works that are held out together.
    window
        The words in a window.
    settings
        What is counted, and by which classifier.
    background
        Other writers, if any are used.
    left_out
        The background's writers who are candidates.
    on_common_ground
        Whether only the words and pairs that all candidates use are counted.
    constants
        The statistical constants.
    """

    corpus: Corpus
    labels: np.ndarray
    groups: np.ndarray
    window: int
    settings: Settings
    background: Background | None = None
    left_out: tuple[int, ...] = ()
    on_common_ground: bool = False
    constants: Constants = CONSTANTS

    @property
    def candidates(self) -> int:
        """How many there are."""
        return int(self.labels.max()) + 1

    def identity(self, labels: bool) -> object:
        """What stands for it in the cache. Other weights in the encoder's folder make it another recipe."""
        return [getattr(self, field.name) for field in fields(self)], checkpoint_key(self.corpus, self.settings)

    @cached_property
    def features(self) -> str:
        """What is counted, such as "char:3-5,word:1-2". An encoder sees the edition, so common ground has none."""
        return self._counted if self.on_common_ground else with_encoder(self._counted, self.settings)

    @property
    def needs_pretrained_model(self) -> bool:
        """Whether its features come from a tagger or an encoder."""
        return has_encoder(self.features) or needs_tags(self.features, self.layering)

    @property
    def _counted(self) -> str:
        if self.settings.features:
            return self.settings.features
        if self.on_common_ground:
            return held(self.corpus, common_ground.FEATURES)
        if not self.corpus.is_folded:
            return self.constants.typed_features
        if not self.background:
            return held(self.corpus, self.constants.features)
        # Skeletons blank all but a source's own commonest words, so two packs' skeletons cannot be compared.
        comparable = self.constants.features if self.corpus.source.has_text else held(self.corpus, USUAL)
        return held(self.background.corpus, comparable)

    @cached_property
    def layering(self) -> Layering:
        """Names and vocabulary are learnt from the background if there is one, so that no known work shapes them."""
        if self.on_common_ground and self.corpus.source.has_text:
            return Layering(self.corpus, "none")
        learnt_from = self.background.corpus if self.background else self.corpus
        return Layering(learnt_from, self.settings.mask, self.settings.tagger)

    @cached_property
    def windows(self) -> Segments:
        """The known windows. Of a large corpus, each work gives a sample."""
        most = min(int(MOST_WINDOWS * (1000 / self.window) ** 0.4), _MOST_SHORT_WINDOWS)
        return covering_windows(self.corpus, self.window, most)

    @cached_property
    def background_windows(self) -> Segments:
        """The windows of the background's writers who are not left out."""
        assert self.background
        windows = self.background.windows(self.window)
        return windows[rows_without(self.background.writers[windows.work], self.left_out)]

    @cached_property
    def extractors(self) -> list[Extractor]:
        """What gives each table."""
        windows = self.background.windows(self.window) if self.background else self.windows
        encoder = self.settings.encoder if has_encoder(self.features) else None
        settings = self.settings.but(features=self.features, encoder=encoder)
        share = None if self.settings.model else self.constants.encoder_share
        found = extractors(self.layering, windows, settings, one_in=self._encoded_one_in, encoder_share=share)
        return [self._narrowed(one) if isinstance(one, Vocabulary) else one for one in found]

    def design(self) -> Design:
        """The known windows, then the background's, which also sets the scaling."""
        if not self.background:
            return Design.fit(self.extractors, self.corpus, self.windows, keep=False)
        others = self.background_design()
        kept = rows_without(self.background.writers[others.segments.work], self.left_out)
        return Design.stack([Space.of(others).place(self.corpus, self.windows), others.rows(kept)])

    def background_design(self) -> Design:
        """All the background's windows, those of writers who are left out included."""
        assert self.background
        return Design.fit(self.extractors, self.background.corpus, self.background.windows(self.window))

    def held_out_parts(self, rows: np.ndarray) -> list[np.ndarray]:
        """One candidate's windows, by their places in `windows`, in the parts that are held out in turn."""
        groups = self.groups[self.windows.work[rows]]
        names = np.unique(groups)
        parts = np.array_split(names, min(len(names), self.constants.held_out_parts))
        return [rows[np.isin(groups, part)] for part in parts]

    def without_background(self) -> Recipe:
        """The same model of the known works alone."""
        return replace(self, background=None, left_out=())

    def without_encoder(self) -> Recipe | None:
        """The same model of the counts alone. None unless it has both an encoder and counts."""
        counts = without_encoder(self.features)
        if not counts or not has_encoder(self.features):
            return None
        return replace(self, settings=self.settings.but(features=counts, encoder=None))

    @property
    def _encoded_one_in(self) -> int:
        """What limits a trait's model is its number of authors, so of much text the encoder reads only part."""
        if self.settings.target == "author" or not self.corpus.source.has_text:
            return 1
        return max(self.window // _WORDS_READ_FOR_A_TRAIT, 1) if self.windows.words.sum() > MOST_WORDS else 1

    def _narrowed(self, vocabulary: Vocabulary) -> Vocabulary:
        if self.on_common_ground:
            labels = self.labels[self.windows.work]
            return common_ground.common_ground(vocabulary, self.windows, labels, self.constants.common_rate)
        if self.background and not self.corpus.source.has_text:
            return vocabulary.keep(np.flatnonzero(vocabulary.supplied_by(self.corpus)).tolist())
        return vocabulary


def window_for(corpus: Corpus, words: float, background: Background | None = None) -> int:
    """The longest window that a text of so many words, three in four known works and the background's works fill."""
    fillable = min(words, np.quantile(word_counts(corpus), 0.25), background.usual_words if background else words)
    return window_size(fillable, corpus.source.block)


def obstacle_to_background(recipe: Recipe) -> str:
    """Why the recipe's background cannot be counted beside the known works, as a clause; or "" if it can."""
    background = recipe.background
    assert background
    block = background.corpus.source.block
    if recipe.window % block:
        return f"it counts in blocks of {block} words, and these texts are read in windows of {recipe.window}"
    if len(np.unique(background.writers[recipe.background_windows.work])) < FEWEST_WRITERS:
        return f"it has fewer than {FEWEST_WRITERS} writers besides the known ones"
    if not recipe.corpus.is_folded and background.corpus.is_folded:
        return "it does not hold texts as they were typed"
    try:
        if holds(background.corpus, recipe.features) and all(map(len, recipe.extractors)):
            return ""
    except StyloError:
        pass
    if drops_words(recipe.settings) and not background.corpus.source.has_text:
        return "it is stored as counts, from which words cannot be left out; clear the word lists to use it"
    return "it cannot give these features"


def resembles_background(recipe: Recipe) -> bool:
    """Whether at least half of the known works keep to the background's vocabulary as its own works do."""
    step = len(recipe.corpus.works) // _WORKS_FOR_RESEMBLANCE + 1
    is_looked_at = np.unique(recipe.windows.work, return_inverse=True)[1] % step == 0
    others, known, lengths = _beside_background(recipe, recipe.windows[np.flatnonzero(is_looked_at)])
    return bool(others.differ_in_vocabulary(known, lengths, recipe.constants.usual_vocabulary).mean() <= 0.5)


def unlike_background(recipe: Recipe, windows: Segments) -> np.ndarray:
    """For each work that has some of these windows: whether its grammar or its vocabulary is unlike the background's.

    Two such works, as two plays among novels, seem alike whoever wrote them.
    """
    others, known, lengths = _beside_background(recipe, windows)
    usual = recipe.constants.usual_vocabulary
    return others.differ_in_grammar(known, lengths, usual) | others.differ_in_vocabulary(known, lengths, usual)


def _beside_background(recipe: Recipe, windows: Segments) -> tuple[Profiles, Profiles, np.ndarray]:
    """The background's profiles, those of some known windows, and how many of these each of their works has."""
    assert recipe.background
    others = Profiles.of(recipe.layering, recipe.background.corpus, recipe.background_windows)
    known = Profiles.of(recipe.layering, recipe.corpus, windows)
    return others, known, np.unique_counts(known.work).counts


def with_background(recipe: Recipe, background: Background | None, whole: Corpus) -> tuple[Recipe, str]:
    """Add a background where it can say something about strangers.

    Parameters
    ----------
    recipe
        Without a background.
    background
        The one that was asked for.
    whole
        The known works before any sampling. Their authors are left out of the background.

    Returns
    -------
    recipe, obstacle
        If the background is not used, `obstacle` is a clause that says why.
    """
    if background is None:
        return recipe, ""
    joined = replace(recipe, background=background, left_out=background.writers_of(whole))
    obstacle = obstacle_to_background(joined)
    # A lone candidate has no other way to be tested, so there each questioned text is looked at instead.
    if not obstacle and recipe.candidates > 1 and not resembles_background(joined):
        obstacle = UNLIKE
    return (recipe, obstacle) if obstacle else (joined, "")
