"""What compile and run leave in an edit's folder, and what a second run does with it."""

import json
import resource

import pytest
from footage import frame_numbers, make_film
from program import analyze, cineloom, compile_edit, files_in, read_json, status

SUBTITLES = """1
00:00:00,300 --> 00:00:01,500
The tide is turning.

2
00:00:04,300 --> 00:00:05,500
Light the lantern.
"""
PLANNED_FILES = ["history/0001.json", "report.html", "result.json"]
PLANNED_FILES += [f"timeline.{kind}" for kind in ("edl", "fcpxml", "json", "otio")]
SHOTS = [list(range(start, start + 50)) for start in (0, 50, 100)]


@pytest.fixture(autouse=True)
def film(tmp_path, archives):
    path = make_film(tmp_path / "harbour.mp4")
    path.with_suffix(".srt").write_text(SUBTITLES)
    analyze(path, archives)
    return path


def test_a_compiled_edit_has_its_files_and_evidence(archives, edits):
    edit = compile_edit(archives, "The lantern, then the tide", edits)
    assert files_in(edit) == ["cover.jpg", *PLANNED_FILES, "video.mp4", "video.srt"]
    result = read_json(edit / "result.json")
    assert (result["id"], result["status"], result["reason"]) == ("e", "compiled", None)
    assert (result["duration"], result["cost_usd"], result["warnings"]) == (4, 0, [])
    assert [(clip["film"], clip["shot"], clip["start"]) for clip in result["clips"]] == [
        ("harbour", 2, 4),
        ("harbour", 0, 0),
    ]
    assert "Light the lantern." in result["clips"][0]["evidence"]
    start = read_json(edit / "timeline.json")["clips"][0]["start"]
    assert start["ticks"] * start["num"] == 4 * start["den"]
    assert frame_numbers(edit / "video.mp4") == SHOTS[2] + SHOTS[0]


def test_a_stated_length_is_kept(archives, edits):
    edit = compile_edit(archives, "The lantern, then the tide, 3 seconds", edits)
    assert len(frame_numbers(edit / "video.mp4")) == 75


def test_a_refusal_is_a_result_until_the_footage_changes(film, archives, edits):
    edit = compile_edit(archives, "The submarine", edits)
    assert files_in(edit) == ["history/0001.json", "result.json"]
    result = read_json(edit / "result.json")
    assert (result["status"], result["clips"]) == ("refused", [])
    assert "submarine" in result["reason"]

    film.with_suffix(".srt").write_text(SUBTITLES.replace("tide", "submarine"))
    analyze(film, archives)
    assert frame_numbers(compile_edit(archives, "The submarine", edits) / "video.mp4") == SHOTS[0]


def test_one_instruction_fails_alone(tmp_path, archives, edits):
    rows = [{"id": "a", "instruction": "the tide"}, {"id": "b", "instruction": "灯笼"}]
    listed = tmp_path / "list.jsonl"
    listed.write_text("\n".join(map(json.dumps, rows)))
    cineloom("compile", archives, "--instructions", listed, "--out", edits, code=1)
    results = [read_json(edits / edit / "result.json")["status"] for edit in "ab"]
    assert results == ["compiled", "failed"]
    assert [failure["id"] for failure in status(edits)["edits"]["failures"]] == ["b"]


def test_a_finished_edit_is_replaced_only_on_request(archives, edits):
    video = compile_edit(archives, "the tide", edits) / "video.mp4"
    written = video.stat().st_mtime_ns
    compile_edit(archives, "the tide", edits)
    edit = compile_edit(archives, "the lantern", edits, code=1)
    assert "--replan" in status(edits)["edits"]["failures"][0]["cause"]
    assert video.stat().st_mtime_ns == written
    assert read_json(edit / "result.json")["status"] == "compiled"

    compile_edit(archives, "the lantern", edits, "--replan")
    assert frame_numbers(video) == SHOTS[2]
    assert read_json(edit / "history/0001.json")["instruction"] == "the tide"


def test_a_plan_needs_no_film_and_can_be_rendered_later(film, archives, edits):
    away = film.rename(film.with_suffix(".away"))
    edit = compile_edit(archives, "the tide", edits, "--plan-only")
    assert files_in(edit) == PLANNED_FILES
    compile_edit(archives, "the tide", edits, code=1)
    assert "cannot find" in read_json(edit / "result.json")["reason"]
    away.rename(film)
    assert frame_numbers(compile_edit(archives, "the tide", edits) / "video.mp4") == SHOTS[0]


def test_a_timeline_changed_by_hand_becomes_a_version(archives, edits):
    edit = compile_edit(archives, "shots 1, 3", edits)
    timeline = read_json(edit / "timeline.json")
    timeline["clips"].reverse()
    (edit / "timeline.json").write_text(json.dumps(timeline))
    compile_edit(archives, "shots 1, 3", edits)
    assert frame_numbers(edit / "video.mp4") == SHOTS[2] + SHOTS[0]
    assert read_json(edit / "history/0002.json")["author"] == "user"


def test_a_full_disk_leaves_no_half_video(archives, edits):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    words = ["compile", archives, "--instruction", "all shots", "--id", "e", "--out", edits]
    assert "cannot write" in cineloom(*words, code=1, preexec_fn=limit).stdout
    assert files_in(edits / "e") == [name for name in PLANNED_FILES if name != "report.html"]
    cineloom(*words)
    assert frame_numbers(edits / "e/video.mp4") == list(range(150))


def test_a_job_files_paths_are_relative_to_it(tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/list.txt").write_text("the tide\nthe lantern\n")
    job = tmp_path / "jobs/job.yaml"
    job.write_text("films: ../harbour.mp4\narchives: a\ninstructions: list.txt\nout: e\n")
    summary = cineloom("run", job, cwd="/").stdout
    videos = list(tmp_path.glob("jobs/e/*/video.mp4"))
    assert len(videos) == 2
    assert all(str(video) in summary for video in videos)
