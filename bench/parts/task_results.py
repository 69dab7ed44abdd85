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
SEARCHES = [2, 3, 4]


@dataclass
class Result:
    """One server on one task. `first` is with no mirror, and the lists are by round."""

    calls: int = 0
    requests: int = 0
    tokens: int = 0
    first: float = 0.0
    requests_again: int = 0
    requests_expired: int = 0
    expired: list[float] = field(default_factory=list)
    probes: list[float] = field(default_factory=list)
    again: list[float] = field(default_factory=list)
    fault: str | None = None


Results = dict[int, Result]


def _total(results: Results, numbers: Iterable[int]) -> Result:
    chosen = [results[number] for number in numbers]
    return Result(
        calls=sum(result.calls for result in chosen),
        requests=sum(result.requests for result in chosen),
        tokens=sum(result.tokens for result in chosen),
        requests_again=sum(result.requests_again for result in chosen),
        first=sum(result.first for result in chosen),
        again=[sum(median(result.again) for result in chosen)],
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
        both(lambda result: millis(result.first)),
        both(lambda result: str(result.requests_again)),
        both(lambda result: millis(median(result.again))),
    ]


def _count_targets(ours: Results, theirs: Results) -> list[Target]:
    done, calls = sum(not result.fault for result in ours.values()), _total(ours, _TITLES).calls
    saving = _total(theirs, _COMPARED).tokens / _total(ours, _COMPARED).tokens
    savings = {number: theirs[number].tokens / ours[number].tokens for number in _COMPARED}
    short = [n for n in _COMPARED if savings[n] < 5] or [min(savings, key=lambda n: savings[n])]
    return [
        Target("Tasks done", "12 in 12 calls", f"{done} in {calls} calls", done == calls == 12),
        Target("Fewer tokens on T1 to T9", "300×", f"{saving:.0f}×", saving >= 300),
        Target(
            "Fewer tokens on each of T1 to T9",
            "5×",
            "least: " + ", ".join(f"{savings[number]:.1f}× on T{number}" for number in short),
            min(savings.values()) >= 5,
        ),
        Target(
            "Requests on T1 to T9, again",
            "at most " + ", ".join(map(str, _MOST_REQUESTS.values())),
            ", ".join(str(ours[number].requests_again) for number in _COMPARED),
            all(ours[number].requests_again <= most for number, most in _MOST_REQUESTS.items()),
        ),
    ]


def _time_targets(ours: Results, theirs: Results) -> list[Target]:
    def faster(numbers: list[int]) -> float:
        return _total(theirs, numbers).again[0] / _total(ours, numbers).again[0]

    searches, tasks = faster(SEARCHES), faster(_COMPARED)
    probes = _total(ours, SEARCHES).again[0] / sum(median(ours[n].probes) for n in SEARCHES)
    first = max(ours[number].first for number in SEARCHES)
    return [
        Target("Faster on T2 to T4", "8×", f"{searches:.1f}×", searches >= 8),
        Target("T2 to T4 against the bare probes", "1.2×", f"{probes:.2f}×", probes <= 1.2),
        Target("Faster on T1 to T9", "4×", f"{tasks:.1f}×", tasks >= 4),
        Target("The slowest first read", "10 s, as in 0.1.0", f"{first:.1f} s", first <= 10),
    ]


def section(setting: str, ours: Results, theirs: Results, *, real: bool) -> Section:
    rows = [
        _row(f"T{number} {title}", ours[number], theirs[number])
        for number, title in _TITLES.items()
    ]
    rows.insert(
        len(_COMPARED), _row("**T1 to T9**", _total(ours, _COMPARED), _total(theirs, _COMPARED))
    )
    later = ["No mirror, ms", "Requests again", "Again, ms"]
    searches = [
        (f"T{n}", millis(median(own.probes)), millis(median(own.expired)), own.requests_expired)
        for n, own in sorted(ours.items())
        if n in SEARCHES
    ]
    blocks = [
        f"{setting} Each task runs in a new process. Each cell is plane-mcp / the official server.",
        table(["Task", "Calls", "Requests", "Tokens", *later], rows),
        table(["Search", "Bare probes, ms", "With expired names, ms", "Requests"], searches),
    ]
    if failures := [(f"T{n}", theirs[n].fault) for n in _TITLES if theirs[n].fault]:
        blocks.append(table(["Task", "The official server"], failures))
    # The stand-in is far quicker than Plane, so its times say little about a user's.
    targets = _count_targets(ours, theirs) + (_time_targets(ours, theirs) if real else [])
    faults = [f"T{number} {ours[number].fault}" for number in _TITLES if ours[number].fault]
    if any(theirs[number].fault for number in _COMPARED):
        faults.append("The official server failed one of T1 to T9, so the ratios do not hold.")
    return Section("tasks-real" if real else "tasks-stand-in", blocks, targets, faults)
