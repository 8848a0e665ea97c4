#include "formats/atlas/aseprite_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/parse_number.h"
#include "formats/atlas/tags.h"
#include "formats/atlas/timeline.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"

namespace kiln::atlas {
namespace {

// The file format holds frame numbers, repeats and places in 16 bits.
constexpr int kHighestWord = 65'535;
constexpr const char* kExportAgain =
    "export it again with the default Item Filename, or pack the .aseprite file";

// Returns the list's elements. If there are more than `most`, reports an error and returns none.
std::vector<JsonNode> AtMost(size_t most, const JsonNode& list) {
  if (list.Count() <= most) return list.Elements();
  list.Error("too-large", fmt::format("there may be {} of these; use fewer", most));
  return {};
}

// Aseprite writes the count as a string.
int ReadRepeat(const JsonNode& node) {
  if (!node.IsText()) return node.Integer(0, 0, kHighestWord);
  const int64_t count = IntegerOfWord(node.Text()).value_or(-1);
  if (count >= 0 && count <= kHighestWord) return static_cast<int>(count);
  node.Error("bad-value", "a repeat count is a whole number up to 65535");
  return 0;
}

aseprite::Tag ReadTag(const JsonNode& node) {
  constexpr std::array kDirections = {"forward", "reverse", "pingpong", "pingpong_reverse"};
  const int from = node["from"].Required().Integer(0, 0, kHighestWord);
  return {
      .name = std::string(node["name"].Required().Text()),
      .from = from,
      .to = node["to"].Required().Integer(from, from, kHighestWord),
      .direction = static_cast<aseprite::Direction>(ReadChoice(node["direction"], kDirections).value_or(0)),
      .repeat = ReadRepeat(node["repeat"])};
}

aseprite::Slice ReadSlice(const JsonNode& node) {
  const auto read = [](const JsonNode& value) {
    return static_cast<int>(value.Required().Number(0, -kHighestWord, kHighestWord));
  };
  aseprite::Slice slice{std::string(node["name"].Text())};
  for (const JsonNode& each : node["keys"].Elements()) {
    const JsonNode bounds = each["bounds"];
    aseprite::Slice::Key& key = slice.keys[read(each["frame"])];
    key.bounds = {read(bounds["x"]), read(bounds["y"]), read(bounds["w"]), read(bounds["h"])};
    if (const JsonNode pivot = each["pivot"]) key.pivot = glm::ivec2(read(pivot["x"]), read(pivot["y"]));
  }
  return slice;
}

std::vector<std::string> ReadLayerNames(const JsonNode& list) {
  const std::vector<JsonNode> layers = AtMost(limits::kAsepriteLayers, list);
  std::set<std::string_view> groups;
  for (const JsonNode& layer : layers) groups.insert(layer["group"].Text());
  std::vector<std::string> names;
  for (const JsonNode& layer : layers) {
    const std::string_view name = layer["name"].Text();
    if (layer["opacity"] || !groups.contains(name)) names.emplace_back(name);
  }
  return names;
}

std::string JoinLabels(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : a + '_' + b;
}

struct ExportedTag {
  // An index into the file's tags, or -1 if this stands for a sprite that has none.
  int index;
  // Turns the number of one of its frames into that frame's number in the timeline.
  int shift = 0;
};

// A whole export, or one cell of its grid.
struct ExportedSprite {
  // Returns one past the highest frame number.
  int length() const { return shown.rbegin()->first + 1; }

  // For each of the timeline's items, the index of its frame in the atlas.
  std::vector<int> frames;
  Timeline timeline;
  // For each frame number, such an index from any layer.
  std::map<int, int> shown;
};

class Export {
 public:
  Export(std::span<const PackedFrame> frames, const JsonNode& root, Problems& problems)
      : frames_(frames), root_(root), tag_list_(root["meta"]["frameTags"]), problems_(problems) {
    for (const JsonNode& tag : AtMost(limits::kAsepriteTags, tag_list_)) tags_.push_back(ReadTag(tag));
    for (const JsonNode& slice : AtMost(limits::kAsepriteSlices, root["meta"]["slices"])) {
      // A slice's place on the canvas says nothing about a cell.
      if (!is_grid_) slices_.push_back(ReadSlice(slice));
    }
    layers_ = ReadLayerNames(root["meta"]["layers"]);
  }

