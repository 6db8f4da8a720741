"""A language model's server that speaks both APIs, and fills in whatever schema it is given.

It shows that the protocol and the accounting work, and nothing of any model's accuracy."""

import base64
import contextlib
import json
import math
import random
import threading
import time
import zlib
from types import SimpleNamespace

from mock_server import serving

MODEL = "mock-1"
PROSE = "a tall figure crosses the wet courtyard while others argue about money near its gate"
# Google's rules of thumb, which owe nothing to the program's own way of guessing.
LETTERS_TO_A_TOKEN, TOKENS_TO_A_PICTURE = 4, 258


def tokens(text):
    return math.ceil(len(text) / LETTERS_TO_A_TOKEN)


def fill(schema, dice):
    kind = schema["type"]
    if "enum" in schema:
        return dice.choice(schema["enum"])
    if kind == "object":
        return {name: fill(part, dice) for name, part in schema["properties"].items()}
    if kind == "array":
        count = dice.randint((schema["maxItems"] + 1) // 2, schema["maxItems"])
        return [fill(schema["items"], dice) for _ in range(count)]
    if kind == "integer":
        return dice.randint(schema["minimum"], schema["maximum"])
    most_words = schema["maxLength"] // 10
    return " ".join(dice.choices(PROSE.split(), k=dice.randint(most_words * 2 // 3, most_words)))


def obedient(call):
    """A reply that depends on the question alone."""
    reply = fill(call.schema, random.Random(zlib.crc32(call.text.encode())))
    for act in reply.get("acts", []):
        act["events"] = [act["first_event"]]
    if "arc" in reply and "enum" not in str(call.schema["properties"]["arc"]):
        own = int(call.text.split("\nEvent")[1].lstrip("s ").split()[0].strip(",:"))
        for part in [reply["description"], *reply["arc"]]:
            part["events"] = [own]
    return reply


def read_gemini_call(body, files):
    parts = [part for turn in body["contents"] for part in turn["parts"]]
    system = "".join(part["text"] for part in body["systemInstruction"]["parts"])
    config, schema, media = body["generationConfig"], None, []
    for part in parts:
        if inline := part.get("inlineData"):
            media.append((inline["mimeType"], inline["data"]))
        elif file := part.get("fileData"):
            media.append((file["mimeType"], base64.b64encode(files[file["fileUri"]]).decode()))
    if "responseJsonSchema" in config:
        # The prompt's copy has the lengths of strings too, which this API does not take.
        schema = json.JSONDecoder().raw_decode(system, system.index('{"type"'))[0]
        assert schema["required"] == config["responseJsonSchema"]["required"]
    return system, parts, media, schema, config.get("thinkingConfig", {}).get("thinkingBudget", 0)


def read_openai_call(body):
    system, *turns = (turn["content"] for turn in body["messages"])
    parts = [p for t in turns for p in ([{"text": t}] if isinstance(t, str) else t)]
    media = []
    for part in parts:
        if "image_url" in part:
            media.append(("image/jpeg", part["image_url"]["url"].split(",")[1]))
        elif sound := part.get("input_audio"):
            media.append(("audio/" + sound["format"], sound["data"]))
    schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
    return system, parts, media, schema, 0


def read_call(body, files):
    """`media` is (type, Base64) in order. `schema` is None for a benchmark's raw question."""
    read = read_gemini_call(body, files) if "contents" in body else read_openai_call(body)
    system, parts, media, schema, thinking = read
    text = "\n".join(part["text"] for part in parts if "text" in part)
    call = SimpleNamespace(body=body, system=system, text=text, media=media, schema=schema)
    call.pictures, call.videos, call.sounds = (
        [data for mime, data in media if mime.startswith(kind)]
        for kind in ("image", "video", "audio")
    )
    properties = schema["properties"] if schema else ()
    call.shots = [int(key[5:]) for key in properties if key.startswith("shot_")]
    call.tokens_in = tokens(system + text) + TOKENS_TO_A_PICTURE * len(call.pictures + call.videos)
    call.thinking, call.tokens_out, call.answered = thinking, 0, False
    return call


class Blocked:
    pass


def completion(call, content):
    blocked = content is Blocked
    text = "" if blocked else content if isinstance(content, str) else json.dumps(content)
    call.tokens_out = tokens(text) + call.thinking
    if "contents" not in call.body:
        choice = {"message": {"content": None if blocked else text}}
        choice["finish_reason"] = "content_filter" if blocked else "stop"
        usage = {"prompt_tokens": call.tokens_in, "completion_tokens": call.tokens_out}
        return {"choices": [choice], "usage": usage}
    usage = {"promptTokenCount": call.tokens_in, "candidatesTokenCount": tokens(text)}
    usage["thoughtsTokenCount"] = call.thinking
    usage["totalTokenCount"] = call.tokens_in + call.tokens_out
    if blocked:
        return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
    candidate = {"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": usage}


class MockModel:
    """`.answer(call)` gives a reply as an object or a text, or Blocked, or (status, body).

    Unless `.hears`, it refuses sound as llama-server does, and counts that in `.refused`.
    `.files` holds what Gemini's Files API was sent, by address."""

    def __init__(self):
        self.answer, self.calls, self.key = obedient, [], None
        self.open = self.most_open = 0
        self.hears, self.refused, self.files = True, 0, {}
        self.lock = threading.Lock()

    def __call__(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        headers = {"Content-Type": "application/json"}
        if "/files" in request.route:
            status, reply = self.keep_file(request, body, headers)
        else:
            status, reply = self.respond(request, body)
        request.send(status, json.dumps(reply).encode(), headers)

    def keep_file(self, request, body, headers):
        origin, command = f"http://{request.headers['Host']}", "X-Goog-Upload-Command"
        if request.headers.get(command) == "start":
            headers["x-goog-upload-url"] = f"{origin}/upload/{json.loads(body)['file']['name']}"
            return 200, {}
        name = request.route[request.route.index("files/") :]
        uri = f"{origin}/v1beta/{name}"
        if command in request.headers:
            self.files[uri] = body
            return 200, {"file": {"name": name, "uri": uri, "state": "PROCESSING"}}
        if uri not in self.files:
            return 403, {"error": {"message": "You do not have permission to access the File"}}
        size = str(len(self.files[uri]))
        return 200, {"name": name, "uri": uri, "state": "ACTIVE", "sizeBytes": size}

    def respond(self, request, body):
        sent = request.headers.get("x-goog-api-key") or request.headers.get("Authorization", "")
        if self.key and not sent.endswith(self.key):
            return 401, {"error": {"message": f"Incorrect API key provided: {sent}"}}
        if request.route.endswith("/v1/models"):
            return 200, {"object": "list", "data": [{"id": MODEL}]}
        if request.route.endswith(f"/models/{MODEL}"):
            return 200, {"name": f"models/{MODEL}", "inputTokenLimit": 1 << 20}
        if not body:
            return 404, {"error": {"message": "not found"}}
        body = json.loads(body)
        if body.get("model", MODEL) != MODEL:
            return 404, {"error": {"message": "no such model", "code": "model_not_found"}}
        if len(body.get("messages", ())) < 2 and "systemInstruction" not in body:
            return 200, {"choices": [{"message": {"content": "OK"}, "finish_reason": "stop"}]}
        call = read_call(body, self.files)
        with self.lock:
            if call.sounds and not self.hears:
                self.refused += 1
                return 500, {"error": {"message": "audio input is not supported"}}
            call.time = time.monotonic()
            self.calls.append(call)
            self.open += 1
            self.most_open = max(self.most_open, self.open)
        content = self.answer(call)
        with self.lock:
            self.open -= 1
        call.answered = True
        return content if isinstance(content, tuple) else (200, completion(call, content))

    def dollars(self):
        """At US$1.25 in and US$10 out a million."""
        return sum(1.25 * c.tokens_in + 10 * c.tokens_out for c in self.calls if c.tokens_out) / 1e6


@contextlib.contextmanager
def mock_model(folder):
    """`.options(**fields)` writes a configuration, and gives the words that choose it."""
    model = MockModel()
    with serving(model) as server:

        def options(api="openai", **fields):
            url = server.url + ("/v1beta" if api == "gemini" else "/v1")
            entry = {"api": api, "url": url, "model": MODEL, "context_tokens": 32000}
            entry |= {"input_price": 1.25, "output_price": 10, "key_variables": ["MOCK_KEY"]}
            config = folder / "llms.yaml"
            config.write_text(json.dumps({"llms": {"mock": entry | fields}}))
            return ["--config", config, "--llm", "mock"]

        model.url, model.options, model.release = server.url, options, server.release
        yield model
