"""What a corpus costs to keep: an idle rerun, disk, and how well --estimate foresees a job."""

import re
import subprocess
from pathlib import Path

from bench.programs import CINELOOM, FFMPEG, analyze, inspect, units_run
from bench.table import heading, judge, judge_fact, show
from bench.usage import Usage

MOST_MB_AN_HOUR = 50
BYTE_UNITS = {"kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run([*FFMPEG, *arguments], check=True)


def draw_short_films(folder: Path, count: int) -> None:
    """Of 15 s at 320x180, each with subtitles. They differ in an MP4 box that players skip."""
    folder.mkdir()
    shots = [f"{name}=s=320x180:r=25,trim=duration=5" for name in ("testsrc2", "mandelbrot")]
    shots.append("smptebars=s=320x180:r=25,trim=duration=5")
    graph = "".join(f"{shot}[s{i}];" for i, shot in enumerate(shots)) + "[s0][s1][s2]concat=3"
    model = folder.with_name("model.mp4")
    ffmpeg("-f", "lavfi", "-i", graph, "-pix_fmt", "yuv420p", "-preset", "veryfast", model)
    content = model.read_bytes()
    for number in range(count):
        film = folder / f"film-{number:04}.mp4"
        film.write_bytes(content + b"\0\0\0\x0cfree" + number.to_bytes(4))
        cue = f"1\n00:00:02,000 --> 00:00:04,000\nThis is film {number}\n"
        film.with_suffix(".srt").write_text(cue)


def judge_rerun(what: str, again: list[float], first: float) -> bool:
    basis = f"{min(again):.2f} s / {first:.1f} s"
    return judge(what, basis, [100 * seconds / first for seconds in again], "<= 5")


def bench_rerun(scratch: Path, rounds: int, count: int = 1000) -> bool:
    films, archives = scratch / "films", scratch / "archives"
    draw_short_films(films, count)
    first = analyze(films, archives, "--profile", "fast")
    again = [analyze(films, archives, "--profile", "fast") for _ in range(rounds)]
    heading(f"a rerun with nothing to do, on {count} films of 15 s")
    files = sum(path.is_file() for path in archives.rglob("*"))
    show("files for each film", f"{files} files", f"{files / count:.2f}")
    met = [
        judge_rerun(
            "time, % of the first run", [u.wall_seconds for u in again], first.wall_seconds
        ),
        judge_rerun("CPU time, likewise", [u.cpu_seconds for u in again], first.cpu_seconds),
        judge_fact("only probes ran", "", units_run(archives) == {"probe": count}),
    ]
    return all(met)


def judge_size(what: str, film: Path, scratch: Path, *options: str) -> bool:
    archives = scratch / what
    analyze(film, archives, *options)
    archive = archives / f"{film.stem}.h5"
    megabytes, seconds = archive.stat().st_size / 1e6, inspect(archive)["film"]["duration"]
    basis = f"{megabytes:.2f} MB / {seconds:.0f} s"
    return judge(what, basis, [megabytes * 3600 / seconds], f"<= {MOST_MB_AN_HOUR}")


def bench_size(footage: Path, scratch: Path) -> bool:
    film = footage / "tears-of-steel/tears-of-steel.mp4"
    cut, quick = scratch / "cut.mp4", scratch / "quick.mp4"
    ffmpeg("-i", film, "-t", "120", "-c", "copy", cut)
    # Half a second of every second, alternately upside down, with grain and in a tall frame.
    grain = "select='lt(mod(n,24),12)',setpts=N/24/TB,scale=640:480,noise=alls=20:allf=t"
    flips = "vflip=enable='lt(mod(n,24),12)'"
    ffmpeg("-i", film, "-an", "-vf", f"{grain},{flips}", "-preset", "ultrafast", quick)
    heading("an archive's megabytes for an hour of film")
    met = [
        judge_size("fast", film, scratch, "--profile", "fast"),
        judge_size("standard, first two minutes", cut, scratch),
        judge_size("fast, two grainy shots a second", quick, scratch, "--profile", "fast"),
    ]
    return all(met)


def compare_estimate(what: str, films: Path, archives: Path, *options: str) -> None:
    command = [CINELOOM, "analyze", films, "--out", archives, "--estimate", *options]
    printed = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    found = re.search(r"([\d.]+) core-hours and ([\d.]+) (\w+)", printed.stdout)
    if not found:
        raise SystemExit(f"--estimate projected nothing:\n{printed.stdout}")
    seconds, size = float(found[1]) * 3600, float(found[2]) * BYTE_UNITS[found[3]]
    used: Usage = analyze(films, archives, *options)
    taken = sum(path.stat().st_size for path in archives.rglob("*") if path.is_file())
    basis = f"{seconds:.1f} s / {used.cpu_seconds:.1f} s"
    judge(f"{what}: CPU time", basis, [seconds / used.cpu_seconds], "")
    judge(f"{what}: disk", f"{size / 1e6:.1f} MB / {taken / 1e6:.1f} MB", [size / taken], "")


def bench_estimate(footage: Path, scratch: Path) -> bool:
    """It has no target."""
    heading("--estimate, to the run that follows it")
    compare_estimate("real films, fast", footage, scratch / "real", "--profile", "fast")
    compare_estimate("Tears of Steel, standard", footage / "tears-of-steel", scratch / "standard")
    draw_short_films(scratch / "films", 100)
    compare_estimate("100 short films, fast", scratch / "films", scratch / "s", "--profile", "fast")
    return True
