"""Writes the reference for every key of a plan, from the same JSON Schema that editors get."""

import json
from functools import cache
from pathlib import Path

from betweenarms.analysis.setup import Setup
from betweenarms.report.schema import plan_schema

PAGE = Path(__file__).parents[1] / "plan.md"
_TYPES = {"string": "text", "integer": "whole number", "boolean": "true or false", "object": "table"}
_ALSO = "It also takes the [shared keys](#every-endpoint)."
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


@cache
def tables():
    """Return each table's schema by the name of its class, in the order in which a plan leads to them."""
    plan = plan_schema()
    schemas, waiting = {"Plan": plan}, [plan["properties"]]
    while waiting:
        for name in _references(waiting.pop(0)):
            if name not in schemas:
                schemas[name] = plan["$defs"][name]
                waiting.append(schemas[name])
    return schemas


def page():
    rest = dict(tables())
    plan = rest.pop("Plan")
    types = {name: rest.pop(name) for name in _references(plan["properties"]["endpoints"])}
    trial = _rows({"properties": {key: plan["properties"][key] for key in Setup.model_fields}})
    every = _shared(types.values())
    measured = _shared(schema for name, schema in types.items() if name not in ("Published", "Draws"))
    sections = [
        _section("## The trial", "At the top of a plan, and the keywords of `ba.Trial`.", trial),
        _section("## The report", "Also at the top of a plan.", _without(_rows(plan), trial)),
        _section(
            "## Every endpoint", "Each `[[endpoints]]` table takes these, and those of its type.", every
        ),
        _section(
            "## Endpoints with data", "All types but `published` and `draws`.", _without(measured, every)
        ),
        *(
            _section(f"## {name}", f"{schema['description']} {_ALSO}", _without(_rows(schema), measured))
            for name, schema in types.items()
        ),
        *(
            _section(f"## {name}", schema.get("description", ""), _rows(schema))
            for name, schema in sorted(rest.items())
        ),
    ]
    return "\n".join(sections)


def current():
    """The page's schema introduction, then the keys. It is kept in git, to be read without the site."""
    introduction, mark, _ = PAGE.read_text(encoding="utf-8").partition("-->\n")
    return f"{introduction}{mark}\n{page()}"


def _references(schema):
    if isinstance(schema, dict) and "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from _references(part)


def _shared(schemas):
    first, *others = map(_rows, schemas)
    return [row for row in first if all(row in rows for rows in others)]


def _without(rows, shown):
    return [row for row in rows if row not in shown]


def _section(heading, text, rows):
    return "\n".join(
        [heading, "", text, "", "| Key | Value | Default | Meaning |", "|---|---|---|---|", *rows, ""]
    )


def _rows(schema):
    def row(key, described):
        default = described.get("default")
        usual = "" if default in (None, "", []) else _code(default)
        required = key in schema.get("required", ()) or "const" in described
        cells = (f"`{key}`", _value(described), "Required" if required else usual, described["description"])
        return f"| {' | '.join(cells)} |"

    return [row(key, described) for key, described in schema["properties"].items()]


def _value(schema):
    if "$ref" in schema:
        (name,) = _references(schema)
        return f"[{name}](#{name.lower()})"
    if choices := schema.get("enum", [schema["const"]] if "const" in schema else []):
        return ", ".join(map(_code, choices))
    if forms := schema.get("anyOf") or schema.get("oneOf"):
        return _either([form for form in forms if form and form.get("type") != "null"])
    if "prefixItems" in schema:
        return f"pair of {' and '.join(dict.fromkeys(map(_value, schema['prefixItems'])))}"
    if schema.get("type") == "array":
        return f"list of {_value(schema['items'])}"
    name = schema.get("format") or _TYPES.get(schema["type"], schema["type"])
    bounds = ", ".join(f"{sign}\u00a0{schema[key]:,.10g}" for key, sign in _BOUNDS.items() if key in schema)
    return f"{name} ({bounds})" if bounds else name


def _either(forms):
    if {"string", "boolean", "number"} <= {form.get("type") for form in forms}:
        return "cell value"
    if len(forms) == 2 and forms[0].get("items") == forms[1]:
        return _value(forms[0])  # The page says once that a list may be written as its one item.
    return " or ".join(dict.fromkeys(map(_value, forms)))


def _code(value):
    return f"`{json.dumps(value, ensure_ascii=False)}`"
