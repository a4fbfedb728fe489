"""The command that says who is near whom."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stylo_core.cli.experiments import DropPronouns, DropWords, read_words
from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import Loading
from stylo_core.cli.output import printable, show_json, warn
from stylo_core.errors import StyloError
from stylo_core.export.files import check_writable, write_file
from stylo_core.io.spreadsheet import csv_bytes
from stylo_core.settings import one_of
from stylo_core.text.phrases import counted, listed

if TYPE_CHECKING:
    from stylo_core.export.exhibits.neighbours import Texts
    from stylo_core.io.frequencies import Frequencies

MOST_FEATURES = 5000


@dataclass(frozen=True)
class Comparing:
    """The options that say what is compared, and how."""

    measure: Annotated[str, Option(help="burrows, eder, argamon, cosine or minmax.")] = "burrows"
    mfw: Annotated[int, Option(min=1, max=MOST_FEATURES, help="How many of the most frequent words or n-grams.")] = 100
    culling: Annotated[
        float, Option(min=0, max=100, help="Keep words found in at least this per cent of the texts.")
    ] = 0
    wordlist: Annotated[Path | None, Option(help="Use the words of this list, in its order.")] = None
    drop_words: DropWords = None
    drop_pronouns: DropPronouns = False
    features: Annotated[str, Option(help="words, or n-grams such as char:4 or word:2.")] = "words"
    slices: Annotated[int | None, Option(metavar="WORDS", help="Compare slices of this length, not works.")] = None
    column: Annotated[str, Option(help="The metadata column that colours a chart.")] = "author"


@dataclass(frozen=True)
class _Source:
    """A corpus or a frequency table, read.

    Attributes
    ----------
    texts
        Its texts, with the chosen features.
    select
        Gives its frequencies for other values of ``mfw``, ``culling`` and ``words``.
    settings
        How it was read.
    """

    texts: Texts
    select: Callable[..., Frequencies]
    settings: dict[str, Any]


def distances(
    source: Annotated[str, Argument(metavar="CORPUS-OR-TABLE", help="A corpus, or a frequency table from stylo.")],
    *,
    comparing: Comparing,
    nearest: Annotated[bool, Option("--nearest", help="Print each text's nearest text instead.")] = False,
    newick: Annotated[Path | None, Option(help="Write the tree here instead, in the Newick format.")] = None,
    consensus: Annotated[bool, Option("--consensus", help="For --newick: the consensus tree.")] = False,
    edges: Annotated[Path | None, Option(help="Write the network here instead, as Gephi's table of edges.")] = None,
    write_table: Annotated[Path | None, Option(help="Also write the frequencies, as stylo reads them.")] = None,
    write_wordlist: Annotated[Path | None, Option(help="Also write the word list, as stylo reads it.")] = None,
    loading: Loading,
    output: Output,
) -> None:
    """Print the distances between works or their slices, as a square CSV. They need no authors.

    Exhibits: distances, map, loadings, dendrogram, consensus-tree, nearest.
    """
    _check_files([newick, edges, write_table, write_wordlist, output.output], output.force)
    if consensus and not newick:
        raise StyloError("--consensus goes with --newick; for a figure, give --exhibit consensus-tree.")
    from stylo_core.export.exhibits import neighbours as exhibits

    read = _read(source, comparing, loading)
    texts = read.texts
    save = partial(write_file, force=output.force)
    if write_table:
        save(write_table, read.select().table_text())
    if write_wordlist:
        save(write_wordlist, read.select().word_list_text())
    if newick:
        save(newick, exhibits.newick(texts, consensus=consensus))
        warn(f"Wrote {newick}.")
    if edges:
        save(edges, exhibits.gephi_edges(texts))
        warn(f"Wrote {edges}.")

    settings = asdict(comparing) | {"wordlist": comparing.wordlist and str(comparing.wordlist)} | read.settings
    if output.wants_exhibit:
        offered = {
            "distances": partial(exhibits.distances, texts),
            "map": partial(exhibits.style_map, texts),
            "loadings": partial(exhibits.loadings, texts),
            "dendrogram": partial(exhibits.tree, texts),
            "consensus-tree": partial(exhibits.tree, texts, consensus=True),
            "nearest": partial(exhibits.nearest, texts),
        }
        output.deliver(offered, default="nearest" if nearest else None)
    elif nearest:
        _print_nearest(texts, settings, output.json)
    elif output.json or not (newick or edges):
        _print_matrix(texts, settings, output.json)


def _check_files(paths: list[Path | None], force: bool) -> None:
    given = [path for path in paths if path]
    if len({path.resolve() for path in given}) < len(given):
        raise StyloError("Two outputs would go to one file; give each a name of its own.")
    for path in given:
        check_writable(path, force=force)


def _read(source: str, comparing: Comparing, loading: Loading) -> _Source:
    """Read the texts, and warn of any words that could not be used."""
    from stylo_core.io import frequency_tables

    words = frequency_tables.read_word_list(comparing.wordlist.read_bytes()) if comparing.wordlist else None
    # With any option that a corpus needs, a text file is read as a corpus: of one text, or of a table's counts.
    selecting = Comparing(comparing.measure, comparing.mfw, comparing.culling, comparing.wordlist)
    if comparing == selecting and loading == Loading() and frequency_tables.is_table(Path(source)):
        read = _read_table(Path(source), comparing, words)
    else:
        read = _read_corpus(source, comparing, words, loading)

    used = len(read.texts.table.features)
    if used < comparing.mfw:
        warn(f"Only {counted(used, 'word')} could be used.")
    if words:
        present = read.select(mfw=len(words), words=words).places(words)
        if absent := [word for word in words if word not in present]:
            warn(f"Listed, but not among the texts' commonest words: {listed(absent)}.")
    return read


def _read_table(path: Path, comparing: Comparing, words: list[str] | None) -> _Source:
    from stylo_core.export.exhibits.neighbours import Texts
    from stylo_core.io.frequency_tables import read_table

    whole = read_table(path.read_bytes(), path.name)
    authors = [re.split("[_/]", name)[0] for name in whole.texts]
    chosen = whole.select(comparing.mfw, comparing.culling, words)

    def select(**choice: Any) -> Frequencies:
        return whole.select(**choice) if choice else whole

    texts = Texts(chosen, comparing.measure, authors, authors, sorted(set(authors)))
    return _Source(texts, select, {"corpus": path.name, "source": "table"})


def _read_corpus(source: str, comparing: Comparing, words: list[str] | None, loading: Loading) -> _Source:
    from stylo_core.explore.tables import tabulate
    from stylo_core.export.exhibits.neighbours import Texts

    opened = loading.open(source)
    column = comparing.column.lower()
    one_of("column", column, opened.corpus.columns)
    count = partial(tabulate, opened.corpus, features=comparing.features, slices=comparing.slices)
    table = count(
        mfw=comparing.mfw,
        culling=comparing.culling,
        words=words,
        drop_words=read_words(comparing.drop_words),
        drop_pronouns=comparing.drop_pronouns,
    )

    def select(mfw: int = MOST_FEATURES, **choice: Any) -> Frequencies:
        return count(mfw=mfw, **choice).frequencies

    texts = Texts(table.frequencies, comparing.measure, table.labels(), table.labels(column), opened.order(column))
    return _Source(texts, select, loading.settings(opened.corpus))


def _print_nearest(texts: Texts, settings: dict[str, Any], as_json: bool) -> None:
    from stylo_core.export.exhibits.neighbours import nearest

    table = nearest(texts).table
    table = table.astype(object).where(table.notna(), None)
    if as_json:
        return show_json([row | {"settings": settings} for row in table.to_dict("records")])
    _print_csv(table.columns, table.itertuples(index=False))


def _print_matrix(texts: Texts, settings: dict[str, Any], as_json: bool) -> None:
    from stylo_core.models.distances import MOST_TEXTS

    names = texts.table.texts
    if len(names) > MOST_TEXTS:
        warn(f"A square table takes up to {MOST_TEXTS:,} texts, so here is each one's nearest instead.")
        return _print_nearest(texts, settings, as_json)
    matrix = texts.matrix().tolist()
    if as_json:
        return show_json({"texts": names, "distances": matrix, "settings": settings})
    _print_csv(["", *names], ([name, *row] for name, row in zip(names, matrix, strict=True)))


def _print_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    sys.stdout.write(printable(csv_bytes(header, rows).decode("utf-8-sig")))
