// A road is the cheapest path over a grid, as in Galin, Peytavie, Marechal and Guerin, "Procedural Generation
// of Roads" (2010). Its moves reach several cells, so it can climb along a slope at any angle. Its levels
// then stay as near to the ground as its grade allows.
#include "jobs/terrain/sim/roads.h"

#include <fmt/core.h>

#include <numeric>
#include <queue>

#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

constexpr int kLongestMove = 4;
constexpr float kSearchCells = 420;
// The route is sought at this share of the grade, since rounding its corners shortens it.
constexpr float kGradeMargin = 0.85F;
// What these cost, in metres of level road: a metre of the deepest cutting that is allowed, a metre of
// bridge, a metre of cutting through a bump, and for each cell's width a right angle.
constexpr float kEarthworkCost = 16;
constexpr float kBridgeCost = 14;
constexpr float kBumpCost = 5;
constexpr float kTurnCost = 7;
constexpr float kBridgeClearanceM = 1.5F;

// Finds the way between two places, on a window of the country about them.
class RouteSearch {
 public:
  // With more `caution`, it goes further round to avoid earthworks and bridges.
  RouteSearch(const Feature& road, const Country& country, glm::vec2 from, glm::vec2 to, float caution)
      : grade_(kGradeMargin * road.max_grade), max_cut_m_(road.max_cut_m), caution_(caution) {
    const float margin = std::max(0.6F * glm::distance(from, to), 0.15F);
    const glm::vec2 low = glm::max(glm::min(from, to) - margin, 0.0F);
    const glm::vec2 high = glm::min(glm::max(from, to) + margin, 1.0F);
    const int quads = std::min(static_cast<int>(kSearchCells / std::max(high.x - low.x, high.y - low.y)),
                               country.site.side - 1);
    const glm::ivec2 corner(low * static_cast<float>(quads));
    const Rect area = Rect::At(corner, glm::ivec2(high * static_cast<float>(quads)) - corner + 2);
    window_ = {quads + 1, Intersection(area, Window::Whole(quads + 1).area)};
    cell_m_ = static_cast<float>(country.site.WithSide(quads + 1).cell_m);
    const Window whole = Window::Whole(country.site.side);
    wet_ = Resampler(country.wet, whole, window_, Filter::kBilinear).ReadAll();
    ground_ = Resampler(country.surface, whole, window_, Filter::kBilinear).ReadAll();
    const auto cell_of = [&](glm::vec2 share) {
      return glm::ivec2(share * static_cast<float>(quads) + 0.5F) - corner;
    };
    start_ = cell_of(from);
    goal_ = cell_of(to);
  }

  // Returns the corners between the two places. It is A*, and a cell knows only the best move into it, and
  // the level at which that leaves the road.
  Polyline Run() const {
    Grid<float> costs(ground_.width, ground_.height, INFINITY);
    Grid<glm::ivec2> arrivals(ground_.size());
    Field levels = ground_;
    Gray8Image done(ground_.size());
    std::priority_queue<std::tuple<float, int, int>> open;
    open.emplace(costs.at(start_) = 0, start_.x, start_.y);
    const std::vector<glm::ivec2> moves = Moves();
    while (done.at(goal_) == 0) {
      const glm::ivec2 at(std::get<1>(open.top()), std::get<2>(open.top()));
      open.pop();
      if (std::exchange(done.at(at), 1) != 0) continue;
      for (const glm::ivec2 move : moves) {
        const glm::ivec2 next = at + move;
        if (!done.Contains(next) || done.at(next) != 0) continue;
        const float length = cell_m_ * glm::length(glm::vec2(move));
        const float level =
            std::clamp(ground_.at(next), levels.at(at) - grade_ * length, levels.at(at) + grade_ * length);
        const float cost = costs.at(at) + CostOf(at, arrivals.at(at), move) +
                           length * EarthworkCost(level - ground_.at(next));
        if (cost >= costs.at(next)) continue;
        levels.at(next) = level;
        costs.at(next) = cost;
        arrivals.at(next) = move;
        open.emplace(-cost - cell_m_ * glm::length(glm::vec2(goal_ - next)), next.x, next.y);
      }
    }
    Polyline corners;
    for (glm::ivec2 at = goal_; at != start_ && (at -= arrivals.at(at)) != start_;)
      corners.push_back(glm::vec2(at + window_.area.corner()) * cell_m_);
    std::ranges::reverse(corners);
    return corners;
  }

 private:
  static std::vector<glm::ivec2> Moves() {
    std::vector<glm::ivec2> moves;
    for (int y = -kLongestMove; y <= kLongestMove; ++y) {
      for (int x = -kLongestMove; x <= kLongestMove; ++x) {
        if (std::gcd(x, y) == 1) moves.emplace_back(x, y);
      }
    }
    return moves;
  }

