"""The corpora on offer: opening one as a visitor wants it, and naming it in the commands that pages show."""

import weakref
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import streamlit as st

from stylo_core.corpus.structure import restructured
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.export.commands import flags_without_segment
from stylo_core.io.catalogs import BUNDLED, download
from stylo_core.runtime.hosting import NEEDS_PASSPHRASE
from stylo_core.settings import Settings, command, flags
from stylo_ui import access, served
from stylo_ui.belongings import UPLOAD
from stylo_ui.text import plain
from stylo_ui.visitors import visitor
from stylo_ui.waiting import working

# These commands apply --split-by and --marker to the questioned texts, and not to the corpus.
_JUDGING = ("attribute", "verify")


@dataclass(frozen=True)
class Structure:
    """Which parts of the works are used, and how they are cut. The fields are the arguments of `restructured`."""

    split_by: str | None = None
    marker: str | None = None
    keep: str | None = None
    spelling: str | None = None

    @property
    def splits(self) -> bool:
        return bool(self.split_by or self.marker)


@dataclass(frozen=True)
class Chosen:
    """A corpus as a visitor has chosen it, with what is needed to name it on the command line.

    Attributes
    ----------
    corpus
        What pages compute on.
    whole
        The same before narrowing.
    edited
        The same before `structure` was applied too.
    original
        The same before the visitor's edits too: what the files hold.
    path
        What the command line would load to get `edited`. None if the visitor has to save it first.
    path_flags
        The options that it would need for that, such as --pack.
    fold, divided
        How the files were read, as for `load`.
    structure
        How the works were cut.
    only
        The column that it is narrowed by, and the values that are kept.
    """

    corpus: Corpus
    whole: Corpus
    edited: Corpus
    original: Corpus
    path: str | None
    path_flags: tuple[str, ...] = ()
    fold: bool = True
    divided: bool = False
    structure: Structure = Structure()
    only: tuple[str, tuple[str, ...]] = ("author", ())

    @property
    def source(self) -> str:
        """The CORPUS argument of a command."""
        return self.path or self.saved_as()

    @property
    def flags(self) -> tuple[str, ...]:
        """The options that turn `source` into `corpus`."""
        column, values = self.only
        shaping = flags(**asdict(self.structure), only=[f"{column}={value}" for value in values])
        return (*self.path_flags, *self._reading_flags(), *shaping)

    def command(self, verb: str, *arguments: str, settings: Settings | None = None, **options: object) -> str:
        """The command line that gives the same numbers.

        Parameters
        ----------
        verb
            The command, such as "evaluate".
        *arguments
            What follows the corpus, such as the questioned files.
        settings
            An experiment's settings.
        **options
            Further options, as for `flags`.
        """
        own = flags(**options)
        if settings:
            # These commands choose the window that fits each text, unless one is named.
            chooses_window = verb in _JUDGING and "segment" not in settings.changed()
            own += flags_without_segment(settings) if chooses_window else settings.flags()
        if self.structure.splits and verb in _JUDGING:
            return command(verb, self.saved_as(as_shown=True), *arguments, *own, *self._reading_flags())
        return command(verb, self.source, *arguments, *own, *self.flags)

    def saved_as(self, *, as_shown: bool = False) -> str:
        """The file name under which `edited` is saved; or, with `as_shown`, `corpus`."""
        shown = "-as-shown" if as_shown else ""
        typed = "" if self.fold else "-as-typed"
        return f"{self.original.name}{shown}{typed}.zip"

    def order(self, column: str = "author") -> list[str]:
        """The classes in the order that gives each its colour, which narrowing does not change."""
        return self.whole.classes(column)

    def with_structure(self, structure: Structure) -> Chosen:
        """The same corpus, cut another way and not narrowed."""
        whole = _restructured(self.edited, structure)
        return replace(self, corpus=whole, whole=whole, structure=structure, only=("author", ()))

    def narrowed(self, column: str, values: Sequence[str]) -> Chosen:
        """The same corpus with only the works whose `column` has one of `values`. No values keep all."""
        corpus = self.whole.where(column, values) if values else self.whole
        return replace(self, corpus=corpus, only=(column, tuple(values)))

    def as_typed(self) -> Chosen:
        """The same corpus, edits and narrowing, with the typography as it is in the files.

        Raises
        ------
        StyloError
            If the corpus holds only counts.
        """
        self.original.need_text("Keeping the typography")
        is_edited = self.edited is not self.original
        typed = opened(self.original.name, corrected=is_edited, fold=False, divided=self.divided)
        return typed.with_structure(self.structure).narrowed(*self.only)

    def _reading_flags(self) -> list[str]:
        options = []
        if not self.fold:
            options.append("--no-fold")
        if self.divided:
            options.append("--divided")
        return options


