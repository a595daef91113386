"""Molecules in, SMARTS out. RDKit's own matcher is the definition."""

import csv
import json
import random
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from rdkit import Chem

import subdue_dist
from subdue_dist.cli import main
from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import InputWarning
from subdue_dist.formats import load_graph
from subdue_dist.formats.assemble import as_patterns
from subdue_dist.formats.molecules.smarts import pattern_of
from subdue_dist.formats.molecules.smiles import MAX_SMILES
from subdue_dist.model.molecules import ELEMENTS, Atom
from subdue_dist.model.pattern import Edge, Pattern
from tests.formats.graphs import read

SMILES = [
    *("CC(=O)O", "CC(=O)[O-].[Na+]", "c1ccccc1[N+](=O)[O-]", "c1ccncc1", "C[n+]1ccccc1"),
    *("c1cc[nH]c1", "C1=CCCCC1", "c1ccc2c(c1)-c1ccccc1-2", "C#N", "[C-]#[N+]C", "c1cc[se]c1"),
    *("C[Se]C", "[2H]OC", "*CO", "N->[Pt](Cl)Cl", "C1C2CC1C2", "O=c1cc[nH]cc1", "C[S+](C)C"),
    *("CSC", "c1ccsc1", "[Cl-].C[NH3+]", "CCl", "b1ccccc1", "CB(O)O", "C[Si](C)C", "[cH-]1cccc1"),
]
MOLECULES = list(map(Chem.MolFromSmiles, SMILES))
THREE = {"ethanol": "CCO", "acetic acid": "CC(=O)O", "pyridine": "c1ccncc1"}


def holders(smarts):
    query = Chem.MolFromSmarts(smarts)
    return tuple(at for at, molecule in enumerate(MOLECULES) if molecule.HasSubstructMatch(query))


def sdf(version=2000):
    records = []
    for (name, smiles), kind in zip(THREE.items(), "aab", strict=True):
        molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
        molecule.SetProp("_Name", name)
        block = Chem.MolToMolBlock(molecule, forceV3000=version == 3000)
        records.append(f"{block}> <kind>\n{kind}\n\n$$$$\n")
    return "".join(records)


def test_rdkit_finds_each_smarts_in_just_the_molecules_that_are_listed():
    found = list(subdue_dist.frequent_subgraphs(MOLECULES, min_support=1, max_edges=7))
    assert len(found) > 200
    for subgraph in found:
        smarts = subgraph.to_fields()["smarts"]
        assert holders(smarts) == subgraph.examples, smarts
        assert pattern_of(smarts, pytest.fail) == subgraph.pattern


def test_every_atom_matches_its_own_smarts_and_no_other():
    atoms = {}
    for number in range(len(ELEMENTS)):
        for is_aromatic, charge in [(False, 0), (True, 0), (False, 1), (False, -2)]:
            molecule = Chem.RWMol()
            atom = molecule.GetAtomWithIdx(molecule.AddAtom(Chem.Atom(number)))
            is_aromatic &= ELEMENTS[number] not in ("F", "Cl", "Br", "I")
            atom.SetIsAromatic(is_aromatic)
            atom.SetFormalCharge(charge)
            atoms[molecule] = Atom(number, is_aromatic, charge).label
    for label in set(atoms.values()):
        pattern = Pattern((label,), ())
        query = Chem.MolFromSmarts(pattern.smarts)
        matched = [own for each, own in atoms.items() if each.HasSubstructMatch(query)]
        assert matched == [own for own in atoms.values() if own == label]
        assert pattern_of(pattern.smarts, pytest.fail) == pattern


def test_smarts_of_tangled_rings():
    rng = random.Random(1)
    for size in [3, 5, 8, 12, 24]:
        pairs = [(a, b) for a in range(size) for b in range(a) if rng.random() < 0.8]
        edges = tuple(Edge(*pair, rng.choice(["single", "double"]), False) for pair in pairs)
        pattern = Pattern(tuple(rng.choices(["[C]", "[N+]"], k=size)), edges)
        assert pattern_of(pattern.smarts, pytest.fail) == pattern


