"""What both command lines share: subcommands, common options, ranks, and the exit status.

A subcommand is a module with `add_arguments(parser)` and `run(job, args)`. Every rank calls `run`,
unless the module sets `SERIAL = True`.
"""

import argparse
import io
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import NamedTuple, NoReturn

from subdue_dist.common.cli.flags import add_options, given, heading
from subdue_dist.common.errors import MiningError, UsageError
from subdue_dist.common.io.files import writing
from subdue_dist.common.mpi import launch, signals, world
from subdue_dist.common.mpi.job import Execution, Job

STOPPED_EARLY = 3


class Program(NamedTuple):
    name: str
    description: str
    package: ModuleType
    """Its attributes are the commands' modules, and its `SUMMARIES` lists them."""

    @property
    def commands(self) -> Mapping[str, str]:
        """Each command's summary. The first command is the default."""
        return self.package.SUMMARIES


def main(program: Program, argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    launch.tune_process()
    try:
        with signals.caught():
            return _execute(program, list(sys.argv[1:] if argv is None else argv))
    except (Exception, KeyboardInterrupt) as error:
        return _report(program, error) if world.is_first_process() else 0


def _execute(program: Program, argv: list[str]) -> int:
    is_named = bool(argv) and argv[0] in program.commands
    name = argv.pop(0) if is_named else next(iter(program.commands))
    module = getattr(program.package, name)
    args = _parser(program, name, is_named).parse_intermixed_args(argv)
    execution = replace(given(args, Execution), progress=not args.quiet)
    if getattr(module, "SERIAL", False):
        if not world.is_first_process():
            return 0
        execution = replace(execution, ranks=1)
    elif world.is_launched():
        with (
            launch.launched_ranks(partial(_report, program)) as ranks,
            Job(execution, ranks).running() as job,
        ):
            status = _run_command(job, module.run, args)
        world.leave(status if ranks.is_master else 0)
    return launch.run(_run_command, (module.run, args), execution)


def _run_command(
    job: Job, run: Callable[[Job, argparse.Namespace], None], args: argparse.Namespace
) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # like every output
    # A caution about the input is a note to the user, with no place in the code.
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    with writing("the output"):
        run(job, args)
        sys.stdout.flush()
    return STOPPED_EARLY if job.share_stop() else 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    """Keeps the usage to one line, since every option is described below it."""

    def __init__(self, prog: str) -> None:
        super().__init__(f"{prog} [options]")

    def add_usage(
        self, usage: str | None, actions: Iterable[argparse.Action], *_: object, **__: object
    ) -> None:
        needed = [each for each in actions if each.required or not each.option_strings]
        super().add_usage(usage, needed, [])


def _parser(program: Program, name: str, is_named: bool) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"{program.name} {name}" if is_named else program.name,
        description=program.commands[name] if is_named else program.description,
        epilog=None if is_named else _command_list(program),
        formatter_class=_Formatter,
        allow_abbrev=False,
    )
    getattr(program.package, name).add_arguments(parser)
    _add_common_arguments(parser)
    return parser


def _command_list(program: Program) -> str:
    width = max(map(len, program.commands))
    rows = [f"  {name:{width}}  {summary}" for name, summary in program.commands.items()]
    heading = f"commands (the first is the default; see `{program.name} COMMAND --help`):"
    return "\n".join([heading, *rows])


def _add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, Execution)
    add = heading(parser, Execution.title).add_argument
    add("--quiet", action="store_true", help="show no progress or notes")
    for option, answer, text in [
        ("--srun-mpi", world.srun_plugin, "show the `srun --mpi` value that suits the MPI library"),
        ("--version", _version, "show the version"),
    ]:
        add(option, action=_Answer, const=answer, nargs=0, help=text)


class _Answer(argparse.Action):
    """Prints what `const` returns, and exits. Working it out beforehand would slow every start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(self.const())
        parser.exit()


def _version() -> str:
    from importlib.metadata import version

    return f"subdue-dist {version('subdue-dist')}"


def _report(program: Program, error: BaseException) -> int:
    """Print one message for `error`, and return the exit status."""
    if os.environ.get("SUBDUE_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, BrokenPipeError):
        # The reader, such as `head`, has all it wants. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    else:
        print(f"{program.name}: error: {_cause(error)}", file=sys.stderr, flush=True)
    return error.exit_status if isinstance(error, MiningError) else 1


def _cause(error: BaseException) -> str:
    match error:
        case MiningError() | OSError():
            return str(error)
        case KeyboardInterrupt():
            return "interrupted again, before the result was written"
        case MemoryError():
            return f"out of memory. {error}".strip()
    return f"{type(error).__name__}: {error} (set SUBDUE_DEBUG=1 to see where)"