def names() -> list[str]:
    """The corpora that this visitor can choose: those named at launch, the bundled ones, and their upload."""
    return [*served.sources(), *([UPLOAD] if visitor().upload else [])]


def opened(name: str, *, corrected: bool = True, fold: bool = True, divided: bool = False) -> Chosen:
    """The corpus of one of `names`, whole.

    Parameters
    ----------
    name
        Its name.
    corrected
        Whether the visitor's edits are applied.
    fold, divided
        As for `load`.
    """
    upload = visitor().upload
    if name == UPLOAD and upload:
        with working("Reading the files", quiet=True):
            original = upload.read(fold=fold, divided=divided)
        path = None if original.source.has_text else upload.first_file
        path_flags = []
    else:
        source = served.sources()[name]
        pattern = None if source in BUNDLED else served.name_pattern()
        original = served.loaded(name, source, pattern, fold, divided)
        # Visitors from elsewhere are not told where the server keeps its files.
        path = source if access.is_local() else Path(source).name
        path_flags = flags(names=pattern)
        if source in BUNDLED:
            path_flags = ["--full-text" if original.source.has_text else "--pack"]

    edited = visitor().edits[name].applied_to(original) if corrected else original
    if edited is not original and original.source.has_text:
        path = None
        path_flags = []
    return Chosen(
        corpus=edited,
        whole=edited,
        edited=edited,
        original=original,
        path=path,
        path_flags=tuple(path_flags),
        fold=fold,
        divided=divided,
    )


def check_exposure() -> None:
    """Refuse to serve the folders named at launch to another machine, unless there is a passphrase."""
    has_own_folders = bool(served.sources().keys() - BUNDLED.keys())
    if has_own_folders and not access.is_local() and not access.passphrase():
        raise StyloError(NEEDS_PASSPHRASE)


def offer_download(corpus: Corpus, purpose: str, label: str = "Download the full texts") -> None:
    """Beside a control that a pack disables, draw a button that fetches the full texts, or else say what is lacking.

    Parameters
    ----------
    corpus
        A corpus of counts. Only a bundled one can be fetched, and only by a visitor at the server's own machine.
    purpose
        The subject of "... needs the full text", such as "Reading".
    label
        What the button says.
    """
    if corpus.name not in BUNDLED or not access.is_local():
        st.caption(f"{purpose} needs the full text; this is a {corpus.source.kind} of counts.")
    elif st.button(label, key=f"download for {purpose}", icon=":material/download:", help=f"{purpose} needs them."):
        try:
            with working("Downloading"):
                download(corpus.name)
        except StyloError as error:
            st.warning(plain(error))
        else:
            st.rerun()


_last_restructured: weakref.WeakKeyDictionary[Corpus, tuple[Structure, Corpus]] = weakref.WeakKeyDictionary()


def _restructured(corpus: Corpus, structure: Structure) -> Corpus:
    """The last result for each corpus is kept, so that a page does not cut and hash every text on each run."""
    if structure == Structure():
        return corpus
    last = _last_restructured.get(corpus)
    if last is None or last[0] != structure:
        last = (structure, restructured(corpus, **asdict(structure)))
        _last_restructured[corpus] = last
    return last[1]
