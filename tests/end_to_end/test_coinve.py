"""`cineloom score coinve`: the official scorer's golden cases, and resuming."""

import json
import shutil
import threading

import pytest
from mock_judge import MODEL, comparable
from program import ROOT, cineloom, read_json, started, status, wait_until

GOLDEN = ROOT.parent / "shared/benchmarks/coinve"
CASES = sorted(path.parent.name for path in GOLDEN.glob("*/case.json")) or ["ordinary"]
OFFICIAL_PROMPTS = ["Single-TF.txt", "AB-MCQ.txt", "Dual-TF.txt", "Score-MCQ-0-10.txt"]


def read_records(path):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text().splitlines()]
    return read_json(path)


def questions_of(cases):
    return [
        (case, question)
        for case in cases
        for group in case["evaluation_groups"]
        for question in group["questions"]
    ]


@pytest.fixture
def golden(shared, judge, tmp_path, monkeypatch):
    """Works in a copy of a golden case, with the judge giving its replies. Gives the command."""

    def enter(name):
        folder = shutil.copytree(GOLDEN / name, tmp_path / name, copy_function=shutil.copyfile)
        for path in [folder, *folder.glob("*/")]:
            path.chmod(0o755)
        monkeypatch.chdir(folder)
        case = read_json(folder / "case.json")
        keys = {
            question["question"]: f"{one['id']}/{question['type']}"
            for one, question in questions_of(read_records(folder / case["checklist"]))
        }
        judge.key_of = lambda call: keys[call.questions[0]["question"]]
        words = ["score", "coinve", "--input", case["checklist"], "--out-dir", "out"]
        if case["only_aggregate"]:
            return folder, [*words, "--only-aggregate"]
        judge.replies = read_json(folder / "judge_replies.json")
        words += ["--gen-video-dir", "edited_videos", "--max-rounds", case["max_rounds"]]
        return folder, [*words, "--round-wait", 0]

    return enter


def assert_official_files(folder):
    expected = {path.name for path in (folder / "expected").glob("checklist*")}
    for name in expected:
        ours, official = (read_records(folder / side / name) for side in ("out", "expected"))
        assert comparable(ours) == comparable(official), name
    errors = "checklist_eval.errors.json"
    assert (folder / "out" / errors).exists() == (errors in expected)


def agreeable(call):
    return json.dumps([{"id": one["id"], "answer": 1} for one in call.questions])


@pytest.mark.parametrize(("ranks", "api"), [(1, "gemini"), (4, "openai")])
@pytest.mark.parametrize("name", CASES)
def test_golden_cases_give_the_official_files_and_calls(golden, judge, name, ranks, api):
    folder, words = golden(name)
    cineloom(*words, *judge.options(api), "--ranks", ranks, "--threads", 1, code=(0, 1))
    assert_official_files(folder)
    listed = folder / "expected/judge_calls.json"
    official = read_json(listed) if listed.exists() else {}
    assert {key: [call.questions for call in calls] for key, calls in judge.calls.items()} == {
        key: [call["questions"] for call in calls] for key, calls in official.items()
    }
    for key, calls in judge.calls.items():
        for call, wanted in zip(calls, official[key], strict=True):
            assert call.temperature == 0 and not call.json_mode
            assert "Recolour" not in call.text, "the instruction is withheld"
            videos = [("video/mp4", (folder / path).read_bytes()) for path in wanted["videos"]]
            assert call.media == videos if api == "gemini" else set(call.types) == {"image_url"}


