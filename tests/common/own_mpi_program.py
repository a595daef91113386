"""A caller's own MPI program, which lends its ranks through `comm=`."""

import contextlib
import itertools

from mpi4py import MPI

from subdue_dist.common.errors import InputError
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import run, stream
from tests.common import programs


def raises_input_error(function, *arguments):
    try:
        run(function, arguments, execution)
    except InputError as error:
        return error.cause == "no such label"
    return False


world = MPI.COMM_WORLD
execution = Execution(comm=world)
unread = [world.isend(tag, (world.rank + 1) % world.size, tag) for tag in range(3)]

for size in range(1, world.size + 1):
    some = world.Split(world.rank < size)
    assert run(programs.check_operations, (), Execution(comm=some)) == some.size

for rank in range(world.size):
    assert raises_input_error(programs.fail_on, rank)
    assert raises_input_error(programs.fail_among_bare_arrays, rank)
    assert raises_input_error(programs.distribute_failing_on, rank)

with contextlib.closing(stream(programs.endless, (), execution)) as items:
    assert len(list(itertools.islice(items, 5))) == (5 if world.rank == 0 else 0)

assert [world.recv(tag=tag) for tag in range(3)] == [0, 1, 2]
MPI.Request.waitall(unread)
world.Barrier()
if world.rank == 0:
    print("done")
