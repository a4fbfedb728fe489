"""Who belongs together? Unlabelled texts, sorted into likely authors."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from stylo_core.attribution.comparison import USED_FIELDS
from stylo_core.attribution.linking import MOST_TOGETHER, Links, link
from stylo_core.attribution.outcomes import OTHER_KIND, TOO_SHORT
from stylo_core.attribution.questioned import Texts, as_corpus
from stylo_core.constants import CONSTANTS, Constants
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.background import AUTO, BackgroundChoice, background_for, read_background
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import one_blas_thread
from stylo_core.settings import Settings
from stylo_core.text.phrases import counted


@dataclass(frozen=True)
class Member:
    """One text's place.

    Attributes
    ----------
    file
        The text's name.
    group
        Its group, numbered from 1, the largest first.
    firmness
        Its group's: "firm" if every member is clearly more like the others than like any other group, or if it is
        one text that is like no group; "loose" if not; "other kind" if most members are unlike the background, so
        that they may share only their kind of writing; "too short" for a text that could not be compared.
    ratio_within
        The likelihood ratio that it shares an author with the rest of its group. None if it stands alone, or if its
        group is of another kind.
    nearest_group, ratio_to_nearest
        The other group that it is most like, and the ratio for that.
    """

    file: str
    group: int
    firmness: str
    ratio_within: float | None
    nearest_group: int | None
    ratio_to_nearest: float | None


@dataclass(frozen=True)
class Grouping:
    """What `group` finds.

    Attributes
    ----------
    members
        One for each text, in the corpus's order.
    background
        Its `name`, whether it was `used`, and a `note`.
    """

    members: tuple[Member, ...]
    background: dict[str, object]

    def sentence(self) -> str:
        """The answer in one sentence that is true when quoted alone."""
        compared = [member for member in self.members if member.firmness != TOO_SHORT]
        groups = {member.group: member.firmness for member in compared}
        firm = sum(firmness == "firm" for firmness in groups.values())
        opening = f"By style, {counted(len(compared), 'text')} fall into {counted(len(groups), 'group')}"
        if not self.background["used"]:
            lack = "without a background of other writers"
            return f"{opening}; {lack}, whether each is one author could not be measured."
        firm_ones = f"{firm or 'none'} {'are' if firm > 1 else 'is'} firm"
        if other := sum(firmness == OTHER_KIND for firmness in groups.values()):
            return f"{opening}, of which {firm_ones}; the texts of {other} may share only their kind of writing."
        return f"{opening} of likely authors, of which {firm_ones}."

    def caveats(self) -> list[str]:
        """How far to trust the answer."""
        notes = ["One author's works in two genres may be parted, and two authors on one subject joined."]
        notes.append(str(self.background["note"]))
        if not self.background["used"]:
            notes.append("The texts were measured against each other, so a box by one author will still be split.")
        if any(member.firmness == OTHER_KIND for member in self.members):
            notes.append(
                "Texts that are unlike the background, as plays are among novels, seem alike whoever wrote them. "
                "To sort a group of “other kind”, give its texts by themselves."
            )
        if len(self.members) > MOST_TOGETHER:
            notes.append(
                f"The groups were found among {MOST_TOGETHER:,} texts drawn at random, and the others were set beside "
                "them. An author who has no text among those is not gathered."
            )
        return notes

    def rows(self) -> list[dict[str, Any]]:
        """The members as plain values, for JSON or a data frame."""
        return list(map(asdict, self.members))


def group(texts: Texts, *, background: BackgroundChoice = AUTO, **options: Any) -> Grouping:
    """Sort texts into likely authors, without being told how many there are. Their labels play no part.

    Parameters
    ----------
    texts
        A corpus or a list of strings: two texts or more.
    background
        Other writers of the same kind of text, as for `attribute`.
    **options
        Fields of `Settings` that say what is counted. `segment` fixes the window size.

    Returns
    -------
    Grouping

    Examples
    --------
    >>> import stylo_core as stylo
    >>> novels = stylo.load("english-12", pack=True).where("author", ["Jane Austen", "James Otis"])
    >>> [member.group for member in stylo.group(novels).members]
    [2, 2, 2, 2, 1, 1, 1, 1, 1, 1]
    """
    settings = Settings(**options)
    settings.refuse_unused("Grouping", USED_FIELDS)
    corpus = as_corpus(texts)
    if len(corpus.works) < 2:
        raise StyloError("Grouping takes two texts or more; add some.")
    background = read_background(background, fold=corpus.is_folded)
    return grouping_of(corpus, background, settings, window=options.get("segment"))


@cached()
@one_blas_thread
def grouping_of(
    corpus: Corpus,
    choice: BackgroundChoice,
    settings: Settings,
    constants: Constants = CONSTANTS,
    window: int | None = None,
) -> Grouping:
    """`group`, with constants that the ablation benchmark can vary."""
    links = link(corpus, background_for(corpus, choice), settings, constants, window)
    numbers = _numbered(links.group)
    number_of_column = dict(zip(links.group.tolist(), numbers.tolist(), strict=True))
    is_loose = _is_loose(links, constants.change_odds)
    loose_groups = set(numbers[is_loose].tolist())

    def ratio(likeness: float) -> float | None:
        return float(links.calibration.likelihood_ratio(np.array([likeness]))) if np.isfinite(likeness) else None

    members = []
    for place, (work, number) in enumerate(zip(corpus.works, numbers.tolist(), strict=True)):
        is_other_kind = links.group[place] in links.of_other_kind
        firmness = OTHER_KIND if is_other_kind else "loose" if number in loose_groups else "firm"
        to_nearest = ratio(links.to_nearest[place])
        member = Member(
            file=work.file,
            group=number,
            firmness=firmness if links.is_compared[place] else TOO_SHORT,
            ratio_within=None if is_other_kind else ratio(links.to_own[place]),
            nearest_group=None if to_nearest is None else number_of_column[links.nearest[place]],
            ratio_to_nearest=to_nearest,
        )
        members.append(member)
    return Grouping(tuple(members), links.background)


def _numbered(groups: np.ndarray) -> np.ndarray:
    """From 1, the largest group first."""
    _, firsts, places, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[places] + 1


def _is_loose(links: Links, firm_odds: float) -> np.ndarray:
    """For each text: whether another group comes too near its own, or if it stands alone, near at all."""
    calibration = links.calibration
    has_company = np.isfinite(links.to_own)
    lead = np.where(has_company, links.to_own, 0) - links.to_nearest
    is_like_a_group = calibration.slope * links.to_nearest + (calibration.offset or 0) > 0
    return np.where(has_company, calibration.slope * lead < np.log(firm_odds), is_like_a_group)
