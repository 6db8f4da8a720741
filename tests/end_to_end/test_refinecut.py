import csv
import json

import pytest
from program import ROOT, cineloom, read_json, status

from bench.refinecut_tasks import failing, make_task, make_tasks, make_unsatisfiable_tasks


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def score(folder, tasks, *options, out="scores", code=0):
    path = write_lines(folder / "tasks.jsonl", tasks)
    cineloom("score", "refinecut", "--tasks", path, "--out", folder / out, *options, code=code)
    return read_json(folder / out / "scores.json")


def patch_to(timeline):
    fields = timeline["args"].items()
    return {"operations": [{"op": "replace", "path": f"/args/{k}", "value": v} for k, v in fields]}


def test_the_solver_passes_generated_tasks_alike_on_any_ranks(tmp_path):
    tasks = make_tasks(seed=7, count=45)
    assert len({entry["type"] for task in tasks for entry in task["constraint_ledger"]}) == 14
    scores = score(tmp_path, tasks)
    assert scores["summary"]["ves"] >= 0.97
    for task, result in zip(tasks, scores["tasks"], strict=True):
        assert failing(task, result["timeline"]) == result["steps"][-1]["failing"]
        assert result["conflict"] is None
    assert score(tmp_path, tasks, "--ranks", 3, out="ranks") == scores
    with (tmp_path / "scores/tasks.csv").open() as file:
        assert [float(row["ves"]) for row in csv.DictReader(file)] == [
            result["ves"] for result in scores["tasks"]
        ]

    # Only the task that changed is solved again.
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "scores/tasks").iterdir()}
    tasks[3]["constraint_ledger"].pop()
    score(tmp_path, tasks)
    redone = [path.stem for path, time in kept.items() if path.stat().st_mtime_ns != time]
    assert redone == [tasks[3]["task_id"]]


def test_a_later_releases_task_is_left_alone(tmp_path):
    [task] = make_tasks(seed=7, count=1)
    stored = tmp_path / f"scores/tasks/{task['task_id']}.json"
    stored.parent.mkdir(parents=True)
    stored.write_text('{"format_version": 7}')
    tasks = write_lines(tmp_path / "tasks.jsonl", [task])
    done = cineloom("score", "refinecut", "--tasks", tasks, "--out", tmp_path / "scores", code=1)
    assert "format version 7, and this release reads up to 1" in done.stdout
    assert read_json(stored) == {"format_version": 7}


def test_the_solver_names_the_conflict_in_an_unsatisfiable_ledger(tmp_path):
    scores = score(tmp_path, make_unsatisfiable_tasks(seed=7, count=7))
    for result in scores["tasks"]:
        assert {"X1", "X2"} & set(result["conflict"]["item_ids"])
        assert result["timeline_validity"] == 1
    assert scores["tasks"][2]["conflict"]["item_ids"] == ["X1"]
    assert "unicorn" in (tmp_path / "scores/report.html").read_text()


def test_patches_from_a_file_are_verified_step_by_step(tmp_path):
    tasks, witnesses = zip(*(make_task(7, number) for number in range(4)), strict=True)
    ids, good = [task["task_id"] for task in tasks], [patch_to(one) for one in witnesses]
    bad = {"operations": [{"op": "remove", "path": "/args/transitions/5"}]}
    patches = write_lines(
        tmp_path / "patches.jsonl",
        [
            {"task_id": ids[0], "patches": ["I cannot", bad, json.dumps(good[0])]},
            {"task_id": ids[1], "step": 2, **good[1]},
            {"task_id": ids[1], "step": 1, **bad},
            {"task_id": ids[2], "patches": [bad, bad, bad, good[2]]},
            {"task_id": "another", "patches": []},
        ],
    )
    results = score(tmp_path, tasks, "--patches", patches)["tasks"]
    assert [[step["gate"] for step in result["steps"]] for result in results] == [
        ["parse", "apply", None],
        ["apply", None],
        ["apply"] * 3,
        ["parse"],
    ]
    assert [result["ves_zero"] for result in results] == pytest.approx(
        [0.9 - 0.15 * (results[0]["req_clip_recall"] is None)]
        + [0.925 - 0.15 * (results[1]["req_clip_recall"] is None), 0, 0]
    )


def test_a_model_hears_why_its_patch_failed_and_is_paid_once(tmp_path, llm):
    task, witness = make_task(7, 2)

    def answer(call):
        if "step 1 of" in call.text:
            return patch_to({"args": {"selected_sequence": ["nobody"], "segment_durations": [1]}})
        return f"Here it is:\n```json\n{json.dumps(patch_to(witness))}\n```"

    llm.answer = answer
    scores = score(tmp_path, [task], *llm.options())
    assert (scores["summary"]["pasr"], scores["summary"]["hard_pass"]) == (0.5, 1)
    assert "nobody is neither in the pool" in llm.calls[1].text
    assert scores["planner"]["prompts"] == "built-in"
    (tmp_path / "scores/tasks" / f"{task['task_id']}.json").unlink()
    assert score(tmp_path, [task], *llm.options(), "--replay") == scores
    assert len(llm.calls) == 2

    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/refinecut.txt").write_text("Patch it, in JSON.")
    own = [*llm.options(), "--prompt-dir", tmp_path / "prompts"]
    path = tmp_path / "tasks.jsonl"
    words = ["score", "refinecut", "--tasks", path, "--out", tmp_path / "scores", *own]
    cineloom(*words, "--budget", 0.001, code=75)
    assert (status(tmp_path / "scores")["state"], len(llm.calls)) == ("budget", 2)
    assert score(tmp_path, [task], *own)["planner"]["prompts"].endswith("prompts")
    assert llm.calls[-1].system == "Patch it, in JSON."


def test_all_faulty_tasks_are_named_before_any_work(tmp_path):
    tasks = make_tasks(seed=7, count=3)
    tasks[0]["constraint_ledger"][0]["type"] = "must_sparkle"
    tasks[2]["constraint_ledger"][0] |= {"type": "must_open_with", "spec": {}}
    path = write_lines(tmp_path / "tasks.jsonl", tasks)
    said = cineloom("score", "refinecut", "--tasks", path, "--out", tmp_path / "out", code=2).stderr
    assert "must_sparkle" in said
    assert 'lacks "clip_id"' in said
    assert not (tmp_path / "out").exists()


def test_the_job_file_runs(tmp_path):
    job = tmp_path / "jobs/refinecut.yaml"
    job.parent.mkdir()
    job.write_text((ROOT / "jobs/refinecut.yaml").read_text())
    (tmp_path / "data/refinecut").mkdir(parents=True)
    write_lines(tmp_path / "data/refinecut/tasks.jsonl", make_tasks(seed=7, count=2))
    cineloom("run", job)
    assert read_json(tmp_path / "out/refinecut/scores.json")["summary"]["tasks"] == 2
