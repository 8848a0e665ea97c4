#include "jobs/kit/input_list.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/trees.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIsAmbiguous =
    "could mean several files, whose paths differ only in letter case; spell it as one of them is spelled";

std::string WhyUnavailable(const Path& file) {
  std::error_code error;
  const fs::file_type type = fs::status(file, error).type();
  if (type == fs::file_type::directory) return "is a folder; name the files in it";
  if (error || access(file.c_str(), R_OK) != 0) return "cannot be read; check its permissions";
  if (type != fs::file_type::regular) return "is not an ordinary file";
  if (fs::file_size(file, error) > limits::kBlobBytes) {
    return "is over the limit of " + ByteSize(limits::kBlobBytes);
  }
  return "";
}

// Returns why a glob cannot see what it might match at `entry`, which is `below` its folder, or "" if it can.
std::string WhyUnseen(const fs::directory_entry& entry, const Path& below, const PathGlob& glob,
                      const NameFilter& is_used) {
  std::error_code error;
  if (entry.is_symlink(error) && !DiskTree().Exists(entry.path())) {
    const bool is_missed = below.has_extension() ? glob.Matches(below.native()) && is_used(below.native())
                                                 : glob.MayMatchBelow(below.native());
    return is_missed ? "is a symbolic link that leads nowhere; mend or remove it" : "";
  }
  const bool is_closed = entry.is_directory(error) && access(entry.path().c_str(), R_OK | X_OK) != 0;
  return is_closed && glob.MayMatchBelow(below.native()) ? "cannot be read; check its permissions" : "";
}

// Tree paths are UTF-8, so a name that is not is spelled with escapes.
std::string TreePathOfParts(const Path& relative) {
  std::string path;
  for (const Path& part : relative)
    path = JoinPath(path, IsUtf8(part.native()) ? part.native() : Printable(part.native()));
  return path;
}

std::string AsLink(const std::string& forbidden) { return "is a symbolic link to a file that " + forbidden; }

ReferenceRule RuleFor(const Path& working_folder, const std::vector<Path>& extra_roots) {
  std::vector<Path> roots = {working_folder};
  for (const Path& root : extra_roots) roots.push_back(working_folder / root);
  const char* home = std::getenv("HOME");
  return {roots, home != nullptr ? home : ""};
}

}  // namespace

std::string Peek(const Path& file) {
  std::error_code error;
  return fs::file_size(file, error) > limits::kInputFileBytes ? "" : ReadFile(file).value_or("");
}

InputList::InputList(const Path& working_folder, const std::vector<Path>& extra_roots)
    : working_folder_(working_folder), rule_(RuleFor(working_folder, extra_roots)) {}

std::string InputList::IncludeFolderOf(const Path& file) {
  named_absolutely_ = named_absolutely_ || file.is_absolute();
  std::string key = KeyOf(file);
  Include(FolderOf(key));
  return key;
}

void InputList::Add(const Path& file) {
  const std::string key = IncludeFolderOf(file);
  if (const Path location = Locate(file); disk_.Exists(location))
    inputs_[key] = {location, WhyUnavailable(location)};
}

void InputList::AddFound(const Path& folder, const Path& file) {
  const std::string key = IncludeFolderOf(file);
  const Path location = Locate(file);
  if (!disk_.Exists(location)) return;
  std::error_code error;
  const std::string forbidden =
      fs::is_symlink(location, error) ? rule_.WhyForbidden(Locate(folder), location) : "";
  const std::string unavailable = forbidden.empty() ? WhyUnavailable(location) : AsLink(forbidden);
  if (unavailable.empty() || !inputs_.contains(key)) inputs_[key] = {location, unavailable};
}

