"""The time and memory of a render."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.programs import CINELOOM, FFMPEG, analyze, inspect
from bench.table import heading, judge_ratio
from bench.usage import Usage, measure

# Those of src/media/mp4_writer.cc.
ENCODER = (
    "-c:v libx264 -preset veryfast -crf 18 -x264-params cpu-independent=1 -threads 1 "
    "-pix_fmt yuv420p -c:a aac -b:a 192k -ar 48000 -ac 2 -movflags +faststart"
)


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """A render is one worker's, while FFmpeg would spread its decoders over the other cores."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class Renders:
    def __init__(self, film: Path, scratch: Path) -> None:
        self._film = film
        self._archives = scratch / "archives"
        self._edits = scratch / "edits"
        analyze(film, self._archives, "--profile", "fast")
        self.shots = len(inspect(next(self._archives.glob("*.h5")))["shots"])

    def compile(self, instruction: str, *options: str) -> Usage:
        shutil.rmtree(self._edits, ignore_errors=True)
        return self._compile(instruction, *options)

    def _compile(self, instruction: str, *options: str) -> Usage:
        words = ["--instruction", instruction, "--id", "e", "--threads", "1", *options]
        return measure([CINELOOM, "compile", self._archives, "--out", self._edits, *words])

    def result(self) -> dict[str, Any]:
        result: dict[str, Any] = json.loads((self._edits / "e/result.json").read_text())
        return result

    def ffmpeg(self) -> Usage:
        """The latest cut, with a seek to each clip."""
        clips = self.result()["clips"]
        inputs: list[str | Path] = []
        for clip in clips:
            span = ["-ss", f"{clip['start']:.6f}", "-t", f"{clip['end'] - clip['start']:.6f}"]
            inputs += ["-threads", "1", *span, "-i", self._film]
        graph = "".join(f"[{i}:v][{i}:a]" for i in range(len(clips)))
        graph += f"concat=n={len(clips)}:v=1:a=1"
        joining = ["-filter_complex_threads", "1", "-filter_complex", graph]
        return measure([*FFMPEG, *inputs, *joining, *ENCODER.split(), self._edits / "peer.mp4"])

    def scattered(self, count: int) -> Usage:
        """That many short clips, each far from the one before."""
        self.compile("all shots", "--plan-only")
        path = self._edits / "e/timeline.json"
        timeline = json.loads(path.read_text())
        shots = timeline["clips"]
        timeline["clips"] = []
        for i in range(count):
            shot = shots[i * 7 % len(shots)]
            start, end = shot["start"], shot["end"]
            ticks = min(end["ticks"], start["ticks"] + start["den"] // start["num"] // 4)
            timeline["clips"].append(shot | {"id": f"c{i}", "end": end | {"ticks": ticks}})
        path.write_text(json.dumps(timeline))
        used = self._compile("all shots")
        assert len(self.result()["clips"]) == count
        return used


def bench_render(film: Path, scratch: Path, rounds: int) -> bool:
    renders = Renders(film, scratch)
    instruction = "shots " + ", ".join(map(str, range(min(renders.shots, 24), 0, -3)))
    with one_core():
        pinned = [(renders.compile(instruction), renders.ffmpeg()) for _ in range(rounds)]
    free = [(renders.compile(instruction), renders.ffmpeg())]
    result = renders.result()
    heading(f"render from {film.name}: {len(result['clips'])} clips, {result['duration']:.0f} s")

    cpu = [(ours.cpu_seconds, peer.cpu_seconds) for ours, peer in pinned]
    wall = [(ours.wall_seconds, peer.wall_seconds) for ours, peer in pinned]
    spread = [(ours.wall_seconds, peer.wall_seconds) for ours, peer in free]
    met = [
        judge_ratio("CPU time, to one FFmpeg command", "s", cpu, "<= 1.1"),
        judge_ratio("time on one core, to the same", "s", wall, "<= 1.1"),
        judge_ratio("time on all cores, to the same", "s", spread),
    ]
    growth = (renders.scattered(500).peak_mib, renders.scattered(50).peak_mib)
    met.append(judge_ratio("memory, 500 clips to 50", "MiB", [growth], "<= 1.1"))
    return all(met)
