"""A corpus over time: reruns, damage, films that move or change, full disks, and estimates."""

import ctypes
import json
import os
import re
import shutil
import signal
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest
from footage import ffmpeg, frame_numbers, make_film
from program import (
    archive_data,
    cineloom,
    compile_edit,
    files_in,
    inspect,
    read_json,
    started,
    status,
    units_run,
    wait_until,
)

CUE = "WEBVTT\n\n00:02.200 --> 00:03.500\n<v Ann>{}\n"
FAST = ("--profile", "fast")


@pytest.fixture
def film(plain, tmp_path):
    (tmp_path / "films").mkdir()
    (tmp_path / "films/quay.vtt").write_text(CUE.format("Mind the lantern"))
    return Path(shutil.copy(plain, tmp_path / "films/quay.mov"))


@pytest.fixture
def analysed(film, archives):
    time.sleep(0.05)  # A file that has only just changed is not taken on trust.
    cineloom("analyze", film.parent, "--out", archives, *FAST)
    return archives


def verify(archives, *options, code=0):
    """The kinds of each film's findings."""
    report = json.loads(cineloom("verify", archives, "--json", *options, code=code).stdout)
    return {film["id"]: [one["kind"] for one in film["findings"]] for film in report["films"]}


@contextmanager
def opened_files(*folders):
    """Gives a set that then holds the names of the files that any process has opened there."""
    libc, in_open = ctypes.CDLL(None), 0x20
    events = libc.inotify_init1(os.O_NONBLOCK)
    for folder in folders:
        assert libc.inotify_add_watch(events, bytes(folder), in_open) >= 0
    names = set()
    yield names
    data = os.read(events, 1 << 20)
    os.close(events)
    while data:
        length = struct.unpack_from("iIII", data)[3]
        names.add(data[16 : 16 + length].rstrip(b"\0").decode())
        data = data[16 + length :]


def change_byte(path, at):
    """Keeps the size and the time."""
    before = path.stat()
    with path.open("r+b") as file:
        byte = os.pread(file.fileno(), 1, at)[0]
        os.pwrite(file.fileno(), bytes([byte ^ 1]), at)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_rerun_opens_neither_film_nor_archive(film, archives, edits, tmp_path):
    make_film(film.with_name("odd.mkv"), seed=2).rename(film.with_name("odd.reel"))
    job = tmp_path / "job.yaml"
    job.write_text("films: films\nprofile: fast\ninstructions:\n  - shot 1 of quay\n")
    time.sleep(0.05)
    with opened_files(film.parent) as first:
        cineloom("run", job)
    with opened_files(film.parent) as again:
        assert "2 already done" in cineloom("run", job).stdout
    with opened_files(archives) as of_archives:
        cineloom("analyze", film.parent, "--out", archives, *FAST)
    assert {"quay.mov", "odd.reel"} <= first
    assert not {"quay.mov", "odd.reel"} & again
    assert not {"quay.h5", "odd.h5"} & of_archives
    assert len(list(edits.glob("*/video.mp4"))) == 1


