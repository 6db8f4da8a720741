"""Follow-ups, patches and restoring, over the drama, whose shot N, from 1, counts N herons."""

import json
import shutil

import pytest
from footage import ffmpeg, frame_numbers, make_film
from program import analyze, cineloom, compile_edit, files_in, read_json
from scripted_planner import script

INSTRUCTION = "shots 3 to 4, then the line about 10 herons, then shots 20 to 22"


@pytest.fixture(scope="module")
def planned(drama, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planned")
    return compile_edit(drama / "archives", INSTRUCTION, folder, "--plan-only")


@pytest.fixture
def edit(planned, edits):
    return shutil.copytree(planned, edits / "e")


def revise(edit, *words, code=0):
    cineloom("revise", edit, *words, "--plan-only", code=code)
    return read_json(edit / "result.json")


def shots(result):
    return [clip["shot"] + 1 for clip in result["clips"]]


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def patch_file(folder, *operations):
    (folder / "patch.json").write_text(json.dumps(operations))
    return folder / "patch.json"


FOLLOW_UPS = {
    "Drop the second scene.": [3, 4, 20, 21, 22],
    "remove clips 1, 3 and 6": [4, 20, 21],
    "drop the first scene and then drop the second scene": [20, 21, 22],
    "get rid of shot 21": [3, 4, 10, 20, 22],
    'cut the line "I count 21 herons"': [3, 4, 10, 20, 22],
    "cut the first 4 seconds": [10, 20, 21, 22],
    "keep the last two clips": [21, 22],
    "move the last scene to the start": [20, 21, 22, 3, 4, 10],
    "put clip 1 after clip 3": [4, 10, 3, 20, 21, 22],
    "swap the first and last scenes": [20, 21, 22, 10, 3, 4],
    "reverse it": [20, 21, 22, 10, 3, 4],
    "add shot 30 after the first scene": [3, 4, 30, 10, 20, 21, 22],
    "at the start, add shot 30": [30, 3, 4, 10, 20, 21, 22],
    "open with shot 30, and repeat the last clip": [30, 3, 4, 10, 20, 21, 22, 22],
    "replace the 10 herons with shot 40": [3, 4, 40, 20, 21, 22],
    "删掉第二个场景，然后把最后一段移到开头": [20, 21, 22, 3, 4],
    "cut 0:04 to 0:06": [3, 4, 20, 21, 22],
    "把第一个镜头和最后一个镜头对调": [22, 4, 10, 20, 21, 3],
    "只保留前两个片段": [3, 4],
    "交换第一段和第二段": [10, 3, 4, 20, 21, 22],
    "在结尾加上第30个镜头": [3, 4, 10, 20, 21, 22, 30],
}


@pytest.mark.parametrize("words", FOLLOW_UPS)
def test_a_follow_up_changes_the_footage(edit, words):
    result = revise(edit, words)
    assert (shots(result), result["warnings"]) == (FOLLOW_UPS[words], [])
    assert (result["version"], result["changes"]) == (2, [words])


@pytest.mark.parametrize(
    ("words", "least", "most"),
    [
        ("shorter, and drop the second scene", 6, 8.75),
        ("make it 20 seconds", 18, 22),
        ("under 7 seconds", 4, 7),
        ("make the first scene longer", 12.6, 14.5),
        ("trim the last scene to 2 seconds", 7.5, 8.5),
        ("再短一点", 7, 10.5),
    ],
)
def test_a_new_length_keeps_words_whole(edit, words, least, most):
    result = revise(edit, words)
    assert least <= result["duration"] <= most and result["warnings"] == []
    ends = [clip[end] % 2 for clip in result["clips"] for end in ["start", "end"]]
    assert not [end for end in ends if 0.35 < end < 1.65]


def test_what_was_left_out_stays_out(drama, edits):
    words = "shots 3 to 5, without shot 6"
    edit = compile_edit(drama / "archives", words, edits, "--plan-only")
    revise(edit, "drop the first clip")
    result = revise(edit, "much longer")
    assert shots(result) == [4, 5] and result["version"] == 2
    assert shots(revise(edit, "add shot 6")) == [4, 5, 6]


def test_dressing_is_added_kept_and_taken_off(edit, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=3", tmp_path / "tune.wav")
    title = "Drop it, and go: 100% 真"
    words = f"title it '{title}', add music and dissolves"
    assert revise(edit, words, "--music", tmp_path / "tune.wav")["warnings"] == []
    revise(edit, "move the last scene first")
    timeline = read_json(edit / "timeline.json")
    assert timeline["dressing"]["title"] == title and timeline["dressing"]["music"]
    styles = [clip.get("transition", {}).get("style", "cut") for clip in timeline["clips"]]
    assert styles == ["cut", "cut", "cut", "dissolve", "cut", "dissolve"]
    result = revise(edit, "no transitions, and remove the music and the last scene")
    timeline = read_json(edit / "timeline.json")
    assert timeline["dressing"]["title"] == title and not timeline["dressing"].get("music")
    assert "dissolve" not in json.dumps(timeline) and shots(result) == [20, 21, 22, 3, 4]


def test_what_is_not_understood_is_named(edit):
    result = revise(edit, "drop the last scene, and make it funnier")
    assert shots(result) == [3, 4, 10]
    assert result["warnings"] == ['"make it funnier" was not understood, and so not carried out']


def test_a_revision_that_is_refused_or_fails_changes_no_file(edit, tmp_path):
    before = contents(edit)
    for words in ["shorter, and add the submarine", "drop scene 9", "drop everything", "no music"]:
        assert cineloom("revise", edit, words).stdout.startswith("refused: ")
    assert "not understood" in cineloom("revise", edit, "funnier", code=1).stderr
    for operation, cause in [
        ({"op": "remove", "path": "/clips/9"}, "nothing at /clips/9"),
        ({"op": "test", "path": "/version", "value": 7}, "version 1"),
        ({"op": "replace", "path": "/clips/0/end/ticks", "value": 10**12}, "does not hold"),
    ]:
        patch = patch_file(tmp_path, operation)
        assert cause in cineloom("revise", edit, "--patch", patch, code=1).stderr
    cineloom("revise", edit, "--restore", 2, code=2)
    cineloom("revise", edit, "shorter", "--restore", 1, code=2)
    assert contents(edit) == before


def test_a_patch_is_held_to_the_ledger_and_versions_come_back(drama, edit, tmp_path):
    first = read_json(edit / "timeline.json")
    patch = patch_file(tmp_path, {"op": "remove", "path": "/clips/2"})
    result = revise(edit, "--patch", patch)
    assert shots(result) == [3, 4, 20, 21, 22]
    assert "stages" in [entry["item_id"] for entry in result["ledger"] if not entry["satisfied"]]
    compile_edit(drama / "archives", INSTRUCTION, edit.parent, "--plan-only")
    assert read_json(edit / "result.json") == result
    assert revise(edit, "--restore", 1)["warnings"] == []
    assert read_json(edit / "timeline.json") == first | {"version": 3}
    versions = json.loads(cineloom("history", edit, "--json").stdout)["versions"]
    assert [one["change"] for one in versions] == [
        None,
        "the patch patch.json",
        "restore version 1",
    ]
    assert "director > orchestrator" in cineloom("history", edit).stdout


def test_a_revision_renders_or_else_leaves_the_old_video(tmp_path):
    film = make_film(tmp_path / "harbour.mp4")
    analyze(film, tmp_path / "old/archives")
    compile_edit(tmp_path / "old/archives", "shot 1, then shot 3", tmp_path / "old/edits")
    edit = (tmp_path / "old").rename(tmp_path / "new") / "edits/e"
    cineloom("revise", edit, "swap them")
    assert frame_numbers(edit / "video.mp4") == [*range(100, 150), *range(50)]
    before = contents(edit)
    archives = (tmp_path / "new/archives").rename(tmp_path / "elsewhere")
    assert "--archives" in cineloom("revise", edit, "shorter", code=2).stderr
    film.unlink()
    failed = cineloom("revise", edit, "shorter", "--archives", archives, code=1)
    assert "cannot find" in failed.stderr and contents(edit) == before


def test_a_language_model_finds_new_footage_and_is_paid(edit, llm):
    llm.answer = script()
    revise(edit, "add count 30 herons", *llm.options(), "--budget", 0, code=75)
    result = revise(edit, "add count 30 herons", *llm.options())
    assert shots(result) == [3, 4, 10, 20, 21, 22, 30]
    assert result["cost_usd"] == pytest.approx(llm.dollars()) and llm.dollars() > 0
