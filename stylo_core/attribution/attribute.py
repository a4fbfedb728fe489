"""Who wrote a questioned text, and how far to trust the answer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stylo_core.attribution import outcomes
from stylo_core.attribution.hands_of_candidates import changes_of_hand
from stylo_core.attribution.model import Model, Oddness, model_for
from stylo_core.attribution.outcomes import Circumstances
from stylo_core.attribution.questioned import Texts, in_other_language, questioned_for, works_holding_each
from stylo_core.attribution.scorer import LeftOut
from stylo_core.attribution.verdict import Attribution
from stylo_core.audit.checks import bearing_on
from stylo_core.audit.editions import EditionMatch, compare_editions
from stylo_core.constants import CONSTANTS, Constants
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus, Finding, Work
from stylo_core.errors import StyloError
from stylo_core.evaluation.known import Known, known_works
from stylo_core.features.background import AUTO, NONE, Background, BackgroundChoice, background_for
from stylo_core.features.segments import Segments
from stylo_core.features.windows import NEARLY
from stylo_core.models.classifiers import CLASSIFIERS
from stylo_core.models.own_model import OWN_MODEL
from stylo_core.models.recipe import UNLIKE, window_for
from stylo_core.runtime import jobs
from stylo_core.runtime.threads import in_turn, one_blas_thread
from stylo_core.settings import COUNTING_FIELDS, MODEL_FIELDS, TEXT_FIELDS, TOPIC_FIELDS, WORD_FIELDS, Settings, one_of

_LIKE_EDITIONS = EditionMatch(False, (), (), (), "")
_SHORT_WINDOW = 500
"""For a lone candidate, no background makes windows shorter than this."""


def attribute(
    corpus: Corpus,
    questioned: Texts | None = None,
    *,
    candidates: Sequence[str] = (),
    background: BackgroundChoice = AUTO,
    settings: Settings | None = None,
    **options: Any,
) -> list[Attribution]:
    """Say who wrote each questioned text: a candidate, none of them, more than one hand, or that it is undecided.

    No questioned text shapes the model or another text's answer. Works that hold a text are left out for that text.

    Parameters
    ----------
    corpus
        The known works, by one author or more. If it was loaded with ``fold=False``, capitals, spacing and line
        breaks are learnt too.
    questioned
        A corpus, a string or a list of strings. By default, the corpus's own works without an author.
    candidates
        Some of the corpus's authors. The others still serve as imposters. By default all are candidates.
    background
        Other writers: "auto" for the bundled ones of the corpus's language, "none", a bundled name, a path or a
        corpus.
    settings, **options
        Fields of `Settings`, other than `split` and `folds`. `model` names another classifier. `segment` fixes the
        window size; to fix it at 1,000, the default of `Settings`, give it as an option.

    Returns
    -------
    list of Attribution
        One for each questioned text, in order.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> papers = stylo.load("federalist", pack=True)
    >>> answers = stylo.attribute(papers, candidates=["Hamilton", "Madison"])
    >>> {answer.leader for answer in answers if answer.file in ("No. 51", "No. 63")}
    {'Madison'}
    """
    settings = (settings or Settings()).but(**options)
    window = options.get("segment") or settings.changed().get("segment")
    return judge(corpus, questioned, candidates, background, settings, window=window)


def judge(
    corpus: Corpus,
    questioned: Texts | None,
    candidates: Sequence[str],
    background: BackgroundChoice,
    settings: Settings,
    constants: Constants = CONSTANTS,
    window: int | None = None,
) -> list[Attribution]:
    """`attribute`, with constants that the ablation benchmark can vary. Without a `window`, each text gets its own."""
    texts = questioned_for(corpus, questioned)
    case = _case(corpus, [candidates] if isinstance(candidates, str) else candidates, background, settings, constants)
    # That the candidates' editions differ is a fact about them, so any text will show it.
    on_common_ground = case.edition_of(texts.works[0]).candidates_differ
    words = word_counts(texts).tolist()
    window_of_length = {length: window or case.window_for(length) for length in set(words)}
    windows = np.array([window_of_length[length] for length in words])
    # The shortest windows come first, since their model takes longest.
    models = [case.model(size, on_common_ground) for size in np.unique(windows).tolist()]

    def answers_of(model: Model) -> dict[int, Attribution]:
        places = np.flatnonzero(windows == model.window).tolist()
        batch = texts.having(texts.works[place] for place in places)
        return {places[number]: answer for number, answer in _answers(case, model, batch)}

    # A tagger or an encoder keeps every core busy by itself, and reports its progress only to this thread.
    apply = map if models[0].recipe.needs_pretrained_model else in_turn
    answers: dict[int, Attribution] = {}
    for found in apply(answers_of, models):
        answers |= found
        if len(answers) < len(words):
            jobs.report("Judging", len(answers), len(words))
    return [answers[place] for place in range(len(texts.works))]


def prepare(corpus: Corpus, background: BackgroundChoice = AUTO, settings: Settings | None = None) -> None:
    """Fit the model that a long text will need, so that its answer comes at once."""
    case = _case(corpus, (), background, settings or Settings(), CONSTANTS)
    model = case.model(case.settings.changed().get("segment") or case.window_for(np.inf), False)
    if model.can_score:
        model.calibration(model.window)


@dataclass(frozen=True)
class _Case:
    """All that the questioned texts of one call have in common."""

    known: Known
    whole_works: Corpus
    candidates: list[str]
    background: Background | None
    settings: Settings
    constants: Constants
    findings: tuple[Finding, ...]

    def window_for(self, words: float) -> int:
        if self.background and len(self.known.classes) == 1:
            # Likeness is learnt from what varies within a work, so a background's work needs several windows.
            words = min(words, max(self.background.usual_words / 4, _SHORT_WINDOW))
        return window_for(self.known.corpus, words, self.background)

    def model(self, window: int, on_common_ground: bool) -> Model:
        arguments = (self.known, self.whole_works, window, self.settings, self.background)
        return model_for(*arguments, on_common_ground=on_common_ground, constants=self.constants)

    def edition_of(self, work: Work) -> EditionMatch:
        """What authors typed themselves has no edition: its spelling and punctuation are their style."""
        if self.known.target != "author" or not self.known.corpus.is_folded:
            return _LIKE_EDITIONS
        return compare_editions(self.whole_works, work)


def _case(
    corpus: Corpus, candidates: Sequence[str], choice: BackgroundChoice, settings: Settings, constants: Constants
) -> _Case:
    settings.refuse_unused("A verdict", [*TEXT_FIELDS, *COUNTING_FIELDS, *WORD_FIELDS, *TOPIC_FIELDS, *MODEL_FIELDS])
    one_of("model", settings.model or OWN_MODEL, [OWN_MODEL, *CLASSIFIERS])
    by_author = settings.target == "author"
    takes_background = by_author and settings.model in (None, OWN_MODEL)
    if not takes_background and choice not in (AUTO, NONE, None):
        raise StyloError("Only the default model of authors uses a background; leave one of the two options out.")
    whole_works = known_works(corpus, settings.target, fewest=1 if by_author else 2).corpus
    known = known_works(corpus, settings.target, settings.sample, fewest=1 if by_author else 2)
    for name in candidates:
        one_of("candidate", name, known.classes)
    background = background_for(known.corpus, choice) if takes_background else None
    findings = tuple(bearing_on(corpus, editions=False)) if by_author else ()
    names = list(dict.fromkeys(candidates)) or known.classes
    return _Case(known, whole_works, names, background, settings, constants, findings)


def _answers(case: _Case, model: Model, texts: Corpus) -> Iterator[tuple[int, Attribution]]:
    """Each text's place and its answer. Texts that leave out the same works are scored together."""
    background = model.recipe.background
    holders = works_holding_each(case.known, case.whole_works, texts)
    writers = background.writers_holding(texts) if background else [set() for _ in texts.works]
    is_foreign = in_other_language(texts, model.recipe.layering)

    waiting = defaultdict(list)
    blanks = []
    for place, words in enumerate(word_counts(texts).tolist()):
        left_out = replace(holders[place][0], writers=tuple(sorted(writers[place] - set(model.recipe.left_out))))
        outcome = _unjudged(case, model, words, is_foreign[place], left_out)
        text = texts.having([texts.works[place]])
        blanks.append(Attribution.unjudged(text, words, outcome, case.candidates, model, left_out))
        if outcome:
            yield place, blanks[place]
        else:
            waiting[left_out].append(place)

    for left_out, own in waiting.items():
        batch = texts.having(texts.works[place] for place in own)
        scores = model.scores(batch, left_out)
        windows = model.windows(batch)
        for place, (_, rows), kind in zip(own, windows.by_work(), _kinds(model, batch), strict=True):
            circumstances = replace(kind, edition=case.edition_of(texts.works[place]), samples=holders[place][1])
            yield place, _judged(blanks[place], windows[rows], scores[rows], circumstances, case)


