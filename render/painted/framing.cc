#include "render/painted/framing.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace kiln::painted {
namespace {

class Average {
 public:
  void Add(const Shot& shot, double weight) {
    sum_ = {sum_.look + shot.look * weight, sum_.distance + shot.distance * weight,
            sum_.pitch + shot.pitch * weight};
    weight_ += weight;
  }

  double weight() const { return weight_; }
  Shot Get() const { return {sum_.look / weight_, sum_.distance / weight_, sum_.pitch / weight_}; }

 private:
  Shot sum_{glm::dvec3(0), 0, 0};
  double weight_ = 0;
};

}  // namespace

Shot ShotOf(const Magnet& magnet, const Rig& rig, const Journey& journey) {
  return {magnet.look ? *magnet.look : journey.FeetAt(magnet.at) + rig.offset, magnet.distance, magnet.pitch};
}

Shot GoalAt(const glm::dvec3& feet, const Town& town, const Journey& journey) {
  Average average;
  for (const Magnet& magnet : town.magnets) {
    const double distance = glm::distance(magnet.at, {feet.x, feet.z});
    if (distance < magnet.outer)
      average.Add(ShotOf(magnet, town.rig, journey),
                  1 - glm::smoothstep(magnet.inner, magnet.outer, distance));
  }
  average.Add({feet + town.rig.offset, town.rig.distance, town.rig.pitch},
              std::max(1 - average.weight(), 0.0));
  return average.Get();
}

// Following at a rate r averages all past goals, giving the one of t seconds ago the weight e^(-rt).
Shot FollowedAt(double seconds, const Town& town, const Journey& journey) {
  // The camera remembers this long, in units of 1 / r. Older goals count for under a millionth.
  constexpr double kMemory = 14;
  constexpr int kSteps = 700;
  constexpr double kStep = kMemory / kSteps;
  Average average;
  for (int i = 0; i < kSteps; ++i) {
    const double ago = (i + 0.5) * kStep;
    const Stance stance = journey.At(seconds - ago / town.rig.follow_rate);
    average.Add(GoalAt(stance.feet, town, journey), std::exp(-ago));
  }
  return average.Get();
}

}  // namespace kiln::painted
