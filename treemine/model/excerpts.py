"""An occurrence as its source: its sentence, its lines of code, its record or its element."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from subdue_dist.common.io.excerpts import MOST_LETTERS, Excerpt, shortened
from subdue_dist.common.io.terminal import printable
from treemine.model.forest import Forest, Origin

Piece = tuple[str, bool]
"""Some text, and whether it is marked."""
Spell = Callable[[int, bool], tuple[list[Piece], str]]
"""From a node and whether it is marked, what comes before its children and after them."""

_MOST_MARKED = MOST_LETTERS // 2
_OTHER_NODES, _OTHER_CHILDREN, _LONGEST_PATH = 12, 4, 8
_WORDS_AROUND = 1000


def source_of(forest: Forest, nodes: Sequence[int]) -> Excerpt:
    """The input around some nodes of one tree, such as a row of `SubtreeMatcher.mappings`.

    Trees that have no other source, or whose file has changed, are spelled as `A(B, C)`.
    """
    marked = sorted(set(map(int, nodes)))[:_MOST_MARKED]
    found = forest.origin.excerpt(forest, marked) or as_calls(forest, marked)
    return found._replace(place=found.place or f"tree {forest.tree_id(forest.tree[marked[0]])}")


def children(forest: Forest, node: int) -> Iterator[int]:
    child = node + 1
    while child < forest.end[node]:
        yield child
        child = int(forest.end[child])


def lowest(forest: Forest, nodes: Sequence[int]) -> list[int]:
    """Those of the sorted nodes that have none of the others below them."""
    following = [*nodes[1:], forest.n_nodes]
    return [node for node, then in zip(nodes, following, strict=True) if then >= forest.end[node]]


def outline(
    forest: Forest,
    nodes: Sequence[int],
    spell: Spell,
    between: str,
    is_whole: Callable[[int], bool] = lambda node: False,
    levels: int = 3,
) -> Excerpt:
    """The sorted nodes and a few others, in a nested notation. `…` stands for the rest.

    The spelling of a node that `is_whole` includes all that is below it. The others are at most
    `levels` below the given ones.
    """
    shown, marked = _surroundings(forest, nodes, levels), set(nodes)
    pieces: list[Piece] = []
    open_nodes: list[tuple[int, str]] = []
    reached = shown[0]
    for node in [*shown, forest.n_nodes]:
        while open_nodes and forest.end[open_nodes[-1][0]] <= node:
            above, closing = open_nodes.pop()
            if reached < forest.end[above]:
                pieces.append((between * (reached > above + 1) + "…", False))
            pieces.append((closing, False))
            reached = int(forest.end[above])
        if node == forest.n_nodes:
            break
        if node < reached:
            continue
        if open_nodes:
            gap = between * (reached > open_nodes[-1][0] + 1) + f"…{between}" * (reached < node)
            pieces.append((gap, False))
        opening, closing = spell(node, node in marked)
        pieces += opening
        open_nodes.append((node, closing))
        reached = int(forest.end[node]) if is_whole(node) else node + 1
    return shortened(pieces)


def _surroundings(forest: Forest, nodes: Sequence[int], levels: int) -> list[int]:
    top = nodes[0]
    while forest.end[top] <= nodes[-1]:
        top = int(forest.parent[top])
    shown = {top, *nodes}
    for node in nodes:
        for _ in range(_LONGEST_PATH):
            if node != top:
                shown.add(node := int(forest.parent[node]))
    # The content of the lowest nodes, such as an element's text, says the most.
    waiting = [(node, levels) for node in (*lowest(forest, nodes), *sorted(shown))]
    most = len(shown) + len(nodes) + _OTHER_NODES
    for node, left in waiting:
        for child in islice(children(forest, node), _OTHER_CHILDREN if left else 0):
            if child not in shown and len(shown) < most:
                shown.add(child)
                waiting.append((child, left - 1))
    return sorted(shown)


def as_calls(forest: Forest, nodes: Sequence[int], with_ids: bool = False) -> Excerpt:
    """`A(B, C)`, perhaps with the id after each marked label."""

    def spell(node: int, is_marked: bool) -> tuple[list[Piece], str]:
        is_inner = bool(forest.end[node] > node + 1)
        label = printable(forest.labels[forest.label[node]][:MOST_LETTERS]) or '""'
        id_ = f" #{forest.node_id(node)}" if with_ids and is_marked else ""
        return [(label, is_marked), (id_ + "(" * is_inner, False)], ")" * is_inner

    return outline(forest, nodes, spell, ", ", levels=1)


class Phrases(Origin):
    """Parse trees, whose words are leaves that have no siblings."""

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        tree = forest.tree[nodes[0]]
        first = max(int(forest.tree_start[tree]), nodes[0] - _WORDS_AROUND)
        end = min(int(forest.tree_start[tree + 1]), nodes[-1] + _WORDS_AROUND)
        words = [node for node in range(first, end) if forest.end[node] == node + 1]
        if any(forest.parent[w] != w - 1 or forest.end[w - 1] != w + 1 or not w for w in words):
            return None
        phrases = lowest(forest, nodes)
        runs: list[tuple[int, list[str]]] = []
        for word in words:
            phrase = bisect_right(phrases, word) - 1
            phrase = phrase if phrase >= 0 and word < forest.end[phrases[phrase]] else -1
            if not runs or runs[-1][0] != phrase:
                runs.append((phrase, []))
            runs[-1][1].append(forest.labels[forest.label[word]])
        pieces = [[(" ", False), (" ".join(run), phrase >= 0)] for phrase, run in runs]
        return shortened([piece for pair in pieces for piece in pair][1:])
