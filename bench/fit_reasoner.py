"""Fits the weights of configs/reasoner.yaml to instructions with reference cuts.

    python -m bench.fit_reasoner ARCHIVES FILE...

ARCHIVES holds the analysed films, and each FILE is JSON Lines of instructions with `feasible` and
`reference`. CINELOOM_TEST_MODELS names a folder with the model of text.
"""

import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = dict[str, Any]
Weights = dict[str, dict[str, float]]

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / "configs/reasoner.yaml"
FITTED = "# What follows is written by bench/fit_reasoner.py.\n"
# The share of possible stages that each judgement may refuse.
WRONGFUL = {"terse": 0.15, "unrelated": 0.005, "absent": 0.035, "other_actor": 0.035}
# Stretches with a poorer F1 are many and alike, so only one in THINNING is used.
GOOD_F1 = 0.6
THINNING = 5
SHARPNESS = 6
STRETCH_PENALTY = 8.0
JUDGEMENT_PENALTY = 15.0


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shots: dict[str, Array] = {}
        self.casts: dict[str, list[list[str]]] = {}
        for path in sorted(folder.glob("*.h5")):
            listing = subprocess.check_output(
                [ROOT / "build/bin/cineloom", "inspect", path, "--json"]
            )
            film = json.loads(listing)
            self.shots[path.stem] = np.array([(s["start"], s["end"]) for s in film["shots"]])
            spoken = [line["speaker"] for line in film["lines"]]
            main = [
                c for c in film["characters"] if len(spoken) < 100 or spoken.count(c["name"]) > 15
            ]
            self.casts[path.stem] = [[c["name"], *c["aliases"]] for c in main]

    def taken(self, film: str, starts: Array, ends: Array) -> Array:
        """For each range, which shots it takes, as CineBench counts them."""
        first, last = self.shots[film].T
        overlap = np.minimum(last, ends[:, None]) - np.maximum(first, starts[:, None])
        return np.asarray(overlap >= np.minimum(last - first, (ends - starts)[:, None]) / 2 - 1e-6)

    def f1(self, rows: Array, reference: list[Record]) -> Array:
        scores = np.zeros(len(rows))
        for number, film in enumerate(self.shots):
            ranges = np.array([(r["start"], r["end"]) for r in reference if r["film"] == film])
            own = rows[:, 0] == number
            if ranges.size:
                wanted = self.taken(film, *ranges.T).any(0)
                shown = self.taken(film, rows[own, 1], rows[own, 2])
                scores[own] = 2 * (shown & wanted).sum(1) / (shown.sum(1) + wanted.sum())
        return scores


def as_yaml(weights: dict[str, Weights]) -> str:
    text = CONFIG.read_text().split(FITTED)[0] + FITTED
    for mode, parts in weights.items():
        text += f"{mode}:\n"
        for part, values in parts.items():
            text += f"  {part}:"
            line = "\n    {"
            for pair in (
                f"{name}: {value:.2f}, " for name, value in values.items() if abs(value) >= 0.005
            ):
                if len(line) + len(pair) > 100:
                    text, line = text + line.rstrip(), "\n     "
                line += pair
            text += line.rstrip(", ") + "}\n"
    return text


