"""An answer in words. Every headline must be true when it is quoted alone."""

from typing import Any, Protocol

from stylo_core.attribution import outcomes
from stylo_core.attribution.error_rates import ErrorRates
from stylo_core.attribution.hands_of_candidates import Change
from stylo_core.attribution.model import Model
from stylo_core.attribution.places import place_in_words
from stylo_core.corpus.work import Finding
from stylo_core.features.encoder import CAUTION
from stylo_core.features.families import has_encoder
from stylo_core.features.windows import NEARLY
from stylo_core.models.recipe import UNLIKE
from stylo_core.text.phrases import counted, joined, listed

_NUMBERS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2))
_CHANGES_IN_A_HEADLINE = 3
WHAT_TO_BRING = "give a background of texts of the same kind by some twenty other writers"


class Answer(Protocol):
    """The fields of an `Attribution` that are put into words."""

    @property
    def outcome(self) -> str: ...
    @property
    def doubt(self) -> str: ...
    @property
    def words(self) -> int: ...
    @property
    def probabilities(self) -> dict[str, float]: ...
    @property
    def someone_else(self) -> float | None: ...
    @property
    def against_all(self) -> float | None: ...
    @property
    def closest(self) -> str | None: ...
    @property
    def record(self) -> ErrorRates: ...
    @property
    def changes(self) -> tuple[Change, ...]: ...
    @property
    def edition(self) -> str: ...
    @property
    def findings(self) -> tuple[Finding, ...]: ...
    @property
    def left_out(self) -> tuple[str, ...]: ...
    @property
    def model(self) -> Model: ...


def percent(probability: float) -> str:
    """A probability, never rounded to certainty."""
    if 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    return "over 99%" if probability > 0.99 else "under 1%"


def roughly(rate: float) -> str:
    """An estimated rate, such as "about 4%" or "under 1%"."""
    return f"about {rate:.0%}" if rate >= 0.01 else "under 1%"


def headline(answer: Answer) -> str:
    """The outcome as one sentence."""
    if answer.outcome in outcomes.UNJUDGED:
        return _unjudged(answer)
    if answer.outcome == outcomes.MIXED:
        return f"More than one hand: {changes_in_words(answer.changes)}."
    if answer.outcome == outcomes.UNDECIDED:
        return _undecided(answer)
    leader = next(iter(answer.probabilities))
    if answer.outcome == outcomes.NAMED:
        probability = percent(answer.against_all or 0)
        if answer.model.by_author:
            return f"{leader}, with a probability of {probability}."
        return f"Most like the “{leader}” works of this corpus, with a probability of {probability}."
    nobody = f"Not {leader}" if len(answer.probabilities) == 1 else f"None of {_these(answer)}"
    if answer.closest not in answer.probabilities:
        return f"{nobody}: the text is closer to {answer.closest}, who is not a candidate."
    mistaken = f"; {roughly(answer.record.excluded)} of true authors are told so" if answer.record.excluded else ""
    return f"{nobody}: someone else, with a probability of {percent(answer.someone_else or 0)}{mistaken}."


def changes_in_words(changes: tuple[Change, ...]) -> str:
    """Such as "like Eliot at first, then like Brontë from near word 3,000"."""
    shown = changes[:_CHANGES_IN_A_HEADLINE]
    parts = [f"most like {shown[0].before} at first"]
    parts += [f"then {change.after}, beginning {place_in_words(change.word, change.division)}" for change in shown]
    if rest := len(changes) - len(shown):
        parts.append(f"and {counted(rest, 'further change')}")
    return "; ".join(parts)


def caveats(answer: Answer) -> list[str]:
    """What stands beside the headline."""
    notes = []
    if answer.left_out:
        notes.append(f"This text is in the corpus, so it was judged without {listed(answer.left_out)}.")
    if answer.outcome in outcomes.UNJUDGED:
        return notes
    notes += filter(None, [answer.edition, *(finding.message for finding in answer.findings)])
    notes += error_rates_in_words(answer.model, answer.record)
    classes = answer.model.known.classes
    if len(answer.probabilities) < len(classes):
        notes.append(f"These rates were measured with all {len(classes)} of the corpus as candidates.")
    if answer.model.by_author:
        notes.append(about_background(answer.model, is_judged=True)["note"])
    notes += filter(None, [about_encoder(answer.model)])
    source = answer.model.known.corpus.source
    return notes if source.has_lengths else [*notes, source.limits]


