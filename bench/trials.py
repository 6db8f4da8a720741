"""The programs that are compared, and how each is run on one film."""

import shutil
from pathlib import Path

from bench.programs import FFMPEG, Memory, analyze, decode, inspect
from bench.usage import Command, Usage, measure


class Trials:
    def __init__(self, film: Path, scenedetect: Path, scratch: Path) -> None:
        self._film = film
        self._scenedetect = scenedetect
        self._scratch = scratch
        self.archives = scratch / "archives"

    def decode(self, copies: int = 1) -> Usage:
        return decode(self._film, copies)

    def scenedetect(self) -> Usage:
        return measure([self._scenedetect, "--quiet", "-i", self._film, "detect-adaptive"])

    def analyze(self, ranks: int = 1) -> Usage:
        return self._analyze(self._film, ranks)

    def analyze_looped(self, seconds: int, ranks: int = 1) -> Usage:
        """On the film joined to itself up to that length, without encoding it again."""
        joined = self._scratch / f"joined-{seconds}{self._film.suffix}"
        if not joined.exists():
            loop: Command = ["-stream_loop", "-1", "-i", self._film, "-t", str(seconds)]
            measure([*FFMPEG, *loop, "-c", "copy", joined])
        return self._analyze(joined, ranks)

    def last_memory(self) -> Memory:
        """What the latest analysis found."""
        return inspect(next(self.archives.glob("*.h5")))

    def _analyze(self, film: Path, ranks: int) -> Usage:
        shutil.rmtree(self.archives, ignore_errors=True)
        return analyze(film, self.archives, "--profile", "fast", ranks=ranks)
