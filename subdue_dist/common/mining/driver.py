"""The driver of a listing: it runs an engine on all ranks, and streams what it finds."""

import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from typing import Generic

from subdue_dist.common.io.files import PathName
from subdue_dist.common.mining.collectors import SizeCounts, TopList
from subdue_dist.common.mining.listing_file import Number, listing_file
from subdue_dist.common.mining.protocol import Collector, Engine, Found, Miner
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import Outlet, SliceResult, distribute
from subdue_dist.common.pictures.labels import counted

_LOCATING_SECONDS = 0.5


class Listing(Generic[Found]):
    """Every rank builds one and goes through `output()`. Then the master's collectors are whole."""

    def __init__(
        self, job: Job, engine: Engine[Found], top: TopList[Found], **more: Collector[Found]
    ) -> None:
        self.sizes, self.top = SizeCounts(), top
        self._job, self._engine = job, engine
        self._collectors: dict[str, Collector[Found]] = {"sizes": self.sizes, "top": top, **more}

    def write(self, path: PathName | None, header: str = "", number: Number | None = None) -> None:
        """Go through the output, and put it in a file if there is a path."""
        with (
            listing_file(self._job, path, header.encode(), number) as (write, outlet),
            closing(self.output(outlet)) as chunks,
        ):
            for chunk in filter(None, chunks):
                write(chunk)

    def output(self, outlet: Outlet | None = None) -> Generator[bytes, None, None]:
        """The encoded patterns, on the master. The search goes on only as they are taken."""
        job, engine = self._job, self._engine
        with job.phase("searching"):
            prepared = engine.prepare()
        if prepared is None:
            return
        miner, checkpoint = prepared
        worker = _Worker(miner, engine.encode, self._collectors)
        tasks = miner.tasks() if job.ranks.is_master else []
        with closing(distribute(job, worker, tasks, checkpoint, outlet)) as pieces:
            for piece in pieces:
                if piece.summary is not None:
                    is_old = isinstance(piece.summary, tuple)
                    output, digests = engine.upgraded(piece) if is_old else piece
                    for name, collector in self._collectors.items():
                        collector.add(digests[name])
                    yield output
                job.progress(counted(self.sizes.total, "pattern"))


def locating_limit(job: Job) -> Callable[[], bool]:
    """Says when to give up locating the top patterns. A stopped run still gets a moment for it."""
    earliest = time.monotonic() + _LOCATING_SECONDS
    return lambda: time.monotonic() >= earliest and bool(job.stop_reason())


class _Worker(Generic[Found]):
    """Encodes and digests what a miner finds, on the miner's own rank."""

    def __init__(
        self,
        miner: Miner[Found],
        encode: Callable[[Found], bytes],
        collectors: Mapping[str, Collector[Found]],
    ) -> None:
        self.start, self.busy = miner.start, miner.busy
        self.split, self.remaining = miner.split, miner.remaining
        self.partial_results = getattr(miner, "partial_results", list)
        self._miner, self._encode, self._collectors = miner, encode, collectors

    def advance(self) -> SliceResult:
        batch = self._miner.advance()
        if not len(batch.edges):
            return SliceResult(b"")
        digests = {name: each.digest(batch) for name, each in self._collectors.items()}
        return SliceResult(self._encode(batch), digests)
