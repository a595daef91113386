"""Reports stay short, and writing ends when the time is up."""

import json

import pytest

from subdue_dist.common.io.json_file import LongList, write_json
from subdue_dist.common.mpi import job
from tests.report.support import page, subdue, words
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.report.cards import pattern_card, with_occurrences


@pytest.fixture
def star(tmp_path, monkeypatch):
    """Makes a folder with a star that holds 4,950 overlapping paths, and a file of such paths."""
    monkeypatch.chdir(tmp_path)
    spokes = "".join(f"v {leaf} b\nu 1 {leaf} e\n" for leaf in range(2, 102))
    (tmp_path / "star.g").write_text(f"v 1 a\n{spokes}")

    def find(patterns, *options):
        path = "S\nv 1 a\nv 2 b\nv 3 b\nu 1 2 e\nu 1 3 e\n"
        (tmp_path / "paths.g").write_text(path * patterns)
        return subdue("find", "paths.g", "star.g", "--overlap", *options)

    return find


@pytest.mark.parametrize(
    ("patterns", "options", "listed"),
    [(1, [], 1000), (4, [], 1000), (1, ["--json", "r.json"], 20), (1, ["--top", 9999], 4950)],
)
def test_find_lists_a_bounded_number_of_instances(patterns, options, listed, star, capsys):
    assert star(patterns, *options) == 0
    report = capsys.readouterr().out
    assert report.count("  Instance ") == listed
    assert report.count("Found 4950 instances.") == patterns
    assert ("Not every instance is listed" in report) == (listed < 4950)


def test_instances_that_fit_are_all_listed_however_uneven(star, tmp_path, capsys):
    (tmp_path / "two.g").write_text("S\nv 1 a\nv 2 b\nu 1 2 e\nS\nv 1 b\nv 2 b\nu 1 2 e\n")
    assert subdue("find", "two.g", "star.g", "--overlap", "--top", 100) == 0
    report = capsys.readouterr().out
    assert report.count("  Instance ") == 100 and "Not every instance" not in report


def test_many_patterns_get_a_line_each(star, capsys):
    assert star(3, "--top", 2) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1] == "Minimum image support of each: 1, 1, 1."
    assert lines[2:] == [f"Pattern {number}: Found 4950 instances." for number in (1, 2, 3)]


def test_a_run_that_is_out_of_time_writes_valid_marked_results(star, tmp_path, capsys, monkeypatch):
    writing_limit = job.Job.writing_limit

    def once_the_time_is_up(self):
        monkeypatch.setattr(self, "_deadline", 0)
        return writing_limit(self)

    monkeypatch.setattr(job.Job, "writing_limit", once_the_time_is_up)
    monkeypatch.setattr(job, "_LEAST_WRITING_SECONDS", 0)
    monkeypatch.setattr(job, "_WRITING_SHARE", 0)
    outputs = "--json", "r.json", "--html", "r.html", "--top", 10**6
    assert star(14, *outputs, "--time-limit", "1h") == 3

    result = json.loads((tmp_path / "r.json").read_text())
    assert result["stopped"] == "time limit"
    kept = [(len(s["instances"]), s["counts"], s["truncated"]) for s in result["substructures"]]
    assert kept == [(100, {"instances": 4950, "examples": 1}, True)] * 14
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 11_000
    assert lines[-1] == "INCOMPLETE: stopped early (time limit)."
    shown = words(page(tmp_path / "r.html"))
    assert "Incomplete." in shown
    assert "the first 12 of 14 patterns" in shown


def test_the_search_for_a_pages_occurrences_can_be_stopped_within_a_pattern():
    labels, parents = tuple(map(str, range(50))), tuple(range(-1, 49))
    chain, pattern = Forest.from_parents(labels, parents), Pattern(labels, parents, 1, 1)
    matcher = SubtreeMatcher(chain, "induced", ordered=True)
    card = with_occurrences(pattern_card("A chain", pattern), pattern, chain, matcher)
    assert card.places(1, iter([False] * 10 + [True]).__next__) == []
    assert len(card.places(1, bool)) == 1


def test_a_search_that_used_up_its_time_may_still_write():
    late = job.Job(job.Execution(time_limit=0))
    assert late.stop_reason() == "time limit"
    assert late.writing_limit()() is None


@pytest.mark.parametrize("length", [0, 1, 100, 101, 20_000])
@pytest.mark.parametrize("reason", [None, "time limit"])
def test_only_a_long_list_is_cut_and_only_then_marked(length, reason, tmp_path):
    items = [{"n": number} for number in range(length)]
    document = {"stopped": None, "part": {"long": LongList(iter(items))}, "whole": iter(items)}
    write_json(document, tmp_path / "r.json", lambda: reason)
    expected = {"stopped": None, "part": {"long": items}, "whole": items}
    if reason and length > 100:
        expected |= {"stopped": reason, "part": {"long": items[:100], "truncated": True}}
    assert json.loads((tmp_path / "r.json").read_text()) == expected
