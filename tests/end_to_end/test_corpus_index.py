"""The corpus index, and characters across episodes, as users meet them."""

import json
import os
import shutil

import pytest
from footage import ffmpeg
from program import cineloom, compile_edit, inspect, read_json, status

pytestmark = pytest.mark.xdist_group("corpus-index")

FILMS = 70


def add_film(films, name, speaker, line):
    shutil.copyfile(films.parent / "red.mp4", films / f"{name}.mp4")
    (films / f"{name}.vtt").write_text(f"WEBVTT\n\n00:00.300 --> 00:01.700\n<v {speaker}>{line}\n")


def analyze(folder, *options):
    films, archives = folder / "films", folder / "archives"
    return cineloom("analyze", films, "--out", archives, "--profile", "fast", *options)


def index_files(archives):
    return {path.name: path.read_bytes() for path in (archives / ".cineloom/corpus").iterdir()}


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    ffmpeg("-f", "lavfi", "-i", "color=red:64x48:5:2", folder / "red.mp4")
    (folder / "films").mkdir()
    for number in range(FILMS - 1):
        add_film(folder / "films", f"count-{number}", "Bo", f"I count {number} herons")
    add_film(folder / "films", "The Lighthouse", "Old Mara", "Mind the lantern")
    assert "2 of 2 segments written" in analyze(folder).stderr
    return folder


@pytest.fixture
def archives(many, tmp_path):
    """A copy elsewhere, with the files' times."""
    return shutil.copytree(many / "archives", tmp_path / "archives")


def test_an_instruction_opens_only_the_archives_that_it_needs(archives, edits):
    shutil.rmtree(archives / ".cineloom/index")
    for path in archives.glob("count-*.h5"):
        before = path.stat()
        path.write_bytes(bytes(before.st_size))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    texts = ["Show the lantern", "Every line of Old Mara", "Shot 1 of The Lighthouse"]
    for number, text in enumerate(texts):
        edit = compile_edit(archives, text, edits / str(number), "--plan-only")
        result = read_json(edit / "result.json")
        assert ({clip["film"] for clip in result["clips"]}, result["warnings"]) == (
            {"The Lighthouse"},
            [],
        )
    done = cineloom("search", archives, "lantern", "--keywords", "--json")
    assert [hit["film"] for hit in json.loads(done.stdout)["hits"]] == ["The Lighthouse"]


def test_a_refusal_has_searched_the_whole_index(archives, edits):
    result = read_json(compile_edit(archives, "Show the helicopter", edits) / "result.json")
    assert result["status"] == "refused"
    assert f"the index of all {FILMS} films was searched" in result["reason"]


def test_a_missing_index_is_told_of_and_made_again_alike_on_two_ranks(archives):
    whole = index_files(archives)
    shutil.rmtree(archives / ".cineloom/corpus")
    done = cineloom("search", archives, "lantern", "--keywords")
    assert "Mind the lantern" in done.stdout
    assert "--stages index" in done.stderr
    cineloom("analyze", archives, "--out", archives, "--stages", "index", "--ranks", 2)
    assert index_files(archives) == whole
    assert cineloom("search", archives, "lantern", "--keywords", "--exact").stderr == ""


def test_a_rerun_leaves_the_index_alone_and_a_new_film_costs_one_segment(many, archives):
    shutil.copytree(many / "films", archives.parent / "films")
    shutil.copyfile(many / "red.mp4", archives.parent / "red.mp4")
    cineloom("analyze", archives, "--out", archives, "--stages", "index")
    assert "parts" not in status(archives)
    add_film(archives.parent / "films", "new", "Cy", "A zeppelin")
    film = archives.parent / "films/new.mp4"
    done = cineloom("analyze", film, "--out", archives, "--profile", "fast")
    assert "1 new or changed; 1 of 2 segments written" in done.stderr
    assert "zeppelin" in cineloom("search", archives, "zeppelin", "--keywords").stdout


def test_a_name_given_in_one_episode_is_known_in_the_next(shared, tmp_path, edits):
    """The two episodes are different seconds of one scene, with the same two people."""
    films, archives = tmp_path / "films", tmp_path / "archives"
    films.mkdir()
    source = shared / "footage/tears-of-steel/tears-of-steel.mp4"
    for episode, start in ((1, 26), (2, 35)):
        ffmpeg("-ss", start, "-i", source, "-t", 4, "-an", films / f"Steel.S01E0{episode}.mp4")

    def analyse():
        cineloom("analyze", films, "--out", archives, "--models", shared / "models")

    def names():
        return sorted(one["name"] for one in inspect(archives / "Steel.S01E02.h5")["characters"])

    analyse()
    assert names() == ["Person 1", "Person 2"]
    cineloom("name", archives, "Steel.S01E01", "Person 1", "Tom")
    assert "Tom" in names()
    cineloom("name", archives, "Steel.S01E01", "Tom", "Thom")
    cineloom("name", archives, "Steel.S01E01", "Person 2", "Celia")
    assert names() == ["Celia", "Thom"]

    (films / "Steel.S01E02.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    analyse()
    assert names() == ["Celia", "Thom"]
    edit = compile_edit(archives, "Every shot of Celia", edits, "--plan-only")
    assert len({clip["film"] for clip in read_json(edit / "result.json")["clips"]}) == 2
