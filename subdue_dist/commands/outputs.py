"""The input and the outputs of a command that reads a graph."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from subdue_dist.common.cli.flags import given
from subdue_dist.common.cli.outputs import Outputs
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.labels import file_name
from subdue_dist.formats.options import GraphSource, KeptPath, ReadOptions
from subdue_dist.report.registry import KINDS

_FILE_OPTIONS = ("ps", "prime", "vertices", "normal")
_OPERANDS = ("pattern", "classifier", "first", "second")
_INPUTS = ("graph", *_OPERANDS, *_FILE_OPTIONS)
_MATCHING = ("overlap", "threshold", "invert")
"""The options that the result of `find` does not record."""
_READ_FROM_FOLDERS = (".shard", ".txt", ".csv", ".tsv", ".parquet", ".gz")


def add_graph(parser: ArgumentParser) -> None:
    parser.add_argument("graph", help="a graph file or folder; - for standard input")


class GraphOutputs(Outputs):
    """The search must read from `source`, which keeps the graph if a page will need it."""

    kinds = KINDS

    def __init__(self, job: Job, args: Namespace, *more: str | None) -> None:
        super().__init__(job, args, *more)
        path = vars(args).get("graph")
        self.source: GraphSource = KeptPath(path) if self._html and path else path

    def input_paths(self) -> list[str | None]:
        return [*map(vars(self.args).get, _INPUTS)]

    def is_read_from_folders(self, path: str) -> bool:
        return path.lower().endswith(_READ_FROM_FOLDERS)

    def page_input(self) -> tuple[Any, str | None, dict[str, object]]:
        reading = given(self.args, ReadOptions)
        options = vars(reading) | {"undirected": reading.directed is False}
        options |= self._file_names(_FILE_OPTIONS)
        options |= {name: value for name in _MATCHING if (value := vars(self.args).get(name))}
        name = self._file_names(["graph"]).get("graph")
        return self.page_graph() if name else None, name, options

    def page_operands(self) -> list[str]:
        return [*self._file_names(_OPERANDS).values()]

    def _file_names(self, arguments: Iterable[str]) -> dict[str, str]:
        paths = vars(self.args)
        return {name: file_name(paths[name]) for name in arguments if paths.get(name)}

    def page_graph(self) -> Any:
        """Where the ranks read shards, the whole graph is read only now."""
        from subdue_dist.formats import load_graph

        return load_graph(self.source, given(self.args, ReadOptions))
