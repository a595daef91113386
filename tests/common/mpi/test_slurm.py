"""The batch scripts on a real two-node SLURM, with MPICH and with the system's Open MPI."""

import os
import re
import shlex
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from tests.common.processes import (
    SCRIPTS,
    SUBDUE,
    TOY,
    TREEMINE,
    errors,
    mpiexec,
    numbers,
    run,
    succeed,
    wait_until,
)
from tests.common.workloads import discovery_arguments, lines, tree_arguments

pytestmark = [pytest.mark.slurm, pytest.mark.ranks]

ROOT = Path(__file__).parents[3]
MPICH = {}
OPEN_MPI = {
    "MPI4PY_LIBMPI": "libmpi.so.40",
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
}
OPEN_MPIRUN = ["mpirun.openmpi", "--oversubscribe", "-n", 4]
SRUN = ["srun", "--nodes=2", "--ntasks=4", "--kill-on-bad-exit"]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    folder = tempfile.mkdtemp()  # pytest's own are too deep for the names of sockets
    script = ROOT / "scripts" / "local-slurm"
    _, *settings = shlex.split(succeed(script, "start", folder).stdout)
    with pytest.MonkeyPatch.context() as patch:
        for setting in settings:
            patch.setenv(*setting.split("=", 1))
        patch.setenv("PATH", str(SCRIPTS), prepend=os.pathsep)
        yield Path(folder)
    succeed(script, "stop", folder)
    shutil.rmtree(folder)


class BatchJob:
    def __init__(self, script, arguments, folder, env=None):
        command = ["sbatch", "--parsable", ROOT / "slurm" / script, *arguments]
        self.id = succeed(*command, cwd=folder, env=env).stdout.strip()
        self._folder = folder

    def __getitem__(self, field):
        return re.search(rf"\b{field}=(\S+)", succeed("scontrol", "show", "job", self.id).stdout)[1]

    def log(self):
        return "".join(path.read_text() for path in self._folder.glob(f"*-{self.id}.out"))

    def status(self):
        wait_until(lambda: self["JobState"] in ("COMPLETED", "FAILED"))
        assert self["NumNodes"] == "2"
        return int(self["ExitCode"].split(":")[0])


def check_every_launcher(program, arguments, script, output, read):
    """`output` is the option that names the result, and the file that the script gives it."""
    (option, batch_name), folder = output, arguments[0].parent
    launches = [
        ([*program, "--ranks", 4], MPICH),
        ([*program, "--ranks", 4], OPEN_MPI),
        ([*mpiexec(4), *program], MPICH),
        ([*OPEN_MPIRUN, *program], OPEN_MPI),
    ]
    results = []
    for number, (command, env) in enumerate(launches):
        path = folder / batch_name.format(f"launch{number}")
        assert_four_ranks(succeed(*command, *arguments, "--stats", option, path, env=env).stderr)
        results.append(read(path))
    for env in (MPICH, OPEN_MPI):
        job = BatchJob(script, [*arguments, "--stats"], folder, env)
        assert job.status() == 0, job.log()
        assert_four_ranks(job.log())
        results.append(read(folder / batch_name.format(job.id)))
    assert results[0]
    assert all(result == results[0] for result in results)


def assert_four_ranks(stats):
    assert re.findall(r"^ +(\d)(?: +[\d.]+){8}$", stats, re.MULTILINE) == list("0123")


def test_discovery_is_the_same_under_every_launcher(tmp_path):
    arguments, output = discovery_arguments(tmp_path, beam=4), ("--json", "subdue-{}.json")
    check_every_launcher(SUBDUE, arguments, "discover.sbatch", output, Path.read_bytes)


def test_tree_mining_is_the_same_under_every_launcher(tmp_path):
    arguments, output = tree_arguments(tmp_path, max_size=5), ("--out", "treemine-{}.jsonl")
    check_every_launcher(TREEMINE, arguments, "treemine.sbatch", output, lines)


def test_a_job_requeues_itself_at_its_signal_and_finishes(tmp_path, cluster):
    end = 100_000
    job = BatchJob("requeue.sbatch", [*TOY, end, "--out", "out"], tmp_path)
    wait_until(lambda: "started" in job.log())
    succeed("scancel", "--signal=USR1", job.id)  # as --signal does, without waiting for it
    wait_until(lambda: (job["JobState"], job["Restarts"]) == ("PENDING", "1"))
    assert len(numbers(tmp_path / "out")) < end
    # SLURM would wait two minutes. Too soon, and the new step meets the old one's socket, or its
    # credentials count as revoked.
    wait_until(lambda: not any(cluster.glob(f"spool-*/sock.pmi2.{job.id}.*")))
    time.sleep(2)
    succeed("scontrol", "update", f"JobId={job.id}", "StartTime=now")
    assert job.status() == 0, job.log()
    assert "Resuming" in job.log()
    assert numbers(tmp_path / "out") == list(range(end))
    assert not list(tmp_path.glob("checkpoint-*"))


@pytest.mark.parametrize("env", [MPICH, OPEN_MPI], ids=["MPICH", "Open MPI"])
def test_bad_input_fails_the_job_without_a_requeue(tmp_path, env):
    arguments = [*TOY, "fail", "input", "--on", 3, "--out", "out"]
    job = BatchJob("requeue.sbatch", arguments, tmp_path, env)
    assert (job.status(), job["Restarts"]) == (2, "0")
    assert errors(job.log()) == ["in.g:7: no such label"]


@pytest.mark.parametrize(("env", "plugin"), [(MPICH, "pmi2"), (OPEN_MPI, "pmix")])
def test_a_killed_rank_ends_the_step_before_slurm_has_to(tmp_path, env, plugin):
    command = [*TOY, "fail", "kill", "--on", 2, "--out", tmp_path / "out"]
    assert run(*SRUN, f"--mpi={plugin}", *command, env=env, timeout=28).returncode != 0
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("launcher", "env", "cause"),
    [
        ([*SRUN, "--mpi=none"], MPICH, "4 separate jobs of one rank"),
        ([*SRUN, "--mpi=pmix"], MPICH, "speaks PMIx"),
        (OPEN_MPIRUN, OPEN_MPI | {"MPI4PY_LIBMPI": SCRIPTS.parent / "lib/libmpi.so.12"}, "PMIx"),
        (mpiexec(4), OPEN_MPI, "4 separate jobs of one rank"),
    ],
)
def test_a_launcher_of_another_library_gets_one_message(launcher, env, cause):
    result = run(*launcher, *TOY, 5, env=env)
    [message] = errors(result.stderr)
    assert cause in message
    assert (result.returncode, result.stdout) == (1, "")


def test_ranks_stay_local_inside_an_allocation():
    result = succeed("salloc", "--nodes=2", *TOY, 5, "--ranks", 3)
    assert "on 3 ranks" in result.stderr
