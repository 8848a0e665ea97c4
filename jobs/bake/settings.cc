#include "jobs/bake/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/sprite/views.h"

namespace kiln::bake {

using Settings = v1::BakeSettings;

void Overlay(const Settings& over, Settings& settings) {
  for (const OptionField& option : OptionsOf(over)) {
    if (!option.about().adds_up() && option.about().repeated() && option.IsSet(over)) option.Clear(settings);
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

void ForEachModel(Settings& settings, const std::function<void(std::string&)>& visit) {
  for (v1::Attachment& attachment : *settings.mutable_attach()) visit(*attachment.mutable_model());
  for (std::string& model : *settings.mutable_clips_from()) visit(model);
  for (v1::Layer& layer : *settings.mutable_layers()) {
    if (!layer.model().empty()) visit(*layer.mutable_model());
  }
}

LayerIndex IndexOf(const Settings& settings) {
  LayerIndex index;
  for (const v1::Layer& layer : settings.layers())
    index.layers.push_back({layer.name(), {layer.hides().begin(), layer.hides().end()}});
  for (const v1::Skin& skin : settings.skins()) index.skins.push_back(skin.name());
  for (const v1::Outfit& outfit : settings.outfits())
    index.outfits.push_back({outfit.name(), {outfit.wears().begin(), outfit.wears().end()}});
  return index;
}

bool IsSelected(const std::string& sprite, const v1::BakeJob& job) {
  const auto picks = [&](const std::string& pattern) { return MatchesGlob(pattern, sprite); };
  return job.only().empty() || std::ranges::any_of(job.only(), picks);
}

std::string WhyNotTypedName(std::string_view name) {
  // A scene would take a backslash for a folder's end and a star for a glob, and other jobs skip hidden
  // folders.
  if (Printable(name) == name && name.find_first_of("/\\*") == std::string_view::npos &&
      !name.starts_with('.'))
    return "";
  return fmt::format(
      R"("{}" cannot name a sprite's folder; give a name with no leading dot, control character, /, \ or *)",
      Printable(name, 100));
}

}  // namespace kiln::bake
