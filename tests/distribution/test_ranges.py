"""Ranks that read their own byte ranges get the graph, notes and errors of a serial read."""

import gzip
import random
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from subdue_dist import InputError, discover
from subdue_dist.cli import main
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution import ranges
from subdue_dist.formats import ReadOptions, load_graph, save_graph
from tests import definitions as plain
from tests.discovery.test_discover import planted
from tests.launching import on_ranks

pytestmark = pytest.mark.ranks

SPELLINGS = [str, lambda id_: str(id_ * 7**15 - 5), "n{}".format, lambda id_: "x"[id_:] or str(id_)]


def records(seed):
    choose, is_gspan, lines = random.Random(seed), seed % 2, []
    spell, shuffles = choose.choice([str, *SPELLINGS]), choose.random() < 0.4
    for example in range(choose.choice([1, 1, 3, 12])):
        if is_gspan:
            lines.append(f"t # {example} {choose.choice('yn')}")
        elif example or choose.random() < 0.5:
            lines.append(choose.choice(["XP", "XN"]))
        ids = [*map(spell, range(choose.randint(1, 20)))]
        if shuffles:
            choose.shuffle(ids)
        body = [f"v {id_} {choose.choice(['a', 'b', '1.0', '1', 'é'])}" for id_ in ids]
        is_mirrored = is_gspan and choose.random() < 0.5
        for _ in range(choose.randint(0, 30)):
            one, other, label = *choose.choices(ids, k=2), choose.choice("pqa")
            body.append(f"{'e' if is_gspan else choose.choice('due')} {one} {other} {label}")
            body += [f"e {other} {one} {label}"] * is_mirrored
        body += ["", "% a comment"]
        if shuffles:
            choose.shuffle(body)
        lines += body
    return choose.choice(["\n", "\r\n"]).join(lines + ["t # -1"] * (seed % 4 == 1))


def tables(seed):
    """An edge list, and the table of its vertices."""
    choose = random.Random(seed)
    spell = [*SPELLINGS[:3], lambda id_: "abc"[id_ % 3] * id_ + "z"][seed % 4]
    top, delimiter = [("source,target,label", ","), ("# Undirected graph", "\t")][seed % 3 == 0]
    ids = [*map(spell, range(3, 30))]
    rows = [(*choose.choices(ids, k=2), choose.choice("pq")) for _ in range(60)]
    rows += [(other, one, label) for one, other, label in rows] * (seed % 2)
    choose.shuffle(ids)
    vertices = ["id,label", *(f"{id_},{choose.choice('ab')}" for id_ in ids)]
    return "\n".join([top, *map(delimiter.join, rows)]), "\n".join(vertices)


def compare(ranks, path, options):
    """Returns whether the ranks read the file together."""
    notes, serial_notes = [], []
    own = ranges.read_ranges(ranks, path, options, notes.append)
    if own and (graph := own.gathered(ranks)):
        serial = load_graph(path, options, serial_notes.append)
        for field in fields(graph):
            ours, theirs = getattr(graph, field.name), getattr(serial, field.name)
            assert np.array_equal(ours, theirs) if isinstance(ours, np.ndarray) else ours == theirs
        assert graph.fingerprint() == serial.fingerprint()
        assert notes == serial_notes
    return bool(own)


def check_files(comm, folder):
    ranges.LEAST_BYTES, ranks = 0, Ranks(comm)
    for path in sorted(Path(folder).glob("good*")):
        for options in (ReadOptions(), ReadOptions(directed=path.suffix == ".gspan")):
            assert compare(ranks, path, options), path
    for path in sorted(Path(folder).glob("edges*")):
        vertices = path.with_name(path.name.replace("edges", "vertices"))
        for options in (ReadOptions(), ReadOptions(vertices=vertices, directed=False)):
            assert compare(ranks, path, options), path
    for path in sorted(Path(folder).glob("odd*")):
        compare(ranks, path, ReadOptions())
    for path in sorted(Path(folder).glob("bad*")):
        with pytest.raises(InputError) as serial:
            load_graph(path)
        with pytest.raises(InputError) as together:
            discover(path, comm=comm)
        assert str(together.value) == str(serial.value)

    path = Path(folder, "planted.g")
    for _ in range(2):
        found = discover(path, comm=comm, parts=comm.size, checkpoint=Path(folder, "saved"))
        plain.check_substructure(load_graph(path), found.substructures[0], "mdl")


