from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.plain_data import read_record, write_record
from subdue_dist.common.mpi import checkpoint as checkpoints
from subdue_dist.common.mpi.checkpoint import FolderCheckpoint, fingerprint

IDENTITY = {"input": "abc", "beam": 4}

atoms = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
plain_data = st.recursive(
    atoms,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(atoms, inner),
    max_leaves=8,
)


def opened(folder, identity=IDENTITY):
    return closing(FolderCheckpoint(folder, identity))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def round_trip(folder, value):
    with (folder / "record").open("w+b") as file:
        write_record(file, value)
        file.seek(0)
        return read_record(file)


@pytest.fixture
def folder(tmp_path):
    with opened(tmp_path) as checkpoint:
        assert checkpoint.load() is None
        checkpoint.append(b"committed")
        checkpoint.save({"level": 3})
        checkpoint.append(b"too late")
    return tmp_path


@given(value=plain_data)
def test_plain_data_comes_back_the_same(tmp_path_factory, value):
    assert repr(round_trip(tmp_path_factory.getbasetemp(), value)) == repr(value)


def test_arrays_come_back_the_same(tmp_path):
    arrays = [np.arange(12, dtype=np.int32).reshape(3, 4).T, np.zeros((0, 3)), np.array([True])]
    for array, copy in zip(arrays, round_trip(tmp_path, arrays), strict=True):
        np.testing.assert_array_equal(copy, array, strict=True)
        assert copy.flags.writeable


@pytest.mark.parametrize("value", [print, np.array([print])])
def test_objects_are_never_stored(tmp_path, value):
    with pytest.raises(TypeError, match="not plain data"):
        round_trip(tmp_path, value)


def test_fingerprints_tell_values_apart():
    values = [["ab", "c"], ["a", "bc"], [b"ab", b"c"], [b"a", b"bc"], np.zeros(2), np.zeros((2, 1))]
    assert len(set(map(fingerprint, values))) == len(values)


def test_resuming_drops_what_no_save_committed(folder):
    with opened(folder) as checkpoint:
        assert checkpoint.load() == {"level": 3}
        assert list(checkpoint.replay()) == [b"committed"]
        checkpoint.append(b"second")
        checkpoint.save(4)
    with opened(folder) as checkpoint:
        assert list(checkpoint.replay()) == [b"committed", b"second"]


def test_the_checkpoint_of_another_run_is_refused_and_kept(folder):
    before = contents(folder)
    with pytest.raises(InputError, match=r"differs in: beam, seed\."):
        opened(folder, IDENTITY | {"beam": 5, "seed": 1})
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("state", lambda data: data[:-1], "damaged"),
        ("state", lambda data: data.replace(b"level", b"lever"), "damaged"),
        ("state", lambda data: data.replace(b"checkpoint 1", b"checkpoint 2"), "another version"),
        ("state", lambda data: b"Ohio", "not a checkpoint"),
        ("journal", lambda data: data[:10], "damaged"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_is_refused_and_kept(folder, name, change, cause):
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    before = contents(folder)
    with pytest.raises(InputError, match=cause):
        opened(folder)
    assert contents(folder) == before


def test_damage_inside_the_journal_is_noticed(folder):
    (folder / "journal").write_bytes((folder / "journal").read_bytes().replace(b"mm", b"nn"))
    with opened(folder) as checkpoint, pytest.raises(InputError, match="damaged"):
        list(checkpoint.replay())


def test_a_file_of_the_user_is_not_overwritten(tmp_path):
    (tmp_path / "journal").write_text("Dear diary")
    with pytest.raises(InputError, match="no checkpoint"):
        opened(tmp_path)
    assert contents(tmp_path) == {"journal": b"Dear diary"}


def test_two_runs_cannot_share_a_checkpoint(folder, monkeypatch):
    monkeypatch.setattr(checkpoints, "_LOCK_PATIENCE", 0)
    with opened(folder), pytest.raises(UsageError, match="another run is using"):
        opened(folder)
