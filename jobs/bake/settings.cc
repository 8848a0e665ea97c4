#include "jobs/bake/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/limits.h"

namespace kiln::bake {
namespace {

using Settings = v1::BakeSettings;

constexpr int kMaxListLength = 1000;

class FaultFinder {
 public:
  void Expect(bool holds, const char* key, const std::string& complaint) {
    if (!holds) faults.push_back({key, complaint});
  }

  void ExpectWithin(const char* key, double value, double min, double max) {
    Expect(value >= min && value <= max, key, fmt::format("must be from {} to {}, not {}", min, max, value));
  }

  void ExpectSize(const char* key, double value) {
    Expect(std::isfinite(value) && value > 0, key, fmt::format("must be a number above 0, not {}", value));
  }

  std::vector<SettingFault> faults;
};

void CheckValues(const Settings& settings, FaultFinder& finder) {
  const int frames = settings.frames();
  finder.Expect(frames == 1 || frames == 4 || frames == 8, "frames",
                fmt::format("must be 1, 4 or 8, not {}", frames));
  finder.ExpectWithin("supersample", settings.supersample(), 1, 16);
  finder.ExpectSize(settings.has_scale() ? "scale" : "fit",
                    settings.has_scale() ? settings.scale() : settings.fit_units());
  finder.ExpectWithin("wang", settings.wang_p(), 0, 1);
  finder.ExpectWithin("footprint", settings.footprint_x(), 1, limits::kFootprint);
  finder.ExpectWithin("footprint", settings.footprint_y(), 1, limits::kFootprint);
  finder.ExpectWithin("fps", settings.fps(), 0.01, 240);
  finder.ExpectWithin("tile", settings.tile_px(), 4, limits::kTilePx);
  // A neighbouring cell lies half a tile across and half a tile down, which must be whole texels.
  const int unit = settings.projection() == Settings::PROJECTION_DIMETRIC ? 4 : 2;
  finder.Expect(settings.tile_px() % unit == 0, "tile",
                fmt::format("must be a multiple of {} for tiles to join, not {}", unit, settings.tile_px()));
  finder.Expect(Settings::BackMode_IsValid(settings.back_mode()), "back_mode",
                "is not one that this Kiln knows");
  finder.Expect(Settings::Projection_IsValid(settings.projection()), "projection",
                "is not one that this Kiln knows");
  for (const auto& [key, length] : {std::pair("hide", settings.hide_size()),
                                    {"vanish", settings.vanish_size()},
                                    {"clip", settings.clips_size()},
                                    {"attach", settings.attach_size()},
                                    {"clips_from", settings.clips_from_size()},
                                    {"materials", settings.materials_size()}}) {
    finder.Expect(length <= kMaxListLength, key,
                  fmt::format("may be given at most {} times", kMaxListLength));
  }
}

void CheckOverride(const v1::MaterialOverride& change, FaultFinder& finder) {
  for (const auto* color : {&change.color(), &change.emissive()}) {
    finder.Expect(color->empty() || color->size() == 3, "materials", "must have three numbers to a colour");
    for (const double share : *color) finder.ExpectWithin("materials", share, 0, 1);
  }
  for (const double share : {change.metallic(), change.roughness(), change.specular()}) {
    finder.ExpectWithin("materials", share, 0, 1);
  }
  finder.ExpectWithin("materials", change.emissive_strength(), 0, 1e6);
}

}  // namespace

std::vector<SettingFault> FindFaults(const Settings& settings) {
  const Settings whole = WithDefaults(settings);
  FaultFinder finder;
  CheckValues(whole, finder);
  for (const v1::MaterialOverride& change : whole.materials()) CheckOverride(change, finder);
  finder.Expect(!whole.variants() || whole.frames() == 1, "frames",
                "must be 1 for variants, which take the place of facings");
  finder.Expect(!whole.variants() || whole.clips().empty(), "clip",
                "cannot be baked as variants, which are static");
  return finder.faults;
}

void Overlay(const Settings& over, Settings& settings) {
  if (!over.hide().empty()) settings.clear_hide();
  if (!over.vanish().empty()) settings.clear_vanish();
  if (!over.clips().empty()) settings.clear_clips();
  if (!over.attach().empty()) settings.clear_attach();
  if (!over.clips_from().empty()) settings.clear_clips_from();
  settings.MergeFrom(over);
}

Settings WithDefaults(const Settings& settings) {
  Settings whole;
  whole.set_frames(1);
  whole.set_supersample(4);
  whole.set_scale(1);
  whole.set_back_mode(Settings::BACK_MODE_OPPOSITE);
  whole.set_projection(Settings::PROJECTION_OBLIQUE);
  whole.set_tile_px(32);
  whole.set_footprint_x(1);
  whole.set_footprint_y(1);
  whole.set_fps(12);
  whole.MergeFrom(settings);
  whole.set_variants(MakesVariants(settings));
  whole.set_ground(settings.ground() || settings.has_wang_p());
  whole.set_bare(settings.bare());
  whole.set_in_place(settings.in_place());
  whole.set_atlas(settings.atlas());
  whole.set_skip_missing(settings.skip_missing());
  if (settings.variant().empty()) whole.clear_variant();
  return whole;
}

std::string WhyNotTypedName(std::string_view name) {
  // A scene would take a backslash for a folder's end, and a star for a glob.
  if (Printable(name) == name && name.find_first_of("/\\*") == std::string_view::npos) return "";
  return fmt::format(
      R"("{}" cannot name a sprite's folder; give a name with no control character, /, \ or *)",
      Printable(name, 100));
}

std::optional<Settings::BackMode> BackModeNamed(std::string_view name) {
  if (AsciiLower(name) == "peel") return Settings::BACK_MODE_PEEL;
  return AsciiLower(name) == "opposite" ? std::optional(Settings::BACK_MODE_OPPOSITE) : std::nullopt;
}

std::optional<Settings::Projection> ProjectionNamed(std::string_view name) {
  if (AsciiLower(name) == "dimetric") return Settings::PROJECTION_DIMETRIC;
  return AsciiLower(name) == "oblique" ? std::optional(Settings::PROJECTION_OBLIQUE) : std::nullopt;
}

std::optional<v1::Attachment> ParseAttachment(std::string_view text) {
  const size_t at = text.rfind('@');
  if (at == std::string_view::npos || at == 0 || at + 1 == text.size() || !IsUtf8(text.substr(at))) {
    return std::nullopt;
  }
  v1::Attachment attachment;
  attachment.set_model(std::string(text.substr(0, at)));
  attachment.set_node(std::string(text.substr(at + 1)));
  return attachment;
}

}  // namespace kiln::bake
