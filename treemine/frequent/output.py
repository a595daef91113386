"""Mining with the patterns written to a file, as the command line does."""

from collections.abc import Callable
from contextlib import suppress

from subdue_dist.common.mining.driver import locating_limit
from subdue_dist.common.mpi.checkpoint import fingerprint
from subdue_dist.common.mpi.job import Job
from treemine.frequent.lines import LineWriter, csv_header
from treemine.frequent.miner import SubtreeBatch
from treemine.frequent.mining import Encoding, SubtreeListing
from treemine.frequent.occurrences import OccurrenceWriter
from treemine.frequent.summary import Summary
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.options import MineOptions, OutOptions, is_ordered
from treemine.model.pattern import Occurrence
from treemine.model.records import Records, shape_of

_LISTED_OCCURRENCES = 3


def mine_to_file(
    job: Job, read: Callable[[], Forest], options: MineOptions, out: OutOptions
) -> Summary | None:
    """Every rank calls this. The master reads the forest, writes the file and gets the summary."""
    if options.mark and out.out and out.style == "text":
        job.note("Text lines carry no marks: name the output .jsonl or .csv to get them")
    forest = _shared_forest(job, read, with_ids=options.occurrences)
    ordered = is_ordered(options.match, options.ordered, forest.origin.is_keyed)
    matcher = SubtreeMatcher(forest, options.match, ordered, job.is_stopping)
    listing = SubtreeListing(job, forest, options, _encoding(job, forest, options, out, matcher))
    listing.write(out.out, csv_header(out.style, options.mark, options.occurrences))
    if not job.ranks.is_master:
        return None
    return listing.outcome().summary(forest, matcher.occurrences, locating_limit(job))


def first_occurrences(job: Job, summary: Summary) -> list[list[Occurrence]]:
    """A few for each of the top patterns, or for as many of them as the time limit allows."""
    query = summary.query
    matcher = SubtreeMatcher(summary.forest, query.match, query.ordered, locating_limit(job))
    found: list[list[Occurrence]] = [[] for _ in summary.top]
    with job.phase("evaluating"), suppress(Interrupted):
        for rank, pattern in enumerate(summary.top):
            found[rank] = matcher.occurrences(pattern.labels, pattern.parents, _LISTED_OCCURRENCES)
    return found


def _shared_forest(job: Job, read: Callable[[], Forest], with_ids: bool) -> Forest:
    """The other ranks need the input's ids only to write occurrences."""
    if not job.ranks.is_master:
        return job.ranks.broadcast(None)
    forest = read()
    job.ranks.broadcast(forest if with_ids else forest.anonymous())
    return forest


def _encoding(
    job: Job, forest: Forest, options: MineOptions, out: OutOptions, matcher: SubtreeMatcher
) -> Encoding:
    if out.out is None:
        return Encoding("none", lambda batch: b"")
    lines = LineWriter(forest.labels, out.style, options.mark)
    if not options.occurrences:
        return Encoding(out.style, lambda batch: lines(batch.records))
    writer = OccurrenceWriter(forest, matcher, out.style, job.is_stopping)

    def locate(record: Records) -> bytes:
        return writer.ending(*shape_of(record, forest.labels))

    def encode(batch: SubtreeBatch) -> bytes:
        endings = enumerate(batch.occurrences)
        return b"".join(writer.extended(lines(batch.record(at)), end) for at, end in endings)

    return Encoding((out.style, job.saves_checkpoint and _ids(forest)), encode, locate)


def _ids(forest: Forest) -> str:
    """Saved lines name the input's trees and nodes, so a resumed run must call them the same."""
    trees = map(forest.tree_id, range(forest.n_trees))
    roots = map(forest.node_id, forest.tree_start[:-1].tolist())
    return fingerprint(repr([*trees, *roots]))