def test_a_rerun_notices_what_a_files_time_hides(film, analysed):
    subtitles = film.with_suffix(".vtt")
    change_byte(subtitles, subtitles.read_text().index("lantern"))
    cineloom("analyze", film, "--out", analysed, *FAST)
    assert inspect(analysed / "quay.h5")["lines"][0]["text"] == "Mind the mantern"
    assert "watch" not in units_run(analysed)

    change_byte(film, film.stat().st_size // 2)
    assert verify(analysed, code=1) == {"quay": ["film_changed"]}
    assert "has changed" in cineloom("analyze", film, "--out", analysed, *FAST).stdout
    assert "watch" in units_run(analysed)
    assert "film_changed" not in verify(analysed)["quay"]


def test_files_grow_with_films_and_not_with_shots(drama, archives):
    cineloom("analyze", drama / "films", "--out", archives, *FAST)
    assert files_in(archives) == [
        ".cineloom/lock",
        ".cineloom/stamps/drama",
        "drama.h5",
        "drama.report.html",
        "report.html",
        "status.json",
        "trace.json",
    ]


def test_a_fast_cut_film_keeps_to_50_mb_an_hour(tmp_path, archives):
    # A second of one coarse pattern at a time, which costs a JPEG dearly.
    random = np.random.default_rng(1)
    shots = random.integers(0, 130, (60, 45, 60, 3)) + random.integers(0, 120, (60, 1, 1, 3))
    source = "-f rawvideo -pixel_format rgb24 -video_size 60x45 -framerate 1 -i -"
    encoding = "-vf scale=480:360:flags=neighbor,fps=10 -pix_fmt yuv420p -preset ultrafast"
    film = tmp_path / "quick.mp4"
    ffmpeg(*source.split(), *encoding.split(), film, feed=shots.astype(np.uint8).tobytes())
    cineloom("analyze", film, "--out", archives, *FAST)
    assert len(inspect(archives / "quick.h5")["shots"]) > 50
    assert 25e6 < (archives / "quick.h5").stat().st_size * 60 <= 50e6


def test_verify_names_weak_and_missing_layers(film, analysed, llm):
    assert "1 ok" in cineloom("verify", analysed).stdout
    cineloom("analyze", "--out", analysed, *llm.options())
    make_film(film.with_name("mute.mp4"), seed=2)
    film.with_name("mute.cast.json").write_text("{")
    cineloom("analyze", film.parent, "--out", analysed, *FAST, code=1)
    found = verify(analysed, code=1)
    assert found == {"quay": [], "mute": ["incomplete", "weak_layer", "missing_layer"]}
    text = cineloom("verify", analysed, "--threads", 3, code=1).stdout
    assert "mute: warning: it has sound but no lines" in text
    assert "mute: warning: it lacks describe, narrate" in text
    assert verify(analysed / "quay.h5") == {"quay": []}
    assert "no archives" in cineloom("verify", film.parent, code=2).stderr


def test_verify_misses_a_deleted_archive_and_a_damaged_index(film, archives):
    for seed in (2, 3):
        make_film(film.with_name(f"reel{seed}.mp4"), seed=seed)
    cineloom("analyze", film.parent, "--out", archives, *FAST)
    (archives / "quay.h5").unlink()
    change_byte(next(archives.glob(".cineloom/corpus/*.blocks")), 3)
    text = cineloom("verify", archives).stdout
    assert "quay: warning: its archive is gone" in text
    assert re.search("corpus index: warning: .*blocks is damaged", text)
    cineloom("analyze", film.parent, "--out", archives, *FAST)
    assert not re.search("corpus index|is gone", cineloom("verify", archives).stdout)


def test_verify_tells_other_writers_from_damage(analysed):
    with h5py.File(analysed / "quay.h5", "r+") as file:
        file["lines/text"][0] = "Mind the step"
    assert verify(analysed) == verify(analysed, "--strict", code=1) == {"quay": ["unsealed"]}
    with h5py.File(analysed / "quay.h5", "r+") as file:
        file.attrs["format_version"] = 99
    assert verify(analysed, code=1) == {"quay": ["newer_format"]}


@pytest.mark.parametrize("mark", [b"Mind the lantern", b"\xff\xd8\xff", b"\x89HDF"])
def test_a_mended_archive_keeps_its_id_names_and_replies(mark, film, archives, llm):
    other = make_film(film.parent / "z/quay.mp4", seed=2)
    other.with_suffix(".vtt").write_text(CUE.format("Mind the lantern"))
    cineloom("analyze", other, "--out", archives, *FAST)
    cineloom("name", archives, "quay", "Ann", "Anna")
    command = ["analyze", film.parent, "--out", archives, *FAST, *llm.options()]
    cineloom(*command)
    archive, paid = archives / "quay.h5", len(llm.calls)
    whole = archive_data(archive)

    change_byte(archive, archive.read_bytes().index(mark) + 2)
    assert verify(archives, code=1)["quay"] == ["damaged"]
    assert "was damaged" in cineloom(*command).stdout
    assert archive_data(archive) == whole and len(llm.calls) == paid
    assert inspect(archive)["lines"][0]["speaker"] == "Anna"
    assert verify(archives) == {"quay": [], "quay-films": []}


def test_damage_that_a_reader_met_is_not_taken_on_trust(film, analysed):
    """A disk's own faults change no time. So the mark of one is put beside a stamped archive."""
    archive, whole = analysed / "quay.h5", (analysed / "quay.h5").read_bytes()
    change_byte(archive, whole.index(b"Mind the"))
    assert "damaged" in cineloom("inspect", archive, code=1).stderr
    mark = analysed / ".cineloom/damaged-quay"
    assert mark.exists()
    archive.write_bytes(whole)
    cineloom("analyze", film, "--out", analysed, *FAST)
    assert not mark.exists()

    mark.touch()
    with opened_files(analysed) as opened:
        cineloom("analyze", film, "--out", analysed, *FAST)
    assert "quay.h5" in opened


def test_films_are_found_again_by_content(film, analysed, edits, tmp_path):
    planned = compile_edit(analysed, "shot 2", edits, "--plan-only")
    decoy = Path(shutil.copy(film, tmp_path / "quay.decoy"))
    change_byte(decoy, 50_000)
    (tmp_path / "a").mkdir()
    (tmp_path / "b/deep").mkdir(parents=True)
    decoy.rename(tmp_path / "a/quay.mov")
    moved = film.rename(tmp_path / "b/deep/renamed.bin")
    assert verify(analysed) == {"quay": ["film_missing"]}
    compile_edit(analysed, "shot 2", edits, code=1)
    assert "--films" in read_json(planned / "result.json")["reason"]
    compile_edit(analysed, "shot 2", edits, "--films", tmp_path / "a", code=1)
    assert "has its content" in read_json(planned / "result.json")["reason"]

    folders = ["--films", tmp_path / "a", "--films", tmp_path / "b"]
    assert verify(analysed, *folders) == {"quay": ["film_moved"]}
    edit = compile_edit(analysed, "shot 2", edits, *folders)
    assert frame_numbers(edit / "video.mp4") == list(range(50, 100))
    compile_edit(analysed, "shot 2", edits)
    assert moved.as_uri() in (edit / "timeline.otio").read_text()
    assert moved.as_uri() in (edit / "timeline.fcpxml").read_text()

    moved = moved.rename(tmp_path / "b/again.mov")
    compile_edit(analysed, "shot 2", edits, *folders)
    assert moved.as_uri() in (edit / "timeline.otio").read_text()
    cineloom("revise", edit, "add shot 3", *folders)
    assert frame_numbers(edit / "video.mp4") == list(range(50, 150))
    assert "not there" in cineloom("verify", analysed, "--films", "nowhere", code=2).stderr


@pytest.mark.parametrize("named", ["films", "films/quay.mov"])
def test_a_job_runs_with_its_films_elsewhere(named, film, analysed, edits, tmp_path):
    job = tmp_path / "job.yaml"
    job.write_text(f"films: {named}\nprofile: fast\ninstructions:\n  - the lantern\n")
    (tmp_path / "new").mkdir()
    whole = archive_data(analysed / "quay.h5")
    cineloom("run", job, "--films", film.rename(tmp_path / "new/other.mov").parent)
    assert frame_numbers(next(edits.glob("*/video.mp4"))) == list(range(50, 100))
    assert archive_data(analysed / "quay.h5") == whole


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_a_project_that_moved_whole_needs_no_flag(move, analysed, edits, tmp_path):
    compile_edit(analysed, "shot 2", edits, "--plan-only")
    new = tmp_path / "disk/project"
    new.mkdir(parents=True)
    for name in ("films", "archives", "edits"):
        move(tmp_path / name, new / name)
        shutil.rmtree(tmp_path / name, ignore_errors=True)
    cineloom("revise", new / "edits/e", "add shot 3")
    assert frame_numbers(new / "edits/e/video.mp4") == list(range(50, 150))
    assert (new / "films/quay.mov").as_uri() in (new / "edits/e/timeline.otio").read_text()
    assert verify(new / "archives") == {"quay": ["film_moved"]}
    cineloom("analyze", new / "films", "--out", new / "archives", *FAST)
    assert units_run(new / "archives") == {"probe": 1, "link": 1}
    assert verify(new / "archives") == {"quay": []}


@contextmanager
def held_when(condition, *command):
    """Holds the job still while the block runs; it then has to fail."""
    with started(*command, "--threads", 1) as job:
        wait_until(condition, job)
        job.send_signal(signal.SIGSTOP)
        said = []
        yield said
        job.send_signal(signal.SIGCONT)
        said.append(job.stdout.read())
        assert job.wait() == 1


@pytest.mark.parametrize("fate", ["vanished", "changed"])
def test_a_film_that_goes_while_a_job_reads_it(fate, corpus, archives, edits, tmp_path):
    original = corpus / "long.mp4"
    film = Path(shutil.copy(original, tmp_path / "long.mp4"))

    def spoil():
        film.unlink() if fate == "vanished" else film.write_bytes(bytes(film.stat().st_size))

    analysis = ["analyze", film, "--out", archives, *FAST]

    def has_watched():
        return len(list(archives.glob(".cineloom/units/*/*/watch-*"))) > 1

    with held_when(has_watched, *analysis) as said:
        spoil()
    assert f"long.mp4 {fate} while it was analysed" in said[0]
    assert not list(archives.glob("*.h5"))
    shutil.copy(original, film)
    cineloom(*analysis)
    cineloom("analyze", film, "--out", tmp_path / "fresh", *FAST)
    assert units_run(archives)["watch"] < units_run(tmp_path / "fresh")["watch"]
    assert archive_data(archives / "long.h5") == archive_data(tmp_path / "fresh/long.h5")

    words = ["compile", archives, "--instruction", "shots 1 to 12", "--id", "e", "--out", edits]

    def renders():
        return (edits / "e/timeline.otio").exists() and any(edits.glob("e/.cineloom-pending-*"))

    with held_when(renders, *words) as said:
        spoil()
    assert re.search(f"long.mp4 {fate} while it was rendered", said[0])
    assert not (edits / "e/video.mp4").exists()
    shutil.copy(original, film)
    cineloom(*words)
    assert frame_numbers(edits / "e/video.mp4")[:200] == list(range(200))


@pytest.fixture
def small_disk(tmp_path):
    """A tmpfs in a mount namespace: its folder, a launcher that sees it, and a resizer."""
    folder = tmp_path / "disk"
    folder.mkdir()
    script = 'mount -t tmpfs -o size=4k tmpfs "$0" && echo mounted && exec cat'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script, folder], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system allows no mount namespace")
        inside = ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"]

        def resize(kilobytes):
            mount = ["mount", "--options-mode=ignore", "-o", f"remount,size={kilobytes}k", folder]
            subprocess.run([*inside, *mount], check=True)

        yield folder, inside, resize, Path(f"/proc/{holder.pid}/root{folder}")


