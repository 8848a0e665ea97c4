"""Writes the manual's tables of options, and the schemas of batches and bake.json, from the protos' annotations.

A page asks for a table with a line such as `<!-- options: bake -->`, or `<!-- options: bake animation -->` for one
topic. With --check it writes nothing, and exits 1 if a file is stale.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
TABLE = re.compile(r"^(<!-- options: ([\w-]+) ?([\w-]*) -->\n)(?:\|.*\n)*", re.MULTILINE)
# Every kind that has one of these topics has the same options in it, so one table serves them all.
SHARED_TOPICS = ("recording", "look", "sheets")
DIALECT = "http://json-schema.org/draft-07/schema#"
TEXT: Json = {"type": "string"}
COLOR: Json = {"anyOf": [{"type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$"},
                         {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}]}


def topic_of(option: Json) -> str:
    """Every kind that records shares one table of the recording's options, but for the one that names its file."""
    is_shared = option.get("field", "").startswith("recording.") and option["flag"] != "--record"
    return "recording" if is_shared else str(option.get("topic", ""))


def flags_of(kind: Json) -> list[Json]:
    """Returns the options that have a flag, with the positional arguments and -o first."""
    options = [option for option in kind["options"] if "flag" in option]
    return sorted(options, key=lambda option: (option["flag"].startswith("-"), option["flag"].startswith("--")))


def range_of(option: Json) -> str:
    unit = option.get("unit", "")
    if "min" in option:
        return f"From {option['min']:,.10g} to {option['max']:,.10g} {unit}".strip() + "."
    if "choices" in option and "|" not in option["placeholder"]:
        *others, last = (f"`{choice}`" for choice in option["choices"])
        return f"The names are {', '.join(others)} and {last}."
    return f"In {unit}." if unit else ""


def as_markdown(text: str) -> str:
    """Puts the flags and patterns of plain text in code spans."""
    return re.sub(r"(?<![\w`])(--[a-z][a-z-]*|-o DIR|[\w/]*[*?%{][\w.%}]*(?<!\.))", r"`\1`", text)


def row_of(option: Json) -> str:
    usage = f"{option['flag'].split(',')[0]} {option.get('placeholder', '')}".strip()
    default = f"`{option['defaultValue']}`" if "defaultValue" in option else as_markdown(option.get("defaultText", ""))
    default = default[:1].upper() + default[1:] if " " in default else default
    repeats = option.get("repeated") and option["flag"].startswith("-") and option.get("separator", "@") == "@"
    sentences = [as_markdown(option["help"]) + ".", range_of(option), option.get("details", ""),
                 "It may be repeated." if repeats else ""]
    cells = [f"`{usage}`", "Required" if option.get("required") else default, " ".join(filter(None, sentences))]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def manual_pages(kinds: dict[str, Json]) -> dict[Path, str]:
    """Returns each page that has tables, filled in. Fails if no page lists an option."""
    unlisted = {(name, topic_of(option)) for name, kind in kinds.items() for option in flags_of(kind)}

    def fill(marker: re.Match[str]) -> str:
        name, topic = marker[2], marker[3]
        unlisted.difference_update({(each, topic) for each in kinds if each == name or topic in SHARED_TOPICS})
        rows = [row_of(option) for option in flags_of(kinds[name]) if topic_of(option) == topic]
        return marker[1] + "| Option | Default | Meaning |\n|---|---|---|\n" + "".join(rows)

    pages = {
        path: TABLE.sub(fill, text) for path in (ROOT / "docs").glob("*.md") if TABLE.search(text := path.read_text())}
    for name, topic in sorted(unlisted):
        sys.exit(f"No page in docs/ has the line <!-- options: {f'{name} {topic}'.strip()} -->")
    return pages


def one_or_many(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "array", "items": schema}]}


def scalar_schema(option: Json) -> Json:
    kind = option.get("type", "TYPE_TEXT")
    if kind == "TYPE_SWITCH":
        return {"type": "boolean"}
    # An option with a placeholder of MODEL takes a file as well as its choices.
    if "choices" in option and option["placeholder"] != "MODEL":
        numbers = [int(choice) for choice in option["choices"] if choice.isdigit()]
        return {"enum": numbers if kind == "TYPE_INTEGER" else option["choices"] + numbers}
    if kind == "TYPE_TEXT":
        return {"type": ["string", "number"]}
    bounds = {"minimum": option.get("min"), "maximum": option.get("max"), "exclusiveMinimum": option.get("above")}
    return {"type": "integer" if kind == "TYPE_INTEGER" else "number"} | {
        name: bound for name, bound in bounds.items() if bound is not None}


