// Paths inside a job's input or output tree: relative, UTF-8, with `/` between parts. "" is the tree's root.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

// Whether `path` names a file that stays inside its tree: no empty, `.` or `..` part, and no NUL.
bool IsTreePath(std::string_view path);

// "a/b/c.png" gives "a/b".
std::string_view FolderOf(std::string_view path);
// "a/b/c.png" gives "c.png".
std::string_view FileNameOf(std::string_view path);
// "a/b.gltf.glb" gives "b.gltf".
std::string_view StemOf(std::string_view path);

// In any case. An ending is in lower case.
bool HasEnding(std::string_view path, std::string_view ending);
bool HasEnding(std::string_view path, std::initializer_list<std::string_view> endings);

// The same for paths that Windows or macOS take for one: those that differ in letter case, in any script, or
// in whether an accent is a character of its own.
std::string FoldPath(std::string_view path);

// Either side may be "".
std::string JoinPath(std::string_view folder, std::string_view path);

// Follows `relative` from `folder`, resolving `.` and `..`. Nothing if that leaves the tree.
std::optional<std::string> FollowPath(std::string_view folder, std::string_view relative);

// The deepest folder that is, or holds, both of two folders.
std::string CommonFolder(std::string_view a, std::string_view b);

// `path` as seen from `folder`, or nothing if it is not below it.
std::optional<std::string> PathBelow(std::string_view folder, std::string_view path);

}  // namespace kiln
