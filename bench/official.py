"""The official server's shortest correct call sequence for each task.

A sequence takes the arguments of our call and gives an answer for the same check. It knows no ids
at first, selects fields, and filters by script at no cost in tokens.
"""

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from .clients import Client, Reply, compact
from .plane import OPEN, Row
from .reads import LIMIT, assets, has_text
from .writes import CHECKLIST

# The server refuses a `per_page` above 100, but without one Plane sends 1,000 rows.
_LARGEST_ASKED, _DEFAULT_PAGE = 100, 1000
_PAGES_WITH_DESCRIPTIONS = 3


class Refused(Exception):
    """The server answered a call with an error."""


@dataclass
class Official:
    client: Client
    # The highest item number of each project. The server cannot list projects on Community Edition.
    highest: dict[str, int]

    async def _reply(self, tool: str, action: str, **args: object) -> Reply:
        reply = await self.client.call(tool, {"action": action, **args})
        if reply.failed or reply.text.startswith("Error"):
            raise Refused(reply.text)
        return reply

    async def _call(self, tool: str, action: str, **args: object) -> Any:
        return json.loads((await self._reply(tool, action, **args)).text)

    async def _item(self, key: str, fields: str = "id,project", **args: str) -> Row:
        args |= {"workitem_identifier": key, "fields": fields}
        return dict(await self._call("workitem", "retrieve_by_identifier", **args))

    async def _project(self, identifier: str) -> str:
        key = f"{identifier}-{self.highest.get(identifier, 1)}"
        return str((await self._item(key, "project"))["project"])

    async def _named(self, tool: str, project: str) -> dict[str, Row]:
        page = await self._call(tool, "list", project_id=project)
        return {row["name"]: row for row in page["results"]}

    async def _rows(self, project: str, fields: str, **args: str) -> AsyncIterator[Row]:
        """Asks for a further page only when the caller reads on."""
        while True:
            page = await self._call("workitem", "list", project_id=project, fields=fields, **args)
            for row in page["results"]:
                yield row
            if not page["next_page_results"]:
                return
            args["cursor"] = page["next_cursor"]

    async def _all_projects(self) -> dict[str, str]:
        """A search for an item number shows up to ten projects. The rest take a call each."""
        found: dict[str, str] = {}
        number = 1
        while missing := self.highest.keys() - found.keys():
            hits = (await self._call("workitem", "search", query=str(number)))["issues"]
            found |= {hit["project__identifier"]: hit["project_id"] for hit in hits}
            if not missing & found.keys():
                return found | {name: await self._project(name) for name in sorted(missing)}
            number = min((self.highest[name] for name in missing - found.keys()), default=0)
        return found

    async def show(self, args: Row) -> Reply:
        names = "state,assignees,labels"
        item = await self._item(
            args["key"], f"name,priority,description_html,{names}", expand=names
        )
        return Reply("\n".join([item["name"], item["description_html"], compact(item)]))

    async def my_open_items(self, _: Row) -> Reply:
        me = (await self._call("member", "me"))["id"]
        keys = []
        for identifier, project in (await self._all_projects()).items():
            fields = "sequence_id,name,state,assignees"
            async for row in self._rows(project, fields, expand="state", order_by="state__group"):
                if row["state"]["group"] not in OPEN:
                    break
                if me in row["assignees"]:
                    keys.append(f"{identifier}-{row['sequence_id']}")
        return _listed(keys)

    async def started_with(self, args: Row) -> Reply:
        project, order = await self._project(args["project"]), "state__group"
        rows = self._rows(project, "state", expand="state", order_by=order)
        groups = [row["state"]["group"] async for row in rows]
        places = [place for place, group in enumerate(groups) if group == "started"]
        keys = []
        size, pages = covering_pages(places)
        for number in pages:
            page = await self._call(
                "workitem",
                "list",
                project_id=project,
                fields="sequence_id,name,description_html",
                order_by=order,
                per_page=size if size <= _LARGEST_ASKED else 0,
                cursor=f"{size}:{number}:0",
            )
            for place, row in enumerate(page["results"], number * size):
                if groups[place] == "started" and has_text(row, args["query"]):
                    keys.append(f"{args['project']}-{row['sequence_id']}")
        return _listed(keys)

    async def urgent_open_count(self, args: Row) -> Reply:
        project = await self._project(args["project"])
        states = (await self._named("state", project)).values()
        open_states = {state["id"] for state in states if state["group"] in OPEN}
        count = 0
        async for row in self._rows(project, "state,priority", order_by="priority"):
            if row["priority"] != "urgent":
                break
            count += row["state"] in open_states
        return Reply(str(count))

    async def discussion(self, args: Row) -> Reply:
        item = await self._item(args["key"])
        page = await self._call("workitem_comment", "list", **_ids(item))
        people = await self._call("member", "list_project", project_id=item["project"])
        names = {person["id"]: person["display_name"] for person in people}
        lines = [f"{names.get(row['actor'])} {row['comment_html']}" for row in page["results"]]
        return Reply("\n".join(reversed(lines)))

    async def comment_with_checklist(self, args: Row) -> Reply:
        entries = "".join(
            f'<li data-type="taskItem" data-checked="false"><p>{line}</p></li>'
            for line in CHECKLIST
        )
        markup = f'<ul data-type="taskList">{entries}</ul>'
        item = await self._item(args["key"])
        return await self._reply("workitem_comment", "create", comment_html=markup, **_ids(item))

    async def create(self, args: Row) -> Reply:
        project = await self._project(args["project"])
        states, labels = await self._named("state", project), await self._named("label", project)
        people = {"me": await self._call("member", "me")}
        members = await self._call("member", "list_project", project_id=project)
        people |= {person["email"]: person for person in members}
        item = await self._call(
            "workitem",
            "create",
            project_id=project,
            name=args["title"],
            priority=args["priority"],
            state=states[args["state"]]["id"],
            labels=[labels[name]["id"] for name in args["labels"]],
            assignees=[people[name]["id"] for name in args["assignees"]],
        )
        return Reply(f"{args['project']}-{item['sequence_id']}")

    async def change_state_and_add_label(self, args: Row) -> Reply:
        item = await self._item(args["key"], "id,project,labels")
        state = (await self._named("state", item["project"]))[args["state"]]["id"]
        known = await self._named("label", item["project"])
        labels = item["labels"] + [known[name]["id"] for name in args["add_labels"]]
        return await self._reply("workitem", "update", state=state, labels=labels, **_ids(item))

    async def prioritise_ten(self, args: Row) -> Reply:
        identifier = args["keys"][0].rpartition("-")[0]
        project = await self._project(identifier)
        for row in [row async for row in self._rows(project, "id,sequence_id")]:
            if f"{identifier}-{row['sequence_id']}" in args["keys"]:
                ids = _ids(row | {"project": project})
                await self._call("workitem", "update", priority=args["priority"], **ids)
        return Reply("")

    async def current_cycle(self, args: Row) -> Reply:
        project = await self._project(args["project"])
        cycles = await self._call("cycle", "list", project_id=project, status="current")
        ids = {"project_id": project, "cycle_id": cycles["results"][0]["id"]}
        page = await self._call("cycle", "list_workitems", fields="sequence_id,name", **ids)
        return _listed([f"{args['project']}-{row['sequence_id']}" for row in page["results"]])

    async def block(self, args: Row) -> Reply:
        ids = _ids(await self._item(args["key"]))
        others = [(await self._item(key))["id"] for key in args["to"]]
        return await self._reply(
            "workitem_relation", "create", relation_type="blocking", workitem_ids=others, **ids
        )

    async def images(self, args: Row) -> Reply:
        item = await self._item(args["key"], "id,project,description_html")
        found = []
        for asset in assets(item["description_html"]):
            reply = await self._reply(
                "workitem_attachment", "read", attachment_id=asset, **_ids(item)
            )
            found += reply.images
        return Reply("", images=found)


def _ids(item: Row) -> Row:
    return {"project_id": item["project"], "workitem_id": item["id"]}


def _listed(keys: list[str]) -> Reply:
    return Reply("\n".join([str(len(keys)), *keys[:LIMIT]]))


def covering_pages(places: list[int]) -> tuple[int, range]:
    """The page size and pages that hold a run of rows, with the fewest other rows."""
    if not places:
        return _DEFAULT_PAGE, range(0)
    sizes = [*range(1, _LARGEST_ASKED + 1), _DEFAULT_PAGE]
    options = [(size, range(places[0] // size, places[-1] // size + 1)) for size in sizes]
    few = [option for option in options if len(option[1]) <= _PAGES_WITH_DESCRIPTIONS]
    return min(few or options[-1:], key=lambda option: (option[0] * len(option[1]), -option[0]))
