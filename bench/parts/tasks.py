"""The twelve tasks, by our server and the official one, against the same Plane."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from time import perf_counter
from urllib.parse import urljoin

import aiohttp

from .. import reads, servers, tokens, writes
from ..checks import Case
from ..clients import Client, Reply, compact
from ..official import Official, Refused
from ..plane import Plane, Row, connect
from ..project import Project, readable, temporary
from ..proxy import Exchange, Proxy, counting
from ..report import Section
from ..servers import Server
from ..settings import Settings, Subjects
from .task_results import SEARCHES, Result, section

Sequence = Callable[[Official, Row], Awaitable[Reply]]
Tasks = dict[int, tuple[Case, Sequence]]
_SERVERS = (Server.OURS, Server.OFFICIAL)


async def _read_tasks(plane: Plane, projects: dict[str, Project], subjects: Subjects) -> Tasks:
    names = [subjects.item.rpartition("-")[0], subjects.text_project, subjects.big_project]
    if missing := set(names) - projects.keys():
        raise SystemExit(f"The key can read no project {sorted(missing)}. See --help.")
    home, text, big = (projects[name] for name in names)
    item = await plane.item(subjects.item)
    return {
        1: (reads.show(item), Official.show),
        2: (await reads.my_open_items(plane, projects.values()), Official.my_open_items),
        3: (await reads.started_with(text, subjects.word), Official.started_with),
        4: (await reads.urgent_open_count(big), Official.urgent_open_count),
        5: (await reads.discussion(plane, item), Official.discussion),
        10: (await reads.current_cycle(home), Official.current_cycle),
        12: (await reads.images(plane, item), Official.images),
    }


async def _write_tasks(project: Project) -> Tasks:
    return {
        6: (await writes.comment_with_checklist(project), Official.comment_with_checklist),
        8: (await writes.change_state_and_add_label(project), Official.change_state_and_add_label),
        9: (await writes.prioritise_ten(project), Official.prioritise_ten),
        11: (await writes.block(project), Official.block),
        # Made last, because it expects the next item number.
        7: (await writes.create(project), Official.create),
    }


@dataclass
class Meter:
    """A client that adds up what the calls of one task cost."""

    client: Client
    texts: list[str] = field(default_factory=list)
    calls: int = 0
    seconds: float = 0.0

    async def call(self, tool: str, args: Row) -> Reply:
        reply = await self.client.call(tool, args)
        self.texts += [compact(args), reply.text]
        self.calls += 1
        self.seconds += reply.seconds
        return reply


@dataclass
class Runner:
    settings: Settings
    server: Server
    highest: dict[str, int]
    results: dict[int, Result] = field(default_factory=lambda: defaultdict(Result))

    async def _attempt(self, client: Client, number: int, tasks: Tasks) -> Meter:
        (case, sequence), meter = tasks[number], Meter(client)
        try:
            if self.server is Server.OURS:
                answer = await meter.call(case.tool, case.args)
            else:
                answer = await sequence(Official(meter, self.highest), case.args)
        except Refused as refusal:
            answer = Reply(str(refusal), failed=True)
        result = self.results[number]
        result.fault = await case.fault(answer) or result.fault
        return meter

    async def _alone(self, proxy: Proxy, number: int, tasks: Tasks) -> Meter:
        """One task in a new process. The time is that of its calls, without the start."""
        proxy.take()
        async with servers.stdio(self.settings, proxy.address, self.server) as client:
            return await self._attempt(client, number, tasks)

    async def from_nothing(self, proxy: Proxy, tasks: Tasks) -> None:
        """Each task with no mirror."""
        texts = []
        for number in tasks:
            servers.clear_mirror(self.settings)
            meter, result = await self._alone(proxy, number, tasks), self.results[number]
            result.calls, result.requests = meter.calls, len(proxy.take())
            result.first = meter.seconds
            texts.append(meter.texts)
        for number, count in zip(tasks, tokens.count(self.settings.home, texts), strict=True):
            self.results[number].tokens = count

    async def again(self, proxy: Proxy, tasks: Tasks) -> None:
        """Each task with the mirror that earlier processes left."""
        ours = self.server is Server.OURS
        for number in tasks:
            result = self.results[number]
            if ours and number in SEARCHES:
                await self._alone(proxy, number, tasks)
                servers.expire_names(self.settings)
                result.expired.append((await self._alone(proxy, number, tasks)).seconds)
                result.requests_expired = len(proxy.take())
            result.again.append((await self._alone(proxy, number, tasks)).seconds)
            exchanges = proxy.take()
            result.requests_again = len(exchanges)
            if ours and number in SEARCHES:
                result.probes.append(await _bare_probes(proxy, exchanges))


async def _bare_probes(proxy: Proxy, exchanges: list[Exchange]) -> float:
    """The time that a search's requests for changed items take on their own, all at once."""
    paths = [exchange.line.split()[1] for exchange in exchanges if "/work-items/?" in exchange.line]
    origin, headers = urljoin(proxy.address.url, "/"), {"X-API-Key": proxy.address.key}
    async with aiohttp.ClientSession(origin, headers=headers, raise_for_status=True) as session:

        async def read(path: str) -> None:
            async with session.get(path) as response:
                await response.read()

        start = perf_counter()
        await asyncio.gather(*map(read, paths))
        return perf_counter() - start


async def run(settings: Settings) -> Section:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        size = {"items": settings.items, "projects": settings.projects}
        address = settings.real or await enter(servers.stand_in(settings, **size))
        plane, proxy = await enter(connect(address)), await enter(counting(address))
        projects = await readable(plane)
        tasks = await _read_tasks(plane, projects, settings.subjects)
        items = {name: await project.items() for name, project in projects.items()}
        highest = {name: rows[-1]["sequence_id"] for name, rows in items.items() if rows}
        runners = [Runner(settings, server, highest) for server in _SERVERS]
        passes = [runner.from_nothing for runner in runners]
        passes += [runner.again for runner in runners] * settings.rounds
        for one_pass in passes:
            await one_pass(proxy, tasks)

        # Writes come last, so that no read meets a temporary project.
        address = replace(address, workspace=settings.write_workspace or address.workspace)
        plane, proxy = await enter(connect(address)), await enter(counting(address))
        for one_pass in passes:
            async with temporary(plane) as project:
                await one_pass(proxy, await _write_tasks(project))
        version = (await plane.get("/api/instances/"))["instance"]["current_version"]
    where = f"Plane {version}" if settings.real else "The stand-in"
    total = sum(map(len, items.values()))
    setting = f"{where}, with {total:,} items in {len(projects)} projects."
    return section(setting, *(runner.results for runner in runners), real=bool(settings.real))
