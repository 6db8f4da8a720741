"""Scores a film's shot boundaries against a table of labels."""

import csv
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

# Labels that stop before their film does. Nothing after this many seconds is scored.
LABELLED_SECONDS = {"tears-of-steel": 112.875, "big-buck-bunny": 310.0}
TOLERANCE_FRAMES = 1


@dataclass(frozen=True)
class CutScore:
    found: int
    missed: int
    false: int

    @property
    def f1(self) -> float:
        total = 2 * self.found + self.missed + self.false
        return 2 * self.found / total if total else 1.0


def score_cuts(memory: dict[str, Any], labels: Path) -> CutScore:
    """`memory` is what `cineloom inspect --json` prints of a film with a constant frame rate.

    A boundary counts if it is within a frame of a label's span, and each counts once.
    """
    film = memory["film"]
    rate = Fraction(film["frame_rate"]["num"], film["frame_rate"]["den"])
    until = LABELLED_SECONDS.get(film["id"], film["duration"])
    unused = [round(shot["start"] * rate) for shot in memory["shots"][1:] if shot["start"] < until]
    with labels.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = 0
    for row in rows:
        first = int(row["first_frame"]) - TOLERANCE_FRAMES
        last = int(row["last_frame"]) + TOLERANCE_FRAMES
        match = next((frame for frame in unused if first <= frame <= last), None)
        if match is not None:
            unused.remove(match)
            found += 1
    return CutScore(found, len(rows) - found, len(unused))
