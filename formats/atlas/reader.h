#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/atlas/file.h"
#include "formats/atlas/frame.h"
#include "formats/trees.h"

namespace kiln::atlas {

// What an atlas's JSON says. Its pictures are left for the caller to decode.
struct Atlas {
  // The JSON files that were read. A multipack has several.
  std::vector<std::string> packs;
  // The references in those files, to pictures and to one another.
  std::vector<Reference> references;
  std::vector<Page> pages;
  std::vector<PackedFrame> frames;
  // Each frame's `picture` is an index into `frames`.
  std::vector<Animation> animations;
  // The pages' nodes point into these.
  std::vector<std::unique_ptr<JsonDocument>> documents;
};

// Reads Aseprite or TexturePacker JSON and the packs it names. After an error, returns what it could read.
Atlas ReadAtlas(const std::string& path, const InputTree& inputs, Problems& problems);

// Returns `path`, and the atlas's other files that the tree has.
std::vector<std::string> FilesOfAtlas(const std::string& path, const InputTree& inputs);

}  // namespace kiln::atlas
