"""The parts that methods share: body schemas and groups of query parameters, each stored once."""

import json
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

Json = dict[str, Any]
Resources = dict[str, dict[str, Json]]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def lookup(table: Json, name: str) -> Any:
    """The value of the first key of `table` that matches `name`, as a shell pattern."""
    return next((value for pattern, value in table.items() if fnmatchcase(name, pattern)), None)


class Pool:
    """Gives each distinct part a name. Equal parts get the name of the first."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._parts: Json = {}

    def add(self, name: str, part: Json) -> str:
        content = compact(part)
        if content not in self._names:
            if name in self._parts:
                raise ValueError(f"two different parts are named {name}")
            self._names[content] = name
            self._parts[name] = part
        return self._names[content]

    def by_name(self) -> Json:
        return dict(sorted(self._parts.items()))


@dataclass
class Parts:
    schemas: Pool = field(default_factory=Pool)
    groups: Pool = field(default_factory=Pool)
