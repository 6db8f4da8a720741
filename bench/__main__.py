import argparse
import operator
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.cuts import score_cuts
from bench.trials import Trials

FOOTAGE = Path(__file__).resolve().parents[2] / "shared/footage"
COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge}


def show(what: str, basis: str, value: str, target: str = "", verdict: str = "") -> None:
    print(f"  {what:<34}{basis:<26}{value:<20}{target:<9}{verdict}".rstrip(), flush=True)


def judge(what: str, basis: str, values: list[float], target: str) -> bool:
    """Shows the median of the rounds and their range. Returns whether it meets `target`."""
    value = f"{median(values):.2f}"
    if len(values) > 1:
        value += f" ({min(values):.2f}-{max(values):.2f})"
    if not target:
        show(what, basis, value)
        return True
    comparison, bound = target.split()
    met = bool(COMPARISONS[comparison](median(values), float(bound)))
    show(what, basis, value, target, "met" if met else "MISSED")
    return met


def judge_ratio(what: str, unit: str, pairs: list[tuple[float, float]], target: str = "") -> bool:
    basis = " / ".join(f"{median(side):.1f} {unit}" for side in zip(*pairs, strict=True))
    return judge(what, basis, [above / below for above, below in pairs], target)


def bench_film(film: Path, trials: Trials, rounds: int) -> bool:
    trials.decode()  # Brings the film into the page cache for all alike.
    # A machine's speed drifts, so each ratio is taken between neighbouring runs.
    peer, decode, one, two, pair = [], [], [], [], []
    for _ in range(rounds):
        peer.append(trials.scenedetect())
        decode.append(trials.decode())
        one.append(trials.analyze())
        two.append(trials.analyze(ranks=2))
        pair.append(trials.decode(copies=2))
    memory = trials.last_memory()
    about = memory["film"]
    print(f"\n{film.name}: {about['duration']:.0f} s,", end=" ")
    print(f"{about['display_width']}x{about['display_height']}, {about['video_codec']}")
    show("", "measured", "ratio", "target")

    each = range(rounds)
    to_decode = [(one[i].cpu_seconds, decode[i].cpu_seconds) for i in each]
    to_peer = [(one[i].cpu_seconds, peer[i].cpu_seconds) for i in each]
    speed_up = [(one[i].wall_seconds, two[i].wall_seconds) for i in each]
    ceiling = [(2 * decode[i].wall_seconds, pair[i].wall_seconds) for i in each]
    met = [
        judge_ratio("CPU time, to a plain decode", "s", to_decode, "<= 1.2"),
        judge_ratio("CPU time, to PySceneDetect", "s", to_peer, "< 1"),
        judge_ratio("speed of two ranks, to one", "s", speed_up, ">= 1.7"),
        judge_ratio("  the machine's, on two decodes", "s", ceiling),
    ]
    growth = (trials.analyze_repeated(10).peak_mib, median(used.peak_mib for used in one))
    met.append(judge_ratio("memory, ten times the film to one", "MiB", [growth], "<= 1.5"))

    if (labels := film.parent / "truth/cuts.tsv").exists():
        score = score_cuts(memory, labels)
        basis = f"{score.found} of {score.found + score.missed}, {score.false} false"
        met.append(judge("cut F1", basis, [score.f1], ">= 0.95"))
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description="Compares the profile fast with a plain decode and with PySceneDetect.",
        epilog="Run it on an idle machine. The exit code is 1 if a target is missed.",
    )
    parser.add_argument(
        "films", nargs="*", type=Path, help="default: the labelled films in ../shared/footage"
    )
    parser.add_argument("--rounds", type=int, default=5, help="runs of each program (default: 5)")
    parser.add_argument("--scenedetect", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    films = options.films or [
        film for labels in sorted(FOOTAGE.glob("*/truth")) for film in labels.parent.glob("*.mp4")
    ]
    if not films:
        parser.error("there is no ../shared/footage; give a film of a few minutes")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for film in films:
        if not film.is_file():
            parser.error(f"cannot find {film}")

    print(f"{len(os.sched_getaffinity(0))} cores; medians of {options.rounds} rounds", flush=True)
    met = []
    for film in films:
        with tempfile.TemporaryDirectory() as scratch:
            trials = Trials(film.resolve(), options.scenedetect, Path(scratch))
            met.append(bench_film(film, trials, options.rounds))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