@pytest.mark.parametrize(
    ("vertices", "label", "directed", "smarts"),
    [
        (("[C]", "[O-]"), "single", False, "C-[O-]"),
        (("SUB_2", "[N]|[O]"), "double", False, "[*:2]=[N+0,O+0]"),
        (("C", "O"), "single", False, None),
        (("[C]", "[Q]"), "single", False, None),
        (("[C]", "[O]"), "single", True, None),
        (("[C]", "[O]"), "near", False, None),
    ],
)
def test_which_patterns_have_smarts(vertices, label, directed, smarts):
    assert Pattern(vertices, (Edge(0, 1, label, directed),)).to_fields().get("smarts") == smarts


@pytest.mark.parametrize(
    ("name", "content", "classes"),
    [
        ("a.smi", "CCO ethanol\r\n\r\nCC(=O)O\tacetic acid\r\nc1ccncc1  pyridine", None),
        ("a.smi", "SMILES Name\n# x\nOCC ethanol\nCC(=O)O acetic acid\nC1=CC=NC=C1 pyridine", None),
        ("a", "CCO ethanol\nCC(=O)O acetic acid\nc1ccncc1 pyridine\n", None),
        (
            "a.csv",
            "Name;p;SMILES\nethanol;a;CCO\nacetic acid;a;CC(=O)O\npyridine;b;c1ccncc1",
            "aab",
        ),
        (
            "a.csv",
            "mol,name,Class\nCCO,ethanol,a\nCC(=O)O,acetic acid,a\nc1ccncc1,pyridine,b",
            "aab",
        ),
        ("a.sdf", sdf(), "aab"),
        ("a.sdf", sdf(3000).replace("\n", "\r\n").removesuffix("$$$$\r\n"), "aab"),
        ("a", sdf(), "aab"),
    ],
)
def test_the_same_molecules_however_they_are_saved(tmp_path, name, content, classes):
    graph, _ = read(tmp_path, name, content)
    expected = load_graph(list(map(Chem.MolFromSmiles, THREE.values())))
    assert as_patterns(graph) == as_patterns(expected)
    assert graph.example_names == tuple(THREE)
    assert graph.classes == (classes and tuple(classes))


def test_tables_of_molecules_in_pandas_and_parquet(tmp_path):
    frame = pd.DataFrame({"smiles": ["C", "N", "O"], "active": [1, 0, 1]})
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, tmp_path / "a.parquet"):
        graph = load_graph(source)
        assert (graph.labels, graph.classes) == (("[C]", "[N]", "[O]"), ("1", "0", "1"))


def test_an_edge_list_may_have_smiles_as_its_ids(tmp_path):
    assert read(tmp_path, "a.csv", "source,target\nCCO,CC=O\nCC=O,CC(=O)O")[0].edge_count == 2
    assert read(tmp_path, "b.csv", "CCO,CC=O\nCC=O,CC(=O)O", columns="1,2")[0].edge_count == 2


def test_rejected_molecules_are_named_and_counted(tmp_path):
    rows = [
        "CC,a",
        "C(C)(C)(C)(C)C,a",
        "C1CC,b",
        ",b",
        "CCé,a",
        "C" * (MAX_SMILES + 1) + ",a",
        "N,b",
    ]
    graph, notes = read(tmp_path, "a.csv", "\n".join(["smiles,class", *rows]))
    assert (graph.example_names, graph.classes) == (("1", "7"), ("a", "b"))
    assert "5 of 7 molecules are left out: line 3 ('C(C)(C)(C)(C)C'): Explicit valence" in notes
    assert "line 4 ('C1CC'): RDKit cannot parse it" in notes
    with pytest.warns(InputWarning, match="1 of 2 molecules are left out: item 0"):
        assert load_graph([None, MOLECULES[0]]).example_count == 1
    graph, notes = read(tmp_path, "a.sdf", sdf().replace("M  END", "", 1))
    assert graph.example_names == ("acetic acid", "pyridine")
    assert "line 1 ('ethanol')" in notes


def test_a_class_column_in_doubt_is_left_to_the_user(tmp_path):
    table = "smiles,p,q\nC,0,1\nN,1,\nO,1,0\nS,0,0"
    graph, notes = read(tmp_path, "a.csv", table)
    assert graph.classes is None
    assert "--class-column can take them from 'p', 'q'" in notes
    graph, notes = read(tmp_path, "a.csv", table, class_column="q")
    assert (graph.classes, graph.example_names) == (("1", "0", "0"), ("1", "3", "4"))
    assert "without a class are left out: 1" in notes


