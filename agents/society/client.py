"""Talks to a running society over its HTTP API. Imports little, so that commands start quickly."""

import json
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


class NoResult(Exception):
    pass


def call(folder: Path, method: str, path: str, body: object = None) -> Any:
    try:
        access = json.loads((folder / "access.json").read_bytes())
        connection = HTTPConnection(urlsplit(access["web"]).netloc, timeout=600)
        headers = {"Authorization": f"Bearer {access['token']}", "Content-Type": "application/json"}
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request(method, path, sent, headers)
        response = connection.getresponse()
        answer = json.load(response)
    except (OSError, HTTPException, ValueError):
        hint = 'start it with "shopfolk start" or "shopfolk demo"'
        raise NoResult(f"Shopfolk is not running on {folder}; {hint}") from None
    if response.status >= 400:
        raise NoResult(answer["error"])
    return answer
