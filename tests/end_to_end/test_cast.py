"""`cineloom cast`, against a server on loopback that imitates Wikidata and Commons."""

import json
import re
import signal
from urllib.parse import quote, unquote

import pytest
from mock_server import forget_network_settings, reply, serving
from program import analyze, cineloom, files_in, read_json, started, wait_until

JPEG = b"\xff\xd8\xff\xe0"


def snak(value):
    if value is None:
        return {"snaktype": "somevalue"}
    if isinstance(value, int):
        value = {"time": f"+{value}-00-00T00:00:00Z", "precision": 9}
    elif re.fullmatch(r"Q\d+", value):
        value = {"entity-type": "item", "id": value}
    return {"snaktype": "value", "datavalue": {"value": value}}


def claim(value, rank="normal", **qualifiers):
    lists = {key: [snak(each) for each in values] for key, values in qualifiers.items()}
    return {"mainsnak": snak(value), "rank": rank, **({"qualifiers": lists} if lists else {})}


def item(labels, aliases=None, description=None, **claims):
    return {
        "labels": {"en": labels} if isinstance(labels, str) else labels,
        "aliases": aliases or {},
        "descriptions": {"en": description} if description else {},
        "claims": {
            key: [each if isinstance(each, dict) else claim(each) for each in values]
            for key, values in claims.items()
        },
    }


ITEMS = {
    "Q1": item(
        {"en": "The Lantern: Dusk", "zh-hans": "灯笼", "zh-hant": "燈籠"},
        {"en": ["Dusk & Dawn"]},
        P31=["Q11424"],
        P577=[2013, 2012],
        P161=[
            claim("Q10", P453=["Q20"]),
            claim("Q11", P4633=["The Keeper / Old Tom"]),
            "Q12",
            claim("Q13", P453=["Q20"], P4633=["Young Mara"]),
            claim("Q14", "deprecated", P4633=["Cut"]),
            claim(None, P4633=["Stranger"]),
            claim("Q404", P453=["Q405"]),
            claim("Q15", P4633=["Radio (voice)"]),
            claim("Q16", P4633=["Himself"]),
            claim("Q11", P4633=["Twin"]),
        ],
        P725=[claim("Q14", P453=["Q21"]), claim("Q15", P453=["Q20"]), "Q15"],
        P674=["Q20", "Q22"],
    ),
    "Q2": item("Harbour", description="silent film", P577=[1927, 1999], P161=["Q12"]),
    "Q3": item("Harbour", description="remake", P577=[1999], P161=["Q10"]),
    "Q4": item("Harbour", description="novel", P577=[1920], P674=["Q20"]),
    "Q5": item("Harbour Lights", P31=["Q11424"]),
    "Q6": item("Paper Fox", P31=["Q202866"], P161=[claim("Q10", P453=["Q21"])]),
    "Q7": item("Crowd", P161=[f"Q{1000 + n}" for n in range(120)]),
    "Q10": item({"mul": "Ana Ruiz"}, P18=["Old.jpg", claim("Ana_Ruiz & co.jpg", "preferred")]),
    "Q11": item("Ben Oke", P18=["Ben.jpg"]),
    "Q12": item({"en": "Li Wei", "zh": "李伟"}, P18=["Deleted.jpg"]),
    "Q13": item("Cara Dunn", P18=["Cara.jpg"]),
    "Q14": item("Dev Rao", P18=["Dev.jpg"]),
    "Q15": item("Eli Stone", P18=["Eli.jpg"]),
    "Q16": item("Finn Berg"),
    "Q20": item({"mul": "Mara", "zh-hans": "玛拉"}, {"en": ["MARA", "the pilot"]}, "a pilot"),
    "Q21": item("Fox"),
    "Q22": item("Gull"),
    **{f"Q{1000 + n}": item(f"Extra {n}", P18=[f"Extra {n}.jpg"]) for n in range(120)},
    **{f"Q{2000 + n}": item("Rain", description="song") for n in range(60)},
    "Q2060": item("Rain", P161=["Q16"]),
}


def search(query):
    hits = []
    for key, entry in ITEMS.items():
        names = [*entry["labels"].values(), *sum(entry["aliases"].values(), [])]
        matches = [name for name in names if name.lower().startswith(query["search"].lower())]
        hits += [{"id": key, "label": names[0], "match": {"text": name}} for name in matches[:1]]
    start = int(query.get("continue", 0))
    end = start + min(int(query["limit"]), 50)
    return {"search": hits[start:end], **({"search-continue": end} if end < len(hits) else {})}


