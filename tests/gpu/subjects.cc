#include "tests/gpu/subjects.h"

#include <deque>

#include "image/color.h"
#include "render/bake/sprite_set.h"
#include "render/effects/shape.h"
#include "render/effects/vignette.h"
#include "render/geometry/pose.h"
#include "render/landscape/flight.h"
#include "render/landscape/orbit.h"
#include "render/painted/ground_map.h"
#include "render/painted/town_movie.h"
#include "render/pixel/style.h"
#include "render/scene/scene_movie.h"
#include "render/toon/character.h"
#include "render/toon/toon_movie.h"
#include "tests/support/effect_art.h"

namespace kiln::gpu {
namespace {

// Waves from one colour to the other and back, four times across.
std::shared_ptr<Image> Weave(Rgba low, Rgba high, int side = 128) {
  auto image = std::make_shared<Image>(side, side);
  const double step = 8 * std::numbers::pi / side;
  std::vector<double> wave(side);
  for (int i = 0; i < side; ++i) wave[i] = std::sin(i * step);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double share = (1 + wave[x] * wave[y]) / 2;
      const auto mix = [&](uint8_t a, uint8_t b) { return static_cast<uint8_t>(a + (b - a) * share); };
      image->at(x, y) = {mix(low.r, high.r), mix(low.g, high.g), mix(low.b, high.b), mix(low.a, high.a)};
    }
  }
  return image;
}

Land WavyLand() {
  Land land{Grid<float>(128, 128), *Weave({70, 120, 60, 255}, {160, 150, 110, 255})};
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x)
      land.heights.at(x, y) = static_cast<float>(0.08 * std::sin(x / 15.0) * std::cos(y / 20.0));
  }
  return land;
}

Material Painted(Rgba low, Rgba high) {
  Material material{.metallic = 0, .roughness = 0.6F};
  material.maps[kBaseMap].image = Weave(low, high);
  return material;
}

Model Prop() {
  Material wood = Painted({120, 70, 40, 255}, {210, 160, 100, 255});
  wood.maps[kNormalMap].image = Weave({90, 128, 245, 255}, {166, 128, 245, 255});
  Material flag = Painted({200, 30, 30, 0}, {230, 60, 50, 255});
  flag.alpha_cutoff = 0.25F;
  std::vector<Primitive> parts = Cuboid({-0.5, 0, -0.5}, {0.5, 0.9, 0.5});
  parts.push_back(Quad({0.1, 0.9, 0}, {0.9, 0, 0}, {0, 1.1, 0}, 1));
  parts.emplace_back(Sphere({-0.2, 1.25, 0}, 0.35F, 32)).material = 2;
  return ModelOf(std::move(parts),
                 {wood, flag, {.base_color = {0.2, 0.5, 0.9, 1}, .emissive = {0, 0.2, 0.5}}});
}

absl::StatusOr<Sprite> Bake(gl::Device& device, const Model& model, const BakeOptions& options) {
  KILN_ASSIGN_OR_RETURN(const auto set,
                        BakeSet(device, 1, [&](int) { return PoseAtRest(model); }, {options}));
  return set.front().sprite;
}

// A snowman of about as many triangles as Kiln's own characters, which hops as it casts or flinches.
std::shared_ptr<const Character> Snowman(glm::vec3 color) {
  const Clip hop{.curves = {{.times = {0, 0.5, 1}, .values = {0, 0, 0, 0, 0.4, 0, 0, 0, 0}}}};
  return std::make_shared<Character>(
      ModelOf({Sphere({0, 0.5, 0}, 0.5F, 12), Sphere({0, 1.15, 0}, 0.35F, 12), Sphere({0, 1.6, 0}, 0.2F, 12)},
              {{.base_color = {color, 1}}}),
      glm::dmat4(1), std::map<std::string, Action>{{"cast", {hop, 0.5}}, {"flinch", {hop}}});
}

