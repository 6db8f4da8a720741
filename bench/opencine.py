"""Scores the built-in reasoner on OpenCine, and compares planning with rendering."""

import json
from pathlib import Path
from typing import Any

from bench.programs import CINELOOM
from bench.table import heading, judge, judge_ratio
from bench.usage import measure

TARGETS = {
    "f1": ">= 45",
    "tcs": ">= 50",
    "arr": ">= 55",
    "wrongful_refusal_rate": "<= 10",
    "esr": ">= 100",
}


def bench_opencine(shared: Path, scratch: Path) -> bool:
    tasks = shared / "opencine/instructions.jsonl"
    archives, edits = scratch / "archives", scratch / "edits"

    def run(out: Path, variant: str, stages: str) -> float:
        job = {
            "films": [
                str(shared / folder)
                for folder in ("footage/tears-of-steel", "footage/big-buck-bunny", "opencine/plays")
            ],
            "subtitles": str(shared / "opencine/descriptions"),
            "instructions": str(tasks),
            "archives": str(archives),
            "out": str(out),
            **({"variants": [variant]} if variant else {}),
        }
        (scratch / "job.yaml").write_text(json.dumps(job))
        return measure([CINELOOM, "run", scratch / "job.yaml", "--stages", stages]).cpu_seconds

    def score(folder: Path, lines: slice) -> Any:
        part = scratch / "part.jsonl"
        part.write_text("\n".join(tasks.read_text().splitlines()[lines]))
        options: list[str | Path] = [
            "--instructions",
            part,
            "--edits",
            folder,
            "--archives",
            archives,
        ]
        measure([CINELOOM, "score", "cinebench", *options, "--out", scratch / "scores"])
        return json.loads((scratch / "scores/scores.json").read_text())["summary"]

    run(edits, "", "probe,listen,watch,link,index")
    planning, rendering = run(edits, "", "plan"), run(edits, "", "render")
    run(scratch / "baseline", "retrieve-and-rank", "plan")
    met = []
    parts = {"odd lines": slice(0, None, 2), "even lines": slice(1, None, 2), "all": slice(None)}
    for name, lines in parts.items():
        heading(f"OpenCine with the built-in reasoner: {name}")
        scores = score(edits, lines)
        baseline = score(scratch / "baseline/retrieve-and-rank/run-1", lines)
        whole = name == "all"
        met += [
            judge(key, "", [scores[key]], target if whole else "")
            for key, target in TARGETS.items()
        ]
        lead = scores["f1"] - baseline["f1"]
        met.append(
            judge(
                "f1 above retrieve-and-rank",
                f"which has {baseline['f1']}",
                [lead],
                ">= 5" if whole else "",
            )
        )
    met.append(
        judge_ratio("CPU time of planning, to rendering", "s", [(planning, rendering)], "< 1")
    )
    return all(met)
