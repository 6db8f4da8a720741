"""Characters and speakers, with real weights. One worker runs all, as they share an analysis."""

import json
import shutil

import pytest
from footage import ffmpeg
from program import cineloom, compile_edit, inspect, read_json, units_run

from bench.people import score_characters, score_speakers

pytestmark = pytest.mark.xdist_group("people")
LINKED_ONLY = {"probe": 1, "link": 1, "index": 1}


class Study:
    """A film with the files beside it, and its archive."""

    def __init__(self, folder, models):
        self.folder, self.models = folder, models
        self.film, self.archives = folder / "steel.mp4", folder / "archives"
        self.archive = self.archives / "steel.h5"

    def analyze(self, *options, code=0):
        options = options or [self.models]
        cineloom("analyze", self.film, "--out", self.archives, *options, code=code)
        return inspect(self.archive)

    def name(self, old, new, code=0):
        return cineloom("name", self.archives, "steel", old, new, code=code)

    def forget_cast(self):
        (self.folder / "cast.json").unlink()
        return self.analyze()


@pytest.fixture(scope="module")
def source(shared):
    return shared / "footage/tears-of-steel"


@pytest.fixture(scope="module")
def analysed(source, models, tmp_path_factory):
    """The labelled part of the film."""
    study = Study(tmp_path_factory.mktemp("steel"), models)
    ffmpeg("-i", source / "tears-of-steel.mp4", "-t", 113, "-c", "copy", study.film)
    shutil.copyfile(source / "tears-of-steel.en.srt", study.folder / "steel.en.srt")
    shutil.copyfile(source / "cast.json", study.folder / "cast.json")
    shutil.copytree(source / "faces", study.folder / "faces", copy_function=shutil.copyfile)
    (study.folder / "faces").chmod(0o755)
    study.analyze()
    return study


@pytest.fixture
def study(analysed, models, tmp_path):
    return Study(shutil.copytree(analysed.folder, tmp_path / "steel"), models)


def seen_at(memory, seconds):
    return set(next(shot for shot in memory["shots"] if shot["end"] > seconds)["characters"])


def speakers(memory):
    return [line["speaker"] for line in memory["lines"]]


def test_characters_and_speakers_match_the_labels(analysed, source):
    memory = inspect(analysed.archive)
    seen = score_characters(memory, source / "truth/characters.tsv")
    assert seen.right >= 9 * seen.wrong
    assert seen.found >= 0.8 * seen.visible
    heard = score_speakers(memory, source / "truth/speakers.tsv")
    assert heard.right >= 0.8 * heard.lines
    assert heard.wrong <= 0.1 * heard.lines
    assert (memory["lines"][0]["speaker"], memory["lines"][0]["speaker_basis"]) == (
        "Celia",
        "voice",
    )


def test_a_character_who_never_speaks_can_be_cut(analysed, edits):
    edit = compile_edit(analysed.archives, "Every shot of Barley", edits, "--plan-only")
    clips = read_json(edit / "result.json")["clips"]
    assert clips
    assert all(clip["start"] > 74 and "Barley is seen" in clip["evidence"] for clip in clips)


def test_a_speaker_tag_beats_lips_and_voice(study):
    (study.folder / "steel.en.srt").unlink()
    (study.folder / "steel.vtt").write_text("WEBVTT\n\n00:27.000 --> 00:30.500\n<v Barley>Hello\n")
    assert speakers(study.analyze()) == ["Barley"]
    assert units_run(study.archives) == LINKED_ONLY


def test_without_a_cast_people_are_numbered_by_screen_time(study):
    memory = study.forget_cast()
    assert units_run(study.archives) == LINKED_ONLY
    people = memory["characters"]
    assert [one["name"] for one in people] == [f"Person {n + 1}" for n in range(len(people))]
    times = [one["screen_time"] for one in people]
    assert times == sorted(times, reverse=True)
    assert len(seen_at(memory, 30)) == 2
    assert set(speakers(memory)[1:4]) == seen_at(memory, 30)


def test_names_and_merges_survive_a_new_analysis(study):
    before = study.forget_cast()
    thom, celia = speakers(before)[2:4]
    assert "is now" in study.name(thom.lower(), "汤姆").stdout
    assert "is merged into" in study.name(celia, "汤姆").stdout
    named = inspect(study.archive)
    assert seen_at(named, 30) == {"汤姆"}
    assert len(named["characters"]) == len(before["characters"]) - 1

    # On a shorter cut, with another detector, nothing but the anchors can carry them over.
    ffmpeg("-i", study.film, "-t", 41, "-c", "copy", study.folder / "cut.mp4")
    (study.folder / "cut.mp4").replace(study.film)
    again = study.analyze(study.models, "--model=yunet-2023mar")
    assert seen_at(again, 30) == {"汤姆"}
    assert speakers(again)[2:4] == ["汤姆", "汤姆"]


def test_two_names_can_be_swapped_and_a_correction_taken_back(study):
    for old, new in [("Thom", "Nobody"), ("Celia", "Thom"), ("Nobody", "Celia")]:
        study.name(old, new)
    assert speakers(inspect(study.archive))[2:4] == ["Celia", "Thom"]
    corrections = study.archives / "steel.names.json"
    lines = corrections.read_text().splitlines()
    corrections.write_text("\n".join(lines[:-2] + lines[-1:]))
    assert speakers(study.analyze())[2:4] == ["Nobody", "Thom"]


def test_a_wrong_name_changes_nothing(study):
    before = study.archive.read_bytes()
    assert "Celia" in study.name("Nobody", "Somebody", code=2).stderr
    study.name("Celia", " ", code=2)
    study.name("Celia", "Person 99", code=2)
    assert study.archive.read_bytes() == before
    assert not (study.archives / "steel.names.json").exists()


def test_damaged_corrections_are_reported_and_kept(study):
    (study.archives / "steel.names.json").write_text('{"format_version": 1, "corrections": [')
    assert "steel.names.json" in study.name("Thom", "Tom", code=1).stderr
    memory = study.analyze(code=1)
    assert "Thom" in seen_at(memory, 30)
    assert (study.archives / "steel.names.json").read_text().endswith("[")


def test_a_run_without_weights_forgets_nothing(study):
    before = study.analyze()
    for profile in ("--profile=fast", "--threads=1"):
        after = study.analyze(profile)
        assert "watch" not in units_run(study.archives)
        assert (after["shots"], after["lines"]) == (before["shots"], before["lines"])
        assert after["notices"] == before["notices"]


def test_cast_pictures_come_in_any_form(study):
    faces = study.folder / "faces"
    ffmpeg("-i", faces / "thom-1.jpg", "-vf", "scale=700:-1,pad=1800:2000:300:200", faces / "a.png")
    (faces / "a.png").rename(faces / "100%d.jpg")
    ffmpeg("-f", "lavfi", "-i", "smptebars", "-frames", 1, faces / "bars.png")
    (faces / "text.jpg").write_text("no picture")
    pictures = [f"faces/{name}" for name in ("100%d.jpg", "bars.png", "text.jpg", "gone.jpg")]
    (study.folder / "cast.json").write_text(json.dumps([{"name": "Tom", "faces": pictures}]))
    memory = study.analyze()
    assert units_run(study.archives) == LINKED_ONLY
    assert "Tom" in seen_at(memory, 30)
    warnings = " ".join(notice["text"] for notice in memory["notices"])
    assert [name in warnings for name in pictures] == [False, True, True, True]

    shutil.copyfile(faces / "celia-1.jpg", faces / "100%d.jpg")
    assert speakers(study.analyze())[3] == "Tom"
