// A case is the path of one of the samples, a line break, and what that file should hold instead. The others
// stay as they are, so that its references lead somewhere. They are the release's inputs and those in
// samples/.
//
// Digests keep random changes out of a packed file's records. The path "pack.dat#N" therefore stands for its
// record N, which is packed again with digests that match.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/trees.h"

namespace kiln::fuzz {

struct Case {
  static Case Parse(std::string_view text);
  std::string Text() const { return path + '\n' + content; }
  // The sample that it changes.
  std::string file() const { return path.substr(0, path.find('#')); }

  std::string path;
  std::string content;
};

// By path, records included.
const std::map<std::string, std::string>& Samples();

// The samples below `root`, with the case applied. Only the latest tree may be read.
InputTree TreeWith(const Case& change, const std::string& root = "");

}  // namespace kiln::fuzz
