#pragma once

#include <algorithm>
#include <string>

#include "base/tree_path.h"
#include "kiln/v1/views.pb.h"

namespace kiln::views {

// What a job's files are called.
struct FileNames {
  explicit FileNames(const v1::ViewsJob& job)
      : stem((job.name().empty() ? std::string(StemOf(job.model())) : job.name()) + "_views") {
    // A manifest cannot name these.
    std::ranges::replace_if(
        stem, [](char letter) { return letter == ':' || letter == '\\'; }, '_');
  }

  std::string gltf() const { return stem + ".gltf"; }
  std::string buffer() const { return stem + ".bin"; }
  std::string color() const { return stem + "_color.png"; }
  std::string normal() const { return stem + "_normal.png"; }

  std::string stem;
};

}  // namespace kiln::views
