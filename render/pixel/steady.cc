#include "render/pixel/steady.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace kiln::pixel {
namespace {

// A bone keeps its shape until some vertex of it is this many texels out.
constexpr double kMostDistortion = 0.7;
// It keeps its place until it is this many texels out. Above a half, it cannot hop back and forth.
constexpr double kMostLag = 0.62;

std::vector<glm::vec3> CentresOfBones(const Surface& surface) {
  std::vector<glm::dvec4> sums;
  for (const Part& part : surface.parts) {
    for (size_t i = 0; i < part.positions.size(); ++i) {
      sums.resize(std::max(sums.size(), part.owners[i].bone() + 1));
      sums[part.owners[i].bone()] += glm::dvec4(part.positions[i], 1);
    }
  }
  std::vector<glm::vec3> centres(sums.size());
  std::ranges::transform(sums, centres.begin(),
                         [](const glm::dvec4& sum) { return sum / std::max(sum.w, 1.0); });
  return centres;
}

// Returns whether the texel has flickered, and few around it have changed at all.
bool IsFlicker(const Sprite& before, const Sprite& now, const Sprite& after, glm::ivec2 place) {
  constexpr int kRadius = 2;
  constexpr int kMostFlickering = 5;
  const auto flickers = [&](glm::ivec2 at) {
    return before.texels.at(at).lit == after.texels.at(at).lit &&
           before.texels.at(at).lit != now.texels.at(at).lit;
  };
  // The silhouette is left alone, so that its outline stays whole.
  if (!flickers(place) || !before.texels.at(place).covered() || !now.texels.at(place).covered()) return false;
  int count = 0;
  for (int y = -kRadius; y <= kRadius; ++y) {
    for (int x = -kRadius; x <= kRadius; ++x) {
      const glm::ivec2 at = place + glm::ivec2(x, y);
      if (!now.texels.Contains(at)) continue;
      if (std::abs(x) + std::abs(y) == 1 && now.texels.at(at).covered() != before.texels.at(at).covered())
        return false;
      count += flickers(at) ? 1 : 0;
    }
  }
  // Something that passes in front for one step is real.
  const double rise =
      now.HeightOf(now.texels.at(place).height) - now.HeightOf(before.texels.at(place).height);
  return count <= kMostFlickering && std::abs(rise) * now.projection.Scale() < kRadius;
}

}  // namespace

Steadier::Steadier(const Projection& projection, const glm::dmat4& placement, int frames)
    : projection_(projection), placement_(placement), snaps_(frames) {}

void Steadier::Advance(Surface& surface) {
  const std::vector<glm::vec3> centres = CentresOfBones(surface);
  // Nodes may appear and disappear, and the clip then starts afresh.
  if (!held_.empty() && std::ranges::equal(held_, surface.parts, {}, &Part::owners, &Part::owners)) {
    HoldShapes(surface, centres);
  } else {
    first_centres_ = centres;
    for (std::vector<Snap>& snaps : snaps_) snaps.assign(centres.size(), {});
  }
  held_ = surface.parts;
  held_centres_ = centres;
  SnapToGrid(centres);
}

void Steadier::HoldShapes(Surface& surface, const std::vector<glm::vec3>& centres) {
  const auto limit = static_cast<float>(kMostDistortion / (projection_.Scale() * glm::length(placement_[0])));
  const auto for_each_vertex = [&](const auto& visit) {
    for (size_t index = 0; index < held_.size(); ++index) {
      for (size_t i = 0; i < held_[index].positions.size(); ++i) {
        const size_t bone = held_[index].owners[i].bone();
        visit(surface.parts[index], held_[index], i, bone,
              held_[index].positions[i] + (centres[bone] - held_centres_[bone]));
      }
    }
  };
  std::vector<bool> is_redrawn(centres.size());
  for_each_vertex([&](const Part& part, const Part& /*held*/, size_t i, size_t bone, const glm::vec3& slid) {
    if (glm::distance(part.positions[i], slid) > limit) is_redrawn[bone] = true;
  });
  for_each_vertex([&](Part& part, const Part& held, size_t i, size_t bone, const glm::vec3& slid) {
    if (is_redrawn[bone]) return;
    part.positions[i] = slid;
    part.normals[i] = held.normals[i];
    if (!part.tangents.empty()) part.tangents[i] = held.tangents[i];
  });
}

void Steadier::SnapToGrid(const std::vector<glm::vec3>& centres) {
  const int frames = static_cast<int>(snaps_.size());
  for (int frame = 0; frame < frames; ++frame) {
    const glm::dmat3 to_game = FacingMatrix(frame, frames) * glm::dmat3(placement_);
    const glm::dmat3 to_model = glm::inverse(to_game);
    for (size_t bone = 0; bone < centres.size(); ++bone) {
      Snap& snap = snaps_[frame][bone];
      const glm::dvec2 moved =
          projection_.ToScreen(to_game * glm::dvec3(centres[bone] - first_centres_[bone]));
      for (int axis = 0; axis < 2; ++axis) {
        if (std::abs(moved[axis] - snap.shift[axis]) > kMostLag)
          snap.shift[axis] = static_cast<int>(std::lround(moved[axis]));
      }
      snap.offset = to_model * projection_.AtDepth(glm::dvec2(snap.shift) - moved, 0);
    }
  }
}

void RemoveFlicker(std::span<Sprite* const> steps, bool loops) {
  const size_t count = steps.size();
  for (size_t step = loops ? 0 : 1; count > 2 && step < (loops ? count : count - 1); ++step) {
    const Sprite& before = *steps[(step + count - 1) % count];
    Sprite& now = *steps[step];
    std::vector<glm::ivec2> places;
    for (int y = 0; y < now.texels.height; ++y) {
      for (int x = 0; x < now.texels.width; ++x) {
        if (IsFlicker(before, now, *steps[(step + 1) % count], {x, y})) places.emplace_back(x, y);
      }
    }
    for (const glm::ivec2 place : places) now.texels.at(place) = before.texels.at(place);
  }
}

}  // namespace kiln::pixel
