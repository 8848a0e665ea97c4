#include "jobs/terrain/sim/meanders.h"

#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

// A meander is about this many widths long, as real ones are, and swings by this share of that.
constexpr float kMeanderWidths = 13;
constexpr float kMeanderSwing = 0.22F;
constexpr float kLeastMeanderStations = 9;
// A river that falls faster than this runs straight.
constexpr float kSteepestMeander = 0.05F;
// An estuary is this many widths long, and at its mouth this many wide.
constexpr float kEstuaryLength = 22;
constexpr float kEstuaryWidth = 3.5F;

}  // namespace

void Straighten(Line& river) {
  Polyline places;
  for (const Station& station : river.stations) places.push_back(station.place);
  BlurAlong(std::span(places), 3);
  for (size_t i = 0; i < places.size(); ++i) river.stations[i].place = places[i];
}

void Meander(float strength, const Field& heights, float cell_m, const Random& random, Line& river) {
  std::vector<Station>& stations = river.stations;
  const int last = static_cast<int>(stations.size()) - 1;
  const Random own = random.For(std::lround(stations[0].place.x)).For(std::lround(stations[0].place.y));
  std::vector<glm::vec2> swings(stations.size(), glm::vec2(0));
  std::vector<float> freedom(stations.size());
  float phase = own.First();
  for (int i = 1; i < last; ++i) {
    const Station& here = stations[i];
    const Station& behind = stations[std::max(i - 4, 0)];
    const Station& ahead = stations[std::min(i + 4, last)];
    const float run = std::max(glm::distance(behind.place, ahead.place), 1e-6F);
    const float step = glm::distance(stations[i - 1].place, here.place);
    const float length = std::max(kMeanderWidths * here.width, kLeastMeanderStations * step + 1e-6F);
    // No two bends are alike.
    const Random bend = own.For(static_cast<int>(2 * phase));
    phase += step / length * (0.4F + 1.0F * bend.First());
    const glm::vec2 across = glm::vec2(behind.place.y - ahead.place.y, ahead.place.x - behind.place.x) / run;
    const glm::vec2 widest =
        across * (strength * kMeanderSwing * length * (0.15F + 1.5F * bend.Second() * bend.Second()));
    // A loop bulges along the valley too, and the whole belt of loops drifts across it.
    const glm::vec2 along(across.y, -across.x);
    const float drift = 0.6F * strength * kMeanderSwing * length * Wave(0.29F * phase + own.Second());
    swings[i] =
        widest * Wave(phase) - along * (0.22F * glm::length(widest) * Wave(2 * phase)) + across * drift;
    const auto rise_at = [&](glm::vec2 place) {
      return SampleBilinear(heights, place.x / cell_m, place.y / cell_m) - here.z;
    };
    const float bank =
        std::max(std::abs(rise_at(here.place + widest)), std::abs(rise_at(here.place - widest)));
    freedom[i] = Ramp(kSteepestMeander, 0.3F * kSteepestMeander, (behind.z - ahead.z) / run) *
                 Ramp(0.22F, 0.07F, bank / (glm::length(widest) + cell_m)) *
                 Ramp(2, 8, 1.0F * std::min(i, last - i));
  }
  BlurAlong(std::span(freedom), 8);
  const float edge = cell_m * static_cast<float>(heights.width - 1);
  for (int i = 1; i < last; ++i)
    stations[i].place = glm::clamp(stations[i].place + freedom[i] * swings[i], 0.0F, edge);
}

void OpenEstuary(Line& river) {
  const Station mouth = river.stations.back();
  float inland = 0;
  for (size_t i = river.stations.size(); i-- > 0;) {
    Station& station = river.stations[i];
    const float tide = Saturate(1 - inland / (kEstuaryLength * mouth.width)) *
                       Ramp(0.5F * mouth.width, 0, station.z - mouth.z);
    station.width *= 1 + (kEstuaryWidth - 1) * tide * tide;
    if (i > 0) inland += glm::distance(station.place, river.stations[i - 1].place);
  }
}

}  // namespace kiln::terrain
