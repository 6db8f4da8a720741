"""Which senses run, and what they make of short stretches of real footage."""

import json
import shutil

import h5py
import pytest
from footage import ffmpeg
from program import archive_data, cineloom, cuts_of, inspect, units_run

from bench.burnt_in import burn, score_lines
from bench.speech import make_film, score_voices, score_words


@pytest.fixture(scope="module")
def steel(shared):
    return shared / "footage/tears-of-steel/tears-of-steel.mp4"


def cut(film, start, end, path, *options):
    coding = ["-preset", "ultrafast", "-crf", 20, "-g", 48]
    ffmpeg("-ss", start, "-to", end, "-i", film, *coding, *options, path)
    return path


def analyze(film, archives, *options):
    cineloom("analyze", film, "--out", archives, *options)
    return inspect(archives / f"{film.stem}.h5")


def senses_of(memory):
    return {layer["sense"] for layer in memory["provenance"]} - {None}


def test_the_default_profile_says_what_it_lacks_and_adds_it_later(shared, models, plain, archives):
    done = cineloom("analyze", plain, "--out", archives, "--models", shared / "models")
    memory = inspect(archives / "plain.h5")
    assert senses_of(memory) == {"speech", "ambience", "faces", "lips", "objects"}
    assert len(memory["notices"]) == 3
    for notice in memory["notices"]:
        assert "cineloom models fetch" in notice["text"]
        assert done.stderr.count(notice["text"]) == 1

    mended = analyze(plain, archives, models)
    assert mended["notices"] == []
    assert mended == analyze(plain, archives.with_name("at-once"), models)
    analyze(plain, archives, models)
    assert units_run(archives) == {"probe": 1}


