// What a landscape's files are called, which both halves need to know.
#pragma once

#include <array>
#include <string>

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

// That of the heightmap that the engine should import.
inline std::string ExtensionOf(const v1::TerrainJob& job) {
  using Job = v1::TerrainJob;
  if (job.format() == Job::FORMAT_FOR_ENGINE) {
    return job.engine() == Job::ENGINE_UNREAL ? "png" : job.engine() == Job::ENGINE_UNITY ? "raw" : "exr";
  }
  return AsciiLower(Job::Format_Name(job.format()).substr(std::string_view("FORMAT_").size()));
}

}  // namespace kiln::terrain
