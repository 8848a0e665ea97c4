#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/picture/picture_cache.h"
#include "formats/problems.h"
#include "formats/trees.h"
#include "render/geometry/model.h"

namespace kiln {

// Says how much of a file to read. Faults in what is not read are not reported.
struct ModelParts {
  enum class Meshes { kSkipped, kDefaultScene, kAllScenes };

  bool WantsClip(const std::string& name) const;

  Meshes meshes = Meshes::kDefaultScene;
  // Globs for the clips to read, as MatchesClip takes them.
  std::vector<std::string> clips;
  // If this is false, materials have only their factors.
  bool pictures = true;
  // Whether a glTF's occlusion pictures are read too. Sprites do not show them.
  bool occlusion = false;
  // Indices of a glTF's accessors to decode even if nothing needs them, so that their faults are found.
  std::vector<int> accessors;
  // If set, a picture or material library that is missing or unreadable is a warning, and is left out.
  bool skip_missing = false;
  // The name of the glTF material variant to wear. A model that lacks it has its usual materials.
  std::string variant;
};

// Ends the message of an error that `skip_missing` would make a warning.
inline constexpr const char* kSkipMissingAdvice = " (`kiln bake --skip-missing` goes on without it)";

// Reports a `thing`, such as "picture", that a drawn part needs and cannot have. It is an error, or a warning
// with `skip_missing`. `complaint` says what is wrong and how to mend it.
void ReportMissing(std::string_view thing, ProblemCode code, const Place& place, const std::string& complaint,
                   const ModelParts& parts, Problems& problems);
// Returns a problem that was already found, as ReportMissing would report it.
Problem AsMissing(std::string_view thing, Problem problem, const ModelParts& parts);

// What a format's reader is given.
struct ModelFile {
  const InputTree& inputs;
  const std::string& path;
  std::string_view bytes;
  const ModelParts& parts;
};

// Reads glTF 2.0, OBJ, FBX or VOX. Nothing in the file is trusted. Returns nothing if `problems` has an error
// afterwards.
std::optional<Model> ReadModel(const InputTree& inputs, const std::string& path, const ModelParts& parts,
                               PictureCache& pictures, Problems& problems);

// Does the same for bytes that are already at hand.
std::optional<Model> ReadModel(const ModelFile& file, PictureCache& pictures, Problems& problems);

// ReadModel calls one of these, which are in each format's reader.cc. The result means nothing if `problems`
// has an error afterwards.
Model ReadGltf(const ModelFile& file, PictureCache& pictures, Problems& problems);
// Reads FBX 7, binary or text, in metres and glTF's axes.
Model ReadFbx(const ModelFile& file, PictureCache& pictures, Problems& problems);
// Reads an OBJ and its material libraries. Each object and group is a node.
Model ReadObj(const ModelFile& file, PictureCache& pictures, Problems& problems);
// Reads a MagicaVoxel scene. Each object and group is a node.
Model ReadVox(const ModelFile& file, Problems& problems);

}  // namespace kiln
