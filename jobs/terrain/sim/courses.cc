#include "jobs/terrain/sim/courses.h"

#include <fmt/core.h>

#include <numeric>

#include "jobs/terrain/sim/features.h"
#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

// These are shares of the map's width: the step between stations, the length and size of the bends, and how
// near to a course another must end to join it.
constexpr float kStationStep = 1.0F / 1020;
constexpr float kBendLength = 1.0F / 4;
constexpr float kBendSize = 1.0F / 55;
constexpr float kJoiningDistance = 1.0F / 25;
// Lakes are found on a grid of this side, to know where a course enters and leaves one.
constexpr int kLakeGridSide = 511;

class CoursePlanner {
 public:
  CoursePlanner(const World& world, const Field& land, std::vector<Fault>& faults)
      : world_(world),
        land_(land),
        faults_(faults),
        width_m_(static_cast<float>(world.site.width_m())),
        sea_(static_cast<float>(world.site.sea_level_m)),
        lakes_(kLakeGridSide, kLakeGridSide) {
    Route(land, sea_, Random(world.site.seed, "courses"), drainage_);
    for (const Feature& feature : world.direction.features) {
      if (feature.kind == Feature::kLake) MarkLake(feature);
    }
  }

  std::vector<Course> Plan() && {
    for (const Feature& feature : world_.direction.features) {
      if (feature.kind == Feature::kRiver || feature.kind == Feature::kCanyon) Add(feature, feature.path);
    }
    for (const Feature& lake : world_.direction.features) {
      if (lake.kind == Feature::kLake && std::ranges::count(courses_, &lake, &Course::from) == 0)
        Add(lake, {lake.path.back()});
    }
    std::ranges::stable_sort(courses_, std::greater(),
                             [](const Course& each) { return each.line.stations[0].z; });
    return std::move(courses_);
  }

 private:
  void MarkLake(const Feature& lake) {
    for (const int cell : CellsOfLake(world_, lake, kLakeGridSide)) {
      const Feature* other = std::exchange(lakes_.cells[cell], &lake);
      if (other == nullptr) continue;
      return faults_.push_back(
          {lake.pointer, fmt::format("it runs into the lake at {}; move them apart, or give "
                                     "one lake a path",
                                     other->pointer)});
    }
  }

  float GroundAt(glm::vec2 share) const {
    return SampleBilinear(land_, share.x * (land_.width - 1.0F), share.y * (land_.width - 1.0F));
  }
  const Feature* LakeAt(glm::vec2 share) const {
    return lakes_.at(glm::ivec2(glm::clamp(share, 0.0F, 1.0F) * (kLakeGridSide - 1.0F) + 0.5F));
  }

  // Leads the path on as water would run, rounds it, and bends it everywhere but at its start.
  Polyline Wandering(Polyline path, bool is_drawn) const {
    const int side = land_.width;
    // A path that ends near an earlier course is led across it, so that it meets it however it bends.
    if (const Station* near = is_drawn ? StationNear(path.back(), kJoiningDistance) : nullptr) {
      const glm::vec2 junction = near->place / width_m_;
      const glm::vec2 heading = glm::normalize(junction - path[path.size() - 2] + 1e-6F);
      path.back() = glm::clamp(junction + 2 * kBendSize * heading, 0.0F, 1.0F);
    }
    path = EvenlySpaced(path, 2.0F / side);
    const glm::ivec2 end(path.back() * (side - 1.0F) + 0.5F);
    for (int cell = end.y * side + end.x; !drainage_.IsOutlet(cell);) {
      cell = drainage_.Receiver(drainage_.Receiver(cell));
      path.push_back(glm::vec2(cell % side, cell / side) / (side - 1.0F));
    }
    path = EvenlySpaced(WithRoundCorners(EvenlySpaced(path, 0.025F), 3), kStationStep);
    const Noise bends{Random(world_.site.seed, "bends").For(std::ssize(courses_)), kStationStep / kBendLength,
                      3, 0.4F};
    std::vector<float> along(path.size());
    std::iota(along.begin(), along.end(), 0.0F);
    std::vector<float> swings(path.size());
    SampleNoise(bends, along, along, swings);
    const Polyline straight = path;
    for (int i = 1, last = static_cast<int>(path.size()) - 1; i < last; ++i) {
      const glm::vec2 ahead =
          glm::normalize(straight[std::min(i + 12, last)] - straight[std::max(i - 12, 0)] + 1e-6F);
      const float from_edge = 0.5F - std::max(std::abs(path[i].x - 0.5F), std::abs(path[i].y - 0.5F));
      const float size =
          kBendSize * (is_drawn ? 1 : 0.3F) * Ramp(0, 0.04F, std::min(i * kStationStep, from_edge));
      path[i] += size * swings[i] * glm::vec2(-ahead.y, ahead.x);
    }
    return EvenlySpaced(path, kStationStep);
  }

