// Overrides go through JSON, so that flags and files have one reader.
#include "jobs/sheets/overrides.h"

#include <fmt/core.h>

#include <cmath>

#include "formats/document/json_writer.h"

namespace kiln::sheets {
namespace {

// JSON would take NaN for no value.
JsonValue NumberOf(double value) {
  return std::isfinite(value) ? JsonValue(value) : JsonValue(fmt::format("{}", value));
}

JsonValue JsonOf(const v1::SheetOverrides& given, bool with_cuts) {
  JsonValue json = JsonValue::Object();
  if (with_cuts && given.has_frame_width()) json.Set("w", given.frame_width());
  if (with_cuts && given.has_frame_height()) json.Set("h", given.frame_height());
  if (with_cuts && given.has_frames()) json.Set("frames", given.frames());
  if (given.has_fps()) json.Set("fps", NumberOf(given.fps()));
  if (given.has_anchor()) json.Set("anchor", JsonValue::Array({given.anchor().x(), given.anchor().y()}));
  if (given.has_loop()) json.Set("loop", given.loop());
  if (given.has_emissive()) json.Set("emissive", NumberOf(given.emissive()));
  if (!given.plane().empty()) json.Set("plane", given.plane());
  if (given.has_rows()) json.Set("rows", given.rows());
  if (!given.glow().empty()) json.Set("glow", JsonValue::ArrayOf(given.glow()));
  if (given.has_nudge_tiles()) json.Set("nudge", NumberOf(given.nudge_tiles()));
  if (!given.mount().empty()) json.Set("mount", given.mount());
  if (!given.with_sheets().empty()) json.Set("with", JsonValue::ArrayOf(given.with_sheets()));
  if (given.has_radius_tiles()) json.Set("radius", given.radius_tiles());
  return json;
}

}  // namespace

bool Cuts(const v1::SheetOverrides& overrides) {
  return overrides.has_frame_width() || overrides.has_frame_height() || overrides.has_frames();
}

absl::Status ApplyOverrides(const v1::SheetOverrides& overrides, bool with_cuts, GivenOptions& options) {
  Problems problems;
  if (const auto json = JsonDocument::Parse(JsonOf(overrides, with_cuts).Text(), "", problems))
    ReadOptions(json->root(), options);
  if (!problems.has_errors()) return absl::OkStatus();
  const Problem& first = problems.list().front();
  const std::string& pointer = first.place.where;
  const std::string key = pointer.empty() ? "" : pointer.substr(1, pointer.find('/', 1) - 1);
  return absl::InvalidArgumentError(
      fmt::format("--{}: {}", key.size() == 1 ? "frame-size" : key, first.message));
}

}  // namespace kiln::sheets
