"""`onboard --login` against the authorization server of the official MCP SDK."""

import json
import sys
import unittest
from pathlib import Path

import harness
from harness.listener import free_port, listening
from harness.sdk import MCP_SDK
from harness.wire import Json
from harness.world import World, write

NEEDS = (MCP_SDK,)
TOKEN = "opaque-token-of-the-session"
BROWSER = f"#!{sys.executable}\nimport sys, urllib.request\nurllib.request.urlopen(sys.argv[1])\n"


class Login(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        browser = write(self.world.root / "browser", BROWSER)
        browser.chmod(0o755)
        self.world.environment["BROWSER"] = str(browser)

    def test_a_new_client_signs_in_and_the_token_is_kept_nowhere(self) -> None:
        self.serve("consents")
        report = self.world.agent_doctor("onboard", "notes", "--login", "--write")
        self.assertEqual([tool["name"] for tool in report["tools"]], ["list_notes"])
        self.assertNotIn(TOKEN, json.dumps(report))
        files = (path for path in self.world.root.rglob("*") if path.is_file())
        self.assertEqual([path for path in files if TOKEN.encode() in path.read_bytes()], [])

    def test_a_configured_client_signs_in_where_none_can_register(self) -> None:
        entry = self.serve("closed")
        self.assert_fails("--client-id")
        entry["oauth"] = {"clientId": "known", "callbackPort": 8123}
        write(self.world.home / ".claude.json", {"mcpServers": {"notes": entry}})
        self.world.environment["SECRET"] = "client-secret-of-known"
        flags = ["--host", "claude", "--login", "--client-secret", "SECRET"]
        self.assertEqual(len(self.world.agent_doctor("onboard", "notes", *flags)["tools"]), 1)

    def test_without_login_no_browser_opens(self) -> None:
        self.serve("consents")
        write(self.world.root / "browser", f"#!/bin/sh\ntouch {self.world.root}/opened\n")
        report = self.world.agent_doctor("onboard", "notes", status=2)
        self.assertIn("--login", report["issues"][0]["remediation"])
        self.assertFalse((self.world.root / "opened").exists())

    def test_refusal(self) -> None:
        self.serve("refuses")
        self.assert_fails("the user said no")

    def test_wrong_state(self) -> None:
        self.serve("wrong-state")
        self.assert_fails("`state` is wrong")

    def test_expired_code(self) -> None:
        self.serve("expired-code")
        self.assert_fails("expired")

    def test_expired_token(self) -> None:
        self.serve("expired-token")
        self.assert_fails("does not take the new token")

    def test_timeout(self) -> None:
        self.serve("consents")
        self.world.environment["BROWSER"] = "true"
        self.assert_fails("no answer came", "--login-timeout", "1s")

    def serve(self, behaviour: str) -> Json:
        port, script = free_port(), Path(harness.__file__).with_name("oauth_server.py")
        command = [str(MCP_SDK.program("python")), "-I", str(script), str(port), behaviour, TOKEN]
        origin = self.enterContext(listening(self.world, port, command, {}))
        entry: Json = {"type": "http", "url": f"{origin}/mcp"}
        write(self.world.workspace / ".vscode/mcp.json", {"servers": {"notes": entry}})
        return entry

    def assert_fails(self, cause: str, *flags: str) -> None:
        report = self.world.agent_doctor("onboard", "notes", "--login", "--write", *flags, status=2)
        self.assertIn(cause, json.dumps(report["issues"]))
        self.assertNotIn(TOKEN, json.dumps(report))
        self.assertFalse(self.world.store.exists())
