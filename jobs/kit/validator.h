// How `kiln check` reaches the formats that each kind owns.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "formats/document/candidate.h"

namespace kiln {

class Context;
class InputTree;

// That a file makes a sprite from a model, or places a sprite.
struct Usage {
  std::string sprite;
  // Empty for placing.
  std::string model;
  int count = 1;
};

struct Validator {
  // For messages, such as "sprite".
  std::string format;
  // None, unless the file is of this format or stands for something that is. Otherwise the files that
  // checking it may read, which are then not checked on their own.
  std::vector<std::string> (*claim)(const Candidate& candidate, const InputTree& inputs);
  // Adds to the context's problems. Returns as JobRunner's methods do.
  absl::Status (*validate)(const std::string& path, const InputTree& inputs, Context& context);
  // For `kiln survey`, if the format uses models or sprites.
  std::vector<Usage> (*list_usages)(const std::string& path, const InputTree& inputs) = nullptr;
  // The other files that checking it may read. Unlike those that it claims, they are also checked on their
  // own.
  std::vector<std::string> (*list_needs)(const std::string& path, const InputTree& inputs) = nullptr;
  // The files that it hands to jobs of their own, which are checked in turn.
  std::vector<std::string> (*list_handed_on)(const std::string& path, const InputTree& inputs) = nullptr;
  // In place of `validate`, when the client has found the file's source by a path that a job cannot follow.
  absl::Status (*validate_with_source)(const std::string& path, const std::string& source,
                                       const InputTree& inputs, Context& context) = nullptr;
};

}  // namespace kiln
