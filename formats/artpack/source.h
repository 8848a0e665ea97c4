// The files of a pack, whether it is a folder or a packed file.
#pragma once

#include <memory>
#include <string>

#include "formats/artpack/manifest.h"
#include "formats/artpack/packed_file.h"

namespace kiln::art {

// Returns whether that file of the tree is a manifest or a packed file.
bool IsPackPath(const InputTree& inputs, const std::string& path);

// Returns the manifest or packed file that a user's path names, or the manifest of its folder, or else "".
std::string FindPack(const InputTree& inputs, const std::string& path);

// Returns the files that a task needs in order to open that pack.
std::vector<std::string> FilesOfPack(const InputTree& inputs, const std::string& path);

class PackSource {
 public:
  // `path` names a manifest or a packed file. If the latter does not open, refuses the pack and returns null.
  static std::unique_ptr<PackSource> Open(const InputTree& inputs, const std::string& path,
                                          Problems& problems);

  // In this tree, a packed file appears as a folder, in which each record's first picture is a PNG again.
  const InputTree& tree() const { return unpacked_ ? *unpacked_ : inputs_; }
  // Returns the pack's folder within that tree.
  const std::string& folder() const { return folder_; }
  std::string TreePathOf(const std::string& path_in_pack) const;
  // Returns null if the pack is a folder.
  const PackedFile* packed() const { return packed_.get(); }

  // Returns whether the pack holds the file. If not, reports why at `named_at`.
  bool Holds(const NamedFile& file, Problems& problems) const;

 private:
  explicit PackSource(const InputTree& inputs) : inputs_(inputs) {}
  void Unpack();

  const InputTree& inputs_;
  std::string folder_;
  std::unique_ptr<PackedFile> packed_;
  std::optional<InputTree> unpacked_;
  // The folder's paths, by FoldPath.
  std::map<std::string, std::string> spellings_;
};

}  // namespace kiln::art
