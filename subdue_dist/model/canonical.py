"""The canonical numbering of a graph's vertices, by individualization and refinement.

As in nauty (McKay and Piperno, 2014), each vertex of a tied class is individualized in turn and the
least outcome is kept, skipping vertices that a known automorphism maps to one already tried. As in
bliss (Junttila and Kaski, 2011), parts that the colours leave independent are numbered separately,
so stars, cliques and repeated branches need no search.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from subdue_dist.model.refinement import Arc, Colouring, Refiner

Neighbours = dict[int, dict[int, int]]
"""For each vertex, the code of its one arc to each neighbour."""
Colours = dict[int, int]
Certificate = tuple[list[int], list[Arc]]
"""A graph's colours and arcs under some numbering."""


def coded(
    vertices: Sequence[str], edges: Sequence[tuple[int, int, str, bool]]
) -> tuple[list[str], list[int], list[Arc]]:
    """The sorted labels, and in codes that refer to them each vertex's colour and the arcs."""
    labels = sorted({*vertices, *(edge[2] for edge in edges)})
    code = {label: 3 * number for number, label in enumerate(labels, 1)}
    arcs = []
    for source, target, label, directed in edges:
        arcs += [(source, target, code[label] + directed)]
        arcs += [(target, source, code[label] + 2 * directed)]
    return labels, [code[label] for label in vertices], arcs


def certificate(colours: Sequence[int], arcs: Sequence[Arc]) -> Certificate:
    """The coloured graph, renumbered so that isomorphic ones, and no others, become the same."""
    simple_colours, simple_arcs = _simplified(colours, arcs)
    colouring = Refiner(len(colours), simple_arcs).refined(simple_colours)
    neighbours: Neighbours = {vertex: {} for vertex in range(len(colours))}
    for source, target, code in simple_arcs:
        neighbours[source][target] = code
    order = _canonical_order(neighbours, dict(enumerate(colouring.colours.tolist())))
    return [colours[vertex] for vertex in order], _renumbered(arcs, order)


def _simplified(colours: Sequence[int], arcs: Sequence[Arc]) -> tuple[Sequence[int], Sequence[Arc]]:
    """With parallel arcs joined into one, and loops made part of their vertex's colour."""
    if len({arc[:2] for arc in arcs}) == len(arcs):
        return colours, arcs
    bundles = defaultdict(list)
    for source, target, code in sorted(arcs):
        bundles[source, target].append(code)
    own = [(colour, *bundles.pop((vertex, vertex), ())) for vertex, colour in enumerate(colours)]
    distinct = sorted({*own, *map(tuple, bundles.values())})
    rank = {codes: number for number, codes in enumerate(distinct)}
    joined = [(*ends, rank[tuple(codes)]) for ends, codes in bundles.items()]
    return [rank[codes] for codes in own], joined


def _canonical_order(neighbours: Neighbours, colours: Colours) -> list[int]:
    """`colours` must be refined, and have just the graph's vertices."""
    sizes = Counter(colours.values())
    if len(sizes) == len(colours):
        return sorted(colours, key=colours.__getitem__)
    # Arcs that join all of one class to all of another say nothing that the colours do not.
    tied = [vertex for vertex, colour in colours.items() if sizes[colour] > 1]
    kept: Neighbours = {}
    for vertex in tied:
        own = neighbours[vertex]
        seen = Counter((colours[other], code) for other, code in own.items())
        kept[vertex] = {
            other: code
            for other, code in own.items()
            if seen[colours[other], code]
            < sizes[colours[other]] - (colours[other] == colours[vertex])
        }
    alone = [vertex for vertex in colours if not kept.get(vertex)]
    order = sorted(alone, key=colours.__getitem__)
    outcomes = []
    for component in _components({vertex: own for vertex, own in kept.items() if own}):
        own_colours = {vertex: colours[vertex] for vertex in component}
        if sum(map(len, component.values())) == 2 * (len(component) - 1):
            own_order = _tree_order(component, own_colours)
        elif len(component) < len(colours):
            own_order = _canonical_order(component, own_colours)
        else:
            own_order = _searched_order(component, own_colours)
        outcomes.append((_under(own_order, component, own_colours), own_order))
    return order + [vertex for _, own_order in sorted(outcomes) for vertex in own_order]


def _components(neighbours: Neighbours) -> Iterator[Neighbours]:
    """Empties `neighbours`."""
    while neighbours:
        component = dict([neighbours.popitem()])
        queue = list(component)
        for vertex in queue:
            for other in component[vertex]:
                if other not in component:
                    component[other] = neighbours.pop(other)
                    queue.append(other)
        yield component


def _tree_order(neighbours: Neighbours, colours: Colours) -> list[int]:
    """Breadth first. In a tree, vertices of one colour are symmetric, so ties do not matter."""
    order = [min(colours, key=colours.__getitem__)]
    reached = set(order)
    for vertex in order:
        steps = sorted((colours[other], code, other) for other, code in neighbours[vertex].items())
        order += [other for *_, other in steps if other not in reached]
        reached.update(neighbours[vertex])
    return order


def _searched_order(neighbours: Neighbours, colours: Colours) -> list[int]:
    vertices = list(colours)
    refiner = Refiner(len(vertices), _renumbered(_arcs(neighbours), vertices))
    children = _children(refiner, refiner.refined(list(colours.values())))
    least = min(child.digest for child in children)
    orders = [
        _canonical_order(neighbours, dict(zip(vertices, child.colours.tolist(), strict=True)))
        for child in children
        if child.digest == least
    ]
    return min(orders, key=lambda order: _under(order, neighbours, colours))


def _children(refiner: Refiner, colouring: Colouring) -> list[Colouring]:
    """Individualize at least one vertex of each orbit in the smallest tied class."""
    colours = colouring.colours.tolist()
    _, chosen = min((size, colour) for colour, size in Counter(colours).items() if size > 1)
    candidates = [vertex for vertex, colour in enumerate(colours) if colour == chosen]
    # Automorphisms between vertices that lie far apart join more orbits.
    if len(candidates) > 8:
        Random(0).shuffle(candidates)
    orbit = {vertex: {vertex} for vertex in candidates}
    children: list[Colouring] = []
    tried: set[int] = set()
    leaves: dict[bytes, list[int]] = {}
    for vertex in candidates:
        if not orbit[vertex].isdisjoint(tried):
            continue
        tried.add(vertex)
        child = refiner.individualized(colouring, vertex)
        leaf = refiner.discrete(child).colours
        order = leaf.argsort().tolist()
        earlier = leaves.setdefault(leaf[order].tobytes(), order)
        if earlier is order:
            children.append(child)
        for one, other in zip(order, earlier, strict=True):
            if one in orbit and other not in orbit[one]:
                smaller, larger = sorted((orbit[one], orbit[other]), key=len)
                larger |= smaller
                orbit |= dict.fromkeys(smaller, larger)
    return children


def _under(order: list[int], neighbours: Neighbours, colours: Colours) -> Certificate:
    return [colours[vertex] for vertex in order], _renumbered(_arcs(neighbours), order)


def _arcs(neighbours: Neighbours) -> Iterator[Arc]:
    return ((one, other, code) for one, own in neighbours.items() for other, code in own.items())


def _renumbered(arcs: Iterable[Arc], order: list[int]) -> list[Arc]:
    number = {vertex: place for place, vertex in enumerate(order)}
    return sorted([(number[source], number[target], code) for source, target, code in arcs])
