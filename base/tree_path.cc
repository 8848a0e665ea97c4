#include "base/tree_path.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "base/text.h"

namespace kiln {
namespace {

constexpr size_t kMaxPathBytes = 4096;

std::vector<std::string_view> PartsOf(std::string_view path) {
  std::vector<std::string_view> parts;
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/')) {
    parts.push_back(path.substr(0, slash));
    path.remove_prefix(slash + 1);
  }
  parts.push_back(path);
  return parts;
}

}  // namespace

bool IsTreePath(std::string_view path) {
  if (path.size() > kMaxPathBytes || path.find('\0') != std::string_view::npos || !IsUtf8(path)) return false;
  return std::ranges::none_of(
      PartsOf(path), [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

std::string_view FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view FileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view StemOf(std::string_view path) {
  const std::string_view name = FileNameOf(path);
  return name.substr(0, name.rfind('.'));
}

bool HasEnding(std::string_view path, std::string_view ending) {
  return path.size() >= ending.size() && AsciiLower(path.substr(path.size() - ending.size())) == ending;
}

bool HasEnding(std::string_view path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return HasEnding(path, ending); });
}

std::string FoldPath(std::string_view path) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (std::ranges::all_of(path, is_ascii)) return AsciiLower(path);
  utf8proc_uint8_t* folded = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(path.data()), std::ssize(path), &folded,
                   static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, std::free);
  return size < 0 ? AsciiLower(path) : std::string(folded, folded + size);
}

std::string JoinPath(std::string_view folder, std::string_view path) {
  std::string joined(folder);
  if (!folder.empty() && !path.empty() && !folder.ends_with('/')) joined += '/';
  return joined.append(path);
}

std::optional<std::string> FollowPath(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  for (const std::string_view part : PartsOf(relative)) {
    if (part == "..") {
      if (path.empty()) return std::nullopt;
      path.resize(FolderOf(path).size());
    } else if (!part.empty() && part != ".") {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  return path;
}

std::string CommonFolder(std::string_view a, std::string_view b) {
  while (a != b && !PathBelow(a, b)) a = FolderOf(a);
  return std::string(a);
}

std::optional<std::string> PathBelow(std::string_view folder, std::string_view path) {
  if (folder.empty()) return std::string(path);
  if (!path.starts_with(folder) || !path.substr(folder.size()).starts_with('/')) return std::nullopt;
  return std::string(path.substr(folder.size() + 1));
}

}  // namespace kiln
