"""The v2 methods, from Plane's Python SDK.

Signatures give the arguments. Verbs, paths and body keys exist only inside the SDK's method
bodies, so each method is called with marked arguments and stopped at the request it makes.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints
from unittest.mock import patch

from plane.api.v2 import V2Namespace
from plane.api.v2._generated import constants
from plane.api.v2._kernel.resource import BRIDGE_MAX_IDS, V2Resource
from plane.config import Configuration

from parts import Json, Parts, Resources, lookup
from schemas import record, requiring, with_example
from sdk import annotation, body_schema, camel, marked, marks_in, query_parameter

VALUE_SETS = {
    "fields": constants.FIELDS,
    "expand": constants.EXPAND,
    "order_by": constants.ORDER_BY,
}


@dataclass
class Sent(Exception):
    """The request that a method was about to make."""

    verb: str
    path: str
    query: Json
    body: Json | None
    operation: str | None = None


def walk(node: object, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, child in vars(node).items():
        if name != "transport" and type(child).__module__.startswith("plane.api.v2"):
            if isinstance(child, V2Resource):
                yield prefix + camel(name), child
            yield from walk(child, f"{prefix}{camel(name)}.")


def capture(resource: Any, function: Callable[..., Any], arguments: Json) -> Sent:
    def stop(verb: str, path: str, params: Json | None = None, json: Json | None = None) -> None:
        raise Sent(verb, path, params or {}, json)

    with (
        patch.object(resource.transport, "request", stop),
        patch.object(resource, "_query", wraps=resource._query) as query,
    ):
        try:
            next(function(**arguments))
        except Sent as sent:
            if query.called:
                sent.operation = resource.operations.get(query.call_args.kwargs["action"])
            return sent
    raise ValueError(f"{function.__qualname__} made no request")


class Reader:
    """Reads one method of the SDK."""

    def __init__(self, resource: Any, python_name: str, path: str, overlay: Json, parts: Parts):
        self.resource, self.overlay, self.parts = resource, overlay, parts
        self.rules = overlay["v2"]
        self.name = self.rename(python_name)
        self.full = f"{path}.{self.name}"
        function = getattr(resource, python_name)
        self.parameters = inspect.signature(function).parameters
        self.hints = {name: annotation(function, p) for name, p in self.parameters.items()}
        self.marks = {
            name: marked(name, self.hints[name])
            for name, p in self.parameters.items()
            if name == "data" or (p.default is p.empty and p.kind is not p.VAR_KEYWORD)
        }
        self.sent = capture(resource, function, self.marks)
        self.ids = marks_in(self.sent.path)
        if self.ids != list(self.parameters)[: len(self.ids)]:
            raise ValueError(f"{self.full} does not take its path ids first and in order")

    def rename(self, name: str) -> str:
        return str(self.rules["renamed"].get(name, camel(name)))

    def shape(self) -> str:
        body = self.sent.body or {}
        if self.name == "iterate":
            return "iterate"
        if self.sent.query.get("per_page") == 2:
            return "findOne"
        if self.name.startswith("findBy"):
            return "findScan"
        if "all_or_none" in body:
            return "bulk"
        if self.name in body:
            return "bridge"
        wraps = body and "data" not in self.marks and self.full not in self.rules["gathers_data"]
        return "wrap" if wraps else "request"

    def schema(self, name: str, schema: Json) -> str:
        return self.parts.schemas.add(name, with_example(schema, self.overlay["examples"]))

    def data(self) -> Json:
        model = self.hints["data"]
        name, schema = model.__name__, body_schema(model)
        if required := lookup(self.rules["required"], self.full):
            name, schema = f"{name}.{self.name}", requiring(schema, required)
        optional = {"optional": True} if self.parameters["data"].default is None else {}
        return {"name": "data", "body": {"schema": self.schema(name, schema)}} | optional

    def gathered_data(self, argument: str) -> Json:
        (key,) = self.sent.body or {}
        schema = record({key: body_schema(self.hints[argument])}, [key])
        return {"name": "data", "body": {"schema": self.schema(key, schema)}}

    def batch(self, argument: str) -> Json:
        (key,) = (key for key, value in (self.sent.body or {}).items() if isinstance(value, list))
        entry = get_args(self.hints[argument])[0]
        if get_args(entry):
            # The SDK leaves the rows of a bulk update untyped.
            update = self.resource.update
            model = annotation(update, inspect.signature(update).parameters["data"])
            fields = {"id": {"type": "string"}} | body_schema(model)["properties"]
            schema = self.schema(f"{model.__name__}.row", record(fields, ["id"]))
        else:
            schema = self.schema(entry.__name__, body_schema(entry))
        most = {"bulk": constants.BULK_MAX_ITEMS, "bridge": BRIDGE_MAX_IDS}.get(self.shape())
        body = {"schema": schema, "key": key, "batch": {"max": most} if most else {}}
        return {"name": self.rename(argument), "body": body}

    def wanted(self, argument: str) -> Json:
        keys = [key for key, value in self.sent.query.items() if value == self.marks[argument]]
        query = query_parameter(self.hints[argument]) | {"sent_as": keys[0] if keys else argument}
        return {"name": self.rename(argument), "query": query}

    def arguments(self) -> Iterator[Json]:
        for name in list(self.parameters)[len(self.ids) :]:
            if name == "data":
                if self.full not in self.rules["empty_body"]:
                    yield self.data()
            elif name == "all_or_none":
                body = {"schema": self.schema("bool", {"type": "boolean"}), "key": name}
                yield {"name": camel(name), "body": body, "optional": True}
            elif name in self.rules["outside_params"]:
                yield {"name": name, "query": query_parameter(self.hints[name]), "optional": True}
            elif name not in self.marks:
                continue
            elif self.full in self.rules["gathers_data"]:
                yield self.gathered_data(name)
            else:
                yield self.wanted(name) if self.sent.verb == "GET" else self.batch(name)

    def filter(self, name: str, hint: Any) -> tuple[str, Json]:
        parameter = query_parameter(hint) | self.rules["filters"].get(name.removesuffix("__in"), {})
        return (camel(name) if "sent_as" in parameter else name), parameter

    def params(self) -> tuple[list[str], str | None]:
        """The names of the method's groups of options, and of its group of filters."""
        groups: list[str] = []
        paging: Json = {}
        filters: Json = {}
        operation = self.sent.operation
        for name, hint in self.hints.items():
            if name in {*self.marks, "all_or_none", *self.rules["outside_params"]}:
                continue
            if name in VALUE_SETS:
                # The SDK offers `expand` on some operations that have nothing to expand.
                if values := VALUE_SETS[name].get(operation or ""):
                    ordered = sorted(values, key=lambda value: (value.lstrip("-"), len(value)))
                    group = {name: {"type": "string", "values": ordered, "list": True}}
                    groups.append(self.parts.groups.add(f"{operation}.{name}", group))
            elif name in self.rules["paging"]:
                paging[name] = query_parameter(hint) | self.rules["paging"][name]
            elif self.parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
                typed = get_type_hints(get_args(hint)[0])
                filters |= dict(self.filter(key, value) for key, value in typed.items())
            else:
                filters |= dict([self.filter(name, hint)])
        if paging:
            label = f"paging.{self.name}" if "cursor" in paging else f"paging.offset.{self.name}"
            groups.append(self.parts.groups.add(label, paging))
        owner = self.name if self.name.startswith("findBy") else operation
        return groups, self.parts.groups.add(f"{owner}.filters", filters) if filters else None

    def method(self) -> Json:
        path = self.sent.path
        for name in self.ids:
            path = path.replace(self.marks[name], f"{{{camel(name)}}}")
        method: Json = {"verb": self.sent.verb, "path": f"/api/v2{path}"}
        groups, filters = self.params()
        found = {
            "shape": self.shape() != "request" and self.shape(),
            "arguments": list(self.arguments()),
            "options": groups,
            "filters": filters,
            "query": {
                key: str(value).lower()
                for key, value in self.sent.query.items()
                if value not in self.marks.values()
            },
            "result": self.shape() == "bridge" and self.rules["bridge_results"][self.name],
        }
        method |= {key: value for key, value in found.items() if value}
        if self.shape() == "bulk":
            method["body"] = {"all_or_none": False}
        if self.full in self.rules["empty_body"]:
            method["body"] = {}
        return method


def resources(overlay: Json, parts: Parts) -> Resources:
    # Never contacted: `capture` stops every request before it is made.
    sdk = V2Namespace(Configuration(base_path="http://localhost", api_key="unused"))
    found: Resources = {}
    for path, resource in sorted(walk(sdk), key=lambda pair: pair[0]):
        path = overlay["v2"]["moved"].get(path, path)
        names = [name for name, _ in inspect.getmembers(resource, inspect.ismethod)]
        own = [name for name in names if not name.startswith("_") and not hasattr(V2Resource, name)]
        readers = [Reader(resource, name, path, overlay, parts) for name in own]
        found[path] = {reader.name: reader.method() for reader in readers}
    for full, model in overlay["v2"]["missing"].items():
        (path, name), (like_path, like_name) = full.rsplit(".", 1), model.rsplit(".", 1)
        found[path][name] = found[like_path][like_name] | {"path": found[path]["list"]["path"]}
    return found
