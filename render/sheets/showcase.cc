#include "render/sheets/showcase.h"

#include <glm/geometric.hpp>

#include <cmath>

#include "render/toon/character.h"

namespace kiln {
namespace {

constexpr double kPauseSeconds = 0.35;
constexpr double kSecondsPerFacing = 0.5;

std::vector<const SheetOptions*> GroupOf(const Sheet& sheet) {
  std::vector<const SheetOptions*> group = {&sheet.options};
  for (const Sheet* companion : sheet.companions) group.push_back(&companion->options);
  return group;
}

// Returns the time between spawns, rounded to half seconds so that it is whole frames at any usual rate.
double PeriodOf(const Sheet& sheet) {
  if (sheet.options.loop) return INFINITY;
  double longest = 0;
  for (const SheetOptions* options : GroupOf(sheet)) longest = std::max(longest, options->seconds());
  return std::max(std::ceil(2 * (longest + kPauseSeconds)) / 2, 1.0);
}

}  // namespace

Showcase::Showcase(const Sheet& sheet, std::shared_ptr<const Character> fighter,
                   std::shared_ptr<const Character> creature, std::optional<int> held_frame,
                   const Projection& projection)
    : sheet_(sheet),
      projection_(projection),
      layout_(LayOutShowcase(GroupOf(sheet), projection)),
      figure_(std::move(layout_.mount == Mount::kBody ? creature : fighter)),
      held_frame_(held_frame),
      period_(PeriodOf(sheet)) {}

// Moves the spawn anticlockwise round an octagon on the ground, starting along its near side.
void Showcase::Fly(double seconds, SheetSpawn& spawn) const {
  const double legs = std::fmod(seconds / kSecondsPerFacing + 1e-6, 8);
  const double angle = std::floor(legs) * std::numbers::pi / 4;
  const glm::dvec3 right = projection_.Right();
  const glm::dvec3 heading = right * std::cos(angle) + glm::dvec3(right.y, -right.x, 0) * std::sin(angle);
  const glm::dvec3 outwards(-heading.y, heading.x, 0);
  const glm::dvec3 place =
      outwards * (1 + std::numbers::sqrt2) / 2.0 + heading * (legs - std::floor(legs) - 0.5);
  spawn.base = place * (ShowcaseLayout::kCircuitSide / projection_.Scale());
  spawn.facing = heading;
}

Actor Showcase::FigureAt(double seconds, double since_spawn) const {
  const bool flinches = layout_.mount == Mount::kBody && std::isfinite(period_) && !held_frame_ &&
                        since_spawn < figure_->SecondsOf("flinch");
  const double idle = std::max(figure_->SecondsOf("idle"), 1e-3);
  const double into = flinches ? since_spawn : held_frame_ ? 0 : std::fmod(seconds, idle);
  return {.character = figure_.get(),
          .action = flinches ? "flinch" : "idle",
          .step = static_cast<int>(std::lround(into * Character::kStepsPerSecond)),
          .position = projection_.AtLevel(layout_.figure, 0),
          .facing = glm::normalize(layout_.mount == Mount::kBody ? glm::vec2(0.2F, 1) : glm::vec2(1, 0.2F))};
}

StageFrame Showcase::At(double seconds) const {
  const double since_spawn = std::fmod(seconds + 1e-9, period_);
  SheetSpawn spawn{.sheet = &sheet_,
                   .offset = {0, 0, HeightOf(layout_.mount)},
                   .is_on_mobile = layout_.figure == glm::ivec2(0),
                   .seconds = since_spawn,
                   .held_frame = held_frame_};
  const SheetOptions& options = sheet_.options;
  if (layout_.mount == Mount::kHand) {
    Fly(seconds, spawn);
  } else if (options.has_facings) {
    const double turns = seconds / (std::isfinite(period_) ? period_ : std::max(options.seconds(), 1.0));
    spawn.facing = FacingMatrix(static_cast<int>(std::fmod(turns + 1e-9, options.rows)), options.rows)[2];
  }
  StageFrame stage{.focus = projection_.AtLevel(layout_.bounds.middle(), 0),
                   .actors = {FigureAt(seconds, since_spawn)}};
  if (options.has_facings && layout_.mount == Mount::kFeet) stage.actors[0].facing = spawn.facing;
  PlaySheet(spawn, projection_, stage.sheets);
  return stage;
}

}  // namespace kiln
