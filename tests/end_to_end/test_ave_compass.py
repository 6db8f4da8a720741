"""`cineloom score ave-compass`: the official scorer's golden cases, and what it adds to them."""

import csv
import json
import shutil

import pytest
from mock_judge import comparable
from program import ROOT, cineloom, read_json, status

GOLDEN = ROOT.parent / "shared/benchmarks/ave-compass"
# In the others the official scorer aborts.
CASES = sorted(path.parts[-3] for path in GOLDEN.glob("*/expected/eval_results.json"))
WORDS = ["score", "ave-compass", "input", "--model-name", "demo", "--out", "output"]
RANKS = [(1, "gemini"), (4, "openai")]


@pytest.fixture
def golden(shared, judge, tmp_path, monkeypatch):
    """Works in a copy of a golden case, with the judge giving its replies."""

    def enter(name):
        folder = shutil.copytree(GOLDEN / name, tmp_path / name, copy_function=shutil.copyfile)
        for path in [folder, *folder.glob("**/")]:
            path.chmod(0o755)
        monkeypatch.chdir(folder)
        judge.replies = read_json(folder / "judge_replies.json")
        return folder

    return enter


def results_file(folder):
    return folder / "output" / read_json(folder / "output/scores.json")["results_file"]


def results(folder):
    return {row["id"][5:]: row for row in read_json(results_file(folder))["results"]}


def with_loose_similarity(value, loose=False):
    """Audio similarity need only agree to 1e-5."""
    if isinstance(value, dict):
        return {
            key: with_loose_similarity(part, loose or key == "audio_similarity")
            for key, part in value.items()
        }
    if isinstance(value, list):
        return [with_loose_similarity(part, loose) for part in value]
    if loose and isinstance(value, tuple) and value[0] == "float":
        return "float", pytest.approx(value[1], abs=1e-5)
    return value


def csv_rows(path):
    text = path.read_bytes().decode()
    assert text.count("\n") == text.count("\r\n")
    rows = list(csv.DictReader(text.splitlines()))
    for row in rows:
        row["warnings"] = row["warnings"].split(" | ")
        row["audio_similarity"] = row["audio_similarity"] and float(row["audio_similarity"])
    return [{"columns": list(row), **row} for row in rows]


def assert_official_files(folder):
    ours, official = results_file(folder), folder / "expected/eval_results.json"
    for read, suffix in [(read_json, ".json"), (csv_rows, ".csv")]:
        wanted = with_loose_similarity(comparable(read(official.with_suffix(suffix))))
        assert comparable(read(ours.with_suffix(suffix))) == wanted
    for name, row in results(folder).items():
        assert read_json(folder / "output/demo" / name / "eval_result.json") == row
    for path in (folder / "expected/llm_evaluation").iterdir():
        evaluation = (
            folder / "output/demo" / path.stem.replace("_", ".") / "llm/llm_evaluation.json"
        )
        assert comparable(read_json(evaluation)) == comparable(read_json(path))


@pytest.mark.parametrize(("ranks", "api"), RANKS)
@pytest.mark.parametrize("name", CASES or ["ordinary"])
def test_golden_cases_give_the_official_files_and_calls(golden, judge, name, ranks, api):
    folder = golden(name)
    words = [*WORDS, *judge.options(api), "--ranks", ranks, "--threads", 1]
    if not read_json(folder / "case.json")["objective"]:
        words.append("--no-objective")
    cineloom(*words, code=(0, 1))
    assert_official_files(folder)
    official = read_json(folder / "expected/judge_calls.json")
    assert {key: len(calls) for key, calls in judge.calls.items()} == {
        key: len(calls) for key, calls in official.items()
    }
    for key, calls in judge.calls.items():
        for call, wanted in zip(calls, official[key], strict=True):
            assert call.temperature == 0 and call.json_mode
            assert [one["question_id"] for one in call.questions] == wanted.get("question_ids", [])
            if api == "gemini":
                assert call.types == wanted["media"]
            else:
                assert call.types.count("input_audio") == wanted["media"].count("audio/mpeg")
                assert ("image_url" in call.types) == ("video/mp4" in wanted["media"])


@pytest.mark.parametrize(("ranks", "api"), RANKS)
def test_a_missing_video_fails_its_sample_alone(golden, judge, ranks, api):
    folder = golden("missing-videos")
    said = cineloom(*WORDS, *judge.options(api), "--ranks", ranks, "--threads", 1, code=1).stdout
    assert "failed field.2: there is no input/edited_videos/field.2.mp4" in said
    assert {key.split("/")[0] for key in judge.calls} == {"field.1"}
    whole, missing = results(folder).values()
    assert whole["checklist"]["success"] and whole["realism"]["success"]
    assert set(missing["scores"].values()) == {None}
    checklist = read_json(results_file(folder))["aggregation"]["checklist"]
    assert (checklist["overall"], checklist["missing_count"]) == (whole["checklist"]["score"], 1)


