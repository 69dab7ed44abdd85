"""How each write is taken back: by the overlay's word, or else by the usual rule for its verb."""

import re
from itertools import chain

from parts import Json, Resources, lookup


def usual_inverse(resource: str, name: str, methods: dict[str, Json]) -> Json | None:
    verb, path = methods[name]["verb"], methods[name]["path"]
    reads = [m for m in methods.values() if m["verb"] == "GET" and not m.get("redirects")]
    if verb in ("PATCH", "PUT") and any(read["path"] == path for read in reads):
        return {"restore": {}}
    deleted = methods.get("delete", {}).get("path", "")
    if name == "create" and re.fullmatch(re.escape(path) + r"\{\w+\}/", deleted):
        return {"delete": {"method": f"{resource}.delete", "id_field": "id"}}
    opposite = {"archive": "unarchive", "unarchive": "archive"}.get(name)
    return {"opposite": f"{resource}.{opposite}"} if opposite in methods else None


def add_contents(resources: Resources, overlay: Json) -> None:
    """Tells the undo of a create where to look for what the row has come to hold."""
    projects = "workspaces.projects"
    for kind, contents in overlay["contents"].items():
        lists = {
            fact: [one | {"list": f"v1.{projects}.{one['list']}"} for one in contents[fact]]
            for fact in ("holds", "shown_in")
            if fact in contents
        }
        for one in chain.from_iterable(lists.values()):
            resource, _, name = one["list"].rpartition(".")
            if name not in resources[resource]:
                raise ValueError(f"there is no method {one['list']}")
        resource = projects if kind == "projects" else f"{projects}.{kind}"
        for version in (resource, f"v1.{resource}"):
            resources[version]["create"]["inverse"]["delete"] |= contents | lists


def add_inverses(resources: Resources, overlay: Json) -> None:
    for resource, methods in resources.items():
        for name, method in methods.items():
            stated = lookup(overlay["inverses"], f"{resource}.{name}")
            if inverse := usual_inverse(resource, name, methods) if stated is None else stated:
                method["inverse"] = inverse
    add_contents(resources, overlay)
    for grouping in overlay["groupings"]:
        for method_name, inverse in ((grouping["add"], "leave"), (grouping["remove"], "rejoin")):
            resource, _, name = method_name.rpartition(".")
            resources[resource][name]["inverse"] = {inverse: grouping}