  float EarthworkCost(float off_the_ground) const {
    const float share = std::abs(off_the_ground) / max_cut_m_;
    return caution_ * kEarthworkCost * share * (1 + share);
  }

  float CostOf(glm::ivec2 at, glm::ivec2 arrival, glm::ivec2 move) const {
    const float cells = glm::length(glm::vec2(move));
    const float length = cells * cell_m_;
    const float rise = ground_.at(at + move) - ground_.at(at);
    const float steepness = std::min(std::abs(rise) / (grade_ * length), 1.0F);
    float cost = length * (1 + steepness * steepness);
    const int samples = std::max(std::abs(move.x), std::abs(move.y));
    for (int i = 1; i <= samples; ++i) {
      const float share = static_cast<float>(i) / static_cast<float>(samples);
      const glm::vec2 place = glm::vec2(at) + share * glm::vec2(move);
      cost +=
          caution_ * kBridgeCost * length / static_cast<float>(samples) * wet_.at(glm::ivec2(place + 0.5F));
      if (i < samples)
        cost +=
            kBumpCost * std::abs(SampleBilinear(ground_, place.x, place.y) - ground_.at(at) - share * rise);
    }
    if (arrival == glm::ivec2(0)) return cost;
    const float turn = 1 - glm::dot(glm::normalize(glm::vec2(arrival)), glm::vec2(move)) / cells;
    return cost + kTurnCost * cell_m_ * turn * (1 + 4 * turn * turn);
  }

  float grade_;
  float max_cut_m_;
  float caution_;
  Window window_;
  float cell_m_;
  Field ground_;
  Field wet_;
  glm::ivec2 start_;
  glm::ivec2 goal_;
};

// Lowers each value until none is more than its step above a neighbour. `steps[i]` lies before value i.
void LimitSteps(std::span<const float> steps, std::vector<float>& values) {
  for (size_t i = 1; i < values.size(); ++i) values[i] = std::min(values[i], values[i - 1] + steps[i]);
  for (size_t i = values.size() - 1; i > 0; --i)
    values[i - 1] = std::min(values[i - 1], values[i] + steps[i]);
}

// Raises each value until none is more than its step below a neighbour.
void LimitStepsUpwards(std::span<const float> steps, std::vector<float>& values) {
  for (float& value : values) value = -value;
  LimitSteps(steps, values);
  for (float& value : values) value = -value;
}

class Levelling {
 public:
  Levelling(const Feature& road, const Country& country, const Polyline& route) : road_(road), route_(route) {
    const auto cell_m = static_cast<float>(country.site.cell_m);
    bool was_on_road = false;
    for (size_t i = 0; i < route.size(); ++i) {
      const glm::ivec2 cell = glm::min(glm::ivec2(route[i] / cell_m + 0.5F), country.site.side - 1);
      const std::optional<float> junction = country.roads.LevelNear(route[i], road.radius_m);
      const float ground =
          junction.value_or(SampleBilinear(country.heights, route[i].x / cell_m, route[i].y / cell_m));
      const float water = country.water.at(cell);
      const bool is_spared = !country.wear.cells.empty() && country.wear.at(cell) == 0;
      // A road meets an earlier one at that one's level, and may then run along it or leave it.
      const bool is_fixed = i == 0 || i + 1 == route.size() || (junction && !was_on_road);
      was_on_road = junction.has_value();
      is_wet_.push_back(!std::isinf(water));
      ground_.push_back(junction ? ground
                                 : std::max(ground, water + std::min(kBridgeClearanceM, 0.1F * cell_m)));
      lowest_.push_back(is_fixed || is_wet_[i] || is_spared ? ground_[i] : ground_[i] - road.max_cut_m);
      highest_.push_back(is_fixed ? ground_[i] : INFINITY);
      // The margin is for rounding, in the files.
      steps_.push_back(i == 0 ? 0 : 0.97F * road.max_grade * glm::distance(route[i - 1], route[i]));
    }
    LimitStepsUpwards(steps_, lowest_);
    LimitSteps(steps_, highest_);
  }

  // The mean of the levels that only cut and those that only fill balances the two. It bridges water, and
  // ground that is too far below it to fill.
  Line Level() const {
    std::vector<float> cut = ground_;
    BlurAlong(std::span(cut), 8);
    std::vector<float> fill = cut;
    LimitSteps(steps_, cut);
    LimitStepsUpwards(steps_, fill);
    Line line{road_.name};
    for (size_t i = 0; i < route_.size(); ++i) {
      const float z = std::max(std::min(0.5F * (cut[i] + fill[i]), highest_[i]), lowest_[i]);
      const bool is_raised = is_wet_[i] || z - ground_[i] > road_.max_cut_m;
      if (is_raised && i > 0) line.stations.back().is_bridge = true;
      line.stations.push_back({route_[i], z, 2 * road_.radius_m, is_raised ? 0 : std::abs(z - ground_[i]),
                               is_raised && i + 1 < route_.size()});
    }
    return line;
  }

