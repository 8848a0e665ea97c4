"""What `kiln check` refuses, drops and advises in an art pack."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import MODELS, SHARED, kiln, needs_corpus, report
from packs import (CREDIT, HEAD, MEADOW, check_refusals, entry, model, problems_by_pack, put, write_card,
                   write_manifest, write_png)
from sprites import codes

GOOD = (HEAD + 'made_for = "1999"\nauthors = ["A"]\n' + entry("model", id="0x02000001", foliage=True, category="Tree")
        + entry("model.lod", file="a.gltf", distance=10) + entry("model.lod", file=" a.gltf", shadows_only=True,
                                                                 distance=-1)
        + entry("model.lod", file="a.gltf ", distance=20.5) + entry("model.lod", file="v.gltf", views=2, columns=9)
        + entry("model", id="0X1000002") + entry("model.lod", file="b.gltf")
        + entry("terrain", ground=[1, 1, "Road"], base_color="p.png", size=4, normal_scale=0)
        + entry("steep", ground=1, base_color="p.png", size=2) + entry("terrain", ground=31, base_color="p.png", size=3)
        + entry("material", texture=["0x05000001"], base_color="p.png")
        + entry("material", texture="0x05000002", base_color="p.png")
        + "[lighting]\nsun = [[0.5, 1], [0, 100]]\nfog_color = [0, 9, 255]\n[lighting.rainy]\nexposure = -16\n")
REFUSALS = [
    ("format = 1", "format = ", "toml"), ("format = 1", "format = 1\nformat = 1", "toml"),
    ("[pack]", "[box]", "format"), ("format = 1", "", "format"),
    *[("format = 1", f"format = {value}", "format") for value in ("2", "1.0", '"1"')],
    *[('"a.b"', f'"{value}"', "value") for value in ("ab", "a..b", "A.b", "a.-b", "a-.b", "a.b.", "a." + "b" * 127)],
    *[('"1.0.0"', value, "value") for value in ('"1.0"', '"1.0.0.0"', '"01.0.0"', '"1.0.x"', '"1.0.1234567890"', "1")],
    ('"1999"', '"2005"', "value"), ('"1999"', "[1999]", "value"), ('["A"]', "[1]", "value"),
    *[('"0x02000001"', value, "target")
      for value in ('"0x03000001"', '"02000001"', '"0x102000001"', '"0x0200000G"', "0x02000001", '["0x02000001"]')],
    ('id = "0x02000001"', "", "target"), ('"0X1000002"', '"0x2000001"', "duplicate"),
    ("foliage = true", 'foliage = "yes"', "value"), ('"Tree"', '"bush"', "value"),
    ('author = "A"', "", "credit"), ('tool = "T"', 'tool = " "', "credit"), ('license = "L"', "license = 4", "credit"),
    *[('"b.gltf"', f"'{value}'", "path")
      for value in ("", "/b.gltf", "../b.gltf", "./b.gltf", "x//b.gltf", "x\\b.gltf", "C:b.gltf", "x/")],
    ('file = "b.gltf"', "", "path"), ('[[model.lod]]\nfile = "b.gltf"', "", "levels"),
    *[("distance = 10", f"distance = {value}", "value") for value in ("0", "-1", "inf", "nan", "1e39", '"10"')],
    ("distance = 10\n", "", "levels"), ("20.5", "10", "levels"),
    ("distance = 10\n", "shadows_only = true\n", "levels"), ("columns = 9", "shadows_only = true", "levels"),
    ("shadows_only = true", 'shadows_only = true\nviews = "many"', "value"), ("views = 2", "views = 1", "value"),
    ("views = 2", "views = 2.0", "value"), ("columns = 9", "columns = 0", "value"), ("views = 2", "", "levels"),
    *[("ground = 31", f"ground = {value}", "target") for value in ("32", "-1", "2.0", '"2"', "[]", "[[2]]")],
    ("ground = 31", "", "target"), ("ground = 31", 'ground = "road"', "duplicate"),
    ("[[terrain]]\nground = 31", "[[steep]]\nground = 1", "duplicate"),
    ("size = 4", "", "value"), ("size = 4", "size = 0", "value"), ("normal_scale = 0", "normal_scale = -1", "value"),
    ('base_color = "p.png"', "", "path"), ("size = 4", 'size = 4\nheight = "../h.png"', "path"),
    ('"0x05000002"', '"0x06000002"', "target"), ('"0x05000002"', '"0x5000001"', "duplicate"),
    ("[[steep]]", "[steep]", "value"),
    *[("exposure = -16", line, "lighting") for line in (
        "exposure = -17", "sun = 101", "sky = -1", "tint = 1.1", "fog_density = 0", "night_floor = 2", "sun = nan",
        "foliage_hue = 361", "foliage_pull = 2", "sunn = 1", 'sun = "1"', "sun = []", "sun = [[2, 1]]", "sun = [1, 2]",
        "tint = [[0, 2]]", "fog_color = [1, 2]", "fog_color = [1, 2, 256]", "fog_color = [1.0, 2, 3]",
        "fog_color = [[0, [1, 2, 3]]]", "[lighting.rainy.sunny]", "[lighting.snowy]")]]


def write_good(folder, text=GOOD):
    write_card(f"{folder}/a.gltf")
    write_card(f"{folder}/b.gltf")
    write_card(f"{folder}/v.gltf", "v.png")
    write_png(f"{folder}/v.png", np.full((8, 16, 3), 9))
    write_png(f"{folder}/p.png", (9, 9, 9))
    Path(folder, "manifest.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def test_each_refusal_of_a_manifest_has_its_code_and_its_line():
    write_good("packs/saved_on_windows", b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode())
    check_refusals(write_good, GOOD, REFUSALS, reach=8)


def test_a_slip_in_toml_gets_the_advice_that_mends_it():
    slips = {'name = "Oaks': "quote is missing", "name = 'Oaks": "quote is missing", 'name = Oaks"': "quote is missing",
             'name = "Oaks\r': "quote is missing", 'authors = ["A, "B"]': "quote is missing",
             'name = "a \\"b\\" # c': "quote is missing", 'name = """Oaks': "here or above",
             "name = trees/oak.gltf": "straight quote", "name = “Oaks”": "straight quote",
             'name = "art\\oak"': "paths with /", 'name = "C:\\Users"': "paths with /",
             'name = "art\\"': "paths with /", "format = 1": "mend that line", "[model # it's": "mend that line",
             'name = "a\x01"': "mend that line"}
    for number, line in enumerate(slips):
        write_manifest(f"packs/{number}", line, "\n")
    found = problems_by_pack("packs")
    for number, (line, advice) in enumerate(slips.items()):
        problem, = found[str(number)]
        assert (problem["code"], problem["where"]) == ("pack-toml", "line 5") and advice in problem["message"], line


