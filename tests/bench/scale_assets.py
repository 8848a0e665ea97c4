"""The workloads of scale_bench.py that read models, sprites and pictures."""

import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

import aseprite_files
import voxels
from flipbooks import noise, save, write
from measure import ROOT
from rigs import Rig, turn
from sprites import Gltf, post, write_model

TREE = ROOT / "assets/models/tree.glb"
ENGINES = ["--engine", "phaser", "--engine", "godot3", "--engine", "godot4", "--engine", "tiled"]


def write_pictures(folder, count, size, seed=0):
    """Each picture is smooth, and unlike the others."""
    Path(folder).mkdir()
    random = np.random.default_rng(seed)
    for i in range(count):
        Image.fromarray(random.integers(0, 256, (8, 8, 3), np.uint8)).resize(size).save(
            f"{folder}/p{i}x.png", compress_level=1)


def write_models(count):
    """Each model has bytes of its own, or one task would stand for them all."""
    model = json.loads(Path("models/post.gltf").read_text())
    for i in range(count):
        Path(f"models/m{i}.gltf").write_text(json.dumps(model | {"extras": {"number": i}}))
    return sorted(Path("models").glob("m*.gltf"))


def write_painted_posts(count):
    """Each model has a colour of its own, so that a shared palette has more to choose from."""
    colors = np.random.default_rng(0).random((count, 3)).tolist()
    return [write_model(f"posts/p{i}.gltf", post(0.5, 1), color=color) for i, color in enumerate(colors)]


def write_crowd(folder, count, seed=0):
    """Each copy of the animated sample has a colour of its own, or an atlas would store one for them all."""
    for i, color in enumerate(np.random.default_rng(seed).integers(0, 256, (count, 3))):
        sprite = shutil.copytree("sprites/dancer", Path(folder, f"d{i}"), ignore=shutil.ignore_patterns("atlas"))
        for path in sprite.rglob("albedo.png"):
            texels = np.array(Image.open(path))
            texels[..., :3] = color
            save(path, texels)
    return folder


def write_fence(count):
    """Writes a model whose every post is a node, and a clip that lifts them all."""
    model = Gltf()
    paint = model.material("paint", (0.8, 0.3, 0.1))
    posts = [model.node((post(0.05, 1), paint), name=f"post{i}", translation=[2 * i / count, 0, 0])
             for i in range(count)]
    fence = model.node(name="fence", children=posts)
    model.clip("lift", (fence, "translation", [0, 1], [(0, 0, 0), (0, 1, 0)]))
    return model.save("fence.gltf")


def hills(triangles):
    """Returns the vertices and the quads of a rolling square."""
    side = round(math.sqrt(triangles / 2)) + 1
    z, x = np.mgrid[:side, :side].reshape(2, -1) / side
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return np.column_stack([x, 0.2 + 0.1 * np.sin(9 * x) * np.sin(9 * z), z]), corners + [0, side, side + 1, 1]


def write_obj(triangles):
    vertices, quads = hills(triangles)
    with open("hills.obj", "w") as file:
        np.savetxt(file, vertices, "v %.5f %.5f %.5f")
        np.savetxt(file, quads + 1, "f %d %d %d %d")
    return "hills.obj"


def write_fbx(triangles):
    """Replaces the sample's mesh. FBX marks a face's last index by inverting its bits."""
    vertices, quads = hills(triangles)
    text = Path("models/slab.fbx").read_text()
    for name, values in ("Vertices", vertices.round(5)), ("PolygonVertexIndex", quads ^ [0, 0, 0, -1]):
        numbers = ",".join(map(str, values.ravel().tolist()))
        text = re.sub(name + r": \*\d+ {[^}]*", f"{name}: *{values.size} {{\na: {numbers}\n", text)
    return write("hills.fbx", text)


def write_voxels(count):
    """Writes a cube with holes and colours at random, so that its faces grow as its voxels do."""
    side = round((2 * count) ** (1 / 3))
    random = np.random.default_rng(0)
    places = random.permutation(np.argwhere(np.ones((side,) * 3)))[:count]
    cells = np.column_stack([places, random.integers(1, 256, len(places))])
    return voxels.write_vox("sponge.vox", voxels.volume((side,) * 3, cells.tolist()))


def bake(*arguments):
    return ["bake", *arguments, "-o", "out"]


def bake_entry(**entry):
    return bake(write("bake.json", {"sprites": [entry]}))


def bake_canvas(pixels):
    side = round(math.sqrt(pixels))
    return bake(TREE, "--style", "pixel", "--canvas", f"{side}x{side}")


def bake_steps(count, *flags):
    """The fence's clip lasts a second."""
    return bake(write_fence(10), "--clip", "lift", "--fps", count, "--frames", 8, *flags)


def bake_layers(count):
    layers = {f"item{i}": {"model": "models/gem.glb", "node": "post0", "offset": [2 * i / count, 0.5, 0]}
              for i in range(count)}
    return bake_entry(model=write_fence(10), frames=8, layer=layers)


def bake_skins(count):
    skins = {f"skin{i}": {"tints": {"team": f"#{i:02x}80c0"}} for i in range(count)}
    return bake_entry(model=write_fence(10), frames=8, tint={"team": "post?"}, skins=skins)


def bake_sockets(count):
    return bake(write_fence(count), "--clip", "lift", "--fps", 4, "--frames", 4, "--socket", "post*",
                "--hit-box", "post*")


