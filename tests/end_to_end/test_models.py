"""`cineloom models`, against a hub on loopback that has the faults of the real one."""

import json
import signal
import socket
import ssl
import subprocess
import time
from pathlib import Path

import pytest
from mock_server import forget_network_settings, reply, serving
from program import TIMEOUT_SECONDS, cineloom, files_in, started, status, wait_until

YUNET = "face_detection_yunet_2023mar.onnx"
FETCH = ["models", "fetch", "--profile", "fast", "--model", "yunet-2023mar"]
TOKEN = "hf_not_a_real_token"
SOME = 100_000


@pytest.fixture(scope="module")
def weights(shared):
    return (shared / "models" / YUNET).read_bytes()


@pytest.fixture
def serve_file(weights):
    def answer(request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        if not request.route.endswith(YUNET):
            request.send(404, headers={"X-Error-Code": "EntryNotFound"})
        elif start:
            extent = f"bytes {start}-{len(weights) - 1}/{len(weights)}"
            request.send(206, weights[start:], {"Content-Range": extent})
        else:
            request.send(200, weights)

    return answer


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "home/models"


@pytest.fixture(autouse=True)
def hub(serve_file, cache, monkeypatch):
    forget_network_settings(monkeypatch)
    monkeypatch.delenv("CINELOOM_MODELS", raising=False)
    monkeypatch.setenv("CINELOOM_HOME", str(cache.parent))
    with serving(serve_file) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
        yield server


def states(*options):
    models = json.loads(cineloom("models", "list", "--json", *options).stdout)["models"]
    return {model["name"]: model["state"] for model in models}


def ranges(server):
    return [request.headers["Range"] for request in server.requests]


def cut_short(weights):
    return reply(200, weights[:SOME], {"Content-Length": len(weights)})


def stalling(weights):
    def answer(request):
        cut_short(weights)(request)
        request.server.release.wait(TIMEOUT_SECONDS)
        request.wfile.write(weights[SOME:])

    return answer


def wait_for_part(cache, job):
    part = cache / f"{YUNET}.part"
    wait_until(lambda: part.exists() and part.stat().st_size == SOME, job)


def test_a_pinned_revision_is_fetched_once(hub, cache, weights):
    assert states()["yunet-2023mar"] == "not fetched"
    assert "fetching" in cineloom(*FETCH).stderr
    cineloom(*FETCH)
    assert states()["yunet-2023mar"] == "verified"
    assert files_in(cache) == [YUNET] and (cache / YUNET).read_bytes() == weights
    (request,) = hub.requests
    repo, revision = request.target.removesuffix(f"/{YUNET}").split("/resolve/")
    assert (repo, len(revision)) == ("/opencv/face_detection_yunet", 40)
    assert request.headers["Accept-Encoding"] == "identity"
    assert "Authorization" not in request.headers


def test_a_fetched_folder_serves_a_node_without_internet(cache, tmp_path, monkeypatch):
    cineloom(*FETCH, "--models", tmp_path / "new/folder")
    assert not (cache / YUNET).exists()
    monkeypatch.setenv("CINELOOM_MODELS", str((tmp_path / "new/folder").rename(tmp_path / "moved")))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert states()["yunet-2023mar"] == "verified"
    cineloom(*FETCH)


def test_the_list_gives_role_licence_and_state(shared, hub):
    text = cineloom("models", "list", "--models", shared / "models").stdout
    rows = [line.split()[:4] for line in text.splitlines()]
    assert ["face_recognition", "retail-0095", "Apache-2.0", "verified"] in rows
    assert "transnetv2" in states() and "transnetv2" not in states("--profile", "standard")
    assert states("--profile", "fast") == {} and not hub.requests


def test_a_broken_download_goes_on_where_it_broke(hub, cache, weights):
    hub.script = [cut_short(weights)]
    cineloom(*FETCH)
    assert ranges(hub) == [None, f"bytes={SOME}-"]
    assert (cache / YUNET).read_bytes() == weights


@pytest.mark.parametrize("fault", ["ignores the range", "refuses the range", "has other bytes"])
def test_a_part_that_cannot_be_continued_is_dropped(hub, cache, weights, fault):
    cache.mkdir(parents=True)
    (cache / f"{YUNET}.part").write_bytes(bytes(SOME))
    first = {"ignores the range": [reply(200, weights)], "refuses the range": [reply(416)]}
    hub.script = first.get(fault, [])
    cineloom(*FETCH)
    assert files_in(cache) == [YUNET] and (cache / YUNET).read_bytes() == weights


def test_a_signal_stops_it_and_the_next_run_resumes(hub, cache, weights):
    hub.script = [stalling(weights)]
    with started(*FETCH) as job:
        wait_for_part(cache, job)
        job.send_signal(signal.SIGTERM)
        assert job.wait(5) == 75
    assert not (cache / YUNET).exists()
    cineloom(*FETCH)
    assert ranges(hub) == [None, f"bytes={SOME}-"]


def test_two_jobs_fetch_once(hub, cache, weights):
    hub.script = [stalling(weights)]
    with started(*FETCH) as first:
        wait_for_part(cache, first)
        with started(*FETCH) as second:
            assert "waiting for another job" in second.stderr.readline()
            hub.release.set()
            assert first.wait(TIMEOUT_SECONDS) == second.wait(TIMEOUT_SECONDS) == 0
    assert len(hub.requests) == 1 and files_in(cache) == [YUNET]


@pytest.mark.parametrize("body", ["one bit", "a login page", "a longer file", "nothing"])
def test_other_bytes_are_never_kept(hub, cache, weights, body):
    bodies = {
        "one bit": weights[:-1] + bytes([weights[-1] ^ 1]),
        "a login page": b"<html>Sign in</html>",
        "a longer file": weights * 2,
        "nothing": b"",
    }
    hub.usual = reply(200, bodies[body])
    assert "does not match its checksum" in cineloom(*FETCH, code=1).stderr
    assert files_in(cache) == [] and len(hub.requests) == 1


def test_a_damaged_file_is_reported_and_fetched_again(cache, weights):
    cache.mkdir(parents=True)
    (cache / YUNET).write_bytes(weights[:SOME])
    assert states()["yunet-2023mar"] == "damaged"
    assert "does not match its checksum" in cineloom(*FETCH).stderr
    assert (cache / YUNET).read_bytes() == weights


def test_the_token_follows_a_renaming_but_goes_to_no_other_host(hub, serve_file, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN + "\n")
    with serving(serve_file) as storage:
        hub.script = [
            reply(307, b"moved", {"Location": f"/renamed/{YUNET}"}),
            reply(302, b"found", {"Location": f"{storage.url}/{YUNET}"}),
        ]
        cineloom(*FETCH)
    assert [seen.headers["Authorization"] for seen in hub.requests] == [f"Bearer {TOKEN}"] * 2
    assert [seen.headers["Authorization"] for seen in storage.requests] == [None]


def test_a_refusal_is_explained_without_the_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    hub.usual = reply(401, f"bad token {TOKEN}".encode(), {"X-Error-Code": "GatedRepo"})
    done = cineloom(*FETCH, code=1)
    assert "401 GatedRepo" in done.stderr and "HF_TOKEN" in done.stderr
    assert TOKEN not in done.stdout + done.stderr and len(hub.requests) == 1


@pytest.mark.parametrize("header", [{"Retry-After": 1}, {"RateLimit": '"resolvers";r=0;t=1'}])
def test_it_waits_as_long_as_a_busy_hub_asks(hub, header):
    hub.script = [reply(429, headers=header)]
    cineloom(*FETCH)
    assert hub.requests[1].time - hub.requests[0].time >= 1


def test_it_does_not_wait_for_hours_or_ask_again(hub):
    hub.usual = reply(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    assert "try again later" in cineloom("models", "fetch", code=1).stderr
    assert len(hub.requests) == 1


def test_one_missing_file_does_not_stop_the_rest(cache):
    done = cineloom("models", "fetch", code=1)
    assert "no weights for scenery" in done.stderr and "lip_activity" not in done.stderr
    assert files_in(cache) == [YUNET]


def test_large_models_are_fetched_only_when_asked_for(hub):
    def asked(*options):
        hub.requests.clear()
        cineloom("models", "fetch", *options, code=1)
        return " ".join(request.target for request in hub.requests)

    usual = asked()
    assert "MiniLM" in usual and "siglip2" not in usual and "GGUF" not in usual
    best = asked("--profile", "full")
    assert "siglip2" in best and "GGUF" not in best
    assert "Qwen3VL" in asked("--profile", "fast", "--model", "qwen3-vl-4b")
    assert "qwen3-vl-4b" in states() and "qwen3-vl-4b" not in states("--profile", "full")


@pytest.fixture
def plan(untold, edits):
    words = ["compile", untold, "--instruction", "Show the ferry", "--out", edits]
    return lambda *options, code=0: cineloom(*words, "--plan-only", *options, code=code).stderr


def repositories_asked(hub):
    return [request.target.split("/")[1] for request in hub.requests]


def test_compile_asks_for_its_models_and_goes_on_without_them(plan, hub, edits):
    told = plan()
    assert repositories_asked(hub) == ["sentence-transformers", "cross-encoder"]
    for text in (told, str(status(edits))):
        assert "planning goes by keywords" in text
        assert "models fetch --profile fast --model nli-minilm" in text


def test_compile_asks_nothing_if_told_not_to(plan, hub, tmp_path):
    assert "by keywords" not in plan("--profile", "fast")
    assert "by keywords" in plan("--models", tmp_path)
    assert not hub.requests


def test_compile_stops_for_a_model_that_was_named(plan, edits):
    assert "nli-minilm-l6.safetensors with HTTP 404" in plan("--model=nli-minilm", code=2)
    assert not edits.exists()


def test_a_hub_out_of_reach_hardly_delays_compile(plan, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        monkeypatch.setenv("HF_ENDPOINT", f"https://127.0.0.1:{deaf.getsockname()[1]}")
        start = time.monotonic()
        assert "planning goes by keywords" in plan()
        assert time.monotonic() - start < 8  # An analysis would wait for 10.


def test_an_embedder_that_is_there_is_not_fetched_again(plan, hub, cache, models):
    cache.mkdir(parents=True)
    for file in Path(models.rpartition(":")[2]).glob("multilingual-minilm-export.*"):
        (cache / file.name).symlink_to(file)
    assert "planning with minilm-export" in plan()
    assert repositories_asked(hub) == ["cross-encoder"]


def test_an_analysis_does_not_fetch_the_entailment_model(hub, plain, archives):
    cineloom("analyze", plain, "--out", archives)
    asked = repositories_asked(hub)
    assert "sentence-transformers" in asked and "cross-encoder" not in asked


def test_paths_are_printed_for_scripts(cache):
    assert cineloom(*FETCH, "--paths").stdout == f"{cache / YUNET}\n"


def test_redirects_come_to_an_end(hub):
    hub.usual = reply(302, headers={"Location": "/again"})
    assert "redirects without end" in cineloom(*FETCH, code=1).stderr


@pytest.mark.parametrize("value", ["1", "true", "ON"])
def test_offline_asks_nothing(hub, monkeypatch, value):
    monkeypatch.setenv("HF_HUB_OFFLINE", value)
    assert "HF_HUB_OFFLINE" in cineloom(*FETCH, code=1).stderr
    assert not hub.requests


def test_a_home_that_cannot_be_written_is_named(cache):
    cache.parent.write_text("a file")
    assert "CINELOOM_HOME" in cineloom(*FETCH, code=1).stderr


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE"])
def test_a_mirror_is_trusted_only_with_its_certificate(serve_file, tmp_path, monkeypatch, variable):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mirror"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*words.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(serve_file, tls) as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        assert "not trusted" in cineloom(*FETCH, code=1).stderr
        monkeypatch.setenv(variable, str(certificate))
        cineloom(*FETCH)


def test_it_goes_through_the_proxy_without_showing_it_the_token(hub, monkeypatch):
    with serving(reply(403)) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        monkeypatch.setenv("HF_ENDPOINT", hub.url.replace("http", "https"))
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        with started(*FETCH) as job:
            wait_until(lambda: proxy.requests, job)
    assert proxy.requests[0].target == hub.url.removeprefix("http://")
    assert TOKEN not in str(proxy.requests[0].headers)


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["get"],
        ["list", "--profile", "best"],
        ["fetch", "--model", "x"],
        ["list", "--models", "x"],
    ],
)
def test_bad_usage(words):
    assert cineloom("models", *words, code=2).stderr.startswith("cineloom: ")
