#include "formats/sprite/description.h"

#include <fmt/core.h>

#include <cmath>

#include "base/numbers.h"
#include "formats/document/json_values.h"
#include "formats/document/json_writer.h"
#include "formats/limits.h"
#include "formats/sprite/markers.h"
#include "formats/sprite/views.h"
#include "render/bake/baker.h"

namespace kiln {
namespace {

void Expect(bool holds, const JsonNode& node, const std::string& rule) {
  if (!holds) node.Error("bad-value", rule);
}

void ReadFrames(const JsonNode& root, SpriteFacts& facts) {
  const std::optional<int64_t> frames = root["frames"].Required().Integer(1, kMaxVariants);
  facts.frames = static_cast<int>(frames.value_or(1));
  facts.variants = root["variants"].Integer(1, 1, kMaxVariants);
  if (frames && facts.variants > 1) {
    Expect(facts.frames == facts.variants, root["frames"],
           fmt::format("it must equal variants, which is {}", facts.variants));
  } else {
    Expect(facts.frames <= kMaxFacings, root["frames"],
           fmt::format("it must be at most {}, unless the frames are variants", kMaxFacings));
  }
  const JsonNode wang = root["wang"];
  if (!wang) return;
  facts.wang = {wang["p"].Required().Number(0, 0, 1),
                wang["per_combo"].Required().Integer(1, 1, kMaxVariants)};
  wang.WarnOfUnreadKeys();
  Expect(facts.variants == 16 * facts.wang->per_combo, root["variants"],
         fmt::format("it must be 16 times wang.per_combo, which makes {}", 16 * facts.wang->per_combo));
}

// A v3 reader works out each texel's position from its height, so a view in which it cannot must not be v3.
void ReadVersion(const JsonNode& root, SpriteFacts& facts) {
  const JsonNode version = root["version"].Required();
  if (facts.projection.HeightGivesPosition()) {
    Expect(version.Number(3) == 3, version, "it must be 3; bake the sprite again");
    return;
  }
  Expect(
      version.Number(4) == 4, version,
      "heights do not give positions in this view, so it must be 4, with depth maps; bake the sprite again");
  facts.depth_range = root["depth_range"].Required().Number(1, 1e-9, 1e9);
}

glm::ivec2 ReadAnchor(const JsonNode& node, glm::ivec2 frame_size) {
  const glm::dvec2 anchor = ReadVector(node.Required(), glm::dvec2(0));
  const bool inside = anchor.x >= 0 && anchor.y >= 0 && anchor.x <= frame_size.x && anchor.y <= frame_size.y;
  Expect(inside || frame_size.x * frame_size.y == 0, node,
         fmt::format("it must lie within the frame of {}x{}", frame_size.x, frame_size.y));
  return inside ? glm::ivec2(std::lround(anchor.x), std::lround(anchor.y)) : glm::ivec2(0);
}

}  // namespace

std::string SpriteJson(const SpriteDescription& description) {
  const SpriteFacts& facts = description.facts;
  const Projection& projection = facts.projection;
  JsonValue json = JsonValue::Object({{"version", facts.depth_range > 0 ? 4 : 3},
                                      {"name", description.name},
                                      {"frame_w", description.frame_size.x},
                                      {"frame_h", description.frame_size.y},
                                      {"frames", facts.frames},
                                      {"variants", facts.variants},
                                      {"anchor", JsonValue::Array({facts.anchor.x, facts.anchor.y})},
                                      {"height_range", facts.height_range},
                                      {"px_per_unit", Rounded(projection.px_per_unit, 4)},
                                      {"footprint", JsonValue::Array({facts.footprint.x, facts.footprint.y})},
                                      {"emissive_scale", Rounded(facts.emissive_scale, 6)},
                                      {"has_back", true}});
  if (description.has_debris) json.Set("has_debris", true);
  if (description.has_twin) json.Set("bare", true);
  if (facts.wang) {
    json.Set("wang", JsonValue::Object({{"p", facts.wang->p}, {"per_combo", facts.wang->per_combo}}));
  }
  if (facts.ground) json.Set("ground", true);
  if (projection != Projection()) WriteProjection(projection, json);
  if (facts.depth_range > 0) json.Set("depth_range", facts.depth_range);
  if (facts.is_pixel_art) json.Set("style", "pixel");
  if (facts.shadow_color) json.Set("has_shadow", true);
  if (facts.has_cut) json.Set("has_cut", true);
  WriteMarkers(facts, json);
  return json.Text();
}

SpriteDescription ReadSpriteJson(const JsonNode& root) {
  Expect(root["has_back"].Required().Bool(true), root["has_back"],
         "a v3 sprite always has back heights; bake it again");
  SpriteDescription read{.name = std::string(root["name"].Required().Text("?")),
                         .frame_size = {root["frame_w"].Required().Integer(1, kMaxFrameSide + 2).value_or(0),
                                        root["frame_h"].Required().Integer(1, kMaxFrameSide + 2).value_or(0)},
                         .has_debris = root["has_debris"].Bool(false),
                         .has_twin = root["bare"].Bool(false)};
  Expect(!read.name.empty(), root["name"], "it must not be empty");
  SpriteFacts& facts = read.facts;
  root["px_per_unit"].Required();
  facts.projection = ReadProjection(root);
  ReadVersion(root, facts);
  ReadFrames(root, facts);
  facts.anchor = ReadAnchor(root["anchor"], read.frame_size);
  facts.height_range = root["height_range"].Required().Number(1, 1e-9, 1e9);
  facts.emissive_scale = static_cast<float>(root["emissive_scale"].Required().Number(1, 0, 1e9));
  facts.ground = root["ground"].Bool(false);
  Expect(!facts.ground || facts.projection.HeightGivesPosition(), root["ground"],
         "a level view shows no ground; bake the sprite again");
  facts.ground = facts.ground && facts.projection.HeightGivesPosition();
  facts.is_pixel_art = ReadChoice(root["style"], std::array{"smooth", "pixel"}) == 1;
  if (root["has_shadow"].Bool(false)) facts.shadow_color = Rgba{.a = 255};
  facts.has_cut = root["has_cut"].Bool(false);
  ReadMarkers(root, facts);
  const JsonNode footprint = root["footprint"].Required();
  Expect(!footprint || footprint.Count() == 2, footprint, "it must be two whole numbers");
  for (int i = 0; i < 2; ++i) {
    facts.footprint[i] = footprint.At(i).Integer(1, 1, limits::kFootprint);
  }
  root.WarnOfUnreadKeys();
  return read;
}

}  // namespace kiln
