"""The options and the reading that the commands about questioned texts share."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from stylo_core.cli import options as o
from stylo_core.cli.experiments import WordChoice
from stylo_core.cli.loading import Loading
from stylo_core.errors import StyloError

if TYPE_CHECKING:
    from stylo_core.corpus.work import Corpus


Background = Annotated[
    str, Option(metavar="NAME|CORPUS|none", help="Other writers. By default, the bundled ones of the texts' language.")
]
Window = Annotated[int | None, Option(help="Words in a window. By default, the longest up to 1,000 that fits.")]
Text = Annotated[str | None, Option(metavar="NAME", help="Answer for just the text of this name.")]
Explain = Annotated[bool, Option("--explain", help="Add the evidence.")]
Report = Annotated[Path | None, Option(help="Write a self-contained HTML report here.")]


@dataclass(frozen=True)
class Counting(WordChoice):
    """What is counted, and against which other writers."""

    background: Background = "auto"
    features: o.Features = None
    segment: Window = None
    mask: o.Mask = "capitals"
    tagger: o.Tagger = None
    encoder: o.Encoder = None

    def options(self) -> dict[str, Any]:
        """As keyword arguments of `attribute`, `verify`, `hands` and `group`."""
        return {name: value for name, value in self.fields().items() if value is not None}

    def settings(self, **fields: Any) -> dict[str, Any]:
        """What a command's JSON says of these options."""
        return self.fields() | fields


def getting_ready() -> AbstractContextManager[None]:
    """Unpack the language detector, which chooses the background, beside whatever follows."""
    # Two threads must not be the first to import it.
    import numpy  # noqa: F401

    from stylo_core.runtime.threads import meanwhile
    from stylo_core.text.language import load_detector

    return meanwhile(load_detector)


def read_texts(paths: Sequence[Path], loading: Loading, *, narrowed: bool = False) -> Corpus:
    """The works of several files or folders as one corpus, each named by its path.

    Options such as --only are meant for a command's known works, and apply here only if `narrowed`.
    """
    corpora = [loading.open(path).corpus if narrowed else loading.texts(path) for path in paths]
    if len(corpora) == 1 and not corpora[0].source.has_text:
        return corpora[0]
    works = []
    for path, corpus in zip(paths, corpora, strict=True):
        corpus.need_text("Giving several sources")
        for work in corpus.works:
            is_the_file = path.is_file() and work.file.split("/")[0] == path.name
            works.append(replace(work, file=str((path.parent if is_the_file else path) / work.file)))
    return replace(corpora[0], name="questioned", works=tuple(works))


def just_one(texts: Corpus, name: str | None) -> Corpus:
    """The text whose path is `name`, or ends in it. Without a name, all of them."""
    if name is None:
        return texts
    exact = [work for work in texts.works if work.file == name]
    found = exact or [work for work in texts.works if Path(work.file).as_posix().endswith("/" + name)]
    if len(found) != 1:
        names = ", ".join(work.file for work in texts.works[:10])
        raise StyloError(f"{'Several texts are' if found else 'No text is'} called “{name}”; choose among {names}.")
    return texts.having(found)


def the_only[T](answers: Sequence[T]) -> T:
    """The answer that an exhibit about one text is made of."""
    if len(answers) > 1:
        raise StyloError(f"This exhibit shows one text, and there are {len(answers)}; choose one with --text.")
    return answers[0]
