"""The answer about one questioned text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from stylo_core.attribution import outcomes, wording
from stylo_core.attribution.error_rates import ErrorRates
from stylo_core.attribution.hands_of_candidates import Change
from stylo_core.attribution.model import Model
from stylo_core.attribution.scorer import LeftOut
from stylo_core.corpus.work import Corpus, Finding

OTHER_WRITERS = "other writers"


@dataclass(frozen=True)
class Attribution:
    """What `attribute` says of one text.

    Attributes
    ----------
    file, words
        The text's name and length.
    outcome
        "named", "none of these", "undecided" or "mixed"; or for a text that was not judged, "too short", "other
        language", "only work" or "cannot be measured".
    doubt
        For an undecided text, why: "close", "stranger possible", "stranger untested", "uncalibrated", "edition",
        "other kind" or "contains sample".
    probabilities
        Of each candidate if the author is one of them, likeliest first. All are equal for a text that was not judged.
    someone_else
        The probability that the author is no candidate, from a prior of one half. None where it cannot be measured.
    against_all
        The leading candidate's probability against every other author of the corpus, and someone else.
    closest
        The likeliest of all the corpus's authors, candidate or not.
    record
        The model's error rates at this length.
    changes
        The likely changes of hand.
    edition
        A sentence on how the text's edition differs from the candidates', or "".
    findings
        What the audit found that bears on the answer.
    text, model, without, window_scores
        For the functions that explain the answer: the text, its model, what the model left out, and the scores.
    """

    file: str
    words: int
    outcome: str
    probabilities: dict[str, float]
    record: ErrorRates
    text: Corpus = field(repr=False)
    model: Model = field(repr=False)
    without: LeftOut = field(repr=False)
    doubt: str = ""
    someone_else: float | None = None
    against_all: float | None = None
    closest: str | None = None
    changes: tuple[Change, ...] = ()
    edition: str = ""
    findings: tuple[Finding, ...] = ()
    window_scores: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)), repr=False, compare=False)

    @staticmethod
    def unjudged(
        text: Corpus, words: int, outcome: str, candidates: Sequence[str], model: Model, without: LeftOut
    ) -> Attribution:
        """An answer that favours nobody."""
        even = dict.fromkeys(candidates, 1 / len(candidates))
        return Attribution(text.works[0].file, words, outcome, even, ErrorRates(words), text, model, without)

    @property
    def is_judged(self) -> bool:
        """Whether the text was scored at all."""
        return self.outcome not in outcomes.UNJUDGED

    @property
    def probabilities_hold(self) -> bool:
        """Whether the probabilities may be quoted. Mixed hands, editions or kinds of writing spoil them."""
        return self.is_judged and not self.changes and self.doubt in outcomes.DOUBTS_OF_DEGREE

    @property
    def leader(self) -> str | None:
        """The likeliest candidate, who may still not be the author. None for a text that was not judged."""
        return next(iter(self.probabilities)) if self.is_judged else None

    @property
    def verdict(self) -> str | None:
        """The author's name, where the sentence gives one."""
        return self.leader if self.outcome == outcomes.NAMED else None

    @property
    def left_out(self) -> tuple[str, ...]:
        """The files of the corpus that hold this text, and that its model therefore never saw."""
        return tuple(self.model.known.corpus.works[place].file for place in self.without.works)

    @property
    def pair(self) -> tuple[str, str]:
        """The two whom the evidence sets against each other: the leader, and the next candidate or a closer author."""
        classes = self.model.known.classes
        scores = self.window_scores.mean(axis=0)
        by_score = [classes[place] for place in np.argsort(-scores) if np.isfinite(scores[place])]
        leader, *candidates = self.probabilities
        first, second, *_ = dict.fromkeys([leader, *by_score[:1], *candidates, *by_score, OTHER_WRITERS])
        return first, second

    @property
    def background(self) -> dict[str, Any]:
        """Its `name`; whether it was `used`; whether it `resembles` the known texts, or None; and a `note`."""
        return wording.about_background(self.model, self.is_judged)

    def sentence(self) -> str:
        """The answer in one sentence that is true when quoted alone."""
        return wording.headline(self)

    def caveats(self) -> list[str]:
        """How far to trust the answer, and what could not be measured."""
        return wording.caveats(self)

    def as_dict(self) -> dict[str, Any]:
        """The answer as plain values, for JSON."""
        return {
            "file": self.file,
            "verdict": self.verdict,
            "probabilities": self.probabilities,
            "someone_else": self.someone_else,
            "outcome": self.outcome,
            "doubt": self.doubt or None,
            "sentence": self.sentence(),
            "caveats": self.caveats(),
            "words": self.words if self.text.source.has_lengths else None,
            "against_all": self.against_all,
            "calibrated": (self.is_judged and self.record.named is not None) or self.record.accuracy is not None,
            "record": asdict(self.record),
            "background": self.background,
            "changes": list(map(asdict, self.changes)),
            "findings": list(map(asdict, self.findings)),
            "left_out": self.left_out,
            "features": self.model.recipe.features,
        }
