// Finds the animations of an Aseprite or TexturePacker atlas, and undoes its trimming and rotation.
#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/limits.h"
#include "jobs/media/json_order.h"
#include "jobs/media/json_values.h"
#include "jobs/references.h"
#include "jobs/sheets/atlas_file.h"
#include "jobs/sheets/frames.h"
#include "jobs/sheets/source_names.h"

namespace kiln::sheets {
namespace {

constexpr glm::dvec2 kCentre(0.5);

struct Cutting {
  std::string name;
  Place place;
  size_t page;
  // With the size that it has upright. A rotated one lies a quarter turn clockwise on its page.
  Rect area;
  bool is_rotated;
  // Within the untrimmed frame.
  glm::ivec2 offset;
  glm::ivec2 full_size;
  glm::dvec2 pivot;
  // 0 if the atlas has no times.
  double seconds;
};

struct Animation {
  Place place;
  std::vector<int> cuttings;
  bool plays_once = false;
};

glm::ivec2 ReadPair(const JsonNode& node, const char* first, const char* second, glm::ivec2 fallback) {
  if (!node) return fallback;
  return {node[first].Required().Integer(0, limits::kPictureSide).value_or(0),
          node[second].Required().Integer(0, limits::kPictureSide).value_or(0)};
}

Cutting ReadCutting(const JsonNode& node, std::string_view name, size_t page) {
  const glm::ivec2 corner = ReadPair(node["frame"].Required(), "x", "y", {0, 0});
  const glm::ivec2 size = ReadPair(node["frame"], "w", "h", {0, 0});
  const JsonNode pivot = node["pivot"] ? node["pivot"] : node["anchor"];
  Cutting cutting{.name = std::string(name),
                  .place = node.place(),
                  .page = page,
                  .area = {corner.x, corner.y, size.x, size.y},
                  .is_rotated = node["rotated"].Bool(false),
                  .offset = ReadPair(node["spriteSourceSize"], "x", "y", {0, 0}),
                  .full_size = glm::max(ReadPair(node["sourceSize"], "w", "h", size), 1),
                  .pivot = glm::clamp(glm::dvec2(pivot["x"].Number(0.5), pivot["y"].Number(0.5)), 0.0, 1.0),
                  .seconds = node["duration"].Number(0, 1, 65535) / 1000};
  if (glm::max(cutting.offset + size, cutting.full_size) != cutting.full_size) {
    node.Error("wrong-size",
               "the frame does not fit within its sourceSize; export it again, with no inner padding");
  }
  return cutting;
}

// As Aseprite plays a tag, which turns round without showing an end twice.
std::vector<int> FramesOfTag(const JsonNode& tag, int count) {
  const auto from = static_cast<int>(tag["from"].Required().Integer(0, count - 1).value_or(0));
  const auto to = static_cast<int>(tag["to"].Required().Integer(from, count - 1).value_or(from));
  const int direction =
      ReadChoice(tag["direction"], std::array{"forward", "reverse", "pingpong", "pingpong_reverse"})
          .value_or(0);
  std::vector<int> frames(to - from + 1);
  std::iota(frames.begin(), frames.end(), from);
  if (direction % 2 == 1) std::ranges::reverse(frames);
  for (int i = to - from - 1; direction >= 2 && i > 0; --i) frames.push_back(frames[i]);
  return frames;
}

class Atlas : public Source {
 public:
  Atlas(const SourceSpec& spec, const InputTree& inputs, Problems& problems)
      : inputs_(inputs), problems_(problems), name_(spec.name()), packs_{spec.files(0)} {
    // Reading one may add more.
    for (size_t i = 0; i < packs_.size(); ++i)
      ReadPack(std::string(packs_[i]));  // NOLINT(modernize-loop-convert)
    if (packs_.size() > 1) name_ = SeriesOf(name_).value_or("").empty() ? name_ : *SeriesOf(name_);
    if (cuttings_.empty()) return;
    for (const auto& document : documents_) AddListed(document->root());
    for (const auto& [label, animation] : listed_) Add(label, animation);
    is_timed_ ? AddTags(documents_[0]->root()["meta"]["frameTags"]) : AddUnlisted();
  }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names;
    names.reserve(animations_.size());
    for (const auto& [name, animation] : animations_) names.push_back(name);
    return names;
  }

  std::vector<Reference> References() const override { return references_; }

