// Finds the animations of an Aseprite or TexturePacker atlas, and the pictures that hold their frames.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/references.h"
#include "jobs/sheets/aseprite_export.h"
#include "jobs/sheets/atlas_file.h"
#include "jobs/sheets/frames.h"
#include "jobs/sheets/source_names.h"

namespace kiln::sheets {
namespace {

// An animation of TexturePacker's, as indices into the atlas's frames.
struct FrameList {
  Place place;
  std::vector<int> frames;
};

class Atlas : public AnimationSource {
 public:
  Atlas(const SourceSpec& spec, const InputTree& inputs, Problems& problems)
      : AnimationSource(problems), inputs_(inputs), name_(spec.name()), packs_{spec.files(0)} {
    // Reading one may add more.
    for (size_t i = 0; i < packs_.size(); ++i)
      ReadPack(std::string(packs_[i]));  // NOLINT(modernize-loop-convert)
    if (packs_.size() > 1) name_ = SeriesOf(name_).value_or("").empty() ? name_ : *SeriesOf(name_);
    if (frames_.empty()) return;
    is_timed_ = std::ranges::any_of(frames_, [](const AtlasFrame& frame) { return frame.seconds > 0; });
    for (const auto& document : documents_) ReadLists(document->root());
    for (const auto& [label, list] : listed_) AddList(label, list);
    is_timed_ ? AddExported() : AddUnlisted();
  }

  std::vector<Reference> References() const override { return references_; }

 private:
  std::optional<Image> Draw(int picture) override {
    const std::optional<Image>& page = PictureOf(frames_[picture].page);
    return page ? CutOut(frames_[picture], *page, problems()) : std::nullopt;
  }

  void ReadPack(const std::string& file) {
    const std::optional<std::string> bytes = inputs_.Read(file, problems());
    if (!bytes) return;
    auto document = JsonDocument::Parse(*bytes, file, problems(), Duplicates::kKeepAllFrames);
    if (!document) return;
    const JsonNode root = documents_.emplace_back(std::move(document))->root();
    if (!IsAtlas(root))
      return root.Error("unknown-format", "this is not an atlas from Aseprite or TexturePacker");
    for (const AtlasPage& page : PagesOf(root, file)) {
      ReadFrames(page.frames, /*sorts_keys=*/ListsPages(root));
      pages_.push_back(page);
      references_.push_back({file, page.image});
    }
    for (const JsonNode& related : RelatedPacksOf(root)) {
      references_.push_back({file, std::string(related.Text())});
      const auto found = inputs_.Resolve(file, related.Text());
      // For the problem that it reports.
      if (!found) inputs_.ReadReference(related.place(), related.Text(), problems());
      if (found && std::ranges::find(packs_, found->path) == packs_.end()) packs_.push_back(found->path);
    }
  }

  void ReadFrames(const JsonNode& frames, bool sorts_keys) {
    std::vector<JsonNode> nodes = frames.IsObject() ? frames.Members() : frames.Elements();
    if (sorts_keys) std::ranges::stable_sort(nodes, {}, &JsonNode::key);
    for (const JsonNode& node : nodes) {
      const std::string_view name = frames.IsObject() ? node.key() : node["filename"].Text();
      frames_.push_back(ReadAtlasFrame(node, name.substr(0, name.find('\n')), pages_.size()));
    }
  }

  void AddExported() {
    const JsonNode root = documents_[0]->root();
    if (!listed_.empty() && root["meta"]["frameTags"].Count() == 0) return;
    for (Animation& animation : ExportedAnimations(frames_, root, problems()))
      Add(name_, std::move(animation));
  }

  void AddList(const std::string& label, const FrameList& list) {
    Animation animation{list.place, label};
    for (const int index : list.frames)
      animation.frames.push_back(AnimationFrameOf(frames_, index, is_timed_));
    AlignByPivots(frames_, animation);
    Add(name_, std::move(animation));
  }

