// What a landscape's files are called, which both halves need to know.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/text.h"
#include "kiln/v1/terrain.pb.h"

namespace kiln::terrain {

inline constexpr const char* kPreviewFile = "preview.png";
inline constexpr const char* kDescriptionFile = "landscape.json";

// Each of these follows the world's name. The first takes an extension.
inline constexpr const char* kHeightEnding = "_Height.";
inline constexpr const char* kSplatEnding = "_Splat.png";
inline constexpr std::array kMapEndings = {"_Flow.png",      "_Wear.png",       "_Deposit.png",
                                           "_Curvature.png", "_Base_Layer.png", "_Layer_02.png",
                                           "_Layer_03.png"};

// Those of the heightmaps that the job asks for. The engine should import the first.
inline std::vector<std::string> ExtensionsOf(const v1::TerrainJob& job) {
  using Job = v1::TerrainJob;
  const auto extension_of = [&](int format) -> std::string {
    if (format != Job::FORMAT_FOR_ENGINE)
      return AsciiLower(Job::Format_Name(format).substr(std::string_view("FORMAT_").size()));
    return job.engine() == Job::ENGINE_UNREAL ? "png" : job.engine() == Job::ENGINE_UNITY ? "raw" : "exr";
  };
  std::vector<std::string> extensions = {extension_of(job.format())};
  for (const int format : job.more_formats()) extensions.push_back(extension_of(format));
  return extensions;
}

}  // namespace kiln::terrain
