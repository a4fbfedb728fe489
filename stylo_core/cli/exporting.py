"""The options that choose one of a command's tables or figures, and write it to a file."""

import functools
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from stylo_core.cli.output import show_json, show_table, warn
from stylo_core.errors import StyloError
from stylo_core.export.files import check_writable, write_file
from stylo_core.settings import command, one_of

if TYPE_CHECKING:
    from stylo_core.export.exhibit import Exhibit

EXTENSIONS = ("csv", "tex", "svg", "png")

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Force = Annotated[bool, Option("--force", help="Replace a file even if Stylo Lab did not write it.")]
ExhibitName = Annotated[
    str | None, Option(metavar="NAME", help="Give just this table or figure. Their names are listed above.")
]
OutputFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write the exhibit, by default the first, to a .csv, .tex, .svg or .png file."),
]

typed_arguments: ContextVar[Sequence[str]] = ContextVar("typed_arguments", default=())
"""The running command's arguments, which an exported file repeats."""


@dataclass(frozen=True)
class Output:
    """The options of every command that has tables or figures. A bad file name is refused before any work."""

    json: Json = False
    exhibit: ExhibitName = None
    output: OutputFile = None
    force: Force = False

    def __post_init__(self) -> None:
        if self.output is None:
            return
        if self.extension not in EXTENSIONS:
            raise StyloError(f"The format of {self.output} is not known; end its name in .{', .'.join(EXTENSIONS)}.")
        check_writable(self.output, force=self.force)

    @property
    def extension(self) -> str:
        """The format of the file to write."""
        return self.output.suffix[1:].lower() if self.output else ""

    @property
    def wants_exhibit(self) -> bool:
        """Whether the command should call `deliver` instead of printing its usual answer."""
        return self.exhibit is not None or self.output is not None

    def need_exhibit(self, name: str, option: str, value: object) -> None:
        """Refuse an `option` that has a `value`, unless the exhibit that it shapes was asked for by `name`."""
        if value is not None and self.exhibit != name:
            raise StyloError(f"{option} shapes only the exhibit “{name}”; give --exhibit {name}, or leave it out.")

    def deliver(self, exhibits: Mapping[str, Callable[[], Exhibit]], default: str | None = None) -> None:
        """Make the exhibit that was asked for, and write it to its file or print its table.

        Parameters
        ----------
        exhibits
            For each name, a function that makes the exhibit of that name.
        default
            The one to give without ``--exhibit``, if not the first.
        """
        name = self.exhibit or default or next(iter(exhibits))
        one_of("exhibit", name, exhibits)
        exhibit = exhibits[name]()
        if self.output:
            content = exhibit.render(self.extension, analysis_command())
            write_file(self.output, content, force=self.force)
            warn(f"Wrote {self.output}.")
            if not self.json:
                return
        table = exhibit.table.astype(object).where(exhibit.table.notna(), None)
        if self.json:
            show_json(table.to_dict("records"))
        elif table.empty:
            warn(f"The exhibit {name} has no rows: there is nothing to report.")
        else:
            show_table(table.to_dict("records"))


def with_a_pages_arithmetic(run_command: Callable[..., None]) -> Callable[..., None]:
    """A command that, when it is asked for an exhibit, holds BLAS to one thread, as every page does.

    Several threads add in another order, which would change the last digits of the exported file.
    """

    @functools.wraps(run_command)
    def run(**values: Any) -> None:
        output = values.get("output")
        if not (isinstance(output, Output) and output.wants_exhibit):
            return run_command(**values)
        from stylo_core.runtime.threads import one_blas_thread

        with one_blas_thread:
            run_command(**values)

    return run


def analysis_command() -> str:
    """The running command as it was typed, without the options of `Output`."""
    kept = []
    arguments = iter(typed_arguments.get())
    for argument in arguments:
        if argument in ("--exhibit", "--output"):
            next(arguments, None)
        elif argument not in ("--json", "--force") and not argument.startswith(("--exhibit=", "--output=")):
            kept.append(argument)
    return command(*kept)
