"""Makes films of recorded speech, and scores the voices and words that are found in them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, permutations
from pathlib import Path

from bench.burnt_in import edit_distance
from bench.programs import FFMPEG, Memory
from bench.usage import measure


@dataclass(frozen=True)
class Turn:
    start: float
    end: float
    speaker: str


def read_turns(rttm: Path) -> list[Turn]:
    rows = [line.split() for line in rttm.read_text().splitlines() if line.strip()]
    return [Turn(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]


def clock(seconds: float) -> str:
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"


def make_film(sound: Path, folder: Path) -> Path:
    """A black film with that sound. Labelled turns become subtitles that name no speaker."""
    film = folder / f"{sound.stem}.mkv"
    picture = ["-f", "lavfi", "-i", "color=black:64x36:5"]
    measure([*FFMPEG, *picture, "-i", sound, "-shortest", "-c:a", "copy", film])
    if (rttm := sound.with_suffix(".rttm")).exists():
        cues = [
            f"{clock(turn.start)} --> {clock(turn.end)}\nturn {number}\n"
            for number, turn in enumerate(read_turns(rttm))
        ]
        film.with_suffix(".vtt").write_text("\n".join(["WEBVTT\n", *cues]))
    return film


def score_voices(memory: Memory, rttm: Path) -> tuple[float, float]:
    """The seconds with one speaker that go to the right voice, and all such seconds. Each speaker
    has one voice at most, chosen so that most is right."""
    turns = read_turns(rttm)
    voices = {line["text"]: line["voice"] for line in memory["lines"]}
    seconds: Counter[tuple[str, int | None]] = Counter()
    edges = sorted({time for turn in turns for time in (turn.start, turn.end)})
    for start, end in pairwise(edges):
        active = [i for i, turn in enumerate(turns) if turn.start <= start and end <= turn.end]
        if len(active) == 1:
            pair = (turns[active[0]].speaker, voices.get(f"turn {active[0]}"))
            seconds[pair] += round(1000 * (end - start))
    speakers = sorted({turn.speaker for turn in turns})
    choices = sorted({voice for voice in voices.values() if voice}) + [0] * len(speakers)
    right = max(
        sum(seconds[pair] for pair in zip(speakers, chosen, strict=True))
        for chosen in permutations(choices, len(speakers))
    )
    return right / 1000, seconds.total() / 1000


def words_of(text: str) -> list[str]:
    """Without case or punctuation. Each Chinese character is a word."""
    return re.findall(r"[\u3400-\u9fff]|[a-z0-9]+(?:'[a-z]+)?", text.lower())


def score_words(memory: Memory, transcript: Path) -> tuple[int, int]:
    """The words changed, lost or added, and how many the transcript has."""
    truth = words_of(transcript.read_text(encoding="utf-8"))
    heard = words_of(" ".join(line["text"] for line in memory["lines"]))
    return edit_distance(truth, heard), len(truth)
