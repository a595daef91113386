"""Where classes come from, and what the commands write."""

import csv
import json
import re
from pathlib import Path

import pytest

import subdue_dist
import treemine
from subdue_dist import InputError, InputWarning, UsageError
from subdue_dist.cli import main as subdue_main
from subdue_dist.common.mpi.job import Job
from treemine.cli import main as treemine_main

NITRO, AMINE = "v 1 N\nv 2 O\nu 1 2 b\n", "v 1 N\nv 2 H\nu 1 2 b\n"
SIGNED = f"XP\n{NITRO}" * 10 + f"XN\n{AMINE}" * 10
ZAKI = "".join(f"{'xy'[n % 2]} {n + 50} {n + 50} 3 A {'BC'[n % 2]} -1\n" for n in range(20))
PAIRS = [(str(n + 50), "pq"[n % 2]) for n in range(20)]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("signed.g", SIGNED)
    write("trees.asc", ZAKI)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())


def marks(result):
    return {str(each.pattern): (each.class_name, each.counts) for each in result.patterns}


def test_signs_are_classes_and_every_output_agrees(capsys):
    files = ["--json", "c.json", "--out", "c.csv", "--html", "c.html"]
    assert not subdue_main(["contrast", "signed.g", "--positive", "positive", *files])
    assert (
        "In 10 (100%) of class positive against 0 (0%) of class negative" in capsys.readouterr().out
    )
    document = json.loads(Path("c.json").read_text())
    [pattern] = document["patterns"]
    assert document["classes"] == {"negative": 10, "positive": 10}
    assert sorted(pattern["vertices"]) == ["N", "O"] and pattern["class"] == "positive"
    assert pattern["p"] == pytest.approx(2 * 2 / 184756)
    [row] = csv.DictReader(Path("c.csv").read_text().splitlines())
    assert (row["count_positive"], row["count_negative"]) == ("10", "0")
    assert "Pattern 1 for class positive" in Path("c.html").read_text()
    subdue_dist.write_html("c.json", "saved.html")
    assert "Pattern 1 for class positive" in Path("saved.html").read_text()


def test_a_saved_result_gives_its_patterns_to_find(capsys):
    assert not subdue_main(["contrast", "signed.g", "--positive", "positive", "--json", "c.json"])
    assert re.search(r" 1\. (N -b- O|O -b- N)\n", capsys.readouterr().out)
    assert len(subdue_dist.find("c.json", "signed.g").instances) == 10


@pytest.mark.parametrize("command", ["contrast", "summarize", "anomalies"])
def test_a_saved_result_of_trees_is_counted_by_its_patterns(command, capsys):
    write("deep.asc", "x 1 1 5 A B D -1 -1\ny 2 2 5 A C E -1 -1\n" * 40)
    assert not treemine_main([command, "deep.asc", "--json", "r.json"])
    assert not treemine_main(["find", "r.json", "deep.asc", "--counts", "counts.csv"])
    _, *rows = csv.reader(Path("counts.csv").read_text().splitlines())
    assert [sum(int(row[column]) for row in rows) for column in (2, 3)] == [40, 40]
    assert not treemine_main(["find", "r.json", "deep.asc"])
    assert "only --counts reads a file" in capsys.readouterr().err


def test_a_search_that_had_nothing_to_test_says_why(capsys):
    write("lone.g", "XP\nv 1 a\n" * 10 + "XN\nv 1 b\n" * 10)
    assert not subdue_main(["contrast", "lone.g"])
    assert "No pattern of 1 edge or more is in" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["contrast", "summarize"])
def test_the_table_of_molecules_has_smarts_and_class_counts(command):
    pytest.importorskip("rdkit")
    write("m.csv", "smiles,class\n" + "c1ccccc1N(=O)=O,toxic\nCCCC(=O)OCC,safe\n" * 30)
    assert not subdue_main([command, "m.csv", "--out", "out.csv"])
    rows = [*csv.DictReader(Path("out.csv").read_text().splitlines())]
    assert all(row["smarts"] == row["pattern"] for row in rows)
    assert {(row["count_safe"], row["count_toxic"]) for row in rows} == {("30", "0"), ("0", "30")}


def test_zakis_class_column_outlives_a_transform(capsys):
    assert not treemine_main(["contrast", "trees.asc", "--json", "c.json", "--html", "c.html"])
    assert "Class y: 1 pattern" in capsys.readouterr().out
    first, _ = json.loads(Path("c.json").read_text())["patterns"]
    assert (first["labels"], first["counts"]) == (["B"], {"x": 10, "y": 0})
    assert treemine.load_forest("trees.asc", split_at="C").classes == ("y",) * 10
    found = treemine.contrast("trees.asc").patterns[0]
    assert found.pattern.occurrences[0].tree == 50


def test_paths_and_subfolders_are_classes():
    for n in range(10):
        write(f"graphs/toxic/{n}.g", NITRO)
        write(f"graphs/safe/deeper/{n}.g", AMINE)
        write(f"trees/old/{n}.json", '{"a": 1}')
        write(f"trees/new/{n}.json", '{"b": 1}')
    by_folder = subdue_dist.contrast("graphs", positive="toxic")
    assert [each.counts for each in by_folder.patterns] == [{"safe": 0, "toxic": 10}]
    assert by_folder.example_names[by_folder.patterns[0].examples[0]] == "graphs/toxic/0.g"
    assert subdue_dist.contrast(["graphs/safe", "graphs/toxic"], positive="toxic") == by_folder
    expected = {"a,^": ("old", {"new": 0, "old": 10}), "b,^": ("new", {"new": 10, "old": 0})}
    assert marks(treemine.contrast("trees")) == expected
    assert marks(treemine.contrast(["trees/old", "trees/new"])) == expected
    assert marks(treemine.contrast("trees", class_from_id="old|new")) == expected
    with pytest.raises(UsageError, match="given twice"):
        treemine.contrast(["trees/old", "trees/old/"])


