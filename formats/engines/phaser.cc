#include "formats/engines/phaser.h"

#include "base/numbers.h"
#include "formats/atlas/packed_writer.h"
#include "formats/document/json_writer.h"

namespace kiln {
namespace {

// Phaser shows a frame for its own duration only if the animation's rate has not been changed, so both are
// given.
JsonValue AnimationJson(const std::string& name, const ClipTiming& timing, const std::vector<int>& frames,
                        const PackedAtlas& atlas, const std::string& key) {
  JsonValue list = JsonValue::Array();
  for (size_t step = 0; step < frames.size(); ++step) {
    JsonValue frame = JsonValue::Object({{"key", key}, {"frame", atlas.frames[frames[step]].name}});
    if (!timing.durations.empty()) frame.Set("duration", Rounded(1000 * timing.durations[step], 3));
    list.Append(frame);
  }
  return JsonValue::Object({{"key", name},
                            {"type", "frame"},
                            {"frameRate", Rounded(1 / timing.step_seconds, 4)},
                            {"repeat", timing.loops ? -1 : 0},
                            {"frames", list}})
      .OnOneLine();
}

}  // namespace

absl::Status WritePhaserFiles(const PackedAtlas& atlas, const std::string& key, OutputTree& outputs) {
  JsonValue animations = JsonValue::Array();
  for (const PackedSprite& sprite : atlas.sprites) {
    for (const PackedClip& clip : sprite.clips) {
      for (int view = 0; view < std::ssize(clip.frames) && !clip.name.empty(); ++view) {
        const std::string name = sprite.AnimationName(clip, view);
        animations.Append(AnimationJson(name, clip, clip.frames[view], atlas, key));
        if (!clip.shadows.empty())
          animations.Append(AnimationJson(name + "/shadow", clip, clip.shadows[view], atlas, key));
      }
    }
  }
  for (const PackedSheet& sheet : atlas.sheets) {
    for (int row = 0; row < std::ssize(sheet.frames); ++row)
      animations.Append(
          AnimationJson(sheet.AnimationName(row), sheet.timing(), sheet.frames[row], atlas, key));
  }
  KILN_RETURN_IF_ERROR(
      outputs.Write("phaser_animations.json", JsonValue::Object({{"anims", animations}}).Text()));
  KILN_RETURN_IF_ERROR(outputs.Write("phaser_plain.json", PackedAtlasJson(atlas, AtlasMap::kCut)));
  return outputs.Write("phaser_lights.json",
                       PackedAtlasJson(atlas, AtlasMap::kAlbedo, /*with_normal_maps=*/true));
}

}  // namespace kiln
