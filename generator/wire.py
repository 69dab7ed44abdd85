"""Records what the SDK sends for each method of paid.py, for tests/data/v1-paid-wire.jsonl.

Every argument is given, as a real value, so a case does not depend on how paid.py reads marks.
"""

import uuid
from typing import Any, get_args

from paid import Reader, capture
from parts import Json, compact
from schemas import sample
from sdk import is_model


def example_id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, name))


def as_model(hint: Any, value: Any) -> Any:
    """`value` in the form that the SDK takes."""
    if is_model(hint):
        return hint.model_validate(value)
    if isinstance(value, list):
        return [as_model(get_args(hint)[0], entry) for entry in value]
    return value


def without_defaults(sent: Any, given: Any) -> Any:
    """A body without the fields that the SDK's models add by themselves."""
    if isinstance(sent, dict) and isinstance(given, dict):
        return {key: without_defaults(sent[key], given[key]) for key in sent if key in given}
    if isinstance(sent, list) and isinstance(given, list):
        return [without_defaults(*pair) for pair in zip(sent, given, strict=True)]
    return sent


def case(reader: Reader, examples: Json) -> Json:
    theirs: Json = {name: example_id(name) for name in reader.ids}
    ours: Json = {reader.rename(name): value for name, value in theirs.items()}
    for argument in reader.body_arguments():
        name, schema, place = reader.body(argument)
        value = sample("id", schema, examples)
        ours[name] = [value] if "batch" in place else value
        is_gathered = reader.hints[argument] is str
        theirs[argument] = (
            value[argument] if is_gathered else as_model(reader.hints[argument], ours[name])
        )
    if query := reader.query():
        values = {"string": "example", "integer": 7, "boolean": True}
        ours["params"] = {k: p.get("values", [values[p["type"]]])[0] for k, p in query.items()}
        theirs |= {k: value for k, value in ours["params"].items() if k in reader.hints}
        if rest := {k: value for k, value in ours["params"].items() if k not in reader.hints}:
            theirs["params"] = as_model(reader.hints["params"], rest)
    sent = capture(reader.function, theirs)
    request = {
        "method": sent.verb,
        "path": sent.path,
        "query": {k: str(v).lower() if v is True else str(v) for k, v in sent.query.items()},
        "body": without_defaults(sent.body, ours.get("data")),
    }
    return {"call": reader.full_name(), "sdk": reader.sdk_name, "args": ours, "request": request}


def cases(readers: list[Reader], examples: Json) -> str:
    return "".join(compact(case(reader, examples)) + "\n" for reader in readers)