def test_a_table_may_name_files_by_their_stems():
    for n in range(20):
        write(f"graphs/m{n}.g", [NITRO, AMINE][n % 2])
    write("y.csv", "file,class\n" + "".join(f"m{n},{n % 2}\n" for n in range(20)))
    [found] = subdue_dist.contrast("graphs", classes="y.csv", positive=0).patterns
    assert sorted(found.pattern.vertices) == ["N", "O"]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("", "{},{}\n"),
        ("id,class\n", "{},{}\n"),
        ("visit,kind\n", "{}, {}\n"),
        ("\ufeffClass;ID\r\n", "{1};{0}\r\n;\r\n"),
        ("Visits of May\n\nnote\tid\tclass\n", '"a,b"\t{}\t{}\n'),
        ("Visits,,\nid,class,\n", "{},{},\r"),
        ("class\n", "{1}\n"),
    ],
)
def test_a_table_as_people_save_it(head, row):
    write("y.csv", head + "".join(row.format(*pair) for pair in PAIRS))
    found = marks(treemine.contrast("trees.asc", classes="y.csv", positive="p"))
    assert found == {"B,^": ("p", {"p": 10, "q": 0})}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("id\n50\n", "no column of classes"),
        ("50,p\n50,q\n", "another class"),
        ("a,b,c\n50,p,1\n", "named 'class'"),
        ("id,class\n7,p\n", "no id is that of an example"),
        ("p\nq\n", "a row for each of the 20"),
    ],
)
def test_a_table_that_cannot_be_used(text, cause):
    write("y.csv", text)
    with pytest.raises(InputError, match=cause):
        treemine.contrast("trees.asc", classes="y.csv")


@pytest.mark.parametrize("first", [0, 1])
def test_examples_without_ids_count_from_where_the_table_shows(first):
    rows = [f"{n + first},{'pq'[n // 10]}\n" for n in range(20)]
    write("y.csv", "".join(rows))
    [found] = subdue_dist.contrast("signed.g", classes="y.csv", positive="p").patterns
    assert found.examples == tuple(range(10))
    write("y.csv", "".join(rows[1:-1]))
    with pytest.raises(InputError, match="from 0 to 19 or from 1 to 20"):
        subdue_dist.contrast("signed.g", classes="y.csv")


def test_examples_that_are_left_out_keep_the_positions_of_the_others():
    classes = [None, "r", *"p" * 8, *"q" * 10]
    with pytest.warns(InputWarning, match="1 of 20 examples have no class"):
        result = subdue_dist.contrast("signed.g", classes=classes, between="p,q", positive="p")
    assert result.classes == {"p": 8, "q": 10}
    assert result.patterns[0].examples == tuple(range(2, 10))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"positive": "z"}, "the classes are 'x', 'y'"),
        ({"between": "x"}, "from 2 to 200 classes"),
        ({"alpha": 5}, "between 0 and 1"),
        ({"class_from_id": "("}, "not a regular expression"),
        ({"class_from_id": "z"}, "finds nothing"),
        ({"classes": ["p"]}, "one item for each"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(UsageError, match=cause):
        treemine.contrast("trees.asc", **options)


def test_too_few_examples_and_no_classes_are_explained(capsys):
    write("two.g", f"XP\n{NITRO}XN\n{AMINE}")
    assert not subdue_main(["contrast", "two.g", "--out", "none.csv"])
    assert "With so few examples in class negative" in capsys.readouterr().out
    assert Path("none.csv").read_text().startswith("class,pattern,count_negative")
    with pytest.raises(UsageError, match="gives its examples no classes"):
        treemine.contrast([("A",), ("B",)])


@pytest.mark.parametrize(
    ("contrast", "path"), [(subdue_dist.contrast, "signed.g"), (treemine.contrast, "trees.asc")]
)
def test_a_run_that_stops_at_any_moment_resumes(monkeypatch, contrast, path):
    whole, stop_reason = contrast(path), Job.stop_reason
    monkeypatch.setattr("subdue_dist.common.mpi.tasks._LONGEST_TURN", 0)
    for moment in range(1000):
        asked = iter(range(moment))

        def stop_at_the_moment(job, asked=asked):
            job.stopped = job.stopped or (None if next(asked, -1) >= 0 else "time limit")
            return job.stopped

        monkeypatch.setattr(Job, "stop_reason", stop_at_the_moment)
        first = contrast(path, checkpoint=f"saved{moment}")
        monkeypatch.setattr(Job, "stop_reason", stop_reason)
        assert contrast(path, checkpoint=f"saved{moment}") == whole
        if not first.stopped:
            break
    assert moment > 2 and first == whole
    with pytest.raises(InputError, match="classes"):
        contrast(path, checkpoint="saved0", classes=[*"pq" * 9, "q", "p"])
