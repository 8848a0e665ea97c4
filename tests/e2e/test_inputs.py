"""Every hand-written format, as people and their editors really save it, gives the bytes that a clean file gives."""

import json
import os
import re
import shutil
import struct
import subprocess
import unicodedata
import zlib
from pathlib import Path

import pytest
from harness import contents, kiln, listing, report, write_tile
from PIL import Image
from releases import SAMPLES

HAND_WRITTEN = ["bake.json", "batch.json", "scene.json", "character.json", "effects/effects.json",
                "effects/catalogue.json", "terrain/World.json", "town/town.json", "sheets/zone_strip.json"]


def by_hand(text):
    """With comments, trailing commas, 4.0 for 4, backslashes in paths, tabs and CRLF."""
    def with_floats(value):
        if isinstance(value, dict):
            return {key: with_floats(each) for key, each in value.items()}
        if isinstance(value, list):
            return [with_floats(each) for each in value]
        return float(value) if type(value) is int else value.replace("/", "\\") if isinstance(value, str) else value

    text = json.dumps(with_floats(json.loads(text)), indent="\t", ensure_ascii=False)
    text = re.sub(r"\n(\t*[]}])", r", // c'est ça\n\1", text)
    return f"/* À vérifier */\n{text}\n\n".replace("\n", "\r\n")


def results(folder, **options):
    """The check comes first, as a batch's output would be checked too."""
    problems = report("check", ".", cwd=folder, **options)["problems"]
    problems += report("run", "batch.json", "--no-cache", cwd=folder, **options)["problems"]
    return problems, contents(Path(folder, "out"))


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return results(shutil.copytree(SAMPLES, folder / "inputs"),
                   env=os.environ | {"XDG_CACHE_HOME": str(folder), "KILN_SERVER": ""})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_saves_in_a_folder_with_accents_under_decimal_commas(clean, encoding, monkeypatch):
    Path("locales").mkdir()
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8"], check=True)
    monkeypatch.setenv("LOCPATH", str(Path("locales").resolve()))
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert subprocess.check_output(["locale", "decimal_point"]) == b",\n"
    folder = Path(shutil.copytree(SAMPLES, "Mes données (2)/Größe 100% [新]/inputs"))
    for name in HAND_WRITTEN:
        (folder / name).write_bytes(by_hand((folder / name).read_text("utf-8")).encode(encoding))
    problems, files = results(folder)
    assert problems == clean[0] == []
    assert [name for name in files | clean[1] if files.get(name) != clean[1].get(name)] == []


@pytest.mark.parametrize("name", [*HAND_WRITTEN, "pack/manifest.toml"])
def test_a_decimal_comma_is_an_error_that_names_its_line(name):
    file = shutil.copytree(SAMPLES, "inputs") / Path(name)
    text = file.read_text()
    number = re.search(r'[:=] -?\d+(\.)\d', text)
    file.write_text(f"{text[:number.start(1)]},{text[number.end(1):]}")
    problems = report("check", file, status=1)["problems"]
    line = text.count("\n", 0, number.start()) + 1
    assert [each for each in problems if each["file"].endswith(name) and re.match(rf"line {line}\b", each["where"])]


@pytest.mark.parametrize("on_disk, written", [("NFD", "Écorce.png"), ("NFC", "éCORCE.PNG"),
                                              ("NFC", unicodedata.normalize("NFD", "Écorce.png"))])
def test_a_reference_finds_a_name_that_windows_or_macos_would(on_disk, written):
    Image.new("RGB", (2, 2), (200, 40, 10)).save(unicodedata.normalize(on_disk, "Écorce.png"))
    kiln("bake", write_tile("tile.gltf", written), "-o", "out")
    assert (200, 40, 10, 255) in Image.open("out/tile/albedo.png").getdata()


def nfd(name):
    return unicodedata.normalize("NFD", name)


def faults(*arguments, status):
    return [(each["severity"], each["code"], each["where"]) for each in report(*arguments, status=status)["problems"]]


