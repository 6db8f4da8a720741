"""The number of ranks changes nothing but time, and a job that dies goes on where it was."""

import os
import shutil
import signal
import time

import pytest
from footage import ffmpeg
from program import (
    ROOT,
    cineloom,
    corpus_data,
    descendants,
    files_in,
    live_processes,
    read_json,
    started,
    status,
    wait_until,
)

ONE_THREAD = ["--profile", "fast", "--threads", 1]


@pytest.fixture(scope="module")
def alone(corpus, tmp_path_factory):
    """The corpus's archives from one undisturbed thread."""
    folder = tmp_path_factory.mktemp("alone")
    cineloom("analyze", corpus, "--out", folder, *ONE_THREAD)
    assert len(corpus_data(folder)["long.h5"]["shots/start_ticks"]) == 45
    return folder


@pytest.fixture(scope="module")
def slow(corpus, tmp_path_factory):
    """A film that takes long enough to be interrupted, and its undisturbed archives."""
    folder = tmp_path_factory.mktemp("slow")
    ffmpeg("-stream_loop", 11, "-i", corpus / "long.mp4", "-an", "-c", "copy", folder / "slow.mp4")
    cineloom("analyze", folder / "slow.mp4", "--out", folder / "archives")
    return folder / "slow.mp4", folder / "archives"


def watched_ranges(archives):
    return len(list(archives.glob(".cineloom/units/*/*/watch-*")))


def watches_run(archives):
    return status(archives)["films"]["units_run"].get("watch", 0)


def assert_goes_on(slow, archives):
    film, reference = slow
    finished = watched_ranges(archives)
    assert 0 < finished < watches_run(reference)
    cineloom("analyze", film, "--out", archives)
    assert watches_run(archives) == watches_run(reference) - finished
    assert corpus_data(archives) == corpus_data(reference)
    assert files_in(archives) == files_in(reference)


@pytest.mark.parametrize("ranks", [2, 3, 7])
def test_any_number_of_ranks_gives_the_same_data(ranks, corpus, alone, archives):
    done = cineloom("analyze", corpus, "--out", archives, *ONE_THREAD, "--ranks", ranks)
    assert f"on {ranks} ranks" in done.stderr
    assert done.stdout.count("3 made") == 1
    assert watches_run(archives) == watches_run(alone) > 20
    assert corpus_data(archives) == corpus_data(alone)


def test_mpirun_and_threads_give_the_same_videos(corpus, tmp_path):
    def run(name, *options, launcher=()):
        job = tmp_path / name / "job.yaml"
        job.parent.mkdir()
        job.write_text(
            f"films: {corpus}\ninstructions:\n"
            "  - {id: a, instruction: the line about the lantern}\n"
            "  - {id: b, instruction: shot 9 of long then shot 1 of short}\n"
        )
        cineloom("run", job, *options, launcher=launcher)
        return [(job.parent / "edits" / edit / "video.mp4").read_bytes() for edit in "ab"]

    mpirun = [ROOT / "tools/env", "mpirun", "-n", "3"]
    assert run("ranks", "--threads", 2, launcher=mpirun) == run("alone", "--threads", 1)


def test_exit_codes_pass_through_the_launcher(plain, tmp_path, archives):
    (tmp_path / "bad.mp4").write_text("no film")
    done = cineloom("analyze", plain, tmp_path / "bad.mp4", "--out", archives, "--ranks", 2, code=1)
    assert "bad.mp4" in done.stdout
    assert (archives / "plain.h5").exists()
    done = cineloom("analyze", tmp_path / "absent.mp4", "--out", archives, "--ranks", 3, code=2)
    assert done.stderr.count("cannot find") == 1


def test_a_second_run_decodes_nothing(corpus, archives):
    cineloom("analyze", corpus, "--out", archives)
    written = {path: path.stat().st_mtime_ns for path in archives.glob("*.h5")}
    assert "3 already done" in cineloom("analyze", corpus, "--out", archives).stdout
    assert status(archives)["films"]["units_run"] == {"probe": 3}
    assert {path: path.stat().st_mtime_ns for path in archives.glob("*.h5")} == written


@pytest.mark.parametrize("ranks", [1, 3])
def test_after_a_kill_only_unfinished_units_run(ranks, slow, archives):
    with started("analyze", slow[0], "--out", archives, *ONE_THREAD, "--ranks", ranks) as job:
        wait_until(lambda: watched_ranges(archives) >= 3, job)
        others = descendants(job.pid)
        job.kill()
        wait_until(lambda: live_processes().keys().isdisjoint(others))
    assert status(archives)["state"] == "running"
    assert_goes_on(slow, archives)


def test_without_ulfm_a_killed_worker_stops_the_job_for_a_restart(slow, archives, monkeypatch):
    monkeypatch.setenv("CINELOOM_MPIRUN", shutil.which("mpirun"))
    with started("analyze", slow[0], "--out", archives, *ONE_THREAD, "--ranks", 2) as job:
        wait_until(lambda: watched_ranges(archives) >= 2, job)
        os.kill(descendants(job.pid)[-1], signal.SIGKILL)
        assert job.wait() == 75
    assert_goes_on(slow, archives)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_stops_the_job_cleanly(number, ranks, slow, archives):
    with started("analyze", slow[0], "--out", archives, *ONE_THREAD, "--ranks", ranks) as job:
        wait_until(lambda: watched_ranges(archives) >= 2, job)
        job.send_signal(number)
        assert job.wait() == 75
        assert "Run the same command" in job.stdout.read()
    assert status(archives)["state"] == "signal"
    assert_goes_on(slow, archives)


def test_kills_at_ever_later_moments_leave_the_same_files(corpus, tmp_path):
    for name in ("killed", "whole"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "job.yaml").write_text(
            f"films: {corpus}\ninstructions: [{{id: e, instruction: shots 8 to 11 of long}}]\n"
        )
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    cineloom("run", whole / "job.yaml")

    patience, kills = 0.03, 0
    while True:
        with started("run", killed / "job.yaml") as job:
            time.sleep(patience)
            if job.poll() is not None:
                assert job.returncode == 0
                break
        patience, kills = patience * 1.1, kills + 1
        corpus_data(killed / "archives")  # Whatever has an archive's name is whole.

    assert kills > 3
    assert corpus_data(killed / "archives") == corpus_data(whole / "archives")
    assert files_in(killed) == files_in(whole)
    assert read_json(killed / "edits/e/result.json") == read_json(whole / "edits/e/result.json")
    assert (killed / "edits/e/video.mp4").read_bytes() == (whole / "edits/e/video.mp4").read_bytes()


def test_two_jobs_on_one_folder_take_turns(slow, archives):
    film, reference = slow
    with started("analyze", film, "--out", archives, "--threads", 1) as first:
        wait_until(lambda: watched_ranges(archives) >= 1, first)
        second = cineloom("analyze", film, "--out", archives, "--threads", 1)
        assert "1 already done" in second.stdout
        assert first.wait() == 0
    assert corpus_data(archives) == corpus_data(reference)


def test_a_damaged_unit_file_is_made_again(slow, archives):
    film, reference = slow
    cineloom("analyze", film, "--out", archives, "--stages", "probe,watch")
    assert not list(archives.glob("*.h5"))
    unit = next(archives.glob(".cineloom/units/*/*/watch-*"))
    unit.write_bytes(unit.read_bytes()[:-100])
    cineloom("analyze", film, "--out", archives)
    assert watches_run(archives) == 1
    assert corpus_data(archives) == corpus_data(reference)
