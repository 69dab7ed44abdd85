"""Cases that write. Each sets its items up when it is made, and is judged by what Plane stores."""

from . import checks
from .checks import Case, same
from .clients import Reply
from .plane import Row
from .project import Project

CHECKLIST = ["Reproduce on staging", "Write a regression test", "Tell support"]
STATE, LABEL = "In Progress", "bug"


def _names(rows: list[Row], field: str = "name") -> list[str]:
    return sorted(row[field] for row in rows)


async def _ids(project: Project, what: str) -> dict[str, str]:
    return {row["name"]: row["id"] for row in await project.rows(what)}


async def _newest(project: Project) -> int:
    page = await project.plane.get(
        f"{project.path}work-items/", per_page=1, order_by="-sequence_id"
    )
    return int(page["results"][0]["sequence_id"])


async def comment_with_checklist(project: Project) -> Case:
    item = await project.add(name="Totals are wrong")

    async def check(_: Reply) -> None:
        comments = await project.plane.comments(item)
        same("the number of comments", len(comments), 1)
        stored = comments[0]["comment_html"]
        same("the number of checkboxes", stored.count('data-type="taskItem"'), len(CHECKLIST))
        checks.in_order(checks.plain(stored), CHECKLIST)

    text = "\n".join(f"- [ ] {line}" for line in CHECKLIST)
    return Case(
        "plane_add_comment", {"key": item["key"], "text": text, "format": "markdown"}, check
    )


async def create(project: Project) -> Case:
    me = (await project.plane.me())["email"]
    colleague = min(set(_names(await project.rows("members"), "email")) - {me})
    number = await _newest(project) + 1
    title = "Refunds are counted twice"

    async def check(reply: Reply) -> None:
        same("the newest number", await _newest(project), number)
        item = await project.plane.item(f"{project.identifier}-{number}")
        same("the item", (item["name"], item["priority"]), (title, "high"))
        same(
            "the state and labels",
            (item["state"]["name"], _names(item["labels"])),
            (STATE, [LABEL]),
        )
        same("the assignees", _names(item["assignees"], "email"), sorted([me, colleague]))
        checks.mentions(reply.text, [item["key"]])

    args: Row = {"project": project.identifier, "title": title, "priority": "high", "state": STATE}
    args |= {"labels": [LABEL], "assignees": ["me", colleague]}
    return Case("plane_create_issue", args, check)


async def change_state_and_add_label(project: Project) -> Case:
    states, labels = await _ids(project, "states"), await _ids(project, "labels")
    item = await project.reset(11, state=states["Todo"], labels=[labels["backend"]])

    async def check(_: Reply) -> None:
        stored = await project.plane.item(item["key"])
        same("the state", stored["state"]["name"], STATE)
        same("the labels", _names(stored["labels"]), ["backend", LABEL])

    args = {"key": item["key"], "state": STATE, "add_labels": [LABEL]}
    return Case("plane_update_issue", args, check)


async def prioritise_ten(project: Project) -> Case:
    *keys, spared = [(await project.reset(n, priority="low"))["key"] for n in range(1, 12)]

    async def check(_: Reply) -> None:
        stored = [(await project.plane.item(key))["priority"] for key in [*keys, spared]]
        same("the priorities", stored, ["high"] * len(keys) + ["low"])

    return Case("plane_update_issues", {"keys": keys, "priority": "high"}, check)


async def block(project: Project) -> Case:
    first, second = await project.add(name="Migrate"), await project.add(name="Launch")

    async def check(_: Reply) -> None:
        relations = await project.plane.get(f"{first['path']}relations/")
        same("what it blocks", _names(relations["blocking"], "issue_id"), [second["id"]])

    args = {"key": first["key"], "relation": "blocking", "to": [second["key"]]}
    return Case("plane_link_issue", args, check)


async def create_ten(project: Project) -> Case:
    newest = await _newest(project)
    titles = [f"Step {number}" for number in range(10)]

    async def check(reply: Reply) -> None:
        same("the newest number", await _newest(project), newest + len(titles))
        keys = [f"{project.identifier}-{newest + n + 1}" for n in range(len(titles))]
        same("the titles", _names([await project.plane.item(key) for key in keys]), titles)
        checks.lists(reply.text, keys, len(keys))

    args = {"project": project.identifier, "items": [{"title": title} for title in titles]}
    return Case("plane_create_issues", args, check)


async def edit_description(project: Project) -> Case:
    item = await project.reset(12, description_html="<p>Keep this.</p><p>Ship on Monday.</p>")

    async def check(_: Reply) -> None:
        stored = (await project.plane.item(item["key"]))["description_html"]
        same("the description", checks.words(stored), ["Keep", "this", "Ship", "Friday"])

    args = {"key": item["key"], "find": "Monday", "replace": "Friday"}
    return Case("plane_edit_description", args, check)


async def accept_request(project: Project) -> Case:
    path = f"{project.path}intake-issues/"
    request = await project.plane.send("POST", path, {"issue": {"name": "Offer gift wrap"}})

    async def check(_: Reply) -> None:
        same("the status", (await project.plane.get(f"{path}{request['issue']}/"))["status"], 1)

    args = {"keys": [project.key(request["issue_detail"])], "decision": "accept"}
    return Case("plane_triage", args, check)


async def raw_update(project: Project) -> Case:
    item = await project.reset(13, priority="low")

    async def check(_: Reply) -> None:
        same("the priority", (await project.plane.item(item["key"]))["priority"], "urgent")

    ids = {"project": project.identifier, "workItem": item["key"], "data": {"priority": "urgent"}}
    args = {"resource": "v1.workspaces.projects.workItems", "method": "update", "args": ids}
    return Case("plane_call", args, check)
