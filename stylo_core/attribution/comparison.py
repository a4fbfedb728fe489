"""The likeness among the windows of texts that have no known author, against a background where one will serve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stylo_core.attribution.likeness import HeldOutWriters, Likeness, cosines
from stylo_core.constants import Constants
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.background import Background
from stylo_core.features.design import Design
from stylo_core.features.segments import Segments
from stylo_core.models.author_ridge import with_even_tables
from stylo_core.models.recipe import UNLIKE, Recipe, resembles_background, unlike_background, with_background
from stylo_core.settings import COUNTING_FIELDS, TOPIC_FIELDS, WORD_FIELDS, Settings

USED_FIELDS = ("segment", *COUNTING_FIELDS, *WORD_FIELDS, *TOPIC_FIELDS)


@dataclass(frozen=True)
class Comparison:
    """Some windows, and how alike they are.

    Attributes
    ----------
    design
        The windows.
    likeness
        Of each to each.
    held_out
        The background's writers, measured in the same way. Empty without a background.
    background
        Its `name`, whether it was `used`, and a `note`.
    measure
        What the background makes of likeness, if it was used.
    is_other_kind
        Across texts, and against a background: whether each text that has windows is unlike that background.
    """

    design: Design
    likeness: np.ndarray
    held_out: list[HeldOutWriters]
    background: dict[str, object]
    measure: Likeness | None = None
    is_other_kind: np.ndarray | None = None

    def likeness_of_others(self) -> Callable[[Design], np.ndarray]:
        """A function that gives the likeness of further windows to these."""
        return self.measure.towards(self.design) if self.measure else lambda design: design.cross_gram(self.design)


def compare_windows(
    texts: Corpus,
    windows: Segments,
    size: int,
    background: Background | None,
    settings: Settings,
    constants: Constants,
    *,
    across_texts: bool = False,
) -> Comparison:
    """Measure the likeness of windows. Without a background, it is their plain cosine.

    Parameters
    ----------
    texts, windows, size
        The texts, their windows, and the words in each.
    background
        The one that was asked for.
    settings, constants
        What is counted, and the statistical constants.
    across_texts
        Whether one text will be set beside another. Texts of another kind than the background all seem alike, so it is
        then not used if most are so. Within one text, that only makes a change harder to see.
    """
    everyone = np.zeros(len(word_counts(texts)), int)
    alone = Recipe(texts, everyone, everyone, size, settings, constants=constants)
    recipe, obstacle = with_background(alone, background, texts)
    is_other_kind = unlike_background(recipe, windows) if recipe.background and across_texts else None
    are_most_other = is_other_kind is not None and is_other_kind.mean() > 0.5
    if recipe.background and (are_most_other or not resembles_background(recipe)):
        recipe = alone
        obstacle = UNLIKE.replace("the known texts", "this kind of text")

    name = background.name if background else None
    if recipe.background:
        likeness = Likeness.of(recipe)
        design = likeness.space.place(texts, windows)
        about: dict[str, object] = {"name": name, "used": True, "note": f"The background is {name}."}
        return Comparison(design, likeness.among(design), likeness.held_out(), about, likeness, is_other_kind)
    design = Design.fit(recipe.extractors, texts, windows, keep=False)
    design = design if texts.is_folded else with_even_tables(design)
    note = f"The background {name} was not used: {obstacle}." if name else "No background of other writers was used."
    return Comparison(design, cosines(design.gram()), [], {"name": name, "used": False, "note": note})
