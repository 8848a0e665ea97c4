// Paths inside a job's input or output tree: relative, UTF-8, with `/` between parts. "" is the tree's root.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

// Returns whether `path` stays inside its tree: it has no empty, `.` or `..` part, and no NUL.
bool IsTreePath(std::string_view path);

// "a/b/c.png" gives "a/b".
std::string_view FolderOf(std::string_view path);
// "a/b/c.png" gives "c.png".
std::string_view FileNameOf(std::string_view path);
// "a/b.gltf.glb" gives "b.gltf".
std::string_view StemOf(std::string_view path);

// Compares the end of a path, whatever its case, with an ending given in lower case.
bool HasEnding(std::string_view path, std::string_view ending);
bool HasEnding(std::string_view path, std::initializer_list<std::string_view> endings);

// Returns a key that is equal for paths that Windows or macOS treat as one file: those that differ only in
// letter case, in any script, or in whether an accent is a character of its own.
std::string FoldPath(std::string_view path);

// Joins two paths with a slash. Either may be "".
std::string JoinPath(std::string_view folder, std::string_view path);

// Follows `relative` from `folder`, resolving `.` and `..`. Returns nothing if that leaves the tree.
std::optional<std::string> FollowPath(std::string_view folder, std::string_view relative);

// Returns the deepest folder that is, or contains, both `a` and `b`.
std::string CommonFolder(std::string_view a, std::string_view b);

// Returns `path` relative to `folder`, or nothing if it is not below it.
std::optional<std::string> PathBelow(std::string_view folder, std::string_view path);

}  // namespace kiln
