"""How often `similar_to` finds a report that a project's maintainers marked as a duplicate."""

import gzip
import html
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from .. import servers
from ..clients import Client
from ..plane import Row, connect
from ..project import readable
from ..report import Section, Target, table
from ..settings import Settings

_PROJECT = "3D"
# From this likeness on, plane_create_issue names an item: `least` in catalog/kit/search.yaml.
_STRONG = 65
# Of the reports with no marked duplicate, every so manyth is tried for a false alarm.
_SAMPLE = 8


@asynccontextmanager
async def _holding(settings: Settings, reports: list[Row]) -> AsyncIterator[Client]:
    """A server whose Plane has the reports as items. Each gets its `key`."""
    async with servers.stand_in(settings) as address, connect(address) as plane:
        project = (await readable(plane))[_PROJECT]
        for report in reports:
            text = f"<p>{html.escape(report['description'] or '')}</p>"
            fields = {"name": report["title"][:255], "description_html": text}
            item = await plane.send("POST", f"{project.path}work-items/", fields)
            report["key"] = f"{_PROJECT}-{item['sequence_id']}"
        async with servers.stdio(settings, address) as server:
            yield server


async def _alike(server: Client, report: Row, by: str) -> list[tuple[str, int]]:
    """The other reports that are most like this one, each with its likeness in percent."""
    args = {"project": _PROJECT, "similar_to": report[by], "limit": 6}
    reply = await server.call("plane_search_issues", args)
    found = re.findall(r"^(\S+) \|.*? (\d+)% alike", reply.text, re.MULTILINE)
    return [(key, int(percent)) for key, percent in found if key != report["key"]][:5]


def _number(key: str) -> int:
    return int(key.rpartition("-")[2])


async def run(settings: Settings) -> Section:
    if settings.duplicates is None:
        return Section("duplicates", ["Not measured: it needs --duplicates."], [], [])
    with gzip.open(settings.duplicates, "rt", encoding="utf-8") as lines:
        reports = sorted(map(json.loads, lines), key=lambda report: int(report["id"]))
    by_id = {str(report["id"]): report for report in reports}
    marked = [report for report in reports if report["duplicates"]]
    unmarked = [report for report in reports if not report["duplicates"]][::_SAMPLE]
    hits, named = {"title": 0, "key": 0}, 0
    async with _holding(settings, reports) as server:
        for report in marked:
            keys = {by_id[str(other)]["key"] for other in report["duplicates"]}
            for by in hits:
                found = await _alike(server, report, by)
                hits[by] += any(key in keys for key, _ in found)
            named += any(key in keys and percent >= _STRONG for key, percent in found[:3])
        alarms = 0
        for report in unmarked:
            # A create can meet only the reports that came before it.
            strong = [k for k, percent in await _alike(server, report, "key") if percent >= _STRONG]
            alarms += any(_number(key) < _number(report["key"]) for key in strong)
    targets = [
        Target(
            f"A marked duplicate in the first five, from a {by}",
            f"{goal:.0%}",
            f"{hits[by] / len(marked):.0%} ({hits[by]} of {len(marked)})",
            hits[by] / len(marked) >= goal,
        )
        for by, goal in (("title", 0.68), ("key", 0.82))
    ]
    rows = [
        ("With a marked duplicate, which is named", named, len(marked)),
        ("With none, and an earlier one is named", alarms, len(unmarked)),
    ]
    blocks = [table(["After a create, reports", "Count", "Out of"], rows)]
    return Section("duplicates", blocks, targets, [])
