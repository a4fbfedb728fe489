"""Many experiments on one corpus. Each is kept as it finishes, so an interrupted sweep resumes."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.evaluation.experiment import Experiment, score_of
from stylo_core.evaluation.known import known_works, need_lengths
from stylo_core.evaluation.scores import Score
from stylo_core.features.families import has_encoder
from stylo_core.runtime import jobs
from stylo_core.settings import Settings

CURVE = (100, 250, 500, 1000, 2500, 5000, 10_000)


def sweep(
    corpus: Corpus, segments: Iterable[int] | None = None, settings: Settings | None = None, **options: Any
) -> list[Score]:
    """Score one model at several segment sizes, each fitted at that size on the same text.

    Parameters
    ----------
    corpus
        Works with authors, as for `evaluate`.
    segments
        The sizes, in words. By default up to seven, from 100 to the longest that the corpus supports.
    settings
        The experiment, apart from its segment size.
    **options
        Fields of `Settings`, which replace those of `settings`.

    Returns
    -------
    list of Score
        In the order of the sizes. `score.settings.segment` gives each one's.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> short, long = stylo.sweep(stylo.load("federalist"), [250, 1000], features="word:1")
    >>> short.accuracy < long.accuracy
    True
    """
    settings = (settings or Settings()).but(**options)
    if "segment" in settings.changed():
        raise StyloError("A sweep does not use the option “segment”; give it a list of sizes, such as [250, 1000].")
    need_lengths(corpus, "A curve by segment length")
    sizes = [] if segments is None else [int(size) for size in segments]
    plan = [settings.but(segment=size) for size in sizes or curve_sizes(corpus, settings)]
    Experiment.of(corpus, plan[0]).refuse_unused()
    scores = dict(run(corpus, plan))
    return [scores[number] for number in range(len(plan))]


def curve_sizes(corpus: Corpus, settings: Settings) -> list[int]:
    """The usual lengths of a curve, up to the longest that the corpus supports."""
    need_lengths(corpus, "A curve by segment length")
    supported = known_works(corpus, settings.target, settings.sample).sizes()
    usual = {size for size in CURVE if size in supported}
    return sorted(usual | {supported[0], supported[-1]})


def run(
    corpus: Corpus, plan: Sequence[Settings], *, parallel: bool = True, refusals: list[str] | None = None
) -> Iterator[tuple[int, Score]]:
    """Run experiments, those that are already in the cache first.

    Parameters
    ----------
    corpus
        What they are run on.
    plan
        Their settings.
    parallel
        Whether several may run at once, or on a cluster. Those on a private corpus never do.
    refusals
        If given, an experiment that cannot be run adds its reason here, and the rest go on.

    Yields
    ------
    tuple of int and Score
        Each experiment's place in the plan and its score, as it finishes.
    """

    def refuse(error: StyloError) -> None:
        if refusals is None:
            raise error
        if str(error) not in refusals:
            refusals.append(str(error))

    waiting = []
    for number, settings in enumerate(plan):
        try:
            experiment = Experiment.of(corpus, settings)
            score = score_of.peek(experiment)
        except StyloError as error:
            refuse(error)
            continue
        if score:
            yield number, score
        else:
            waiting.append((number, experiment))

    # The first experiment with an encoder encodes, with its progress heard, and the others share its vectors.
    is_encoded = any(has_encoder(experiment.settings.features) for _, experiment in waiting)
    where: jobs.Place = "threads" if parallel and not corpus.is_private and not is_encoded else "here"
    tasks = [functools.partial(_score_or_refusal, corpus, plan[number]) for number, _ in waiting]
    for task, result in jobs.finished(tasks, "Scoring", where=where):
        number, experiment = waiting[task]
        if isinstance(result, StyloError):
            refuse(result)
        else:
            yield number, score_of.put(result, experiment)


def like_for_like(scores: Sequence[Score]) -> list[Score]:
    """The scores, in order. Each on a random split keeps to the classes that the same model's other score tested."""

    def model_of(score: Score) -> Settings:
        return score.settings.but(split=None)

    unseen = {model_of(score): score for score in scores if score.settings.split != "random"}
    return [score.on_classes_of(unseen.get(model_of(score), score)) for score in scores]


def _score_or_refusal(corpus: Corpus, settings: Settings) -> Score | StyloError:
    try:
        return Experiment.of(corpus, settings).score()
    except StyloError as error:
        return error
