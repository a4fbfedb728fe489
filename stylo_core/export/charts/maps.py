"""Maps: texts as points on a plane."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import altair as alt
import pandas as pd

from stylo_core.export.charts.colours import GREY, colour, marks, shape

if TYPE_CHECKING:
    import plotly.graph_objects as go

MOST_LABELS = 20
# The room for labels, in letters across and lines down. On screen it is a phone's.
SCREEN_ROOM = (48, 28)
PRINT_ROOM = (100, 38)


@dataclass(frozen=True, eq=False)
class Map:
    """A scatter plot that can be drawn twice: in Plotly, which zooms, and in Altair, which prints without a browser.

    Attributes
    ----------
    points
        A table with ``x``, ``y``, ``class`` and ``work``, and perhaps a shorter ``label`` for each work.
    order
        All the classes of the corpus. The points of any other class are grey, and labelled where there is room.
    axes
        The titles of the two axes.
    words
        A table with ``feature``, ``x`` and ``y``: words to print among the points.
    """

    points: pd.DataFrame
    order: Sequence[str]
    axes: tuple[str, str]
    words: pd.DataFrame | None

    def on_screen(self) -> go.Figure:
        """The map in Plotly, which reads labels as HTML, so that each is escaped."""
        import plotly.graph_objects as go

        traces = [self._trace(str(name), members) for name, members in self.points.groupby("class")]
        # An unseen marker lifts each label clear of its point.
        lifted = {"mode": "markers+text", "marker": {"size": 12, "opacity": 0}, "textposition": "top center"}
        traces.append(_text_trace(self._labels(SCREEN_ROOM), showlegend=False, **lifted))
        if self.words is not None:
            font = {"color": GREY, "style": "italic", "size": 13}
            words = self._with_room(self.words.rename(columns={"feature": "label"}), SCREEN_ROOM)
            traces.append(_text_trace(words, name="Words that pull this way", textfont=font))
        bare = {"showticklabels": False, "showgrid": False, "zeroline": False}
        layout = {
            "height": 560,
            "margin": {"l": 0, "r": 0, "t": 28, "b": 0},
            # Beside the map, the key would take half of a phone's width.
            "legend": {"font": {"size": 11}, "orientation": "h", "yanchor": "top", "y": -0.1, "maxheight": 0.25},
            "xaxis": bare | {"title": self.axes[0]},
            "yaxis": bare | {"title": self.axes[1]},
        }
        return go.Figure(traces, layout)

    def in_print(self) -> alt.LayerChart | alt.FacetChart:
        """The map in Altair."""
        place = (alt.X("x:Q", title=self.axes[0]), alt.Y("y:Q", title=self.axes[1]))
        key = alt.Legend(title=None, symbolLimit=100)
        points = alt.Chart(self.points).mark_point(filled=True, size=50)
        layers = [
            points.encode(*place, *marks(self.points["class"], self.order, key)),
            alt.Chart(self._labels(PRINT_ROOM)).mark_text(dy=-9).encode(*place, text="label:N"),
        ]
        if self.words is not None:
            words = alt.Chart(self.words).mark_text(color="dimgray", fontStyle="italic")
            layers.append(words.encode(*place, text="feature:N"))
        return alt.layer(*layers, height=480)

    def _trace(self, name: str, members: pd.DataFrame) -> dict[str, Any]:
        if name in self.order:
            symbol = shape(name, self.order)
        else:
            others = sorted(set(self.points["class"]) - set(self.order))
            symbol = ("circle-open", "diamond-open")[others.index(name) % 2]
        size = 6 if len(self.points) > 300 else 10
        return {
            "type": "scatter",
            "mode": "markers",
            "x": members.x.to_numpy(),
            "y": members.y.to_numpy(),
            "name": _escaped(name),
            "text": [_escaped(work) for work in members.work],
            "hoverinfo": "text+name",
            "hoverlabel": {"namelength": -1},
            "marker": {"color": colour(name, self.order), "symbol": symbol, "size": size, "opacity": 0.85},
        }

    def _labels(self, room: tuple[int, int]) -> pd.DataFrame:
        """The labels of the points that belong to no known class."""
        unknown = self.points[~self.points["class"].isin(self.order)].head(MOST_LABELS)
        labels = unknown[["x", "y"]].assign(label=unknown.get("label", unknown.work))
        return self._with_room(labels, room)

    def _with_room(self, labels: pd.DataFrame, room: tuple[int, int]) -> pd.DataFrame:
        """Without each label that would overprint an earlier one."""
        letter_width = (self.points.x.max() - self.points.x.min()) / room[0]
        line_height = (self.points.y.max() - self.points.y.min()) / room[1]

        def overprint(first: Any, second: Any) -> bool:
            reach = letter_width * ((len(first.label) + len(second.label)) / 2 + 0.5)
            return abs(first.x - second.x) <= reach and abs(first.y - second.y) <= line_height

        kept: list[Any] = []
        for label in labels.itertuples():
            if not any(overprint(label, earlier) for earlier in kept):
                kept.append(label)
        return labels.loc[[label.Index for label in kept]]


def scatter(
    points: pd.DataFrame,
    order: Sequence[str],
    axes: tuple[str, str] = ("First axis", "Second axis"),
    loadings: pd.DataFrame | None = None,
) -> Map:
    """Make a map.

    Parameters
    ----------
    points, order, axes
        As in `Map`.
    loadings
        A table with ``feature``, ``x`` and ``y``: each word's correlations with the axes. They are stretched to the
        extent of the points.

    Returns
    -------
    Map
    """
    if loadings is not None:
        extent = points[["x", "y"]].abs().max()
        loadings = loadings.assign(x=loadings.x * extent.x, y=loadings.y * extent.y)
    return Map(points, order, axes, loadings)


def _text_trace(labels: pd.DataFrame, **style: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "text",
        "x": labels.x.to_numpy(),
        "y": labels.y.to_numpy(),
        "text": [_escaped(label) for label in labels.label],
        "hoverinfo": "skip",
        "textfont": {"size": 10},
    } | style


def _escaped(label: str) -> str:
    return html.escape(label, quote=False)
