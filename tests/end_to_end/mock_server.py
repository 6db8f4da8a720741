"""An HTTP server on loopback that answers as a test tells it to."""

import contextlib
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        self.route, self.query = parts.path, dict(parse_qsl(parts.query))
        seen = SimpleNamespace(target=self.path, query=self.query, headers=self.headers)
        seen.time = time.monotonic()
        self.server.requests.append(seen)
        answer = self.server.script.pop(0) if self.server.script else self.server.usual
        with contextlib.suppress(ConnectionError):
            answer(self)

    do_CONNECT = do_POST = do_GET

    def send(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def reply(status, body=b"", headers=None):
    return lambda request: request.send(status, body, headers)


@contextlib.contextmanager
def serving(usual, tls=None):
    """Answers with each of `.script` once, and then with `.usual`. `.release` ends any stall."""
    with Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.usual, server.script, server.requests = usual, [], []
        server.release = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.release.set()
            server.shutdown()


def forget_network_settings(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith(("_proxy", "_ca_bundle")) or name.startswith(("HF_", "SSL_CERT")):
            monkeypatch.delenv(name)
