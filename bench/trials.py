"""The programs that are compared, and how each is run on one film."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from bench.usage import Command, Usage, measure

CINELOOM = Path(__file__).resolve().parents[1] / "build/bin/cineloom"
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")


class Trials:
    def __init__(self, film: Path, scenedetect: Path, scratch: Path) -> None:
        self._film = film
        self._scenedetect = scenedetect
        self._scratch = scratch
        self._archives = scratch / "archives"

    def decode(self, copies: int = 1) -> Usage:
        command: Command = [*FFMPEG, "-threads", "1", "-i", self._film, "-f", "null", "-"]
        return measure(*[command] * copies)

    def scenedetect(self) -> Usage:
        return measure([self._scenedetect, "--quiet", "-i", self._film, "detect-content"])

    def analyze(self, ranks: int = 1) -> Usage:
        return self._analyze(self._film, ranks)

    def analyze_repeated(self, times: int) -> Usage:
        """On the film joined to itself, without encoding it again."""
        joined = self._scratch / f"joined{self._film.suffix}"
        measure([*FFMPEG, "-stream_loop", str(times - 1), "-i", self._film, "-c", "copy", joined])
        return self._analyze(joined, 1)

    def last_memory(self) -> dict[str, Any]:
        """What the latest analysis found."""
        command: Command = [CINELOOM, "inspect", "--json", next(self._archives.glob("*.h5"))]
        memory: dict[str, Any] = json.loads(subprocess.check_output(command))
        return memory

    def _analyze(self, film: Path, ranks: int) -> Usage:
        shutil.rmtree(self._archives, ignore_errors=True)
        options = ["--profile", "fast", "--threads", "1", "--ranks", str(ranks)]
        return measure([CINELOOM, "analyze", film, "--out", self._archives, *options])
