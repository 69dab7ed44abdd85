"""The command line, and what a run needs to know."""

import argparse
import os
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from .plane import Address

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Subjects:
    """What the read tasks ask about."""

    item: str = "ACME-130"
    text_project: str = "ENG"
    word: str = "login"
    big_project: str = "BIG"


@dataclass(frozen=True)
class Settings:
    parts: list[str]
    binary: Path
    home: Path
    real: Address | None
    write_workspace: str | None
    subjects: Subjects
    items: int
    projects: int
    rounds: int
    write: bool
    duplicates: Path | None


def parse(parts: Collection[str]) -> Settings:
    parser = argparse.ArgumentParser("bench/run.sh", description="See docs/performance.md.")
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)} (default: all)")
    add("--binary", type=Path, help="the plane-mcp to measure (default: make a release build)")
    add("--write", action="store_true", help="put the tables in docs/performance.md")
    add("--duplicates", type=Path, help="reports with marked duplicates, as gzipped JSON lines")
    add = parser.add_argument_group("the twelve tasks").add_argument
    add("--rounds", type=_positive, default=3, help="timed rounds (default: %(default)s)")
    add("--items", type=_positive, default=5000, help="of the stand-in's BIG (default: 5000)")
    add("--projects", type=_positive, default=12, help="of the stand-in (default: %(default)s)")
    add("--url", help="a real Plane in place of the stand-in; the key is PLANE_API_KEY")
    add("--workspace", help="the real workspace to read")
    add("--write-workspace", help="where to make temporary projects (default: --workspace)")
    add("--item", default=Subjects.item, help="has comments and images (default: %(default)s)")
    add("--text-project", default=Subjects.text_project, help="for T3 (default: %(default)s)")
    add("--word", default=Subjects.word, help="for T3 (default: %(default)s)")
    add("--big-project", default=Subjects.big_project, help="for T4 (default: %(default)s)")
    given = parser.parse_args()

    if unknown := [name for name in given.parts if name not in parts]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(parts)}")
    real = None
    if given.url is not None:
        url, key = urlsplit(given.url), os.environ.get("PLANE_API_KEY")
        if url.scheme not in ("http", "https") or not url.hostname:
            parser.error("--url must be an http or https URL")
        if not key or not given.workspace:
            parser.error("--url needs --workspace and PLANE_API_KEY")
        real = Address(given.url.rstrip("/"), key, given.workspace)
    elif given.workspace or given.write_workspace:
        parser.error("a workspace needs --url")
    if given.binary and not given.binary.is_file():
        parser.error(f"{given.binary} is not a file")
    return Settings(
        parts=given.parts or list(parts),
        binary=given.binary.resolve() if given.binary else _build(),
        home=Path(os.environ["BENCH_HOME"]).resolve(),
        real=real,
        write_workspace=given.write_workspace,
        subjects=Subjects(given.item, given.text_project, given.word, given.big_project),
        items=given.items,
        projects=given.projects,
        rounds=given.rounds,
        write=given.write,
        duplicates=given.duplicates,
    )


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def _build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/plane-mcp"
