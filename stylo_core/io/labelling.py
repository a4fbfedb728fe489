"""Giving texts their labels, from the metadata, a name pattern, their headers, their folders and their names."""

from collections.abc import Iterable, Iterator, Sequence

from stylo_core.corpus.work import Corpus, Finding, Skipped, Work
from stylo_core.errors import StyloError
from stylo_core.io import layout
from stylo_core.io.entries import stem
from stylo_core.io.labels import labels_of, with_labels
from stylo_core.io.matching import match_rows
from stylo_core.io.metadata import Labels, tidy_labels
from stylo_core.io.naming import parse_name
from stylo_core.io.reading import Intake, Text, is_metadata
from stylo_core.io.years import doubtful_years, unread_years
from stylo_core.text.phrases import listed


def labelled_corpus(name: str, intake: Intake, names: str | None, earlier: Sequence[Work] = ()) -> Corpus:
    """Make a corpus of what has been read.

    Parameters
    ----------
    name
        The corpus's name.
    intake
        The texts and the tables of metadata.
    names
        A pattern for file names, or None.
    earlier
        Works that the texts join. They come first, and only the metadata changes their labels.

    Returns
    -------
    Corpus
        With findings about the labels in its `notes`.
    """
    strays = layout.beside_stylo_sets([text.path for text in intake.texts if not text.is_labelled])
    outside = [Skipped(file, "It lies outside stylo's corpus folders; move it into one.") for file in strays]
    skipped = sorted([*intake.skipped, *outside], key=lambda skipped: skipped.file)
    inside = (text for text in intake.texts if text.path not in strays)
    texts = sorted(_uniquely_named(inside, earlier), key=lambda text: text.path)
    if not texts and not earlier:
        raise _nothing_readable(name, skipped, has_metadata=bool(intake.metadata))
    paths = [text.path for text in texts]
    rows = match_rows(intake.metadata, [*(work.file for work in earlier), *paths], expected=paths)
    named, name_notes = _by_pattern(paths, names) if names and texts else ({}, [])
    unlabelled = [text for text in texts if not text.is_labelled]
    files = {text.container or text.path for text in unlabelled if not text.is_row}
    folders = layout.author_folders(sorted(files))
    sets = layout.set_labels([text.path for text in unlabelled], intake.passed_over)

    works = [_with_row(work, rows.labels.get(work.file)) for work in earlier]
    by_folder_alone = []
    for text in texts:
        stated = _stated_labels(text, named.get(text.path, {})) | rows.labels.get(text.path, {})
        folder = None if text.is_row else folders.get(text.container or text.path)
        if text.is_labelled:
            labels = labels_of(text.work) | stated
        else:
            labels = _place_labels(text, folder) | stated | sets[text.path]
        if folder and "author" not in stated:
            by_folder_alone.append((text.path, folder))
        works.append(with_labels(text.work, labels))

    restored = {text.path for text in texts if text.is_labelled} - rows.labels.keys()
    notes = [*_unused_metadata(skipped), *rows.notes, *name_notes, *layout.doubtful_folders(by_folder_alone)]
    notes += unread_years(work for work in works if work.file not in restored)
    notes += doubtful_years(works)
    corpus = Corpus(name, tuple(works), tuple(skipped), tuple(notes), spare_rows=tuple(rows.spare_rows))
    return corpus.owned_by(intake.owner) if intake.owner else corpus


def _with_row(work: Work, row: Labels | None) -> Work:
    return with_labels(work, labels_of(work) | row) if row else work


def _stated_labels(text: Text, from_pattern: Labels) -> Labels:
    """A row's own cells are metadata, and so outrank a pattern, where a header does not."""
    own = tidy_labels(text.stated)
    return from_pattern | own if text.is_row else own | from_pattern


def _place_labels(text: Text, folder: str | None) -> Labels:
    """The texts of a file such as `Zola_Novels.conllu` take their author from its name, and not from their own."""
    if text.container and not text.is_row:
        own_name = text.path.removeprefix(f"{text.container}/")
        return tidy_labels(layout.place_labels(text.container, folder) | {"title": own_name})
    return tidy_labels(layout.place_labels(text.path, folder))


def _uniquely_named(texts: Iterable[Text], earlier: Sequence[Work]) -> Iterator[Text]:
    """The second `a.txt` becomes `a (2).txt`."""
    copies = dict.fromkeys((work.file for work in earlier), 1)
    for text in texts:
        path = text.path
        name = stem(path)
        while path in copies:
            copies[text.path] += 1
            path = f"{name} ({copies[text.path]}){text.path[len(name) :]}"
        copies[path] = 1
        yield text if path == text.path else text.at(path)


def _by_pattern(paths: list[str], names: str) -> tuple[dict[str, Labels], list[Finding]]:
    named = {path: tidy_labels(fields) for path in paths if (fields := parse_name(path, names))}
    if not named:
        raise StyloError(f"No file name fits the pattern “{names}”; change it to fit names like {paths[0]}.")
    others = [path for path in paths if path not in named]
    if not others:
        return named, []
    message = f"Names that do not fit “{names}” were not read by it ({listed(others)}); check those files' labels."
    return named, [Finding("name outside the pattern", tuple(others), message)]


def _unused_metadata(skipped: list[Skipped]) -> list[Finding]:
    """A skipped table of metadata changes every label, so it is a finding as well as a skipped file."""
    unused = [table for table in skipped if is_metadata(table.file)]
    return [
        Finding("unused metadata", (table.file,), f"No labels were taken from {_because(table)}") for table in unused
    ]


def _because(skipped: Skipped) -> str:
    return f"{skipped.file}: {skipped.reason[0].lower()}{skipped.reason[1:]}"


def _nothing_readable(name: str, skipped: Sequence[Skipped], has_metadata: bool) -> StyloError:
    """The error for files of which none gave a text."""
    if not skipped and has_metadata:
        return StyloError(f"{name} holds no texts, only a table of their labels; give the texts with it.")
    if not skipped:
        return StyloError(f"{name} holds no texts; add some, named like Author_Title.txt.")
    others = f"any of the {len(skipped):,} files, such as " if len(skipped) > 1 else ""
    return StyloError(f"No text could be read from {others}{_because(skipped[0])}")
