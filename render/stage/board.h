// Contact sheets: captioned pictures on a dark board.
#pragma once

#include <span>
#include <string>

#include "image/image.h"

namespace kiln {

inline constexpr Rgba kBoardColor{30, 32, 38, 255};
inline constexpr Rgba kCaptionColor{190, 195, 205, 255};

struct BoardPanel {
  // May be empty. It is cut to the panel's width, unless the panels after it in its row have none.
  std::string caption;
  // Opaque.
  Image picture;
  // A whole-number enlargement.
  int zoom = 1;
  bool starts_row = false;
};

// Lays the panels out like words, in rows of at most `width`, standing on a common line.
Image DrawBoard(std::span<const BoardPanel> panels, int width);

}  // namespace kiln
