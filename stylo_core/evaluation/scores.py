"""What a cross-validation found, and how sure that is."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from stylo_core.corpus.work import Finding
from stylo_core.evaluation.intervals import interval, resamples
from stylo_core.settings import Settings, one_of

if TYPE_CHECKING:
    import pandas as pd

METRICS = ("accuracy", "macro_precision", "macro_recall", "macro_f1")


@dataclass(frozen=True, repr=False)
class Score:
    """The predictions for every tested segment. Macro figures average over the classes that were tested.

    Attributes
    ----------
    settings
        The experiment, with its defaults spelt out.
    source
        "text", "pack" or "table". A table's texts are whole, and their lengths are only nominal.
    classes
        The authors, or other labels, that the model chose among.
    truth, predicted
        For each tested segment, its class and the class that was named, as places in `classes`.
    work
        Each tested segment's work, by its place among the known works.
    group
        What an interval resamples: works, or for a target other than the author, authors.
    words
        The text that was used, for training or testing.
    seconds
        How long it took when it was first computed.
    left_out
        Classes with too few authors to be scored.
    findings
        What the audit found in the corpus that could make this score false, such as one author under two names.
    """

    settings: Settings
    source: str
    classes: list[str]
    truth: np.ndarray
    predicted: np.ndarray
    work: np.ndarray
    group: np.ndarray
    words: int
    seconds: float
    left_out: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def segments(self) -> int:
        """How many segments were tested."""
        return len(self.truth)

    @property
    def tested(self) -> list[str]:
        """The classes that were tested. An author with one work is learnt, but is not among them."""
        return [self.classes[label] for label in np.unique(self.truth)]

    @property
    def accuracy(self) -> float:
        """The share of the tested segments that were rightly named."""
        return float(np.mean(self.truth == self.predicted))

    @property
    def macro_precision(self) -> float:
        """Of the segments that were given a class's name, the share that are that class's; averaged."""
        return float(self._resampled["macro_precision"][0])

    @property
    def macro_recall(self) -> float:
        """Of a class's segments, the share that were given its name; averaged. Also known as balanced accuracy."""
        return float(self._resampled["macro_recall"][0])

    @property
    def macro_f1(self) -> float:
        """The harmonic mean of a class's precision and recall; averaged."""
        return float(self._resampled["macro_f1"][0])

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest class."""
        return float(np.bincount(self.truth).max() / self.segments)

    def interval(self, metric: str = "accuracy") -> tuple[float, float]:
        """The 95% interval of a figure, by resampling whole works or authors.

        Parameters
        ----------
        metric
            "accuracy", "macro_precision", "macro_recall" or "macro_f1".

        Returns
        -------
        low, high : float
        """
        one_of("metric", metric, METRICS)
        return interval(self._resampled[metric], self.segments)

    def is_below(self, other: Score, metric: str = "macro_f1") -> bool:
        """Whether `other`, on the same folds, is ahead in at least 97.5% of the same resamples."""
        leads = other._resampled[metric][1:] - self._resampled[metric][1:]
        return bool(np.quantile(leads, 0.025) > 0)

    def on_classes_of(self, other: Score) -> Score:
        """This score on just the classes that `other` tested, so that the two can be compared.

        A random split also tests authors with one work, who may be much harder or easier than the rest.

        Parameters
        ----------
        other
            A score on the same corpus. If the two have no tested class in common, nothing is left out.

        Returns
        -------
        Score
        """
        is_shared = np.isin(self.classes, other.tested)
        kept = np.flatnonzero(is_shared[self.truth])
        if len(kept) in (0, self.segments):
            return self
        rows = {name: getattr(self, name)[kept] for name in ("truth", "predicted", "work", "group")}
        return replace(self, **rows)

    def confusion(self) -> pd.DataFrame:
        """The confusion matrix.

        Returns
        -------
        pandas.DataFrame
            Numbers of segments, with the true class in rows and the class that was named in columns.
        """
        import pandas as pd

        return pd.DataFrame(self._confusion(), self.classes, self.classes).loc[self.tested]

    def by_class(self) -> list[dict[str, Any]]:
        """The figures of each tested class.

        Returns
        -------
        list of dict
            Its name, under the name of the target; and its `segments`, `precision`, `recall` and `f1`.
        """
        matrix = self._confusion()
        real = matrix.sum(axis=1)
        precision, recall, f1 = _precision_recall_f1(matrix.diagonal(), real, matrix.sum(axis=0))
        return [
            {
                self.settings.target: self.classes[label],
                "segments": int(real[label]),
                "precision": float(precision[label]),
                "recall": float(recall[label]),
                "f1": float(f1[label]),
            }
            for label in np.flatnonzero(real)
        ]

    def as_dict(self) -> dict[str, Any]:
        """Everything, as plain data. This is what `stylo-lab evaluate --json` prints."""
        is_table = self.source == "table"
        return {
            **{metric: getattr(self, metric) for metric in METRICS},
            "intervals": {metric: self.interval(metric) for metric in METRICS},
            "baseline": self.baseline,
            "segment": None if is_table else self.settings.segment,
            "segments": self.segments,
            "words": None if is_table else self.words,
            "classes": self.classes,
            "left_out": self.left_out,
            "findings": [asdict(finding) for finding in self.findings],
            "by_class": self.by_class(),
            "confusion": self._confusion().tolist(),
            "settings": asdict(self.settings) | {"source": self.source},
        }

    def coverage(self) -> str:
        """The text behind the score, in words."""
        kind = "authors" if self.settings.target == "author" else "classes"
        is_table = self.source == "table"
        parts = [
            f"{self.segments:,} whole texts" if is_table else f"{self.segments:,} segments from {self.words:,} words",
            f"{len(self.tested)} of {len(self.classes)} {kind} tested",
        ]
        if self.left_out:
            parts.append(f"too few authors for {', '.join(self.left_out)}")
        return "; ".join(parts)

    def summary(self) -> str:
        """One line: the accuracy, its interval, its baseline and its coverage."""
        low, high = self.interval()
        split = self.settings.split
        where = "on a random split (optimistic)" if split == "random" else f"on unseen {split}s"
        return (
            f"{self.accuracy:.1%} right {where} ({low:.1%} to {high:.1%}); baseline {self.baseline:.1%}; "
            f"{self.coverage()}"
        )

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *(f"Caution: {finding.message}" for finding in self.findings)])

    @cached_property
    def _resampled(self) -> dict[str, np.ndarray]:
        """Each metric on the real sample, then on each resample."""
        draws, column = resamples(self.group)
        shape = (draws.shape[1], len(self.classes))

        def count(labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
            """Draws by classes."""
            by_group = np.bincount(column * shape[1] + labels, weights, shape[0] * shape[1])
            return draws @ by_group.reshape(shape)

        right = count(self.truth, self.truth == self.predicted)
        real = count(self.truth)
        is_present = real > 0
        metrics = [right.sum(axis=1) / real.sum(axis=1)]
        for rates in _precision_recall_f1(right, real, count(self.predicted)):
            metrics.append((rates * is_present).sum(axis=1) / is_present.sum(axis=1))
        return dict(zip(METRICS, metrics, strict=True))

    def _confusion(self) -> np.ndarray:
        size = len(self.classes)
        return np.bincount(self.truth * size + self.predicted, minlength=size**2).reshape(size, size)


def _precision_recall_f1(
    right: np.ndarray, real: np.ndarray, named: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    precision = right / np.maximum(named, 1)
    recall = right / np.maximum(real, 1)
    f1 = 2 * right / np.maximum(real + named, 1)
    return precision, recall, f1
