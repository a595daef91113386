"""Atoms and bonds as a skeletal formula, at the places that RDKit gives them."""

from collections.abc import Sequence
from importlib.util import find_spec

from subdue_dist.common.pictures.diagram import Diagram, Link, Node
from subdue_dist.model.molecules import OTHER_BOND, are_molecular, atom_of, is_molecule

_POINTS = 21
"""In an ångström, of which RDKit gives a bond 1.5."""
_GAP, _INSET, _INSET_AT_TEXT = 5.0, 0.14, 0.3
_ROOM_FOR_NAMES = 2
"""Bonds are so many times longer where a name such as SUB_1 stands among the atoms."""
_INKS = {"N": "#1f4fd1", "O": "#d11f1f", "S": "#9a7d00", "P": "#c45f00", "I": "#7a1fa2"}
_INKS |= {"F": "#15803d", "Cl": "#15803d", "Br": "#8c3b1f"}
_RAISED = str.maketrans("+-0123456789", "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def can_draw_molecule(nodes: Sequence[Node], links: Sequence[Link]) -> bool:
    """Without RDKit a molecule is drawn as any other graph is."""
    labels = [node.label for node in nodes]
    return is_molecule(labels, (link[:4] for link in links)) and find_spec("rdkit") is not None


def skeletal_formula(nodes: Sequence[Node], links: Sequence[Link], note: str) -> Diagram:
    """A pattern may hold part of a ring, so an aromatic bond gets a dashed second line."""
    places, rings = _layout(len(nodes), links)
    if not are_molecular(node.label for node in nodes):
        places = [place * _ROOM_FOR_NAMES for place in places]
    bonded = {end for link in links for end in link[:2]}
    drawn = [_atom(node, places[at], at in bonded) for at, node in enumerate(nodes)]
    if any(node.role == "odd" for node in nodes) or any(link.role == "odd" for link in links):
        drawn = [atom._replace(ink="") for atom in drawn]  # oxygen's red would pass for a mark
    lines = []
    for link in links:
        is_dashed = link.dashed or link.label == OTHER_BOND
        lines.append(link._replace(label="", caption="", dashed=is_dashed))
        start, end = places[link.source], places[link.target]
        along = end - start
        across = along * 1j * _GAP / (abs(along) or 1)
        if ((_inner_side(link, links, rings, places) - start) * across.conjugate()).real < 0:
            across = -across
        cuts = [_INSET_AT_TEXT if drawn[at].label else _INSET for at in link[:2]]
        for side in {"double": [1], "aromatic": [1], "triple": [1, -1]}.get(link.label, []):
            is_dashed = link.dashed or link.label == "aromatic"
            lines.append(Link(len(drawn), len(drawn) + 1, role=link.role, dashed=is_dashed))
            for point in (start + cuts[0] * along, end - cuts[1] * along):
                point += side * across
                drawn.append(Node("", role=link.role, place=(point.real, point.imag)))
    return Diagram(drawn, lines, note=note)


def _atom(node: Node, place: complex, is_bonded: bool) -> Node:
    text, ink = node.label, ""
    if atom := atom_of(node.label):
        charge = atom.sign[1:] + atom.sign[:1]
        is_corner = atom.symbol == "C" and is_bonded and node.role != "odd"
        text = "" if is_corner else atom.symbol + charge.translate(_RAISED)
        ink = _INKS.get(atom.symbol, "")
    return Node(text, "", node.role, (place.real, place.imag), ink)


def _layout(count: int, links: Sequence[Link]) -> tuple[list[complex], list[Sequence[int]]]:
    """The place of each atom, and the atoms of each ring, the smallest first."""
    from rdkit import Chem
    from rdkit.Chem import rdDepictor

    molecule = Chem.RWMol()
    for _ in range(count):
        molecule.AddAtom(Chem.Atom(0))
    for link in links:
        kind = Chem.BondType.TRIPLE if link.label == "triple" else Chem.BondType.SINGLE
        molecule.AddBond(link.source, link.target, kind)
        for end in link[:2] if link.label == "triple" else ():
            molecule.GetAtomWithIdx(end).SetHybridization(Chem.HybridizationType.SP)
    molecule.UpdatePropertyCache(strict=False)
    rdDepictor.Compute2DCoords(molecule)
    places = [complex(x, y) * _POINTS for x, y, _ in molecule.GetConformer().GetPositions()]
    return places, sorted(map(list, Chem.GetSSSR(molecule)), key=len)


def _inner_side(
    link: Link, links: Sequence[Link], rings: list[Sequence[int]], places: list[complex]
) -> complex:
    """A point on the side of the bond's second line: in its ring, or else among its like."""
    ends = {link.source, link.target}
    beside = [other for other in links if ends & set(other[:2])]
    alike = [other for other in beside if other.label == link.label]
    near = {end for other in (alike if len(alike) > 1 else beside) for end in other[:2]}
    own = [ring for ring in rings if ends <= set(ring)]
    atoms = max(own, key=lambda ring: len(near.intersection(ring)), default=list(near))
    return sum(places[atom] for atom in atoms) / len(atoms)
