"""What a file's place and name say: whether it is a work, and whose."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from stylo_core.corpus.work import Finding
from stylo_core.io.archives import is_archive
from stylo_core.io.entries import stem
from stylo_core.io.metadata import Labels
from stylo_core.text.phrases import listed

_QUESTIONED_SETS = {"secondary_set", "test_set"}
_STYLO_SETS = {"corpus", "primary_set", "reference_set", *_QUESTIONED_SETS}
_NOT_AUTHORS = {*_STYLO_SETS, "texts", "txt", "data", "files", "known"}
_OPPOSE_OUTPUT = ("oppose_config", "words_preferred", "words_avoided")
_PAPERWORK = re.compile(r"read[ _-]?me(?:[ _.-].*)?|licen[cs]e|copying|changelog|citation|lisezmoi", re.I)
_STYLO_OUTPUT = re.compile(
    r"wordlist|table_with_frequencies|(?:stylo|classify|oppose)_config|freq_table_\w+_set|final_results"
    r"|words_(?:preferred|avoided)|files_to_analyze|(?:distance_table|features_analyzed|frequencies_analyzed)_.*"
    r"|.*_MFWs?_Culled_.*"
)


def is_paperwork(path: str) -> bool:
    """A README, a licence, or one of stylo's results."""
    name = stem(posixpath.basename(path))
    return bool(_PAPERWORK.fullmatch(name) or _STYLO_OUTPUT.fullmatch(name))


def beside_stylo_sets(files: Sequence[str]) -> set[str]:
    """Loose files next to `corpus/` or `primary_set/`, which stylo would not read either."""
    homes = set()
    for folder in {posixpath.dirname(file) for file in files}:
        parts = folder.split("/")
        for depth, part in enumerate(parts):
            if part.lower() in ("corpus", "primary_set"):
                homes.add("/".join(parts[:depth]))
    return {file for file in files if posixpath.dirname(file) in homes}


def set_labels(files: Sequence[str], passed_over: Iterable[str]) -> dict[str, Labels]:
    """What stylo's folders say of their files.

    For `classify()`, `secondary_set/` holds the questioned texts. For `oppose()` it holds the other group, and the
    questioned texts are in `test_set/`.

    Parameters
    ----------
    files
        The paths of the works.
    passed_over
        The paths of the paperwork, among which `oppose()` leaves its results.

    Returns
    -------
    dict
        By file: a blank author for a questioned text and, where there are two groups, the column `set`.
    """
    sets = {file: _set_of(file) for file in files}
    present = set(sets.values())
    has_two_groups = present >= {"primary_set", "secondary_set"}
    has_been_opposed = any(stem(posixpath.basename(path)) in _OPPOSE_OUTPUT for path in passed_over)
    is_for_oppose = has_two_groups and ("test_set" in present or has_been_opposed)
    questioned = {"test_set"} if is_for_oppose else _QUESTIONED_SETS
    labels: dict[str, Labels] = {file: {} for file in files}
    for file, name in sets.items():
        if name in questioned:
            labels[file]["author"] = ""
        if has_two_groups and name in ("primary_set", "secondary_set"):
            labels[file]["set"] = name.removesuffix("_set")
    return labels


def _set_of(file: str) -> str:
    folders = [stem(folder).lower() for folder in file.split("/")[:-1]]
    return next((name for name in ("test_set", "secondary_set", "primary_set") if name in folders), "")


def author_folders(files: Sequence[str]) -> dict[str, str]:
    """By file, the outermost of its folders that can be an author's.

    A folder that holds all the files is no author's, unless nothing else could name one.
    """
    folders = {file: [part for part in file.split("/")[:-1] if _can_be_author(part)] for file in files}
    by_depth = zip(*folders.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, by_depth)))
    names_give_authors = any("_" in posixpath.basename(file) for file in files)
    has_subfolders = any(len(parts) > shared for parts in folders.values())
    if not names_give_authors and not has_subfolders:
        shared = max(shared - 1, 0)
    return {file: parts[shared] for file, parts in folders.items() if len(parts) > shared}


def _can_be_author(folder: str) -> bool:
    return folder.lower() not in _NOT_AUTHORS and not is_archive(folder)


def place_labels(file: str, folder: str | None) -> Labels:
    """The author and title that a file's name gives, under the folder that is taken for its author, if any."""
    name = stem(posixpath.basename(file))
    author, underscore, title = name.partition("_")
    if folder:
        return {"author": folder, "title": title if title and author.casefold() == folder.casefold() else name}
    return {"author": author, "title": title or name} if underscore else {"title": name}


def doubtful_folders(labelled: Iterable[tuple[str, str]]) -> list[Finding]:
    """Given files and the folders taken as their authors: a warning if the names cut across the folders."""
    folders_of = defaultdict(set)
    names_in = defaultdict(set)
    files = []
    for file, folder in labelled:
        name, underscore, _ = posixpath.basename(file).partition("_")
        if not underscore:
            return []
        folders_of[name].add(folder)
        names_in[folder].add(name)
        files.append(file)
    folders_mix_names = bool(names_in) and min(map(len, names_in.values())) >= 2
    names_recur = len(files) >= 1.5 * len(folders_of)
    if not (folders_mix_names and names_recur):
        return []
    message = (
        f"The folders ({listed(sorted(names_in))}) were taken as authors, but the files look named Author_Title; "
        "if they are, choose the name pattern {author}_{title}."
    )
    return [Finding("folders as authors", tuple(files), message)]