  // Each pack of a multipack may repeat a list, or hold a part of it.
  void ReadLists(const JsonNode& root) {
    if (by_name_.empty()) {
      for (size_t i = 0; i < frames_.size(); ++i) by_name_[frames_[i].name] = static_cast<int>(i);
    }
    const JsonNode lists = root["animations"];
    for (const std::string_view label : lists.IsObject() ? lists.Keys() : std::vector<std::string_view>()) {
      FrameList list{lists[label].place()};
      for (const JsonNode& frame : lists[label].Elements()) {
        const auto found = by_name_.find(std::string(frame.Text()));
        found != by_name_.end()
            ? list.frames.push_back(found->second)
            : frame.Error("bad-index", "the atlas has no frame of this name; export it again");
      }
      const auto [entry, is_new] = listed_.try_emplace(std::string(label), list);
      std::vector<int>& known = entry->second.frames;
      if (is_new || known == list.frames) continue;
      known.insert(known.end(), list.frames.begin(), list.frames.end());
      SortByName(known);
    }
  }

  // Frames that no list has are grouped by their names less their numbers.
  void AddUnlisted() {
    std::set<int> used;
    for (const auto& [label, list] : listed_) used.insert(list.frames.begin(), list.frames.end());
    std::map<std::string, FrameList> groups;
    for (int i = 0; i < std::ssize(frames_); ++i) {
      const std::string series = SeriesOf(LabelOf(i)).value_or(LabelOf(i));
      if (!used.contains(i))
        groups.try_emplace(series, FrameList{frames_[i].place}).first->second.frames.push_back(i);
    }
    for (auto& [series, group] : groups) {
      SortByName(group.frames);
      const bool is_all = groups.size() == 1 && listed_.empty();
      AddList(is_all ? "" : group.frames.size() == 1 ? LabelOf(group.frames[0]) : series, group);
    }
  }

  // A frame's name, less any extension. A number is none.
  std::string LabelOf(int frame) const {
    const std::string& name = frames_[frame].name;
    const size_t dot = name.rfind('.');
    return dot == std::string::npos || SeriesOf(name) ? name : name.substr(0, dot);
  }

  void SortByName(std::vector<int>& frames) const {
    std::ranges::stable_sort(frames, NaturallyBefore,
                             [&](int i) -> const std::string& { return frames_[i].name; });
  }

  const std::optional<Image>& PictureOf(size_t index) {
    if (pictures_.contains(index)) return pictures_.at(index);
    if (texels_ > limits::kSheetTexels) pictures_.clear();
    if (pictures_.empty()) texels_ = 0;
    const AtlasPage& page = pages_[index];
    const std::string file =
        inputs_.Resolve(page.image_place.file, page.image).value_or(InputTree::Resolved()).path;
    const auto& picture = pictures_[index] =
        DecodeFramePicture(inputs_.ReadReference(page.image_place, page.image, problems()), file, problems());
    texels_ += picture ? std::ssize(picture->cells) : 0;
    const glm::ivec2 size = picture ? glm::ivec2(picture->width, picture->height) : glm::ivec2(0);
    if (picture && ReadPair(page.size, "w", "h", size) != size)
      page.size.Warning(
          "wrong-size",
          fmt::format("the picture is {}x{}, so it may be from another export; export both again", size.x,
                      size.y));
    return picture;
  }

  const InputTree& inputs_;
  std::string name_;
  std::vector<std::string> packs_;
  std::vector<std::unique_ptr<JsonDocument>> documents_;
  std::vector<Reference> references_;
  std::vector<AtlasPage> pages_;
  std::vector<AtlasFrame> frames_;
  // Whether its frames have durations, as Aseprite's do.
  bool is_timed_ = false;
  std::map<std::string, int> by_name_;
  std::map<std::string, FrameList> listed_;
  std::map<size_t, std::optional<Image>> pictures_;
  int64_t texels_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenAtlas(const SourceSpec& spec, const InputTree& inputs, Problems& problems) {
  return std::make_unique<Atlas>(spec, inputs, problems);
}

}  // namespace kiln::sheets
