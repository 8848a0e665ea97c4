#pragma once

#include <map>
#include <string>
#include <utility>

#include "base/status.h"
#include "formats/gltf/writer.h"
#include "formats/trees.h"
#include "jobs/lods/chain.h"
#include "jobs/lods/file_names.h"

namespace kiln::lods {

// Writes meshes as glTF files that the game's client reads. The levels share one PNG file for each picture.
class LevelWriter {
 public:
  LevelWriter(FileNames names, OutputTree& outputs) : names_(std::move(names)), outputs_(outputs) {}

  absl::Status Write(const Level& level);

 private:
  // Returns the name of a picture's file, which it writes when it is first asked for.
  absl::StatusOr<std::string> FileOf(const Image& picture, const std::string& role);
  // `linked` has the index of each picture that `writer` has been given.
  absl::StatusOr<int> AddMaterial(const Material& material, gltf::Writer& writer,
                                  std::map<std::string, int>& linked);

  FileNames names_;
  OutputTree& outputs_;
  std::map<const Image*, std::string> files_;
  std::map<std::string, int> counts_by_role_;
};

}  // namespace kiln::lods
