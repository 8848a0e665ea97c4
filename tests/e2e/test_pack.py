"""`kiln pack`: the file's layout, its pictures, and keeping it current."""

import hashlib
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, SHARED, contents, kiln, needs_corpus, report
from packs import MEADOW, Packed, entry, folder_hash, model, packed, write_card, write_manifest, write_png
from sprites import codes

MASK = {"alphaMode": "MASK"}


def decibels(decoded, original):
    return 10 * np.log10(255**2 / max(np.mean((decoded - np.array(original, float))**2), 1e-9))


def levels_of(texels, material=(), **level):
    write_png("p/a.png", texels)
    write_manifest(write_card("p/a.gltf", "a.png", material=material).parent, model(1, "a.gltf", **level))
    file = packed("p")
    (flag, codec, levels), = file.pictures(file.listed[-1][1])
    assert (flag, codec) == (1, 7)
    return levels


def test_the_example_is_what_its_generator_writes_and_is_clean():
    subprocess.run([sys.executable, "-B", ROOT / "assets/generators/art_pack.py", "fresh"], check=True)
    assert contents("fresh") == {name: data for name, data in contents(MEADOW).items()
                                 if name != "manifest.toml" and "_views" not in name}
    kiln("pack", MEADOW, "--out", "m.dat", "--strict")
    assert report("check", "m.dat", MEADOW, "--strict")["stats"]["checked"] == 2


def test_the_file_has_the_clients_layout_keys_and_hash():
    write_png("p/é 1.png", (9, 9, 9))
    write_png("p/n.png", (128, 128, 255))
    Path("p/empty.bin").touch()
    write_card("p/z.gltf", "%C3%A9%201.png", material=MASK | {"alphaCutoff": 0.3, "normalTexture": {"index": 1}},
               change=lambda gltf: [gltf[name].append(more) for name, more in (
                   ("textures", {"source": 1}), ("images", {"uri": "n.png"}), ("buffers", {"uri": "empty.bin"}))])
    write_manifest("p", 'name = "Ünï"\n',
                   entry("material", texture="0x05000001", base_color="é 1.png", normal_scale=1.5),
                   entry("steep", ground=1, base_color="é 1.png", normal="n.png", size=1), model(1, "z.gltf", "z.gltf"))
    file = packed("p")
    assert file.name == "Ünï" and file.listed == [
        (0, "empty.bin", 0), (0, "manifest.toml", 2), (0, "z.bin", 3), (0, "z.gltf", 4),
        (1, "ground:é 1.png:n.png:::", 5),
        (1, "material:é 1.png::::1.5", 6), (1, "material:é 1.png:::::1.5:0", 7),
        (1, "model:color:0.3:-:é 1.png", 8), (1, "model:data:-:-:n.png", 9)]
    assert file.records["z.bin"] == Path("p/z.bin").read_bytes()
    assert file.data[:0x140] == bytes(0x100) + b"\0PL" + bytes(0x3D)
    assert file.data[0x164:0x400] == (bytes(16) + struct.pack("<2I", 110, 0) + bytes.fromhex(
        "D2D7A7342F72464C8AB4EF514F856FFD") + struct.pack("<I", 0x1A01)).ljust(0x29C, b"\0")
    head, tail, count = struct.unpack_from("<3I", file.data, 0x154)
    assert (tail, count, file.data[head:head + 4]) == (head, 1, b"\0\0\0\x80")
    reads = ["manifest.toml", *["z.gltf", "z.bin", "empty.bin"] * 2, "é 1.png", "n.png", "é 1.png", "n.png", "é 1.png"]
    assert file.hash == folder_hash("p", reads)


def test_a_pack_of_many_records_is_found_through_its_directory():
    write_manifest("p", *(model(i, write_card(f"p/{i}.gltf").name) for i in range(100)))
    assert len(packed("p").records) == 201


