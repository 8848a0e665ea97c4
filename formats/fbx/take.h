#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "formats/fbx/key_curve.h"
#include "formats/fbx/transform.h"

namespace kiln::fbx {

// An animation stack, which the programs call a take: layers of curves on objects' properties.
class Take : NonCopyable {
 public:
  struct Layer;

  // What one layer does to a property's three numbers.
  struct Channel {
    const Layer* layer = nullptr;
    // A curve is null for a number that stays at its entry in `constants`.
    std::array<const KeyCurve*, 3> curves{};
    glm::dvec3 constants{0};
  };

  struct Layer {
    enum class Mode { kAdditive, kOverride, kPassThrough };

    Mode mode = Mode::kOverride;
    // Whether rotations and scales are composed with those below, or else combined number by number.
    bool composes_rotation = true;
    bool composes_scale = true;
    // The channel's first number is the layer's weight, in percent.
    Channel weight;
  };

  // All that the take does to one property, from the lowest layer up. It is empty if the take does nothing.
  using Track = std::vector<Channel>;

  Take(const Object& stack, Arrays& arrays);

  // The take runs from its first key to its last, within its exported range. These return seconds.
  double start() const { return start_; }
  double end() const { return end_; }

  const Track& TrackOf(const Object& object, std::string_view property) const;
  // Returns the properties of an object that change in the course of the take.
  std::vector<std::string_view> VaryingProperties(const Object& object) const;

  // Returns the times at which to sample the tracks, so that straight lines between the samples follow them.
  // They rise from start() to end(). If they would exceed `budget`, it reports an error and returns none.
  std::vector<double> SampleTimes(std::span<const Track* const> tracks, ModelBudget& budget) const;

 private:
  void ReadLayer(const Object& object, Arrays& arrays);
  Channel ReadChannel(const Object& curve_node, const Record& property, Arrays& arrays);
  void FindRange(const Object& stack, double ticks_per_second);

  std::deque<Layer> layers_;
  std::map<const Object*, KeyCurve> curves_;
  std::map<const Object*, std::map<std::string_view, Track>> tracks_;
  double start_ = 0;
  double end_ = 0;
};

// These return a property's value at a time, given its value at rest.
glm::dvec3 ValueAt(const Take::Track& track, const glm::dvec3& rest, double time);
glm::dvec3 ScaleAt(const Take::Track& track, const glm::dvec3& rest, double time);
glm::dvec3 AnglesAt(const Take::Track& track, const glm::dvec3& rest, const RotationOrder& order,
                    double time);

}  // namespace kiln::fbx
