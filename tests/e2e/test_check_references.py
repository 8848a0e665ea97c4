"""`kiln check` follows files to the files that they name, and sends nothing else."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest

from flipbooks import findings, save, write
from harness import MODELS, ROOT, contents, kiln, report, write_tile
from packs import model, write_card, write_manifest

SAMPLES = ROOT / "tests/releases/0.1/inputs"
WORLD = {"vertices_per_side": 64}


def found(*paths, **options):
    """Each problem's code, file name and place, when there is an error among them."""
    return findings(report("check", *paths, status=1, **options))


def is_clean(*paths, **options):
    return report("check", *paths, **options)["problems"] == []


def batch(*jobs, path="art/batch.json"):
    return write(path, {"jobs": [{"name": str(number)} | job for number, job in enumerate(jobs)]})


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("gone, manifest, where", [
    ("models/slab.fbx", "bake.json", "/sprites/1/model"), ("models/gem.glb", "bake.json", "/sprites/3/attach"),
    ("models/post.gltf", "character.json", "/model"), ("vfx/hit_spark.json", "scene.json", "/sheets/0/sheet"),
    ("terrain/sources/hill.png", "terrain/World.json", "/source/path"), ("pack.dat", "batch.json", "/jobs/10/inputs/1"),
    ("effects/catalogue.json", "batch.json", "/jobs/4/options/catalogue"),
    ("town/painted", "batch.json", "/jobs/7/inputs")])
def test_each_format_names_the_file_that_it_lacks(gone, manifest, where, named):
    folder = Path(shutil.copytree(SAMPLES, "art"))
    path = folder / manifest if named else folder
    assert is_clean(path)
    shutil.rmtree(folder / gone) if (folder / gone).is_dir() else (folder / gone).unlink()
    assert (Path(manifest).name, where) in [each[1:] for each in found(path) if each[0].startswith("missing-")]


def test_what_is_named_is_read_and_followed_in_turn():
    write_tile("models/a.gltf", "gone.png")
    write("art/bake.json", {"sprites": [{"model": "../models/*"}]})
    batch({"kind": "bake", "inputs": "../art/bake.json", "out": "out"}, path="ci/batch.json")
    assert found("art") == found("ci") == [("missing-file", "a.gltf", "/images/0/uri")]
    write("land/World.json", WORLD | {"source": {"path": "../hill.png"}})
    write("hill.png", "words")
    assert found("land") == [("bad-heightmap", "hill.png", "")]
    write("hero.json", {"model": str(write_tile("hero.gltf")), "actions": {"cast": "zap"}})
    assert ("unknown-clip", "hero.json", "/actions/cast") in found("hero.json")


def test_a_heightmap_may_be_named_absolutely_or_from_the_working_folder():
    save("maps/hill.png", np.zeros((8, 8)))
    for path in "maps/hill.png", str(Path("maps/hill.png").resolve()):
        assert is_clean(write("a/b/World.json", WORLD | {"source": {"path": path}})) and is_clean("a")
    assert found(write("maps/World.json", WORLD | {"source": {"path": "other/hill.png"}})) == [
        ("missing-file", "World.json", "/source/path")]


@pytest.mark.parametrize("path", ["art", "art/scene.json"])
@pytest.mark.parametrize("maker", ["bake.json", "batch", "batch of a manifest", "baked elsewhere"])
def test_a_sprite_that_will_be_baked_is_there_and_no_other(path, maker):
    shutil.copytree(MODELS, "models")
    write("art/scene.json", {"sprites": [{"sprite": "wall"}]})
    assert found(path) == [("missing-file", "scene.json", "/sprites/0/sprite")]
    if maker == "bake.json":
        write("art/bake.json", {"sprites": [{"model": "../models/*.glb"}]})
    elif maker == "batch":
        batch({"kind": "bake", "inputs": "../models/*.glb", "out": "../build"})
    elif maker == "batch of a manifest":
        write("models/props.json", {"sprites": [{"model": "tree.glb", "name": "wall"}]})
        batch({"kind": "bake", "inputs": "../models/props.json", "out": "../build"})
    else:
        kiln("bake", "models/wall.glb", "-o", "baked")
        batch({"kind": "scene", "inputs": "scene.json", "options": {"sprites": "../baked"}})
    assert is_clean(path)
    write("art/scene.json", {"sprites": [{"sprite": "wall"}, {"sprite": "wal"}]})
    assert found(path) == [("missing-file", "scene.json", "/sprites/1/sprite")]


