"""The audit: every check of what could make a result false. Each finding says why it matters, and what to do."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from stylo_core.audit import copies, languages, names, sizes
from stylo_core.audit.confounds import confounds
from stylo_core.audit.editions import edition_findings
from stylo_core.audit.typography import telling_typography
from stylo_core.audit.volumes import untied_volumes
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus, Finding
from stylo_core.runtime.cache import cached

Check = Callable[[Corpus], Iterator[Finding]]

_BEARING: tuple[Check, ...] = (
    copies.copies_by_two_authors,
    untied_volumes,
    names.doubtful_spellings,
    edition_findings,
    confounds,
)
_OTHERS: tuple[Check, ...] = (copies.shared_texts, sizes.single_works, sizes.short_works, sizes.lopsided)
_NEEDING_TEXT: tuple[Check, ...] = (languages.foreign_works, copies.boilerplate, names.signed_works, telling_typography)


def audit(corpus: Corpus) -> list[Finding]:
    """Look for what could make a result false: copies, mixed editions, misspelt names and the like.

    Parameters
    ----------
    corpus
        Texts or a pack. Works without an author are not learnt from, so they are passed over unless all are so.

    Returns
    -------
    list of Finding
        Each has a `kind`, the `files` that it concerns, and a `message`. docs/audit.md lists the kinds.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> [finding.kind for finding in stylo.audit(stylo.load("federalist", pack=True))]
    ['lopsided']
    """
    return [*corpus.notes, *_all_findings(corpus)]


def bearing_on(corpus: Corpus, *, editions: bool = True) -> list[Finding]:
    """The findings that must stand beside a score or a verdict, since nothing allows for them.

    These are names that may be one author's, untied volumes, one text under two names, mixed editions, confounds and
    mixed languages. They take a small part of the time of a score.

    Parameters
    ----------
    corpus
        Texts or a pack.
    editions
        False to pass over mixed editions, which a verdict allows for by itself.

    Returns
    -------
    list of Finding
    """
    return list(_bearing_findings(corpus, editions))


def inspect(corpus: Corpus) -> dict[str, Any]:
    """The works, the findings and the skipped files of a corpus, as plain data.

    Parameters
    ----------
    corpus
        Texts or a pack.

    Returns
    -------
    dict
        Under "works", "findings" and "skipped", a list of rows each.
    """
    works = [
        {
            **work.metadata,
            "file": work.file,
            "author": work.author,
            "title": work.title,
            "words": words,
            "cut": work.cut,
        }
        for work, words in zip(corpus.works, word_counts(corpus).tolist(), strict=True)
    ]
    return {
        "works": works,
        "findings": [vars(finding) for finding in audit(corpus)],
        "skipped": [vars(skipped) for skipped in corpus.skipped],
    }


@cached(on_disk=True)
def _all_findings(corpus: Corpus) -> list[Finding]:
    return _run(corpus, _BEARING + _OTHERS, _NEEDING_TEXT)


@cached(on_disk=True)
def _bearing_findings(corpus: Corpus, editions: bool) -> list[Finding]:
    checks = [check for check in _BEARING if editions or check is not edition_findings]
    return _run(corpus, checks, [languages.plainly_foreign_works])


def _run(corpus: Corpus, checks: Sequence[Check], needing_text: Sequence[Check]) -> list[Finding]:
    if corpus.source.has_text:
        checks = [*checks, *needing_text]
    return [finding for check in checks for finding in check(corpus)]
