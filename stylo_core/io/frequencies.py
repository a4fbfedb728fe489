"""A table of word frequencies, and the ways in which R's stylo chooses its words and writes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stylo_core.errors import StyloError


@dataclass(frozen=True)
class Frequencies:
    """A table of relative frequencies, as R's stylo keeps it.

    Attributes
    ----------
    texts
        The names of the texts.
    features
        The words, the commonest first.
    values
        Texts by features, in per cent.
    """

    texts: list[str]
    features: list[str]
    values: np.ndarray

    def select(self, mfw: int, culling: float = 0, words: Sequence[str] | None = None) -> Frequencies:
        """Choose features as stylo does.

        Parameters
        ----------
        mfw
            How many of the most frequent words to keep.
        culling
            The percentage of the texts in which a word must be found.
        words
            If given, choose among these only, in their order.

        Returns
        -------
        Frequencies
            With the chosen features alone.
        """
        columns = listed_columns(self.features, words)
        texts_with_word = (self.values[:, columns] > 0).sum(axis=0)
        columns = culled(columns, texts_with_word, len(self.texts), culling, most=mfw)
        return Frequencies(self.texts, [self.features[column] for column in columns], self.values[:, columns])

    def places(self, words: Sequence[str]) -> dict[str, int]:
        """The column of each word that the table has, in that letter case or else in another."""
        return _places(self.features, words)

    def table_text(self) -> str:
        """The table as stylo writes it: features in rows, under a header that is one field short."""
        lines = [" ".join(map(_quoted, self.texts))]
        for name, row in zip(self.features, self.values.T, strict=True):
            lines.append(" ".join([_quoted(name), *(f"{value:.15g}" for value in row)]))
        return "\n".join([*lines, ""])

    def word_list_text(self) -> str:
        """The features as stylo's `wordlist.txt`."""
        return "\n".join(["# The commonest words first. A line that begins with # is passed over.", *self.features, ""])


def _places(features: Sequence[str], words: Sequence[str]) -> dict[str, int]:
    # Where two features have one spelling, the commoner comes last, and so stays.
    rarest_first = list(enumerate(features))[::-1]
    exact = {name: column for column, name in rarest_first}
    loose = {_loose(name): column for column, name in rarest_first}
    return {word: exact.get(word, loose[_loose(word)]) for word in words if _loose(word) in loose}


def listed_columns(features: Sequence[str], words: Sequence[str] | None) -> np.ndarray:
    """The places among `features` of the words of a list, each once and in the list's order. Without a list, all."""
    if words is None:
        return np.arange(len(features))
    columns = dict.fromkeys(_places(features, words).values())
    return np.array(list(columns), int)


def culled(
    columns: np.ndarray, texts_with_word: np.ndarray, texts: int, culling: float, most: int | None = None
) -> np.ndarray:
    """Apply stylo's culling, which drops the words that few texts have.

    Parameters
    ----------
    columns
        The words' places in a table.
    texts_with_word
        For each of them, the number of texts in which it is found.
    texts
        The number of all the texts.
    culling
        The percentage of the texts in which a word must be found.
    most
        Keep only the first so many of those that are left.

    Returns
    -------
    numpy.ndarray
        The columns that are kept. If there are none, StyloError is raised.
    """
    is_widespread = 100 * texts_with_word >= culling * texts
    kept = columns[is_widespread][:most]
    if not len(kept):
        raise StyloError("No word is left to compare; lower the culling, or use a word list that fits the texts.")
    return kept


def text_name(file: str) -> str:
    """As stylo names a text: without its set's folder or its extension."""
    return re.sub(r"^(?:corpus|primary_set)/|\.\w{2,8}$", "", file)


def _loose(word: str) -> str:
    return word.lower().replace("’", "'")


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "/").replace('"', '\\"') + '"'
