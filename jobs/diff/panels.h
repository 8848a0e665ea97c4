// Writes the pictures that the page shows of one finding.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/diff/measure.h"
#include "jobs/diff/steps.h"

namespace kiln::diff {

// Pictures of one size: each facing of the first step, then of the second, and so on.
struct Reel {
  std::vector<Image> cells;
  int facings = 1;
  // How long each step lasts.
  std::vector<double> seconds = {1};
};

class PanelWriter {
 public:
  // `index` tells apart the findings of one pair.
  PanelWriter(const Pair& pair, OutputTree& outputs, Finding& finding, size_t index = 0);

  absl::Status Add(const std::string& role, const Reel& reel);
  // Adds one picture. Unless `png` is empty, that already holds it, and is copied.
  absl::Status Add(const std::string& role, const Image& picture, const std::string& png);
  // Adds a heat map of each of `errors`, over that cell of `backdrop`, and notes some of the pixels that
  // differ.
  absl::Status AddHeat(std::span<const ErrorMap> errors, const Reel& backdrop);

 private:
  // Notes the panel, and returns the name of its file.
  std::string RecordPanel(const std::string& role, glm::ivec2 cell, int columns, const Reel& reel);

  std::string stem_;
  OutputTree& outputs_;
  Finding& finding_;
};

}  // namespace kiln::diff
