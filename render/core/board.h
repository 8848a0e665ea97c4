// Contact sheets: captioned pictures on a dark board.
#pragma once

#include <span>
#include <string>

#include "image/image.h"

namespace kiln {

inline constexpr Rgba kBoardColor{30, 32, 38, 255};
inline constexpr Rgba kCaptionColor{190, 195, 205, 255};

struct BoardPanel {
  // A caption is cut to the panel's width, unless those of the later panels in its row are empty.
  std::string caption;
  // The picture must be opaque.
  Image picture;
  // A whole-number enlargement.
  int zoom = 1;
  bool starts_row = false;
};

// Lays the panels out like words, in rows of at most `width`, standing on a common line.
Image DrawBoard(std::span<const BoardPanel> panels, int width);

}  // namespace kiln
