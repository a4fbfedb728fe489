"""Bars and dots, one for each author or feature.

In every chart, `order` lists all the classes of the corpus, and fixes the colour of each.
"""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from stylo_core.explore.concordance import QUESTIONED
from stylo_core.export.charts import colours
from stylo_core.features.layers import NAME

ROW_HEIGHT = 19
AXIS_HEIGHT = 60
MOST_BARS = 100
MOST_DOTS = 4000
FEATURE_SIGNS = "␣ is a space, [N] a masked name, … a blanked word."


def visible(feature: str) -> str:
    """A feature's name with its spaces shown, and without the sign for a masked name, which many fonts lack."""
    return feature.replace(" ", "␣").replace(NAME, "[N]")


def _row_labels(labels: pd.Series, *, grid: bool = False) -> alt.Y:
    """The axis for a named column, in its order. Left to the data, a redrawn chart would keep its old rows first."""
    axis = alt.Axis(labelLimit=220, labelOverlap=False, labelFlush=False, grid=grid)
    return alt.Y(f"{labels.name}:N", scale=alt.Scale(domain=labels.unique().tolist()), title=None, axis=axis)


def by_class(
    names: Sequence[str], values: Sequence[float], title: str, order: Sequence[str], form: str = ",.0f"
) -> alt.Chart:
    """Draw a bar for each of the first `MOST_BARS` classes.

    Parameters
    ----------
    names, values
        The classes, and the length of each one's bar.
    title
        What the values measure.
    order
        All the classes of the corpus.
    form
        A d3 number format. With per cent, the axis runs from 0 to 100%.

    Returns
    -------
    altair.Chart
    """
    data = pd.DataFrame({"name": list(names), "value": list(values)}).head(MOST_BARS)
    row_height = ROW_HEIGHT + 8 if len(data) < 9 else ROW_HEIGHT
    extent = alt.Scale(domain=[0, 1]) if "%" in form else alt.Scale()
    bars = alt.Chart(data, height=len(data) * row_height + AXIS_HEIGHT).mark_bar()
    return bars.encode(
        alt.X("value:Q", title=title, axis=alt.Axis(format=form, tickCount=6), scale=extent),
        _row_labels(data["name"]),
        alt.Color("name:N", scale=colours.scale(data.name, order), legend=None),
        tooltip=["name:N", alt.Tooltip("value:Q", title=title, format=form)],
    )


def probabilities(
    names: Sequence[str], values: Sequence[float], labels: Sequence[str], order: Sequence[str]
) -> alt.LayerChart | alt.FacetChart:
    """Draw a bar from 0 to 100% for each name, with its label at its end. `order` lists all the corpus's classes."""
    bars = by_class(names, values, "Probability", order, ".0%")
    data = pd.DataFrame({"name": list(names), "value": list(values), "label": list(labels)}).head(MOST_BARS)
    figures = alt.Chart(data).mark_text(
        align=alt.expr("datum.value > 0.75 ? 'right' : 'left'"),
        dx=alt.expr("datum.value > 0.75 ? -5 : 5"),
        color="currentColor",
    )
    figures = figures.encode(alt.X("value:Q", title="Probability"), _row_labels(data["name"]), text="label:N")
    return alt.layer(bars, figures)


def pulls(
    features: pd.DataFrame, value: str, side: str, order: Sequence[str] = (), *, name_side: bool = False
) -> alt.Chart:
    """Draw a bar to the left or the right for each feature.

    Parameters
    ----------
    features
        A table with a ``feature`` column.
    value
        Its column of signed numbers.
    side
        Its column that names the class towards which each feature pulls.
    order
        All the classes of the corpus. Without them, a bar's sign gives its colour.
    name_side
        Whether each label also names the class.

    Returns
    -------
    altair.Chart
    """
    labels = features.feature.map(visible)
    if name_side:
        labels = labels + "  (" + features[side] + ")"
    # Two families can hold the same string. Thin spaces give each its own row.
    repeats = labels.groupby(labels).cumcount()
    labels = [label + "\u2009" * count for label, count in zip(labels, repeats, strict=True)]
    data = pd.DataFrame({"feature": labels, "value": features[value], "side": features[side]})

    height = len(data) * 16 + 70
    bars = alt.Chart(data).mark_bar()
    bars = bars.encode(
        alt.X("value:Q", title=value.capitalize(), axis=alt.Axis(tickCount=5)),
        _row_labels(data.feature),
        tooltip=["feature:N", alt.Tooltip("side:N", title=side), alt.Tooltip("value:Q", title=value, format=".3f")],
    )
    if not order:
        by_sign = alt.Scale(type="threshold", domain=[0], range=[colours.ORANGE, colours.BLUE])
        return bars.encode(alt.Color("value:Q", scale=by_sign, legend=None)).properties(height=height)
    legend = alt.Legend(title="Pulls towards", orient="top")
    by_side = alt.Color("side:N", scale=colours.scale(data.side, order), legend=legend)
    return bars.encode(by_side).properties(height=height + 40)


