"""The formats of the model APIs that hosts speak."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

Json = dict[str, Any]
Reply = tuple[str, str]  # Content type and body.

LAST_WORDS = "Done."
# Gemini CLI puts these around the result of an MCP tool.
UNTRUSTED_TAGS = re.compile(r"\A<untrusted_context>\n|\n</untrusted_context>\Z")


@dataclass(frozen=True)
class ToolCall:
    """A call of a tool, named as the host offers it."""

    name: str
    arguments: Json = field(default_factory=dict)


# A subagent of Gemini CLI that ends in any other way is asked again.
COMPLETE_TASK = ToolCall("complete_task", {"result": LAST_WORDS})


def messages(request: Json, call: ToolCall | None) -> Reply:
    """Anthropic's Messages API, as an event stream."""
    if call:
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": LAST_WORDS}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
        "usage": usage,
    }
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    events: list[Json] = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]
    stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return "text/event-stream", stream


def chat_completions(request: Json, call: ToolCall | None) -> Reply:
    """OpenAI's chat completions, streamed if the request asks for that."""
    message: Json = {"role": "assistant", "content": None if call else LAST_WORDS}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        message["tool_calls"] = [
            {"index": 0, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
        ]
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    completion = {
        "id": f"chatcmpl-{uuid4().hex}",
        "created": 0,
        "model": request["model"],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }
    if request.get("stream"):
        completion |= {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
        return "text/event-stream", f"data: {json.dumps(completion)}\n\ndata: [DONE]\n\n"
    completion |= {"object": "chat.completion", "choices": [choice | {"message": message}]}
    return "application/json", json.dumps(completion)


def generate_content(request: Json, call: ToolCall | None) -> Reply:
    """Google's Gemini API, as an event stream."""
    if not call and COMPLETE_TASK.name in tool_names(request):
        call = COMPLETE_TASK
    part: Json = {"text": LAST_WORDS}
    if call:
        part = {"functionCall": {"name": call.name, "args": call.arguments}}
    response = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
    return "text/event-stream", f"data: {json.dumps(response)}\n\n"


def tool_names(request: Json) -> set[str]:
    """The tools that a request offers, in any format."""
    entries = request.get("tools") or []
    tools = (tool for entry in entries for tool in entry.get("functionDeclarations", [entry]))
    return {tool.get("function", tool)["name"] for tool in tools}


def tool_results(request: Json) -> list[str]:
    """The text of each tool result in the conversation so far, in any format."""
    results = []
    for part in (part for content in request.get("contents", []) for part in content["parts"]):
        if response := part.get("functionResponse", {}).get("response"):
            text = response.get("output") or response["error"]
            results.append(UNTRUSTED_TAGS.sub("", text))
    for message in request.get("messages", []):
        if message["role"] == "tool":
            results.append(message["content"])
        elif isinstance(blocks := message.get("content"), list):
            results += [block["content"] for block in blocks if block["type"] == "tool_result"]
    return [result if isinstance(result, str) else result[0]["text"] for result in results]


# By the end of the path, since the Gemini API has the model's name before it.
REPLIES: dict[str, Callable[[Json, ToolCall | None], Reply]] = {
    "/v1/messages": messages,
    "/v1/chat/completions": chat_completions,
    ":streamGenerateContent": generate_content,
}
