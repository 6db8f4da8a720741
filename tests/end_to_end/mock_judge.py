"""A judge on loopback that speaks both APIs, and gives canned replies by each request's key.

It shows that the protocols and the arithmetic work, and nothing of any judge's accuracy."""

import base64
import contextlib
import json
import re
import threading
from collections import defaultdict
from types import SimpleNamespace

from mock_server import serving

MODEL = "judge-1"
JSON_TYPE = {"Content-Type": "application/json"}


def read_call(body):
    call = SimpleNamespace(body=body, media=[])
    if "contents" in body:
        parts = body["contents"][0]["parts"]
        call.system = body.get("systemInstruction", {"parts": [{"text": ""}]})["parts"][0]["text"]
        for part in (part["inlineData"] for part in parts if "inlineData" in part):
            call.media.append((part["mimeType"], base64.b64decode(part["data"])))
        call.temperature = body["generationConfig"]["temperature"]
        call.json_mode = body["generationConfig"].get("responseMimeType") == "application/json"
    else:
        *system, parts = (message["content"] for message in body["messages"])
        call.system = "".join(system)
        call.media = [(part["type"], None) for part in parts if part["type"] != "text"]
        call.temperature = body["temperature"]
        call.json_mode = body.get("response_format") == {"type": "json_object"}
    call.text = "\n".join(part["text"] for part in parts if "text" in part)
    listed = call.text.partition("Questions:\n")[2]
    call.questions = json.JSONDecoder().raw_decode(listed)[0] if listed else []
    call.types = [kind for kind, _ in call.media]
    return call


def completion(call, text):
    if "contents" in call.body:
        candidate = {"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 100}
        return {"candidates": [candidate], "usageMetadata": usage}
    choice = {"message": {"content": text}, "finish_reason": "stop"}
    return {"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}


def ave_key(call):
    stem = re.search(r"\[([^\]\n]+)\]", call.text)[1]
    return f"{stem}/{call.questions[0]['modality_tag'] if call.questions else 'realism'}"


class MockJudge:
    """The nth call under a key gets the nth of `.replies[key]`; the last repeats, and None fails.

    A reply may be a function of the call. `.key_of(call)` gives the key."""

    def __init__(self):
        self.replies, self.key_of, self.calls = {}, ave_key, defaultdict(list)
        self.deaf = False
        self.lock = threading.Lock()

    def __call__(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        if request.route.endswith("/v1/models"):
            status, reply = 200, {"data": [{"id": MODEL}, {"id": "judge-2"}]}
        elif not body:
            status, reply = (200, {}) if "/models/" in request.route else (404, {})
        elif b"Say OK." in body:
            status, reply = 200, {"choices": [{"message": {"content": "OK"}}]}
        else:
            status, reply = self.respond(read_call(json.loads(body)))
        request.send(status, json.dumps(reply).encode(), JSON_TYPE)

    def respond(self, call):
        if self.deaf and "input_audio" in call.types:
            return 400, {"error": {"message": "audio input is not supported"}}
        key = self.key_of(call)
        with self.lock:
            self.calls[key].append(call)
            replies = self.replies[key]
            text = replies[min(len(self.calls[key]), len(replies)) - 1]
        if callable(text):
            text = text(call)
        if text is None:
            return 503, {"error": {"message": "the judge is away"}}
        return 200, completion(call, text)

    def take_counts(self):
        """Of the calls since this was last asked, by key."""
        counts = {key: len(calls) for key, calls in self.calls.items()}
        self.calls.clear()
        return counts


@contextlib.contextmanager
def mock_judge(folder):
    """`.options(**fields)` writes a configuration, and gives the words that choose it."""
    judge = MockJudge()
    with serving(judge) as server:

        def options(api="gemini", **fields):
            url = server.url + ("/v1beta" if api == "gemini" else "/v1")
            entry = {"api": api, "url": url, "model": MODEL, "context_tokens": 128000}
            entry |= {"input_price": 1, "output_price": 10}
            config = folder / "llms.yaml"
            config.write_text(json.dumps({"llms": {"mock": entry | fields}}))
            return ["--config", config, "--llm", "mock"]

        judge.options, judge.release = options, server.release
        yield judge


def comparable(value, key=""):
    """Without times, and without the wording of what is meant for people."""
    if key == "warnings":
        return [warning.split(":")[0] for warning in value]
    if key in ("error", "warning"):
        return bool(value)
    if isinstance(value, dict):
        times = ("generated_at", "time", "timestamp")
        return {name: comparable(part, name) for name, part in value.items() if name not in times}
    if isinstance(value, list):
        return [comparable(part) for part in value]
    # True, 1 and 1.0 are equal in Python, and must not be here.
    return type(value).__name__, value
