// Works out which frame of the sprite each frame of Aseprite's JSON shows. The JSON's tags always count the
// sprite's frames, so once an export has left some out, split them or repeated them, only their names tell.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "formats/aseprite/document.h"

namespace kiln::atlas {

// The frames of the whole sprite, or of one of its layers. An item is an index into the names.
struct Track {
  bool operator==(const Track&) const = default;
  // Returns nothing for a frame that "Ignore Empty" left out.
  std::optional<int> Find(int tag, int frame) const;

  // The items, by frame number.
  std::map<int, int> items;
  // The items whose names mention a tag, by its index and their frame number.
  std::map<std::pair<int, int>, int> tagged_items;
};

struct Timeline {
  // Where the frame numbers come from. With kOrder, the names did not tell.
  enum class Basis { kDefaultNames, kCustomNames, kOrder };

  Basis basis = Basis::kOrder;
  // The tracks, by label. A lone track's label is "".
  std::map<std::string, Track> tracks;
  // Whether the tracks are layers of one sprite.
  bool has_layers = false;
  // The indices of the tags that the names mention.
  std::set<int> named_tags;
  // The frames come from several files, and nothing says which file a tag is from.
  bool mixes_files = false;
  // The names could also be read in a less likely way.
  bool is_guess = false;
  // Frames are missing, and nothing says where the numbers start, so the tracks cannot be trusted.
  bool is_ambiguous = false;
};

// `names` must not be empty. `layers` names the layers that the JSON lists, without the groups.
Timeline TimelineOf(std::span<const std::string> names, std::span<const aseprite::Tag> tags,
                    std::span<const std::string> layers);

}  // namespace kiln::atlas
