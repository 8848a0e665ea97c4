// A kind registers a Validator for each format that it owns, and `kiln check` calls them.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "formats/document/candidate.h"

namespace kiln {

class Context;
class InputTree;

// Records that a file bakes a sprite from a model, or places a sprite in a scene.
struct Usage {
  std::string sprite;
  // This is "" if the sprite is only placed.
  std::string model;
  int count = 1;
  // The other files that the bake reads, such as borrowed clips and a palette.
  std::vector<std::string> other_files;
};

struct Validator {
  // The format's name in messages, such as "sprite".
  std::string format;
  // Returns the files that checking the candidate may read, which are then not checked on their own. Returns
  // none unless the candidate is of this format, or stands for something that is.
  std::vector<std::string> (*claim)(const Candidate& candidate, const InputTree& inputs);
  // Checks the file, and adds to the context's problems. An error status means that the machine failed.
  absl::Status (*validate)(const std::string& path, const InputTree& inputs, Context& context);
  // Lists the models and sprites that the file uses, for `kiln survey` and `kiln diff`.
  std::vector<Usage> (*list_usages)(const std::string& path, const InputTree& inputs) = nullptr;
  // Lists other files that checking it may read. Unlike claimed files, they are also checked on their own.
  std::vector<std::string> (*list_needs)(const std::string& path, const InputTree& inputs) = nullptr;
  // Lists the files that it hands to jobs of their own, which are checked in turn.
  std::vector<std::string> (*list_handed_on)(const std::string& path, const InputTree& inputs) = nullptr;
  // Replaces `validate` when the client has found the file's source by a path that a job cannot follow.
  absl::Status (*validate_with_source)(const std::string& path, const std::string& source,
                                       const InputTree& inputs, Context& context) = nullptr;
};

// The `claim` of a format that is one file, which `kIsOfFormat` recognises.
template <bool (*kIsOfFormat)(const Candidate&)>
std::vector<std::string> ClaimAlone(const Candidate& candidate, const InputTree& /*inputs*/) {
  return kIsOfFormat(candidate) ? std::vector{candidate.path} : std::vector<std::string>();
}

}  // namespace kiln
