"""Says why a given pattern can have no instance, since that is often a slip in the input."""

from collections.abc import Sequence

from subdue_dist.common.io.terminal import printable
from subdue_dist.isomorphism.plan import contacts_of
from subdue_dist.model.part import Catalogue
from subdue_dist.model.pattern import Edge, Pattern


def why_impossible(patterns: Sequence[Pattern], catalogue: Catalogue) -> str | None:
    """Names the first edge of the patterns that is unlike any of the graph."""
    for number, pattern in enumerate(patterns, 1):
        if contacts_of(pattern, catalogue) is not None:
            continue
        for edge in pattern.edges:
            if contacts_of(alone := _alone(pattern, edge), catalogue) is None:
                text = f"Pattern {number} cannot occur: the graph has no edge {alone}"
                turned = edge._replace(source=edge.target, target=edge.source)
                others = (each._replace(directed=not edge.directed) for each in (edge, turned))
                if any(contacts_of(_alone(pattern, each), catalogue) for each in others):
                    kind = "undirected" if edge.directed else "directed"
                    text += f", only {kind} ones; see --undirected"
                return printable(text)
    return None


def _alone(pattern: Pattern, edge: Edge) -> Pattern:
    labels = tuple(pattern.vertices[end] for end in dict.fromkeys(edge[:2]))
    return Pattern(labels, (edge._replace(source=0, target=len(labels) - 1),))
