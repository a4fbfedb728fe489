"""The model that judges questioned texts of one window size: its scorer, its calibration and its error rates."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylo_core.attribution.calibration import Calibration, calibrate
from stylo_core.attribution.classifier_scorer import ClassifierScorer
from stylo_core.attribution.encoder_scorer import EncoderScorer
from stylo_core.attribution.error_rates import ErrorRates, error_rates
from stylo_core.attribution.likeness_scorer import LikenessScorer
from stylo_core.attribution.ridge_scorer import RidgeScorer
from stylo_core.attribution.scorer import LeftOut, Scorer
from stylo_core.attribution.trials import Trials
from stylo_core.constants import CONSTANTS, Constants
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.evaluation.known import Known
from stylo_core.features.background import BUNDLED_BACKGROUNDS, Background
from stylo_core.features.kind import Profiles
from stylo_core.features.segments import Segments, whole
from stylo_core.features.windows import reading_windows, run_length
from stylo_core.models.own_model import OWN_MODEL
from stylo_core.models.presets import with_defaults
from stylo_core.models.recipe import Recipe, with_background
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import NOBODY, Owner
from stylo_core.settings import Settings

_WINDOWS_AT_ONCE = 3000


class Oddness(NamedTuple):
    """Whether a text's commonest words are unusual, or further out still; and whether it has too many rare words."""

    unusual_grammar: bool
    odd_grammar: bool
    odd_vocabulary: bool


