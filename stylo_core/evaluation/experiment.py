"""One experiment: a corpus and settings, cross-validated."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from stylo_core.audit.checks import bearing_on
from stylo_core.corpus.work import Corpus, Finding
from stylo_core.errors import StyloError
from stylo_core.evaluation.folds import NEVER, Split, deal, splits
from stylo_core.evaluation.known import Known, known_works, need_lengths
from stylo_core.evaluation.scores import Score
from stylo_core.features.design import Design
from stylo_core.features.encoder import checkpoint_key
from stylo_core.features.families import extractors, needs_tags, parse
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments, cut
from stylo_core.features.tagging import tagger_for
from stylo_core.models.classifiers import CLASSIFIERS, Fitted
from stylo_core.models.own_model import OWN_MODEL, own_model_scores
from stylo_core.models.presets import default_features, default_model, with_defaults
from stylo_core.models.problem import Problem
from stylo_core.models.ridge import penalty_for
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import meanwhile, one_blas_thread
from stylo_core.settings import TOPIC_FIELDS, Settings


def evaluate(corpus: Corpus, settings: Settings | None = None, **options: Any) -> Score:
    """Score a model on works that it has not seen.

    Each author's works are dealt into folds. The segments of each fold are named by a model fitted on the others.

    Parameters
    ----------
    corpus
        Works with authors. At least two authors need two works each.
    settings
        The experiment. By default, ridge on character and word n-grams in segments of 1,000 words.
    **options
        Fields of `Settings`, which replace those of `settings`.

    Returns
    -------
    Score
        The predictions, with their accuracy, its interval and baseline, and the audit's findings that bear on them.

    Raises
    ------
    StyloError
        If the corpus cannot support the test, or an option would have no effect.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> score = stylo.evaluate(stylo.load("federalist"), features="word:1")
    >>> score.tested
    ['Hamilton', 'Jay', 'Madison']
    >>> score.interval()[0] > score.baseline
    True
    """
    experiment = Experiment.of(corpus, (settings or Settings()).but(**options))
    experiment.refuse_unused()
    return experiment.score()


@dataclass(frozen=True)
class Experiment:
    """The steps from a corpus to a score. Each is computed when it is first needed. Make one with `of`.

    Attributes
    ----------
    corpus
        All the works, those that cannot be learnt from included.
    settings
        With the features, the classifier and the split spelt out.
    on_fold
        While a score is computed, this hears of each fold that ends: the accuracy so far, the folds done, and how
        many there are.
    """

    corpus: Corpus
    settings: Settings
    on_fold: Callable[[float, int, int], object] | None = field(default=None, compare=False)

    @staticmethod
    def of(corpus: Corpus, settings: Settings) -> Experiment:
        """The experiment that these settings mean on this corpus."""
        settings = with_defaults(corpus, settings)
        if settings.segment != corpus.source.block or settings.sample:
            need_lengths(corpus, "Choosing a segment size or a sample")
        if settings.segment % corpus.source.block:
            raise StyloError(
                f"The {corpus.source.kind} {corpus.name} counts in blocks of {corpus.source.block} words; "
                "choose a multiple of that as the segment size."
            )
        return Experiment(corpus, settings)

    def identity(self, labels: bool) -> object:
        """What stands for it in the cache. A new version of the tagger or the encoder makes it another experiment."""
        tagger = self.is_tagged and tagger_for(self.known.corpus, self.settings.tagger).key
        encoder = self.settings.encoder and checkpoint_key(self.known.corpus, self.settings)
        return (self.corpus, self.settings, tagger, encoder)

    @property
    def model(self) -> str:
        """The one of `CLASSIFIERS` that `fit` uses.

        Attribute's own model counts its own windows, so ridge stands in for it where coefficients are shown.
        """
        model = self.settings.model or default_model(self.settings.features)
        return "ridge" if model == OWN_MODEL else model

    @property
    def families(self) -> set[str]:
        """The names of the feature families that it counts."""
        return {family for family, _ in parse(self.settings.features or "")}

    @property
    def is_tagged(self) -> bool:
        """Whether it needs a tagger."""
        return needs_tags(self.settings.features, Layering(self.corpus, self.settings.mask))

    def unused_options(self) -> set[str]:
        """The fields that were set, and that these features make no use of."""
        unused = set() if "topics" in self.families else set(TOPIC_FIELDS)
        if not self.is_tagged:
            unused.add("tagger")
        return unused & set(self.settings.changed())

    def refuse_unused(self) -> None:
        """Raise a `StyloError` if an option was set that these features make no use of."""
        used = set(self.settings.changed()) - self.unused_options()
        self.settings.refuse_unused(f"A score on {self.settings.features}", used)

    @cached_property
    def known(self) -> Known:
        """The works that are learnt from."""
        return known_works(self.corpus, self.settings.target, self.settings.sample)

    @cached_property
    def segments(self) -> Segments:
        """The known works, cut up."""
        return cut(self.known.words, self.settings.segment)

    @property
    def labels(self) -> np.ndarray:
        """Each segment's class, by its number."""
        return self.known.labels[self.segments.work]

    @property
    def layering(self) -> Layering:
        """How texts become what is counted."""
        return Layering.of(self.known.corpus, self.settings)

    @cached_property
    def design(self) -> Design:
        """The segments by the features. It uses no labels, so all folds share it."""
        return Design.fit(extractors(self.layering, self.segments, self.settings), self.known.corpus, self.segments)

    def splits(self) -> list[Split]:
        """The training and test rows of each fold.

        Raises
        ------
        StyloError
            If too few classes can be tested.
        """
        is_random = self.settings.split == "random"
        found = splits(self._deal_segments(), self.labels, self.segments.tested)
        tested = {self.known.classes[label] for _, test in found for label in np.unique(self.labels[test])}
        if len(tested) > 1 or (tested and is_random):
            return found
        if tested:
            raise StyloError(
                f"Only {tested.pop()} can be tested on an unseen work, and always naming them would score 100%; add a "
                "second work by another author."
            )
        if is_random:
            raise StyloError("No author has two segments to split; choose shorter segments, or add text.")
        raise StyloError(
            "No author has two separate works, so none can be tested on an unseen work; add a second work by "
            "some authors, or ask for the optimistic random split."
        )

    def fit(self, trains: list[np.ndarray]) -> Iterator[Fitted]:
        """Fit the classifier once for each mask of training rows."""
        penalty = penalty_for(self.design, self.settings.target)
        if self.settings.split == "random":
            groups = np.arange(len(self.segments))
        else:
            groups = self.known.groups(self.settings.split)[self.segments.work]
        classes = len(self.known.classes)
        problems = [Problem(self.labels, train, classes, penalty, groups) for train in trains]
        return CLASSIFIERS[self.model].fit(self.design, problems, self.settings.seed)

    @one_blas_thread
    def held_out_scores(self) -> np.ndarray:
        """Segments by classes, each row from the model of its fold. A row that is never tested is NaN."""
        return self._gathered(self._fold_scores())

    def score(self) -> Score:
        """The score, from the cache if it is there."""
        return score_of(self)

    def optimistic_score(self) -> Score:
        """The score of the same authors on a random split of the segments, where a model has seen each work."""
        on_random_split = Experiment.of(self.corpus, self.settings.but(split="random")).score()
        return on_random_split.on_classes_of(self.score())

    def compute(self) -> Score:
        """The score, worked out anew."""
        if self._splits_only_whole_works():
            return replace(Experiment(self.corpus, self.settings.but(split="work")).score(), settings=self.settings)
        started = time.perf_counter()
        with one_blas_thread:
            by_fold = self._fold_scores()
        # The audit holds the interpreter's lock, which would slow the counting. So it runs beside the fits.
        with one_blas_thread, meanwhile(lambda: bearing_on(self.corpus)):
            scores = self._gathered(by_fold)
            seconds = time.perf_counter() - started
            findings = self._findings()
        is_tested = ~np.isnan(scores[:, 0])
        work = self.segments.work[is_tested]
        return Score(
            settings=self.settings,
            source=self.corpus.source.kind,
            classes=self.known.classes,
            truth=self.labels[is_tested],
            predicted=scores[is_tested].argmax(axis=1),
            work=work,
            group=self.known.groups(self.settings.split)[work],
            words=int(self.segments.words.sum()),
            seconds=seconds,
            left_out=self.known.left_out,
            findings=findings,
        )

    def _splits_only_whole_works(self) -> bool:
        """Whether this is a random split of works that are one segment each, for which the split by work will do."""
        if self.settings.split != "random" or self.settings.target != "author":
            return False
        groups = self.known.work_group[self.segments.work]
        tested_classes = int(np.count_nonzero(self.known.group_counts > 1))
        return len(np.unique(groups)) == len(groups) and tested_classes > 1

    @cached_property
    def _folds(self) -> list[Split]:
        self._check_segment_lengths()
        return self.splits()

    def _fold_scores(self) -> Iterator[np.ndarray]:
        """The scores of each fold's test rows. The design is made at once, and each fit when it is asked for."""
        folds = self._folds
        if self.settings.model == OWN_MODEL:
            return (self._own_model_scores(train, test) for train, test in folds)
        fits = self.fit([train for train, _ in folds])
        return (fitted.scores[test] for fitted, (_, test) in zip(fits, folds, strict=True))

    def _gathered(self, by_fold: Iterator[np.ndarray]) -> np.ndarray:
        folds = self._folds
        scores = np.full((len(self.segments), len(self.known.classes)), np.nan)
        for done, ((_, test), of_fold) in enumerate(zip(folds, by_fold, strict=True), 1):
            scores[test] = of_fold
            if self.on_fold:
                is_tested = ~np.isnan(scores[:, 0])
                is_right = scores[is_tested].argmax(axis=1) == self.labels[is_tested]
                self.on_fold(float(is_right.mean()), done, len(folds))
        return scores

    def _own_model_scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        # The known works are sampled already. Left to itself, the model fits its features to the background too.
        settings = self.settings.but(sample=None)
        if settings.features == default_features(self.corpus, OWN_MODEL, settings):
            settings = settings.but(features=None)
        return own_model_scores(self.known.corpus, self.known.labels, self.segments, train, test, settings)

    def _findings(self) -> tuple[Finding, ...]:
        source = self.corpus.source
        limits = [] if source.has_lengths else [Finding(source.kind, (), source.limits)]
        return (*limits, *bearing_on(self.corpus))

    def _fold_count(self) -> int:
        if self.settings.folds:
            return self.settings.folds
        if self.settings.split == "author":
            return 5
        # Two works dealt into three folds would leave the author on trial with half the text of some rivals.
        counts = self.known.group_counts
        return 3 if np.sum(counts > 2) >= np.sum(counts == 2) else 2

    def _deal_segments(self) -> np.ndarray:
        """Each segment's fold."""
        known = self.known
        seed = self.settings.seed
        if self.settings.split != "random":
            groups = known.groups(self.settings.split)
            return deal(known.labels, groups, self._fold_count(), seed, known.words)[self.segments.work]
        rows = np.flatnonzero(self.segments.tested)
        fold = np.full(len(self.segments), NEVER)
        fold[rows] = deal(self.labels[rows], rows, self._fold_count(), seed)
        return fold

    def _check_segment_lengths(self) -> None:
        short = self.known.cut_short(self.settings.segment)
        if short and self.settings.segment > self.known.sizes()[0]:
            name, words = short
            raise StyloError(
                f"The works of “{name}” give segments of only {words:,} words, so a model would tell them from "
                f"the others by length; choose segments of {self.known.sizes()[-1]:,} words, or join short works."
            )


@cached(on_disk=True)
def score_of(experiment: Experiment) -> Score:
    """An experiment's score, kept between runs."""
    return experiment.compute()
