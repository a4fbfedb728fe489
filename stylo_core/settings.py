"""One frozen value that describes an experiment: the cache key, the command's flags and each export's provenance."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

from stylo_core.errors import StyloError

SHORTEST = 100
LONGEST = 10_000
SPLITS = ("work", "author", "random")
MASKS = ("capitals", "tagger", "none")
TOPIC_WORDS = ("stopwords", "content", "all")
ENGINES = ("dense", "gensim")

# Every field of `Settings` belongs to one job. A function names those that it does to `Settings.refuse_unused`.
TEXT_FIELDS = ("segment", "sample")
COUNTING_FIELDS = ("features", "mask", "tagger", "encoder")
WORD_FIELDS = ("keep_words", "drop_words", "drop_pronouns", "culling")
TOPIC_FIELDS = ("topic_words", "engine")
MODEL_FIELDS = ("model", "target", "seed")
VALIDATION_FIELDS = ("split", "folds")


@dataclass(frozen=True)
class Settings:
    """The options of an experiment. Functions that take `**options` take these fields.

    Parameters
    ----------
    features
        What is counted, such as "char:3-5,word:1-2". By default, those of the model's usual families that the
        corpus holds.
    segment
        The words in a segment, 100 to 10,000.
    model
        The classifier. By default "discriminant" for topics alone, and "ridge" for anything else.
    split
        What is held out whole: "work", "author", or nothing, with the optimistic "random". By default "work" when
        the target is the author, and "author" for any other.
    target
        The metadata column to predict.
    sample
        Use so many words of each work, evenly spread. By default all.
    folds
        By default 3; 2 where most tested authors have two works; 5 when whole authors are held out.
    seed
        For the folds and the topics.
    mask
        How names are found and masked: "capitals", "tagger" or "none".
    topic_words
        What topics are made of: "stopwords", "content" or "all".
    engine
        What fits the topics: "dense" or "gensim".
    tagger
        A spaCy model's name or folder. By default the one for the corpus's language.
    keep_words
        Count only these words: a list, or one string with commas or spaces between them.
    drop_words
        Never count these words.
    drop_pronouns
        Never count the language's personal pronouns, which follow the narrator more than the author.
    culling
        Count only what occurs in at least this percentage of the known works.
    encoder
        Add a pretrained encoder's vectors to the features: "auto" for the model of the corpus's language, a name on
        Hugging Face, or a folder. A model that is not on this machine is downloaded.

    Raises
    ------
    StyloError
        If a value is out of range.

    Examples
    --------
    >>> settings = Settings(features="mfw:200", culling=50)
    >>> settings.but(segment=500).flags()
    ['--features', 'mfw:200', '--segment', '500', '--culling', '50']
    """

    features: str | None = None
    segment: int = 1000
    model: str | None = None
    split: str | None = None
    target: str = "author"
    sample: int | None = None
    folds: int | None = None
    seed: int = 0
    mask: str = "capitals"
    topic_words: str = "stopwords"
    engine: str = "dense"
    tagger: str | None = None
    keep_words: tuple[str, ...] = ()
    drop_words: tuple[str, ...] = ()
    drop_pronouns: bool = False
    culling: int = 0
    encoder: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", self.target.strip().lower())
        object.__setattr__(self, "keep_words", _word_list(self.keep_words))
        object.__setattr__(self, "drop_words", _word_list(self.drop_words))
        if self.encoder is not None:
            object.__setattr__(self, "encoder", os.fspath(self.encoder) or None)
        if not SHORTEST <= self.segment <= LONGEST:
            raise StyloError(f"A segment of {self.segment:,} words is out of range; choose {SHORTEST} to {LONGEST:,}.")
        if self.sample is not None and self.sample < SHORTEST:
            raise StyloError(f"A sample of {self.sample} words is too small; take at least {SHORTEST}.")
        if self.folds is not None and not 2 <= self.folds <= 100:
            raise StyloError(f"{self.folds} folds are out of range; choose 2 to 100.")
        if not 0 <= self.seed < 2**31:
            raise StyloError(f"The seed {self.seed} is out of range; choose 0 to {2**31 - 1:,}.")
        if not 0 <= self.culling <= 100 or 0 < self.culling < 1:
            raise StyloError(f"Culling at {self.culling} is out of range; choose a percentage from 1 to 100, or 0.")
        one_of("split", self.split or "work", SPLITS)
        one_of("mask", self.mask, MASKS)
        one_of("kind of topic words", self.topic_words, TOPIC_WORDS)
        one_of("engine", self.engine, ENGINES)
        if self.split == "author" == self.target:
            raise StyloError("An author who is held out cannot be named; split by work, or choose another target.")

    def but(self, **changes: Any) -> Settings:
        """A copy with these fields changed."""
        names = [field.name for field in fields(self)]
        for name in changes:
            one_of("option", name, names)
        return replace(self, **changes)

    def changed(self) -> dict[str, Any]:
        """The fields that differ from their defaults, with their values."""
        values = vars(self)
        return {field.name: values[field.name] for field in fields(self) if values[field.name] != field.default}

    def refuse_unused(self, job: str, used: Iterable[str]) -> None:
        """Refuse any field that was set but would have no effect.

        Parameters
        ----------
        job
            What is being done, as the subject of a sentence: "A verdict".
        used
            The names of the fields that the job reads.
        """
        used = set(used)
        for name in self.changed():
            if name not in used:
                raise StyloError(f"{job} does not use the option “{name}”; leave it out.")

    def flags(self) -> list[str]:
        """The options that give these settings on the command line."""
        shown = self.changed() | {"segment": self.segment}
        arguments = []
        for field in fields(self):
            value = shown.get(field.name)
            if value is True:
                arguments.append(_option(field.name))
            else:
                arguments += flags(**{field.name: ",".join(value) if isinstance(value, tuple) else value})
        return arguments


def one_of(what: str, value: str, choices: Iterable[str]) -> None:
    """Raise a `StyloError` that lists the choices, unless `value` is among them. `what` names the kind of thing."""
    if value not in choices:
        raise StyloError(f"There is no {what} “{value}”; choose among {', '.join(choices)}.")


def flags(**options: object) -> list[str]:
    """Options as a command line spells them. None is left out, and a list repeats its option."""
    arguments = []
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None:
                arguments += [_option(name), str(value)]
    return arguments


def command(*parts: str, windows: bool = os.name == "nt") -> str:
    """A `stylo-lab` command with these arguments, quoted for pasting into this system's shell.

    On Windows the quotes are those that cmd.exe and PowerShell share. No quoting that they share stops the first
    from expanding `%NAME%`, or the second from expanding `$name`.
    """
    quote = _quote_for_windows if windows else shlex.quote
    return " ".join(["stylo-lab", *map(quote, parts)])


def _quote_for_windows(argument: str) -> str:
    if re.fullmatch(r"[\w.:/\\-]+", argument, re.ASCII):
        return argument
    # Backslashes that come before a quotation mark would escape it, unless they are doubled.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", argument).replace('"', '""')
    return f'"{escaped}"'


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _word_list(words: str | Iterable[str] | None) -> tuple[str, ...]:
    """Distinct and sorted, so that one list has one key in the cache however it was typed."""
    text = words if isinstance(words, str) else " ".join(() if words is None else words)
    return tuple(sorted(set(re.findall(r"[^\s,]+", text))))
