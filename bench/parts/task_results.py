"""The table and the targets of the twelve tasks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import median

from ..report import Section, Target, millis, table

_TITLES = {
    1: "Show an item",
    2: "My open items, everywhere",
    3: "Started items that mention a word",
    4: "Count urgent open items",
    5: "Read a discussion",
    6: "Comment with a checklist",
    7: "Create, with names",
    8: "Change the state, add a label",
    9: "Set ten priorities",
    10: "List the current cycle",
    11: "Mark an item as blocking",
    12: "See a description's images",
}
_MOST_REQUESTS = {1: 2, 2: 20, 3: 5, 4: 8, 5: 3, 6: 2, 7: 6, 8: 4, 9: 13}
_COMPARED = list(_MOST_REQUESTS)
REPEATED = {2, 3, 4}


@dataclass
class Result:
    """One server on one task. `first` and `again` hold the seconds of each round."""

    calls: int = 0
    requests: int = 0
    tokens: int = 0
    first: list[float] = field(default_factory=list)
    again: list[float] = field(default_factory=list)
    fault: str | None = None


Results = dict[int, Result]


def _total(results: Results, numbers: Iterable[int]) -> Result:
    chosen = [results[number] for number in numbers]
    again = [median(result.again) for result in chosen if result.again]
    return Result(
        calls=sum(result.calls for result in chosen),
        requests=sum(result.requests for result in chosen),
        tokens=sum(result.tokens for result in chosen),
        first=[sum(median(result.first) for result in chosen)],
        again=[sum(again)] if again else [],
        fault=next((result.fault for result in chosen if result.fault), None),
    )


def _row(title: str, *pair: Result) -> list[str]:
    def both(show: Callable[[Result], str]) -> str:
        return " / ".join("fails" if result.fault else show(result) for result in pair)

    return [
        title,
        both(lambda result: str(result.calls)),
        both(lambda result: str(result.requests)),
        both(lambda result: f"{result.tokens:,}"),
        both(lambda result: millis(median(result.first))),
        both(lambda result: millis(median(result.again))) if pair[0].again else "",
    ]


def _count_targets(ours: Results, theirs: Results) -> list[Target]:
    done, calls = sum(not result.fault for result in ours.values()), _total(ours, _TITLES).calls
    saving = _total(theirs, _COMPARED).tokens / _total(ours, _COMPARED).tokens
    savings = {number: theirs[number].tokens / ours[number].tokens for number in _COMPARED}
    short = [n for n in _COMPARED if savings[n] < 5] or [min(savings, key=lambda n: savings[n])]
    return [
        Target("Tasks done", "12 in 12 calls", f"{done} in {calls} calls", done == calls == 12),
        Target("Fewer tokens on T1 to T9", "100×", f"{saving:.0f}×", saving >= 100),
        Target(
            "Fewer tokens on each of T1 to T9",
            "5×",
            "least: " + ", ".join(f"{savings[number]:.1f}× on T{number}" for number in short),
            min(savings.values()) >= 5,
        ),
        Target(
            "Requests on T1 to T9",
            "at most " + ", ".join(map(str, _MOST_REQUESTS.values())),
            ", ".join(str(ours[number].requests) for number in _COMPARED),
            all(ours[number].requests <= most for number, most in _MOST_REQUESTS.items()),
        ),
    ]


def _time_targets(ours: Results, theirs: Results) -> list[Target]:
    mine, other = _total(ours, _COMPARED), _total(theirs, _COMPARED)
    first, again = other.first[0] / mine.first[0], other.again[0] / mine.again[0]
    return [
        Target("Faster on T1 to T9, the first time", "1×", f"{first:.2f}×", first >= 1),
        Target("Faster on T2 to T4, asked again", "5×", f"{again:.1f}×", again >= 5),
    ]


def section(setting: str, ours: Results, theirs: Results, *, real: bool) -> Section:
    rows = [
        _row(f"T{number} {title}", ours[number], theirs[number])
        for number, title in _TITLES.items()
    ]
    rows.insert(
        len(_COMPARED), _row("**T1 to T9**", _total(ours, _COMPARED), _total(theirs, _COMPARED))
    )
    blocks = [
        f"{setting} Each cell is plane-mcp / the official server.",
        table(["Task", "Calls", "Requests", "Tokens", "First time, ms", "Again, ms"], rows),
    ]
    if failures := [(f"T{n}", theirs[n].fault) for n in _TITLES if theirs[n].fault]:
        blocks.append(table(["Task", "The official server"], failures))
    # The stand-in is far quicker than Plane, so its times say little about a user's.
    targets = _count_targets(ours, theirs) + (_time_targets(ours, theirs) if real else [])
    faults = [f"T{number} {ours[number].fault}" for number in _TITLES if ours[number].fault]
    if any(theirs[number].fault for number in _COMPARED):
        faults.append("The official server failed one of T1 to T9, so the ratios do not hold.")
    return Section("tasks-real" if real else "tasks-stand-in", blocks, targets, faults)
