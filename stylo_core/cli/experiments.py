"""The options that shape an experiment, whichever features and classifier it uses."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from stylo_core.cli import options as o
from stylo_core.cli.output import warn
from stylo_core.errors import StyloError
from stylo_core.settings import Settings

if TYPE_CHECKING:
    from stylo_core.corpus.work import Corpus

KeepWords = Annotated[
    str | None, Option(metavar="FILE|WORDS", help="Count only these words: a file of them, or a list such as of,upon.")
]
DropWords = Annotated[str | None, Option(metavar="FILE|WORDS", help="Never count these words.")]
DropPronouns = Annotated[
    bool, Option("--drop-pronouns", help="Never count personal pronouns, which follow the narrator.")
]
Culling = Annotated[int, Option(min=0, max=100, help="Count only what is in at least this per cent of the works.")]

_LIST_SUFFIXES = (".txt", ".csv", ".tsv")


@dataclass(frozen=True)
class WordChoice:
    """The options that choose which words are counted."""

    keep_words: KeepWords = None
    drop_words: DropWords = None
    drop_pronouns: DropPronouns = False
    culling: Culling = 0

    def fields(self) -> dict[str, Any]:
        """The options as fields of `Settings`, with any file of words read."""
        return asdict(self) | {"keep_words": read_words(self.keep_words), "drop_words": read_words(self.drop_words)}


@dataclass(frozen=True)
class Protocol(WordChoice):
    """The options of every command that cross-validates. Each is the field of `Settings` of the same name."""

    target: o.Target = "author"
    sample: o.Sample = None
    folds: o.Folds = None
    seed: o.Seed = 0
    mask: o.Mask = "capitals"
    topic_words: o.TopicWords = "stopwords"
    engine: o.Engine = "dense"
    tagger: o.Tagger = None
    encoder: o.Encoder = None

    def settings(self, **fields: Any) -> Settings:
        """These options, with the further `fields` of `Settings` that the command gives."""
        return Settings(**(self.fields() | fields))


def warn_of_findings(corpus: Corpus) -> None:
    """Say on standard error what the audit has found that could make a score false."""
    from stylo_core.audit.checks import bearing_on

    for finding in bearing_on(corpus):
        warn(f"Caution: {finding.message}")


def warn_of_encoder(corpus: Corpus, settings: Settings, feature_sets: Iterable[str | None] = ()) -> None:
    """If the encoder is used, say on standard error what it cannot show, and whether it reads a sample."""
    from stylo_core.features.encoder import CAUTION
    from stylo_core.features.families import has_encoder
    from stylo_core.models.presets import sample_for_encoder

    if not (settings.encoder or any(map(has_encoder, [settings.features, *feature_sets]))):
        return
    warn(CAUTION)
    if not settings.sample and (sample := sample_for_encoder(corpus)):
        warn(f"The corpus is large, so {sample:,} words of each work are used; --sample changes that.")


def read_words(given: str | None) -> list[str]:
    """The words in a file, or those that were typed. A mistyped file name must not pass for a word."""
    if not given:
        return []
    if not (given.lower().endswith(_LIST_SUFFIXES) or os.path.isfile(given)):
        return given.replace(",", " ").split()
    from stylo_core.io.frequency_tables import read_word_list

    words = read_word_list(Path(given).read_bytes())
    if not words:
        raise StyloError(f"{given} lists no word; write one in each line.")
    return words
