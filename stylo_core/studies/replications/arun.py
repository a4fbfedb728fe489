"""Arun et al.: Tables 1 and 2, the Federalist counts and the gender protocol.

Accuracies are in per cent, as printed. A document is 5,000 running words: the paper also says "5000 stopwords",
but its Table 1 has too few of them for 50 such documents an author.
"""

import functools
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stylo_core.corpus.words import language_of, word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.evaluation.experiment import Experiment
from stylo_core.evaluation.folds import Split
from stylo_core.features.frequencies import work_counts
from stylo_core.features.layers import Layering
from stylo_core.features.lda import gibbs_shares
from stylo_core.features.segments import whole
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.wordlists import choose_words
from stylo_core.io.catalogs import download
from stylo_core.io.loading import load
from stylo_core.settings import TOPIC_WORDS, Settings
from stylo_core.studies.federalist import CANDIDATES, scaled_svm, standardised
from stylo_core.studies.replications import arun_published as published
from stylo_core.studies.replications.cells import Row, Task, computed, row

DOCUMENT = 5000
MOST_WORDS = 60_000
ITERATIONS = 200
DRAWS = 10
GENDER_DRAWS = 100
FEDERALIST_SEEDS = 5
GENDERS = ("female", "male")
KINDS = {"stopwords": "stop words", "content": "content words", "all": "all words"}

Classify = Callable[[Any, np.ndarray, Any], np.ndarray]
"""From training rows, their labels and new rows, to the new rows' labels."""


@dataclass(frozen=True)
class Protocol:
    """The documents and words that every cell shares.

    Attributes
    ----------
    corpus, settings
        What the documents are cut from, and how.
    stop_words
        If empty, the language's own.
    """

    corpus: Corpus
    settings: Settings
    stop_words: tuple[str, ...]

    @cached_property
    def experiment(self) -> Experiment:
        """It gives the segments, their labels, and the folds by work."""
        return Experiment.of(self.corpus, self.settings)

    @cached_property
    def rows(self) -> np.ndarray:
        """The experiment's segments that are whole documents."""
        return np.flatnonzero(self.experiment.segments.tested)

    def words(self, kind: str, corpus: Corpus | None = None) -> Vocabulary:
        """The words of one of `KINDS` in a corpus, by default the known works. Only a pack's names are masked."""
        corpus = corpus or self.experiment.known.corpus
        layering = Layering(corpus, corpus.source.mask or "none")
        return choose_words(layering, kind, MOST_WORDS, list(self.stop_words))

    def counts(self, kind: str) -> Any:
        """Documents by the words of one kind, as a sparse array."""
        documents = self.experiment.segments[self.rows]
        return self.words(kind).count(self.experiment.known.corpus, documents).sparse()


def replicate(
    corpus: Corpus, *, sample: int | None = None, seed: int = 0, smart: bool = False
) -> tuple[list[Row], dict[str, Any]]:
    """The rows, and the settings behind them. `replication.replicate` describes the parameters."""
    if smart and language_of(corpus) != "en":
        raise StyloError("The SMART stop list is English, and this corpus is not; leave out --smart.")
    stop_words = (download("stoplists") / "smart.txt").read_text("ascii").split() if smart else []
    protocol = Protocol(corpus, Settings(segment=DOCUMENT, sample=sample, seed=seed), tuple(stop_words))
    federalist = load("federalist")
    tasks: list[Task] = []
    for kind in TOPIC_WORDS:
        tasks += [functools.partial(_topics_column, protocol, kind, topics) for topics in published.TOPICS]
    tasks.append(functools.partial(_bayes_column, protocol))
    tasks.append(functools.partial(_table_1, protocol))
    tasks.append(functools.partial(_federalist, protocol, federalist))
    settings = {
        "running words a document": DOCUMENT,
        "documents": len(protocol.rows),
        "words sampled from each work": sample if corpus.source.has_text else corpus.source.sample,
        "stop list": "SMART" if smart else "the language's own",
        "vocabulary": {kind: len(protocol.words(kind)) for kind in TOPIC_WORDS},
        "Gibbs iterations": ITERATIONS,
        "draws of training documents": DRAWS,
        "Federalist source": federalist.source.kind,
        "seed": seed,
    }
    rows = sorted(computed(corpus, tasks), key=lambda one: published.TABLES.index(one["table"]))
    return rows, settings