def test_ranges_give_what_a_serial_read_does(tmp_path):
    for seed in range(20):
        (tmp_path / f"good{seed}.{'gspan' if seed % 2 else 'g'}").write_bytes(
            records(seed).encode()
        )
    for seed in range(12):
        for name, text in zip(("edges", "vertices"), tables(seed), strict=True):
            (tmp_path / f"{name}{seed}.csv").write_text(text)
    rows = "source,target,label\n" + "1,2,a\n" * 20
    (tmp_path / "bad-row.csv").write_text(f"{rows}1,2,a,b\n")
    (tmp_path / "bad-total.csv").write_text(f"{rows}total,total,a\n")
    (tmp_path / "bad-sides.csv").write_text("ship,port\n" + "1,2\n" * 20 + "2,2\n")
    (tmp_path / "bad-counts.csv").write_text("2,20\n" + "1,2\n" * 20)
    (tmp_path / "odd-cell.csv").write_text(f'{rows}1,2,"' + "long\n" * 40 + '"\n')
    (tmp_path / "odd-ids.csv").write_text("source,target\n" + "n7,n8\n" * 20 + "n07,n8\n")
    body = "".join(f"v {n} a\n" for n in range(1, 40)) + "d 1 2 b\n" * 30
    for number, fault in enumerate([b"v 7 a", b"d 1 40 b", b"d 0 1 b", b"d x 1 b", b"v", b"\xff"]):
        (tmp_path / f"bad{number}.g").write_bytes(body.encode() + fault + b"\nd 2 3 b\n")
    # Vertices, then edges; but for one record that no sample of the lines would meet.
    lines = [*(f"v {n} a" for n in range(1, 400)), *(f"d {n} 1 b" for n in range(1, 400))]
    strays = [(0, "XN"), (200, "d 2 3 c"), (600, "v 400 c"), (798, "XN\nv 1 c"), (600, "")]
    for number, (place, stray) in enumerate(strays):
        text = "\n".join([*lines[:place], stray, *lines[place:]])
        (tmp_path / f"good-sections{number}.g").write_text(text)
    (tmp_path / "bad-sections.g").write_text("\n".join([*lines[:500], "XN", *lines[500:]]))
    (tmp_path / "bad-example.g").write_text(f"{body}XP\nv 1 a\nd 1 2 b\n")
    (tmp_path / "bad-empty.g").write_text("% nothing\n" * 9)
    (tmp_path / "odd-returns.g").write_bytes(body.replace("\n", "\r").encode())
    (tmp_path / "odd.g.gz").write_bytes(gzip.compress(body.encode()))
    (tmp_path / "odd-lookalikes.g").write_text(f"v é a\n{body}v e\u0301 a\n")
    save_graph(planted(50), tmp_path / "planted.g")
    on_ranks(3, check_files, tmp_path)


def test_ranks_write_the_shards_together(tmp_path, capfd):
    save_graph(planted(100), path := tmp_path / "graph.g")
    command = ["partition", path, "--parts", 5, "--out", tmp_path / "shards", "--ranks", 2]
    assert main([*map(str, command)]) == 0
    assert capfd.readouterr().out.count("shard") == 5
    graphs = load_graph(path), load_graph(tmp_path / "shards")
    same = range(graphs[0].vertex_count)
    one, other = (plain.mapped_edges(plain.as_pattern(each).edges, same) for each in graphs)
    assert one == other and np.array_equal(graphs[0].ids, graphs[1].ids)
    found = discover(tmp_path / "shards", ranks=3).substructures[0]
    plain.check_substructure(graphs[0], found, "mdl")
