"""Tiled: the tilesets that `kiln atlas` writes, and the maps that `kiln scene` reads. Tiled itself is the judge."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from films import picture, record, write_scene
from harness import kiln, needs, report
from sprites import Gltf, Sprite, bake, box, codes, post, to_gltf, write_model, write_tree, write_wang_set
from tiled_maps import (DIAGONAL, HORIZONTAL, PACKERS, VERTICAL, at, group, object_layer, open_tileset, properties,
                        rasterize, resave, spell_out_cells, tile_layer, write_map)

needs_tiled = needs("tiled")

TILESETS = [f"art/tiled/{name}.tsx" for name in ("tiles/shore", "tiles/arrow", "objects/arrow", "objects/toy")]
SHORE, ARROW, ARROW_OBJECT, TOY = 1, 101, 201, 301
GROUND = np.arange(64).reshape(8, 8) * 7 % 32 + SHORE


def make_art(folder, *flags):
    """Green and blue ground, and two red sprites that have no symmetry."""
    arrow = write_model(folder / "arrow.gltf", post(0.3, 1), box((-0.1, 0, 0), (0.1, 0.7, 0.3)),
                        box((0, -0.1, 0.7), (0.4, 0.1, 0.9)), color=(1, 0, 0))
    toy = Gltf()
    body = toy.node((post(0.4, 0.6), toy.material("red", (1, 0, 0))))
    toy.clip("still", (body, "translation", [0], [[0, 0, 0]]))
    places = to_gltf([(0, 0, 0), (0.5, 0, 0), (0, 0, 1), (0, 0, 0)])
    toy.clip("hop", (body, "translation", [0, 0.25, 0.5, 0.75], places))
    for model, *own in [(write_wang_set(folder / "shore.gltf", 2), "--wang", 0.25), (arrow, "--frames", 8),
                        (toy.save(folder / "toy.gltf"), "--clip", "*", "--fps", 4)]:
        bake(model, *own, *flags, "--no-cache", "--server", "", out=folder / "sprites")
    kiln("atlas", folder / "sprites", "-o", folder / "art", "--engine", "tiled", "--no-cache", "--server", "")


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiled")
    make_art(folder)
    return folder


@pytest.fixture
def art(baked):
    shutil.copytree(baked, ".", dirs_exist_ok=True)


def level(*layers, path="level.tmj", tilesets=TILESETS, keys=(), **more):
    return write_map(path, list(layers), tilesets, properties=properties(folder="sprites", **dict(keys)), **more)


def tile_object(gid, x, y, tile_height=32, **keys):
    return at(x, y, tile_height, gid=gid, **keys)


def cells(**placed):
    """An 8 x 8 layer's rows, from names such as x2y5."""
    rows = np.zeros((8, 8), "u4")
    for name, gid in placed.items():
        rows[int(name[3]), int(name[1])] = gid
    return rows


def draw(subject, *flags, show="albedo"):
    result = record(subject, "kiln.png", "--show", show, "--transparent", *flags, size="384x384")
    assert result["problems"] == []
    return picture("kiln.png")


def hues(image):
    """Each pixel's strongest channel, or -1, cropped. Tiled shows the sprites lit, which does not change that."""
    rows, columns = np.nonzero(image[..., 3])
    strongest = np.where(image[..., 3] > 0, image[..., :3].argmax(-1), -1)
    return strongest[rows.min():rows.max() + 1, columns.min():columns.max() + 1]


def assert_agree(path, *flags, milliseconds=0):
    ours = hues(draw(path, "--at", milliseconds / 1000, *flags))
    assert np.array_equal(ours, hues(rasterize(path, "--advance-animations", milliseconds)))


def refusal(path, *flags):
    problem, = record(path, "kiln.png", *flags, status=1)["problems"]
    return problem