painted::Town Village() {
  using painted::Region;
  using painted::Shape;
  painted::Town town{.pictures = {Weave({150, 90, 60, 255}, {240, 220, 180, 255}, 512),
                                  Weave({70, 120, 60, 255}, {120, 160, 80, 255}),
                                  Weave({30, 80, 40, 0}, {70, 140, 60, 255}, 256)}};
  town.terrain.landforms = {{.bumps = 0.5}, {.region = {Region::kRect, {{-60, 12}, {60, 16}}}, .level = -2}};
  town.terrain.layers = {{.tile = 1}};
  for (int i = 0; i < 12; ++i) {
    const double x = 9.0 * i - 50;
    town.structures.push_back(
        {.painting = 0,
         .stand = {{x, -6 - 5 * (i % 2)}},
         .solids = {{.size = {6, 4, 5}}, {.shape = Shape::kGable, .size = {6, 2, 5}, .at = {0, 4, 0}}}});
    town.structures.push_back({.painting = 2,
                               .stand = {{x + 4, 5}},
                               .solids = {{.shape = Shape::kFlat, .size = {3, 4, 1}}},
                               .is_prop = true});
  }
  town.waters = {{.at = {0, -1, 14}, .size = {120, 12}, .tip = 0, .color = {60, 110, 190, 255}}};
  town.cards = {{.at = {0, 4, -14}, .size = {40, 10}}};
  town.traveller = {.painting = 0, .poses = 1, .route = {{{-20, 0}}, {{30, 0}}}};
  return town;
}

absl::Status ShowVillage(gl::Device& device, const painted::Town& town, double reveal, const Viewer& viewer) {
  const painted::Set set(town);
  const painted::Journey journey(set);
  KILN_ASSIGN_OR_RETURN(Image ground,
                        BakeGroundMap(town, set.heights, [](double) { return absl::OkStatus(); }));
  return viewer(*NewTownMovie(device, set, std::move(ground), journey, {.reveal = {reveal}}, {{1280, 720}}));
}

// Each way of showing a picture has a shader of its own.
Layer SpriteWith(const char* option) {
  Layer layer = ShowingLayerOf(*FindShape("sprite"), 2);
  layer.parameters[layer.kind->IndexOf(option)] = 1;
  LayerArt on_black = *layer.art;
  on_black.has_alpha = false;
  layer.art = std::make_shared<LayerArt>(std::move(on_black));
  return layer;
}

absl::Status ShowEveryShape(gl::Device& device, const StageOptions& setting, const Screen& screen,
                            const Viewer& viewer) {
  constexpr Palette kFire = {{{1, 0.9, 0.6}, {1, 0.6, 0.2}, {0.8, 0.25, 0.04}, {0.4, 0.07, 0.03}}};
  const auto caster = Snowman({0.2, 0.3, 0.7});
  const auto target = Snowman({0.6, 0.6, 0.5});
  std::deque<Vignette> vignettes;
  std::vector<Panel> panels;
  for (size_t cell = 0; cell < 9; ++cell) {
    Effect effect{.palette = kFire, .lights = {{.cue = {.height = 1, .life = 2}}}};
    for (size_t i = cell; i < AllShapes().size(); i += 9)
      effect.layers.push_back(ShowingLayerOf(AllShapes()[i], 2));
    if (cell >= 7) effect.layers.push_back(SpriteWith(cell == 7 ? "add" : "tones"));
    vignettes.emplace_back(
        Performance{
            .effect = effect, .staging = {.targets = 2}, .caster = caster, .target = target, .room = {7, 3}},
        setting.projection);
    panels.push_back({&vignettes.back()});
  }
  return viewer(*NewToonMovie(device, panels, {3, 3}, screen, setting));
}

struct FixedStage : StageAnimation {
  StageFrame At(double /*seconds*/) const override { return stage; }
  StageFrame stage;
};

}  // namespace

absl::StatusOr<Sprite> BakeProp(gl::Device& device) {
  return Bake(device, Prop(), {.frames = 8, .back_mode = BackMode::kPeel});
}

absl::StatusOr<Sprite> BakeUnpeeled(gl::Device& device) { return Bake(device, Prop(), {.frames = 8}); }

