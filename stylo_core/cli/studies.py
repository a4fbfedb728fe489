"""Commands that run a study: the Federalist, gender, and the two papers."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stylo_core.cli import options as o
from stylo_core.cli.experiments import warn_of_encoder, warn_of_findings
from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import FullText, Loading, Pack
from stylo_core.cli.output import say, show_json, show_table, warn
from stylo_core.errors import StyloError
from stylo_core.settings import Settings, one_of

if TYPE_CHECKING:
    from stylo_core.corpus.work import Corpus
    from stylo_core.studies.replications.replication import Replication


def federalist(
    file: Annotated[Path | None, Argument(help="Another plain-text edition.")] = None,
    topics: Annotated[int, Option(min=2, max=100, help="For the stopword topics.")] = 2,
    joint: Annotated[bool, Option("--joint", help="The three joint papers instead.")] = False,
    pack: Pack = False,
    full_text: FullText = False,
    *,
    output: Output,
) -> None:
    """Attribute the 12 disputed Federalist papers.

    Exhibits: verdicts, records, map.
    """
    from stylo_core.export.exhibits import federalist as exhibits
    from stylo_core.studies import federalist as study

    corpus = _edition(file) if file else Loading(pack=pack, full_text=full_text).open("federalist").corpus
    status = "joint" if joint else "disputed"
    if output.wants_exhibit:
        return output.deliver(
            {
                "verdicts": lambda: exhibits.verdicts(corpus, study.methods(corpus, topics), status),
                "records": lambda: exhibits.records(study.methods(corpus, topics)),
                "map": lambda: exhibits.paper_map(corpus, corpus.authors),
            }
        )
    methods = study.methods(corpus, topics)
    rows = study.verdicts(methods, study.papers(corpus, status))
    if output.json:
        return show_json(rows)
    say("The probability of Madison rather than Hamilton, by each method:\n")
    show_table({"paper": row["paper"], "verdict": row["verdict"], **row["methods"]} for row in rows)
    say("\nUndisputed papers rightly named when left out one at a time:\n")
    show_table(study.records(methods))
    say(f"\n{exhibits.source_note(corpus)}")


def _edition(file: Path) -> Corpus:
    from stylo_core.io.federalist import read_federalist
    from stylo_core.io.formats.plain import decode
    from stylo_core.io.limits import LIMITS, Tally

    Tally(LIMITS).add_bytes(file.name, file.stat().st_size)
    return read_federalist(decode(file.read_bytes()), file.name)


def gender(
    corpus: o.Source = "eltec-english",
    target: o.Target = "gender",
    segment: Annotated[int | None, Option(help="By default 5,000 words, or what the works can fill.")] = None,
    sample: o.Sample = None,
    seed: o.Seed = 0,
    encoder: o.Encoder = None,
    *,
    loading: Loading,
    output: Output,
) -> None:
    """Test whether style shows gender, or another column, in unseen authors.

    Exhibits: methods, places.
    """
    from stylo_core.studies.gender import profile

    opened = loading.open(corpus)
    warn_of_encoder(opened.corpus, Settings(sample=sample, encoder=encoder))
    found = profile(opened.corpus, target, segment=segment, sample=sample, seed=seed, encoder=encoder)
    settings = found.best.settings
    warn_of_findings(opened.corpus)
    if output.wants_exhibit:
        from stylo_core.export.exhibits import gender as exhibits

        return output.deliver(
            {
                "methods": lambda: exhibits.methods(found),
                "places": lambda: exhibits.places(found, opened.order(settings.target)),
            }
        )
    methods = found.methods.to_dict("records")
    if output.json:
        return show_json(
            {
                "methods": methods,
                "authors": found.places.to_dict("records"),
                "baseline": found.baseline,
                "year_share": found.year_share,
                "settings": asdict(settings) | loading.settings(opened.corpus),
            }
        )
    say(f"{found.sentence()} {found.year_sentence()}\n")
    show_table(methods)


def replicate(
    paper: Annotated[str, Argument(help="haaf or arun.")],
    corpus: Annotated[str | None, Argument(help="By default french-25 for haaf, and english-12 for arun.")] = None,
    sample: Annotated[
        int | None, Option(help="Words of each work. By default 30,000 for haaf, and all for arun.")
    ] = None,
    seed: o.Seed = 0,
    tagger: o.Tagger = None,
    smart: Annotated[bool, Option("--smart", help="For arun: fetch and use the paper's SMART stop list.")] = False,
    complete: Annotated[
        bool, Option("--complete", help="Say what to download, rather than leave rows blank or use a pack.")
    ] = False,
    stored: Annotated[bool, Option("--stored", help="Give the run that comes with Stylo Lab.")] = False,
    row: Annotated[str | None, Option(help="For haaf's figure-1: the row of Table 1 to draw.")] = None,
    scheduler: o.Scheduler = None,
    *,
    loading: Loading,
    output: Output,
) -> None:
    """Run a paper's protocol. An interrupted run resumes.

    Exhibits of haaf: table-1, figure-1. Of arun: table-2, federalist, gender, table-1.
    """
    from stylo_core.export.exhibits import papers as exhibits
    from stylo_core.studies.replications import replication

    one_of("paper", paper, replication.PAPERS)
    if (smart and paper == "haaf") or (tagger and paper == "arun"):
        raise StyloError(f"{'--smart' if smart else '--tagger'} does not apply to {paper}; leave it out.")
    corpus = corpus or replication.PAPERS[paper]
    given: dict[str, Any] = {"sample": sample, "seed": seed, "tagger": tagger, "smart": smart}
    given = {name: value for name, value in given.items() if value}

    if stored:
        if given or loading != Loading():
            raise StyloError("A stored run has its own settings; leave out --stored, or the options that change them.")
        runs = replication.stored(paper)
        one_of("stored run on", corpus, runs)
        result = runs[corpus]
        warn(f"A stored run. To compute it afresh: {exhibits.recomputing_command(result)}")
    else:
        known = replace(loading, full_text=loading.full_text or complete).open(corpus).corpus
        _check_needs(paper, known, tagger, complete)
        with o.on(scheduler):
            result = replication.replicate(paper, known, **given)
    facts = "; ".join(f"{name}: {_in_words(value)}" for name, value in result.settings.items())
    warn(f"On the {result.source} of {result.corpus}. {facts}")

    if output.wants_exhibit:
        offered = {name: partial(exhibits.table, result, name) for name in exhibits.TABLES[paper]}
        if paper == "haaf":
            offered["figure-1"] = partial(exhibits.figure_1, result, row or exhibits.FIGURE_ROW)
        return output.deliver(offered)
    if output.json:
        return show_json(result.rows)
    _print_replication(result)


def _check_needs(paper: str, corpus: Corpus, tagger: str | None, complete: bool) -> None:
    """Refuse before the long run if a tagger that was named, or anything that a complete run needs, is missing."""
    from stylo_core.features.tagging import tagger_for

    if paper == "haaf" and (tagger or complete):
        tagger_for(corpus, tagger)
    if paper == "arun" and complete:
        Loading(full_text=True).open("federalist")


def _print_replication(result: Replication) -> None:
    for table in dict.fromkeys(row["table"] for row in result.rows):
        # Counts of papers are stored as medians, and 1.0 would print as the share 1.000.
        rows = [_as_counts(row) if table == "Federalist" else row for row in result.rows if row["table"] == table]
        say(table)
        show_table(rows, "row", "published", "replicated", "unseen_works", "note")
        say("")
    for claim, holds, evidence in result.claims():
        say(f"{'Holds' if holds else 'Does not hold'}: {claim}. {evidence}")


def _in_words(setting: object) -> str:
    if isinstance(setting, dict):
        return ", ".join(f"{name} {value}" for name, value in setting.items())
    return "no limit" if setting is None else str(setting)


def _as_counts(row: dict[str, Any]) -> dict[str, Any]:
    return {name: round(value) if isinstance(value, float) else value for name, value in row.items()}