def busy_layers(tile_height=32, **form):
    sprites = cells(x2y2=ARROW + 1, x5y2=ARROW + 6, x2y5=ARROW + 2 | HORIZONTAL)
    objects = object_layer(tile_object(ARROW_OBJECT + 3, 4.25, 4.5, tile_height),
                           tile_object(ARROW_OBJECT + 4 | HORIZONTAL, 6.5, 4, tile_height),
                           tile_object(TOY + 1, 5, 6.5, tile_height))
    return tile_layer(GROUND, **form), tile_layer(sprites, **form), objects


@needs_tiled
def test_tiled_opens_the_tilesets(art):
    shore, toy = open_tileset(TILESETS[0]), open_tileset(TILESETS[3])
    wang, = shore["wangsets"]
    assert wang["type"] == "edge" and [color["probability"] for color in wang["colors"]] == [0.75, 0.25]
    image = picture("art/tiled/tiles/shore.png")
    assert len(wang["wangtiles"]) == shore["tilecount"] == 32
    for tile in wang["wangtiles"]:
        row, column = divmod(tile["tileid"], shore["columns"])
        # Tiled's top, right, bottom and left edges, as they lie on an isometric tile.
        is_blue = [image[32 * row + y, 32 * column + x, :3].argmax() == 2
                   for x, y in ((21, 10), (21, 21), (10, 21), (10, 10))]
        assert tile["wangid"][::2] == [1 + blue for blue in is_blue]
    hop = toy["tiles"][1]
    assert {each["name"]: each["value"] for each in toy["properties"] + hop["properties"]}.items() >= {
        "sprite": "toy", "clip": "hop", "facing": "south"}.items()
    assert hop["animation"] == [{"tileid": tile, "duration": 250} for tile in (1, 2, 3)]


@needs_tiled
def test_a_scene_puts_everything_where_tiled_draws_it(art):
    path = level(*busy_layers())
    for milliseconds in 0, 300, 600:
        assert_agree(path, milliseconds=milliseconds)


@needs_tiled
def test_the_same_holds_for_tiles_twice_as_wide_as_high():
    make_art(Path("."), "--projection", "dimetric")
    assert_agree(level(*busy_layers(16), tile=(32, 16)))
    assert "not turned" in refusal(level(tile_layer([[SHORE | DIAGONAL]]), tile=(32, 16)))["message"]


def test_a_map_is_the_scene_that_one_would_write(art):
    lamp = at(3, 4, point=True, type="light", properties=properties(color="#ff4080ff", intensity=5.0, z="1.5"))
    hopper = tile_object(TOY, 1.5, 2, properties=properties(clip="hop", clip_start=0.3, health=10))
    walker = tile_object(ARROW_OBJECT, 0, 0, properties=properties(seconds=2, repeat="bounce", path=7))
    line = at(1, 5, id=7, polyline=[{"x": 0, "y": 0}, {"x": 96, "y": 0}])
    path = level(tile_layer(cells(x2y3=ARROW + 2), properties=properties(shadow=False)),
                 object_layer(lamp, hopper, walker, at(2, 2, name="spawn"), at(3, 3, name="Camera")),
                 object_layer(line, visible=False), keys={"time": "22", "sun": '{"turn": 40}', "music": "owls"})
    scene = write_scene(
        folder="sprites", time=22, sun={"turn": 40}, camera={"at": [3, 3]},
        lights={"at": [3, 4, 1.5], "color": "#4080ff", "intensity": 5},
        sprites=[{"sprite": "arrow", "at": [2, 3], "facing": "east", "shadow": False},
                 {"sprite": "toy", "at": [1.5, 2], "clip": "hop", "clip_start": 0.3},
                 {"sprite": "arrow", "path": [[1, 5], [4, 5]], "seconds": 2, "repeat": "bounce"}])
    assert np.array_equal(draw(path, "--at", 1, show="lit"), draw(scene, "--at", 1, show="lit"))


@needs_tiled
def test_a_tile_of_either_tileset_is_drawn_where_it_shows(art):
    assert_agree(level(tile_layer(GROUND), tile_layer(cells(x2y2=ARROW_OBJECT, x5y2=TOY + 3)),
                       object_layer(tile_object(ARROW + 1, 5, 6))))


