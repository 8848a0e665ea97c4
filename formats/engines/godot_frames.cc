#include "formats/engines/godot_frames.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/atlas/packed_writer.h"

namespace kiln {
namespace {

// Godot 3 shows every frame for one tick, so a step that is held is repeated. Returns the longest tick that
// starts each step within a millisecond of its time. Failing that, it is as short as is of use.
double TickSecondsOf(const ClipTiming& timing) {
  if (timing.durations.empty()) return timing.step_seconds;
  constexpr double kTolerance = 0.001;
  constexpr double kMostTicksPerSecond = 120;
  constexpr double kMostExtraTicks = 2000;
  const int steps = static_cast<int>(timing.durations.size());
  const double seconds = timing.StartOf(steps);
  const int most = steps + static_cast<int>(std::min(seconds * kMostTicksPerSecond, kMostExtraTicks));
  const auto fits = [&](double tick) {
    double end = 0;
    return std::ranges::all_of(timing.durations, [&](double duration) {
      end += duration;
      return std::abs(std::remainder(end, tick)) <= kTolerance;
    });
  };
  int ticks = steps;
  while (ticks < most && !fits(seconds / ticks)) ++ticks;
  return seconds / ticks;
}

class SpriteFramesWriter {
 public:
  SpriteFramesWriter(const PackedAtlas& atlas, AtlasMap colors, GodotFile& file)
      : atlas_(atlas), colors_(colors), file_(file) {}

  void Add(const GodotAnimation& animation) {
    if (file_.version() == GodotVersion::k4) return AddWithDurations(animation);
    AddWithRepeats(animation, animation.name, ColorsOf(animation));
    if (animation.has_normals) AddWithRepeats(animation, animation.name + "_normal", AtlasMap::kScreenNormal);
  }

  std::string Animations() const { return fmt::format("[\n{}\n]", absl::StrJoin(animations_, ",\n")); }

 private:
  // A shadow has no albedo.
  AtlasMap ColorsOf(const GodotAnimation& animation) const {
    return animation.has_normals ? colors_ : AtlasMap::kLit;
  }

  std::string PageOf(int frame, AtlasMap map) {
    return file_.Picture(
        GodotPageOf(atlas_, atlas_.PlaceOf(atlas_.frames[frame]).page, map, file_.version()));
  }

  // The margin gives back what was trimmed, so that every frame has one size and one anchor.
  std::string RegionOf(int index, const std::string& page) {
    const PackedFrame& frame = atlas_.frames[index];
    const Rect& area = atlas_.PlaceOf(frame).area;
    return file_.Internal("AtlasTexture",
                          {{"atlas", page},
                           {"region", GodotRect(area)},
                           {"margin", GodotRect(Rect::At(frame.offset, frame.source_size - area.size()))}});
  }

  bool HasNormals(int frame) const {
    return atlas_.HasMap(atlas_.PlaceOf(atlas_.frames[frame]).page, AtlasMap::kScreenNormal);
  }

  void AddWithRepeats(const GodotAnimation& animation, const std::string& name, AtlasMap map) {
    const double tick = TickSecondsOf(animation.timing);
    std::vector<std::string> textures;
    double end = 0;
    for (size_t step = 0; step < animation.frames.size(); ++step) {
      const int frame = animation.frames[step];
      const bool is_missing = map == AtlasMap::kScreenNormal && !HasNormals(frame);
      end += animation.timing.SecondsOf(step);
      textures.resize(std::max<size_t>(textures.size() + 1, std::lround(end / tick)),
                      is_missing ? "null" : RegionOf(frame, PageOf(frame, map)));
    }
    Append(name, animation.timing.loops, tick, textures);
  }

  // The CanvasTexture must be the page and not the frame, as it ignores the region of an AtlasTexture.
  std::string CanvasTextureOf(const GodotAnimation& animation, int frame) {
    constexpr const char* kNearest = "1";
    GodotProperties maps = {{"diffuse_texture", PageOf(frame, ColorsOf(animation))},
                            {"texture_filter", kNearest}};
    if (animation.has_normals && HasNormals(frame))
      maps.emplace_back("normal_texture", PageOf(frame, AtlasMap::kScreenNormal));
    return file_.Internal("CanvasTexture", maps);
  }

  void AddWithDurations(const GodotAnimation& animation) {
    const ClipTiming& timing = animation.timing;
    std::vector<std::string> frames;
    for (size_t step = 0; step < animation.frames.size(); ++step) {
      const int frame = animation.frames[step];
      frames.push_back(
          GodotDictionary({{"duration", GodotFloat(timing.SecondsOf(step) / timing.step_seconds)},
                           {"texture", RegionOf(frame, CanvasTextureOf(animation, frame))}}));
    }
    Append(animation.name, timing.loops, timing.step_seconds, frames);
  }

  void Append(const std::string& name, bool loops, double tick, const std::vector<std::string>& frames) {
    animations_.push_back(GodotDictionary({{"name", file_.Name(name)},
                                           {"loop", loops ? "true" : "false"},
                                           {"speed", GodotFloat(1 / tick)},
                                           {"frames", fmt::format("[{}]", absl::StrJoin(frames, ", "))}}));
  }

  const PackedAtlas& atlas_;
  AtlasMap colors_;
  GodotFile& file_;
  std::vector<std::string> animations_;
};

}  // namespace

std::string GodotPageOf(const PackedAtlas& atlas, int page, AtlasMap map, GodotVersion version) {
  const std::string plain = PageFileOf(page, map);
  if (map == AtlasMap::kScreenNormal) return version == GodotVersion::k3 ? GodotPath(version, plain) : plain;
  const bool has_layers = atlas.HasMap(page, AtlasMap::kCut);
  if (map == AtlasMap::kAlbedo && atlas.HasMap(page, map))
    return has_layers ? GodotPath(version, plain) : plain;
  return PageFileOf(page, has_layers ? AtlasMap::kCut : AtlasMap::kLit);
}

std::string SpriteFramesText(const PackedAtlas& atlas, const GodotItem& item, AtlasMap colors,
                             GodotFile& file) {
  SpriteFramesWriter writer(atlas, colors, file);
  for (const GodotAnimation& animation : item.animations) writer.Add(animation);
  GodotProperties properties = {{"animations", writer.Animations()}};
  // The script works on the animations as it is attached, so it must follow them.
  if (file.version() == GodotVersion::k3 && item.sprite != nullptr)
    properties.emplace_back("script",
                            file.External("Script", GodotPath(file.version(), "runtime/frames.gd")));
  return file.ResourceText("SpriteFrames", properties);
}

}  // namespace kiln
