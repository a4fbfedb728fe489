"""Every statistical constant of the verdict. `python -m benchmarks ablation` shows what each one buys."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """The choices behind a verdict. docs/verdicts.md explains them, and only the ablation benchmark varies them.

    Attributes
    ----------
    features
        What is counted.
    typed_features
        What is counted in texts that their authors typed.
    encoder_share
        An encoder's share of the Gram matrix. It is less than in the Feature lab, since more is counted beside it.
    weighs_drift
        Whether features that drift within a work are weighted down.
    distinctness_exponent
        A feature is weighted by this power of the share of its variance that lies between the background's writers.
    penalty_share
        The ridge penalty, as a share of the Feature lab's for the same windows.
    size_exponent
        A candidate's score is divided by this power of their number of windows. A half gives strangers' scores the
        same spread against every candidate, since the score is a sum of that many terms.
    own_score_exponent, own_score_words
        A candidate's score is also divided by this power of what their own held-out works score, since a plain style
        earns low scores. That mean is shrunk towards all the candidates', which counts as so many words.
    profile_trust
        The most weight that is given to how a candidate's held-out works were confused with the others'. A candidate
        with `own_score_words` gets half of it at most.
    held_out_parts
        A candidate's works are held out in at most so many parts. Holding out one article of fifty would leave its
        companions on the same story in the model.
    kept_by_another_work
        Where halves of one work must stand in for two works, they keep between these shares of their score.
    background_worth
        In the calibration, all the background's authors together weigh as much as so many candidates.
    strangers_passed
        A name needs a higher probability than all but this share of strangers' passages got...
    least_needed, most_needed
        ...but never less than the first, and never more than the second.
    needed_alone
        What a lone candidate needs against a bundled background, which may hold nobody who writes their kind of book.
    authors_excluded
        "None of these" needs a text to score lower than all but this share of true authors' passages...
    needed_to_exclude
        ...and someone else to be at least this probable.
    usual_grammar
        A text is of another kind if its commonest words lie further from the mean than this share of passages.
    usual_vocabulary
        A text is unlike the background if it has more rare words than this share of the background's passages.
        Beside a lone candidate, and in grouping, it serves for the commonest words too.
    common_rate
        Common ground is what every candidate uses at no less than this share of the median rate.
    likeness_penalty
        The ridge penalty with which the background's ordinary variation is taken out of a likeness.
    change_odds
        Each side of a change of hand must favour its own author over the other side's by these odds. So must each
        member of a firm group favour it over the next.
    false_changes
        Without candidates, a change must be larger than any in all but this share of the background's works.
    same_odds
        With a background, texts are grouped where the likelihood ratio for one author is at least this.
    """

    features: str = "char:3-5,word:1-2,ending:2,skeleton:2-3"
    typed_features: str = "typed:3-5,blanked:3,blanked:5,blanked:7,shape:4,shape:6,char:5,word:1-2,skeleton:3"
    encoder_share: float = 0.2
    weighs_drift: bool = True
    distinctness_exponent: float = 0.25
    penalty_share: float = 0.5
    size_exponent: float = 0.5
    own_score_exponent: float = 0.25
    own_score_words: int = 20_000
    profile_trust: float = 0.5
    held_out_parts: int = 4
    kept_by_another_work: tuple[float, float] = (0.3, 0.9)
    background_worth: float = 8
    strangers_passed: float = 0.01
    least_needed: float = 0.8
    most_needed: float = 0.9
    needed_alone: float = 0.95
    authors_excluded: float = 0.04
    needed_to_exclude: float = 0.75
    usual_grammar: float = 0.95
    usual_vocabulary: float = 0.99
    common_rate: float = 0.1
    likeness_penalty: float = 0.1
    change_odds: float = 20
    false_changes: float = 0.05
    same_odds: float = 5


CONSTANTS = Constants()
