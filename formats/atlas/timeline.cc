#include "formats/atlas/timeline.h"

#include <algorithm>

#include "formats/aseprite/file_name.h"
#include "formats/atlas/item_names.h"

namespace kiln::atlas {
namespace {

using Items = std::vector<ItemName>;

// How a name's number leads to a frame's.
struct Numbering {
  // The number that stands for the first frame.
  int first = 0;
  // Whether a name that mentions a tag counts from that tag's start.
  bool counts_within_tags = true;
};

bool HasTag(const ItemName& item) { return item.tag != ItemName::kNoTag; }
bool HasNumber(const ItemName& item) { return item.number.has_value(); }

// Leading zeros are the mark of {frame001}, unless a frame is numbered 000.
bool CountsFromOne(const Items& items) {
  return std::ranges::any_of(items, &ItemName::is_padded) &&
         std::ranges::count(items, 0, &ItemName::number) == 0;
}

template <typename Part>
bool AllShare(const Items& items, Part ItemName::*part) {
  return std::ranges::count(items, items[0].*part, part) == std::ssize(items);
}

// Aseprite writes a run of frames, with rising numbers, for each tag and layer that it splits.
std::vector<std::span<ItemName>> RunsOf(Items& items) {
  const auto ends_run = [](const ItemName& a, const ItemName& b) {
    return a.layer != b.layer || a.tag != b.tag || a.rest != b.rest || (a.number && a.number >= b.number);
  };
  std::vector<std::span<ItemName>> runs;
  for (size_t start = 0, end = 1; end <= items.size(); ++end) {
    if (end < items.size() && !ends_run(items[end - 1], items[end])) continue;
    runs.push_back(std::span(items).subspan(start, end - start));
    start = end;
  }
  return runs;
}

// Returns the length of the words that every item's `rest` starts with, such as "imp_".
size_t SharedPrefixSize(const Items& items) {
  std::string_view shared = items[0].rest;
  for (const ItemName& item : items)
    shared = shared.substr(0, std::ranges::mismatch(shared, item.rest).in1 - shared.begin());
  return shared.rfind('_') + 1;
}

class TimelineFinder {
 public:
  TimelineFinder(std::span<const std::string> names, std::span<const aseprite::Tag> tags,
                 std::span<const std::string> layers)
      : names_(names), tags_(tags), layers_(layers) {
    for (const aseprite::Tag& tag : tags) {
      tag_names_.push_back(tag.name);
      last_tagged_ = std::max(last_tagged_, tag.to);
    }
  }

  // Tries each way of reading the names, the surest first.
  Timeline Find() const {
    if (std::optional<Timeline> timeline = FromDefaultNames()) return *timeline;
    bool restarts = false;
    // A title may hold a tag's name by chance.
    for (const bool looks_for_tags : {true, false}) {
      Items items = CustomItems(looks_for_tags);
      if (std::optional<Timeline> timeline = FromCustomNames(items)) return *timeline;
      if (std::optional<Timeline> timeline = FromRuns(items)) return *timeline;
      restarts = AllShare(items, &ItemName::rest) && RunsOf(items).size() > 1;
    }
    Timeline timeline{.is_guess = restarts && (!tags_.empty() || layers_.size() > 1)};
    for (int i = 0; i < std::ssize(names_); ++i) timeline.tracks[""].items[i] = i;
    return timeline;
  }

 private:
  std::optional<Timeline> FromDefaultNames() const {
    if (!std::ranges::all_of(names_, aseprite::HasExtension)) return std::nullopt;
    Items items;
    for (const std::string& name : names_) {
      ItemName& item = items.emplace_back(ParseDefaultName(name, tags_));
      // Only a tag or a sprite of one frame has no number.
      if (!item.number && (HasTag(item) ? tags_[item.tag].length() > 1 : last_tagged_ > 0))
        return std::nullopt;
      if (!item.number || (names_.size() == 1 && tags_.empty())) item.number = 0;
    }
    if (!AllShare(items, &ItemName::rest) && (!tags_.empty() || !HasSeries(items))) return std::nullopt;
    if (CountsFromOne(items)) return std::nullopt;
    // "{title} {frame1}.{extension}" looks like the default format with an empty first frame, but for ending
    // just where the tags do.
    const auto [lowest, highest] = NumberRangeOf(items);
    const bool fills_tags_from_one = std::ranges::none_of(items, HasTag) && lowest == 1 &&
                                     highest == last_tagged_ + 1 && highest == std::ssize(items);
    std::optional<Timeline> timeline =
        Arrange(items, {fills_tags_from_one ? 1 : 0}, Timeline::Basis::kDefaultNames);
    if (timeline) timeline->is_guess = fills_tags_from_one;
    return timeline;
  }

