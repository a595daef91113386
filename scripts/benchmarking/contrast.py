"""`contrast`: known toxicophores, and nothing from shuffled classes."""

import json
import random

from benchmarking.harness import Bench

PEERS = ()

_SHUFFLES, _MOST_FALSE = 20, 2
_CARBON, _OXYGEN, _CHLORINE, _NITROGEN, _BROMINE = "0", "1", "2", "4", "6"
_SINGLE, _DOUBLE = "0", "1"


def run(bench: Bench) -> None:
    import subdue_dist
    import treemine
    from subdue_dist.formats import load_graph

    molecules = bench.data_file("graphs/Mutagenicity")
    visits = bench.data_file("trees/cslogs.asc.gz")
    if not (molecules and visits):
        return
    result = bench.scratch / "contrast.json"
    timing = bench.ours("subdue", "contrast", molecules, "--positive", 0, "--json", result)
    found = set().union(*map(_toxicophores, json.loads(result.read_bytes())["patterns"][:12]))
    bench.table("contrast", "toxicophores in the first 12", "time")
    met = len(found) == 4
    bench.row("Mutagenicity", ", ".join(sorted(found)), f"{timing.seconds:.2f} s", met=met)

    bench.table("shuffled classes", f"runs of {_SHUFFLES} that report anything")
    for name, contrast, data in [
        ("Mutagenicity", subdue_dist.contrast, load_graph(molecules)),
        ("cslogs", treemine.contrast, treemine.load_forest(visits)),
    ]:
        size = len(data.classes)
        shuffles = (random.Random(seed).sample(data.classes, size) for seed in range(_SHUFFLES))
        false = sum(bool(contrast(data, classes=classes).patterns) for classes in shuffles)
        bench.row(name, false, met=false <= _MOST_FALSE)


def _toxicophores(pattern: dict) -> set[str]:
    atoms = pattern["vertices"]
    pairs = {
        frozenset((edge["source"], edge["target"])): edge["label"] for edge in pattern["edges"]
    }
    bonds = {(*sorted(atoms[end] for end in pair), order) for pair, order in pairs.items()}
    neighbours = [
        [far for far in range(len(atoms)) if frozenset((near, far)) in pairs]
        for near in range(len(atoms))
        if atoms[near] == _OXYGEN
    ]
    found = {
        "N=O": (_OXYGEN, _NITROGEN, _DOUBLE) in bonds,
        "N=N": (_NITROGEN, _NITROGEN, _DOUBLE) in bonds,
        "halide": any((_CARBON, halogen, _SINGLE) in bonds for halogen in (_CHLORINE, _BROMINE)),
        "epoxide": any(
            frozenset(ends) in pairs and {atoms[end] for end in ends} == {_CARBON}
            for ends in neighbours
        ),
    }
    return {name for name, is_there in found.items() if is_there}
