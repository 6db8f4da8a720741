"""The four levels of the memory, as the built-in reasoner and as a language model write them."""

import base64
import json
import shutil

import pytest
from footage import ffmpeg, make_film, streams
from llama_server import llama_server
from mock_llm import MODEL, Blocked, obedient
from program import archive_data, cineloom, inspect, read_json, status


def tell(archives, *options, code=0):
    return cineloom("analyze", archives, "--out", archives, *options, code=code)


def authors(memory):
    """Of every text, at each level."""
    parts = [part for one in memory["characters"] for part in one["description"] + one["arc"]]
    parts += memory["shots"] + memory["events"] + memory["acts"] + memory["synopsis"]
    return {part["author"] for part in parts}


def assert_linked(memory):
    """Each level covers the one below, and cites only what it may."""
    events, next_shot, next_event = memory["events"], 0, 0
    for event in events:
        assert event["summary"] and event["first_shot"] == next_shot
        next_shot += event["shot_count"]
        assert event["key_shots"]
        assert all(memory["shots"][shot]["event"] == event["id"] for shot in event["key_shots"])
    for act in memory["acts"]:
        assert act["title"] and act["summary"] and act["first_event"] == next_event
        next_event += act["event_count"]
        assert act["events"] and all(act["first_event"] <= e < next_event for e in act["events"])
    assert (next_shot, next_event) == (len(memory["shots"]), len(events))
    assert memory["story"] and all(part["events"] for part in memory["synopsis"])
    assert all(shot["summary"] for shot in memory["shots"])
    for one in memory["characters"]:
        assert one["profile"] and one["arc"]
        for part in one["description"] + one["arc"] + one["relationships"]:
            cast = {one["name"], part.get("with", one["name"])}
            assert part["events"]
            assert all(cast <= set(events[event]["participants"]) for event in part["events"])


def test_the_built_in_reasoner_writes_all_four_levels(drama):
    memory = inspect(drama / "archives/drama.h5")
    assert_linked(memory)
    assert authors(memory) == {"extractive"}
    assert memory["narration"] == {"described_by": None, "narrated_by": None}
    assert memory["shots"][1]["summary"] == "A ferry leaves the quay. Bo: “I count 2 herons”"
    bo = next(one for one in memory["characters"] if one["name"] == "Bo")
    assert bo["relationships"][0]["with"] == "Ann"
    assert "story (extractive)" in cineloom("inspect", drama / "archives/drama.h5").stdout


@pytest.mark.parametrize("api", ["openai", "gemini"])
def test_a_model_sees_every_shot_with_the_ten_before_it(api, untold, llm):
    assert f"told by {MODEL}" in tell(untold, *llm.options(api)).stdout
    memory = inspect(untold / "drama.h5")
    assert_linked(memory)
    assert authors(memory) == {"model"}
    assert memory["narration"] == {"described_by": MODEL, "narrated_by": MODEL}
    assert sorted(shot for call in llm.calls for shot in call.shots) == list(range(1, 46))
    for call in filter(lambda call: call.shots, llm.calls):
        assert len(set(call.pictures)) == len(call.shots)
        for shot in range(max(1, call.shots[0] - 10), call.shots[-1] + 1):
            assert f'"I count {shot} herons"' in call.text

    llm.calls.clear()
    assert "1 already done" in tell(untold, *llm.options(api)).stdout
    assert llm.calls == []


def test_pictures_are_shrunk_or_left_out(untold, llm, tmp_path):
    tell(untold, *llm.options(picture_side=96), "--stages", "describe")
    (tmp_path / "sent.jpg").write_bytes(base64.b64decode(llm.calls[0].pictures[0]))
    picture = streams(tmp_path / "sent.jpg")["video"]
    assert (picture["width"], picture["height"]) == (96, 54)
    assert {event["author"] for event in inspect(untold / "drama.h5")["events"]} == {"extractive"}

    llm.calls.clear()
    tell(untold, *llm.options(), "--no-pictures")
    assert llm.calls and not any(call.pictures for call in llm.calls)


