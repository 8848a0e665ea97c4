// Shapes the land along each course: a valley or a canyon, and a bed between banks.
#include "jobs/terrain/sim/courses.h"
#include "jobs/terrain/sim/noise.h"

namespace kiln::terrain {
namespace {

// Returns the course's segments at every `stride`th station.
std::vector<Segment> Strides(const Course& course, size_t stride, float reach) {
  std::vector<Segment> segments;
  const std::vector<Station>& stations = course.line.stations;
  for (size_t i = 0; i + 1 < stations.size(); i += stride)
    segments.push_back({stations[i], stations[std::min(i + stride, stations.size() - 1)], reach});
  return segments;
}

bool IsDryLand(const Guides& guides, float sea, int x, int y) {
  return guides.target.at(x, y) > sea && guides.watershed.outlets.at(x, y) != Guides::kLake;
}

// Erosion shapes the valley's sides, so only its floor is held. The steeper the river, the narrower that is.
void OpenValley(const Course& course, const Site& site, Guides& guides) {
  const auto width = static_cast<float>(site.width_m());
  const auto sea = static_cast<float>(site.sea_level_m);
  const float flat = width / 250 + static_cast<float>(site.cell_m);
  const Window window = Window::Whole(site.side);
  ForEachBeside(
      Strides(course, 8, width / 8), window, site.cell_m,
      [&](int x, int y, const Beside& river, const Segment& at) {
        const float past = std::max(river.distance - flat, 0.0F);
        if (!IsDryLand(guides, sea, x, y)) return;
        const float side = river.z + (0.03F + at.Fall()) * river.distance + past * (0.16F + 6 * past / width);
        guides.target.at(x, y) = std::max(std::min(guides.target.at(x, y), side), guides.floor.at(x, y));
        // It cuts as little of another feature as a cliff allows.
        const float highest = std::clamp(guides.floor.at(x, y), side + 0.5F * past, side + 2 * past);
        if (guides.floor.at(x, y) > highest || river.distance < 4 * flat) guides.KeepBelow(x, y, highest);
      });
}

// Its walls are held too, or they would slump into a valley's. They step back in bays and buttresses.
void OpenCanyon(const Course& course, const Site& site, Guides& guides) {
  const float radius = course.feature->radius_m;
  const float depth = course.feature->depth_m;
  const auto sea = static_cast<float>(site.sea_level_m);
  const Field bays = NoiseField(
      {Random(site.seed, "canyon"), static_cast<float>(site.width_m()) / (2 * radius), 4, 0.42F}, site.side);
  Field walls(site.side, site.side, INFINITY);
  ForEachBeside(
      Strides(course, 4, 4 * radius), Window::Whole(site.side), site.cell_m,
      [&](int x, int y, const Beside& river, const Segment&) {
        const float out = river.distance / radius * (1 + 0.42F * std::clamp(bays.at(x, y), -1.2F, 1.2F));
        const float steps = 0.06F * out + 0.4F * Ramp(0.16F, 0.42F, out) + 0.54F * Ramp(0.72F, 1, out);
        const float wall = river.z + depth * (steps + 4 * std::max(out - 1, 0.0F));
        walls.at(x, y) =
            std::min(walls.at(x, y), wall + 50 * depth * Ramp(3 * radius, 4 * radius, river.distance));
      });
  ForEachCell(site.side, [&](int x, int y) {
    if (!IsDryLand(guides, sea, x, y) || std::isinf(walls.at(x, y))) return;
    const float past = std::max(walls.at(x, y) - guides.target.at(x, y), 0.0F);
    guides.KeepBelow(x, y, walls.at(x, y));
    const float gullies = depth * (0.1F + 0.5F * Ramp(0, -1, bays.at(x, y))) + 0.05F * past;
    guides.KeepAbove(x, y, guides.target.at(x, y) - gullies);
  });
}

void LayBed(const Course& course, const Site& site, Guides& guides) {
  const auto cell_m = static_cast<float>(site.cell_m);
  const auto sea = static_cast<float>(site.sea_level_m);
  const float banks = static_cast<float>(site.width_m()) / 200 + cell_m;
  const Window window = Window::Whole(site.side);
  // The banks stay above the water, or another valley would capture the river.
  ForEachBeside(Strides(course, 4, 8 * banks), window, cell_m,
                [&](int x, int y, const Beside& river, const Segment& at) {
                  const float past = std::max(river.distance - banks, 0.0F);
                  const float bank =
                      river.z + (0.02F - at.Fall()) * river.distance - past * (0.1F + 0.15F * past / banks);
                  if (IsDryLand(guides, sea, x, y) && guides.watershed.outlets.at(x, y) == 0)
                    guides.KeepAbove(x, y, bank);
                });
  ForEachBeside(Strides(course, 1, 0.75F * cell_m), window, cell_m,
                [&](int x, int y, const Beside& river, const Segment&) {
                  if (!IsDryLand(guides, sea, x, y)) return;
                  guides.Pin(x, y, river.z);
                  guides.watershed.outlets.at(x, y) = Guides::kCourse;
                });
}

}  // namespace

void GuideAlong(std::span<const Course> courses, const Site& site, Guides& guides) {
  for (const Course& course : courses)
    (course.feature->kind == Feature::kCanyon ? OpenCanyon : OpenValley)(course, site, guides);
  for (const Course& course : courses) LayBed(course, site, guides);
}

}  // namespace kiln::terrain
