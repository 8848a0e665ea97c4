#include "formats/sprite/clip_index.h"

#include <fmt/core.h>

#include "base/numbers.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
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

JsonValue ClipJson(const IndexedClip& clip) {
  JsonValue json = JsonValue::Object({{"name", clip.name},
                                      {"loop", clip.loops},
                                      {"step_seconds", Rounded(clip.step_seconds, 6)},
                                      {"steps", JsonValue::ArrayOf(clip.folders)}});
  WriteStepFacts(clip, json);
  return json;
}

// Reads what a clip says of each of its steps, whose folders have been read.
void ReadStepFacts(const JsonNode& node, IndexedClip& clip) {
  const auto per_step = [&, count = clip.folders.size()](const JsonNode& list) {
    return list && ExpectLength(list, count, count, "it must have an entry for each step")
               ? list.Elements()
               : std::vector<JsonNode>();
  };
  for (const JsonNode& seconds : per_step(node["durations"]))
    clip.durations.push_back(seconds.Required().Number(1, 1e-6, 1e9));
  for (const JsonNode& move : per_step(node["root_motion"]))
    clip.root_motion.push_back(ReadVector(move.Required(), glm::dvec2(0)));
  for (const JsonNode& event : node["events"].Elements()) {
    clip.events.push_back(
        {std::string(event["name"].Required().Text()),
         event["step"].Required().Integer(0, 0, static_cast<int>(clip.folders.size()) - 1)});
    event["seconds"].Number(0);
    event.WarnOfUnreadKeys();
  }
}

}  // namespace

void WriteStepFacts(const ClipTiming& clip, JsonValue& json) {
  const auto seconds_json = [](double seconds) { return JsonValue(Rounded(seconds, 6)); };
  const auto event_json = [&](const ClipTiming::Event& event) {
    return JsonValue::Object({{"name", event.name},
                              {"step", event.step},
                              {"seconds", seconds_json(clip.StartOf(event.step))}})
        .OnOneLine();
  };
  const auto move_json = [](const glm::dvec2& move) {
    return JsonValue::Array({Rounded(move.x, 5), Rounded(move.y, 5)}).OnOneLine();
  };
  if (!clip.durations.empty())
    json.Set("durations", JsonValue::ArrayOf(clip.durations, seconds_json).OnOneLine());
  if (!clip.events.empty()) json.Set("events", JsonValue::ArrayOf(clip.events, event_json));
  if (!clip.root_motion.empty()) json.Set("root_motion", JsonValue::ArrayOf(clip.root_motion, move_json));
}

std::string ClipIndexJson(const std::string& name, const Sprite& shared,
                          const std::vector<IndexedClip>& clips) {
  JsonValue index = JsonValue::Object({{"version", 1},
                                       {"name", name},
                                       {"frame_w", shared.frame_width()},
                                       {"frame_h", shared.frame_height()},
                                       {"frames", shared.frames},
                                       {"anchor", JsonValue::Array({shared.anchor.x, shared.anchor.y})}});
  index.Set("clips", JsonValue::ArrayOf(clips, ClipJson));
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
        clips.emplace_back(IndexedClip{{std::string(node["name"].Required().Text()), node["loop"].Bool(false),
                                        node["step_seconds"].Required().Number(1, 1e-6, 1e9)}});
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
    ReadStepFacts(node, clip);
    node.WarnOfUnreadKeys();
  }
  root.AllowKey("name");
  // CompareIndex checks these, once a step has been read.
  SharedValues(root, Sprite());
  root.WarnOfUnreadKeys();
  return clips;
}

std::vector<IndexedClip> ClipsIn(const InputTree& inputs, const std::string& folder, Problems& problems) {
  const std::string path = JoinPath(folder, "clips.json");
  if (!inputs.Contains(path)) return {{{.loops = true, .step_seconds = 1}, {folder}}};
  const std::unique_ptr<JsonDocument> document = ReadJson(path, inputs, problems);
  std::vector<IndexedClip> clips = document ? ReadClipIndex(document->root()) : std::vector<IndexedClip>();
  for (IndexedClip& clip : clips) {
    for (std::string& step : clip.folders) step = JoinPath(folder, step);
  }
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
