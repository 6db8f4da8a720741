"""The report pages, as Chromium shows them from a copy of their folder."""

import csv
import json
import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from browser import chromium, find_chromium
from footage import make_film
from program import cineloom, compile_edit, files_in, read_json

pytestmark = pytest.mark.xdist_group("reports")

MARKUP = "</script><img src=x onerror=window.hit=1> & <b>lantern</b>"
ODD_ID = "a #1? <i>%20"
TASKS = [
    {"id": ODD_ID, "instruction": f"shot 3, then shot 1, titled '{MARKUP}'"},
    {"id": "report", "instruction": "=1+1 <u>submarine</u>", "feasible": False},
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not find_chromium():
        assert not os.environ.get("CI"), "Chromium is missing; use tools/test"
        pytest.skip("needs Chromium")
    with chromium(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A job with a broken film, and one folder for all. Tests must not change it."""
    folder = tmp_path_factory.mktemp("run")
    film = make_film(folder / "films/report.mp4")
    line = MARKUP.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    cues = f"00:00.300 --> 00:01.500\n<v Ann>{line}\n\n00:04.300 --> 00:05.500\n=SUM(A1)\n"
    film.with_suffix(".vtt").write_text(f"WEBVTT\n\n{cues}")
    (folder / "films/empty.mp4").touch()
    reference = {"reference": [{"film": "report", "start": 4, "end": 6}]}
    (folder / "tasks.json").write_text(json.dumps([TASKS[0] | reference, TASKS[1]]))
    job = {"films": "films", "archives": "out", "out": "out", "instructions": "tasks.json"}
    (folder / "job.yaml").write_text(json.dumps(job | {"profile": "fast", "score": "cinebench"}))
    cineloom("run", folder / "job.yaml", code=1)
    return folder


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run / "out", tmp_path / "copied")


def check_page(browser, page, folder):
    """It loads whole and from `folder` alone, and runs nothing of the film's or the user's."""
    browser.open(page)
    browser.value("Promise.all([...document.images].map(i => (i.loading = 'eager', i.decode())))")
    for url in browser.requested() + browser.all("a", "href"):
        if not url.startswith("data:"):
            path = Path(unquote(urlparse(url).path))
            assert url.startswith("file:") and path.is_relative_to(folder) and path.is_file()
    assert not browser.seen("Runtime.exceptionThrown") and browser.value("window.hit") is None
    assert browser.all("main u, main i, main script") == []
    return browser.value("document.querySelector('main').textContent")


def test_a_run_shows_items_failures_refusals_and_scores(browser, copy):
    text = check_page(browser, copy / "report.html", copy)
    assert read_json(copy / "report/result.json")["reason"] in text
    assert all(task["instruction"] in text for task in TASKS)
    assert [cause[:6] for cause in browser.all(".callout.bad")] == ["empty:"]
    assert f"{read_json(copy / 'scores/scores.json')['summary']['f1']:.2f}" in text
    assert browser.all("h3 a") == ["report", ODD_ID]


def test_a_film_shows_its_shots_and_dialogue_as_text(browser, copy):
    check_page(browser, copy / "report.report.html", copy)
    assert browser.all("figure img", "naturalWidth") == [192] * 3
    assert browser.all(".person h3") == ["Ann"]
    assert MARKUP in browser.all("figure")[0]


def test_an_edit_plays_from_the_clip_that_is_clicked(browser, copy):
    text = check_page(browser, copy / ODD_ID / "report.html", copy)
    result = read_json(copy / ODD_ID / "result.json")
    assert all(clip["evidence"] in text for clip in result["clips"])
    assert all(entry["demand"] in text for entry in result["ledger"])
    ready = "new Promise(done => player.readyState ? done() : player.onloadedmetadata = done)"
    assert browser.value(f"{ready}.then(() => player.duration)") == pytest.approx(4, abs=0.1)
    click = "document.querySelector('#clip-2 img').click(), player.currentTime"
    assert browser.value(click) == pytest.approx(2, abs=0.1)


def test_pages_follow_dark_mode_and_fit_a_phone(browser, copy):
    for page in ["report.html", "report.report.html", f"{ODD_ID}/report.html"]:
        shades = []
        for scheme in ["light", "dark"]:
            browser.open(copy / page, scheme, width=380)
            colour = browser.value("getComputedStyle(document.body).backgroundColor")
            shades.append(int(colour[4:].split(",")[0]))
            assert browser.value("document.documentElement.scrollWidth") <= 380
        assert shades[0] > 200 and shades[1] < 60


def test_a_refusal_has_a_page_on_request(browser, copy):
    assert files_in(copy / "report") == ["history/0001.json", "result.json"]
    cineloom("report", copy / "report")
    text = check_page(browser, copy / "report/report.html", copy)
    assert read_json(copy / "report/result.json")["reason"] in text


def test_a_thousand_edits_are_listed_and_filtered(browser, run, tmp_path):
    result = read_json(run / "out/report/result.json")
    for number in range(1000):
        (tmp_path / f"q{number}").mkdir()
        text = json.dumps(result | {"instruction": f"heron {number}."})
        (tmp_path / f"q{number}/result.json").write_text(text)
    cineloom("report", tmp_path)
    browser.open(tmp_path / "report.html")
    assert browser.all(".row h3") == [f"q{number}" for number in range(1000)]
    assert len(browser.requested()) == 1
    box = "document.querySelector('.filter')"
    browser.value(f"{box}.value = 'HERON 731.', {box}.dispatchEvent(new Event('input'))")
    assert browser.all(".row:not([hidden]) h3") == ["q731"]


def test_pages_are_made_again_only_when_their_source_changes(copy):
    cineloom("report", copy)
    written = {page: page.stat().st_mtime_ns for page in copy.rglob("*.html")}
    cineloom("report", copy)
    assert {page: page.stat().st_mtime_ns for page in written} == written
    cineloom("name", copy, "report", "Ann", "Zelda")
    assert "Zelda" in (copy / "report.report.html").read_text()
    cineloom("revise", copy / ODD_ID, "drop the first scene", "--plan-only")
    assert "drop the first scene" in (copy / ODD_ID / "report.html").read_text()
    assert "2.0 s · 1 clip" in (copy / "report.html").read_text()


def test_a_page_that_cannot_be_written_fails_no_job(run, edits):
    for page in ["report.html", "e/report.html"]:
        (edits / page).mkdir(parents=True)
    edit = compile_edit(run / "out", "shot 1", edits, "--plan-only")
    assert read_json(edit / "result.json")["status"] == "compiled"
    assert "report.html" in cineloom("report", edits, code=1).stderr
    cineloom("report", run / "films", code=2)


def test_no_table_holds_a_formula(run, tmp_path):
    cineloom("export", run / "out", "--out", tmp_path)
    cells = []
    for table in [*tmp_path.glob("*.csv"), *(run / "out/scores").glob("*.csv")]:
        with table.open(newline="", encoding="utf-8-sig") as file:
            cells += [cell for row in csv.reader(file) for cell in row]
    assert {" =SUM(A1)", " " + TASKS[1]["instruction"]} <= set(cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
