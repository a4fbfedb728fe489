"""The disputed Federalist papers, by four methods that learn from the undisputed papers alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from stylo_core.attribution.attribute import attribute
from stylo_core.attribution.calibration import calibrate
from stylo_core.attribution.trials import Trials
from stylo_core.attribution.verdict import Attribution
from stylo_core.constants import CONSTANTS
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.evaluation.known import known_works
from stylo_core.features.design import Design
from stylo_core.features.layers import Layering
from stylo_core.features.segments import whole
from stylo_core.features.topics import Topics
from stylo_core.features.wordlists import choose_words
from stylo_core.runtime.cache import cached
from stylo_core.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

CANDIDATES = ("Hamilton", "Madison")
COMMON_WORDS = "mfw:200"
DEFAULT = "Default model"
TOPICS = "Stopword topics"
RIDGES = {DEFAULT: None, "Common words": COMMON_WORDS, "Character n-grams": "char:3-5"}
SEEDS = 10


@dataclass(frozen=True)
class Method:
    """One method's answers.

    Attributes
    ----------
    name
        What the page calls it.
    madison
        For each disputed or joint paper, the probability of Madison rather than Hamilton.
    hits
        For each candidate: the papers in which they led when left out one at a time, and the papers tried.
    seeds_agreeing
        For a method that depends on a seed: by paper, the share of seeds that agree with the first.
    """

    name: str
    madison: dict[int, float]
    hits: dict[str, tuple[int, int]]
    seeds_agreeing: dict[int, float] | None = None

    def verdict(self, paper: int) -> str:
        """The likelier of the two."""
        return CANDIDATES[self.madison[paper] > 0.5]


def answers(corpus: Corpus, features: str | None = None) -> dict[int, Attribution]:
    """What `attribute` says of each disputed or joint paper, by its number."""
    found = attribute(corpus, candidates=CANDIDATES, features=features)
    return {_number(answer.text.works[0]): answer for answer in found}


def papers(corpus: Corpus, status: str) -> list[int]:
    """The numbers of the papers that are "undisputed", "disputed" or "joint"."""
    return [_number(work) for work in corpus.works if work.metadata["status"] == status]


@cached(on_disk=True)
def by_ridge(corpus: Corpus, name: str) -> Method:
    """One of `RIDGES`: Attribute's model, on some features."""
    madison = {paper: answer.probabilities["Madison"] for paper, answer in answers(corpus, RIDGES[name]).items()}
    undisputed = corpus.having(work for work in corpus.works if work.author in CANDIDATES)
    left_out = attribute(corpus, undisputed, candidates=CANDIDATES, features=RIDGES[name])
    named = np.array([answer.leader == "Madison" for answer in left_out])
    labels = np.array([work.author == "Madison" for work in undisputed.works])
    return Method(name, madison, _hits(named, labels))


