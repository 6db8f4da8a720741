"""Jobs that run variants of the method, repeat them, and score them."""

import csv
import json
import re
import shutil
import statistics

import pytest
from mock_llm import obedient
from program import ROOT, archive_data, cineloom, inspect, read_json, status
from scripted_planner import kind_of, script

ABLATIONS = ["no-dialogue-matching", "shots-only", "retrieve-and-rank"]


def answered(name, instruction, start, end):
    reference = [{"film": "drama", "start": start, "end": end}]
    return {"id": name, "instruction": instruction, "reference": reference, "tags": ["answer-tag"]}


TASKS = [
    answered("ferry", "ferry leaves the quay", 2, 4),
    answered("speaker", "Everything Cy says", 60, 66),
    {"id": "absent", "instruction": "A volcano erupts", "feasible": False, "why": "answer-why"},
]


def run_job(folder, *options, code=0, **keys):
    job = {"archives": "archives", "out": "edits", "instructions": TASKS, "profile": "fast"} | keys
    (folder / "job.yaml").write_text(json.dumps(job, default=str))
    return cineloom("run", folder / "job.yaml", *options, code=code)


def results(edits):
    return {str(path.relative_to(edits)): read_json(path) for path in edits.rglob("result.json")}


def table(folder):
    rows = csv.DictReader((folder / "edits/scores/table.csv").open())
    return {row["variant"]: row for row in rows}


def test_one_job_runs_every_variant_from_one_analysis(drama, tmp_path):
    keys = {"films": drama / "films", "variants": ABLATIONS, "score": "cinebench"}
    done = run_job(tmp_path, "--plan-only", "--repeats", 2, **keys)
    parts = status(tmp_path / "edits")["parts"]
    assert {unit for part in parts.values() for unit in part["units_run"]} == {"derive", "plan"}

    full = inspect(tmp_path / "archives/drama.h5")
    deaf, flat = (inspect(tmp_path / f"archives/variants/{v}/drama.h5") for v in ABLATIONS[:2])
    assert "Cy" in json.dumps(full) and not re.search(r"\b(Ann|Bo|Cy)\b", json.dumps(deaf))
    assert [line["text"] for line in deaf["lines"]] == [line["text"] for line in full["lines"]]
    assert deaf["events"] and deaf["story"] and flat["lines"][0]["speaker"] == "Ann"
    assert not (flat["events"] or flat["acts"] or flat["story"] or flat["characters"][0]["profile"])

    rows = table(tmp_path)
    assert list(rows) == ["full", *ABLATIONS]
    for name, row in rows.items():
        runs = [read_json(tmp_path / f"edits/scores/{name}/run-{n}/scores.json") for n in (1, 2)]
        f1 = statistics.mean(run["summary"]["f1"] for run in runs)
        assert (float(row["f1"]), row["f1_sd"], row["cq"]) == (f1, "0.0", "")
    blind = rows["no-dialogue-matching"]
    loss = float(blind["f1"]) - float(rows["full"]["f1"])
    assert float(blind["f1_diff_low"]) < loss < 0 and blind["f1_pairs"] == "2"
    assert float(blind["f1_diff"]) == pytest.approx(loss, abs=0.011)
    cell = f"{float(blind['f1']):.2f}"
    assert (
        f"No dialogue matching & {cell} $\\pm$" in (tmp_path / "edits/scores/table.tex").read_text()
    )
    assert re.search(f"No dialogue matching +{cell} ± 0.00", done.stdout)

    run_job(tmp_path, "--plan-only", "--repeats", 2, **keys)
    assert not any(part["made"] for part in status(tmp_path / "edits")["parts"].values())
    assert table(tmp_path) == rows


def test_neither_answers_nor_ranks_change_the_results(untold, tmp_path):
    bare = [{"id": one["id"], "instruction": one["instruction"]} for one in TASKS]
    other = tmp_path / "other"
    shutil.copytree(untold, other / "archives")
    run_job(tmp_path, "--plan-only", variants=ABLATIONS, score=True)
    run_job(other, "--plan-only", "--ranks", 4, variants=ABLATIONS, instructions=bare)
    assert len(results(tmp_path / "edits")) == 12
    assert results(tmp_path / "edits") == results(other / "edits")
    derived = "archives/variants/no-dialogue-matching/drama.h5"
    assert archive_data(tmp_path / derived) == archive_data(other / derived)


def test_a_job_without_variants_keeps_its_layout(untold, tmp_path):
    done = run_job(tmp_path, "--plan-only", score="cinebench")
    assert sorted(results(tmp_path / "edits")) == sorted(f"{t['id']}/result.json" for t in TASKS)
    summary = read_json(tmp_path / "edits/scores/scores.json")["summary"]
    assert summary["tasks"] == 3 and f"{summary['f1']:.2f}" in done.stdout


def test_mistakes_are_told_before_any_work(drama, tmp_path, llm):
    wrong = [answered("late", "Rain", 80, 95), answered("scores", "Sun", 0, 1), TASKS[0], TASKS[0]]
    keys = {"films": drama / "films", "score": True}
    done = run_job(tmp_path, *llm.options(), instructions=wrong, code=2, **keys)
    assert all(cause in done.stderr for cause in ["past its end", "scores' folder", "already used"])
    assert "needs a language model" in run_job(tmp_path, variants="all", code=2, **keys).stderr
    assert not llm.calls and not (tmp_path / "archives").exists()


