#include "jobs/bake/paints.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/tree_path.h"
#include "formats/palette/palette_file.h"
#include "formats/palette/typed_color.h"
#include "jobs/bake/steps.h"
#include "jobs/kit/handover.h"
#include "render/geometry/pose.h"

namespace kiln::bake {
namespace {

// A subsample names its region in one byte.
constexpr size_t kMostRegions = 255;
constexpr const char* kWishesFile = "wishes";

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

// Colours are chosen at rest, so that baking another clip does not change those of the others. A model that
// appears only during its clips has everything shown.
std::vector<Surface> RestSurfacesOf(const Subject& subject) {
  std::vector<Surface> surfaces;
  for (const Figure& figure : subject.figures) {
    const Model& model = subject.models[figure.model];
    Pose pose = RestPose(model);
    if (!surfaces.emplace_back(Flatten(model, pose, figure.scene)).parts.empty()) continue;
    pose.visible.assign(pose.visible.size(), true);
    surfaces.back() = Flatten(model, pose, figure.scene);
  }
  return surfaces;
}

// Returns the regions that a take has besides the usual ones, through its materials or the nodes that it
// shows.
std::vector<pixel::Region> RegionsOfTake(const Take& take, const Subject& subject,
                                         std::span<const pixel::Region> usual) {
  const Model& model = subject.models[take.model];
  Pose pose = RestPose(model);
  const std::vector<bool> at_rest = pose.visible;
  for (const Curve& curve : take.clip.curves) {
    if (curve.property == Curve::Property::kVisibility) pose.visible[curve.node] = true;
  }
  if (take.model == 0 && pose.visible == at_rest) return {};
  const Surface surface = Flatten(model, pose);
  return pixel::RegionsBeyond(pixel::FindRegions({&surface, 1}), usual);
}

std::vector<Rgba> ParseColors(const google::protobuf::RepeatedPtrField<std::string>& texts) {
  std::vector<Rgba> colors;
  for (const std::string& text : texts) colors.push_back(ParseTypedColor(text).value_or(Rgba{.a = 255}));
  return colors;
}

// `colors` is one colour, or a ramp. A sprite's own palette has no claim on a tint, which may be any colour.
SpriteTint TintOf(const std::string& name, const std::vector<Rgba>& colors, const pixel::Paints* paints) {
  SpriteTint tint{name, colors[colors.size() / 2]};
  if (paints == nullptr) return tint;
  const pixel::Region region = pixel::RegionOfColors(colors);
  tint.ramp =
      paints->has_own_palette ? pixel::IdealRamp(region, paints->style.tones) : paints->RampOf(region);
  return tint;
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

std::vector<Rgba> SpritePaints::Palette(const SpriteFacts& sprite) const {
  if (!usual) return {};
  std::vector<Rgba> colors = usual->palette;
  const auto add = [&](const std::vector<Rgba>& more) {
    std::ranges::copy_if(more, std::back_inserter(colors),
                         [&](Rgba color) { return std::ranges::count(colors, color) == 0; });
  };
  for (const std::unique_ptr<pixel::Paints>& paints : by_take) {
    if (paints) add(paints->palette);
  }
  for (const SpriteTint& tint : sprite.tints) add(tint.ramp);
  return colors;
}

SpritePaints ChoosePaints(const v1::BakeTask& task, const Subject& subject, const InputTree& inputs,
                          Problems& problems) {
  if (!IsPixelArt(task.settings())) return {};
  std::vector<Rgba> palette(task.palette_size());
  std::ranges::transform(task.palette(), palette.begin(), Unpacked);
  if (task.settings().has_colors())
    palette = ReadPalette(inputs, JoinPath(kPaletteFolder, kJobPalette), problems);
  if (problems.has_errors()) return {};
  const pixel::Style style = StyleOf(task.settings());
  const std::vector<pixel::Region> usual = pixel::FindRegions(RestSurfacesOf(subject));
  const auto paints_with = [&](std::span<const pixel::Region> more) {
    auto paints = std::make_unique<pixel::Paints>(style, palette);
    paints->Add(usual);
    if (!more.empty()) paints->Add(more);
    if (paints->regions.size() > kMostRegions)
      problems.Error("too-large", {task.models(0), "/materials"},
                     fmt::format("it has over {} ramps; pin fewer", kMostRegions));
    if (!palette.empty())
      WarnOfForeignColors(pixel::WishesOf(paints->regions, style), palette, {task.models(0)}, problems);
    return paints;
  };
  SpritePaints chosen{paints_with({})};
  for (const Take& take : subject.takes) {
    const std::vector<pixel::Region> more = RegionsOfTake(take, subject, usual);
    chosen.by_take.push_back(more.empty() ? nullptr : paints_with(more));
  }
  return chosen;
}

void AddTints(const v1::BakeSettings& settings, const Subject& subject, BakeOptions& options) {
  for (const v1::Tint& rule : settings.tints()) {
    const auto known = std::ranges::find(options.tints, rule.name(), &SpriteTint::name);
    options.tint_rules.push_back({static_cast<int>(known - options.tints.begin()), ParseColors(rule.colors()),
                                  static_cast<float>(WithDefaults(rule).tolerance())});
    if (known == options.tints.end()) options.tints.push_back({rule.name()});
  }
  if (options.tints.empty()) return;
  const TintFinder finder(options.tint_rules);
  const std::vector<Surface> surfaces = RestSurfacesOf(subject);
  for (int i = 0; i < std::ssize(options.tints); ++i) {
    // A colour that was typed is the same in every layer, so they keep their shades relative to each other.
    const std::vector<Rgba>& typed = std::ranges::find(options.tint_rules, i, &TintRule::tint)->colors;
    const Rgba color = typed.empty() ? MeanColorOfTint(i, finder, surfaces).value_or(Rgba{128, 128, 128, 255})
                                     : typed.front();
    options.tints[i] = TintOf(options.tints[i].name, {color}, options.paints);
  }
}

std::vector<SpriteTint> TintsOfSkin(const v1::Skin& skin, const pixel::Paints* paints) {
  std::vector<SpriteTint> tints;
  for (const v1::Skin::Color& color : skin.tints())
    tints.push_back(TintOf(color.name(), ParseColors(color.ramp()), paints));
  return tints;
}

absl::Status WriteWishes(const v1::BakeTask& task, const Subject& subject, OutputTree& outputs) {
  const std::vector<pixel::Region> usual = pixel::FindRegions(RestSurfacesOf(subject));
  std::vector<pixel::Region> regions = usual;
  for (const Take& take : subject.takes)
    std::ranges::copy(RegionsOfTake(take, subject, usual), std::back_inserter(regions));
  for (const v1::Skin::Color& color : task.skin().tints())
    regions.push_back(pixel::RegionOfColors(ParseColors(color.ramp())));
  const pixel::PaletteWishes wishes = pixel::WishesOf(regions, StyleOf(task.settings()));
  v1::PaletteWishes message;
  for (const pixel::Swatch& swatch : wishes.swatches) {
    v1::PaletteWishes::Swatch& entry = *message.add_swatches();
    for (int i = 0; i < 3; ++i) entry.add_oklab(swatch.color[i]);
    entry.set_weight(swatch.weight);
  }
  for (const Rgba color : wishes.fixed) message.add_fixed(Packed(color));
  return outputs.Write(JoinPath(kHandoverFolder, JoinPath(OutputFolderOf(task), kWishesFile)),
                       message.SerializeAsString());
}

absl::Status WriteJobPalette(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                             OutputTree& outputs) {
  pixel::PaletteWishes wishes;
  // The sprites are taken by name, so that their order on the command line does not matter.
  for (const std::string& name : std::set(task.palette_of().begin(), task.palette_of().end())) {
    v1::PaletteWishes message;
    message.ParseFromString(inputs.Read(JoinPath(name, kWishesFile), context.problems()).value_or(""));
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