def test_the_same_folder_gives_the_same_bytes_anywhere(serve):
    shutil.copytree(MEADOW, "else where/meadow")
    kiln("pack", MEADOW, "--out", "a/a.dat", "--threads", 1, "--no-cache")
    serve().kiln("pack", ".", cwd="else where/meadow")
    assert Path("a/a.dat").read_bytes() == Path("else where/meadow.dat").read_bytes()


def test_check_names_what_is_new_changed_and_gone_and_an_edit_redoes_one_picture():
    folder = Path(shutil.copytree(MEADOW, "m"))
    assert codes(report("pack", "m/", "--check", status=1)) == ["missing-file"]
    kiln("pack", "m/")
    assert kiln("pack", "m", "--check").stdout == "m.dat is current\n"
    before = Path("m.dat").read_bytes()
    Image.open(folder / "oak/leaves.png").save(folder / "oak/leaves.png")
    assert codes(report("pack", "m", "--check", status=1)) == ["stale-pack"]
    write_png(folder / "oak/leaves.png", (1, 2, 3))
    (folder / "manifest.toml").write_text((folder / "manifest.toml").read_text().replace("texture =",
                                                                                         "normal_scale = 2\ntexture ="))
    result = report("pack", "m", "--check", status=1)
    brick = "material:walls/brick_albedo.png:walls/brick_normal.png:::"
    assert result["report"].splitlines() == ["changed manifest.toml", f"new     {brick}2", f"new     {brick}:2:0",
                                             "changed model:color:0.5:-:oak/leaves.png", f"gone    {brick}1",
                                             f"gone    {brick}:1:0", "m.dat is stale"]
    assert result["stats"]["tasks"] - result["stats"]["tasks_cached"] == 4 and Path("m.dat").read_bytes() == before


def test_a_list_shows_each_record_and_damage_is_refused_by_its_key():
    file = packed(MEADOW)
    rows = [line.split() for line in kiln("pack", "packed.dat", "--list").stdout.splitlines()[2:]]
    assert [(row[-1], int(row[2])) for row in rows] == [(key, len(data)) for key, data in file.records.items()]
    key = "model:color:0.5:-:oak/leaves.png"
    at = file.data.index(file.records[key]) + 100
    Path("packed.dat").write_bytes(file.data[:at] + bytes([file.data[at] ^ 1]) + file.data[at + 1:])
    for command in (["check", "packed.dat"], ["pack", "packed.dat", "--list"],
                    ["pack", MEADOW, "--check", "--out", "packed.dat"]):
        problem, = report(*command, status=1)["problems"]
        assert (problem["code"], problem["where"]) == ("pack-damaged", key) and key in problem["message"]
    Path("packed.dat").write_bytes(file.data[:-1])
    assert "cut short" in kiln("check", "packed.dat", status=1).stderr


@pytest.mark.parametrize("layout, format, is_hashed, words", [
    (2, 1, True, "unknown layout 2"), (7, 1, False, "unknown layout 7"), (1, 2, True, "unknown manifest format 2")])
def test_a_file_of_another_layout_is_not_called_damaged(layout, format, is_hashed, words):
    file = packed(write_manifest("p"))
    old = file.record(1)
    body = b"DAPK" + struct.pack("<2I", layout, format) + old[12:-32]
    digest = hashlib.sha256(body).digest() if is_hashed else bytes(32)
    Path("p.dat").write_bytes(file.data.replace(old, body + digest))
    for command in ["check", "p.dat"], ["pack", "p.dat", "--list"], ["pack", "p", "--check"]:
        problem, = report(*command, status=1)["problems"]
        assert problem["code"] == "pack-layout" and words in problem["message"] and "damage" not in problem["message"]


