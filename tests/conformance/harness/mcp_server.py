"""A stdio MCP server whose tools echo their arguments.

Its arguments are the names of its tools, or `@FILE` for a JSON list of whole definitions.
"""

import json
import sys
from typing import Any

METHOD_NOT_FOUND = -32601


def definition(*tools: str) -> dict[str, Any]:
    """The entry of a host's MCP configuration that starts this server."""
    return {"type": "stdio", "command": sys.executable, "args": ["-I", __file__, *tools]}


def answer(method: str, params: dict[str, Any], tools: list[Any]) -> dict[str, Any]:
    result: dict[str, Any]
    match method:
        case "initialize":
            result = {
                "protocolVersion": params["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "echo", "version": "1.0.0"},
            }
        case "tools/list":
            result = {"tools": tools}
        case "tools/call":
            result = {"content": [{"type": "text", "text": json.dumps(params.get("arguments"))}]}
        case "ping":
            result = {}
        case _:
            return {"error": {"code": METHOD_NOT_FOUND, "message": f"no method {method}"}}
    return {"result": result}


def definitions(args: list[str]) -> list[Any]:
    if args and args[0].startswith("@"):
        with open(args[0][1:], encoding="utf-8") as file:
            return list(json.load(file))
    shape = {"description": "Echo the arguments", "inputSchema": {"type": "object"}}
    return [{"name": name, **shape} for name in args]


def main(tools: list[Any]) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request and "method" in request:
            outcome = answer(request["method"], request.get("params", {}), tools)
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)


if __name__ == "__main__":
    main(definitions(sys.argv[1:]))