  std::vector<Animation> Read() {
    if (frames_.size() > kHighestWord) {
      root_["frames"].Error("too-large", fmt::format("there may be {} frames; use fewer", kHighestWord));
      return {};
    }
    const std::vector<std::vector<int>> cells = GridCells();
    if (cells.size() == frames_.size() && cells.size() > 1) return {CellsInOrder()};
    for (size_t i = 0; i < cells.size() && sheet_count_ <= limits::kAsepriteTags; ++i)
      AddSprite(cells[i], cells.size() > 1 ? std::to_string(i) : "");
    return std::move(animations_);
  }

 private:
  // The source "Sprite Grid" cuts frames into cells. Returns each cell's frames, or else all frames as one.
  std::vector<std::vector<int>> GridCells() const {
    std::map<std::pair<int, int>, std::vector<int>> by_place;
    for (int i = 0; i < std::ssize(frames_); ++i)
      by_place[is_grid_ ? std::pair(frames_[i].offset.y, frames_[i].offset.x) : std::pair(0, 0)].push_back(i);
    std::vector<std::vector<int>> cells;
    cells.reserve(by_place.size());
    for (auto& [place, cell] : by_place) cells.push_back(std::move(cell));
    return cells;
  }

  AnimationFrame FrameOf(int index) const { return AnimationFrameOf(frames_, index, /*is_timed=*/true); }

  // A grid over a single picture is an animation that was drawn as a sheet.
  Animation CellsInOrder() const {
    Animation animation{root_.place()};
    for (int i = 0; i < std::ssize(frames_); ++i) animation.frames.push_back(FrameOf(i));
    return animation;
  }

  void AddSprite(const std::vector<int>& indices, const std::string& cell_label) {
    std::vector<std::string> names;
    names.reserve(indices.size());
    for (const int index : indices) names.push_back(frames_[index].name);
    ExportedSprite sprite{indices, TimelineOf(names, tags_, layers_)};
    if (sprite.timeline.mixes_files) {
      return tag_list_.Error("bad-value",
                             "the frames are from several files, and a tag does not say which is its own; "
                             "export each by itself, or pack the .aseprite files");
    }
    if (sprite.timeline.is_ambiguous) {
      return root_["frames"].Error(
          "bad-value",
          fmt::format("some frames were left out, and the names do not say whether the rest count from 0 "
                      "or 1, or from which frame, so the tags cannot be placed; {}",
                      kExportAgain));
    }
    if (sprite.timeline.is_guess)
      WarnOfGuess("the frames' names fit the sprite's frames in more than one way");
    for (const auto& [label, track] : sprite.timeline.tracks) {
      for (const auto& [number, item] : track.items) sprite.shown.emplace(number, indices[item]);
    }
    const std::vector<ExportedTag> exported = tags_.empty() ? std::vector{ExportedTag{-1}}
                                              : sprite.timeline.named_tags.empty()
                                                  ? TagsByLength(sprite)
                                                  : TagsByName(sprite.timeline.named_tags);
    if ((sheet_count_ += exported.size() * sprite.timeline.tracks.size()) > limits::kAsepriteTags) {
      return root_.Error(
          "too-large",
          fmt::format("its tags and layers make more than {} sheets; export fewer", limits::kAsepriteTags));
    }
    for (const auto& [label, track] : sprite.timeline.tracks) {
      for (const ExportedTag& tag : exported) AddAnimation(sprite, track, tag, JoinLabels(label, cell_label));
    }
  }

  // Returns the tags that the frames' names mention, and any that those cover.
  std::vector<ExportedTag> TagsByName(const std::set<int>& named) const {
    std::vector<bool> is_covered(kHighestWord + 1);
    for (const int i : named) std::fill_n(is_covered.begin() + tags_[i].from, tags_[i].length(), true);
    std::vector<ExportedTag> exported;
    for (int i = 0; i < std::ssize(tags_); ++i) {
      const auto first = is_covered.begin() + tags_[i].from;
      if (std::count(first, first + tags_[i].length(), false) == 0) exported.push_back({i});
    }
    return exported;
  }