@needs_tiled
def test_offsets_add_up_through_groups_and_hidden_things_are_left_out(art):
    assert_agree(level(
        tile_layer(GROUND), tile_layer(cells(x1y6=SHORE + 31, x2y6=SHORE), offsetx=5, offsety=9),
        group(tile_layer(cells(x3y3=ARROW), offsetx=-4, offsety=-30),
              group(object_layer(tile_object(ARROW_OBJECT, 5, 2), tile_object(TOY, 6, 6, visible=False)), offsety=3),
              offsetx=10, offsety=4),
        tile_layer(cells(x5y5=ARROW), visible=False), group(tile_layer(cells(x4y6=ARROW)), visible=False)))


def test_an_offset_up_the_screen_is_height(art):
    raised = level(tile_layer([[ARROW + 4]], offsety=-45.254834), keys={"camera": '{"at": [0, 0]}'})
    scene = write_scene(folder="sprites", camera={"at": [0, 0]}, sprites={"sprite": "arrow", "at": [0, 0, 2]})
    assert np.abs(draw(raised, show="height") - draw(scene, show="height")).max() <= 1


@needs_tiled
def test_flipped_ground_is_as_tiled_draws_it_and_leaves_no_gaps(art):
    flips = np.arange(64, dtype="u4").reshape(8, 8) * 3 % 8 << 29
    path = level(tile_layer(GROUND.astype("u4") | flips))
    ours, theirs = hues(draw(path)), hues(rasterize(path))
    assert np.array_equal(ours >= 0, hues(draw(level(tile_layer(GROUND), path="plain.tmj"))) >= 0)
    # Where flipped tiles meet, Tiled has gaps and overlaps of one pixel.
    ours, theirs = ours[:255, :255], theirs[:255, :255]
    y, x = np.indices(ours.shape)
    inside = ((x + y) % 32 != 31) & ((x - y) % 32 != 0)
    assert np.array_equal(ours[inside], theirs[inside])


def test_a_mirrored_sprite_is_lit_as_the_mirrored_model_is(art):
    write_model("twin.gltf", post(0.3, 1), box((0, -0.1, 0), (0.7, 0.1, 0.3)), box((-0.1, 0, 0.7), (0.1, 0.4, 0.9)))
    bake("twin.gltf", out="sprites")
    ours = draw(level(tile_layer([[ARROW + 4 | HORIZONTAL]])), show="normal")
    twin = draw(write_scene(folder="sprites", sprites={"sprite": "twin"}), show="normal")
    covered = np.maximum(ours[..., 3], twin[..., 3]) > 0
    assert (np.abs(ours - twin).max(-1)[covered] <= 2).mean() > 0.85


@needs_tiled
@pytest.mark.parametrize("corner", [None, (-16, -32)])
def test_every_encoding_gives_one_picture(art, corner):
    def written(name, encoding):
        layers = busy_layers(encoding=encoding, corner=corner)
        for each in layers[2]["objects"]:
            each["x"] += 32 * (corner or (0, 0))[0]
            each["y"] += 32 * (corner or (0, 0))[1]
        return level(*layers, path=name, infinite=bool(corner))

    expected = draw(level(*busy_layers()))
    paths = [written(f"{encoding}.tmj", encoding) for encoding in ["csv", *PACKERS]]
    paths += [resave(path, path.replace(".tmj", ".tmx")) for path in list(paths)]
    assert 'compression="gzip"' in Path("gzip.tmx").read_text()
    paths += [spell_out_cells("csv.tmx", "xml.tmx"), resave("csv.tmx", "old.json"),
              resave("csv.tmx", "embedded.tmx", "--embed-tilesets"),
              resave("csv.tmx", "embedded.tmj", "--embed-tilesets")]
    for path in paths:
        assert np.array_equal(draw(path), expected), path


