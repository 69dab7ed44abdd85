"""Results as Markdown, for the terminal and for docs/performance.md."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from .settings import ROOT

DOCUMENT = ROOT / "docs/performance.md"


@dataclass
class Target:
    what: str
    goal: str
    measured: str
    met: bool


@dataclass
class Section:
    """The results of one part. `name` is its marker in the document."""

    name: str
    blocks: list[str]
    targets: list[Target]
    # Wrong answers, which fail the run.
    faults: list[str] = field(default_factory=list)

    def markdown(self, conditions: str) -> str:
        faults = "\n".join(f"- {_cell(fault)}" for fault in self.faults[:20])
        blocks = [*self.blocks, targets_table(self.targets), faults, conditions]
        return "\n\n".join(block for block in blocks if block)


def _cell(value: object) -> str:
    text = f"{value:,}" if isinstance(value, int) else str(value)
    return " ".join(text.replace("|", "\\|").replace("<", "\\<").split())


def table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    titles = list(head)
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in [titles, *rows]]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])


def targets_table(targets: Iterable[Target]) -> str:
    rows = [(t.what, t.goal, t.measured, "yes" if t.met else "**no**") for t in targets]
    return table(["Target", "Goal", "Measured", "Met"], rows)


def millis(seconds: float) -> str:
    """Milliseconds, to about three digits."""
    value = seconds * 1000
    return f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f}"


def conditions() -> str:
    """The date and the machine. The load shows whether it was quiet."""
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = models[0] if models else os.uname().machine
    return (
        f"Measured on {date.today()}: Linux, {len(os.sched_getaffinity(0))} cores of {processor}, "
        f"load {os.getloadavg()[0]:.1f} at the start."
    )


def replace_marked(document: str, name: str, text: str) -> str:
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _, rest = document.partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise SystemExit(f"{DOCUMENT} needs {start} followed by {end}.")
    return f"{before}{start}\n\n{text}\n\n{end}{after}"
