"""What the readers of the SDK's two clients share: its names and its type annotations."""

import inspect
import re
from collections.abc import Callable
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter

from parts import Json
from schemas import simplify

SCALARS = {str: "string", int: "integer", bool: "boolean"}
MARK = "~"


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)


def first_choice(hint: Any) -> Any:
    """Of a union, its first model or else its first type, which is never None in the SDK."""
    if get_origin(hint) not in (Union, UnionType):
        return hint
    return next(filter(is_model, get_args(hint)), get_args(hint)[0])


def annotation(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    """A parameter's type. They are read one by one, as some return types do not evaluate."""
    hint = parameter.annotation
    hint = eval(hint, function.__globals__) if isinstance(hint, str) else hint
    # A few lists are annotated as `[str]`.
    return list[str] if hint == [str] else first_choice(hint)


def is_model(hint: Any) -> bool:
    return get_origin(hint) is None and issubclass(hint, BaseModel)


def is_mapping(hint: Any) -> bool:
    return len(get_args(hint)) == 2 and get_args(hint)[0] is str


def marked(name: str, hint: Any) -> Any:
    """An argument that can be recognised in the request."""
    if is_model(hint):
        return hint.model_construct()
    if is_mapping(hint):
        return {}
    if get_args(hint):
        return [marked(name, get_args(hint)[0])]
    return True if hint is bool else f"{MARK}{name}{MARK}"


def marks_in(path: str) -> list[str]:
    return re.findall(f"{MARK}(\\w+){MARK}", path)


def query_parameter(hint: Any) -> Json:
    if get_origin(hint) is Literal:
        return {"type": "string", "values": list(get_args(hint))}
    if get_args(hint):
        return query_parameter(get_args(hint)[0]) | {"list": True}
    return {"type": SCALARS[hint]}


def body_schema(hint: Any) -> Json:
    schema = TypeAdapter(hint).json_schema()
    return simplify(schema, schema.get("$defs", {}))