def _svm(shares: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    """libSVM's defaults: an RBF kernel, C of 1, and gamma of one over the number of features."""
    from sklearn.svm import SVC

    return SVC(gamma="auto").fit(shares, labels).predict(new)


def _svm_on_z_scores(shares: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    shares, new = standardised(shares, new)
    return _svm(shares, labels, new)


def _bayes(counts: Any, labels: np.ndarray, new: Any) -> np.ndarray:
    from sklearn.naive_bayes import MultinomialNB

    return MultinomialNB().fit(counts, labels).predict(new)


def _accuracies(
    protocol: Protocol, table: Any, documents: int, classify: Classify
) -> tuple[float | None, float | None]:
    """Two accuracies, in per cent, with so many training documents an author.

    The first is tested on all the other documents, as in the paper, and the second on unseen works only. Either is
    None if the corpus is too small for it.
    """
    labels = protocol.experiment.labels[protocol.rows]
    has_enough = np.bincount(labels)[labels] > documents
    if len(np.unique(labels[has_enough])) < 2:
        return None, None
    random = np.random.default_rng(protocol.settings.seed)

    def trial(pool: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Draw training documents from the pool, and say whether each other test document is rightly named."""
        # With works held out, an author may have fewer left. All then get as few, since libSVM favours the larger.
        authors, available = np.unique(labels[pool], return_counts=True)
        count = min(documents, int(available.min()))
        train = np.zeros(len(labels), bool)
        for author in authors:
            own_documents = np.flatnonzero(pool & (labels == author))
            drawn = random.choice(own_documents, count, replace=False)
            train[drawn] = True
        test = test & ~train
        return classify(table[train], labels[train], table[test]) == labels[test]

    folds = _folds_by_work(protocol, has_enough)
    on_unseen_works = [trial(pool, test) for pool, test in folds for _ in range(DRAWS // 3)]
    as_in_the_paper = [trial(has_enough, has_enough) for _ in range(DRAWS)]
    return _per_cent_right(as_in_the_paper), _per_cent_right(on_unseen_works)


def _folds_by_work(protocol: Protocol, is_kept: np.ndarray) -> list[Split]:
    try:
        folds = protocol.experiment.splits()
    except StyloError:
        return []
    narrowed = [(train[protocol.rows] & is_kept, test[protocol.rows] & is_kept) for train, test in folds]
    return [(train, test) for train, test in narrowed if test.any()]


def _per_cent_right(trials: list[np.ndarray]) -> float | None:
    return 100 * float(np.concatenate(trials).mean()) if trials else None


def _cell(kind: str, column: int | str, documents: int, figures: tuple[float | None, float | None], **more: Any) -> Row:
    method = f"{column} topics" if isinstance(column, int) else column
    replicated, unseen = figures
    return row(
        "Table 2",
        f"{KINDS[kind]}, {method}, {documents} documents",
        published.table_2(kind, column, documents),
        replicated,
        unseen,
        words=KINDS[kind],
        method=method,
        documents=documents,
        **more,
        note=f"Fewer than two authors have over {documents} documents." if replicated is None else "",
    )


def _topics_column(protocol: Protocol, kind: str, topics: int) -> list[Row]:
    shares = gibbs_shares(protocol.counts(kind), topics, protocol.settings.seed, ITERATIONS)
    rows = []
    for documents in published.DOCUMENTS:
        figures = _accuracies(protocol, shares, documents, _svm)
        scaled, _ = _accuracies(protocol, shares, documents, _svm_on_z_scores)
        rows.append(_cell(kind, topics, documents, figures, scaled=scaled))
    if (kind, topics) == ("stopwords", 25):
        rows += _gender(protocol, shares)
    return rows


def _bayes_column(protocol: Protocol) -> list[Row]:
    counts = protocol.counts("stopwords")
    return [
        _cell("stopwords", "Naive Bayes", documents, _accuracies(protocol, counts, documents, _bayes))
        for documents in published.DOCUMENTS
    ]


def _table_1(protocol: Protocol) -> list[Row]:
    known = protocol.experiment.known
    totals = {}
    for kind in ("stopwords", "content"):
        by_work = work_counts(protocol.words(kind), known.corpus).sum(axis=1)
        totals[KINDS[kind]] = np.bincount(known.labels, by_work)
    rows = []
    for label, author in enumerate(known.classes):
        for (words, counts), printed in zip(totals.items(), published.table_1(author), strict=True):
            rows.append(row("Table 1", f"{author}, {words}", printed, int(counts[label]), author=author, words=words))
    return rows


def _federalist(protocol: Protocol, edition: Corpus) -> list[Row]:
    """How many of the 12 go to Madison. As in the paper, the topics are fitted on all the papers, disputed or not."""
    corpus = edition.having(
        paper for paper in edition.works if paper.author in CANDIDATES or paper.metadata["status"] == "disputed"
    )
    is_known = np.array([bool(paper.author) for paper in corpus.works])
    is_madison = np.array([paper.author == "Madison" for paper in corpus.works])[is_known]
    rows = []
    for (kind, topics), printed in published.FEDERALIST.items():
        counts = protocol.words(kind, corpus).count(corpus, whole(word_counts(corpus))).sparse()
        plain = []
        scaled = []
        for run in range(FEDERALIST_SEEDS):
            shares = gibbs_shares(counts, topics, protocol.settings.seed + run, ITERATIONS)
            known_shares = shares[is_known]
            disputed_shares = shares[~is_known]
            by_defaults = _svm(known_shares, is_madison, disputed_shares)
            by_scaled_svm = scaled_svm(known_shares, is_madison, disputed_shares) > 0
            plain.append(int(by_defaults.sum()))
            scaled.append(int(by_scaled_svm.sum()))
        name = f"Federalist, {KINDS[kind]}, {topics} topics"
        spread = {"scaled": statistics.median_low(scaled), "low": min(scaled), "high": max(scaled)}
        rows.append(row("Federalist", name, printed, statistics.median_low(plain), **spread))
    return rows


def _gender(protocol: Protocol, shares: np.ndarray) -> list[Row]:
    """Trained on one author of each gender, or two past 10 documents, and tested on all the other authors."""
    known = protocol.experiment.known
    work_of_document = protocol.experiment.segments.work[protocol.rows]
    genders = np.array([work.label("gender") or "" for work in known.corpus.works])[work_of_document]
    authors = known.labels[work_of_document]
    authors_by_gender = [np.unique(authors[genders == gender]) for gender in GENDERS]
    random = np.random.default_rng(protocol.settings.seed)
    has_gender = np.isin(genders, GENDERS)

    def trial(documents: int) -> tuple[float, float]:
        """The accuracy and the balanced accuracy of one draw."""
        authors_a_gender = 1 if documents <= 10 else 2
        training_authors = [random.choice(own, authors_a_gender, replace=False) for own in authors_by_gender]
        pools = [np.flatnonzero(np.isin(authors, chosen)) for chosen in training_authors]
        count = min(documents, *map(len, pools))
        train = np.concatenate([random.choice(pool, count, replace=False) for pool in pools])
        test = has_gender & ~np.isin(authors, np.concatenate(training_authors))
        is_right = _svm(shares[train], genders[train], shares[test]) == genders[test]
        recalls = [is_right[genders[test] == gender].mean() for gender in GENDERS]
        return 100 * float(is_right.mean()), 100 * float(np.mean(recalls))

    rows = []
    for documents in published.GENDER_DOCUMENTS:
        name = f"Gender, {documents} documents"
        if min(map(len, authors_by_gender)) < 3:
            rows.append(row("Gender", name, published.GENDER, note="This needs three female and three male authors."))
            continue
        accuracies, balanced = zip(*(trial(documents) for _ in range(GENDER_DRAWS)), strict=True)
        mean = float(np.mean(accuracies))
        class_sizes = np.unique_counts(genders[has_gender]).counts
        more = {
            "balanced": float(np.mean(balanced)),
            "low": min(accuracies),
            "high": max(accuracies),
            "always_majority": 100 * float(class_sizes.max() / class_sizes.sum()),
            "note": "Published: 75 to 80.",
        }
        rows.append(row("Gender", name, published.GENDER, mean, mean, **more))
    return rows