def test_what_cannot_be_read_fails_the_pack_or_is_left_out_on_request():
    write_card("p/a.gltf")
    write_card("p/b.gltf", "cut.png")
    write_png("p/cut.png", (9, 9, 9))
    Path("p/cut.png").write_bytes(Path("p/cut.png").read_bytes()[:50])
    write_png("p/small.png", np.zeros((4, 4)))
    write_manifest("p", model(1, "a.gltf"), model(2, "b.gltf"),
                   entry("terrain", ground=0, base_color="cut.png", size=1),
                   entry("terrain", ground=1, base_color="small.png", size=1))
    failed = report("pack", "p", status=1)["problems"]
    assert [(each["severity"], "--skip-broken" in each["message"]) for each in failed] == [("error", True)] * 2
    assert not Path("p.dat").exists()
    result = report("pack", "p", "--skip-broken")
    assert codes(result) == ["bad-picture"] * 2 and result["stats"]["entries_dropped"] == 2
    assert list(Packed("p.dat").records) == ["a.bin", "a.gltf", "manifest.toml", "ground:small.png::::"]
    assert codes(report("check", "p.dat", status=1)) == ["missing-file"] * 2
    kiln("pack", "p", "--check", status=1)
    kiln("pack", "p", "--check", "--skip-broken")
    kiln("pack", "p", "--skip-broken", "--strict", "--out", "strict.dat", status=1)
    kiln("pack", "p", "--out", "p/a.bin", status=2)


def test_line_ends_do_not_change_the_file_and_a_buffer_keeps_its_own():
    files = []
    for folder, end in ("lf", b"\n"), ("crlf", b"\r\n"):
        card = write_card(f"{folder}/a.gltf", change=lambda gltf: gltf["buffers"].append({"uri": "more.bin"}))
        Path(folder, "more.bin").write_bytes(b"a\r\nb\r")
        card.write_bytes(card.read_bytes().replace(b", ", b"," + end))
        manifest = Path(write_manifest(folder, 'name = """two\nlines"""\n', model(1, "a.gltf")), "manifest.toml")
        manifest.write_bytes(manifest.read_bytes().replace(b"\n", end))
        files.append(packed(folder))
    assert files[0].data == files[1].data and files[1].records["more.bin"] == b"a\r\nb\r"
    assert files[1].records["a.gltf"] == Path("lf/a.gltf").read_bytes() != Path("crlf/a.gltf").read_bytes()
    kiln("pack", "lf", "--check", "--out", "packed.dat")


def test_a_pack_past_two_gibibytes_is_refused_before_it_is_made():
    write_png("p/a.png", np.zeros((4096, 4096)))
    write_manifest("p",
                   *(entry("material", texture=f"0x0500{i:04}", base_color="a.png", normal_scale=i) for i in range(43)))
    for command in "check", "pack":
        problem, = report(command, "p", status=1)["problems"]
        assert problem["code"] == "pack-too-large" and "stack" in problem["message"] and not Path("p.dat").exists()


def test_levels_are_averaged_in_linear_light_and_odd_sizes_are_stretched():
    levels = levels_of(np.indices((8, 8)).sum(0) % 2 * 255)
    assert all(np.abs(level - (188, 188, 188, 255)).max() <= 1 for level in levels[1:])
    ramp = levels_of(np.tile(np.arange(5) * 60, (2, 1)))[0][..., 0]
    assert ramp.shape == (4, 8) and np.abs(ramp - np.interp((np.arange(8) + 0.5) * 5 / 8 - 0.5, range(5),
                                                            np.arange(5) * 60)).max() < 4


@pytest.mark.parametrize("level", [{}, {"views": 2}])
def test_a_yellow_disc_on_clear_black_keeps_a_yellow_rim(level):
    inside = np.hypot(*np.indices((62, 62)) - 30.5) < 20
    for each in levels_of(inside[..., None] * (255, 220, 0, 255), MASK, **level):
        assert np.abs(each[..., :3] - (255, 220, 0)).max() <= 4


