"""Burns subtitles into a film, and scores the lines that are read back."""

import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

# Start and end in seconds, and text.
type Line = tuple[float, float, str]

# From the test environment. The Latin font comes with ffmpeg's.
FONT = Path(sys.base_prefix) / "fonts" / "NotoSansCJKsc-VF.ttf"
CHINESE = r"[\u3001-\u9fff]"

SRT_TIME = r"(\d+):(\d+):(\d+)[,.](\d+)"
SRT_CUE = re.compile(rf"{SRT_TIME} --> {SRT_TIME}.*\n((?:.+\n?)*)")


@dataclass(frozen=True)
class TextScore:
    # Characters changed, lost or added, and how many the subtitles have.
    errors: int
    characters: int
    # Cues with a line at their time, all cues, and lines at no cue's time.
    found: int
    cues: int
    false: int
    # The furthest that a cue's start or end is from its lines'.
    worst_seconds: float

    @property
    def error_rate(self) -> float:
        return self.errors / max(self.characters, 1)


def read_srt(subtitles: Path, stretch: tuple[float, float] | None = None) -> list[Line]:
    """The cues of a UTF-8 file. With a stretch, those within it, timed from its start."""

    def seconds(parts: Sequence[str]) -> float:
        hours, minutes, whole, thousandths = map(int, parts)
        return 3600 * hours + 60 * minutes + whole + thousandths / 1000

    first, last = stretch or (0.0, float("inf"))
    cues = [
        (max(seconds(cue[:4]), first) - first, min(seconds(cue[4:8]), last) - first, cue[8])
        for cue in SRT_CUE.findall(subtitles.read_text(encoding="utf-8-sig"))
    ]
    return [(start, end, re.sub(r"<[^>]*>", "", text)) for start, end, text in cues if start < end]


def burn(
    film: Path,
    subtitles: Path,
    out: Path,
    stretch: tuple[float, float] | None = None,
    style: str = "",
    before: str = "null",
) -> Path:
    """Writes the film, or a stretch of it in seconds, with the subtitles in its picture.

    `style` overrides libass's defaults, as in "FontSize=24,Bold=1". `before` is a chain of ffmpeg
    filters that comes first, such as one that adds bars or a watermark.
    """
    first, last = stretch or (0.0, None)
    span = ["-ss", str(first), "-to", str(last)] if stretch else []
    chinese = re.search(CHINESE, subtitles.read_text(encoding="utf-8"))
    font = "Noto Sans CJK SC" if chinese else "DejaVu Sans"
    styles = f"FontName={font},{style}".rstrip(",")
    filters = (
        f"{before},setpts=PTS+{first}/TB,"
        f"subtitles=cues{subtitles.suffix}:fontsdir=fonts:force_style='{styles}',"
        f"setpts=PTS-{first}/TB"
    )
    # Names in a filter need escaping, so the files get plain ones.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copyfile(subtitles, folder / f"cues{subtitles.suffix}")
        (folder / "fonts").mkdir()
        (folder / "fonts" / FONT.name).symlink_to(FONT.resolve(strict=True))
        source = ["ffmpeg", "-nostdin", "-v", "error", "-y", *span, "-i", f"file:{film.resolve()}"]
        coding = ["-fps_mode", "passthrough", "-c:v", "libx264", "-preset", "superfast", "-sn"]
        command = [*source, "-vf", filters, *coding, "-threads", "1", f"file:{out.resolve()}"]
        subprocess.run(command, cwd=folder, check=True)
    return out


def comparable(texts: Iterable[str]) -> str:
    """Keeps case, punctuation and the spaces of English. A sign's width does not count, nor does
    a space beside a Chinese character, since a picture does not show either for certain."""
    text = " ".join(unicodedata.normalize("NFKC", " ".join(texts)).split())
    return re.sub(f"(?<={CHINESE}) | (?={CHINESE})", "", text)


def edit_distance(a: Sequence[str], b: Sequence[str]) -> int:
    row = list(range(len(b) + 1))
    for i, letter in enumerate(a, 1):
        above, row = row, [i]
        for j, other in enumerate(b):
            row.append(min(above[j] + (letter != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def score_lines(
    lines: Iterable[Line], subtitles: Path, stretch: tuple[float, float] | None = None
) -> TextScore:
    """Each line is compared with the cue that it overlaps longest. A line that overlaps none, and
    a cue without a line, are wrong in every character. `stretch` is the one given to `burn`."""
    cues = read_srt(subtitles, stretch)
    readings: list[list[Line]] = [[] for _ in cues]
    false = []
    for line in sorted(lines, key=lambda line: line[0]):
        overlaps = [min(line[1], end) - max(line[0], start) for start, end, _ in cues]
        if max(overlaps, default=0) > 0:
            readings[overlaps.index(max(overlaps))].append(line)
        else:
            false.append(comparable([line[2]]))

    errors, characters, worst = sum(map(len, false)), 0, 0.0
    for (start, end, text), read in zip(cues, readings, strict=True):
        truth = comparable([text])
        errors += edit_distance(truth, comparable(line[2] for line in read))
        characters += len(truth)
        if read:
            worst = max(worst, abs(read[0][0] - start), abs(max(line[1] for line in read) - end))
    return TextScore(errors, characters, sum(map(bool, readings)), len(cues), len(false), worst)