bool InputList::AddFolder(const Path& folder, const NameFilter& is_used) {
  const std::optional<std::vector<Path>> files = ListFolder(folder);
  if (!files) return false;
  named_absolutely_ = named_absolutely_ || folder.is_absolute();
  Include(KeyOf(folder));
  for (const Path& file : *files) {
    if (!is_used || is_used(file.native())) AddFound(folder, folder / file);
  }
  return true;
}

std::optional<std::vector<Path>> InputList::ListFolder(const Path& folder) const {
  if (!IsFolder(Locate(folder))) return std::nullopt;
  const std::vector<std::string> files = disk_.ListFiles(Locate(folder), SIZE_MAX);
  return std::vector<Path>(files.begin(), files.end());
}

void InputList::AddName(const Path& file) {
  const std::string key = IncludeFolderOf(file);
  if (link_targets_.contains(RealPath(Locate(file)))) return;
  inputs_.try_emplace(key, Input{Locate(file), std::string(kNotSent)});
}

void InputList::AddNameNear(const Path& from, const Path& file) {
  const Path location = Locate(file);
  if (!rule_.WhyForbidden(LocationOfAdded(from).parent_path(), location).empty()) return;
  Include(FolderOf(KeyOf(file)));
  inputs_.try_emplace(KeyOf(file), Input{location, std::string(kNotSent)});
}

void InputList::AddWithin(const Path& folder, const Path& relative) {
  const Path location = Locate(folder) / relative;
  Include(KeyOf(folder));
  if (!disk_.Exists(location)) return;
  const Path real = RealPath(location);
  link_targets_.insert(real);
  std::string unavailable = Holds(RealPath(Locate(folder)), real)
                                ? rule_.WhyForbidden(Locate(folder), location)
                                : std::string(kLeavesFolder);
  if (unavailable.empty()) unavailable = WhyUnavailable(location);
  inputs_[KeyOf(location)] = {location, unavailable};
}

bool InputList::IsAvailable(const Path& file) const {
  const auto input = inputs_.find(KeyOf(file));
  return input != inputs_.end() && input->second.unavailable.empty();
}

std::optional<std::string> InputList::ContentOf(const Path& file) const {
  const Path location = LocationOfAdded(file);
  if (std::error_code error; !IsAvailable(file) || fs::file_size(location, error) > limits::kInputFileBytes)
    return std::nullopt;
  absl::StatusOr<std::string> bytes = ReadFile(location);
  return bytes.ok() ? std::optional(*std::move(bytes)) : std::nullopt;
}

std::optional<Path> InputList::AddReference(const Path& from, std::string_view reference) {
  const auto found = disk_.FindReference(LocationOfAdded(from).parent_path(), reference);
  return found ? AddResolved(from, *found) : std::nullopt;
}

// The file takes its place in the tree as the reference spells it, since that may name an output.
std::optional<Path> InputList::AddResolved(const Path& from, const NameTree::Found& found) {
  const std::string folder(FolderOf(KeyOf(from)));
  const std::string path = FollowPath(folder, found.relative).value_or("");
  if (path.empty()) return std::nullopt;
  AddReferred(from, TreePathOfParts(path), found);
  Include(*HighestFolder(folder, found.relative));
  return Path("/") / path;
}

std::vector<Path> InputList::AddMatches(const Path& from, std::string_view reference,
                                        const NameFilter& is_used) {
  if (!HasWildcards(reference)) {
    const std::optional<Path> file = AddReference(from, reference);
    return file ? std::vector{*file} : std::vector<Path>();
  }
  std::vector<Path> matches;
  for (const auto& found : disk_.FindMatches(LocationOfAdded(from).parent_path(), reference, is_used)) {
    if (std::optional<Path> file = AddResolved(from, found)) matches.push_back(*std::move(file));
  }
  return matches;
}