@needs_tiled
def test_an_object_takes_what_its_template_gives(art):
    open_tileset(TILESETS[3])
    Path("templates").mkdir()
    Path("templates/hopper.tx").write_text(
        '<template><tileset firstgid="5" source="../opened.tsj"/><object gid="5"><properties>'
        '<property name="clip" value="hop"/><property name="clip_start" value="0.3"/></properties></object></template>')
    ours = level(object_layer(at(1, 2, template="templates/hopper.tx", properties=properties(clip_start=0.6))))
    scene = write_scene(folder="sprites", sprites={"sprite": "toy", "at": [1, 2], "clip": "hop", "clip_start": 0.6})
    assert np.array_equal(draw(ours), draw(scene))


def strip(folder, **keys):
    meta = Sprite(folder).meta
    return {"name": "mine", "image": f"{folder}/albedo.png", "tilewidth": meta["frame_w"],
            "tileheight": meta["frame_h"], "tilecount": meta["frames"], "columns": meta["frames"]} | keys


def test_a_tileset_made_by_hand_works_by_its_pictures_name_or_its_own(art):
    layers = tile_layer(GROUND), tile_layer(cells(x2y2=ARROW + 1, x5y5=ARROW + 6))
    expected = draw(level(*layers))
    by_folder = [strip("sprites/shore"), strip("sprites/arrow")]
    assert np.array_equal(draw(write_map("bare.tmj", layers, by_folder)), expected)
    by_name = [strip("sprites/shore", image="shore.png"), strip("sprites/arrow", image="sketch.png", name="arrow")]
    assert np.array_equal(draw(write_map("named.tmj", layers, by_name), "--sprites", "sprites"), expected)
    collection = {"name": "props", "tilecount": 2,
                  "tiles": [{"id": 0, "image": "a/toy.png"}, {"id": 4, "image": "arrow.png"}]}
    assert np.array_equal(draw(level(tile_layer([[1, 0, 5]]), tilesets=[collection])), draw(write_scene(
        folder="sprites", sprites=[{"sprite": "toy"}, {"sprite": "arrow", "at": [2, 0]}])))

    vague = refusal(level(tile_layer([[1]]), tilesets=[strip("sprites/arrow", image="sketch.png")]))
    assert vague["code"] == "unknown-sprite" and "(sketch, mine)" in vague["message"]
    uneven = refusal(level(tile_layer([[2]]), tilesets=[strip("sprites/arrow", tilecount=3)]))
    assert "8 frames" in uneven["message"]


@needs_tiled
def test_names_stay_text(art):
    name = "Tür & <b>'x'"
    shutil.copytree("sprites/toy", f"sprites/{name}")
    index = Path(f"sprites/{name}/clips.json")
    index.write_text(index.read_text().replace('"name": "still"', '"name": "\\"/><tile id=\\"9"'))
    kiln("atlas", "sprites", "-o", "art", "--engine", "tiled")
    tileset = f"art/tiled/tiles/{name}.tsx"
    opened = open_tileset(tileset)
    assert opened["name"] == name and opened["tiles"][0]["properties"][0]["value"] == '"/><tile id="9'
    assert_agree(resave(level(tile_layer(cells(x4y4=1)), tilesets=[tileset]), "level.tmx"))


def test_a_daemon_gets_the_tilesets_and_only_the_sprites_that_are_used(art, serve):
    Path("sprites/toy/clips.json").write_text("damaged")
    path = write_map("maps/level.tmj", busy_layers()[:2], [f"../{each}" for each in TILESETS],
                     properties=properties(folder="../sprites"))
    daemon = serve()
    assert np.array_equal(draw(path, "--server", daemon.address), draw(path))
    assert not any(file.read_bytes() == b"damaged" for file in daemon.data.rglob("*") if file.is_file())


def test_a_scene_finds_sprites_in_folders_and_a_bare_twin(art):
    bake(write_tree(), "--bare", out="sprites/forest")
    kiln("atlas", "sprites", "-o", "art", "--engine", "tiled")
    for name, keys in ("tree", {}), ("tree/bare", {"bare": True}):
        scene = write_scene(folder="sprites", sprites={"sprite": "forest/tree"} | keys)
        assert np.array_equal(draw(level(tile_layer([[1]]), tilesets=[f"art/tiled/tiles/{name}.tsx"])), draw(scene))


