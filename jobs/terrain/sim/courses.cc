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
// A designer cannot know the ground exactly, so a course may end this share of the relief above its spring.
constexpr float kMostClimb = 0.15F;
// The finer grids wear valleys down by this share of it, and would otherwise leave a course on a ridge.
constexpr float kLaterWear = 0.02F;
// A course falls at least this steeply if it can.
constexpr float kLeastFall = 0.0015F;
// Lakes are found on a grid of this side, to know where a course enters and leaves one.
constexpr int kLakeGridSide = 511;

// Returns the rivers and canyons, each after any on whose path it ends.
std::vector<const Feature*> MainStreamsFirst(std::span<const Feature> features) {
  std::vector<const Feature*> order;
  for (const Feature& feature : features) {
    if (feature.kind == Feature::kRiver || feature.kind == Feature::kCanyon) order.push_back(&feature);
  }
  for (auto next = order.begin(); next != order.end(); ++next) {
    const auto main = std::find_if(next, order.end(), [&](const Feature* stream) {
      return std::none_of(next, order.end(), [&](const Feature* other) {
        return other != stream && DistanceTo(other->path, stream->path.back()) < kJoiningDistance;
      });
    });
    if (main != order.end()) std::rotate(next, main, main + 1);
  }
  return order;
}

class CoursePlanner {
 public:
  CoursePlanner(const World& world, const Field& land, std::vector<Fault>& faults)
      : world_(world),
        land_(land),
        faults_(faults),
        width_m_(static_cast<float>(world.site.width_m())),
        sea_(static_cast<float>(world.site.sea_level_m)),
        is_file_(world.source.kind == Source::Kind::kFile),
        relief_m_(Extremes(land).second - sea_),
        most_climb_m_(std::max(kMostClimb * relief_m_, width_m_ / 400)),
        lakes_(kLakeGridSide, kLakeGridSide) {
    Route(land, sea_, Random(world.site.seed, "courses"), drainage_);
    for (const Feature& feature : world.direction.features) {
      if (feature.kind == Feature::kLake) MarkLake(feature);
    }
  }

