"""Runs the built program as a user would, and reads what it leaves."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
CINELOOM = Path(os.environ.get("CINELOOM_PROGRAM", ROOT / "build/bin/cineloom"))
TIMEOUT_SECONDS = 300


def cineloom(*arguments, code=0, launcher=(), **options):
    done = subprocess.run(
        [*launcher, CINELOOM, *map(str, arguments)],
        capture_output=True,
        text=True,
        errors="surrogateescape",
        timeout=TIMEOUT_SECONDS,
        **options,
    )
    assert done.returncode in (code if isinstance(code, tuple) else [code]), (
        done.stdout + done.stderr
    )
    return done


@contextlib.contextmanager
def started(*arguments):
    process = subprocess.Popen(
        [CINELOOM, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=TIMEOUT_SECONDS)


def wait_until(condition, job=None):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert job is None or job.poll() is None, f"the job ended first: {job.stderr.read()}"
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)


def live_processes():
    """The parent of each."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (path / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                parents[int(path.name)] = int(parent)
    return parents


def descendants(pid):
    """Children first, then theirs."""
    parents, found = live_processes(), [pid]
    for known in found:
        found += sorted(child for child, parent in parents.items() if parent == known)
    return found[1:]


def inspect(archive):
    return json.loads(cineloom("inspect", archive, "--json").stdout)


def analyze(film, archives):
    """Analyses one film, and returns what `inspect --json` says of it."""
    cineloom("analyze", film, "--out", archives, "--profile", "fast")
    return inspect(archives / f"{film.stem}.h5")


def compile_edit(archives, instruction, edits, *options, edit_id="e", code=0):
    """Compiles one instruction, and returns its folder."""
    words = ["--instruction", instruction, "--id", edit_id, "--out", edits, *options]
    cineloom("compile", archives, *words, code=code)
    return edits / edit_id


def read_json(path):
    return json.loads(path.read_text())


def status(folder):
    return read_json(folder / "status.json")


def units_run(folder):
    return status(folder)["films"]["units_run"]


def cuts_of(memory):
    return [shot["start"] for shot in memory["shots"][1:]]


def archive_data(path):
    """Every attribute and dataset of an archive by name, read with h5py alone."""
    data = {}

    def visit(name, node):
        data.update({f"{name}@{key}": np.asarray(node.attrs[key]).tolist() for key in node.attrs})
        if isinstance(node, h5py.Dataset):
            data[name] = node[...].tolist()

    with h5py.File(path) as file:
        visit("", file)
        file.visititems(visit)
    return data


def corpus_data(archives):
    return {path.name: archive_data(path) for path in archives.glob("*.h5")}


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
