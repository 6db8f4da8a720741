"""tools/serve-llm, with a script that prints its arguments in the server's place, and for real."""

import json
import os
import socket
import subprocess

import pytest
from llama_server import DIRECT, MODEL, SERVE_LLM, free_port, llama_server
from program import TIMEOUT_SECONDS

FILES = ["SmolVLM-256M-export.gguf", "mmproj-SmolVLM-256M-export.gguf"]


@pytest.fixture
def weights(tmp_path):
    folder = tmp_path / 'my "own" weights'
    folder.mkdir()
    for name in FILES:
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def serve(weights, tmp_path, monkeypatch):
    server = tmp_path / "llama-server"
    server.write_text('#!/bin/sh\nprintf "%s\\n" "$PPID" "$@"\n')
    server.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def run(*options, code=0):
        words = [SERVE_LLM, "--models", weights, "--model", MODEL, f"--port={free_port()}"]
        done = subprocess.run(
            [*words, *map(str, options)], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    return run


def test_the_server_on_the_path_takes_its_place(serve, weights):
    port = free_port()
    done = serve("--port", port, "--context=1000", "--parallel", 3, "--", "--path", "a b")
    advice, parent, *words = done.stdout.splitlines()
    assert advice.endswith(f"--llm-url http://127.0.0.1:{port}/v1 --llm-model {MODEL}")
    assert int(parent) == os.getpid()
    value_of = dict(zip(words, words[1:], strict=False))
    assert (value_of["--host"], value_of["--port"]) == ("127.0.0.1", str(port))
    assert (value_of["--ctx-size"], value_of["--parallel"]) == ("3000", "3")
    assert [value_of["--model"], value_of["--mmproj"]] == [str(weights / name) for name in FILES]
    assert words[-2:] == ["--path", "a b"]


def test_a_busy_port_is_named(serve):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"port {port} is in use" in serve("--port", port, code=2).stderr


def test_nothing_starts_without_sound_weights(serve, weights):
    (weights / "Qwen3VL-4B-Instruct-Q4_K_M.gguf").write_text("cut short")
    done = serve("--model", "qwen3-vl-4b", code=1)
    assert "does not match its checksum" in done.stderr and not done.stdout
    (weights / FILES[1]).unlink()
    assert FILES[1] in serve(code=1).stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--port 70000", "from 1 to 65535"),
        ("--context 8k", "whole number"),
        ("--parallel", "needs a value"),
        ("--threads 4", "go after --"),
        ("--build vulkan", "auto, cpu, cuda"),
        ("--model gpt", "qwen3-vl-4b"),
        ("--model sface", "not a chat model"),
    ],
)
def test_bad_usage(serve, words, complaint):
    assert complaint in serve(*words.split(), code=2).stderr


def test_the_real_server_answers_and_takes_pictures(models):
    question = {"role": "user", "content": "What is the capital of France?"}
    body = json.dumps({"messages": [question], "temperature": 0, "max_tokens": 12}).encode()
    with llama_server(models) as url:
        reply = json.load(DIRECT.open(f"{url}/chat/completions", body, TIMEOUT_SECONDS))
        properties = json.load(DIRECT.open(url.removesuffix("v1") + "props"))
    assert reply["model"] == MODEL and "Paris" in reply["choices"][0]["message"]["content"]
    assert properties["modalities"]["vision"]
