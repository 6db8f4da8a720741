"""Runs Cineloom and FFmpeg as every benchmark does."""

import json
import subprocess
from pathlib import Path
from typing import Any

from bench.usage import Command, Usage, measure

CINELOOM = Path(__file__).resolve().parents[1] / "build/bin/cineloom"
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")

# What `cineloom inspect --json` prints.
type Memory = dict[str, Any]


def decode(film: Path, copies: int = 1) -> Usage:
    command: Command = [*FFMPEG, "-threads", "1", "-i", film, "-f", "null", "-"]
    return measure(*[command] * copies)


def analyze(films: Path, archives: Path, *options: str, ranks: int = 1) -> Usage:
    crew = ["--threads", "1", "--ranks", str(ranks), "--device", "cpu"]
    return measure([CINELOOM, "analyze", films, "--out", archives, *crew, *options])


def inspect(archive: Path) -> Memory:
    command: Command = [CINELOOM, "inspect", "--json", archive]
    memory: Memory = json.loads(subprocess.check_output(command))
    return memory


def units_run(archives: Path) -> dict[str, int]:
    """By stage, in the latest job."""
    counts: dict[str, int] = json.loads((archives / "status.json").read_text())["films"][
        "units_run"
    ]
    return counts
