#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

#include "render/bake/reduce.h"
#include "render/pixel/stages.h"

namespace kiln::pixel {
namespace {

// A region with less of the model's area than this gets a bonus, since it is likely a detail that matters.
constexpr float kRareWeight = 0.03F;
constexpr float kRareBonus = 1.25F;
// Subsamples that are further apart in depth than this many texels are of different surfaces.
constexpr float kSurfaceDepth = 3;

glm::vec3 Normalized(const auto& levels) { return glm::vec3(levels[0], levels[1], levels[2]) / 65535.0F; }

class VoteCounter {
 public:
  VoteCounter(const Subsamples& in, const Camera& camera, const SpriteFacts& sprite, const Paints& paints,
              const TintFinder& tints)
      : in_(in),
        tints_(tints),
        camera_(camera),
        sprite_(sprite),
        regions_(paints.regions),
        finder_(paints.finder),
        clip_to_game_(glm::inverse(camera.world_to_clip)),
        scale_(static_cast<float>(camera.projection.Scale())),
        texels_per_depth_(scale_ * glm::length(glm::vec3(clip_to_game_[2]))) {}

  void Count(int x, int y, Cell& cell) {
    Gather(x, y);
    if (ballots_.empty()) return;
    cell.coverage = ShareOfCell(ballots_.size());
    cell.is_solid = cell.coverage >= 0.5F;
    cell.vote = TakeBest();
    cell.runner_up = TakeBest();
    std::erase_if(ballots_, [&](const Ballot& ballot) { return ballot.region != cell.vote.region; });
    KeepOneSurface();
    Describe({x, y}, cell);
  }

 private:
  struct Ballot {
    size_t index;
    int region;
    // Its place in the window, in subsamples, and its depth.
    glm::vec3 place;
  };

  struct Tally {
    int region;
    size_t count = 0;
    float lightness = 0;
    std::array<uint16_t, kMostTintRules> tinted{};
  };

  float ShareOfCell(size_t count) const {
    return static_cast<float>(count) / static_cast<float>(in_.factor * in_.factor);
  }

  RegionFinder::Match Classify(size_t index) const {
    const glm::vec3 emission =
        in_.emission.empty() ? glm::vec3(0) : Normalized(in_.emission[index]) * sprite_.emissive_scale;
    RegionFinder::Match match = finder_.Find({in_.surface[index].Albedo(), emission});
    if (in_.tags[index].pinned_region != 0) match.region = in_.tags[index].pinned_region - 1;
    return match;
  }

  void Gather(int x, int y) {
    ballots_.clear();
    tallies_.clear();
    for (int row = y * in_.factor; row < (y + 1) * in_.factor; ++row) {
      for (int column = x * in_.factor; column < (x + 1) * in_.factor; ++column) {
        const size_t index = in_.IndexOf(column, row);
        if (in_.front[index] == 0) continue;
        const auto [region, lightness] = Classify(index);
        ballots_.push_back({index, region, {column, row, in_.front[index]}});
        auto tally = std::ranges::find(tallies_, region, &Tally::region);
        if (tally == tallies_.end()) tally = tallies_.insert(tally, {region});
        ++tally->count;
        tally->lightness += lightness;
        if (const int tint = tints_.Find(in_.surface[index]); tint != kNoTint) ++tally->tinted[tint];
      }
    }
  }

  // Removes the best tally, and returns it.
  Vote TakeBest() {
    const auto best = std::ranges::max_element(tallies_, {}, [&](const Tally& tally) {
      const float bonus = regions_[tally.region].weight < kRareWeight ? kRareBonus : 1;
      // A tie goes to the rarer region, which has the higher number.
      return std::pair(bonus * static_cast<float>(tally.count), tally.region);
    });
    if (best == tallies_.end()) return {};
    const float lightness = best->lightness / static_cast<float>(best->count);
    const auto* tint = std::ranges::max_element(best->tinted);
    const Vote vote{
        best->region, ShareOfCell(best->count), (lightness - regions_[best->region].color.x) / kStepLightness,
        size_t{2} * *tint >= best->count ? static_cast<int>(tint - best->tinted.begin()) : kNoTint};
    tallies_.erase(best);
    return vote;
  }

  // Where one surface passes in front of another, keeps the ballots of the one that has more.
  void KeepOneSurface() {
    const auto [far, near] =
        std::ranges::minmax(ballots_, {}, [](const Ballot& ballot) { return ballot.place.z; });
    if ((near.place.z - far.place.z) * texels_per_depth_ < kSurfaceDepth) return;
    const auto is_near = [middle = (near.place.z + far.place.z) / 2](const Ballot& ballot) {
      return ballot.place.z >= middle;
    };
    const bool keeps_near = 2 * std::ranges::count_if(ballots_, is_near) >= std::ssize(ballots_);
    std::erase_if(ballots_, [&](const Ballot& ballot) { return is_near(ballot) != keeps_near; });
  }

  void Describe(glm::ivec2 texel, Cell& cell) const {
    TexelSums sums;
    glm::vec3 place(0);
    for (const Ballot& ballot : ballots_) {
      sums.Add(in_, ballot.index);
      place += ballot.place / static_cast<float>(ballots_.size());
    }
    cell.texel = sums.Encode(camera_, texel, sprite_);
    cell.normal = sums.Normal(camera_);
    const glm::vec2 clip = (glm::vec2(place) + 0.5F) / glm::vec2(in_.size()) * 2.0F - 1.0F;
    cell.point = glm::vec3(clip_to_game_ * glm::vec4(clip, place.z, 1)) * scale_;
    cell.depth = glm::dot(cell.point, glm::vec3(camera_.back));
    const SubsampleTags& tags = in_.tags[ballots_[ballots_.size() / 2].index];
    cell.mesh = tags.mesh;
    cell.bone = tags.bone;
  }

  const Subsamples& in_;
  const TintFinder& tints_;
  const Camera& camera_;
  const SpriteFacts& sprite_;
  std::span<const Region> regions_;
  const RegionFinder& finder_;
  glm::mat4 clip_to_game_;
  float scale_;
  float texels_per_depth_;
  // These two are for the cell at hand.
  std::vector<Ballot> ballots_;
  std::vector<Tally> tallies_;
};

}  // namespace

void CountVotes(const Subsamples& subsamples, const Camera& camera, const SpriteFacts& sprite,
                const Paints& paints, const TintFinder& tints, glm::ivec2 corner, Canvas& canvas) {
  VoteCounter counter(subsamples, camera, sprite, paints, tints);
  for (int y = 0; y < subsamples.window.height; ++y) {
    for (int x = 0; x < subsamples.window.width; ++x)
      counter.Count(x, y, canvas.at(corner + glm::ivec2(x, y)));
  }
}

}  // namespace kiln::pixel
