#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// Whether `reference` is a URL, which Kiln never fetches. `file:` and Windows drives count as paths.
bool IsUrl(std::string_view reference);

// The paths that a reference in a file may mean, relative to that file's folder and likeliest first. Writers
// disagree about percent-encoding and slashes, and an absolute path means something only on the machine that
// wrote it, so it is reduced to its file name. None for a URL.
std::vector<std::string> ReferencePaths(std::string_view reference);

// The highest folder that following `relative` from `folder` passes through. A tree must reach up to it, even
// if the path comes down again. Nothing if that is outside the tree.
std::optional<std::string> HighestFolder(std::string_view folder, std::string_view relative);

}  // namespace kiln
