// An animation as an atlas or an Aseprite file describes it, before any pixel is read.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "formats/problems.h"

namespace kiln::atlas {

struct AnimationFrame {
  static constexpr int kBlank = -1;

  // The index of the file's frame that it shows.
  int picture = kBlank;
  glm::ivec2 size{1};
  // The point that all frames are aligned on, from this one's top left. It may lie outside the frame.
  glm::ivec2 origin{0};
  // How long it lasts, or 0 if the file has no times.
  double seconds = 0;
};

struct Animation {
  Place place;
  // The file's name for it, or "" if it is the only one.
  std::string label;
  std::vector<AnimationFrame> frames;
  // Whether an artist chose the origins, so that they are the sheet's anchor.
  bool has_anchor = false;
  bool plays_once = false;
};

}  // namespace kiln::atlas