  std::vector<Course> Plan() && {
    for (const Feature* feature : MainStreamsFirst(world_.direction.features)) Add(*feature, feature->path);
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
      const Feature* other =
          LakeNumbered(std::exchange(lakes_.cells[cell], &lake - world_.direction.features.data() + 1));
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
  const Feature* LakeNumbered(int number) const {
    return number == 0 ? nullptr : &world_.direction.features[number - 1];
  }
  const Feature* LakeAt(glm::vec2 share) const {
    return LakeNumbered(lakes_.at(glm::ivec2(glm::clamp(share, 0.0F, 1.0F) * (kLakeGridSide - 1.0F) + 0.5F)));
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
      const float size = kBendSize * (is_drawn && !is_file_ ? 1 : 0.3F) *
                         Ramp(0, 0.04F, std::min(i * kStationStep, from_edge));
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
        course.joins = CourseOf(*joined).number;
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

  const Course& CourseOf(const Station& station) const {
    return *std::ranges::find_if(courses_, [&](const Course& course) {
      return std::ranges::any_of(course.line.stations,
                                 [&](const Station& each) { return &each == &station; });
    });
  }

  // A file's valley is narrow, so this looks a little to each side for its floor.
  float ValleyFloorAt(glm::vec2 share) const {
    float floor = GroundAt(share);
    for (int i = 0; i < 25 && is_file_; ++i) {
      const glm::vec2 beside = share + kBendSize / 6 * glm::vec2(i % 5 - 2, i / 5 - 2);
      if (LakeAt(beside) == nullptr) floor = std::min(floor, GroundAt(beside));
    }
    return floor;
  }

  // Returns how high a course may be, this far from the water that it meets, so that it ends in no waterfall.
  float RiseFromMouth(const Feature& feature, float distance_m) const {
    return distance_m * (0.04F + (feature.kind == Feature::kCanyon ? 1 : 7) * distance_m / width_m_);
  }

  // Returns the level that the water would like at each place, if it could also run uphill.
  std::vector<float> BedsOf(const Polyline& path, const Feature& feature) const {
    std::vector<float> beds(path.size());
    for (size_t i = 0; i < path.size(); ++i) {
      const float above_sea = GroundAt(path[i]) - sea_;
      const float wear = is_file_ ? 0 : std::min(kLaterWear * relief_m_, 0.3F * above_sea);
      const float depth = feature.kind == Feature::kCanyon ? feature.depth_m : wear;
      beds[i] = std::max(ValleyFloorAt(path[i]) - depth, sea_ + 0.1F * above_sea);
    }
    return beds;
  }

  // The water follows the ground down, cuts through whatever rises, and keeps some fall for all of the way.
  // Returns nothing if it has none.
  std::vector<float> Profile(const Polyline& path, const Course& course, float mouth) const {
    std::vector<float> levels = BedsOf(path, *course.feature);
    const float spring = course.from != nullptr ? course.from->height_m : levels[0];
    const float lowest = std::max(mouth, sea_);
    if (spring <= lowest) return {};
    // It is level up to `first`, in the lake that it leaves, and from `last`, in the water that it meets.
    size_t first = 0;
    for (size_t i = 0; i < path.size() && course.from != nullptr; ++i)
      first = LakeAt(path[i]) == course.from ? std::min(i + 6, path.size() - 1) : first;
    const size_t last = std::max<size_t>(path.size(), first + 12) - 10;
    const float step_m = kStationStep * width_m_;
    const float fall = std::min(kLeastFall * step_m, 0.5F * (spring - lowest) / (last - first));
    std::fill_n(levels.begin(), first + 1, spring);
    for (size_t i = first + 1; i < path.size(); ++i) {
      const auto left = static_cast<float>(last - std::min(i, last));
      const float into_mouth =
          std::isinf(mouth) ? INFINITY : mouth + RiseFromMouth(*course.feature, step_m * left);
      levels[i] = std::max(std::min({levels[i], levels[i - 1] - fall, into_mouth}), lowest + fall * left);
    }
    BlurAlong(std::span(levels).first(std::min(last + 1, path.size())).subspan(first), 60);
    return levels;
  }

  void Add(const Feature& feature, const Polyline& drawn) {
    Course course{&feature,
                  courses_.size(),
                  {feature.kind == Feature::kLake ? "" : feature.name},
                  feature.kind == Feature::kLake ? &feature : LakeAt(drawn.front())};
    Polyline path = Wandering(drawn, drawn.size() > 1);
    const float mouth = FindMouth(path, course);
    const std::vector<float> levels = Profile(path, course, mouth);
    if (levels.empty()) return faults_.push_back(WhyNoFall(course, drawn.front(), mouth));
    if (const float end = GroundAt(drawn.back());
        end > std::max(levels[0], GroundAt(drawn.front())) + most_climb_m_)
      return faults_.push_back(WhyNoFall(course, drawn.front(), end));
    for (size_t i = 0; i < path.size(); ++i) {
      if (feature.kind != Feature::kLake && LakeAt(path[i]) == nullptr &&
          mouth > GroundAt(path[i]) + most_climb_m_)
        return faults_.push_back(WhyNoFall(course, drawn.front(), mouth));
      course.line.stations.push_back({path[i] * width_m_, levels[i]});
    }
    const Feature* lake = course.into;
    courses_.push_back(std::move(course));
    if (lake != nullptr && drawn.size() > 1) CarryOnFrom(*lake, feature, drawn);
  }

  // A path that was drawn through a lake goes on as another course.
  void CarryOnFrom(const Feature& lake, const Feature& feature, const Polyline& drawn) {
    if (LakeAt(drawn.back()) == &lake) return;
    const auto nearest = [](const Polyline& line, glm::vec2 to) {
      return std::ranges::min_element(line, {}, [to](glm::vec2 place) { return glm::distance(place, to); });
    };
    const glm::vec2 start = *nearest(lake.path, drawn.back());
    Polyline rest = EvenlySpaced(drawn, kJoiningDistance / 4);
    rest.erase(rest.begin(), nearest(rest, start));
    rest.front() = start;
    if (rest.size() > 4) Add(feature, rest);
  }

  Fault WhyNoFall(const Course& course, glm::vec2 start, float mouth) const {
    const std::string& pointer = course.feature->pointer;
    if (course.feature->kind == Feature::kLake)
      return {pointer,
              fmt::format("it would drain up into water at {:.0f} m; raise it, or give it a river", mouth)};
    if (course.from == nullptr && GroundAt(start) <= sea_)
      return {pointer + "/path/0", "it starts in the sea; list its places from the spring down"};
    return {pointer + "/path", fmt::format("it would run uphill, to {:.0f} m; list its places from the "
                                           "spring down, or start it on higher ground",
                                           mouth)};
  }

  const World& world_;
  const Field& land_;
  std::vector<Fault>& faults_;
  float width_m_;
  float sea_;
  // A course on a file was drawn along that file's own valleys.
  bool is_file_;
  float relief_m_;
  float most_climb_m_;
  Drainage drainage_;
  // One more than the index of each cell's lake among the features, or 0.
  Gray16Image lakes_;
  std::vector<Course> courses_;
};

}  // namespace

std::vector<Course> PlanCourses(const World& world, const Field& land, std::vector<Fault>& faults) {
  const auto has_course = [](const Feature& feature) {
    return feature.kind == Feature::kRiver || feature.kind == Feature::kCanyon ||
           feature.kind == Feature::kLake;
  };
  if (std::ranges::none_of(world.direction.features, has_course)) return {};
  return CoursePlanner(world, land, faults).Plan();
}

}  // namespace kiln::terrain
