"""Every command on small, usual and tenfold inputs, through the API and on two ranks.

All times are CPU seconds of one run, so the compile cache must be warm. A row misses its target if
ten times the input takes over 15 times the time or memory, not counting the small input's; if the
API, with all results made into objects, takes half as long again as the command; or if the busier
of two ranks does more than one rank alone. The ranks get the tenfold input if that is quick. A real
file has only its usual size.
"""

import re
import shutil
import sys
from math import inf, nan
from pathlib import Path
from subprocess import CalledProcessError

from benchmarking.harness import Bench, Command, Timing, installed
from benchmarking.shapes import SHAPES, shaped

PEERS: tuple[str, ...] = ()

_MOST_SECONDS, _MOST_SECONDS_FOR_RANKS = 40, 5
_UNFINISHED = Timing(inf, inf, nan, "")
_ON_ONE_RANK = ("match", "convert", "draw", "stats")
_SCALES = (0.05, 1, 10)
_MOST_GROWTH, _MOST_RATIO = 15, 1.5
_NOISE_SECONDS, _NOISE_MEGABYTES = 0.3, 10

_PATTERNS = {
    "nitro.g": "v 1 N\nv 2 O\nv 3 O\nu 1 2 1\nu 1 3 1\n",
    "diamond.g": "v 1 a\nv 2 a\nv 3 a\nv 4 a\nu 1 2 e\nu 1 3 e\nu 2 3 e\nu 2 4 e\nu 3 4 e\n",
    "fork.g": "v 1 hub\nv 2 leaf0\nv 3 leaf0\nv 4 leaf5\nd 1 2 has\nd 1 3 has\nd 1 4 has\n",
}
_INSTANCES = "[each.instances for each in {}.substructures]"
_LEVELS = "[each.substructures[0].instances for each in {}.iterations]"
_GRAPHS = "knowledge.tsv molecules.g one-label.g stars.g"
_TREES = "deep.asc wide.asc code.py"

# A command, the same as a call of its package `p`, and the inputs that stand for X in both.
_SUBDUE = [
    ("X", _INSTANCES.format("p.discover(X)"), f"{_GRAPHS} graphs/BBBP.csv"),
    ("X --overlap", _INSTANCES.format("p.discover(X, overlap=True)"), "one-label.g stars.g"),
    ("X --threshold 0.2", _INSTANCES.format("p.discover(X, threshold=0.2)"), "positives.g"),
    ("X --iterations 0 --eval mdl", _LEVELS.format("p.discover(X, iterations=0, eval='mdl')"), "molecules.g"),
    ("cluster X", "p.cluster(X).concepts", "knowledge.tsv positives.g one-label.g stars.g"),
    ("cluster X --overlap", "p.cluster(X, overlap=True).concepts", "positives.g"),
    ("cluster X --threshold 0.2", "p.cluster(X, threshold=0.2).concepts", "positives.g"),
    ("grammar X", "p.grammar(X).productions", "positives.g stars.g graphs/soda-hall.ttl.gz"),
    ("summarize X", "p.summarize(X).rows()", _GRAPHS),
    ("anomalies X", "p.anomalies(X).rows()", _GRAPHS),
    ("frequent X", "list(p.frequent_subgraphs(X))", _GRAPHS),
    ("frequent X --min-support 0.5% --out o.jsonl", "list(p.frequent_subgraphs(X, '0.5%'))", "molecules.g"),
    ("contrast X", "p.contrast(X).rows()", "molecules.g"),
    ("learn X --folds 10", "p.train(X, folds=10).accuracy", "molecules.g graphs/PTC_MR"),
    ("classify nitro.g X", "p.classify('nitro.g', X).rows()", "molecules.g"),
    ("find nitro.g X --threshold 0.3", "p.find('nitro.g', X, threshold=0.3).rows()", "molecules.g"),
    ("find diamond.g X --overlap", "p.find('diamond.g', X, overlap=True).rows()", "one-label.g"),
    ("mdl fork.g X", "p.mdl('fork.g', X).value", "stars.g"),
    ("match nitro.g X", "p.match('nitro.g', X).cost", "diamond.g"),
    ("convert X o.graphml", "p.convert(X, 'o.graphml')", "knowledge.tsv"),
    ("partition X --parts 4 --out shards", "", "knowledge.tsv"),
    ("draw X o.svg --example 1", "", "molecules.g"),
    ("X --html o.html --json o.json", "", "stars.g"),
]  # fmt: skip
_TREEMINE = [
    ("X", "list(p.mine(X))", f"{_TREES} trees/ewt.conllu.gz"),
    ("X --unordered", "list(p.mine(X, ordered=False))", "wide.asc code.py"),
    ("X --match embedded --max-size 3", "list(p.mine(X, match='embedded', max_size=3))", "deep.asc"),
    ("X --match homomorphic", "list(p.mine(X, match='homomorphic'))", "wide.asc code.py"),
    ("X --min-root-support 20 --occurrences --out o.jsonl", "list(p.mine(X, min_root_support=20, occurrences=True))", "code.py"),
    ("summarize X", "p.summarize(X).rows()", _TREES),
    ("anomalies X", "p.anomalies(X).rows()", _TREES),
    ("contrast X", "p.contrast(X).rows()", "deep.asc wide.asc"),
    ("find 0(1,2) X --match embedded", "p.find('0(1,2)', X, match='embedded').occurrences", "deep.asc"),
    ("find 0(1,2,0) X --unordered", "p.find('0(1,2,0)', X, ordered=False).occurrences", "wide.asc"),
    ("stats X", "p.stats(X)", "deep.asc"),
    ("convert X o.xml", "p.convert(X, 'o.xml')", "deep.asc"),
    ("draw X o.svg --tree 1", "", "wide.asc"),
    ("X --html o.html --json o.json", "", "code.py"),
]  # fmt: skip