def test_a_model_with_other_shapes_is_left_out_or_stops_the_job(shared, plain, tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copyfile(shared / "models/yolox_nano.onnx", tmp_path / "models/dinov2-small-export.onnx")
    words = ["analyze", plain, "--out", tmp_path / "out", "--models", tmp_path / "models"]
    assert "[1,3,416,416]" in cineloom(*words, "--model=dinov2-small-export", code=2).stderr
    assert not (tmp_path / "out").exists()
    assert "[1,3,416,416]" in cineloom(*words).stdout


def test_ranks_and_stages_change_nothing(steel, models, tmp_path):
    film = cut(steel, 25, 35, tmp_path / "bridge.mp4")
    memory = analyze(film, tmp_path / "one", models, "--threads", 1)
    assert "robot" in " ".join(line["text"] for line in memory["lines"])
    assert {line["speaker"] for line in memory["lines"]} >= {"Person 1", "Person 2"}
    for stage in ("listen", "watch", "link"):
        words = ["--out", tmp_path / "many", models, "--ranks", 3, "--stages", stage]
        cineloom("analyze", film, *words)
        assert set(units_run(tmp_path / "many")) == {"probe", stage}
    assert (tmp_path / "one/bridge.h5").read_bytes() == (tmp_path / "many/bridge.h5").read_bytes()


def test_faces_are_found_in_a_turned_ten_bit_film_without_sound(steel, models, archives, tmp_path):
    options = ["-an", "-vf", "scale=640:-2,transpose=clock", "-pix_fmt", "yuv420p10le"]
    sideways = cut(steel, 26, 29, tmp_path / "sideways.mp4", *options)
    ffmpeg("-display_rotation", 90, "-i", sideways, "-c", "copy", tmp_path / "turned.mp4")
    memory = analyze(tmp_path / "turned.mp4", archives, models)
    assert sorted(memory["shots"][0]["characters"]) == ["Person 1", "Person 2"]


def test_the_full_profile_finds_an_extreme_close_up(steel, models, archives, tmp_path):
    zoom = "crop=712:534:250:0,scale=1440:1080"
    film = cut(steel, 61, 62.5, tmp_path / "close.mp4", "-an", "-vf", zoom)
    assert analyze(film, archives, models, "--profile=full")["shots"][0]["characters"] == [
        "Person 1"
    ]


def test_animals_are_not_people(shared, models, archives, tmp_path):
    bunny = shared / "footage/big-buck-bunny/big-buck-bunny.mp4"
    memory = analyze(cut(bunny, 120, 160, tmp_path / "bunny.mp4"), archives, models)
    assert (memory["characters"], memory["lines"]) == ([], [])


def test_voices_are_told_apart_and_words_heard(shared, models, archives, tmp_path):
    call, reading = (
        shared / "footage/speech" / name for name in ("sample", "librispeech-1995-1837-0001")
    )
    memory = analyze(make_film(call.with_suffix(".wav"), tmp_path), archives, models)
    right, total = score_voices(memory, call.with_suffix(".rttm"))
    assert right >= 0.85 * total
    assert "transcript" not in senses_of(memory)

    memory = analyze(make_film(reading.with_suffix(".wav"), tmp_path), archives, models)
    errors, words = score_words(memory, reading.with_suffix(".txt"))
    assert errors <= 0.15 * words
    assert [(track["origin"], track["language"]) for track in memory["tracks"]] == [
        ("speech", "en")
    ]


def test_losing_the_subtitles_costs_only_a_transcript(shared, models, archives, tmp_path):
    film = make_film(shared / "footage/speech/aishell-BAC009S0724W0121.wav", tmp_path)
    film.with_suffix(".srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nHello\n")
    analyze(film, archives, models)
    film.with_suffix(".srt").unlink()
    assert analyze(film, archives, models)["tracks"][0]["language"] == "zh"
    assert units_run(archives) == {"probe": 1, "listen": 1, "link": 1, "index": 1}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_burnt_in_subtitles_become_lines(language, steel, models, archives, tmp_path):
    subtitles, stretch = steel.with_suffix(f".{language}.srt"), (22, 34.2)
    film = burn(steel, subtitles, tmp_path / "burnt.mp4", stretch)
    memory = analyze(film, archives, models, "--profile=fast", "--ocr")
    lines = [(line["start"], line["end"], line["text"]) for line in memory["lines"]]
    assert score_lines(lines, subtitles, stretch).error_rate <= 0.05


def test_the_full_profile_finds_cuts_by_network_across_seams(steel, models, archives, tmp_path):
    film = cut(steel, 46, 55, tmp_path / "lab.mp4", "-an", "-vf", "scale=480:-2")
    memory = analyze(film, archives, models, "--profile=full")
    assert units_run(archives)["watch"] > 1
    assert {"cuts", "text"} <= senses_of(memory)
    assert cuts_of(memory) == pytest.approx([3.792, 5.125, 7.667], abs=0.05)
    assert analyze(film, archives, models) == memory

    cast = [{"name": "Ed", "faces": [str(steel.parent / "faces/technician-glasses-1.jpg")]}]
    (tmp_path / "cast.json").write_text(json.dumps(cast))
    assert analyze(film, archives, models)["shots"][2]["characters"] == ["Ed"]
    assert "watch" not in units_run(archives)


def test_an_older_archive_links_without_ambience_and_gains_it_cheaply(shared, plain, archives):
    options = ["--models", shared / "models"]
    analyze(plain, archives, *options)
    whole = archive_data(archives / "plain.h5")
    assert whole["observed/ambience@count"] == 6
    with h5py.File(archives / "plain.h5", "r+") as archive:
        del archive["observed/ambience"]
        layers = archive["provenance"]
        kept = layers["sense"].asstr()[:] != "ambience"
        for name, column in list(layers.items()):
            rows, kind = column[:][kept], column.dtype
            del layers[name]
            layers.create_dataset(name, data=rows, dtype=kind)
        layers.attrs.modify("count", kept.sum())

    assert "ambience" not in senses_of(analyze(plain, archives, *options, "--stages=link"))
    assert units_run(archives) == {"probe": 1, "link": 1}
    analyze(plain, archives, *options)
    assert units_run(archives) == {"probe": 1, "listen": 1, "link": 1}
    assert archive_data(archives / "plain.h5") == whole
