"""Runs under the MCP SDK's Python, and connects it to the server on the command line.

Prints the server's tools, then the result of each call that it reads. Each is one line of JSON.
"""

import asyncio
import json
import os
import sys

from jsonschema import Draft202012Validator  # type: ignore
from mcp import Client, StdioServerParameters  # type: ignore


async def main(command: str, *args: str) -> None:
    server = StdioServerParameters(command=command, args=list(args), env=dict(os.environ))
    async with Client(server, read_timeout_seconds=60) as client:
        listing = await client.list_tools()
        for tool in listing.tools:
            for schema in filter(None, (tool.input_schema, tool.output_schema)):
                Draft202012Validator.check_schema(schema)
        print(listing.model_dump_json(by_alias=True), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            # The SDK checks each result against the tool's output schema.
            result = await client.call_tool(**json.loads(line))
            print(result.model_dump_json(by_alias=True), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
