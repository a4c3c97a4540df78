"""A server on the loopback interface that answers as the Hugging Face hub does."""

import hashlib
import ssl
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


@dataclass
class Request:
    method: str
    path: str
    authorization: str | None


class StandInHub:
    """Serves `files` as the model `name`. Tests replace `answer` to make it misbehave."""

    def __init__(self, name: str, files: dict[str, bytes], tls: ssl.SSLContext | None = None) -> None:
        self.name = name
        self.files = dict(files)
        self.commit = "1" * 40
        self.requests: list[Request] = []
        self.answer: Callable[[str], Reply] = self.resolve
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                hub.requests.append(Request(self.command, self.path, self.headers["Authorization"]))
                reply = hub.answer(self.path)
                # As on some mirrors, only HEAD names the commit.
                headers = {"Content-Length": str(len(reply.body)), **reply.headers}
                if self.command == "GET":
                    headers.pop("X-Repo-Commit", None)
                self.send_response(reply.status)
                for header, value in headers.items():
                    self.send_header(header, value)
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(reply.body)

            def do_HEAD(self) -> None:
                self.do_GET()

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> StandInHub:
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def resolve(self, path: str) -> Reply:
        name, _, rest = path[1:].partition("/resolve/")
        revision, _, file = rest.partition("/")
        if name != self.name:
            return Reply(401)
        if revision not in ("main", self.commit):
            return Reply(404, {"X-Error-Code": "RevisionNotFound"})
        if file not in self.files:
            return Reply(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": self.commit})
        etag = hashlib.sha256(self.files[file]).hexdigest()
        return Reply(200, {"X-Repo-Commit": self.commit, "ETag": f'W/"{etag}"'}, self.files[file])
