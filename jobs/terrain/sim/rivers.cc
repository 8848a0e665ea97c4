#include "jobs/terrain/sim/rivers.h"

#include <map>
#include <unordered_map>

#include "image/slopes.h"
#include "jobs/terrain/sim/features.h"
#include "jobs/terrain/sim/meanders.h"
#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/spawn_pad.h"

namespace kiln::terrain {
namespace {

// By default a river starts where it drains this share of the map, or this area if that is less.
constexpr double kSpringShare = 1.0 / 700;
constexpr double kLargestSpringM2 = 2e6;
constexpr float kLeastSpringCells = 20;
// A river's width at its spring, against the side of a square as large as its catchment.
constexpr float kSpringWidth = 1.0F / 190;
constexpr float kWidthExponent = 0.45F;
// A river lies this many of those widths below its plain, so that the plain's gullies drain into it.
constexpr float kIncision = 0.7F;
// Over its first stations, a designer's river gains as much as this many springs.
constexpr float kLeastCourse = 10;
constexpr int kHeadStations = 150;
// Over this many stations from a lake, the bed deepens from the sill that holds the lake up.
constexpr int kSillStations = 8;

// A cell of the coarse grid that a river runs through.
struct RiverCell {
  float z = INFINITY;
  // The largest river cell that feeds it, or -1.
  int up = -1;
  // The line and the station that it became, or -1.
  int line = -1;
  int station = -1;
};

// Moves a tributary's end to the nearest station of its river that is no higher, as meanders have moved
// those.
void Join(const Line& river, Line& tributary) {
  Station& end = tributary.stations.back();
  const Station nearest = std::ranges::min(river.stations, {}, [&](const Station& station) {
    return std::pair(station.z > end.z, glm::distance(station.place, end.place));
  });
  end.place = nearest.place;
  end.z = std::min(end.z, nearest.z);
}

class WaterFinder {
 public:
  WaterFinder(const World& world, const Field& heights, const Guides& guides)
      : world_(world),
        heights_(heights),
        guides_(guides),
        side_(heights.width),
        cell_m_(static_cast<float>(world.site.WithSide(side_).cell_m)),
        sea_(static_cast<float>(world.site.sea_level_m)) {
    const double width = world.site.width_m();
    const double spring_m2 =
        1e6 * world.water.spring_km2.value_or(std::min(kSpringShare * width * width, kLargestSpringM2) / 1e6);
    spring_ = std::max(static_cast<float>(spring_m2) / (cell_m_ * cell_m_), kLeastSpringCells);
    spring_width_ = static_cast<float>(kSpringWidth * std::sqrt(spring_m2) * world.water.river_width);
  }

  Waters Find(std::span<const Course> courses) && {
    RouteAndFill();
    for (const Course& course : courses) AddCourse(course);
    for (size_t i = 0; i < courses.size(); ++i) {
      const size_t joined =
          std::ranges::find(courses, courses[i].joins.value_or(courses.size()), &Course::number) -
          courses.begin();
      if (joined < courses.size()) Join(waters_.rivers[joined], waters_.rivers[i]);
    }
    if (world_.water.rivers) AddRivers();
    if (world_.direction.Bounds(&Rule::wetness)) FindWetness();
    return std::move(waters_);
  }

 private:
  void RouteAndFill() {
    Watershed watershed = guides_.watershed;
    std::ranges::replace(watershed.outlets.cells, Guides::kHollow, 0);
    const Random wander(world_.site.seed, "rivers");
    Route(heights_, sea_, wander, drainage_, watershed);
    if (world_.water.lakes) waters_.lakes = FindLakes(heights_, drainage_, cell_m_);
    if (!waters_.lakes.empty() && watershed.rain.cells.empty()) watershed.rain = Field(side_, side_, 1);
    // Every lake overflows, however small its catchment.
    for (const Lake& lake : waters_.lakes)
      watershed.rain
          .cells[std::ranges::min(lake.cells, {}, [&](int cell) { return heights_.cells[cell]; })] += spring_;
    barred_ = WithBarriers();
    if (!waters_.lakes.empty() || guides_.directed() || is_file_ || RiverCrossesPad())
      Route(barred_, sea_, wander, drainage_, watershed);
    AddDrawnLakes();
    waters_.lake_levels = Field(side_, side_, -INFINITY);
    for (const Lake& lake : waters_.lakes) {
      for (const int cell : lake.cells) waters_.lake_levels.cells[cell] = lake.level_m;
    }
  }

  // Calls `visit(x, y)` for the spawn pad's cells, and those so near that a river there would cut into it.
  template <typename Visit>
  void ForEachPadCell(const Visit& visit) const {
    if (world_.SpawnPadM() == 0) return;
    ForEachWithin(Window::Whole(side_), 1.3 * world_.SpawnPadM() / cell_m_ + 1.5,
                  [&](int x, int y, double /*distance*/) { visit(x, y); });
  }