def test_what_a_batch_will_write_is_there_and_only_where_it_writes():
    shutil.copy(MODELS / "tree.glb", Path(write("art/raw/a.px.js", "")).parent)
    manifests = [write("art/bake.json", {"sprites": [{"model": "far/tree_views.gltf"}]}),
                 write("art/World.json", WORLD | {"source": {"path": "land/L_World_Height.png"}}),
                 write("art/scene.json", {"ground": {"color": "#fff"}, "sheets": {"sheet": "vfx/puff"}}),
                 write("art/town.json", {"props": [{"painting": "cut/a.png", "height": 1, "at": [0, 0]}]})]
    write("art/plain/World.json", {})
    for prefix in "", "other/":
        batch({"kind": "views", "inputs": "raw/tree.glb", "out": prefix + "far"},
              {"kind": "terrain", "inputs": "plain/World.json", "out": prefix + "land"},
              {"kind": "sheets", "inputs": "raw", "out": prefix + "vfx"},
              {"kind": "key", "inputs": "raw", "out": prefix + "cut"})
        for manifest in manifests:
            assert len(found(manifest)) == 1 if prefix else is_clean(manifest)


def test_a_batchs_input_may_be_an_earlier_jobs_output():
    film = {"kind": "vfx", "inputs": "cleave", "options": {"record": "../out/frames/%04d.png", "caster": "fighter"}}
    for given in "../out", "../out/frames/0003.png", "../out/*/*.png", "../**/*.png":
        assert is_clean(batch(film, {"kind": "check", "inputs": given}))
    for given in "out", "../out/frame", "../out/frames/*.exr":
        assert found(batch(film, {"kind": "check", "inputs": given})) == [
            ("missing-file", "batch.json", "/jobs/1/inputs")]


@pytest.mark.parametrize("name, text, code", [("a.fbx", "words", "bad-model"), ("a.FBX", "", "not-gltf"),
                                              ("a.obj", "v 0 0 0\nf 1 2 3\n", "bad-model"),
                                              ("a.obj", "These are only some words.\n", "bad-model")])
def test_fbx_and_obj_are_read(name, text, code):
    shutil.copytree(SAMPLES / "models", "art")
    assert is_clean("art/slab.fbx", "art/wedge.obj")
    path = write(f"art/{name}", text)
    assert [each[:2] for each in found("art")] == [each[:2] for each in found(path)] == [(code, name)]


def test_a_named_file_is_not_passed_for_lying_in_a_pack():
    write_manifest(write_card("p/a.gltf").parent, model(1, "a.gltf"))
    assert ("unknown-format", "README.txt", "") in found("p", write("p/README.txt", "words"))
    assert ("out-of-range", "scene.json", "/time") in found("p", write("p/scene.json", {"time": 99}))


@pytest.mark.parametrize("arguments", [["check", "art"], ["check", "art/batch.json", "art/vfx/vfx.json"],
                                       ["check", "art/sprites/torch/sprite.json", "art/scene.json"],
                                       ["survey", "art", "--no-thumbnails", "-o", "out"]])
def test_only_what_the_job_reads_is_sent(arguments, serve):
    shutil.copytree(SAMPLES, "art")
    private = [write(f"art/{folder}/{name}", f'{{"private_key": "{folder}/{name}"}}')
               for folder in (".", "models", "vfx", "sprites/torch", "sheets")
               for name in ("notes.txt", "hero.psd", "id_rsa", "account.json", "save.dat")]
    write("art/bake.json", Path("art/bake.json").read_text().replace("wedge.*", "w*"))
    private.append(write("art/models/work.psd", "layers"))
    assert serve(data="data").report(*arguments)["problems"] == []
    stored = {hashlib.sha256(data).digest() for data in contents("data").values()}
    assert hashlib.sha256(Path("art/models/gem.glb").read_bytes()).digest() in stored
    assert [file for file in private if hashlib.sha256(Path(file).read_bytes()).digest() in stored] == []


def test_a_script_in_a_checked_folder_may_include_from_anywhere_in_it():
    write("art/lib/tools.js", "throw new Error('reached');")
    write("art/fx/a.px.js", "include('../lib/tools.js');")
    assert found("art") == [("script-error", "tools.js", "line 1")]


@pytest.mark.parametrize("out", ["art", "art/p/survey"])
def test_a_surveys_own_output_is_not_its_input(out):
    write_manifest(write_card("art/p/a.gltf").parent, model(1, "a.gltf"))
    kiln("survey", "art", "-o", out)
    stats = report("survey", "art", "-o", out)["stats"]
    assert stats["tasks_cached"] == stats["tasks"] and Path(out, "thumbnails").is_dir()


@pytest.mark.parametrize("name", ["a.png", "a.obj", "a.px.js", "a.vfx.json"])
def test_a_link_in_a_folder_does_not_send_a_hidden_file(name):
    write(".ssh/key", "secret")
    Path("art").mkdir()
    Path("art", name).symlink_to("../.ssh/key")
    assert found("art") == [("unreadable-file", name, "")]
