"""Feature sets against classifiers, on the same folds."""

from collections.abc import Iterable, Sequence

import pandas as pd

from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.evaluation.experiment import Experiment
from stylo_core.evaluation.scores import Score
from stylo_core.evaluation.sweeps import like_for_like, run
from stylo_core.features.encoder import can_encode, carries_vectors
from stylo_core.features.families import ENCODER, USUAL, drops_words, held, holds
from stylo_core.models.classifiers import CLASSIFIERS
from stylo_core.models.presets import PRESETS
from stylo_core.settings import Settings

FEATURE_SETS = tuple(preset.features for preset in PRESETS.values() if preset.features)
FURTHER_SETS = (
    CLASSIFIERS["steady"].features,
    "char:2-4",
    "char:4-8",
    "word:1",
    "skeleton:3-4",
    "ending:2-3",
    "stopwords",
)
TAGGED_SETS = ("lemma:1-2", "pos:1-3", "function", "skipgram", "skipgram,function")
COLUMNS = [
    "features",
    "model",
    "macro F1",
    "low",
    "high",
    "precision",
    "recall",
    "accuracy",
    "random split",
    "drop",
    "seconds",
    "among the best",
]


def compare(
    corpus: Corpus, features: Sequence[str] = (), models: Sequence[str] = (), settings: Settings | None = None
) -> pd.DataFrame:
    """Score every feature set with every classifier, on the same folds.

    Parameters
    ----------
    corpus
        Works with authors, as for `evaluate`.
    features
        Feature sets, such as "char:3-5". By default that of `settings`, or else the presets that the corpus holds.
    models
        Classifiers. By default that of `settings`, or else all.
    settings
        What the cells share, such as the segment size.

    Returns
    -------
    pandas.DataFrame
        A row for each cell, best first: its `macro F1` with `low` and `high`, macro `precision` and `recall`,
        `accuracy`, the F1 on the optimistic `random split` and the `drop` from it, `seconds`, and whether it is
        `among the best`. `attrs["refusals"]` says why any cell is missing, and `attrs["findings"]` holds the
        messages of the audit that bear on the scores.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> table = stylo.compare(stylo.load("federalist"), ["word:1", "mfw:2"], ["ridge"])
    >>> table[["features", "among the best"]].values.tolist()
    [['word:1', True], ['mfw:2', False]]
    """
    settings = settings or Settings()
    if (features and settings.features) or (models and settings.model):
        raise StyloError("Features or models were given both as a list and in the settings; leave out the latter.")
    if not features:
        features = [settings.features] if settings.features else offered(corpus, FEATURE_SETS)
    if not models:
        models = [settings.model] if settings.model else list(CLASSIFIERS)

    unused_by_each = [Experiment(corpus, settings.but(features=one)).unused_options() for one in features]
    used_by_some = set(settings.changed()) - set.intersection(*unused_by_each)
    settings.refuse_unused("A comparison of these features", used_by_some)

    refusals: list[str] = []
    scores = [score for _, score in run(corpus, plan(settings, features, models), refusals=refusals)]
    cells = table(scores, refusals)
    cells.attrs["refusals"] = refusals
    cells.attrs["findings"] = [finding.message for finding in scores[0].findings]
    return cells


def offered(corpus: Corpus, sets: Iterable[str] | None = None) -> list[str]:
    """Those of the feature sets that the corpus can give. By default of all, with the encoder's if it is at hand."""
    if sets is None:
        is_at_hand = can_encode(corpus) if corpus.source.has_text else carries_vectors(corpus)
        with_encoder = [_ngrams_and_encoder(corpus), ENCODER] if is_at_hand else []
        sets = [*FEATURE_SETS, *with_encoder, *FURTHER_SETS, *TAGGED_SETS]
    return [features for features in sets if holds(corpus, features)]


def stored_encoder_sets(corpus: Corpus, settings: Settings) -> list[str]:
    """The usual n-grams with the encoder, if a pack carries its vectors and `settings` leave no word out."""
    return [_ngrams_and_encoder(corpus)] if carries_vectors(corpus) and not drops_words(settings) else []


def _ngrams_and_encoder(corpus: Corpus) -> str:
    return f"{held(corpus, USUAL)},{ENCODER}"


def plan(settings: Settings, features: Sequence[str], models: Sequence[str]) -> list[Settings]:
    """List the experiments of a comparison.

    Parameters
    ----------
    settings
        What the cells share.
    features, models
        The feature sets and the classifiers. Each pair of them is a cell.

    Returns
    -------
    list of Settings
        Every cell on unseen works, then every cell on the random split.
    """
    return [
        settings.but(features=feature_set, model=model, split=split)
        for split in (settings.split, "random")
        for model in models
        for feature_set in features
    ]


def table(scores: Sequence[Score], refusals: Sequence[str] = ()) -> pd.DataFrame:
    """A row of `COLUMNS` for each cell of a `plan` that has been scored.

    A cell is among the best unless the best is ahead in 97.5% of paired resamples, of it and of every cell
    that scores less. If no cell could be scored, the first of the `refusals` is raised.
    """
    unseen = [score for score in scores if score.settings.split != "random"]
    if refusals and not unseen:
        raise StyloError(refusals[0])
    random_f1 = {_cell(score): score.macro_f1 for score in like_for_like(scores) if score.settings.split == "random"}
    best = max(unseen, key=lambda score: score.macro_f1, default=None)
    # With few works, a cell that is steadily a little behind would fail the test that an erratic, far worse one passes.
    lowest_tied = min((score.macro_f1 for score in unseen if not score.is_below(best or score)), default=0)
    rows = []
    for score in unseen:
        low, high = score.interval("macro_f1")
        optimistic = random_f1.get(_cell(score), float("nan"))
        rows.append(
            {
                "features": score.settings.features,
                "model": score.settings.model,
                "macro F1": score.macro_f1,
                "low": low,
                "high": high,
                "precision": score.macro_precision,
                "recall": score.macro_recall,
                "accuracy": score.accuracy,
                "random split": optimistic,
                "drop": optimistic - score.macro_f1,
                "seconds": score.seconds,
                "among the best": score.macro_f1 >= lowest_tied,
            }
        )
    cells = pd.DataFrame(rows, columns=COLUMNS)
    return cells.sort_values(["macro F1", "features", "model"], ascending=False, ignore_index=True)


def _cell(score: Score) -> tuple[str | None, str | None]:
    return score.settings.features, score.settings.model
