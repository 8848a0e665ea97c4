"""Makes the JSON Schemas of the hand-written formats, from what their readers ask for.

`describe FORMAT` reads an example with the real reader, and prints each rule that the reader applied (ValueRule, in
formats/document/json.h). So a new key reaches its schema by itself. The examples in schema_examples/ need only lead
the reader down each of its branches, and `schema` fails if they miss a key's type or one of its forms. Descriptions
come from the tables of the manual. Kiln's reader remains the judge of what is valid.

A rule's kind is a type of JSON Schema, one of FRAGMENTS, or one of these:
  key          the reader asked an object for this key
  required     the value must be there
  choice       the value may be this name
  tested       the reader asked whether the value has this type, so it probably may
  closed       the object's other keys are unknown
  map          the object's keys are the user's own names
  one-or-many  the value is a list, or one of its elements alone
  each-number  the range of the array's elements
"""

import json
import re
import subprocess
import tomllib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
DESCRIBE = ROOT / "build/tools/describe"
# Each format's title, and its pages of the manual.
FORMATS = {"effects": ("Kiln effects", "effects.md"), "scene": ("Kiln scene", "scenes.md"),
           "town": ("Kiln town", "town-file.md"), "world": ("Kiln world", "terrain-manifest.md worlds.md"),
           "sheet": ("Kiln sheet options", "sheets.md"), "character": ("Kiln character table", "characters.md"),
           "pack": ("Art pack manifest", "pack-manifest.md")}
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
LAYER = {"$ref": "#/$defs/effects.layers"}
HEX = {"type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$"}


def number(rule: Json) -> Json:
    return {"type": "number"} | {bound: rule[key] for key, bound in (("min", "minimum"), ("max", "maximum"))
                                 if key in rule}


def array(items: Any, least: int, most: int | None = None) -> Json:
    return {"type": "array", "items": items} | ({"minItems": least} if least else {}) | (
        {"maxItems": most} if most else {})


def curve(rule: Json) -> list[Json]:
    key = [number({"min": 0, "max": 1}), number(rule), {"enum": ["linear", "in", "out", "in_out", "step"]}]
    return [number(rule), array(array(key, 2, 3), 1)]


# The forms of the kinds of value that a reader takes apart by hand.
FRAGMENTS: dict[str, Callable[[Json], list[Json]]] = {
    "hex-color": lambda rule: [HEX],
    "linear-color": lambda rule: [array(number(rule), 3, 3)],
    "curve": curve,
    "three-curves": lambda rule: [array({"anyOf": curve(rule)}, 3, 3)],
    "layers": lambda rule: [LAYER, array(LAYER, 0)],
    "palette": lambda rule: [{"type": "string"}, array({"anyOf": [HEX, array(number({"min": 0}), 3, 3)]}, 4, 4)]}


@dataclass
class Visit:
    """A place in an example, with its value, if it has one, and the rules that the reader applied there."""

    value: Any
    rules: list[Json] = field(default_factory=list)
    children: dict[str, "Visit"] = field(default_factory=dict)

    def child(self, key: str) -> "Visit":
        members = {str(i): each for i, each in enumerate(self.value)} if isinstance(self.value, list) else self.value
        return self.children.setdefault(key, Visit(members.get(key) if isinstance(members, dict) else None))

    def elements(self) -> list["Visit"]:
        return [self.child(str(i)) for i in range(len(self.value))]


def rules_of(visits: list[Visit], *kinds: str) -> list[Json]:
    return [rule for visit in visits for rule in visit.rules if rule["kind"] in kinds]


def trace(name: str, text: str) -> Visit:
    root = Visit(tomllib.loads(text) if name == "pack" else json.loads(text))
    for rule in json.loads(subprocess.check_output([DESCRIBE, name], input=text, text=True)):
        visit = root
        for key in rule.pop("pointer").split("/")[1:]:
            visit = visit.child(key)
        visit.rules.append(rule)
    return root


def description(row: list[str], has_default: bool) -> str:
    """A row's meaning may go on from its default, or cover several keys, so those are quoted with it."""
    parts = [f"Default: {row[1]}." if has_default and row[1] else "", row[-1] if row[-1] != "Below" else ""]
    text = " ".join(filter(None, parts))
    return f"{row[0]}. {text}" if text and "," in row[0] else text


