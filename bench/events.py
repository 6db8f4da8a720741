"""Scores the boundaries of events against tables of scenes."""

from bisect import bisect_left
from pathlib import Path

from bench.cuts import CutScore
from bench.people import read_labels
from bench.programs import Memory, analyze, inspect
from bench.table import heading, judge

TOLERANCE_SHOTS = 2


def nearest(starts: list[float], seconds: float) -> int:
    after = bisect_left(starts, seconds)
    around = range(max(after - 1, 0), min(after + 1, len(starts)))
    return min(around, key=lambda index: abs(starts[index] - seconds))


def score_events(memory: Memory, scenes: Path, tolerance: int = TOLERANCE_SHOTS) -> CutScore:
    """A label stands at the nearest start of a shot, and each boundary counts once. The start of
    the film is no boundary, and nothing from the end of the last labelled scene on is scored."""
    rows = read_labels(scenes)
    starts = [shot["start"] for shot in memory["shots"]] + [memory["film"]["duration"]]
    until = nearest(starts, float(rows[-1]["end_s"]))
    unused = [event["first_shot"] for event in memory["events"] if 0 < event["first_shot"] < until]
    found = 0
    for row in rows[1:]:
        label = nearest(starts, float(row["start_s"]))
        match = next((shot for shot in unused if abs(shot - label) <= tolerance), None)
        if match is not None:
            unused.remove(match)
            found += 1
    return CutScore(found, len(rows) - 1 - found, len(unused))


def labelled_films(shared: Path) -> list[tuple[Path, Path]]:
    """Each film with its table of scenes."""
    tables = [*shared.glob("footage/*/truth/scenes.tsv"), *shared.glob("opencine/*/*/scenes.tsv")]
    folders = {table: table.parents[table.parent.name == "truth"] for table in sorted(tables)}
    return [(folder / f"{folder.name}.mp4", table) for table, folder in folders.items()]


def bench_events(shared: Path, scratch: Path) -> bool:
    met = []
    for profile in ("fast", "standard"):
        heading(f"events in {profile}: F1 of their boundaries")
        for film, scenes in labelled_films(shared):
            # The networks would spend many minutes on a play's synthetic picture.
            if profile != "fast" and "plays" in film.relative_to(shared).parts:
                continue
            analyze(film, scratch, "--profile", profile)
            memory = inspect(scratch / f"{film.stem}.h5")
            for what, tolerance, target in (
                (film.stem, TOLERANCE_SHOTS, ">= 0.6"),
                ("  on the very shot", 0, ""),
            ):
                score = score_events(memory, scenes, tolerance)
                basis = f"{score.found} of {score.found + score.missed}, {score.false} false"
                met.append(judge(what, basis, [score.f1], target))
    return all(met)