def places(data: pd.DataFrame, title: str, order: Sequence[str]) -> alt.LayerChart | alt.FacetChart:
    """Draw each author as a dot on one scale, with a line at zero.

    Parameters
    ----------
    data
        A table with ``author``, ``class``, ``named`` and ``place``.
    title
        What the two ends of the scale mean.
    order
        All the classes of the corpus.

    Returns
    -------
    altair.LayerChart
    """
    dots = alt.Chart(data).mark_point(filled=True, size=80, opacity=1)
    dots = dots.encode(
        alt.X("place:Q", title=title),
        _row_labels(data.author, grid=True),
        *colours.marks(data["class"], order, alt.Legend(title=None, orient="top", columns=2)),
        tooltip=["author:N", "class:N", "named:N", alt.Tooltip("place:Q", format=".2f")],
    )
    zero = alt.Chart(pd.DataFrame({"place": [0]})).mark_rule(color=colours.GREY).encode(alt.X("place:Q", title=title))
    return alt.layer(zero, dots, height=data.author.nunique() * 14 + 130)


def groups(members: pd.DataFrame) -> alt.LayerChart | alt.FacetChart:
    """Draw how like its own group each of the first `MOST_BARS` texts is, and how like the nearest other group.

    Parameters
    ----------
    members
        A table with ``text``, ``group``, and the likelihood ratios ``own`` and ``other``. Either may be missing.

    Returns
    -------
    altair.LayerChart
    """
    shown = members.head(MOST_BARS)
    shown = shown.assign(row=shown.group.astype(str) + ": " + shown.text)
    kinds = {"own": "Its own group", "other": "The nearest other"}
    data = shown.melt(["row", "group"], list(kinds), "likeness to", "ratio").dropna(subset="ratio")
    data["likeness to"] = data["likeness to"].map(kinds)
    numbers = shown.group.unique().tolist()

    axis = alt.Axis(format="~g", values=[10.0**power for power in range(-4, 5)], orient="top")
    x = alt.X("ratio:Q", title="Likelihood ratio", scale=alt.Scale(type="log"), axis=axis)
    y = _row_labels(shown.row, grid=True)
    shapes = alt.Scale(domain=list(kinds.values()), range=["circle", "cross"])
    key = alt.Legend(title=None, orient="top", symbolFillColor=colours.GREY, symbolStrokeWidth=0)
    by_group = alt.Scale(domain=numbers, range=list(colours.PALETTE))
    dots = alt.Chart(data).mark_point(filled=True, size=80, opacity=1)
    dots = dots.encode(
        x,
        y,
        alt.Shape("likeness to:N", scale=shapes, legend=key),
        alt.Color("group:N", scale=by_group, legend=None),
        tooltip=["row:N", "likeness to:N", alt.Tooltip("ratio:Q", format=".2~r")],
    )
    even = alt.Chart(pd.DataFrame({"ratio": [1]})).mark_rule(color=colours.GREY).encode(x)
    return alt.layer(even, dots, height=len(shown) * 16 + 130)


def strips(works: pd.DataFrame, column: str, order: Sequence[str]) -> alt.Chart:
    """Draw each work as a dot in its author's row.

    Parameters
    ----------
    works
        A table with ``author``, ``title`` and `column`.
    column
        The measure that places a dot. A work without a number there is left out.
    order
        All the authors of the corpus.

    Returns
    -------
    altair.Chart
    """
    data = pd.DataFrame(
        {
            "author": works.author.fillna(QUESTIONED),
            "title": works.title,
            "value": pd.to_numeric(works[column], errors="coerce"),
        }
    )
    data = data.dropna(subset="value")
    shown_authors = data.author.unique()[:MOST_BARS]
    data = data[data.author.isin(shown_authors)].head(MOST_DOTS)
    by_median = data.groupby("author").value.median().sort_values(kind="stable")

    axis = alt.Axis(format="d" if column == "year" else "")
    dots = alt.Chart(data, height=len(shown_authors) * ROW_HEIGHT + AXIS_HEIGHT).mark_circle(size=70, opacity=0.85)
    return dots.encode(
        alt.X("value:Q", title=column.capitalize(), scale=alt.Scale(zero=False), axis=axis),
        _row_labels(by_median.index.to_series(), grid=True),
        alt.Color("author:N", scale=colours.scale(data.author, order), legend=None),
        tooltip=["author:N", "title:N", alt.Tooltip("value:Q", title=column, format=".4~g")],
    )