def _unjudged(case: _Case, model: Model, words: int, is_foreign: bool, left_out: LeftOut) -> str:
    """The outcome of a text that cannot be scored, or ""."""
    if words < NEARLY * model.window:
        return outcomes.TOO_SHORT
    if is_foreign:
        return outcomes.OTHER_LANGUAGE
    if left_out.works:
        remaining = np.unique(np.delete(case.known.labels, left_out.works))
        if not {case.known.classes[label] for label in remaining}.issuperset(case.candidates):
            return outcomes.ONLY_WORK
    return "" if model.can_score else outcomes.UNMEASURABLE


def _kinds(model: Model, texts: Corpus) -> list[Circumstances]:
    """For each text, how its kind of writing stands to that of the trials."""
    usual = Circumstances(_LIKE_EDITIONS)
    if not model.by_author or not model.known.corpus.source.has_lengths:
        # A table's rows are whole works of unknown length, so no trial says how low a shorter text may score.
        return [replace(usual, is_other_kind=texts.source.has_text and model.by_author)] * len(texts.works)
    of_texts = model.differences_of_kind(texts)
    if model.recipe.candidates > 1:
        return [replace(usual, is_other_kind=text.unusual_grammar) for text in of_texts]
    of_most_works = np.mean(model.differences_of_kind(model.known.corpus), axis=0) > 0.5
    known = Oddness(*of_most_works.tolist())
    return [_kind_beside(known, text) for text in of_texts]