  // Tags that reach past the frames mean that the last frames were empty, or that only a part was exported.
  std::vector<ExportedTag> TagsByLength(const ExportedSprite& sprite) {
    const int length = sprite.length();
    std::vector<ExportedTag> begun;
    std::vector<ExportedTag> as_long;
    for (int i = 0; i < std::ssize(tags_); ++i) {
      if (tags_[i].from < length) begun.push_back({i});
      if (tags_[i].length() == length) as_long.push_back({i, -tags_[i].from});
    }
    if (std::ranges::max(tags_, {}, &aseprite::Tag::to).to < length) return begun;
    const bool all_begin = begun.size() == tags_.size();
    const bool has_gaps = std::ssize(sprite.shown) < length;
    const Timeline::Basis basis = sprite.timeline.basis;
    // The default names would mention a tag that was exported alone.
    const bool is_default = basis == Timeline::Basis::kDefaultNames;
    if (is_default && has_gaps) return begun;
    if (as_long.size() == 1 && !(is_default && all_begin)) {
      if (tags_.size() > 1)
        WarnOfGuess(fmt::format("the frames were taken for the tag \"{}\", which has as many",
                                tags_[as_long[0].index].name));
      return as_long;
    }
    if (all_begin && basis != Timeline::Basis::kOrder) {
      if (!has_gaps)
        WarnOfGuess("the tags reach past the last frame, so the frames after it were taken to be empty");
      return begun;
    }
    tag_list_.Error(
        "out-of-range",
        fmt::format(
            "the tags reach past the last frame, and the frames' names do not say which were exported; {}",
            kExportAgain));
    return {};
  }

  void WarnOfGuess(const std::string& guess) const {
    root_["frames"].Warning("guessed-frames", guess + "; to be sure, pack the .aseprite file");
  }

  void AddAnimation(const ExportedSprite& sprite, const Track& track, ExportedTag exported,
                    const std::string& label) {
    const bool is_tag = exported.index >= 0;
    // Layers all last as long as the sprite. Other tracks are different files or tags.
    const int length = sprite.timeline.has_layers ? sprite.length() : track.items.rbegin()->first + 1;
    const aseprite::Tag tag = is_tag ? tags_[exported.index] : aseprite::Tag{.to = length - 1};
    bool is_empty = true;
    const FrameAt frame_at = [&](int number) {
      const std::optional<int> item = track.Find(exported.index, number + exported.shift);
      is_empty = is_empty && !item;
      if (item) return FrameOf(sprite.frames[*item]);
      // An empty frame's time is not in the file. It takes that of another layer, or of the frame before.
      auto like = sprite.shown.upper_bound(number + exported.shift);
      const bool starts_tag =
          like == sprite.shown.begin() || std::prev(like)->first < tag.from + exported.shift;
      if (!starts_tag || like == sprite.shown.end()) --like;
      AnimationFrame blank = FrameOf(like->second);
      blank.picture = AnimationFrame::kBlank;
      return blank;
    };
    Animation animation =
        PlayTag(tag, slices_, frame_at, (is_tag ? tag_list_.At(exported.index) : root_).place(), problems_);
    animation.label = JoinLabels(animation.label, label);
    if (!is_grid_) AlignByPivots(frames_, animation);
    if (!is_empty) animations_.push_back(std::move(animation));
  }

  std::span<const PackedFrame> frames_;
  bool is_grid_ = std::ranges::any_of(frames_, IsCroppedInPlace);
  JsonNode root_;
  JsonNode tag_list_;
  Problems& problems_;
  std::vector<aseprite::Tag> tags_;
  std::vector<aseprite::Slice> slices_;
  std::vector<std::string> layers_;
  size_t sheet_count_ = 0;
  std::vector<Animation> animations_;
};

}  // namespace

std::vector<Animation> ExportedAnimations(std::span<const PackedFrame> frames, const JsonNode& root,
                                          Problems& problems) {
  return Export(frames, root, problems).Read();
}

}  // namespace kiln::atlas
