#include "jobs/bake/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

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
  const int unit = whole.projection() == Settings::PROJECTION_DIMETRIC ? 4 : 2;
  expect(whole.tile_px() % unit == 0, "--tile",
         fmt::format("must be a multiple of {} for tiles to join, not {}", unit, whole.tile_px()));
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
  return whole;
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