def run(bench: Bench) -> None:
    for name, text in _PATTERNS.items():
        (bench.scratch / name).write_text(text)
    for program, rows in (("subdue", _SUBDUE), ("treemine", _TREEMINE)):
        bench.table(program, "X", "small", "usual", "tenfold", "MB", "API", "one rank, two")
        for words, call, inputs in rows:
            for name in inputs.split():
                paths = re.search(bench.only, f"{program} {words} {name}") and _paths(bench, name)
                if paths:
                    cells, met = _measured(bench, program, words.split(), call, paths)
                    bench.row(words, name, *cells, met=met)


def _paths(bench: Bench, name: str) -> list[Path]:
    if name in SHAPES:
        return [shaped(bench.scratch, name, scale) for scale in _SCALES]
    return [*filter(None, [bench.scratch / name if name in _PATTERNS else bench.data_file(name)])]


def _measured(
    bench: Bench, program: str, words: list[str], call: str, paths: list[Path]
) -> tuple[list[str], bool]:
    def command(path: Path, *more: str) -> Timing:
        arguments = [path if word == "X" else word for word in words]
        shutil.rmtree(bench.scratch / "shards", ignore_errors=True)
        return _cut_off(bench, [installed(program), *arguments, "--quiet", *more])

    runs: list[Timing] = []
    for path in paths:
        runs.append(_UNFINISHED if runs and runs[-1] is _UNFINISHED else command(path))
    usual, met = runs[len(runs) // 2], runs[-1] is not _UNFINISHED
    times = [_seconds(each.cpu_seconds) for each in runs]
    cells = [*(times if len(runs) > 1 else ["", *times, ""]), f"{runs[-1].peak_megabytes:.0f}"]
    if usual is _UNFINISHED:
        return [*cells, "", ""], False
    if len(runs) > 1:
        met &= _grows_in_step(*(each.cpu_seconds for each in runs), noise=_NOISE_SECONDS)
        met &= _grows_in_step(*(each.peak_megabytes for each in runs), noise=_NOISE_MEGABYTES)

    api = 0.0
    if call:
        package = "subdue_dist" if program == "subdue" else program
        code = f"import {package} as p; X = {str(paths[len(runs) // 2])!r}; {call}"
        api = _cut_off(bench, [sys.executable, "-W", "ignore", "-c", code]).cpu_seconds
        met &= api < _MOST_RATIO * usual.cpu_seconds + _NOISE_SECONDS

    ranks = ""
    if words[0] not in _ON_ONE_RANK:
        at = -1 if runs[-1].cpu_seconds < _MOST_SECONDS_FOR_RANKS else len(runs) // 2
        one, finished = runs[at].cpu_seconds, command(paths[at], "--ranks", "2", "--stats")
        table = (bench.scratch / "stderr").read_text().splitlines()[-2:]
        two = inf if finished is _UNFINISHED else max(float(row.split()[-3]) for row in table)
        met &= two < one + _NOISE_SECONDS
        ranks = f"{_seconds(one)}, {_seconds(two)}"
    return [*cells, _seconds(api) if call else "", ranks], met


def _cut_off(bench: Bench, command: Command) -> Timing:
    try:
        return bench.time(
            ["sh", "-c", f'ulimit -t {_MOST_SECONDS}; exec "$@" 2>stderr', "", *command]
        )
    except CalledProcessError:
        print((bench.scratch / "stderr").read_text(), end="", file=sys.stderr)
        return _UNFINISHED


def _grows_in_step(small: float, usual: float, tenfold: float, noise: float) -> bool:
    return tenfold - small < _MOST_GROWTH * (usual - small + noise)


def _seconds(seconds: float) -> str:
    return f"{seconds:.1f}" if seconds < inf else "unfinished"
