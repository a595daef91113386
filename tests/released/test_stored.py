"""What the release stored still opens, whole.

Commit 8739933 wrote all of `stored/` but the four inputs. Each checkpoint is of a run that was
killed part of the way, and the result of the same name is that of an unbroken run. Only `chosen`,
which holds a chosen threshold, ran to its end.
"""

import json
import shutil
from pathlib import Path

import networkx
import pytest

import subdue_dist
import subdue_dist.cli
import treemine.cli
from subdue_dist.formats import load_graph, to_networkx

PROGRAMS = {"subdue": subdue_dist.cli.main, "treemine": treemine.cli.main}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored"))


def run(command):
    program, *arguments = command.split()
    assert PROGRAMS[program](arguments) == 0


def document(path):
    return json.loads(Path(path).read_text())


def best_of_each_iteration(path):
    bests = [each["substructures"][0] for each in document(path)["iterations"]]
    return [(round(best["value"], 6), len(best["instances"])) for best in bests]


@pytest.mark.parametrize("name", ["discover", "iterations"])
def test_a_discovery_resumes(name):
    options = "--iterations 2" if name == "iterations" else ""
    run(f"subdue houses.g {options} --checkpoint checkpoints/{name} --json new.json")
    assert best_of_each_iteration("new.json") == best_of_each_iteration(f"{name}.json")


def test_learning_resumes():
    run("subdue learn molecules.gspan --folds 3 --checkpoint checkpoints/learn --json new.json")
    assert document("new.json")["confusion"] == document("learn.json")["confusion"]


def test_frequent_subgraphs_resume():
    def subgraphs(path):
        lines = map(json.loads, Path(path).read_text().splitlines())
        return sorted((sorted(s["vertices"]), len(s["edges"]), s["examples"]) for s in lines)

    search = "subdue frequent molecules.gspan --min-support 4"
    run(f"{search} --checkpoint checkpoints/frequent --out new.jsonl")
    assert subgraphs("new.jsonl") == subgraphs("frequent.jsonl")


TREE_SEARCHES = {
    "induced": "--min-support 3",
    "chosen": "",
    "embedded": "--match embedded --unordered --min-support 10",
    "homomorphic": "--match homomorphic --keep closed --min-support 12",
    "homomorphic-frequent": "--match homomorphic --keep frequent --min-support 20 --max-size 5",
}


@pytest.mark.parametrize("name", TREE_SEARCHES)
def test_tree_mining_resumes(name):
    run(f"treemine forest.cct {TREE_SEARCHES[name]} --checkpoint checkpoints/{name} --out new.txt")
    new, old = (sorted(Path(path).read_text().splitlines()) for path in ("new.txt", f"{name}.txt"))
    assert new == old


@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=pytest.mark.ranks)])
def test_shards_give_the_answer_of_the_graph(ranks):
    run(f"subdue shards --ranks {ranks} --json new.json")
    assert best_of_each_iteration("new.json") == best_of_each_iteration("discover.json")


def test_a_classifier_gives_the_same_classes():
    before = [example["predicted"] for example in document("classify.json")["examples"]]
    assert subdue_dist.classify("classifier.json", "payments.g").predicted == before


@pytest.mark.parametrize("name", ["iterations", "cluster", "grammar"])
def test_a_hierarchy_expands_to_its_input(name):
    graphs = subdue_dist.expand(document(f"{name}.json")), load_graph("houses.g")
    assert networkx.is_isomorphic(*map(to_networkx, graphs), node_match=dict.__eq__)


A_LABEL_OF_EACH_RESULT = {
    **dict.fromkeys(["discover", "iterations", "cluster", "grammar", "find", "mdl"], "square"),
    **dict.fromkeys(["classifier", "classify"], "company"),
    **dict.fromkeys(["learn", "frequent"], "N"),
}


@pytest.mark.parametrize(("name", "label"), A_LABEL_OF_EACH_RESULT.items())
def test_a_result_is_drawn_and_has_a_page(name, label):
    subdue_dist.draw(f"{name}.json", "new.svg")
    subdue_dist.write_html(f"{name}.json", "new.html")
    assert f">{label}<" in Path("new.svg").read_text()
    assert f">{label}<" in Path("new.html").read_text()
