"""RDKit's molecules as the examples of a graph."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.extras import require
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.formats.assemble import Edges, Examples, Labels, Vertices, assemble
from subdue_dist.model.graph import Graph
from subdue_dist.model.molecules import BONDS, OTHER_BOND, Atom

_MOST_NAMED = 50


class Record(NamedTuple):
    place: str
    """Such as `line 7`."""
    molecule: Any
    """Or, as text, why there is none."""
    name: str = ""
    text: str = ""
    """What a message calls it if it has no name."""


def chem() -> ModuleType:
    require("rdkit", "molecules", "reading molecules needs RDKit")
    import rdkit.Chem

    return rdkit.Chem


def quietly() -> AbstractContextManager[Any]:
    """RDKit's own messages do not say which record they are about."""
    return chem().rdBase.BlockLogs()


def rejection(unchecked: Any) -> str:
    """Why RDKit rejects a molecule, from what it parses without checking the chemistry."""
    problems = chem().DetectChemistryProblems(unchecked) if unchecked else ()
    return " ".join(problems[0].Message().split()) if problems else "RDKit cannot parse it"


def from_rdkit(molecules: Sequence[Any], note: Note) -> Graph:
    """They are taken as they are. RDKit gives None for a molecule that it rejects."""
    records = (
        Record(f"item {index}", "it is None")
        if molecule is None
        else Record(f"item {index}", molecule, name_of(molecule))
        for index, molecule in enumerate(molecules)
    )
    return molecule_graph(records, None, note)[0]


def name_of(molecule: Any) -> str:
    return molecule.GetProp("_Name").strip() if molecule.HasProp("_Name") else ""


def molecule_graph(
    records: Iterable[Record], path: PathName | None, note: Note
) -> tuple[Graph, list[int]]:
    """The graph, and the position among the records of each of its examples."""
    atoms: dict[tuple[int, bool, int], int] = {}
    codes: list[int] = []
    bonds: list[int] = []
    start, bond_start, kept, names, rejected = [0], [0], [], [], []
    for position, (place, molecule, name, text) in enumerate(records):
        if isinstance(molecule, str) or not molecule.GetNumAtoms():
            called = f" ({excerpt(name or text)})" if name or text else ""
            cause = molecule if isinstance(molecule, str) else "it has no atom"
            rejected.append(f"{place}{called}: {cause}")
            continue
        for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())):
            kind = atom.GetAtomicNum(), atom.GetIsAromatic(), atom.GetFormalCharge()
            codes.append(atoms.setdefault(kind, len(atoms)))
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            bonds += bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), bond.GetBondType()
        start.append(len(codes))
        bond_start.append(len(bonds) // 3)
        kept.append(position)
        names.append(name)
    _report(rejected, len(kept), path, note)
    source, target, types = np.array(bonds, np.int32).reshape(-1, 3).T
    first = np.repeat(start[:-1], np.diff(bond_start))
    ids = np.arange(len(codes)) - np.repeat(start[:-1], np.diff(start))
    # Where molecules are left out, their numbers must still lead back to the input.
    called_as = tuple(name or str(at + 1) for name, at in zip(names, kept, strict=True))
    graph = assemble(
        Vertices(ids, Labels([Atom(*kind).label for kind in atoms], np.array(codes, np.int32))),
        Edges(source + first, target + first, Labels(_bond_labels(), types), False),
        Examples(start, [True] * len(kept), None, called_as if rejected or any(names) else None),
    )
    return graph, kept


def _bond_labels() -> list[str]:
    """For each of RDKit's types of bond."""
    types = chem().BondType.values
    names = [str(types.get(number)).lower() for number in range(max(types) + 1)]
    return [name if name in BONDS else OTHER_BOND for name in names]


def _report(rejected: list[str], count: int, path: PathName | None, note: Note) -> None:
    if not count:
        first = f"; see {rejected[0]}" if rejected else ""
        raise InputError(f"no molecule could be read{first}", path)
    if rejected:
        more = [f"and {len(rejected) - _MOST_NAMED:,} more"] * (len(rejected) > _MOST_NAMED)
        total = f"{len(rejected):,} of {len(rejected) + count:,} molecules are left out"
        listed = "; ".join(rejected[:_MOST_NAMED] + more)
        note(Caution(f"{path or 'the list'}: {total}: {listed}"))
