"""The built-in solver on RefineCut tasks of Cineloom's own."""

import json
from pathlib import Path

from bench.programs import CINELOOM
from bench.refinecut_tasks import Record, failing, make_tasks, make_unsatisfiable_tasks
from bench.table import heading, judge, judge_share, show
from bench.usage import measure

SEED, SATISFIABLE, UNSATISFIABLE = 1, 500, 140


def solve(tasks: list[Record], folder: Path) -> tuple[Record, float]:
    """Gives scores.json, and the CPU seconds."""
    path = folder.with_suffix(".jsonl")
    path.write_text("".join(json.dumps(task) + "\n" for task in tasks))
    usage = measure([CINELOOM, "score", "refinecut", "--tasks", path, "--out", folder])
    return json.loads((folder / "scores.json").read_text()), usage.cpu_seconds


def bench_refinecut(scratch: Path, seed: int = SEED) -> bool:
    heading("RefineCut: the built-in solver on generated tasks")
    tasks = make_tasks(seed, SATISFIABLE)
    scores, seconds = solve(tasks, scratch / "satisfiable")
    results, count = scores["tasks"], len(tasks)
    types = {entry["type"] for task in tasks for entry in task["constraint_ledger"]}
    confirmed = sum(
        failing(task, result["timeline"]) == result["steps"][-1]["failing"]
        for task, result in zip(tasks, results, strict=True)
    )
    met = [
        judge_share("constraint types", len(types), 14, ">= 1"),
        judge("VES", f"{scores['summary']['ves']:.4f}", [scores["summary"]["ves"]], ">= 0.97"),
        judge_share("every entry passes", sum(result["hard_pass"] for result in results), count),
        judge_share("a second verifier agrees", confirmed, count, ">= 1"),
        judge_share(
            "with placeholders",
            sum(bool(result["timeline"]["args"]["placeholders"]) for result in results),
            count,
        ),
        judge_share("false conflicts", sum(bool(r["conflict"]) for r in results), count, "<= 0"),
    ]
    show("CPU time", f"{seconds:.1f} s", "")

    spoilt, _ = solve(make_unsatisfiable_tasks(seed, UNSATISFIABLE), scratch / "unsatisfiable")
    conflicts = [result["conflict"] for result in spoilt["tasks"] if result["conflict"]]
    # The rest of each ledger has a witness, so a true conflict has one of the added entries.
    named = sum(any(item[0] == "X" for item in conflict["item_ids"]) for conflict in conflicts)
    minimal = sum(conflict["minimal"] for conflict in conflicts)
    met.append(judge_share("unsatisfiable: conflict named", named, UNSATISFIABLE, ">= 1"))
    met.append(judge_share("unsatisfiable: shown to be minimal", minimal, UNSATISFIABLE))
    return all(met)