def bake_tints(count):
    """A sprite may have only seven tints, so the nodes that they name grow instead."""
    tints = {f"tint{first}": {"nodes": [f"post{i}" for i in range(first, count, 7)]} for first in range(7)}
    return bake_entry(model=write_fence(count), frames=8, tint=tints)


def bake_retargeted(count):
    source = Rig("mixamo")
    for i in range(count):
        source.clip(f"wave{i}", {("arm", "l"): turn((0, 0, 1), 10 + 80 * i / count)})
    return bake(Rig("unreal", leg=1, seed=1).save("hero.gltf"), "--clips-from", source.save("clips.gltf"),
                "--clip", "*", "--fps", 2)


def batch(count):
    """Each job waits for the one before it."""
    write_pictures("strips", count, (256, 32))
    jobs = [{"name": f"job{i}", "kind": "sheets", "inputs": f"strips/p{i}x.png", "out": f"out/{i}",
             "after": [f"job{i - 1}"] if i else []} for i in range(count)]
    return ["run", write("batch.json", {"jobs": jobs})]


def diff(count):
    write_pictures("a", count, (256, 256))
    write_pictures("b", count, (256, 256), seed=1)
    return ["diff", "a", "b", "--update", "-o", "out"]


def diff_sprites(count):
    return ["diff", write_crowd("a", count), write_crowd("b", count, seed=1), "--update", "-o", "out"]


def key(megapixels):
    side = round(1000 * math.sqrt(megapixels))
    y, x = np.mgrid[-1:1:side * 1j, -1:1:side * 1j]
    inside = (np.hypot(x, y) < 0.7 + 0.1 * np.sin(40 * np.arctan2(y, x)))[..., None]
    Image.fromarray(np.where(inside, (60, 130, 50), (255, 0, 255)).astype(np.uint8)).save("bush.png")
    return ["key", "bush.png", "-o", "out"]


def pack(count):
    write_pictures("pack/more", count, (256, 256))
    with open("pack/manifest.toml", "a") as manifest:
        for i in range(count):
            manifest.write(f'[[material]]\ntexture = "0x{0x05002000 + i:08X}"\nbase_color = "more/p{i}x.png"\n'
                           'author = "The Kiln project"\ntool = "Python"\nlicense = "Apache-2.0"\n')
    return ["pack", "pack", "-o", "out.dat"]


def sheets(count):
    write_pictures("strips", count, (256, 32))
    return ["sheets", "strips", "-o", "out"]


def sheets_aseprite(count):
    """Each frame blends four layers, and every eight frames have a tag."""
    cels = [aseprite_files.cel(i, pixels) for i, pixels in enumerate(noise(4, 16, 16).repeat(4, 1).repeat(4, 2))]
    layers = [aseprite_files.layer(f"layer{i}") for i in range(len(cels))]
    tags = aseprite_files.tags(*[aseprite_files.tag(f"tag{i}", i, i + 7) for i in range(0, count, 8)])
    aseprite_files.write_aseprite("imp.aseprite", (64, 64), [*layers, tags, *cels], *[cels] * (count - 1))
    return ["sheets", "imp.aseprite", "-o", "out"]


WORK = {
    "atlas": (50, "sprites", lambda count: ["atlas", write_crowd("crowd", count), *ENGINES, "-o", "out"]),
    "bake": (30, "models", lambda count: bake(*write_models(count), "--frames", 8)),
    "bake-aseprite": (96, "frames", lambda count: bake_steps(count // 8, "--style", "pixel", "--aseprite")),
    "bake-canvas": (200_000, "pixels", bake_canvas),
    "bake-colors": (30, "models", lambda count: bake(*write_painted_posts(count), "--style", "pixel", "--colors", 32)),
    "bake-facings": (6, "facings", lambda count: bake(TREE, "--fit", 7, "--frames", count)),
    "bake-fbx": (200_000, "triangles", lambda count: bake(write_fbx(count), "--fit", 2)),
    "bake-layers": (15, "layers", bake_layers),
    "bake-mesh": (100_000, "triangles", lambda count: bake(write_obj(count), "--frames", 8, "--fit", 2)),
    "bake-retarget": (30, "clips", bake_retargeted),
    "bake-skins": (8, "skins", bake_skins),
    "bake-sockets": (300, "nodes", bake_sockets),
    "bake-steps": (20, "steps", bake_steps),
    "bake-tints": (500, "nodes", bake_tints),
    "bake-vox": (40_000, "voxels", lambda count: bake(write_voxels(count), "--fit", 2)),
    "batch": (6, "jobs", batch),
    "check": (1000, "models", lambda count: write_models(count) and ["check", "models"]),
    "diff": (100, "pictures", diff),
    "diff-sprites": (30, "sprites", diff_sprites),
    "key": (2, "megapixels", key),
    "lods": (3000, "triangles", lambda count: ["lods", write_obj(count), "--views", 4, "-o", "out"]),
    "pack": (20, "materials", pack),
    "sheets": (200, "strips", sheets),
    "sheets-aseprite": (400, "frames", sheets_aseprite),
    "survey": (100, "models", lambda count: write_models(count) and ["survey", "models", "-o", "out"]),
    "views": (16, "views", lambda count: ["views", TREE, "--views", count, "-o", "out"]),
}
