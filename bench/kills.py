"""Kills a job, or one of its ranks, at a seeded moment, and compares what it makes in the end."""

import contextlib
import hashlib
import os
import random
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bench.programs import CINELOOM, FFMPEG
from bench.table import heading, judge_share, show
from bench.usage import Command

RANKS = 4
TRIALS = 50
SCENES = ("testsrc2", "smptebars", "rgbtestsrc", "yuvtestsrc", "testsrc")
# They tell of the run, not of what it made.
OF_THE_RUN = ("status.json", "trace.json", "report.html")
# A version of an edit notes the archives' sizes and times, to tell later whether they have changed.
CORPUS_STAMP = re.compile(rb'"corpus": "\w+"')


@dataclass(frozen=True)
class Trial:
    victim: str
    # The exit code of the run that was hit; None if it had ended, or had no such rank yet.
    code: int | None
    differences: list[str]


def draw_film(path: Path, shots: int) -> None:
    sources = [f"{SCENES[(shot + shots) % 5]}=s=320x180:r=25:d=4[s{shot}]" for shot in range(shots)]
    joined = "".join(f"[s{shot}]" for shot in range(shots)) + f"concat={shots},format=yuv420p"
    graph = ";".join([*sources, joined, f"sine={100 * shots}:d={4 * shots}"])
    options = ["-filter_complex", graph, "-preset", "ultrafast", "-g", "50"]
    subprocess.run([*FFMPEG, *options, path], check=True)
    cue = f"1\n00:00:04,500 --> 00:00:06,000\nThe {path.stem} is ready\n"
    path.with_suffix(".srt").write_text(cue)


def ranks_of(job: int) -> dict[int, int]:
    """The process of each rank that the job's launcher has started."""
    ranks = {}
    with contextlib.suppress(OSError):
        for launcher in Path(f"/proc/{job}/task/{job}/children").read_text().split():
            for children in Path(f"/proc/{launcher}/task").glob("*/children"):
                for child in children.read_text().split():
                    for setting in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                        if setting.startswith(b"OMPI_COMM_WORLD_RANK="):
                            ranks[int(setting.partition(b"=")[2])] = int(child)
    return ranks


class KillTrials:
    def __init__(self, folder: Path) -> None:
        (folder / "films").mkdir()
        for name, shots in ("ferry", 24), ("lantern", 9), ("kettle", 3):
            draw_film(folder / f"films/{name}.mp4", shots)
        self.outputs = folder / "out"
        job = folder / "job.yaml"
        job.write_text(
            "films: films\narchives: out/archives\nout: out/edits\nprofile: fast\ninstructions:\n"
            "  - {id: a, instruction: shot 2 of ferry then shot 1 of kettle}\n"
            "  - {id: b, instruction: the line about the lantern}\n"
        )
        self.command: Command = [CINELOOM, "run", job, "--ranks", str(RANKS), "--threads", "1"]
        start = time.monotonic()
        self.finish()
        self.seconds = time.monotonic() - start
        self.undisturbed = self.digests()

    def finish(self) -> None:
        subprocess.run(self.command, check=True, capture_output=True, timeout=300)

    def digests(self) -> dict[str, str]:
        return {
            str(path.relative_to(self.outputs)): hashlib.sha256(
                CORPUS_STAMP.sub(b"", path.read_bytes())
            ).hexdigest()
            for path in self.outputs.rglob("*")
            if path.is_file()
            and not path.name.endswith(OF_THE_RUN)
            and ".cineloom" not in path.parts
        }

    def run(self, seed: int) -> Trial:
        dice = random.Random(seed)
        rank = dice.randrange(-1, RANKS)
        victim = {-1: "the whole job", 0: "rank 0"}.get(rank, "a worker")
        environment = dict(os.environ)
        if rank >= 0 and dice.random() < 0.3:
            # A launcher of the user's choice is not asked for ULFM.
            environment["CINELOOM_MPIRUN"] = shutil.which("mpirun") or ""
            victim += " without ULFM"
        shutil.rmtree(self.outputs)
        quiet = subprocess.DEVNULL
        with subprocess.Popen(self.command, env=environment, stdout=quiet, stderr=quiet) as job:
            time.sleep(dice.uniform(0, self.seconds))
            ranks = ranks_of(job.pid)
            targets = [job.pid, *ranks.values()] if rank < 0 else [ranks.get(rank)]
            hit = job.poll() is None and None not in targets
            for target in targets if hit else []:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(target or job.pid, signal.SIGKILL)
            code = job.wait(300)
        if code != 0:
            self.finish()  # One restart must do, and a job that says 0 must need none.
        made = self.digests()
        names = sorted(made.keys() | self.undisturbed.keys())
        differences = [name for name in names if made.get(name) != self.undisturbed.get(name)]
        return Trial(victim, code if hit else None, differences)


def bench_kills(scratch: Path) -> bool:
    heading(f"Kills at seeded moments of a job of three films and two edits, on {RANKS} ranks")
    trials = KillTrials(scratch)
    hits: list[Trial] = []
    seed = 0
    while len(hits) < TRIALS:
        trial = trials.run(seed)
        if trial.differences:
            show(f"seed {seed} differs", " ".join(trial.differences), "")
        if trial.code is not None or trial.differences:
            hits.append(trial)
        seed += 1
    for victim, count in sorted(Counter(trial.victim for trial in hits).items()):
        unaided = sum(trial.victim == victim and trial.code == 0 for trial in hits)
        show(victim, f"{count}, {unaided} with no restart", "")
    same = sum(not trial.differences for trial in hits)
    return judge_share("every file as undisturbed", same, TRIALS, ">= 1")