def probe(
    corpus: Corpus, tasks: list[Record], weights: Weights, mode: str, rows: bool = False
) -> list[Record]:
    """Plans the tasks. With `rows`, each of a plan's searches also has its stretches."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / name for name in ("tasks.jsonl", "weights.yaml", "stretches")]
        files[0].write_text("".join(json.dumps(task) + "\n" for task in tasks))
        files[1].write_text(as_yaml({"meaning": weights, "keywords": weights}))
        command: list[str | Path] = [
            ROOT / "build/tests/reasoner_probe",
            corpus.folder,
            *files[:2],
            mode,
        ]
        output = subprocess.check_output([*command, *files[2:]] if rows else command)
        plans = [json.loads(line) for line in output.splitlines()]
        searches = [search for plan in plans for search in plan["searches"]]
        if rows:
            table = np.fromfile(files[2], np.float32).reshape(-1, 3 + len(searches[0]["features"]))
            for search, own in zip(
                searches, np.split(table, [s["end_row"] for s in searches]), strict=False
            ):
                search["rows"] = own
    return plans


@dataclass
class Example:
    features: Array
    # How much each stretch deserves, and the logarithm of how many it stands for.
    target: Array
    count: Array

    def chances(self, weights: Array) -> Array:
        scores = self.features @ weights + self.count
        return np.asarray(scores - np.logaddexp.reduce(scores))


def examples_of(corpus: Corpus, task: Record, plan: Record) -> list[Example]:
    searches = [search for search in plan["searches"] if search["text"] in plan["stages"]]
    if len(searches) != len(plan["stages"]) or len(searches) != len(task["reference"]):
        return []
    examples = []
    for search, reference in zip(searches, task["reference"], strict=True):
        f1 = corpus.f1(search["rows"], [reference])
        kept = (f1 > GOOD_F1) | (np.arange(len(f1)) % THINNING == 0)
        count = np.where(f1[kept] > GOOD_F1, 1, THINNING)
        target = f1[kept] ** SHARPNESS * count
        if f1.max() > GOOD_F1:
            examples.append(Example(search["rows"][kept, 3:], target / target.sum(), np.log(count)))
    return examples


def fit_stretches(examples: list[Example], used: Array) -> Array:
    """A softmax over each search's stretches, by Newton's method."""
    spread = np.concatenate([e.features for e in examples]).std(0)
    penalty = np.where(used & (spread > 0), STRETCH_PENALTY * spread**2, 1e9)

    def loss(weights: Array) -> float:
        return float(
            penalty @ weights**2 / 2 - sum(e.target @ e.chances(weights) for e in examples)
        )

    weights = np.zeros(len(spread))
    for _ in range(9):
        slope, curve = penalty * weights, np.diag(penalty)
        for example in examples:
            chances = np.exp(example.chances(weights))
            mean = chances @ example.features
            slope = slope + mean - example.target @ example.features
            curve += (example.features.T * chances) @ example.features - np.outer(mean, mean)
        step, before = np.linalg.solve(curve, slope), loss(weights)
        while loss(weights - step) > before + 1e-6:
            step /= 2
        weights = weights - step
    return weights


def fit_judgement(
    possible: list[Record], impossible: list[Record], wrongful: float
) -> dict[str, float]:
    """Logistic regression, with the bias set so that `wrongful` of the possible ones, each judged
    by weights that were fitted without it, come out above 0."""
    names = list(possible[0])
    features = np.array([[doubts[name] for name in names] for doubts in possible + impossible])
    labels = np.arange(len(features)) >= len(possible)
    penalty = JUDGEMENT_PENALTY * features.var(0) + 1e-6

    def fit(rows: Array) -> Array:
        weights = np.zeros(len(names))
        for _ in range(12):
            chances = 1 / (1 + np.exp(-features[rows] @ weights))
            curve = (features[rows].T * chances * (1 - chances)) @ features[rows] + np.diag(penalty)
            weights -= np.linalg.solve(
                curve, features[rows].T @ (chances - labels[rows]) + penalty * weights
            )
        return weights

    folds = np.arange(len(features)) % 10
    unseen = np.concatenate([features[(folds == k) & ~labels] @ fit(folds != k) for k in range(10)])
    weights = dict(zip(names, fit(folds >= 0).tolist(), strict=True))
    weights["bias"] -= float(np.quantile(unseen, 1 - wrongful))
    return weights


def impossible_tasks(corpus: Corpus, tasks: list[Record]) -> dict[str, list[Record]]:
    """For each judgement: the impossible tasks, and possible ones with another actor or film."""
    chance = random.Random(0)
    made: dict[str, list[Record]] = {judgement: [] for judgement in WRONGFUL}

    def add(judgement: str, text: str, sources: list[str]) -> None:
        made[judgement].append(
            {"id": f"t{len(made[judgement])}", "instruction": text, "sources": sources}
        )

    for task in tasks:
        text = task["instruction"]
        if "unrelated" in task["tags"]:
            for film in chance.sample(list(corpus.casts), 2):
                add("terse", text, [film])
        elif not task["feasible"]:
            add("absent", text, task.get("sources", []))
        if len(task["reference"]) != 1:
            continue
        film = task["reference"][0]["film"]
        found = [
            (text.find(n), -len(n), n, who) for who in corpus.casts[film] for n in who if n in text
        ]
        others = [who[0] for who in corpus.casts[film] if all(who != name[3] for name in found)]
        if found and others:
            add("other_actor", text.replace(min(found)[2], chance.choice(others)), [film])
        elsewhere = chance.choice([other for other in corpus.casts if other != film])
        for _, _, name, _ in sorted(found, key=lambda name: name[1]):
            text = text.replace(name, chance.choice(corpus.casts[elsewhere])[0])
        if chance.random() < 0.5:
            add("unrelated", text, [elsewhere])
    return made


def doubts_of(plans: list[Record], single: bool = False) -> list[Record]:
    return [
        search["doubts"]
        for plan in plans
        for search in plan["searches"]
        if search["text"] in plan["stages"] and (not single or len(plan["stages"]) == 1)
    ]


def applies(judgement: str, doubts: Record) -> bool:
    if judgement == "other_actor":
        return bool(doubts["has_subject"])
    terse = not doubts["has_subject"] and doubts["log_words"] < np.log(5.5)
    return bool(terse == (judgement == "terse"))


def fit(corpus: Corpus, tasks: list[Record], mode: str) -> Weights:
    possible = [task for task in tasks if task["feasible"]]
    lenient = {judgement: {"bias": -9.0} for judgement in WRONGFUL}
    plans = probe(
        corpus, possible, {"stretch": {"words": 1}, "deed": {}, **lenient}, mode, rows=True
    )
    names = next(search["features"] for plan in plans for search in plan["searches"])
    examples = [e for pair in zip(possible, plans, strict=True) for e in examples_of(corpus, *pair)]
    weights = dict(lenient)
    for part in ("stretch", "deed"):
        used = np.array([part == "stretch" or not name.startswith("who_") for name in names])
        weights[part] = dict(zip(names, fit_stretches(examples, used).tolist(), strict=True))

    good = doubts_of(probe(corpus, possible, weights, mode))
    bad = {
        judgement: doubts_of(probe(corpus, some, weights, mode), single=True)
        for judgement, some in impossible_tasks(corpus, tasks).items()
    }
    for judgement, wrongful in WRONGFUL.items():
        sides = [[d for d in side if applies(judgement, d)] for side in (good, bad[judgement])]
        # Without a model, terse requests go by their very words and are never judged.
        weights[judgement] = (
            fit_judgement(sides[0], sides[1], wrongful) if all(sides) else {"bias": 1.0}
        )
    return weights


def read_tasks(files: list[str]) -> list[Record]:
    return [json.loads(line) for file in files for line in Path(file).read_text().splitlines()]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    subprocess.check_call(
        ["cmake", "--build", ROOT / "build", "--target", "cineloom", "reasoner_probe"]
    )
    films = Corpus(Path(sys.argv[1]))
    CONFIG.write_text(
        as_yaml({m: fit(films, read_tasks(sys.argv[2:]), m) for m in ("meaning", "keywords")})
    )