@pytest.mark.parametrize("cutoff", [0.5, 0.25, 0.8])
def test_a_leaf_card_keeps_its_coverage_down_the_levels(cutoff):
    random, (y, x) = np.random.default_rng(1), np.indices((256, 256))
    alpha = np.zeros((256, 256))
    for across, down, angle in random.random((260, 3)) * (256, 256, np.pi):
        along = (x - across) * np.cos(angle) + (y - down) * np.sin(angle)
        aside = (y - down) * np.cos(angle) - (x - across) * np.sin(angle)
        alpha = np.maximum(alpha, np.clip(3 - 2 * np.hypot(along / 14, aside / 1.2), 0, 1))
    levels = levels_of(np.dstack([0 * x + 60, 0 * x + 140, 0 * x + 40, 255 * alpha]), MASK | {"alphaCutoff": cutoff})
    shares = [np.mean(level[..., 3] >= 255 * cutoff) for level in levels]
    assert shares[:6] == pytest.approx([np.mean(alpha >= cutoff)] * 6, abs=0.035) and min(shares) > 0
    # Plain averages would have lost it.
    assert np.mean(alpha.reshape(16, 16, 16, 16).mean((1, 3)) >= 0.5) < shares[0] / 3


def test_views_weigh_colour_by_coverage_and_take_the_nearest_depth():
    write_png("p/a.png", np.tile([[(255, 0, 0, 255), (0, 0, 255, 85)]] * 2, (4, 4, 1)))
    write_png("p/n.png", np.tile([[(128, 128, 255, 200), (128, 128, 255, 40)]] * 2, (4, 4, 1)))
    write_card("p/a.gltf", "a.png", material={"normalTexture": {"index": 1}},
               change=lambda gltf: (gltf["textures"].append({"source": 1}), gltf["images"].append({"uri": "n.png"})))
    file = packed(write_manifest("p", model(1, "a.gltf", views=2)))
    # Three quarters and one quarter, in linear light.
    assert np.abs(file.pictures("model:color:-:views:a.png")[0][2][1] - (225, 0, 137, 170)).max() <= 2
    assert np.abs(file.pictures("model:data:-:views:n.png")[0][2][1] - (128, 128, 255, 40)).max() <= 2


