#include "jobs/bake/paints.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/tree_path.h"
#include "formats/palette/palette_file.h"
#include "jobs/bake/settings.h"
#include "jobs/kit/handover.h"
#include "render/geometry/pose.h"

namespace kiln::bake {
namespace {

// A subsample names its region in one byte.
constexpr size_t kMostRegions = 255;

Rgba Unpacked(uint32_t color) {
  return {static_cast<uint8_t>(color >> 16), static_cast<uint8_t>(color >> 8), static_cast<uint8_t>(color),
          255};
}

pixel::Style StyleOf(const v1::BakeSettings& settings) {
  return {{settings.bands()},
          settings.outline() != "none",
          ParseTypedColor(settings.outline()),
          settings.dither()};
}

// The regions are found at rest, so that baking another clip does not change the colours of the others.
std::vector<pixel::Region> RegionsOf(const Subject& subject) {
  std::vector<Surface> surfaces;
  for (const Figure& figure : subject.figures) {
    const Model& model = subject.models[figure.model];
    Pose pose = RestPose(model);
    for (const Clip& clip : subject.clips) {
      for (const Curve& curve : clip.curves) {
        if (curve.property == Curve::Property::kVisibility) pose.visible[curve.node] = true;
      }
    }
    surfaces.push_back(Flatten(model, pose, figure.scene));
  }
  return pixel::FindRegions(surfaces);
}

void WarnOfForeignColors(const pixel::PaletteWishes& wishes, const std::vector<Rgba>& palette,
                         const Place& place, Problems& problems) {
  std::set<uint32_t> seen;
  for (const Rgba color : wishes.fixed) {
    if (std::ranges::count(palette, color) > 0 || !seen.insert(Packed(color)).second) continue;
    problems.Warning("raw-color", place,
                     fmt::format("#{:06x} is not in the palette, so #{:06x} was used; choose one that is",
                                 Packed(color), Packed(pixel::NearestColor(color, palette))));
  }
}

}  // namespace

std::unique_ptr<pixel::Paints> ChoosePaints(const v1::BakeTask& task, const Subject& subject,
                                            const InputTree& inputs, Problems& problems) {
  if (!IsPixelArt(task.settings())) return nullptr;
  std::vector<Rgba> palette(task.palette_size());
  std::ranges::transform(task.palette(), palette.begin(), Unpacked);
  if (task.settings().has_colors())
    palette = ReadPalette(inputs, JoinPath(kPaletteFolder, kJobPalette), problems);
  std::vector<pixel::Region> regions = RegionsOf(subject);
  if (regions.size() > kMostRegions)
    problems.Error("too-large", {task.models(0), "/materials"},
                   fmt::format("it has over {} ramps; pin fewer", kMostRegions));
  if (problems.has_errors()) return nullptr;
  const pixel::Style style = StyleOf(task.settings());
  if (!palette.empty())
    WarnOfForeignColors(pixel::WishesOf(regions, style), palette, {task.models(0)}, problems);
  return std::make_unique<pixel::Paints>(std::move(regions), style, std::move(palette));
}

absl::Status WriteWishes(const v1::BakeTask& task, const Subject& subject, OutputTree& outputs) {
  const pixel::PaletteWishes wishes = pixel::WishesOf(RegionsOf(subject), StyleOf(task.settings()));
  v1::PaletteWishes message;
  for (const pixel::Swatch& swatch : wishes.swatches) {
    v1::PaletteWishes::Swatch& entry = *message.add_swatches();
    for (int i = 0; i < 3; ++i) entry.add_oklab(swatch.color[i]);
    entry.set_weight(swatch.weight);
  }
  for (const Rgba color : wishes.fixed) message.add_fixed(Packed(color));
  return outputs.Write(JoinPath(kHandoverFolder, task.name()), message.SerializeAsString());
}

absl::Status WriteJobPalette(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                             OutputTree& outputs) {
  pixel::PaletteWishes wishes;
  // The sprites are taken by name, so that their order on the command line does not matter.
  for (const std::string& name : std::set(task.palette_of().begin(), task.palette_of().end())) {
    v1::PaletteWishes message;
    message.ParseFromString(inputs.Read(name, context.problems()).value_or(""));
    for (const v1::PaletteWishes::Swatch& swatch : message.swatches()) {
      if (swatch.oklab_size() == 3)
        wishes.swatches.push_back({{swatch.oklab(0), swatch.oklab(1), swatch.oklab(2), 0}, swatch.weight()});
    }
    std::ranges::transform(message.fixed(), std::back_inserter(wishes.fixed), Unpacked);
  }
  const std::vector<Rgba> palette = pixel::MakePalette(wishes, task.settings().colors());
  if (std::ssize(palette) > task.settings().colors()) {
    return context.Refuse(
        "bad-value", {},
        fmt::format("pinned ramps and outlines have {} colours, which is more than --colors; raise it",
                    palette.size()));
  }
  const std::string text = GimpPaletteText(palette);
  KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(kHandoverFolder, kJobPalette), text));
  return outputs.Write(kJobPalette, text);
}

}  // namespace kiln::bake
