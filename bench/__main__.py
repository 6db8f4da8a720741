import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.cluster import bench_cluster
from bench.corpus_index import bench_corpus_index
from bench.events import bench_events
from bench.fast import bench_fast, bench_long
from bench.judges import bench_judges
from bench.kills import bench_kills
from bench.opencine import bench_opencine
from bench.refinecut import bench_refinecut
from bench.render import bench_render
from bench.search import bench_search
from bench.senses import bench_animals, bench_burnt_in, bench_people, bench_speech
from bench.trials import Trials
from bench.upkeep import bench_estimate, bench_rerun, bench_size

FOOTAGE = Path(__file__).resolve().parents[2] / "shared/footage"
PARTS = (
    "fast",
    "long",
    "people",
    "animals",
    "speech",
    "burnt-in",
    "events",
    "cluster",
    "kills",
    "search",
    "corpus-index",
    "opencine",
    "refinecut",
    "judges",
    "render",
    "rerun",
    "size",
    "estimate",
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description="Measures speed, memory and accuracy. The senses use the weights of the tests, "
        "or those in the folders that CINELOOM_MODELS names.",
        epilog="Run it on an idle machine. The exit code is 1 if a target is missed.",
    )
    parser.add_argument(
        "films",
        nargs="*",
        type=Path,
        help="for the parts fast, long and render; fast then runs alone",
    )
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    parser.add_argument("--rounds", type=int, default=5, help="of each timing (default: 5)")
    parser.add_argument("--scenedetect", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.only = options.only or (["fast"] if options.films else PARTS)
    options.films = options.films or [
        film for labels in sorted(FOOTAGE.glob("*/truth")) for film in labels.parent.glob("*.mp4")
    ]
    if not FOOTAGE.is_dir() and not (
        options.films and set(options.only) <= {"fast", "long", "render"}
    ):
        parser.error("there is no ../shared/footage; give a film of a few minutes")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for film in options.films:
        if not film.is_file():
            parser.error(f"cannot find {film}")
    return options


def main() -> int:
    options = parse_options()

    def fast(film: Path, scratch: Path) -> bool:
        trials = Trials(film.resolve(), options.scenedetect, scratch)
        return bench_fast(film, trials, options.rounds)

    def long(scratch: Path) -> bool:
        film = options.films[0]
        trials = Trials(film.resolve(), options.scenedetect, scratch)
        return bench_long(film, trials, options.rounds)

    # Each takes an empty folder, and says whether its targets are met.
    parts: dict[str, list[Callable[[Path], bool]]] = {
        "fast": [partial(fast, film) for film in options.films],
        "long": [long],
        "people": [partial(bench_people, FOOTAGE, rounds=options.rounds)],
        "animals": [partial(bench_animals, FOOTAGE)],
        "speech": [partial(bench_speech, FOOTAGE)],
        "burnt-in": [partial(bench_burnt_in, FOOTAGE)],
        "corpus-index": [partial(bench_corpus_index, FOOTAGE.parent, rounds=options.rounds)],
        "events": [partial(bench_events, FOOTAGE.parent)],
        "cluster": [partial(bench_cluster, FOOTAGE, rounds=options.rounds)],
        "kills": [bench_kills],
        "opencine": [partial(bench_opencine, FOOTAGE.parent)],
        "refinecut": [bench_refinecut],
        "judges": [bench_judges],
        "render": [partial(bench_render, film, rounds=options.rounds) for film in options.films],
        "rerun": [partial(bench_rerun, rounds=options.rounds)],
        "size": [partial(bench_size, FOOTAGE)],
        "estimate": [partial(bench_estimate, FOOTAGE)],
        "search": [partial(bench_search, rounds=options.rounds)],
    }
    print(f"{len(os.sched_getaffinity(0))} cores; medians of {options.rounds} rounds", flush=True)
    met = []
    for name in options.only:
        for part in parts[name]:
            with tempfile.TemporaryDirectory() as scratch:
                met.append(part(Path(scratch)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
