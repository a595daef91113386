"""`subdue frequent` beside gBolt. Both write every subgraph, with its examples, to a file."""

import json
from pathlib import Path

from benchmarking.harness import Bench, Timing

PEERS = ("gbolt",)

_EXAMPLES = 340
_SUBGRAPHS = {34: 844, 17: 3608, 10: 22_758, 6: 344_479}
_LOWEST = min(_SUBGRAPHS)
_LEAD, _SPEEDUP = 2, 1.7


def run(bench: Bench) -> None:
    if not (graph := bench.data_file("graphs/chemical-340.gspan")):
        return
    bench.table("chemical-340 at support", "subgraphs", "ours", "gBolt", "ratio")
    for support, expected in _SUBGRAPHS.items():
        ours, count = _ours(bench, graph, support, "--out", "ours.gspan")
        met, beside = count == expected, ("", "")
        if "gbolt" in bench.peers:
            ratio = (peer := _gbolt(bench, graph, support)).seconds / ours.seconds
            met &= support != _LOWEST or ratio >= _LEAD
            beside = f"{peer.seconds:.2f} s", f"{ratio:.1f}"
        bench.row(support, f"{count:,}", f"{ours.seconds:.2f} s", *beside, met=met)

    bench.table("chemical-340", "subgraphs", "1 rank", "2 ranks", "speed-up")
    for support, options, has_target in [
        (_LOWEST, ["--out", "ours.gspan"], True),
        (_LOWEST, ["--out", "ours.jsonl"], False),
        (_LOWEST, ["--keep", "closed", "--out", "ours.jsonl"], False),
        (_LOWEST - 1, [], False),
    ]:
        one, count = _ours(bench, graph, support, *options)
        two, _ = _ours(bench, graph, support, *options, "--ranks", "2")
        speedup = one.seconds / two.seconds
        figures = f"{count:,}", f"{one.seconds:.2f} s", f"{two.seconds:.2f} s", f"{speedup:.2f}"
        name = " ".join([f"--min-support {support}", *options])
        bench.row(name, *figures, met=speedup >= _SPEEDUP if has_target else None)


def _ours(bench: Bench, graph: Path, support: int, *options: str) -> tuple[Timing, int]:
    summary = bench.scratch / "summary.json"
    arguments = "--min-support", support, "--json", summary, *options
    timing = bench.ours("subdue", "frequent", graph, *arguments)
    return timing, json.loads(summary.read_bytes())["subgraphs"]


def _gbolt(bench: Bench, graph: Path, support: int) -> Timing:
    """gBolt takes a share of the examples, and rounds the count down."""
    share = f"{(support + 0.5) / _EXAMPLES:.5f}"
    command = [bench.peers["gbolt"], "-i", graph, "-s", share, "-o", "gbolt", "-d"]
    return bench.time(command, OMP_NUM_THREADS="1")