def test_a_disk_that_fills_at_any_point_loses_nothing(film, small_disk, tmp_path):
    folder, inside, resize, seen = small_disk
    job = "films: films\nprofile: fast\ninstructions:\n  - {id: e, instruction: shot 2}\n"
    (tmp_path / "roomy.yaml").write_text(job)
    cineloom("run", tmp_path / "roomy.yaml")
    (tmp_path / "job.yaml").write_text(job + f"archives: {folder}/archives\nout: {folder}/edits\n")
    unwritten, kilobytes = set(), 4
    while True:
        done = cineloom("run", tmp_path / "job.yaml", launcher=inside, code=(0, 1, 2))
        said = done.stdout + done.stderr
        names = re.findall(r"cannot write \S*/([\w.]+)\S*: .*(?:No space left|disk full)", said)
        assert done.returncode == 0 or re.search("No space left|disk full|of free space", said)
        unwritten.update(names)
        if done.returncode == 0 and not names:
            break
        kilobytes = kilobytes * 5 // 4 + 4
        resize(kilobytes)
    assert {"watch", "quay.h5"} <= unwritten
    assert archive_data(seen / "archives/quay.h5") == archive_data(tmp_path / "archives/quay.h5")

    # Now for the video, from a disk that is full to the last block.
    shutil.rmtree(seen / "edits")
    (seen / "archives/quay.report.html").unlink()
    used = os.statvfs(seen)
    kilobytes = (used.f_blocks - used.f_bfree) * used.f_frsize // 1024
    while names or not (seen / "edits/report.html").exists():
        resize(kilobytes := kilobytes + 24)
        done = cineloom("run", tmp_path / "job.yaml", launcher=inside, code=(0, 1, 2))
        names = re.findall(r"cannot write \S*/([\w.]+): No space left", done.stdout + done.stderr)
        assert done.returncode == 0 or names or "of free space" in done.stderr
        unwritten.update(names)
    assert "video.mp4" in unwritten
    assert (seen / "edits/e/video.mp4").read_bytes() == (
        tmp_path / "edits/e/video.mp4"
    ).read_bytes()
    assert files_in(seen / "archives") == files_in(tmp_path / "archives")
    assert files_in(seen / "edits") == files_in(tmp_path / "edits")


