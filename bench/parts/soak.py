"""Many mixed calls at once, against a Plane that fails one request in twenty."""

import asyncio
import random
from collections import Counter
from dataclasses import dataclass, field
from time import perf_counter

from .. import checks, reads, servers
from ..checks import Case, admits_failure
from ..clients import Reply, Stdio
from ..plane import Plane, connect
from ..project import Project, readable
from ..report import Section, Target, table
from ..settings import Settings, Subjects

_CALLS, _WORKERS, _FAULT_PERCENT = 10_000, 32, 5
_ITEMS = 10 * _WORKERS
_SAMPLE_EVERY = 1_000


@dataclass
class Soak:
    client: Stdio
    # Reads whose answers no write of the soak changes.
    steady: list[Case]
    # The titles that each item of BIG may have: more than one after a rename that failed.
    titles: dict[str, set[str]]
    # The unique text of each create and comment, and whether it was confirmed.
    written: dict[str, bool] = field(default_factory=dict)
    started: int = 0
    calls: Counter[str] = field(default_factory=Counter)
    admitted: Counter[str] = field(default_factory=Counter)
    memory: dict[int, float] = field(default_factory=dict)
    wrong: list[str] = field(default_factory=list)

    async def _call(self, case: Case) -> bool:
        """False if the reply says that it failed or is incomplete, which is not a wrong answer."""
        reply = await self.client.call(case.tool, case.args)
        self.calls[case.tool] += 1
        if self.calls.total() % _SAMPLE_EVERY == 0:
            self.memory[self.calls.total()] = servers.mebibytes(self.client.process)
        if admits_failure(reply):
            self.admitted[case.tool] += 1
            return False
        if fault := await case.fault(reply):
            self.wrong.append(f"{case.tool} {case.args} {fault}")
        return True

    async def work(self, worker: int) -> None:
        """Only this worker writes to its items, so it knows what a read of them must say."""
        dice, own = random.Random(worker), list(self.titles)[worker::_WORKERS]
        while self.started < _CALLS:
            self.started += 1
            key, text = dice.choice(own), f"soak{self.started:05}"
            await self._step(dice, key, text)

    async def _step(self, dice: random.Random, key: str, text: str) -> None:
        titles = self.titles[key]
        title = min(titles)

        def shows_title(reply: Reply) -> None:
            checks.in_order(reply.text, [tuple(titles)])

        match dice.randrange(10):
            case 0:
                args = {"project": "P5", "title": text}
                self.written[text] = await self._call(
                    reads.naming("plane_create_issue", args, ["P5"])
                )
            case 1:
                args = {"key": key, "text": text}
                self.written[text] = await self._call(
                    reads.naming("plane_add_comment", args, [key])
                )
            case 2:
                args = {"key": key, "title": text}
                renamed = await self._call(reads.naming("plane_update_issue", args, [text]))
                self.titles[key] = {text} if renamed else titles | {text}
            case 3 | 4 if len(titles) == 1 and title.startswith("soak"):
                args = {"project": "BIG", "query": title}
                await self._call(reads.listing("plane_search_issues", args, [{"key": key}]))
            case 3 | 4 | 5:
                await self._call(Case("plane_get_issue", {"key": key}, shows_title))
            case _:
                await self._call(dice.choice(self.steady))

    async def audit(self, plane: Plane, projects: dict[str, Project]) -> tuple[list[str], int]:
        """The duplicate and lost writes, and how many were stored although their call failed."""
        stored = Counter(row["name"] for row in await projects["P5"].items())
        bad = []
        for key, titles in self.titles.items():
            item = await plane.item(key)
            if item["name"] not in titles:
                bad.append(f"{key} is titled {item['name']}, not {titles}")
            for comment in await plane.comments(item):
                stored.update(checks.words(comment["comment_html"]))
        for text, confirmed in self.written.items():
            if stored[text] > 1 or (confirmed and not stored[text]):
                bad.append(f"{text} is stored {stored[text]} times")
        return bad, sum(stored[text] > 0 for text, ok in self.written.items() if not ok)


async def _steady_reads(plane: Plane, projects: dict[str, Project]) -> list[Case]:
    item, acme = await plane.item(Subjects.item), projects["ACME"]
    mine = await reads.my_open_items(plane, [acme])
    mine.args["project"] = "ACME"
    return [
        mine,
        reads.show(item),
        await reads.discussion(plane, item),
        await reads.images(plane, item),
        await reads.current_cycle(acme),
        await reads.started_with(projects["ENG"], Subjects.word),
        await reads.urgent_open_count(projects["BIG"]),
    ]


async def run(settings: Settings) -> Section:
    faults = {"seed": 1, "percent": _FAULT_PERCENT}
    async with (
        servers.stand_in(settings, items=_ITEMS, projects=5, faults=faults) as address,
        connect(address) as plane,
        servers.stdio(settings, address) as client,
    ):
        projects = await readable(plane)
        titles = {row["key"]: {row["name"]} for row in await projects["BIG"].items()}
        soak = Soak(client, await _steady_reads(plane, projects), titles)
        start = perf_counter()
        await asyncio.gather(*map(soak.work, range(_WORKERS)))
        seconds = perf_counter() - start
        bad, unconfirmed = await soak.audit(plane, projects)
    tools = [
        (f"`{tool}`", calls, soak.admitted[tool]) for tool, calls in sorted(soak.calls.items())
    ]
    summary = (
        f"{soak.calls.total():,} calls took {seconds:.0f} s. Of {len(soak.written):,} creates and "
        f"comments, {unconfirmed} were stored although the call reported a failure."
    )
    blocks = [
        summary,
        table(["Tool", "Calls", "Said to be failed or incomplete"], tools),
        table(
            ["After calls", *(f"{calls:,}" for calls in soak.memory)],
            [["Memory, MiB", *(f"{size:.1f}" for size in soak.memory.values())]],
        ),
    ]
    growth = soak.memory[_CALLS] / soak.memory[_CALLS // 2] - 1
    failed = soak.admitted.total() / _CALLS
    targets = [
        Target("Wrong answers in the soak", "0", str(len(soak.wrong)), not soak.wrong),
        Target("Duplicate or lost writes", "0", str(len(bad)), not bad),
        Target(
            "Calls that fail",
            f"under {_FAULT_PERCENT}%",
            f"{failed:.1%}",
            failed * 100 < _FAULT_PERCENT,
        ),
        Target("Memory growth in the second half", "under 10%", f"{growth:.1%}", growth < 0.1),
    ]
    return Section("soak", blocks, targets, soak.wrong + bad)
