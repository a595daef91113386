"""Reads a pattern from SMARTS, if each atom and bond of it stands for one label."""

import re
from typing import Any

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.formats.assemble import patterns_graph
from subdue_dist.formats.molecules.graphs import chem, quietly
from subdue_dist.formats.molecules.smiles import MAX_SMILES
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.model.graph import Graph
from subdue_dist.model.molecules import BONDS, ELEMENTS, Atom
from subdue_dist.model.pattern import Edge, Pattern

_TEST = re.compile(r"Atom(Type|AtomicNum|FormalCharge|IsAromatic|IsAliphatic) (-?\d+) = val")
_AROMATIC_TYPE = 1000
"""RDKit adds this to the atomic number."""
_LABEL_OF_BOND = {text: label for label, text in BONDS.items()}


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    """One a line, perhaps with a name after it."""
    patterns = []
    for number, line in source.lines():
        if (words := line.split()) and not words[0].startswith("#"):
            try:
                patterns.append(pattern_of(words[0], note))
            except InputError as error:
                raise source.error(error.cause, number) from None
    return patterns_graph(patterns)


def pattern_of(text: str, note: Note) -> Pattern:
    """What it leaves open of a charge or a bond is filled in as SMILES does, with a caution."""
    is_fit = len(text) <= MAX_SMILES and text.isascii() and text.isprintable()
    with quietly():
        query = chem().MolFromSmarts(text) if is_fit else None
    if query is None:
        raise InputError(f"{excerpt(text)} is neither a file nor SMARTS")
    atoms, are_exact = zip(*map(_atom, query.GetAtoms()), strict=True) if text else ((), ())
    edges, is_exact = [], all(are_exact)
    for bond in query.GetBonds():
        source, target, written = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), bond.GetSmarts()
        if not written:
            is_aromatic = atoms[source].is_aromatic and atoms[target].is_aromatic
            written, is_exact = ":" if is_aromatic else "-", is_exact and not is_aromatic
        if written not in _LABEL_OF_BOND:
            raise InputError(f"a bond must be one of - = # and :, not {excerpt(written)}")
        edges.append(Edge(source, target, _LABEL_OF_BOND[written], False))
    pattern = Pattern(tuple(atom.label for atom in atoms), tuple(edges))
    if not is_exact:
        note(Caution(f"{excerpt(text)} leaves charges or bonds open, and is taken as {pattern}"))
    return pattern


def _atom(query: Any) -> tuple[Atom, bool]:
    """Also whether the query matches no other label."""
    lines = [line.strip() for line in query.DescribeQuery().splitlines()]
    found = [_TEST.fullmatch(line) for line in lines if line != "AtomAnd"]
    tests = {test[1]: int(test[2]) for test in found if test}
    is_plain = len(tests) == len(found) and ("Type" in tests) != ("AtomicNum" in tests)
    of_type, number = divmod(tests.get("Type", tests.get("AtomicNum", 0)), _AROMATIC_TYPE)
    if is_plain and number < len(ELEMENTS):
        atom = Atom(number, bool(of_type) or "IsAromatic" in tests, tests.get("FormalCharge", 0))
        could_be_either = atom._replace(is_aromatic=not atom.is_aromatic).label != atom.label
        is_told = not could_be_either or bool(tests.keys() & {"Type", "IsAromatic", "IsAliphatic"})
        if is_told and not (atom.symbol == "C" and "FormalCharge" in tests):
            return atom, atom.symbol == "C" or "FormalCharge" in tests
    raise InputError(
        f"the SMARTS atom {excerpt(query.GetSmarts())} must give just one element, whether it is "
        "aromatic, and but for carbon its charge, as c, [N+] and [O+0] do"
    )
