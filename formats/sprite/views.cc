#include "formats/sprite/views.h"

#include <fmt/core.h>

#include <cmath>

#include "base/numbers.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"

namespace kiln {
namespace {

constexpr const char* kUnnamedView = "orthographic";

Projection NamedLike(const Projection& projection, size_t view, std::optional<double> yaw) {
  return ProjectionOf(static_cast<NamedView>(view), static_cast<int>(projection.tile_width), std::nullopt,
                      yaw);
}

// Returns the index of the named view that it is at some yaw, or else the number of those.
size_t NumberOfView(const Projection& projection) {
  size_t view = 0;
  while (view < kViewNames.size() && projection != NamedLike(projection, view, projection.yaw)) ++view;
  return view;
}

}  // namespace

Projection ProjectionOf(NamedView view, int tile_px, std::optional<double> pitch, std::optional<double> yaw) {
  constexpr std::array<double, kViewNames.size()> kPitches = {45, 30, Projection::kIsometricPitch, 0, 90};
  const double turn = yaw                        ? Rounded(std::remainder(*yaw, 360), 4) + 0.0
                      : view >= NamedView::kSide ? 0
                                                 : Projection::kDiagonalYaw;
  if (view == NamedView::kOblique && !pitch) return Projection::Oblique(tile_px, turn);
  return Projection::Orthographic(tile_px, pitch ? Rounded(*pitch, 4) : kPitches[static_cast<int>(view)],
                                  turn);
}

void WriteProjection(const Projection& projection, JsonValue& json) {
  const size_t view = NumberOfView(projection);
  json.Set("projection", view < kViewNames.size() ? kViewNames[view] : kUnnamedView);
  json.Set("tile_w", projection.tile_width);
  json.Set("tile_h", Rounded(projection.tile_height, 4));
  if (view <= static_cast<size_t>(NamedView::kDimetric) &&
      projection == NamedLike(projection, view, std::nullopt))
    return;
  if (view != static_cast<size_t>(NamedView::kOblique)) json.Set("pitch", Rounded(projection.Pitch(), 4));
  json.Set("yaw", projection.yaw);
}

Projection ReadProjection(const JsonNode& root) {
  const bool is_unnamed = root["projection"].Text() == kUnnamedView;
  NamedView view = NamedView::kOblique;
  if (!is_unnamed) ReadInto(root["projection"], view, kViewNames);
  const int width = root["tile_w"].Integer(32, 4, limits::kTilePx);
  std::optional<double> pitch;
  std::optional<double> yaw;
  ReadInto(is_unnamed ? root["pitch"].Required() : root["pitch"], pitch, -90, 90);
  ReadInto(root["yaw"], yaw, -360, 360);
  const Projection projection = ProjectionOf(view, width, is_unnamed ? pitch : std::nullopt, yaw);
  const auto expect = [&](const char* key, double value) {
    if (std::abs(root[key].Number(value) - value) >= 1e-3)
      root[key].Error("bad-value",
                      fmt::format("it must be {:g} in this projection; bake it again", Rounded(value, 4)));
  };
  if (pitch) expect("pitch", projection.Pitch());
  expect("tile_h", projection.tile_height);
  expect("px_per_unit", projection.px_per_unit);
  return projection;
}

std::string DescribeProjection(const Projection& projection) {
  const size_t view = NumberOfView(projection);
  const bool has_usual_yaw =
      view < kViewNames.size() && projection == NamedLike(projection, view, std::nullopt);
  return fmt::format("{} tiles of {:g}x{:g}{}", view < kViewNames.size() ? kViewNames[view] : kUnnamedView,
                     projection.tile_width, Rounded(projection.tile_height, 2),
                     has_usual_yaw ? "" : fmt::format(" at a yaw of {:g}", projection.yaw));
}

}  // namespace kiln
