"""The outcomes of a verdict, and the rules that choose among them."""

from dataclasses import dataclass

import numpy as np

from stylo_core.attribution.calibration import Calibration
from stylo_core.audit.editions import EditionMatch
from stylo_core.audit.overlap import Spans

NAMED = "named"
NONE_OF_THESE = "none of these"
UNDECIDED = "undecided"
MIXED = "mixed"

TOO_SHORT = "too short"
OTHER_LANGUAGE = "other language"
ONLY_WORK = "only work"
UNMEASURABLE = "cannot be measured"
UNJUDGED = (TOO_SHORT, OTHER_LANGUAGE, ONLY_WORK, UNMEASURABLE)

# Why a text is undecided.
CLOSE = "close"
STRANGER_POSSIBLE = "stranger possible"
STRANGER_UNTESTED = "stranger untested"
UNCALIBRATED = "uncalibrated"
EDITION = "edition"
OTHER_KIND = "other kind"
CONTAINS_SAMPLE = "contains sample"
DOUBTS_OF_DEGREE = ("", CLOSE, STRANGER_POSSIBLE, STRANGER_UNTESTED)
"""No doubt, and those doubts that leave the probabilities sound."""


@dataclass(frozen=True)
class Circumstances:
    """What is known of a text besides its scores.

    Attributes
    ----------
    edition
        How its edition stands to the candidates'.
    is_other_kind
        Whether it is another kind of writing than the known works, so that a low score proves nothing.
    may_share_kind
        Whether it and a lone candidate are both unlike the background in grammar, or either is in vocabulary. A high
        score then proves nothing.
    shares_odd_vocabulary
        Whether both are unlike the background in vocabulary, so that no score proves anything.
    samples
        Where a candidate's only work is part of it, in running words.
    """

    edition: EditionMatch
    is_other_kind: bool = False
    may_share_kind: bool = False
    shares_odd_vocabulary: bool = False
    samples: Spans = ()

    def edition_favours(self, author: str) -> bool:
        """Whether the text shares its edition with this author, and not with most of the others."""
        return author in self.edition.shared_with and len(self.edition.differs_from) >= len(self.edition.shared_with)


def decide(
    scores: np.ndarray,
    calibration: Calibration,
    *,
    least_needed: float,
    is_measured: bool,
    closest: str,
    is_candidate: bool,
    has_changes: bool,
    circumstances: Circumstances,
) -> tuple[str, str]:
    """The outcome, and for an undecided text the reason.

    Parameters
    ----------
    scores
        The text's, for every author of the corpus.
    calibration
        At the text's length.
    least_needed
        A leader with less probability than this, among the candidates, is too close to the next.
    is_measured
        Whether the trials had an author's separate works.
    closest, is_candidate
        The author with the highest score, and whether they are among those that were asked about.
    has_changes
        Whether the text changes hands.
    circumstances
        What may object.
    """
    if has_changes:
        return MIXED, ""
    if circumstances.samples:
        return UNDECIDED, CONTAINS_SAMPLE
    if not is_measured:
        return UNDECIDED, UNCALIBRATED
    if calibration.excludes(scores):
        if circumstances.edition.differs_from:
            return UNDECIDED, EDITION
        return (UNDECIDED, OTHER_KIND) if circumstances.is_other_kind else (NONE_OF_THESE, "")
    if circumstances.edition_favours(closest):
        return UNDECIDED, EDITION
    if calibration.gives_name(scores):
        if circumstances.may_share_kind:
            return UNDECIDED, OTHER_KIND
        return (NAMED if is_candidate else NONE_OF_THESE), ""
    if calibration.among_candidates(scores).max() < least_needed:
        return UNDECIDED, CLOSE
    return UNDECIDED, STRANGER_UNTESTED if calibration.offset is None else STRANGER_POSSIBLE