  Items CustomItems(bool looks_for_tags) const {
    const auto parse = [&](std::span<const std::string> layers) {
      Items items;
      for (const std::string& name : names_)
        items.push_back(
            ParseCustomName(name, std::span(tag_names_).first(looks_for_tags ? tags_.size() : 0), layers));
      return items;
    };
    const Items items = parse(layers_);
    return std::ranges::count(items, "", &ItemName::layer) == 0 ? items : parse({});
  }

  std::optional<Timeline> FromCustomNames(Items items) const {
    if (std::ranges::none_of(items, HasNumber)) NumberWholeRuns(items);
    if (!std::ranges::all_of(items, HasNumber)) return std::nullopt;
    const bool has_several_titles = !AllShare(items, &ItemName::rest);
    if (has_several_titles && !HasSeries(items)) return std::nullopt;
    std::optional<Timeline> timeline =
        std::ranges::any_of(items, HasTag) ? FromTagged(items) : FromUntagged(items);
    if (timeline && has_several_titles && !tags_.empty()) {
      // One file's tags are listed by their first frames, and the longer first.
      const auto place = [](const aseprite::Tag& tag) { return std::pair(tag.from, -tag.to); };
      timeline->mixes_files =
          std::ranges::all_of(names_, aseprite::HasExtension) || !std::ranges::is_sorted(tags_, {}, place);
    }
    return timeline;
  }

  std::optional<Timeline> FromTagged(const Items& items) const {
    std::optional<Timeline> timeline = CountsFromOne(items) ? FitToTags(items, {1}) : std::nullopt;
    return timeline ? timeline : FitToTags(items, {0, 1});
  }

  // The number may be {tagframe} or {frame}, and may count from any of `firsts`.
  std::optional<Timeline> FitToTags(const Items& items, std::initializer_list<int> firsts) const {
    std::optional<Timeline> found;
    for (const bool counts_within_tags : {true, false}) {
      for (const int first : firsts) {
        const auto timeline = Arrange(items, {first, counts_within_tags}, Timeline::Basis::kCustomNames);
        if (!found) found = timeline;
        if (timeline && timeline->tracks != found->tracks) found->is_ambiguous = true;
      }
    }
    return found;
  }

  std::optional<Timeline> FromUntagged(const Items& items) const {
    const auto [lowest, highest] = NumberRangeOf(items);
    // Names that differ stand for layers only if their numbers start again, and each could hold the tags.
    const bool counts_on =
        std::ranges::adjacent_find(items, std::ranges::greater_equal(), &ItemName::number) == items.end();
    if (!AllShare(items, &ItemName::rest) && (counts_on || highest < last_tagged_)) return std::nullopt;
    const std::optional<int> first = FirstNumberOf(items);
    std::optional<Timeline> timeline =
        Arrange(items, {first.value_or(lowest)}, Timeline::Basis::kCustomNames);
    if (!timeline || first || tags_.empty()) return timeline;
    // The lowest number is likely the first frame's only if no frame is seen to be missing.
    const bool is_whole = highest - lowest >= last_tagged_ &&
                          std::ranges::any_of(timeline->tracks, [span = highest - lowest](const auto& track) {
                            return std::ssize(track.second.items) > span;
                          });
    timeline->is_guess = is_whole;
    timeline->is_ambiguous = !is_whole;
    return timeline;
  }

  // Returns the number that stands for the sprite's first frame, if names that mention no tag can tell.
  std::optional<int> FirstNumberOf(const Items& items) const {
    const auto [lowest, highest] = NumberRangeOf(items);
    if (lowest == 0) return 0;
    // A format such as {frame1001} starts too high for the frames before it to have been empty.
    if (lowest > std::max<int64_t>(last_tagged_ + 1, std::ssize(items)))
      return highest - lowest == last_tagged_ ? std::optional(lowest) : std::nullopt;
    return CountsFromOne(items) || highest == last_tagged_ + 1 ? std::optional(1) : std::nullopt;
  }

  // Finds the timeline from runs of numbers, when the names lack the tag or the layer that was split.
  std::optional<Timeline> FromRuns(const Items& parsed) const {
    if (!AllShare(parsed, &ItemName::rest)) return std::nullopt;
    for (const auto& [splits_tags, splits_layers] : {std::pair(true, false), {false, true}, {true, true}}) {
      Items items = parsed;
      if (!NameRuns(items, splits_tags, splits_layers)) continue;
      if (std::optional<Timeline> timeline = FromCustomNames(items)) return timeline;
    }
    return std::nullopt;
  }

