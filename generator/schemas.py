"""Body schemas in the catalog's form: what src/catalog/schema.rs reads, with one example."""

from typing import Any

from parts import Json, lookup


def record(properties: Json, required: list[str]) -> Json:
    schema: Json = {"type": "object", "properties": properties}
    return schema | ({"required": required} if required else {})


def nullable(schema: Json) -> Json:
    return schema | {"nullable": True} if "type" in schema else schema


def requiring(schema: Json, names: list[str]) -> Json:
    """`schema` with `names` present and not null."""
    properties = dict(schema["properties"])
    for name in names:
        properties[name] = {
            key: fact for key, fact in properties[name].items() if key != "nullable"
        }
    return record(properties, list(dict.fromkeys(schema.get("required", []) + names)))


def simplify(schema: Json, definitions: Json) -> Json:
    """The facts of a schema that pydantic wrote."""
    if "$ref" in schema:
        return simplify(definitions[schema["$ref"].rsplit("/", 1)[1]], definitions)
    if "anyOf" in schema:
        choices = [choice for choice in schema["anyOf"] if choice != {"type": "null"}]
        return nullable(simplify(choices[0], definitions)) if len(choices) == 1 else {}
    if "properties" in schema:
        fields = {name: simplify(s, definitions) for name, s in schema["properties"].items()}
        return record(fields, schema.get("required", []))
    kept: Json = {key: schema[key] for key in ("type", "format", "enum") if key in schema}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict) and schema[key]:
            kept["items"] = simplify(schema[key], definitions)
    return kept


def sample(name: str, schema: Json, examples: Json) -> Any:
    """A value that `schema` accepts: what it requires, or else one telling field."""
    if "type" not in schema:
        return examples["untyped"].get(name, {})
    kind = schema["type"]
    if "enum" in schema:
        return next(value for value in schema["enum"] if value not in examples["avoided"])
    if "properties" in schema:
        fields = schema["properties"]
        names = list(schema.get("required", []))
        if set(names) <= {"id"}:
            telling = [*(key for key in examples["telling"] if key in fields), *fields]
            names += [key for key in telling if key != "id"][:1]
        return {key: sample(key, fields[key], examples) for key in names}
    if kind == "array":
        return [sample(name, schema.get("items", {}), examples)]
    if kind == "string":
        return examples["formats"].get(schema.get("format")) or lookup(examples["text"], name)
    return {"integer": 1, "number": 1, "boolean": True, "object": {}}[kind]


def with_example(schema: Json, examples: Json) -> Json:
    return schema | {"example": sample("id", schema, examples)}
