#include "formats/sprite/atlas_writer.h"

#include <cmath>

#include "base/build_info.h"
#include "base/tree_path.h"
#include "formats/document/json_writer.h"
#include "formats/picture/picture.h"

namespace kiln {
namespace {

// Phaser makes animations only of frames that are named by their numbers. It reads a pivot from each frame,
// as a share of its size, where Aseprite's importers read one from a slice, in texels.
JsonValue FramesJson(const std::vector<AtlasTag>& tags, const Atlas& atlas, const Sprite& sprite) {
  JsonValue frames = JsonValue::Array();
  size_t index = 0;
  for (const AtlasTag& tag : tags) {
    for (size_t step = 0; step < tag.frames.size(); ++step, ++index) {
      const Rect& place = atlas.places[index];
      frames.Append(
          JsonValue::Object({{"filename", std::to_string(index)},
                             {"frame", RectJson(place)},
                             {"rotated", false},
                             {"trimmed", false},
                             {"spriteSourceSize", RectJson({0, 0, place.width, place.height})},
                             {"sourceSize", SizeJson(place.size())},
                             {"pivot", JsonValue::Object({{"x", 1.0 * sprite.anchor.x / place.width},
                                                          {"y", 1.0 * sprite.anchor.y / place.height}})},
                             {"duration", tag.MillisecondsOf(step)}}));
    }
  }
  return frames;
}

JsonValue TagsJson(const std::vector<AtlasTag>& tags) {
  JsonValue list = JsonValue::Array();
  size_t first = 0;
  for (const AtlasTag& tag : tags) {
    JsonValue entry = JsonValue::Object({{"name", tag.name},
                                         {"from", first},
                                         {"to", first + tag.frames.size() - 1},
                                         {"direction", "forward"}});
    if (!tag.loops) entry.Set("repeat", "1");
    list.Append(entry);
    first += tag.frames.size();
  }
  return list;
}

std::string AtlasJson(const std::vector<AtlasTag>& tags, const Atlas& atlas,
                      const std::vector<std::string>& files) {
  const Sprite& sprite = *tags.front().frames.front().sprite;
  const JsonValue key =
      JsonValue::Object({{"frame", 0},
                         {"bounds", RectJson({0, 0, sprite.frame_width(), sprite.frame_height()})},
                         {"pivot", JsonValue::Object({{"x", sprite.anchor.x}, {"y", sprite.anchor.y}})}});
  const JsonValue slice =
      JsonValue::Object({{"name", "pivot"}, {"color", "#0000ffff"}, {"keys", JsonValue::Array({key})}});
  const JsonValue maps = JsonValue::Object(
      {{"lit", files[0]}, {"albedo", files[1]}, {"normal", files[2]}, {"emissive", files[3]}});
  const JsonValue meta = JsonValue::Object({{"app", "Kiln"},
                                            {"version", Version()},
                                            {"image", files[0]},
                                            {"format", "RGBA8888"},
                                            {"size", SizeJson(atlas.lit.size())},
                                            {"scale", "1"},
                                            {"frameTags", TagsJson(tags)},
                                            {"slices", JsonValue::Array({slice})},
                                            {"maps", maps},
                                            {"emissive_scale", sprite.emissive_scale},
                                            {"columns", atlas.columns},
                                            {"padding", kAtlasPadding}});
  return JsonValue::Object({{"frames", FramesJson(tags, atlas, sprite)}, {"meta", meta}}).Text();
}

}  // namespace

JsonValue RectJson(const Rect& rect) {
  return JsonValue::Object({{"x", rect.x}, {"y", rect.y}, {"w", rect.width}, {"h", rect.height}});
}

JsonValue SizeJson(glm::ivec2 size) { return JsonValue::Object({{"w", size.x}, {"h", size.y}}); }

int64_t AtlasTag::MillisecondsOf(size_t step) const {
  const auto until = [&](size_t end) { return std::llround(1000 * StartOf(end)); };
  return std::max<int64_t>(until(step + 1) - until(step), 1);
}

absl::Status WriteAtlas(const std::vector<AtlasTag>& tags, const std::string& name, const std::string& folder,
                        OutputTree& outputs) {
  std::vector<AtlasFrame> frames;
  for (const AtlasTag& tag : tags) frames.insert(frames.end(), tag.frames.begin(), tag.frames.end());
  KILN_ASSIGN_OR_RETURN(const Atlas atlas, DrawAtlas(frames));
  const std::vector<std::string> files = {name + "_lit.png", name + "_albedo.png", name + "_normal.png",
                                          name + "_emissive.png"};
  auto file = files.begin();
  for (const Image* picture : {&atlas.lit, &atlas.albedo, &atlas.normal, &atlas.emissive}) {
    KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(folder, *file++), EncodePng(*picture)));
  }
  return outputs.Write(JoinPath(folder, name + ".json"), AtlasJson(tags, atlas, files));
}

}  // namespace kiln