@pytest.mark.parametrize("named", ["art", "art/Éclair.gif"])
@pytest.mark.parametrize("options", ["Éclair.JSON", "éclair.VFX.json", nfd("Éclair.json")])
def test_a_sheet_finds_its_options_however_they_are_spelled(named, options):
    Path("art").mkdir()
    shutil.copy(SAMPLES / "sheets/blink.gif", "art/Éclair.gif")
    Path("art", options).write_text('{"fps": 30}')
    assert faults("sheets", named, "-o", "out", status=0) == []
    assert json.loads(Path("out/Éclair.json").read_text())["fps"] == 30


@pytest.mark.parametrize("named, sheet", [("art/imp.png", "imp_hop"), ("art", "imp_hop"), ("art/puff_%d.png", "puff")])
def test_atlases_and_numbered_pictures_may_be_in_any_case(named, sheet):
    Path("art").mkdir()
    for old, new in [("imp.png", "imp.png"), ("imp.json", "imp.JSON"), ("puff/puff_1.png", "puff_1.PNG"),
                     ("puff/puff_2.png", "Puff_2.png")]:
        shutil.copy(SAMPLES / "sheets" / old, f"art/{new}")
    kiln("sheets", named, "-o", "out")
    assert Image.open(f"out/{sheet}.png").tobytes() == Image.open(SAMPLES / f"vfx/{sheet}.png").tobytes()


@pytest.mark.parametrize("written", ["props/béd.gltf", "PROPS/Béd.gltf", nfd("props/Béd.gltf")])
def test_manifests_and_batches_know_a_model_in_another_spelling(written):
    write_tile("props/Béd.gltf")
    Path("bake.json").write_text(json.dumps({"sprites": [{"model": "props/*.gltf"}, {"model": written, "frames": 4}]}))
    assert faults("bake", "bake.json", "-o", "out", status=0) == []
    [sprite] = Path("out").glob("*/sprite.json")
    assert json.loads(sprite.read_text())["frames"] == 4
    Path("batch.json").write_text(json.dumps({"jobs": [{"name": "a", "kind": "bake", "inputs": written, "out": "b"}]}))
    kiln("run", "batch.json")
    assert listing("b") == ["Béd"]


def test_two_models_that_differ_only_in_case_stay_two():
    write_tile("props/Bed.gltf")
    shutil.copy(SAMPLES / "models/tile.gltf", "props/bed.gltf")
    Path("props/bed.gltf").write_text(Path("props/bed.gltf").read_text() + " ")
    Path("bake.json").write_text('{"sprites": [{"model": "props/*.gltf"}]}')
    kiln("bake", "bake.json", "-o", "out")
    assert sorted(path.parent.name for path in Path("out").glob("*/sprite.json")) == ["Bed", "bed"]


@pytest.mark.parametrize("text, where", [
    (r'{"jobs": [{"name": "a", "kind": "bake", "inputs": "a.glb", "out": "build\two"}]}', "/jobs/0/out"),
    (r'{"sprites": [{"model": "props\barrel.glb"}]}', "/sprites/0/model"),
    (r'{"quad_cm": 100, "source": {"path": "maps\ridge.png"}}', "/source/path"),
    (r'{"ground": "floor", "folder": "art\new"}', "/folder"), (r'{"model": "art\fox.glb"}', "/model"),
    (r'{"model": "art\knight.glb"}', "line 1"), (r'{"model": "art\units.glb"}', "line 1")])
def test_one_backslash_in_a_path_is_explained(text, where):
    Path("a.json").write_text(text)
    problems = report("check", "a.json", status=1)["problems"]
    assert [each["where"] for each in problems if each["message"].endswith(r"write / or \\")] == [where]


@pytest.mark.parametrize("data, remedy", [("{“time”: 3}".encode(), "straight double quotes"),
                                          ('{"title": "café"}'.encode("cp1252"), "as UTF-8")])
def test_what_a_word_processor_did_is_explained(data, remedy):
    Path("scene.json").write_bytes(data)
    assert remedy in kiln("check", "scene.json", status=1).stderr


