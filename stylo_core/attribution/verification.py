"""Same author? Attribution with one candidate, told as a likelihood ratio."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

from stylo_core.attribution import outcomes, wording
from stylo_core.attribution.attribute import attribute
from stylo_core.attribution.questioned import Texts, as_corpus
from stylo_core.attribution.verdict import Attribution
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.background import AUTO, FEWEST_WRITERS, BackgroundChoice
from stylo_core.settings import one_of
from stylo_core.text.phrases import listed

KNOWN_AUTHOR = "the known author"
SAME = "same"
DIFFERENT = "different"
SHARED_TEXT = "shared text"
_OUTCOMES = {outcomes.NAMED: SAME, outcomes.NONE_OF_THESE: DIFFERENT, outcomes.ONLY_WORK: SHARED_TEXT}
# The verbal scale of the European Network of Forensic Science Institutes, by the least ratio of each step.
_SUPPORT = {1000: "strong", 100: "moderately strong", 10: "moderate", 2: "weak"}


@dataclass(frozen=True)
class Verification:
    """What `verify` says of one questioned text.

    Attributes
    ----------
    answer
        The same as an `Attribution`, for `shading`, `strongest_features` and `rolling`.
    pooled
        The authors whom the known texts' labels name, if there are several. All were taken as one.
    """

    answer: Attribution
    pooled: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        """The questioned text's name."""
        return self.answer.file

    @property
    def outcome(self) -> str:
        """One of same, different, undecided, mixed, cannot be measured, too short, other language, shared text."""
        if self.answer.doubt == outcomes.CONTAINS_SAMPLE:
            return SHARED_TEXT
        return _OUTCOMES.get(self.answer.outcome, self.answer.outcome)

    @property
    def ratio(self) -> float | None:
        """How many times as likely such a likeness is from one author as from two. The trials' number bounds it.

        None where the trials say nothing of these texts, as of mixed hands, other editions or other kinds of writing.
        """
        other = self.answer.someone_else
        if other is None or not self.answer.probabilities_hold:
            return None
        return (1 - other) / other

    @property
    def log10_ratio(self) -> float | None:
        """Above zero for one author, and below for two."""
        return None if self.ratio is None else math.log10(self.ratio)

    @property
    def is_plainly_undecided(self) -> bool:
        """Whether the ratio holds, and is just too near 1 for a decision."""
        return self.answer.doubt in (outcomes.CLOSE, outcomes.STRANGER_POSSIBLE)

    @property
    def likeness(self) -> float | None:
        """The mean likeness of a questioned window to a known one."""
        return float(self.answer.window_scores.mean()) if self.answer.is_judged else None

    def probability(self, prior: float = 0.5) -> float | None:
        """The probability of one author, for a reader who gave it the probability `prior` beforehand."""
        if not 0 <= prior <= 1:
            raise StyloError(f"A prior of {prior} is no probability; give one from 0 to 1.")
        return None if self.ratio is None else prior * self.ratio / (prior * self.ratio + 1 - prior)

    def meaning(self) -> str:
        """The ratio in words, as a clause."""
        if self.ratio is None:
            return "no likelihood ratio could be measured"
        odds = round(max(self.ratio, 1 / self.ratio))
        support = next((word for least, word in _SUPPORT.items() if odds >= least), None)
        if not support:
            return "such a likeness is about as likely from one author as from two"
        likelier, other = ("one author", "two") if self.ratio > 1 else ("two authors", "one")
        return f"such a likeness is about {odds} times as likely from {likelier} as from {other} ({support} support)"

    def sentence(self) -> str:
        """The answer in one sentence that is true when quoted alone."""
        if self.outcome == SHARED_TEXT:
            return "No verdict: the two sides share text, so their likeness says nothing of style; cut the common part."
        if self.outcome in (SAME, DIFFERENT):
            return f"Probably {'the same author' if self.outcome == SAME else 'different authors'}: {self.meaning()}."
        if self.is_plainly_undecided:
            return f"Undecided: {self.meaning()}."
        if self.answer.doubt == outcomes.UNCALIBRATED:
            return f"No verdict: the background's works are too short to test on; {wording.WHAT_TO_BRING}."
        return self.answer.sentence()

    def caveats(self) -> list[str]:
        """Both error rates at these lengths, and what could not be measured."""
        answer = self.answer
        if not answer.is_judged:
            return []
        record = answer.record
        rates = []
        if record.strangers_named is not None:
            rates.append(f"two authors are called the same {wording.roughly(record.strangers_named)} of the time")
        if record.excluded is not None:
            rates.append(f"one author is called different {wording.roughly(record.excluded)} of the time")
        notes = [*self._about_known_texts(), answer.edition]
        if rates:
            notes.append(f"At these lengths, {', and '.join(rates)}.")
        if record.excluded is None:
            notes.append(
                "No writer of the background has two works, so halves of one work stood in for them, and how often "
                "one author is called different could not be measured. Label the background's authors if you can."
            )
        return list(filter(None, [*notes, answer.background["note"], wording.about_encoder(answer.model)]))

    def _about_known_texts(self) -> list[str]:
        notes = []
        if self.pooled:
            notes.append(
                f"The known texts go under several names ({listed(self.pooled)}), and were taken as one author's. "
                "If they are not, this answer is about nobody: keep one author's, and ask again."
            )
        if self.answer.left_out:
            notes.append(f"This text shares a passage with {listed(self.answer.left_out)}, which was left out.")
        return notes

    def as_dict(self) -> dict[str, Any]:
        """The answer as plain values, for JSON."""
        return {
            "file": self.file,
            "outcome": self.outcome,
            "doubt": self.answer.doubt or None,
            "log10_ratio": self.log10_ratio,
            "likeness": self.likeness,
            "sentence": self.sentence(),
            "caveats": self.caveats(),
            "words": self.answer.words,
            "false_same": self.answer.record.strangers_named,
            "false_different": self.answer.record.excluded,
            "background": self.answer.background,
            "changes": list(map(asdict, self.answer.changes)),
            "left_out": self.answer.left_out,
        }


