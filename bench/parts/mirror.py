"""The mirror, by command line: a new process for each call, with what earlier ones left."""

from functools import partial
from statistics import median

from .. import checks, reads, servers
from ..checks import Case
from ..clients import CommandLine, Reply
from ..plane import OPEN, Address, connect
from ..project import Project, readable
from ..proxy import Proxy, busy_seconds, counting
from ..report import Section, Target, millis
from ..settings import Settings

_REPEATS = 9
_PROJECTS = 70
_JOIN = (
    "SELECT person, count(*) FROM items JOIN assignees USING (key) "
    "WHERE state_group IN ('backlog', 'unstarted', 'started') GROUP BY person"
)


async def _grouped_join(big: Project) -> Case:
    me = (await big.plane.me())["id"]
    rows = await big.items("assignees")
    mine = sum(row["group"] in OPEN and me in row["assignees"] for row in rows)
    args = {"project": "BIG", "sql": _JOIN}
    return Case("plane_query", args, lambda reply: checks.mentions(reply.text, [f"maya | {mine}"]))


def _command_line(settings: Settings, plane: Address) -> CommandLine:
    return CommandLine(partial(servers.command, settings, plane))


async def _repeat(settings: Settings, proxy: Proxy, case: Case) -> tuple[float, int, str | None]:
    """The median of our own time, the most requests, and what was wrong with the last answer."""
    client, seconds, requests = _command_line(settings, proxy.address), [], 0
    reply = await client.call(case.tool, case.args)
    for _ in range(_REPEATS):
        proxy.take()
        reply = await client.call(case.tool, case.args)
        exchanges = proxy.take()
        seconds.append(reply.seconds - busy_seconds(exchanges))
        requests = max(requests, len(exchanges))
    return median(seconds), requests, await case.fault(reply)


async def _held_project(settings: Settings, items: int, limit: float, section: Section) -> None:
    async with (
        servers.stand_in(settings, items=items) as address,
        connect(address) as plane,
        counting(address) as proxy,
    ):
        big = (await readable(plane))["BIG"]
        search = await reads.started_with(big, "nightly jobs")
        count = await reads.urgent_open_count(big)
        cases = {"search": search, "count": count, "grouped join": await _grouped_join(big)}
        # The peak of a process that reads the whole project, and then answers from it.
        async with servers.stdio(settings, proxy.address) as server:
            for case in cases.values():
                await server.call(case.tool, case.args)
            peak = servers.mebibytes(server.process, peak=True)
        section.targets.append(
            Target(f"Peak memory with {items:,} items", "50 MiB", f"{peak:.0f} MiB", peak <= 50)
        )
        most = 0
        for name, case in cases.items():
            seconds, requests, fault = await _repeat(settings, proxy, case)
            most = max(most, requests)
            section.faults += [f"{name} {fault}"] if fault else []
            goal, got = f"{millis(limit)} ms", f"{millis(seconds)} ms"
            title = f"Own time for a {name} of {items:,} items"
            section.targets.append(Target(title, goal, got, seconds <= limit))
        client = _command_line(settings, proxy.address)
        await client.call("plane_update_issue", {"key": "BIG-7", "priority": "none"})
        gone = {"project": "BIG", "workItem": "BIG-7"}
        call = {"resource": "v1.workspaces.projects.workItems", "method": "delete", "args": gone}
        deleted = await client.call("plane_call", call | {"confirm": True})
        section.faults += [f"The deletion failed: {deleted.text}"] if deleted.failed else []
        proxy.take()
        await client.call(search.tool, search.args)
        after = len(proxy.take())
        servers.expire_names(settings)
        await client.call(search.tool, search.args)
        title = f"Requests with {items:,} items: a search; after a deletion; with expired names"
        got = f"{most}; {after}; {len(proxy.take())}"
        section.targets.append(Target(title, "3; 4", got, most <= 3 and after <= 4))


async def _many_projects(settings: Settings, section: Section) -> None:
    """Two stand-ins with the same data take turns on one port: the second has the rate limit."""
    count = ("plane_search_issues", {"count_by": "state"})
    async with servers.stand_in(settings, projects=_PROJECTS) as address:
        whole = await _command_line(settings, address).call(*count)
    limited = {"listen": address.url.removeprefix("http://"), "projects": _PROJECTS}
    limit = {"requests": 60, "seconds": 60}
    async with servers.stand_in(settings, **limited, rate_limit=limit) as address:
        reply = await _command_line(settings, address).call(*count)
    if whole.failed or whole.text.strip() not in reply.text:
        section.faults.append(f"The counts of {_PROJECTS} projects differ: {reply.text}")
    title = f"{_PROJECTS} held projects at 60 requests a minute"
    section.targets.append(Target(title, "3 s", f"{reply.seconds:.1f} s", reply.seconds <= 3))


async def _slow_plane(settings: Settings, section: Section) -> None:
    """Four pages are read at once, so this delay is that of one worker taking 1.7 s a page."""
    slow = [{"path": "*/work-items/", "query": {"order_by": "sequence_id"}, "delay_ms": 4 * 1700}]
    async with servers.stand_in(settings, items=50_000, replies=slow) as address:
        replies: list[Reply] = []
        while len(replies) < 4 and not (replies and replies[-1].text.startswith("50000 items")):
            async with servers.stdio(settings, address) as server:
                args = {"project": "BIG", "count_by": "state"}
                replies.append(await server.call("plane_search_issues", args))
    longest = max(reply.seconds for reply in replies)
    got = f"call {len(replies)}; the longest took {longest:.0f} s"
    met = len(replies) <= 3 and longest < 60
    section.targets.append(Target("50,000 items at 1.7 s a page", "by call 3", got, met))


async def run(settings: Settings) -> Section:
    section = Section("mirror", [], [], [])
    await _held_project(settings, 5_000, 0.02, section)
    await _held_project(settings, 50_000, 0.1, section)
    await _many_projects(settings, section)
    await _slow_plane(settings, section)
    return section
