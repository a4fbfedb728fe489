"""Adding files to a corpus that is already read: a forgotten text, or the metadata after the texts."""

import posixpath
from collections.abc import Iterable
from dataclasses import replace

from stylo_core.corpus.work import Corpus
from stylo_core.io.intake import read_upload
from stylo_core.io.labelling import labelled_corpus
from stylo_core.io.labels import relabelled
from stylo_core.io.limits import LIMITS, Limits, Tally
from stylo_core.io.matching import FILE_WITHOUT_ROW, ROW_WITHOUT_FILE, match_rows
from stylo_core.io.reading import Intake
from stylo_core.io.sheets import Sheet
from stylo_core.io.years import UNREAD_YEAR


def add_files(
    corpus: Corpus,
    files: Iterable[tuple[str, bytes]],
    *,
    names: str | None = None,
    fold: bool = True,
    divided: bool = False,
    limits: Limits = LIMITS,
) -> Corpus:
    """Add uploaded files to a corpus.

    Parameters
    ----------
    corpus
        Its works keep their labels, except in the columns that a new table of metadata gives them.
    files
        The relative path and the contents of each new file. A text that the corpus has under the same file name is
        not added again; another text under that name becomes `name (2).txt`.
    names, fold, divided
        How to read the new files, as in `load`.
    limits
        The most that the old and the new files may hold together.

    Returns
    -------
    Corpus
        With the same owner. The new works come after the old.
    """
    tally = Tally(limits, size=sum(len(work.text) for work in corpus.works))
    intake = read_upload(files, Intake(tally, fold, divided, corpus.owner))
    present = {(posixpath.basename(work.file), work.checksum) for work in corpus.works}
    intake.texts = [text for text in intake.texts if (posixpath.basename(text.path), text.work.checksum) not in present]
    if intake.texts:
        corpus.need_text("Adding a text")
    Tally(limits).add_files(len(corpus.works) + len(intake.texts))
    joined = labelled_corpus(corpus.name, intake, names, earlier=corpus.works)
    new_files = [work.file for work in joined.works[len(corpus.works) :]]

    # A new table replaces the rows that were waiting for their files. Without one, they label the new works.
    outdated = {UNREAD_YEAR, ROW_WITHOUT_FILE}
    if intake.metadata:
        outdated |= {FILE_WITHOUT_ROW, "unused metadata"}
    elif corpus.spare_rows:
        spare_table = Sheet(("file",), tuple(dict(row) for row in corpus.spare_rows))
        waiting = match_rows([("", spare_table)], new_files, expected=new_files)
        joined = relabelled(joined, waiting.labels)
        joined = replace(joined, notes=(*joined.notes, *waiting.notes), spare_rows=tuple(waiting.spare_rows))

    tried_again = set(new_files)
    tried_again.update(path for path, _ in intake.metadata)
    tried_again.update(skipped.file for skipped in joined.skipped)
    still_skipped = [skipped for skipped in corpus.skipped if skipped.file not in tried_again]
    still_true = [note for note in corpus.notes if note.kind not in outdated]
    return replace(
        joined, skipped=(*still_skipped, *joined.skipped), notes=(*still_true, *joined.notes), source=corpus.source
    )
