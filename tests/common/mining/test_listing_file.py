"""Ranks that write one file together lose, repeat and tear nothing."""

import gzip
import sys
from collections import Counter
from itertools import product

import pytest

from subdue_dist.common.errors import SetupError
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import run
from tests.common.mining import programs

pytestmark = pytest.mark.ranks
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only the master writes")


@on_linux
def test_ranks_on_the_masters_node_write_their_own_lines(tmp_path):
    kinds = product(["txt", "gz"], ["", "a header\n"], [False, True])
    cases = [(tmp_path / f"{at}.{suffix}", *rest) for at, (suffix, *rest) in enumerate(kinds)]
    traffic = run(programs.write_all, (cases,), Execution(ranks=4))
    assert set(tmp_path.iterdir()) == {path for path, *_ in cases}
    for (path, header, is_numbered), sent in zip(cases, traffic, strict=True):
        text = path.read_bytes()
        text = gzip.decompress(text) if path.suffix == ".gz" else text
        assert text.startswith(header.encode()) and text.endswith(b"\n")
        *numbers, patterns, finders, ends = zip(
            *(line.split(b" ") for line in text[len(header) :].splitlines()), strict=True
        )
        assert [list(map(int, each)) for each in numbers] == [list(range(1500))] * is_numbered
        assert sorted(map(int, patterns)) == list(range(1500))
        assert set(ends) == {programs.PADDING}
        found = Counter(map(int, finders))
        sends_text = [sent[rank] > found[rank] * len(programs.PADDING) for rank in (1, 2, 3)]
        if path.suffix == ".txt":
            assert sends_text == [False, False, True]
        else:
            assert sends_text == [is_numbered] * 3


@on_linux
def test_a_rank_that_cannot_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(SetupError, match=r"cannot write .*out: File too large"):
        run(programs.write_without_room, (tmp_path / "out",), Execution(ranks=2))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