  bool RiverCrossesPad() const {
    bool crosses = false;
    ForEachPadCell([&](int x, int y) { crosses |= drainage_.catchment.at(x, y) >= spring_; });
    return crosses;
  }

  // Raises spared ground a little, so that water goes round it if there is a way, and the spawn pad a lot.
  Field WithBarriers() const {
    Field barred = Tabulate(side_, [&](int x, int y) {
      return heights_.at(x, y) + (guides_.directed() && guides_.wear.at(x, y) == 0 ? cell_m_ : 0);
    });
    // A file may be dead level in places, where rivers would follow the grid.
    if (is_file_) {
      const Field swell =
          NoiseField({Random(world_.site.seed, "flats"), static_cast<float>(side_) / 60, 4, 0.45F}, side_);
      ForEachCell(side_, [&](int x, int y) {
        barred.at(x, y) += barred.at(x, y) > sea_ ? 0.002F * cell_m_ * (swell.at(x, y) + 2) : 0;
      });
    }
    ForEachPadCell(
        [&, rise = static_cast<float>(4 * world_.SpawnPadM())](int x, int y) { barred.at(x, y) += rise; });
    return barred;
  }

  void AddDrawnLakes() {
    for (const Feature& feature : world_.direction.features) {
      if (feature.kind != Feature::kLake) continue;
      const std::vector<int> cells = CellsOfLake(world_, feature, side_);
      for (const int cell : cells) inflows_[&feature] += drainage_.catchment.cells[cell];
      // Only the largest piece has the name.
      std::string name = feature.name;
      for (std::vector<int>& piece : ConnectedPieces(cells, side_)) {
        Lake& lake =
            waters_.lakes.emplace_back(Lake{std::exchange(name, ""), feature.height_m, {}, std::move(piece)});
        TraceShore(heights_, cell_m_, lake);
      }
    }
  }

  int CellAt(glm::vec2 place) const {
    const glm::ivec2 cell = glm::clamp(glm::ivec2(place / cell_m_ + 0.5F), 0, side_ - 1);
    return cell.y * side_ + cell.x;
  }
  glm::vec2 PlaceOf(int cell) const { return glm::vec2(cell % side_, cell / side_) * cell_m_; }
  bool IsLake(int cell) const { return !std::isinf(waters_.lake_levels.cells[cell]); }
  float WidthFor(float catchment) const { return spring_width_ * Power(catchment / spring_, kWidthExponent); }

  // Gives the line the cells of its bed, and returns all the water that drains to those by one station.
  float ClaimBed(const Station& station, int number) {
    float gathered = 0;
    const int middle = CellAt(station.place);
    for (const int offset : drainage_.offsets) {
      const int cell = std::clamp(middle + offset, 0, side_ * side_ - 1);
      if (guides_.watershed.outlets.cells[cell] != Guides::kCourse) continue;
      const float z = std::min(heights_.cells[cell], station.z);
      if (cells_.try_emplace(cell, RiverCell{z, -1, static_cast<int>(waters_.rivers.size()), number}).second)
        gathered += drainage_.catchment.cells[cell];
    }
    return gathered;
  }

  void AddCourse(const Course& course) {
    Line line = course.line;
    std::vector<Station>& stations = line.stations;
    // It starts at the shore of the lake that it leaves.
    const auto is_dry = [&](const Station& station) { return !IsLake(CellAt(station.place)); };
    const auto first_dry = std::ranges::find_if(stations.begin(), stations.end() - 1, is_dry);
    stations.erase(stations.begin(), first_dry - std::min<ptrdiff_t>(first_dry - stations.begin(), 2));
    float catchment = spring_ + inflows_[course.from];
    for (int i = 0; i < std::ssize(stations); ++i) {
      catchment +=
          ClaimBed(stations[i], i) + (i < kHeadStations ? kLeastCourse * spring_ / kHeadStations : 0);
      stations[i].width = WidthFor(catchment);
    }
    if (course.into != nullptr) inflows_[course.into] += catchment;
    if (course.feature->kind == Feature::kRiver && course.feature->radius_m > 0) {
      const float scale = 2 * course.feature->radius_m / stations.back().width;
      for (Station& station : stations) station.width *= scale;
    }
    Finish(std::move(line), course.from != nullptr);
  }

