"""Runs the chosen parts, and prints their tables. The exit code is 1 after a wrong answer."""

import asyncio
import sys
from time import perf_counter

from . import report, servers
from .parts import PARTS
from .settings import parse


def main() -> int:
    settings = parse(PARTS)
    (settings.home / "servers.log").write_bytes(b"")
    conditions = report.conditions()
    sections = []
    for name in settings.parts:
        servers.clear_mirror(settings)
        start = perf_counter()
        section = asyncio.run(PARTS[name](settings))
        sections.append(section)
        text = section.markdown(conditions)
        print(f"## {section.name} ({perf_counter() - start:.0f} s)\n\n{text}\n", flush=True)
        if settings.write:
            document = report.DOCUMENT.read_text("utf-8")
            report.DOCUMENT.write_text(report.replace_marked(document, section.name, text), "utf-8")
    if len(sections) > 1:
        targets = [target for section in sections for target in section.targets]
        print(f"## All targets\n\n{report.targets_table(targets)}")
    return 1 if any(section.faults for section in sections) else 0


if __name__ == "__main__":
    sys.exit(main())
