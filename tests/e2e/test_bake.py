"""`kiln bake` with no daemon."""

import io
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
import sprite_check
from harness import (BIN, MODELS, ROOT, SLOW, command, contents, descendants, eventually, is_alive, kiln, listing,
                     report, write_tile)
from PIL import Image

SPRITE_FILES = ["albedo.png", "emissive.png", "height.png", "height_back.png", "material.png", "normal.png",
                "preview.png", "sprite.json"]


def codes(result):
    return [(problem["severity"], problem["code"], problem["file"]) for problem in result["problems"]]


def test_the_examples_bake_cleanly_into_valid_sprites():
    result = report("bake", *sorted(MODELS.glob("*.glb")), "-o", "out", "--frames", 4, "--strict")
    assert (result["state"], result["cached"], result["problems"]) == ("succeeded", False, [])
    assert result["renderer"] and result["stats"]["sprites"] == 5 and result["stats"]["frames"] == 20
    assert sorted(result["files"]) == sorted(contents("out"))
    for folder in map(Path("out").joinpath, listing("out")):
        debris = ["debris.png"] if folder.name in ("tree", "brazier") else []
        assert sorted(os.listdir(folder)) == sorted(SPRITE_FILES + debris)
        assert sprite_check.format_faults(folder) == []
    assert json.loads(Path("out/brazier/sprite.json").read_text())["emissive_scale"] == 3
    assert json.loads(Path("out/ground/sprite.json").read_text()) == {
        "version": 3, "name": "ground", "frame_w": 31, "frame_h": 32, "frames": 4, "variants": 1, "anchor": [16, 16],
        "height_range": 0.01, "px_per_unit": 22.6274, "footprint": [1, 1], "emissive_scale": 0, "has_back": True}


@pytest.mark.parametrize("generator, folder", [("models.py", MODELS), ("village.py", ROOT / "assets/village/models"),
                                               ("characters.py", ROOT / "assets/characters"),
                                               ("wardrobe.py", ROOT / "assets/wardrobe/models")])
def test_the_committed_examples_are_what_their_generator_writes(generator, folder):
    subprocess.run([sys.executable, "-B", ROOT / "assets/generators" / generator, "fresh"], check=True)
    assert contents("fresh") == contents(folder)


def test_bytes_depend_on_neither_threads_nor_what_was_baked_before():
    kiln("bake", MODELS / "tree.glb", "-o", "alone", "--no-cache", "--threads", 1)
    models = [MODELS / name for name in ("brazier.glb", "ground.glb", "tree.glb")]
    kiln("bake", *models, "-o", "last", "--no-cache", "--threads", 5)
    assert contents("alone/tree") == contents("last/tree")


def test_changing_one_model_of_300_rebakes_one():
    models = [write_tile(f"props/{i // 100}/tile{i}.gltf") for i in range(300)]
    assert report("bake", *models, "-o", "out")["stats"]["tasks_cached"] == 0
    assert report("bake", *models, "-o", "out")["cached"]
    write_tile(models[7], scale=[2, 2, 2])
    result = report("bake", *models, "-o", "out")
    assert (result["cached"], result["stats"]["tasks_cached"]) == (False, 299)
    assert json.loads(Path("out/tile7/sprite.json").read_text())["frame_h"] == 64


def test_the_cache_follows_content_and_survives_a_move():
    Image.new("RGB", (2, 2), "red").save(Path(write_tile("a/tile.gltf", "paint.png")).with_name("paint.png"))
    kiln("bake", "a/tile.gltf", "-o", "first", "--cache-dir", "cache")
    shutil.move("cache", "moved")
    shutil.move("a", "b")
    again = ["bake", Path("b/tile.gltf").resolve(), "-o", "second", "--cache-dir", "moved"]
    assert report(*again, "--frames", 1, "--priority", 4, "--threads", 3)["cached"]
    assert contents("first") == contents("second")
    assert not report(*again, "--no-cache")["cached"]
    assert not report(*again, "--supersample", 2)["cached"]
    Image.new("RGB", (2, 2), "blue").save("b/paint.png")
    assert not report(*again)["cached"]