absl::StatusOr<Sprite> BakeGlass(gl::Device& device) {
  Model model = Prop();
  std::vector<Primitive>& parts = model.meshes[0].primitives;
  // Swapping its corners turns the box inside out.
  for (Primitive& face : Cuboid({0.6, 1, 0.6}, {-0.6, 0, -0.6}, 3)) parts.push_back(std::move(face));
  parts.emplace_back(Sphere({0.5, 1, 0.5}, 0.8F, 32)).material = 4;
  model.materials.push_back({.base_color = {0, 0, 0, 1}, .culls_back_faces = true});
  model.materials.push_back({.base_color = {0.4, 1, 0.6, 1}, .metallic = 0, .transmission = 1});
  return Bake(device, model, {.frames = 8, .back_mode = BackMode::kPeel});
}

absl::StatusOr<Sprite> BakePixelArt(gl::Device& device) {
  Model model = Prop();
  model.materials[1].ramp = {{60, 10, 30, 255}, {150, 30, 40, 255}, {240, 90, 60, 255}};
  for (Primitive& face : Cuboid({0.7, 0, 0.6}, {0.704, 1.5, 0.604}))
    model.meshes[0].primitives.push_back(std::move(face));
  const Surface surface = Flatten(model, RestPose(model), kNone, FindBones(model, {}));
  pixel::Paints paints({}, {});
  paints.Add(pixel::FindRegions({&surface, 1}));
  const BakeOptions options{.frames = 8, .paints = &paints, .light = {-40, 30}, .shadow = true};
  KILN_ASSIGN_OR_RETURN(const auto set, BakeSet(device, 1, [&](int) { return Surface(surface); }, {options}));
  return set.front().sprite;
}

absl::StatusOr<Sprite> BakeFromTheSide(gl::Device& device) {
  return Bake(device, Prop(), {.projection = Projection::Orthographic(32, 0, 10), .frames = 5});
}

absl::Status ShowBandedScene(gl::Device& device, const Viewer& viewer) {
  KILN_ASSIGN_OR_RETURN(const Sprite prop, BakeProp(device));
  KILN_ASSIGN_OR_RETURN(const Sprite tile, Bake(device, ModelOf({Floor(1)}), {.ground = true}));
  Scene scene{.hour = 21,
              .figures = {{{{prop}}}, {{{tile}}}},
              .ground = {{1}},
              .placements = {{}},
              .lamps = {{.route = {{{2, 1, 2}}}}}};
  for (int i = 0; i < 64; ++i)
    scene.palette.push_back(EncodeLinear(glm::vec3(i & 3, i >> 2 & 3, i >> 4) / 3.0F));
  KILN_ASSIGN_OR_RETURN(const auto movie, NewSceneMovie(device, scene, {}));
  return viewer(*movie);
}

absl::Status ShowScene(gl::Device& device, const Viewer& viewer) {
  KILN_ASSIGN_OR_RETURN(const Sprite prop, BakeProp(device));
  KILN_ASSIGN_OR_RETURN(const Sprite grass,
                        Bake(device, ModelOf({Floor(1)}, {Painted({70, 120, 60, 255}, {120, 160, 80, 255})}),
                             {.ground = true}));
  Scene scene{.hour = 22, .camera = {.circle = 2}, .figures = {{{{prop}}}, {{{grass}}}}, .ground = {{1}}};
  for (int i = 0; i < 200; ++i) {
    const int row = i / 14;
    scene.placements.push_back({.route = {{{2.5 * (i % 14) - 17, 2.5 * row - 17, 0}}}, .bearing = 45.0 * i});
  }
  for (int i = 0; i < 8; ++i) {
    const glm::dvec3 place(7 * std::cos(i), 7 * std::sin(i), 2.2);
    scene.lamps.push_back({.route = {.points = {place}, .circle = 1.5 * (i % 2)}});
  }
  KILN_ASSIGN_OR_RETURN(const auto movie, NewSceneMovie(device, scene, {}));
  return viewer(*movie);
}

