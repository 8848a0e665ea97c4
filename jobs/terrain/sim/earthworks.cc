#include "jobs/terrain/sim/earthworks.h"

#include "jobs/terrain/sim/spawn_pad.h"

namespace kiln::terrain {
namespace {

constexpr float kBankSlope = 0.3F;
constexpr float kCutSlope = 0.9F;
constexpr float kFillSlope = 0.6F;
// A line this many cells to either side leaves no gap, whichever way it runs.
constexpr float kLeastRadius = 0.75F;

// Returns how far a bank has risen, this far from its foot. It steepens, so that it soon meets any ground.
float BankRise(float distance, float slope, float size) {
  const float out = std::max(distance, 0.0F);
  return out * (slope + out / (6 * size));
}

class Earthworks {
 public:
  Earthworks(const World& world, const Basis& basis, Patch& patch)
      : world_(world),
        basis_(basis),
        patch_(patch),
        site_(world.site.WithSide(patch.window.side)),
        cell_m_(static_cast<float>(site_.cell_m)),
        sea_(static_cast<float>(site_.sea_level_m)),
        // Water must be deep enough to show in 16 bits.
        film_(static_cast<float>(2 * world.elevations.span() / 65535)),
        digs_(world.DigsBeds()) {}

  void Run() {
    const Rect& area = patch_.window.area;
    patch_.water = Tabulate(area.width, area.height, [](int, int) { return -INFINITY; });
    if (!basis_.lake_levels.cells.empty())
      ForEachCell(area.width, area.height, [this](int x, int y) { FillLake(x, y); });
    const double pad = world_.SpawnPadM();
    LevelSpawnPad(pad, basis_.spawn_m, site_, patch_.window, patch_.heights);
    for (Field* trace : {&patch_.traces.change, &patch_.traces.flow})
      LevelSpawnPad(pad, 0, site_, patch_.window, *trace);
    const std::vector<Segment> rivers = SegmentsOf(basis_.rivers, [&](const Station& station) {
      return RadiusOf(station.width) + 4 * BankSizeOf(station.width);
    });
    const std::vector<Segment> roads = SegmentsOf(basis_.roads, [&](const Station& station) {
      return RadiusOf(station.width) + 3 * (station.depth + station.width + cell_m_);
    });
    if (digs_) RaiseBanks(rivers);
    GradeRoads(roads);
    DigRivers(rivers);
    if (!roads.empty()) SurfaceRoads(roads);
    // A bank may have reached the pad, whose own disc must stay level.
    if (pad > 0)
      ForEachWithin(patch_.window, pad / cell_m_,
                    [this](int x, int y, double /*distance*/) { patch_.heights.at(x, y) = basis_.spawn_m; });
    Clamp(world_.elevations.min, world_.elevations.max, patch_.heights);
    ForEachCell(area.width, area.height, [&patch = patch_, sea = sea_](int x, int y) {
      const float level = std::max(patch.water.at(x, y), sea);
      patch.water.at(x, y) = patch.heights.at(x, y) < level ? level : -INFINITY;
    });
  }

 private:
  float RadiusOf(float width) const { return std::max(width / 2, kLeastRadius * cell_m_); }
  float BankSizeOf(float width) const { return std::max(0.7F * width, cell_m_); }

  // What is dug counts as wear, and what is heaped up as deposit.
  void Move(int x, int y, float height) {
    if (!patch_.traces.change.cells.empty())
      patch_.traces.change.at(x, y) += height - patch_.heights.at(x, y);
    patch_.heights.at(x, y) = height;
  }
  void CutTo(int x, int y, float height) {
    if (height < patch_.heights.at(x, y)) Move(x, y, height);
  }
  void FillTo(int x, int y, float height) {
    if (height > patch_.heights.at(x, y)) Move(x, y, height);
  }

  // The coarse grid decides where the shore lies, so that finer detail can neither drain a lake nor dam it.
  void FillLake(int x, int y) {
    const glm::dvec2 place = glm::dvec2(patch_.window.area.corner() + glm::ivec2(x, y)) *
                             ((basis_.window.side - 1.0) / (patch_.window.side - 1));
    const glm::ivec2 cell = glm::min(glm::ivec2(place), basis_.window.side - 2);
    const glm::vec2 share(place - glm::dvec2(cell));
    const auto corner = [&, first = cell - basis_.window.area.corner()](const Field& field, int dx, int dy) {
      return field.at(first.x + dx, first.y + dy);
    };
    const Field& levels = basis_.lake_levels;
    const float level =
        std::max({corner(levels, 0, 0), corner(levels, 1, 0), corner(levels, 0, 1), corner(levels, 1, 1)});
    if (std::isinf(level)) return;
    const Field& depths = basis_.lake_depths;
    const float depth = Mix(Mix(corner(depths, 0, 0), corner(depths, 1, 0), share.x),
                            Mix(corner(depths, 0, 1), corner(depths, 1, 1), share.x), share.y);
    if (digs_) depth > 0 ? CutTo(x, y, level - 0.5F * depth - film_) : FillTo(x, y, level + film_);
    if (patch_.heights.at(x, y) < level) patch_.water.at(x, y) = level;
  }

