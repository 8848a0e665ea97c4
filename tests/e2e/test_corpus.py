"""Other people's models, and an independent baker's sprites of them."""

import shutil
from collections import defaultdict
from pathlib import Path

import fbx_pairs
import pytest
import sprite_check
from harness import BIN, SHARED, contents, kiln, listing, needs_corpus, report, write_tile
from PIL import Image

pytestmark = needs_corpus


def gltf_files(folder):
    return sorted(path for path in (SHARED / "corpus" / folder).rglob("*") if path.suffix in (".gltf", ".glb"))


def models_by_name():
    """Many come in several encodings, of which the binary one is listed first."""
    models = defaultdict(list)
    for path in sorted(gltf_files("models"), key=lambda path: path.suffix != ".glb"):
        models[path.stem].append(path)
    return models


def excesses(sprite, reference):
    assert sprite_check.format_faults(sprite) == []
    found = sprite_check.differences(sprite, reference)
    return {name: value for name, value in found.items() if value > sprite_check.TOLERANCE[name]}


def test_every_reference_sprite_is_matched_through_the_daemon_and_locally(serve):
    references = sorted((SHARED / "reference-sprites").iterdir())
    models = models_by_name()
    bake = ["bake", *(models[reference.name][0] for reference in references), "--frames", 8, "--fit", 2]
    serve().kiln(*bake, "-o", "served")
    found = {reference.name: excesses(Path("served", reference.name), reference) for reference in references}
    assert found and {name: excess for name, excess in found.items() if excess} == {}
    kiln(*bake, "-o", "local")
    assert contents("local") == contents("served")


def test_every_model_bakes_and_its_encodings_agree():
    models = models_by_name()
    problems = []
    for encoding in range(max(map(len, models.values()))):
        paths = [paths[encoding] for paths in models.values() if len(paths) > encoding]
        problems += report("bake", *paths, "--fit", 2, "-o", encoding, status=1 if encoding == 0 else 0)["problems"]
    assert sorted((Path(problem["file"]).name, problem["code"]) for problem in problems) == [
        ("Fox.gltfpack-1.3-cz.glb", "unsupported-extension"), *[("MeshPrimitiveModes.gltf", "not-triangles")] * 4]
    assert "KHR_meshopt_compression" in problems[0]["message"]

    assert len(listing("0")) == len(models) - 1
    for sprite in Path().glob("[0-9]/[!.]*"):
        twin = {"barrel": "barrel_large.gltf", "Fox": "Fox"}.get(sprite.name.partition(".gltfpack")[0], sprite.name)
        assert excesses(sprite, Path("0", twin)) == {}, sprite


@pytest.mark.parametrize("folder", sorted({path.parent.name for path in gltf_files("gltf-validator")}))
def test_conformance_cases_are_refused_without_a_crash(folder):
    models = {path.stem: path for path in gltf_files(f"gltf-validator/{folder}")}
    result = report("bake", *models.values(), "--fit", 2, "-o", "out", status=1)
    blamed = {problem["file"] for problem in result["problems"] if problem["severity"] == "error"}
    assert len(blamed) == result["stats"]["tasks_failed"] == len(models) - result["stats"].get("sprites", 0)


def test_every_kind_of_png_is_read_as_pillow_reads_it():
    # Pillow mishandles 16 bits, and a transparent grey in fewer than 8.
    pictures = [path for path in (SHARED / "corpus/png/valid").glob("*.png")
                if not path.stem.endswith("16") and path.stem != "tbbn0g04"]
    for picture in pictures:
        shutil.copy(picture, write_tile(f"given/{picture.stem}.gltf", picture.name, {"alphaMode": "MASK"}).parent)
        plain = write_tile(f"plain/{picture.stem}.gltf", picture.name, {"alphaMode": "MASK"})
        Image.open(picture).convert("RGBA").save(plain.with_name(picture.name), icc_profile=None)
    for folder in ("given", "plain"):
        kiln("bake", *Path(folder).glob("*.gltf"), "-o", f"out/{folder}")
    given, plain = contents("out/given"), contents("out/plain")
    assert given and [name for name in given if given[name] != plain[name]] == []


def test_each_fbx_has_the_shape_of_the_obj_that_its_program_exported(capsys):
    fbx_pairs.main(str(BIN / "kiln"), SHARED / "corpus/fbx-pairs")
    assert capsys.readouterr().out == "50/50 match\n"