  // Cuts the path short where it first meets other water, and returns that water's level.
  float FindMouth(Polyline& path, Course& course) const {
    for (size_t i = 1; i < path.size(); ++i) {
      std::optional<float> level;
      if (const Feature* lake = LakeAt(path[i]); lake != nullptr && lake != course.from) {
        course.into = lake;
        level = lake->height_m;
      } else if (GroundAt(path[i]) < sea_) {
        level = sea_;
      } else if (const Station* joined =
                     LakeAt(path[i]) != nullptr ? nullptr : StationNear(path[i], 3 * kStationStep)) {
        path.resize(i + 1);
        path.push_back(joined->place / width_m_);
        return joined->z;
      }
      if (!level) continue;
      // It reaches a little way in, as the shore differs on a finer grid.
      const glm::vec2 step = path[i] - path[i - 1];
      path.resize(i + 1);
      for (int more = 0; more < 8; ++more) path.push_back(glm::clamp(path.back() + step, 0.0F, 1.0F));
      return *level;
    }
    return -INFINITY;
  }

  // Returns the nearest station of an earlier course, or null if none is within that share of the map.
  const Station* StationNear(glm::vec2 share, float within) const {
    const Station* nearest = nullptr;
    for (const Course& course : courses_) {
      for (const Station& station : course.line.stations) {
        const float distance = glm::distance(station.place / width_m_, share);
        if (distance >= within) continue;
        within = distance;
        nearest = &station;
      }
    }
    return nearest;
  }

  // The water follows the ground down, cuts through whatever rises, and keeps some fall for all of the way.
  std::vector<float> Profile(const Polyline& path, const Course& course, float mouth) const {
    const float depth = course.feature->kind == Feature::kCanyon ? course.feature->depth_m : 0;
    std::vector<float> levels(path.size());
    size_t first = 0;
    for (size_t i = 0; i < path.size(); ++i) {
      if (course.from != nullptr && LakeAt(path[i]) == course.from) first = std::min(i + 6, path.size() - 1);
      levels[i] = std::max(GroundAt(path[i]) - depth, Mix(sea_, GroundAt(path[i]), 0.1F));
      // The ground does not show the valleys of earlier courses yet.
      if (const Station* near = i > 0 ? StationNear(path[i], 2 * kJoiningDistance) : nullptr)
        levels[i] = std::min(levels[i], near->z + 0.05F * glm::distance(near->place, path[i] * width_m_));
    }
    const float spring = course.from != nullptr ? course.from->height_m : levels[0];
    if (std::isinf(mouth)) mouth = std::max(std::min(levels.back(), Mix(sea_, spring, 0.95F)), sea_);
    if (spring <= mouth || spring <= sea_) return {};
    const size_t last = std::max<size_t>(path.size(), first + 12) - 10;
    for (size_t i = 0; i < path.size(); ++i) {
      const float left = Saturate((1.0F * last - i) / (last - first));
      const float highest = i <= first ? spring : std::min(levels[i - 1], Mix(mouth, spring, left));
      levels[i] = i <= first
                      ? spring
                      : std::min(std::max(levels[i], Mix(mouth, spring, 0.3F * left * (1 + left))), highest);
    }
    for (int pass = 0; pass < 40; ++pass) {
      for (size_t i = first + 1; i < std::min(last, path.size() - 1); ++i)
        levels[i] = 0.25F * (levels[i - 1] + levels[i + 1]) + 0.5F * levels[i];
    }
    return levels;
  }

