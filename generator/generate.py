"""Write catalog/catalog.json, and the SDK's wire cases, from Plane's Python SDK and the tables in this folder."""

import argparse
import difflib
import re
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import paid
import v1
import v2
import wire
from classify import classify
from inverses import add_inverses
from parts import Json, Parts, Resources, compact, lookup

HERE = Path(__file__).resolve().parent
CATALOG = HERE.parent / "catalog" / "catalog.json"
WIRE_CASES = HERE.parent / "tests" / "data" / "v1-paid-wire.jsonl"


def read_table(name: str) -> Json:
    return tomllib.loads((HERE / name).read_text(encoding="utf-8"))


def stored_as(parts: Parts, patterns: Json) -> Json:
    """Applies the patterns to every name that a body or a row has."""
    names = re.findall(r'"([a-z_]+)"', compact([parts.schemas.by_name(), parts.groups.by_name()]))
    return {name: habit for name in sorted(set(names)) if (habit := lookup(patterns, name))}


def build() -> dict[Path, str]:
    overlay, routes = read_table("overlay.toml"), read_table("v1-routes.toml")
    parts = Parts()
    resources: Resources = v2.resources(overlay, parts) | v1.resources(routes, overlay, parts)
    readers = paid.readers(resources, read_table("paid.toml"))
    paid.add_methods(resources, readers, paid.Builder(routes["paging"], overlay["examples"], parts))
    classify(resources, overlay)
    add_inverses(resources, overlay)
    catalog = {
        "sources": {"v1": routes["source"], "v2": f"plane-sdk {version('plane-sdk')}"},
        "facts": {
            "directory": overlay["directory"],
            "stored_as": stored_as(parts, overlay["stored_as"]),
            "unsure_orders": overlay["unsure_orders"],
        },
        "example_ids": overlay["example_ids"],
        "references": read_table("references.toml"),
        "words": read_table("words.toml"),
        "resources": {name: dict(sorted(resources[name].items())) for name in sorted(resources)},
        "schemas": parts.schemas.by_name(),
        "groups": parts.groups.by_name(),
    }
    return {
        CATALOG: layout(catalog, 1) + "\n",
        WIRE_CASES: wire.cases(readers, overlay["examples"]),
    }


def layout(value: Json, levels: int, indent: str = "") -> str:
    """JSON with one key a line, down to `levels`, so that a changed method is a changed line."""
    if levels == 0:
        return compact(value)
    depth = (
        {"resources": 2, "schemas": 1, "groups": 1, "words": 1, "facts": 1, "references": 1}
        if not indent
        else {}
    )
    lines = [
        f"{indent} {compact(key)}:{layout(inner, depth.get(key, levels - 1), indent + ' ')}"
        for key, inner in value.items()
    ]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a difference")
    check = parser.parse_args().check
    differences: list[str] = []
    for path, text in build().items():
        if check:
            stored = path.read_text(encoding="utf-8").splitlines(True)
            differences += difflib.unified_diff(
                stored, text.splitlines(True), path.name, "generated"
            )
        else:
            path.write_text(text, encoding="utf-8", newline="\n")
    sys.stdout.writelines(differences)
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main())
