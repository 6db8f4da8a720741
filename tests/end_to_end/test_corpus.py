"""Folders of films, the files beside them, and archives over time."""

import json
import os
import resource
import shutil

import h5py
import pytest
from footage import ffmpeg, frame_numbers, make_film
from program import (
    analyze,
    archive_data,
    cineloom,
    compile_edit,
    files_in,
    inspect,
    read_json,
    status,
)

CUE = "1\n00:00:02,000 --> 00:00:03,500\n{}\n"


@pytest.fixture
def film(plain, tmp_path):
    (tmp_path / "films").mkdir()
    return shutil.copy(plain, tmp_path / "films/film.mov")


def ids_by_folder(archives):
    films = [inspect(path)["film"] for path in archives.glob("*.h5")]
    return {film["path"].split("/")[-2]: film["id"] for film in films}


def test_h5py_reads_the_documented_layout(film, tmp_path, archives):
    film.with_suffix(".srt").write_text(CUE.format("你好, Ann"))
    analyze(film, archives)
    with h5py.File(archives / "film.h5") as file:
        assert (file.attrs["format"], file.attrs["format_version"]) == ("cineloom-memory", 1)
        second = file["film"].attrs["ticks_per_second"]
        assert (file["shots/start_ticks"][:] / second).tolist() == [0, 2, 4]
        assert file["shots/transition"].asstr()[:].tolist() == ["start", "cut", "cut"]
        assert file["lines/text"].asstr()[0] == "你好, Ann"
        assert file["provenance/stage"].asstr()[:].tolist() == ["probe", "watch", "link"]
        assert file["key_frames/shot"][:].tolist() == [0, 1, 2]
        offsets = file["key_frames/jpeg_offsets"][:]
        for index, ticks in enumerate(file["key_frames/ticks"]):
            jpeg = file["key_frames/jpeg"][offsets[index] : offsets[index + 1]]
            (tmp_path / "key.jpg").write_bytes(jpeg.tobytes())
            assert frame_numbers(tmp_path / "key.jpg") == [ticks * 25 // second]


def test_voices_descriptions_and_cast_reach_the_archive(film, archives):
    times = "00:02.000 --> 00:03.500"
    film.with_suffix(".vtt").write_text(f"WEBVTT\n\n{times}\n<v Bo>Mind the gap\n")
    film.with_suffix(".descriptions.vtt").write_text(f"WEBVTT\n\n{times}\nA train arrives.\n")
    cast = {"title": "Platform", "characters": [{"name": "Boris", "aliases": ["Bo"]}]}
    film.with_suffix(".cast.json").write_text(json.dumps(cast))
    memory = analyze(film, archives)
    line = memory["lines"][0]
    assert (line["start"], line["end"], line["speaker"]) == (2, 3.5, "Boris")
    assert "A train arrives." in memory["shots"][1]["summary"]
    assert memory["film"]["title"] == "Platform"
    assert "Mind the gap" in cineloom("inspect", archives / "film.h5").stdout


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "srt"), ("a.mkv", "ass"), ("a.mp4", "mov_text")]
)
def test_embedded_subtitles_give_lines(name, codec, plain, tmp_path, archives):
    (tmp_path / "text.srt").write_text(CUE.format("<i>Hold on,</i>\nIda"))
    ffmpeg("-i", plain, "-i", tmp_path / "text.srt", "-c:s", codec, tmp_path / name)
    lines = analyze(tmp_path / name, archives)["lines"]
    assert [(line["start"], line["end"], line["text"]) for line in lines] == [
        (2, 3.5, "Hold on, Ida")
    ]


def test_new_subtitles_need_no_decoding(film, tmp_path, archives):
    assert analyze(film, archives)["lines"] == []
    film.with_suffix(".srt").write_text(CUE.format("At last"))
    assert analyze(film, archives)["lines"][0]["text"] == "At last"
    assert "watch" not in status(archives)["films"]["units_run"]
    analyze(film, tmp_path / "fresh")
    assert archive_data(archives / "film.h5") == archive_data(tmp_path / "fresh/film.h5")


def test_a_bad_sidecar_is_reported_until_it_is_mended(film, archives):
    film.with_suffix(".cast.json").write_text('{"characters": [')
    for _ in range(2):
        assert "film.cast.json" in cineloom("analyze", film, "--out", archives, code=1).stdout
    assert len(inspect(archives / "film.h5")["shots"]) == 3
    film.with_suffix(".cast.json").write_text('{"characters": [{"name": "Ida"}]}')
    assert analyze(film, archives)["characters"][0]["name"] == "Ida"


