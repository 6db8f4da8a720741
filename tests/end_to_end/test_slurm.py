"""Jobs on two hosts made of namespaces, under mpirun alone and under a real Slurm."""

import contextlib
import json
import re
import shlex
import sys
import tempfile
from pathlib import Path

import pytest
from footage import ffmpeg
from hosts import ADDRESSES, need_programs, slurm_on, two_hosts
from program import (
    CINELOOM,
    ROOT,
    cineloom,
    corpus_data,
    read_json,
    wait_until,
)

pytestmark = pytest.mark.xdist_group("slurm")

TWO_NODES = {"nodes": 2, "partition": "cpu"}
LANTERN = [{"id": "e", "instruction": "the line about the lantern"}]


@pytest.fixture(scope="module")
def scratch():
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture(scope="module")
def hosts(scratch):
    with two_hosts(scratch) as both:
        yield both


@pytest.fixture(scope="module")
def slurm(hosts, scratch):
    with slurm_on(hosts, scratch) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def slow(corpus, tmp_path_factory):
    """A film that takes long enough to be interrupted, and its undisturbed archives."""
    folder = tmp_path_factory.mktemp("slow")
    ffmpeg("-stream_loop", 11, "-i", corpus / "long.mp4", "-an", "-c", "copy", folder / "slow.mp4")
    cineloom("analyze", folder / "slow.mp4", "--out", folder / "archives", "--profile", "fast")
    return folder / "slow.mp4", corpus_data(folder / "archives")


def write_job(folder, **keys):
    folder.mkdir(exist_ok=True)
    job = folder / "job.yaml"
    job.write_text(json.dumps({"profile": "fast"} | keys, default=str))
    return job


def submit(slurm, job):
    return cineloom("submit", job, launcher=slurm.launcher).stdout.split()


def logs_in(folder):
    return "".join(log.read_text() for log in sorted(folder.glob("slurm*.log")))


def ending(slurm, number):
    job = slurm.wait(number)
    return job["JobState"], int(job["ExitCode"].split(":")[0]), int(job["Restarts"])


def mock_server(notes, *options):
    words = [sys.executable, Path(__file__).with_name("served_mock.py"), notes, *options]
    return shlex.join(map(str, words))


def wait_for_ranges(archives):
    wait_until(lambda: len(list(archives.glob(".cineloom/units/*/*/watch-*"))) >= 2)


def command_lines():
    lines = b""
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            lines += path.read_bytes()
    return lines


def test_ranks_on_two_hosts_talk_over_tcp(hosts, slow, tmp_path, archives):
    north, south = hosts
    agent = tmp_path / "in-place-of-ssh"
    agent.write_text(f'#!/bin/sh\nshift\nexec {shlex.join(south.enter)} sh -c "$*"\n')
    agent.chmod(0o755)
    # From here, mpirun can still see the other host's first process, through which to enter it.
    mpirun = [*north.network, "--uts", ROOT / "tools/env", "mpirun", "-n", "3"]
    mpirun += ["--host", f"north:1,{ADDRESSES['south']}:2", "--prtemca", "plm_ssh_agent", agent]
    mpirun += ["--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_base_verbose", "30"]
    done = cineloom(
        "analyze", slow[0], "--out", archives, "--profile=fast", "--threads=1", launcher=mpirun
    )
    assert "on 3 ranks" in done.stderr
    # Whichever rank speaks first makes the connection.
    said = done.stdout + done.stderr
    calls = [("south", ADDRESSES["north"]), ("north", ADDRESSES["south"])]
    assert any(re.search(rf"\[{host}:.*connect\S* to {peer}", said) for host, peer in calls)
    assert corpus_data(archives) == slow[1]


def test_a_signalled_job_is_requeued_and_makes_the_same_archives(slurm, slow, tmp_path):
    folder = tmp_path / 'it\'s 100%j "mine" $HOME; #1'
    job = write_job(folder, films=slow[0], site=TWO_NODES)
    archives = folder / "archives"
    [number] = submit(slurm, job)
    job.write_text("films: changed since\n")
    wait_for_ranges(archives)
    slurm.run("scancel", "--batch", "--signal=USR1", number)

    assert ending(slurm, number) == ("COMPLETED", 0, 1), logs_in(archives)
    log = (archives / f"slurm-{number}.log").read_text()
    assert "the ranks stopped on a signal; requeueing" in log
    assert log.count("on 2 ranks") == log.count("on north,south") == 2
    seen = json.loads(cineloom("status", archives, "--json", launcher=slurm.launcher).stdout)
    assert (seen["state"], seen["slurm"][0]["state"]) == ("done", "COMPLETED")
    assert corpus_data(archives) == slow[1]


