"""Ten-fold cross-validation on Mutagenicity, and on MUTAG beside C SUBDUE's `cvtest`."""

import json
import os
import re
from statistics import mean

from benchmarking.harness import Bench, installed

PEERS = ("cvtest",)

_SEEDS = range(10)
_LEAST_ACCURACY = 0.8
_LEAST_RATIO = 5
_MOST_SECONDS, _LEAST_ON_MUTAGENICITY = 22, 0.776


def run(bench: Bench) -> None:
    _mutagenicity(bench)
    _mutag(bench)


def _mutagenicity(bench: Bench) -> None:
    if folder := bench.data_file("graphs/Mutagenicity"):
        ours = bench.ours("subdue", "learn", folder, "--folds", "10", "--json", "-")
        accuracy = json.loads(ours.output)["accuracy"]
        met = ours.seconds < _MOST_SECONDS and accuracy >= _LEAST_ON_MUTAGENICITY
        bench.table("Mutagenicity, ten folds", "accuracy", "time")
        bench.row("subdue learn", f"{accuracy:.1%}", f"{ours.seconds:.1f} s", met=met)


def _mutag(bench: Bench) -> None:
    if not (mutag := bench.data_file("graphs/MUTAG")):
        return
    learn = ["learn", mutag, "--folds", "10", "--json", "-", "--quiet"]
    runs = (bench.time([installed("subdue"), *learn, "--seed", seed]) for seed in _SEEDS)
    accuracies = [json.loads(each.output)["accuracy"] for each in runs]
    ours = bench.best([installed("subdue"), *learn]).seconds
    bench.table("MUTAG, ten folds", "accuracy", "time")
    spread = f"{min(accuracies):.1%} to {max(accuracies):.1%} over {len(_SEEDS)} seeds"
    accuracy = mean(accuracies)
    met = accuracy >= _LEAST_ACCURACY
    bench.row("subdue learn", f"{accuracy:.1%} ({spread})", f"{ours:.2f} s", met=met)
    if not (cvtest := bench.peers.get("cvtest")):
        return
    bench.time([installed("subdue"), "convert", mutag, "mutag.g", "--positive", 1, "--quiet"])
    # cvtest runs whichever `subdue` comes first on the path, and must find its own.
    path = os.pathsep.join([str(cvtest.parent), os.defpath])
    options = ["-eval", "3", "-iterations", "0", "-limit", "100", "-nfolds", "10"]
    peer = bench.time([cvtest, *options, "mutag.g"], PATH=path)
    error = float(re.findall(r"cross validation error = ([\d.]+)", peer.output)[0])
    ratio = peer.seconds / ours
    time = f"{peer.seconds:.1f} s, {ratio:.1f} times ours"
    bench.row("cvtest", f"{1 - error:.1%}", time, met=ratio >= _LEAST_RATIO)
