"""What neither source says about a method: its kind, scope, habits, note and v1 counterpart."""

from fnmatch import fnmatchcase

from parts import Json, Resources, lookup


def matches(patterns: list[str], name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def kind_of(name: str, method: Json, overlay: Json) -> str:
    if method["verb"] == "GET":
        return "read"
    return "destructive" if matches(overlay["kinds"]["destructive"], name) else "write"


def scope_of(name: str, method: Json, overlay: Json) -> Json | str | None:
    scopes = overlay["scopes"]
    if "{project}" in method["path"]:
        return {"argument": "project"}
    if argument := lookup(scopes["key"], name):
        return {"key": argument}
    if field := lookup(scopes["rows"], name):
        return {"rows": field}
    return "no_project" if matches(scopes["no_project"], name) else None


def counterpart_of(resource: str, name: str, resources: Resources, overlay: Json) -> str | None:
    rules = overlay["counterparts"]
    twin = f"v1.{rules['resources'].get(resource, resource)}"
    choices = [name, *rules["methods"].get(name, [])]
    return next((f"{twin}.{c}" for c in choices if c in resources.get(twin, {})), None)


def habits_of(write: str, method: Json, overlay: Json) -> Json:
    usual = {
        "trusts_input": write.startswith("v1.") and "edition" not in method,
        "outdates": lookup(overlay["outdates"], write),
    }
    own: Json = lookup(overlay["habits"], write) or {}
    return usual | own


def classify(resources: Resources, overlay: Json) -> None:
    """Adds the overlay's judgements to every method. A rule covers both versions of the API."""
    for resource, methods in resources.items():
        for name, method in methods.items():
            full = f"{resource}.{name}"
            plain = full.removeprefix("v1.")
            found = {
                "kind": kind_of(plain, method, overlay),
                "reversible": matches(overlay["kinds"]["reversible"], plain),
                "scope": scope_of(plain, method, overlay),
                "lists_item_ids": matches(overlay["scopes"]["lists_item_ids"], plain),
                "rows": resource.rpartition(".")[2],
                **(habits_of(full, method, overlay) if method["verb"] != "GET" else {}),
                "counterpart": counterpart_of(resource, name, resources, overlay),
                "note": lookup(overlay["notes"], full),
            }
            method.update({key: value for key, value in found.items() if value})
