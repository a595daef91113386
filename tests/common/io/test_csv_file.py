import csv

from subdue_dist.common.io.csv_file import write_csv


def test_cells_read_back_and_none_is_a_formula(tmp_path):
    path = tmp_path / "table.csv"
    rows = [("=1+1", -2.5e-07), {"b": 'say "a,b"\nnow'}, (" @x", "-y")]
    write_csv(path, ["a", "b"], rows)
    with path.open(newline="") as file:
        assert list(csv.reader(file)) == [
            ["a", "b"],
            ["'=1+1", "-2.5e-07"],
            ["", 'say "a,b"\nnow'],
            ["' @x", "'-y"],
        ]
