"""The options that say how a corpus is read and narrowed."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from stylo_core.cli.output import warn
from stylo_core.errors import StyloError

if TYPE_CHECKING:
    from stylo_core.corpus.work import Corpus

MOST_SKIPPED = 20

Names = Annotated[str | None, Option(help='A pattern for file names, such as "{year}-{author}-{title}".')]
Only = Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="Keep only such works. May be repeated.")]
Pack = Annotated[bool, Option("--pack", help="Use a bundled corpus's pack even if its texts are downloaded.")]
FullText = Annotated[bool, Option("--full-text", help="Use a bundled corpus's texts, and never its pack.")]
Fold = Annotated[bool, Option(help="Fold quotation marks, dashes and ellipses, which belong to the edition.")]
SplitBy = Annotated[
    str | None,
    Option(metavar="KIND", help="Make a work of each part, act, scene, chapter, letter, poem, section or speaker."),
]
Marker = Annotated[str | None, Option(help='Split at each paragraph that begins with this text, or at a "blank line".')]
Keep = Annotated[str | None, Option(metavar="KIND", help="Keep only the speech, the verse or the prose.")]
Spelling = Annotated[str | None, Option(help="original or regularised, where an edition gives both.")]
Divided = Annotated[bool, Option("--divided", help="The text is already divided into words by spaces.")]


@dataclass(frozen=True)
class Opened:
    """A corpus as a command has read it.

    Attributes
    ----------
    corpus
        The works that ``--only`` keeps.
    whole
        All the works.
    """

    corpus: Corpus
    whole: Corpus

    def order(self, column: str = "author") -> list[str]:
        """The classes that fix the colours of a chart. Narrowing changes none, as on a page."""
        return self.whole.classes(column)


@dataclass(frozen=True)
class Loading:
    """The options of every command that reads a corpus."""

    names: Names = None
    only: Only = None
    pack: Pack = False
    full_text: FullText = False
    fold: Fold = True
    split_by: SplitBy = None
    marker: Marker = None
    keep: Keep = None
    spelling: Spelling = None
    divided: Divided = False

    def open(self, source: str | Path, *, split: bool = True) -> Opened:
        """Read and narrow a corpus, and say on standard error what was skipped.

        Parameters
        ----------
        source
            Anything that `io.loading.load` takes.
        split
            False where ``--split-by`` and ``--marker`` are meant for the questioned texts only.

        Returns
        -------
        Opened
        """
        from stylo_core.io.loading import load

        if self.pack and self.full_text:
            raise StyloError("--pack and --full-text contradict each other; give one of them.")
        whole = load(
            source,
            names=self.names,
            fold=self.fold,
            pack=self.pack,
            divided=self.divided,
            split_by=self.split_by if split else None,
            marker=self.marker if split else None,
            keep=self.keep,
            spelling=self.spelling,
        )
        if self.full_text:
            whole.need_text("This result")
        corpus = whole
        for column, values in self._conditions().items():
            corpus = corpus.where(column, values)
        for skipped in corpus.skipped[:MOST_SKIPPED]:
            warn(f"Skipped {skipped.file}: {skipped.reason}")
        if len(corpus.skipped) > MOST_SKIPPED:
            warn(f"In all, {len(corpus.skipped):,} files were skipped; `stylo-lab inspect --json` lists every one.")
        for note in corpus.notes:
            warn(note.message)
        return Opened(corpus, whole)

    def texts(self, source: str | Path) -> Corpus:
        """Read questioned texts: cleaned and split as asked, but neither labelled by a pattern nor narrowed."""
        return replace(self, names=None, only=None, pack=False, full_text=False).open(source).corpus

    def settings(self, corpus: Corpus) -> dict[str, Any]:
        """What a command's JSON adds to its ``settings``, so that they tell which text was used."""
        options = asdict(self)
        del options["pack"], options["full_text"]
        return options | {"only": self.only or [], "corpus": corpus.name, "source": corpus.source.kind}

    def _conditions(self) -> dict[str, list[str]]:
        """The values to keep in each column."""
        from stylo_core.io.metadata import tidy_labels

        wanted: dict[str, list[str]] = {}
        for condition in self.only or ():
            column, _, value = condition.partition("=")
            if not value:
                raise StyloError(f"“{condition}” cannot narrow the corpus; write it like --only gender=female.")
            column = column.strip().lower()
            label = tidy_labels({column: value}).get(column, value)
            wanted.setdefault(column, []).append(label)
        return wanted