@dataclass(frozen=True)
class Model:
    """It is fitted when first used.

    Attributes
    ----------
    known
        The known works and their classes.
    recipe
        What it is made from.
    background_name
        The background that was asked for, if there is one.
    obstacle
        Why that background is not used, as a clause; or "".
    """

    known: Known
    recipe: Recipe
    background_name: str | None
    obstacle: str

    @property
    def window(self) -> int:
        """The words in a window."""
        return self.recipe.window

    @property
    def by_author(self) -> bool:
        """False for a trait, such as gender."""
        return self.known.target == "author"

    @property
    def can_score(self) -> bool:
        """One candidate can be set only against a background."""
        return self.recipe.candidates > 1 or self.recipe.background is not None

    @cached_property
    def scorer(self) -> Scorer:
        """Likeness for one candidate, a named classifier if there is one, and otherwise ridge regression."""
        if self.recipe.candidates == 1:
            return LikenessScorer(self.recipe)
        if self.recipe.settings.model:
            return ClassifierScorer(self.recipe)
        if of_counts := self.recipe.without_encoder():
            return EncoderScorer(RidgeScorer(self.recipe), RidgeScorer(of_counts))
        return RidgeScorer(self.recipe)

    def windows(self, texts: Corpus) -> Segments:
        """The windows in which texts are read. A frequency table has whole texts for rows, so it is given those."""
        if self.known.corpus.source.has_lengths:
            return reading_windows(texts, self.window)
        return whole(word_counts(texts))

    def scores(self, texts: Corpus, left_out: LeftOut) -> np.ndarray:
        """The scores of all of `windows(texts)`: windows by candidates."""
        windows = self.windows(texts)
        batches = np.array_split(np.arange(len(windows)), len(windows) // _WINDOWS_AT_ONCE + 1)
        designs = (self.scorer.space.place(texts, windows[rows]) for rows in batches)
        return np.vstack([self.scorer.scores(design, left_out) for design in designs])

    def trials(self, words: float) -> Trials:
        """Trials on passages no longer than a text of so many words."""
        return self._calibrated(words)[0]

    def calibration(self, words: float) -> Calibration:
        """For a text of so many words."""
        return self._calibrated(words)[1]

    def error_rates(self, words: float) -> ErrorRates:
        """For a text of so many words."""
        return self._calibrated(words)[2]

    def differences_of_kind(self, texts: Corpus) -> list[Oddness]:
        """For each text: how unlike all that the model learnt it is."""
        reference = self._profiles
        profiles = Profiles.of(self.recipe.layering, texts, self.windows(texts))
        lengths = word_counts(texts) / self.window
        constants = self.recipe.constants
        unusual_grammar = reference.differ_in_grammar(profiles, lengths, constants.usual_grammar)
        odd_grammar = reference.differ_in_grammar(profiles, lengths, constants.usual_vocabulary)
        odd_vocabulary = reference.differ_in_vocabulary(profiles, lengths, constants.usual_vocabulary)
        by_text = np.column_stack([unusual_grammar, odd_grammar, odd_vocabulary])
        return [Oddness(*own) for own in by_text.tolist()]

    @cached_property
    def _profiles(self) -> Profiles:
        return _profiles(self.recipe)

    @cached_property
    def _trials(self) -> Trials:
        return self.scorer.trials()

    @cached_property
    def _longest_trial(self) -> int:
        return run_length(np.median(np.unique_counts(self._trials.passage).counts)) if len(self._trials) else 1

    @cached_property
    def _by_length(self) -> dict[int, tuple[Trials, Calibration, ErrorRates]]:
        return {}

    def _calibrated(self, words: float) -> tuple[Trials, Calibration, ErrorRates]:
        length = min(run_length(words / self.window), self._longest_trial)
        # Under a local name, since a thread that asks at the same moment may replace the property's dictionary.
        by_length = self._by_length
        if length not in by_length:
            background = self.recipe.background
            owners = (self.recipe.corpus.owner, background.corpus.owner if background else NOBODY)
            found = _calibrated(self._trials, length, self.window, self.recipe.constants, self.by_author, owners)
            by_length[length] = found
        return by_length[length]


def model_for(
    known: Known,
    whole_works: Corpus,
    window: int,
    settings: Settings,
    background: Background | None,
    *,
    on_common_ground: bool = False,
    constants: Constants = CONSTANTS,
) -> Model:
    """Choose what a model is made from.

    Parameters
    ----------
    known
        The known works, perhaps sampled.
    whole_works
        The same before sampling.
    window
        The words in a window.
    settings
        What is counted. A `model` other than the default, or a `target` other than the author, has no background.
    background
        The one that was asked for.
    on_common_ground
        Whether to count only what all the candidates use.
    constants
        The statistical constants.
    """
    source = known.corpus.source
    if window % source.block:
        raise StyloError(
            f"The {source.kind} {known.corpus.name} counts in blocks of {source.block} words; choose a multiple of "
            "that as the segment size."
        )
    is_default = settings.model in (None, OWN_MODEL) and settings.target == "author"
    if not is_default and len(known.classes) == 1:
        raise StyloError(f"The model “{settings.model}” needs two candidates; add one, or leave the model out.")
    if is_default:
        settings = settings.but(model=None)
    else:
        named = settings.but(model=None) if settings.model == OWN_MODEL else settings
        settings = with_defaults(known.corpus, named)
    if len(known.classes) == 1 and background and background.name in BUNDLED_BACKGROUNDS.values():
        constants = replace(constants, least_needed=constants.needed_alone, most_needed=constants.needed_alone)
    recipe = Recipe(
        known.corpus, known.labels, known.groups(None), window, settings, None, (), on_common_ground, constants
    )

    if not is_default:
        obstacle = "only the default model of authors uses one"
    elif on_common_ground:
        obstacle = "the editions differ, so only the candidates' common ground is counted"
    else:
        recipe, obstacle = with_background(recipe, background, whole_works)
    return Model(known, recipe, background.name if background else None, obstacle if background else "")


@cached()
def _calibrated(
    trials: Trials, length: int, window: int, constants: Constants, is_open: bool, owners: tuple[Owner, ...]
) -> tuple[Trials, Calibration, ErrorRates]:
    """Trials are bare arrays, so their `owners` must be in the key for the result to be forgotten with them."""
    trials = trials.joined(length)
    calibration = calibrate(trials, constants, is_open=is_open)
    return trials, calibration, error_rates(trials, calibration, length * window, constants.background_worth)


@cached(on_disk=True)
def _profiles(recipe: Recipe) -> Profiles:
    """Of the background and the known works. A lone candidate's may be of any kind, so they are no yardstick."""
    if not recipe.background:
        return Profiles.of(recipe.layering, recipe.corpus, recipe.windows)
    others = Profiles.of(recipe.layering, recipe.background.corpus, recipe.background_windows)
    if recipe.candidates == 1:
        return others
    return others.followed_by(Profiles.of(recipe.layering, recipe.corpus, recipe.windows))
