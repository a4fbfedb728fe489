"""The Feature lab's panels and trail."""

import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import streamlit as st

from stylo_core.corpus.work import Corpus
from stylo_core.evaluation.experiment import Experiment
from stylo_core.evaluation.known import known_works
from stylo_core.evaluation.scores import Score
from stylo_core.export.exhibits import scores as exhibits
from stylo_core.export.steps import Step, write_step
from stylo_core.features.design import MOST_FOR_GRAM
from stylo_core.features.families import describe, has_encoder
from stylo_core.runtime.identity import identify
from stylo_core.runtime.threads import meanwhile
from stylo_core.settings import Settings
from stylo_ui import encoder, exports, links
from stylo_ui.registry import Chosen
from stylo_ui.sections import scores
from stylo_ui.text import answer
from stylo_ui.waiting import guarded, working

MOST_STEPS = 40
"""The trail's command names each step, and cmd.exe takes 8,191 characters."""
SECONDS_BEFORE_PROVISIONAL = 1
"""Any sooner, and a provisional figure would only flicker before the final one."""


def check(corpus: Corpus, sample: int | None) -> None:
    """Refuse once, rather than in each panel, a corpus that cannot be scored."""
    longest = known_works(corpus, sample=sample).sizes()[-1]
    Experiment.of(corpus, Settings(sample=sample, segment=longest)).splits()


def scoring_meanwhile(corpus: Corpus, settings: Settings) -> AbstractContextManager[None]:
    """Within the block, score the topics on another thread. They take one core, so they can run beside the n-grams."""

    def score() -> None:
        experiment = Experiment.of(corpus, settings)
        if not _is_slow(experiment):
            experiment.score()
            experiment.optimistic_score()

    return meanwhile(score)


def panel(chosen: Chosen, settings: Settings, name: str) -> tuple[Score, Score] | None:
    """Score one method, and draw it.

    Parameters
    ----------
    chosen
        The corpus.
    settings
        The method.
    name
        "ngrams" or "topics".

    Returns
    -------
    tuple of Score, or None
        The scores on unseen works and on a random split. None after a refusal, which leaves the other panel standing.
    """
    with guarded():
        experiment = Experiment.of(chosen.corpus, settings)
        experiment.refuse_unused()
        unseen, random = _both_scores(experiment)
        _record(chosen, Step(experiment.settings, unseen.accuracy, random.accuracy))
        scores.headline(unseen, random)
        encoder.caution(chosen.corpus, settings)
        _tabs(chosen, experiment, name)
        return unseen, random
    return None


def _both_scores(experiment: Experiment) -> tuple[Score, Score]:
    """The scores on unseen works and on a random split. Through a long wait, the folds done so far give a figure."""
    place = st.empty()
    started = time.monotonic()

    def show_so_far(accuracy: float, done: int, folds: int) -> None:
        if time.monotonic() - started > SECONDS_BEFORE_PROVISIONAL:
            rest = "The other folds and the random split follow." if done < folds else "The random split follows."
            place.info(
                f"**Provisional: {accuracy:.0%} on unseen works**, from {done} of {folds} folds. {rest}",
                icon=":material/hourglass_top:",
            )

    is_slow = _is_slow(experiment)
    # Scoring both splits at once keeps every core busy. In a long wait, it would delay the provisional figure.
    is_short_wait = not is_slow and len(experiment.segments) <= MOST_FOR_GRAM
    beside = meanwhile(experiment.optimistic_score) if is_short_wait else nullcontext()
    with working("Scoring", heavy=is_slow, quiet=not is_slow), beside:
        unseen = replace(experiment, on_fold=show_so_far).score()
        random = experiment.optimistic_score()
    place.empty()
    return unseen, random


def _tabs(chosen: Chosen, experiment: Experiment, name: str) -> None:
    command = scores.command_of(chosen, experiment)

    def confusions() -> None:
        exports.show(exhibits.confusion(experiment.score()), command, key=f"{name}-confusion")

    def segment_map() -> None:
        exports.show(exhibits.segment_map(experiment, chosen.order()), command, key=f"{name}-map")

    def learnt() -> None:
        if exhibits.has_topics(experiment.settings):
            exports.show(exhibits.topic_shares(experiment), command)
            exports.show(exhibits.topic_words(experiment), command)
        else:
            scores.coefficients(chosen, experiment, name)

    def by_author() -> None:
        exports.show(exhibits.by_class(experiment.score()), command, key=f"{name}-by-author")

    links.tabs(
        f"{name}_tab", {"Confusions": confusions, "Map": segment_map, "What it learnt": learnt, "By author": by_author}
    )
    exports.reproduce(command)


def _is_slow(experiment: Experiment) -> bool:
    settings = experiment.settings
    is_slow_model = settings.engine != "dense" or settings.model == "steady"
    return is_slow_model or experiment.is_tagged or has_encoder(settings.features)


def summary(ngrams: Score, optimistic: Score, topics: Score) -> None:
    """Draw the page's answer, from the n-grams' two scores and the topics' score on unseen works."""
    features = describe(ngrams.settings.features or "").lower()
    answer(
        f"On unseen works, {features} name the author of {ngrams.accuracy:.0%} of segments, and topics of "
        f"{topics.accuracy:.0%}; a random split would claim {optimistic.accuracy:.0%}."
    )


def trail(chosen: Chosen) -> None:
    """Draw the settings that this visitor has tried on this corpus."""
    steps = _steps(chosen)
    if steps:
        st.subheader("What you have tried", anchor=False)
        options = [part for step in steps for part in ("--try", write_step(step.settings))]
        exports.show(exhibits.trail(steps), chosen.command("trail", *options))


def _steps(chosen: Chosen) -> list[Step]:
    """Oldest first."""
    trails = st.session_state.setdefault("trails", {})
    return trails.setdefault(identify(chosen.corpus).digest, [])


def _record(chosen: Chosen, step: Step) -> None:
    """Add a step to the trail, unless its panel has not changed."""
    steps = _steps(chosen)
    is_topics = exhibits.has_topics(step.settings)
    same_panel = [earlier for earlier in steps if exhibits.has_topics(earlier.settings) == is_topics]
    if not same_panel or same_panel[-1].settings != step.settings:
        steps.append(step)
        del steps[:-MOST_STEPS]
