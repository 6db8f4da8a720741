"""Ranks that die or freeze, films that crash or hang them, and what a job tells of itself."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time

import pytest
from footage import ffmpeg, make_film
from mock_llm import obedient
from program import (
    CINELOOM,
    ROOT,
    cineloom,
    corpus_data,
    descendants,
    live_processes,
    read_json,
    started,
    status,
    wait_until,
)

from bench.kills import KillTrials, ranks_of

FAST = ["--profile", "fast", "--threads", 1]
SABOTEUR = CINELOOM.parents[1] / "tests/libsaboteur.so"


@pytest.fixture(scope="module")
def films(corpus, tmp_path_factory):
    """The corpus with a film that takes long enough to be interrupted, and their archives."""
    folder = tmp_path_factory.mktemp("faults")
    shutil.copytree(corpus, folder / "films")
    slow = folder / "films/slow.mp4"
    ffmpeg("-stream_loop", 7, "-i", corpus / "long.mp4", "-an", "-c", "copy", slow)
    cineloom("analyze", folder / "films", "--out", folder / "archives", "--profile", "fast")
    return folder / "films", corpus_data(folder / "archives")


def is_under_way(archives):
    return len(list(archives.glob(".cineloom/units/*/*/watch-*"))) >= 2


def units_in_trace(folder):
    return [event for event in read_json(folder / "trace.json") if event["ph"] == "X"]


def sabotage(how, path="units/short/"):
    return os.environ | {"LD_PRELOAD": str(SABOTEUR), "SABOTAGE": how, "SABOTAGE_PATH": path}


def test_what_a_killed_job_was_writing_is_removed(films, archives):
    with started("analyze", films[0], "--out", archives, *FAST) as job:
        wait_until(lambda: is_under_way(archives), job)
    for folder in archives / ".cineloom/stamps", archives / "replies":
        folder.mkdir(exist_ok=True)
        (folder / ".cineloom-pending-0123").touch()
    cineloom("analyze", films[0], "--out", archives, "--profile=fast")
    assert not list(archives.rglob(".cineloom-pending-*"))


def test_the_job_outlives_a_worker(films, archives):
    with started("analyze", films[0], "--out", archives, *FAST, "--ranks", 3) as job:
        wait_until(lambda: is_under_way(archives), job)
        os.kill(ranks_of(job.pid)[2], signal.SIGKILL)
        assert job.wait() == 0
        assert "rank 2 on" in job.stderr.read()
    assert status(archives)["job"]["lost_ranks"] == 1
    assert corpus_data(archives) == films[1]


def test_a_frozen_worker_is_given_up(films, archives):
    options = [*FAST, "--ranks", 2, "--unit-timeout", 10]
    with started("analyze", films[0], "--out", archives, *options) as job:
        wait_until(lambda: is_under_way(archives), job)
        worker = ranks_of(job.pid)[1]
        os.kill(worker, signal.SIGSTOP)
        code = job.wait()
        if worker in live_processes():
            os.kill(worker, signal.SIGKILL)
        assert code == 0
        assert "has been silent" in job.stderr.read()
    assert corpus_data(archives) == films[1]


@pytest.mark.parametrize("victims", [[0], [0, 1, 2]])
def test_a_job_without_rank_0_does_not_say_that_it_finished(victims, films, archives):
    with started("analyze", films[0], "--out", archives, *FAST, "--ranks", 3) as job:
        wait_until(lambda: is_under_way(archives), job)
        ranks = ranks_of(job.pid)
        for victim in victims:
            os.kill(ranks[victim], signal.SIGKILL)
        assert job.wait() == 75
    assert json.loads(cineloom("status", archives, "--json").stdout)["state"] == "died"


def test_nor_does_mpirun_itself(films, archives):
    mpirun = [ROOT / "tools/env", "mpirun", "--with-ft", "ulfm", "-n", "3"]
    command = [*mpirun, CINELOOM, "analyze", films[0], "--out", archives, *map(str, FAST)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as job:
        wait_until(lambda: is_under_way(archives), job)
        holder = int((archives / ".cineloom/lease").read_text().split()[2])
        assert holder in descendants(job.pid)
        os.kill(holder, signal.SIGKILL)
        assert job.wait(60) != 0


def test_a_dead_worker_costs_only_its_requests_in_flight(untold, llm, tmp_path):
    reference = shutil.copytree(untold, tmp_path / "reference")
    options = [*llm.options(in_flight=2), "--profile", "fast"]
    cineloom("analyze", "--out", reference, *options)
    needed = len(llm.calls)
    llm.calls = []
    llm.answer = lambda call: (call in llm.calls[:3] or llm.release.wait(), obedient(call))[1]
    with started("analyze", "--out", untold, *options, "--ranks", 3) as job:
        wait_until(lambda: len(llm.calls) == 5, job)
        ranks = ranks_of(job.pid)
        for rank in 1, 2:
            os.kill(ranks[rank], signal.SIGKILL)
        llm.release.set()
        assert job.wait(60) == 0
    assert needed <= len(llm.calls) <= needed + 2
    assert status(untold)["cost"]["items"]["drama"]["calls"] >= len(llm.calls)
    assert corpus_data(untold) == corpus_data(reference)


def assert_is_set_aside_until_retried(corpus, archives, fault):
    assert sorted(corpus_data(archives)) == ["long.h5", "talk.h5"]
    # It is not even opened, so it does no harm.
    done = cineloom("analyze", corpus, "--out", archives, *FAST, code=1)
    assert re.search(rf"failed short: set aside, as the stage \w+ {fault}", done.stdout)
    assert "failed short" in cineloom("status", archives).stdout
    assert "1 made" in cineloom("analyze", corpus, "--out", archives, "--retry-failed").stdout
    assert not list(archives.glob(".cineloom/fault-*"))


def test_a_film_that_crashes_twice_is_set_aside(corpus, archives):
    command = ["analyze", corpus, "--out", archives, "--profile", "fast", "--threads", 3]
    cineloom(*command, "--stages", "probe")
    crashing = sabotage("crash", "short.mkv")
    cineloom(*command, env=crashing, code=-signal.SIGSEGV)
    assert "again, alone" in cineloom(*command, env=crashing, code=-signal.SIGSEGV).stderr
    assert "2 made, 1 failed" in cineloom(*command, env=crashing, code=1).stdout
    assert "set aside" in cineloom(*command, code=1).stdout
    assert "1 made" in cineloom(*command, "--retry-failed").stdout


def test_a_film_that_was_set_aside_is_tried_once_it_is_replaced(plain, tmp_path, archives):
    film = shutil.copy(plain, tmp_path / "short.mov")
    for code in -signal.SIGSEGV, -signal.SIGSEGV, 1:
        cineloom("analyze", film, "--out", archives, *FAST, env=sabotage("crash"), code=code)
    make_film(film, seed=9)
    assert "1 made" in cineloom("analyze", film, "--out", archives, *FAST).stdout


def test_a_film_that_crashes_ranks_is_set_aside(corpus, archives):
    command = ["analyze", corpus, "--out", archives, *FAST, "--ranks", 5]
    # Each crash of rank 0 needs a restart, and the film has two ranges.
    codes = [cineloom(*command, env=sabotage("crash"), code=(1, 75)).returncode for _ in range(3)]
    assert codes[-1] == 1
    assert_is_set_aside_until_retried(corpus, archives, "crashed")


def test_a_film_that_hangs_is_set_aside_in_the_same_run(corpus, archives):
    command = ["analyze", corpus, "--out", archives, *FAST, "--unit-timeout", 3]
    assert "no sign of life" in cineloom(*command, env=sabotage("hang"), code=1).stderr
    assert_is_set_aside_until_retried(corpus, archives, "hung")


def test_kills_from_outside_cast_no_suspicion(corpus, archives):
    for _ in range(4):
        cineloom("analyze", corpus, "--out", archives, *FAST, env=sabotage("die"), code=-9)
    assert "alone" not in cineloom("analyze", corpus, "--out", archives, *FAST).stderr


def test_seeded_kills_change_nothing(tmp_path):
    trials = KillTrials(tmp_path)
    assert {"archives/ferry.h5", "edits/a/video.mp4"} <= trials.undisturbed.keys()
    results = [trials.run(seed) for seed in range(4)]
    assert [trial.differences for trial in results] == [[]] * 4
    assert any(trial.code is not None for trial in results)


def test_status_follows_a_job_through_its_life(films, tmp_path):
    job_file = tmp_path / "job.yaml"
    job_file.write_text(f"films: {films[0]}\nprofile: fast\ninstructions: [shot 1 of short]\n")
    archives = tmp_path / "archives"
    assert "Not started" in cineloom("status", job_file).stdout

    with started("run", job_file, "--threads", 1) as job:
        wait_until(lambda: is_under_way(archives) and "underway" in status(archives), job)
        job.send_signal(signal.SIGSTOP)
        running = json.loads(cineloom("status", job_file, "--json").stdout)
        assert running["state"] == "running"
        assert running["underway"]["total"] == 4
        assert "Running for" in cineloom("status", tmp_path).stdout
    assert "Died" in cineloom("status", job_file).stdout
    before = (archives / "trace.json").read_text().count('"ph":"X"')

    cineloom("run", job_file)
    told = cineloom("status", job_file).stdout
    assert told.startswith("Done")
    assert "1 edit: 1 made" in told
    last = status(archives)
    ran = sum(sum(last[phase]["units_run"].values()) for phase in ("films", "edits"))
    assert len(units_in_trace(archives)) >= before + ran > ran

    (archives / "status.json").write_text("{")
    assert "damaged" in cineloom("status", archives, code=1).stderr
    cineloom("status", tmp_path / "absent", code=2)


def test_the_trace_has_every_unit_in_a_lane_of_its_rank(films, archives):
    cineloom("analyze", films[0], "--out", archives, "--profile=fast", "--ranks=2", "--threads=2")
    units = units_in_trace(archives)
    watches = [unit for unit in units if unit["name"] == "watch"]
    assert len(watches) == status(archives)["films"]["units_run"]["watch"]
    assert {unit["pid"] for unit in watches} == {1, 2}
    ends = {}
    for unit in sorted(units, key=lambda unit: unit["ts"]):
        assert unit["ts"] >= ends.get(unit["tid"], 0)
        ends[unit["tid"]] = unit["ts"] + unit["dur"]


def test_the_longest_film_goes_first_whatever_its_size(tmp_path, archives):
    make_film(tmp_path / "films/a.mp4", [50], options=["-crf", 1])
    make_film(tmp_path / "films/b.mp4", [100], options=["-crf", 30, "-an"])
    make_film(tmp_path / "films/c.mp4", [75, 75], options=["-crf", 50, "-an"])
    sizes = [(tmp_path / f"films/{name}.mp4").stat().st_size for name in "abc"]
    assert sizes == sorted(sizes, reverse=True)
    cineloom("analyze", tmp_path / "films", "--out", archives, *FAST)
    links = [unit["args"]["item"] for unit in units_in_trace(archives) if unit["name"] == "link"]
    assert links == ["c", "b", "a"]


def test_a_job_waits_for_one_on_a_node_that_its_lock_does_not_reach(plain, archives):
    lease = archives / ".cineloom/lease"
    lease.parent.mkdir(parents=True)
    lease.write_text("another-kernel node7 4242 0 1")
    threading.Timer(2, lease.unlink).start()
    start = time.monotonic()
    assert "waiting for another job" in cineloom("analyze", plain, "--out", archives).stderr
    assert time.monotonic() - start > 1.9

    lease.write_text("another-kernel node7 4242 0 1")
    os.utime(lease, (0, time.time() - 3600))
    assert "waiting" not in cineloom("analyze", plain, "--out", archives).stderr
    assert not lease.exists()


@pytest.fixture
def unshare():
    """The start of a command that runs a shell script with mounts of its own."""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*command, "true"], check=False).returncode != 0:
        pytest.skip("needs mount namespaces")
    return command


@pytest.mark.parametrize(
    ("hidden", "cause"), [("films", "cannot read"), ("out", "all nodes share")]
)
def test_a_node_that_lacks_a_path_is_named_before_work_starts(
    hidden, cause, plain, tmp_path, unshare
):
    for name in "films", "out":
        (tmp_path / name).mkdir()
    shutil.copy(plain, tmp_path / "films")
    hide = f'[ "$OMPI_COMM_WORLD_RANK" = 0 ] || mount -t tmpfs none {tmp_path / hidden}; exec "$@"'
    launcher = [ROOT / "tools/env", "mpirun", "-n", "2", *unshare, hide, "sh"]
    tcp = os.environ | {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
    words = ["analyze", tmp_path / "films", "--out", tmp_path / "out", *FAST]
    done = cineloom(*words, launcher=launcher, env=tcp, code=2)
    assert cause in done.stderr
    assert not list((tmp_path / "out").glob(".cineloom/units/*"))


def test_a_disk_that_cannot_hold_the_archives_is_told_before_work_starts(films, archives, unshare):
    archives.mkdir()
    launcher = [*unshare, f'mount -t tmpfs -o size=512k none {archives}; exec "$@"', "sh"]
    done = cineloom("analyze", films[0], "--out", archives, *FAST, launcher=launcher, code=2)
    assert "MB of free space" in done.stderr
