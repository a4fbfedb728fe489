"""The exhibits of `stylo-lab distances`: who is near whom. None needs the texts to have authors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylo_core.errors import StyloError
from stylo_core.explore.maps import map_of
from stylo_core.explore.nearest import edge_list, nearest_texts
from stylo_core.explore.trees import Tree, tree_of
from stylo_core.export.charts import bars, grids, maps, trees
from stylo_core.export.exhibit import Exhibit
from stylo_core.io.frequencies import Frequencies
from stylo_core.io.spreadsheet import csv_bytes
from stylo_core.models import distances as measures

MOST_LEAVES = 300
DIRECTIONS = 20
"""The map names the strongest feature in each of so many directions."""
UNLABELLED = "(none)"


@dataclass(frozen=True, eq=False)
class Texts:
    """Texts to be compared, and how.

    Attributes
    ----------
    table
        Their frequencies of the chosen features.
    measure
        One of `models.distances.MEASURES`.
    authors
        Each text's author, or None.
    classes
        Each text's value in the column that colours the charts, or None.
    order
        All the values of that column, which fix their colours.
    """

    table: Frequencies
    measure: str
    authors: Sequence[str | None]
    classes: Sequence[str | None]
    order: Sequence[str]

    @property
    def class_names(self) -> list[str]:
        """`classes`, with a name for the texts that have none."""
        return [name or UNLABELLED for name in self.classes]

    def matrix(self) -> np.ndarray:
        """The distance between every two texts."""
        measures.check_size(len(self.table.texts))
        return measures.distances(self.table.values, self.measure)


def distances(texts: Texts) -> Exhibit:
    """The square table of distances, and its heat map."""
    names = texts.table.texts
    matrix = pd.DataFrame(texts.matrix(), names, names)
    shading = grids.Shading("Distance (deeper is nearer)", ".2~f", exponent=0.5, is_reversed=True)
    between_others = matrix.mask(np.eye(len(names), dtype=bool))
    chart = grids.heat_map(between_others, rows="Text", columns="Text", value="Distance", form=".2f", shading=shading)
    note = (
        f"The chart shows the first {grids.MOST_ROWS} texts; the table has all." if len(names) > grids.MOST_ROWS else ""
    )
    return Exhibit("distances", matrix.rename_axis("text").reset_index(allow_duplicates=True), chart, note=note)


def style_map(texts: Texts) -> Exhibit:
    """The texts on their first two principal components, among the features that pull each way."""
    found = map_of(texts.table)
    points = found.points.rename(columns={"text": "work"})
    points.insert(1, "class", texts.class_names)
    features = found.loadings.assign(feature=found.loadings.feature.map(bars.visible))
    angles = np.arctan2(features.y, features.x)
    directions = np.floor(angles / (2 * np.pi) * DIRECTIONS)
    strengths = np.hypot(features.x, features.y)
    strongest = features.loc[strengths.groupby(directions).idxmax()]
    axes = (f"First component ({found.shares[0]:.0%})", f"Second component ({found.shares[1]:.0%})")
    return Exhibit("map", points, maps.scatter(points, texts.order, axes, strongest))


def loadings(texts: Texts) -> Exhibit:
    """Each feature's correlation with the map's two components."""
    table = map_of(texts.table).loadings.rename(columns={"x": "first", "y": "second"})
    return Exhibit("loadings", table.assign(feature=table.feature.map(bars.visible)))


def tree(texts: Texts, *, consensus: bool = False) -> Exhibit:
    """Ward's tree, or the consensus of ten. The table has a row for each node, with its parent."""
    if len(texts.table.texts) > MOST_LEAVES:
        raise StyloError(
            f"A tree of over {MOST_LEAVES} texts cannot be read; narrow the corpus, take longer slices, or save the "
            "tree as Newick."
        )
    found = tree_of(texts.table, texts.measure, consensus=consensus)
    title = "Groups found in at least half of ten trees" if consensus else "Distance"
    chart = trees.tree(found.root, found.texts, texts.class_names, texts.order, title)
    return Exhibit("consensus-tree" if consensus else "dendrogram", _nodes(found), chart)


def _nodes(found: Tree) -> pd.DataFrame:
    rows: list[tuple[object, ...]] = []
    waiting = [(found.root, 0)]
    while waiting:
        branch, parent = waiting.pop()
        number = len(rows) + 1
        text = None if branch.children else found.texts[branch.leaf]
        rows.append((number, parent or None, text, float(branch.height), branch.support))
        waiting += [(child, number) for child in reversed(branch.children)]
    table = pd.DataFrame(rows, columns=["node", "parent", "text", "height", "support"])
    return table.astype({"parent": "Int64"}).dropna(axis=1, how="all")


def nearest(texts: Texts) -> Exhibit:
    """Each text's nearest other text: among those with an author, if two or more have one."""
    is_known = np.array([bool(author) for author in texts.authors])
    among_known = is_known.sum() >= 2
    found = nearest_texts(texts.table, texts.measure, among=is_known if among_known else None)
    places = found.places[:, 0]
    names = np.array(found.texts, object)
    authors = np.array(texts.authors, object)
    table = pd.DataFrame(
        {
            "text": names,
            "author": authors,
            "nearest": names[places],
            "nearest author": authors[places],
            "distance": found.distances[:, 0],
        }
    )
    whom = "nearest text with an author" if among_known else "nearest other text"
    note = f"Each text's {whom}. Every text has one, even if its author wrote nothing else here."
    return Exhibit("nearest", table, note=note)


def newick(texts: Texts, *, consensus: bool = False) -> str:
    """The tree, for programs such as FigTree."""
    return tree_of(texts.table, texts.measure, consensus=consensus).newick()


def gephi_edges(texts: Texts) -> bytes:
    """The network of nearest neighbours, as a CSV file for Gephi."""
    edges = edge_list(texts.table, texts.measure)
    # The mark that Excel needs would become part of the first heading, which must read "Source".
    return csv_bytes(edges.columns, edges.itertuples(index=False)).decode("utf-8-sig").encode("utf-8")
