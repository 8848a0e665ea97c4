#include "formats/sprite/clip_index.h"

#include <fmt/core.h>

#include "base/numbers.h"
#include "base/tree_path.h"
#include "formats/document/json_writer.h"

namespace kiln {
namespace {

// Pairs each value of an index that its sprites must share with the value that `step` has.
std::vector<std::pair<JsonNode, int>> SharedValues(const JsonNode& root, const Sprite& step) {
  return {{root["frame_w"], step.frame_width()},
          {root["frame_h"], step.frame_height()},
          {root["frames"], step.frames},
          {root["anchor"].At(0), step.anchor.x},
          {root["anchor"].At(1), step.anchor.y}};
}

}  // namespace

std::string ClipIndexJson(const std::string& name, const Sprite& shared,
                          const std::vector<IndexedClip>& clips) {
  const auto entry_of = [](const IndexedClip& clip) {
    return JsonValue::Object({{"name", clip.name},
                              {"loop", clip.loops},
                              {"step_seconds", Rounded(clip.step_seconds, 6)},
                              {"steps", JsonValue::ArrayOf(clip.folders)}});
  };
  JsonValue index = JsonValue::Object({{"version", 1},
                                       {"name", name},
                                       {"frame_w", shared.frame_width()},
                                       {"frame_h", shared.frame_height()},
                                       {"frames", shared.frames},
                                       {"anchor", JsonValue::Array({shared.anchor.x, shared.anchor.y})}});
  index.Set("clips", JsonValue::ArrayOf(clips, entry_of));
  return index.Text();
}

std::vector<IndexedClip> ReadClipIndex(const JsonNode& root) {
  root["version"].Required().Integer(1, 1);
  if (root["clips"].Required() && root["clips"].Count() == 0) {
    root["clips"].Error("bad-value", "it must list a clip");
  }
  std::vector<IndexedClip> clips;
  for (const JsonNode& node : root["clips"].Elements()) {
    IndexedClip& clip =
        clips.emplace_back(IndexedClip{std::string(node["name"].Required().Text()), node["loop"].Bool(false),
                                       node["step_seconds"].Required().Number(1, 1e-6, 1e9)});
    if (node["steps"].Required() && node["steps"].Count() == 0) {
      node["steps"].Error("bad-value", "it must list a sprite");
    }
    for (const JsonNode& step : node["steps"].Elements()) {
      if (IsTreePath(step.Text())) {
        clip.folders.emplace_back(step.Text());
      } else {
        step.Error("bad-value", "it must be a folder below this file's");
      }
    }
    node.WarnOfUnreadKeys();
  }
  root.AllowKey("name");
  // CompareIndex checks these, once a step has been read.
  SharedValues(root, Sprite());
  root.WarnOfUnreadKeys();
  return clips;
}

void CompareIndex(const JsonNode& root, const Sprite& step) {
  for (const auto& [node, value] : SharedValues(root, step)) {
    if (node.Required().Number(value) != value) {
      node.Error("bad-clips", fmt::format("its sprites have {}; bake the clips again", value));
    }
  }
}

}  // namespace kiln
