"""The v1 methods, from v1-routes.toml, whose first lines explain its keys."""

from parts import Json, Parts, Resources
from schemas import nullable, record, with_example

TYPES: dict[str, Json] = {
    "uuid": {"type": "string", "format": "uuid"},
    "date": {"type": "string", "format": "date"},
    "datetime": {"type": "string", "format": "date-time"},
    "uuids": {"type": "array", "items": {"type": "string", "format": "uuid"}},
    "json": {},
}


class Table:
    def __init__(self, routes: Json, overlay: Json, parts: Parts):
        self.routes, self.examples, self.parts = routes, overlay["examples"], parts

    def field(self, field: Json, verb: str) -> Json:
        if "body" in field:
            return self.body(field["body"], verb)
        schema = TYPES.get(field["type"], {"type": field["type"]})
        for ours, theirs in (("values", "enum"), ("max", "maxLength")):
            if ours in field:
                schema = schema | {theirs: field[ours]}
        return nullable(schema) if field.get("nullable") else schema

    def body(self, name: str, verb: str) -> Json:
        fields = {
            k: f for k, f in self.routes["bodies"][name].items() if f.get("only", verb) == verb
        }
        required = [k for k, f in fields.items() if f.get("required") and verb != "PATCH"]
        return record({key: self.field(field, verb) for key, field in fields.items()}, required)

    def schema(self, name: str, schema: Json) -> str:
        return self.parts.schemas.add(f"v1.{name}", with_example(schema, self.examples))

    def arguments(self, route: Json, verb: str) -> list[Json]:
        if "body" in route:
            schema = self.schema(f"{route['body']}.{verb}", self.body(route["body"], verb))
            return [{"name": "data", "body": {"schema": schema}}]
        if "ids" in route:
            schema = self.schema("uuid", TYPES["uuid"])
            body = {"schema": schema, "key": route["ids"]["key"], "batch": {}}
            return [{"name": route["ids"]["name"], "body": body}]
        return [route["argument"]] if "argument" in route else []

    def options(self, route: Json) -> list[str]:
        groups = {}
        if row := route.get("row"):
            own = self.routes["rows"][row]
            inherited = self.routes["rows"].get(own.get("extends"), {})
            for name in ("fields", "expand"):
                values = inherited.get(name, []) + own.get(name, [])
                parameter = {"type": "string", "values": values, "list": True}
                groups[f"{row}.{name}"] = {name: parameter}
        if order := route.get("order"):
            values = [sign + name for name in self.routes["orders"][order] for sign in ("", "-")]
            groups[f"{order}.order_by"] = {"order_by": {"type": "string", "values": values}}
        if route.get("paged"):
            groups["paging"] = self.routes["paging"]
        return [self.parts.groups.add(f"v1.{name}", group) for name, group in groups.items()]

    def method(self, base: str, route: Json) -> Json:
        verb, _, tail = route["route"].partition(" ")
        filters = route.get("filters")
        found = {
            "verb": verb,
            "path": tail if tail.startswith("/") else base + tail,
            "shape": "ids" in route and "wrap",
            "arguments": self.arguments(route, verb),
            "options": self.options(route),
            "filters": filters
            and self.parts.groups.add(f"v1.{filters}.filters", self.routes["filters"][filters]),
            "redirects": route.get("redirects"),
            "file_field": route.get("file_field"),
        }
        return {key: value for key, value in found.items() if value}


def resources(routes: Json, overlay: Json, parts: Parts) -> Resources:
    table = Table(routes, overlay, parts)
    found: Resources = {}
    for resource, entry in routes["resources"].items():
        base = entry["path"]
        listed = {name: route for name, route in entry.items() if name != "path"}
        methods = {name: table.method(base, route) for name, route in listed.items()}
        if listed.get("list", {}).get("paged"):
            twin = listed["list"] | listed["list"].get("iterate", {})
            methods["iterate"] = table.method(base, twin) | {"shape": "iterate"}
        found[f"v1.{resource}"] = methods
    return found
