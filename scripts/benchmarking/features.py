"""Default features and extra trees, beside a Weisfeiler-Lehman kernel on the same ten folds."""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarking.harness import Bench

PEERS = ()

_SHUFFLES = {"MUTAG": 3, "PTC_MR": 3, "ENZYMES": 1, "Mutagenicity": 1, "PROTEINS": 1, "NCI1": 1}
_DEPTH = 4


def run(bench: Bench) -> None:
    bench.table("Ten-fold accuracy", "subgraphs and extra trees", "kernel")
    results = []
    for name, shuffles in _SHUFFLES.items():
        if folder := bench.data_file(f"graphs/{name}"):
            results.append(accuracies(folder, shuffles))
            bench.row(name, *(f"{each:.1%}" for each in results[-1]))
    if results:
        ours, kernel = map(fmean, zip(*results, strict=True))
        bench.row("mean", f"{ours:.1%}", f"{kernel:.1%}", met=ours >= kernel)


def accuracies(folder: Path, shuffles: int) -> tuple[float, float]:
    # Imported late: every suite is loaded, and the commands that others time inherit our memory.
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.metrics.pairwise import cosine_similarity
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import SVC

    from subdue_dist.sklearn import SubgraphFeatures, load_examples

    graphs, y = load_examples(folder)
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=shuffles, random_state=1)
    model = make_pipeline(SubgraphFeatures(), ExtraTreesClassifier(random_state=0))
    gram = cosine_similarity(DictVectorizer().fit_transform(colour_counts(graphs)))
    kernel = cross_val_score(SVC(C=10, kernel="precomputed"), gram, y, cv=folds)
    return cross_val_score(model, graphs, y, cv=folds).mean(), kernel.mean()


def colour_counts(graphs: list[Any]) -> list[Counter[int]]:
    """The features of the subtree kernel (Shervashidze et al. 2011), from vertex labels."""
    names: dict[object, int] = {}
    bags = []
    for graph in graphs:
        neighbours: list[list[int]] = [[] for _ in graph.vertices]
        for source, target, *_ in graph.edges:
            neighbours[source].append(target)
            neighbours[target].append(source)
        colours = [names.setdefault(label, len(names)) for label in graph.vertices]
        bags.append(Counter(colours))
        for _ in range(_DEPTH):
            seen = zip(colours, neighbours, strict=True)
            keys = [(own, *sorted(colours[each] for each in near)) for own, near in seen]
            colours = [names.setdefault(key, len(names)) for key in keys]
            bags[-1].update(colours)
    return bags
