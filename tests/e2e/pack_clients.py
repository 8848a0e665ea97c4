"""Opens a packed file as each form of Dereth's client does, with none of Kiln's code.

The first form follows packed.rs of dereth-network/dereth before materials had a height. The second follows it at
66cc3e2, and vicomte/pyreal at 19d152d and 2ba0606 for the tables that only it reads. A client lists no records: it
works each key out from the manifest, and asks for a certain number of pictures under it.
"""

import json
import posixpath
import tomllib
from urllib.parse import unquote

import numpy as np


class Refused(Exception):
    pass


def number(value):
    """As Rust prints a 32-bit float."""
    return np.format_float_positional(np.float32(value), trim="-")


def paths(entry, *keys):
    return ":".join(entry.get(key, "") for key in keys)


def listed(value):
    return value if isinstance(value, list) else [value]


def parts_of_scene(gltf):
    pending = list(gltf["scenes"][gltf.get("scene", 0)]["nodes"])
    while pending:
        node = gltf["nodes"][pending.pop()]
        pending += node.get("children", [])
        yield from gltf["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []


def parts_of_skin(gltf):
    return gltf["meshes"][next(node["mesh"] for node in gltf["nodes"] if {"mesh", "skin"} <= node.keys())]["primitives"]


class FirstClient:
    """`drawn` has each entry's pictures by its table and place in it, `lost` what was left out, and `read` the keys."""

    TARGETS = {"model": "id", "terrain": "ground", "steep": "ground", "material": "texture"}

    def __init__(self, packed):
        self.packed, self.drawn, self.lost, self.read = packed, {}, [], set()
        self.kinds = {key: kind for kind, key, _ in packed.listed}
        manifest = tomllib.loads(self.file("manifest.toml").decode())
        for table, key in self.TARGETS.items():
            self.refuse_repeats(manifest.get(table, []), key)
        for table, reader in self.readers().items():
            for index, entry in enumerate(manifest.get(table, [])):
                try:
                    self.drawn[table, index] = reader(entry)
                except KeyError:
                    self.lost.append((table, index))

    def readers(self):
        return {"model": self.model, "terrain": self.ground, "steep": self.ground, "material": self.material}

    def refuse_repeats(self, entries, key):
        earlier = {}
        for entry in entries:
            for target in set(listed(entry[key])):
                if not all(self.may_follow(other, entry) for other in earlier.setdefault(target, [])):
                    raise Refused(f"{target} is listed twice")
                earlier[target].append(entry)

    def may_follow(self, earlier, entry):
        return False

    def find(self, kind, key):
        if self.kinds[key] != kind:
            raise KeyError(key)
        self.read.add(key)

    def file(self, path):
        self.find(0, path)
        return self.packed.records[path]

    def pictures(self, key, count):
        self.find(1, key)
        pictures = self.packed.pictures(key)
        if len(pictures) != count:
            raise Refused(f"{key} does not hold {count} pictures")
        return pictures

    def gltf(self, path, parts, views=False):
        def beside(holder):
            return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(holder["uri"])))

        gltf, pictures = json.loads(self.file(path)), []
        for buffer in gltf["buffers"]:
            self.file(beside(buffer))
        for material in (gltf["materials"][part["material"]] for part in parts(gltf) if "material" in part):
            pbr = material.get("pbrMetallicRoughness", {})
            cutoff = number(material.get("alphaCutoff", 0.5)) if material.get("alphaMode") == "MASK" else "-"
            for use, info in [(f"color:{cutoff}", pbr.get("baseColorTexture")),
                              ("data:-", material.get("normalTexture")), ("data:-", material.get("occlusionTexture")),
                              ("data:-", pbr.get("metallicRoughnessTexture"))]:
                if info:
                    image = gltf["images"][gltf["textures"][info["index"]]["source"]]
                    pictures += self.pictures(f"model:{use}:{'views' if views else '-'}:{beside(image)}", 1)
        return pictures

    def model(self, entry):
        return [each for level in entry["lod"] for each in self.gltf(level["file"], parts_of_scene, "views" in level)]

    def ground(self, entry):
        return self.pictures("ground:" + paths(entry, "base_color", "normal", "height", "roughness", "occlusion"), 3)

    def material(self, entry):
        maps = paths(entry, "base_color", "normal", "roughness", "occlusion")
        return self.pictures(f"material:{maps}:{number(entry.get('normal_scale', 1))}", 3)


class SecondClient(FirstClient):
    def readers(self):
        return super().readers() | {"ground_cover": self.model, "cover": self.model, "skin": self.skin,
                                    "solid": self.material, "moon": self.moon}

    def may_follow(self, earlier, entry):
        palettes = [{(key, palette) for key in ("palettes", "laid_palettes") for palette in listed(each.get(key, []))}
                    for each in (earlier, entry)]
        return earlier.get("fingerprint") not in (None, entry.get("fingerprint")) or (
            all(palettes) and not set.intersection(*palettes))

    def extra(self, entry, key, prefix):
        """The entry is drawn even without it."""
        try:
            return self.pictures(f"{prefix}:{entry[key]}", 1) if key in entry else []
        except KeyError:
            self.lost.append(f"{prefix}:{entry[key]}")
            return []

    def ground(self, entry):
        return super().ground(entry) + self.extra(entry, "detail", "detail")

    def material(self, entry):
        keeps = entry.get("keep_retail_picture", False)
        parts = ["material", "" if keeps else entry["base_color"],
                 paths(entry, "normal", "roughness", "occlusion", "height"), number(entry.get("normal_scale", 1)),
                 number(entry.get("damp", 0)), *listed(entry.get("damp_map", []))]
        return (self.pictures(":".join(parts), 2 if keeps else 3) + self.extra(entry, "metal_map", "metal")
                + self.extra(entry, "clear_map", "clear") + self.extra(entry, "grit", "grit"))

    def skin(self, entry):
        return self.gltf(entry["file"], parts_of_skin)

    def moon(self, entry):
        return [self.pictures(f"moon:{entry[key]}", 1)[0] for key in ("surface", "lights", "clouds") if key in entry]