  void Add(const Feature& feature, const Polyline& drawn) {
    Course course{
        &feature, {feature.name}, feature.kind == Feature::kLake ? &feature : LakeAt(drawn.front())};
    Polyline path = Wandering(drawn, drawn.size() > 1);
    const float mouth = FindMouth(path, course);
    const std::vector<float> levels = Profile(path, course, mouth);
    if (levels.empty()) return faults_.push_back(WhyNoFall(course, drawn.front(), mouth));
    for (size_t i = 0; i < path.size(); ++i) course.line.stations.push_back({path[i] * width_m_, levels[i]});
    if (feature.kind == Feature::kLake) course.line.name.clear();
    courses_.push_back(std::move(course));
  }

  Fault WhyNoFall(const Course& course, glm::vec2 start, float mouth) const {
    const std::string& pointer = course.feature->pointer;
    if (course.feature->kind == Feature::kLake)
      return {pointer,
              fmt::format("it would drain up into water at {:.0f} m; raise it, or give it a river", mouth)};
    if (course.from == nullptr && GroundAt(start) <= sea_)
      return {pointer + "/path/0", "it starts in the sea; list its places from the spring down"};
    return {pointer + "/path",
            fmt::format("it would run uphill, to water at {:.0f} m; list its places from the "
                        "spring down, or start it on higher ground",
                        mouth)};
  }

  const World& world_;
  const Field& land_;
  std::vector<Fault>& faults_;
  float width_m_;
  float sea_;
  Drainage drainage_;
  Grid<const Feature*> lakes_;
  std::vector<Course> courses_;
};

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

// Erosion shapes the valley's sides, so only its floor is held.
void OpenValley(const Course& course, const Site& site, Guides& guides) {
  const auto width = static_cast<float>(site.width_m());
  const auto sea = static_cast<float>(site.sea_level_m);
  const float flat = width / 250 + static_cast<float>(site.cell_m);
  const Window window = Window::Whole(site.side);
  ForEachBeside(Strides(course, 8, width / 8), window, site.cell_m,
                [&](int x, int y, const Beside& river, const Segment&) {
                  const float past = std::max(river.distance - flat, 0.0F);
                  if (!IsDryLand(guides, sea, x, y)) return;
                  const float side = river.z + 0.03F * river.distance + past * (0.16F + 6 * past / width);
                  guides.target.at(x, y) =
                      std::max(std::min(guides.target.at(x, y), side), guides.floor.at(x, y));
                  const float highest = side + 0.5F * past;
                  if (guides.floor.at(x, y) > highest || river.distance < 4 * flat)
                    guides.KeepBelow(x, y, highest);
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
  ForEachBeside(
      Strides(course, 4, 8 * banks), window, cell_m,
      [&](int x, int y, const Beside& river, const Segment& at) {
        const float fall = (at.from.z - at.to.z) / std::max(glm::distance(at.from.place, at.to.place), 1e-3F);
        const float past = std::max(river.distance - banks, 0.0F);
        const float bank = river.z + (0.02F - fall) * river.distance - past * (0.1F + 0.15F * past / banks);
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

std::vector<Course> PlanCourses(const World& world, const Field& land, std::vector<Fault>& faults) {
  const auto has_course = [](const Feature& feature) {
    return feature.kind == Feature::kRiver || feature.kind == Feature::kCanyon ||
           feature.kind == Feature::kLake;
  };
  if (std::ranges::none_of(world.direction.features, has_course)) return {};
  return CoursePlanner(world, land, faults).Plan();
}

void GuideAlong(std::span<const Course> courses, const Site& site, Guides& guides) {
  for (const Course& course : courses)
    (course.feature->kind == Feature::kCanyon ? OpenCanyon : OpenValley)(course, site, guides);
  for (const Course& course : courses) LayBed(course, site, guides);
}

}  // namespace kiln::terrain
