import errno
import os
from pathlib import Path

import pytest

from subdue_dist import InputError
from subdue_dist.common.classes import Group
from subdue_dist.formats.groups import file_by_file


def test_a_subfolder_that_cannot_be_listed_is_refused(tmp_path, monkeypatch):
    (tmp_path / "closed").mkdir()
    for name in ("a.g", "closed/b.g"):
        (tmp_path / name).write_text("v 1 a\n")
    assert len(file_by_file(Group("class", tmp_path), None)) == 2
    iterdir = Path.iterdir

    def unless_closed(path):  # root can list any folder
        if os.fspath(path).endswith("closed"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", unless_closed)
    with pytest.raises(InputError, match="closed: cannot list the folder: Permission denied"):
        file_by_file(Group("class", tmp_path), None)