def option_schema(option: Json) -> Json:
    schema = scalar_schema(option)
    if "separator" in option and option.get("type", "TYPE_TEXT") != "TYPE_TEXT":
        pair = {"type": "array", "items": schema, "minItems": 2, "maxItems": 2}
        schema = {"anyOf": [TEXT, schema if option.get("repeated") else pair]}
    if option.get("repeated"):
        schema = one_or_many(schema)
    if default := option.get("defaultValue"):
        schema["default"] = json.loads(default) if re.fullmatch(r"[\d.]*\d", default) else default
    return {"description": option["help"] + "."} | schema


def closed(properties: Json, *required: str) -> Json:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


def setting_schema(option: Json) -> Json:
    """Returns the schema of a key of bake.json, whose value may be a list of objects or an object keyed by name."""
    if "members" not in option:
        return option_schema(option)
    members = {member["key"]: setting_schema(member) for member in option["members"]}
    if option["key"] == "materials":
        members["color"] = {"description": members["color"]["description"]} | COLOR
        members["emissive"] |= {"anyOf": [*COLOR["anyOf"], {"type": "boolean"}]}
    item = closed(members, *(member["key"] for member in option["members"] if member.get("required")))
    if "flag" in option:
        item = {"anyOf": [TEXT, item]}
    if not option.get("keyed"):
        return {"description": option["help"] + "."} | one_or_many(item)
    by_name = {"type": "object", "additionalProperties": item if len(members) > 1 else next(iter(members.values()))}
    return {"description": option["help"] + "."
            } | ({"anyOf": [by_name, one_or_many(TEXT)]} if "flag" in option else by_name)


def bake_schema(bake: Json) -> Json:
    settings = {option["key"]: setting_schema(option) for option in bake["options"]
                if option.get("field", "").startswith("settings.")}
    sprite = closed(settings | {"model": one_or_many(TEXT), "name": TEXT}, "model")
    return {"$schema": DIALECT, "title": "A Kiln bake manifest"} | closed(
        {"$schema": TEXT, "defaults": closed(settings), "sprites": {"type": "array", "items": sprite}}, "sprites")


def batch_options(options: list[Json]) -> Json:
    """Returns the schema of a job's "options", whose keys may have hyphens or underscores."""
    flags = [option for option in options if option.get("flag", "").startswith("--")]
    return closed({key: option_schema(option) for option in flags
                   for key in (option["key"], option["flag"][2:], option["flag"][2:].replace("-", "_"))})


def batch_schema(kinds: list[Json], common: list[Json]) -> Json:
    job = closed({"name": TEXT, "kind": {"enum": [kind["name"] for kind in kinds]}, "inputs": one_or_many(TEXT),
                  "each": {"type": "boolean"}, "out": TEXT, "options": {"type": "object"}, "after": one_or_many(TEXT)},
                 "name", "kind")
    job["allOf"] = [{"if": {"properties": {"kind": {"const": kind["name"]}}},
                     "then": {"properties": {"options": batch_options(kind["options"] + common)}}} for kind in kinds]
    return {"$schema": DIALECT, "title": "A Kiln batch"} | closed(
        {"$schema": TEXT, "jobs": {"type": "array", "items": job}}, "jobs")


def main() -> int:
    listed: Json = json.loads(subprocess.check_output([ROOT / "build/tools/describe", "kinds"]))
    kinds = {kind["name"]: kind for kind in listed["kinds"]}
    schemas = {"bake": bake_schema(kinds["bake"]), "batch": batch_schema(listed["kinds"], listed["commonOptions"])}
    texts = manual_pages(kinds | {"common": {"options": listed["commonOptions"]}})
    texts |= {
        ROOT / f"schemas/{name}.schema.json": json.dumps(schema, indent=1) + "\n" for name, schema in schemas.items()}
    stale = [path for path, text in texts.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        if "--check" in sys.argv:
            print(f"{path.relative_to(ROOT)} is stale; run ./dev reference")
        else:
            path.write_text(texts[path])
    return 1 if stale and "--check" in sys.argv else 0


if __name__ == "__main__":
    sys.exit(main())
