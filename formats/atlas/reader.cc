#include "formats/atlas/reader.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/atlas/aseprite_export.h"

namespace kiln::atlas {
namespace {

// An animation of TexturePacker's, as indices into the atlas's frames.
struct FrameList {
  Place place;
  std::vector<int> frames;
};

class AtlasReader {
 public:
  AtlasReader(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  Atlas Read(const std::string& path) && {
    atlas_.packs = {path};
    // Reading one pack may add more.
    for (size_t i = 0; i < atlas_.packs.size(); ++i)
      ReadPack(std::string(atlas_.packs[i]));  // NOLINT(modernize-loop-convert)
    if (atlas_.frames.empty()) return std::move(atlas_);
    is_timed_ =
        std::ranges::any_of(atlas_.frames, [](const PackedFrame& frame) { return frame.seconds > 0; });
    for (const auto& document : atlas_.documents) ReadLists(document->root());
    for (const auto& [label, list] : listed_) AddList(label, list);
    is_timed_ ? AddExported() : AddUnlisted();
    return std::move(atlas_);
  }

 private:
  void ReadPack(const std::string& file) {
    const std::optional<std::string> bytes = inputs_.Read(file, problems_);
    if (!bytes) return;
    // Aseprite's hash repeats a key wherever two frames get one name.
    auto document = JsonDocument::Parse(*bytes, file, problems_, Duplicates::kKeepAllFrames);
    if (!document) return;
    const JsonNode root = atlas_.documents.emplace_back(std::move(document))->root();
    if (!IsAtlas(root))
      return root.Error("unknown-format", "this is not an atlas from Aseprite or TexturePacker");
    for (const Page& page : PagesOf(root, file)) {
      ReadFrames(page.frames, /*sorts_keys=*/ListsPages(root));
      atlas_.pages.push_back(page);
      atlas_.references.push_back({file, page.image});
    }
    for (const JsonNode& related : RelatedPacksOf(root)) {
      atlas_.references.push_back({file, std::string(related.Text())});
      const auto found = inputs_.Resolve(file, related.Text());
      // Reading it reports why it was not found.
      if (!found) inputs_.ReadReference(related.place(), related.Text(), problems_);
      if (found && std::ranges::find(atlas_.packs, found->path) == atlas_.packs.end())
        atlas_.packs.push_back(found->path);
    }
  }

  void ReadFrames(const JsonNode& frames, bool sorts_keys) {
    std::vector<JsonNode> nodes = frames.IsObject() ? frames.Members() : frames.Elements();
    if (sorts_keys) std::ranges::stable_sort(nodes, {}, &JsonNode::key);
    for (const JsonNode& node : nodes) {
      const std::string_view name = frames.IsObject() ? node.key() : node["filename"].Text();
      atlas_.frames.push_back(ReadFrame(node, name.substr(0, name.find('\n')), atlas_.pages.size()));
    }
  }

  void AddExported() {
    const JsonNode root = atlas_.documents[0]->root();
    if (!listed_.empty() && root["meta"]["frameTags"].Count() == 0) return;
    for (Animation& animation : ExportedAnimations(atlas_.frames, root, problems_))
      atlas_.animations.push_back(std::move(animation));
  }

  void AddList(const std::string& label, const FrameList& list) {
    Animation animation{list.place, label};
    for (const int index : list.frames)
      animation.frames.push_back(AnimationFrameOf(atlas_.frames, index, is_timed_));
    AlignByPivots(atlas_.frames, animation);
    atlas_.animations.push_back(std::move(animation));
  }

  // Each pack of a multipack may repeat a list, or hold a part of it.
  void ReadLists(const JsonNode& root) {
    if (by_name_.empty()) {
      for (size_t i = 0; i < atlas_.frames.size(); ++i) by_name_[atlas_.frames[i].name] = static_cast<int>(i);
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
    for (int i = 0; i < std::ssize(atlas_.frames); ++i) {
      const std::string series = SeriesOf(LabelOf(i)).value_or(LabelOf(i));
      if (!used.contains(i))
        groups.try_emplace(series, FrameList{atlas_.frames[i].place}).first->second.frames.push_back(i);
    }
    for (auto& [series, group] : groups) {
      SortByName(group.frames);
      const bool is_all = groups.size() == 1 && listed_.empty();
      AddList(is_all ? "" : group.frames.size() == 1 ? LabelOf(group.frames[0]) : series, group);
    }
  }

  // Returns a frame's name without its extension. A number after the dot is not an extension.
  std::string LabelOf(int frame) const {
    const std::string& name = atlas_.frames[frame].name;
    const size_t dot = name.rfind('.');
    return dot == std::string::npos || SeriesOf(name) ? name : name.substr(0, dot);
  }

  void SortByName(std::vector<int>& frames) const {
    std::ranges::stable_sort(frames, NaturallyBefore,
                             [&](int i) -> const std::string& { return atlas_.frames[i].name; });
  }

  const InputTree& inputs_;
  Problems& problems_;
  Atlas atlas_;
  // Whether its frames have durations, as Aseprite's do.
  bool is_timed_ = false;
  std::map<std::string, int> by_name_;
  std::map<std::string, FrameList> listed_;
};

}  // namespace

Atlas ReadAtlas(const std::string& path, const InputTree& inputs, Problems& problems) {
  return AtlasReader(inputs, problems).Read(path);
}

std::vector<std::string> FilesOfAtlas(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = {path};
  Problems left_for_the_task;
  for (const auto& [from, text] : ReadAtlas(path, inputs, left_for_the_task).references) {
    if (const auto found = inputs.Resolve(from, text)) files.push_back(found->path);
  }
  return files;
}

}  // namespace kiln::atlas
