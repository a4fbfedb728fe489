"""A score, and what its model learnt."""

import streamlit as st

from stylo_core.audit.checks import bearing_on
from stylo_core.corpus.work import Corpus
from stylo_core.evaluation.experiment import Experiment
from stylo_core.evaluation.scores import Score
from stylo_core.export.exhibits import scores as exhibits
from stylo_ui import exports, links
from stylo_ui.registry import Chosen
from stylo_ui.text import plain

EVERYONE = "All of them"
MOST_CAUTIONS = 3


def headline(unseen: Score, random: Score) -> None:
    """Draw the accuracy on unseen works beside the optimistic one and the baseline."""
    low, high = unseen.interval()
    row = st.container(horizontal=True)
    row.metric(
        "Unseen works",
        f"{unseen.accuracy:.1%}",
        help="Segments rightly named, by models that saw no part of their work.",
    )
    row.metric(
        "Random split",
        f"{random.accuracy:.1%}",
        help="Optimistic: the same authors, named by models that saw other parts of the same works.",
    )
    row.metric("Baseline", f"{unseen.baseline:.1%}", help="Always naming the author with the most segments.")
    st.caption(
        f"95% interval on unseen works: {low:.1%} to {high:.1%}. The random split is optimistic. "
        f"{plain(unseen.coverage())}."
    )


def cautions(corpus: Corpus) -> None:
    """Draw what the audit has found that could make a score false. It belongs right under the page's answer."""
    findings = bearing_on(corpus)
    if not findings:
        return
    lines = [f"- {plain(finding.message)}" for finding in findings[:MOST_CAUTIONS]]
    if len(findings) > MOST_CAUTIONS:
        lines.append(f"- The Corpus page lists {len(findings) - MOST_CAUTIONS:,} more.")
    st.info("\n".join(["**Read these scores with care.**", *lines]), icon=":material/flag:")


def command_of(chosen: Chosen, experiment: Experiment, **options: object) -> str:
    """The command line that runs an experiment of a page. A page always takes the default split."""
    return chosen.command("evaluate", settings=experiment.settings.but(split=None), **options)


def coefficients(chosen: Chosen, experiment: Experiment, name: str) -> None:
    """Draw the largest coefficients, of the class that the visitor picks. `name` is the panel's, on its page."""
    classes = experiment.known.classes
    of = None
    if len(classes) > 2:
        picked = links.choice("For", f"{name}_for", [EVERYONE, *classes])
        of = None if picked == EVERYONE else picked
    exports.show(
        exhibits.coefficients(experiment, of), command_of(chosen, experiment, of=of), key=f"{name}-coefficients"
    )
