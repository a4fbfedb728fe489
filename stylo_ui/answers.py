"""Verdicts that are kept, so that opening a tab or choosing another text does not judge every text again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stylo_core.attribution.verdict import Attribution
from stylo_core.attribution.verification import Verification
from stylo_core.runtime.cache import cached

_BYTES_OF_A_MODEL = 5_000_000
"""About what answers keep alive of their model: its scaling, its trials and its profiles, but not its fit."""
_BYTES_OF_AN_ANSWER = 2000


@dataclass(frozen=True)
class _Answers:
    """`nbytes` leaves out the known works and the background, which the answers to every other question share."""

    answers: list[Any]
    nbytes: int


def kept[**P, A: Attribution | Verification](
    ask: Callable[P, list[A]], *arguments: P.args, **options: P.kwargs
) -> list[A]:
    """The answers of `attribute` or `verify` to these arguments, from the cache if they are there."""
    return _answers(ask, arguments, options).answers


@cached(bulky=True)
def _answers(ask: Callable[..., list[Any]], arguments: tuple[Any, ...], options: dict[str, Any]) -> _Answers:
    answers = ask(*arguments, **options)
    size = _BYTES_OF_A_MODEL
    for answer in answers:
        found = answer.answer if isinstance(answer, Verification) else answer
        size += _BYTES_OF_AN_ANSWER + found.text.nbytes + found.window_scores.nbytes
    return _Answers(answers, size)
