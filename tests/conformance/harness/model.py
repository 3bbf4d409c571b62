"""A stub model that records what hosts send, and answers from a script."""

import json
from collections import deque
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import partial
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

from . import wire
from .loopback import serving
from .wire import Json, ToolCall


class Model:
    """Makes each of `calls` in turn, one a request, and then ends the conversation."""

    def __init__(self, calls: Iterable[ToolCall] = ()) -> None:
        self.requests: list[Json] = []
        self.pending = deque(calls)

    def serving(self) -> AbstractContextManager[str]:
        return serving(partial(Handler, self))

    def answer(self, request: Json) -> ToolCall | None:
        self.requests.append(request)
        # A host's side requests, such as one for a title, have no tools.
        return self.pending.popleft() if self.pending and request.get("tools") else None

    @property
    def offered(self) -> set[str]:
        """The name of every tool that any request offered."""
        return {name for request in self.requests for name in wire.tool_names(request)}

    @property
    def results(self) -> list[str]:
        """The text that each tool call returned, in order."""
        return max((wire.tool_results(request) for request in self.requests), key=len)


class Handler(BaseHTTPRequestHandler):
    def __init__(self, model: Model, *connection: object) -> None:
        self.model = model
        super().__init__(*connection)  # type: ignore[arg-type]

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        reply = next((reply for end, reply in wire.REPLIES.items() if path.endswith(end)), None)
        if reply is None:
            self.send_error(404)
            return
        request = json.loads(body)
        content_type, text = reply(request, self.model.answer(request))
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests out of the test report."""