def test_answers_are_checked_against_the_archives_before_a_model_is_asked(corpus, tmp_path, llm):
    # A transport stream's header does not say how long it is.
    late = [TASKS[0] | {"reference": "talk 20-30"}]
    keys = {"films": corpus / "inner", "instructions": late, "score": True}
    done = run_job(tmp_path, *llm.options(), code=1, **keys)
    assert "past its end" in done.stdout and (tmp_path / "archives/talk.h5").exists()
    assert not llm.calls and not results(tmp_path / "edits")


PLANNING = ["brief", "outline", "footage", "revise"]


def marking(call):
    """The story's texts hold a word of their own, and a shot's summary names a speaker."""
    if kind_of(call) in PLANNING:
        return script()(call)
    if kind_of(call) == "pick":
        return {"clips": [{"first": 1, "last": 2}]}
    if call.shots:
        speaker = "Ann" if "Ann" in call.text else "Somebody"
        return {key: f"{speaker} counts birds." for key in call.schema["properties"]}
    return json.loads(json.dumps(obedient(call)).replace("courtyard", "storyword"))


def test_what_a_variant_removes_reaches_none_of_its_prompts(untold, tmp_path, llm):
    llm.answer = marking
    keys = {"films": untold, "instructions": TASKS[::2], "score": True}
    # Too small for the whole film, so that the planner must go by the story.
    options, prompts = llm.options(context_tokens=4096), {}
    for variant in ["full", *ABLATIONS[:2]]:
        llm.calls.clear()
        run_job(tmp_path, "--plan-only", *options, variants=[*prompts, variant], **keys)
        prompts[variant] = list(llm.calls)
        paid = status(tmp_path / "edits")["cost"]["items"]
        assert paid[f"{variant}/run-1/ferry"]["calls"] > 0

    def found(variant, pattern):
        """In which phases' prompts."""
        calls = [call for call in prompts[variant] if re.search(pattern, call.text)]
        return {"plan" if kind_of(call) in PLANNING else "memory" for call in calls}

    speakers, story = r"\b(Ann|Bo|Cy)\b", "storyword"
    assert found("full", speakers) == found("full", story) == {"memory", "plan"}
    assert found("full", "EARLIER SHOTS") and not found("full", "answer-")
    assert found("no-dialogue-matching", story) and not found("no-dialogue-matching", speakers)
    assert found("shots-only", speakers) and not found("shots-only", f"{story}|EARLIER SHOTS")
    assert sorted(call.shots for call in prompts["shots-only"] if call.shots) == [
        [shot] for shot in range(1, 46)
    ]


def test_one_budget_covers_memories_edits_and_the_judge(untold, tmp_path, llm):
    llm.answer = marking
    keys = {"films": untold, "instructions": TASKS[:1], "score": True, "repeats": 2}
    keys["variants"] = ["no-dialogue-matching", "model-alone"]
    run_job(tmp_path, *llm.options(), "--budget", 0.08, code=75, **keys)
    assert 0 < llm.dollars() <= 0.08 and not (tmp_path / "edits/scores/table.csv").exists()
    run_job(tmp_path, *llm.options(), "--budget", 10, **keys)
    cost = status(tmp_path / "edits")["cost"]
    paid = [item["usd"] for name, item in cost["items"].items() if "server check" not in name]
    assert sum(paid) == pytest.approx(llm.dollars())
    assert {"drama", "no-dialogue-matching/memory/drama", "judge/ferry"} < set(cost["items"])

    rows = table(tmp_path)
    assert float(rows["full"]["memory_usd"]) == pytest.approx(
        cost["items"]["drama"]["usd"], abs=1e-4
    )
    alone = [cost["items"][f"model-alone/run-{n}/ferry"]["usd"] for n in (1, 2)]
    assert float(rows["model-alone"]["usd_per_instruction"]) == pytest.approx(
        sum(alone) / 2, abs=1e-4
    )
    assert 1 <= float(rows["full"]["cq"]) <= 10

    run_job(tmp_path, *llm.options(), **keys | {"variants": ["full"], "repeats": 1})
    assert status(tmp_path / "edits")["cost"]["usd"] >= cost["usd"]


def test_subtitles_may_lie_in_another_folder(plain, tmp_path):
    (tmp_path / "notes").mkdir()
    note = "WEBVTT\n\n00:00:02.100 --> 00:00:03.900\nA kite rises.\n"
    (tmp_path / "notes/plain.descriptions.vtt").write_text(note)
    run_job(tmp_path, films=plain, subtitles="notes", instructions=None)
    assert "A kite rises" in inspect(tmp_path / "archives/plain.h5")["shots"][1]["summary"]


@pytest.mark.parametrize("name", ["opencine", "ablations"])
def test_the_shipped_jobs_fit_opencine(shared, tmp_path, name):
    text = (ROOT / f"jobs/{name}.yaml").read_text()
    text = text.replace("../../shared", str(shared)).replace("../out", str(tmp_path))
    (tmp_path / "job.yaml").write_text(text)
    words = ["--llm", "built-in", "--profile", "fast", "--stages", "probe"]
    cineloom("run", tmp_path / "job.yaml", *words)
    assert status(tmp_path / name / "archives")["films"]["units_run"] == {"probe": 4}