def test_ground_and_materials_have_their_three_pictures():
    for name, texels in {"c": (200, 100, 50, 30), "n": (218, 128, 218), "h": (77, 0, 0), "r": (60, 0, 0),
                         "o": (180, 0, 0), "wide": np.full((4, 16, 3), 90)}.items():
        write_png(f"p/{name}.png", texels)
    maps = {"base_color": "c.png", "normal": "n.png", "roughness": "r.png", "occlusion": "o.png", "normal_scale": 2}
    file = packed(write_manifest("p", entry("steep", ground=0, height="h.png", size=1, **maps),
                                 entry("terrain", ground=0, base_color="wide.png", size=1),
                                 entry("material", texture="0x05000001", **maps)))
    for key, flag, side, wanted in (
            ("ground:wide.png::::", 1, 16, [(90, 90, 90, 128), (128, 128), (230, 255)]),
            ("ground:c.png:n.png:h.png:r.png:o.png", 1, 16, [(200, 100, 50, 77), (218, 128), (60, 180)]),
            ("material:c.png:n.png:r.png:o.png:2", 0, 8, [(200, 100, 50, 30), (252, 128), (60, 180)])):
        pictures = file.pictures(key)
        assert [(each[0], each[1], each[2][0].shape[:2]) for each in pictures] == [
            (flag, 7, (side, side)), (0, 5, (side, side)), (0, 5, (side // 2, side // 2))]
        for (_, _, levels), texel in zip(pictures, wanted):
            assert all(np.abs(level[..., :len(texel)] - texel).max() <= 1 for level in levels), key


def test_ground_that_is_not_whole_blocks_is_stored_plain():
    write_png("p/g.png", np.full((6, 6, 3), 90))
    pictures = packed(write_manifest("p", entry("terrain", ground=0, base_color="g.png",
                                                size=1))).pictures("ground:g.png::::")
    assert [each[1] for each in pictures] == [0, 0, 0] and (pictures[0][2][0] == (90, 90, 90, 128)).all()


def test_every_mode_and_partition_decodes_and_opaque_stays_opaque():
    random = np.random.default_rng(2)
    # Each block is two ramps of colour, split by a line or by rows, columns or squares. Half of them are opaque.
    y, x = np.indices((4, 4))
    blocks = []
    for i in range(4096):
        a, b, c = random.normal(size=3)
        split = a * (x - 1.5) + b * (y - 1.5) > c if i % 3 else random.random((2, 4))[0][x] + random.random(4)[y] > 1
        ends = random.integers(0, 256, (2, 1, 4)) + random.normal(0, 20, (2, 2, 4))
        share = random.random((4, 4, 1))
        block = ends[split * 1, 0] * share + ends[split * 1, 1] * (1 - share)
        if i % 5 == 0:
            block = ends[0, 0] + np.eye(4)[i // 5 % 4] * random.normal(0, 30, (4, 4, 1)) + 20 * share
        blocks.append(np.clip(block, 0, 255) if i % 2 else np.dstack([np.clip(block[..., :3], 0, 255), 0 * x + 255]))
    texels = np.array(blocks, np.uint8).reshape(64, 64, 4, 4, 4).swapaxes(1, 2).reshape(256, 256, 4)
    decoded = levels_of(texels)[0]
    first_bytes = Packed("packed.dat").records["model:color:-:-:a.png"][28:28 + 65536:16]
    assert {(byte & -byte).bit_length() - 1 for byte in first_bytes} == {1, 3, 4, 5, 6, 7}
    assert (decoded[..., 3].reshape(64, 4, 64, 4)[:, :, ::2] == 255).all() and decibels(decoded, texels) > 28


@needs_corpus
# Each is within 0.3 dB of what a search of every mode gives.
@pytest.mark.parametrize("name, with_height, least", [
    ("Ground037", False, 34.2), ("Ground037", True, 32.65), ("Rock023", False, 45.3), ("Rock023", True, 40.55),
    ("WoodFloor043", False, 48.15), ("WoodFloor043", True, 44.55)])
def test_real_ground_decodes_well(name, with_height, least):
    suffixes = {"base_color": "Color", "normal": "Normal"} | ({"height": "Displacement"} if with_height else {})
    sources = {}
    for key, suffix in suffixes.items():
        texels = np.array(Image.open(SHARED / f"corpus/paintings/ground-pbr/{name}/{name}_{suffix}.png").convert("RGB"))
        sources[key] = np.tile(texels, (512 // len(texels), 1, 1))
        write_png(f"p/{key}.png", sources[key])
    file = packed(write_manifest("p", entry("terrain", ground=0, size=1, **{key: f"{key}.png" for key in suffixes})),
                  "--strict")
    color, normal, _ = (levels[0] for _, _, levels in file.pictures(file.listed[-1][1]))
    figures = [decibels(color[..., :3], sources["base_color"]),
               decibels(color[..., 3], sources["height"][..., 0] if with_height else 128)]
    print(name, with_height, figures, decibels(normal[..., :2], sources["normal"][..., :2]))
    assert min(figures) >= least and decibels(normal[..., :2], sources["normal"][..., :2]) > 33


@needs_corpus
def test_a_pack_of_corpus_props_checks_packs_and_surveys():
    folder = Path(shutil.copytree(SHARED / "corpus/models/props/kaykit-medieval", "p", copy_function=shutil.copyfile))
    folder.chmod(0o755)
    names = sorted(path.name for path in folder.glob("*.gltf"))
    write_manifest("p", *(model(i, name) for i, name in enumerate(names)))
    # A fence stands along its tile's edge.
    assert [(each["code"], "fence" in each["message"]) for each in report("check", "p")["problems"]] == [
        ("far-from-origin", True)]
    original = np.array(Image.open("p/hexagons_medieval.png").convert("RGBA"))
    assert decibels(packed("p").pictures("model:color:-:-:hexagons_medieval.png")[0][2][0], original) > 45
    result = report("survey", "p", "packed.dat", "-o", "out")
    assert result["stats"]["models"] == 2 * len(names) == len(result["files"]) - 1 and result["stats"]["errors"] == 0
