"""A real llama-server with the smallest model that sees, started as a user would start it."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from http.client import HTTPException
from pathlib import Path

from program import ROOT, TIMEOUT_SECONDS

SERVE_LLM = ROOT / "tools/serve-llm"
MODEL = "smolvlm-256m-export"

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_healthy(port):
    try:
        DIRECT.open(f"http://127.0.0.1:{port}/health", timeout=5).close()
    except (OSError, HTTPException):  # Refused at first, then 503 while the model loads.
        return False
    return True


@contextlib.contextmanager
def llama_server(models, *options):
    """Yields what --llm-url takes. `models` is the fixture; `options` go to tools/serve-llm."""
    port = free_port()
    words = [SERVE_LLM, models, f"--model={MODEL}", f"--port={port}", "--build=cpu"]
    with tempfile.NamedTemporaryFile(prefix="llama-server-") as log:
        # Other tests share the cores, and ggml's threads spin while they wait for each other.
        command = [*words, "--context=8192", *map(str, options), "--", "--threads", "1"]
        # MKL encodes a picture sooner than this build's own kernels.
        environment = os.environ | {"MTMD_BACKEND_DEVICE": "BLAS"}
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not is_healthy(port):
                assert server.poll() is None, "the server ended"
                assert time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()
            try:
                server.wait(10)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()
            # pytest shows it if the test fails.
            print(Path(log.name).read_text(errors="replace")[-5000:])
