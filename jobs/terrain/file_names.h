// The names of a landscape's files, which both the command and the runner need.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "jobs/kit/option_values.h"
#include "kiln/v1/terrain.pb.h"

namespace kiln::terrain {

using Job = v1::TerrainJob;

inline constexpr const char* kPreviewFile = "preview.png";
inline constexpr const char* kDescriptionFile = "landscape.json";

// A file's name is the world's name and then one of these. The first also takes an extension.
inline constexpr const char* kHeightEnding = "_Height.";
inline constexpr const char* kSplatEnding = "_Splat.png";
inline constexpr std::array kMapEndings = {"_Flow.png",      "_Wear.png",       "_Deposit.png",
                                           "_Curvature.png", "_Base_Layer.png", "_Layer_02.png",
                                           "_Layer_03.png"};

// Returns the extensions of the heightmaps that the job asks for. The engine should import the first.
inline std::vector<std::string> ExtensionsOf(const Job& job) {
  std::vector<int> formats = {job.format()};
  formats.insert(formats.end(), job.formats().begin(), job.formats().end());
  std::erase(formats, Job::FORMAT_FOR_ENGINE);
  if (formats.empty())
    return {job.engine() == Job::ENGINE_UNREAL ? "png" : job.engine() == Job::ENGINE_UNITY ? "raw" : "exr"};
  std::vector<std::string> extensions;
  extensions.reserve(formats.size());
  for (const int format : formats)
    extensions.push_back(ChoiceOf(*Job::Format_descriptor()->FindValueByNumber(format)));
  return extensions;
}

}  // namespace kiln::terrain