  // Returns what is wrong with those levels, or "".
  std::string Check(const Line& line, float width_m) const {
    const auto near = [&](size_t i) {
      return fmt::format("near [{:.2f}, {:.2f}]", route_[i].x / width_m, route_[i].y / width_m);
    };
    for (size_t i = 0; i < route_.size(); ++i) {
      if (lowest_[i] > highest_[i] + 1e-3F && lowest_[i] <= ground_[i])
        return fmt::format(
            "no route keeps to a grade of {:g} without cutting over {:g} m {}; raise max_cut_m or max_grade, "
            "or add places that lead it a longer way round",
            road_.max_grade, road_.max_cut_m, near(i));
    }
    float span = 0;
    for (size_t i = 0; i < route_.size(); ++i) {
      span = line.stations[i].is_bridge ? span + glm::distance(route_[i], route_[i + 1]) : 0;
      if (span > road_.max_bridge_m)
        return fmt::format(
            "no route keeps to a grade of {:g} without a bridge of over {:g} m {}; raise max_grade or "
            "max_bridge_m, or move its places",
            road_.max_grade, road_.max_bridge_m, near(i));
    }
    return "";
  }

 private:
  const Feature& road_;
  const Polyline& route_;
  // For each point: the level of the ground or of a low bridge, the bounds of the road's, and the most that
  // it may differ from the point before.
  std::vector<float> ground_;
  std::vector<float> lowest_;
  std::vector<float> highest_;
  std::vector<float> steps_;
  std::vector<bool> is_wet_;
};

Polyline FindRoute(const Feature& road, const Country& country, float caution) {
  Polyline route;
  for (size_t i = 0; i < road.path.size(); ++i) {
    if (i > 0)
      std::ranges::copy(RouteSearch(road, country, road.path[i - 1], road.path[i], caution).Run(),
                        std::back_inserter(route));
    route.push_back(road.path[i] * static_cast<float>(country.site.width_m()));
  }
  return EvenlySpaced(WithRoundCorners(route, 2), static_cast<float>(country.site.cell_m) / 2);
}

}  // namespace

Country::Country(const Site& grid, const Field& land, const Waters& waters, const Field& land_wear,
                 const RoadNetwork& earlier, float road_width)
    : site(grid), heights(land), wear(land_wear), roads(earlier) {
  const auto sea = static_cast<float>(site.sea_level_m);
  const auto cell_m = static_cast<float>(site.cell_m);
  water = Transformed(land, [&](float height) { return height < sea ? sea : -INFINITY; });
  for (const Lake& lake : waters.lakes) {
    for (const int cell : lake.cells) water.cells[cell] = lake.level_m;
  }
  const auto reach_of = [&](const Station& station) {
    return (station.width + road_width) / 2 + 0.75F * cell_m;
  };
  ForEachBeside(SegmentsOf(waters.rivers, reach_of), Window::Whole(site.side), cell_m,
                [&](int x, int y, const Beside& river, const Segment&) {
                  water.at(x, y) = std::max(water.at(x, y), river.z);
                });
  wet = Transformed(water, [](float level) { return std::isinf(level) ? 0.0F : 1.0F; });
  surface = Tabulate(site.side, [&](int x, int y) { return std::max(land.at(x, y), water.at(x, y)); });
}

std::optional<Line> SurveyRoad(Feature road, const Country& country, std::vector<Fault>& faults) {
  // On a wide map the route is sought in longer moves, which fit the ground less closely.
  if (road.max_cut_m == 0)
    road.max_cut_m = std::max(25.0F, std::round(static_cast<float>(country.site.width_m()) / 700));
  for (size_t i = 0; i < road.path.size(); ++i) {
    const glm::ivec2 cell(road.path[i] * (country.site.side - 1.0F) + 0.5F);
    if (country.heights.at(cell) >= country.site.sea_level_m) continue;
    faults.push_back(
        {fmt::format("{}/path/{}", road.pointer, i), "this place is in the sea; move it onto land"});
    return std::nullopt;
  }
  std::string fault;
  for (const float caution : {1.0F, 5.0F, 30.0F}) {
    const Polyline route = FindRoute(road, country, caution);
    const Levelling levelling(road, country, route);
    Line line = levelling.Level();
    fault = levelling.Check(line, static_cast<float>(country.site.width_m()));
    if (fault.empty()) return line;
  }
  faults.push_back({road.pointer, fault});
  return std::nullopt;
}

}  // namespace kiln::terrain
