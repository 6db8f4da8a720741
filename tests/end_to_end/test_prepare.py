"""`cineloom prepare`, against a hub on loopback, and a prepared job on a bare node."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hosts import PATH, need_namespaces
from mock_server import forget_network_settings, serving
from program import CINELOOM, TIMEOUT_SECONDS, cineloom, files_in, read_json, status

YUNET = "face_detection_yunet_2023mar.onnx"
FACES = "--model=yunet-2023mar"
NOBODY = 65534


@pytest.fixture
def hub(shared, tmp_path, monkeypatch):
    """It has only the face detector."""

    def answer(request):
        if request.route.endswith(YUNET):
            request.send(200, (shared / "models" / YUNET).read_bytes())
        else:
            request.send(404, headers={"X-Error-Code": "EntryNotFound"})

    forget_network_settings(monkeypatch)
    monkeypatch.delenv("CINELOOM_MODELS")
    monkeypatch.setenv("CINELOOM_HOME", str(tmp_path / "home"))
    with serving(answer) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.fixture
def job(tmp_path, monkeypatch):
    # Whatever Slurm this machine has is not to be asked.
    (tmp_path / "sbatch").write_text('#!/bin/sh\ncase "$*" in *=nowhere*) exit 1 ;; esac\n')
    (tmp_path / "sbatch").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    return tmp_path / "job.yaml"


def roles_missed(job, *options):
    said = cineloom("prepare", job, *options, code=1).stderr
    return {line.split()[4].rstrip(":") for line in said.splitlines() if "no weights for" in line}


def test_it_fetches_for_the_stages_that_the_job_has(hub, job, plain, drama):
    job.write_text(f"films: {plain}\n")
    analysing = roles_missed(job)
    assert {"speech_to_text", "text_embedding"} <= analysing
    assert "entailment" not in analysing
    assert "picture_query" in roles_missed(job, "--profile=full")

    job.write_text(f"archives: {drama / 'archives'}\ninstructions: [herons]\n")
    assert roles_missed(job) == {"text_embedding", "entailment"}
    job.write_text(job.read_text() + "llm: local\nsite: {server: {model: smolvlm-256m}}\n")
    job.with_name("llama-server").symlink_to("/bin/true")
    assert roles_missed(job) == {"text_embedding", "chat"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("films: absent", "cannot find"),
        ("instructions: [rain]", "no archives"),
        ("films: FILM\narchives: FILM/out", "cannot write"),
        ("films: FILM\nsite: {partition: nowhere}", "sbatch would refuse"),
        ("films: FILM\nsite: {launcher: absent-run}", "cannot find the launcher"),
        ("films: FILM\nsite: {setup: 'false'}", "setup failed"),
        ("films: FILM\nsite: {mpi_compiler: 'false'}", "cannot build the MPI module"),
        ("films: FILM\nllm: vllm\nsite: {server: {command: A=1 absent serve}}", "program absent"),
    ],
)
def test_what_would_fail_on_a_node_is_told_before_fetching(text, said, hub, job, plain):
    job.write_text(text.replace("FILM", str(plain)))
    assert said in cineloom("prepare", job, code=2).stderr
    assert hub.requests == []


def show_to_all(folders, spare):
    """Shell code for a mount namespace. It makes a way to each folder through any closed above."""
    code, covered = [], []
    for number, folder in enumerate(folders):
        code += [
            f"mkdir {spare}/{number}",
            f"mount --bind {shlex.quote(str(folder))} {spare}/{number}",
        ]
    for number, folder in enumerate(folders):
        closed = [above for above in folder.parents if not above.stat().st_mode & 1]
        if closed and closed[-1] not in covered:
            covered.append(closed[-1])
            code.append(f"mount -t tmpfs -o mode=755 tmpfs {shlex.quote(str(closed[-1]))}")
        place = shlex.quote(str(folder))
        code += [f"mkdir -p {place}", f"mount --bind -o ro {spare}/{number} {place}"]
    return "\n".join(code)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_prepared_job_needs_no_network_root_or_writable_home(ranks, hub, job, corpus):
    need_namespaces()
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        home, work = top / "home", top / "work"
        top.chmod(0o755)
        shutil.copytree(corpus / "inner", home / "films")
        (home / "job.yaml").write_text(
            f"films: films\narchives: {work}/archives\nout: {work}/edits\nprofile: fast\n"
            "editor: {title: Lantern}\ninstructions: [{id: e, instruction: the lantern line}]\n"
        )
        work.mkdir()
        os.chown(work, NOBODY, NOBODY)
        fetching = {"HOME": str(home), "HF_ENDPOINT": hub.url, "PATH": os.environ["PATH"]}
        assert YUNET in cineloom("prepare", home / "job.yaml", FACES, env=fetching).stdout
        before = files_in(home)

        installed = [CINELOOM.resolve().parents[1], Path(os.environ["CINELOOM_ENV"]).parent]
        node = show_to_all([*installed, home], top)
        # Ranks reach their launcher by loopback, which every node has.
        node += "\nip link set lo up" * (ranks > 1)
        node += f'\ncd /\nexec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "$@"'
        words = [CINELOOM.resolve(), "run", home / "job.yaml", FACES, f"--ranks={ranks}"]
        done = subprocess.run(
            ["unshare", "--net", "--mount", "bash", "-ec", node, "node", *words],
            env={"HOME": str(home), "PATH": PATH},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "yunet-2023mar" in str(status(work / "archives")["notes"])
        assert read_json(work / "edits/e/result.json")["status"] == "compiled"
        assert (work / "edits/e/video.mp4").stat().st_uid == NOBODY
        assert files_in(home) == before