def manual_tables(page: str) -> list[dict[str, str]]:
    """For each table of a page that explains keys, the meaning of each key."""
    tables = []
    for header, body in re.findall(r"(?m)^(\|.*\|)\n\|---.*\n((?:\|.*\n)+)", (ROOT / "docs" / page).read_text()):
        if header.endswith(("| Meaning |", "| |")) and not header.startswith("| Flag"):
            rows = [row.strip("|").split("|") for row in re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", body).splitlines()]
            tables.append({key: description([cell.strip() for cell in row], "| Default |" in header)
                           for row in rows for key in re.findall("`(.*?)`", row[0])})
    return tables


def widest(rules: list[Json]) -> Json:
    """The range that covers those of the rules that have one."""
    return {key: pick(bounds) for key, pick in (("min", min), ("max", max))
            if (bounds := [rule[key] for rule in rules if key in rule])}


def default_of(visits: list[Visit]) -> Json:
    """A default counts only if the reader fell back on the same valid one wherever the value was missing."""
    rules = rules_of([visit for visit in visits if visit.value is None], "boolean", "integer", "number", "string")
    values = {rule["value"] for rule in rules if "value" in rule}
    if len(values) != 1 or rules_of(visits, "required") or (value := values.pop()) == "":
        return {}
    return {"default": value} if all(value >= rule["min"] for rule in rules if "min" in rule) else {}


def scalar_forms(visits: list[Visit]) -> list[Json]:
    forms: list[Json] = [{"type": "boolean"}] if rules_of(visits, "boolean") else []
    if rules := rules_of(visits, "number") or rules_of(visits, "integer"):
        forms.append(number(widest(rules)) | {"type": rules[0]["kind"]})
    if choices := rules_of(visits, "choice"):
        forms.append({"type": "string", "enum": list(dict.fromkeys(rule["value"] for rule in choices))})
    elif rules_of(visits, "string"):
        forms.append({"type": "string"})
    # Where a reader checks the parsed value itself, the examples' own types are all there is to go by.
    seen = {TYPES[type(visit.value)] for visit in visits if isinstance(visit.value, (int, float, str))}
    return forms or [{"type": each} for each in sorted(seen)]


def any_of(forms: list[Json]) -> Json:
    return forms[0] if len(forms) == 1 else {"anyOf": forms}


class Builder:
    def __init__(self, pages: str, shapes: Json):
        self.tables = [table for page in pages.split() for table in manual_tables(page)]
        self.shapes = shapes
        self.definitions: Json = {}
        self.gaps: list[str] = []

    def schema_of(self, visits: list[Visit], path: str) -> Json:
        if rules_of(visits, "one-or-many") and not widest(rules_of(visits, "array")):
            return self.one_or_many(visits, path)
        fragments = [form for kind, make in FRAGMENTS.items() if (rules := rules_of(visits, kind))
                     for form in make(widest(rules))]
        if fragments:
            return any_of(fragments)
        forms = scalar_forms(visits) + self.array_forms(visits, path)
        if rules_of(visits, "object") or any(isinstance(visit.value, dict) for visit in visits):
            forms.append(self.object_form(visits, path))
        found = {form["type"].replace("integer", "number") for form in forms}
        missed = {rule["value"] for rule in rules_of(visits, "tested")} - found
        if missed or not forms:
            self.gaps.append(f"{path} as {' or '.join(sorted(missed)) or 'anything'}")
        return any_of(forms) | default_of(visits)

    def one_or_many(self, visits: list[Visit], path: str) -> Json:
        items = []
        for visit in visits:
            if isinstance(visit.value, list):
                items += visit.elements()
            elif visit.value is not None:
                own = [rule for rule in visit.rules if rule["kind"] != "one-or-many" and rule.get("value") != "array"]
                items.append(Visit(visit.value, own, visit.children))
        item = self.schema_of(items, path)
        if item.get("type") == "array":
            return array(item, 0)
        if "properties" in json.dumps(item):
            name = path.replace("/*", "")[1:].replace("/", ".")
            self.definitions[name], item = item, {"$ref": f"#/$defs/{name}"}
        return any_of([item, array(item, 0)])

    def array_forms(self, visits: list[Visit], path: str) -> list[Json]:
        """Arrays for which the reader wanted different lengths, such as a point and a list of points, stay apart."""
        by_length = defaultdict(list)
        for visit in visits:
            if isinstance(visit.value, list):
                length = widest(rules_of([visit], "array"))
                for element in visit.elements():
                    element.rules += [rule | {"kind": "number"} for rule in rules_of([visit], "each-number")]
                    by_length[length.get("min", 0), length.get("max")].append(element)
        if len(by_length) > 1:
            # The reader tested an element's type only to tell these forms apart.
            for element in (each for items in by_length.values() for each in items):
                element.rules = [rule for rule in element.rules if rule["kind"] != "tested"]
        return [array(self.schema_of(items, path + "/*"), *length) for length, items in by_length.items()]

    def object_form(self, visits: list[Visit], path: str) -> Json:
        objects = [visit for visit in visits if isinstance(visit.value, dict)]
        if rules_of(visits, "map"):
            members = [visit.child(key) for visit in objects for key in visit.value]
            return {"type": "object", "additionalProperties": self.schema_of(members, path + "/*")}
        if not rules_of(visits, "closed"):
            self.gaps.append(f"{path} as an object whose reader warns of unread keys")
        by_key = defaultdict(list)
        for visit in visits:
            for key, child in visit.children.items():
                if rules_of([child], "key"):
                    by_key[key].append(child)
        shape = by_key.pop("shape") if path == "/effects/*/layers" else None
        properties = {key: self.schema_of(each, f"{path}/{key}") for key, each in by_key.items()}
        if shape:
            return self.layer_form({"shape": self.shape_schema(shape, properties)} | properties)
        required = [key for key in properties if objects and all(
            rules_of([visit.child(key)], "required") for visit in objects)]
        return {"type": "object", "properties": self.described(properties), "additionalProperties": False} | (
            {"required": required} if required else {})

    def described(self, properties: Json) -> Json:
        """A table of the manual is about this object if the object has at least two thirds of its keys."""
        meanings: dict[str, str] = {}
        for table in sorted(self.tables, key=lambda each: len(each.keys() & properties.keys())):
            if 3 * len(table.keys() & properties.keys()) >= 2 * len(table):
                meanings |= {key: meaning for key, meaning in table.items() if meaning}
        return {key: ({"description": meanings[key]} if key in meanings else {}) | schema
                for key, schema in properties.items()}

    def layer_form(self, properties: Json) -> Json:
        """A layer has a `shape`, or else holds that shape's `kind` and parameters itself."""
        self.definitions["layer-key"] = {"enum": list(properties)}
        own_key = {"$ref": "#/$defs/layer-key"}
        cases = [{"if": {"properties": {"kind": {"const": name}}},
                  "then": {"properties": shape["parameters"],
                           "propertyNames": {"anyOf": [own_key, {"enum": ["kind", *shape["parameters"]]}]}}}
                 for name, shape in self.shapes.items()]
        return {"type": "object", "properties": self.described(properties | {"kind": {"$ref": "#/$defs/kind"}}),
                "if": {"required": ["kind"]}, "then": {"not": {"required": ["shape"]}, "allOf": cases},
                "else": {"required": ["shape"], "propertyNames": own_key}}

    def shape_schema(self, visits: list[Visit], layer: Json) -> Json:
        """A shape's parameters come from the registry. They apply once `kind` is given, so an editor offers those."""
        self.definitions["kind"] = {"oneOf": [{"const": name, "description": shape["summary"]}
                                              for name, shape in self.shapes.items()]}
        kind = {"$ref": "#/$defs/kind"}
        asked = [visit.children for visit in visits if isinstance(visit.value, dict)]
        shared = {key: schema for key, schema in layer.items() if all(key in keys for keys in asked)}
        cases = [{"if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
                  "then": {"properties": {"kind": True, **dict.fromkeys(shared, True), **shape["parameters"]},
                           "additionalProperties": False}} for name, shape in self.shapes.items()]
        return any_of([kind, {"type": "object", "properties": {"kind": kind} | shared, "required": ["kind"],
                              "allOf": cases}])


def schema(name: str, shapes: Json) -> Json:
    title, pages = FORMATS[name]
    examples = [path.read_text() for path in sorted((ROOT / "tools/schema_examples").glob(f"{name}*"))]
    if name == "effects":
        # Each shape gives its layer other defaults, so the schema must claim none of them.
        files = {"sprite": {"picture": "a.png"}, "mesh": {"model": "a.glb"}}
        examples.append(json.dumps({"effects": {kind: {"layers": {"shape": {"kind": kind} | files.get(kind, {})}}
                                                for kind in shapes}}))
    builder = Builder(pages, shapes)
    root = builder.schema_of([trace(name, text) for text in examples], "")
    if builder.gaps:
        raise SystemExit(f"tools/schema_examples/{name}* must also give:\n  " + "\n  ".join(builder.gaps))
    root["properties"] = {"$schema": {"type": "string"}} | root["properties"]
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": title} | root | (
        {"$defs": builder.definitions} if builder.definitions else {})
