"""Controls whose values live in the page's address, so that a link shows what its sender sees.

Each takes a label, the key under which its value stands in the address, and its options and default, which may change
with the corpus but must not depend on earlier runs. A value that cannot be used gives way to the default, and if it
came with a link the page says so. Further keywords go to the Streamlit widget, but for two:

follow
    The value goes along to other pages.
private
    The value may be a name or a word from a visitor's own texts. The address, which ends up in links and in a
    proxy's log, then holds an alias that means something to this visitor alone.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from stylo_ui import address
from stylo_ui.text import plain
from stylo_ui.visitors import visitor

NAMING = ("only", "candidates", "text", "group", "work", "word", "marker", "keep_words", "drop_words")
"""The keys that are private whenever the corpus is. So are those that end in "_for"."""


@dataclass(frozen=True)
class _Shown:
    """The value that a control was last drawn with."""

    value: object
    is_private: bool


@dataclass
class _Controls:
    """What one tab's controls remember from run to run."""

    shown: dict[str, _Shown] = field(default_factory=dict)
    first_tabs: dict[tuple[str, ...], str] = field(default_factory=dict)
    is_corpus_private: bool = True


def arrive(page: str) -> bool:
    """Begin a run of a page: put what the visitor has just changed into the address. Return whether the page is new."""
    controls = _controls()
    controls.is_corpus_private = True
    is_new = address.current().arrive(page)
    if is_new:
        controls.shown.clear()
    for key in controls.shown:
        _take_change(key)
    return is_new


def note_corpus(*, is_private: bool) -> None:
    """Say whether the names in the chosen corpus must stay out of the address. Until it is said, they do."""
    _controls().is_corpus_private = is_private


def set_value(key: str, value: object) -> None:
    """Choose a control's value for the visitor. Call it from a callback, or before `st.rerun`."""
    shown = _controls().shown.pop(key, None)
    is_private = shown.is_private if shown else _is_naming(key)
    address.current().values[key] = _spelt(value, is_private)


def choice[T](label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any) -> T:
    """One of `options`, from a drop-down list. The default is the first, unless `default` is among them."""
    value = _one_of(label, key, options, default, more)
    return st.selectbox(label, options, options.index(value) if options else None, key=key, **more)


def radio[T](label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any) -> T:
    """As `choice`, with every option in sight."""
    value = _one_of(label, key, options, default, more)
    return st.radio(label, options, options.index(value), key=key, **more)


def choices[T](label: str, key: str, options: Sequence[T], default: Sequence[T] = (), **more: Any) -> list[T]:
    """Any number of `options`."""

    def parse(words: list[str]) -> list[T] | None:
        by_spelling = _by_spelling(options)
        usable = [by_spelling[word] for word in dict.fromkeys(words) if word in by_spelling]
        return usable if usable or words == [""] else None

    value = _resolve(label, key, parse, [one for one in default if one in options], more)
    return st.multiselect(label, options, value, key=key, **more)


def ladder(label: str, key: str, steps: Sequence[int], default: int, **more: Any) -> int:
    """One of `steps`, on a slider. It starts on the step nearest to `default`."""
    if len(steps) < 2:
        st.select_slider(label, [0, *steps], steps[0], disabled=True, help="The corpus allows no other value.")
        return steps[0]
    nearest = min(steps, key=lambda step: abs(step - default))
    value = _one_of(label, key, steps, nearest, more)
    return st.select_slider(label, steps, value, key=key, **more)


def slider[T](label: str, key: str, low: int, high: int, default: T, **more: Any) -> T:
    """A whole number from `low` to `high`, or a range of them if `default` is a pair."""

    def parse(words: list[str]) -> Any:
        numbers = sorted(int(word) for word in words)
        if numbers[0] < low or numbers[-1] > high:
            return None
        if isinstance(default, tuple):
            return tuple(numbers) if len(numbers) == 2 else None
        return numbers[0] if len(numbers) == 1 else None

    value = _resolve(label, key, parse, default, more)
    return st.slider(label, low, high, value, key=key, **more)  # type: ignore[call-overload]


