"""tests/releases/N holds what a release wrote. Never make those files again."""

import gzip
import json
import re
import shutil

import h5py
import pytest
from footage import frames_of
from program import ROOT, cineloom, compile_edit, inspect, read_json, status, units_run

RELEASES = ROOT / "tests/releases"
DRAWN = {"summary", "story", "profile"}


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def stored(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "stored")
    for packed in folder.rglob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    return folder


def holds(new, old):
    """Objects may have gained fields, and texts that are drawn from a memory may say more."""
    if isinstance(old, dict):
        return all(
            key in new and (value in new[key] if key in DRAWN else holds(new[key], value))
            for key, value in old.items()
        )
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_an_archive_opens_whole(stored):
    assert holds(inspect(stored / "archives/lantern.h5"), read_json(stored / "inspect.json"))


def test_a_moved_film_is_not_watched_again_and_its_edit_renders(stored):
    cineloom("analyze", stored / "lantern.mp4", "--out", stored / "archives")
    assert "watch" not in units_run(stored / "archives")
    planned = read_json(stored / "edits/harbour/timeline.json")
    instruction = "The line about the harbour"
    edit = compile_edit(stored / "archives", instruction, stored / "edits", edit_id="harbour")
    assert holds(read_json(edit / "timeline.json"), planned)
    assert len(frames_of(edit / "video.mp4")) == 18


def test_an_archive_gains_senses_and_takes_names(stored, models):
    cineloom("name", stored / "archives", "lantern", "Bo", "Boaz")
    cineloom("analyze", stored / "lantern.mp4", "--out", stored / "archives", models)
    new, old = inspect(stored / "archives/lantern.h5"), read_json(stored / "inspect.json")
    assert [shot["start"] for shot in new["shots"]] == [shot["start"] for shot in old["shots"]]
    assert [line["speaker"] for line in new["lines"]] == [old["lines"][0]["speaker"], "Boaz"]
    assert "faces" in {layer["sense"] for layer in new["provenance"]}


@pytest.mark.parametrize("stored", [RELEASES / "2"], ids=["2"], indirect=True)
def test_spending_still_counts_and_replies_are_kept(stored, llm):
    archives = stored / "archives"
    replies = (archives / "replies/lantern.jsonl").read_text().splitlines()
    (archives / "lantern.h5").unlink()
    cineloom("analyze", stored / "lantern.mp4", "--out", archives, *llm.options())
    cost = status(archives)["cost"]
    assert cost["calls"] - cost["this_run"]["calls"] == 7
    assert set(replies) <= set((archives / "replies/lantern.jsonl").read_text().splitlines())


@pytest.mark.parametrize("stored", [RELEASES / "2"], ids=["2"], indirect=True)
def test_a_refusal_stays_in_the_history(stored):
    first = (stored / "edits/submarine/history/0001.json").read_text()
    edit = compile_edit(stored / "archives", "The submarine", stored / "edits", edit_id="submarine")
    assert read_json(edit / "result.json")["status"] == "refused"
    assert (edit / "history/0001.json").read_text() == first


def test_verify_finds_nothing_wrong_but_the_films_place(stored):
    [film] = json.loads(cineloom("verify", stored / "archives", "--json").stdout)["films"]
    assert film["path"] == str(stored / "lantern.mp4")
    kinds = {finding["kind"] for finding in film["findings"]}
    assert "film_moved" in kinds
    assert ("unsealed" in kinds) == (
        b"cineloom-seal" not in (stored / "archives/lantern.h5").read_bytes()
    )


@pytest.mark.parametrize("stored", [RELEASES / "3", RELEASES / "4"], ids=["3", "4"], indirect=True)
def test_a_job_file_runs_and_keeps_a_revision(stored):
    edit = stored / "edits/both"
    history = {path: path.read_bytes() for path in edit.glob("history/*")}
    revised = read_json(edit / "timeline.json")
    cineloom("run", stored / "job.yaml")
    assert "watch" not in units_run(stored / "archives")
    assert holds(read_json(edit / "timeline.json"), revised)
    assert len(frames_of(edit / "video.mp4")) == 40
    assert (stored / "lantern.mp4").as_uri() in (edit / "timeline.otio").read_text()

    cineloom("revise", edit, "--restore", 1)
    assert [clip["start"] for clip in read_json(edit / "result.json")["clips"]] == [0, 2]
    assert len(history) == 2 and all(path.read_bytes() == was for path, was in history.items())


@pytest.mark.parametrize("stored", [RELEASES / "4"], ids=["4"], indirect=True)
def test_a_correction_outlasts_its_archive(stored):
    (stored / "archives/lantern.h5").unlink()
    cineloom("analyze", stored / "lantern.mp4", "--out", stored / "archives", "--profile=fast")
    lines = inspect(stored / "archives/lantern.h5")["lines"]
    assert [line["speaker"] for line in lines] == ["Ada Byrne", "Bo"]


# A stored file, the release that has it, and a command that must read it.
READERS = {
    "archives/lantern.h5": ("4", "inspect archives/lantern.h5"),
    "archives/lantern.names.json": ("4", "name archives lantern Bo Boaz"),
    "edits/both/timeline.json": ("4", "revise edits/both shorter"),
    "edits/both/history/0002.json": (
        "4",
        "compile archives --instruction rain --id both --out edits",
    ),
    "edits/scores/scores.json": ("4", "report edits"),
    "job.yaml": ("4", "run job.yaml"),
    "archives/replies/lantern.jsonl": ("2", "analyze lantern.mp4 --out archives LLM"),
    "archives/replies/servers.json": ("2", "analyze lantern.mp4 --out archives LLM"),
    "archives/spending.jsonl": ("2", "analyze lantern.mp4 --out archives LLM"),
}


@pytest.mark.parametrize(
    ("stored", "name"),
    [pytest.param(RELEASES / READERS[name][0], name, id=name) for name in READERS],
    indirect=["stored"],
)
def test_a_newer_format_is_refused_with_both_versions_and_left_alone(stored, name, request):
    path, words = stored / name, READERS[name][1].split()
    if path.suffix == ".h5":
        with h5py.File(path, "r+") as file:
            file.attrs["format_version"] = 7
    else:
        # A later release may have keys that this one has never heard of.
        more = "flavour: mint\n" if path.suffix == ".yaml" else ""
        path.write_text(re.sub(r'(format_version"?: ?)1', r"\g<1>7", path.read_text()) + more)
    if words[-1] == "LLM":
        words[-1:] = request.getfixturevalue("llm").options()
    newer = path.read_bytes()
    done = cineloom(*words, code=(1, 2), cwd=stored)
    assert "format version 7, and this release reads up to 1" in done.stdout + done.stderr
    assert path.name in done.stdout + done.stderr
    assert path.read_bytes() == newer