def _kind_beside(known: Oddness, text: Oddness) -> Circumstances:
    """A lone candidate's works are not in the reference, so grammar that is only unusual may be just their style.

    Beside a side that is plainly odd, though, it may be a milder case of the same kind, as one play is beside another.
    """
    shares_grammar = (known.odd_grammar and text.unusual_grammar) or (text.odd_grammar and known.unusual_grammar)
    return Circumstances(
        _LIKE_EDITIONS,
        is_other_kind=(text.odd_grammar, text.odd_vocabulary) != (known.odd_grammar, known.odd_vocabulary),
        may_share_kind=shares_grammar or text.odd_vocabulary or known.odd_vocabulary,
        shares_odd_vocabulary=text.odd_vocabulary and known.odd_vocabulary,
    )


@one_blas_thread
def _judged(
    blank: Attribution, windows: Segments, window_scores: np.ndarray, circumstances: Circumstances, case: _Case
) -> Attribution:
    model = blank.model
    if circumstances.shares_odd_vocabulary:
        return replace(blank, outcome=outcomes.UNMEASURABLE, model=replace(model, obstacle=UNLIKE))
    classes = model.known.classes
    scores = window_scores.mean(axis=0)
    closest = classes[int(scores.argmax())]
    calibration = model.calibration(blank.words)
    record = model.error_rates(blank.words)
    is_measured = bool(calibration.own_works) and not model.trials(blank.words).from_half.any()
    # With one candidate, the halves of the background's works are a cautious stand-in for its writers' other works.
    is_measured |= len(classes) == 1 and calibration.offset is not None

    changes = changes_of_hand(model, blank.text.works[0], windows, window_scores, circumstances.samples)
    if any(circumstances.edition_favours(hand) for change in changes for hand in (change.before, change.after)):
        changes = ()
    outcome, doubt = outcomes.decide(
        scores,
        calibration,
        least_needed=case.constants.least_needed,
        is_measured=is_measured,
        closest=closest,
        is_candidate=closest in case.candidates,
        has_changes=bool(changes),
        circumstances=circumstances,
    )

    places = [classes.index(name) for name in case.candidates]
    shares = zip(case.candidates, calibration.among_candidates(scores[places]).tolist(), strict=True)
    overall = calibration.probabilities(scores)[places]
    return replace(
        blank,
        outcome=outcome,
        doubt=doubt,
        probabilities=dict(sorted(shares, key=lambda share: -share[1])),
        someone_else=None if calibration.offset is None or not is_measured else float(max(1 - overall.sum(), 0)),
        against_all=float(overall.max()),
        closest=closest,
        record=record,
        changes=changes,
        edition=circumstances.edition.sentence,
        findings=case.findings,
        window_scores=window_scores,
    )