def verify(
    known: Texts,
    questioned: Texts | None = None,
    *,
    author: str | None = None,
    background: BackgroundChoice = AUTO,
    **options: Any,
) -> list[Verification]:
    """Say whether each questioned text is by the author of some known ones.

    Parameters
    ----------
    known
        One author's texts: a corpus, a string or a list of strings.
    questioned
        Likewise. By default, the works without an author in a corpus from which `author` is taken.
    author
        Take this author's works from a corpus of several, such as a frequency table. The other authors are then the
        default background, if there are five or more.
    background
        Other writers of the same kind of text, with labels or without, as for `attribute`.
    **options
        Fields of `Settings` that say what is counted.

    Returns
    -------
    list of Verification
        One for each questioned text.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> novels = stylo.load("english-12", pack=True)
    >>> first, second, *_ = [work for work in novels.works if work.author == "Jane Austen"]
    >>> stylo.verify(novels.having([first]), novels.having([second]))[0].outcome
    'same'
    """
    corpus = as_corpus(known, "known text")
    if author is not None:
        one_of("author", author, corpus.authors)
        if questioned is None:
            questioned = corpus.having(work for work in corpus.works if not work.author)
        asked = {work.author for work in questioned.works} if isinstance(questioned, Corpus) else set()
        others = corpus.having(work for work in corpus.works if work.author not in {None, author, *asked})
        if background == AUTO and len(others.authors) >= FEWEST_WRITERS:
            background = others
        corpus = corpus.having(work for work in corpus.works if work.author == author)
    if questioned is None:
        raise StyloError("There is no questioned text; give one to compare with the known texts.")
    answers = attribute(_by_one_author(corpus, author), questioned, background=background, **options)
    people = _people_named(corpus)
    pooled = tuple(people) if len(people) > 1 else ()
    return [Verification(answer, pooled) for answer in answers]


def _people_named(corpus: Corpus) -> list[str]:
    """The start of a file's name may pass for an author, as in "draft_1.txt", so a name needs a capital."""
    return [author for author in corpus.authors if author != author.lower()]


def _by_one_author(corpus: Corpus, name: str | None) -> Corpus:
    if not any(work.text.strip() or work.blocks for work in corpus.works):
        raise StyloError("There is no known text; give at least one by the author in question.")
    people = _people_named(corpus)
    recurring = [person for person in people if sum(work.author == person for work in corpus.works) > 1]
    if len(recurring) > 1:
        raise StyloError(
            f"By their names or labels, the known texts have several authors ({listed(recurring)}); keep one "
            "author's, as --author does, or if one person wrote them all, start every file's name with that name."
        )
    name = name or (people[0] if len(people) == len(corpus.authors) == 1 else KNOWN_AUTHOR)
    return corpus.having(replace(work, author=name) for work in corpus.works)
