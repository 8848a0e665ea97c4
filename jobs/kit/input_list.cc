#include "jobs/kit/input_list.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/references.h"
#include "formats/trees.h"
#include "jobs/kit/spelling.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

bool Exists(const Path& path) {
  std::error_code error;
  return fs::status(path, error).type() != fs::file_type::not_found;
}

// From `folder`, leaving out hidden files and following no link to a folder. It stops just past the limit on
// a job's files, for the submission to refuse.
std::vector<Path> FilesBelow(const Path& folder, size_t depth) {
  std::vector<Path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end && files.size() <= limits::kFilesPerTree; entry.increment(error)) {
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden || static_cast<size_t>(entry.depth()) >= depth) entry.disable_recursion_pending();
    if (std::error_code unknown; !hidden && entry->is_regular_file(unknown)) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  return files;
}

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

// Why a glob cannot see what it might match at `entry`, which is `below` its folder, or "".
std::string WhyUnseen(const fs::directory_entry& entry, const Path& below, const PathGlob& glob,
                      const InputList::NameFilter& is_used) {
  std::error_code error;
  if (entry.is_symlink(error) && !Exists(entry)) {
    const bool is_missed = below.has_extension() ? glob.Matches(below.native()) && is_used(below.native())
                                                 : glob.MayMatchBelow(below.native());
    return is_missed ? "is a symbolic link that leads nowhere; mend or remove it" : "";
  }
  const bool is_closed = entry.is_directory(error) && access(entry.path().c_str(), R_OK | X_OK) != 0;
  return is_closed && glob.MayMatchBelow(below.native()) ? "cannot be read; check its permissions" : "";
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

void InputList::Add(const Path& file) {
  named_absolutely_ = named_absolutely_ || file.is_absolute();
  const std::string key = KeyOf(file);
  Include(FolderOf(key));
  if (const Path location = Locate(file); Exists(location)) {
    inputs_[key] = {location, WhyUnavailable(location)};
  }
}

void InputList::AddFound(const Path& folder, const Path& file) {
  named_absolutely_ = named_absolutely_ || file.is_absolute();
  const std::string key = KeyOf(file);
  Include(FolderOf(key));
  if (const Path location = Locate(file); Exists(location)) {
    const std::string unavailable = WhyUnavailableIn(Locate(folder), location);
    if (unavailable.empty() || !inputs_.contains(key)) inputs_[key] = {location, unavailable};
  }
}

std::string InputList::WhyUnavailableIn(const Path& folder, const Path& location) const {
  std::error_code error;
  const std::string forbidden = fs::is_symlink(location, error) ? rule_.WhyForbidden(folder, location) : "";
  return forbidden.empty() ? WhyUnavailable(location) : AsLink(forbidden);
}

bool InputList::AddFolder(const Path& folder, const NameFilter& is_used) {
  const Path location = Locate(folder);
  if (std::error_code error; !fs::is_directory(location, error)) return false;
  named_absolutely_ = named_absolutely_ || folder.is_absolute();
  Include(KeyOf(folder));
  for (const Path& file : FilesBelow(location, SIZE_MAX)) {
    if (!is_used || is_used(file.native())) AddFound(folder, folder / file);
  }
  return true;
}

std::optional<std::vector<Path>> InputList::ListFolder(const Path& folder) const {
  if (std::error_code error; !fs::is_directory(Locate(folder), error)) return std::nullopt;
  return FilesBelow(Locate(folder), SIZE_MAX);
}

void InputList::AddName(const Path& file) {
  named_absolutely_ = named_absolutely_ || file.is_absolute();
  Include(FolderOf(KeyOf(file)));
  if (link_targets_.contains(RealPath(Locate(file)))) return;
  inputs_.try_emplace(KeyOf(file), Input{Locate(file), std::string(kNotSent)});
}

void InputList::AddWithin(const Path& folder, const Path& relative) {
  const Path location = Locate(folder) / relative;
  Include(KeyOf(folder));
  if (!Exists(location)) return;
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
  const std::string from_key = KeyOf(from);
  for (const std::string& relative : ReferencePaths(reference)) {
    const std::optional<Path> location = FindIgnoringCase(LocationOfAdded(from).parent_path(), relative);
    const std::optional<std::string> key = FollowPath(FolderOf(from_key), relative);
    if (!location || !key || key->empty()) continue;
    AddReferred(from, *key, *location);
    Include(*HighestFolder(FolderOf(from_key), relative));
    return Path("/") / *key;
  }
  return std::nullopt;
}

std::vector<Path> InputList::AddMatches(const Path& from, std::string_view reference,
                                        const NameFilter& is_used) {
  if (!HasWildcards(reference)) {
    const std::optional<Path> file = AddReference(from, reference);
    return file ? std::vector{*file} : std::vector<Path>();
  }
  const PathGlob glob(reference);
  const std::string from_key = KeyOf(from);
  const std::optional<Path> location = FindIgnoringCase(LocationOfAdded(from).parent_path(), glob.folder);
  const std::optional<std::string> key = FollowPath(FolderOf(from_key), glob.folder);
  std::vector<Path> matches;
  if (!location || !key) return matches;
  for (const Path& file : FilesBelow(*location, glob.depth)) {
    if (!glob.Matches(file.native()) || (is_used && !is_used(file.native()))) continue;
    AddReferred(from, KeyOf(matches.emplace_back(Path("/") / *key / file)), *location / file);
    Include(*HighestFolder(FolderOf(from_key), glob.folder));
  }
  return matches;
}

absl::Status InputList::CheckInSight(const Path& from, std::string_view reference,
                                     const NameFilter& is_used) const {
  if (!HasWildcards(reference)) return absl::OkStatus();
  const PathGlob glob(reference);
  const std::optional<Path> location = FindIgnoringCase(LocationOfAdded(from).parent_path(), glob.folder);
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
  if (!(path.is_absolute() && Exists(path)) && AddReference(from, reference)) return std::nullopt;
  std::optional<Path> location = FindIgnoringCase("/", Locate(path).relative_path());
  if (!location || KeyOf(*location).empty()) return std::nullopt;
  AddReferred(from, KeyOf(*location), *location);
  return location;
}

void InputList::AddReferred(const Path& from, const std::string& key, const Path& location) {
  const Path referrer = LocationOfAdded(from);
  std::string unavailable = rule_.WhyForbidden(referrer.parent_path(), location);
  std::error_code error;
  // A link that has itself been allowed may also refer to what lies near its target.
  if (!unavailable.empty() && fs::is_symlink(referrer, error) && IsAvailable(from) &&
      rule_.WhyForbidden(RealPath(referrer).parent_path(), location).empty())
    unavailable.clear();
  if (!unavailable.empty() && fs::is_symlink(location, error)) unavailable = AsLink(unavailable);
  if (unavailable.empty()) unavailable = WhyUnavailable(location);
  // Where two files refer to it, one that may is enough.
  if (unavailable.empty() || !inputs_.contains(key)) inputs_[key] = {location, unavailable};
  Include(FolderOf(key));
}

std::string InputList::KeyOf(const Path& file) const {
  std::string key;
  for (const Path& part : Locate(file).lexically_normal().relative_path()) {
    // Tree paths are UTF-8, and a name that is not is spelled with escapes.
    key = JoinPath(key, IsUtf8(part.native()) ? part.native() : Printable(part.native()));
  }
  return key;
}

// A script written for Windows may use backslashes.
Path InputList::Locate(const Path& file) const {
  const std::string slashed = WithForwardSlashes(file.native());
  return working_folder_ /
         (slashed == file.native() || Exists(working_folder_ / file) ? file : Path(slashed));
}

// It differs from the name where a reference had the wrong case.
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
