"""The tables and figures of a verdict, and of a verification."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from stylo_core.attribution import outcomes
from stylo_core.attribution.evidence import strongest_features
from stylo_core.attribution.robustness import opinions_on
from stylo_core.attribution.rolling import rolling
from stylo_core.attribution.tally import tally, true_label
from stylo_core.attribution.verdict import Attribution
from stylo_core.attribution.verification import DIFFERENT, SAME, Verification
from stylo_core.attribution.wording import percent
from stylo_core.errors import StyloError
from stylo_core.export.charts import along, bars
from stylo_core.export.exhibit import Exhibit
from stylo_core.features.families import describe
from stylo_core.text.phrases import counted, joined

_MOST_BARS = 6
_MOST_NAMES_IN_A_SUMMARY = 4
_BINS = 20
_DOUBTS_IN_BRIEF = {
    outcomes.CLOSE: "too close to call",
    outcomes.STRANGER_POSSIBLE: "may be someone else",
    outcomes.STRANGER_UNTESTED: "someone else not tested",
    outcomes.UNCALIBRATED: "no error rate",
    outcomes.EDITION: "editions differ",
    outcomes.OTHER_KIND: "another kind of writing",
    outcomes.CONTAINS_SAMPLE: "holds a known work",
}
_OUTCOMES_IN_A_SUMMARY = {
    outcomes.NAMED: "with a likely author",
    outcomes.NONE_OF_THESE: "probably by no candidate",
    outcomes.MIXED: "probably by more than one hand",
    outcomes.UNDECIDED: "undecided",
    SAME: "probably by the known author",
    DIFFERENT: "probably by someone else",
}


def summary(answers: Sequence[Attribution | Verification]) -> str:
    """How several texts came out, in one sentence."""
    names = [answer.verdict if isinstance(answer, Attribution) else None for answer in answers]
    has_few_names = len(set(names) - {None}) <= _MOST_NAMES_IN_A_SUMMARY
    results: Counter[str] = Counter()
    for answer, name in zip(answers, names, strict=True):
        if name and has_few_names:
            results[f"probably by {name}"] += 1
        else:
            results[_OUTCOMES_IN_A_SUMMARY.get(answer.outcome, "not judged")] += 1
    counts = [f"{count:,} {result}" for result, count in results.most_common()]
    if len(results) == 1:
        counts = [f"{'both' if len(answers) == 2 else 'all'} {next(iter(results))}"]
    return f"Of {counted(len(answers), 'text')}: {joined(counts)}{_leader_of_the_undecided(answers)}."


def _leader_of_the_undecided(answers: Sequence[Attribution | Verification]) -> str:
    """A clause on the candidate who leads in every undecided text, if there is one."""
    undecided = [one for one in answers if isinstance(one, Attribution) and one.outcome == outcomes.UNDECIDED]
    leaders = {one.leader if one.probabilities_hold and len(one.probabilities) > 1 else None for one in undecided}
    if len(leaders) != 1 or None in leaders:
        return ""
    return f"; among the candidates, {leaders.pop()} leads wherever it is undecided"


def verdicts(answers: Sequence[Attribution]) -> Exhibit:
    """A row for each text. So that a row can be quoted alone, a column that assumes a candidate says so."""
    volumes = {answer.text.works[0].label("volume_of") for answer in answers}
    rows = []
    for answer in answers:
        division = answer.text.works[0].label("division") if len(volumes) == 1 else None
        leader = answer.leader if answer.probabilities_hold else None
        row = {
            "text": division or answer.file,
            "verdict": answer.verdict or _with_doubt(answer.outcome, answer),
            "likeliest, if a candidate": leader,
            "their probability, if a candidate": answer.probabilities[leader] if leader else None,
            "someone else": answer.someone_else if leader else None,
            "words": answer.words,
            "labelled": true_label(answer),
        }
        rows.append(row)
    shares = ("their probability, if a candidate", "someone else")
    table = pd.DataFrame(rows).astype(dict.fromkeys(shares, float))
    tallied = tally(answers)
    if not tallied:
        table = table.drop(columns="labelled")
    if not answers[0].text.source.has_lengths:
        table = table.drop(columns="words")
    return Exhibit("verdicts", table, shares=shares, note=tallied.sentence() if tallied else "")


def probabilities(answer: Attribution, order: Sequence[str]) -> Exhibit:
    """Each candidate's probability, and someone else's where that was measured."""
    _need_judged(answer)
    if not answer.probabilities_hold:
        raise StyloError(f"No probability holds for {answer.file}. {answer.sentence()}")
    stranger = answer.someone_else
    candidates = [(name, share * (1 - (stranger or 0))) for name, share in answer.probabilities.items()]
    strangers = [] if stranger is None else [("Someone else", stranger)]
    names, values = zip(*candidates[:_MOST_BARS], *strangers, strict=True)
    chart = bars.probabilities(names, values, [percent(value) for value in values], order)

    note = "If the author is one of these."
    if stranger is not None:
        note = "Before the evidence, someone else counted as likely as all the candidates together."
    if stranger is not None and len(candidates) > 1:
        leader, share = next(iter(answer.probabilities.items()))
        note += f" If the author must be a candidate, {leader} has {percent(share)}."
    table = pd.DataFrame(candidates + strangers, columns=["candidate", "probability"])
    return Exhibit("probabilities", table, chart, ("probability",), note)


def evidence(answer: Attribution, order: Sequence[str]) -> Exhibit:
    """The features that pull hardest each way."""
    table = strongest_features(answer)
    note = f"The longer its bar, the more a feature weighs in the answer. {bars.FEATURE_SIGNS}"
    return Exhibit("evidence", table, bars.pulls(table, "pull", "towards", order), note=note)


def rates(answer: Attribution) -> Exhibit:
    """The rates of the features that pull hardest, with examples."""
    table = strongest_features(answer)
    table = table.assign(feature=table.feature.map(bars.visible), family=table.family.map(describe))
    table = table.drop(columns="pull")
    note = (
        "Rates are in 10,000 words. Those of single words include their uses in names; the others are counted with "
        f"names masked. A feature can pull by being absent. {bars.FEATURE_SIGNS}"
    )
    return Exhibit("rates", table, note=note)


def along_text(answer: Attribution, order: Sequence[str]) -> Exhibit:
    """The likeliest authors in each window."""
    found = rolling(answer)
    table = found.leading()
    chart = along.probabilities(table, {change.word: change.division for change in found.changes}, order)
    note = f"Each point judges the {found.window:,} words around it."
    if found.changes:
        note += " A grey rule marks a likely change of hand."
    if answer.doubt not in outcomes.DOUBTS_OF_DEGREE:
        note += f" Only the rises and falls can be read here, not the figures. {answer.sentence()}"
    return Exhibit("rolling", table, chart, ("probability",), note)


def methods(answer: Attribution) -> Exhibit:
    """Whom other methods point to, by the number of words that they use."""
    opinions = opinions_on(answer)
    if not opinions:
        raise StyloError("Other methods can be compared only on a judged text, and with two authors or more.")
    rows: dict[str, dict[str, str]] = {}
    for opinion in opinions:
        row = rows.setdefault(opinion.method, {"method": opinion.method})
        row[f"{opinion.words:,} commonest words"] = opinion.name or "no one"
    note = "The nearest of the corpus's authors. None of these methods tests for a stranger, or heeds word lists."
    return Exhibit("methods", pd.DataFrame(rows.values()), note=note)


def of_answer(answer: Attribution, order: Sequence[str]) -> dict[str, Callable[[], Exhibit]]:
    """Every exhibit about one text, by name."""
    return {
        "probabilities": lambda: probabilities(answer, order),
        "evidence": lambda: evidence(answer, order),
        "rates": lambda: rates(answer),
        "rolling": lambda: along_text(answer, order),
        "methods": lambda: methods(answer),
    }


def verifications(found: Sequence[Verification]) -> Exhibit:
    """A row for each questioned text."""
    rows = []
    for one in found:
        outcome = one.outcome if one.ratio else _with_doubt(one.outcome, one.answer)
        rows.append((one.file, outcome, one.ratio, one.answer.words))
    table = pd.DataFrame(rows, columns=["text", "outcome", "likelihood ratio", "words"])
    note = "A ratio above 1 speaks for one author, and below 1 for two."
    return Exhibit("verdicts", table.astype({"likelihood ratio": float}), note=note)


def pairs(found: Verification) -> Exhibit:
    """Where the pair stands among the background's pairs by one author and by two."""
    _need_judged(found.answer)
    trials = found.answer.model.trials(found.answer.words)
    likeness = found.likeness or 0
    low, high = np.quantile(trials.scores, [0.002, 0.998])
    is_same_author = ~trials.is_stranger
    if is_same_author.any():
        # Pairs by one author score highest, so many may lie in the tail that was just cut off.
        high = max(high, np.quantile(trials.scores[is_same_author], 0.98))
    edges = np.linspace(min(low, likeness), max(high, likeness), _BINS + 1)

    tables = []
    for name, rows in {"Pairs by one author": is_same_author, "Pairs by two authors": trials.is_stranger}.items():
        counts, _ = np.histogram(trials.scores[rows].clip(edges[0], edges[-1]), edges)
        shares = counts / max(int(counts.sum()), 1)
        tables.append(pd.DataFrame({"pairs": name, "likeness": (edges[1:] + edges[:-1]) / 2, "share": shares}))
    table = pd.concat(tables, ignore_index=True)
    note = (
        f"The rule marks this pair's likeness, {likeness:.3f}. The two curves are pairs of passages from the "
        "background, no longer than these texts, whose authors are known."
    )
    return Exhibit("pairs", table, along.pair_among_pairs(table, likeness), ("share",), note)


def _with_doubt(outcome: str, answer: Attribution) -> str:
    return f"{outcome}: {_DOUBTS_IN_BRIEF.get(answer.doubt, answer.doubt)}" if answer.doubt else outcome


def _need_judged(answer: Attribution) -> None:
    if not answer.is_judged:
        raise StyloError(f"There is nothing to draw for {answer.file}. {answer.sentence()}")
