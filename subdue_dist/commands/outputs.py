"""The outputs of a command that reads a graph."""

from argparse import Namespace
from typing import Any

from subdue_dist.common.cli.flags import given
from subdue_dist.common.cli.outputs import Outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.options import GraphSource, KeptPath, ReadOptions
from subdue_dist.report.registry import KINDS

_FILE_OPTIONS = ("ps", "prime", "vertices")
_INPUTS = ("graph", "pattern", "first", "second", "classifier", "normal", *_FILE_OPTIONS)
_READ_FROM_FOLDERS = (".shard", ".txt", ".csv", ".tsv", ".parquet", ".gz")


class GraphOutputs(Outputs):
    """The search must read from `source`, which keeps the graph if a page will need it."""

    kinds = KINDS

    def __init__(self, job: Job, args: Namespace, *more: str | None) -> None:
        super().__init__(job, args, *more)
        self.source: GraphSource = KeptPath(args.graph) if self._html else vars(args).get("graph")

    def input_paths(self) -> list[str | None]:
        return [*map(vars(self.args).get, _INPUTS)]

    def is_read_from_folders(self, path: str) -> bool:
        return path.lower().endswith(_READ_FROM_FOLDERS)

    def page_input(self) -> tuple[Any, str, dict[str, object]]:
        from subdue_dist.common.pictures.page import file_name

        args, reading = self.args, given(self.args, ReadOptions)
        files = {name: file_name(path) for name in _FILE_OPTIONS if (path := vars(args).get(name))}
        options = vars(reading) | {"undirected": reading.directed is False} | files
        return self.page_graph(), file_name(args.graph), options

    def page_graph(self) -> Any:
        """Where the ranks read shards, the whole graph is read only now."""
        from subdue_dist.formats import load_graph

        return load_graph(self.source, given(self.args, ReadOptions))