def test_rerun_asks_only_what_failed_or_changed(golden, judge, plain):
    folder = golden("unanswered")
    words = [*WORDS, *judge.options(), "--no-objective"]
    cineloom(*words, code=1)
    judge.take_counts()
    shutil.rmtree(folder / "output/demo")
    cineloom(*words, "--replay", code=1)
    assert judge.take_counts() == {}
    assert_official_files(folder)

    failed = ["clip.02/video", "clip.04/video", "clip.04/realism", "clip.10/realism"]
    judge.replies |= {key: judge.replies["clip.01" + key[7:]][-1:] for key in failed}
    shutil.copyfile(plain, folder / "input/edited_videos/clip.05.mp4")
    cineloom(*words, code=1)
    videos = [data for _, data in judge.calls["clip.05/video"][0].media]
    assert videos == [(folder / "input/videos/clip.mp4").read_bytes(), plain.read_bytes()]
    assert judge.take_counts() == dict.fromkeys([*failed, "clip.05/video", "clip.05/realism"], 1)
    shutil.rmtree(folder / "output/replies")
    cineloom(*words, code=1)
    assert judge.take_counts() == {}
    # Their checklists are at fault, or need a sound track that is not there.
    failures = status(folder / "output")["parts"]["ave-compass"]["failures"]
    assert [failure["id"] for failure in failures] == ["clip.06", "clip.08", "clip.09"]


def test_a_deaf_judge_leaves_sound_questions_unanswered(golden, judge):
    folder = golden("ordinary")
    judge.deaf = True
    cineloom(*WORDS, *judge.options("openai"), "--no-objective", code=1)
    official = read_json(folder / "expected/eval_results.json")["results"][0]
    ours = results(folder)["field.1"]
    intent = official["checklist"]["metrics"]["editing_intent"]["video"]
    assert ours["checklist"]["metrics"]["editing_intent"] == {
        "overall": None,
        "video": intent,
        "audio": None,
    }
    seen = official["realism"]["scores"]["video"]
    assert ours["realism"]["scores"] == {"overall": seen, "video": seen, "audio": None}
    checklist = read_json(folder / "input/checklists/field.1_checklist.json")["questions"]
    unanswered = read_json(folder / "output/scores.json")["unanswered"]
    assert [one["question"] for one in unanswered if one["item"] == "demo/field.1"] == [
        one["question_id"] for one in checklist if one["modality_tag"] != "video"
    ]
    assert "audio input is not supported" in (folder / "output/report.html").read_text()

    judge.deaf = False
    cineloom(*WORDS, *judge.options("openai"), "--no-objective", code=(0, 1))
    assert results(folder)["field.1"]["realism"]["audio_included"]


def test_official_prompts_are_chosen_by_category(golden, judge):
    folder = golden("ordinary")
    (folder / "prompts").mkdir()
    for name in ["restructured", "video_only", "audio_only"]:
        text = f'# Notes\nCHECKLIST_EVALUATOR_SYSTEM_PROMPT = """\n{name}\n"""\nMore """notes"""\n'
        (folder / f"prompts/prompt_eval_{name}.md").write_text(text)
    (folder / "prompts/prompt_realism.md").write_text("Rate {edit_prompt} of {caption}")
    score = {"benchmark": "ave-compass", "input": "input", "model_name": "demo", "out": "output"}
    score |= {"prompt_dir": "prompts", "no_objective": True}
    (folder / "job.yaml").write_text(json.dumps({"score": score}))
    cineloom("run", "job.yaml", *judge.options(), "--estimate")
    assert status(folder / "output")["estimate"]["calls"] == len(judge.replies)
    cineloom("run", "job.yaml", *judge.options())
    systems = [judge.calls[f"{stem}/video"][0].system for stem in ("field.1", "field.2", "yard")]
    assert systems == ["restructured", "video_only", "audio_only"]
    assert "add wind. of A kite over a field." in judge.calls["yard/realism"][0].text
    assert str(folder / "prompts") in (folder / "output/report.html").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id;AV sync;lip_sync\r\ndemo/field.1;0,25;1\r\nmarket_1;0.75;\r\n"),
        ("b.json", '{"field.1": {"av_sync": 0.25}, "demo/market.1": {"av_sync": 0.75}}'),
        ("c.jsonl", '{"id": "field.1", "av_sync": 0.25}\n{"id": "market.1", "av_sync": 0.75}\n'),
    ],
)
def test_metrics_are_null_and_listed_until_they_are_merged(golden, name, text):
    folder = golden("ordinary")
    (folder / name).write_text(text)
    cineloom(*WORDS, "--objective", name)
    summary = read_json(results_file(folder))
    means = summary["aggregation"]["objective"]["overall"]
    assert {metric for metric, mean in means.items() if mean is not None} == {
        "av_sync",
        "audio_similarity",
    }
    assert means["av_sync"] == 0.5 and not summary["modules"]["llm"]
    missing = read_json(folder / "output/scores.json")["missing_metrics"]
    counts = {one["metric"]: one["samples"] for one in missing}
    assert (counts["av_sync"], counts["subject_consistency"], len(counts)) == (4, 6, 8)

    shutil.move(results_file(folder), folder / "earlier.json")
    cineloom(*WORDS, "--objective", "earlier.json")
    assert read_json(results_file(folder))["aggregation"] == summary["aggregation"]
    (folder / name).write_text(text.replace("0.75", '"high"'))
    assert "must be a number" in cineloom(*WORDS, "--objective", name, code=2).stderr


def test_subject_consistency_runs_once_where_it_is_routed(golden, models):
    folder = golden("ordinary")
    for path in (folder / "input/edit_instructions").iterdir():
        if path.stem not in ("harbour.2", "yard"):
            path.unlink()
    cineloom(*WORDS, models)
    scores = {name: row["objective_scores"] for name, row in results(folder).items()}
    assert scores["yard"]["subject_consistency"] is None
    assert 0.9 < scores["harbour.2"]["subject_consistency"] <= 1
    cineloom(*WORDS, models)
    assert status(folder / "output")["parts"]["ave-compass"]["units_run"] == {}
    assert results(folder)["harbour.2"]["objective_scores"] == scores["harbour.2"]