@pytest.mark.parametrize(
    "name", ['it\'s "late"', "雨 50% %d", "-n", "file:a|b", os.fsdecode(b"caf\xe9"), "x" * 240]
)
def test_any_file_name_works(name, plain, tmp_path):
    folder = tmp_path / name
    folder.mkdir()
    shutil.copy(plain, folder / f"{name}.mov")
    (folder / f"{name}.srt").write_text(CUE.format("The ferry is late"))
    cineloom("analyze", folder, "--out", folder / "archives")
    edit = compile_edit(folder / "archives", "the ferry", folder / "edits")
    assert frame_numbers(edit / "video.mp4") == list(range(50, 100))


def test_folders_are_searched_for_films_only(film, archives):
    folder = film.parent
    for name in (".DS_Store", "._film.mov", "notes.txt"):
        (folder / name).write_text("not a film")
    ffmpeg("-i", film, "-frames:v", 1, folder / "poster.jpg")
    (folder / "loop").symlink_to(folder)
    make_film(folder / "deeper/OTHER.MP4", seed=2)
    cineloom("analyze", folder, film, "--out", folder / "archives")
    compile_edit(folder / "archives", "shot 1 of other", folder / "edits")
    cineloom("analyze", folder, "--out", archives)
    assert sorted(path.name for path in archives.glob("*.h5")) == ["OTHER.h5", "film.h5"]


def test_an_id_once_given_never_changes(tmp_path, archives):
    films = tmp_path / "films"
    make_film(films / "b/reel.mp4")
    cineloom("analyze", films, "--out", archives)
    make_film(films / "a/reel.mp4", seed=2)
    cineloom("analyze", films, "--out", archives)
    assert ids_by_folder(archives) == {"b": "reel", "a": "reel-a"}

    (films / "a").rename(films / "moved")
    cineloom("analyze", films, "--out", archives)
    assert ids_by_folder(archives) == {"b": "reel", "moved": "reel-a"}
    assert "watch" not in status(archives)["films"]["units_run"]


def test_a_film_list_gives_ids_and_titles(film, tmp_path, archives):
    (tmp_path / "list.csv").write_text("path,id,title,year\nfilms/film.mov,f1,The Quay,1961\n")
    cineloom("analyze", tmp_path / "list.csv", "--out", archives)
    found = inspect(archives / "f1.h5")["film"]
    assert (found["title"], found["year"]) == ("The Quay", 1961)


def test_a_replaced_film_is_analysed_again(tmp_path, archives, edits):
    film = make_film(tmp_path / "film.mp4")
    analyze(film, archives)
    make_film(film, (30, 30), seed=2)
    edit = compile_edit(archives, "shot 1", edits, code=1)
    assert "has changed" in read_json(edit / "result.json")["reason"]
    assert len(analyze(film, archives)["shots"]) == 2
    assert frame_numbers(compile_edit(archives, "shot 1", edits) / "video.mp4") == list(range(30))


def test_a_damaged_archive_is_set_aside(film, archives):
    analyze(film, archives)
    archive = archives / "film.h5"
    whole, half = archive_data(archive), archive.read_bytes()[:9000]
    archive.write_bytes(half)
    assert "damaged" in cineloom("inspect", archive, code=1).stderr
    analyze(film, archives)
    assert archive_data(archive) == whole
    assert (archives / "film.h5.damaged").read_bytes() == half


def test_a_later_releases_archive_is_left_alone(film, archives):
    analyze(film, archives)
    with h5py.File(archives / "film.h5", "r+") as file:
        file.attrs["format_version"] = 99
    before = (archives / "film.h5").read_bytes()
    assert "version 99" in cineloom("analyze", film, "--out", archives, code=1).stdout
    assert (archives / "film.h5").read_bytes() == before


@pytest.mark.parametrize("room", [2_000, 20_000])
@pytest.mark.parametrize("done_before", ["probe", "probe,watch"])
def test_a_full_disk_leaves_no_half_archive(room, done_before, film, archives):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    cineloom("analyze", film, "--out", archives, "--stages", done_before)
    done = cineloom("analyze", film, "--out", archives, code=1, preexec_fn=limit)
    assert "cannot write" in done.stdout + done.stderr
    assert not list(archives.glob("*.h5"))
    assert len(analyze(film, archives)["shots"]) == 3
    assert files_in(archives) == [
        ".cineloom/lock",
        ".cineloom/stamps/film",
        "film.h5",
        "film.report.html",
        "report.html",
        "status.json",
        "trace.json",
    ]
