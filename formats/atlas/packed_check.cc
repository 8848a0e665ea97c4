#include "formats/atlas/packed_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "formats/document/json.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"

namespace kiln {
namespace {

constexpr const char* kPackAgain = "; pack the atlas again";

glm::ivec2 ReadExtent(const JsonNode& node) {
  return {node.Required()["w"].Required().Integer(1, 1, limits::kPictureSide),
          node["h"].Required().Integer(1, 1, limits::kPictureSide)};
}

Rect ReadArea(const JsonNode& node) {
  const glm::ivec2 size = ReadExtent(node);
  return Rect::At({node["x"].Required().Integer(0, 0, limits::kPictureSide),
                   node["y"].Required().Integer(0, 0, limits::kPictureSide)},
                  size);
}

bool LiesWithin(const Rect& area, glm::ivec2 size) {
  return area.right() <= size.x && area.bottom() <= size.y;
}

class PackedAtlasCheck {
 public:
  PackedAtlasCheck(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  void CheckPage(const JsonNode& page) {
    const glm::ivec2 size = ReadExtent(page["size"]);
    std::set<std::string_view> seen;
    std::vector<JsonNode> pictures = page["maps"].Members();
    pictures.push_back(page["image"].Required());
    for (const JsonNode& picture : pictures) {
      if (picture && seen.insert(picture.Text()).second) CheckPicture(picture, size);
    }
    if (int64_t{size.x} * size.y > limits::kPictureTexels)
      return page["size"].Error("too-large", std::string("no page is this large") + kPackAgain);
    Grid<uint8_t> is_taken(size);
    bool has_overlap = false;
    std::set<std::tuple<int, int, int, int>> areas;
    for (const JsonNode& frame : page["frames"].Required().Elements()) {
      const Rect area = CheckFrame(frame, size);
      // Frames that are alike share one area.
      if (has_overlap || !LiesWithin(area, size) ||
          !areas.emplace(area.x, area.y, area.width, area.height).second)
        continue;
      const auto take = [&](int x, int y) { return std::exchange(is_taken.at(x, y), 1) != 0; };
      has_overlap = BoundsWhere(area, take).has_value();
      if (has_overlap)
        frame["frame"].Error("bad-value", std::string("it overlaps another frame") + kPackAgain);
    }
  }

  void CheckAnimations(const JsonNode& root) const {
    root["version"].Required().Integer(1, 1);
    for (const JsonNode& sprite : root["sprites"].Required().Members()) {
      const size_t views = sprite[sprite.Has("variants") ? "variants" : "facings"].Required().Count();
      for (const JsonNode& clip : sprite["clips"].Required().Elements()) {
        const size_t steps = clip["durations"].Required().Count();
        CheckTable(clip["frames"].Required(), views, steps);
        if (clip["shadows"]) CheckTable(clip["shadows"], views, steps);
      }
    }
    for (const JsonNode& sheet : root["sheets"].Required().Members()) {
      CheckTable(sheet["frames"].Required(), sheet["frames"].Count(), sheet["frames"].At(0).Count());
      for (const JsonNode& companion : sheet["with"].Elements()) {
        if (!root["sheets"].Has(companion.Text()))
          companion.Error("bad-value", fmt::format("the atlas has no sheet of this name{}", kPackAgain));
      }
    }
  }

 private:
  void CheckPicture(const JsonNode& name, glm::ivec2 size) const {
    const std::optional<std::string> bytes = inputs_.ReadReference(name.place(), name.Text(), problems_);
    if (!bytes) return;
    const absl::StatusOr<Image> picture = DecodePicture(*bytes);
    if (!picture.ok())
      return name.Error(CodeOfPictureError(picture.status()), "the picture " + MessageOf(picture.status()));
    if (picture->size() != size)
      name.Error("wrong-size", fmt::format("it is {}x{}, but its page is {}x{}{}", picture->width,
                                           picture->height, size.x, size.y, kPackAgain));
  }

  Rect CheckFrame(const JsonNode& frame, glm::ivec2 page_size) {
    if (!names_.emplace(frame["filename"].Required().Text()).second)
      frame["filename"].Error("bad-name", std::string("another frame has this name") + kPackAgain);
    const Rect area = ReadArea(frame["frame"]);
    const Rect trimmed = ReadArea(frame["spriteSourceSize"]);
    if (!LiesWithin(area, page_size))
      frame["frame"].Error("bad-value", std::string("it reaches past its page") + kPackAgain);
    if (trimmed.size() != area.size() || !LiesWithin(trimmed, ReadExtent(frame["sourceSize"])))
      frame["spriteSourceSize"].Error(
          "bad-value", std::string("it must have the frame's size, and lie within sourceSize") + kPackAgain);
    return area;
  }

  void CheckTable(const JsonNode& table, size_t views, size_t steps) const {
    const std::vector<JsonNode> rows = table.Elements();
    if (rows.size() != views ||
        std::ranges::any_of(rows, [&](const JsonNode& row) { return row.Count() != steps; }))
      return table.Error("bad-value", fmt::format("it must have {} of {} each{}",
                                                  CountOf(static_cast<int64_t>(views), "list"),
                                                  CountOf(static_cast<int64_t>(steps), "frame"), kPackAgain));
    for (const JsonNode& row : rows) {
      for (const JsonNode& name : row.Elements()) {
        if (!names_.contains(std::string(name.Text())))
          return name.Error("bad-value", std::string("the atlas has no frame of this name") + kPackAgain);
      }
    }
  }

  const InputTree& inputs_;
  Problems& problems_;
  std::set<std::string> names_;
};

}  // namespace

absl::Status CheckPackedAtlas(const std::string& path, const InputTree& inputs, Problems& problems,
                              const ProgressCallback& on_progress) {
  const std::optional<std::string> text = inputs.Read(path, problems);
  const std::unique_ptr<JsonDocument> atlas =
      text ? JsonDocument::ParseStrictly(*text, path, problems) : nullptr;
  if (!atlas) return absl::OkStatus();
  PackedAtlasCheck check(inputs, problems);
  const std::vector<JsonNode> pages = atlas->root()["textures"].Required().Elements();
  for (size_t page = 0; page < pages.size(); ++page) {
    KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(page) / static_cast<double>(pages.size())));
    check.CheckPage(pages[page]);
  }
  const JsonNode name = atlas->root()["meta"]["animations"];
  const std::optional<std::string> listed = inputs.ReadReference(name.place(), name.Text(), problems);
  if (!listed) return absl::OkStatus();
  if (const auto animations =
          JsonDocument::ParseStrictly(*listed, inputs.Resolve(path, name.Text())->path, problems))
    check.CheckAnimations(animations->root());
  return absl::OkStatus();
}

}  // namespace kiln