def standardised(training: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both tables as z-scores, by the means and standard deviations of the training rows."""
    mean = training.mean(axis=0)
    deviation = training.std(axis=0) + 1e-9
    return (training - mean) / deviation, (new - mean) / deviation


def scaled_svm(shares: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Judge new papers by a class-balanced RBF SVM on z-scores.

    libSVM's defaults would give every paper to Hamilton, who wrote 51 of the 65.

    Parameters
    ----------
    shares
        The training papers by their topics' shares.
    labels
        For each of them, whether it is Madison's.
    new
        The papers to judge, by the same topics.

    Returns
    -------
    numpy.ndarray
        A decision value for each new paper, positive for Madison.
    """
    from sklearn.svm import SVC

    shares, new = standardised(shares, new)
    model = SVC(class_weight="balanced").fit(shares, labels)
    return model.decision_function(new)


@cached(on_disk=True)
def by_topics(corpus: Corpus, number: int = 2) -> Method:
    """The method of Arun et al. The first seed gives the verdicts; the others show how much is the seed's doing."""
    known = known_works(corpus.where("author", CANDIDATES))
    questioned = corpus.having(work for work in corpus.works if not work.author)
    segments = whole(known.words)
    models = [Topics.of(Layering(known.corpus), segments, number, Settings(seed=seed)) for seed in range(SEEDS)]
    known_shares = [model.shares(known.corpus, segments) for model in models]
    new_shares = [model.shares(questioned, whole(word_counts(questioned))) for model in models]
    decisions = np.array(
        [scaled_svm(own, known.labels, new) for own, new in zip(known_shares, new_shares, strict=True)]
    )

    left_out = _leave_one_out(known_shares[0], known.labels)
    trials = Trials.of(_as_two_scores(left_out), known.labels, known.labels, np.arange(len(left_out)))
    calibration = calibrate(trials, CONSTANTS)
    madison = calibration.among_candidates(_as_two_scores(decisions[0]))[:, 1]

    names_madison = decisions > 0
    agreeing = (names_madison == names_madison[0]).mean(axis=0)
    numbers = list(map(_number, questioned.works))
    return Method(
        TOPICS,
        dict(zip(numbers, madison.tolist(), strict=True)),
        _hits(left_out > 0, known.labels),
        dict(zip(numbers, agreeing.tolist(), strict=True)),
    )


def _leave_one_out(shares: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each paper's decision value, from an SVM that was trained on all the others."""
    decisions = []
    for paper in range(len(shares)):
        others = np.arange(len(shares)) != paper
        decisions.append(scaled_svm(shares[others], labels[others], shares[[paper]]))
    return np.concatenate(decisions)


def _as_two_scores(decisions: np.ndarray) -> np.ndarray:
    """A column for each of `CANDIDATES`. A positive decision value speaks for Madison."""
    return np.column_stack([-decisions, decisions])


def methods(corpus: Corpus, topics: int = 2) -> list[Method]:
    """All four, the default first."""
    return [*(by_ridge(corpus, name) for name in RIDGES), by_topics(corpus, topics)]


def verdicts(found: list[Method], numbers: list[int]) -> list[dict[str, Any]]:
    """A row for each paper. The first method gives the verdict; the choice is between the two candidates only."""
    first = found[0]
    return [
        {
            "paper": paper,
            "verdict": first.verdict(paper),
            "probabilities": {"Hamilton": 1 - first.madison[paper], "Madison": first.madison[paper]},
            "methods": {method.name: method.madison[paper] for method in found},
            "seeds_agreeing": next((method.seeds_agreeing[paper] for method in found if method.seeds_agreeing), None),
            "dissenting": [method.name for method in found if method.verdict(paper) != first.verdict(paper)],
        }
        for paper in numbers
    ]


def records(found: list[Method]) -> list[dict[str, str]]:
    """A row for each method, with such cells as "50 of 51"."""
    return [
        {"method": method.name} | {name: f"{right} of {tried}" for name, (right, tried) in method.hits.items()}
        for method in found
    ]


def paper_map(corpus: Corpus) -> pd.DataFrame:
    """All 85 papers on the first two principal axes of the 200 commonest words. No label is used."""
    import pandas as pd

    words = choose_words(Layering(known_works(corpus).corpus), "all", 200)
    points = Design.fit([words], corpus, whole(word_counts(corpus))).plane()
    labels = [work.author or work.metadata["status"].capitalize() for work in corpus.works]
    titles = [work.title for work in corpus.works]
    return pd.DataFrame({"class": labels, "work": titles, "x": points[:, 0], "y": points[:, 1]})


def _number(work: Work) -> int:
    return int(work.metadata["paper"])


def _hits(named: np.ndarray, labels: np.ndarray) -> dict[str, tuple[int, int]]:
    hits = {}
    for label, name in enumerate(CANDIDATES):
        own = named[labels == label]
        hits[name] = (int((own == label).sum()), len(own))
    return hits