def test_strict_figure_and_causes_are_reported(golden, judge):
    folder, words = golden("unanswered")
    said = cineloom(*words, *judge.options(), code=1).stdout
    scores = read_json(folder / "out/scores.json")
    strict = {name: metric["score_100"] for name, metric in scores["strict"]["metrics"].items()}
    # 4 right of 7 questions; 1 of 2; and the scores 8, none and 3.
    assert (strict["Semantic Accuracy"], strict["Edit Persistence"]) == (57.1429, 50)
    assert strict["Content Preservation"] == 36.6667
    assert scores["strict"]["case_all_correct"]["num_cases_all_correct"] == 1
    assert ["Semantic", "Accuracy", "80.00", "57.14", "5", "7"] in map(str.split, said.split("\n"))
    assert (scores["judge"]["model"], scores["judge"]["prompts"]) == (MODEL, "built-in")
    assert [one["item"] for one in scores["unanswered"]] == ["1", "3", "3", "4", "5"]
    failures = status(folder / "out")["parts"]["coinve"]["failures"]
    assert sorted(failure["id"] for failure in failures) == ["1", "3"]
    page = (folder / "out/report.html").read_text()
    for cause in ["the judge is away", "has no answer to it", "is no number", "expected_answer"]:
        assert cause in page
    assert "57.14" in page and "own prompts" in page


def test_a_later_releases_answers_are_left_alone(golden, judge):
    folder, words = golden("ordinary")
    cineloom(*words, *judge.options())
    [stored] = folder.glob("out/*_judged.json")
    stored.write_text('{"format_version": 7}')
    done = cineloom(*words, *judge.options(), code=2)
    assert "format version 7, and this release reads up to 1" in done.stderr
    assert read_json(stored) == {"format_version": 7}


def test_rerun_asks_only_what_is_unanswered_and_asks_it_afresh(golden, judge):
    folder, words = golden("unanswered")
    words += judge.options()
    cineloom(*words, code=1)
    judge.take_counts()
    (folder / "out/checklist_evaluated.json").unlink()
    cineloom(*words, "--replay", code=1)
    assert judge.take_counts() == {}
    assert_official_files(folder)

    judge.replies = dict.fromkeys(judge.replies, (agreeable,))
    cineloom(*words)
    assert judge.take_counts() == {"1/Single-TF": 1, "3/AB-MCQ": 1}
    assert read_json(folder / "out/checklist_stats.json")["summary"]["failed_questions"] == 2
    shutil.rmtree(folder / "out/replies")
    cineloom(*words)
    assert judge.take_counts() == {}


def test_changed_video_judge_or_prompts_are_asked_again(golden, judge, plain):
    folder, words = golden("ordinary")
    cineloom(*words, *judge.options())
    everything = judge.take_counts()
    shutil.copyfile(plain, folder / "edited_videos/3.mp4")
    shutil.copyfile(plain, folder / "src_videos/clip5.mp4")
    cineloom(*words, *judge.options())
    both = judge.calls["5/Dual-TF"][0].media
    assert [data == plain.read_bytes() for _, data in both] == [True, False]
    changed = ("3/", "5/Dual-TF", "5/Score-MCQ")
    assert judge.take_counts() == {key: 1 for key in everything if key.startswith(changed)}

    cineloom(*words, *judge.options(model="judge-2"))
    assert judge.take_counts() == everything
    cineloom(*words, *judge.options())
    assert judge.take_counts() == {}

    (folder / "prompts").mkdir()
    words += [*judge.options(), "--prompt-dir", "prompts"]
    for name in OFFICIAL_PROMPTS:
        assert name in cineloom(*words, code=2).stderr
        (folder / "prompts" / name).write_text(f"From {name}\n")
    cineloom(*words)
    assert all(calls[0].system.startswith(f"From {k[2:]}") for k, calls in judge.calls.items())
    assert judge.take_counts() == everything
    assert read_json(folder / "out/scores.json")["judge"]["prompts"] == str(folder / "prompts")


def test_answers_go_and_return_with_their_video(golden, judge):
    folder, words = golden("ordinary")
    words += judge.options()
    cineloom(*words)
    judge.take_counts()
    video = folder / "edited_videos/3.mp4"
    video.rename(folder / "aside")
    assert "there is no edited video" in cineloom(*words, code=1).stdout
    (folder / "aside").rename(video)
    cineloom(*words)
    assert "--no-pictures forbids" in cineloom(*words, "--no-pictures", code=2).stderr
    assert judge.take_counts() == {}