def projected_bytes(text, doing):
    number, unit = re.search(rf"{doing} .* core-hours and ([\d.]+) (\w+)", text).groups()
    return float(number) * {"kB": 1e3, "MB": 1e6}[unit]


@pytest.mark.parametrize("ranks", [1, 2])
def test_an_estimate_samples_what_is_left_and_changes_nothing(
    ranks, corpus, archives, edits, tmp_path, monkeypatch
):
    job = tmp_path / "job.yaml"
    job.write_text(f"films: {corpus}\nprofile: fast\ninstructions:\n  - 8 seconds of long\n")
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    text = cineloom("run", job, "--estimate", "--ranks", ranks).stdout
    assert not archives.exists() and not edits.exists()
    assert not list(tmp_path.glob("scratch/cineloom-sample-*"))
    assert "analysing 3 films" in text and "rendering 1 edit (8 s)" in text
    assert float(re.search(r"([\d.]+) node-hours", text)[1]) > 0
    if ranks > 1:
        return

    cineloom("analyze", corpus / "short.mkv", "--out", archives, *FAST)
    before = {name: (archives / name).read_bytes() for name in files_in(archives)}
    assert re.search("analysing 2 films.*1 already done", cineloom("run", job, "--estimate").stdout)
    assert before == {name: (archives / name).read_bytes() for name in files_in(archives)}

    cineloom("run", job)
    taken = sum((archives / name).stat().st_size for name in files_in(archives))
    assert projected_bytes(text, "analysing") == pytest.approx(taken, rel=0.25)
    video = next(edits.glob("*/video.mp4")).stat().st_size
    assert projected_bytes(text, "rendering") == pytest.approx(video, rel=0.25)
    assert "Projection: 0 node-hours" in cineloom("run", job, "--estimate").stdout


def test_an_estimate_names_a_film_that_would_fail(film, archives, llm):
    film.with_name("empty.mp4").touch()
    command = ["analyze", film.parent, "--out", archives, *FAST, "--estimate"]
    text = cineloom(*command, code=1).stdout
    assert "the file is empty" in text and "analysing 1 film" in text
    cineloom(*command, *llm.options(), code=1)
    assert status(archives)["projection"]["films"]["to_do"] == 1
    assert status(archives)["estimate"]["calls"] > 0 and llm.calls == []
