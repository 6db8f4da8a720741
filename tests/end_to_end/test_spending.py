"""Never pay twice, and never overspend."""

import json
import re
import shutil
import signal
import time

import pytest
from footage import ffmpeg, make_film
from mock_llm import obedient
from program import (
    archive_data,
    cineloom,
    compile_edit,
    corpus_data,
    inspect,
    started,
    status,
    wait_until,
)
from scripted_planner import absent, found, kind_of, numbers_with, revision, script, stage, wanted

EIGHT_RANKS = ["--ranks", 8, "--threads", 1]


def telling(archives, *options):
    return ["analyze", archives, "--out", archives, *options]


@pytest.fixture
def eight(untold):
    for number in range(7):
        shutil.copy(untold / "drama.h5", untold / f"copy{number}.h5")
    return untold


@pytest.fixture(scope="module")
def feature(shared, tmp_path_factory):
    """The archives of two hours and 1,500 shots, with a play's dialogue and stage directions."""
    folder = tmp_path_factory.mktemp("feature")
    reel = make_film(folder / "reel.mp4", [24] * 50, rate=5, seed=6, options=["-an"])
    ffmpeg("-stream_loop", 29, "-i", reel, "-c", "copy", folder / "feature.mp4")
    for suffix in ["en.vtt", "descriptions.vtt"]:
        play = shared / "opencine/plays/romeo-and-juliet" / f"romeo-and-juliet.{suffix}"
        (folder / f"feature.{suffix}").symlink_to(play)
    cineloom("analyze", folder / "feature.mp4", "--out", folder / "archives", "--profile", "fast")
    return folder / "archives"


def test_a_feature_costs_under_three_dollars_as_estimated(feature, archives, llm):
    shutil.copytree(feature, archives)
    gemini = llm.options("gemini", thinking_tokens=128, context_tokens=128000)
    before = archive_data(archives / "feature.h5")
    assert "Estimate: " in cineloom(*telling(archives, *gemini, "--estimate")).stdout
    estimate = status(archives)["estimate"]
    assert llm.calls == [] and archive_data(archives / "feature.h5") == before

    cineloom(*telling(archives, *gemini))
    cost = status(archives)["cost"]["items"]["feature"]
    print(f"estimate {estimate}\ncounted {cost}")
    assert cost["usd"] == pytest.approx(llm.dollars()) and cost["usd"] <= 3
    assert sum(len(call.pictures) for call in llm.calls) >= 1500
    assert [shot["author"] for shot in inspect(archives / "feature.h5")["shots"]] == [
        "model"
    ] * 1500
    for field in cost:
        assert estimate[field] == pytest.approx(cost[field], rel=0.25)


