#include "render/painted/journey.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

#include "render/painted/region.h"
#include "render/painted/walkable.h"

namespace kiln::painted {
namespace {

// A waypoint on the very edge of a walkway moves a little, which nobody need be told.
constexpr double kUnremarkableMove = 0.6;

double DeckHeight(const Walkway& walkway, double x) {
  const auto [low, high] = BoundsOf(walkway.region);
  const auto last = static_cast<double>(walkway.deck.size() - 1);
  const double along = std::clamp((x - low.x) / std::max(high.x - low.x, 1e-6), 0.0, 1.0) * last;
  return std::lerp(walkway.deck[std::floor(along)], walkway.deck[std::ceil(along)],
                   along - std::floor(along));
}

}  // namespace

Journey::Journey(const Set& set) : set_(set), traveller_(set.town.traveller) {
  const Town& town = set.town;
  std::vector<Waypoint> route = traveller_.route;
  if (route.empty()) {
    GoTo(town.magnets.empty() ? town.terrain.corner + town.terrain.size / 2.0 : town.magnets[0].at, 0);
    return;
  }
  if (traveller_.repeat == Repeat::kLoop) route.push_back({route[0].at});
  const Walkable walkable(set);
  for (size_t i = 0; i < route.size(); ++i) {
    const std::optional<glm::dvec2> goal = walkable.NearestTo(route[i].at);
    const std::vector<glm::dvec2> way = !goal    ? std::vector<glm::dvec2>()
                                        : i == 0 ? std::vector{*goal}
                                                 : walkable.FindWay(stops_.back().place, *goal);
    if (way.empty()) {
      faults_.push_back({Fault::kCutOff, i % traveller_.route.size()});
      if (i == 0) GoTo(route[i].at, 0);
      break;
    }
    if (glm::distance(*goal, route[i].at) > kUnremarkableMove)
      faults_.push_back({Fault::kMoved, i % traveller_.route.size(), *goal});
    for (const glm::dvec2& corner : way) GoTo(corner, 0);
    if (route[i].wait_seconds > 0) GoTo(*goal, route[i].wait_seconds);
  }
}

void Journey::GoTo(const glm::dvec2& place, double wait_seconds) {
  const Stop last = stops_.empty() ? Stop{0, 0, place, false} : stops_.back();
  const double metres = glm::distance(last.place, place);
  const bool goes_sideways = std::abs(place.x - last.place.x) > 0.1 * metres;
  stops_.push_back({last.seconds + metres / traveller_.speed + wait_seconds, last.metres + metres, place,
                    goes_sideways ? place.x < last.place.x : last.faces_left});
}

Stance Journey::At(double seconds) const {
  const double trip = stops_.back().seconds;
  if (trip == 0) return StanceAt(stops_[0].place);
  double into = std::max(seconds, 0.0);
  if (traveller_.repeat != Repeat::kOnce)
    into = std::fmod(into, traveller_.repeat == Repeat::kLoop ? trip : 2 * trip);
  const bool is_returning = into > trip && traveller_.repeat == Repeat::kBounce;
  const double along = is_returning ? 2 * trip - into : std::min(into, trip);
  const auto to = std::ranges::upper_bound(stops_.begin() + 1, stops_.end() - 1, along, {}, &Stop::seconds);
  const Stop& from = to[-1];
  const double share = (along - from.seconds) / std::max(to->seconds - from.seconds, 1e-12);
  Stance stance = StanceAt(glm::mix(from.place, to->place, share));
  stance.faces_left = to->faces_left != is_returning;
  if (to->metres > from.metres && (into < trip || is_returning)) {
    const double metres = std::lerp(from.metres, to->metres, share);
    const double walked = is_returning ? stops_.back().metres - metres : metres;
    stance.pose = static_cast<int>(std::fmod(walked / traveller_.stride, traveller_.poses));
  }
  return stance;
}

Stance Journey::Near(const glm::dvec2& place) const {
  return StanceAt(Walkable(set_).NearestTo(place).value_or(place));
}

glm::dvec3 Journey::FeetAt(const glm::dvec2& place) const {
  double y = set_.heights.At(place);
  for (const Walkway& walkway : set_.town.walkways) {
    if (!walkway.deck.empty() && DistanceTo(walkway.region, place) <= 0)
      y = std::max(y, DeckHeight(walkway, place.x));
  }
  return {place.x, y, place.y};
}

Stance Journey::StanceAt(const glm::dvec2& place) const {
  Stance stance{FeetAt(place), traveller_.height};
  if (const std::optional<Shrink>& shrink = traveller_.shrink) {
    stance.height *= std::lerp(
        shrink->share, 1, glm::smoothstep(shrink->to, shrink->from, glm::distance(place, shrink->towards)));
  }
  return stance;
}

}  // namespace kiln::painted
