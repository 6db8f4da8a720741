import os
import shutil

import pytest
from footage import clock, make_film
from mock_judge import mock_judge
from mock_llm import mock_model
from mock_server import forget_network_settings
from program import ROOT, cineloom


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        assert not os.environ.get("CI"), "../shared is missing, and no test may skip for it in CI"
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def no_weights(tmp_path_factory):
    """Keeps the default profile away from the hub, and from the developer's own weights."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CINELOOM_MODELS", str(tmp_path_factory.mktemp("no-weights")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="session", autouse=True)
def no_gpu():
    """Makes a CUDA build a CPU build. tools/gpu-check is the test of a GPU."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CINELOOM_CUDA_MODULE", "/nonexistent")
        yield


@pytest.fixture(scope="session")
def models(shared):
    """The option that gives every role its test weights."""
    exported = os.environ.get("CINELOOM_TEST_MODELS")
    if not exported:
        assert not os.environ.get("CI"), "CINELOOM_TEST_MODELS is not set; use tools/test"
        pytest.skip("needs CINELOOM_TEST_MODELS, the folder that tools/export-models prints")
    return f"--models={shared / 'models'}:{exported}"


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """Three shots of two seconds, at 25 frames a second. Tests must not change it."""
    path = tmp_path_factory.mktemp("plain") / "plain.mov"
    return make_film(path, options=["-c:a", "pcm_s16le", "-crf", 12])


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A film of many ranges and two short ones, one with subtitles. Tests must not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    make_film(folder / "long.mp4", [40 + 7 * (shot % 9) for shot in range(45)], seed=2)
    make_film(folder / "short.mkv", seed=3)
    make_film(folder / "inner/talk.ts", seed=4)
    (folder / "inner/talk.srt").write_text("1\n00:00:02,200 --> 00:00:03,500\nMind the lantern\n")
    return folder


@pytest.fixture
def archives(tmp_path):
    return tmp_path / "archives"


@pytest.fixture
def edits(tmp_path):
    return tmp_path / "edits"


@pytest.fixture
def llm(tmp_path, monkeypatch):
    forget_network_settings(monkeypatch)
    monkeypatch.setenv("MOCK_KEY", "sesame-0123456789")
    with mock_model(tmp_path) as model:
        yield model


@pytest.fixture
def judge(tmp_path, monkeypatch):
    forget_network_settings(monkeypatch)
    with mock_judge(tmp_path) as mock:
        yield mock


@pytest.fixture(scope="session")
def drama(tmp_path_factory):
    """The archives of a film of 45 shots, with a line in each. Tests must not change them."""
    folder = tmp_path_factory.mktemp("drama")
    make_film(folder / "films/drama.mp4", [50] * 45, seed=5, options=["-an"])
    speakers = ["Ann", "Bo"] * 15 + ["Cy", "Ann"] * 8
    cues = [
        f"{clock(2 * shot + 0.3)} --> {clock(2 * shot + 1.7)}\n"
        f"<v {speakers[shot]}>I count {shot + 1} herons"
        for shot in range(45)
    ]
    (folder / "films/drama.vtt").write_text("\n\n".join(["WEBVTT", *cues]) + "\n")
    note = "WEBVTT\n\n00:00:02.100 --> 00:00:03.900\nA ferry leaves the quay.\n"
    (folder / "films/drama.descriptions.vtt").write_text(note)
    cineloom("analyze", folder / "films", "--out", folder / "archives", "--profile", "fast")
    return folder


@pytest.fixture
def untold(drama, archives):
    """A copy of those archives, to which a model can add."""
    return shutil.copytree(drama / "archives", archives)
