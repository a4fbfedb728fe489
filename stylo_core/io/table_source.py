"""A table of word frequencies as a corpus, in which each text is one row."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from stylo_core.corpus.source import BlockCounts, StoredCounts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.errors import StyloError
from stylo_core.runtime.identity import NOBODY, Owner, identify
from stylo_core.text.language import detect
from stylo_core.text.tokens import Rule, phrase_tokens

if TYPE_CHECKING:
    from stylo_core.io.frequencies import Frequencies

NOMINAL_WORDS = 1000
"""A table does not say how long its texts are. Each passes for one block of so many words, and so is never cut."""
MOST_FEATURES = 65_000
MOST_UNMATCHED = 0.01
"""Past this `FrequencyTable.unmatched`, a questioned text cannot be counted as the table's rows were."""
_LARGEST_COUNT = np.iinfo(np.uint16).max
_WORDS_FOR_LANGUAGE = 300
_COMMON_WORDS = 150
_TABLE = "word:1"


@dataclass(frozen=True, eq=False, kw_only=True)
class FrequencyTable(StoredCounts):
    """Relative frequencies, held as counts out of one large total.

    Attributes
    ----------
    counts
        The one table, with a block for each text.
    unmatched
        The share of the counts whose features `rule` cannot find in a text.
    """

    kind: ClassVar[str] = "table"
    mask: ClassVar[str | None] = "none"
    has_lengths: ClassVar[bool] = False
    limits: ClassVar[str] = (
        "A frequency table gives each text as one row of its own features. It gives no passages, lengths, character "
        "n-grams or tags, its names are not masked, and copies among its texts cannot be found."
    )
    name: str
    counts: BlockCounts = field(repr=False)
    unmatched: float

    def strings(self, member: str) -> list[str]:
        lists = {f"{_TABLE}/names": self.counts.names, "common": self.counts.names[:_COMMON_WORDS]}
        return lists.get(member, [])

    def table(self, table: str) -> BlockCounts:
        return self.counts

    def check_comparable(self) -> None:
        if self.unmatched > MOST_UNMATCHED:
            raise StyloError(
                f"The features of the table {self.name} are not single words in lower case, so a text cannot be "
                "counted as its rows were; put the questioned text into the table with the tool that made it."
            )


def corpus_of_table(
    frequencies: Frequencies, name: str, owner: Owner = NOBODY, works: list[Work] | None = None
) -> Corpus:
    """Make a corpus of a frequency table.

    Parameters
    ----------
    frequencies
        Texts by features, in per cent.
    name
        What to call the corpus.
    owner
        Whose it is, if it is private.
    works
        The labels of each text, as works without text. By default they come from the texts' names, as in stylo: the
        author is what stands before the first underscore.

    Returns
    -------
    Corpus
        Its `source.kind` is "table", and `source.limits` says what it cannot give.
    """
    if not frequencies.values.any():
        raise StyloError(f"The table {name} holds no frequency above zero; check that it is the right file.")
    counts = _as_counts(frequencies)
    masses = np.bincount(counts.columns, counts.weights, len(counts.names))
    unmatched = {rule: _share_unmatched(counts.names, masses, rule) for rule in (Rule.STYLO, Rule.WORDS)}
    rule = min(unmatched, key=unmatched.__getitem__)
    works = works or [_labelled(text) for text in frequencies.texts]
    table = FrequencyTable(
        name=name,
        counts=counts,
        unmatched=unmatched[rule],
        rule=rule,
        checksum=identify(counts).digest,
        owner=owner,
        language=detect(" ".join(counts.names[:_WORDS_FOR_LANGUAGE])),
        block=NOMINAL_WORDS,
        block_words=np.full(len(works), NOMINAL_WORDS),
        tables=(_TABLE,),
        remedy="use the texts that it was made from",
        shingles={work.file: np.empty(0, np.uint32) for work in works},
    )
    rows = [
        Work(work.file, "", work.author, work.title, work.metadata, blocks=(row,)) for row, work in enumerate(works)
    ]
    return Corpus(name, tuple(rows), source=table).owned_by(owner)


def _labelled(text: str) -> Work:
    author, underscore, title = text.partition("_")
    return Work(text, "", author, title) if author and underscore else Work(text, "", title=text)


def _as_counts(frequencies: Frequencies) -> BlockCounts:
    """The total is as large as 16-bit counts allow, which is near a million for words, so rounding loses little."""
    # stylo writes an apostrophe inside a word as ^. A feature that is listed twice is counted once.
    column_of_name: dict[str, int] = {}
    for column, feature in enumerate(frequencies.features[:MOST_FEATURES]):
        column_of_name.setdefault(feature.replace("^", "'"), column)
    shares = frequencies.values[:, list(column_of_name.values())] / 100
    total = max(int(_LARGEST_COUNT / shares.max()), 1)
    table = np.minimum(np.rint(shares * total), _LARGEST_COUNT)
    rows, columns = np.nonzero(table)
    return BlockCounts(
        names=list(column_of_name),
        columns=columns.astype(np.uint16),
        edges=np.searchsorted(rows, np.arange(len(table) + 1)),
        totals=np.full(len(table), total, np.int64),
        weights=table[rows, columns].astype(np.uint16),
    )


def _share_unmatched(names: list[str], masses: np.ndarray, rule: Rule) -> float:
    is_unmatched = [phrase_tokens(name, rule) != [name] for name in names]
    return float(masses[is_unmatched].sum() / masses.sum())
