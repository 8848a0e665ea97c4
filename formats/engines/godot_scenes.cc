#include "formats/engines/godot_scenes.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <set>

#include "base/tree_path.h"
#include "formats/atlas/packed_writer.h"
#include "formats/engines/godot_frames.h"

namespace kiln {
namespace {

// How far the camera stands from the point that it looks at, in tiles. It sees as far again.
constexpr double kGodotCameraDistance = 500;

const PackedFrame& FirstFrameOf(const PackedAtlas& atlas, const GodotItem& item) {
  return atlas.frames[item.animations.front().frames.front()];
}

std::string RuntimeScript(std::string_view name, GodotFile& file) {
  return file.External("Script", GodotPath(file.version(), JoinPath("runtime", name)));
}

GodotProperties PlayerProperties(const PackedAtlas& atlas, const GodotItem& item, const std::string& frames,
                                 GodotFile& file) {
  const bool is_3 = file.version() == GodotVersion::k3;
  return {{file.Pick("frames", "sprite_frames"), file.External("SpriteFrames", frames)},
          {"animation", file.Name(item.first_animation)},
          {file.Pick("playing", "autoplay"), is_3 ? "true" : GodotString(item.first_animation)},
          {"centered", "false"},
          {"offset", GodotVector(-FirstFrameOf(atlas, item).anchor)}};
}

// These return how much nearer to the viewer a plane comes with each texel down the screen. A plane that the
// view sees edge on is taken to face it.
double GroundSlope(const Projection& view) {
  return view.HeightGivesPosition() ? glm::dot(view.ToGame({0, 1}, 0), view.TowardsViewer()) : 0;
}
double UprightSlope(const Projection& view) {
  constexpr double kSteepestPitch = 80;
  return view.Pitch() < kSteepestPitch ? -view.TowardsViewer().z / view.px_per_unit : 0;
}

// The uniforms of runtime/godot3/quad.shaderinc that give a texel's depth.
struct QuadDepth {
  double nearness = 0;
  double nearness_per_level = 0;
  glm::dvec2 slopes{0};
  double lean = 0;
};

QuadDepth QuadDepthOf(const GodotItem& item, const Projection& view) {
  const bool lies_flat = item.sheet != nullptr ? item.sheet->plane == Plane::kGround : item.sprite->ground;
  const double lean = lies_flat ? GroundSlope(view) : UprightSlope(view);
  if (item.sheet != nullptr && item.sheet->heights) {
    // It is lifted as a sheet on the ground is, to clear the ground itself.
    const glm::dvec2 heights = *item.sheet->heights + DefaultNudge(Plane::kGround);
    const double per_level = 1 / glm::dot(view.DepthAxis(), view.TowardsViewer());
    return {heights.x * per_level, (heights.y - heights.x) * per_level, glm::dvec2(GroundSlope(view)), lean};
  }
  // What hangs below a sheet's anchor lies level, so that it does not sink into the ground.
  if (item.sheet != nullptr) return {item.sheet->nudge, 0, {lean, GroundSlope(view)}, lean};
  if (const double range = item.sprite->depth_range; range > 0) return {-range, 2 * range, {0, 0}, lean};
  return {0, item.sprite->height_range / view.TowardsViewer().z, glm::dvec2(GroundSlope(view)), lean};
}

std::string QuadUniforms(const GodotItem& item, const Projection& view, GodotVersion version) {
  const QuadDepth depth = QuadDepthOf(item, view);
  GodotProperties uniforms = {{"texels_per_unit", GodotFloat(view.Scale())},
                              {"nearness", GodotFloat(depth.nearness)},
                              {"nearness_per_level", GodotFloat(depth.nearness_per_level)},
                              {"slopes", GodotVector(depth.slopes)}};
  if (version == GodotVersion::k3) uniforms.emplace_back("lean", GodotFloat(depth.lean));
  if (item.sprite != nullptr)
    uniforms.emplace_back("emissive_scale", GodotFloat(item.sprite->emissive_scale));
  return GodotDictionary(uniforms);
}

// A map that the page lacks is null, which the shaders read as black.
std::string QuadSamplers(const PackedAtlas& atlas, const GodotItem& item, int page, GodotFile& file) {
  using enum AtlasMap;
  const auto picture_of = [&](AtlasMap map) {
    return atlas.HasMap(page, map) ? file.Picture(PageFileOf(page, map)) : "null";
  };
  GodotProperties samplers = {{"lit_map", picture_of(kLit)}};
  if (item.sheet != nullptr && item.sheet->heights) {
    const bool are_heights = item.sheet->projection.value_or(Projection()).HeightGivesPosition();
    samplers.emplace_back("level_map", picture_of(are_heights ? kHeight : kDepth));
  }
  if (item.sheet != nullptr) return GodotDictionary(samplers);
  samplers.emplace_back("level_map", picture_of(item.sprite->depth_range > 0 ? kDepth : kHeight));
  for (const AtlasMap map : {kAlbedo, kScreenNormal, kMaterial, kEmissive})
    samplers.emplace_back(fmt::format("{}_map", kAtlasMapNames[static_cast<int>(map)]), picture_of(map));
  return GodotDictionary(samplers);
}

std::string QuadPages(const PackedAtlas& atlas, const GodotItem& item, GodotFile& file) {
  std::set<int> pages;
  for (const GodotAnimation& animation : item.animations) {
    for (const int frame : animation.frames) pages.insert(atlas.PlaceOf(atlas.frames[frame]).page);
  }
  std::vector<std::string> entries;
  for (const int page : pages) {
    const std::string key = file.Picture(GodotPageOf(atlas, page, AtlasMap::kLit, file.version()));
    entries.push_back(fmt::format("{}: {}", key, QuadSamplers(atlas, item, page, file)));
  }
  return fmt::format("{{\n{}\n}}", absl::StrJoin(entries, ",\n"));
}

// The shader moves the quad's corners, so Godot must be told how far from the anchor they may go.
double QuadReach(const PackedFrame& frame, const Projection& view) {
  const glm::dvec2 farthest = glm::max(glm::abs(frame.anchor), glm::abs(frame.source_size - frame.anchor));
  return glm::length(farthest) / view.Scale();
}

glm::dvec3 ToGodotAxes(const glm::dvec3& game) { return {game.x, game.z, game.y}; }

std::string GodotTransform(const glm::dmat3& basis, const glm::dvec3& origin, const GodotFile& file) {
  std::vector<std::string> numbers;
  const glm::dmat3 rows = glm::transpose(basis);
  for (const glm::dvec3& three : {rows[0], rows[1], rows[2], origin})
    numbers.insert(numbers.end(), {GodotFloat(three.x), GodotFloat(three.y), GodotFloat(three.z)});
  return fmt::format("{}({})", file.Pick("Transform", "Transform3D"), absl::StrJoin(numbers, ", "));
}

}  // namespace

std::string Scene2dText(const PackedAtlas& atlas, const GodotItem& item, const std::string& frames,
                        GodotFile& file) {
  constexpr const char* kUnshaded = "1";
  GodotProperties properties = PlayerProperties(atlas, item, frames, file);
  if (item.sheet != nullptr && item.sheet->emissive > 0)
    properties.emplace_back("material", file.Internal("CanvasItemMaterial", {{"light_mode", kUnshaded}}));
  file.AddNode(FileNameOf(item.name), file.Pick("AnimatedSprite", "AnimatedSprite2D"), properties);
  return file.SceneText();
}

std::string Scene3dText(const PackedAtlas& atlas, const GodotItem& item, const Projection& projection,
                        const std::string& frames, GodotFile& file) {
  file.AddNode(FileNameOf(item.name), file.Pick("MeshInstance", "MeshInstance3D"),
               {{"cast_shadow", "0"},
                {"extra_cull_margin", GodotFloat(QuadReach(FirstFrameOf(atlas, item), projection))},
                {"mesh", file.Internal("QuadMesh", {})},
                {"script", RuntimeScript("quad.gd", file)},
                {"is_sheet", item.sheet != nullptr ? "true" : "false"},
                {"uniforms", QuadUniforms(item, projection, file.version())},
                {"pages", QuadPages(atlas, item, file)}});
  GodotProperties player = PlayerProperties(atlas, item, frames, file);
  player.emplace_back("visible", "false");
  file.AddNode("Player", file.Pick("AnimatedSprite", "AnimatedSprite2D"), player);
  return file.SceneText();
}

std::string StageText(const Projection& projection, GodotFile& file) {
  constexpr const char* kOrthogonal = "1";
  const glm::dvec3 right = ToGodotAxes(projection.Right());
  const glm::dvec3 back = ToGodotAxes(projection.TowardsViewer());
  const glm::dvec3 up = glm::cross(back, right);
  // Godot's cameras cannot be oblique, so the world is stretched up the screen instead. That changes no
  // depth.
  const double stretch = projection.DownwardScale() / projection.Scale();
  const glm::dmat3 world = glm::dmat3(1) + (stretch - 1) * glm::outerProduct(up, up);
  file.AddNode("Stage", file.Pick("Spatial", "Node3D"), {{"transform", GodotTransform(world, {}, file)}});
  file.AddNode("Camera", file.Pick("Camera", "Camera3D"),
               {{"transform", GodotTransform({right, up, back}, back * kGodotCameraDistance, file)},
                {"projection", kOrthogonal},
                {"current", "true"},
                {"far", GodotFloat(2 * kGodotCameraDistance)},
                {"script", RuntimeScript("camera.gd", file)},
                {"texels_per_unit", GodotFloat(projection.Scale())}});
  return file.SceneText();
}

}  // namespace kiln