def test_without_pictures_notes_give_profiles_and_blank_shots_are_left(archives, llm, tmp_path):
    film = make_film(tmp_path / "mime.mp4", [50] * 5, seed=5, options=["-an"])
    notes = [f"00:00:0{start}.300 --> 00:00:0{start + 1}.700\nPip bows." for start in [2, 6]]
    film.with_suffix(".descriptions.vtt").write_text("\n\n".join(["WEBVTT", *notes]) + "\n")
    film.with_suffix(".cast.json").write_text(json.dumps({"characters": [{"name": "Pip"}]}))

    def answer(call):
        reply = obedient(call) | {f"shot_{shot}": "Pip bows." for shot in call.shots}
        if "event_1" in reply:
            reply["event_1"]["summary"] = "Pip takes two bows."
        return reply | ({"arc": []} if "arc" in reply else {})

    llm.answer = answer
    options = [*llm.options(), "--no-pictures"]
    cineloom("analyze", film, "--out", archives, "--profile", "fast", *options)
    (asked,) = [call for call in llm.calls if call.shots]
    assert asked.shots == [2, 4] and "give no framing" in asked.text
    memory = inspect(archives / "mime.h5")
    assert [shot["id"] for shot in memory["shots"] if shot["author"] == "model"] == [1, 3]
    (pip,) = memory["characters"]
    assert pip["description"][0]["author"] == "model" and pip["arc"] == []
    assert "1 already done" in tell(archives, *options).stdout


def test_the_first_command_upgrades_the_archives_on_a_host_without_the_films(untold, llm, tmp_path):
    done = cineloom("analyze", tmp_path / "mnt/films", "--out", untold, *llm.options())
    assert "without the film" in done.stderr
    assert authors(inspect(untold / "drama.h5")) == {"model"}


def test_each_agent_may_have_its_own_model(untold, llm, tmp_path):
    config = llm.options()[1]
    entries = json.loads(config.read_text())["llms"]
    entries["other"] = entries["mock"] | {"api": "gemini", "url": llm.url + "/v1beta"}
    entries["mock"]["agents"] = {"narrate": "other"}
    config.write_text(json.dumps({"llms": entries}))
    tell(untold, "--config", config, "--llm", "mock")
    assert {(bool(c.shots), "contents" in c.body) for c in llm.calls} == {
        (True, False),
        (False, True),
    }


def test_a_blocked_shot_is_marked_and_costs_no_other(untold, llm):
    llm.answer = lambda call: Blocked if "count 12 herons" in call.text else obedient(call)
    assert "blocked shot 12;" in tell(untold, *llm.options()).stdout
    memory = inspect(untold / "drama.h5")
    assert [shot["id"] for shot in memory["shots"] if shot["author"] != "model"] == [11]
    assert memory["shots"][11]["author"] == "blocked"
    assert {event["author"] for event in memory["events"]} == {"model"}
    assert_linked(memory)


def test_a_bad_reply_is_never_stored_and_only_that_shot_is_asked_again(untold, llm):
    llm.answer = lambda call: "Sorry." if 20 in call.shots else obedient(call)
    assert "no usable reply on shot 20" in tell(untold, *llm.options(), code=1).stdout
    memory = inspect(untold / "drama.h5")
    assert "Sorry" not in json.dumps([memory["shots"], memory["events"]])
    assert [shot["id"] for shot in memory["shots"] if shot["author"] != "model"] == [19]
    assert status(untold)["cost"]["calls"] >= len(llm.calls)
    tell(untold)  # It is no failure of a job that asks no model.

    llm.answer = obedient
    llm.calls.clear()
    tell(untold, *llm.options())
    assert [call.shots for call in llm.calls if call.shots] == [[20]]
    assert authors(inspect(untold / "drama.h5")) == {"model"}