def test_resumes_from_the_official_scorers_file(golden, judge):
    folder, words = golden("ordinary")
    cases = read_json(folder / "expected/checklist_evaluated.json")
    for case, question in questions_of(cases):
        if (case["id"], question["type"]) == (2, "Score-MCQ"):
            del question["model_answer"]
    (folder / "out").mkdir()
    (folder / "out/checklist_evaluated.json").write_text(json.dumps(cases))
    assert "are not known" in cineloom(*words, *judge.options()).stderr
    assert judge.take_counts() == {"2/Score-MCQ": 1}
    assert_official_files(folder)


def test_killed_half_way_it_asks_nothing_twice_that_was_answered(golden, judge):
    folder, words = golden("ordinary")
    words += judge.options(in_flight=4)
    canned, answered, stalled = judge.replies, [], []
    half, lock = len(canned) // 2, threading.Lock()

    def until_half(call):
        with lock:
            stalls = len(answered) >= half
            (stalled if stalls else answered).append(judge.key_of(call))
        if stalls:
            judge.release.wait()
        return canned[judge.key_of(call)][0]

    judge.replies = dict.fromkeys(canned, (until_half,))
    with started(*words) as job:
        # A request gets its permit only once an earlier reply is on disk.
        wait_until(lambda: len(stalled) == 4, job)
    assert sum(judge.take_counts().values()) == half + 4
    judge.replies = canned
    cineloom(*words)
    assert judge.take_counts() == dict.fromkeys(canned.keys() - answered, 1)
    assert_official_files(folder)


def test_estimate_and_budget_in_a_job_file(golden, judge, tmp_path, monkeypatch):
    folder, _ = golden("ordinary")
    score = {"benchmark": "coinve", "input": "checklist.json", "gen_video_dir": "edited_videos"}
    (folder / "job.yaml").write_text(json.dumps({"score": score, "out": "out", "budget": 0.67}))
    monkeypatch.chdir(tmp_path)
    words = ["run", folder / "job.yaml", *judge.options()]
    cineloom(*words, "--estimate")
    assert status(folder / "out")["estimate"]["calls"] == len(judge.replies)
    assert judge.take_counts() == {}

    cineloom(*words, code=75)
    assert status(folder / "out")["state"] == "budget"
    assert 0 < len(judge.calls) < len(judge.replies)
    cineloom(*words, "--budget", 100)
    assert judge.take_counts() == dict.fromkeys(judge.replies, 1)
    ours, official = (read_json(folder / to / "checklist_stats.json") for to in ("out", "expected"))
    assert comparable(ours) == comparable(official)


def test_a_bad_case_fails_alone(golden, judge):
    folder, words = golden("ordinary")
    cases = read_json(folder / "checklist.json")[:3]
    cases[0]["evaluation_groups"] = "none"
    (folder / "edited_videos/1.mp4").write_text("no video")
    (folder / "checklist.json").write_text(json.dumps(cases), encoding="utf-8-sig")
    said = cineloom(*words, *judge.options(), code=1).stdout
    assert "is no list" in said and "1.mp4" in said
    assert {key[0] for key in judge.calls} == {"2"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, "needs a judge"),
        ({"--gen-video-dir": "nowhere"}, "nowhere is not a folder"),
        ({"--input": "case.json"}, "holds no case"),
        ({"--max-rounds": "1.5"}, "whole number"),
        ({"--model-name": "x"}, "coinve takes no --model-name"),
    ],
)
def test_bad_usage_starts_nothing(golden, change, message):
    folder, words = golden("ordinary")
    options = dict(zip(words[2::2], words[3::2], strict=True)) | change
    words[2:] = [word for pair in options.items() for word in pair]
    assert message in cineloom(*words, code=2).stderr
    assert not (folder / "out").exists()
