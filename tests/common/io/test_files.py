import gzip
import os
import random
import stat
from contextlib import ExitStack

import pytest

from subdue_dist.common.errors import InputError, MiningError, SetupError, UsageError
from subdue_dist.common.io import files
from subdue_dist.common.io.files import check_writable, output_file, read_bytes
from tests.common.processes import listing


def test_gzip_is_known_by_its_content(tmp_path):
    (tmp_path / "plain.gz").write_bytes(b"text")
    (tmp_path / "packed.g").write_bytes(gzip.compress(b"text"))
    assert read_bytes(tmp_path / "plain.gz") == read_bytes(tmp_path / "packed.g") == b"text"


def test_unreadable_input_is_named_with_its_cause(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"text" * 100)[:-9])
    for name, cause in [("cut.gz", "cut short"), ("absent", "No such file"), ("", "directory")]:
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_bytes(tmp_path / name)


def test_gzip_data_may_be_large_or_swell_but_not_both(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_ALWAYS_UNPACKED", 1 << 20)
    path = tmp_path / "packed"
    for data in (bytes(1 << 20), random.Random(0).randbytes(2 << 20)):
        path.write_bytes(gzip.compress(data))
        assert read_bytes(path) == data
    path.write_bytes(gzip.compress(bytes(20 << 20)))
    with pytest.raises(InputError, match="swells"):
        read_bytes(path)


def test_output_takes_its_name_only_when_whole(tmp_path):
    with output_file(tmp_path / "out") as file:
        file.write(b"text")
        assert listing(tmp_path) == ["out.partial"]
    assert listing(tmp_path) == ["out"]
    assert (tmp_path / "out").read_bytes() == b"text"


def test_failure_keeps_the_earlier_output(tmp_path):
    (tmp_path / "out").write_bytes(b"earlier")
    with pytest.raises(KeyError), output_file(tmp_path / "out") as file:
        file.write(b"half")
        raise KeyError
    assert listing(tmp_path) == ["out"]
    assert (tmp_path / "out").read_bytes() == b"earlier"


def test_a_run_never_publishes_the_half_written_file_of_another(tmp_path):
    with ExitStack() as second_run:
        with pytest.raises(MiningError, match="another run"), output_file(tmp_path / "out"):
            second_run.enter_context(output_file(tmp_path / "out")).write(b"second")
        assert listing(tmp_path) == ["out.partial"]
    assert (tmp_path / "out").read_bytes() == b"second"


def test_replacing_keeps_links_and_permissions(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    with output_file(tmp_path / "link") as file:
        file.write(b"text")
    assert (tmp_path / "private").read_bytes() == b"text"
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600


def test_a_pipe_is_written_in_place(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    check_writable(tmp_path / "pipe")
    with output_file(tmp_path / "pipe") as file:
        file.write(b"text")
    assert os.read(reader, 10) == b"text"
    os.close(reader)


def test_a_name_in_gz_is_compressed(tmp_path):
    with output_file(tmp_path / "out.gz") as file:
        file.write(b"text")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"text"


def test_unwritable_paths_are_refused(tmp_path):
    check_writable(tmp_path / "fine")
    assert listing(tmp_path) == []
    (tmp_path / "file").touch()
    cases = [("absent/out", "does not exist"), ("", "is a folder"), ("file/out", "Not a directory")]
    for name, cause in cases:
        with pytest.raises(UsageError, match=cause):
            check_writable(tmp_path / name)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_disk_gets_a_remedy():
    with pytest.raises(SetupError, match="Free some space"), output_file("/dev/full") as file:
        file.write(b"text")