def number[Number: (int, float)](
    label: str, key: str, low: Number, high: Number, default: Number, **more: Any
) -> Number:
    """A typed number from `low` to `high`."""

    def parse(words: list[str]) -> Number | None:
        value = type(default)(words[-1])
        return value if low <= value <= high else None

    value = _resolve(label, key, parse, default, more)
    return st.number_input(label, low, high, value, key=key, **more)


def switch(label: str, key: str, default: bool, **more: Any) -> bool:
    """On or off."""
    value = _resolve(label, key, lambda words: {"true": True, "false": False}.get(words[-1].lower()), default, more)
    return st.toggle(label, value, key=key, **more)


def line(label: str, key: str, default: str = "", max_chars: int = 200, **more: Any) -> str:
    """A line of text."""
    value = _resolve(label, key, lambda words: words[-1][:max_chars], default, more)
    return st.text_input(label, value, max_chars, key=key, **more)


def tabs(key: str, sections: Mapping[str, Callable[[], object]]) -> None:
    """Tabs, given each one's label and the function that draws it. Only the open tab is computed."""
    labels = list(sections)
    is_on_screen = key in st.session_state
    value = _one_of("Tab", key, labels, None, {})
    # Streamlit builds the tabs anew when their default changes, so it stays as it was when they first appeared.
    first_tabs = _controls().first_tabs
    if not is_on_screen or (key, *labels) not in first_tabs:
        first_tabs[key, *labels] = value
    containers = st.tabs(labels, default=first_tabs[key, *labels], key=key, on_change="rerun")
    for container, draw in zip(containers, sections.values(), strict=True):
        if container.open:
            with container:
                draw()


def _controls() -> _Controls:
    return st.session_state.setdefault("controls", _Controls())


def _is_naming(key: str) -> bool:
    return _controls().is_corpus_private and (key in NAMING or key.endswith("_for"))


def _one_of[T](label: str, key: str, options: Sequence[T], default: T | None, more: dict[str, Any]) -> Any:
    fallback = default if default in options else next(iter(options), None)
    return _resolve(label, key, lambda words: _by_spelling(options).get(words[-1]), fallback, more)


def _resolve[T](label: str, key: str, parse: Callable[[list[str]], T | None], default: T, more: dict[str, Any]) -> T:
    """The value that a control is to show. The address and Streamlit's state are brought into line with it.

    `parse` turns the words of the address into a value. It returns None, or raises ValueError, if they give none.
    `follow` and `private` are taken out of `more`.
    """
    if more.pop("follow", False):
        address.FOLLOWING.add(key)
    is_private = more.pop("private", False) or _is_naming(key)
    here = address.current()
    _take_change(key)

    value = default
    if key in here.values:
        asked = [visitor().aliases.resolve(word) for word in here.values.pop(key)]
        parsed = _parsed(parse, asked)
        if parsed is not None:
            value = parsed
            here.values[key] = _spelt(value, is_private)
        is_as_asked = parsed is not None and len(_spelt(value)) == len(asked)
        if key in here.from_link and not is_as_asked:
            notice = f"The link's value for “{plain(label)}” cannot be used here, so it was replaced."
            st.toast(notice, icon=":material/link_off:", duration="long")
    here.from_link.discard(key)

    # Writing a value that the widget already has would pull a slider back from under the visitor's next move.
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value
    _controls().shown[key] = _Shown(value, is_private)
    return value


def _parsed[T](parse: Callable[[list[str]], T | None], asked: list[Any]) -> T | None:
    """None stands in `asked` for another visitor's alias."""
    if not asked or None in asked:
        return None
    try:
        return parse(asked)
    except ValueError:
        return None


def _take_change(key: str) -> None:
    """If a widget no longer has the value that it was drawn with, the visitor has chosen the new one."""
    shown = _controls().shown.get(key)
    if shown and key in st.session_state and st.session_state[key] != shown.value:
        address.current().values[key] = _spelt(st.session_state[key], shown.is_private)


def _by_spelling[T](options: Sequence[T]) -> dict[str, T]:
    return {_word(option): option for option in options}


def _spelt(value: object, is_private: bool = False) -> list[str]:
    """A value as the address spells it. An empty list is one empty word."""
    items = value if isinstance(value, list | tuple) else [value]
    words = [_word(item) for item in items] or [""]
    if is_private:
        return [word and visitor().aliases.alias(word) for word in words]
    return words


def _word(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
