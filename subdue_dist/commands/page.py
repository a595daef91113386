"""`--html`, for every command that has it."""

from argparse import Namespace, _ArgumentGroup

from subdue_dist.commands.writing import Result
from subdue_dist.common.cli.flags import given
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.limits import CARDS, HTML_HELP
from subdue_dist.formats.options import GraphSource, KeptPath, ReadOptions

_FILE_OPTIONS = ("ps", "prime", "vertices")


def add_html_argument(group: _ArgumentGroup) -> None:
    group.add_argument("--html", metavar="FILE", help=HTML_HELP)


class Page:
    """Made before the search, which must read from `source`. It does nothing without --html."""

    def __init__(self, job: Job, args: Namespace) -> None:
        self._job, self._args = job, args
        self.source: GraphSource = KeptPath(args.graph) if args.html else args.graph
        if args.html and job.ranks.is_master:
            from subdue_dist.common.pictures.page import check_page

            check_page(args.html)

    def patterns_kept(self, top: int) -> int:
        return max(top, CARDS) if self._args.html else top

    def write(self, result: Result) -> None:
        """On the master. Where the ranks read shards, it reads the whole graph only now."""
        job, args = self._job, self._args
        if not args.html:
            return
        from subdue_dist.common.pictures.page import file_name, save_page
        from subdue_dist.formats import load_graph
        from subdue_dist.report.pages import report_of

        reading = given(args, ReadOptions)
        files = {name: file_name(path) for name in _FILE_OPTIONS if (path := vars(args).get(name))}
        options = vars(reading) | {"undirected": reading.directed is False} | files
        report = report_of(result.to_fields(), load_graph(self.source, reading))
        save_page(report, args.html, file_name(args.graph), options | {"ranks": job.ranks.size})
