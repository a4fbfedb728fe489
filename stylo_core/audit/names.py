"""Authors' names: whether two may be one person's, and whether a work holds its author's own."""

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from stylo_core.audit.findings import finding_about, works_by_author
from stylo_core.corpus.words import tokens_of
from stylo_core.corpus.work import Corpus, Finding, Work
from stylo_core.text.tokens import CAPITAL, codes_of, spelling

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_LIFE_DATES = re.compile(r"[(\[][^()\[\]]*\d{3}[^()\[\]]*[)\]]|,\s*\d{3,4}\??\s*[-–]\s*\d{0,4}\??")
_NOT_PART_OF_A_NAME = frozenset({"pseud", "pseudonym", "mr", "mrs", "miss", "ms", "dr", "sir", "rev", "mme", "mlle"})
_LIKENESS_OF_A_MISSPELLING = 0.82
_LARGEST_BUCKET = 100


def plain_words(name: str) -> list[str]:
    """The words of a name or title in lower case and without accents. "ZolaE" has two."""
    decomposed = unicodedata.normalize("NFKD", name)
    bare = "".join(character for character in decomposed if not unicodedata.combining(character))
    return re.findall(r"\w+", _WORD_BOUNDARY.sub(" ", bare).casefold())


def same_person(first: str, second: str) -> bool:
    """Whether two names may be one person's.

    Order, case, accents, titles and life dates do not count. One name may be shorter, have initials, or be slightly
    misspelt. The answer errs towards yes: "Brontë" may be any of the sisters.

    Parameters
    ----------
    first, second
        Names as a file, a catalog or a user gives them.

    Returns
    -------
    bool

    Examples
    --------
    >>> same_person("George Eliot", "Eliot, George [pseud.] (1819-1880)")
    True
    >>> same_person("George Eliot", "T. S. Eliot")
    False
    """
    return _are_one_person(_name_parts(first), _name_parts(second))


def spellings(corpus: Corpus) -> list[tuple[str, str]]:
    """The pairs of authors who may be one person, the spelling with more works first."""
    parts = {author: _name_parts(author) for author in corpus.authors}
    # Only names with a like beginning or end of a word are compared, so that a thousand authors take no time.
    buckets = defaultdict(set)
    for author, own in parts.items():
        buckets["whole", *own].add(author)
        for part in own:
            buckets["start", part[:2]].add(author)
            buckets["end", part[-3:]].add(author)
    pairs: set[tuple[str, str]] = set()
    for authors in buckets.values():
        if len(authors) < _LARGEST_BUCKET:
            pairs.update(combinations(sorted(authors), 2))

    works = Counter(work.author for work in corpus.works)
    return [
        (first, second) if works[first] >= works[second] else (second, first)
        for first, second in sorted(pairs)
        if _are_one_person(parts[first], parts[second])
    ]


def doubtful_spellings(corpus: Corpus) -> Iterator[Finding]:
    """A finding for each pair of names that may be one author's."""
    for usual, other in spellings(corpus):
        yield from finding_about(
            (work for work in corpus.works if work.author in (usual, other)),
            "author spelling",
            f"“{usual}” and “{other}” may be one author, whom a model would try to tell apart. If so, use one "
            "spelling.",
        )


def signed_works(corpus: Corpus) -> Iterator[Finding]:
    """A finding for the works in which their author's surname stands, always with a capital."""
    signed: set[str] = set()
    for author, works in works_by_author(corpus).items():
        before_comma = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", author.split(",")[0])
        if parts := re.findall(r"[^\W\d_]{3,}", before_comma):
            surname = codes_of([spelling(parts[-1])])[0]
            signed.update(work.file for work in works if _has_as_name(work, surname))
    yield from finding_about(
        (work for work in corpus.works if work.file in signed),
        "author's name",
        "The author's own name is in the text, often on a title page: ",
        ". It gives the answer away unless names are masked, as they are by default; cut it.",
    )


def _has_as_name(work: Work, code: int) -> bool:
    tokens = tokens_of(work)
    flags = tokens.flags[tokens.codes == code]
    return len(flags) > 0 and bool((flags & CAPITAL).all())


def _name_parts(name: str) -> list[str]:
    words = plain_words(_LIFE_DATES.sub(" ", name))
    return sorted([word for word in words if word not in _NOT_PART_OF_A_NAME] or words or [name])


def _are_one_person(first: list[str], second: list[str]) -> bool:
    shorter, longer = sorted((first, second), key=lambda parts: (len(parts), len("".join(parts))))
    common = [part for part in shorter if part in longer]
    only_shorter = [part for part in shorter if part not in common]
    only_longer = [part for part in longer if part not in common]
    if not only_shorter and not only_longer:
        return True

    share_a_name = any(len(part) > 2 for part in common)
    initials = {part[0] for part in only_longer if len(part) > 1}
    if share_a_name and set(only_shorter) <= initials:
        return True
    full_initials = {part[0] for part in only_shorter if len(part) > 1}
    if share_a_name and len(full_initials) == len(only_shorter) and full_initials <= set(only_longer):
        return True
    return _is_misspelling("".join(only_shorter), "".join(only_longer))


def _is_misspelling(first: str, second: str) -> bool:
    if not (first + second).isalpha() or min(len(first), len(second)) <= 4:
        return False
    matcher = difflib.SequenceMatcher(None, first, second)
    # The quick ratio is an upper bound, and rules out most pairs.
    return matcher.quick_ratio() > _LIKENESS_OF_A_MISSPELLING and matcher.ratio() > _LIKENESS_OF_A_MISSPELLING
