"""The two commands that a kit's author runs after each edit."""

from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .. import servers
from ..clients import compact
from ..report import Section, Target, millis
from ..settings import Settings

_CASES = 100
_CALLS = {
    "plane_get_issue": {"key": "ACME-130", "include": ["comments", "children", "relations"]},
    "plane_list_my_issues": {},
    "plane_search_issues": {"project": "ENG", "query": "login"},
    "plane_list_comments": {"key": "ACME-130"},
    "plane_list_cycles": {"project": "ACME"},
    "plane_add_comment": {"key": "ACME-130", "text": "- [ ] Test it", "format": "markdown"},
    "plane_create_issue": {"project": "ACME", "title": "New", "labels": ["bug"]},
    "plane_update_issue": {"key": "ACME-122", "state": "Done"},
    "plane_update_issues": {"keys": ["ACME-114", "ACME-115", "ACME-116"], "priority": "high"},
    "plane_describe": {"resource": "workspaces.projects.cycles", "method": "list"},
}


async def run(settings: Settings) -> Section:
    faults: list[str] = []

    async def seconds(runs: int, *arguments: str) -> float:
        replies = [await servers.command(settings, None, *arguments) for _ in range(runs)]
        faults.extend(f"{arguments[0]}: {reply.text[-200:]}" for reply in replies if reply.failed)
        return median(reply.seconds for reply in replies)

    check = await seconds(15, "check")
    with TemporaryDirectory() as folder:
        for number, (tool, args) in enumerate(islice(cycle(_CALLS.items()), _CASES)):
            Path(folder, f"{number}.yaml").write_text(compact({"tool": tool, "args": args}))
        await seconds(1, "test", folder, "--update")
        if (made := len(list(Path(folder).glob("*.out")))) != _CASES:
            faults.append(f"test --update ran {made} of {_CASES} cases")
        golden = await seconds(3, "test", folder)
    targets = [
        Target("`check` on the built-in kit", "under 50 ms", f"{millis(check)} ms", check < 0.05),
        Target(f"{_CASES} golden cases", "under 2 s", f"{golden:.2f} s", golden < 2),
    ]
    return Section("kit", [], targets, faults)