def test_an_edit_of_a_feature_costs_under_ten_cents(feature, archives, edits, llm):
    """Two stages and a revision, with as many parts chosen as may be."""

    def outline(call):
        parts = numbers_with(call, "")
        return {
            "story": "word " * 30,
            "parts": parts[3 :: len(parts) // 6][:6],
            "search": ["night"],
        }

    def footage(call):
        row = next(n for n in numbers_with(call, " the ") if n > 3)
        reply = absent() if wanted(call) == "a grave" else found(row, row, "the")
        return reply | {"finding": "word " * 60}

    shutil.copytree(feature, archives)
    again = revision(stage("a tomb", search=["vault"]))
    llm.answer = script(outline=outline, footage=footage, revise=again)
    options = llm.options(context_tokens=128000)
    compile_edit(archives, "a sword, then a grave", edits, *options, "--plan-only")
    assert [kind_of(call) for call in llm.calls].count("outline") == 3
    thinking = 128 * len(llm.calls) * 10 / 1e6
    assert status(edits)["edits"]["made"] == 1 and llm.dollars() + thinking <= 0.10


def test_a_long_film_fits_a_small_context(feature, archives, llm):
    shutil.copytree(feature, archives)
    cineloom(*telling(archives, *llm.options(context_tokens=2048), "--stages", "narrate"))
    assert max(call.tokens_in + call.body["max_tokens"] for call in llm.calls) <= 2048
    memory = inspect(archives / "feature.h5")
    told = memory["events"] + memory["acts"] + memory["synopsis"]
    assert {part["author"] for part in told} == {"model"}
    story = next(call.text for call in llm.calls if "synopsis" in call.schema["properties"])
    assert re.match(r"Events 1 to \d+", story) and f" {len(memory['events'])}," in story


def test_a_useless_model_is_given_up_early(feature, archives, llm):
    shutil.copytree(feature, archives)
    for number in range(5):
        (archives / f"sequel{number}.h5").symlink_to("feature.h5")
    llm.answer = lambda call: "Sorry."
    done = cineloom(*telling(archives, *llm.options()), code=1)
    assert "6 failed" in done.stdout and "was not asked" in done.stdout
    assert len(llm.calls) < 300  # Of 1,400 that a good model would get, before any retry.


def test_a_killed_job_asks_again_only_for_what_was_in_flight(untold, llm, tmp_path):
    reference = shutil.copytree(untold, tmp_path / "reference")
    command = telling(untold, *llm.options(in_flight=2))
    cineloom(*telling(reference, *command[4:]))
    needed = sorted(call.text for call in llm.calls)

    def stalling(call):
        if call not in llm.calls[:4]:
            llm.release.wait()
        return obedient(call)

    llm.calls, llm.answer = [], stalling
    with started(*command) as job:
        wait_until(lambda: len(llm.calls) == 6, job)
    paid = [call.text for call in llm.calls[:4]]
    llm.calls, llm.answer = [], obedient
    cineloom(*command)
    assert sorted(paid + [call.text for call in llm.calls]) == needed
    assert corpus_data(untold) == corpus_data(reference)
    assert status(untold)["cost"]["items"]["drama"]["calls"] == len(needed) + 2


def test_a_signal_keeps_the_replies_that_are_on_their_way(untold, llm):
    llm.answer = lambda call: (llm.release.wait(), obedient(call))[1]
    command = telling(untold, *llm.options(in_flight=2))
    with started(*command) as job:
        wait_until(lambda: len(llm.calls) == 2, job)
        job.send_signal(signal.SIGTERM)
        time.sleep(0.2)
        llm.release.set()
        assert job.wait(60) == 75
    assert status(untold)["state"] == "signal"
    cineloom(*command)
    assert len({json.dumps(call.body) for call in llm.calls}) == len(llm.calls)


def test_eight_ranks_keep_to_one_budget_across_restarts(eight, llm, tmp_path):
    reference = shutil.copytree(eight, tmp_path / "reference")
    cineloom(*telling(reference, *llm.options()))
    whole, llm.calls = llm.dollars(), []
    for budget in [whole / 3, whole / 3, whole / 2]:
        done = cineloom(*telling(eight, *llm.options(), "--budget", budget, *EIGHT_RANKS), code=75)
        assert "budget" in done.stdout and status(eight)["state"] == "budget"
        assert budget / 2 < llm.dollars() <= budget
    cineloom(*telling(eight, *llm.options(), "--budget", whole * 1.5, *EIGHT_RANKS))
    assert llm.dollars() == pytest.approx(whole)
    assert corpus_data(eight) == corpus_data(reference)
    assert {"drama", "copy6"} < set(status(eight)["cost"]["items"])


def test_eight_ranks_keep_to_one_rate(eight, llm):
    # A minute's allowance of 30 is one request in two seconds, whichever rank sends it.
    with started(*telling(eight, *llm.options(requests_per_minute=30), *EIGHT_RANKS)) as job:
        wait_until(lambda: len(llm.calls) >= 3, job)
        job.send_signal(signal.SIGTERM)
        assert job.wait(60) == 75
    assert llm.calls[2].time - llm.calls[0].time > 2

    llm.answer = lambda call: (time.sleep(0.2), obedient(call))[1]
    options = llm.options(requests_per_minute=2400, in_flight=5)
    cineloom(*telling(eight, *options, "--stages", "describe", *EIGHT_RANKS))
    assert 1 < llm.most_open <= 5


def test_a_rank_goes_on_with_other_films_while_it_waits(corpus, archives, llm):
    llm.answer = lambda call: (llm.release.wait(), obedient(call))[1]
    command = ["analyze", corpus, "--out", archives, "--profile", "fast", "--threads", 1]
    with started(*command, *llm.options()) as job:
        wait_until(lambda: len(list(archives.glob("*.h5"))) == 3 and llm.open >= 8, job)
        llm.release.set()
        assert job.wait(60) == 0


def test_a_daily_quota_stops_the_job(untold, llm):
    violation = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
    details = [{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]}]
    error = {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": details}}
    llm.answer = lambda call: obedient(call) if call.shots else (429, error)
    assert "quota" in cineloom(*telling(untold, *llm.options("gemini")), code=75).stdout
    assert status(untold)["state"] == "quota"
    llm.calls, llm.answer = [], obedient
    cineloom(*telling(untold, *llm.options("gemini")))
    assert not any(call.shots for call in llm.calls)


@pytest.mark.parametrize("fault", ["key", "model"])
def test_a_bad_key_or_model_starts_nothing(fault, plain, archives, llm):
    llm.key = "another" if fault == "key" else None
    options = llm.options(**({"model": "mock-2"} if fault == "model" else {}))
    done = cineloom("analyze", plain, "--out", archives, *options, code=2)
    assert fault in done.stderr and "sesame" not in done.stderr
    assert not list(archives.glob("*.h5"))


def test_anyone_can_replay_a_run_and_nobody_finds_the_key(
    drama, untold, llm, tmp_path, monkeypatch
):
    llm.key = "sesame-0123456789"
    llm.answer = lambda call: "Sorry." if call is llm.calls[0] else obedient(call)
    done = cineloom(*telling(untold, *llm.options()))
    kept = b"".join(path.read_bytes() for path in untold.rglob("*") if path.is_file())
    assert b"sesame" not in kept + (done.stdout + done.stderr).encode()

    monkeypatch.delenv("MOCK_KEY")
    llm.calls, again = [], tmp_path / "again"
    command = ["analyze", drama / "films", "--out", again, "--profile", "fast", "--replay"]
    assert "replay" in cineloom(*command, *llm.options(), code=1).stdout
    shutil.copytree(untold / "replies", again / "replies", dirs_exist_ok=True)
    cineloom(*command, *llm.options())
    assert llm.calls == [] and corpus_data(again) == corpus_data(untold)
    assert status(again)["cost"]["usd"] == 0
