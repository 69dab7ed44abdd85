"""Counting o200k tokens with gpt-tokenizer, which carries the vocabulary in its package."""

import json
import subprocess
from pathlib import Path

_SCRIPT = """
const { countTokens } = require("gpt-tokenizer/encoding/o200k_base");
const groups = JSON.parse(require("fs").readFileSync(0, "utf8"));
const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
console.log(JSON.stringify(groups.map((texts) => texts.reduce((n, text) => n + count(text), 0))));
"""


def count(home: Path, groups: list[list[str]]) -> list[int]:
    """The tokens in each group of texts."""
    out = subprocess.check_output(
        ["node", "-e", _SCRIPT], input=json.dumps(groups), cwd=home, text=True
    )
    return list(json.loads(out))