def test_bad_models_are_reported_and_the_rest_delivered():
    Path("cut.glb").write_bytes((MODELS / "barrel.glb").read_bytes()[:5000])
    Path("out/cut").mkdir(parents=True)
    Path("out/cut/albedo.png").write_text("from an earlier run")
    Path("folder.glb").mkdir()
    result = report("bake", "cut.glb", write_tile("my art/é+.GLTF"), "gone.glb", "folder.glb",
                    write_tile("my art/bare.gltf", "gone.png"), "-o", "out", status=1)
    assert result["state"] == "failed"
    assert codes(result) == [("error", "bad-glb", "cut.glb"), ("error", "missing-file", "gone.glb"),
                             ("error", "unreadable-file", "folder.glb"), ("error", "missing-file", "my art/bare.gltf")]
    assert listing("out") == ["cut", "é+"]
    assert contents("out/cut") == {"albedo.png": b"from an earlier run"}


def test_odd_names_never_stop_the_other_models():
    write_tile("art/windows.gltf")
    latin1 = os.fsdecode(b"caf\xe9.gltf")
    models = [write_tile(latin1), "art\\windows.gltf", write_tile(".gltf"), write_tile("Windows.gltf")]
    result = report("bake", *models, "-o", "out", status=1)
    assert codes(result) == [("warning", "duplicate-output", "Windows.gltf"), ("error", "bad-name", ".gltf")]
    assert listing("out") == ["Windows", "caf\\xe9", "windows"]


@pytest.mark.parametrize("name", ["a\nb", "a\tb", "a\x7fb", "a\x85b", "a*b", "a\\b", "..", ".hidden"])
def test_a_name_with_a_control_character_or_a_wildcard_is_refused(name):
    Path("bake.json").write_text(json.dumps({"sprites": [{"model": str(write_tile("a.gltf")), "name": name}]}))
    for arguments in ["bake", "bake.json", "-o", "out"], ["check", "bake.json"]:
        assert [(each["code"], each["where"]) for each in report(*arguments, status=1)["problems"]] == [
            ("bad-name", "/sprites/0/name")]
    assert codes(report("bake", "a.gltf", "--name", name, "-o", "out", status=1)) == [("error", "bad-name", "a.gltf")]
    assert not contents("out")


def test_a_models_own_name_may_hold_no_control_character():
    assert [each["code"] for each in report("bake", write_tile("a\nb.gltf"), "-o", "out", status=1)["problems"]] == [
        "bad-name"]


