"""How some answers did, where the true authors of the questioned texts are known."""

from collections.abc import Sequence
from dataclasses import dataclass

from stylo_core.attribution.outcomes import NONE_OF_THESE
from stylo_core.attribution.verdict import Attribution
from stylo_core.text.phrases import counted


@dataclass(frozen=True)
class Tally:
    """Counts of texts.

    Attributes
    ----------
    own, likeliest, named, misnamed, excluded
        Texts by a candidate; and those of them whose author led, was named, lost to a wrong name, or was excluded.
    strangers, strangers_named, strangers_rejected
        Texts by anyone else; and those of them that got a name, or "none of these".
    in_doubt
        Of the texts in which the true author led, those whose probabilities do not hold, as in another edition.
    """

    own: int
    likeliest: int
    named: int
    misnamed: int
    excluded: int
    strangers: int
    strangers_named: int
    strangers_rejected: int
    in_doubt: int = 0

    def sentence(self) -> str:
        """The counts in words."""
        words = (
            f"By the texts' own labels: of {counted(self.own, 'text')} by a candidate, the true author led in "
            f"{self.likeliest}, and was named in {self.named}; {self.misnamed} got a wrong name, and {self.excluded} "
            "“none of these”."
        )
        if self.in_doubt:
            words += f" In {self.in_doubt} of those {self.likeliest}, the answer says why the lead cannot be trusted."
        if not self.strangers:
            return words
        return (
            f"{words} Of {counted(self.strangers, 'text')} by others, {self.strangers_named} got a name, and "
            f"{self.strangers_rejected} “none of these”."
        )


def true_label(answer: Attribution) -> str | None:
    """The label that the questioned text came with. It has no part in the answer."""
    return answer.text.works[0].label(answer.model.known.target)


def tally(answers: Sequence[Attribution]) -> Tally | None:
    """Set answers beside the labels of their questioned texts.

    Parameters
    ----------
    answers
        From `attribute`.

    Returns
    -------
    Tally or None
        None unless some text is labelled with a candidate's name.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> papers = stylo.load("federalist", pack=True)
    >>> stylo.tally(stylo.attribute(papers, papers.having(papers.works[5:9]))).likeliest
    4
    """
    labelled = [answer for answer in answers if true_label(answer)]
    own = [answer for answer in labelled if true_label(answer) in answer.probabilities]
    strangers = [answer for answer in labelled if true_label(answer) not in answer.probabilities]
    if not own:
        return None
    rightly_led = [answer for answer in own if answer.leader == true_label(answer)]
    return Tally(
        own=len(own),
        likeliest=len(rightly_led),
        named=sum(answer.verdict == true_label(answer) for answer in own),
        misnamed=sum(answer.verdict not in (None, true_label(answer)) for answer in own),
        excluded=sum(answer.outcome == NONE_OF_THESE for answer in own),
        strangers=len(strangers),
        strangers_named=sum(answer.verdict is not None for answer in strangers),
        strangers_rejected=sum(answer.outcome == NONE_OF_THESE for answer in strangers),
        in_doubt=sum(not answer.probabilities_hold for answer in rightly_led),
    )
