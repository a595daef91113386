"""`subdue contrast`."""

from argparse import ArgumentParser, Namespace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from subdue_dist.analysis.contrast.options import SubgraphContrastOptions
from subdue_dist.commands.outputs import GraphOutputs
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from subdue_dist.common.mpi.job import Job

if TYPE_CHECKING:
    from subdue_dist.model.graph import Graph


def add_arguments(parser: ArgumentParser) -> None:
    text = "a file or folder of examples with classes, or one for each class; - for standard input"
    parser.add_argument("inputs", nargs="+", metavar="graphs", help=text)
    add_options(parser, SubgraphContrastOptions)
    add_outputs(parser, table="pattern")


def run(job: Job, args: Namespace) -> None:
    options = given(args, SubgraphContrastOptions)
    args.graph = args.inputs[0]
    outputs = _Outputs(job, args)

    from subdue_dist.analysis.contrast.running import contrast_graphs

    outputs.write(contrast_graphs(job, lambda: outputs.graph, options))


class _Outputs(GraphOutputs):
    @cached_property
    def graph(self) -> "Graph":
        from subdue_dist.analysis.contrast.running import read_classified

        options = given(self.args, SubgraphContrastOptions)
        return read_classified(self.args.inputs, options, self.job.note)

    def input_paths(self) -> list[str | None]:
        return [*self.args.inputs, self.args.classes, *super().input_paths()]

    def is_read_from_folders(self, path: str) -> bool:
        """A folder of graphs has files of any name."""
        from subdue_dist.formats.groups import is_folder_of_graphs

        is_any_read = any(is_folder_of_graphs(each, self.args.format) for each in self.args.inputs)
        return is_any_read or super().is_read_from_folders(path)

    def page_graph(self) -> Any:
        return self.graph