def test_a_model_that_blocks_everything_gets_no_credit(untold, llm):
    llm.answer = lambda call: Blocked
    assert "told by" not in tell(untold, *llm.options()).stdout
    memory = inspect(untold / "drama.h5")
    assert authors(memory) == {"blocked"} and not any(memory["narration"].values())


def test_a_useless_model_fails_the_film_and_leaves_its_archive(untold, llm):
    before = archive_data(untold / "drama.h5")
    llm.answer = lambda call: {"shot_list": [2]}
    assert "no usable summary" in tell(untold, *llm.options(), code=1).stdout
    assert archive_data(untold / "drama.h5") == before


def test_what_the_archive_does_not_bear_out_is_asked_again(untold, llm):
    def once_wrong(call):
        reply, first = obedient(call), "earlier reply" not in call.text
        if first and 1 in call.shots:
            reply["shot_1"] = "Cy waves."  # He comes much later.
        if first and "event_1" in reply:
            reply["event_1"]["key_shots"] = [2, 99]
        return reply

    llm.answer = once_wrong
    tell(untold, *llm.options())
    memory = inspect(untold / "drama.h5")
    assert "Cy" not in memory["shots"][0]["summary"]
    assert sum("earlier reply" in call.text for call in llm.calls) == 2
    assert_linked(memory)


def test_a_new_name_or_one_changed_line_costs_little(drama, archives, llm, tmp_path):
    films = shutil.copytree(drama / "films", tmp_path / "films")
    command = ["analyze", films, "--out", archives, "--profile", "fast"]
    llm.answer = lambda call: obedient(call) | ({"shot_2": "Bo waves."} if 2 in call.shots else {})
    cineloom(*command, *llm.options())
    llm.calls.clear()
    cineloom("name", archives, "drama", "Bo", "Boris")
    cineloom(*command, *llm.options())
    assert llm.calls == []
    assert inspect(archives / "drama.h5")["shots"][1]["summary"] == "Boris waves."

    subtitles = films / "drama.vtt"
    subtitles.write_text(subtitles.read_text().replace("40 herons", "forty herons"))
    assert "evidence has changed" in cineloom(*command).stdout
    shots = inspect(archives / "drama.h5")["shots"]
    assert [shot["id"] for shot in shots if shot["author"] != "model"] == [39]
    assert "evidence has changed" not in cineloom(*command, *llm.options()).stdout
    assert [call.shots for call in llm.calls if call.shots] == [[40]]

    cineloom("name", archives, "drama", "Boris", "Cy")
    memory = inspect(archives / "drama.h5")
    assert memory["shots"][1]["summary"] == "Cy waves."
    assert_linked(memory)


def test_a_real_model_describes_real_pictures_and_plans(shared, models, archives, tmp_path):
    film = tmp_path / "bridge.mp4"
    source = shared / "footage/tears-of-steel/tears-of-steel.mp4"
    ffmpeg("-ss", 23, "-t", 5, "-i", source, "-an", "-vf", "scale=480:-2", film)
    with llama_server(models) as url:
        cineloom("analyze", film, "--out", archives, "--profile", "fast", "--llm-url", url)
        # So small a model may well fail, but then it must say so.
        config = tmp_path / "llms.yaml"
        entry = {"url": url, "attempts": 1, "options": {"t_max_predict_ms": 8000}}
        config.write_text(json.dumps({"llms": {"tiny": entry}}))
        words = ["--instruction", "two people talk", "--id", "e", "--out", tmp_path / "edits"]
        options = ["--config", config, "--llm", "tiny", "--plan-only"]
        cineloom("compile", archives, *words, *options, code=(0, 1))
    result = read_json(tmp_path / "edits/e/result.json")
    assert result["reason"] or all(clip["evidence"] for clip in result["clips"])
    assert status(tmp_path / "edits")["cost"]["output_tokens"] > 0
    memory = inspect(archives / "bridge.h5")
    assert_linked(memory)
    assert authors(memory) == {"model"}
    assert len({shot["summary"] for shot in memory["shots"]}) > 1
    assert any("pictures=yes" in layer["settings"] for layer in memory["provenance"])