def test_check_validates_maps(art):
    assert report("check", level(*busy_layers()))["problems"] == []
    level(object_layer(tile_object(TOY, 0, 0, properties=properties(clip="swim"))), tile_layer([[ARROW + 50]]))
    level(tile_layer([[1]]), path="menu.tmj", orientation="orthogonal")
    for model in Path().glob("*.gltf"):
        model.unlink()
    for subject in "level.tmj", ".":
        assert codes(report("check", subject, status=1)) == ["bad-index", "unknown-clip"]


BIG = tile_layer([[1]], "zlib") | {"width": 4096, "height": 4096}
MISTAKES = [
    ({"orientation": "staggered"}, tile_layer([[1]]), "bad-value", ""),
    ({"tilesets": ["gone.tsx"]}, tile_layer([[1]]), "missing-file", "/tilesets/0"),
    ({"keys": {"time": 25}}, tile_layer([[1]]), "out-of-range", '/properties/1, "time"'),
    ({}, tile_layer([[0]]), "missing-value", ""),
    ({}, tile_layer([[1]]) | {"type": "TileLayer"}, "missing-value", "/layers/0"),
    ({}, tile_layer([[1, 1]]) | {"width": 3}, "bad-data", "/layers/0"),
    ({}, tile_layer([[1]]) | {"data": [-1]}, "bad-data", "/layers/0"),
    ({}, tile_layer([[1]], "base64") | {"data": "?"}, "bad-data", "/layers/0"),
    ({}, tile_layer([[1]], "gzip") | {"compression": "zstd"}, "bad-data", "/layers/0"),
    ({}, tile_layer([[1] * 9], "zstd") | {"width": 2}, "bad-data", "/layers/0"),
    ({}, BIG, "too-large", "/layers/0"),
    ({}, tile_layer(np.full((400, 400), ARROW), "zlib"), "too-large", "/layers/0, cell (0, 0)"),
    ({"infinite": True}, tile_layer([[1]], corner=(5000, 0)), "out-of-range", "/layers/0/chunks/0"),
    ({}, tile_layer([[0, 99]]), "bad-index", "/layers/0, cell (1, 0)"),
    ({}, tile_layer([[0, ARROW | VERTICAL]]), "bad-value", "/layers/0, cell (1, 0)"),
    ({}, tile_layer([[SHORE]], properties=properties(variant=32)), "out-of-range", "/layers/0, cell (0, 0)"),
    ({}, object_layer(tile_object(TOY, 0, 0, rotation=90)), "bad-value", "/layers/0/objects/0"),
    ({}, object_layer(tile_object(TOY, 0, 0, width=500, height=500)), "bad-value", "/layers/0/objects/0"),
    ({}, object_layer(tile_object(TOY, 0, 0, properties=properties(wear="hat"))), "unknown-layer",
     '/layers/0/objects/0/properties/0, "wear"')]


@pytest.mark.parametrize("keys, layer, code, where", MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_an_error_at_its_place(art, keys, layer, code, where):
    problem = refusal(level(layer, **keys))
    assert (problem["code"], problem["file"], problem.get("where", "")) == (code, "level.tmj", where)


def test_a_mistake_in_xml_has_its_file_and_line(art):
    path = level(tile_layer([[ARROW]]))
    tileset = Path(TILESETS[1])
    text = tileset.read_text()
    line = 1 + text[:text.index('"north"')].count("\n")
    for wrong, where in ('"up"', f'line {line}, "facing"'), ("north", f"line {line}"):
        tileset.write_text(text.replace('"north"', wrong))
        problem = refusal(path)
        assert (problem["file"], problem["where"]) == (TILESETS[1], where)


def test_a_map_of_another_tile_size_is_drawn_with_a_warning(art):
    expected = draw(level(*busy_layers()[:2]))
    wide = level(*busy_layers()[:2], tile=(64, 32))
    result = record(wide, "a.png", "--show", "albedo", "--transparent", size="384x384")
    assert "64x32" in json.dumps(result["problems"]) and np.array_equal(picture("a.png"), expected)
