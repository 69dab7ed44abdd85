"""Every tool, through each front end, at several sizes of workspace."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp

from .. import managing, reads, servers, writes
from ..checks import Case
from ..clients import Client, CommandLine, Http
from ..plane import Plane, connect
from ..project import Project, readable
from ..proxy import Proxy, busy_seconds, counting
from ..reads import naming
from ..report import Section, Target, millis, table
from ..settings import Settings, Subjects

# Items in BIG, and projects. The stand-in has three projects of its own beside BIG.
_SIZES = [(100, 3), (5_000, 3), (50_000, 3), (5_000, 70)]
_WRITES = [
    writes.comment_with_checklist,
    writes.create,
    writes.change_state_and_add_label,
    writes.prioritise_ten,
    writes.create_ten,
    writes.edit_description,
    writes.block,
    writes.raw_update,
]


async def _read_cases(plane: Plane, projects: dict[str, Project]) -> list[Case]:
    big, acme, item = projects["BIG"], projects["ACME"], await plane.item(Subjects.item)
    cases = [
        naming("plane_whoami", {}, [(await plane.me())["email"], plane.address.workspace]),
        naming("plane_list_projects", {}, projects),
        await reads.started_with(big, "login"),
        await reads.my_open_items(plane, projects.values()),
        reads.show(item),
        await reads.discussion(plane, item),
    ]
    for what in ("states", "labels", "members", "cycles", "modules"):
        names = [row["email" if what == "members" else "name"] for row in await big.rows(what)]
        cases.append(naming(f"plane_list_{what}", {"project": "BIG"}, names))
    requests = await acme.rows("intake-issues")
    pending = [acme.key(row["issue_detail"]) for row in requests if row["status"] == -2]
    resource = "v1.workspaces.projects.workItems"
    params = {"fields": ["id", "name"], "order_by": "sequence_id", "per_page": 100}
    first = await plane.get(f"{big.path}work-items/", order_by="sequence_id", per_page=100)
    method = {"resource": resource, "method": "list"}
    return [
        *cases,
        naming("plane_list_intake", {"project": "ACME"}, pending),
        naming("plane_resources", {"api": "v1", "query": "work items"}, [resource]),
        naming("plane_describe", method, ["project", "order_by", "sequence_id"]),
        naming(
            "plane_read",
            method | {"args": {"project": "BIG", "params": params}},
            [row["id"] for row in first["results"]],
        ),
    ]


@dataclass
class Column:
    """The results at one size. Each list has a value for each front end."""

    title: str = ""
    own: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    requests: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    faults: list[str] = field(default_factory=list)

    async def call(self, proxy: Proxy, front: str, client: Client, case: Case) -> None:
        reply = await client.call(case.tool, case.args)
        exchanges = proxy.take()
        self.own[case.tool].append(reply.seconds - busy_seconds(exchanges))
        self.seconds[front] += reply.seconds
        self.requests[front] += len(exchanges)
        if fault := await case.fault(reply):
            self.faults.append(f"{case.tool}, {front}, {self.title}: {fault}")


async def _measure(settings: Settings, items: int, count: int, folder: Path) -> Column:
    async with (
        servers.stand_in(settings, items=items, projects=count) as address,
        connect(address) as plane,
        counting(address) as proxy,
        servers.stdio(settings, proxy.address) as stdio,
        servers.http(settings, proxy.address) as (url, _),
        aiohttp.ClientSession() as session,
    ):
        http = Http(session, url, address.key)
        await http.initialize()
        command_line = CommandLine(partial(servers.command, settings, proxy.address))
        clients: dict[str, Client] = {"stdio": stdio, "HTTP": http, "command line": command_line}
        projects = await readable(plane)
        column = Column(f"{items:,} items, {len(projects)} projects")
        cases, item = await _read_cases(plane, projects), await plane.item(Subjects.item)
        for front, client in clients.items():
            images = await reads.images(plane, item, None if client is http else folder / front)
            for case in [*cases, images]:
                await column.call(proxy, front, client, case)
        for front, client in clients.items():
            for make in _WRITES:
                await column.call(proxy, front, client, await make(projects["BIG"]))
            await column.call(proxy, front, client, await writes.accept_request(projects["ACME"]))
            for case in await managing.cases(projects["BIG"], projects["ACME"], f"By {front}"):
                await column.call(proxy, front, client, case)
        unmeasured = {tool["name"] for tool in await stdio.tools()} - column.own.keys()
        column.faults += [f"{name} has no case" for name in sorted(unmeasured)]
    return column


async def run(settings: Settings) -> Section:
    columns = []
    for items, projects in _SIZES:
        with TemporaryDirectory() as folder:
            columns.append(await _measure(settings, items, projects, Path(folder)))
    rows = [
        [f"`{tool}`", *(" / ".join(map(millis, column.own[tool])) for column in columns)]
        for tool in columns[0].own
    ]
    rows += [
        [
            "**All, with Plane's time**",
            *(" / ".join(map(millis, c.seconds.values())) for c in columns),
        ],
        ["**Requests**", *(" / ".join(map(str, c.requests.values())) for c in columns)],
    ]
    faults = [fault for column in columns for fault in column.faults]
    calls = sum(len(times) for column in columns for times in column.own.values())
    target = Target(
        f"Wrong answers in {calls} calls of every tool", "0", str(len(faults)), not faults
    )
    results = table(
        ["Own time, ms: stdio / HTTP / command line", *(c.title for c in columns)], rows
    )
    return Section("tools", [results], [target], faults)
