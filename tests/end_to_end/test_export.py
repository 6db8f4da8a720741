"""`cineloom export`: the tables agree with `inspect`, with each other, and in both formats."""

import csv
import gzip
import json
import re
import resource
import shutil

import h5py
import pytest
from footage import make_film
from program import ROOT, cineloom, files_in, inspect

AWKWARD = ['她说："走吧", {c0}; 好', "- Who is there?", "=1+1"]
SUBTITLES = f"""WEBVTT

00:00.200 --> 00:01.500
<v Ada>{AWKWARD[0]}

00:01.900 --> 00:03.500
<v 小明>{AWKWARD[1]}

00:04.200 --> 00:05.500
{AWKWARD[2]}
"""
PROFILE = 'The keeper,\nor "Ada"'


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    film = make_film(folder / "films/talk/灯塔.mp4")
    film.with_suffix(".en.vtt").write_text(SUBTITLES)
    film.with_suffix(".fr.srt").write_text("1\n00:00:02,200 --> 00:00:03,500\nQui est là ?\n")
    film.with_suffix(".descriptions.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nDusk.\n")
    cast = {"characters": [{"name": "Ada", "aliases": ["keeper"], "description": "The keeper"}]}
    film.with_suffix(".cast.json").write_text(json.dumps(cast))
    make_film(folder / "films/mute.mp4", seed=2)
    cineloom("analyze", folder / "films", "--out", folder / "archives", "--profile=fast")
    return folder / "archives"


@pytest.fixture
def copied(analysed, archives):
    return shutil.copytree(analysed, archives)


def export(archives, out, code=0):
    cineloom("export", archives, "--out", out, code=code)
    return tables_in(out)


def tables_in(folder):
    return {
        path.stem: [json.loads(line) for line in path.read_bytes().splitlines()]
        for path in folder.glob("*.jsonl")
    }


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def test_tables_agree_with_inspect_and_link_the_levels(analysed, tmp_path):
    tables = export(analysed, tmp_path)
    assert [film["id"] for film in tables["films"]] == ["mute", "灯塔"]
    ours = {name: [row for row in rows if row["film"] == "灯塔"] for name, rows in tables.items()}
    memory = inspect(analysed / "灯塔.h5")
    assert ours["films"][0]["story"] == memory["story"] != ""
    for name in ("shots", "lines", "events", "characters"):
        for row, shown in zip(ours[name], memory[name], strict=True):
            both = row.keys() & shown.keys()
            assert len(both) >= 5
            assert {key: row[key] for key in both} == {key: shown[key] for key in both}

    assert [(line["text"], line["shot"], line["character_id"]) for line in ours["lines"]] == [
        (AWKWARD[0], 0, 0),
        (AWKWARD[1], 1, 1),
        (AWKWARD[2], 2, None),
    ]
    assert {(cue["role"], cue["text"], cue["shot"]) for cue in ours["cues"]} == {
        ("description", "Dusk.", 0),
        ("alternate", "Qui est là ?", 1),
    }
    for shot in ours["shots"]:
        event, act = ours["events"][shot["event"]], ours["acts"][shot["act"]]
        assert act["start"] <= event["start"] <= shot["start"] < event["end"] <= act["end"]
    assert {"synopsis", "description"} <= {row["kind"] for row in ours["statements"]}
    cited = {event for row in ours["statements"] for event in row["events"]}
    assert cited and cited <= {event["id"] for event in ours["events"]}
    for name in ("shots", "events", "acts", "statements"):
        assert {row["author"] for row in ours[name]} == {"extractive"}


def test_csv_holds_the_same_and_the_manual_lists_its_columns(copied, tmp_path):
    with h5py.File(copied / "灯塔.h5", "r+") as archive:
        archive["characters/actor"][0] = PROFILE
    tables = export(copied, tmp_path / "out")
    assert tables["characters"][0]["actor"] == PROFILE
    assert tables["appearances"] == []
    manual = (ROOT / "docs/export.md").read_text()
    for name, rows in tables.items():
        path = tmp_path / "out" / f"{name}.csv"
        assert path.read_bytes().startswith(b"\xef\xbb\xbffilm,id,")
        with path.open(encoding="utf-8-sig", newline="") as file:
            head, *body = csv.reader(file, strict=True)
        assert f"| {', '.join(f'`{column}`' for column in head[2:])} |" in manual
        for cells, row in zip(body, rows, strict=True):
            assert head == list(row)
            for cell, value in zip(cells, row.values(), strict=True):
                if isinstance(value, str):
                    assert cell == " " * value.startswith(tuple("=+-@")) + value
                else:
                    assert json.loads(cell or "null") == value


def test_a_script_tells_the_film_in_order_under_the_latest_names(copied, tmp_path):
    cineloom("name", copied, "灯塔", "Ada", "Adele")
    tables = export(copied / "灯塔.h5", tmp_path / "out")
    assert [film["id"] for film in tables["films"]] == ["灯塔"]
    told = json.dumps([tables[name] for name in ("shots", "events", "acts", "statements")])
    assert "Adele" in told and "Ada" not in told and "{c1}" not in told
    script = (tmp_path / "out/scripts/灯塔.txt").read_text()
    parts = ["STORY", "Adele (also keeper)", "ACT 1", "SCENE 1", "Shot 1", "(Dusk.)"]
    parts += [f"Adele: {AWKWARD[0]}", "Shot 2", f"小明: {AWKWARD[1]}", "Shot 3", f"?: {AWKWARD[2]}"]
    assert re.search(".*".join(map(re.escape, parts)), script, re.DOTALL), script


def test_an_unreadable_archive_is_named_and_an_old_one_is_narrated(copied, tmp_path):
    old = ROOT / "tests/releases/1/archives/lantern.h5.gz"
    (copied / "lantern.h5").write_bytes(gzip.decompress(old.read_bytes()))
    (copied / "cut-short.h5").write_bytes((copied / "mute.h5").read_bytes()[:3000])
    done = cineloom("export", copied, "--out", tmp_path / "out", code=1)
    assert "cut-short.h5" in done.stderr and "3 films exported" in done.stdout
    tables = tables_in(tmp_path / "out")
    assert [film["id"] for film in tables["films"]] == ["lantern", "mute", "灯塔"]
    assert "harbour" in tables["shots"][1]["summary"]
    assert tables["acts"][0]["film"] == "lantern"


def test_a_failed_export_leaves_the_last_one(analysed, tmp_path):
    out = tmp_path / "out"
    export(analysed, out)
    before = contents(out)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = cineloom("export", analysed / "mute.h5", "--out", out, code=1, preexec_fn=fill_the_disk)
    assert "cannot write" in done.stderr
    (tmp_path / "empty.h5").touch()
    export(tmp_path / "empty.h5", out, code=1)
    assert contents(out) == before


def test_mistakes_start_nothing(analysed, tmp_path):
    out = ["--out", tmp_path / "out"]
    assert "no archives" in cineloom("export", tmp_path, *out, code=2).stderr
    assert "neither a folder" in cineloom("export", tmp_path / "missing", *out, code=2).stderr
    assert "--out" in cineloom("export", analysed, code=2).stderr
    assert files_in(tmp_path) == []
