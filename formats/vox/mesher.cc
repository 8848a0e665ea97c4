// Greedy meshing, after Lysenko, "Meshing in a Minecraft Game".
#include "formats/vox/mesher.h"

#include <algorithm>
#include <vector>

namespace kiln::vox {
namespace {

// The palette indices of the box around a volume's voxels, with empty space all round it.
class VoxelGrid {
 public:
  explicit VoxelGrid(const Volume& volume)
      : size_(volume.extent() + 2), cells_(static_cast<size_t>(size_.x) * size_.y * size_.z) {
    for (size_t i = 0; i < volume.voxels.size(); i += 4) {
      const auto byte = [&](int offset) { return static_cast<uint8_t>(volume.voxels[i + offset]); };
      cells_[IndexOf(glm::ivec3(byte(0), byte(1), byte(2)) - volume.low)] = byte(3);
    }
  }

  uint8_t at(const glm::ivec3& place) const { return cells_[IndexOf(place)]; }

 private:
  size_t IndexOf(const glm::ivec3& place) const {
    return ((place.z + size_t{1}) * size_.y + place.y + 1) * size_.x + place.x + 1;
  }

  glm::ivec3 size_;
  std::vector<uint8_t> cells_;
};

// Returns the widest and then tallest rectangle of one value that starts at (x, y), and clears it.
Rect TakeRectangle(Gray8Image& slice, int x, int y) {
  const uint8_t value = slice.at(x, y);
  Rect rectangle{x, y, 1, 1};
  while (rectangle.right() < slice.width && slice.at(rectangle.right(), y) == value) ++rectangle.width;
  while (rectangle.bottom() < slice.height &&
         std::count(&slice.at(x, rectangle.bottom()), &slice.at(x, rectangle.bottom()) + rectangle.width,
                    value) == rectangle.width)
    ++rectangle.height;
  for (int row = y; row < rectangle.bottom(); ++row) std::fill_n(&slice.at(x, row), rectangle.width, 0);
  return rectangle;
}

// Returns the point with these coordinates along `axis` and the two axes after it.
glm::ivec3 PointOn(int axis, int depth, int x, int y) {
  glm::ivec3 point;
  point[axis] = depth;
  point[(axis + 1) % 3] = x;
  point[(axis + 2) % 3] = y;
  return point;
}

Face FaceOf(int axis, int sign, int depth, const Rect& area, int palette_index) {
  const auto corner = [&](int x, int y) { return PointOn(axis, depth + std::max(sign, 0), x, y); };
  Face face{{corner(area.x, area.y), corner(area.right(), area.y), corner(area.right(), area.bottom()),
             corner(area.x, area.bottom())},
            PointOn(axis, sign, 0, 0),
            palette_index};
  if (sign < 0) std::ranges::reverse(face.corners);
  return face;
}

}  // namespace

void FindFaces(const Volume& volume, const std::array<bool, 256>& is_clear,
               const std::function<bool(const Face&)>& take) {
  const VoxelGrid grid(volume);
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const int sign = side % 2 == 0 ? 1 : -1;
    for (int depth = 0; depth < volume.extent()[axis]; ++depth) {
      Gray8Image slice = GridOf({volume.extent()[(axis + 1) % 3], volume.extent()[(axis + 2) % 3]},
                                [&](int x, int y) -> uint8_t {
                                  const uint8_t own = grid.at(PointOn(axis, depth, x, y));
                                  const uint8_t beyond = grid.at(PointOn(axis, depth + sign, x, y));
                                  return beyond == 0 || (is_clear[beyond] && !is_clear[own]) ? own : 0;
                                });
      for (int i = 0; i < std::ssize(slice.cells); ++i) {
        const int index = slice.cells[i];
        if (index != 0 &&
            !take(FaceOf(axis, sign, depth, TakeRectangle(slice, i % slice.width, i / slice.width), index)))
          return;
      }
    }
  }
}

}  // namespace kiln::vox