absl::Status ShowGalleryPage(gl::Device& device, const Viewer& viewer) {
  return ShowEveryShape(device, {.hour = 19}, {}, viewer);
}

absl::Status ShowPixelEffects(gl::Device& device, const Viewer& viewer) {
  return ShowEveryShape(
      device, {.projection = Projection::Dimetric(48), .pixel = PixelEffects{.dithers = true}}, {}, viewer);
}

absl::Status ShowEffectDepths(gl::Device& device, const Viewer& viewer) {
  return ShowEveryShape(device, {.draws_depths = true}, {.transparent = true}, viewer);
}

absl::Status ShowSideStage(gl::Device& device, const Viewer& viewer) {
  return ShowEveryShape(device, {.projection = Projection::Orthographic(24, 0, 0)}, {}, viewer);
}

absl::Status ShowTown(gl::Device& device, const Viewer& viewer) {
  return ShowVillage(device, Village(), 0, viewer);
}

absl::Status ShowSceneHeights(gl::Device& device, const Viewer& viewer) {
  KILN_ASSIGN_OR_RETURN(const Sprite prop, BakeProp(device));
  KILN_ASSIGN_OR_RETURN(const Sprite tile, Bake(device, ModelOf({Floor(1)}), {.ground = true}));
  const Scene scene{.figures = {{{{prop}}}, {{{tile}}}},
                    .ground = {{.figure = 1, .marks = "x", .ragged = 1, .z = 0.5}},
                    .map = {"xxx", "xxx", "xx "},
                    .placements = {{}}};
  KILN_ASSIGN_OR_RETURN(const auto movie, NewSceneMovie(device, scene, {}, SceneChannel::kHeight));
  return viewer(*movie);
}

absl::Status ShowDimetricStage(gl::Device& device, const Viewer& viewer) {
  const Projection projection = Projection::Dimetric(96);
  const Character prop(Prop(), glm::dmat4(1), {});
  FixedStage fixed;
  fixed.stage = {.actors = {{&prop, "idle", 0, {-1, 1, 0}, {0, 1}},
                            {&prop, "idle", 0, {1, -1, 0}, {1, 0}, {.alpha = 0.5F}}},
                 .effects = {.lights = {{{0, 0, 1}, {1, 0.5, 0.2}, 2, 4}}}};
  const Image picture = *Weave({40, 90, 220, 60}, {200, 230, 255, 255}, 64);
  const Sheet upright{{.size = {64, 64}, .anchor = {32, 64}, .emissive = 0.5}, picture};
  const Sheet level{{.size = {64, 64}, .anchor = {32, 0}, .plane = Plane::kGround}, picture};
  const Sheet leaning{
      {.size = {64, 64}, .anchor = {80, 40}, .emissive = 1, .is_self_lit = true, .heights = glm::dvec2(0, 2)},
      picture,
      {},
      GridOf({64, 64}, [](int x, int /*y*/) { return static_cast<uint16_t>(1024 * x); })};
  for (const Sheet* sheet : {&upright, &level, &leaning}) PlaySheet({sheet}, projection, fixed.stage.sheets);
  return viewer(*NewToonMovie(device, {{&fixed}}, {1, 1}, {}, {17, projection}));
}

absl::Status ShowTownProxies(gl::Device& device, const Viewer& viewer) {
  painted::Town town = Village();
  town.cards.push_back({.blend = painted::Blend::kAdd, .at = {-20, 4, 8}});
  town.cards.push_back({.blend = painted::Blend::kMultiply, .color = {90, 60, 160, 255}, .at = {-10, 4, 8}});
  return ShowVillage(device, town, 0.3, viewer);
}

absl::Status ShowOrbit(gl::Device& device, const Viewer& viewer) {
  return viewer(*NewOrbitMovie(device, WavyLand(), {}, {}));
}

absl::Status ShowFlight(gl::Device& device, const Viewer& viewer) {
  return viewer(
      *NewFlightMovie(device, WavyLand(), {}, {.eyes = {{0.1, 0.9, 2}, {0.6, 0.5, 90}}, .width_m = 2000}));
}

}  // namespace kiln::gpu
