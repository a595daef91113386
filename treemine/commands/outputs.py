"""The inputs and outputs of a command that reads trees."""

from argparse import ArgumentParser
from functools import cached_property
from typing import TYPE_CHECKING, Any

from subdue_dist.common.cli.flags import given
from subdue_dist.common.cli.outputs import Outputs
from subdue_dist.common.pictures.labels import file_name
from treemine import formats
from treemine.formats.options import ReadOptions
from treemine.report.registry import KINDS

if TYPE_CHECKING:
    from treemine.model.forest import Forest


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="files or folders of trees, or -")


class TreeOutputs(Outputs):
    kinds = KINDS

    def forest(self) -> "Forest":
        """The input, which the master reads once, for both the search and the page."""
        return self._forest

    @cached_property
    def _forest(self) -> "Forest":
        with self.job.phase("reading"):
            self.job.progress("Reading")
            reading = given(self.args, ReadOptions)
            return formats.load_forest(self.source(), reading, self.job.note)

    def source(self) -> Any:
        return self.args.inputs

    def input_paths(self) -> list[str | None]:
        return [*self.args.inputs, vars(self.args).get("normal")]

    def is_read_from_folders(self, path: str) -> bool:
        """Trees are read from files of any name."""
        return True

    def page_input(self) -> tuple[Any, str, dict[str, object]]:
        first, *others = self.args.inputs
        name = file_name(first) + (f" and {len(others):,} more" if others else "")
        options = vars(given(self.args, ReadOptions))
        normal = vars(self.args).get("normal")
        return self.forest(), name, options | {"normal": normal and file_name(normal)}

    def page_operands(self) -> list[str]:
        return [self.args.pattern] if "pattern" in self.args else []
