"""Trees of texts: Ward's clustering, its consensus over lengths of the word list, and the Newick format."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from stylo_core.io.frequencies import Frequencies
from stylo_core.models.distances import distances

CONSENSUS_TREES = 10


@dataclass(frozen=True)
class Branch:
    """A text, or a group of texts.

    Attributes
    ----------
    height
        The distance at which its children join; in a consensus tree, the number of levels below it.
    children
        Its parts. A leaf has none.
    leaf
        For a leaf, its text's row in the table.
    support
        In a consensus tree, the share of the trees that have this group.
    """

    height: float
    children: tuple[Branch, ...] = ()
    leaf: int = -1
    support: float | None = None

    def leaves(self) -> list[int]:
        """The rows of its texts, from left to right."""
        found = []
        waiting = [self]
        while waiting:
            branch = waiting.pop()
            waiting.extend(reversed(branch.children))
            if not branch.children:
                found.append(branch.leaf)
        return found


@dataclass(frozen=True)
class Tree:
    """A tree with the names of its texts.

    Attributes
    ----------
    root
        The group of all the texts.
    texts
        Their names, by `Branch.leaf`.
    """

    root: Branch = field(repr=False)
    texts: list[str]

    def newick(self) -> str:
        """The tree as programs such as FigTree and R's ape read it.

        Every name is quoted, so that its commas, brackets and underscores stay part of it. A branch's length is the
        difference in height from its parent, and a consensus group is labelled with its support.
        """
        pieces = []
        # A tree of near copies can be thousands of levels deep, which is too deep for recursion.
        waiting: list[str | Branch] = [";\n", self.root]
        while waiting:
            item = waiting.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif item.children:
                waiting.extend(reversed(_group_pieces(item)))
            else:
                name = " ".join(self.texts[item.leaf].splitlines())
                pieces.append("'" + name.replace("'", "''") + "'")
        return "".join(pieces)


def tree_of(table: Frequencies, measure: str = "cosine", *, consensus: bool = False) -> Tree:
    """Join the nearest texts, and then the nearest groups, until one group is left.

    A tree always finds groups, also among texts by one hand. The consensus tree keeps those that do not hinge on the
    length of the word list.

    Parameters
    ----------
    table
        From 2 to 5,000 texts, as from `tabulate`.
    measure
        "cosine", "burrows", "eder", "argamon" or "minmax".
    consensus
        Keep the groups found in at least half of ten trees, on a tenth to all of the features.

    Returns
    -------
    Tree

    Examples
    --------
    >>> table = Frequencies(["a", "b", "c"], ["the", "of"], np.array([[6.0, 4.0], [6.0, 4.0], [3.0, 2.0]]))
    >>> tree_of(table, "minmax").newick().strip()
    "('c':0.666667,('a':0,'b':0):0.666667);"
    """
    root = consensus_tree(table, measure) if consensus else ward_tree(table, measure)
    return Tree(root, table.texts)


def ward_tree(table: Frequencies, measure: str) -> Branch:
    """The root of the tree that stylo draws by default."""
    branches = [Branch(0, leaf=row) for row in range(len(table.texts))]
    for first, second, height, _ in _merges(table, measure):
        branches.append(Branch(float(height**2), (branches[int(first)], branches[int(second)])))
    return branches[-1]


def consensus_tree(table: Frequencies, measure: str, trees: int = CONSENSUS_TREES) -> Branch:
    """The root of the groups found in at least half of the Ward trees on a tenth, two tenths, up to all features."""
    sizes = sorted({max(len(table.features) * step // trees, 2) for step in range(1, trees + 1)})
    votes = Counter(group for size in sizes for group in _groups(table.select(size), measure))

    kept = [group for group, count in votes.most_common() if 2 * count > len(sizes)]
    for group, count in votes.items():
        # Two groups with exactly half the votes each may contradict one another.
        if 2 * count == len(sizes) and all(_can_share_a_tree(group, other) for other in kept):
            kept.append(group)

    # Smaller groups are built first, so a group's children are the largest branches so far that hold its texts.
    branch_of_text = {row: Branch(0, leaf=row) for row in range(len(table.texts))}
    for group in sorted(kept, key=len):
        members = [branch_of_text[row] for row in sorted(group)]
        children = tuple({id(branch): branch for branch in members}.values())
        height = max(child.height for child in children) + 1
        joined = Branch(height, children, support=votes[group] / len(sizes))
        branch_of_text.update(dict.fromkeys(group, joined))
    return branch_of_text[0]


def _merges(table: Frequencies, measure: str) -> np.ndarray:
    """stylo's default is R's "ward.D", which is SciPy's Ward on the square roots of the distances."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    condensed = squareform(distances(table.values, measure), checks=False)
    return linkage(np.sqrt(condensed), "ward")


def _groups(table: Frequencies, measure: str) -> list[frozenset[int]]:
    groups = [frozenset([row]) for row in range(len(table.texts))]
    for first, second, _, _ in _merges(table, measure):
        groups.append(groups[int(first)] | groups[int(second)])
    return groups[len(table.texts) :]


def _can_share_a_tree(first: frozenset[int], second: frozenset[int]) -> bool:
    return first <= second or second <= first or first.isdisjoint(second)


def _group_pieces(group: Branch) -> list[str | Branch]:
    pieces: list[str | Branch] = []
    for child in group.children:
        pieces += ["," if pieces else "(", child, f":{group.height - child.height:g}"]
    return [*pieces, ")" if group.support is None else f"){group.support:g}"]