def entity(key, languages):
    if key not in ITEMS:
        return {"id": key, "missing": ""}

    def terms(kind, shape):
        # PHP writes an empty map as a list.
        return {code: shape(x) for code, x in ITEMS[key][kind].items() if code in languages} or []

    return {
        "id": key,
        "labels": terms("labels", lambda text: {"value": text}),
        "descriptions": terms("descriptions", lambda text: {"value": text}),
        "aliases": terms("aliases", lambda texts: [{"value": text} for text in texts]),
        "claims": ITEMS[key]["claims"] or [],
    }


def answer_as_wikidata(request):
    query = request.query
    if query["action"] == "wbsearchentities":
        answer = search(query)
    elif len(ids := query["ids"].split("|")) > 50:
        answer = {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
    else:
        answer = {"entities": {key: entity(key, query["languages"].split("|")) for key in ids}}
    request.send(200, json.dumps(answer).encode())


def page(title, url):
    if title == "File:Deleted.jpg":
        return {"title": title, "missing": True}
    credit = {
        "Artist": {"value": '<a href="//example.org">Kim</a> &amp; <b>Lee</b>'},
        "LicenseShortName": {"value": "CC BY 4.0"},
    }
    info = {
        "thumburl": f"{url}/thumb/{quote(title)}",
        "descriptionurl": f"{url}/wiki/{quote(title)}",
    }
    return {"title": title, "imageinfo": [{**info, "extmetadata": credit}]}


def answer_as_commons(request):
    if request.route.startswith("/thumb/"):
        return request.send(200, JPEG + unquote(request.route).encode())
    titles = {title: title.replace("_", " ") for title in request.query["titles"].split("|")}
    query = {
        "normalized": [{"from": old, "to": new} for old, new in titles.items() if old != new],
        "pages": [page(title, request.server.url) for title in sorted(titles.values())],
    }
    request.send(200, json.dumps({"query": query}).encode())


@pytest.fixture(autouse=True)
def wikidata(monkeypatch):
    forget_network_settings(monkeypatch)
    with serving(answer_as_wikidata) as server:
        monkeypatch.setenv("CINELOOM_WIKIDATA", server.url + "/w/api.php")
        yield server


@pytest.fixture(autouse=True)
def commons(monkeypatch):
    with serving(answer_as_commons) as server:
        monkeypatch.setenv("CINELOOM_COMMONS", server.url + "/w/api.php")
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "films/cast.json"


def cast(out, *words, code=0):
    return cineloom("cast", *words, "--out", out, code=code)


def characters(out):
    return {each["name"]: each for each in read_json(out)["characters"]}


def test_roles_come_as_items_as_texts_or_not_at_all(out):
    assert "9 characters, 3 portraits" in cast(out, "the lantern: dusk").stdout
    written, found = read_json(out), characters(out)
    assert (written["title"], written["year"]) == ("The Lantern: Dusk", 2012)
    assert written["aliases"] == ["灯笼", "燈籠", "Dusk & Dawn"]
    assert {name: (each["actor"], len(each["faces"])) for name, each in found.items()} == {
        "Mara": ("Ana Ruiz, Cara Dunn", 2),
        "The Keeper": ("Ben Oke", 1),
        "Li Wei": ("Li Wei", 0),
        "Stranger": (None, 0),
        "Radio": ("Eli Stone", 0),
        "Finn Berg": ("Finn Berg", 0),
        "Twin": ("Ben Oke", 0),
        "Fox": ("Dev Rao", 0),
        "Gull": (None, 0),
    }
    assert found["Mara"]["aliases"] == ["玛拉", "the pilot", "Young Mara"]
    assert found["The Keeper"]["aliases"] == ["Old Tom"]


def test_portraits_lie_beside_it_with_their_credits(out):
    cast(out, "Dusk & Dawn")
    mara = characters(out)["Mara"]
    assert (out.parent / mara["faces"][0]).read_bytes() == JPEG + b"/thumb/File:Ana Ruiz & co.jpg"
    credit = mara["face_credits"][0]
    assert (credit["author"], credit["licence"]) == ("Kim & Lee", "CC BY 4.0")
    assert credit["file"] == mara["faces"][0] and "/wiki/" in credit["source"]


def test_an_analysis_reads_it(out, plain, archives):
    cast(out, "Q1", "--no-portraits")
    assert files_in(out.parent) == ["cast.json"]
    film = out.with_name("film.mov")
    film.write_bytes(plain.read_bytes())
    memory = analyze(film, archives)
    assert memory["film"]["title"] == "The Lantern: Dusk"
    assert {each["name"] for each in memory["characters"]} == set(characters(out))


def test_a_chinese_title_gives_chinese_names(out, wikidata):
    cast(out, "燈籠")
    assert wikidata.requests[0].query["language"] == "zh"
    assert read_json(out)["title"] == "灯笼"
    assert "Mara" in characters(out)["玛拉"]["aliases"] and "李伟" in characters(out)


def test_an_animated_film_gets_no_actors_faces(out, commons):
    cast(out, "Paper Fox")
    assert characters(out)["Fox"]["faces"] == [] and not commons.requests


def test_an_ambiguous_title_lists_the_choices(out):
    text = cast(out, "Harbour", code=2).stderr
    assert "Q2  Harbour (1927): silent film" in text and "Q3  Harbour (1999): remake" in text
    assert "--year" in text and "novel" not in text and "Lights" not in text
    assert "Q3" in cast(out, "Harbour", "--year", 1950, code=2).stderr
    assert not out.exists()
    for words, chosen in [(["Harbour", "--year", 1999], "Q3"), (["Q2"], "Q2")]:
        cast(out, *words, "--force")
        assert read_json(out)["wikidata"] == chosen


@pytest.mark.parametrize(
    ("title", "code", "text"),
    [
        ("Paper", 2, "Q6  Paper Fox"),
        ("Nothing", 1, "no film or series called"),
        ("Q404", 1, "no item Q404"),
        ("Harbour Lights", 1, "lists no cast"),
    ],
)
def test_it_never_guesses(out, title, code, text):
    assert text in cast(out, title, code=code).stderr
    assert not out.exists()


def test_a_film_is_found_behind_a_page_of_namesakes(out):
    cast(out, "Rain")
    assert read_json(out)["wikidata"] == "Q2060"


def test_a_large_cast_is_asked_for_politely(out, wikidata, commons, monkeypatch):
    monkeypatch.setenv("CINELOOM_CONTACT", "me@example.org")
    assert "120 characters, 120 portraits" in cast(out, "Crowd").stdout
    assert [seen.query["maxlag"] for seen in wikidata.requests] == ["5"] * 5
    for seen in wikidata.requests + commons.requests:
        assert re.fullmatch(
            r"Cineloom/\S+ \(me@example.org\) libcurl/\S+", seen.headers["User-Agent"]
        )


def test_it_waits_out_a_lag_and_a_rate_limit(out, wikidata):
    lag = json.dumps({"error": {"code": "maxlag"}}).encode()
    wikidata.script = [reply(200, lag, {"Retry-After": 1}), reply(429, b"", {"Retry-After": 1})]
    cast(out, "Q2")
    first, second, third = (seen.time for seen in wikidata.requests[:3])
    assert second - first >= 5 and third - second >= 1


def test_a_signal_ends_a_wait(out, wikidata):
    wikidata.usual = reply(429, b"", {"Retry-After": 60})
    with started("cast", "Q2", "--out", out) as job:
        wait_until(lambda: wikidata.requests, job)
        job.send_signal(signal.SIGINT)
        assert job.wait(5) == 75


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (reply(200, b"<html>Sign in</html>"), "does not answer in JSON"),
        (
            reply(200, b'{"error": {"code": "badvalue", "info": "No such tongue"}}'),
            "No such tongue",
        ),
        (reply(200, b'{"search": [7, {"id": null, "match": []}]}'), "no film or series"),
        (lambda request: request.send(200, bytes(65 << 20)), "sent more than"),
        (reply(403), "CINELOOM_CONTACT"),
    ],
)
def test_a_bad_reply_is_explained(out, wikidata, answer, text):
    wikidata.usual = answer
    assert text in cast(out, "Harbour", code=1).stderr


def test_a_failed_portrait_costs_only_itself(out, commons):
    commons.script = [answer_as_commons, reply(404), reply(200, b"<html>")]
    done = cast(out, "Q1", code=1)
    assert "no portrait of Ana Ruiz" in done.stderr and "no portrait of Cara Dunn" in done.stderr
    assert characters(out)["Mara"]["faces"] == [] and characters(out)["The Keeper"]["faces"]


def test_names_are_written_though_commons_is_down(out, commons):
    commons.usual = reply(503, b"", {"Retry-After": 3600})
    assert "gave up on 120 portraits" in cast(out, "Crowd", code=1).stderr
    assert len(characters(out)) == 120 and len(commons.requests) == 1


def test_a_file_is_replaced_only_by_force(out, wikidata):
    out.parent.mkdir()
    out.write_text("mine")
    assert "--force" in cast(out, "Q1", code=2).stderr
    assert "is a folder" in cast(out.parent, "Q1", "--force", code=2).stderr
    assert not wikidata.requests
    cast(out, "Nothing", "--force", code=1)
    assert out.read_text() == "mine"
