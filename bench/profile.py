"""Where an analysis spends its CPU time, and what a corpus would therefore cost."""

import json
from collections import defaultdict
from pathlib import Path

from bench.table import show

PARTS = ("cpu_seconds", "decoding_seconds", "network_seconds")
FILM_HOURS = 1.5


def seconds_by_stage(archives: Path) -> dict[str, list[float]]:
    """Of the latest job: each stage's PARTS."""
    stages: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(PARTS))
    for event in json.loads((archives / "trace.json").read_text()):
        if event["ph"] == "X":
            for place, part in enumerate(PARTS):
                stages[event["name"]][place] += event["args"][part]
    return stages


def seconds_outside(archives: Path, cpu_seconds: float) -> float:
    """What is left of the process's time after decoders and networks."""
    return cpu_seconds - sum(sum(parts[1:]) for parts in seconds_by_stage(archives).values())


def show_profile(archives: Path, cpu_seconds: float) -> None:
    stages = seconds_by_stage(archives)
    stages["in no unit"] = [cpu_seconds - sum(parts[0] for parts in stages.values()), 0, 0]
    show("% of the CPU time, in one run", "decoding, networks, other", "")
    for stage, (whole, decoding, networks) in stages.items():
        shares = (
            100 * part / cpu_seconds for part in (decoding, networks, whole - decoding - networks)
        )
        show(f"  {stage}", ", ".join(f"{share:.1f}" for share in shares), "")


def show_sizing(film_seconds: float, cpu_seconds: float) -> None:
    pace = film_seconds / cpu_seconds
    show("film-hours for each core-hour", f"{pace:.1f}", "")
    for films in (100, 1000, 10000):
        hours = f"{films * FILM_HOURS / pace:,.0f} core-hours"
        show(f"  A PROJECTION: {films:,} x {FILM_HOURS} h", hours, "")
