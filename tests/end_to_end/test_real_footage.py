import subprocess

import pytest
from footage import frames_of
from program import ROOT, analyze, compile_edit, read_json

from bench.cuts import score_cuts
from bench.events import score_events


@pytest.mark.parametrize("name", ["tears-of-steel", "big-buck-bunny"])
def test_cuts_and_events_match_the_labels(name, shared, archives):
    folder = shared / "footage" / name
    memory = analyze(folder / f"{name}.mp4", archives)
    assert score_cuts(memory, folder / "truth/cuts.tsv").f1 >= 0.95
    if name == "tears-of-steel":
        assert score_events(memory, folder / "truth/scenes.tsv").f1 >= 0.6


def test_events_match_the_scenes_of_a_play(shared, archives):
    folder = shared / "opencine/plays/the-importance-of-being-earnest"
    memory = analyze(folder / f"{folder.name}.mp4", archives)
    assert score_events(memory, folder / "scenes.tsv").f1 >= 0.6


def test_scenes_are_found_by_their_dialogue(shared, archives, edits):
    analyze(shared / "footage/tears-of-steel/tears-of-steel.mp4", archives)
    instruction = "The argument about the robot hand, then the line about the robot's memory"
    edit = compile_edit(archives, instruction, edits)
    result = read_json(edit / "result.json")

    def stage_of(start, end):
        """The place of the clip that holds this stretch of the film."""
        clips = enumerate(result["clips"])
        return next(place for place, clip in clips if clip["start"] <= start < end <= clip["end"])

    assert stage_of(30.8, 34) < stage_of(50, 51)
    assert all(clip["start"] >= 18 and clip["end"] <= 57 for clip in result["clips"])
    assert len(frames_of(edit / "video.mp4")) == round(result["duration"] * 24)


def test_the_demo_needs_nothing():
    done = subprocess.run([ROOT / "tools/demo"], capture_output=True, text=True, cwd="/")
    assert done.returncode == 0, done.stderr
    edits = ROOT / "out/demo/edits"
    assert str(edits / "reordered/video.mp4") in done.stdout
    clips = read_json(edits / "reordered/result.json")["clips"]
    assert [clip["shot"] for clip in clips] == [2, 1, 3]
    assert read_json(edits / "impossible/result.json")["status"] == "refused"