absl::Status InputList::CheckInSight(const Path& from, std::string_view reference,
                                     const NameFilter& is_used) const {
  if (!HasWildcards(reference)) return absl::OkStatus();
  const PathGlob glob(reference);
  const std::optional<Path> location = disk_.FindPath(LocationOfAdded(from).parent_path(), glob.folder);
  if (!location) return absl::OkStatus();
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(*location, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    const Path below = entry->path().lexically_relative(*location);
    if (const std::string why = WhyUnseen(*entry, below, glob, is_used); !why.empty()) {
      const Path shown = (from.parent_path() / glob.folder / below).lexically_normal();
      return absl::InvalidArgumentError(
          fmt::format("{}: \"{}\" reaches {}, which {}", from.native(), reference, shown.native(), why));
    }
    if (std::error_code unknown; entry->is_directory(unknown) && !glob.MayMatchBelow(below.native()))
      entry.disable_recursion_pending();
  }
  return absl::OkStatus();
}

std::optional<Path> InputList::AddReferenceOrPath(const Path& from, std::string_view reference) {
  if (reference.empty() || reference.find('\0') != std::string_view::npos) return std::nullopt;
  const Path path(reference);
  // An absolute path that holds on this machine beats a file of the same name beside `from`.
  if (!(path.is_absolute() && disk_.Exists(path)) && AddReference(from, reference)) return std::nullopt;
  std::optional<Path> location = disk_.FindPath("/", Locate(path).relative_path());
  if (!location || KeyOf(*location).empty()) return std::nullopt;
  AddReferred(from, KeyOf(*location), {.path = *location});
  return location;
}

void InputList::AddReferred(const Path& from, const std::string& key, const NameTree::Found& found) {
  const Path location = found.path;
  const Path referrer = LocationOfAdded(from);
  std::string unavailable = rule_.WhyForbidden(referrer.parent_path(), location);
  std::error_code error;
  // A link that has itself been allowed may also refer to what lies near its target.
  if (!unavailable.empty() && fs::is_symlink(referrer, error) && IsAvailable(from) &&
      rule_.WhyForbidden(RealPath(referrer).parent_path(), location).empty())
    unavailable.clear();
  if (!unavailable.empty() && fs::is_symlink(location, error)) unavailable = AsLink(unavailable);
  if (unavailable.empty()) unavailable = found.is_ambiguous ? kIsAmbiguous : WhyUnavailable(location);
  // If two files refer to it, it is enough that one of them is allowed to.
  if (unavailable.empty() || !inputs_.contains(key)) inputs_[key] = {location, unavailable};
  Include(FolderOf(key));
}

std::string InputList::KeyOf(const Path& file) const {
  return TreePathOfParts(Locate(file).lexically_normal().relative_path());
}

// A script written for Windows may use backslashes.
Path InputList::Locate(const Path& file) const {
  const std::string slashed = WithForwardSlashes(file.native());
  return working_folder_ /
         (slashed == file.native() || disk_.Exists(working_folder_ / file) ? file : Path(slashed));
}

// A file's location differs from its name if the reference to it had the wrong letter case.
Path InputList::LocationOfAdded(const Path& file) const {
  const auto input = inputs_.find(KeyOf(file));
  return input == inputs_.end() ? Locate(file) : input->second.location;
}

void InputList::Include(std::string_view folder) {
  root_ = CommonFolder(root_.value_or(std::string(folder)), folder);
}

std::string InputList::TreePathOf(const Path& file) const {
  // A folder that was added may be the root itself.
  return PathBelow(root_.value_or(""), KeyOf(file)).value_or("");
}

std::map<std::string, InputList::Input> InputList::Inputs() const {
  std::map<std::string, Input> inputs;
  for (const auto& [key, input] : inputs_) inputs[*PathBelow(*root_, key)] = input;
  return inputs;
}

std::string InputList::RootForDisplay() const {
  if (!root_) return "";
  const Path root = Path("/") / *root_;
  const Path shown = named_absolutely_ ? root : root.lexically_relative(Path("/") / KeyOf("."));
  return shown == "." ? "" : shown.string();
}

}  // namespace kiln
