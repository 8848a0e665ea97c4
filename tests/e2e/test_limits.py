"""Small files that claim a great deal are refused, by programs that may use only 2 GiB and 10 s of processor time."""

import json
import os
import re
import resource
import shutil
import struct
import zlib
from pathlib import Path

import pytest
from harness import data_uri, kiln, report, write_tile
from releases import SAMPLES
from test_inputs import HAND_WRITTEN


def cap():
    # A sanitizer reserves terabytes.
    if "KILN_SANITIZED" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10,) * 2)


def refusals(*arguments, file):
    """The messages of the problems in that file that made it fail."""
    problems = report(*arguments, "--threads", 2, status=1, preexec_fn=cap)["problems"]
    return " ".join(each["message"] for each in problems if each["severity"] == "error" and file in str(each))


@pytest.fixture(autouse=True)
def samples(private_home):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


def vast_png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 60000, 60000, 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(bytes(1000))) + chunk(b"IEND", b""))


@pytest.mark.parametrize("file, command", [
    ("vast.png", "bake tile.gltf -o out"), ("vast.png", "views tile.gltf -o out"), ("vast.png", "key vast.png -o out"),
    ("vast.png", "sheets vast.png -o out"), ("vast.png", "diff vast.png pack/grass.png"),
    ("pack/grass.png", "pack pack -o out.dat"), ("pack/grass.png", "check pack"),
    ("terrain/sources/hill.png", "terrain terrain/World.json -o out"),
    ("sprites/torch/albedo.png", "scene scene.json --record a.png"),
    ("vfx/hit_spark.png", "scene scene.json --record a.png"),
    ("town/paintings/hut.png", "town town/town.json --record a.png")])
def test_a_tiny_png_that_claims_60000_a_side(file, command):
    Path(file).write_bytes(vast_png())
    write_tile("tile.gltf", "vast.png")
    assert "60000" in refusals(*command.split(), file=Path(file).name).replace(",", "")


@pytest.mark.parametrize("file", [*HAND_WRITTEN, "models/post.gltf", "sprites/torch/sprite.json", "pack/manifest.toml"])
def test_nesting_100000_deep(file):
    nest = "[" * 100_000 + "]" * 100_000
    Path(file).write_text(f"a = {nest}" if file.endswith("toml") else f'{{"a": {nest}}}')
    assert re.search("deep|depth", refusals("check", file, file=file))


def write_model(**keys):
    tile = json.loads(write_tile("model.gltf").read_text())
    Path("model.gltf").write_text(json.dumps(tile | {key: value(tile) for key, value in keys.items()}))


READERS = ["bake model.gltf -o out", "views model.gltf -o out", "vfx cleave --caster model.gltf --record a.png"]


@pytest.mark.parametrize("command", [*READERS, "check model.gltf"])
def test_a_cycle_of_nodes(command):
    write_model(nodes=lambda _: [{"mesh": 0, "children": [1]}, {"children": [2]}, {"children": [0]}])
    assert re.search("own ancestor|cycle of children", refusals(*command.split(), file="model.gltf"))


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("count, triangles", [(10**9, 2), (100_000, 10_000)])
def test_a_billion_instances_or_a_billion_triangles_in_them(command, count, triangles):
    indices = bytes([0, 1, 2] * triangles)
    write_model(
        buffers=lambda tile: [*tile["buffers"], {"uri": data_uri(indices), "byteLength": len(indices)}],
        bufferViews=lambda tile: [*tile["bufferViews"], {"buffer": 1, "byteLength": len(indices)}],
        accessors=lambda tile: [*tile["accessors"], {"componentType": 5126, "count": count, "type": "VEC3"},
                                {"bufferView": 1, "componentType": 5121, "count": len(indices), "type": "SCALAR"}],
        meshes=lambda _: [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 3}]}],
        nodes=lambda _: [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}}])
    assert ("over 2.0 GiB" if count == 10**9 else "10000000 triangles") in refusals(*command.split(), file="model.gltf")


def test_too_many_variants_are_the_manifests_fault():
    for number in range(513):
        shutil.copy("models/post.gltf", f"models/copy{number}.gltf")
    Path("many.json").write_text(json.dumps({"sprites": [{"model": "models/copy*.gltf", "variants": True}]}))
    assert "513 variants" in refusals("bake", "many.json", "-o", "out", file="many.json")


@pytest.mark.parametrize("subject", ["scene scene.json", "vfx cleave", "gallery all", "town town/town.json"])
def test_a_day_long_recording(subject):
    said = kiln(*subject.split(), "--record", "a.mp4", "--seconds", 86400, status=2, preexec_fn=cap).stderr
    assert "--seconds" in said and "3600" in said and not Path("a.mp4").exists()
