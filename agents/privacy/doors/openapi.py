"""The API's description in OpenAPI 3.1, made from the action declarations."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

from pydantic.json_schema import models_json_schema

from agents.privacy.actions import transfer
from agents.privacy.actions.declaration import Action, ListArguments

Json = dict[str, Any]
_PLACEHOLDER = re.compile(r"\{(\w+)[^/]*\}")  # aiohttp allows a pattern after the name
_WITHOUT_BODY = ("GET", "DELETE")
_ERROR = {
    "type": "object",
    "properties": {"error": {"type": "string"}, "code": {"type": "string"}},
    "required": ["error"],
}
_PAGE = {
    "type": "object",
    "properties": {
        "items": {"type": "array", "items": {"type": "object"}},
        "next": {"type": ["string", "null"], "description": "The `cursor` of the next page."},
    },
    "required": ["items", "next"],
}


def document(topics: Mapping[str, Sequence[Action[Any]]]) -> Json:
    actions = [(topic, action) for topic, actions in topics.items() for action in actions]
    references, definitions = models_json_schema(
        [(action.arguments, "validation") for _, action in actions],
        ref_template="#/components/schemas/{model}",
    )
    schemas = definitions["$defs"]
    paths: dict[str, Json] = {"/api/commands": {"post": _command()}, **_files()}
    for topic, action in actions:
        method, path = action.route.split()
        schema = schemas[references[action.arguments, "validation"]["$ref"].rpartition("/")[2]]
        operations = paths.setdefault(_PLACEHOLDER.sub(r"{\1}", path), {})
        operations[method.lower()] = {"tags": [topic], **_operation(action, schema)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Shopfolk", "version": version("shopfolk")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": "From access.json."}
            },
            "responses": {
                "Refusal": _response("The request was refused, and `error` says why.", _ERROR),
                "Failure": _response("An agent failed, is down or did not answer in time.", _ERROR),
            },
        },
    }


def _operation(action: Action[Any], schema: Json) -> Json:
    method, path = action.route.split()
    in_path = _PLACEHOLDER.findall(path)
    fields = {name: field for name, field in schema["properties"].items() if name not in in_path}
    required = [name for name in schema.get("required", ()) if name in fields]
    answer = _PAGE if issubclass(action.arguments, ListArguments) else {"type": "object"}
    operation: Json = {
        "operationId": action.name,
        "summary": " ".join(action.summary.split()),
        "parameters": [
            _parameter(name, "path", schema["properties"][name], True) for name in in_path
        ],
        "responses": _responses(answer),
    }
    if action.commands:
        usages = ", ".join(f"`{command.usage}`" for command in action.commands)
        operation["description"] = f"In chat: {usages}."
    if method in _WITHOUT_BODY:
        operation["parameters"] += [
            _parameter(name, "query", field, name in required) for name, field in fields.items()
        ]
    else:
        body = schema | {"properties": fields, "required": required}
        operation["requestBody"] = {"required": bool(required), "content": _json(body)}
    return operation


def _command() -> Json:
    """Not an action, because it runs any of them."""
    body = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
    return {
        "operationId": "command",
        "summary": "Any chat command, answered both as `text` and as `data`.",
        "requestBody": {"required": True, "content": _json(body)},
        "responses": _responses({"type": "object", "required": ["text", "data"]}),
    }


def _files() -> dict[str, Json]:
    """Import and export again, with the file itself as the body."""
    file: Json = {"application/octet-stream": {}}
    options = transfer.start_import.arguments.model_json_schema()["properties"]
    choices = transfer.export.arguments.model_json_schema()["properties"]
    upload = {
        "operationId": "import_file",
        "summary": "Imports the file that is the body.",
        "parameters": [
            _parameter(name, "query", field, False)
            for name, field in options.items()
            if name != "content"
        ],
        "requestBody": {"required": True, "content": file},
        "responses": _responses({"type": "object"}),
    }
    download = {
        "operationId": "export_file",
        "summary": "An export, as a file to save.",
        "parameters": [
            _parameter(name, "path" if name == "name" else "query", field, name == "name")
            for name, field in choices.items()
        ],
        "responses": _responses({}) | {"200": {"description": "The file.", "content": {"*/*": {}}}},
    }
    return {"/api/import/file": {"post": upload}, "/api/export/{name}": {"get": download}}


def _responses(answer: Mapping[str, Any]) -> Json:
    return {
        "200": _response("Done.", answer),
        "4XX": {"$ref": "#/components/responses/Refusal"},
        "5XX": {"$ref": "#/components/responses/Failure"},
    }


def _parameter(name: str, place: str, schema: Json, required: bool) -> Json:
    described = {"description": schema["description"]} if "description" in schema else {}
    return {"name": name, "in": place, "required": required, "schema": schema, **described}


def _response(description: str, schema: Mapping[str, Any]) -> Json:
    return {"description": description, "content": _json(schema)}


def _json(schema: Mapping[str, Any]) -> Json:
    return {"application/json": {"schema": schema}}
