"""The command that asks which candidate wrote a text."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stylo_core.cli import options as o
from stylo_core.cli import verification, without_authors
from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import Loading
from stylo_core.cli.output import say, show_json, show_table, warn
from stylo_core.cli.questioning import Counting, Explain, Report, Text, getting_ready, just_one, read_texts, the_only
from stylo_core.errors import StyloError
from stylo_core.export.files import check_writable, write_file

if TYPE_CHECKING:
    from stylo_core.attribution.verdict import Attribution
    from stylo_core.export.exhibit import Exhibit

_ABOUT_ONE_TEXT = ("probabilities", "evidence", "rates", "rolling", "methods")
_MOST_IN_FULL = 3


def attribute(
    corpus: o.Source,
    questioned: Annotated[
        list[Path] | None, Argument(help="Files or folders. By default, the corpus's works without an author.")
    ] = None,
    candidate: Annotated[
        list[str] | None, Option(help="May be repeated. The other authors serve as imposters.")
    ] = None,
    text: Text = None,
    example: Annotated[
        int | None, Option(min=0, help="Judge the passage of the corpus that this number draws.")
    ] = None,
    target: o.Target = "author",
    model: Annotated[str | None, Option(help="Another classifier, such as burrows. It has no background.")] = None,
    sample: o.Sample = None,
    explain: Explain = False,
    report: Report = None,
    *,
    counting: Counting,
    loading: Loading,
    output: Output,
) -> None:
    """Say who wrote each questioned text, and how far to trust that.

    Exhibits: verdicts; and for one text, probabilities, evidence, rates, rolling and methods.
    """
    import stylo_core as stylo

    if report:
        check_writable(report, force=output.force)
    with getting_ready():
        opened = loading.open(corpus, split=not questioned)
    known = opened.corpus
    texts = read_texts(questioned, loading) if questioned else None
    if example is not None:
        if questioned:
            raise StyloError("--example takes its text from the corpus; leave out the questioned texts.")
        from stylo_core.attribution.example import example as passage_of

        texts, _ = passage_of(known, example)
    if text:
        texts = just_one(texts or known, text)
    options = counting.options() | {"target": target, "model": model, "sample": sample}
    answers = stylo.attribute(known, texts, candidates=candidate or (), **options)
    if report:
        write_file(report, stylo.report(answers), force=output.force)
    if output.wants_exhibit:
        return output.deliver(_exhibits(answers, opened.order(target.strip().lower())))

    settings = counting.settings(target=target, model=model, sample=sample, candidates=candidate or [])
    rows = [row | {"settings": settings | loading.settings(known)} for row in _rows(answers, explain)]
    if output.json:
        show_json(rows)
    elif len(rows) > _MOST_IN_FULL and not explain:
        _print_briefly(answers)
    else:
        for answer, row in zip(answers, rows, strict=True):
            _print_in_full(answer, row)
    if record := stylo.tally(answers):
        (warn if output.json else say)(record.sentence())


def _rows(answers: list[Attribution], explain: bool) -> list[dict[str, Any]]:
    from stylo_core.attribution.robustness import METHODS, QUICK_METHODS, agreement, second_opinions

    rows: list[dict[str, Any]] = []
    for answer, opinions in zip(
        answers, second_opinions(answers, [*METHODS] if explain else QUICK_METHODS), strict=True
    ):
        row: dict[str, Any] = answer.as_dict() | {"second_opinions": [vars(opinion) for opinion in opinions]}
        if opinions and not answer.changes:
            row["caveats"].append(agreement(answer, opinions))
        if explain and answer.is_judged:
            from stylo_core.attribution.evidence import can_explain, strongest_features
            from stylo_core.attribution.rolling import rolling

            row["caveats"].append(rolling(answer).sentence())
            row["evidence"] = strongest_features(answer).to_dict("records") if can_explain(answer) else []
        rows.append(row)
    return rows


def _print_in_full(answer: Attribution, row: dict[str, Any]) -> None:
    from stylo_core.attribution.wording import percent

    lines = [f"{answer.file}: {answer.sentence()}"]
    if answer.probabilities_hold and len(answer.probabilities) > 1:
        leading = list(answer.probabilities.items())[:4]
        lines.append("If one of the candidates: " + ", ".join(f"{name} {percent(share)}" for name, share in leading))
    say("\n  ".join([*lines, *row["caveats"]]))
    if row.get("evidence"):
        show_table(row["evidence"], *list(row["evidence"][0])[:7])
        show_table(row["second_opinions"])


def _print_briefly(answers: list[Attribution]) -> None:
    """A table, then each different answer in words, and each caveat once."""
    from stylo_core.export.exhibits.verdicts import verdicts

    show_table(verdicts(answers).table.to_dict("records"))
    unnamed = [
        answer for answer in answers if answer.doubt not in ("close", "stranger possible") and not answer.verdict
    ]
    reasons = dict.fromkeys(answer.sentence() for answer in unnamed if answer.outcome != "none of these")
    say("\n".join(["", *reasons, *dict.fromkeys(note for answer in answers for note in answer.caveats())]))


def _exhibits(answers: list[Attribution], order: list[str]) -> dict[str, Callable[[], Exhibit]]:
    from stylo_core.export.exhibits import verdicts

    def about_one(name: str) -> Exhibit:
        return verdicts.of_answer(the_only(answers), order)[name]()

    return {"verdicts": lambda: verdicts.verdicts(answers)} | {
        name: partial(about_one, name) for name in _ABOUT_ONE_TEXT
    }


COMMANDS = (attribute, verification.verify, without_authors.hands, without_authors.group)
