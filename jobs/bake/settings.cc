#include "jobs/bake/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/sprite/views.h"

namespace kiln::bake {

using Settings = v1::BakeSettings;

std::vector<Conflict> FindConflicts(const Settings& settings) {
  const Settings whole = Normalized(settings);
  std::vector<Conflict> conflicts;
  const auto expect = [&](bool holds, std::string_view flag, const std::string& complaint) {
    if (!holds)
      conflicts.push_back({&*std::ranges::find(OptionsOf(whole), flag, &OptionField::flag), complaint});
  };
  // A neighbouring cell lies half a tile across and half a tile down, which must be whole texels.
  const bool has_own_angles = whole.has_pitch() || whole.has_yaw();
  const int unit = whole.projection() == Settings::PROJECTION_DIMETRIC ? 4 : 2;
  const bool tiles_fit =
      whole.tile_px() % unit == 0 || has_own_angles || whole.projection() > Settings::PROJECTION_DIMETRIC;
  expect(tiles_fit, "--tile",
         fmt::format("must be a multiple of {} for tiles to join, not {}", unit, whole.tile_px()));
  const Projection projection = ProjectionOf(whole);
  const char* ground = whole.has_wang_p() ? "--wang" : "--ground";
  expect(!whole.ground() || !tiles_fit || projection.HasWholeTiles(), ground,
         "needs tiles of an even number of pixels each way, at a yaw of 0 or 45, as oblique, dimetric and "
         "top-down have");
  expect(!whole.ground() || !whole.has_canvas_w(), ground,
         "makes a frame of its cell, so it cannot have a canvas");
  expect(!whole.shadow() || projection.HeightGivesPosition(), "--shadow",
         "needs a pitch of 10 degrees or more, to see the ground");
  expect(whole.has_canvas_w() == whole.has_canvas_h(), "--canvas", "needs a width and a height");
  expect(!whole.has_canvas_w() || 2 * whole.margin() + 6 <= std::min(whole.canvas_w(), whole.canvas_h()),
         "--margin", "leaves no room on the canvas");
  const std::string outline = AsciiLower(settings.outline());
  expect(outline.empty() || outline == "none" || outline == "colored" || ParseTypedColor(outline),
         "--outline",
         "must be none, colored or a colour such as 1a1c2c, not " + Printable(settings.outline(), 100));
  expect(!whole.variants() || whole.frames() == 1, "--frames",
         "must be 1 for variants, which take the place of facings");
  expect(!whole.variants() || whole.clips().empty(), "--clip",
         "cannot be baked as variants, which are static");
  return conflicts;
}

void Overlay(const Settings& over, Settings& settings) {
  for (const OptionField& option : OptionsOf(over)) {
    if (option.about().members().empty() && option.about().repeated() && option.IsSet(over))
      option.Clear(settings);
  }
  if (over.has_projection()) ClearAngles(settings);
  settings.MergeFrom(over);
}

Settings Normalized(const Settings& settings) {
  Settings whole = WithDefaults(settings);
  for (const OptionField& option : OptionsOf(whole)) {
    if (option.is_switch() && !option.IsSet(whole)) option.Add("false", whole).IgnoreError();
  }
  whole.set_variants(MakesVariants(settings));
  whole.set_ground(settings.ground() || settings.has_wang_p());
  if (settings.variant().empty()) whole.clear_variant();
  whole.set_outline(AsciiLower(whole.outline()));
  // A manifest's defaults may give a palette that only some of its sprites use.
  if (!IsPixelArt(whole)) whole.clear_palette_choice();
  return whole;
}

bool HasPixelSettings(const Settings& settings) {
  const auto pins = [](const v1::MaterialOverride& change) { return !change.ramp().empty(); };
  return settings.has_palette() || settings.has_colors() || settings.has_outline() || settings.has_bands() ||
         settings.dither() || std::ranges::any_of(settings.materials(), pins);
}

Projection ProjectionOf(const Settings& settings) {
  static_assert(Settings::Projection_ARRAYSIZE == kViewNames.size() &&
                Settings::PROJECTION_TOP_DOWN == static_cast<int>(NamedView::kTopDown));
  return ProjectionOf(static_cast<NamedView>(settings.projection()), settings.tile_px(),
                      settings.has_pitch() ? std::optional(settings.pitch()) : std::nullopt,
                      settings.has_yaw() ? std::optional(settings.yaw()) : std::nullopt);
}

std::optional<Rgba> ParseTypedColor(const std::string& text) {
  return ParseHexLevels(text.size() == 6 ? '#' + text : text);
}

void ForEachModel(Settings& settings, const std::function<void(std::string&)>& visit) {
  for (v1::Attachment& attachment : *settings.mutable_attach()) visit(*attachment.mutable_model());
  for (std::string& model : *settings.mutable_clips_from()) visit(model);
}

bool IsSelected(const std::string& sprite, const v1::BakeJob& job) {
  const auto picks = [&](const std::string& pattern) { return MatchesGlob(pattern, sprite); };
  return job.only().empty() || std::ranges::any_of(job.only(), picks);
}

std::string WhyNotTypedName(std::string_view name) {
  // A scene would take a backslash for a folder's end, and a star for a glob.
  if (Printable(name) == name && name.find_first_of("/\\*") == std::string_view::npos) return "";
  return fmt::format(
      R"("{}" cannot name a sprite's folder; give a name with no control character, /, \ or *)",
      Printable(name, 100));
}

}  // namespace kiln::bake