  bool IsWet(int x, int y) const { return patch_.heights.at(x, y) < std::max(patch_.water.at(x, y), sea_); }

  // A river that runs above the ground beside it gets a levee.
  void RaiseBanks(std::span<const Segment> rivers) {
    ForEachBeside(
        rivers, patch_.window, cell_m_, [this](int x, int y, const Beside& river, const Segment& at) {
          if (IsWet(x, y)) return;
          const float size = BankSizeOf(river.width);
          const float crest =
              river.z + film_ + 0.25F * river.depth - std::max(at.Fall() - 0.02F, 0.0F) * river.distance;
          FillTo(x, y, crest - BankRise(river.distance - RadiusOf(river.width) - size, 0.15F, size));
        });
  }

  // The bed is flat across its middle, so that it falls steadily however its cells lie.
  void DigRivers(std::span<const Segment> rivers) {
    ForEachBeside(rivers, patch_.window, cell_m_, [this](int x, int y, const Beside& river, const Segment&) {
      const float radius = RadiusOf(river.width);
      float& water = patch_.water.at(x, y);
      if (river.distance > radius) {
        const float bank =
            river.z + film_ + BankRise(river.distance - radius, kBankSlope, 0.7F * river.width);
        if (digs_) CutTo(x, y, bank);
        return;
      }
      const float flat = std::max(0.55F * radius, kLeastRadius * cell_m_);
      if (digs_) CutTo(x, y, river.z - film_ - river.depth * Ramp(1.01F * radius, flat, river.distance));
      const float surface = digs_ ? river.z : std::max(river.z, patch_.heights.at(x, y) + film_);
      // Where two meet, the lower holds, but a lake stays level.
      if (std::isinf(water) || (water > surface && !IsLakeLevel(water))) water = surface;
    });
  }

  bool IsLakeLevel(float level) const { return std::ranges::binary_search(lake_levels_, level); }

  void GradeRoads(std::span<const Segment> roads) {
    for (const bool fills : {true, false}) {
      ForEachBeside(roads, patch_.window, cell_m_, [&](int x, int y, const Beside& road, const Segment& at) {
        if (at.from.is_bridge) return;
        const float out = road.distance - RadiusOf(road.width);
        const float size = road.depth + road.width + cell_m_;
        fills ? FillTo(x, y, road.z - BankRise(out, kFillSlope, size))
              : CutTo(x, y, road.z + BankRise(out, kCutSlope, size));
      });
    }
  }

  // Each cell takes the level of the nearest stretch. Until the end, the map holds how near that is.
  void SurfaceRoads(std::span<const Segment> roads) {
    Gray8Image& map = patch_.roads = Blank<uint8_t>(patch_.heights.width, patch_.heights.height);
    ForEachBeside(roads, patch_.window, cell_m_, [&](int x, int y, const Beside& road, const Segment& at) {
      const float out = road.distance / RadiusOf(road.width);
      if (out > 1) return;
      const auto nearness =
          static_cast<uint8_t>(2 * static_cast<int>(127 - 125 * out) + (at.from.is_bridge ? 0 : 1));
      if (nearness <= map.at(x, y)) return;
      map.at(x, y) = nearness;
      if (!at.from.is_bridge && !IsWet(x, y)) Move(x, y, road.z);
    });
    for (uint8_t& cell : map.cells) cell = cell == 0 ? 0 : cell % 2 == 1 ? kRoadLevel : kBridgeLevel;
  }

  std::vector<float> SortedLakeLevels() const {
    std::vector<float> levels;
    levels.reserve(basis_.lakes.size());
    for (const Lake& lake : basis_.lakes) levels.push_back(lake.level_m);
    std::ranges::sort(levels);
    return levels;
  }

  const World& world_;
  const Basis& basis_;
  Patch& patch_;
  Site site_;
  float cell_m_;
  float sea_;
  float film_;
  bool digs_;
  std::vector<float> lake_levels_ = SortedLakeLevels();
};

}  // namespace

void AddEarthworks(const World& world, const Basis& basis, Patch& patch) {
  Earthworks(world, basis, patch).Run();
}

}  // namespace kiln::terrain
