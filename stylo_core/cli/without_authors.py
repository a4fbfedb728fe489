"""The commands that need no known author: how many hands, and who belongs together."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from stylo_core.cli import options as o
from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import Loading
from stylo_core.cli.output import say, show_json, show_table
from stylo_core.cli.questioning import Counting, Text, getting_ready, just_one, read_texts, the_only
from stylo_core.errors import StyloError


def hands(
    texts: Annotated[list[Path] | None, Argument(metavar="FILE-OR-FOLDER...", help="Each is looked at alone.")] = None,
    example: Annotated[bool, Option("--example", help="Look at the bundled example of two hands.")] = False,
    text: Text = None,
    change: Annotated[
        int | None, Option(help="For the features: which change, from 1. By default the largest.")
    ] = None,
    *,
    counting: Counting,
    loading: Loading,
    output: Output,
) -> None:
    """Find where a text changes hands, with no known author.

    Here --marker names the parts of a text, and does not split it. Exhibits, for one text: style, stretches, features.
    """
    with getting_ready():
        import stylo_core as stylo
        from stylo_core.attribution.example import two_hands
        from stylo_core.corpus.structure import marked

    output.need_exhibit("features", "--change", change)
    if bool(texts) == example:
        raise StyloError("Give a file or a folder to look at, or else --example.")
    given = read_texts(texts, replace(loading, marker=None), narrowed=True) if texts else two_hands()
    corpus = just_one(given, text)
    if loading.marker:
        corpus = marked(corpus, loading.marker, "section")
    found = stylo.hands(corpus, **counting.options())
    if output.wants_exhibit:
        from stylo_core.export.exhibits import hands as exhibits

        return output.deliver(
            {
                "style": lambda: exhibits.style(the_only(found)),
                "stretches": lambda: exhibits.stretches(the_only(found)),
                "features": lambda: exhibits.features(the_only(found), change),
            }
        )
    if output.json:
        settings = counting.settings() | loading.settings(corpus)
        return show_json([one.as_dict() | {"settings": settings} for one in found])
    for one in found:
        parts = [f"{part.hand}: words {part.start:,} to {part.stop:,}" for part in one.parts if one.changes]
        say("\n  ".join([f"{one.file}: {one.sentence()}", *parts, *one.caveats()]))


def group(corpus: o.Source, *, counting: Counting, loading: Loading, output: Output) -> None:
    """Sort texts into likely authors, without being told how many.

    Exhibit: groups.
    """
    import stylo_core as stylo

    with getting_ready():
        texts = loading.open(corpus).corpus
    found = stylo.group(texts, **counting.options())
    if output.json and not output.wants_exhibit:
        shared = {"background": found.background, "settings": counting.settings() | loading.settings(texts)}
        return show_json([row | shared for row in found.rows()])

    from stylo_core.export.exhibits.hands import groups

    if output.wants_exhibit:
        return output.deliver({"groups": lambda: groups(found)})
    say(found.sentence() + "\n")
    show_table(groups(found).table.to_dict("records"))
    say("\n".join(["", *found.caveats()]))
