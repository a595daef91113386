import os
import signal
import time
from contextlib import nullcontext

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import output_file


def add_arguments(parser):
    parser.add_argument("how", choices=["bug", "input", "kill"])
    parser.add_argument("--on", type=int, nargs="+")
    parser.add_argument("--out")
    parser.add_argument("--deaf", action="store_true", help="the other ranks never listen")


def run(job, args):
    with output_file(args.out) if job.ranks.is_master else nullcontext():
        job.ranks.allgather(None)
        if job.ranks.rank in args.on:
            fail(args.how)
        time.sleep(60 * args.deaf)
        job.ranks.allgather(None)


def fail(how):
    if how == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    raise InputError("no such label", "in.g", 7) if how == "input" else KeyError("lost")
