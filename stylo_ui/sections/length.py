"""Accuracy against segment length."""

import time
from collections.abc import Callable, Sequence

import streamlit as st

from stylo_core.errors import StyloError
from stylo_core.evaluation.scores import Score
from stylo_core.evaluation.sweeps import curve_sizes, like_for_like, run
from stylo_core.export.commands import flags_without_segment
from stylo_core.export.exhibit import Exhibit
from stylo_core.export.exhibits import length as exhibits
from stylo_core.features.families import FAMILIES, describe, holds
from stylo_core.models.presets import PRESETS
from stylo_core.settings import Settings
from stylo_core.studies import comparison, length
from stylo_ui import controls, encoder, exports, links
from stylo_ui.registry import Chosen
from stylo_ui.sections.scores import cautions
from stylo_ui.text import answer, plain
from stylo_ui.waiting import SECONDS_BETWEEN_DRAWINGS, working

USUAL_SETS = [PRESETS[name].features or "" for name in ("characters", "words", "topics")]
TOPIC_COUNTS = (5, 10, 15, 25, 50)


def curves(chosen: Chosen, settings: Settings) -> None:
    """Draw a curve for each feature set, and the words that each author needs."""
    encoder.offer(chosen.corpus)
    top = st.container()
    left, right = st.columns([2, 1], gap="large")
    with left:
        with_encoder = comparison.stored_encoder_sets(chosen.corpus, settings)
        sets = controls.feature_sets(chosen.corpus, [*USUAL_SETS, *with_encoder])
    with right:
        reach = links.slider("Target accuracy", "target", 50, 99, 90, format="%d%%")
    if not sets:
        raise StyloError("No feature set is chosen; choose one or more above.")
    target = reach / 100

    sizes = curve_sizes(chosen.corpus, settings)
    plan = [
        settings.but(features=features, segment=size, split=split)
        for split in (None, "random")
        for features in sets
        for size in reversed(sizes)
    ]
    scores = _scores(chosen, plan, lambda so_far: exhibits.curve(so_far, sets, target))
    with top:
        _answer(exhibits.best_curve(scores, sets), target)
        encoder.caution(chosen.corpus, settings, sets)
        cautions(chosen.corpus)

    command = chosen.command("sweep", "--optimistic", *flags_without_segment(settings), features=sets, reach=reach)
    exports.show(exhibits.curve(scores, sets, target), command)
    st.subheader("For each author", anchor=False)
    exports.show(exhibits.by_author(scores, sets, target), command)
    exports.reproduce(command)


def _answer(best: Sequence[Score], target: float) -> None:
    features = describe(best[0].settings.features or "").lower()
    answer(f"With {features}, {length.sentence(best, target)}")
    st.caption(plain(f"At the shortest length: {best[0].coverage()}. The baseline is {best[0].baseline:.0%}."))


def against_n(chosen: Chosen, settings: Settings) -> None:
    """Draw accuracy against length and the order of the n-grams."""
    names = [name for name in ("char", "word") if holds(chosen.corpus, name) or name == "word"]
    by_title = {FAMILIES[name].title: name for name in names}
    family = by_title[links.choice("Features", "family", list(by_title), width=240)]
    highest = FAMILIES[family].limits[1]
    sets = [f"{family}:{n}" for n in range(1, highest + 1)]
    _heat_map(chosen, settings, [features for features in sets if holds(chosen.corpus, features)])


def against_topics(chosen: Chosen, settings: Settings) -> None:
    """Draw accuracy against length and the number of topics."""
    _heat_map(chosen, settings, [f"topics:{count}" for count in TOPIC_COUNTS])


def _heat_map(chosen: Chosen, settings: Settings, sets: list[str]) -> None:
    sizes = curve_sizes(chosen.corpus, settings)
    plan = [settings.but(features=features, segment=size) for size in reversed(sizes) for features in sets]
    scores = _scores(chosen, plan, lambda so_far: exhibits.heat_map(so_far, sets, sizes))
    best = max(scores, key=lambda score: score.accuracy)
    features = describe(best.settings.features or "").lower()
    answer(f"The best is {best.accuracy:.0%} on unseen works, with {features} at {best.settings.segment:,} words.")
    cautions(chosen.corpus)
    command = chosen.command("sweep", *flags_without_segment(settings), features=sets)
    exports.show(exhibits.heat_map(scores, sets, sizes), command)
    exports.reproduce(command)


def _scores(chosen: Chosen, plan: list[Settings], draft: Callable[[list[Score]], Exhibit]) -> list[Score]:
    """The scores in the plan's order. While they come, the chart of `draft` shows those that have."""
    place = st.empty()
    finished = {}
    last_drawn = time.monotonic()
    with working("Scoring each length", heavy=True):
        for number, score in run(chosen.corpus, plan, parallel=False):
            finished[number] = score
            if time.monotonic() - last_drawn > SECONDS_BETWEEN_DRAWINGS:
                with place:
                    exports.draw_chart(draft(like_for_like(list(finished.values()))).chart)
                last_drawn = time.monotonic()
    place.empty()
    return like_for_like([finished[number] for number in range(len(plan))])
