"""Synthetic graphs of any size, written as .g files."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

# Two triangles joined by an edge: (source, target, label) over six vertices.
_MOTIF_VERTICES = [0, 1, 2, 1, 3, 4]
_MOTIF_EDGES = [(0, 1, 0), (1, 2, 1), (2, 0, 2), (2, 3, 0), (3, 4, 1), (4, 5, 3), (5, 3, 2)]
_VERTICES_PER_COPY = 15


def synthetic(folder: Path, family: str, edges: int, seed: int = 1) -> Path:
    """`planted`: copies of a motif in local noise. `hubs`: the noise ends at hubs. `grid`."""
    path = folder / f"{family}-{edges}.g"
    if not path.exists():
        # Linux counts this process's peak of memory in that of every command that it starts.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_write, path, family, edges, seed).result()
    return path


def _write(path: Path, family: str, edges: int, seed: int) -> None:
    labels, table = _lattice(edges) if family == "grid" else noisy(edges, family, seed)
    table[:, :2] += 1
    with path.open("w") as file:
        file.writelines(f"v {id_} n{label}\n" for id_, label in enumerate(labels.tolist(), 1))
        keyword = "u" if family == "grid" else "d"
        for block in np.array_split(table, 1 + edges // 500_000):
            file.writelines(f"{keyword} {u} {v} r{label}\n" for u, v, label in block.tolist())


def motif(folder: Path) -> Path:
    """What `planted` and `hubs` hold copies of."""
    path = folder / "motif.g"
    lines = [f"v {id_} n{label}\n" for id_, label in enumerate(_MOTIF_VERTICES, 1)]
    lines += [f"d {u + 1} {v + 1} r{label}\n" for u, v, label in _MOTIF_EDGES]
    path.write_text("".join(lines))
    return path


def noisy(edges: int, family: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Draws from NumPy's frozen legacy stream, so a size and seed always give one graph."""
    stream, vertices = np.random.RandomState(seed), 2 * edges // 3
    first = np.arange(vertices // _VERTICES_PER_COPY) * _VERTICES_PER_COPY
    labels = stream.randint(0, 12, vertices)
    for offset, label in enumerate(_MOTIF_VERTICES):
        labels[first + offset] = label
    motifs = (np.outer(first, [1, 1, 0])[:, None] + _MOTIF_EDGES).reshape(-1, 3)
    count = edges - len(motifs)
    tails = stream.randint(0, vertices, count)
    if family == "hubs":
        by_popularity = stream.permutation(vertices)
        heads = by_popularity[np.power(vertices, stream.random_sample(count)).astype(int) - 1]
    else:
        heads = (tails + stream.randint(1, 200, count)) % vertices
    table = np.vstack([motifs, np.stack([tails, heads, stream.randint(0, 6, count)], axis=1)])
    shuffle = stream.permutation(vertices)
    table[:, :2] = shuffle[table[:, :2]]
    shuffled_labels = np.empty_like(labels)
    shuffled_labels[shuffle] = labels
    return shuffled_labels, table[stream.permutation(edges)]


def _lattice(edges: int) -> tuple[np.ndarray, np.ndarray]:
    side = round((edges / 2) ** 0.5)
    rightward = [(v, v + 1, 0) for v in range(side * side) if (v + 1) % side]
    downward = [(v, v + side, 0) for v in range(side * side - side)]
    return np.zeros(side * side, int), np.array(rightward + downward)