  // Runs follow the lists, layers within tags. Returns whether there is one for each.
  bool NameRuns(Items& items, bool splits_tags, bool splits_layers) const {
    const size_t layer_count = splits_layers ? layers_.size() : 1;
    const size_t run_count = (splits_tags ? tags_.size() : 1) * layer_count;
    if (run_count < 2) return false;
    const int first = std::ranges::count(items, 0, &ItemName::number) > 0 ? 0 : 1;
    size_t run = 0;
    for (const std::span<ItemName> rising : RunsOf(items)) {
      for (ItemName& item : rising) {
        // Where a tag starts with empty frames, its numbers may carry on from the tag before.
        if (splits_tags && run < run_count && item.number >= first + tags_[run / layer_count].length()) ++run;
        if (run >= run_count) return false;
        if (splits_tags) item.tag = static_cast<int>(run / layer_count);
        if (splits_layers) item.layer = DistinctLayerName(run % layer_count);
      }
      ++run;
    }
    return run == run_count;
  }

  // Layers of different groups may share a name.
  std::string DistinctLayerName(size_t index) const {
    const auto earlier = std::ranges::count(layers_.first(index), layers_[index]);
    return earlier == 0 ? layers_[index] : layers_[index] + '_' + std::to_string(earlier + 1);
  }

  // Names without numbers still tell their frames, where a run is all of a tag or of a layer.
  void NumberWholeRuns(Items& items) const {
    for (const std::span<ItemName> run : RunsOf(items)) {
      const bool is_whole =
          HasTag(run[0]) ? tags_[run[0].tag].length() == std::ssize(run) : !run[0].layer.empty();
      for (int i = 0; is_whole && i < std::ssize(run); ++i) run[i].number = i;
    }
  }

  // Returns whether any two share their other words. If none do, their numbers need not count frames.
  static bool HasSeries(const Items& items) {
    return std::ranges::adjacent_find(items, {}, &ItemName::rest) != items.end();
  }

  static std::pair<int, int> NumberRangeOf(const Items& items) {
    const auto [lowest, highest] = std::ranges::minmax_element(items, {}, &ItemName::number);
    return {*lowest->number, *highest->number};
  }

  // "Split Tags" writes a tag again after each that lies within it.
  bool MayRepeat(const aseprite::Tag& tag) const {
    return std::ranges::any_of(
        tags_, [&](const aseprite::Tag& other) { return other.from > tag.from && other.to < tag.to; });
  }

  // Returns nothing if a frame would lie outside its tag, or come twice.
  std::optional<Timeline> Arrange(const Items& items, Numbering numbering, Timeline::Basis basis) const {
    Timeline timeline{basis};
    timeline.has_layers = !AllShare(items, &ItemName::layer);
    const size_t title_size =
        AllShare(items, &ItemName::rest) ? items[0].rest.size() : SharedPrefixSize(items);
    for (int i = 0; i < std::ssize(items); ++i) {
      const ItemName& item = items[i];
      std::string label = item.rest.substr(title_size);
      if (timeline.has_layers) label += (label.empty() ? "" : "_") + item.layer;
      Track& track = timeline.tracks[label];
      int frame = *item.number - numbering.first;
      if (frame < 0) return std::nullopt;
      if (HasTag(item)) {
        const aseprite::Tag& tag = tags_[item.tag];
        if (numbering.counts_within_tags) frame += tag.from;
        if (frame < tag.from || frame > tag.to) return std::nullopt;
        if (!track.tagged_items.emplace(std::pair(item.tag, frame), i).second && !MayRepeat(tag))
          return std::nullopt;
        timeline.named_tags.insert(item.tag);
      }
      if (!track.items.emplace(frame, i).second && !HasTag(item)) return std::nullopt;
    }
    return timeline;
  }

  std::span<const std::string> names_;
  std::span<const aseprite::Tag> tags_;
  std::span<const std::string> layers_;
  std::vector<std::string> tag_names_;
  int last_tagged_ = -1;
};

}  // namespace

std::optional<int> Track::Find(int tag, int frame) const {
  if (const auto found = tagged_items.find({tag, frame}); found != tagged_items.end()) return found->second;
  return items.contains(frame) ? std::optional(items.at(frame)) : std::nullopt;
}

Timeline TimelineOf(std::span<const std::string> names, std::span<const aseprite::Tag> tags,
                    std::span<const std::string> layers) {
  return TimelineFinder(names, tags, layers).Find();
}

}  // namespace kiln::atlas
