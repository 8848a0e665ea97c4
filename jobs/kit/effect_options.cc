#include "jobs/kit/effect_options.h"

#include <algorithm>

#include "base/text.h"
#include "formats/palette/typed_color.h"
#include "formats/sprite/views.h"

namespace kiln {

absl::Status CheckEffectOptions(const v1::EffectOptions& options, bool bakes_sheets) {
  KILN_RETURN_IF_ERROR(
      Require(options.style() == v1::EffectOptions::STYLE_PIXEL ||
                  (options.palette_file().empty() && options.outline().empty() && !options.dither()),
              "--palette-file, --outline and --dither need --style pixel"));
  KILN_RETURN_IF_ERROR(Require(IsOutlineChoice(options.outline()),
                               "--outline must be none, colored or a colour such as 1a1c2c"));
  if (bakes_sheets) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(
      Require(!options.has_facings() && !options.heights(), "--facings and --heights need --sheet"));
  return Require(options.parts_size() <= 1 && std::ranges::count(options.parts(), kAllParts) == 0,
                 "a recording shows one --part; more need --sheet");
}

Projection ProjectionOf(const v1::EffectOptions& options, int tile_px) {
  const auto* named = std::ranges::find(kViewNames, AsciiLower(options.projection()));
  return ProjectionOf(static_cast<NamedView>(named == kViewNames.end() ? 0 : named - kViewNames.begin()),
                      tile_px, options.has_pitch() ? std::optional(options.pitch()) : std::nullopt,
                      options.has_yaw() ? std::optional(options.yaw()) : std::nullopt);
}

}  // namespace kiln
