"""The programs that are compared, and how each is run on one film."""

import shutil
from pathlib import Path

from bench.programs import FFMPEG, Memory, analyze, decode, inspect
from bench.usage import Usage, measure


class Trials:
    def __init__(self, film: Path, scenedetect: Path, scratch: Path) -> None:
        self._film = film
        self._scenedetect = scenedetect
        self._scratch = scratch
        self._archives = scratch / "archives"

    def decode(self, copies: int = 1) -> Usage:
        return decode(self._film, copies)

    def scenedetect(self) -> Usage:
        return measure([self._scenedetect, "--quiet", "-i", self._film, "detect-content"])

    def analyze(self, ranks: int = 1) -> Usage:
        return self._analyze(self._film, ranks)

    def analyze_repeated(self, times: int) -> Usage:
        """On the film joined to itself, without encoding it again."""
        joined = self._scratch / f"joined{self._film.suffix}"
        measure([*FFMPEG, "-stream_loop", str(times - 1), "-i", self._film, "-c", "copy", joined])
        return self._analyze(joined, 1)

    def last_memory(self) -> Memory:
        """What the latest analysis found."""
        return inspect(next(self._archives.glob("*.h5")))

    def _analyze(self, film: Path, ranks: int) -> Usage:
        shutil.rmtree(self._archives, ignore_errors=True)
        return analyze(film, self._archives, "--profile", "fast", ranks=ranks)
