"""The speed, memory and cuts of the profile fast."""

from pathlib import Path
from statistics import median

from bench.cuts import score_cuts
from bench.table import heading, judge, judge_ratio
from bench.trials import Trials


def bench_fast(film: Path, trials: Trials, rounds: int) -> bool:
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
    size = f"{about['display_width']}x{about['display_height']}"
    heading(f"fast on {film.name}: {about['duration']:.0f} s, {size}, {about['video_codec']}")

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