def test_a_wholly_clear_model_is_told_why_it_vanished():
    glass = {"name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}
    assert '"glass" has alpha 0,' in kiln("bake", write_tile("a.gltf", material=glass), "-o", "out", status=1).stderr


def test_a_bake_spares_files_that_it_never_wrote():
    Path("out/tile").mkdir(parents=True)
    for name in ("debris.png", "albedo.png.meta"):
        Path("out/tile", name).write_text("old")
    kiln("bake", write_tile("tile.gltf"), "-o", "out")
    assert listing("out/tile") == sorted([*SPRITE_FILES, "albedo.png.meta", "debris.png"])


def test_a_shared_output_name_is_refused_before_any_work():
    result = report("bake", *map(write_tile, ("ok.gltf", "a/tile.gltf", "b/tile.glb")), "-o", "out", status=1)
    assert codes(result) == [("error", "duplicate-output", "b/tile.glb")]
    assert not Path("out").exists()


def test_odd_placements_warn_and_name_fit():
    models = [write_tile("sunk.gltf", translation=[0, -1, 0]), write_tile("huge.gltf", scale=[40, 1, 1]),
              write_tile("far.gltf", translation=[9, 0, 0])]
    result = report("bake", *models, "-o", "out")
    assert codes(result) == [("warning", "below-ground", "sunk.gltf"), ("warning", "implausible-size", "huge.gltf"),
                             ("warning", "far-from-origin", "far.gltf")]
    assert all("--fit" in problem["message"] for problem in result["problems"])
    strict = report("bake", *models, "-o", "strict", "--strict", status=1)
    assert strict["files"] == [] and ("error", "strict", "sunk.gltf") in codes(strict)
    assert report("bake", *models, "-o", "out", "--fit", 2)["problems"] == []
    for scale, code in (("0.001", "nothing-visible"), ("1e6", "too-large")):
        problem = report("bake", models[0], "-o", "out", "--scale", scale, status=1)["problems"][-1]
        assert problem["code"] == code and "--fit" in problem["message"]


def test_a_clear_material_is_blamed_only_when_nothing_else_could_show():
    def complaint(model, *flags):
        return report("bake", model, "-o", "out", *flags, status=1)["problems"][-1]["message"]

    clear = {"name": "glass", "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}
    assert '"glass"' in complaint(write_tile("clear.gltf", material=clear))
    model = json.loads(Path("clear.gltf").read_text())
    model["materials"].append({})
    model["meshes"][0]["primitives"].append(model["meshes"][0]["primitives"][0] | {"material": 1})
    Path("mixed.gltf").write_text(json.dumps(model))
    assert "too small" in complaint("mixed.gltf", "--scale", "0.001")


def test_hiding_nodes():
    kiln("bake", "--hide", "flame_*", "--hide", "embers", MODELS / "brazier.glb", "-o", "out")
    assert json.loads(Path("out/brazier/sprite.json").read_text())["emissive_scale"] == 0
    unknown = kiln("bake", MODELS / "barrel.glb", "--hide", "lid", "-o", "out", status=1)
    assert '"lid" matches no node; the names are wood, hoops' in unknown.stderr
    mixed = report("bake", MODELS / "barrel.glb", MODELS / "wall.glb", "--hide", "hoops", "-o", "out")
    assert codes(mixed) == [("warning", "unknown-node", str(MODELS / "wall.glb"))]


@pytest.mark.parametrize("name, mode, options", [
    ("a.png", "RGB", {}), ("a.png", "P", {}), ("a.png", "LA", {}), ("a.png", "RGBA", {}), ("a.png", "L", {}),
    ("a.jpg", "RGB", {"quality": 98}), ("a.jpg", "L", {"progressive": True}),
    ("a.webp", "RGB", {"quality": 98}), ("a.webp", "RGBA", {"lossless": True})])
def test_pictures_are_read_as_pillow_reads_them(name, mode, options):
    Image.new("RGBA", (5, 3), (204, 102, 51, 160)).convert(mode).save(name, **options)
    kiln("bake", write_tile("tile.gltf", name, {"alphaMode": "MASK"}), "-o", "out")
    want = Image.open(name).convert("RGBA").getpixel((2, 1))[:3]
    assert np.abs(np.array(Image.open("out/tile/albedo.png").getpixel((16, 16))) - (*want, 255)).max() <= 2


def test_broken_and_oversized_pictures_are_refused():
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8))
    pictures = {}
    for extension in ("png", "jpeg", "webp"):
        noise.save(whole := io.BytesIO(), extension)
        pictures[f"cut.{extension}"] = whole.getvalue()[:whole.tell() // 2]
    header = b"IHDR" + struct.pack(">IIBBBBB", 60000, 60000, 8, 2, 0, 0, 0)
    png = pictures["cut.png"]
    pictures["vast.png"] = png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    for name, data in pictures.items():
        Path(name).write_bytes(data)
    result = report("bake", *(write_tile(f"{name}.gltf", name) for name in pictures), "-o", "out", status=1)
    assert [problem["code"] for problem in result["problems"]] == ["bad-picture"] * 3 + ["too-large"]


@pytest.mark.parametrize("flags", [
    [], ["--detach"], ["-o", "out", "--frames", "65"], ["-o", "out", "--fit", "0"], ["-o", "out", "--fit", "nan"],
    ["-o", "out", "--fit", "2,5"], ["-o", "out", "--fit", "1", "--scale", "1"], ["-o", "out", "--supersample", "17"],
    ["-o", "out", "--threads", "0"], ["-o", "out", "--device", "fast"], ["-o", "out", "--colour"],
    ["-o", "out", "--root", "nowhere"], ["-o", "out", "--server", "http://127.0.0.1:1"]])
def test_wrong_usage_exits_2(flags):
    assert kiln("bake", MODELS / "ground.glb", *flags, status=2).stderr.startswith("kiln: ")
    assert not Path("out").exists()


def test_a_failing_machine_exits_3():
    Path("file").write_text("")
    assert "folder file:" in kiln("bake", MODELS / "ground.glb", "-o", "file", status=3).stderr
    [problem] = report("bake", MODELS / "wall.glb", "-o", "out", "--device", 42, status=3)["problems"]
    assert "--device 42" in problem["message"]


def test_interrupting_leaves_no_process_and_no_file(start):
    client = start("bake", *SLOW, "-o", "out")
    eventually(lambda: "running" in client.output())
    [job_process] = descendants(client.pid, "kiln-job")
    assert client.end(signal.SIGINT) == 130
    assert not is_alive(job_process) and not Path("out").exists()


def test_a_terminal_gets_a_bar_with_the_time_left():
    ours, theirs = pty.openpty()
    client = subprocess.Popen(command("bake", *SLOW, "-o", "out"), stderr=theirs, env=os.environ | {"TERM": "vt100"})
    os.close(theirs)
    shown = b""
    while b" left" not in shown:
        shown += os.read(ours, 4096)
    client.terminate()
    client.wait()
    os.close(ours)
    assert b"\rrunning     [#" in shown and b"\n" not in shown


def test_doctor_describes_the_machine():
    found = report("doctor", "--server", "127.0.0.1:1", status=3)
    assert found["devices"][0]["gl_version"].startswith("4.") and "libx264" in found["encoders"]
    assert found["vector_instructions"] and not found["daemon"]["reachable"]


@pytest.mark.parametrize("program", ["kiln", "kilnd", "kiln-worker"])
def test_only_the_job_process_links_the_heavy_libraries(program):
    linked = subprocess.run(["ldd", BIN / program], capture_output=True, text=True, check=True).stdout
    assert "libgrpc" in linked
    assert not any(library in linked for library in ("libEGL", "libGL", "OpenImageIO", "libavcodec"))


def test_only_formats_other_than_png_load_openimageio():
    for program in "kiln", "kiln-job":
        shutil.copy(BIN / program, ".")
    results = {}
    for picture in "a.png", "a.jpg":
        Image.new("RGB", (8, 8), "red").save(picture)
        results[picture] = subprocess.run(["./kiln", "bake", write_tile("tile.gltf", picture), "-o", "out"],
                                          capture_output=True, text=True)
    assert results["a.png"].returncode == 0 != results["a.jpg"].returncode
    assert "kiln-pictures.so" in results["a.jpg"].stderr
    assert b"OpenImageIO" not in subprocess.check_output(["ldd", "./kiln-job"])


def test_only_a_video_loads_the_codecs():
    for program in "kiln", "kiln-job":
        shutil.copy(BIN / program, ".")
    gif, video = (subprocess.run(["./kiln", "vfx", "react_freeze", "--seconds", "0.1", "--record", name],
                                 capture_output=True, text=True) for name in ("a.gif", "a.mp4"))
    assert gif.returncode == 0 != video.returncode
    assert "needs kiln-video.so" in video.stderr
    Image.new("RGB", (8, 8)).save("b.gif")
    assert subprocess.run(["./kiln", "diff", "a.gif", "b.gif"], capture_output=True).returncode == 3
    assert b"libavcodec" not in subprocess.check_output(["ldd", "./kiln-job"])