def write_sheet_of_16_views(folder, tall, width, height, **declared):
    y, x = np.mgrid[:height, :width]
    disc = np.hypot((x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5) < 0.43
    write_png(f"{folder}/v.png", np.tile(disc[..., None] * (9, 99, 9, 255), (2, 8, 1)))
    write_card(f"{folder}/a.gltf", "v.png", change=put("/nodes/0/scale", [1, tall, 1]))
    write_manifest(folder, model(1, "a.gltf", **declared))


def test_a_sheet_of_views_is_held_to_its_count():
    for views in 8, 13, 16, 32:
        write_sheet_of_16_views(f"packs/{views}", 1.25, 16, 16, views=views, columns=8)
    found = problems_by_pack("packs", status=0)
    assert {name: (each["code"], each["message"].endswith("views = 16")) for name, (each,) in found.items()} == {
        "8": ("wrong-columns", True), "32": ("wrong-columns", True)}


def test_a_sheet_of_views_is_held_to_its_columns():
    # For each: the quad's height, a tile's width and height, the columns that are given, and those to be advised.
    # Every sheet has 16 views in 8 columns, and divides evenly by the columns that are given.
    sheets = [(1, 16, 16, 8, None), (1, 16, 16, 4, 8), (1, 16, 16, 16, 8), (4, 8, 32, 8, None), (4, 16, 16, 8, None),
              (4, 8, 32, 4, 8), (4, 16, 16, 16, 8), (0.25, 32, 8, 8, None), (0.25, 32, 8, 16, 8)]
    for number, (tall, width, height, columns, _) in enumerate(sheets):
        write_sheet_of_16_views(f"packs/{number}", tall, width, height, views=16, columns=columns)
    found = problems_by_pack("packs", status=0)
    assert {name: (each["code"], each["message"].split()[-1]) for name, (each,) in found.items()} == {
        str(number): ("wrong-columns", str(sheet[-1])) for number, sheet in enumerate(sheets) if sheet[-1]}


def test_every_problem_is_reported_in_one_run_and_a_refused_pack_is_not_written():
    write_good("p", GOOD.replace("format = 1", "format = 2").replace("size = 4", "size = 0\nwind = 1"))
    Path("p/b.bin").unlink()
    assert codes(report("check", "p", status=1)) == ["missing-file", "pack-format", "pack-value", "unknown-key"]
    assert "pack-format" in codes(report("pack", "p", status=1)) and not Path("p.dat").exists()
    write_good("p", GOOD.encode("utf-16"))
    assert "only UTF-8" in kiln("check", "p", status=1).stderr


def chain_of(depth):
    return put("/nodes", [{"children": [i + 1]} for i in range(depth)] + [{"mesh": 0}])


PRIMITIVE = "/meshes/0/primitives/0"
DROPS = [
    (put("/asset/version", "1.0"), "not-gltf", "/asset/version"),
    (put("/extensionsRequired", ["KHR_mesh_quantization"]), "unsupported-model", "/extensionsRequired/0"),
    (put("/buffers/0/uri", "data:application/octet-stream;base64,AAAA"), "unsupported-model", "/buffers/0/uri"),
    (put("/buffers/0/uri", ...), "unsupported-model", "/buffers/0"),
    (put("/buffers/0/uri", "../../a.bin"), "outside-pack", "/buffers/0/uri"),
    (put("/buffers/0/uri", "http://localhost/a.bin"), "outside-pack", "/buffers/0/uri"),
    (put("/buffers/0/uri", "none.bin"), "missing-file", "/buffers/0/uri"),
    (put("/buffers/0/uri", "BAD.bin"), "wrong-case", "/buffers/0/uri"),
    (put("/buffers/0/byteLength", 999), "out-of-bounds", "/buffers/0"),
    (put("/images/0", {"bufferView": 0, "mimeType": "image/png"}), "unsupported-model", "/images/0"),
    (put("/images/0/uri", "../P.png"), "wrong-case", "/images/0/uri"),
    (put("/images/0/uri", "bad.bin"), "bad-picture", "/images/0/uri"),
    (put("/textures/0", {}), "unsupported-model", "/textures/0"),
    (put("/accessors/0/sparse", {}), "unsupported-model", "/accessors/0/sparse"),
    (put("/accessors/0/bufferView", ...), "unsupported-model", "/accessors/0"),
    (put("/accessors/0/type", "MAT2"), "unsupported-model", "/accessors/0/type"),
    (put("/accessors/1/count", 3), "bad-accessor", f"{PRIMITIVE}/attributes/TEXCOORD_0"),
    (put("/accessors/0/count", 4), "bad-accessor", f"{PRIMITIVE}/attributes/POSITION"),
    (put("/accessors/1/byteOffset", 16), "out-of-bounds", "/accessors/1"),
    (put(f"{PRIMITIVE}/mode", 5), "unsupported-model", f"{PRIMITIVE}/mode"),
    (put(f"{PRIMITIVE}/attributes", {}), "unsupported-model", f"{PRIMITIVE}/attributes"),
    (put("/materials/0/occlusionTexture", {"index": 0, "texCoord": 1}), "unsupported-model",
     "/materials/0/occlusionTexture/texCoord"),
    (put("/scenes", ...), "unsupported-model", ""), (chain_of(65), "unsupported-model", "/nodes/65")]


def test_what_the_client_cannot_read_drops_only_its_entry():
    def write(name, change=lambda gltf: None, file="m/bad.gltf"):
        write_card(f"packs/{name}/a.gltf")
        write_png(f"packs/{name}/p.png", (9, 9, 9))
        write_manifest(f"packs/{name}", model(1, "a.gltf"), model(2, "a.gltf", file))
        return write_card(f"packs/{name}/m/bad.gltf", "..\\%70.png", change=change)

    write("good", chain_of(64))
    for number, (change, *_) in enumerate(DROPS):
        write(number, change)
    shutil.copyfile(MODELS / "barrel.glb", write("binary"))
    path = write("comment")
    path.write_text("// A note\n" + path.read_text())
    write("case", file="M/bad.gltf")
    found = problems_by_pack("packs")
    assert "good" not in found
    for name, (_, code, where) in [*enumerate(DROPS), ("binary", (0, "unsupported-model", "line 21")),
                                   ("comment", (0, "bad-json", "line 1")), ("case", (0, "wrong-case", "line 21"))]:
        errors = [each for each in found[str(name)] if each["severity"] == "error"]
        assert (code, where) in [(each["code"], each["where"]) for each in errors], (name, errors)
        assert all(each["message"].startswith("model 0x02000002 is dropped: ") for each in errors)


def test_a_pack_whose_models_all_drop_is_refused_but_not_one_whose_ground_does():
    write_manifest("p", model(1, "none.gltf"))
    assert codes(report("check", "p", status=1)) == ["missing-file", "pack-no-models"]
    write_manifest("p", entry("terrain", ground=1, base_color="none.png", size=1))
    problem, = report("check", "p/manifest.toml", status=1)["problems"]
    assert problem["message"].startswith("terrain 1 is dropped: ") and problem["where"] == "line 7"


@pytest.mark.parametrize("link, target", [("p/m/a.gltf", "../../out/a.gltf"), ("p/m/a.bin", "../../out/a.bin"),
                                          ("p/m", "../out"), ("p/manifest.toml", "../out/manifest.toml")])
def test_a_symbolic_link_may_not_leave_the_folder(link, target):
    write_card("p/m/a.gltf")
    write_manifest("p", model(1, "m/a.gltf"))
    shutil.copytree("p/m", "out")
    shutil.copy("p/manifest.toml", "out")
    shutil.rmtree(link) if link == "p/m" else Path(link).unlink()
    Path(link).symlink_to(target)
    for command in "check", "pack":
        assert "pack-path" in codes(report(command, "p", status=1))


def test_links_within_the_pack_and_to_the_pack_are_read_and_hidden_files_need_a_root():
    write_card("p/.real/a.gltf")
    Path("p/m").symlink_to(".real")
    Path("alias").symlink_to(write_manifest("p", model(1, "m/a.gltf"), model(2, ".real/a.gltf")))
    assert kiln("check", "alias", status=1).stderr.count("is hidden") == 2
    assert report("check", "alias", "--root", "alias/.real")["problems"] == []
    Path("p/.real").rename("p/real")
    Path("p/.real").symlink_to("real")
    assert report("check", "p", "--root", "p/.real")["problems"] == []


def test_slips_in_naming_are_explained():
    write_manifest(write_card("p/ÉTÉ.gltf").parent, model(1, "été.gltf"))
    assert codes(report("check", "p", status=1)) == ["pack-no-models", "wrong-case"]
    Path("p/manifest.toml").rename("p/manifest.toml.txt")
    assert codes(report("check", "p", status=1)) == ["pack-toml"]


def test_a_model_named_beside_its_pack_is_held_to_all_of_gltf():
    write_manifest(write_card("p/a.gltf", change=put("/accessors/0/max", [9, 9, 9])).parent, model(1, "a.gltf"))
    kiln("check", "p")
    assert report("check", "p", "p/a.gltf", status=1)["problems"] == report("check", "p/a.gltf", status=1)["problems"]


def test_advice_is_given_where_it_is_due_and_fails_nothing():
    y, x = np.mgrid[:32, :32]
    wave = (127 + 100 * np.sin(x * np.pi / 16) * np.cos(y * np.pi / 8))
    grounds = {"fine": wave, "planks": np.where(x % 8 == 0, 20, 200), "not-tiling": 8 * y, "not-square": wave[:16]}
    for name, texels in grounds.items():
        write_png(f"packs/{name}/g.png", texels)
        write_png(f"packs/{name}/n.png", (128, 128, 255))
        write_manifest(f"packs/{name}", entry("steep", ground=0, base_color="g.png", normal="n.png", size=1))
    write_png("packs/not-normals/g.png", wave)
    write_manifest("packs/not-normals", entry("material", texture="0x05000001", base_color="g.png", normal="g.png"))
    cards = {"heavier-level": {"copies": 2}, "drawn-opaque": {"material": {"alphaMode": "BLEND"}},
             "empty-model": {"change": put("/scenes/0", {})}}
    for name, options in cards.items():
        write_card(f"packs/{name}/a.gltf")
        write_card(f"packs/{name}/b.gltf", **options)
        write_manifest(f"packs/{name}", model(1, "a.gltf", "b.gltf"))
    for name, at in {"far-from-origin": (0, 1, 0), "far-from-origin 2": (3, 0, 0), "sunk": (0, -0.2, 0)}.items():
        write_manifest(write_card(f"packs/{name}/a.gltf", at=at).parent, model(1, "a.gltf"))
    write_png("packs/uneven-views/v.png", (9, 9, 9))
    write_manifest(write_card("packs/uneven-views/a.gltf", "v.png").parent, model(1, "a.gltf", views=6, columns=3))
    write_manifest(write_card("packs/not-views/a.gltf").parent, model(1, "a.gltf", views=2))
    write_png("packs/ignored-transform/v.png", (9, 9, 9))
    write_manifest("packs/ignored-transform", model(1, "a.gltf"))
    write_card("packs/ignored-transform/a.gltf", "v.png", change=put(
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", {"KHR_texture_transform": {"scale": [2, 2]}}))
    for name in "notes.blend", "LICENSE.txt":
        Path(write_manifest("packs/unused-file"), name).touch()
    Path(write_manifest("packs/not-listable"), "manifest.toml").write_text('[pack]\nformat = 1\nid = ""')
    found = problems_by_pack("packs", status=0)
    assert {name: [each["code"] for each in problems] for name, problems in found.items()} == {
        path.name: [path.name.split()[0]] for path in Path("packs").iterdir() if "-" in path.name}


def test_a_stack_shows_the_winner_of_each_key_and_the_credits_of_what_is_drawn():
    write_card("top/a.gltf")
    write_png("top/p.png", (9, 9, 9))
    write_manifest("top", model(0x258, "a.gltf").replace('"A"', '"Zoë"'), model(0x4C7, "gone.gltf"),
                   entry("steep", ground=9, base_color="p.png", size=1),
                   "[lighting]\nfog_density = 2\n[lighting.clear]\ntint = 0\n")
    write_manifest("refused", entry("terrain", ground=1, base_color="p.png"))
    kiln("pack", MEADOW, "--out", "low.dat")
    lines = [" ".join(line.split()) for line in
             kiln("check", "--stack", "low.dat", "top", "refused", status=1).stdout.splitlines()]
    assert {"pack 3 refused, which is refused, and draws nothing", "model 0x02000258 top, over low.dat",
            "model 0x020004C7 low.dat", "terrain 1 low.dat", "terrain 9 low.dat", "steep 9 top, over low.dat",
            "material 0x0500287C low.dat", "lighting rainy.fog_density top = 2, over low.dat",
            "lighting clear.tint top = 0", "lighting tint low.dat = 0.8",
            "credit Zoë, with T, under L: model 0x02000258", "credit A, with T, under L: steep 9"} <= set(lines)
    assert "Zoë" not in report("check", "--stack", "top", "low.dat", status=1)["report"]
    assert codes(report("check", "--stack", "top/p.png", status=1)) == ["missing-file"]


@needs_corpus
def test_the_real_manifest_lacks_only_its_files():
    Path("real").mkdir()
    shutil.copyfile(SHARED / "corpus/art-pack/manifest.excerpt.toml", "real/manifest.toml")
    shutil.copytree(SHARED / "corpus/art-pack/trees", "real/trees", copy_function=shutil.copyfile)
    errors = [each["code"] for each in report("check", "real", status=1)["problems"] if each["severity"] == "error"]
    assert errors[0] == "pack-no-models" and set(errors[1:]) == {"missing-file"}


def test_a_long_dotted_key_is_refused_not_followed():
    write_manifest("p", "[" + ".".join("a" * 200_000) + "]\n" + CREDIT)
    assert codes(report("check", "p", status=1)) == ["pack-toml"]
