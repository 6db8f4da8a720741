"""The built-in reasoner with its real networks, on a film whose words the instructions avoid."""

import json

import pytest
from footage import clock, make_film
from program import cineloom, read_json

NOTES = [
    "Gulls circle over the empty quay at dawn.",
    "Ines mends a torn fishing net on the deck.",
    "Oskar loads crates of herring onto a truck.",
    "Rain lashes the windows of the tavern.",
    "Ines lights a lantern and waves it in the fog.",
    "A dog sleeps beside the stove.",
    "Oskar falls off the ladder into the water.",
    "Fireworks burst above the lighthouse.",
]
SHOT_SECONDS = 6
FOUND = {
    "paraphrase": ("Ines repairing the damaged mesh aboard", [1]),
    "chinese": ("奥斯卡从梯子上掉进水里", [6]),
    "terse": ("the sleeping puppy", [5]),
    "order": (
        "Open with Oskar tumbling into the sea, then flash back to Ines signalling with a lamp",
        [6, 4],
    ),
}
REFUSED = {
    "unrelated": ("a dinosaur in the desert", "nothing in port"),
    "actor": ("Oskar mending the torn fishing net on deck", "Ines"),
    "stranger": ("Admiral Brandt lighting a lantern in the fog", "Brandt"),
    "foreign": ("弗雷德丽卡在雾里点灯", "弗雷德丽卡"),
}


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("port")
    make_film(folder / "films/port.mp4", [25 * SHOT_SECONDS] * len(NOTES), options=["-an"])
    cues = [
        f"{clock(SHOT_SECONDS * i)} --> {clock(SHOT_SECONDS * (i + 1))}\n{note}"
        for i, note in enumerate(NOTES)
    ]
    (folder / "films/port.descriptions.vtt").write_text("\n\n".join(["WEBVTT", *cues]) + "\n")
    cast = [{"name": "Ines"}, {"name": "Oskar", "aliases": ["奥斯卡"]}]
    (folder / "films/cast.json").write_text(json.dumps({"characters": cast}))
    cineloom("analyze", folder / "films", "--out", folder / "archives", "--profile", "fast")
    tasks = [{"id": key, "instruction": text} for key, (text, _) in (FOUND | REFUSED).items()]
    (folder / "tasks.json").write_text(json.dumps(tasks))
    return folder


def plan(port, name, *options):
    edits = port / name
    tasks = port / "tasks.json"
    cineloom(
        "compile",
        port / "archives",
        "--instructions",
        tasks,
        "--out",
        edits,
        "--plan-only",
        *options,
    )
    return {key: read_json(edits / key / "result.json") for key in FOUND | REFUSED}


@pytest.fixture(scope="module")
def results(port, models):
    return plan(port, "edits", models)


@pytest.mark.parametrize("key", FOUND)
def test_a_moment_is_found_in_other_words(results, key):
    clips = results[key]["clips"]
    assert [clip["shot"] for clip in clips] == FOUND[key][1], results[key]["reason"]
    assert all(NOTES[clip["shot"]] in clip["evidence"] for clip in clips)


@pytest.mark.parametrize("key", REFUSED)
def test_what_is_not_there_is_refused_by_name(results, key):
    assert results[key]["status"] == "refused"
    assert REFUSED[key][1] in results[key]["reason"]


def test_ranks_change_nothing(port, models, results):
    assert plan(port, "ranks", models, "--ranks", 4, "--threads", 1) == results


def test_without_the_model_another_language_fails_with_the_remedy(port, edits):
    arguments = ["--instruction", FOUND["chinese"][0], "--id", "e", "--out", edits]
    cineloom("compile", port / "archives", *arguments, code=1)
    result = read_json(edits / "e/result.json")
    assert result["status"] == "failed"
    assert "cineloom models fetch" in result["reason"]
