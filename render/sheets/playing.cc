#include "render/sheets/playing.h"

#include <glm/common.hpp>

#include <cmath>

namespace kiln {
namespace {

// The distance along the view from a body's axis to its front.
constexpr double kMobileDepth = 0.6;

std::optional<int> FrameAt(const SheetOptions& options, const SheetSpawn& spawn) {
  if (spawn.held_frame) return std::min(*spawn.held_frame, options.frames - 1);
  // A recording's frame that falls on the start of a sheet's must show it.
  const double passed = std::floor(spawn.seconds * options.fps + 1e-6);
  if (passed < 0 || (!options.loop && passed >= options.frames)) return std::nullopt;
  return static_cast<int>(std::fmod(passed, options.frames));
}

// Returns a heading in eighths of a turn from the right of the screen, anticlockwise.
int EighthsOf(const glm::dvec2& heading) {
  if (heading == glm::dvec2(0)) return 0;
  return static_cast<int>(std::lround(std::atan2(-heading.y, heading.x) * 4 / std::numbers::pi) + 8) % 8;
}

// A frame turns about its anchor's corner, or if its side is odd, about its anchor's middle. So a frame that
// is anchored at its centre covers one square whichever way it faces.
glm::ivec2 TurnedAnchor(const SheetOptions& options, int turns) {
  glm::ivec2 anchor = options.anchor;
  for (int i = 0; i < turns; ++i) anchor = {anchor.y, options.size.x / 2 * 2 - anchor.x};
  return anchor;
}

void PlayOne(const Sheet& sheet, const SheetSpawn& spawn, const Projection& projection,
             std::vector<SheetQuad>& quads) {
  const SheetOptions& options = sheet.options;
  const std::optional<int> frame = FrameAt(options, spawn);
  if (!frame) return;
  const auto snapped = [&](const glm::dvec3& point) {
    return glm::ivec2(glm::floor(projection.ToScreen(point) + 0.5));
  };
  const int eighths = options.turns() ? EighthsOf(projection.ToScreen(spawn.facing)) : 0;
  const double bearing = BearingOf(spawn.facing).value_or(kSouthBearing);
  const glm::ivec2 anchor = snapped(spawn.base) + snapped(spawn.offset);
  const glm::ivec2 corner = anchor - TurnedAnchor(options, eighths / 2) * spawn.scale;
  const bool stands_off = spawn.is_on_mobile && options.plane == Plane::kBillboard;
  // Heights say just where each pixel is.
  const double nudge = options.heights ? 0 : options.nudge + (stands_off ? kMobileDepth : 0);
  quads.push_back({.sheet = &sheet,
                   .on_screen = Rect::At(corner, options.size * spawn.scale),
                   .anchor_on_screen = anchor,
                   .frame = *frame,
                   .row = options.has_facings ? NearestFacing(bearing, options.rows) : eighths % 2,
                   .turns = eighths / 2,
                   .scale = spawn.scale,
                   .position = spawn.base + spawn.offset + projection.TowardsViewer() * nudge,
                   .floor = spawn.base.z});
}

}  // namespace

void PlaySheet(const SheetSpawn& spawn, const Projection& projection, std::vector<SheetQuad>& quads) {
  PlayOne(*spawn.sheet, spawn, projection, quads);
  for (const Sheet* companion : spawn.sheet->companions) PlayOne(*companion, spawn, projection, quads);
}

}  // namespace kiln
