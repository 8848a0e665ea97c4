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
constexpr double kMostLag = 0.6;

// A sway of less than a texel, across and down, is widened to one if it is at least this, or a figure would
// stop breathing.
constexpr glm::dvec2 kLeastSway(0.55, 0.25);

// Small changes wait for an even step, as an animator works on twos. Were one part to follow another a step
// later, the pixels between them would blink.
double Patience(size_t step) {
  // On an odd step, both limits above are this much wider, which makes the lag just under a texel.
  constexpr double kOnOddSteps = 1.65;
  return step % 2 == 0 ? 1 : kOnOddSteps;
}

// Rounds one coordinate of a bone's travel to whole texels, from 0 at the first step.
std::vector<int> Quantized(std::vector<double> travel, double least_sway) {
  const auto [low, high] = std::ranges::minmax(travel);
  if (high - low >= least_sway && high - low < 1) {
    // A travel of 0, 0.2, 0.4 becomes 0, 0.5, 1. One that starts at its top, as 0, -0.4 does, becomes 0, -1.
    const double start = std::round(-low / (high - low));
    for (double& value : travel) value = (value - low) / (high - low) - start;
  }
  std::vector<int> shifts = {0};
  for (size_t step = 1; step < travel.size(); ++step) {
    const bool lags = std::abs(travel[step] - shifts.back()) > kMostLag * Patience(step);
    shifts.push_back(lags ? static_cast<int>(std::lround(travel[step])) : shifts.back());
  }
  return shifts;
}

bool HaveSameVertices(const std::vector<Part>& a, const std::vector<Part>& b) {
  return std::ranges::equal(a, b, {}, &Part::owners, &Part::owners);
}

}  // namespace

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

Steadier::Steadier(const BakeOptions& options, std::span<const std::vector<glm::vec3>> centres)
    : options_(options), centres_(centres), shifts_(options.frames) {
  const size_t bones =
      std::max<size_t>(std::ranges::max(centres, {}, &std::vector<glm::vec3>::size).size(), 1);
  ages_.assign(bones, 0);
  for (int frame = 0; frame < options.frames; ++frame) {
    const glm::dmat3 to_game = FacingMatrix(frame, options.frames) * glm::dmat3(options.placement);
    shifts_[frame].assign(bones, std::vector<glm::ivec2>(centres.size()));
    for (size_t i = 0; i < 2 * bones; ++i) {
      const size_t bone = i / 2;
      const int axis = static_cast<int>(i % 2);
      std::vector<double> travel(centres.size());
      for (size_t step = 0; step < travel.size(); ++step) travel[step] = TravelOf(bone, step, to_game)[axis];
      const std::vector<int> shifts = Quantized(travel, kLeastSway[axis]);
      for (size_t step = 0; step < travel.size(); ++step) shifts_[frame][bone][step][axis] = shifts[step];
    }
  }
}

glm::vec3 Steadier::CentreOf(size_t bone, size_t step) const {
  return bone < centres_[step].size() ? centres_[step][bone] : glm::vec3(0);
}

glm::dvec2 Steadier::TravelOf(size_t bone, size_t step, const glm::dmat3& to_game) const {
  return options_.projection.ToScreen(to_game * glm::dvec3(CentreOf(bone, step) - CentreOf(bone, 0)));
}

void Steadier::Advance(Surface& surface) {
  ++step_;
  is_redrawn_.assign(ages_.size(), false);
  is_fast_.assign(ages_.size(), false);
  const bool is_afresh = !HaveSameVertices(held_, surface.parts);
  HoldShapes(kMostDistortion, is_redrawn_, held_, surface);
  for (size_t bone = 0; bone < ages_.size() && !is_afresh; ++bone) {
    is_fast_[bone] = is_redrawn_[bone] && ages_[bone] <= 1;
    ages_[bone] = is_redrawn_[bone] ? 0 : ages_[bone] + 1;
  }
}

void Steadier::Follow(Surface& layer) {
  // A helmet reaches further than its head, and would otherwise be redrawn a step before it.
  constexpr double kExtraPatience = 1.6;
  // A clip may hide all that the body has on a bone.
  for (Part& part : layer.parts) {
    for (Owner& owner : part.owners) owner.bone_number = owner.bone() < ages_.size() ? owner.bone_number : 0;
  }
  std::vector<bool> is_redrawn = is_redrawn_;
  HoldShapes(kExtraPatience * kMostDistortion, is_redrawn, held_layer_, layer);
}

void Steadier::HoldShapes(double texels, std::vector<bool>& is_redrawn, std::vector<Part>& held,
                          Surface& surface) const {
  // Nodes may appear and disappear, and all is then drawn afresh.
  if (!HaveSameVertices(held, surface.parts)) {
    is_redrawn.assign(is_redrawn.size(), true);
    held.clear();
  }
  const auto limit = static_cast<float>(texels * Patience(step_) /
                                        (options_.projection.Scale() * glm::length(options_.placement[0])));
  const auto for_each_vertex = [&](const auto& visit) {
    for (size_t index = 0; index < held.size(); ++index) {
      for (size_t i = 0; i < held[index].positions.size(); ++i) {
        const size_t bone = held[index].owners[i].bone();
        visit(surface.parts[index], held[index], i, bone,
              held[index].positions[i] + (CentreOf(bone, step_) - CentreOf(bone, step_ - 1)));
      }
    }
  };
  for_each_vertex(
      [&](const Part& part, const Part& /*before*/, size_t i, size_t bone, const glm::vec3& slid) {
        if (glm::distance(part.positions[i], slid) > limit) is_redrawn[bone] = true;
      });
  for_each_vertex([&](Part& part, const Part& before, size_t i, size_t bone, const glm::vec3& slid) {
    if (is_redrawn[bone]) return;
    part.positions[i] = slid;
    part.normals[i] = before.normals[i];
    if (!part.tangents.empty()) part.tangents[i] = before.tangents[i];
  });
  held = surface.parts;
}

std::vector<Snap> Steadier::SnapsOf(int frame) const {
  const glm::dmat3 to_game = FacingMatrix(frame, options_.frames) * glm::dmat3(options_.placement);
  std::vector<Snap> snaps(ages_.size());
  for (size_t bone = 0; bone < snaps.size(); ++bone) {
    snaps[bone].shift = shifts_[frame][bone][step_];
    // What is redrawn at every step gains nothing by a snap, which would only put kinks in a smooth back.
    if (is_fast_[bone]) continue;
    const glm::dvec2 error = glm::dvec2(snaps[bone].shift) - TravelOf(bone, step_, to_game);
    snaps[bone].offset = glm::inverse(to_game) * options_.projection.AtDepth(error, 0);
  }
  return snaps;
}

}  // namespace kiln::pixel