def error_rates_in_words(model: Model, record: ErrorRates) -> list[str]:
    """The accuracy, and the three ways of being wrong."""
    notes = []
    classes = model.known.classes
    passages = f"passages of up to {record.words:,} words" if model.known.corpus.source.has_lengths else "whole texts"
    if record.accuracy is not None and record.interval is not None:
        unseen = "works that the model had not seen" if model.by_author else "authors whom the model had not seen"
        low, high = record.interval
        notes.append(
            f"On {passages} from {unseen}, the likeliest of the {len(classes)} was right {record.accuracy:.0%} of "
            f"the time ({low:.0%} to {high:.0%})."
        )
    rates = {
        "a candidate's text gets a wrong name": record.misnamed,
        "a true author is excluded": record.excluded,
        "a stranger's text gets a name": record.strangers_named,
    }
    measured = [f"{what} {roughly(rate)} of the time" for what, rate in rates.items() if rate is not None]
    if measured:
        named = "" if record.named is None else f" The right name is given for {record.named:.0%}."
        notes.append(f"On {passages}, {joined(measured)}.{named}")
    if record.named is None and record.accuracy is None:
        notes.append("How often a true author is missed could not be measured: that takes authors with two works each.")
    if model.by_author and record.strangers_named is None:
        background = "that can be used" if model.obstacle not in ("", UNLIKE) else "of texts of the same kind"
        notes.append(
            "Whether the author is someone else could not be tested, so nobody is named or excluded. That takes "
            f"three authors, or a background {background}."
        )
    alone = [name for name, groups in zip(classes, model.known.group_counts, strict=True) if groups < 2]
    if alone and len(classes) > 1 and model.by_author:
        notes.append(f"Known from one work only, and so untested and more easily missed: {listed(alone)}.")
    return notes


def about_background(model: Model, is_judged: bool) -> dict[str, Any]:
    """The `name` of the background, whether it was `used`, whether it `resembles` the known texts, and a `note`."""
    name = model.background_name
    is_used = model.recipe.background is not None and not model.obstacle
    resembles = True if is_used and is_judged else False if model.obstacle == UNLIKE else None
    if name is None:
        note = "No background of other writers was used."
    elif is_used and model.recipe.background:
        writers = len(model.recipe.background.names) - len(model.recipe.left_out)
        note = f"The background is {name}, with {writers} other writers"
        note += ". It resembles the known texts." if model.recipe.candidates > 1 else "."
    else:
        note = f"The background {name} was not used: {model.obstacle}."
    return {"name": name, "used": is_used, "resembles": resembles, "note": note}


def about_encoder(model: Model) -> str:
    """What a reader should know if an encoder was asked for; or ""."""
    if has_encoder(model.recipe.features):
        return CAUTION
    if model.recipe.settings.encoder:
        return "The encoder was left out, because it would see the difference of edition."
    return ""


def why_unmeasurable(model: Model) -> str:
    """A clause on the background that is lacking, and the remedy."""
    if model.background_name is None:
        return f"there is no background to say how alike two writers usually are; {WHAT_TO_BRING}"
    if model.obstacle == UNLIKE:
        cause = "does not resemble these texts, so any two of their kind would seem to be by one hand"
        return f"the background {model.background_name} {cause}; {WHAT_TO_BRING}"
    return f"the background {model.background_name} cannot serve, since {model.obstacle}; {WHAT_TO_BRING}"


def _these(answer: Answer) -> str:
    count = len(answer.probabilities)
    return f"these {_NUMBERS.get(count, count)}"


def _unjudged(answer: Answer) -> str:
    if answer.outcome == outcomes.TOO_SHORT:
        needed = round(NEARLY * answer.model.window)
        return f"Too short to say: the text has {counted(answer.words, 'word')}, and a verdict needs {needed}."
    if answer.outcome == outcomes.OTHER_LANGUAGE:
        return "No verdict: the text is not in the language of the known works."
    if answer.outcome == outcomes.ONLY_WORK:
        return "No verdict: this text is from a candidate's only work in the corpus, so they cannot be tested on it."
    return f"This cannot be measured: {why_unmeasurable(answer.model)}."


def _undecided(answer: Answer) -> str:
    (leader, probability), *rest = answer.probabilities.items()
    if answer.doubt == outcomes.CONTAINS_SAMPLE:
        return "No verdict: part of this text is also in a candidate's only known work; cut that part from one of them."
    if answer.doubt == outcomes.EDITION:
        return "No verdict: the editions differ, and their spelling or typography cannot be told apart from style."
    if answer.doubt == outcomes.OTHER_KIND:
        odd_side = "the text" if len(answer.model.known.classes) > 1 else "this text or the known one"
        return f"No verdict: {odd_side} is another kind of writing than those that the model was tested on."
    if answer.doubt == outcomes.UNCALIBRATED:
        return f"No verdict: {answer.closest} is the closest, but this corpus cannot measure how often that misleads."
    if answer.closest != leader:
        return f"No verdict: {answer.closest}, who is not a candidate, comes closest, but not clearly enough."
    if answer.someone_else is not None and answer.someone_else > 0.5 and rest:
        stranger = f"someone else is likelier ({percent(answer.someone_else)}) than all of {_these(answer)}"
        return f"No verdict: {stranger}, among whom {leader} leads and cannot be ruled out."
    if not rest:
        return f"No verdict: {leader} ({percent(answer.against_all or 0)}) can be neither named nor ruled out."
    opening = f"Of {_these(answer)}, {leader} ({percent(probability)})"
    if answer.doubt == outcomes.CLOSE and probability < answer.model.recipe.constants.least_needed:
        second, its_probability = rest[0]
        shares = f"{leader} has {percent(probability)} and {second} {percent(its_probability)}"
        return f"Too close to call: of {_these(answer)}, {shares}."
    if answer.doubt == outcomes.STRANGER_UNTESTED:
        return f"{opening}; whether someone else wrote it could not be tested."
    return f"{opening}; someone else cannot be ruled out."
