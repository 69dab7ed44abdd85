"""Projects as Plane holds them, and the temporary project that write tasks use."""

import random
import string
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from .plane import Plane, Row

_LABELS = ["bug", "feature", "chore", "frontend", "backend", "performance", "customer"]
_TEMPORARY_ITEMS = 20
_MEMBER_ROLE = 15


@dataclass
class Project:
    plane: Plane
    id: str
    identifier: str

    @property
    def path(self) -> str:
        return f"projects/{self.id}/"

    async def rows(self, what: str) -> list[Row]:
        return await self.plane.rows(f"{self.path}{what}/")

    async def items(self, fields: str = "name", under: str = "work-items/") -> list[Row]:
        """Every item, with `fields`, its `key` and its state's `group`."""
        groups = {state["id"]: state["group"] for state in await self.rows("states")}
        rows = await self.plane.rows(
            self.path + under, fields=f"id,sequence_id,state,{fields}", order_by="sequence_id"
        )
        return [row | {"key": self.key(row), "group": groups.get(row["state"])} for row in rows]

    def key(self, row: Row) -> str:
        return f"{self.identifier}-{row['sequence_id']}"

    async def add(self, **fields: object) -> Row:
        row = await self.plane.send("POST", f"{self.path}work-items/", fields)
        return await self.plane.item(self.key(row))

    async def reset(self, number: int, **fields: object) -> Row:
        """Gives an item known values, so that a later change to it can be seen."""
        item = await self.plane.item(f"{self.identifier}-{number}")
        await self.plane.send("PATCH", item["path"], fields)
        return item


async def readable(plane: Plane) -> dict[str, Project]:
    """The projects whose items the key can read, by identifier."""
    return {
        row["identifier"]: Project(plane, row["id"], row["identifier"])
        for row in await plane.rows("projects/")
        if row["is_member"] and not row["archived_at"]
    }


@asynccontextmanager
async def temporary(plane: Plane) -> AsyncIterator[Project]:
    """A project with labels, items and a second member. It is deleted afterwards."""
    identifier = "Z" + "".join(random.choices(string.ascii_uppercase, k=4))
    body = {"name": f"Benchmark {identifier}", "identifier": identifier}
    project = Project(plane, (await plane.send("POST", "projects/", body))["id"], identifier)
    try:
        for name in _LABELS:
            await plane.send("POST", f"{project.path}labels/", {"name": name})
        for number in range(_TEMPORARY_ITEMS):
            await plane.send("POST", f"{project.path}work-items/", {"name": f"Sample {number}"})
        await _add_colleague(project)
        yield project
    finally:
        await plane.send("DELETE", project.path)


async def _add_colleague(project: Project) -> None:
    plane = project.plane
    me = await plane.me()
    people = [row for row in await plane.rows("members/") if row["id"] != me["id"]]
    people = [row for row in people if row["role"] >= _MEMBER_ROLE]
    if not people:
        raise SystemExit(f"T7 needs a second member in the workspace {plane.address.workspace}.")
    colleague = min(people, key=lambda row: row["email"])
    body = {"member": colleague["id"], "role": _MEMBER_ROLE}
    await plane.send("POST", f"{project.path}members/", body)
