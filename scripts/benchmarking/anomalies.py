"""`anomalies`: planted faults, at a size that GBAD finishes and at a million edges."""

import json
import random
from pathlib import Path

from benchmarking.harness import Bench

PEERS = ("gbad",)

_GBAD_MODES = (("-mdl", "0.2"), ("-mps", "0.3"), ("-prob", "2"))
_KINDS = ("changed", "missing", "added")
_LABELS = ("order", "bill", "clerk", "payment", "account", "parcel", "address")
_EDGES = ((0, 1), (2, 0), (2, 1), (3, 1), (3, 4), (0, 5), (5, 6), (4, 6))
_SMALL, _LARGE, _PRODUCTS = 40, 110_000, 12
_SPEEDUP, _START_UPS = 100, 2


def run(bench: Bench) -> None:
    graph, result = bench.scratch / "orders.g", bench.scratch / "anomalies.json"
    bench.table("orders", "planted faults that come first", "time")
    for orders, faults in (_LARGE, 30), (_SMALL, 3):
        planted = _write_orders(graph, orders, faults)
        timing = bench.ours("subdue", "anomalies", graph, "--json", result)
        first = json.loads(result.read_bytes())["anomalies"][:faults]
        found = len(planted & {vertex for each in first for vertex in each["vertices"]})
        cells = f"{orders:,}", f"{found} of {faults}", f"{timing.seconds:.2f} s"
        bench.row(*cells, met=found >= 0.9 * faults)
    if gbad := bench.peers.get("gbad"):
        theirs = sum(bench.time([gbad, *mode, graph]).seconds for mode in _GBAD_MODES)
        _write_orders(graph, 3, 0)
        start_up = bench.ours("subdue", "anomalies", graph).seconds
        bench.table("orders", "GBAD's three modes", "ours", "our start-up")
        met = timing.seconds <= max(theirs / _SPEEDUP, _START_UPS * start_up)
        bench.row(_SMALL, *(f"{x:.2f} s" for x in (theirs, timing.seconds, start_up)), met=met)


def _write_orders(path: Path, orders: int, faults: int) -> set[int]:
    """Orders of nine edges, which share products. Returns the order vertex of each faulty one."""
    rng = random.Random(1)
    kinds = dict(zip(rng.sample(range(orders), faults), _KINDS * faults, strict=False))
    labels, edges, planted = ["product"] * _PRODUCTS, [], set()
    for order in range(orders):
        first, kind = len(labels) + 1, kinds.get(order)
        labels += _LABELS
        own = [(first + u, first + v, f"r{k}") for k, (u, v) in enumerate(_EDGES)]
        if kind == "changed":
            labels[-rng.randint(1, len(_LABELS) - 1)] = "other"
        elif kind == "missing":
            del own[rng.randrange(len(own))]
        elif kind == "added":
            own.append((first + rng.randrange(len(_LABELS)), len(labels) + 1, "pays"))
            labels.append("refund")
        edges += [*own, (first, rng.randint(1, _PRODUCTS), "of")]
        planted |= {first} if kind else set()
    with path.open("w") as file:
        file.write("XP # 1\n")
        file.writelines(f'v {id_} "{label}"\n' for id_, label in enumerate(labels, 1))
        file.writelines(f'd {source} {target} "{label}"\n' for source, target, label in edges)
    return planted
