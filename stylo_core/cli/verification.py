"""The command that asks whether two texts have one author."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stylo_core.cli.exporting import Output
from stylo_core.cli.loading import Loading
from stylo_core.cli.output import say, show_json, warn
from stylo_core.cli.questioning import Counting, Report, Text, getting_ready, just_one, read_texts, the_only
from stylo_core.errors import StyloError
from stylo_core.export.files import check_writable, write_file
from stylo_core.runtime import jobs

if TYPE_CHECKING:
    from stylo_core.attribution.verification import Verification


def verify(
    known: Annotated[
        str | None, Argument(help="One author's texts: a file or a folder. With --author, a corpus.")
    ] = None,
    questioned: Annotated[list[Path] | None, Argument(help="Files or folders.")] = None,
    cases: Annotated[
        Path | None, Option(metavar="FOLDER", help="Many cases: each subfolder has known*.txt and unknown.txt.")
    ] = None,
    author: Annotated[
        str | None, Option(help="Take this author from a corpus. Five others or more are the background.")
    ] = None,
    text: Text = None,
    prior: Annotated[float, Option(min=0, max=1, help="Your probability of one author, before this evidence.")] = 0.5,
    report: Report = None,
    *,
    counting: Counting,
    loading: Loading,
    output: Output,
) -> None:
    """Say whether each questioned text is by the author of the known ones.

    Exhibits: verdicts; and for one text, pairs, evidence, rates and rolling.
    """
    import stylo_core as stylo

    if bool(known) == bool(cases) or (cases and (author or text)):
        raise StyloError("Give either known texts and questioned ones, or just --cases with a folder of cases.")
    if report:
        check_writable(report, force=output.force)
    options = counting.options()
    names: list[dict[str, str]] = []
    if cases:
        by_case = _cases(cases, options, loading)
        found = list(by_case.values())
        names = [{"case": name} for name in by_case]
    else:
        with getting_ready():
            corpus = loading.open(known or "", split=False).corpus
        texts = (
            just_one(read_texts(questioned, loading) if questioned else corpus, text) if questioned or text else None
        )
        found = stylo.verify(corpus, texts, author=author, **options)
    if report:
        write_file(report, stylo.report(found), force=output.force)
    if output.wants_exhibit:
        return _deliver(found, output)

    from stylo_core.attribution.wording import percent

    settings = counting.settings(author=author, prior=prior) | loading.settings(found[0].answer.model.known.corpus)
    rows = [one.as_dict() | {"probability": one.probability(prior), "settings": settings} for one in found]
    if output.json:
        return show_json([name | row for name, row in zip(names, rows, strict=True)] if names else rows)
    for one in found:
        lines = [f"{one.file}: {one.sentence()}"]
        if (posterior := one.probability(prior)) is not None:
            lines.append(f"From a prior of {prior:.0%}, one author has {percent(posterior)}.")
        say("\n  ".join([*lines, *one.caveats()]))


def _cases(folder: Path, options: dict[str, Any], loading: Loading) -> dict[str, Verification]:
    """Each case is read and answered alone. Only the background is shared."""
    import stylo_core as stylo
    from stylo_core.features.background import read_background

    options = options | {"background": read_background(options["background"], fold=loading.fold)}
    subfolders = sorted(path for path in folder.iterdir() if path.is_dir())
    found = {}
    for done, case in enumerate(subfolders):
        jobs.report("Verifying", done, len(subfolders))
        texts = loading.texts(case)
        known = [work for work in texts.works if work.file.lower().startswith("known")]
        unknown = [work for work in texts.works if work.file.lower().startswith("unknown")]
        if not known or len(unknown) != 1:
            warn(f"Skipped {case.name}: a case needs known*.txt and one unknown.txt.")
            continue
        questioned = texts.having([replace(unknown[0], file=str(case / unknown[0].file))])
        [found[case.name]] = stylo.verify(
            texts.having(replace(work, author=None) for work in known), questioned, **options
        )
    if not found:
        raise StyloError(f"{folder} holds no case; give each a subfolder with known*.txt and unknown.txt.")
    return found


def _deliver(found: list[Verification], output: Output) -> None:
    from stylo_core.export.exhibits import verdicts

    def pair() -> list[str]:
        return the_only(found).answer.model.known.classes

    output.deliver(
        {
            "verdicts": lambda: verdicts.verifications(found),
            "pairs": lambda: verdicts.pairs(the_only(found)),
            "evidence": lambda: verdicts.evidence(the_only(found).answer, pair()),
            "rates": lambda: verdicts.rates(the_only(found).answer),
            "rolling": lambda: verdicts.along_text(the_only(found).answer, pair()),
        }
    )
