#include "jobs/kit/effect_sheets.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "image/palette.h"
#include "jobs/kit/sheet_index_task.h"
#include "render/effects/shape.h"
#include "render/sheets/effect_bake.h"

namespace kiln {
namespace {

std::string SheetNameOf(const std::string& key, const std::string& part) {
  return part.empty() ? key : key + '_' + part;
}

// A sheet lists its glowing colours. This cuts the glowing texels down to at most 255 colours, and shifts any
// other texel that happens to have one of them.
std::set<uint32_t> SeparateGlowColors(BakedSheet& baked) {
  std::vector<Rgba>& texels = baked.sheet.picture.cells;
  Image glowing(baked.sheet.picture.size());
  for (size_t i = 0; i < texels.size(); ++i) {
    if (texels[i].a > 0 && baked.glows.cells[i] != 0) glowing.cells[i] = ColorOfKey(KeyOfColor(texels[i]));
  }
  const IndexedImage indexed = Quantize(glowing);
  std::set<uint32_t> tones;
  for (const Rgba color : indexed.palette) tones.insert(KeyOfColor(color));
  for (size_t i = 0; i < texels.size(); ++i) {
    const uint8_t index = indexed.indices.cells[i];
    Rgba color = index == kClearIndex ? texels[i] : indexed.palette[index];
    const int away = color.b < 128 ? 1 : -1;
    while (index == kClearIndex && texels[i].a > 0 && tones.contains(KeyOfColor(color))) color.b += away;
    texels[i] = {color.r, color.g, color.b, texels[i].a};
  }
  return tones;
}

// No colour of a given palette may be shifted, so each glows if most of its texels do.
std::set<uint32_t> MostlyGlowingColors(const BakedSheet& baked) {
  std::map<uint32_t, int64_t> votes;
  for (size_t i = 0; i < baked.glows.cells.size(); ++i) {
    const Rgba texel = baked.sheet.picture.cells[i];
    if (texel.a > 0) votes[KeyOfColor(texel)] += baked.glows.cells[i] != 0 ? 1 : -1;
  }
  std::set<uint32_t> tones;
  for (const auto& [tone, lead] : votes) {
    if (lead > 0) tones.insert(tone);
  }
  return tones;
}

Sheet WithGlowColors(BakedSheet baked, bool has_palette) {
  const std::set<uint32_t> tones = has_palette ? MostlyGlowingColors(baked) : SeparateGlowColors(baked);
  SheetOptions& options = baked.sheet.options;
  std::ranges::transform(tones, std::back_inserter(options.glow.emplace()), ColorOfKey);
  if (tones.empty()) options.emissive = 0;
  return std::move(baked.sheet);
}

// A caster that moves has its landing as its first target, and `rest` needs more than one.
bool SuitsOneTarget(const Performance& show) {
  return show.staging.movement == Movement::kStill &&
         std::ranges::none_of(show.effect.layers, [&](const Layer& layer) {
           return layer.cue.part == show.spawn.part && layer.cue.at == Anchor::kRest;
         });
}

}  // namespace

EffectSheetPlanner::EffectSheetPlanner(const v1::EffectOptions& options, const v1::Recording& recording,
                                       Problems& problems)
    : options_(options), recording_(recording), problems_(problems) {
  if (recording.has_seconds() || recording.has_width() || recording.has_zoom() || recording.at_seconds() != 0)
    problems.Warning(
        "ignored-option", {},
        "a sheet has the effect's own size and length, whatever --seconds, --size, --zoom and --at say");
}

v1::EffectSheets EffectSheetPlanner::Order(const std::string& key, const Effect& effect) {
  v1::EffectSheets order;
  order.set_key(key);
  if (recording_.has_fps()) order.set_fps(recording_.fps());
  if (recording_.has_hour()) order.set_hour(recording_.hour());
  for (const std::string& part : PartsAskedFor(effect, options_)) {
    order.add_parts(part);
    const std::string name = SheetNameOf(key, part);
    if (!WhyNotSheetName(name).empty()) problems_.Error("bad-value", {}, WhyNotSheetName(name));
    if (!names_.try_emplace(FoldPath(name), name).second)
      problems_.Error(
          "duplicate-output", {},
          fmt::format(R"(two sheets would be named "{}"; rename an effect or a part)", Printable(name, 200)));
  }
  const auto is_in_no_part = [](const Layer& layer) {
    return layer.cue.part.empty() && layer.kind->name != "tint";
  };
  if (std::ranges::count(options_.parts(), kAllParts) > 0 && !order.parts(0).empty() &&
      std::ranges::any_of(effect.layers, is_in_no_part))
    problems_.Warning(
        "no-effect", {},
        fmt::format(R"({}: the layers that have no "part" are in none of its sheets)", Printable(key, 100)));
  return order;
}

void EffectSheetPlanner::AddOrder(const v1::EffectSheets& order, const google::protobuf::Message& spec,
                                  const EffectNeeds& needs, const InputTree& inputs, v1::Plan& plan) {
  v1::PlannedTask& task = AddTask(order.key(), spec, plan);
  AssignInputs(needs.files, inputs, task);
  sources_.insert(needs.files.begin(), needs.files.end());
  // Baking the same sheets again then leaves no heights behind that they no longer have.
  std::string set = "sheets";
  for (const std::string& part : order.parts()) set += ' ' + SheetNameOf(order.key(), part);
  AddToFileSet(task, set);
}

void EffectSheetPlanner::AddIndex(const google::protobuf::Message& spec,
                                  const std::optional<std::string>& folder, const InputTree& inputs,
                                  v1::Plan& plan) const {
  std::set<std::string> names;
  for (const auto& [folded, name] : names_) names.insert(name);
  PlanSheetIndex(spec, inputs, folder, names, problems_, plan);
  for (const std::string& file : plan.replaceable_inputs()) {
    if (sources_.contains(file))
      problems_.Error(
          "duplicate-output", {file},
          "an effect is made from this, and a sheet would be written over it; use another folder");
  }
}

absl::Status WriteEffectSheets(const v1::EffectSheets& order, const Performance& performance,
                               bool keeps_targets, const v1::EffectOptions& options, StageOptions stage,
                               Context& context, OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  if (order.has_hour()) stage.hour = order.hour();
  const SheetBake bake{order.has_fps() ? std::optional(order.fps()) : std::nullopt,
                       stage,
                       options.facings(),
                       options.heights(),
                       limits::kPictureSide,
                       limits::kPictureTexels};
  const auto count = static_cast<size_t>(order.parts_size());
  for (size_t i = 0; i < count; ++i) {
    Performance show = performance;
    show.spawn.part = order.parts(static_cast<int>(i));
    if (!show.spawn.part.empty() && !keeps_targets && SuitsOneTarget(show))
      show.staging.targets = std::min(show.staging.targets, 1);
    const std::string name = SheetNameOf(order.key(), show.spawn.part);
    absl::StatusOr<BakedSheet> baked =
        BakeEffect(*device, show, bake, context.Progress(Fraction(i, count), Fraction(i + 1, count)));
    if (absl::IsOutOfRange(baked.status()))
      return context.Refuse("too-large", {}, name + ": " + MessageOf(baked.status()));
    KILN_RETURN_IF_ERROR(baked.status());
    if (baked->sheet.picture.cells.empty())
      return context.Refuse("no-effect", {},
                            name +
                                " draws nothing that a sheet can hold; tints and lights are left out, a "
                                "ribbon must move, and what is over within a frame needs a higher --fps");
    CheckOptions(name, baked->sheet.options, {}, context.problems());
    if (context.problems().has_errors()) break;
    const bool has_palette = stage.pixel && !stage.pixel->palette.empty();
    KILN_RETURN_IF_ERROR(WriteSheet(name, WithGlowColors(*std::move(baked), has_palette), context, outputs));
  }
  return absl::OkStatus();
}

}  // namespace kiln
