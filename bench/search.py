"""Compares a search of 100,000 shots with one read of their embeddings."""

import subprocess
from pathlib import Path

from bench.programs import CINELOOM
from bench.table import heading, judge_ratio, show
from bench.usage import measure

BUILD = CINELOOM.parents[1]

# The groups of tests/search_bench/main.cc, each with its heading and target.
GROUPS = {
    "all": ("100,000 shots with their lines and events, to reading the embeddings of all", "<= 3"),
    "shots": ("The shots alone, to reading their embeddings", "<= 3"),
    "floats": ("All, to reading only the shots' embeddings as 32-bit floats", "<= 3"),
    "embedded": ("Common words, with the time that {model} takes to embed the query", ""),
    "loading": ("Loading the index, to making it from the archives with no model", ""),
}


def bench_search(scratch: Path, rounds: int) -> bool:
    measure(["cmake", "--build", BUILD, "--target", "search_bench"])
    output = subprocess.check_output(
        [BUILD / "tests/search_bench", scratch, str(rounds)], text=True
    )
    rows = {name: rest for name, *rest in (line.split("\t") for line in output.splitlines())}
    (model,) = rows.pop("model", ["a text model"])
    print("\nSearch, on one thread. Embedding the query is left out, unless it is named.")
    met = []
    for group, (title, target) in GROUPS.items():
        heading(title.format(model=model))
        names = [name for name in rows if name.partition("/")[0] == group]
        if not names:
            show("not measured", "no text model was found", "")
        for name in names:
            pairs = [(float(above), float(below)) for above, below in map(str.split, rows[name])]
            met.append(judge_ratio(name.rpartition("/")[2], "ms", pairs, target))
    return all(met)
