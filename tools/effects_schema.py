"""The JSON Schema of an effects file, for editors. Kiln's own reader is the judge of what is valid."""

from typing import Any

Json = dict[str, Any]

SECONDS, REACH = 600, 50
# These may be written in a layer's shape too.
SHARED = ("travel", "arc", "lift", "repeat", "alpha", "emission")


def number(description: str, low: float, high: float, kind: str = "number") -> Json:
    return {"description": description, "type": kind, "minimum": low, "maximum": high}


def choice(description: str, names: str) -> Json:
    return {"description": description, "enum": names.split()}


def typed(description: str, kind: str) -> Json:
    return {"description": description, "type": kind}


def defined(description: str, name: str) -> Json:
    return {"description": description, "$ref": f"#/$defs/{name}"}


def record(properties: Json, *required: str) -> Json:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def several(name: str) -> Json:
    return {"anyOf": [{"type": "array", "items": {"$ref": f"#/$defs/{name}"}}, {"$ref": f"#/$defs/{name}"}]}


CUE = {
    "at": choice("Where its copies stand", "origin target targets chain fan hop rest"),
    "height": number("Tiles above the ground", -REACH, REACH),
    "forward": number("Tiles along the facing", -REACH, REACH),
    "start": number("Seconds after the spawn", 0, SECONDS),
    "stagger": number("Seconds more for each further copy", 0, SECONDS),
    "life": number("In seconds", 0.001, SECONDS),
    "stay": typed("Stays where it starts, and does not follow its mobile", "boolean"),
    "travel": defined("How far it has flown towards its target, from 0 to 1", "curve"),
    "arc": number("How high its flight is lobbed", -REACH, REACH),
    "lift": defined("Scales its height above the ground", "curve"),
    "palette": defined("In place of the effect's", "palette")}

LAYER = CUE | {
    "scale": defined("Its size", "curve"),
    "flat_scale": defined("Its size across, and not up", "curve"),
    "alpha": defined("Its opacity", "curve"),
    "progress": defined("From 0 to 1. It sweeps, grows or drops the shape.", "curve"),
    "spin": number("Degrees a second about the vertical", -36000, 36000),
    "reshape": number("Seconds between new random forms", 0, SECONDS),
    "solid": typed("Opaque, lit and outlined", "boolean"),
    "emission": number("How brightly it glows", 0, 100),
    "repeat": number("Makes the effect start over this often", 0, SECONDS)}

LIGHT = CUE | {
    "tone": number("Of the palette, from its core to its rim", 0, 3, "integer"),
    "range": number("In tiles", 0.01, 100),
    "intensity": defined("In lumens. 10000 is about as bright as day.", "curve"),
    "flicker": number("The share by which it may dip", 0, 1)}

BEAT = {"at": number("Seconds after the spawn", 0, SECONDS), "secs": number("Its length", 0, 10)}

EFFECT = {
    "like": typed("The key of an effect to start from", "string"),
    "palette": defined("A name, or four tones", "palette"),
    "layers": several("layer"),
    "lights": several("light"),
    "size": number("Multiplies its size", 0.01, 50),
    "speed": number("How many times faster it plays", 0.01, 100),
    "hitstop": record(BEAT),
    "shake": record(BEAT | {"amp": number("In texels", 0, 32)}),
    "repeat": number("It starts over this often, in seconds", 0, SECONDS),
    "strike": number("When the first target flinches", 0, SECONDS)}

ENTRY = {
    "key": typed("The effect's", "string"),
    "name": typed("Its caption", "string"),
    "group": typed("Such as weapon or reaction", "string"),
    "family": typed("Within its group", "string"),
    "clip": choice("The caster's", "idle swing thrust slam shoot cast flinch run"),
    "weapon": choice("The caster's", "none sword axe dagger spear mace hammer quarterstaff polearm bow crossbow staff"),
    "targets": number("How many", 0, 16, "integer"),
    "reach": number("Tiles to the first target, or to where the caster lands", 0.25, REACH),
    "layout": choice("Where the targets stand", "cluster line arc around self"),
    "movement": choice("The caster's", "none dash leap blink swap"),
    "allies": typed("The targets are friends, and do not flinch", "boolean"),
    "pan": typed("How far up the screen the view is moved, in tiles", "number")}


def shape_schema(shapes: Json) -> Json:
    """Each kind's parameters apply only once `kind` names it, so that an editor offers the right ones."""
    kinds = {"oneOf": [{"const": name, "description": shape["summary"]} for name, shape in shapes.items()]}
    shared = {key: {"$ref": f"#/$defs/layer/properties/{key}"} for key in SHARED}
    cases = [{"if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
              "then": {"properties": {"kind": True, **dict.fromkeys(SHARED, True), **shape["parameters"]},
                       "additionalProperties": False}} for name, shape in shapes.items()]
    return {"anyOf": [kinds, {"type": "object", "properties": {"kind": kinds} | shared, "required": ["kind"],
                              "allOf": cases}]}


def schema(shapes: Json) -> Json:
    def row(count: int, item: Json) -> Json:
        return {"type": "array", "items": item, "minItems": count, "maxItems": count}

    tone = {"anyOf": [{"type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$"}, row(3, number("Linear", 0, 100))]}
    curve = {"anyOf": [{"type": "number"}, {"type": "array", "items": row(2, {"type": "number"}), "minItems": 1}]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#", "title": "Kiln effects",
        **record({"$schema": {"type": "string"}, "version": {"const": 1},
                  "palettes": {"type": "object", "additionalProperties": {"$ref": "#/$defs/palette"}},
                  "effects": {"type": "object", "additionalProperties": record(EFFECT)},
                  "catalogue": {"type": "array", "items": record(ENTRY, "key")}}),
        "$defs": {"palette": {"anyOf": [{"type": "string"}, row(4, tone)]}, "curve": curve, "light": record(LIGHT),
                  "layer": record({"shape": shape_schema(shapes)} | LAYER, "shape")}}
