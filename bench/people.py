"""Scores who appears and who speaks against tables of labels."""

import csv
from dataclasses import dataclass
from pathlib import Path

from bench.programs import Memory


@dataclass(frozen=True)
class CharacterScore:
    # Pairs of a shot and a name: those that the labels bear out, deny, and cannot judge.
    right: int
    wrong: int
    unsure: int
    # Of the pairs whose face is labelled as visible.
    found: int
    visible: int


@dataclass(frozen=True)
class SpeakerScore:
    right: int
    wrong: int
    lines: int
    # Of those whose speaker is not on screen.
    right_off_screen: int
    off_screen: int


def read_labels(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def shared_seconds(found: Memory, label: dict[str, str]) -> float:
    start, end = float(label["start_s"]), float(label["end_s"])
    return float(min(found["end"], end) - max(found["start"], start))


def names_in(cell: str) -> set[str]:
    return set(cell.split(";")) - {"-", "null"}


def score_characters(memory: Memory, labels: Path) -> CharacterScore:
    """A found shot belongs to the labelled one that holds most of it. A name that the labels lack
    is wrong, unless they leave open who else is there."""
    right = wrong = unsure = found = visible = 0
    for label in read_labels(labels):
        named = {
            name
            for shot in memory["shots"]
            if 2 * shared_seconds(shot, label) > shot["end"] - shot["start"]
            for name in shot["characters"]
        }
        faces = names_in(label["face_visible"])
        present = faces | names_in(label["present_no_face"])
        right += len(named & present)
        if label["present_no_face"] == "null":
            unsure += len(named - present)
        else:
            wrong += len(named - present)
        found += len(named & faces)
        visible += len(faces)
    return CharacterScore(right, wrong, unsure, found, visible)


def score_speakers(memory: Memory, labels: Path) -> SpeakerScore:
    """A label's line is the one that shares most time with it. No speaker is neither right nor
    wrong."""
    rows = [row for row in read_labels(labels) if row["speaker"] != "null"]
    right, wrong = [], 0
    for row in rows:
        line = max(memory["lines"], key=lambda line: shared_seconds(line, row), default=None)
        speaker = line["speaker"] if line and shared_seconds(line, row) > 0 else None
        if speaker == row["speaker"]:
            right.append(row)
        elif speaker is not None:
            wrong += 1
    unseen = [row for row in rows if row["on_screen"] == "no"]
    return SpeakerScore(
        len(right), wrong, len(rows), sum(row in right for row in unseen), len(unseen)
    )
