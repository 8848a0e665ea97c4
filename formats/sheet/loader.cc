#include "formats/sheet/loader.h"

#include <fmt/core.h>

#include "formats/limits.h"
#include "formats/picture/picture.h"

namespace kiln {
namespace {

Image ReadSheetPicture(const InputTree& inputs, const std::string& folder, const std::string& name,
                       const SheetOptions& options, Severity absent_glow, Problems& problems) {
  const std::string file = PicturePathOf(folder, name);
  const std::optional<std::string> bytes = inputs.Read(file, problems);
  if (!bytes) return {};
  absl::StatusOr<Image> picture = DecodePngStrictly(*bytes);
  if (!picture.ok()) {
    problems.Error("bad-picture", {file}, "the picture " + MessageOf(picture.status()));
    return {};
  }
  const std::set<uint32_t> colors = options.glow ? ColorsIn(*picture) : std::set<uint32_t>();
  for (size_t i = 0; options.glow && i < options.glow->size(); ++i) {
    const Rgba color = (*options.glow)[i];
    if (colors.contains(KeyOfColor(color))) continue;
    problems.Add(absent_glow, "absent-glow", {OptionsPathOf(folder, name), fmt::format("/glow/{}", i)},
                 fmt::format("no pixel of {}.png is {}; correct the colour, or pack the sheet again", name,
                             HexOf(color)));
  }
  const glm::ivec2 size = options.size * glm::ivec2(options.frames, options.rows);
  if (size == glm::ivec2(picture->width, picture->height)) return *std::move(picture);
  problems.Error("wrong-size", {file},
                 fmt::format("the picture is {}x{}, but {}.json makes it {}x{} (frames {}, rows {}, w {}, h "
                             "{}); correct one, or pack the sheet again",
                             picture->width, picture->height, name, size.x, size.y, options.frames,
                             options.rows, options.size.x, options.size.y));
  return {};
}

Gray16Image ReadSheetHeights(const InputTree& inputs, const std::string& file, glm::ivec2 size,
                             Problems& problems) {
  const std::optional<std::string> bytes = inputs.Read(file, problems);
  if (!bytes) return {};
  absl::StatusOr<Gray16Image> heights = DecodeExactPng<uint16_t>(*bytes);
  if (!heights.ok()) {
    problems.Error(CodeOfPictureError(heights.status()), {file},
                   "the picture " + MessageOf(heights.status()));
  } else if (heights->size() != size) {
    problems.Error("wrong-size", {file},
                   fmt::format("the heights are {}x{}, but the sheet is {}x{}; bake it again", heights->width,
                               heights->height, size.x, size.y));
  } else {
    return *std::move(heights);
  }
  return {};
}

}  // namespace

const Sheet* SheetLoader::Load(const std::string& folder, const std::string& name) {
  SheetFolder options(inputs_, folder, problems_);
  const std::vector<std::string> group = options.GroupOf(name);
  if (group.empty()) return nullptr;
  Sheet& sheet = LoadAlone(options, folder, name);
  sheet.companions.clear();
  for (size_t i = 1; i < group.size(); ++i) sheet.companions.push_back(&LoadAlone(options, folder, group[i]));
  return &sheet;
}

Sheet& SheetLoader::LoadAlone(SheetFolder& options, const std::string& folder, const std::string& name) {
  const auto [entry, is_new] = sheets_.try_emplace(OptionsPathOf(folder, name), Sheet{*options.Find(name)});
  Sheet& sheet = entry->second;
  if (!is_new) return sheet;
  if (texels_ > limits::kSheetTexels) {
    problems_.Error(
        "too-large", {},
        fmt::format("the sheets have over {} pixels in all; play fewer at once", limits::kSheetTexels));
    return sheet;
  }
  sheet = ReadSheet(inputs_, folder, name, sheet.options, Severity::kWarning, problems_);
  texels_ += std::ssize(sheet.picture.cells);
  return sheet;
}

Sheet ReadSheet(const InputTree& inputs, const std::string& folder, const std::string& name,
                const SheetOptions& options, Severity absent_glow, Problems& problems) {
  Sheet sheet{options, ReadSheetPicture(inputs, folder, name, options, absent_glow, problems)};
  if (!options.heights || sheet.picture.cells.empty()) return sheet;
  sheet.heights = ReadSheetHeights(inputs, HeightsPathOf(folder, name), sheet.picture.size(), problems);
  return sheet.heights.cells.empty() ? Sheet{options} : sheet;
}

}  // namespace kiln