  absl::StatusOr<Flipbook> Read(const std::string& name, const Overlay& overlay,
                                const ProgressCallback& /*on_progress*/) override {
    if (!animations_.contains(name) || problems_.has_errors()) return Flipbook();
    const Animation& animation = animations_.at(name);
    const Rect bounds = BoundsOf(animation);
    Flipbook flipbook{animation.place};
    // Every frame has a pivot at its centre, unless someone has moved it.
    if (cuttings_[animation.cuttings[0]].pivot != kCentre)
      flipbook.options.anchor = -glm::ivec2(bounds.x, bounds.y);
    if (animation.plays_once) flipbook.options.loop = false;
    overlay(flipbook.options);
    if (!FitsSheet(name, std::ssize(animation.cuttings), {bounds.width, bounds.height}, animation.place,
                   problems_))
      return flipbook;
    std::vector<Image> frames;
    std::vector<double> seconds;
    for (const int index : animation.cuttings) {
      const Cutting& cutting = cuttings_[index];
      Image& frame = frames.emplace_back(bounds.width, bounds.height);
      if (!Paste(cutting, frame, cutting.offset - PivotOf(cutting) - glm::ivec2(bounds.x, bounds.y)))
        return flipbook;
      seconds.push_back(cutting.seconds > 0 ? cutting.seconds : 0.1);
    }
    is_timed_ ? SetTimedFrames(name, frames, seconds, flipbook, problems_)
              : flipbook.rows.push_back(std::move(frames));
    return flipbook;
  }

 private:
  static glm::ivec2 PivotOf(const Cutting& cutting) {
    return cutting.pivot * glm::dvec2(cutting.full_size) + 1e-3;
  }

  // Of its untrimmed frames, laid pivot on pivot.
  Rect BoundsOf(const Animation& animation) const {
    std::optional<Rect> bounds;
    for (const int index : animation.cuttings) {
      const Cutting& cutting = cuttings_[index];
      const Rect own{-PivotOf(cutting).x, -PivotOf(cutting).y, cutting.full_size.x, cutting.full_size.y};
      bounds = Union(bounds.value_or(own), own);
    }
    return *bounds;
  }

  void ReadPack(const std::string& file) {
    const std::optional<std::string> bytes = inputs_.Read(file, problems_);
    auto document = bytes ? JsonDocument::Parse(*bytes, file, problems_) : nullptr;
    if (!document) return;
    const JsonNode root = documents_.emplace_back(std::move(document))->root();
    if (!IsAtlas(root))
      return root.Error("unknown-format", "this is not an atlas from Aseprite or TexturePacker");
    for (const AtlasPage& page : PagesOf(root, file)) {
      for (const std::string& key :
           page.frames.IsObject() ? KeysAsWritten(*bytes, "frames") : std::vector<std::string>())
        cuttings_.push_back(ReadCutting(page.frames[key], key, pages_.size()));
      for (const JsonNode& node : page.frames.IsObject() ? std::vector<JsonNode>() : page.frames.Elements())
        cuttings_.push_back(ReadCutting(node, node["filename"].Text(), pages_.size()));
      pages_.push_back(page);
      references_.push_back({file, page.image});
    }
    is_timed_ = std::ranges::any_of(cuttings_, [](const Cutting& cutting) { return cutting.seconds > 0; });
    for (const JsonNode& related : RelatedPacksOf(root)) {
      references_.push_back({file, std::string(related.Text())});
      const auto found = inputs_.Resolve(file, related.Text());
      // For the problem that it reports.
      if (!found) inputs_.ReadReference(related.place(), related.Text(), problems_);
      if (found && std::ranges::find(packs_, found->path) == packs_.end()) packs_.push_back(found->path);
    }
  }

  // A label that is already a sheet's name is kept. Others follow the file's, as many files have an "idle".
  void Add(std::string label, Animation animation) {
    constexpr std::array kPrefixes = {"proj_", "hit_",  "zone_", "state_", "react_",
                                      "esc_",  "trig_", "aura_", "form_",  "impact_"};
    std::ranges::replace_if(
        label,
        [](char letter) { return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos; },
        '_');
    const bool is_whole =
        label == name_ || label.starts_with(name_ + '_') ||
        std::ranges::any_of(kPrefixes, [&](const char* prefix) { return label.starts_with(prefix); });
    const std::string name = label.empty() ? name_ : is_whole ? label : name_ + '_' + label;
    if (animations_.contains(name))
      problems_.Error("duplicate-output", animation.place,
                      fmt::format("this would be a second sheet \"{}\"; rename it", name));
    if (!animation.cuttings.empty()) animations_.emplace(name, std::move(animation));
  }

  void AddTags(const JsonNode& tags) {
    for (const JsonNode& tag : tags.Elements()) {
      Add(std::string(tag["name"].Required().Text()),
          {tag.place(), FramesOfTag(tag, static_cast<int>(cuttings_.size())),
           static_cast<bool>(tag["repeat"])});
    }
    if (!animations_.empty()) return;
    std::vector<int> all(cuttings_.size());
    std::iota(all.begin(), all.end(), 0);
    Add("", {{packs_[0]}, all});
  }

