"""Cases for the tools that ask and manage. Each is judged by what Plane holds."""

from datetime import UTC, datetime, timedelta

from . import checks
from .checks import Case, same
from .clients import Reply
from .project import Project
from .reads import naming


async def cases(project: Project, other: Project, name: str) -> list[Case]:
    """The cases in the order in which they must run. `name` is new to both projects."""
    return [
        await _count(project),
        await _activity(other),
        await _add_label(project, name),
        await _close_cycle(project, name),
        *await _edit_comment_and_undo(project),
        await _delete(project),
        await _move(project, other, name),
    ]


async def _count(project: Project) -> Case:
    async def check(reply: Reply) -> None:
        low = sum(row["priority"] == "low" for row in await project.items("priority"))
        checks.mentions(reply.text, [f"low | {low}"])

    sql = "SELECT priority, count(*) FROM items GROUP BY priority"
    return Case("plane_query", {"project": project.identifier, "sql": sql}, check)


async def _activity(project: Project) -> Case:
    item = await project.add(name="Discussed today")
    await project.plane.send("POST", f"{item['path']}comments/", {"comment_html": "<p>Seen</p>"})
    return naming("plane_activity", {"project": project.identifier}, [item["key"]])


async def _add_label(project: Project, name: str) -> Case:
    async def check(_: Reply) -> None:
        names = [row["name"] for row in await project.rows("labels")]
        same("the labels of that name", names.count(name), 1)

    args = {"project": project.identifier, "labels": [{"name": name}]}
    return Case("plane_save_project", args, check)


async def _close_cycle(project: Project, name: str) -> Case:
    now, week = datetime.now(UTC), timedelta(days=7)
    dates = {"start_date": (now - week).isoformat(), "end_date": (now + week).isoformat()}
    body = {"name": name, "project_id": project.id, **dates}
    cycle = await project.plane.send("POST", f"{project.path}cycles/", body)

    async def check(_: Reply) -> None:
        stored = await project.plane.get(f"{project.path}cycles/{cycle['id']}/")
        has_ended = datetime.fromisoformat(stored["end_date"]) < datetime.now(UTC)
        same("whether it has ended", has_ended, True)

    args = {"project": project.identifier, "cycle": name, "to": "none", "confirm": True}
    return Case("plane_close_cycle", args, check)


async def _edit_comment_and_undo(project: Project) -> list[Case]:
    item = await project.add(name="Has a typo")
    await project.plane.send("POST", f"{item['path']}comments/", {"comment_html": "<p>Teh end</p>"})

    async def reads(text: str) -> None:
        [comment] = await project.plane.comments(item)
        same("the comment", checks.plain(comment["comment_html"]).strip(), text)

    args = {"key": item["key"], "comment": "last", "text": "The end"}
    return [
        Case("plane_edit_comment", args, lambda _: reads("The end")),
        Case("plane_undo", {"id": "last"}, lambda _: reads("Teh end")),
    ]


async def _delete(project: Project) -> Case:
    item = await project.add(name="A mistake")

    async def check(_: Reply) -> None:
        same("whether it is listed", item["id"] in {r["id"] for r in await project.items()}, False)

    return Case("plane_delete", {"key": item["key"], "confirm": True}, check)


async def _move(project: Project, other: Project, name: str) -> Case:
    item = await project.add(name=name)

    async def check(_: Reply) -> None:
        same("the copies", [row["name"] for row in await other.items()].count(name), 1)

    return Case("plane_move_issue", {"key": item["key"], "project": other.identifier}, check)