def test_a_served_job_outlives_its_time_limit(slurm, drama, llm, tmp_path):
    notes = tmp_path / "notes.jsonl"
    server = {"gpus": 2, "command": mock_server(notes, "--first-start=stalls")}
    site = TWO_NODES | {"time": 20, "signal_seconds": 240, "server": server}
    # The budget shows that the server counts as the user's own, though it is not on loopback.
    job = write_job(tmp_path, films=drama / "films", llm="local", budget=1, site=site)
    [number] = submit(slurm, job)
    wait_until(lambda: notes.exists() and "/chat/" in notes.read_text())
    key = json.loads(notes.read_text().splitlines()[0])["key"]
    assert len(key) >= 32
    assert key.encode() not in command_lines()
    # Slurm looks at the limits twice a minute, and then finds this one near.
    slurm.run("scontrol", "update", f"JobId={number}", "TimeLimit=4")
    slurm.wait(number, lambda job: job["Restarts"] == "1" and job["JobState"] != "COMPLETING")
    slurm.run("scontrol", "update", f"JobId={number}", "TimeLimit=20")

    assert ending(slurm, number) == ("COMPLETED", 0, 1), logs_in(tmp_path / "archives")
    assert "the ranks stopped on a signal; requeueing" in logs_in(tmp_path / "archives")
    seen = [json.loads(line) for line in notes.read_text().splitlines()]
    asked = [note for note in seen if note["route"] != "/health"]
    assert {note["client"] for note in asked} == set(ADDRESSES.values())
    assert {(note["gpus"], note["loaded"]) for note in asked} == {("0,1", True)}
    written = [path for path in (tmp_path / "archives").rglob("*") if path.is_file()]
    assert not [path for path in written if key.encode() in path.read_bytes()]

    calm = ["--profile=fast", "--llm=local", f"--llm-url={llm.url}"]
    cineloom("analyze", drama / "films", "--out", tmp_path / "calm", *calm)
    assert corpus_data(tmp_path / "archives") == corpus_data(tmp_path / "calm")


def test_a_chain_goes_on_after_a_requeue_and_a_failed_film(slurm, corpus, tmp_path):
    (tmp_path / "bad.mp4").write_text("no film")
    command = mock_server(tmp_path / "notes.jsonl", "--first-start=dies")
    site = {"partition": "cpu", "server": {"partition": "gpu", "command": command}}
    config = tmp_path / "llms.yaml"
    config.write_text("llms: {local: {agents: {plan: built-in}}}")
    films = [corpus / "inner", "bad.mp4"]
    job = write_job(tmp_path, films=films, instructions=LANTERN, llm="local", site=site)
    numbers = cineloom("submit", job, "--config", config, launcher=slurm.launcher).stdout.split()
    assert [slurm.job(number)["Partition"] for number in numbers] == ["cpu", "gpu", "cpu"]

    endings = [ending(slurm, number) for number in numbers]
    assert endings == [("COMPLETED", 0, 0), ("COMPLETED", 0, 1), ("FAILED", 1, 0)]
    assert "the model server has ended" in logs_in(tmp_path / "edits")
    assert read_json(tmp_path / "edits/e/result.json")["status"] == "compiled"
    assert (tmp_path / "edits/e/video.mp4").exists()


def test_a_chain_ends_at_a_step_that_cannot_start(slurm, corpus, tmp_path):
    chain = [
        {"stages": "probe listen watch link describe narrate index plan", "partition": "gpu"},
        {"stages": "render score"},
    ]
    site = TWO_NODES | {"chain": chain, "launcher": "srun", "launcher_options": ["--mpi=none"]}
    job = write_job(tmp_path, films=corpus / "inner", instructions=LANTERN, site=site)
    first, second = submit(slurm, job)
    assert ending(slurm, first) == ("FAILED", 2, 0)
    assert "the launcher started 2 tasks, but MPI joined 1" in logs_in(tmp_path / "edits")
    assert slurm.wait(second)["JobState"] == "CANCELLED"
    assert not list(tmp_path.rglob("*.h5"))


def test_a_preempted_job_goes_on_and_a_cancelled_one_does_not(slurm, slow, tmp_path, archives):
    [number] = submit(slurm, write_job(tmp_path, films=slow[0], site=TWO_NODES))
    wait_for_ranges(archives)
    slurm.run("srun", "--partition=urgent", "--nodes=2", "--exclusive", "true")
    wait_until(lambda: logs_in(archives).count("on 2 ranks") == 2)
    slurm.run("scancel", number)
    state, _, restarts = ending(slurm, number)
    assert (state, restarts) == ("CANCELLED", 1)
    assert "requeueing" not in logs_in(archives)


def test_plain_sbatch_and_srun_with_the_sites_own_mpi(slurm, corpus, tmp_path, monkeypatch):
    need_programs("mpicxx.mpich")
    monkeypatch.setenv("CINELOOM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CINELOOM_PROGRAM", str(CINELOOM))
    # The hosts share a kernel, so MPICH would try to share memory between them.
    monkeypatch.setenv("UCX_TLS", "tcp,self")
    site = {"mpi_compiler": "mpicxx.mpich", "launcher": "srun", "launcher_options": "--mpi=pmi2"}
    job = write_job(tmp_path, films=corpus / "inner", instructions=LANTERN, site=site)
    refused = cineloom("submit", job, launcher=slurm.launcher, code=2)
    assert "the MPI module is not built" in refused.stderr
    cineloom("prepare", job, launcher=slurm.launcher)

    options = ["--parsable", "--nodes=2", "--cpus-per-task=1", f"--chdir={tmp_path}"]
    number = slurm.run("sbatch", *options, ROOT / "slurm/archive.sbatch", "job.yaml").strip()
    assert ending(slurm, number) == ("COMPLETED", 0, 0), logs_in(tmp_path)
    assert "on 2 ranks" in logs_in(tmp_path)
    assert not (tmp_path / "edits").exists()
    cineloom("analyze", corpus / "inner", "--out", tmp_path / "alone", "--profile=fast")
    assert corpus_data(tmp_path / "archives") == corpus_data(tmp_path / "alone")
