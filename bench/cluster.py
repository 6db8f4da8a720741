"""Times the coordinator, and simulates the scheduler on a thousand ranks."""

import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import median

from bench.programs import CINELOOM, FFMPEG, analyze, inspect
from bench.table import heading, judge, show
from bench.usage import Command, measure

BUILD = CINELOOM.parents[1]
PROGRAM = BUILD / "tests/cluster_bench"
WORKERS = 32
UNITS = 50_000
WANTED_RATE = 5000
FILMS = 1000
RANKS = 1024


def units_a_second(scratch: Path) -> float:
    crew = ["--oversubscribe", "--bind-to", "none", "-n", str(WORKERS + 1)]
    command: Command = ["mpirun", *crew, PROGRAM, "queue", str(UNITS), scratch]
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return float(subprocess.check_output(command, env=os.environ | as_root))


def unit_costs(film: Path, archives: Path, profile: str) -> list[float]:
    """From the trace of a real run, in the order that tests/cluster_bench takes them."""
    analyze(film, archives, "--profile", profile)
    seconds = inspect(archives / f"{film.stem}.h5")["film"]["duration"]
    costs = defaultdict(list)
    for event in json.loads((archives / "trace.json").read_text()):
        if event["ph"] == "X":
            hears = event["name"] == "listen" and event["args"]["part"] != 0
            costs["hear" if hears else event["name"]].append(event["dur"] / 1e6 / seconds)
    whole = [sum(costs[stage]) for stage in ("probe", "listen", "hear")]
    after = sum(costs["link"]) + sum(costs["index"])
    watch = [cost * len(costs["watch"]) for cost in costs["watch"]]
    return [*whole, len(costs["hear"]) / seconds, after, *watch]


def bench_cluster(footage: Path, scratch: Path, rounds: int) -> bool:
    measure(["cmake", "--build", BUILD, "--target", "cluster_bench"])
    heading(f"The coordinator, with {UNITS:,} empty units for {WORKERS} ranks on this machine")
    rates = [units_a_second(scratch) for _ in range(rounds)]
    basis = f"{median(rates):,.0f} a second"
    met = [judge(f"to {WANTED_RATE:,} a second", basis, [r / WANTED_RATE for r in rates], ">= 1")]

    heading(f"A SIMULATION: the scheduler with {FILMS:,} films of mixed length on {RANKS:,} ranks")
    film = next((footage / "tears-of-steel").glob("*.mp4"))
    opening = scratch / "opening.mp4"
    measure([*FFMPEG, "-i", film, "-t", "120", "-c", "copy", opening])
    for profile, sample in ("fast", film), ("standard", opening):
        numbers = [FILMS, RANKS, 1 / median(rates), *unit_costs(sample, scratch / profile, profile)]
        output = subprocess.check_output([PROGRAM, "simulate", *map(str, numbers)])
        film_hours, units, hours, busy = map(float, output.split())
        basis = f"{units:,.0f} units, {60 * hours:.1f} min"
        met.append(judge(f"share of time busy, {profile}", basis, [busy], ">= 0.9"))
    show("the films", f"{film_hours:,.0f} hours", "")
    return all(met)
