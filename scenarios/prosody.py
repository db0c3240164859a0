"""Runs Prosody on loopback, for tests and benchmarks against a real XMPP server."""

import json
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Any, Self

from agents.society.xmpp.certificate import self_signed

_CONFIGURATION = """
run_as_root = true
pidfile = "{folder}/prosody.pid"
data_path = "{folder}/data"
certificates = "{folder}"
log = {{ warn = "{folder}/prosody.log" }}
interfaces = {{ "127.0.0.1" }}
c2s_ports = {{ {port} }}
modules_enabled = {{ "roster", "saslauth", "tls", "disco", "ping", "adhoc", {recorder} }}
plugin_paths = {{ "{folder}" }}
modules_disabled = {{ "s2s", "offline" }}
authentication = "internal_plain"
network_settings = {{ nagle = false }}
network_default_read_size = 65536
gc = {{ mode = "incremental", threshold = 200, speed = 200 }}
VirtualHost "localhost"
ssl = {{ certificate = "{folder}/localhost.crt", key = "{folder}/localhost.key" }}
"""
# A plugin that notes each stanza that the server delivers, and to whom.
_RECORDER = """
module:set_global()
local filters, json = require "util.filters", require "util.json"
local file = assert(io.open(module:get_directory() .. "/stanzas.jsonl", "a"))
filters.add_filter_hook(function(session)
  filters.add_filter(session, "stanzas/out", function(stanza)
    if session.username then
      file:write(json.encode({ session.username, tostring(stanza) }), "\\n")
      file:flush()
    end
    return stanza
  end)
end)
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for_port(port: int, process: "subprocess.Popen[Any]", seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"{process.args!r} did not open port {port}")


class Prosody:
    def __init__(self, folder: Path, *, recording: bool = False) -> None:
        if shutil.which("prosody") is None:
            raise FileNotFoundError("prosody is not installed")
        self.port = free_port()
        self._configuration = folder / "prosody.cfg.lua"
        (folder / "data").mkdir(parents=True)
        for suffix, pem in zip(("crt", "key"), self_signed("localhost"), strict=True):
            (folder / f"localhost.{suffix}").write_text(pem)
        (folder / "mod_recorder.lua").write_text(_RECORDER)
        recorder = '"recorder"' if recording else ""
        self._configuration.write_text(
            _CONFIGURATION.format(folder=folder, port=self.port, recorder=recorder)
        )
        # The [xmpp] section of a society that runs on this server.
        self.settings = {
            "host": "127.0.0.1",
            "port": self.port,
            "certificate": str(folder / "localhost.crt"),
            "register_with": ["prosodyctl", "--config", str(self._configuration), "register"],
        }

    def delivered(self) -> list[tuple[str, str]]:
        """If it is recording, each stanza so far, after the name of the account that got it."""
        *lines, _ = self._configuration.with_name("stanzas.jsonl").read_text("utf-8").split("\n")
        return [(name, stanza) for name, stanza in map(json.loads, lines)]

    def __enter__(self) -> Self:
        command = ["prosody", "-F", "--config", str(self._configuration)]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for_port(self.port, self._process)
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
