"""The v1 methods that Community Edition 1.3.1 lacks, from the v1 client of Plane's Python SDK.

As for v2, each method is called with marked arguments and stopped at its request. paid.toml
gives the names.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args
from unittest.mock import patch
from urllib.parse import urlsplit

from plane import PlaneClient

from parts import Json, Parts, Resources, lookup
from schemas import record, with_example
from sdk import (
    MARK,
    annotation,
    body_schema,
    camel,
    first_choice,
    is_mapping,
    is_model,
    marked,
    marks_in,
    query_parameter,
)

SHAPING = {"fields": True, "expand": True, "order_by": False}


@dataclass
class Sent(BaseException):
    """The request that a method was about to make. Some methods catch every `Exception`."""

    verb: str
    path: str
    query: Json
    body: Any


def capture(function: Callable[..., Any], arguments: Json) -> Sent:
    def stop(_: object, method: str, url: str, **rest: Any) -> None:
        raise Sent(method, urlsplit(url).path, dict(rest.get("params") or {}), rest.get("json"))

    with patch("requests.Session.request", stop):
        try:
            function(**arguments)
        except Sent as sent:
            return sent
    raise ValueError(f"{function.__qualname__} made no request")


def functions(node: object, prefix: str = "") -> Iterator[tuple[str, Callable[..., Any]]]:
    for name, child in vars(node).items():
        if name != "v2" and type(child).__module__.startswith("plane.api"):
            for own, function in inspect.getmembers(child, inspect.ismethod):
                if not own.startswith("_"):
                    yield f"{prefix}{name}.{own}", function
            yield from functions(child, f"{prefix}{name}.")


def route_of(verb: str, path: str) -> tuple[str, str]:
    """A route, whatever its ids are called."""
    return verb, re.sub(rf"[^/]*[{{{MARK}][^/]*", "*", path)


class Reader:
    """Reads one method of the SDK."""

    def __init__(self, sdk_name: str, function: Callable[..., Any], rules: Json):
        self.sdk_name, self.function, self.rules = sdk_name, function, rules
        parameters = inspect.signature(function).parameters
        self.hints = {name: annotation(function, p) for name, p in parameters.items()}
        self.required = [
            name
            for name, p in parameters.items()
            if p.default is p.empty or name in rules["required"]
        ]
        self.sent = capture(
            function, {name: marked(name, self.hints[name]) for name in self.required}
        )
        self.ids = marks_in(self.sent.path)
        self.paged = "Paginated" in str(function.__annotations__.get("return"))

    def full_name(self) -> str:
        resource, name = self.sdk_name.rsplit(".", 1)
        moved = self.rules["methods"].get(self.sdk_name)
        full = moved or f"{self.rules['resources'][resource]}.{camel(name)}"
        return f"v1{full}" if full.startswith(".") else f"v1.workspaces.{full}"

    def rename(self, argument: str) -> str:
        for segment, name in self.rules["after"].items():
            if f"/{segment}/{MARK}{argument}{MARK}/" in self.sent.path:
                return str(name)
        return str(self.rules["arguments"].get(argument) or camel(argument.removesuffix("_id")))

    def body_key(self, argument: str) -> str | None:
        """The key of the body that a plain argument is sent under."""
        body = self.sent.body if isinstance(self.sent.body, dict) else {}
        mark = marked(argument, self.hints[argument])
        return next((key for key, value in body.items() if value == mark), None)

    def body(self, argument: str) -> tuple[str, Json, Json]:
        """The name of an argument of the body, its schema, and where it goes."""
        hint, key = self.hints[argument], self.body_key(argument)
        if is_model(hint):
            return "data", body_schema(hint), {}
        if is_mapping(hint):
            schema = self.rules["bodies"][self.sdk_name.rsplit(".", 1)[0]]
            required = schema["required"] if self.sent.verb == "POST" else []
            return "data", record(schema["properties"], required), {}
        if not get_args(hint):
            return "data", record({str(key): body_schema(hint)}, [str(key)]), {}
        entry = get_args(hint)[0]
        place = {"key": key, "batch": {}} if key else {"batch": {}}
        return self.rename(argument), body_schema(entry), place

    def body_arguments(self) -> list[str]:
        return [
            name
            for name in self.hints
            if name not in self.ids and (name == "data" or name in self.required)
        ]

    def query(self) -> Json:
        """The query parameters that the SDK has types for."""
        hints = {
            name: hint
            for name, hint in self.hints.items()
            if name not in [*self.ids, *self.body_arguments(), "params"]
        }
        if "params" in self.hints and is_model(self.hints["params"]):
            fields = self.hints["params"].model_fields.items()
            hints |= {name: first_choice(field.annotation) for name, field in fields}
        wanted = {name: hint for name, hint in hints.items() if name not in self.rules["left_out"]}
        return {name: query_parameter(hint) for name, hint in wanted.items()}


class Builder:
    """Turns what a reader found into the catalog's form."""

    def __init__(self, paging: Json, examples: Json, parts: Parts):
        self.paging, self.examples, self.parts = paging, examples, parts

    def argument(self, reader: Reader, sdk_name: str) -> Json:
        name, schema, place = reader.body(sdk_name)
        stored = self.parts.schemas.add(
            f"v1.sdk.{reader.sdk_name}", with_example(schema, self.examples)
        )
        optional = {} if sdk_name in reader.required else {"optional": True}
        return {"name": name, "body": {"schema": stored} | place} | optional

    def method(self, reader: Reader) -> Json:
        path, query, groups = reader.sent.path, reader.query(), self.parts.groups
        for name in reader.ids:
            path = path.replace(f"{MARK}{name}{MARK}", f"{{{reader.rename(name)}}}")
        options = [
            groups.add(f"v1.any.{name}", {name: {"type": "string", "list": is_list}})
            for name, is_list in SHAPING.items()
            if name in query
        ]
        if reader.paged:
            options.append(groups.add("v1.paging", self.paging))
        filters = {k: v for k, v in query.items() if k not in SHAPING and k not in self.paging}
        arguments = [self.argument(reader, name) for name in reader.body_arguments()]
        found = {
            "verb": reader.sent.verb,
            "path": path,
            "shape": any("key" in argument["body"] for argument in arguments) and "wrap",
            "arguments": arguments,
            "options": options,
            "filters": filters and groups.add(f"v1.sdk.{reader.sdk_name}.filters", filters),
            "edition": lookup(reader.rules["editions"], reader.full_name()),
        }
        empty: Json = {"body": {}} if reader.sent.body == {} and not arguments else {}
        return {key: value for key, value in found.items() if value} | empty


def readers(community: Resources, rules: Json) -> list[Reader]:
    """A reader for each method of the SDK whose route `community` lacks."""
    known = {route_of(m["verb"], m["path"]) for own in community.values() for m in own.values()}
    # Never contacted: `capture` stops every request before it is made.
    sdk = PlaneClient(base_url="http://localhost", api_key="unused")
    every = (Reader(name, f, rules) for name, f in functions(sdk) if name not in rules["skipped"])
    return [one for one in every if route_of(one.sent.verb, one.sent.path) not in known]


def add_methods(resources: Resources, found: list[Reader], builder: Builder) -> None:
    for reader in found:
        resource, name = reader.full_name().rsplit(".", 1)
        methods = resources.setdefault(resource, {})
        if name in methods:
            raise ValueError(f"two methods are named {reader.full_name()}")
        methods[name] = builder.method(reader)
        if reader.paged:
            methods[name.replace("list", "iterate")] = methods[name] | {"shape": "iterate"}
