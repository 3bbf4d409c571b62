"""The headers of real agents, from a folder outside the repository."""

import re
from dataclasses import replace
from pathlib import Path

from .scene import Agent

# These keys name programs and addresses, which no host may start or contact here.
ACTIVE_KEYS = ("mcp-servers:", "mcpServers:", "mcp_servers:", "agent_card_", "hooks:")
SUFFIX = re.compile(r"(\.agent|\.chatmode)?\.md$")


def headers(folder: Path) -> list[Agent]:
    """Each path is a bare file name without a suffix, and unique. So is each `name:`."""
    agents: list[Agent] = []
    for path in sorted(folder.rglob("*.md")):
        text = path.read_bytes().decode("utf-8")
        found = re.match(r"(---\r?\n)(.*?\n)(---[ \t]*\r?\n)", text, re.DOTALL)
        stem = f"{SUFFIX.sub('', path.name)}-{len(agents)}"
        if not found:
            agents.append(Agent(stem, (), opening="", closing=""))
            continue
        keys = re.split(r"\n(?=[^\s#-])", found[2].replace("\r\n", "\n").removesuffix("\n"))
        kept = [key for key in keys if not key.startswith(ACTIVE_KEYS)]
        header = tuple(f"name: {stem}" if key.startswith("name:") else key for key in kept)
        agents.append(Agent(stem, header, newline="\r\n" if "\r" in found[1] else "\n"))
    return agents


def named(agent: Agent, folder: str) -> Agent:
    """`agent` in `folder`, for a host that skips a file without a `name:`."""
    lacks_name = agent.header and not any(key.startswith("name:") for key in agent.header)
    header = (*agent.header, f"name: {agent.path}") if lacks_name else agent.header
    return replace(agent, path=f"{folder}/{agent.path}.md", header=header)
