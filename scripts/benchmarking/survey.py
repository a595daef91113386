"""Every command on small, usual and tenfold inputs, through the API and on two ranks.

All times are CPU seconds of one run, so first run both `compile` commands. A row misses its target
if ten times the input takes over 15 times the time or memory, not counting the small input's; if
the API, with all results made into objects, takes half as long again as the command; or if the
busier of two ranks does more than one rank alone. The ranks get the tenfold input if that is quick.
A real file has only its usual size.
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

_MOST_SECONDS, _SLOW_SECONDS = 40, 4
"""A run is cut off after the first. One that is slow is not made larger, or given two ranks."""
_UNFINISHED = Timing(inf, inf, nan, "")
_WITHOUT_CALL = re.compile("partition|draw|--html")
_ON_ONE_RANK = re.compile(r"\w+ (match|convert|draw|stats)|treemine find")
_SCALES = (0.05, 1, 10)
_MOST_GROWTH, _MOST_RATIO = 15, 1.5
_NOISE_SECONDS, _NOISE_MEGABYTES = 0.3, 10

_PATTERNS = {
    "nitro.g": "v 1 N\nv 2 O\nv 3 O\nu 1 2 1\nu 1 3 1\n",
    "diamond.g": "v 1 a\nv 2 a\nv 3 a\nv 4 a\nu 1 2 e\nu 1 3 e\nu 2 3 e\nu 2 4 e\nu 3 4 e\n",
    "fork.g": "v 1 hub\nv 2 leaf0\nv 3 leaf0\nv 4 leaf5\nd 1 2 has\nd 1 3 has\nd 1 4 has\n",
}
_GRAPHS = "knowledge.tsv molecules.g one-label.g stars.g"
_TREES = "deep.asc wide.asc code.py"

_ROWS = {
    "subdue discover X": f"{_GRAPHS} graphs/BBBP.csv",
    "subdue discover X --overlap": "stars.g",
    "subdue discover X --threshold=0.2": "positives.g",
    "subdue discover X --iterations=0": "molecules.g",
    "subdue discover X --html=o.html --json=o.json": "stars.g",
    "subdue cluster X": "knowledge.tsv positives.g molecules.g stars.g",
    "subdue cluster X --overlap": "graphs/chemical-340.gspan",
    "subdue cluster X --threshold=0.2": "positives.g",
    "subdue grammar X": "positives.g stars.g graphs/soda-hall.ttl.gz",
    "subdue summarize X": _GRAPHS,
    "subdue anomalies X": _GRAPHS,
    "subdue frequent X": _GRAPHS,
    "subdue frequent X --min-support=8 --out=o.jsonl": "graphs/chemical-340.gspan",
    "subdue contrast X": "molecules.g",
    "subdue learn X --folds=10": "molecules.g graphs/PTC_MR",
    "subdue classify nitro.g X": "molecules.g",
    "subdue find nitro.g X --threshold=0.3": "molecules.g",
    "subdue find diamond.g X --overlap": "one-label.g",
    "subdue mdl fork.g X": "stars.g",
    "subdue match nitro.g X": "diamond.g",
    "subdue convert X o.graphml": "knowledge.tsv",
    "subdue partition X --parts=4 --out=shards": "knowledge.tsv",
    "subdue draw X o.svg --example=1": "molecules.g",
    "treemine mine X": f"{_TREES} trees/ewt.conllu.gz",
    "treemine mine X --unordered": "wide.asc code.py",
    "treemine mine X --match=embedded --max-size=3 --min-support=50%": "deep.asc",
    "treemine mine X --match=homomorphic": "wide.asc code.py",
    "treemine mine X --min-root-support=0.3% --occurrences --out=o.jsonl": "code.py",
    "treemine mine X --html=o.html --json=o.json": "code.py",
    "treemine summarize X": _TREES,
    "treemine anomalies X": _TREES,
    "treemine contrast X": "deep.asc wide.asc",
    "treemine find 0(1,2) X --match=embedded": "deep.asc",
    "treemine find 0(1,2,0) X --unordered": "wide.asc",
    "treemine stats X": "deep.asc",
    "treemine convert X o.xml": "deep.asc",
    "treemine draw X o.svg --tree=1": "wide.asc",
}
"""Each command, and the inputs that stand for its X."""
_CALLS = {
    "subdue discover": "[s.instances for i in p.discover({}).iterations for s in i.substructures]",
    "subdue frequent": "list(p.frequent_subgraphs({}))",
    "subdue learn": "p.train({}).rows()",
    "subdue convert": "p.convert({})",
    "treemine mine": "list(p.mine({}))",
    "treemine find": "p.find({}).occurrences",
    "treemine stats": "p.stats({})",
    "treemine convert": "p.convert({})",
}
"""What a command is in its package `p`, where that is not `p.COMMAND(...).rows()`."""


def run(bench: Bench) -> None:
    for name, text in _PATTERNS.items():
        (bench.scratch / name).write_text(text)
    bench.table("command", "X", "small", "usual", "tenfold", "MB", "API", "one rank, two")
    for line, inputs in _ROWS.items():
        for name in inputs.split():
            if paths := re.search(bench.only, f"{line} {name}") and _paths(bench, name):
                cells, met = _measured(bench, line, paths)
                bench.row(line, name, *cells, met=met)


def _paths(bench: Bench, name: str) -> list[Path]:
    if name in SHAPES:
        return [shaped(bench.scratch, name, scale) for scale in _SCALES]
    return [*filter(None, [bench.scratch / name if name in _PATTERNS else bench.data_file(name)])]


def _as_python(line: str, path: Path) -> str:
    program, command, *words = line.split()
    arguments = []
    for word in words:
        flag, _, value = word.removeprefix("--").replace("-", "_").partition("=")
        if not word.startswith("--"):
            arguments.append(repr(str(path) if word == "X" else word))
        elif flag == "unordered":
            arguments.append("ordered=False")
        elif flag not in ("out", "json"):
            is_number = value.replace(".", "").isdigit()
            arguments.append(f"{flag}={value if is_number else repr(value or True)}")
    call = _CALLS.get(f"{program} {command}", f"p.{command}({{}}).rows()")
    package = "subdue_dist" if program == "subdue" else program
    return f"import {package} as p; {call.format(', '.join(arguments))}"


def _measured(bench: Bench, line: str, paths: list[Path]) -> tuple[list[str], bool]:
    program, *words = line.split()

    def command(path: Path, *more: str) -> Timing:
        arguments = [path if word == "X" else word for word in words]
        shutil.rmtree(bench.scratch / "shards", ignore_errors=True)
        return _cut_off(bench, [installed(program), *arguments, "--quiet", *more])

    runs: list[Timing] = []
    for path in paths:
        is_hopeless = bool(runs) and runs[-1].cpu_seconds > _SLOW_SECONDS
        runs.append(_UNFINISHED if is_hopeless else command(path))
    usual, met = runs[len(runs) // 2], runs[-1] is not _UNFINISHED
    times = [_seconds(each.cpu_seconds) for each in runs]
    cells = [*(times if len(runs) > 1 else ["", *times, ""]), f"{runs[-1].peak_megabytes:.0f}"]
    if usual.cpu_seconds > 2 * _SLOW_SECONDS:
        return [*cells, "", ""], False
    if len(runs) > 1:
        met &= _grows_in_step(*(each.cpu_seconds for each in runs), noise=_NOISE_SECONDS)
        met &= _grows_in_step(*(each.peak_megabytes for each in runs), noise=_NOISE_MEGABYTES)

    api = 0.0
    if not _WITHOUT_CALL.search(line):
        code = _as_python(line, paths[len(runs) // 2])
        api = _cut_off(bench, [sys.executable, "-W", "ignore", "-c", code]).cpu_seconds
        met &= api < _MOST_RATIO * usual.cpu_seconds + _NOISE_SECONDS

    ranks = ""
    if not _ON_ONE_RANK.match(line) and usual.cpu_seconds < _SLOW_SECONDS:
        at = -1 if runs[-1].cpu_seconds < _SLOW_SECONDS else len(runs) // 2
        one, finished = runs[at].cpu_seconds, command(paths[at], "--ranks", "2", "--stats")
        table = (bench.scratch / "stderr").read_text().splitlines()[-2:]
        two = inf if finished is _UNFINISHED else max(float(row.split()[-3]) for row in table)
        met &= two < one + _NOISE_SECONDS
        ranks = f"{_seconds(one)}, {_seconds(two)}"
    return [*cells, _seconds(api) if api else "", ranks], met


def _cut_off(bench: Bench, command: Command) -> Timing:
    limited = f'ulimit -t {_MOST_SECONDS}; exec "$@" 2>stderr'
    try:
        return bench.time(["sh", "-c", limited, "sh", *command])
    except CalledProcessError:
        print((bench.scratch / "stderr").read_text(), end="", file=sys.stderr)
        return _UNFINISHED


def _grows_in_step(small: float, usual: float, tenfold: float, noise: float) -> bool:
    return tenfold - small < _MOST_GROWTH * (max(usual - small, 0) + noise)


def _seconds(seconds: float) -> str:
    return f"{seconds:.1f}" if seconds < inf else "too long"