  // Notes each river cell's level, which is the lowest so far, and the main stream into it.
  std::vector<int> ListRiverCells() {
    const std::vector<float>& catchment = drainage_.catchment.cells;
    std::vector<int> order;
    for (int cell = 0; cell < side_ * side_; ++cell) {
      if (catchment[cell] >= spring_ && !drainage_.IsOutlet(cell)) order.push_back(cell);
    }
    std::ranges::stable_sort(order, {}, [&](int cell) { return catchment[cell]; });
    for (const int cell : order) {
      RiverCell& here = cells_[cell];
      const float ground = heights_.cells[cell];
      const float incision = world_.DigsBeds() ? kIncision * spring_width_ : 0;
      const float below_banks = ground - std::min(incision, 0.5F * (ground - sea_));
      here.z = IsLake(cell) ? waters_.lake_levels.cells[cell] : std::min(here.z, below_banks);
      RiverCell& next = cells_[drainage_.Receiver(cell)];
      if (next.line < 0) next.z = std::min(next.z, here.z);
      next.up = cell;
    }
    return order;
  }

  // Each river is traced up from its mouth, the largest first, so that a tributary finds its junction in
  // place.
  void AddRivers() {
    const std::vector<int> order = ListRiverCells();
    for (auto mouth = order.rbegin(); mouth != order.rend(); ++mouth) {
      if (cells_[*mouth].line >= 0 || IsLake(*mouth)) continue;
      std::vector<int> path = {*mouth};
      while (!IsLake(path.back()) && cells_[path.back()].up >= 0) path.push_back(cells_[path.back()].up);
      std::ranges::reverse(path);
      AddRiver(path, drainage_.Receiver(*mouth));
    }
  }

  Station MouthAt(int cell) {
    const RiverCell& end = cells_[cell];
    if (IsLake(cell)) return {PlaceOf(cell), waters_.lake_levels.cells[cell]};
    if (end.line >= 0) return waters_.rivers[end.line].stations[end.station];
    return {PlaceOf(cell), std::max(std::min(heights_.cells[cell], end.z), sea_)};
  }

  void AddRiver(const std::vector<int>& path, int end) {
    const Station mouth = MouthAt(end);
    Line line;
    for (const int cell : path) {
      RiverCell& here = cells_[cell];
      here.line = static_cast<int>(waters_.rivers.size());
      here.station = static_cast<int>(line.stations.size());
      line.stations.push_back(
          {PlaceOf(cell), std::max(here.z, mouth.z), WidthFor(drainage_.catchment.cells[cell])});
    }
    line.stations.push_back({mouth.place, mouth.z, line.stations.back().width});
    Straighten(line);
    Finish(std::move(line), IsLake(path.front()));
  }

  void Finish(Line line, bool leaves_lake) {
    std::vector<Station>& stations = line.stations;
    for (size_t i = 0; i < stations.size(); ++i) {
      Station& station = stations[i];
      if (i > 0) station.z = std::min(station.z, stations[i - 1].z);
      const float sill = leaves_lake ? 0.03F + 0.97F * Ramp(2, kSillStations, static_cast<float>(i)) : 1;
      station.depth = sill * (0.1F * station.width + 0.12F * spring_width_);
    }
    if (world_.erosion.enabled) {
      Meander(static_cast<float>(world_.water.meander), barred_, cell_m_,
              Random(world_.site.seed, "meanders"), line);
    }
    if (world_.erosion.enabled && world_.erosion.coasts && stations.back().z <= sea_) OpenEstuary(line);
    waters_.rivers.push_back(std::move(line));
  }

  // It is the topographic wetness index, of Beven and Kirkby (1979), on a scale that follows the springs'.
  void FindWetness() {
    Field& wetness = waters_.wetness = Blank<float>(side_, side_);
    const float per_spring = 1 / std::sqrt(spring_);
    ParallelFor(side_, [&](int y) {
      const RowSlopes slopes(heights_, cell_m_, y);
      for (int x = 0; x < side_; ++x) {
        const float slope = slopes.Steepest(x);
        wetness.at(x, y) =
            Saturate(0.42F + 0.075F * Log2(drainage_.catchment.at(x, y) * per_spring / (slope + 0.01F)));
      }
    });
    Smooth(wetness, 3);
  }

  const World& world_;
  const Field& heights_;
  const Guides& guides_;
  int side_;
  float cell_m_;
  float sea_;
  bool is_file_ = world_.source.kind == Source::Kind::kFile;
  // The catchment at which a river starts, in cells, and its width there.
  float spring_;
  float spring_width_;
  // The heights as rivers see them.
  Field barred_;
  Drainage drainage_;
  std::unordered_map<int, RiverCell> cells_;
  // The catchment of each of the designer's lakes.
  std::map<const Feature*, float> inflows_;
  Waters waters_;
};

}  // namespace

Waters FindWaters(const World& world, const Field& heights, const Guides& guides,
                  std::span<const Course> courses) {
  return WaterFinder(world, heights, guides).Find(courses);
}

}  // namespace kiln::terrain
