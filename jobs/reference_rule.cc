#include "jobs/reference_rule.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr int kMostClimbs = 2;
constexpr const char* kIsHidden =
    "is hidden, or lies in a hidden folder; if it is meant, name that file or folder with --root";
constexpr const char* kIsOutside =
    "lies outside the working folder, and beyond the reach of the file that names it (two folders up, but "
    "short of the home folder); allow it with --root DIR";

bool AnyHolds(const std::vector<Path>& folders, const Path& target) {
  return std::ranges::any_of(folders, [&](const Path& folder) { return Holds(folder, target); });
}

bool AnyShows(const std::vector<Path>& folders, const Path& target) {
  return std::ranges::any_of(folders, [&](const Path& folder) {
    return Holds(folder, target) && !NamesHidden(target.lexically_relative(folder));
  });
}

}  // namespace

bool NamesHidden(const Path& relative) {
  return std::ranges::any_of(relative, [](const Path& part) {
    return part.native().starts_with('.') && part != "." && part != "..";
  });
}

ReferenceRule::ReferenceRule(std::vector<Path> roots, const Path& home)
    : home_(home.empty() ? "/" : RealPath(home)) {
  for (Path& root : roots) {
    roots_.push_back(RealPath(root));
    roots_.push_back(std::move(root).lexically_normal());
  }
}

std::vector<Path> ReferenceRule::ReachOf(const Path& folder) const {
  std::vector<Path> reach = {RealPath(folder)};
  // Every folder above the home folder holds it too, and so does /.
  for (int climb = 0; climb < kMostClimbs && !Holds(reach.back().parent_path(), home_); ++climb)
    reach.push_back(reach.back().parent_path());
  return reach;
}

std::string ReferenceRule::WhyForbidden(const Path& folder, const Path& target) const {
  // As written, since a hidden folder may be a link to one that is not.
  const Path written = target.lexically_normal();
  if (NamesHidden(written.lexically_relative(folder.lexically_normal())) && !AnyShows(roots_, written))
    return kIsHidden;
  // With links followed, so that a link is no way out.
  const Path real = RealPath(target);
  const std::vector<Path> reach = ReachOf(folder);
  if (AnyShows(roots_, real) || AnyShows(reach, real)) return "";
  return AnyHolds(roots_, real) || AnyHolds(reach, real) ? kIsHidden : kIsOutside;
}

}  // namespace kiln
