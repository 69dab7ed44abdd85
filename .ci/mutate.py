"""Makes each condition of the built-in kit always true, then always false, and reports the changes
that no golden case notices. It runs a copy of the kit with `--kit`, so nothing is compiled."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from json import dumps
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "golden"
CONDITION_KEYS = {"when", "where", "until"}
SECTIONS = {"tools", "prompts", "routines", "lookups", "tables"}
USED_NAME = re.compile(r"\b(?:use|resolve|rows): (\w+)|([\w.]+\.j2)")
TEMPLATE_CONDITION = re.compile(r"\{%-? (?:el)?if (.+?) [-+]?%\}", re.DOTALL)


@dataclass
class Mutant:
    """A kit file in which one condition has a fixed value."""

    file: Path
    line: int
    condition: str
    value: bool
    text: str

    def __str__(self) -> str:
        condition = " ".join(self.condition.split())
        return f"{self.file}:{self.line}: always {str(self.value).lower()}: {condition}"


def fixed(condition: str, value: bool) -> str:
    """The condition stays in the text, so that the step still waits for what it reads."""
    return f"({condition}) or true" if value else f"({condition}) and false"


def parse(text: str) -> yaml.Node:
    """PyYAML reads YAML 1.1, which has no `name?` inside brackets."""
    node = yaml.compose(re.sub(r"(?<=\w)\?(?=[:,\]])", "_", text))
    assert node is not None
    return node


def conditions(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if key.value in CONDITION_KEYS and isinstance(value, yaml.ScalarNode):
                yield value
            elif key.value not in {"input", "args"}:
                yield from conditions(value)


def mutants(file: Path) -> Iterator[Mutant]:
    text = (ROOT / file).read_text(encoding="utf-8")
    if file.suffix == ".yaml":
        nodes = conditions(parse(text))
        places = [(node.start_mark.index, node.end_mark.index, node.value) for node in nodes]
    else:
        places = [(*found.span(1), found[1]) for found in TEMPLATE_CONDITION.finditer(text)]
    for start, end, condition in places:
        for value in (False, True):
            new = fixed(condition.strip(), value)
            if file.suffix == ".yaml":
                # A folded scalar takes its last line break with it.
                new = dumps(new, ensure_ascii=False) + "\n" * text[start:end].endswith("\n")
            line = text.count("\n", 0, start) + 1
            yield Mutant(file, line, condition, value, text[:start] + new + text[end:])


def entries(file: Path) -> dict[str, tuple[int, str]]:
    """The first line and the text of each entry of a kit file, or of the whole template."""
    text = (ROOT / file).read_text(encoding="utf-8")
    if file.suffix != ".yaml":
        return {file.name: (1, text)}
    found: dict[str, tuple[int, str]] = {}
    for section, names in parse(text).value:
        for name, entry in names.value if section.value in SECTIONS else []:
            source = text[name.start_mark.index : entry.end_mark.index]
            found[f"{section.value}/{name.value}"] = (name.start_mark.line + 1, source)
    return found


class Reach:
    """Which tools may run which part of the kit, judged by the names in their text."""

    def __init__(self, files: list[Path]):
        self.by_file = {file: entries(file) for file in files}
        self.users: dict[str, set[str]] = defaultdict(set)
        for own in self.by_file.values():
            for entry, (_, text) in own.items():
                for used in USED_NAME.findall(text):
                    self.users[used[0] or used[1]].add(entry.rpartition("/")[2])
                # These inputs resolve themselves.
                for used in ("project", "issue") if entry.startswith("tools/") else ():
                    self.users[used].add(entry.rpartition("/")[2])

    def tools(self, mutant: Mutant) -> set[str]:
        above = [e for e, (line, _) in self.by_file[mutant.file].items() if line <= mutant.line]
        reached, waiting = set(), [above[-1].rpartition("/")[2]]
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                waiting += self.users[name]
        return reached


class Runner:
    """Runs cases on the copy of the kit in `folder`."""

    def __init__(self, binary: Path, folder: Path):
        self.command = [str(binary), "--kit", str(folder / "catalog" / "kit.yaml"), "test"]
        self.folder = folder
        for name in ("catalog", "templates"):
            shutil.copytree(ROOT / name, folder / name)
        texts = {case: case.read_text(encoding="utf-8") for case in sorted(CASES.rglob("*.yaml"))}
        # A case with a kit of its own would run on the kit in the binary.
        self.tools = {
            case: set(re.findall(r"(?:tool|prompt): (\w+)", text))
            for case, text in texts.items()
            if case.with_suffix(".out").exists() and not re.search(r"(?m)^kit:", text)
        }

    def failing(self, cases: list[Path], *flags: str) -> list[Path]:
        with tempfile.TemporaryDirectory() as folder:
            for number, case in enumerate(cases):
                for part in case.parent.glob(f"{case.stem}.*"):
                    shutil.copy(part, Path(folder, part.name.replace(case.stem, f"{number:04}", 1)))
            command = [*self.command, folder, *flags]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
        failed = re.findall(r"(?m)^FAILED (\d+)", run.stdout)
        if run.returncode and not failed:
            raise SystemExit(run.stderr)
        return [cases[int(number)] for number in failed]

    def is_caught(self, mutant: Mutant, tools: set[str]) -> bool:
        cases = [case for case, called in self.tools.items() if called & tools]
        (self.folder / mutant.file).write_text(mutant.text, encoding="utf-8")
        failed = self.failing(cases, "--fail-fast") if cases else []
        shutil.copy(ROOT / mutant.file, self.folder / mutant.file)
        for case in failed:
            # It is likely to catch the next mutant too, so it goes first.
            self.tools = {case: self.tools[case]} | self.tools
        return bool(failed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=["*"], help="patterns such as 'create.yaml'")
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "plane-mcp")
    parser.add_argument("--minutes", type=float, default=60, help="stop after this long")
    options = parser.parse_args()
    patterns = ["catalog/kit.yaml", "catalog/kit/*.yaml", "templates/*.j2"]
    files = [file.relative_to(ROOT) for each in patterns for file in sorted(ROOT.glob(each))]
    chosen = [f for f in files if any(fnmatchcase(f.name, wanted) for wanted in options.files)]
    waiting, reach = [mutant for file in chosen for mutant in mutants(file)], Reach(files)
    end, tried, survivors = time.monotonic() + options.minutes * 60, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(options.binary, Path(folder))
        # A few cases pin errors that read differently in a kit that is not built in.
        for case in runner.failing(list(runner.tools)):
            print(f"Left out, as it fails without a mutant: {case.relative_to(CASES)}", flush=True)
            del runner.tools[case]
        for mutant in waiting:
            if time.monotonic() > end:
                break
            tried += 1
            if not runner.is_caught(mutant, reach.tools(mutant)):
                survivors += 1
                print(mutant, flush=True)
    print(f"{survivors} of {tried} mutants survived. {len(waiting) - tried} were not tried.")
    return int(survivors > 0 or tried < len(waiting))


if __name__ == "__main__":
    sys.exit(main())
