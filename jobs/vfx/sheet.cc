
#include "formats/limits.h"
#include "image/palette.h"
#include "jobs/kit/sheet_index_task.h"
#include "jobs/vfx/steps.h"

namespace kiln::vfx {
namespace {

// A sheet lists its glowing colours. This cuts the glowing texels down to at most 255 colours, and shifts any
// other texel that happens to have one of them.
Sheet WithGlowColors(BakedSheet baked) {
  std::vector<Rgba>& texels = baked.picture.cells;
  Image glowing(baked.picture.width, baked.picture.height);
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
  std::vector<Rgba>& glow = baked.options.glow.emplace();
  for (const uint32_t tone : tones) glow.push_back(ColorOfKey(tone));
  if (glow.empty()) baked.options.emissive = 0;
  return {std::move(baked.options), std::move(baked.picture)};
}

}  // namespace

absl::Status WriteEffectSheet(const std::string& key, const Vignette& vignette, std::optional<double> fps,
                              const StageOptions& setting, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  absl::StatusOr<BakedSheet> baked = BakeEffect(
      *device, vignette, {fps, setting, limits::kPictureSide, limits::kPictureTexels}, context.Progress());
  if (absl::IsOutOfRange(baked.status()))
    return context.Refuse("too-large", {}, key + ": " + MessageOf(baked.status()));
  KILN_RETURN_IF_ERROR(baked.status());
  if (baked->picture.cells.empty())
    problems.Error("no-effect", {}, key + " draws nothing but tints and lights, which a sheet cannot hold");
  CheckOptions(key, baked->options, {}, problems);
  return problems.has_errors() ? absl::OkStatus()
                               : WriteSheet(key, WithGlowColors(*std::move(baked)), context, outputs);
}

}  // namespace kiln::vfx
