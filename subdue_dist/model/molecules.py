"""The labels of atoms and bonds, and a pattern of them as SMARTS.

The labels say all that the SMARTS does. So a pattern is known for a part of a molecule wherever
it has been stored, and a SMARTS matcher finds it in the same molecules as we do.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

_PERIODIC_TABLE = """* H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu
Zn Ga Ge As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu
Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk
Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og"""
ELEMENTS = _PERIODIC_TABLE.split()
"""By atomic number."""
OTHER_BOND = "other bond"
BONDS = {"single": "-", "double": "=", "triple": "#", "aromatic": ":", OTHER_BOND: "!-&!=&!#&!:"}
"""The SMARTS of each bond's label."""

_CARBON = 6
_CASED = ("B", "C", "N", "O", "P", "S")
"""In SMARTS, the case of these symbols says whether the atom is aromatic."""
_RARELY_AROMATIC = ("Si", "As", "Se", "Te")
_LAST_SYMBOL = 103  # matchers disagree on the symbols of later elements
_ATOM = re.compile(r"\[(\*|[A-Za-z][a-z]?)([+-]\d{0,3})?\]")
_GROUP = re.compile(r"(?:PS_)?(SUB|VAR)_(\d+)")

Bonds = Iterable[tuple[int, int, str, bool]]


class Atom(NamedTuple):
    number: int
    is_aromatic: bool = False
    charge: int = 0

    @property
    def symbol(self) -> str:
        return ELEMENTS[self.number]

    @property
    def sign(self) -> str:
        return {0: "", 1: "+", -1: "-"}.get(self.charge, f"{self.charge:+}")

    @property
    def label(self) -> str:
        """As in SMILES. Carbon's charge is left out, or else every SMARTS would be full of +0."""
        is_lower = self.is_aromatic and self.symbol in _CASED + _RARELY_AROMATIC
        sign = self.sign * (self.number != _CARBON)
        return f"[{self.symbol.lower() if is_lower else self.symbol}{sign}]"

    @property
    def query(self) -> str:
        """What stands between the brackets of a SMARTS atom that matches just this label."""
        symbol, charge = self.symbol, self.sign or "+0"
        if symbol in _CASED:
            return (symbol.lower() if self.is_aromatic else symbol) + charge * (symbol != "C")
        if symbol in _RARELY_AROMATIC:
            return f"#{self.number}&{'a' if self.is_aromatic else 'A'}&{charge}"
        return (symbol if 1 < self.number <= _LAST_SYMBOL else f"#{self.number}") + charge


@lru_cache(1024)
def atom_of(label: str) -> Atom | None:
    found = _ATOM.fullmatch(label)
    if not found or found[1].capitalize() not in ELEMENTS:
        return None
    sign = found[2] or "0"
    charge = int(sign + "1" * (sign in "+-"))
    atom = Atom(ELEMENTS.index(found[1].capitalize()), found[1].islower(), charge)
    return atom if atom.label == label else None


def are_molecular(labels: Iterable[str]) -> bool:
    """Whether all the labels of a graph are those of atoms and bonds."""
    return all(label in BONDS or atom_of(label) for label in labels)


def is_molecule(vertices: Sequence[str], edges: Bonds) -> bool:
    """Substructures and variables may stand among the atoms."""
    if not all(map(_atom_smarts, vertices)):
        return False
    pairs = set()
    for source, target, label, directed in edges:
        pair = (source, target) if source < target else (target, source)
        if directed or label not in BONDS or source == target or pair in pairs:
            return False
        pairs.add(pair)
    return bool(pairs) or any(map(atom_of, vertices))


def smarts(vertices: Sequence[str], edges: Bonds) -> str | None:
    """None for what is no part of a molecule. The substructure SUB_2 is the atom `[*:2]`."""
    if not is_molecule(vertices, edges):
        return None
    neighbours: list[list[tuple[int, int, str]]] = [[] for _ in vertices]
    for edge, (source, target, label, _) in enumerate(edges):
        neighbours[source].append((target, edge, BONDS[label]))
        neighbours[target].append((source, edge, BONDS[label]))
    return _written([str(_atom_smarts(label)) for label in vertices], neighbours)


@lru_cache(1024)
def _atom_smarts(label: str) -> str | None:
    if group := _GROUP.fullmatch(label):
        return f"[*:{group[2]}]" if group[1] == "SUB" else "*"
    atoms = list(map(atom_of, label.removesuffix("|...").split("|")))
    if not all(atoms):
        return None
    if label.endswith("|..."):  # a variable with more labels than its vertex shows
        return "*"
    query = ",".join(atom.query for atom in atoms if atom)
    return query if query in ("C", "c") else f"[{query}]"


def _written(atoms: list[str], neighbours: list[list[tuple[int, int, str]]]) -> str:
    """A depth-first walk gives the chains and branches. The edges that it leaves close rings."""
    branches: dict[int, list[tuple[int, str]]] = {}
    walked, roots = set(), []
    for root in sorted(range(len(atoms)), key=lambda atom: len(neighbours[atom]) != 1):
        if root in branches:
            continue
        roots.append(root)
        branches[root], path = [], [(root, iter(neighbours[root]))]
        while path:
            atom, untried = path[-1]
            for other, edge, bond in untried:
                if other not in branches:
                    branches[atom].append((other, bond))
                    branches[other] = []
                    walked.add(edge)
                    path.append((other, iter(neighbours[other])))
                    break
            else:
                path.pop()
    size: dict[int, int] = {}
    for atom in reversed(branches):
        size[atom] = 1 + sum(size[other] for other, _ in branches[atom])
    parts: list[str] = []
    open_rings: dict[int, int] = {}
    pending: list[int | str] = [item for root in reversed(roots) for item in (root, ".")][:-1]
    while pending:
        if isinstance(item := pending.pop(), str):
            parts.append(item)
            continue
        closures = [(edge, bond) for _, edge, bond in neighbours[item] if edge not in walked]
        parts.append(atoms[item] + _ring_marks(closures, open_rings))
        # The largest branch continues the chain.
        for place, (other, bond) in enumerate(sorted(branches[item], key=lambda b: -size[b[0]])):
            pending += (")", other, f"({bond}") if place else (other, bond)
    return "".join(parts)


def _ring_marks(closures: list[tuple[int, str]], open_rings: dict[int, int]) -> str:
    """`open_rings` has the number of each edge that has been begun and not yet ended."""
    marks, taken = "", set(open_rings.values())
    for edge, bond in closures:
        if number := open_rings.pop(edge, 0):
            marks += bond
        else:
            number = open_rings[edge] = next(free for free in count(1) if free not in taken)
            taken.add(number)
        marks += str(number) if number < 10 else f"%{number}" if number < 100 else f"%({number})"
    return marks
