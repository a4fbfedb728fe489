"""Commands that score models."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from stylo_core.cli import options as o
from stylo_core.cli.experiments import Protocol, warn_of_encoder, warn_of_findings
from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import Loading
from stylo_core.cli.output import say, show_json, show_table, warn
from stylo_core.errors import StyloError

if TYPE_CHECKING:
    from stylo_core.corpus.work import Corpus
    from stylo_core.evaluation.scores import Score

FeatureSets = Annotated[
    list[str] | None, Option("--features", help="A feature set, such as char:3-5,word:1-2. May be repeated.")
]


def evaluate(
    corpus: o.Source,
    features: o.Features = None,
    segment: o.Segment = 1000,
    model: o.Model = None,
    split: o.Split = None,
    learnt: Annotated[bool, Option("--learnt", help="Add the largest coefficients.")] = False,
    of: Annotated[str | None, Option(metavar="CLASS", help="Give the coefficients of this author or class.")] = None,
    scheduler: o.Scheduler = None,
    *,
    protocol: Protocol,
    loading: Loading,
    output: Output,
) -> None:
    """Score a model on works that it has not seen.

    Exhibits: confusion, by-class, coefficients, map, topic-shares, topic-words.
    """
    settings = protocol.settings(features=features, segment=segment, model=model, split=split)
    if output.wants_exhibit:
        output.need_exhibit("coefficients", "--of", of)
    from stylo_core.evaluation.experiment import Experiment

    with o.on(scheduler):
        opened = loading.open(corpus)
        experiment = Experiment.of(opened.corpus, settings)
        experiment.refuse_unused()
        warn_of_encoder(opened.corpus, settings)
        if output.wants_exhibit:
            warn_of_findings(opened.corpus)
            from stylo_core.export.exhibits import scores as exhibits

            return output.deliver(
                {
                    "confusion": lambda: exhibits.confusion(experiment.score()),
                    "by-class": lambda: exhibits.by_class(experiment.score()),
                    "coefficients": lambda: exhibits.coefficients(experiment, of),
                    "map": lambda: exhibits.segment_map(experiment, opened.order(settings.target)),
                    "topic-shares": lambda: exhibits.topic_shares(experiment),
                    "topic-words": lambda: exhibits.topic_words(experiment),
                }
            )
        score = experiment.score()

    result = _as_json(score, loading, opened.corpus)
    if learnt or of:
        from stylo_core.evaluation.learnt import coefficients

        result["coefficients"] = coefficients(experiment, of).to_dict("records")
    if output.json:
        return show_json(result)
    say(f"{score.summary()}.")
    say(f"Macro precision {score.macro_precision:.3f}, recall {score.macro_recall:.3f}, F1 {score.macro_f1:.3f}.\n")
    show_table(result["by_class"])
    if "coefficients" in result:
        show_table(row | {"feature": row["feature"].replace(" ", "␣")} for row in result["coefficients"])
    for finding in score.findings:
        say(f"\nCaution: {finding.message}")


def _as_json(score: Score, loading: Loading, corpus: Corpus) -> dict[str, Any]:
    result = score.as_dict()
    result["settings"] |= loading.settings(corpus)
    return result


def sweep(
    corpus: o.Source,
    feature_sets: FeatureSets = None,
    segment: Annotated[str | None, Option(help="Segment sizes, such as 100,500,2000. By default up to seven.")] = None,
    model: o.Model = None,
    split: o.Split = None,
    optimistic: Annotated[bool, Option("--optimistic", help="Also score on a random split.")] = False,
    reach: Annotated[int, Option(min=1, max=100, help="For the exhibits: the accuracy to reach, in per cent.")] = 90,
    scheduler: o.Scheduler = None,
    *,
    protocol: Protocol,
    loading: Loading,
    output: Output,
) -> None:
    """Score a model at several segment sizes.

    Exhibits: length-curve, length-by-author, length-heat-map.
    """
    settings = protocol.settings(model=model, split=split)
    sizes = _segment_sizes(segment)
    from stylo_core.evaluation import sweeps
    from stylo_core.evaluation.experiment import Experiment

    chosen_sets: list[str | None] = [*dict.fromkeys(feature_sets)] if feature_sets else [None]
    splits = dict.fromkeys([split, "random"] if optimistic else [split])
    with o.on(scheduler):
        known = loading.open(corpus).corpus
        warn_of_encoder(known, settings, chosen_sets)
        sizes = sizes or sweeps.curve_sizes(known, settings)
        plan = [
            settings.but(features=features, segment=size, split=how)
            for how in splits
            for features in chosen_sets
            for size in sizes
        ]
        if len(chosen_sets) == 1:
            Experiment.of(known, plan[0]).refuse_unused()
        finished = dict(sweeps.run(known, plan))
    scores = sweeps.like_for_like([finished[place] for place in range(len(plan))])
    sets = list(dict.fromkeys(score.settings.features or "" for score in scores))
    warn_of_findings(known)

    if output.wants_exhibit:
        from stylo_core.export.exhibits import length as exhibits

        return output.deliver(
            {
                "length-curve": lambda: exhibits.curve(scores, sets, reach / 100),
                "length-by-author": lambda: exhibits.by_author(scores, sets, reach / 100),
                "length-heat-map": lambda: exhibits.heat_map(scores, sets, sizes),
            }
        )
    rows = []
    for score in scores:
        low, high = score.interval()
        varied = {"features": score.settings.features, "split": score.settings.split}
        rows.append(_as_json(score, loading, known) | varied | {"low": low, "high": high})
    if output.json:
        return show_json(rows)
    leading = ["features", "split"] if len(sets) > 1 or optimistic else []
    show_table(rows, *leading, "segment", "accuracy", "low", "high", "macro_f1", "baseline", "segments", "words")


def _segment_sizes(listed: str | None) -> list[int]:
    sizes = [size.strip() for size in listed.split(",")] if listed else []
    if not all(size.isdecimal() and len(size) < 9 for size in sizes):
        raise StyloError(f"The segment sizes “{listed}” cannot be read; write them like 100,500,2000.")
    return list(dict.fromkeys(map(int, sizes)))


def compare(
    corpus: o.Source,
    feature_sets: FeatureSets = None,
    models: Annotated[list[str] | None, Option("--model", help="A classifier. May be repeated.")] = None,
    segment: o.Segment = 1000,
    scheduler: o.Scheduler = None,
    *,
    protocol: Protocol,
    loading: Loading,
    output: Output,
) -> None:
    """Compare feature sets and classifiers on the same folds.

    Exhibit: comparison.
    """
    settings = protocol.settings(segment=segment)
    from stylo_core.studies import comparison

    with o.on(scheduler):
        known = loading.open(corpus).corpus
        warn_of_encoder(known, settings, feature_sets or ())
        table = comparison.compare(known, feature_sets or (), models or (), settings)
    for reason in table.attrs["refusals"]:
        warn(f"Some cells are missing. {reason}")
    warn_of_findings(known)
    if output.wants_exhibit:
        from stylo_core.export.exhibits import scores as exhibits

        return output.deliver({"comparison": lambda: exhibits.comparison(table)})
    if output.json:
        return show_json(table.to_dict("records"))
    show_table(table.to_dict("records"))
    say("\n“random split” is the macro F1 on that optimistic split, and “drop” is how much less unseen works give.")


def trail(
    corpus: o.Source,
    steps: Annotated[
        list[str],
        Option("--try", metavar="OPTIONS", help='Settings, such as "features=word:1 segment=500". May be repeated.'),
    ],
    *,
    loading: Loading,
    output: Output,
) -> None:
    """Score several settings in turn, as the Feature lab lists them.

    Exhibit: trail.
    """
    from stylo_core.evaluation.experiment import Experiment
    from stylo_core.export.exhibits import scores as exhibits
    from stylo_core.export.steps import Step, read_step

    plan = [read_step(step) for step in steps]
    known = loading.open(corpus).corpus
    scored = []
    for settings in plan:
        experiment = Experiment.of(known, settings)
        scored.append(Step(experiment.settings, experiment.score().accuracy, experiment.optimistic_score().accuracy))
    warn_of_findings(known)
    output.deliver({"trail": lambda: exhibits.trail(scored)})
