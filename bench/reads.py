"""Cases that only read. Each takes its truth from Plane when it is made."""

import re
from collections.abc import Iterable
from pathlib import Path

from . import checks
from .checks import Case
from .clients import Reply
from .plane import OPEN, Plane, Row
from .project import Project

LIMIT = 200


def listing(tool: str, args: Row, matches: Iterable[Row]) -> Case:
    expected = {row["key"] for row in matches}
    return Case(tool, args | {"limit": LIMIT}, lambda r: checks.lists(r.text, expected, LIMIT))


def naming(tool: str, args: Row, names: Iterable[str]) -> Case:
    expected = list(names)
    if not expected:
        raise SystemExit(f"Plane has nothing to check {tool} {args} against.")
    return Case(tool, args, lambda reply: checks.mentions(reply.text, expected))


def assets(markup: str) -> list[str]:
    return re.findall(r'<image-component[^>]*\ssrc="([0-9a-f-]{36})"', markup)


def has_text(row: Row, text: str) -> bool:
    return text.lower() in f"{row['name']} {checks.plain(row['description_html'])}".lower()


def show(item: Row) -> Case:
    facts = [item["name"], item["state"]["name"], item["priority"]]
    facts += [person["display_name"] for person in item["assignees"]]
    facts += [label["name"] for label in item["labels"]]
    facts += checks.words(item["description_html"])
    return naming("plane_get_issue", {"key": item["key"]}, facts)


async def my_open_items(plane: Plane, projects: Iterable[Project]) -> Case:
    me = (await plane.me())["id"]
    rows = [row for project in projects for row in await project.items("assignees")]
    mine = [row for row in rows if row["group"] in OPEN and me in row["assignees"]]
    return listing("plane_list_my_issues", {}, mine)


async def started_with(project: Project, text: str) -> Case:
    rows = await project.items("name,description_html")
    args = {"project": project.identifier, "query": text, "state_groups": ["started"]}
    matches = [row for row in rows if row["group"] == "started" and has_text(row, text)]
    return listing("plane_search_issues", args, matches)


async def urgent_open_count(project: Project) -> Case:
    rows = await project.items("priority")
    count = sum(row["priority"] == "urgent" and row["group"] in OPEN for row in rows)
    args = {"project": project.identifier, "priority": ["urgent"], "state_groups": OPEN}
    args["count_by"] = "priority"
    return Case("plane_search_issues", args, lambda reply: checks.counts(reply.text, count))


async def discussion(plane: Plane, item: Row) -> Case:
    facts: list[str | tuple[str, ...]] = []
    for comment in await plane.comments(item):
        author = (comment["actor"]["display_name"], comment["actor"]["email"])
        facts += [author, *checks.words(comment["comment_html"])]
    if not facts:
        raise SystemExit(f"{item['key']} has no comments. Choose another with --item.")
    args = {"key": item["key"]}
    return Case("plane_list_comments", args, lambda reply: checks.in_order(reply.text, facts))


async def current_cycle(project: Project) -> Case:
    cycles = await project.plane.rows(f"{project.path}cycles/", cycle_view="current")
    if not cycles:
        raise SystemExit(f"{project.identifier} has no current cycle.")
    rows = await project.items(under=f"cycles/{cycles[0]['id']}/cycle-issues/")
    return listing("plane_search_issues", {"project": project.identifier, "cycle": "current"}, rows)


async def images(plane: Plane, item: Row, folder: Path | None = None) -> Case:
    """The description's images, byte for byte: in the reply, or as files in `folder`."""
    expected = [await plane.file(item, asset) for asset in assets(item["description_html"])]
    if not expected:
        raise SystemExit(f"{item['key']} has no images. Choose another with --item.")

    def check(reply: Reply) -> None:
        found = [file.read_bytes() for file in sorted(folder.iterdir())] if folder else reply.images
        checks.same("the list of images", found[: len(expected)], expected)

    where: Row = {"dir": str(folder)} if folder else {"inline": True}
    return Case("plane_get_issue_images", {"key": item["key"]} | where, check)
