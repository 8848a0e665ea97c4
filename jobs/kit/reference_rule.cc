#include "jobs/kit/reference_rule.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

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

ReferenceRule::ReferenceRule(const std::vector<Path>& roots, const Path& home)
    : home_(home.empty() ? "/" : RealPath(home)) {
  for (const Path& root : roots) {
    roots_.push_back(RealPath(root));
    roots_.push_back(root.lexically_normal());
  }
}

const Path& ReferenceRule::HomeOfOwner(const Path& folder) const {
  struct stat status {};
  const uid_t owner = stat(folder.c_str(), &status) == 0 ? status.st_uid : geteuid();
  const auto [entry, is_new] = owners_homes_.try_emplace(owner, "/");
  if (!is_new) return entry->second;
  passwd account{};
  passwd* found = nullptr;
  std::array<char, 4096> strings;
  getpwuid_r(owner, &account, strings.data(), strings.size(), &found);
  if (found != nullptr) entry->second = RealPath(account.pw_dir);
  return entry->second;
}

std::vector<Path> ReferenceRule::ReachOf(const Path& folder) const {
  std::vector<Path> reach = {RealPath(folder)};
  // Every folder above a home folder holds it too, and so does /.
  const std::vector<Path> homes = {home_, HomeOfOwner(folder)};
  for (int climb = 0; climb < kMostClimbs; ++climb) {
    Path above = reach.back().parent_path();
    if (std::ranges::any_of(homes, [&](const Path& home) { return Holds(above, home); })) break;
    reach.push_back(std::move(above));
  }
  return reach;
}

std::string ReferenceRule::WhyForbidden(const Path& folder, const Path& target) const {
  // The path is tested as written, since a hidden folder may be a link to one that is not.
  const Path written = target.lexically_normal();
  if (NamesHidden(written.lexically_relative(folder.lexically_normal())) && !AnyShows(roots_, written))
    return kIsHidden;
  // It is also tested with links followed, so that a link is no way out.
  const Path real = RealPath(target);
  const std::vector<Path> reach = ReachOf(folder);
  if (AnyShows(roots_, real) || AnyShows(reach, real)) return "";
  return AnyHolds(roots_, real) || AnyHolds(reach, real) ? kIsHidden : kIsOutside;
}

}  // namespace kiln
