"""Commands about single words."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from stylo_core.cli import options as o
from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import Loading
from stylo_core.cli.output import show_json, show_table

PRINTED_EACH_WAY = 20


def keywords(
    corpus: o.Source,
    group: Annotated[str, Argument(help="An author, or a value of --column.")],
    column: Annotated[str, Option(help="The metadata column.")] = "author",
    *,
    loading: Loading,
    output: Output,
) -> None:
    """List the words that set a group apart, by Zeta and log-likelihood.

    Exhibits: zeta, log-likelihood.
    """
    from stylo_core.explore import keywords as study

    table = study.keywords(loading.open(corpus).corpus, group, column.lower())
    if output.wants_exhibit:
        from stylo_core.export.exhibits import words as exhibits

        return output.deliver({name: partial(exhibits.keywords, table, name, group) for name in exhibits.KEYNESS})
    rows = table.to_dict("records")
    if output.json:
        return show_json(rows)
    if len(rows) > 2 * PRINTED_EACH_WAY:
        rows = rows[:PRINTED_EACH_WAY] + rows[-PRINTED_EACH_WAY:]
    show_table(rows)


def word(
    corpus: o.Source,
    phrase: Annotated[str, Option(help="The word or short phrase to look up.")],
    work: Annotated[
        str | None, Option(metavar="FILE", help="The work to follow it along. By default the first.")
    ] = None,
    *,
    loading: Loading,
    output: Output,
) -> None:
    """Show who uses a word or a phrase, and where.

    Exhibits: word-by-author, word-along-a-work, concordance.
    """
    from stylo_core.export.exhibits import words as exhibits

    output.need_exhibit("word-along-a-work", "--work", work)
    opened = loading.open(corpus)
    output.deliver(
        {
            "word-by-author": lambda: exhibits.word_by_author(opened.corpus, phrase, opened.order()),
            "word-along-a-work": lambda: exhibits.word_along_a_work(opened.corpus, phrase, work),
            "concordance": lambda: exhibits.concordance(opened.corpus, phrase),
        }
    )