def test_find_takes_smarts(tmp_path):
    def examples(pattern):
        return tuple(
            sorted({each.example for each in subdue_dist.find(pattern, MOLECULES).instances})
        )

    assert examples("C(=[O+0])-[O-]") == (1,)
    (tmp_path / "a.smarts").write_text("# cations\nc:[n+] pyridinium\n")
    assert examples(tmp_path / "a.smarts") == (4,)
    with pytest.warns(InputWarning, match=r"is taken as C-C\(-\[O\+0\]\)=|is taken as C-C\(="):
        assert examples("CC(=O)O") == (0,)
    for wide in ["[#6]", "[C,N]", "[nH]", "*", "C~C", "[C;R]", "[C+]", "[!C]", "missing.g"]:
        with pytest.raises(InputError):
            examples(wide)


@pytest.mark.parametrize("out", ["a.jsonl", "a.csv"])
def test_listings_have_smarts_and_are_drawn_as_formulas(tmp_path, monkeypatch, capsys, out):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.smi").write_text("CC=O a\nNC=O b\n")
    main(["frequent", "in.smi", "--min-support", "2", "--out", out, "--occurrences"])
    assert "SMARTS: C=[O+0]" in capsys.readouterr().out
    with (tmp_path / out).open() as file:
        (row,) = csv.DictReader(file) if "csv" in out else map(json.loads, file)
    assert row["smarts"] == "C=[O+0]"
    subdue_dist.draw(out, "a.svg")
    picture = (tmp_path / "a.svg").read_text()
    assert ">O<" in picture
    assert "[C]" not in picture
    assert "double" not in picture
    subdue_dist.write_html(out, "a.html")
    assert "<code>C=[O+0]</code>" in (tmp_path / "a.html").read_text()
    assert len(subdue_dist.find(out, "in.smi").instances) == 2


def test_a_missing_extra_is_named_and_an_unused_one_is_not_imported(tmp_path):
    (tmp_path / "a.csv").write_text("from,to\n1,2\n2,3\n")
    (tmp_path / "a.smi").write_text("CC\n")
    (tmp_path / "a.nt").write_text("<a:b> <a:c> <a:d> .\n")
    pd.DataFrame({"from": [1], "to": [2]}).to_parquet(tmp_path / "a.parquet")
    code = """
import sys
from dataclasses import replace
from subdue_dist.cli import main
main(["discover", "a.csv", "--html", "a.html"])
extras = {"rdkit", "pyoxigraph", "pyarrow", "pandas"}
assert not extras & set(sys.modules)
sys.modules.update(dict.fromkeys(extras))
for name in ("a.smi", "a.nt", "a.parquet"):
    assert main(["discover", name])
"""
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert all(f".[{extra}]" in ran.stderr for extra in ("molecules", "rdf", "tables"))


def test_the_rows_of_each_result_have_smarts():
    rings = [Chem.MolFromSmiles("c1ccncc1" + tail) for tail in ["C=O", "CC=O", "C#N", "CC#N"] * 3]
    graph = replace(load_graph(rings), classes=tuple("aabb" * 3))
    results = [
        *(run(graph) for run in (subdue_dist.discover, subdue_dist.cluster, subdue_dist.grammar)),
        *(run("C=[O+0]", graph) for run in (subdue_dist.find, subdue_dist.mdl)),
        subdue_dist.train(graph),
        subdue_dist.frequent_subgraphs(graph, 12).summary,
    ]
    for result in results:
        assert result.rows()
        assert all(Chem.MolFromSmarts(row["smarts"]) for row in result.rows())
    assert results[3].rows()[0]["positive_instances"] == 6
    assert "C-c" in {
        row["smarts"] for row in subdue_dist.frequent_subgraphs(graph, 12, keep="frequent").rows()
    }
    pairs = subdue_dist.match(*map(Chem.MolFromSmiles, ["CO", "OC"])).rows()
    assert pairs == [{"first": 0, "second": 1}, {"first": 1, "second": 0}]