  // Each pack of a multipack may repeat a list, or hold a part of it.
  void AddListed(const JsonNode& root) {
    if (by_name_.empty()) {
      for (size_t i = 0; i < cuttings_.size(); ++i) by_name_[cuttings_[i].name] = static_cast<int>(i);
    }
    const JsonNode lists = root["animations"];
    for (const std::string_view label : lists.IsObject() ? lists.Keys() : std::vector<std::string_view>()) {
      Animation animation{lists[label].place()};
      for (const JsonNode& frame : lists[label].Elements()) {
        const auto found = by_name_.find(std::string(frame.Text()));
        found != by_name_.end()
            ? animation.cuttings.push_back(found->second)
            : frame.Error("bad-index", "the atlas has no frame of this name; export it again");
      }
      const auto [entry, is_new] = listed_.try_emplace(std::string(label), animation);
      std::vector<int>& known = entry->second.cuttings;
      if (is_new || known == animation.cuttings) continue;
      known.insert(known.end(), animation.cuttings.begin(), animation.cuttings.end());
      SortByName(known);
    }
  }

  // Frames that no list has are grouped by their names less their numbers.
  void AddUnlisted() {
    std::set<int> used;
    for (const auto& [label, animation] : listed_)
      used.insert(animation.cuttings.begin(), animation.cuttings.end());
    std::map<std::string, Animation> groups;
    for (int i = 0; i < std::ssize(cuttings_); ++i) {
      const std::string series = SeriesOf(LabelOf(i)).value_or(LabelOf(i));
      if (!used.contains(i))
        groups.try_emplace(series, Animation{cuttings_[i].place}).first->second.cuttings.push_back(i);
    }
    for (auto& [series, group] : groups) {
      SortByName(group.cuttings);
      const bool is_all = groups.size() == 1 && listed_.empty();
      Add(is_all ? "" : group.cuttings.size() == 1 ? LabelOf(group.cuttings[0]) : series, group);
    }
  }

  // A frame's name, less any extension. A number is none.
  std::string LabelOf(int cutting) const {
    const std::string& name = cuttings_[cutting].name;
    const size_t dot = name.rfind('.');
    return dot == std::string::npos || SeriesOf(name) ? name : name.substr(0, dot);
  }

  void SortByName(std::vector<int>& cuttings) const {
    std::ranges::stable_sort(cuttings, NaturallyBefore,
                             [&](int i) -> const std::string& { return cuttings_[i].name; });
  }

  const std::optional<Image>& PictureOf(size_t index) {
    if (pictures_.contains(index)) return pictures_.at(index);
    if (texels_ > limits::kSheetTexels) pictures_.clear();
    if (pictures_.empty()) texels_ = 0;
    const AtlasPage& page = pages_[index];
    const std::string file =
        inputs_.Resolve(page.image_place.file, page.image).value_or(InputTree::Resolved()).path;
    const auto& picture = pictures_[index] =
        DecodeFramePicture(inputs_.ReadReference(page.image_place, page.image, problems_), file, problems_);
    texels_ += picture ? std::ssize(picture->cells) : 0;
    const glm::ivec2 size = picture ? glm::ivec2(picture->width, picture->height) : glm::ivec2(0);
    if (picture && ReadPair(page.size, "w", "h", size) != size)
      page.size.Warning(
          "wrong-size",
          fmt::format("the picture is {}x{}, so it may be from another export; export both again", size.x,
                      size.y));
    return picture;
  }

  bool Paste(const Cutting& cutting, Image& frame, glm::ivec2 corner) {
    const std::optional<Image>& page = PictureOf(cutting.page);
    if (!page) return false;
    const Rect& area = cutting.area;
    const Rect lying = cutting.is_rotated ? Rect{area.x, area.y, area.height, area.width} : area;
    if (lying.right() > page->width || lying.bottom() > page->height) {
      problems_.Error("wrong-size", cutting.place,
                      fmt::format("the frame reaches past the edge of its {}x{} picture; export both again",
                                  page->width, page->height));
      return false;
    }
    if (!cutting.is_rotated) CopyPart(*page, area, frame, corner);
    for (int y = 0; cutting.is_rotated && y < area.height; ++y) {
      for (int x = 0; x < area.width; ++x)
        frame.at(corner.x + x, corner.y + y) = page->at(lying.right() - 1 - y, lying.y + x);
    }
    return true;
  }

  const InputTree& inputs_;
  Problems& problems_;
  std::string name_;
  std::vector<std::string> packs_;
  std::vector<std::unique_ptr<JsonDocument>> documents_;
  std::vector<Reference> references_;
  std::vector<AtlasPage> pages_;
  std::vector<Cutting> cuttings_;
  // As Aseprite's are.
  bool is_timed_ = false;
  std::map<std::string, int> by_name_;
  std::map<std::string, Animation> listed_;
  std::map<std::string, Animation> animations_;
  std::map<size_t, std::optional<Image>> pictures_;
  int64_t texels_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenAtlas(const SourceSpec& spec, const InputTree& inputs, Problems& problems) {
  return std::make_unique<Atlas>(spec, inputs, problems);
}

}  // namespace kiln::sheets