def test_a_slip_does_not_take_a_file_out_of_a_folders_check():
    Path("art").mkdir()
    shutil.copy(SAMPLES / "models/gem.glb", "art")
    Path("art/island.json").write_text('{"vertices_per_side": 33 "quad_cm": 1}')
    Path("art/night.json").write_text('{"ground": [{"color": "#fff"}], "time": 99}')
    Path("art/other.json").write_text('{"of": "another tool"}')
    assert set(faults("check", "art", status=1)) == {("warning", "bad-json", "line 1"),
                                                     ("error", "out-of-range", "/time")}
    os.remove("art/night.json")
    kiln("check", "art", "--strict", status=1)


@pytest.mark.parametrize("picture, options, status", [
    ("zone_strip.png", {"w": 7, "h": 4}, 1), ("zone_strip.png", {"w": 6, "h": 4}, 0),
    ("blink.gif", {"w": 999, "h": 4}, 1), ("blink.gif", {"fps": 999}, 1), ("blink.gif", {"fsp": 3}, 0)])
def test_check_says_of_a_sheets_options_what_packing_does(picture, options, status):
    Path("art").mkdir()
    file = Path(shutil.copy(SAMPLES / "sheets" / picture, "art")).with_suffix(".json")
    file.write_text(json.dumps(options))
    packing = faults("sheets", "art", "-o", "out", status=status)
    assert faults("check", "art", status=status) == faults("check", file, status=status) == packing


def write_png(path, color_type, bits, rows, *chunks):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = b"IHDR", struct.pack(">IIBBBBB", 2, 1, bits, color_type, 0, 0, 0)
    parts = [header, *chunks, (b"IDAT", zlib.compress(b"\0" + bytes(rows))), (b"IEND", b"")]
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts))


@pytest.mark.parametrize("color_type, bits, row, chunks, texels", [
    (0, 1, [0b01000000], [], [(0, 0, 0, 255), (255, 255, 255, 255)]),
    (0, 4, [0x3C], [(b"tRNS", b"\0\3")], [(0, 0, 0, 0), (204, 204, 204, 255)]),
    (0, 8, [60, 200], [(b"gAMA", b"\0\1\x86\xa0"), (b"iCCP", b"broken")], [(60, 60, 60, 255), (200, 200, 200, 255)]),
    (0, 16, [0x12, 0xFF, 0x80, 0x80], [], [(19, 19, 19, 255), (128, 128, 128, 255)]),
    (2, 8, [1, 2, 3, 4, 5, 6], [(b"tRNS", b"\0\4\0\5\0\6")], [(1, 2, 3, 255), (0, 0, 0, 0)]),
    (3, 2, [0b01000000], [(b"PLTE", bytes([9, 8, 7, 60, 50, 40])), (b"tRNS", b"\x64")],
     [(60, 50, 40, 255), (9, 8, 7, 100)]),
    (4, 8, [90, 30, 20, 255], [], [(90, 90, 90, 30), (20, 20, 20, 255)]),
    (6, 16, [10, 10, 20, 20, 30, 30, 40, 40] * 2, [], [(10, 20, 30, 40)] * 2)])
def test_every_kind_of_png_is_read_as_stored(color_type, bits, row, chunks, texels):
    write_png("saved.png", color_type, bits, row, *chunks)
    write_png("plain.png", 6, 8, sum(texels, ()))
    # Sixteen bits are compared unrounded.
    kiln("diff", "plain.png", "saved.png", "--max-error", 0.5)
    write_png("plain.png", 6, 8, [*texels[0], 99, 99, 99, 255])
    kiln("diff", "plain.png", "saved.png", "--max-error", 0.5, status=1)


def test_an_interlaced_png():
    Image.effect_noise((13, 11), 80).convert("RGB").save("plain.png")
    subprocess.run(["ffmpeg", "-v", "error", "-i", "plain.png", "-flags", "+ildct", "laced.png"], check=True)
    assert Image.open("laced.png").info["interlace"]
    kiln("diff", "plain.png", "laced.png")
