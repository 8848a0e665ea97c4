#include "render/core/board.h"

#include <algorithm>
#include <vector>

#include "image/blit.h"
#include "render/core/label.h"

namespace kiln {
namespace {

constexpr int kGap = 6;
constexpr int kCaptionHeight = kLabelHeight + 2;
// A narrow picture is given room for a caption of up to this many characters.
constexpr int kCaptionRoom = 22 * kLabelAdvance;

struct Row {
  size_t first;
  size_t end;
  int width;
  int height;
};

int RoomFor(std::span<const BoardPanel> panels, size_t index) {
  const BoardPanel& panel = panels[index];
  const bool shares_caption =
      index + 1 < panels.size() && panels[index + 1].caption.empty() && !panels[index + 1].starts_row;
  return std::max(panel.picture.width * panel.zoom,
                  shares_caption ? 0 : std::min(LabelWidth(panel.caption), kCaptionRoom));
}

std::vector<Row> BreakIntoRows(std::span<const BoardPanel> panels, int width) {
  std::vector<Row> rows;
  for (size_t i = 0; i < panels.size(); ++i) {
    const int room = RoomFor(panels, i) + kGap;
    if (rows.empty() || panels[i].starts_row || rows.back().width + room > width) {
      rows.push_back({i, i, kGap, 0});
    }
    Row& row = rows.back();
    row = {row.first, i + 1, row.width + room,
           std::max(row.height, panels[i].picture.height * panels[i].zoom)};
  }
  return rows;
}

}  // namespace

Image DrawBoard(std::span<const BoardPanel> panels, int width) {
  const std::vector<Row> rows = BreakIntoRows(panels, width);
  const auto caption_height = [&](const Row& row) {
    return panels[row.first].caption.empty() ? 0 : kCaptionHeight;
  };
  glm::ivec2 size(kGap);
  for (const Row& row : rows) {
    size = {std::max(size.x, row.width), size.y + caption_height(row) + row.height + kGap};
  }
  Image board(size.x, size.y, kBoardColor);
  int bottom = 0;
  for (const Row& row : rows) {
    bottom += kGap + caption_height(row) + row.height;
    int left = kGap;
    for (size_t i = row.first; i < row.end; ++i) {
      const BoardPanel& panel = panels[i];
      const int top = bottom - panel.picture.height * panel.zoom;
      const int room = RoomFor(panels, i);
      const bool has_row = i + 1 == row.end || panels[i + 1].caption.empty();
      Paste(panel.picture, board, left, top, panel.zoom);
      DrawLabel(board, {left, top - kCaptionHeight}, panel.caption, kCaptionColor,
                has_row ? size.x - left : room);
      left += room + kGap;
    }
  }
  return board;
}

}  // namespace kiln
