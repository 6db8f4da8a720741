"""What the agents' loop leaves in an edit, and how a file of instructions fans out."""

import json

from program import cineloom, compile_edit, read_json


def compile_all(drama, tmp_path, ids, code=0):
    listed = tmp_path / "instructions.jsonl"
    records = [{"id": one, "instruction": "The ferry"} for one in ids]
    listed.write_text("\n".join(map(json.dumps, records)))
    words = ["--instructions", listed, "--out", tmp_path / "edits", "--plan-only"]
    return cineloom("compile", drama / "archives", *words, code=code)


def test_one_text_under_several_ids_gives_each_a_result(drama, tmp_path, edits):
    compile_all(drama, tmp_path, "abc")
    results = [read_json(edits / one / "result.json") for one in "abc"]
    assert [(one["id"], one["status"]) for one in results] == [(one, "compiled") for one in "abc"]
    assert results[0]["clips"] == results[1]["clips"] == results[2]["clips"]


def test_a_repeated_id_starts_nothing(drama, tmp_path, edits):
    assert 'the id "a" is already used' in compile_all(drama, tmp_path, "aba", code=2).stderr
    assert not list(edits.glob("*/result.json"))


def test_the_history_holds_the_patches_and_the_result_the_ledger(drama, edits):
    instruction = '"I count 9 herons", then "I count 4 herons", 3 seconds'
    edit = compile_edit(drama / "archives", instruction, edits, "--plan-only")
    result, history = read_json(edit / "result.json"), read_json(edit / "history/0001.json")
    assert result["ledger"] == history["ledger"]
    assert all(entry["satisfied"] for entry in result["ledger"])
    assert {"target_duration", "must_open_with"} < {entry["type"] for entry in result["ledger"]}
    messages = {message["kind"]: message for message in reversed(history["messages"])}
    assert messages["brief"]["payload"]["length"] == {"target": 3}
    assert (messages["found"]["agent"], messages["found"]["stage"]) == ("orchestrator", 1)
    operations = messages["patch"]["payload"]["operations"]
    assert [one["path"] for one in operations] == ["/films/drama", "/clips/0", "/clips/1"]
