// How the reader of a map reaches other files. The client follows them on the user's disk to learn what to
// send, and the job follows them again among what was sent.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/tree_path.h"
#include "formats/document/candidate.h"
#include "formats/problems.h"

namespace kiln::tiled {

struct LinkedFile {
  std::string path;
  std::string bytes;
};

struct MapFiles {
  // Reads the file that `reference` means where it is written, or reports why it cannot.
  std::function<std::optional<LinkedFile>(const Place& from, std::string_view reference, Problems& problems)>
      read;
  // If set, the sprites lie beside this file, whatever the map's "folder" says.
  std::optional<std::string> sprites_beside;
};

inline bool HasMapExtension(std::string_view path) { return HasEnding(path, {".tmx", ".tmj"}); }

// Before version 1.8, Tiled gave its JSON maps the extension .json.
inline bool IsMap(const Candidate& candidate) {
  return HasMapExtension(candidate.path) ||
         (candidate.HasKey("orientation") && candidate.HasKey("layers") && candidate.HasKey("tilesets"));
}

}  // namespace kiln::tiled
