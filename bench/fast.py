"""The speed, memory and cuts of the profile fast."""

from pathlib import Path
from statistics import median

from bench.cuts import score_cuts
from bench.profile import show_profile, show_sizing
from bench.table import heading, judge, judge_ratio
from bench.trials import Trials


def bench_fast(film: Path, trials: Trials, rounds: int) -> bool:
    trials.decode()  # Brings the film into the page cache for all alike.
    # A machine's speed drifts, so each ratio is taken between neighbouring runs.
    peer, decode, one, two, pair = [], [], [], [], []
    for _ in range(rounds):
        peer.append(trials.scenedetect())
        pair.append(trials.decode(copies=2))
        two.append(trials.analyze(ranks=2))
        decode.append(trials.decode())
        one.append(trials.analyze())
    memory = trials.last_memory()
    about = memory["film"]
    size = f"{about['display_width']}x{about['display_height']}"
    heading(f"fast on {film.name}: {about['duration']:.0f} s, {size}, {about['video_codec']}")

    each = range(rounds)
    to_decode = [(one[i].cpu_seconds, decode[i].cpu_seconds) for i in each]
    to_peer = [(one[i].cpu_seconds, peer[i].cpu_seconds) for i in each]
    speed_up = [(one[i].wall_seconds, two[i].wall_seconds) for i in each]
    ceiling = [(2 * decode[i].wall_seconds, pair[i].wall_seconds) for i in each]
    met = [
        judge_ratio("CPU time, to a plain decode", "s", to_decode, "<= 0.85"),
        judge_ratio("CPU time, to PySceneDetect", "s", to_peer, "<= 0.6"),
        judge_ratio("speed of two ranks, to one", "s", speed_up),
        judge_ratio("  the machine's, on two decodes", "s", ceiling),
    ]
    show_sizing(about["duration"], median(used.cpu_seconds for used in one))
    show_profile(trials.archives, one[-1].cpu_seconds)

    if (labels := film.parent / "truth/cuts.tsv").exists():
        score = score_cuts(memory, labels)
        basis = f"{score.found} of {score.found + score.missed}, {score.false} false"
        met.append(judge("cut F1", basis, [score.f1], ">= 0.95"))
    return all(met)


def bench_long(film: Path, trials: Trials, rounds: int) -> bool:
    opening, one, two = [], [], []
    for _ in range(rounds):
        opening.append(trials.analyze_looped(12 * 60))
        one.append(trials.analyze_looped(120 * 60))
        two.append(trials.analyze_looped(120 * 60, ranks=2))
    heading(f"fast on two hours of {film.name}, looped")
    each = range(rounds)
    cost = [(one[i].cpu_seconds, 10 * opening[i].cpu_seconds) for i in each]
    growth = [(one[i].peak_mib, opening[i].peak_mib) for i in each]
    speed_up = [(one[i].wall_seconds, two[i].wall_seconds) for i in each]
    met = [
        judge_ratio("CPU time, to 10 x its first 12 min", "s", cost, "<= 1.1"),
        judge_ratio("memory, to its first 12 min", "MiB", growth, "<= 1.5"),
        judge_ratio("speed of two ranks, to one", "s", speed_up, ">= 1.85"),
    ]
    return all(met)
