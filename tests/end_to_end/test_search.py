"""`cineloom search`, as users run it."""

import json
import os
import shutil

import pytest
from footage import ffmpeg
from program import cineloom

LINES = """WEBVTT

00:00.300 --> 00:01.700
<v Mara>The ship is sinking, get to the lifeboats!

00:02.300 --> 00:03.700
<v Tom>I have baked a chocolate cake for your birthday.

00:04.300 --> 00:05.700
<v Mara>医生说他的腿断了。
"""


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    """A red, a green and a blue shot, each with a line."""
    folder = tmp_path_factory.mktemp("search")
    colours = "".join(f"color={name}:64x48:10:2[{name}];" for name in ("red", "lime", "blue"))
    ffmpeg("-filter_complex", f"{colours}[red][lime][blue]concat=3", folder / "voyage.mp4")
    (folder / "voyage.vtt").write_text(LINES)
    cineloom("analyze", folder / "voyage.mp4", "--out", folder / "archives", "--profile", "fast")
    return folder / "archives"


@pytest.fixture
def archives(analysed, tmp_path):
    return shutil.copytree(analysed, tmp_path / "archives")


def search(archives, query, *options, **how):
    return json.loads(cineloom("search", archives, query, "--json", *options, **how).stdout)["hits"]


def test_without_a_model_it_searches_by_keywords_and_says_so(archives):
    done = cineloom("search", archives, "sinking ships")
    assert "by keywords" in done.stderr
    assert done.stdout.splitlines() == [
        "voyage  0:00.300 to 0:01.700  line in shot 1  [words: sinking, ships]",
        "    Mara: “The ship is sinking, get to the lifeboats!”",
    ]
    assert cineloom("search", archives, "helicopter").stdout == "nothing found\n"
    assert cineloom("search", archives / "voyage.h5", "cake", "--keywords").stderr == ""


def test_json_and_filters(archives):
    (hit,) = search(archives, "cake")
    assert (hit["film"], hit["kind"], hit["start"], hit["end"]) == ("voyage", "line", 2.3, 3.7)
    assert hit["matched"] == {"words": ["cake"], "meaning": None, "picture": None}
    assert hit["characters"] == ["Tom"]
    (shot,) = search(archives, "cake", "--kind", "shots", "--film", "voyage")
    assert (shot["kind"], shot["shot"], shot["start"]) == ("shot", 1, 2.0)
    assert search(archives, "cake", "--character", "Mara", "--kind", "line") == []
    assert len(search(archives, "Mara", "--limit", 1)) == 1


def test_a_new_name_is_found_at_once(archives):
    assert search(archives, "Thomas") == []
    cineloom("name", archives, "voyage", "Tom", "Thomas")
    assert search(archives, "Thomas", "--kind", "line")[0]["start"] == 2.3


def test_meaning_crosses_languages_and_nonsense_finds_nothing(archives, models):
    for query, start in [("船要沉了", 0.3), ("the physician says a bone is fractured", 4.3)]:
        hit = search(archives, query, models, "--kind", "line")[0]
        assert (hit["start"], hit["matched"]["words"]) == (start, [])
    assert search(archives, "xqzt vbnm plorf", models) == []


def test_pictures_are_searched_with_an_image_text_model(archives, models):
    """The model is made up, and knows only three colours."""
    colours = f"--models={os.environ['CINELOOM_TEST_MODELS']}/colours"
    hit = search(archives, "blue", colours)[0]
    assert (hit["kind"], hit["shot"]) == ("shot", 2)
    assert hit["matched"]["picture"] > 0.5


def test_a_bad_archive_is_reported_and_the_rest_are_searched(archives):
    (archives / "torn.h5").write_bytes((archives / "voyage.h5").read_bytes()[:3000])
    done = cineloom("search", archives, "cake", code=1)
    assert "torn.h5" in done.stderr
    assert "chocolate" in done.stdout


def test_a_folder_that_cannot_be_written_has_its_index_in_the_cache(archives, tmp_path):
    # Permissions would not stop root.
    shutil.rmtree(archives / ".cineloom")
    (archives / ".cineloom").write_text("")
    home = tmp_path / "home"
    assert search(archives, "cake", env=os.environ | {"CINELOOM_HOME": str(home)})
    assert list(home.glob("index/*/voyage/words"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "one QUERY"),
        (["two", "words"], "in quotes"),
        ([" "], "query is empty"),
        (["cake", "--kind", "song"], "line, description, shot, event"),
        (["cake", "--film", "moon"], 'no film "moon"'),
        (["cake", "--character", "Zed"], 'no character "Zed"'),
        (["cake", "--limit", "0"], "--limit"),
    ],
)
def test_bad_usage(archives, words, message):
    assert message in cineloom("search", archives, *words, code=2).stderr


def test_a_folder_without_archives_is_bad_usage(tmp_path):
    assert "no archives" in cineloom("search", tmp_path, "cake", code=2).stderr
    assert "not a folder" in cineloom("search", tmp_path / "none", "cake", code=2).stderr


def test_a_translation_leads_only_by_its_own_words_and_is_marked(shared, tmp_path):
    source = shared / "footage/tears-of-steel"
    ffmpeg("-f", "lavfi", "-i", "color=red:64x48:2:60", tmp_path / "bridge.mp4")
    for language in ["en", "nl", "zh"]:
        (tmp_path / f"bridge.{language}.srt").symlink_to(source / f"tears-of-steel.{language}.srt")
    archives = tmp_path / "archives"
    cineloom("analyze", tmp_path / "bridge.mp4", "--out", archives, "--profile", "fast")
    assert {hit["language"] for hit in search(archives, "Celia", "--kind", "line")} == {"en"}
    assert "(zh subtitles)" in cineloom("search", archives, "机器", "--kind", "line").stdout
